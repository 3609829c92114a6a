//! `waits`: the program has read its input, and wants more.

use super::*;

const CASES: &str = r#"case = [
{ name = "AC asks again", stdin = "-1\n", waits = true },
{ name = "WA accepts", stdin = "5\n", waits = true },
]"#;

/// Each program reads lines until one does not start with a minus.
fn assert_waiting_is_seen(file: &str, source: &str) {
    if !have_toolchain_for(file) {
        return;
    }
    let course = course_with(CASES);
    course.write(file, source);
    for level in LEVELS.into_iter().filter(|level| level_works(level)) {
        let judgement = run_at(&course, level, file);
        assert_verdicts_as_named(&judgement);
        assert_message(&judgement, "WA accepts", "must wait for more input");
    }
}

#[test]
fn in_c() {
    assert_waiting_is_seen(
        "main.c",
        "#include <stdio.h>\nint main(void) { int n; while (scanf(\"%d\", &n) == 1 && n < 0) {} return 0; }\n",
    );
}

#[test]
fn in_python() {
    assert_waiting_is_seen("main.py", "while int(input('n: ')) < 0:\n    pass\n");
}

#[test]
fn in_java() {
    assert_waiting_is_seen(
        "Main.java",
        "public class Main { public static void main(String[] a) {\n\
         var in = new java.util.Scanner(System.in); while (in.nextInt() < 0) {} } }\n",
    );
}

#[test]
fn in_javascript() {
    assert_waiting_is_seen(
        "main.js",
        "const lines = require('readline').createInterface({ input: process.stdin });\n\
         lines.on('line', (line) => { if (Number(line) >= 0) lines.close(); });\n",
    );
}

#[test]
fn in_go() {
    assert_waiting_is_seen(
        "main.go",
        "package main\nimport \"fmt\"\n\
         func main() { n := -1; for n < 0 { if _, err := fmt.Scan(&n); err != nil { return } } }\n",
    );
}

#[test]
fn in_csharp() {
    assert_waiting_is_seen(
        "Program.cs",
        "class Program { static void Main() { while (int.Parse(System.Console.ReadLine()) < 0) {} } }\n",
    );
}

#[test]
fn only_a_wait_for_the_input_counts() {
    let course = course_with(
        r#"case = [
{ name = "AC slow", args = ["import time; input(); time.sleep(0.3); input()"], stdin = "1\n", waits = true },
{ name = "AC select", args = ["import select; input(); select.select([0], [], [])"], stdin = "1\n", waits = true },
{ name = "AC poll", args = ["import select; p = select.poll(); p.register(0); input(); p.poll()"], stdin = "1\n", waits = true },
{ name = "TLE sleeps", args = ["import time; input(); time.sleep(20)"], stdin = "1\n", waits = true },
{ name = "TLE other pipe", args = ["import signal; signal.alarm(20); input(); os.read(os.pipe()[0], 1)"], stdin = "1\n", waits = true },
{ name = "WA gives up", args = ["import select; input(); select.select([0], [], [], 0.1)"], stdin = "1\n", waits = true },
{ name = "RE crashes", args = ["int(input())"], stdin = "x\n", waits = true },
]"#,
    );
    course.write("problems/tool/problem.toml", "time-limit = '300ms'");
    assert_verdicts_as_named(&course.submit("tool", "main.py", EVALUATOR));
}

#[test]
fn what_was_printed_before_the_wait_is_seen_though_it_was_not_flushed() {
    let course = course_with("[[case]]\nstdin = \"-1\\n\"\nwaits = true\ncontains = ['Again']\n");
    course.write(
        "main.c",
        "#include <stdio.h>\nint main(void) { int n; while (scanf(\"%d\", &n) == 1) printf(\"Again: \"); }\n",
    );
    for level in LEVELS.into_iter().filter(|level| level_works(level)) {
        assert_verdict(&run_at(&course, level, "main.c"), "AC");
    }
}
