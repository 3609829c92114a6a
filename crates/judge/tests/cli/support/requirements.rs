//! What a test needs of the machine. A test that lacks something says so; in CI it fails instead.

use std::env;
use std::io::Write;
use std::path::PathBuf;

use super::{Course, Ran, SUM_C};

/// Returns `present`, so that the caller can leave out what needs `what`.
pub fn require(what: &str, present: bool) -> bool {
    if !present {
        assert!(env::var_os("CI").is_none(), "CI must have {what}");
        report_left_out(what);
    }
    present
}

/// Says that the test, or a part of it, is left out for lack of `what`.
pub fn report_left_out(what: &str) {
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    let notice = format!("\nleft out of {test}: it needs {what}\n");
    // The test runner would capture `eprintln!`, and hide it when the test passes.
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(program))
        .find(|path| path.is_file())
}

/// Requires a program on the search path.
pub fn have(program: &str) -> bool {
    require(program, on_path(program).is_some())
}

/// Requires the toolchain for a source file. Those for C, Python, Rust and Bash are taken for granted.
pub fn have_toolchain_for(file: &str) -> bool {
    let extension = file.rsplit('.').next();
    match extension {
        Some("cpp" | "cc") => have("g++"),
        Some("java") => have("javac"),
        Some("cs") => have("dotnet"),
        Some("js" | "mjs") => have("node"),
        Some("go") => have("go"),
        Some("ts") => have("tsc"),
        Some("kt") => have("kotlinc"),
        Some("hs") => have("ghc"),
        Some("rb") => have("ruby"),
        Some("php") => have("php"),
        Some("R") => have("Rscript"),
        Some("pas" | "dpr") => have("fpc"),
        Some("sql") => have("sqlite3"),
        _ => true,
    }
}

/// Requires an isolation level.
pub fn level_works(level: &str) -> bool {
    let course = Course::with_sum();
    course.write("main.c", SUM_C);
    let ran = course.judge(&["run", "sum", "main.c", "--isolation", level]);
    require(&format!("{level} isolation"), !isolation_was_refused(&ran))
}

/// Whether the judge found that this machine does not offer the level that it was asked for.
pub fn isolation_was_refused(ran: &Ran) -> bool {
    ran.stderr.contains("cannot be confined")
}
