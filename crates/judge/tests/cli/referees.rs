//! Checkers and interactors.

use serde_json::Value;

use crate::support::{Course, Ran, SUM_PY, judge_in, repository};

fn with(role: &str, source: &str, settings: &str) -> Course {
    let course = Course::empty();
    course
        .test("sum", "1", "2 3\r\n", "5\r\n")
        .write(&format!("problems/sum/{role}"), source);
    course.write(
        "problems/sum/problem.toml",
        format!("time-limit = 0.3\nhelper-time-limit = 1\n{settings}"),
    );
    course
}

#[test]
fn the_examples_verify() {
    let examples = [
        "checker-icpc",
        "checker-testlib",
        "interactor-icpc",
        "interactor-testlib",
    ]
    .map(|name| format!("examples/{name}"));
    let ran = Ran::of(judge_in(&repository()).arg("verify").args(examples))
        .exits(0)
        .says("4 of 4 problems verified");
    assert!(!ran.stdout.contains("warning"), "{}", ran.stdout);
}

#[test]
fn each_convention_gets_its_files_and_is_understood() {
    let icpc = "assert (read(1), read(2), sys.stdin.read()) == ('2 3\\n', '5\\n', '5\\n') and sys.argv[3][-1] == '/'\n";
    let testlib = "assert (read(1), read(2), read(3)) == ('2 3\\n', '5\\n', '5\\n')  # testlib\n";
    let table = [
        (icpc, "sys.exit(42)", "AC", Some(100.0)),
        (icpc, "sys.exit(43)", "WA", Some(0.0)),
        (
            icpc,
            "open(sys.argv[3] + 'score.txt', 'w').write('0.25'); sys.exit(42)",
            "PARTIAL",
            Some(25.0),
        ),
        (
            icpc,
            "open(sys.argv[3] + 'score.txt', 'w').write('nan'); sys.exit(42)",
            "JE",
            None,
        ),
        (
            icpc,
            "open(sys.argv[3] + 'score.txt', 'w').write('7'); sys.exit(42)",
            "JE",
            None,
        ),
        (icpc, "sys.exit(0)", "JE", None),
        (icpc, "import time; time.sleep(10)", "JE", None),
        (testlib, "sys.exit(0)", "AC", Some(100.0)),
        (testlib, "sys.exit(2)", "WA", Some(0.0)),
        (
            testlib,
            "print('points 0.4 close', file=sys.stderr); sys.exit(7)",
            "PARTIAL",
            Some(40.0),
        ),
        (
            testlib,
            "print('partially correct (30)', file=sys.stderr); sys.exit(30)",
            "PARTIAL",
            Some(30.0),
        ),
        (testlib, "sys.exit(3)", "JE", None),
        (testlib, "1 / 0", "JE", None),
        (testlib, "import os; os.abort()", "JE", None),
    ];
    for (start, end, verdict, score) in table {
        let checker = format!(
            "import sys\nread = lambda n: open(sys.argv[n], newline='').read()\n{start}{end}"
        );
        let result = with("checker.py", &checker, "").submit("sum", "main.py", SUM_PY);
        assert_eq!(
            (
                result["verdict"].as_str().unwrap(),
                result["score"].as_f64()
            ),
            (verdict, score),
            "{end}: {result}"
        );
    }
}

#[test]
fn a_checker_may_be_compiled_and_use_headers_beside_it() {
    let course = with(
        "checker.c",
        "#include \"codes.h\"\nint main(void) { return ACCEPT; }",
        "",
    );
    assert_eq!(
        course
            .write("problems/sum/codes.h", "#define ACCEPT 42")
            .submit("sum", "main.py", "print(1)")["verdict"],
        "AC"
    );
}

#[test]
fn interactive_verdicts_follow_their_order() {
    let host = "import sys\nprint('2 3', flush=True)\nsys.exit(42 if sys.stdin.readline() == '5\\n' else 43)";
    let judge = |host: &str, program: &str| -> Value {
        with("interactor.py", host, "").submit(
            "sum",
            "main.py",
            format!("import os, time\n{program}"),
        )
    };
    let table = [
        ("input(); print(5)", "AC"),
        ("print(5)", "AC"),
        ("pass", "WA"),
        ("print(4, flush=True); time.sleep(10)", "WA"),
        ("print(5, flush=True); time.sleep(10)", "TLE"),
        ("print(5, flush=True); os.abort()", "RE"),
        ("os.abort()", "RE"),
        ("input(); input()", "TLE"),
        (
            "print(5, flush=True)\nfor _ in range(99): print('x' * 999999)",
            "OLE",
        ),
    ];
    for (program, verdict) in table {
        assert_eq!(judge(host, program)["verdict"], verdict, "{program}");
    }
    assert_eq!(judge("raise SystemExit(1)", "os.abort()")["verdict"], "JE");
    assert_eq!(
        judge("import time; time.sleep(15)", "pass")["verdict"],
        "JE"
    );
    let both_write = "import sys\nprint('x' * 999999, flush=True)\nsys.stdin.readline()\n";
    assert_eq!(
        judge(&format!("{both_write}sys.exit(42)"), both_write)["verdict"],
        "AC"
    );
    let transcript =
        &judge(host, "input(); print(6)")["tests"][0]["evidence"]["transcript"]["lines"];
    assert_eq!(transcript, &serde_json::json!(["< 2 3", "> 6"]));
}

#[test]
fn a_helper_saved_as_utf_16_finds_the_modules_beside_it() {
    let course = Course::with_sum();
    let checker = "\u{feff}from verdicts import ACCEPT\nexit(ACCEPT)\n";
    course.write(
        "problems/sum/checker.py",
        checker
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    course.write("problems/sum/verdicts.py", "ACCEPT = 42\n");
    assert_eq!(
        course.submit("sum", "sum.py", "print('anything')")["verdict"],
        "AC"
    );
}
