//! `init`, `new`, `add-test`, `gen`, `--watch` and the guide that uses them.

use std::fs;
use std::process::Stdio;

use crate::support::{Course, Ran, eventually, repository};

/// The starter course: `sum` reads a count and a line of numbers.
pub fn starter() -> Course {
    let course = Course::empty();
    fs::remove_file(course.path("judge.toml")).unwrap();
    course.judge(&["init"]).exits(0);
    course
}

fn hidden_tests(course: &Course) -> usize {
    fs::read_dir(course.path("problems/sum/tests/hidden")).unwrap().count()
}

#[test]
fn the_guide_works_as_written() {
    let guide = fs::read_to_string(repository().join("docs/authoring.md")).unwrap();
    let script: String = guide.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap()).collect();
    let (course, folder) = (Course::empty(), tempfile::tempdir().unwrap());
    let judge = course.command();
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-ec", &format!("judge() {{ \"$0\" \"$@\"; }}\n{script}")])
        .arg(judge.get_program())
        .current_dir(folder.path());
    shell.envs(judge.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Ran::of(&mut shell).exits(0).says("catches: wrong-answer/starts-at-zero.py").says("1 of 1 problem verified");
}

#[test]
fn starters_work_at_once_and_overwrite_nothing() {
    let course = starter();
    course.judge(&["grade", "class"]).exits(0).says("3 graded, 0 missing");
    course.judge(&["new", "week-2/two-sum"]).exits(0);
    assert!(!course.judge(&["verify"]).exits(0).says("2 of 2 problems verified").stdout.contains("warning"));
    course.judge(&["show", "two-sum"]).says("Two Sum").says("1 ≤ n ≤ 1000");
    course.write("problems/sum/statement.md", "mine");
    for args in [&["init"][..], &["new", "sum"], &["new", "other/sum"], &["new", "../escape"], &["new", "sum/inner"]] {
        course.judge(args).exits(2);
    }
    assert_eq!(course.read("problems/sum/statement.md"), "mine");
}

#[test]
fn add_test_cleans_names_and_reports() {
    let course = starter();
    course.write("a.txt", "\u{feff}2\r\n-4 1").write("b.txt", "1\n8\n");
    let added = course.judge(&["add-test", "sum", "--input", "a.txt", "b.txt", "--format=json"]).exits(0).json();
    assert_eq!(
        [course.read("problems/sum/tests/hidden/4.in"), course.read("problems/sum/tests/hidden/4.out")],
        ["2\n-4 1\n", "-3\n"]
    );
    assert_eq!(
        [&added["tests"][0]["catches"][0], &added["tests"][1]["misses"][0]],
        ["wrong-answer/skips-negatives.py"; 2]
    );
    Ran::of(course.command().args(["add-test", "sum", "--sample"]).env("EDITOR", "printf '1\\n9\\n' >")).exits(0);
    assert_eq!(course.read("problems/sum/tests/sample/2.out"), "9\n");
}

#[test]
fn add_test_refuses_and_leaves_nothing() {
    let course = starter();
    course.write("good", "2\n1 1\n").write("twin", "1\r\n7\r\n").write("invalid", "3\n1 1\n").write("three", "3\n");
    let add = |args: &[&str]| course.judge(&[&["add-test", "sum", "--input", "good"], args].concat());
    add(&["twin"]).exits(1).says("duplicate of the test hidden/1");
    add(&["good"]).exits(1).says("duplicate");
    add(&["invalid"]).exits(1).says("line 2: expected 3 integers, found 2");
    add(&["--expected", "three"]).exits(1).says("expected \"2\", got \"3\"");
    add(&["--name", "1"]).exits(2).says("already a test hidden/1");
    add(&["--group", "../x"]).exits(2);
    course.write("problems/sum/solutions/accepted/unique.py", "input()\nprint(sum(set(map(int, input().split()))))");
    add(&[]).exits(1).says("accepted/unique.py gets WA");
    assert_eq!(hidden_tests(&course), 6);
}

#[test]
fn generated_tests_are_made_on_demand_and_noticed_when_stale() {
    let course = starter();
    let (large, reference) = ("problems/sum/tests/hidden/large.in", "problems/sum/solutions/accepted/sum.py");
    course.judge(&["add-test", "sum", "--generate", "5 1000", "--name", "large"]).exits(0);
    let (settings, first) = (course.read("problems/sum/problem.toml"), course.read(large));
    assert!(
        settings.contains("# CPU time for each test") && settings.contains("\"hidden/large\" = \"5 1000\""),
        "{settings}"
    );
    fs::remove_file(course.path(large)).unwrap();
    course.judge(&["run", "sum", reference]).exits(0).says("5 of 5");
    assert_eq!(course.read(large), first);
    course.judge(&["gen"]).says("0 tests made, 1 up to date");

    course
        .write(reference, course.read(reference) + "# reviewed\n")
        .judge(&["verify"])
        .exits(1)
        .says("the reference has changed");
    course
        .write("problems/sum/problem.toml", settings.replace("5 1000", "6 1000"))
        .judge(&["run", "sum", reference])
        .says("judge gen sum");
    course.judge(&["gen", "sum"]).exits(0).says("1 test made");
    assert_ne!(course.read(large), first);
    course.write(large, "1\n1\n").judge(&["gen"]).exits(2).says("by hand");
    assert_eq!(course.read(large), "1\n1\n");
}

#[test]
fn a_faulty_generator_makes_nothing() {
    let course = starter();
    course.write("problems/sum/problem.toml", "generated.'hidden/g' = '1 5'");
    let faults = [
        ("import os\nprint(1)\nprint(int.from_bytes(os.urandom(3), 'big'))", "each time"),
        ("print(0)", "validator rejects"),
        ("1/0", "ZeroDivisionError"),
    ];
    for (generator, words) in faults {
        course.write("problems/sum/generator.py", generator).judge(&["gen"]).exits(1).says(words);
        assert_eq!(hidden_tests(&course), 6);
    }
    course.judge(&["run", "sum", "class/ada-example/sum.py"]).exits(3);
}

#[test]
fn watch_runs_again_on_save() {
    let course = starter();
    course.write("main.py", "print(0)");
    let log = fs::File::create(course.path("log")).unwrap();
    let mut watching =
        course.command().args(["run", "sum", "main.py", "--watch"]).stdout(log).stderr(Stdio::null()).spawn().unwrap();
    eventually("the first run", || course.read("log").contains("WA wrong answer"));
    course.write("main.py", course.read("class/ada-example/sum.py"));
    eventually("the second run", || course.read("log").contains("AC accepted"));
    watching.kill().unwrap();
    watching.wait().unwrap();
}

#[test]
fn the_published_schemas_are_current() {
    for file in ["judge", "problem"] {
        let published = fs::read_to_string(repository().join(format!("schemas/{file}.schema.json"))).unwrap();
        assert_eq!(Course::empty().judge(&["schema", file]).stdout, published, "run `judge schema {file}` again");
    }
}
