//! What people see in a terminal. The snapshots hold everything but the measurements.

use crate::authoring::judge_launcher;
use crate::support::{
    Course, Ran, SUM_PY, assert_contains, assert_lacks, judge_binary, judge_in, repository,
};

const SCREEN_ROWS: usize = 24;
const SCREEN_COLUMNS: usize = 80;

/// Compares a report with the file `snapshots/{name}.snap`, apart from what differs from run to run.
fn assert_matches_snapshot(name: &str, report: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.add_filter(r"peak .*", "peak [time], [memory]");
    settings.add_filter(r"isolation: \w+", "isolation: [level]");
    settings.add_filter(r"(using|used) [\d.]+ (ms|s|MiB)", "$1 [amount]");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _in_force = settings.bind_to_scope();
    insta::assert_snapshot!(name, report);
}

#[track_caller]
fn assert_fits_the_screens_width(text: &str) {
    for line in text.lines() {
        assert!(line.chars().count() <= SCREEN_COLUMNS, "{text}");
    }
}

/// A course with the problem `demo`, whose only test has this answer.
fn course_with_answer(answer: &str) -> Course {
    let course = Course::empty();
    course.test("demo", "hidden/1", "3 4\n", answer);
    course.write("problems/demo/problem.toml", "");
    course
}

/// The report on a wrong answer. `printed` is a Python expression for the bytes that the program prints.
fn wrong_answer_report(answer: &str, printed: &str, flags: &[&str]) -> String {
    let course = course_with_answer(answer);
    let program = format!("import sys\nsys.stdout.buffer.write({printed})");
    course.write("main.py", program);
    let mut command = course.command();
    command.args(["run", "demo", "main.py"]).args(flags);
    Ran::of(&mut command).exits(1).stdout
}

#[test]
fn a_wrong_cell_of_a_grid_is_marked() {
    let answer = "0110\n1111\n0110\n0000\n";
    let report = wrong_answer_report(answer, r"b'0110\n1111\n0010\n0000\n'", &[]);
    assert_matches_snapshot("grid_cell", &report);
}

#[test]
fn a_wrong_word_is_coloured() {
    let answer = "Sum = 75\n1 4 14\n";
    let report = wrong_answer_report(answer, r"b'Sum = 75\n1 5 14\n'", &["--color=always"]);
    assert_matches_snapshot("word_in_colour", &report.replace('\x1b', "␛"));
}

#[test]
fn invisible_characters_are_made_visible() {
    let report = wrong_answer_report("a b c\n", r"b'a\tb  c\x1b[0m\xff\n'", &[]);
    assert_matches_snapshot("invisible", &report);
}

#[test]
fn a_prompt_before_the_answer_is_pointed_out() {
    let report = wrong_answer_report("7\n", "b'Enter n: 7'", &[]);
    assert_matches_snapshot("prompt", &report);
}

#[test]
fn a_missing_line_is_marked() {
    let report = wrong_answer_report("a\nb\nc\nd\n", r"b'a\nc\nd\n'", &[]);
    assert_matches_snapshot("missing_line", &report);
}

#[test]
fn a_difference_at_the_end_of_a_long_line_is_shown() {
    let answer = format!("{}8 9\n", "1234 ".repeat(300));
    let report = wrong_answer_report(&answer, "b'1234 ' * 300 + b'0 9'", &[]);
    assert_matches_snapshot("far_right", &report);
}

#[test]
fn a_million_wrong_lines_fit_one_screen() {
    let report = wrong_answer_report(&"1\n".repeat(1_000_000), r"b'2\n' * 1000000", &[]);

    assert_contains(&report, "WA wrong answer");
    assert!(report.lines().count() <= SCREEN_ROWS, "{report}");
    assert_fits_the_screens_width(&report);
}

#[test]
fn the_same_failure_is_shown_once() {
    let course = Course::empty();
    for index in 0..20 {
        let name = format!("hidden/{}", index + 1);
        course.test("demo", &name, format!("x{index}\n"), "1\n");
    }
    course.write("main.py", "raise ValueError(f'bad number: {input()!r}')");

    let report = course.judge(&["run", "demo", "main.py"]).exits(1).stdout;

    // There is no snapshot, because Python's traceback differs between its versions.
    assert_eq!(report.matches("RE on").count(), 1, "{report}");
    assert_contains(&report, "crashed: ValueError: bad number: 'x0'");
    assert_contains(&report, "File \"main.py\", line 1");
    assert_contains(
        &report,
        "RE also on hidden/2, hidden/3, hidden/4 and 16 more",
    );
    // The judge's own script that starts the program must not show in the traceback.
    assert_lacks(&report, ".start");
}

