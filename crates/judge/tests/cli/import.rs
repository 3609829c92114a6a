//! `judge import`.

use serde_json::Value;

use crate::support::{Course, SUM_PY, zip};

const SMALL_ONLY: &str = "a, b = map(int, input().split())\nprint(a + b if a < 100 else 0)\n";

fn add_package(course: &Course, dir: &str) {
    course
        .write(&format!("{dir}/problem.yaml"), "name: Sum\n")
        .write(&format!("{dir}/.timelimit"), "1\n");
    for (name, input, answer) in [
        ("sample/1", "2 3\n", "5\n"),
        ("secret/a/10", "1 1\n", "2\n"),
        ("secret/b/2", "500 1\n", "501\n"),
    ] {
        course
            .write(&format!("{dir}/data/{name}.in"), input)
            .write(&format!("{dir}/data/{name}.ans"), answer);
    }
    course.write(&format!("{dir}/submissions/accepted/sum.py"), SUM_PY);
}

fn outcome(judged: Value) -> (Value, Value) {
    (judged["verdict"].clone(), judged["score"].clone())
}

#[test]
fn a_scoring_package_keeps_its_verdicts_and_scores_and_verifies() {
    let course = Course::empty();
    add_package(&course, "old/sum");
    course.write("old/sum/problem.yaml", "name: Sum\ntype: scoring\n");
    course.write(
        "old/sum/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample\n",
    );
    course.write(
        "old/sum/data/secret/testdata.yaml",
        "on_reject: continue\ngrader_flags: first_error accept_if_any_accepted\n",
    );
    for (group, points) in [("a", 30), ("b", 70)] {
        let rules = format!("on_reject: break\ngrader_flags: min\naccept_score: {points}\n");
        course.write(&format!("old/sum/data/secret/{group}/testdata.yaml"), rules);
    }
    course.write(
        "old/sum/submissions/partially_accepted/small.py",
        SMALL_ONLY,
    );
    course.judge(&["import", "old/sum"]).exits(0);
    assert_eq!(
        course.read("problems/sum/solutions/partial/small.py"),
        SMALL_ONLY
    );
    course.judge(&["verify", "sum"]).exits(0);
    for source in [
        SUM_PY,
        SMALL_ONLY,
        "print(5)\n",
        "print('\\n ', sum(map(int, input().split())))\n",
    ] {
        assert_eq!(
            outcome(course.submit("sum", "a.py", source)),
            outcome(course.submit("old/sum", "a.py", source))
        );
    }
    course
        .judge(&["import", "old/sum"])
        .exits(2)
        .says("already exists");
}

#[test]
fn a_folder_of_packages_is_imported_whole_or_not_at_all() {
    let course = Course::empty();
    std::fs::remove_file(course.path("judge.toml")).unwrap();
    ["old/one", "old/two"]
        .iter()
        .for_each(|dir| add_package(&course, dir));
    course.write(
        "old/two/data/secret/b/testdata.yaml",
        "output_validator_flags: float_tolerance 0.1\n",
    );
    course
        .judge(&["import", "old"])
        .exits(2)
        .says("compared in different ways");
    assert!(!course.path("problems").exists());
    course.write("old/two/data/secret/b/testdata.yaml", "");
    course
        .judge(&["import", "old", "--id", "x"])
        .exits(2)
        .says("--id names one");
    course
        .judge(&["import", "old"])
        .exits(0)
        .says("judge verify one two");
    course.judge(&["verify"]).exits(0);
    assert_eq!(
        outcome(course.submit("two", "a.py", SMALL_ONLY)),
        ("WA".into(), 0.into())
    );
}

