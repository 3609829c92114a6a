//! Output that looks like the answer, but has its accents composed in another way.

use serde_json::{Value, json};

use crate::support::{Course, assert_contains, assert_lacks, assert_verdict};

const ECHO: &str = "print(input())";
const HINT: &str = "Only the encoding of accents differs";

/// A problem on which `ECHO` prints `printed`.
fn course_with(answer: &str, printed: &str) -> Course {
    let course = Course::empty();
    course.test("word", "sample/1", printed, answer);
    course
}

fn evidence(course: &Course) -> Value {
    let judgement = course.submit("word", "a.py", ECHO);
    assert_verdict(&judgement, "WA");
    judgement["tests"][0]["evidence"].clone()
}

#[test]
fn the_terminal_the_feedback_and_the_report_show_a_separate_accent() {
    let course = course_with("un caf\u{e9} noir", "un cafe\u{301} noir");
    course.write("class/ada/word.py", ECHO);

    let terminal = course.judge(&["run", "word", "class/ada/word.py"]).stdout;
    course.judge(&["grade", "class"]).exits(0);

    for text in [terminal, course.read("results/feedback/ada.txt")] {
        assert_contains(&text, "expected \"caf\u{e9}\", got \"cafe\\u{301}\"");
        assert_contains(&text, r"un cafe\u{301} noir");
        assert_contains(&text, HINT);
    }
    let report = course.read("results/report.html");
    assert_contains(&report, r#"["un ","cafe\\u{301}"," noir"]"#);
    assert_contains(&report, HINT);
}

#[test]
fn the_answer_may_be_the_side_with_the_separate_accent() {
    let evidence = evidence(&course_with("мои\u{306}", "мой"));

    assert_eq!(evidence["diff"]["expected"], r#""мои\u{306}""#);
    assert_eq!(evidence["diff"]["actual"], "\"мой\"");
}

#[test]
fn in_a_long_word_the_letter_and_its_accent_are_marked_together() {
    let evidence = evidence(&course_with(
        "достопримечательныйдом",
        "достопримечательныи\u{306}дом",
    ));

    let diff = &evidence["diff"];
    assert_eq!(diff["expected"], "\"…йдом\"");
    assert_eq!(diff["actual"], r#""…и\u{306}дом""#);
    assert_eq!(
        diff["rows"][1]["spans"],
        json!(["достопримечательны", r"и\u{306}", "дом"])
    );
}

#[test]
fn an_unordered_comparison_shows_the_accent_too() {
    let course = course_with("caf\u{e9}", "cafe\u{301}");
    course.write("problems/word/problem.toml", "compare = 'unordered-lines'");

    let evidence = evidence(&course);

    assert_eq!(
        evidence["diff"]["rows"][1]["spans"],
        json!([r"cafe\u{301}"])
    );
    assert_contains(&evidence["hint"].to_string(), HINT);
}

#[test]
fn another_accent_is_an_ordinary_difference() {
    let evidence = evidence(&course_with("caf\u{e9}", "caf\u{e8}")).to_string();

    assert_lacks(&evidence, HINT);
    assert_lacks(&evidence, "u{");
}
