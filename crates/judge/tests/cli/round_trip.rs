//! A problem that is exported as an ICPC package and imported again judges as it did.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Course, Ran, SUM_PY, judge_in, number_of, repository, text_of};

/// The problem `sum`, and the copy that `export_and_import_again` makes of it.
const ORIGINAL_AND_COPY: [&str; 2] = ["sum", "back"];

#[derive(Debug, PartialEq)]
struct VerdictAndScore {
    verdict: String,
    score: f64,
}

impl VerdictAndScore {
    fn new(verdict: &str, score: f64) -> Self {
        Self {
            verdict: verdict.to_owned(),
            score,
        }
    }

    fn accepted() -> Self {
        Self::new("AC", 100.0)
    }

    fn wrong(score: f64) -> Self {
        Self::new("WA", score)
    }
}

#[track_caller]
fn judge_python(course: &Course, problem: &str, source: &str) -> VerdictAndScore {
    let judgement = course.submit(problem, "a.py", source);
    assert!(judgement["score"].is_number(), "{judgement:#}");
    VerdictAndScore::new(
        text_of(&judgement["verdict"]),
        number_of(&judgement["score"]),
    )
}

#[track_caller]
fn assert_original_and_copy_give(course: &Course, source: &str, expected: &VerdictAndScore) {
    for problem in ORIGINAL_AND_COPY {
        let judged = judge_python(course, problem, source);
        assert_eq!(judged, *expected, "{problem}");
    }
}

/// Exports `sum`, and imports it as `back`. Nothing may be lost on the way, and the copy must verify.
fn export_and_import_again(course: &Course) {
    course.write("problems/sum/solutions/accepted/sum.py", SUM_PY);
    course
        .judge(&["export", "sum", "--as", "icpc", "--out", "out"])
        .exits(0);
    course
        .judge(&["import", "out/sum", "--id", "back"])
        .exits(0)
        .does_not_say("left out")
        .does_not_say("not copied");
    course.judge(&["verify", "back"]).exits(0);
}

#[test]
fn a_checker_keeps_its_arguments() {
    let reads_only_the_last_word_if_lenient = "import sys
got = sys.stdin.read().split()
if 'lenient' in sys.argv[4:]: got = got[-1:]
sys.exit(42 if got == open(sys.argv[2]).read().split() else 43)
";
    let course = Course::with_sum();
    course.write(
        "problems/sum/checker.py",
        reads_only_the_last_word_if_lenient,
    );
    course.write("problems/sum/problem.toml", "checker-args = ['lenient']");

    export_and_import_again(&course);

    let with_prompt = format!("print('sum:')\n{SUM_PY}");
    assert_original_and_copy_give(&course, &with_prompt, &VerdictAndScore::accepted());
    assert_original_and_copy_give(&course, "print(0)", &VerdictAndScore::wrong(0.0));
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

    export_and_import_again(&course);

    assert_original_and_copy_give(&course, SUM_PY, &VerdictAndScore::accepted());
    let positive_only = "a, b = map(int, input().split())\nprint(a + b if a > 0 else 0)\n";
    assert_original_and_copy_give(&course, positive_only, &VerdictAndScore::wrong(65.0));
    // The ICPC format's own comparison would let this pass.
    let leading_space = format!("print(end=' ')\n{SUM_PY}");
    assert_original_and_copy_give(&course, &leading_space, &VerdictAndScore::wrong(0.0));

    course.test("back", "hidden/9", "1 2 3\n", "6\n");
    course
        .judge(&["verify", "back"])
        .exits(1)
        .says("the validator rejects the test hidden/9");
}

fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

/// Exports one of the repository's examples and imports it. One solution of each label must then be judged
/// alike by the package and by the imported problem, and as its label says.
fn assert_example_judges_alike_after_a_round_trip(example: &str) {
    let course = Course::empty();
    let original = repository().join("examples").join(example);
    let mut export = judge_in(&original);
    export.args(["export", ".", "--as", "icpc", "--out"]);
    Ran::of(export.arg(course.path(example))).exits(0);
    course.judge(&["import", example]).exits(0);
    // An ICPC package's name has only letters and digits.
    let imported_id = example.replace('-', "");
    let package = format!("{example}/{imported_id}");

    for label_folder in paths_in(&original.join("solutions")) {
        let solution = &paths_in(&label_folder)[0];
        let source = fs::read_to_string(solution).unwrap();
        let by_original = judge_python(&course, original.to_str().unwrap(), &source);
        let by_package = judge_python(&course, &package, &source);
        let by_import = judge_python(&course, &imported_id, &source);

        assert_eq!(by_import, by_package, "{solution:?}");
        match label_folder.file_name().unwrap().to_str().unwrap() {
            "accepted" => assert_eq!(by_import, VerdictAndScore::accepted(), "{solution:?}"),
            "partial" => assert_eq!(by_import.score, by_original.score, "{solution:?}"),
            _ => assert_eq!(by_import.verdict, "WA", "{solution:?}"),
        }
    }
}

#[test]
fn checkers_of_both_conventions_give_the_same_scores() {
    assert_example_judges_alike_after_a_round_trip("checker-icpc");
    assert_example_judges_alike_after_a_round_trip("checker-testlib");
}

#[test]
fn interactors_of_both_conventions_give_the_same_scores() {
    assert_example_judges_alike_after_a_round_trip("interactor-icpc");
    assert_example_judges_alike_after_a_round_trip("interactor-testlib");
}
