//! The caps on what a submission may take, and the edges of the system-call filter.

use crate::confinement_site::Site;
use crate::support::require;

#[test]
fn processes_and_threads_are_capped() {
    for site in Site::each() {
        site.refuses(&["processes 270", "threads 270"]);
        for level in site.levels() {
            site.expect(level, "AC", &["processes 200", "threads 200"]);
        }
    }
}

/// These caps hold without isolation too, so the control is the same program taking less.
#[test]
fn open_files_scratch_space_and_memory_are_capped_over_the_tree() {
    for site in Site::each() {
        site.write("opt/course/problems/try/problem.toml", "memory-limit = 100");
        for level in site.levels() {
            let modest = [
                "pipes 100",
                "hundreds-of-pipes 3",
                "8-mib-files 2",
                "nameless-8-mib-files 2",
                "32-mib-children 2",
            ];
            site.expect(level, "AC", &modest);
            site.expect(level, "WA", &["pipes 200"]);
            site.expect(
                level,
                "OLE",
                &[
                    "hundreds-of-pipes 12",
                    "8-mib-files 9",
                    "nameless-8-mib-files 9",
                ],
            );
            site.expect(level, "MLE", &["32-mib-children 4"]);
        }
    }
}

#[test]
fn an_unknown_system_call_fails_without_killing() {
    for site in Site::each() {
        for level in site.levels() {
            site.expect(level, "AC", &["unknown-call"]);
        }
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_32_bit_entry_point_does_not_bypass_the_filter() {
    for site in Site::each() {
        let control = site.plan(&["32-bit-call"]).submit("attempt.c", "none");
        if require(
            "a kernel with 32-bit entry points",
            control["verdict"] != "RE",
        ) {
            site.refuses(&["32-bit-call"]);
        }
    }
}
