//! The student's and the teacher's paths, in Chromium.

use serde_json::json;

use super::served::PASSWORD;
use super::{ONLY_SAMPLE, Person, RUBRIC, Served, WEEK_1, course_with, hours_from_now};
use crate::html::browser::{Browser, DESKTOP, PHONE};
use crate::support::{ABSOLUTE, SUM_PY, assert_contains, assert_lacks, have, text_of, zip};

const SOURCE: &str = "[name=source]";

fn sign_up(person: &Person, width: u32) -> Browser {
    let mut browser = Browser::blank(width);
    browser.go_to(&format!("http://{}{}", person.address, person.link));
    browser.fill("[name=password]", PASSWORD);
    browser.follow("button", "Continue");
    browser
}

#[track_caller]
fn wait_for_text(browser: &mut Browser, selector: &str, text: &str) {
    browser.wait_until(&format!(
        "one({})?.innerText.includes({}) === true",
        json!(selector),
        json!(text)
    ));
}

#[test]
fn a_student_types_tries_and_hands_in() {
    if !have("chromium") {
        return;
    }
    let course = course_with(&format!("due = '{}'\n", hours_from_now(5)));
    course.write("work.zip", zip(&[("main.py", SUM_PY.as_bytes())]));
    let served = Served::start(&course);
    let mut browser = sign_up(&served.student("ada"), DESKTOP);
    assert_contains(&browser.text("main"), "Due in ");
    browser.follow("main a", "sum");

    browser.click("button", "Hand in");
    wait_for_text(&mut browser, "#editor .notice", "There is nothing to judge");
    browser.fill(SOURCE, "if True:");
    browser.press(&["Enter"]);
    browser.press(&["p", "r", "i", "n", "t", "(", "6", ")"]);
    browser.reload();
    assert_eq!(
        browser.value("one('[name=source]').value"),
        "if True:\n    print(6)"
    );
    assert_eq!(
        browser.value("texts('.code .keyword')"),
        json!(["if", "True"])
    );

    browser.click("button", "Try the samples");
    wait_for_text(&mut browser, "#result", "0 of 1 samples");
    assert_eq!(browser.value("texts('.diff mark')"), json!(["5", "6"]));
    browser.fill(SOURCE, ABSOLUTE);
    browser.click("summary", "your own input");
    browser.fill("[name=input]", "40 2");
    browser.click("button", "Run on this input");
    wait_for_text(&mut browser, "#result", "42");
    assert_contains(&browser.text("#own-work"), "Nothing handed in");

    browser.click("button", "Hand in");
    wait_for_text(&mut browser, "#own-work", "Submission 3 counts");
    assert_contains(&browser.text("#result"), "50 / 100");
    assert_eq!(
        browser.value("one('#announcer').textContent"),
        "Wrong answer 50 / 100"
    );
    browser.choose_file("[type=file]", &course.path("work.zip"));
    browser.click("button", "Hand in");
    wait_for_text(&mut browser, "#own-work", "Submission 4 counts");

    let resources = "performance.getEntriesByType('resource').filter(({ name }) => !name.startsWith(location.origin)).length";
    assert_eq!(browser.value(resources), 0);
    browser.follow("button", "Sign out");
    assert_eq!(browser.value("localStorage.length"), 0);
}

#[test]
fn edits_of_an_earlier_submission_are_kept_beside_the_problems_own_draft() {
    if !have("chromium") {
        return;
    }
    let course = course_with("");
    let served = Served::start(&course);
    let ada = served.student("ada");
    let files: [(&str, &[u8]); 3] = [
        ("a.py", b"A = 1\n"),
        ("b.py", b"B = 2\n"),
        ("main.py", SUM_PY.as_bytes()),
    ];
    ada.api("POST", "/api/v1/problems/sum/submissions")
        .multipart(&[], &files)
        .send()
        .is(202);
    let mut browser = sign_up(&ada, DESKTOP);
    let sources = "all('[name=source]').map((field) => field.value).sort()";
    browser.follow("main a", "sum");
    browser.fill(SOURCE, "typed");

    browser.go_to(&format!("http://{}/submissions/1", served.address));
    browser.follow("a", "Open in the editor");
    browser.fill(SOURCE, "edited");
    let edited = browser.value(sources);
    browser.reload();

    assert_eq!(browser.value(sources), edited);
    assert_eq!(browser.value("all('[name=source]').length"), 3);
    assert_contains(&browser.text("#editor .notice"), "You have edited");
    browser.go_to(&format!("http://{}/problems/sum", served.address));
    assert_eq!(browser.value(sources), json!(["typed"]));
}

