//! The verdict rules, on real programs.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{
    Course, Ran, SUM_C, assert_contains, assert_verdict, have_toolchain_for, level_works, text_of,
};

/// A row of `tests/submissions/cases.tsv`.
struct ListedProgram {
    name: String,
    path: PathBuf,
    memory_mib: String,
    /// Any of these is right.
    verdicts: Vec<String>,
}

fn listed_programs() -> Vec<ListedProgram> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/submissions");
    let table = fs::read_to_string(folder.join("cases.tsv")).unwrap();
    let mut programs = Vec::new();
    for row in table.lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let [name, file, memory_mib, verdicts, _] = cells[..] else {
            panic!("this row does not have five cells: {row}");
        };
        programs.push(ListedProgram {
            name: name.to_owned(),
            path: folder.join(name).join(file),
            memory_mib: memory_mib.to_owned(),
            verdicts: verdicts.split(',').map(str::to_owned).collect(),
        });
    }
    programs
}

/// Two problems that ask for a sum. Each is named after its memory limit in MiB.
fn course_for_listed_programs() -> Course {
    let course = Course::empty();
    // A right program reads only the first line of this, and leaves 8 MB unread.
    let long_input = format!("10 20\n{}", ("x".repeat(99) + "\n").repeat(80_000));
    for memory_mib in ["64", "256"] {
        course.write(
            &format!("problems/{memory_mib}/problem.toml"),
            format!("memory-limit = {memory_mib}"),
        );
        course.test(memory_mib, "1", "2 3\n", "5\n");
        course.test(memory_mib, "2", &long_input, "30\n");
    }
    course
}

