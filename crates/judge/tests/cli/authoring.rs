//! `init`, `new`, `add-test`, `gen`, `--watch` and the guide that uses them.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use crate::support::{Course, Ran, eventually, repository};

/// The starter course: `sum` reads a count and a line of numbers.
pub fn starter() -> Course {
    let course = Course::empty();
    fs::remove_file(course.path("judge.toml")).unwrap();
    course.judge(&["init"]).exits(0);
    course
}

/// Runs shell commands in a folder, with `judge` meaning the one under test.
pub fn in_shell(course: &Course, folder: &Path, script: &str) -> Ran {
    let judge = course.command();
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-ec", &format!("judge() {{ \"$0\" \"$@\"; }}\n{script}")])
        .arg(judge.get_program())
        .current_dir(folder);
    shell.envs(
        judge
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    Ran::of(&mut shell)
}

/// Right on every starter test but those with negative numbers, of which hidden/2 is the first.
pub const WRONG_REFERENCE: &str = "input()\nprint(sum(abs(int(x)) for x in input().split()))";
pub const REFERENCE: &str = "problems/sum/solutions/accepted/sum.py";

pub fn hidden_tests(course: &Course) -> usize {
    fs::read_dir(course.path("problems/sum/tests/hidden"))
        .unwrap()
        .count()
}

#[test]
fn the_guide_works_as_written() {
    let guide = fs::read_to_string(repository().join("docs/authoring.md")).unwrap();
    let script: String = guide
        .split("```sh\n")
        .skip(1)
        .map(|block| block.split("```").next().unwrap())
        .collect();
    let (course, folder) = (Course::empty(), tempfile::tempdir().unwrap());
    in_shell(&course, folder.path(), &script)
        .exits(0)
        .says("catches: wrong-answer/starts-at-zero.py")
        .says("1 of 1 problem verified");
}

#[test]
fn starters_work_at_once_and_overwrite_nothing() {
    let course = starter();
    course
        .judge(&["grade", "class"])
        .exits(0)
        .says("3 graded, 0 missing");
    course.judge(&["new", "week-2/two-sum"]).exits(0);
    assert!(
        !course
            .judge(&["verify"])
            .exits(0)
            .says("2 of 2 problems verified")
            .stdout
            .contains("warning")
    );
    course
        .judge(&["show", "two-sum"])
        .says("Two Sum")
        .says("1 ≤ n ≤ 1000");
    course.write("problems/sum/statement.md", "mine");
    for args in [
        &["init"][..],
        &["new", "sum"],
        &["new", "other/sum"],
        &["new", "../escape"],
        &["new", "sum/inner"],
    ] {
        course.judge(args).exits(2);
    }
    assert_eq!(course.read("problems/sum/statement.md"), "mine");
}

#[test]
fn add_test_cleans_names_and_reports() {
    let course = starter();
    course
        .write("a.txt", "\u{feff}2\r\n-4 1")
        .write("b.txt", "1\n8\n");
    let added = course
        .judge(&[
            "add-test",
            "sum",
            "--input",
            "a.txt",
            "b.txt",
            "--format=json",
        ])
        .exits(0)
        .json();
    assert_eq!(
        [
            course.read("problems/sum/tests/hidden/4.in"),
            course.read("problems/sum/tests/hidden/4.out")
        ],
        ["2\n-4 1\n", "-3\n"]
    );
    assert_eq!(
        [
            &added["tests"][0]["catches"][0],
            &added["tests"][1]["misses"][0]
        ],
        ["wrong-answer/skips-negatives.py"; 2]
    );
    Ran::of(
        course
            .command()
            .args(["add-test", "sum", "--sample"])
            .env("EDITOR", "printf '1\\n9\\n' >"),
    )
    .exits(0);
    assert_eq!(course.read("problems/sum/tests/sample/2.out"), "9\n");
}

