//! `verify --mutants`.

use serde_json::{Value, json};

use crate::suites::frameworks::have_pytest;
use crate::support::{Course, items_of, number_of};

const REFERENCE: &str = "problems/pass/solutions/accepted/pass.py";
const PASS_MARK: &str = "score = int(input())\nprint('pass' if score >= 50 else 'fail')\n";

/// Its tests stay clear of the boundary.
fn weakly_tested() -> Course {
    let course = Course::empty();
    course.write(REFERENCE, PASS_MARK);
    course.test("pass", "1", "10\n", "fail\n");
    course.test("pass", "2", "90\n", "pass\n");
    course
}

fn mutants(course: &Course, flags: &[&str]) -> Value {
    let arguments = [&["verify", "--mutants", "--format=json"], flags].concat();
    course.judge(&arguments).exits(0).json()["problems"][0]["mutants"].take()
}

/// Each as `line from to`.
fn survivors_in(report: &Value) -> Vec<String> {
    let describe =
        |one: &Value| format!("{} {} {}", one["line"], one["from"], one["to"]).replace('"', "");
    items_of(&report["survivors"])
        .iter()
        .map(describe)
        .collect()
}

#[test]
fn survivors_are_warnings_shown_as_one_line_each() {
    let course = weakly_tested();

    let report = mutants(&course, &[]);

    assert_eq!(survivors_in(&report), ["2 >= >", "2 50 49", "2 50 51"]);
    assert_eq!(
        (&report["tried"], &report["caught"]),
        (&json!(6), &json!(3))
    );
    assert_eq!(report["survivors"][0].get("input"), None);
    let text = course.judge(&["verify", "--mutants"]).exits(0);
    text.says("pass.py:2  print('pass' if score [- >= -]{+ > +} 50 else 'fail')");
    let junit = course.judge(&["verify", "--mutants", "--format=junit"]);
    junit.says("survives: pass.py:2");
    let plain = course.judge(&["verify", "--format=json"]).json();
    assert_eq!(plain["problems"][0].get("mutants"), None);
}

#[test]
fn a_generator_finds_the_missing_tests_and_they_can_be_saved() {
    let course = weakly_tested();
    course.write(REFERENCE, format!("{PASS_MARK}unused = True\n"));
    course.write(
        "problems/pass/generator.py",
        "import sys\nprint(45 + int(sys.argv[1]) % 10)",
    );

    let before = mutants(&course, &["--runs=10"]);
    course
        .judge(&["verify", "--mutants", "--runs=10"])
        .says("--save")
        .says("may be equivalent");
    let saving = mutants(&course, &["--runs=10", "--save"]);
    let after = mutants(&course, &["--runs=10"]);

    let inputs: Vec<&Value> = items_of(&before["survivors"])
        .iter()
        .map(|one| &one["input"])
        .collect();
    assert_eq!(json!(inputs), json!(["50\n", "49\n", "50\n", null, null]));
    assert_eq!(items_of(&saving["saved"]).len(), 2);
    assert_eq!(
        survivors_in(&after),
        ["3 unused = True pass", "3 True False"]
    );
    assert_eq!(after["survivors"][0]["may_be_equivalent"], true);
}

#[test]
fn one_that_loops_is_caught_and_one_that_does_not_build_is_not_counted() {
    let course = Course::empty();
    let countdown = "#include <stdio.h>\nint main(void) {\n  volatile unsigned long n;\n  char *end = \"go\";\n\
        scanf(\"%lu\", &n);\n  while (n)\n  {\n    n--;\n  }\n  puts(end + sizeof(char));\n  return end - end;\n}\n";
    course.write("problems/pass/solutions/accepted/count.c", countdown);
    course.write("problems/pass/problem.toml", "time-limit = \"100ms\"");
    course.test("pass", "1", "3\n", "o\n");

    let report = mutants(&course, &[]);

    assert_eq!(report["not_built"], 1, "{report}");
    let loops_survived = survivors_in(&report)
        .iter()
        .any(|one| one.starts_with("8 "));
    assert!(
        !loops_survived && number_of(&report["caught"]) >= 4.0,
        "{report}"
    );
}

#[test]
fn the_cap_takes_the_same_mutants_for_the_same_seed() {
    let course = weakly_tested();
    let capped = |seed: &str| mutants(&course, &["--max-mutants=2", "--seed", seed]);

    let first = capped("1");

    assert_eq!(
        (&first["tried"], &first["left_out"]),
        (&json!(2), &json!(4))
    );
    assert_eq!(capped("1"), first);
    assert!(["2", "3", "4"].iter().any(|seed| capped(seed) != first));
}

#[test]
fn a_reference_that_fails_gets_no_mutants() {
    let course = weakly_tested();
    course.test("pass", "3", "50\n", "fail\n");

    let ran = course.judge(&["verify", "--mutants"]).exits(1);

    ran.says("no mutants were tried").does_not_say("survives");
}

#[test]
fn a_reference_that_fails_on_a_generated_input_says_on_which() {
    let course = weakly_tested();
    course.write("problems/pass/generator.py", "print('none')");

    let ran = course.judge(&["verify", "--mutants", "--seed=7"]).exits(0);

    ran.says("generator.py 7 1");
}

#[test]
fn a_suite_is_held_to_the_same_mutants() {
    if !have_pytest() {
        return;
    }
    let course = Course::empty();
    course.write(
        "problems/pass/problem.toml",
        "[suite]\nframework = \"pytest\"",
    );
    course.write(
        "problems/pass/solutions/accepted/marks.py",
        "def passes(score):\n    return score >= 50\n",
    );
    let suite = "from marks import passes\ndef test_passes():\n    assert passes(50)\ndef test_fails():\n    assert not passes(10)\n";
    course.write("problems/pass/suite/test_marks.py", suite);

    assert_eq!(survivors_in(&mutants(&course, &[])), ["2 50 49"]);
}