#[test]
fn a_sign_on_page_is_not_taken_for_a_receipt() {
    if !have("chromium") {
        return;
    }
    let course = course_with("");
    let served = Served::start(&course);
    let mut browser = sign_up(&served.student("ada"), DESKTOP);
    browser.follow("main a", "sum");
    browser.run("window.fetch = async () => new Response('<h1>Sign in to the university</h1>');");

    browser.fill(SOURCE, SUM_PY);
    browser.click("button", "Hand in");

    wait_for_text(&mut browser, "#editor .notice", "Sign in again");
}

#[test]
fn the_editor_does_not_trap_the_keyboard() {
    if !have("chromium") {
        return;
    }
    let course = course_with("");
    let served = Served::start(&course);
    let mut browser = sign_up(&served.student("ada"), DESKTOP);
    browser.follow("main a", "sum");
    let focus = |browser: &mut Browser| {
        browser.value("document.activeElement.name || document.activeElement.id")
    };

    browser.fill("[name=name]", "main.py");
    browser.press(&["Enter", "Tab"]);
    assert_eq!(focus(&mut browser), "source");
    browser.press(&["x", "Tab"]);
    assert_eq!(browser.value("document.activeElement.value"), "x    ");
    browser.press(&["Escape", "Tab"]);
    assert_eq!(focus(&mut browser), "start-over");
    assert_eq!(served.count("submissions"), 0);
}

#[test]
fn without_scripts_a_student_still_gets_a_verdict() {
    if !have("chromium") {
        return;
    }
    let course = course_with("");
    let served = Served::start(&course);
    let ada = served.student("ada");
    let mut browser = sign_up(&ada, PHONE);
    browser.turn_scripts_off();
    browser.follow("main a", "sum");

    browser.fill(SOURCE, SUM_PY);
    browser.fill("[name=name]", "notes.pdf");
    browser.follow("button", "Hand in");
    assert_contains(
        &browser.text("#refusal"),
        "notes.pdf is not a source file. Send your",
    );
    assert_eq!(browser.value("one('pre').textContent"), SUM_PY);
    browser.go_to(&format!("http://{}/problems/sum", served.address));

    browser.fill(SOURCE, SUM_PY);
    browser.follow("button", "Hand in");

    ada.result_of(1);
    browser.go_to(&format!("http://{}/submissions/1", served.address));
    assert_contains(&browser.text("#result"), "100 / 100");
    assert_eq!(browser.value("one('.source').textContent"), SUM_PY);
}