fn assert_listed_programs_get_their_verdicts(level: &str) {
    let course = course_for_listed_programs();
    let mut programs = listed_programs();
    programs.retain(|program| have_toolchain_for(program.path.to_str().unwrap()));
    assert!(!programs.is_empty(), "there is no program to judge");

    let mut wrong = Vec::new();
    for program in programs {
        let mut judge = course.command();
        judge.args(["run", &program.memory_mib]).arg(&program.path);
        let judgement = Ran::of(judge.args(["--format=json", "--isolation", level])).json();

        let verdict = text_of(&judgement["verdict"]).to_owned();
        if !program.verdicts.contains(&verdict) || judgement["isolation"] != level {
            let expected = program.verdicts.join(" or ");
            wrong.push(format!(
                "{} should get {expected}: {judgement}",
                program.name
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn listed_programs_get_their_verdicts_in_namespaces() {
    if level_works("namespaces") {
        assert_listed_programs_get_their_verdicts("namespaces");
    }
}

#[test]
fn listed_programs_get_their_verdicts_under_landlock() {
    if level_works("landlock") {
        assert_listed_programs_get_their_verdicts("landlock");
    }
}

/// The problem `sum` with these settings, and one test whose answer is 5.
fn course_with_one_test(settings: &str) -> Course {
    let course = Course::empty();
    course.test("sum", "1", "2 3\n", "5\n");
    course.write("problems/sum/problem.toml", settings);
    course
}

const C_HELPERS: &str = r"#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void burn_ms(int ms) {
    while (clock() < ms * (CLOCKS_PER_SEC / 1000))
        for (volatile int i = 0; i < 9999; i++) {}
}

/* The pipe closes when the child ends. Unlike wait, that also works while SIGCHLD is ignored. */
void burn_ms_in_a_child(int ms) {
    int ends[2];
    char byte;
    pipe(ends);
    if (!fork()) {
        burn_ms(ms);
        _exit(0);
    }
    close(ends[1]);
    read(ends[0], &byte, 1);
}

char *take_mib(int mib) {
    return mmap(0, mib << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
}
";

/// Judges a C program whose `main` has this body, which may call `C_HELPERS`.
fn submit_c(course: &Course, body: &str) -> Value {
    // The alarm ends the program even if the judge does not.
    let source = format!("{C_HELPERS}int main(void) {{ alarm(15); {body} }}");
    course.submit("sum", "main.c", source)
}

fn five_children_that_each_burn(ms: u32) -> String {
    format!(r#"for (int i = 0; i < 5; i++) burn_ms_in_a_child({ms}); puts("5");"#)
}

#[test]
fn the_time_of_every_child_counts() {
    let course = course_with_one_test("time-limit = 0.3");

    assert_verdict(
        &submit_c(&course, &five_children_that_each_burn(120)),
        "TLE",
    );
    assert_verdict(&submit_c(&course, &five_children_that_each_burn(20)), "AC");
}

#[test]
fn the_time_of_every_child_counts_while_sigchld_is_ignored() {
    let course = course_with_one_test("time-limit = 0.3");
    let ignore = "signal(SIGCHLD, SIG_IGN);";
    let slow = format!("{ignore} {}", five_children_that_each_burn(120));
    let fast = format!("{ignore} {}", five_children_that_each_burn(20));

    assert_verdict(&submit_c(&course, &slow), "TLE");
    assert_verdict(&submit_c(&course, &fast), "AC");
}

fn course_with_16_mib() -> Course {
    course_with_one_test("memory-limit = 16\ntime-limit = 3")
}

#[test]
fn a_spike_of_memory_between_samples_counts() {
    let body = r#"munmap(take_mib(17), 17 << 20); puts("5");"#;

    assert_verdict(&submit_c(&course_with_16_mib(), body), "MLE");
}

#[test]
fn pages_that_children_share_count_once() {
    let body = r#"
        take_mib(10);
        for (int i = 0; i < 4; i++)
            if (!fork()) { usleep(200000); _exit(0); }
        while (wait(0) > 0) {}
        puts("5");"#;

    assert_verdict(&submit_c(&course_with_16_mib(), body), "AC");
}

#[test]
fn the_memory_of_children_adds_up() {
    let body = r#"
        for (int i = 0; i < 4; i++)
            if (!fork()) { take_mib(8); sleep(2); _exit(0); }
        while (wait(0) > 0) {}
        puts("5");"#;

    assert_verdict(&submit_c(&course_with_16_mib(), body), "MLE");
}

/// Each of these ends as a program that is killed for passing a limit might.
#[test]
fn the_cause_comes_from_measurements_not_from_the_exit_status() {
    let course = course_with_one_test("");
    for (body, message) in [
        ("puts(\"5\"); return 137;", "exit code 137"),
        ("abort();", "SIGABRT"),
        ("raise(SIGKILL);", "SIGKILL"),
    ] {
        let judgement = submit_c(&course, body);

        assert_verdict(&judgement, "RE");
        assert_contains(text_of(&judgement["tests"][0]["message"]), message);
    }
}

#[test]
fn an_allocation_too_large_to_be_made_is_over_the_memory_limit() {
    let judgement = course_with_one_test("").submit("sum", "main.py", "x = [0] * 10**13");

    assert_verdict(&judgement, "MLE");
}

/// C that prints the answer, padded with spaces to this many bytes.
fn print_padded_answer(bytes: u32) -> String {
    format!(r#"printf("%-{bytes}s", "5"); fflush(0);"#)
}

#[test]
fn the_output_limit_is_exact_and_outranks_a_crash() {
    let course = course_with_one_test("output-limit = '1000 bytes'");
    let at_the_limit = print_padded_answer(1000);
    let over_it_then_crash = print_padded_answer(1001) + "abort();";

    assert_verdict(&submit_c(&course, &at_the_limit), "AC");
    assert_verdict(&submit_c(&course, &over_it_then_crash), "OLE");
}

#[test]
fn each_test_starts_in_an_empty_place_with_a_clean_environment() {
    let program = r#"
import os, tempfile
a, b = map(int, open("/dev/stdin").read().split())
assert "CARGO" not in os.environ
assert "é".encode() == os.fsencode("é")
folders = [".", tempfile.gettempdir()]
for folder in folders:
    assert os.listdir(folder) == []
for folder in folders:
    open(os.path.join(folder, "note"), "w").close()
open("/dev/stdout", "w").write(f"{a + b}\n")
"#;
    let course = Course::with_sum();
    course.write("main.py", program);
    let mut judge = course.command();
    judge.env("CARGO", "set for the judge alone");

    let ran = Ran::of(judge.args(["run", "sum", "main.py", "--jobs=1"]));

    ran.exits(0).says("3 of 3 tests passed");
}

#[test]
fn a_source_over_the_limit_does_not_compile() {
    let course = course_with_one_test("source-limit = '50 bytes'");

    let judgement = course.submit("sum", "main.c", SUM_C);

    assert_verdict(&judgement, "CE");
    assert_eq!(judgement["score"], 0);
    assert_contains(text_of(&judgement["message"]), "source limit is 50 bytes");
}
