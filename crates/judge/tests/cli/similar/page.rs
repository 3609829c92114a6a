//! Similar pairs in a browser.

use serde_json::json;

use super::programs::PYTHON;
use super::{class_of, similar};
use crate::html::browser::{Browser, DESKTOP, PHONE};
use crate::support::{Course, SUM_PY, assert_contains, have};

/// Whether, in each pane, the chosen passage's first line is in sight.
const CHOSEN_IS_IN_SIGHT: &str = "all('.pane').map((pane) => {
    const [line, box] = [pane.querySelector('[aria-current]'), pane].map((own) => own.getBoundingClientRect());
    return line.top >= box.top && line.bottom <= box.bottom;
})";

#[test]
fn a_passage_brings_up_its_match_on_a_desktop_and_a_phone() {
    if !have("chromium") {
        return;
    }
    let course = class_of(5);
    let hostile = "# </script><img src=x onerror=document.title=1>\n";
    let padding = "# notes\n".repeat(100);
    course.write("class/s1/main.py", PYTHON.original(1) + hostile);
    course.write(
        "class/<b>twin/main.py",
        padding + &PYTHON.disguised(1, 1) + hostile,
    );
    course.write("class/zed/main.py", PYTHON.original(2));
    similar(&course, &[]);

    for width in [DESKTOP, PHONE] {
        let mut browser = Browser::open_page(&course, "out/similarity.html", width);
        assert_contains(&browser.text("#caution"), "never proof");
        browser.click(".pairs button", "zed");
        browser.press(&["j"]);
        assert_eq!(browser.text("#details-title"), "<b>twin and s1");
        assert_contains(&browser.text(".pair .notice"), "<img src=x");

        browser.click("button.passage", "1: lines");
        assert_eq!(browser.value(CHOSEN_IS_IN_SIGHT), json!([true, true]));
        browser.click(".pane .matching", "def copy1f3");
        let chosen = browser.value("all('.pane')[1].querySelector('[aria-current]').textContent");
        assert_contains(chosen.as_str().unwrap(), "def ownf");
        assert_eq!(browser.value(CHOSEN_IS_IN_SIGHT), json!([true, true]));
        assert_eq!(
            browser.value("outOfSight('.pane, .passage, dialog h2')"),
            json!([])
        );
        assert_eq!(browser.value("all('img').length"), 0);

        browser.go_back();
        browser.wait_until("!one('dialog').open");
    }
}

#[test]
fn the_class_report_has_the_same_view() {
    if !have("chromium") {
        return;
    }
    let course = Course::with_sum();
    course.write("class/ada/sum.py", PYTHON.original(1) + SUM_PY);
    course.write("class/bo/sum.py", PYTHON.disguised(1, 1) + SUM_PY);
    course.judge(&["grade", "class", "--out=out"]).exits(0);

    let mut browser = Browser::open(&course, DESKTOP);
    browser.click("#similar button", "ada and bo");

    assert_eq!(browser.value("texts('.panes h3')"), json!(["ada", "bo"]));
    assert_contains(&browser.text("#details-lead"), "% similar");
}
