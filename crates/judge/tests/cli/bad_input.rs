//! Files as people save them give the clean result; broken ones give an error that names the place and the remedy.

use std::fs;

use crate::authoring::{REFERENCE, in_shell};
use crate::source_encodings::utf16_without_mark;
use crate::support::{Course, Ran, SUM_PY, utf16, zip};

/// The problem `sum`, and a right program in `main.py`.
fn course_with_a_program() -> Course {
    let course = Course::with_sum();
    course.write("main.py", SUM_PY);
    course
}

fn run_main_py(course: &Course) -> Ran {
    course.judge(&["run", "sum", "main.py"])
}

#[test]
fn test_files_reach_the_program_as_clean_utf8_unless_they_are_raw() {
    let echo = r"import sys
data = sys.stdin.buffer.read()
assert data == 'é 1\nb\n'.encode()
print(data.decode(), end='')";
    let with_crlf = "é 1\r\nb\r\n";
    let with_bom = "\u{feff}é 1\nb";
    let course = Course::empty();
    course.test("echo", "crlf", with_crlf, with_crlf);
    course.test("echo", "bom", with_bom, with_bom);
    course.test("echo", "utf16", utf16(with_crlf), utf16(with_crlf));
    course.write("main.py", echo);

    course.write("problems/echo/problem.toml", "compare = 'exact'");
    course
        .judge(&["run", "echo", "main.py"])
        .exits(0)
        .says("3 of 3");

    course.write("problems/echo/problem.toml", "raw-tests = true");
    course
        .judge(&["run", "echo", "main.py"])
        .exits(1)
        .says("0 of 3");
}

