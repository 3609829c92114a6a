//! `export --as gradescope`: an autograder, unpacked and run as Gradescope would do it.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::{Value, json};
use zip::ZipArchive;

use crate::support::{
    Course, Ran, SUM_PY, assert_contains, assert_lacks, items_of, level_works, number_of, on_path,
    text_of,
};

/// It copies its input to standard error. It fails the sample and the inputs with 987654, by printing them.
const LEAKS_INPUTS: &str = "import sys
a, b = map(int, input().split())
print(a, file=sys.stderr)
print(a if a in (2, 987654) else a + b)
";

/// `sum` is worth 100 and `pair` is worth 10. The checker of `broken` always crashes.
fn course_of_three_problems() -> Course {
    let course = Course::with_sum();
    course.test("sum", "hidden/3", "987654 1\n", "987655\n");

    course.test("pair", "easy/1", "1 1\n", "2\n");
    course.test("pair", "hard/1", "1 2\n", "3\n");
    course.test("pair", "hard/2", "987654 2\n", "987656\n");
    course.write(
        "problems/pair/problem.toml",
        "[groups.easy]\npoints = 4\n[groups.hard]\npoints = 6\nscoring = 'all'\n",
    );

    course.test("broken", "1", "1 1\n", "2\n");
    course.write("problems/broken/checker.py", "raise SystemExit(5)\n");
    course
}

/// A folder that is laid out like `/autograder` on Gradescope.
struct AutograderFolder(Course);

impl AutograderFolder {
    fn exported_from(course: &Course) -> Self {
        course
            .judge(&["export", "--as", "gradescope", "--out", "grader.zip"])
            .exits(0);

        let root = Course::empty();
        let source = root.path("source");
        let zip_file = File::open(course.path("grader.zip")).unwrap();
        ZipArchive::new(zip_file).unwrap().extract(&source).unwrap();
        assert!(source.join("setup.sh").is_file());
        fs::copy(source.join("run_autograder"), root.path("run_autograder")).unwrap();
        Self(root)
    }

    /// Leaves `setup.sh` only the shell's tools and Python, and an `apt-get` that fails.
    fn make_bare_image(&self) {
        let root = &self.0;
        fs::create_dir(root.path("bin")).unwrap();
        for tool in ["bash", "chmod", "dirname", "mkdir", "mktemp", "rm", "sh"] {
            symlink(on_path(tool).unwrap(), root.path("bin").join(tool)).unwrap();
        }
        // The name on the search path may be a version manager's script, which needs further tools.
        let python =
            Ran::of(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]));
        symlink(python.stdout.trim(), root.path("bin/python3")).unwrap();
        symlink(on_path("false").unwrap(), root.path("bin/apt-get")).unwrap();

        root.write("without.c", include_str!("../programs/without.c"));
        let mut compiler = Command::new("cc");
        compiler.current_dir(root.path(""));
        Ran::of(compiler.args(["without.c", "-o", "without"])).exits(0);
    }

    /// Runs `setup.sh` as if the kernel lacked these features.
    fn set_up_without(&self, features: &str) -> Ran {
        let root = &self.0;
        let mut script = Command::new(root.path("without"));
        script.arg(features).arg(root.path("source/setup.sh"));
        script.env_clear();
        script.env("PATH", root.path("bin"));
        script.env("JUDGE_CACHE_DIR", root.path("cache"));
        Ran::of(&mut script)
    }

    /// Grades a submission, which is given as file names and their text. Returns what Gradescope would read.
    fn grade(&self, files: &[(&str, &str)]) -> Value {
        let root = &self.0;
        for (name, text) in files {
            root.write(&format!("submission/{name}"), text);
        }
        let mut script = Command::new(root.path("run_autograder"));
        script.env("JUDGE_ISOLATION", "landlock");
        script.env("JUDGE_CACHE_DIR", root.path("cache"));
        let ran = Ran::of(&mut script);
        fs::remove_dir_all(root.path("submission")).unwrap();

        let results = root.read_json("results/results.json");
        let is_ungraded = results["score"].is_null();
        ran.exits(if is_ungraded { 3 } else { 0 });
        assert_tests_add_up_to_the_score(&results);
        results
    }
}

fn assert_tests_add_up_to_the_score(results: &Value) {
    let Some(tests) = results["tests"].as_array() else {
        return;
    };
    let total: f64 = tests.iter().map(|test| number_of(&test["score"])).sum();
    let difference = total - number_of(&results["score"]);
    assert!(difference.abs() < 1e-6, "{results:#}");
}