#[test]
fn add_test_refuses_and_leaves_nothing() {
    let course = starter();
    course
        .write("good", "2\n1 1\n")
        .write("twin", "1\r\n7\r\n")
        .write("invalid", "3\n1 1\n")
        .write("three", "3\n");
    let add =
        |args: &[&str]| course.judge(&[&["add-test", "sum", "--input", "good"], args].concat());
    add(&["twin"])
        .exits(1)
        .says("duplicate of the test hidden/1");
    add(&["good"]).exits(1).says("duplicate");
    add(&["invalid"])
        .exits(1)
        .says("line 2: expected 3 integers, found 2");
    add(&["--expected", "three"])
        .exits(1)
        .says("expected \"2\", got \"3\"");
    add(&["--name", "1"])
        .exits(2)
        .says("already a test hidden/1");
    add(&["--group", "../x"]).exits(2);
    course.write(
        "problems/sum/solutions/accepted/unique.py",
        "input()\nprint(sum(set(map(int, input().split()))))",
    );
    add(&[]).exits(1).says("accepted/unique.py gets WA");
    assert_eq!(hidden_tests(&course), 6);
}

#[test]
fn generated_tests_are_made_on_demand_and_noticed_when_stale() {
    let course = starter();
    let (large, reference) = (
        "problems/sum/tests/hidden/large.in",
        "problems/sum/solutions/accepted/sum.py",
    );
    course
        .judge(&["add-test", "sum", "--generate", "5 1000", "--name", "large"])
        .exits(0);
    let (settings, first) = (course.read("problems/sum/problem.toml"), course.read(large));
    assert!(
        settings.contains("# CPU time for each test")
            && settings.contains("\"hidden/large\" = \"5 1000\""),
        "{settings}"
    );
    fs::remove_file(course.path(large)).unwrap();
    course
        .judge(&["run", "sum", reference])
        .exits(0)
        .says("5 of 5");
    assert_eq!(course.read(large), first);
    course.judge(&["gen"]).says("0 tests made, 1 up to date");

    course
        .write(reference, course.read(reference) + "# reviewed\n")
        .judge(&["verify"])
        .exits(1)
        .says("the reference has changed");
    course
        .write(
            "problems/sum/problem.toml",
            settings.replace("5 1000", "6 1000"),
        )
        .judge(&["run", "sum", reference])
        .says("judge gen sum");
    course.judge(&["gen", "sum"]).exits(0).says("1 test made");
    assert_ne!(course.read(large), first);
    course
        .write(large, "1\n1\n")
        .judge(&["gen"])
        .exits(2)
        .says("by hand");
    assert_eq!(course.read(large), "1\n1\n");
}

#[test]
fn a_faulty_generator_makes_nothing() {
    let course = starter();
    course.write("problems/sum/problem.toml", "generated.'hidden/g' = '1 5'");
    let faults = [
        (
            "import os\nprint(1)\nprint(int.from_bytes(os.urandom(3), 'big'))",
            "each time",
        ),
        ("print(0)", "validator rejects"),
        ("1/0", "ZeroDivisionError"),
    ];
    for (generator, words) in faults {
        course
            .write("problems/sum/generator.py", generator)
            .judge(&["gen"])
            .exits(1)
            .says(words);
        assert_eq!(hidden_tests(&course), 6);
    }
    course
        .judge(&["run", "sum", "class/ada-example/sum.py"])
        .exits(3);
}

#[test]
fn watch_runs_again_on_save() {
    let course = starter();
    course.write("main.py", "print(0)");
    let log = fs::File::create(course.path("log")).unwrap();
    let mut watching = course
        .command()
        .args(["run", "sum", "main.py", "--watch"])
        .stdout(log)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    eventually("the first run", || {
        course.read("log").contains("WA wrong answer")
    });
    course.write("main.py", course.read("class/ada-example/sum.py"));
    eventually("the second run", || {
        course.read("log").contains("AC accepted")
    });
    watching.kill().unwrap();
    watching.wait().unwrap();
}

#[test]
fn the_published_schemas_are_current() {
    for file in ["judge", "problem"] {
        let published =
            fs::read_to_string(repository().join(format!("schemas/{file}.schema.json"))).unwrap();
        assert_eq!(
            Course::empty().judge(&["schema", file]).stdout,
            published,
            "run `judge schema {file}` again"
        );
    }
}