#[test]
fn a_zip_of_tests_takes_the_id_that_it_is_given() {
    let course = Course::empty();
    let tests: [(&str, &[u8]); 4] = [
        ("test.000.001.in.txt", b"2 3\r\n"),
        ("test.000.001.out.txt", b"5"),
        ("test.001.in.txt", b"1 1"),
        ("test.001.out.txt", b"2"),
    ];
    course.write("01. Sum.zip", zip(&tests));
    course
        .judge(&["import", "01. Sum.zip", "--id", "../sum"])
        .exits(2)
        .says("cannot be a problem's id");
    course
        .judge(&["import", "01. Sum.zip", "--id", "week-1/sum"])
        .exits(0);
    let judged = course.submit("sum", "a.py", SUM_PY);
    assert_eq!(
        (&judged["tests"][0]["sample"], &judged["tests"][1]["sample"]),
        (&true.into(), &false.into())
    );
    assert_eq!(outcome(judged), ("AC".into(), 100.into()));
}

#[test]
fn a_problem_that_fails_its_accepted_solution_is_not_written() {
    let course = Course::empty();
    add_package(&course, "old");
    let refused = |code, reason| {
        let ran = course
            .judge(&["import", "old"])
            .exits(code)
            .says("old is not imported")
            .says(reason);
        assert!(
            !course.path("problems").exists() && !ran.stderr.contains("/checker"),
            "{ran:#?}"
        );
    };
    course.write("old/submissions/accepted/unsound.py", SMALL_ONLY);
    refused(1, "accepted/unsound.py gets WA");
    course.write(
        "old/submissions/accepted/unsound.py",
        "import no_such_library\n",
    );
    course.write("old/submissions/accepted/sum.py", "raise SystemExit(1)\n");
    refused(1, "accepted/sum.py gets RE");

    course
        .write("old/submissions/accepted/sum.py", SUM_PY)
        .write("old/problem.yaml", "validation: custom\n");
    course.write("old/output_validators/check/run", "#!/bin/sh\nexit 5\n");
    refused(3, "accepted/sum.py gets JE");
    course.write("old/output_validators/check/build", "#!/bin/sh\nexit 1\n");
    refused(1, "the checker");

    course.write("old/problem.yaml", "name: Sum\n");
    course
        .judge(&["import", "old"])
        .exits(0)
        .says("left out the solution accepted/unsound.py");
    course.judge(&["verify"]).exits(0);
    course.write("old/input_validators/check/build", "#!/bin/sh\nexit 1\n");
    course
        .judge(&["import", "old", "--id", "other"])
        .exits(0)
        .says("the validator does not build here");
}

#[test]
fn files_that_are_not_copied_are_listed() {
    let course = Course::empty();
    course
        .write("plain/Input1.txt", "1 1\n")
        .write("plain/Output1.txt", "2\n")
        .write("plain/.DS_Store", "");
    course
        .write("plain/solution.py", SUM_PY)
        .write("plain/README.md", "Add.");
    add_package(&course, "old");
    course
        .write("old/attachments/a.py", "")
        .write("old/attachments/b.py", "")
        .write("old/data/sample/1.desc", "");
    for (source, files) in [
        ("plain", "README.md and solution.py"),
        ("old", "attachments/ and data/sample/1.desc"),
    ] {
        let imported = course
            .judge(&["import", source, "--format", "json"])
            .exits(0)
            .json();
        assert_eq!(
            imported["problems"][0]["notes"],
            serde_json::json!([format!("these were not copied: {files}")])
        );
    }
}

#[test]
fn errors_name_the_zip_and_not_where_it_was_unpacked() {
    let course = Course::empty();
    course.write(
        "other.zip",
        zip(&[("setup.sh", b""), ("course/judge.toml", b"")]),
    );
    course.write("lone.zip", zip(&[("p/tests/1.in", b"")]));
    let tests = [
        ("data/secret/1.in", &b""[..]),
        ("data/secret/1.ans", b""),
        ("data/secret/1.yaml", b"args: [x]"),
    ];
    course.write("args.zip", zip(&tests));
    for (file, message) in [
        ("other.zip", "other.zip: this zip is not one problem's"),
        (
            "lone.zip",
            "lone.zip/p/tests/1.in: this input has no answer",
        ),
        ("args.zip", "args.zip: the native format cannot express"),
    ] {
        let ran = course.judge(&["import", file]).exits(2).says(message);
        assert!(!ran.stderr.contains("judge-package-"), "{ran:#?}");
    }
}