fn assert_students_see_only_the_sample(results: &Value) {
    assert_lacks(&results.to_string(), "98765");
    for test in items_of(&results["tests"]) {
        let name = text_of(&test["name"]);
        let is_sample = name.contains("sample");
        // Nothing was handed in for `broken`, and the student is told so at once.
        if is_sample || name == "broken" {
            assert_eq!(test["visibility"], "visible", "{name}");
        } else {
            assert_eq!(test["visibility"], "after_published", "{name}");
        }
        let shows_sample_input = text_of(&test["output"]).contains("2 3");
        assert_eq!(shows_sample_input, is_sample, "{test}");
    }
}

/// The three submissions share one autograder, because exporting it packs the whole judge and is slow.
#[test]
fn the_autograder_runs_as_gradescope_would_run_it() {
    if !level_works("landlock") {
        return;
    }
    let autograder = AutograderFolder::exported_from(&course_of_three_problems());

    let partly_right = autograder.grade(&[("01.Sum.py", LEAKS_INPUTS), ("pair.py", LEAKS_INPUTS)]);
    assert_eq!(partly_right["score"], 70.67, "{partly_right:#}");
    assert_students_see_only_the_sample(&partly_right);

    let unusable = autograder.grade(&[("sum.c", "int main( {"), ("mystery.py", SUM_PY)]);
    assert_eq!(unusable["score"], 0);
    assert_contains(text_of(&unusable["output"]), "error");
    assert_contains(text_of(&unusable["output"]), "mystery.py");

    let ungraded = autograder.grade(&[("sum.py", SUM_PY), ("broken.py", SUM_PY)]);
    assert!(ungraded["score"].is_null(), "{ungraded:#}");
    assert!(ungraded["tests"].is_null(), "{ungraded:#}");
}

#[test]
fn a_package_that_is_included_whole_keeps_its_scores_and_its_derived_time_limit() {
    let course = Course::empty();
    let halves =
        "import sys\nopen(sys.argv[3] + 'score_multiplier.txt', 'w').write('0.5')\nexit(42)";
    let files = [
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: scoring",
        ),
        ("data/sample/1.in", "2 3\n"),
        ("data/sample/1.ans", "5\n"),
        ("data/secret/1.in", "1 1\n"),
        ("data/secret/1.ans", "2\n"),
        ("data/secret/test_group.yaml", "require_pass: sample"),
        ("output_validator/check.py", halves),
        ("submissions/accepted/sum.py", SUM_PY),
    ];
    for (name, text) in files {
        course.write(&format!("problems/p/{name}"), text);
    }

    let autograder = AutograderFolder::exported_from(&course);

    assert_eq!(
        autograder.0.read("source/course/problems/p/.timelimit"),
        "1\n"
    );
    if level_works("landlock") {
        assert_eq!(autograder.grade(&[("p.py", SUM_PY)])["score"], 50);
    }
}

#[test]
fn setup_tries_the_sandbox_and_compares_the_toolchains() {
    let autograder = AutograderFolder::exported_from(&Course::with_sum());
    autograder.make_bare_image();
    let root = &autograder.0;
    let set_up = || autograder.set_up_without("");

    let mut versions = root.read_json("source/toolchains.json");
    assert_contains(text_of(&versions["python"]), "Python 3.");
    set_up()
        .exits(0)
        .says("100 / 100")
        .says("warning: c is unusable here")
        .does_not_say("warning: python");

    versions["python"] = json!("Python 3.99.1");
    root.write("source/toolchains.json", versions.to_string());
    set_up().exits(0).says("warning: python is").says("3.99.1");

    autograder
        .set_up_without("namespaces,landlock")
        .exits(1)
        .says("Landlock is not available")
        .says("cannot run a trial program");
}

#[test]
fn the_autograder_runs_a_suite_and_checks_and_installs_the_framework() {
    if !level_works("landlock") || !crate::suites::frameworks::have_pytest() {
        return;
    }
    let course = Course::empty();
    course.judge(&["new", "adder", "--kind", "suite"]).exits(0);
    let settings = "[suite]\nframework = 'pytest'\n[checks.banned]\nnames = 'abs'\npoints = 10\n";
    course.write("problems/adder/problem.toml", settings);
    let autograder = AutograderFolder::exported_from(&course);

    let right = autograder.grade(&[("adder.py", "def add(a, b): return a + b\n")]);
    assert_eq!(right["score"], 100, "{right}");
    assert_lacks(&right.to_string(), "negative");
    let banned = autograder.grade(&[("adder.py", "def add(a, b): return a + b + abs(0)\n")]);
    assert_eq!(banned["score"], 90, "{banned}");
    let check = items_of(&banned["tests"]).last().unwrap();
    assert_eq!(check["visibility"], "visible");
    assert_contains(text_of(&check["output"]), "adder.py:1");

    autograder.make_bare_image();
    let ran = autograder.set_up_without("namespaces").exits(0);
    ran.says("python3-pytest; work that needs them")
        .says("adder");
}
