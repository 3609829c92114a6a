//! The verdict rules, on real programs.

use std::path::Path;

use crate::support::{Course, SUM_C, have_toolchain_for};

/// Every program in `tests/submissions` gets the verdict that `cases.tsv` lists for it.
fn listed_programs_get_their_verdicts(isolation: &str) {
    let course = Course::empty();
    let padding = ("x".repeat(99) + "\n").repeat(80_000);
    for memory in ["64", "256"] {
        course.write(
            &format!("problems/{memory}/problem.toml"),
            format!("memory-limit = {memory}"),
        );
        course.test(memory, "1", "2 3\n", "5\n").test(
            memory,
            "2",
            format!("10 20\n{padding}"),
            "30\n",
        );
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/submissions");
    let table = std::fs::read_to_string(folder.join("cases.tsv")).unwrap();
    let mut wrong = Vec::new();
    for line in table.lines().skip(1) {
        let [name, file, memory, verdicts, _] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        if have_toolchain_for(file) {
            let path = folder.join(name).join(file);
            let result = course
                .judge(&[
                    "run",
                    memory,
                    path.to_str().unwrap(),
                    "--format=json",
                    "--isolation",
                    isolation,
                ])
                .json();
            if !verdicts
                .split(',')
                .any(|verdict| result["verdict"] == verdict)
                || result["isolation"] != isolation
            {
                wrong.push(format!("{name} should get {verdicts}: {result}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn listed_programs_get_their_verdicts_in_namespaces() {
    if crate::support::level_works("namespaces") {
        listed_programs_get_their_verdicts("namespaces");
    }
}

#[test]
fn listed_programs_get_their_verdicts_under_landlock() {
    if crate::support::level_works("landlock") {
        listed_programs_get_their_verdicts("landlock");
    }
}

fn one_test(settings: &str) -> Course {
    let course = Course::empty();
    course
        .test("sum", "1", "2 3\n", "5\n")
        .write("problems/sum/problem.toml", settings);
    course
}

fn c_program(body: &str) -> String {
    let headers = [
        "signal", "stdio", "stdlib", "string", "sys/mman", "sys/wait", "time", "unistd",
    ];
    let burn = "void burn(int ms) { while (clock() < ms * (CLOCKS_PER_SEC / 1000)) for (volatile int i = 0; i < 9999; i++); }";
    format!(
        "{}{burn}\nint main(void) {{ alarm(15); {body} }}",
        headers
            .map(|name| format!("#include <{name}.h>\n"))
            .concat()
    )
}

#[test]
fn the_time_of_every_child_counts() {
    let course = one_test("time-limit = 0.3");
    let children = "for (int i = 0; i < 5; i++) { int p[2]; char c; pipe(p); if (!fork()) { burn(MS); _exit(0); } \
        close(p[1]); read(p[0], &c, 1); } puts(\"5\");";
    for setup in ["", "signal(SIGCHLD, SIG_IGN);"] {
        let with = |ms: &str| {
            course.submit(
                "sum",
                "main.c",
                c_program(&format!("{setup}{}", children.replace("MS", ms))),
            )
        };
        assert_eq!(with("120")["verdict"], "TLE", "{setup}");
        assert_eq!(with("20")["verdict"], "AC", "{setup}");
    }
}

#[test]
fn a_spike_between_samples_counts_and_shared_pages_count_once() {
    let course = one_test("memory-limit = 16\ntime-limit = 3");
    let touch = |mib: u32| {
        format!(
            "char *p = mmap(0, {mib} << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);"
        )
    };
    let verdict = |body: String| {
        course.submit("sum", "main.c", c_program(&format!("{body} puts(\"5\");")))["verdict"]
            .clone()
    };
    assert_eq!(verdict(touch(17) + "munmap(p, 17 << 20);"), "MLE");
    assert_eq!(
        verdict(
            touch(10)
                + "for (int i = 0; i < 4; i++) if (!fork()) { usleep(200000); _exit(0); } while (wait(0) > 0);"
        ),
        "AC"
    );
    assert_eq!(
        verdict(format!(
            "for (int i = 0; i < 4; i++) if (!fork()) {{ {} sleep(2); _exit(0); }} while (wait(0) > 0);",
            touch(8)
        )),
        "MLE"
    );
}

#[test]
fn the_cause_comes_from_measurements_not_from_the_exit_status() {
    let course = one_test("");
    for (body, words) in [
        ("puts(\"5\"); return 137;", "exit code 137"),
        ("abort();", "SIGABRT"),
        ("raise(SIGKILL);", "SIGKILL"),
    ] {
        let result = course.submit("sum", "main.c", c_program(body));
        assert_eq!(result["verdict"], "RE", "{body}");
        assert!(
            result["tests"][0]["message"]
                .as_str()
                .unwrap()
                .contains(words),
            "{result}"
        );
    }
    assert_eq!(
        course.submit("sum", "main.py", "x = [0] * 10**13")["verdict"],
        "MLE"
    );
}

#[test]
fn the_output_limit_is_exact_and_outranks_a_crash() {
    let course = one_test("output-limit = '1000 bytes'");
    let print = |bytes: u32, end: &str| {
        course.submit(
            "sum",
            "main.c",
            c_program(&format!(
                "printf(\"5%{}s\", \"\"); fflush(0); {end}",
                bytes - 1
            )),
        )
    };
    assert_eq!(print(1000, "")["verdict"], "AC");
    assert_eq!(print(1001, "abort();")["verdict"], "OLE");
}

#[test]
fn each_test_starts_in_an_empty_place_with_a_clean_environment() {
    let program = r#"
import os, tempfile
a, b = map(int, open("/dev/stdin").read().split())
assert os.listdir(".") == os.listdir(tempfile.gettempdir()) == [] and "CARGO" not in os.environ
assert "é".encode() == os.fsencode("é")
open("note", "w").close(), open(os.path.join(tempfile.gettempdir(), "note"), "w").close()
open("/dev/stdout", "w").write(f"{a + b}\n")
"#;
    let result = Course::with_sum()
        .write("main.py", program)
        .judge(&["run", "sum", "main.py", "--jobs=1"]);
    result.exits(0).says("3 of 3 tests passed");
}

#[test]
fn a_source_over_the_limit_does_not_compile() {
    let result = one_test("source-limit = '50 bytes'").submit("sum", "main.c", SUM_C);
    assert_eq!(
        (&result["verdict"], &result["score"]),
        (&"CE".into(), &0.into())
    );
    assert!(
        result["message"]
            .as_str()
            .unwrap()
            .contains("source limit is 50 bytes")
    );
}
