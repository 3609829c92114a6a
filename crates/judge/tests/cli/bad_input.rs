//! Files as people save them give the clean result; broken ones give an error that names the place and the remedy.

use crate::authoring::{REFERENCE, in_shell};
use crate::support::{Course, SUM_PY};

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn test_files_reach_the_program_as_clean_utf8() {
    let course = Course::empty();
    course
        .test("echo", "crlf", "é 1\r\nb\r\n", "é 1\r\nb\r\n")
        .test("echo", "bom", "\u{feff}é 1\nb", "\u{feff}é 1\nb");
    course.test(
        "echo",
        "utf16",
        utf16("é 1\r\nb\r\n"),
        utf16("é 1\r\nb\r\n"),
    );
    course.write("main.py", "import sys\ndata = sys.stdin.buffer.read()\nassert data == 'é 1\\nb\\n'.encode()\nprint(data.decode(), end='')");
    course
        .write("problems/echo/problem.toml", "compare = 'exact'")
        .judge(&["run", "echo", "main.py"])
        .exits(0);
    course
        .write("problems/echo/problem.toml", "raw-tests = true")
        .judge(&["run", "echo", "main.py"])
        .exits(1)
        .says("0 of 3");
}

#[test]
fn other_pairings_are_read_and_litter_is_not() {
    let course = Course::empty();
    let files = [
        ("1.IN", "1.ANS"),
        ("input2.txt", "output2.txt"),
        ("03", "03.a"),
        ("in/4.in", "out/4.out"),
        ("Five.in", "five.sol"),
    ];
    for (input, answer) in files {
        course
            .write(&format!("problems/sum/tests/{input}"), "1 2\n")
            .write(&format!("problems/sum/tests/{answer}"), "3\n");
    }
    for litter in [
        ".DS_Store",
        "1.in~",
        "7.in.bak",
        ".7.in.swp",
        "#7.in#",
        "Thumbs.db",
        "README.md",
    ] {
        course.write(&format!("problems/sum/tests/{litter}"), "x");
    }
    course
        .write("main.py", SUM_PY)
        .judge(&["run", "sum", "main.py"])
        .exits(0)
        .says("5 of 5 tests passed");
}

#[test]
fn half_a_test_is_an_error() {
    for (file, words) in [
        ("9.in", "9.in: this input has no answer"),
        ("9.out", "9.out: this answer has no input"),
    ] {
        let course = Course::with_sum();
        course
            .write(&format!("problems/sum/tests/hidden/{file}"), "1\n")
            .write("main.py", SUM_PY);
        course
            .judge(&["run", "sum", "main.py"])
            .exits(2)
            .says(words)
            .says("help: add 9.");
    }
}

#[test]
fn settings_are_read_however_they_were_saved() {
    let text = "title = \"Сума\"\r\ntime_limit = \"0.3 sec\"\r\nmemory-limit = \"16 MB\"\r\n";
    for saved in [format!("\u{feff}{text}").into_bytes(), utf16(text)] {
        let shown = Course::with_sum()
            .write("problems/sum/problem.toml", saved)
            .judge(&["show", "sum", "--format=json"])
            .json();
        assert_eq!(
            (&shown["title"], &shown["limits"]["time_ms"]),
            (&"Сума".into(), &300.into())
        );
        assert_eq!(shown["limits"]["memory_bytes"], 16 << 20);
    }
}

#[test]
fn bad_settings_name_the_line_and_the_remedy() {
    let table = [
        (
            "time-limt = 1",
            "unknown key `time-limt`",
            "did you mean `time-limit`?",
        ),
        (
            "compare = 'token'",
            "unknown value `token`",
            "did you mean `tokens`?",
        ),
        (
            "time-limit = 'quick'",
            "expected a time such as \"300ms\"",
            "the line reads",
        ),
        ("time-limit = 2s", "problem.toml:2", "double quotes"),
        ("memory-limit = 0", "above zero", "the line reads"),
        (
            "memory-limit = 268435456",
            "a bare number counts MiB",
            "the line reads",
        ),
        (
            "time-limit = '25h'",
            "\"25h\" is not between 0 and 24 hours\n",
            "correct it",
        ),
        (
            "time-limit = 100000 # CPU time",
            "not between 0 and 24 hours",
            "correct it",
        ),
        (
            "memory-limit = '2TiB'",
            "\"2TiB\" is not between 0 and 1 TiB\n",
            "correct it",
        ),
        (
            "memory-limit = '1025GiB'",
            "\"1025GiB\" is not between 0 and 1 TiB\n",
            "correct it",
        ),
        ("points = -1", "expected a number from 0", "the line reads"),
        (
            "tolerance = nan",
            "expected a number from 0",
            "the line reads",
        ),
        (
            "[groups.hiden]",
            "the group `hiden` has no tests",
            "did you mean `hidden`?",
        ),
        (
            "groups.hidden.requires = ['hidden']",
            "requiring itself",
            "remove",
        ),
    ];
    let course = Course::with_sum();
    for (line, complaint, remedy) in table {
        course.write(
            "problems/sum/problem.toml",
            format!("title = 'Sum'\n{line}\n"),
        );
        course
            .judge(&["list"])
            .exits(2)
            .says("problems/sum/problem.toml:2: ")
            .says(complaint)
            .says(remedy);
    }
}