#[test]
fn a_teacher_goes_from_the_first_link_to_released_marks_and_a_rejudge() {
    if !have("chromium") {
        return;
    }
    let course = course_with(&format!("due = '{}'\n", hours_from_now(5)));
    course
        .write("problems/sum/problem.toml", RUBRIC)
        .write("roster.csv", "id,name\nada,Ada Example\nbo,Bo Sample\n");
    let served = Served::start(&course);
    let mut browser = Browser::blank(DESKTOP);
    browser.go_to(text_of(&served.started["link"]));
    for (field, text) in [
        ("name", "Tess Example"),
        ("login", "tess"),
        ("password", PASSWORD),
    ] {
        browser.fill(&format!("[name={field}]"), text);
    }
    browser.follow("button", "Continue");
    browser.follow("nav a", "People");
    browser.choose_file("[type=file]", &course.path("roster.csv"));
    browser.follow("button", "Import");
    assert_eq!(browser.value("all('.link-to-copy').length"), 2);

    browser.follow("nav a", "Class");
    browser.follow("main a", "week-1");
    for login in ["ada", "bo"] {
        served
            .person(
                &course
                    .judge(&["user", "reset", login, "--format=json"])
                    .json(),
            )
            .submit(ABSOLUTE);
    }
    browser.wait_until("texts('#grid td.open').join() === 'to mark,to mark'");
    browser.follow("#grid a", "Ada Example");
    browser.fill("[name=due]", &hours_from_now(50));
    browser.fill("[name=points]", "twelve");
    browser.fill("[name=item-comment]", "Mind the sign.");
    browser.click("button", "Save the marks");
    wait_for_text(&mut browser, ".marks .notice", "from 0 to 10");
    browser.fill("[name=points]", "8");
    browser.click("button", "Save the marks");
    wait_for_text(&mut browser, "#score-1", "58 / 110");
    browser.click("button", "Save the extension");
    wait_for_text(&mut browser, "#summary", "by an extension");

    browser.follow("main a", "week-1");
    browser.follow("button", "Release them");
    browser.follow("nav a", "Common mistakes");
    assert_contains(
        &browser.text("main"),
        "2 students print 6 for -6 on hidden/2",
    );
    browser.follow("nav a", "Similar work");
    wait_for_text(&mut browser, "#compared", "2 submissions");
    browser.follow("a", "Back to the grid");
    browser.follow("#grid a", "Ada Example");
    browser.follow("button", "View as this student");
    browser.follow("main a", "sum");
    assert_contains(&browser.text("#own-work"), "Mind the sign.");
    assert_lacks(&browser.text("header"), "Class");
    browser.follow("button", "Stop viewing");

    course.test("sum", "hidden/2", "-7 1\n", "6\n");
    browser.follow("button", "Rejudge");
    wait_for_text(&mut browser, "#rejudge", "50 → 100");
}

#[test]
fn a_click_counts_though_the_grid_changes_under_it() {
    if !have("chromium") {
        return;
    }
    let course = course_with("");
    let served = Served::start(&course);
    let ada = served.student("ada");
    let mut browser = sign_up(&served.teacher(), DESKTOP);
    browser.go_to(&format!("http://{}{WEEK_1}", served.address));
    // Pages that listen to one stream hear of a change together.
    browser.run("new EventSource(one('#grid').dataset.events).onmessage = (event) => (window.heard = event.data);");

    browser.leave_page(|browser| {
        browser.click_slowly("#grid a", "ada", |browser| {
            ada.judged(ABSOLUTE);
            browser.wait_until("window.heard?.includes('>50<') === true");
        });
    });

    assert_eq!(browser.text("h1"), "ada");
}

#[test]
fn every_page_fits_a_phone_and_labels_its_fields() {
    if !have("chromium") {
        return;
    }
    let course = course_with(&format!("due = '{}'\n", hours_from_now(5)));
    let long_word = "W".repeat(90);
    course.write(
        "problems/sum/problem.toml",
        format!("title = '{long_word}'\n{RUBRIC}"),
    );
    let served = Served::start(&course);
    let teacher = served.teacher();
    served
        .student(&long_word)
        .judged(&format!("{ONLY_SAMPLE}print('{long_word}')"));
    teacher
        .api("POST", "/api/v1/problems/sum/rejudge")
        .send()
        .is(202);
    let mut browser = sign_up(&teacher, PHONE);
    let of_assignment = [
        "",
        "/findings",
        "/similar",
        "/downloads",
        &format!("/students/{long_word}"),
    ]
    .map(|end| format!("{WEEK_1}{end}"));
    let others = [
        "/",
        "/problems/sum",
        "/submissions",
        "/submissions/1",
        "/account",
        "/staff",
        "/staff/people",
        "/staff/log",
        "/staff/workers",
        "/staff/rejudges/1",
        "/nothing",
    ];

    for path in of_assignment.iter().map(String::as_str).chain(others) {
        browser.go_to(&format!("http://{}{path}", served.address));
        let unlabelled = "all('input, select, textarea').filter((field) => field.labels?.length === 0 && !field.ariaLabel && !field.hidden).length";
        let found = browser.value(&format!(
            "[document.documentElement.scrollWidth <= innerWidth, all('h1').length, {unlabelled}]"
        ));
        assert_eq!(found, json!([true, 1, 0]), "{path}");
    }
}
