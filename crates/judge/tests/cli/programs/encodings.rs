//! A failure that may come from a guessed encoding is a question, and `encoding` answers it.

use encoding_rs::WINDOWS_1251;

use super::{grade, run};
use crate::support::{Course, SUM_C, assert_contains, assert_outcome, assert_verdict, text_of};

/// A course that expects this answer, and Ada's C program in windows-1251 that prints `printed`.
fn course_where(answer: &str, printed: &str) -> Course {
    let course = Course::empty();
    course.test("sum", "1", "1\n", format!("{answer}\n"));
    let source = format!("#include <stdio.h>\nint main(void) {{ puts(\"{printed}\"); }}\n");
    course.write("class/ada/sum.c", WINDOWS_1251.encode(&source).0);
    course
}

#[test]
fn a_failure_that_depends_on_the_guess_is_ungraded_and_names_the_key() {
    let grade = grade(&course_where("Да", "Да"));

    assert_eq!(grade["status"], "ungraded");
    assert_contains(text_of(&grade["reason"]), "set `encoding`");
}

#[test]
fn with_the_key_nothing_is_guessed() {
    for (printed, verdict, score) in [("Да", "AC", 100.0), ("Не", "WA", 0.0)] {
        let course = course_where("Да", printed);
        course.write("judge.toml", "[defaults]\nencoding = 'Windows-1251'");

        assert_outcome(&run(&course), verdict, score);
    }
}

#[test]
fn the_key_leaves_utf8_alone() {
    let course = course_where("Да", "");
    course.write("problems/sum/problem.toml", "encoding = 'windows-1252'");

    assert_verdict(&course.submit("sum", "a.py", "print('Да')"), "AC");
}

#[test]
fn a_guess_that_the_tests_confirm_leaves_a_wrong_answer_wrong() {
    let words = "Числото е просто и няма други делители";

    assert_outcome(&run(&course_where(words, words)), "AC", 100.0);
    let wrong = run(&course_where(&format!("{words} 7"), words));
    assert_outcome(&wrong, "WA", 0.0);
    assert_contains(
        text_of(&wrong["tests"][0]["message"]),
        "column 39: expected a space",
    );
}

#[test]
fn a_guess_cannot_matter_to_a_comment_or_on_tests_in_ascii() {
    assert_outcome(&run(&course_where("yes", "Да")), "WA", 0.0);

    let course = course_where("Да", "");
    let commented = format!("// Сума\n{SUM_C}");
    course.write("class/ada/sum.c", WINDOWS_1251.encode(&commented).0);
    assert_eq!(run(&course)["score"], 0);
}

#[test]
fn c_is_first_built_from_its_own_bytes() {
    let course = Course::empty();
    course.test("sum", "1", "1\n", "3\n");
    let source = "#include <stdio.h>\nint main(void) { printf(\"%zu\\n\", sizeof \"Да\"); }";
    course.write("class/ada/sum.c", WINDOWS_1251.encode(source).0);

    let judgement = run(&course);

    assert_verdict(&judgement, "AC");
    assert_eq!(judgement["repairs"], serde_json::json!([]));
}
