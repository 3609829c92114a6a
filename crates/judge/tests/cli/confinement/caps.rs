//! The caps on what a submission may take, and the edges of the system-call filter.

use super::TeacherAccount;
use crate::support::{Course, test_verdicts};

#[test]
fn processes_and_threads_are_capped() {
    for account in TeacherAccount::each() {
        account.assert_isolation_refuses(&["processes 270", "threads 270"]);
        for level in account.levels() {
            account.assert_attempts_get(level, "AC", &["processes 200", "threads 200"]);
        }
    }
}

/// These caps hold without isolation too, so the control is the same program taking less.
#[test]
fn open_files_scratch_space_and_memory_are_capped_over_all_of_a_programs_processes() {
    let within_the_caps = [
        "pipes 100",
        "hundreds-of-pipes 3",
        "8-mib-files 2",
        "nameless-8-mib-files 2",
        "32-mib-children 2",
    ];
    let too_much_scratch_space = [
        "hundreds-of-pipes 12",
        "8-mib-files 9",
        "nameless-8-mib-files 9",
    ];
    for account in TeacherAccount::each() {
        account.write("opt/course/problems/try/problem.toml", "memory-limit = 100");
        for level in account.levels() {
            account.assert_attempts_get(level, "AC", &within_the_caps);
            account.assert_attempts_get(level, "WA", &["pipes 200"]);
            account.assert_attempts_get(level, "OLE", &too_much_scratch_space);
            account.assert_attempts_get(level, "MLE", &["32-mib-children 4"]);
        }
    }
}

#[test]
fn an_unknown_system_call_fails_without_killing() {
    for account in TeacherAccount::each() {
        for level in account.levels() {
            account.assert_attempts_get(level, "AC", &["unknown-call"]);
        }
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_32_bit_entry_point_does_not_bypass_the_filter() {
    use crate::support::require;

    for account in TeacherAccount::each() {
        // On a kernel that lacks the entry point, the call crashes the program.
        let unconfined = account.attempt("none", &["32-bit-call"]);
        let has_entry_point = unconfined["verdict"] != "RE";
        if require("a kernel with 32-bit entry points", has_entry_point) {
            account.assert_isolation_refuses(&["32-bit-call"]);
        }
    }
}

#[test]
fn a_run_may_make_exactly_as_many_files_as_the_manual_says() {
    let course = Course::empty();
    course
        .test("files", "1", "20000\n", "done\n")
        .test("files", "2", "20001\n", "done\n")
        .write("problems/files/problem.toml", "time-limit = '20s'")
        .write(
            "main.c",
            r#"#include <stdio.h>
            int main(void) {
                int count;
                char name[16];
                for (scanf("%d", &count); count > 0; count--) {
                    sprintf(name, "%d", count);
                    fclose(fopen(name, "w"));
                }
                puts("done");
            }"#,
        );

    let ran = course.judge(&["run", "files", "main.c", "--format=json"]);

    assert_eq!(test_verdicts(&ran.json()), ["AC", "OLE"]);
}
