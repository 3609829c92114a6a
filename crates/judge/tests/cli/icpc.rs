//! ICPC packages, read in place.

use std::os::unix::fs::symlink;

use serde_json::Value;
use walkdir::WalkDir;

use crate::support::{Course, SUM_C, SUM_PY, zip};

const ABSOLUTE: &str = "a, b = map(int, input().split())\nprint(abs(a + b))\n";
const NEWER: &str = "problem_format_version: 2025-09\n";

fn package(yaml: &str) -> Course {
    let course = Course::empty();
    course
        .write("problems/p/problem.yaml", yaml)
        .write("problems/p/.timelimit", "1");
    case(&course, "sample/1", "2 3\n", "5\n");
    course
}

fn case(course: &Course, name: &str, input: &str, answer: &str) {
    course
        .write(&format!("problems/p/data/{name}.in"), input)
        .write(&format!("problems/p/data/{name}.ans"), answer);
}

fn verdicts(result: &Value) -> Vec<String> {
    result["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| format!("{} {}", test["name"], test["verdict"]).replace('"', ""))
        .collect()
}

#[test]
fn a_legacy_package_keeps_its_order_limits_and_files() {
    let course = package("limits:\n  memory: 100\n");
    case(&course, "secret/10", "-7 1\n", "-6\n");
    case(&course, "secret/2", "1 1\n", "2\n");
    course.write(
        "problems/p/problem_statement/problem.en.tex",
        "\\problemname{Add Up}\nAdd $a \\le b$.",
    );
    let files = || WalkDir::new(course.path("problems")).into_iter().count();
    let before = files();
    let result = course.submit("p", "a.py", ABSOLUTE);
    assert_eq!(
        verdicts(&result),
        ["sample/1 AC", "secret/10 WA", "secret/2 SKIPPED"]
    );
    assert_eq!(
        (
            &result["score"],
            &result["limits"]["time_ms"],
            &result["limits"]["memory_bytes"]
        ),
        (&0.into(), &1000.into(), &(100 << 20).into())
    );
    assert_eq!(course.submit("p", "a.c", SUM_C)["score"], 100);
    course.judge(&["show", "p"]).says("Add Up").says("a ≤ b");
    course
        .judge(&["add-test", "p", "--input", "a.c"])
        .exits(2)
        .says("judge import");
    assert_eq!(files(), before);
}

#[test]
fn the_default_validator_follows_its_flags() {
    let table = [
        ("", "Yes 1\n2\n", "yES\n1 2", "AC"),
        ("", "É\n", "é\n", "WA"),
        ("", "1\n", "1.0\n", "WA"),
        ("case_sensitive", "Yes\n", "yes\n", "WA"),
        ("space_change_sensitive", "a b\n", "A b\n", "AC"),
        ("space_change_sensitive", "a b\n", "a b", "WA"),
        ("float_tolerance 1e-3", "1000\n", "1.0009e3\n", "AC"),
        ("float_absolute_tolerance 1e-3", "1000\n", "1000.9\n", "WA"),
        ("float_relative_tolerance 1e-3", "0\n", "0.0001\n", "WA"),
    ];
    for (flags, answer, printed, verdict) in table {
        let course = package(&format!("validator_flags: '{flags}'"));
        case(&course, "sample/1", printed, answer);
        assert_eq!(
            course.submit(
                "p",
                "echo.py",
                "import sys\nprint(sys.stdin.read(), end='')"
            )["verdict"],
            verdict,
            "{flags} {printed:?}"
        );
    }
}

#[test]
fn subtasks_score_by_either_versions_rules() {
    let legacy = [
        (
            "testdata.yaml",
            "on_reject: continue\ngrader_flags: ignore_sample",
        ),
        (
            "secret/testdata.yaml",
            "grader_flags: first_error accept_if_any_accepted",
        ),
        (
            "secret/a/testdata.yaml",
            "on_reject: break\ngrader_flags: min\naccept_score: 30",
        ),
        (
            "secret/b/testdata.yaml",
            "on_reject: break\ngrader_flags: min\naccept_score: 70",
        ),
    ];
    let newer = [
        ("secret/a/test_group.yaml", "max_score: 30"),
        (
            "secret/b/test_group.yaml",
            "max_score: 70\nrequire_pass: secret/a",
        ),
    ];
    for (version, files) in [("", &legacy[..]), (NEWER, &newer)] {
        let course = package(&format!("{version}type: scoring"));
        case(&course, "secret/a/1", "1 1\n", "2\n");
        case(&course, "secret/b/2", "-7 1\n", "-6\n");
        for extension in ["in", "ans"] {
            symlink(
                format!("../a/1.{extension}"),
                course.path(&format!("problems/p/data/secret/b/1.{extension}")),
            )
            .unwrap();
        }
        for (name, text) in files {
            course.write(&format!("problems/p/data/{name}"), text);
        }
        let (part, whole) = (
            course.submit("p", "a.py", ABSOLUTE),
            course.submit("p", "a.py", SUM_PY),
        );
        assert_eq!(
            [&part["score"], &whole["score"], &whole["max_score"]],
            [30, 100, 100],
            "{version}"
        );
    }
}

#[test]
fn a_time_limit_is_derived_and_labels_are_checked() {
    let course = package("limits:\n  time_multiplier: 6");
    std::fs::remove_file(course.path("problems/p/.timelimit")).unwrap();
    let slow = SUM_C.replace(
        "long a, b;",
        "long a, b; while (clock() < 200000) for (volatile int i = 0; i < 9999; i++);",
    );
    let solutions = [
        ("accepted/slow.c", format!("#include <time.h>\n{slow}")),
        (
            "accepted/old.py",
            "print sum(map(int, raw_input().split()))".into(),
        ),
        ("accepted/other.hs", "main = pure ()".into()),
        ("accepted/a.out", "\x7fELF\0".into()),
        ("run_time_error/hog.py", "x = [0] * 10**13".into()),
        (
            "mine/odd.py",
            "# @EXPECTED_RESULTS@: WRONG-ANSWER, TIMELIMIT\nprint(0)".into(),
        ),
        ("ideas/unsure.py", "print(0)".into()),
    ];
    for (name, text) in solutions {
        course.write(&format!("problems/p/submissions/{name}"), text);
    }
    course.judge(&["list"]).says("derived");
    course
        .judge(&["verify"])
        .exits(0)
        .says("time limit is 2 s")
        .says("old.py, other.hs")
        .says("ideas/unsure.py is not checked")
        .says("mine/odd.py");
    course
        .write("problems/p/input_validators/lax.py", "pass")
        .judge(&["verify"])
        .exits(1)
        .says("exited with 0, not 42");
}

#[test]
fn the_authors_scripts_run_and_a_students_never() {
    let course = package("validation: custom\nvalidator_flags: lenient");
    course
        .write("problems/p/output_validators/v/build", "cc main.c -o built")
        .write(
            "problems/p/output_validators/v/main.c",
            "int main(int n, char **a) { return n == 5 ? 42 : 1; }",
        );
    course.write(
        "problems/p/output_validators/v/run",
        "#!/bin/sh\nexec \"$(dirname \"$0\")/built\" \"$@\"",
    );
    assert_eq!(course.submit("p", "a.py", "print(0)")["verdict"], "AC");
    course
        .write("work/run", "#!/bin/sh\necho 5")
        .write("work/build", "true")
        .judge(&["run", "p", "work"])
        .exits(2);
}

#[test]
fn a_program_that_floods_its_interactor_is_too_slow_and_no_judge_error() {
    let course = package(&format!("{NEWER}type: interactive"));
    let patient = "import sys, time\nfor _, line in zip(range(15000), sys.stdin):\n    time.sleep(0.001)\nsys.exit(43)";
    course.write("problems/p/output_validator/host.py", patient);
    assert_eq!(
        course.submit("p", "a.py", "for _ in range(10**6): print('x' * 99)")["verdict"],
        "TLE"
    );
}

#[test]
fn included_files_arguments_and_extra_files_reach_the_program() {
    let course = package(NEWER);
    course
        .write("problems/p/data/sample/1.yaml", "args: ['2']")
        .write("problems/p/data/sample/1.files/b.txt", "3");
    course.write(
        "problems/p/include/python3/main.py",
        "import sys, mine\nprint(mine.add(int(sys.argv[1]), int(open('b.txt').read())))",
    );
    course.write(
        "problems/p/include/c/driver.c",
        "#include <stdio.h>\nint add(int, int);\nint main(void) { printf(\"%d\", add(2, 3)); }",
    );
    assert_eq!(
        course.submit("p", "mine.py", "def add(a, b):\n    return a + b")["verdict"],
        "AC"
    );
    assert_eq!(
        course.submit("p", "any.c", "int add(int a, int b) { return a + b; }")["verdict"],
        "AC"
    );
}

#[test]
fn what_could_change_a_verdict_is_refused_by_name() {
    let table = [
        ("problem.yaml", "type: multi-pass", "multi-pass"),
        ("problem.yaml", "problem_format_version: 2031-01", "2031-01"),
        ("problem.yaml", "validator_flags: be_kind", "be_kind"),
        (
            "problem.yaml",
            "type: scoring\ngrading:\n  objective: min",
            "minimised",
        ),
        ("problem.yaml", "limits:\n  memory: lots", "problem.yaml:2"),
        ("problem.yaml", "a: [", "correct the YAML"),
        ("data/testdata.yaml", "grading: custom", "custom grader"),
        (
            "domjudge-problem.ini",
            "special_compare = 'float'",
            "special_compare",
        ),
    ];
    for (file, text, named) in table {
        package("")
            .write(&format!("problems/p/{file}"), text)
            .judge(&["show", "p"])
            .exits(2)
            .says(named);
    }
}

#[test]
fn links_do_not_lead_outside() {
    for link in [
        "data/sample/1.ans",
        "data/secret",
        "problem.yaml",
        "output_validators",
    ] {
        let course = package("validation: default");
        course.write("private/notes", "secret: 1");
        let path = course.path(&format!("problems/p/{link}"));
        let _ = std::fs::remove_file(&path);
        symlink(
            course.path(if link.contains('.') {
                "private/notes"
            } else {
                "private"
            }),
            path,
        )
        .unwrap();
        course
            .judge(&["show", "p"])
            .exits(2)
            .says("leads outside the package");
    }
}

#[test]
fn a_zipped_package_is_read_and_cleared_away() {
    let course = Course::empty();
    let files: [(&str, &[u8]); 3] = [
        ("x/domjudge-problem.ini", b"timelimit='2'\npoints=3"),
        ("x/data/secret/1.in", b"2 3\n"),
        ("x/data/secret/1.ans", b"5\n"),
    ];
    course
        .write("add.kpp", zip(&files))
        .write("a.py", SUM_PY)
        .write("tmp/.keep", "");
    crate::support::Ran::of(
        course
            .command()
            .env("TMPDIR", course.path("tmp"))
            .args(["run", "add.kpp", "a.py"]),
    )
    .exits(0)
    .says("3 / 3")
    .says("limits 2 s");
    assert_eq!(std::fs::read_dir(course.path("tmp")).unwrap().count(), 1);
    course
        .write("bad.zip", zip(&[("../problem.yaml", b"")]))
        .judge(&["show", "bad.zip"])
        .exits(2)
        .says("leads outside");
}