#[test]
fn a_reference_that_fails_a_test_gives_no_answers() {
    let course = starter();
    course
        .write(REFERENCE, WRONG_REFERENCE)
        .write("new", "2\n-4 1\n");
    course
        .judge(&["add-test", "sum", "--input", "new"])
        .exits(1)
        .says("sum.py gets WA on the test hidden/2");
    course.write("problems/sum/problem.toml", "generated.'hidden/g' = '1 5'");
    course
        .judge(&["gen"])
        .exits(1)
        .says("gets WA on the test hidden/2");
    course
        .judge(&["run", "sum", "class/ada-example"])
        .exits(3)
        .says("gets WA on the test hidden/2");
    assert_eq!(hidden_tests(&course), 6);
}

#[test]
fn a_slow_reference_gives_answers_and_hides_no_wrong_one() {
    let course = Course::with_sum();
    let reference = |last: &str| {
        format!(
            "import time\na, b = map(int, input().split())\nwhile a == 2 and time.process_time() < 1.5: pass\n{last}"
        )
    };
    course.write(
        "problems/sum/problem.toml",
        "time-limit = '300ms'\ngroups.hidden.requires = ['sample']",
    );
    let add = || {
        course
            .write("new", "4 5\n")
            .judge(&["add-test", "sum", "--input", "new"])
    };
    course.write(REFERENCE, reference("print(abs(a) + b)"));
    add().exits(1).says("gets WA on the test hidden/2");
    course.write(REFERENCE, reference("print(a + b)"));
    add().exits(0);
    assert_eq!(course.read("problems/sum/tests/hidden/3.out"), "9\n");
}

#[test]
fn a_corrected_reference_may_replace_generated_answers() {
    let course = starter();
    let right = course.read(REFERENCE);
    course.write(
        REFERENCE,
        "n = int(input())\nprint(sum(map(int, input().split())) + (n > 20))",
    );
    course
        .judge(&["add-test", "sum", "--generate", "5 1000"])
        .exits(0);
    course.write(REFERENCE, right).write("new", "1\n8\n");
    course
        .judge(&["add-test", "sum", "--input", "new"])
        .exits(1)
        .says("hidden/4")
        .says("run `judge gen sum`");
    course.judge(&["gen"]).exits(0).says("1 test made");
    course
        .judge(&["add-test", "sum", "--input", "new"])
        .exits(0);
}

#[test]
fn add_test_warns_of_an_empty_answer_and_of_a_legacy_encoding() {
    let course = Course::with_sum();
    course.write(
        REFERENCE,
        "import sys\nx = sys.stdin.buffer.read().split()\nif len(x) == 2: print(sum(map(int, x)))",
    );
    let add = |input: &[u8]| {
        course
            .write("new", input)
            .judge(&["add-test", "sum", "--input", "new"])
            .exits(0)
    };
    assert!(!add(b"0 0\n").stderr.contains("is empty"));
    assert!(
        !add("é\n".as_bytes())
            .says("the answer to new is empty")
            .stderr
            .contains("UTF-8")
    );
    add(b"caf\xe9\n")
        .says("new is not UTF-8")
        .says("save as UTF-8");
    assert_eq!(
        fs::read(course.path("problems/sum/tests/hidden/5.in")).unwrap(),
        b"caf\xe9\n"
    );
}

