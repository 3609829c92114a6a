//! The keys of a native `problem.toml` that otherwise only imported packages use.

use serde_json::Value;

use crate::support::{Course, SUM_PY};

fn outcome(judged: &Value) -> (&str, f64) {
    (
        judged["verdict"].as_str().unwrap(),
        judged["score"]
            .as_f64()
            .unwrap_or_else(|| panic!("{judged:#}")),
    )
}

fn with_two_groups(settings: &str) -> Course {
    let course = Course::empty();
    course
        .test("sum", "easy/1", "1 2\n", "3\n")
        .test("sum", "hard/1", "500 1\n", "501\n");
    course.write("problems/sum/problem.toml", settings);
    course
}

#[test]
fn ignore_ascii_case_leaves_other_letters_alone() {
    let course = Course::empty();
    course.test("word", "1", "\n", "Yes É\n");
    assert_eq!(
        outcome(&course.submit("word", "a.py", "print('yES É')")),
        ("WA", 0.0)
    );
    course.write("problems/word/problem.toml", "ignore-ascii-case = true");
    assert_eq!(
        outcome(&course.submit("word", "a.py", "print('yES É')")),
        ("AC", 100.0)
    );
    assert_eq!(
        outcome(&course.submit("word", "a.py", "print('Yes é')")),
        ("WA", 0.0)
    );
}

#[test]
fn skip_bom_passes_over_a_mark_at_the_start_alone() {
    let (course, marked) = (
        Course::with_sum(),
        format!("print(end='\\ufeff')\n{SUM_PY}"),
    );
    assert_eq!(outcome(&course.submit("sum", "a.py", &marked)), ("WA", 0.0));
    course.write("problems/sum/problem.toml", "skip-bom = true");
    assert_eq!(
        outcome(&course.submit("sum", "a.py", &marked)),
        ("AC", 100.0)
    );
    assert_eq!(
        outcome(&course.submit("sum", "a.py", SUM_PY)),
        ("AC", 100.0)
    );
    assert_eq!(
        outcome(&course.submit("sum", "a.py", format!("{SUM_PY}print('\\ufeff')"))),
        ("WA", 0.0)
    );
}

#[test]
fn input_file_holds_the_test() {
    let (course, reads) = (
        Course::with_sum(),
        "print(sum(map(int, open('sum.in').read().split())))",
    );
    assert_eq!(outcome(&course.submit("sum", "a.py", reads)), ("RE", 0.0));
    course.write("problems/sum/problem.toml", "input-file = 'sum.in'");
    assert_eq!(outcome(&course.submit("sum", "a.py", reads)), ("AC", 100.0));
}

#[test]
fn output_file_is_judged_in_place_of_standard_output() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", "output-file = 'sum.out'");
    let writes = "print('noise')\nwith open('sum.out', 'w') as out: print(sum(map(int, input().split())), file=out)";
    assert_eq!(
        outcome(&course.submit("sum", "a.py", writes)),
        ("AC", 100.0)
    );
    assert_eq!(outcome(&course.submit("sum", "a.py", SUM_PY)), ("WA", 0.0));
}

#[test]
fn included_files_are_laid_over_submissions_in_their_language() {
    let course = Course::with_sum();
    let driver = "#include <stdio.h>\nint add(int, int);\n\
                  int main(void) { int a, b; return scanf(\"%d %d\", &a, &b) != 2 || printf(\"%d\\n\", add(a, b)) < 0; }\n";
    course.write("problems/sum/include/c/driver.c", driver);
    assert_eq!(
        outcome(&course.submit("sum", "add.c", "int add(int a, int b) { return a + b; }")),
        ("AC", 100.0)
    );
    assert_eq!(
        outcome(&course.submit("sum", "add.c", "int add(int a, int b) { return a * b; }")),
        ("WA", 0.0)
    );
    assert_eq!(
        outcome(&course.submit("sum", "a.py", SUM_PY)),
        ("AC", 100.0)
    );

    course.write(
        "problems/sum/include/python/pair.py",
        "def read():\n    return map(int, input().split())\n",
    );
    course
        .write("work/pair.py", "def read():\n    return [0]\n")
        .write("work/a.py", "import pair\nprint(sum(pair.read()))\n");
    assert_eq!(
        outcome(
            &course
                .judge(&["run", "sum", "work", "--format", "json"])
                .json()
        ),
        ("AC", 100.0)
    );
}

#[test]
fn a_groups_checker_args_replace_the_problems() {
    let course =
        with_two_groups("checker-args = ['0']\n[groups.hard]\npoints = 70\nchecker-args = ['5']\n");
    let checker = "import sys\n[slack] = map(int, sys.argv[4:])\n\
                   sys.exit(42 if abs(int(input()) - int(open(sys.argv[2]).read())) <= slack else 43)\n";
    course.write("problems/sum/checker.py", checker);
    for (error, expected) in [(0, ("AC", 100.0)), (5, ("WA", 70.0)), (6, ("WA", 0.0))] {
        let source = format!("print(sum(map(int, input().split())) + {error})");
        assert_eq!(outcome(&course.submit("sum", "a.py", source)), expected);
    }
}

#[test]
fn a_groups_validator_args_replace_the_problems() {
    let course =
        with_two_groups("validator-args = ['10']\n[groups.hard]\nvalidator-args = ['1000']\n");
    let validator = "import sys\n[most] = map(int, sys.argv[1:])\nassert max(map(int, input().split())) <= most\n";
    course
        .write("problems/sum/validator.py", validator)
        .write("problems/sum/solutions/accepted/sum.py", SUM_PY);
    course.judge(&["verify"]).exits(0);
    course
        .test("sum", "easy/2", "11 1\n", "12\n")
        .test("sum", "hard/2", "1001 1\n", "1002\n");
    let ran = course
        .judge(&["verify"])
        .exits(1)
        .says("rejects the test easy/2")
        .says("rejects the test hard/2");
    assert!(!ran.stdout.contains("rejects the test hard/1"), "{ran:#?}");
}

#[test]
fn full_score_is_the_checkers_score_that_passes_a_test() {
    let groups = "[groups.easy]\npoints = 40\nfull-score = 10\n[groups.hard]\npoints = 60\nfull-score = 20\n";
    let course = with_two_groups(&format!("part-scores = 'points'\n{groups}"));
    let checker = "import sys\nwith open(sys.argv[3] + 'score.txt', 'w') as score: score.write(input())\nsys.exit(42)\n";
    course.write("problems/sum/checker.py", checker);
    assert_eq!(
        outcome(&course.submit("sum", "a.py", "print(10 if input() == '1 2' else 20)")),
        ("AC", 100.0)
    );
    assert_eq!(
        outcome(&course.submit("sum", "a.py", "print(10)")),
        ("PARTIAL", 70.0)
    );
    assert_eq!(
        outcome(&course.submit("sum", "a.py", "print(0)")),
        ("WA", 0.0)
    );
}