#[test]
fn other_pairings_are_read_and_litter_is_not() {
    let course = Course::empty();
    course.write("main.py", SUM_PY);
    for (input, answer) in [
        ("1.IN", "1.ANS"),
        ("input2.txt", "output2.txt"),
        ("03", "03.a"),
        ("in/4.in", "out/4.out"),
        ("Five.in", "five.sol"),
    ] {
        course.write(&format!("problems/sum/tests/{input}"), "1 2\n");
        course.write(&format!("problems/sum/tests/{answer}"), "3\n");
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

    run_main_py(&course).exits(0).says("5 of 5 tests passed");
}

#[test]
fn half_a_test_is_an_error() {
    for (file, complaint) in [
        ("9.in", "9.in: this input has no answer"),
        ("9.out", "9.out: this answer has no input"),
    ] {
        let course = course_with_a_program();
        course.write(&format!("problems/sum/tests/hidden/{file}"), "1\n");

        run_main_py(&course)
            .exits(2)
            .says(complaint)
            .says("help: add 9.");
    }
}

#[test]
fn an_input_can_get_its_answer_as_the_help_says() {
    let course = Course::with_sum();
    course.write(REFERENCE, SUM_PY);
    course.write("problems/sum/tests/hidden/big one.in", "40 2\n");

    let refusal = course.judge(&["verify"]).exits(2).stderr;
    let (_, suggested_commands) = refusal.split_once(", run\n").unwrap();
    in_shell(&course, &course.path(""), suggested_commands).exits(0);

    assert_eq!(course.read("problems/sum/tests/hidden/big one.out"), "42\n");

    // Several inputs without answers get one piece of advice.
    course.write("problems/sum/tests/hidden/8.in", "8 8\n");
    course.write("problems/sum/tests/hidden/9.in", "9 9\n");
    course
        .judge(&["verify"])
        .exits(2)
        .says("(hidden/8 and hidden/9) out of tests/")
        .says("--input FILE...");
}

#[test]
fn settings_are_read_however_they_were_saved() {
    let text = "title = \"Сума\"\r\ntime_limit = \"0.3 sec\"\r\nmemory-limit = \"16 MB\"\r\n";
    let with_bom = format!("\u{feff}{text}").into_bytes();
    for saved in [with_bom, utf16(text)] {
        let course = Course::with_sum();
        course.write("problems/sum/problem.toml", saved);

        let shown = course
            .judge(&["show", "sum", "--format=json"])
            .exits(0)
            .json();

        assert_eq!(shown["title"], "Сума");
        assert_eq!(shown["limits"]["time_ms"], 300);
        assert_eq!(shown["limits"]["memory_bytes"], 16 << 20);
    }
}

#[test]
fn a_teachers_file_in_utf16_without_a_mark_stops_grading_with_its_name_and_the_cause() {
    let late = "[[override]]\nstudent = 'ada'\nlate = true\nreason = 'By post'";
    for (file, text) in [
        ("judge.toml", "defaults.points = 10"),
        ("overrides.toml", late),
        ("problems/sum/problem.toml", "points = 10"),
        ("problems/sum/settings.toml", "points = 10"),
        ("problems/sum/statement.md", "# A sum of two numbers"),
    ] {
        let course = Course::with_sum();
        course.write("class/ada/sum.py", SUM_PY);
        course.write(file, utf16_without_mark(text));

        course
            .judge(&["grade", "class"])
            .exits(2)
            .says(&format!(
                "{file}: this seems to be UTF-16 without a byte order mark"
            ))
            .says("help: save it as UTF-8");
    }
}

#[test]
fn a_statement_in_utf16_without_a_mark_is_refused_only_where_it_is_needed() {
    let course = course_with_a_program();
    course.write("problems/sum/problem.toml", "title = 'Sum'");
    course.write("problems/sum/statement.md", utf16_without_mark("Add them."));

    run_main_py(&course).exits(0);
    course
        .judge(&["show", "sum"])
        .exits(2)
        .says("statement.md: this seems to be UTF-16 without a byte order mark");
}

/// Asserts that this, as the second line of `problem.toml`, is refused with its file and line number.
#[track_caller]
fn refusal_of(line: &str) -> Ran {
    let course = Course::with_sum();
    course.write(
        "problems/sum/problem.toml",
        format!("title = 'Sum'\n{line}\n"),
    );
    course
        .judge(&["list"])
        .exits(2)
        .says("problems/sum/problem.toml:2: ")
}

#[test]
fn a_misspelt_setting_gets_the_nearest_valid_one() {
    refusal_of("time-limt = 1")
        .says("unknown key `time-limt`")
        .says("did you mean `time-limit`?");
    refusal_of("compare = 'token'")
        .says("unknown value `token`")
        .says("did you mean `tokens`?");
    refusal_of("[groups.hiden]")
        .says("the group `hiden` has no tests")
        .says("did you mean `hidden`?");
}

#[test]
fn a_bad_value_is_quoted_with_what_was_expected() {
    for (line, complaint) in [
        ("time-limit = 'quick'", "expected a time such as \"300ms\""),
        ("memory-limit = 0", "above zero"),
        ("memory-limit = 268435456", "a bare number counts MiB"),
        ("points = -1", "expected a number from 0"),
        ("tolerance = nan", "expected a number from 0"),
    ] {
        refusal_of(line)
            .says(complaint)
            .says(&format!("the line reads `{line}`"));
    }
}

#[test]
fn a_unit_outside_quotes_is_explained() {
    refusal_of("time-limit = 2s")
        .says("must be quoted")
        .says("double quotes");
}

#[test]
fn a_value_that_needs_no_quotes_is_not_told_to_get_some() {
    for line in ["time-limit = true", "time-limit = inf", "title = true"] {
        refusal_of(line)
            .says("correct it")
            .does_not_say("double quotes");
    }
}

#[test]
fn a_limit_that_is_too_large_gets_the_allowed_range() {
    for (line, complaint) in [
        (
            "time-limit = '25h'",
            "\"25h\" is not between 0 and 24 hours\n",
        ),
        (
            "time-limit = 100000 # CPU time",
            "not between 0 and 24 hours",
        ),
        (
            "memory-limit = '2TiB'",
            "\"2TiB\" is not between 0 and 1 TiB\n",
        ),
        (
            "memory-limit = '1025GiB'",
            "\"1025GiB\" is not between 0 and 1 TiB\n",
        ),
    ] {
        refusal_of(line).says(complaint).says("correct it");
    }
}

#[test]
fn a_group_cannot_require_itself() {
    refusal_of("groups.hidden.requires = ['hidden']")
        .says("requiring itself")
        .says("remove");
}

#[test]
fn one_broken_problem_does_not_stop_another() {
    let course = course_with_a_program();
    course.write("problems/other/problem.toml", "=");

    let broken = course.judge(&["run", "other", "main.py"]);
    let sound = run_main_py(&course);

    broken.exits(2).says("problems/other/problem.toml:1");
    sound.exits(0);
}

#[test]
fn a_misspelt_problem_gets_a_suggestion() {
    let ran = Course::with_sum().judge(&["show", "summ"]);

    ran.exits(2).says("did you mean `sum`?");
}

#[test]
fn a_misspelt_language_gets_a_suggestion_in_a_flag_and_in_the_settings() {
    let course = course_with_a_program();
    let by_flag = course.judge(&["run", "sum", "main.py", "--language", "pyton"]);
    by_flag.exits(2).says("did you mean `python`?");

    course.write("judge.toml", "[languages.pythn]\nflags = '-O'");
    run_main_py(&course).exits(2).says("did you mean `python`?");
}

#[test]
fn a_submission_that_does_not_exist_is_named() {
    let ran = Course::with_sum().judge(&["run", "sum", "gone.py"]);

    ran.exits(2).says("cannot read gone.py");
}

#[test]
fn a_submission_in_no_known_language_gets_the_flag_that_names_one() {
    let course = Course::with_sum();
    course.write("notes.docx", "x");

    let ran = course.judge(&["run", "sum", "notes.docx"]);

    ran.exits(2).says("--language");
}

#[test]
fn a_problem_without_tests_cannot_be_run() {
    let course = course_with_a_program();
    course.write("problems/bare/statement.md", "# Bare");

    let ran = course.judge(&["run", "bare", "main.py"]);

    ran.exits(2).says("has no tests");
}

#[test]
fn misnamed_settings_are_never_passed_over() {
    let commands: [&[&str]; 4] = [
        &["list"],
        &["verify"],
        &["run", "sum", "class/ada"],
        &["grade", "class"],
    ];
    for name in [
        "problem.toml.txt",
        "Problem.toml",
        "problem.toml.toml",
        "problems.toml",
        "problem.txt",
        "sum.toml",
    ] {
        let course = Course::with_sum();
        course.write(&format!("problems/sum/{name}"), "points = 30");
        course.write("class/ada/sum.py", SUM_PY);

        for command in commands {
            let ran = course.judge(command);
            ran.exits(2).says(name).says("rename it to problem.toml");
        }
    }
}

#[test]
fn misnamed_settings_are_noticed_where_the_tests_lie_beside_them() {
    let course = Course::empty();
    course.write("problems/flat/1.in", "1");
    course.write("problems/flat/1.out", "1");
    course.write("problems/flat/Problem.toml", "");

    let ran = course.judge(&["list"]);

    ran.exits(2).says("rename it to problem.toml");
}

/// The problem `sum`, with two files whose names look like those of settings.
fn course_with_lookalike_files() -> Course {
    let course = Course::with_sum();
    course.write("problems/sum/problem.txt", "Add two numbers.");
    course.write("problems/sum/ruff.toml", "line-length = 99");
    course
}

#[test]
fn a_statement_or_another_tools_settings_are_not_taken_for_misnamed_settings() {
    let course = course_with_lookalike_files();

    course.judge(&["list"]).exits(0).says("sum");
}

#[test]
fn of_two_settings_files_neither_is_guessed() {
    let course = course_with_lookalike_files();
    course.write("problems/sum/problem.toml", "points = 30\n");
    course.write("problems/sum/old.toml", "points = 5");

    course.write("problems/sum/problem.toml.txt", "points = 40\n");
    course.judge(&["list"]).exits(2).says("differs from");

    // A copy that differs only in its line ends leaves nothing to guess.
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
        fs::remove_file(course.path("judge.toml")).unwrap();
        course.write("class/ada.py", "print(5)");
        course.write(wrong, "");

        let ran = course.judge(&["grade", "class"]);

        ran.exits(2)
            .says(&format!("{wrong}: only a file called {right} is read"));
    }
}

#[test]
fn no_test_is_added_to_the_temporary_copy_of_a_zip() {
    let course = Course::empty();
    course.write(
        "sum.zip",
        zip(&[("tests/1.in", b"1 2"), ("tests/1.out", b"3")]),
    );
    course.write("new", "4 4");

    let ran = course.judge(&["add-test", "./sum.zip", "--input=new", "--expected=new"]);

    ran.exits(2).says("a zip is never written to");
}