#[test]
fn a_typed_test_that_is_refused_is_kept() {
    let course = starter();
    fs::create_dir(course.path("tmp")).unwrap();
    let kept = || {
        fs::read_dir(course.path("tmp"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect::<Vec<_>>()
    };
    let edit = |editor: &str| {
        let args = ["add-test", "sum", "--sample", "--name", "my own"];
        Ran::of(
            course
                .command()
                .args(args)
                .env("EDITOR", editor)
                .env("TMPDIR", course.path("tmp")),
        )
    };
    edit("true").exits(2).says("the input is empty");
    assert!(kept().is_empty());
    let refused = edit("printf '3\\n1 2\\n' >")
        .exits(1)
        .says("the validator rejects");
    let [file] = &kept()[..] else {
        panic!("{:?}", kept())
    };
    assert_eq!(fs::read_to_string(file).unwrap(), "3\n1 2\n");
    fs::write(file, "2\n1 2\n").unwrap();
    in_shell(
        &course,
        &course.path(""),
        refused.stderr.lines().last().unwrap(),
    )
    .exits(0);
    assert_eq!(course.read("problems/sum/tests/sample/my own.out"), "3\n");
    edit("f() { echo 1 > \"$1\"; false; }; f")
        .exits(2)
        .says("what you typed is kept in");
    assert_eq!(kept().len(), 2);
}

#[test]
fn commented_settings_still_work_after_a_generated_test_is_listed() {
    let (course, file) = (starter(), "problems/sum/problem.toml");
    let own = "points = 100\n# tolerance = 1e-6".to_owned();
    for (settings, seed) in [(course.read(file), "1"), (own, "2")] {
        course
            .write(file, settings)
            .judge(&[
                "add-test",
                "sum",
                "--generate",
                seed,
                "9",
                "--name",
                seed.repeat(2).as_str(),
            ])
            .exits(0);
        let uncommented = course
            .read(file)
            .replace("# tolerance", "tolerance")
            .replace("# [generated]", "[generated]");
        let read: toml::Table = uncommented.parse().unwrap();
        assert_eq!(read["tolerance"].as_float(), Some(1e-6), "{uncommented}");
        assert_eq!(
            read["generated"][&format!("hidden/{seed}{seed}")].as_str(),
            Some(&*format!("{seed} 9"))
        );
    }
}

#[test]
fn a_new_group_and_a_worthless_test_are_mentioned() {
    let course = starter();
    let add = |number: u32, group: &str| {
        course.write("new", format!("1\n{number}\n"));
        course
            .judge(&["add-test", "sum", "--input", "new", "--group", group])
            .exits(0)
    };
    assert_eq!(
        [add(11, "hidden").stderr, add(12, "sample").stderr],
        ["", ""]
    );
    assert!(
        !add(13, "hiden")
            .says("`hiden` is a new group; did you mean `hidden`?")
            .stderr
            .contains("worth nothing")
    );
    course.write(
        "problems/sum/problem.toml",
        "points = 100\ngroups.hidden.points = 100",
    );
    add(14, "big")
        .says("`big` is a new group, beside sample, hidden and hiden")
        .says("big/1 is worth nothing");
}

#[test]
fn add_test_takes_its_arguments_in_any_order() {
    let course = starter();
    let lines: [(&[&str], &str); 5] = [
        (&["sum", "--generate", "1", "100"], "1 100"),
        (&["--generate", "2", "100", "sum"], "2 100"),
        (&["--generate", "3 100", "sum"], "3 100"),
        (
            &["--generate", "4", "100", "--group", "hidden", "sum"],
            "4 100",
        ),
        (
            &["sum", "--generate", "5", "100", "-1", "a b"],
            "5 100 -1 'a b'",
        ),
    ];
    course.write(
        "problems/sum/generator.py",
        "import sys\nprint(2)\nprint(*sys.argv[1:3])",
    );
    for (number, (args, call)) in (4..).zip(lines) {
        course.judge(&[&["add-test"], args].concat()).exits(0);
        let settings: toml::Table = course.read("problems/sum/problem.toml").parse().unwrap();
        assert_eq!(
            settings["generated"][&format!("hidden/{number}")].as_str(),
            Some(call)
        );
    }
    course
        .write("a", "1\n21\n")
        .write("b", "1\n22\n")
        .write("answer", "22\n");
    course
        .judge(&["add-test", "--input", "a", "b"])
        .exits(2)
        .says("put PROBLEM first");
    course.judge(&["add-test", "--input", "a", "sum"]).exits(0);
    course
        .judge(&["add-test", "--input", "b", "--expected", "answer", "sum"])
        .exits(0);
    assert_eq!(
        ["9", "10"].map(|name| course.read(&format!("problems/sum/tests/hidden/{name}.out"))),
        ["21\n", "22\n"]
    );
}

#[test]
fn new_goes_only_as_deep_as_problems_are_found() {
    let course = Course::empty();
    course
        .judge(&["new", &format!("{}lost", "a/".repeat(12))])
        .exits(2)
        .says("at most 12");
    assert!(!course.path("problems").exists());
    course
        .judge(&["new", &format!("{}found", "a/".repeat(11))])
        .exits(0);
    course.judge(&["show", "found"]).exits(0);
}
