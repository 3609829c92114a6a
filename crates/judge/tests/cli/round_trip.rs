//! A problem that is exported as an ICPC package and imported again judges as it did.

use serde_json::Value;

use crate::support::{Course, Ran, SUM_PY, judge_in, repository};

const SMALL_ONLY: &str = "a, b = map(int, input().split())\nprint(a + b if a > 0 else 0)\n";

fn outcome(course: &Course, problem: &str, source: &str) -> (String, f64) {
    let judged: Value = course.submit(problem, "a.py", source);
    (
        judged["verdict"].as_str().unwrap().to_owned(),
        judged["score"]
            .as_f64()
            .unwrap_or_else(|| panic!("{judged:#}")),
    )
}

/// Brings `sum` back as `back`.
fn there_and_back(course: &Course) {
    course.write("problems/sum/solutions/accepted/sum.py", SUM_PY);
    course
        .judge(&["export", "sum", "--as", "icpc", "--out", "out"])
        .exits(0);
    let imported = course
        .judge(&["import", "out/sum", "--id", "back"])
        .exits(0);
    assert!(
        !imported.stdout.contains("left out") && !imported.stdout.contains("not copied"),
        "{imported:#?}"
    );
    course.judge(&["verify", "back"]).exits(0);
}

#[test]
fn a_checker_keeps_its_arguments() {
    let course = Course::with_sum();
    let checker = "import sys\ngot = sys.stdin.read().split()\nif 'lenient' in sys.argv[4:]: got = got[-1:]\n\
                   sys.exit(42 if got == open(sys.argv[2]).read().split() else 43)\n";
    course
        .write("problems/sum/checker.py", checker)
        .write("problems/sum/problem.toml", "checker-args = ['lenient']");
    there_and_back(&course);
    for problem in ["sum", "back"] {
        assert_eq!(
            outcome(&course, problem, &format!("print('sum:')\n{SUM_PY}")),
            ("AC".into(), 100.0)
        );
        assert_eq!(outcome(&course, problem, "print(0)"), ("WA".into(), 0.0));
    }
}

#[test]
fn a_comparison_groups_and_a_validator_are_kept() {
    let course = Course::with_sum();
    course.test("sum", "easy/1", "1 1\n", "2\n");
    course.write(
        "problems/sum/problem.toml",
        "[groups.easy]\npoints = 30\n[groups.hidden]\npoints = 70\n",
    );
    course.write(
        "problems/sum/validator.py",
        "assert len(input().split()) == 2\n",
    );
    there_and_back(&course);
    for problem in ["sum", "back"] {
        assert_eq!(outcome(&course, problem, SUM_PY), ("AC".into(), 100.0));
        assert_eq!(outcome(&course, problem, SMALL_ONLY), ("WA".into(), 65.0));
        assert_eq!(
            outcome(&course, problem, &format!("print(end=' ')\n{SUM_PY}")),
            ("WA".into(), 0.0)
        );
    }
    course.test("back", "hidden/9", "1 2 3\n", "6\n");
    course
        .judge(&["verify", "back"])
        .exits(1)
        .says("the validator rejects the test hidden/9");
}

#[test]
fn checkers_and_interactors_of_both_conventions_give_the_same_scores() {
    let course = Course::empty();
    for example in [
        "checker-icpc",
        "checker-testlib",
        "interactor-icpc",
        "interactor-testlib",
    ] {
        let (original, id) = (
            repository().join("examples").join(example),
            example.replace('-', ""),
        );
        let mut export = judge_in(&original);
        Ran::of(
            export
                .args(["export", ".", "--as", "icpc", "--out"])
                .arg(course.path(example)),
        )
        .exits(0);
        course.judge(&["import", example]).exits(0);
        let package = format!("{example}/{id}");
        for label in original
            .join("solutions")
            .read_dir()
            .unwrap()
            .map(Result::unwrap)
        {
            let file = label
                .path()
                .read_dir()
                .unwrap()
                .next()
                .unwrap()
                .unwrap()
                .path();
            let source = std::fs::read_to_string(&file).unwrap();
            let (before, after) = (
                outcome(&course, original.to_str().unwrap(), &source),
                outcome(&course, &id, &source),
            );
            assert_eq!(after, outcome(&course, &package, &source), "{file:?}");
            match label.file_name().to_str().unwrap() {
                "accepted" => assert_eq!(after, ("AC".into(), 100.0), "{file:?}"),
                "partial" => assert_eq!(after.1, before.1, "{file:?}"),
                _ => assert_eq!(after.0, "WA", "{file:?}"),
            }
        }
    }
}
