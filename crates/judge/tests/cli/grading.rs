//! What `grade` does with a class once it has been read: accounting, points, feedback and insights.

use serde_json::Value;

use crate::support::{
    ABSOLUTE, Course, SUM_C, SUM_PY, assert_contains, assert_lacks, student, text_of,
};

fn course_with_sum_and_product() -> Course {
    let course = Course::with_sum();
    course.test("product", "1", "2 3\n", "6\n");
    course
}

/// Asserts the status and the score of one student on one problem.
#[track_caller]
fn assert_grade(results: &Value, id: &str, problem: &str, status: &str, score: Option<u32>) {
    let grade = &student(results, id)["problems"][problem];
    assert_eq!(grade["status"], status, "{grade}");
    assert_eq!(grade.get("score"), Some(&Value::from(score)), "{grade}");
}

/// Ada's work can be graded. Bo's needs a compiler that is missing, and Cy has misspelt a problem's name.
fn class_with_two_obstacles() -> Course {
    let course = course_with_sum_and_product();
    course.write("judge.toml", "languages.c.compile = 'no-such-compiler'");
    course.write("class/ada/sum.py", SUM_PY);
    course.write("class/bo/sum.c", SUM_C);
    course.write("class/cy/prodcut.py", "print(6)");
    course
}

#[test]
fn everyone_is_accounted_for_and_ungraded_is_never_zero() {
    let course = class_with_two_obstacles();

    let results = course.grade_as_json().exits(3).json();

    assert_grade(&results, "ada", "sum", "graded", Some(100));
    assert_grade(&results, "ada", "product", "missing", Some(0));
    assert_grade(&results, "bo", "sum", "ungraded", None);
    assert_grade(&results, "cy", "sum", "missing", Some(0));
    assert_grade(&results, "cy", "product", "ungraded", None);
    assert_eq!(student(&results, "bo").get("total"), Some(&Value::Null));
    assert_eq!(course.read_json("results/results.json"), results);
    let gradebook = course.read("results/gradebook.csv");
    assert!(
        gradebook.starts_with("\u{feff}id,name,product,sum,total,"),
        "{gradebook}"
    );
    assert_contains(&gradebook, "\r\nbo,bo,0,,,no,");
}

#[test]
fn ungraded_work_is_graded_once_the_obstacle_is_gone() {
    let course = class_with_two_obstacles();
    course
        .judge(&["grade", "class"])
        .exits(3)
        .says("prodcut.py matches no problem; perhaps product")
        .says("[[assign]]");
    course.write("judge.toml", "");
    course.write(
        "overrides.toml",
        "[[assign]]\nstudent = 'cy'\nfile = 'prodcut.py'\nproblem = 'product'",
    );

    let results = course.grade_as_json().exits(0).json();

    assert_grade(&results, "bo", "sum", "graded", Some(100));
    assert_grade(&results, "cy", "product", "graded", Some(100));
}

#[test]
fn results_hold_what_an_appeal_needs() {
    let course = Course::with_sum();
    course.write("class/ada/sum.py", SUM_PY);

    let results = course.grade_as_json().exits(0).json();

    let grade = &student(&results, "ada")["problems"]["sum"];
    assert_eq!(
        grade["source_hash"],
        blake3::hash(SUM_PY.as_bytes()).to_string()
    );
    assert!(grade["tests_hash"].is_string(), "{grade}");
    assert!(
        text_of(&grade["toolchain"]).starts_with("Python 3"),
        "{grade}"
    );
    assert_eq!(grade["limits"]["time_ms"], 1050);
    assert_eq!(text_of(&grade["isolation"]), text_of(&results["isolation"]));
}

/// Ada earns 100, and the student whose id is 7 earns 50. Late work loses 20%.
fn class_with_overrides(overrides: &str) -> Course {
    let course = Course::with_sum();
    course.write("judge.toml", "grading.late-penalty = '20%'");
    course.write("class/ada/sum.py", SUM_PY);
    course.write("class/7/sum.py", ABSOLUTE);
    course.write("overrides.toml", overrides);
    course
}

#[test]
fn penalties_and_overrides_apply_and_show() {
    let course = class_with_overrides(
        "[[override]]\nstudent = 'ada'\nlate = true\nreason = 'By post'\n\
         [[override]]\nstudent = 7\nproblem = 'sum'\nscore = 90\nreason = 'One slip'",
    );

    // A second grading must not take the penalty twice.
    for _ in 0..2 {
        let results = course.grade_as_json().exits(0).json();
        assert_eq!(student(&results, "ada")["total"], 80);
        assert_eq!(student(&results, "7")["total"], 90);
    }

    let ran = course.judge(&["grade", "class"]).exits(0);
    ran.says("7, sum: 50 → 90: One slip").says("ada (late)");
    let feedback = course.read("results/feedback/7.txt");
    assert_contains(&feedback, "Changed from 50 to 90: One slip");
    let gradebook = course.read("results/gradebook.csv");
    assert_contains(&gradebook, "sum changed to 80: late: less 20%");
}

