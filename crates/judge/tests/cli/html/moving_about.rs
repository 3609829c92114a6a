//! The report by keyboard, with the browser's Back button, and on a phone.

use serde_json::json;

use super::browser::{Browser, DESKTOP, PHONE};
use super::{small_class, write_report};
use crate::support::{ABSOLUTE, SUM_PY, assert_contains, have};

const FOCUSED_ROW: &str = "document.activeElement.closest('#grid tr')?.firstChild.textContent";

#[test]
fn the_keyboard_alone_reaches_a_diff_and_comes_back() {
    if !have("chromium") {
        return;
    }
    let course = small_class();
    for width in [DESKTOP, PHONE] {
        let mut page = Browser::open(&course, width);

        page.press(&["/"]);
        assert_eq!(page.value("document.activeElement.id"), "search");
        page.press(&["ArrowDown", "ArrowDown", "ArrowRight", "ArrowUp", "Enter"]);
        assert_eq!(page.value("one('dialog').matches(':modal')"), true);
        assert_eq!(page.value("texts('.diff .line')"), json!(["-6\n", "6\n"]));
        assert_eq!(page.value("all('mark').length > 0"), true);
        assert_eq!(page.value("texts('.source .line').join('')"), ABSOLUTE);
        assert_eq!(page.value("texts('.source .call').at(-1)"), "abs");

        page.press(&["j"]);
        assert_eq!(page.text("#details-title bdi"), "bo");
        page.press(&["Escape"]);
        assert_eq!(page.value("one('dialog').open"), false);
        assert_eq!(page.value(FOCUSED_ROW), "bo");
        assert_eq!(page.value("document.activeElement.cellIndex"), 1);
        assert_eq!(page.value("all('#grid [tabindex=\"0\"]').length"), 1);
    }
}

#[test]
fn next_keeps_the_focus_even_at_the_last_student() {
    if !have("chromium") {
        return;
    }
    let mut page = Browser::open(&small_class(), DESKTOP);
    page.click("#grid td", "50");

    page.click("#next", "");
    page.press(&["Enter", "Enter"]);

    assert_eq!(page.text("#details-title bdi"), "Zoë");
    assert_eq!(page.value("document.activeElement.id"), "next");
    assert_eq!(page.value("one('#next').ariaDisabled"), "true");
    page.press(&["Tab", "Enter"]);
    assert_eq!(page.value(FOCUSED_ROW), "Zoë");
}

#[test]
fn back_closes_one_view_at_a_time_and_stays_on_the_page() {
    if !have("chromium") {
        return;
    }
    let mut page = Browser::open(&small_class(), DESKTOP);
    page.click(".hardest button", "hidden/2");
    page.click("dialog .people button", "ada");
    page.press(&["j"]);
    assert_eq!(page.text("#details-title"), "bo · sum");

    page.go_back();
    page.wait_until("one('#details-title').textContent === 'hidden/2 · sum'");
    page.go_back();
    page.wait_until("!one('dialog').open");

    assert_eq!(page.value("location.protocol"), "file:");
    assert_eq!(page.value("document.activeElement.textContent"), "hidden/2");
}

#[test]
fn closing_a_view_leaves_no_step_in_the_history() {
    if !have("chromium") {
        return;
    }
    let mut page = Browser::open(&small_class(), DESKTOP);
    page.click("#grid tbody th", "ada");
    page.click("dialog h3 button", "sum");

    page.press(&["Escape"]);

    page.wait_until("history.state === null");
    assert_eq!(page.value("one('dialog').open"), false);
    assert_eq!(page.value(FOCUSED_ROW), "ada");
}

#[test]
fn a_phone_shows_every_score_and_test_without_scrolling_sideways() {
    if !have("chromium") {
        return;
    }
    let course = small_class();
    for problem in ["a-problem-with-a-long-name", "second", "third", "fourth"] {
        course.test(
            problem,
            "hidden/a-test-with-a-very-long-name-indeed",
            "-7 1\n",
            "-6\n",
        );
        course.write(&format!("class/ada/{problem}.py"), ABSOLUTE);
    }
    write_report(&course).exits(0);

    for width in [320, PHONE, 640] {
        let mut page = Browser::open(&course, width);
        page.click("#rates summary", "a-problem");
        let on_page = "outOfSight('#grid th, #grid td, #rates th, #rates td, .bar > *')";
        assert_eq!(page.value(on_page), json!([]), "at {width}");
        assert_eq!(
            page.value("document.documentElement.scrollWidth <= innerWidth"),
            true
        );

        page.click("#grid td", "WA 0");
        let in_dialog = "outOfSight('dialog header > *, .test-row > *, .evidence > *')";
        assert_eq!(page.value(in_dialog), json!([]), "at {width}");
        assert_contains(&page.text(".test-row .message"), "-6");
    }
}

#[test]
fn a_search_in_plain_letters_finds_those_with_strokes() {
    if !have("chromium") {
        return;
    }
    let course = small_class();
    for name in ["Łukasz", "Søren", "Đorđe", "Weiß", "Işık", "Юлия"] {
        course.write(&format!("class/{name}/sum.py"), SUM_PY);
    }
    write_report(&course).exits(0);
    let mut page = Browser::open(&course, DESKTOP);

    page.press(&["/", "l"]);

    assert_eq!(page.value("names()"), json!(["Łukasz"]));
    for (search, name) in [
        ("soren", "Søren"),
        ("dorde", "Đorđe"),
        ("WEISS", "Weiß"),
        ("isik", "Işık"),
        ("юл", "Юлия"),
    ] {
        assert_eq!(
            page.run(&format!("searchFor('{search}'); return names();")),
            json!([name])
        );
    }
}