#[test]
fn one_broken_problem_does_not_stop_another() {
    let course = Course::with_sum();
    course
        .write("problems/other/problem.toml", "=")
        .write("main.py", SUM_PY)
        .judge(&["run", "sum", "main.py"])
        .exits(0);
}

#[test]
fn wrong_names_get_suggestions() {
    let course = Course::with_sum();
    course
        .write("main.py", SUM_PY)
        .write("notes.docx", "x")
        .write("problems/bare/statement.md", "# Bare");
    course
        .judge(&["show", "summ"])
        .exits(2)
        .says("did you mean `sum`?");
    course
        .judge(&["run", "sum", "gone.py"])
        .exits(2)
        .says("cannot read gone.py");
    course
        .judge(&["run", "sum", "notes.docx"])
        .exits(2)
        .says("--language");
    course
        .judge(&["run", "sum", "main.py", "--language", "pyton"])
        .exits(2)
        .says("did you mean `python`?");
    course
        .judge(&["run", "bare", "main.py"])
        .exits(2)
        .says("has no tests");
    course
        .write("judge.toml", "[languages.pythn]\nflags = '-O'")
        .judge(&["run", "sum", "main.py"])
        .exits(2)
        .says("did you mean `python`?");
}

#[test]
fn an_input_can_get_its_answer_as_the_help_says() {
    let course = Course::with_sum();
    course
        .write(REFERENCE, SUM_PY)
        .write("problems/sum/tests/hidden/big one.in", "40 2\n");
    let refused = course.judge(&["verify"]).exits(2).stderr;
    in_shell(
        &course,
        &course.path(""),
        refused.split_once(", run\n").unwrap().1,
    )
    .exits(0);
    assert_eq!(course.read("problems/sum/tests/hidden/big one.out"), "42\n");
    course
        .write("problems/sum/tests/hidden/8.in", "8 8\n")
        .write("problems/sum/tests/hidden/9.in", "9 9\n");
    course
        .judge(&["verify"])
        .exits(2)
        .says("(hidden/8 and hidden/9) out of tests/")
        .says("--input FILE...");
}

#[test]
fn misnamed_settings_are_never_passed_over() {
    for name in [
        "problem.toml.txt",
        "Problem.toml",
        "problem.toml.toml",
        "problems.toml",
        "problem.txt",
        "sum.toml",
    ] {
        let course = Course::with_sum();
        course
            .write(&format!("problems/sum/{name}"), "points = 30")
            .write("class/ada/sum.py", SUM_PY);
        for args in [
            &["list"][..],
            &["verify"],
            &["run", "sum", "class/ada"],
            &["grade", "class"],
        ] {
            course
                .judge(args)
                .exits(2)
                .says(name)
                .says("rename it to problem.toml");
        }
    }
    let course = Course::empty();
    course
        .write("problems/flat/1.in", "1")
        .write("problems/flat/1.out", "1")
        .write("problems/flat/Problem.toml", "");
    course
        .judge(&["list"])
        .exits(2)
        .says("rename it to problem.toml");
}

#[test]
fn of_two_settings_files_neither_is_guessed() {
    let course = Course::with_sum();
    course
        .write("problems/sum/problem.txt", "Add two numbers.")
        .write("problems/sum/ruff.toml", "line-length = 99");
    course.judge(&["list"]).exits(0);
    course
        .write("problems/sum/problem.toml", "points = 30\n")
        .write("problems/sum/old.toml", "points = 5");
    course
        .write("problems/sum/problem.toml.txt", "points = 40\n")
        .judge(&["list"])
        .exits(2)
        .says("differs from");
    course.write("problems/sum/problem.toml.txt", "points = 30\r\n");
    course
        .judge(&["verify"])
        .exits(0)
        .says("old.toml is not read");
    assert_eq!(course.submit("sum", "main.py", SUM_PY)["score"], 30);
}

#[test]
fn a_courses_settings_and_overrides_are_not_lost_to_a_slip_in_their_name() {
    for (wrong, right) in [
        ("judge.toml.txt", "judge.toml"),
        ("Judge.toml", "judge.toml"),
        ("overrides.toml.txt", "overrides.toml"),
    ] {
        let course = Course::with_sum();
        std::fs::remove_file(course.path("judge.toml")).unwrap();
        course.write("class/ada.py", "print(5)").write(wrong, "");
        course
            .judge(&["grade", "class"])
            .exits(2)
            .says(&format!("{wrong}: only a file called {right} is read"));
    }
}

#[test]
fn no_test_is_added_to_the_temporary_copy_of_a_zip() {
    let course = Course::empty();
    course
        .write(
            "sum.zip",
            crate::support::zip(&[("tests/1.in", b"1 2"), ("tests/1.out", b"3")]),
        )
        .write("new", "4 4");
    course
        .judge(&["add-test", "./sum.zip", "--input=new", "--expected=new"])
        .exits(2)
        .says("a zip is never written to");
}
