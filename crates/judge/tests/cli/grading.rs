//! What `grade` does with a class once it has been read: accounting, points, feedback and insights.

use serde_json::{Value, json};

use crate::support::{Course, Ran, SUM_C, SUM_PY};

pub const ABSOLUTE: &str = "a, b = map(int, input().split())\nprint(abs(a + b))\n";

fn two_problems() -> Course {
    let course = Course::with_sum();
    course.test("product", "1", "2 3\n", "6\n");
    course
}

fn grade(course: &Course) -> Ran {
    course.judge(&["grade", "class", "--format=json"])
}

pub fn student<'a>(results: &'a Value, id: &str) -> &'a Value {
    results["students"]
        .as_array()
        .unwrap()
        .iter()
        .find(|student| student["id"] == id)
        .unwrap()
}

fn state(results: &Value, id: &str, problem: &str) -> Value {
    let grade = &student(results, id)["problems"][problem];
    json!([grade["status"], grade["score"]])
}

#[test]
fn everyone_is_accounted_for_and_ungraded_is_never_zero() {
    let course = two_problems();
    course.write("judge.toml", "languages.c.compile = 'no-such-compiler'");
    course
        .write("class/ada/sum.py", SUM_PY)
        .write("class/bo/sum.c", SUM_C)
        .write("class/cy/prodcut.py", "print(6)");
    let results = grade(&course).exits(3).json();
    assert_eq!(
        [
            state(&results, "ada", "sum"),
            state(&results, "ada", "product")
        ],
        [json!(["graded", 100]), json!(["missing", 0])]
    );
    assert_eq!(
        [
            state(&results, "bo", "sum"),
            state(&results, "cy", "product")
        ],
        [json!(["ungraded", null]), json!(["ungraded", null])]
    );
    assert_eq!(
        (
            &student(&results, "bo")["total"],
            state(&results, "cy", "sum")
        ),
        (&Value::Null, json!(["missing", 0]))
    );
    assert_eq!(
        results,
        serde_json::from_str::<Value>(&course.read("results/results.json")).unwrap()
    );
    let gradebook = course.read("results/gradebook.csv");
    assert!(
        gradebook.starts_with("\u{feff}id,name,product,sum,total,")
            && gradebook.contains("\r\nbo,bo,0,,,no,"),
        "{gradebook}"
    );

    course
        .judge(&["grade", "class"])
        .says("prodcut.py matches no problem; perhaps product")
        .says("[[assign]]");
    course.write("judge.toml", "").write(
        "overrides.toml",
        "[[assign]]\nstudent = 'cy'\nfile = 'prodcut.py'\nproblem = 'product'",
    );
    let results = grade(&course).exits(0).json();
    assert_eq!(
        [
            state(&results, "bo", "sum"),
            state(&results, "cy", "product")
        ],
        [json!(["graded", 100]), json!(["graded", 100])]
    );
}

#[test]
fn results_hold_what_an_appeal_needs() {
    let results = grade(Course::with_sum().write("class/ada/sum.py", SUM_PY))
        .exits(0)
        .json();
    let grade = &student(&results, "ada")["problems"]["sum"];
    assert_eq!(
        grade["source_hash"],
        blake3::hash(SUM_PY.as_bytes()).to_string()
    );
    assert!(
        grade["toolchain"].as_str().unwrap().starts_with("Python 3")
            && grade["tests_hash"].is_string()
    );
    assert_eq!(
        (&grade["limits"]["time_ms"], &grade["isolation"]),
        (&1050.into(), &results["isolation"])
    );
}

