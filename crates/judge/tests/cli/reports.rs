//! What people see. Measurements are masked; everything else is pinned.

use crate::support::{Course, Ran, judge_in, repository};

fn pin(name: &str, report: &str) {
    let filters = vec![
        (r"peak .*", "peak [time], [memory]"),
        (r"isolation: \w+", "isolation: [level]"),
        (r"(using|used) [\d.]+ (ms|s|MiB)", "$1 [amount]"),
    ];
    insta::with_settings!({ filters => filters, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, report);
    });
}

fn report(
    settings: &str,
    tests: &[(&str, &str)],
    file: &str,
    program: &str,
    flags: &[&str],
) -> String {
    let course = Course::empty();
    for (index, (input, answer)) in tests.iter().enumerate() {
        course.test("demo", &format!("hidden/{}", index + 1), input, answer);
    }
    course
        .write("problems/demo/problem.toml", settings)
        .write(file, program);
    course
        .judge(&[&["run", "demo", file], flags].concat())
        .exits(1)
        .stdout
}

fn wrong(answer: &str, printed: &str, flags: &[&str]) -> String {
    report(
        "",
        &[("3 4\n", answer)],
        "main.py",
        &format!("import sys\nsys.stdout.buffer.write({printed})"),
        flags,
    )
}

#[test]
fn wrong_answers_mark_the_place() {
    pin(
        "grid_cell",
        &wrong(
            "0110\n1111\n0110\n0000\n",
            r"b'0110\n1111\n0010\n0000\n'",
            &[],
        ),
    );
    pin(
        "word_in_colour",
        &wrong(
            "Sum = 75\n1 4 14\n",
            r"b'Sum = 75\n1 5 14\n'",
            &["--color=always"],
        )
        .replace('\x1b', "␛"),
    );
    pin(
        "invisible",
        &wrong("a b c\n", r"b'a\tb  c\x1b[0m\xff\n'", &[]),
    );
    pin("prompt", &wrong("7\n", "b'Enter n: 7'", &[]));
    pin("missing_line", &wrong("a\nb\nc\nd\n", r"b'a\nc\nd\n'", &[]));
    pin(
        "far_right",
        &wrong(
            &format!("{}8 9\n", "1234 ".repeat(300)),
            "b'1234 ' * 300 + b'0 9'",
            &[],
        ),
    );
}

#[test]
fn a_million_wrong_lines_fit_one_screen() {
    let report = wrong(&"1\n".repeat(1_000_000), r"b'2\n' * 1000000", &[]);
    assert!(
        report.lines().count() <= 24 && report.lines().all(|line| line.chars().count() <= 80),
        "{report}"
    );
}

#[test]
fn the_same_failure_is_shown_once() {
    let inputs: Vec<String> = (0..20).map(|number| format!("x{number}\n")).collect();
    let tests: Vec<(&str, &str)> = inputs.iter().map(|input| (input.as_str(), "1\n")).collect();
    let report = report(
        "",
        &tests,
        "main.py",
        "raise ValueError(f'bad number: {input()!r}')",
        &[],
    );
    // Python's own traceback differs between its versions.
    assert_eq!(report.matches("RE on").count(), 1, "{report}");
    assert!(
        report.contains("crashed: ValueError: bad number: 'x0'")
            && report.contains("File \"main.py\", line 1"),
        "{report}"
    );
    assert!(
        report.contains("RE also on hidden/2, hidden/3, hidden/4 and 16 more")
            && !report.contains(".start"),
        "{report}"
    );
}

#[test]
fn crashes_and_limits_are_put_in_words() {
    let program = |body| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint main(void) {{ {body} }}"
        )
    };
    let run = |body| {
        report(
            "time-limit = 0.2\nmemory-limit = 8",
            &[("3 4\n", "7\n")],
            "main.c",
            &program(body),
            &[],
        )
    };
    pin(
        "segfault",
        &run("fputs(\"step 1\\n\", stderr); int *volatile p = 0; return *p;"),
    );
    pin(
        "time_limit",
        &run("while (clock() < 2 * CLOCKS_PER_SEC) {}"),
    );
    pin(
        "memory_limit",
        &run(
            "volatile char *p = malloc(1 << 26); for (int i = 0; i < 1 << 26; i += 4096) p[i] = 1; time_t t = time(0); while (time(0) < t + 3) {}",
        ),
    );
}

#[test]
fn list_and_show_present_the_bundled_problems() {
    let judge = |args: &[&str]| Ran::of(judge_in(&repository()).args(args)).exits(0).stdout;
    pin("list", &judge(&["list"]));
    pin("show", &judge(&["show", "knight-game"]));
}

#[test]
fn a_few_tests_give_no_score() {
    let course = Course::with_sum();
    let ran = course
        .write("sum.py", crate::support::SUM_PY)
        .judge(&["run", "sum", "sum.py", "--samples"])
        .exits(0);
    assert!(
        !ran.says("AC accepted · no score, with 2 tests left out")
            .stdout
            .contains("/ 100")
    );
}

#[test]
fn the_hint_names_the_file_that_the_answer_belongs_in() {
    let course = Course::with_sum();
    course
        .write("problems/sum/problem.toml", "output-file = 'sum.out'")
        .write("sum.py", crate::support::SUM_PY);
    course
        .judge(&["run", "sum", "sum.py"])
        .exits(1)
        .says("The answer belongs in the file sum.out");
}

#[test]
fn tables_fit_a_terminal_of_80_columns() {
    let course = Course::empty();
    for number in 0..12 {
        let id = format!("a-problem-with-a-long-name-{number}");
        for (name, answer) in [("1", "3"), ("2", "4"), ("3", "5")] {
            course.test(&id, name, "1 2\n", answer);
        }
        course.write(
            &format!("class/Ada Example-Placeholder the Second/{id}.py"),
            crate::support::SUM_PY,
        );
    }
    let on_terminal = "import fcntl, os, pty, struct, subprocess, sys, termios
ours, theirs = pty.openpty()
fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack('4H', 24, 80, 0, 0))
judge = subprocess.Popen(sys.argv[1:], stdout=theirs)
os.close(theirs)
try:
    while shown := os.read(ours, 4096): sys.stdout.buffer.write(shown)
except OSError: pass
sys.exit(judge.wait())";
    for args in [&["grade", "class"][..], &["list"]] {
        let (judge, mut python) = (course.command(), std::process::Command::new("python3"));
        python.current_dir(course.path("")).envs(
            judge
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        );
        python
            .args(["-c", on_terminal])
            .arg(judge.get_program())
            .args(args)
            .arg("--color=never");
        let shown = crate::support::Ran::of(&mut python)
            .exits(0)
            .says("a-problem-with-a-long-name-11")
            .stdout;
        assert!(
            shown.lines().all(|line| line.chars().count() <= 80),
            "{shown}"
        );
    }
}