/// The report on a C program that fails under tight limits. `body` is the inside of its `main`.
fn c_failure_report(body: &str) -> String {
    let course = course_with_answer("7\n");
    let limits = "time-limit = 0.2\nmemory-limit = 8";
    course.write("problems/demo/problem.toml", limits);
    let includes = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>";
    course.write("main.c", format!("{includes}\nint main(void) {{ {body} }}"));
    course.judge(&["run", "demo", "main.c"]).exits(1).stdout
}

#[test]
fn a_crash_is_put_in_words() {
    let report = c_failure_report(r#"fputs("step 1\n", stderr); int *volatile p = 0; return *p;"#);
    assert_matches_snapshot("segfault", &report);
}

#[test]
fn passing_the_time_limit_is_put_in_words() {
    let report = c_failure_report("while (clock() < 2 * CLOCKS_PER_SEC) {}");
    assert_matches_snapshot("time_limit", &report);
}

#[test]
fn passing_the_memory_limit_is_put_in_words() {
    let holds_64_mib = "
        volatile char *p = malloc(1 << 26);
        for (int i = 0; i < 1 << 26; i += 4096) p[i] = 1;
        time_t started = time(0);
        while (time(0) < started + 3) {}";
    assert_matches_snapshot("memory_limit", &c_failure_report(holds_64_mib));
}

#[test]
fn list_presents_the_bundled_problems() {
    let listed = Ran::of(judge_in(&repository()).arg("list")).exits(0);
    assert_matches_snapshot("list", &listed.stdout);
}

#[test]
fn show_presents_a_bundled_problem() {
    let shown = Ran::of(judge_in(&repository()).args(["show", "knight-game"])).exits(0);
    assert_matches_snapshot("show", &shown.stdout);
}

#[test]
fn running_only_some_tests_gives_no_score() {
    let course = Course::with_sum();
    course.write("sum.py", SUM_PY);

    course
        .judge(&["run", "sum", "sum.py", "--samples"])
        .exits(0)
        .says("AC accepted · no score, with 2 tests left out")
        .does_not_say("/ 100");
}

#[test]
fn the_hint_names_the_file_that_the_answer_belongs_in() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", "output-file = 'sum.out'");
    course.write("sum.py", SUM_PY);

    course
        .judge(&["run", "sum", "sum.py"])
        .exits(1)
        .says("The answer belongs in the file sum.out");
}

/// Runs a command with its output on a terminal, and prints what the terminal gets.
/// Its arguments are the terminal's rows, its columns, and the command.
const ON_A_TERMINAL_PY: &str = "import fcntl, os, pty, struct, subprocess, sys, termios
rows, columns, *command = sys.argv[1:]
screen, terminal = pty.openpty()
fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack('4H', int(rows), int(columns), 0, 0))
process = subprocess.Popen(command, stdout=terminal)
os.close(terminal)
try:
    while shown := os.read(screen, 4096):
        sys.stdout.buffer.write(shown)
except OSError:
    pass  # Reading fails once the command has closed the terminal.
sys.exit(process.wait())";

fn judge_on_a_terminal(course: &Course, args: &[&str]) -> Ran {
    let mut python = judge_launcher(course, "python3");
    python.current_dir(course.path(""));
    python.args(["-c", ON_A_TERMINAL_PY]);
    python.args([SCREEN_ROWS.to_string(), SCREEN_COLUMNS.to_string()]);
    python.arg(judge_binary());
    python.args(args).arg("--color=never");
    Ran::of(&mut python)
}

#[test]
fn tables_fit_a_terminal_of_80_columns() {
    let course = Course::empty();
    for number in 0..12 {
        let id = format!("a-problem-with-a-long-name-{number}");
        course.test(&id, "1", "1 2\n", "3");
        course.test(&id, "2", "1 2\n", "4");
        course.test(&id, "3", "1 2\n", "5");
        let file = format!("class/Ada Example-Placeholder the Second/{id}.py");
        course.write(&file, SUM_PY);
    }
    let command_lines: [&[&str]; 2] = [&["grade", "class"], &["list"]];

    for args in command_lines {
        let ran = judge_on_a_terminal(&course, args)
            .exits(0)
            .says("a-problem-with-a-long-name-11");

        assert_fits_the_screens_width(&ran.stdout);
    }
}