#[test]
fn penalties_and_overrides_apply_and_show() {
    let course = Course::with_sum();
    course
        .write("judge.toml", "grading.late-penalty = '20%'")
        .write("class/ada/sum.py", SUM_PY)
        .write("class/7/sum.py", ABSOLUTE);
    let late = "[[override]]\nstudent = 'ada'\nlate = true\nreason = 'By post'\n";
    course.write(
        "overrides.toml",
        format!(
            "{late}[[override]]\nstudent = 7\nproblem = 'sum'\nscore = 90\nreason = 'One slip'"
        ),
    );
    for _ in 0..2 {
        let results = grade(&course).exits(0).json();
        assert_eq!(
            [
                &student(&results, "ada")["total"],
                &student(&results, "7")["total"]
            ],
            [80, 90]
        );
    }
    course
        .judge(&["grade", "class"])
        .says("7, sum: 50 → 90: One slip")
        .says("ada (late)");
    assert!(
        course
            .read("results/feedback/7.txt")
            .contains("Changed from 50 to 90: One slip")
    );
    assert!(
        course
            .read("results/gradebook.csv")
            .contains("sum changed to 80: late: less 20%")
    );

    course
        .write("overrides.toml", late.replace("ada", "adda"))
        .judge(&["grade", "class"])
        .says("did you mean `ada`?");
    course
        .write(
            "overrides.toml",
            "[[override]]\nstudent = 7\nproblem = 'sum'\nscore = 9",
        )
        .judge(&["grade", "class"])
        .exits(2)
        .says("reason");
    course
        .write("judge.toml", "grading.late-penalty = 0.2")
        .judge(&["grade", "class"])
        .exits(2)
        .says("with its unit");
}

#[test]
fn feedback_gives_nothing_of_hidden_tests_away_unless_asked() {
    let course = Course::with_sum();
    course.test("sum", "hidden/3", "77701 77702\n", "155403\n");
    let echo = "import sys\nline = input()\nprint(line)\nprint(line, file=sys.stderr)\nif len(line) > 9: raise ValueError(line)";
    grade(
        course
            .write("class/ada/sum.py", echo)
            .write("class/bo/sum.c", "int main( {"),
    )
    .exits(0);
    let letter = course.read("results/feedback/ada.txt");
    assert!(
        letter.contains("expected \"5\", got \"2\"") && letter.contains("hidden/3  RE"),
        "{letter}"
    );
    assert!(
        !["7770", "155403", "10 20", "30"]
            .iter()
            .any(|secret| letter.contains(secret)),
        "{letter}"
    );
    assert!(course.read("results/feedback/bo.txt").contains("sum.c:1:"));
    grade(course.write("judge.toml", "grading.reveal-hidden = true"));
    assert!(
        course
            .read("results/feedback/ada.txt")
            .contains("77701 77702")
    );
}

#[test]
fn shared_mistakes_suspect_tests_and_copies_are_pointed_out() {
    let course = Course::with_sum();
    course
        .test("sum", "hidden/3", "1 1\n", "3\n")
        .write("class/ada/sum.py", SUM_PY)
        .write("class/bo/Sum (1).py", SUM_PY);
    course
        .write("class/cy/sum.py", ABSOLUTE)
        .write("class/di/sum.py", format!("# mine\n{ABSOLUTE}"));
    let ran = course
        .judge(&["grade", "class"])
        .exits(0)
        .says("2 students print 6 for -6 on hidden/2");
    ran.says("4 of 4 students print 2 for 3 on hidden/3; the test may be wrong")
        .says("ada and bo handed in identical sources");
}

#[test]
fn students_text_stays_text() {
    let course = Course::with_sum();
    let name = "=cmd|'x'!A1 \x1b[31m<b>Ана";
    course.write(
        &format!("class/{name}/$(touch pwned)\x07.py"),
        "print('\\x1b]0;x\\x07]]>\\0')",
    );
    for format in ["text", "junit"] {
        let printed = course
            .judge(&["grade", "class", "--format", format])
            .exits(0)
            .stdout;
        assert!(
            !printed.contains(['\x1b', '\x07', '\0'])
                && (format == "text" || !printed.contains("<b>")),
            "{printed}"
        );
    }
    let gradebook = course.read("results/gradebook.csv");
    assert!(
        gradebook.contains("\r\n'=cmd")
            && gradebook.contains("Ана")
            && !course.path("pwned").exists(),
        "{gradebook}"
    );
}

#[test]
fn junit_has_a_case_for_each_student_and_problem() {
    let xml = two_problems()
        .write("class/ada/sum.py", ABSOLUTE)
        .judge(&["grade", "class", "--format=junit"])
        .exits(0)
        .stdout;
    assert!(
        xml.contains(r#"<testcase name="sum" classname="ada""#)
            && xml.contains("<failure message=\"50 / 100: WA on hidden/2"),
        "{xml}"
    );
    assert_eq!(xml.matches("<skipped").count(), 1);
}
