//! `stress`, on one submission and on a class.

use crate::authoring::{REFERENCE, WRONG_REFERENCE, hidden_tests, starter};
use crate::support::{Ran, judge_in, repository};

#[test]
fn greedy_knights_fail_on_a_small_board() {
    let args = [
        "stress",
        "knight-game",
        "problems/knight-game/solutions/partial/greedy.c",
        "--format=json",
        "--seed=7",
    ];
    let found = Ran::of(judge_in(&repository()).args(args)).exits(1).json();
    let number = |field: &str| {
        found[field]
            .as_str()
            .unwrap()
            .lines()
            .next()
            .unwrap()
            .parse::<u32>()
            .unwrap()
    };
    assert!(
        found["found"] == true && number("input") <= 5 && number("actual") > number("expected"),
        "{found}"
    );
}

#[test]
fn a_find_is_shrunk_repeatable_and_saved() {
    let course = starter();
    course.write(
        "long.py",
        "input()\nprint(sum(map(int, input().split()[:5])))",
    );
    let stress = |flags: &[&str]| {
        course
            .judge(
                &[
                    &["stress", "sum", "long.py", "--runs=20", "--format=json"],
                    flags,
                ]
                .concat(),
            )
            .exits(1)
            .json()
    };
    let input = stress(&["--jobs=1"])["input"].clone();
    assert!(
        ["6\n0 0 0 0 0 1\n", "6\n0 0 0 0 0 -1\n"]
            .iter()
            .any(|smallest| input == *smallest),
        "{input}"
    );
    assert_eq!(stress(&["--jobs=4", "--save"])["input"], input);
    assert_eq!(course.read("problems/sum/tests/hidden/4.in"), input);
    assert_eq!(
        course
            .judge(&[
                "stress",
                "sum",
                "class/ada-example",
                "--runs=5",
                "--format=json"
            ])
            .exits(0)
            .json()["found"],
        false
    );
}

#[test]
fn a_class_gets_the_fewest_tests_that_catch_everyone() {
    let course = starter();
    let program = |sum: &str| format!("input()\nx = list(map(int, input().split()))\nprint({sum})");
    course
        .write("class/di/sum.py", program("sum(x[:5])"))
        .write("class/eli/sum.py", program("sum(x[-7:])"));
    let found = course
        .judge(&[
            "stress",
            "sum",
            "class",
            "--runs=15",
            "--save",
            "--format=json",
        ])
        .exits(1)
        .json();
    assert_eq!(
        found["stressed"],
        serde_json::json!(["ada-example", "di", "eli"])
    );
    assert_eq!(
        (
            found["counterexamples"].as_array().unwrap().len(),
            &found["counterexamples"][0]["catches"]
        ),
        (1, &serde_json::json!(["di", "eli"]))
    );
    assert_eq!(
        course
            .judge(&["grade", "class"])
            .stdout
            .matches("AC 100")
            .count(),
        1
    );
}

#[test]
fn nobody_is_blamed_for_an_invalid_input() {
    let course = starter();
    course.write("problems/sum/generator.py", "print('1\\n-1 -1')");
    course
        .judge(&["stress", "sum", "class/bo-sample"])
        .exits(2)
        .says("correct the generator");
}

#[test]
fn nobody_is_blamed_for_a_wrong_reference() {
    let course = starter();
    course.write(REFERENCE, WRONG_REFERENCE);
    for args in [
        &["class/ada-example"][..],
        &["class/ada-example", "--save"],
        &["class", "--save"],
    ] {
        course
            .judge(&[&["stress", "sum"], args].concat())
            .exits(3)
            .says("gets WA on the test hidden/2");
    }
    assert_eq!(hidden_tests(&course), 6);
}

#[test]
fn a_scratch_file_that_does_not_compile_is_left_out() {
    let course = starter();
    let first_five = r#"#include <stdio.h>
int main(void) {
    long n, x, total = 0;
    if (scanf("%ld", &n) != 1) return 1;
    for (int i = 0; i < n && i < 5 && scanf("%ld", &x) == 1; i++) total += x;
    printf("%ld\n", total);
}"#;
    course
        .write("class/di/sum/sum.c", first_five)
        .write("class/di/sum/scratch.c", "int unfinished( {");
    // Without a validator nothing is shrunk, which is not the point here.
    std::fs::remove_file(course.path("problems/sum/validator.py")).unwrap();
    let stress = |path| {
        course
            .judge(&["stress", "sum", path, "--runs=15", "--format=json"])
            .exits(1)
            .json()
    };
    assert_eq!(
        stress("class/di/sum")["counterexamples"][0]["result"]["verdict"],
        "WA"
    );
    assert_eq!(
        stress("class")["counterexamples"][0]["catches"],
        serde_json::json!(["di"])
    );
}