#[test]
fn an_override_for_an_unknown_student_gets_a_suggestion() {
    let course =
        class_with_overrides("[[override]]\nstudent = 'adda'\nlate = true\nreason = 'By post'\n");

    let ran = course.judge(&["grade", "class"]);

    ran.exits(0).says("did you mean `ada`?");
}

#[test]
fn an_override_needs_a_reason() {
    let course = class_with_overrides("[[override]]\nstudent = 7\nproblem = 'sum'\nscore = 9");

    course.judge(&["grade", "class"]).exits(2).says("reason");
}

#[test]
fn a_late_penalty_needs_its_unit() {
    let course = class_with_overrides("");
    course.write("judge.toml", "grading.late-penalty = 0.2");

    course
        .judge(&["grade", "class"])
        .exits(2)
        .says("with its unit");
}

#[test]
fn feedback_gives_nothing_of_hidden_tests_away_unless_asked() {
    // This program repeats its input on both streams and, on the long input of hidden/3, in an exception.
    let echo = "\
import sys
line = input()
print(line)
print(line, file=sys.stderr)
if len(line) > 9: raise ValueError(line)";
    let course = Course::with_sum();
    course.test("sum", "hidden/3", "77701 77702\n", "155403\n");
    course.write("class/ada/sum.py", echo);

    course.grade_as_json().exits(0);

    let feedback = course.read("results/feedback/ada.txt");
    assert_contains(&feedback, "expected \"5\", got \"2\"");
    assert_contains(&feedback, "hidden/3  RE");
    for secret in ["7770", "155403", "10 20", "30"] {
        assert_lacks(&feedback, secret);
    }

    course.write("judge.toml", "grading.reveal-hidden = true");
    course.grade_as_json().exits(0);
    assert_contains(&course.read("results/feedback/ada.txt"), "77701 77702");
}

#[test]
fn feedback_shows_the_compilers_messages() {
    let course = Course::with_sum();
    course.write("class/bo/sum.c", "int main( {");

    course.grade_as_json().exits(0);

    assert_contains(&course.read("results/feedback/bo.txt"), "sum.c:1:");
}

#[test]
fn shared_mistakes_suspect_tests_and_copies_are_pointed_out() {
    let course = Course::with_sum();
    let wrong_answer = "3\n";
    course.test("sum", "hidden/3", "1 1\n", wrong_answer);
    course.write("class/ada/sum.py", SUM_PY);
    course.write("class/bo/Sum (1).py", SUM_PY);
    course.write("class/cy/sum.py", ABSOLUTE);
    course.write("class/di/sum.py", format!("# mine\n{ABSOLUTE}"));

    let ran = course.judge(&["grade", "class"]);

    ran.exits(0)
        .says("2 students print 6 for -6 on hidden/2")
        .says("4 of 4 students print 2 for 3 on hidden/3; the test may be wrong")
        .says("ada and bo handed in identical sources");
}

#[test]
fn students_text_stays_text() {
    // The name, the file's name and the output hold a formula, terminal codes, markup and a shell command.
    let name = "=cmd|'x'!A1 \x1b[31m<b>Ана";
    let course = Course::with_sum();
    course.write(
        &format!("class/{name}/$(touch pwned)\x07.py"),
        "print('\\x1b]0;x\\x07]]>\\0')",
    );

    let text = course
        .judge(&["grade", "class", "--format", "text"])
        .exits(0);
    let junit = course
        .judge(&["grade", "class", "--format", "junit"])
        .exits(0);

    for control_character in ["\x1b", "\x07", "\0"] {
        assert_lacks(&text.stdout, control_character);
        assert_lacks(&junit.stdout, control_character);
    }
    // The table cuts the name short, but shows its terminal code spelt out.
    assert_contains(&text.stdout, r"\x1b[31m<b>");
    assert_contains(&junit.stdout, "&lt;b&gt;Ана");
    assert_lacks(&junit.stdout, "<b>");
    let gradebook = course.read("results/gradebook.csv");
    assert_contains(&gradebook, "\r\n'=cmd");
    assert_contains(&gradebook, "Ана");
    assert!(!course.path("pwned").exists());
}

#[test]
fn junit_has_a_case_for_each_student_and_problem() {
    let course = course_with_sum_and_product();
    course.write("class/ada/sum.py", ABSOLUTE);
    course.write("class/bo/sum.py", SUM_PY);
    course.write("class/bo/product.py", "print(6)");

    let xml = course
        .judge(&["grade", "class", "--format=junit"])
        .exits(0)
        .stdout;

    assert_eq!(xml.matches("<testcase ").count(), 4, "{xml}");
    for id in ["ada", "bo"] {
        for problem in ["sum", "product"] {
            assert_contains(
                &xml,
                &format!(r#"<testcase name="{problem}" classname="{id}""#),
            );
        }
    }
    assert_contains(&xml, "<failure message=\"50 / 100: WA on hidden/2");
    assert_eq!(xml.matches("<skipped").count(), 1, "{xml}");
}
