//! Recognises a student's own unit tests, which are no part of the program.

use judge_model::submission::{SourceFile, extension};

/// Text that shows that a file uses a test framework.
const FRAMEWORK_MARKS: [&str; 13] = [
    "unittest",
    "pytest",
    "junit",
    "gtest",
    "catch2",
    "doctest.h",
    "NUnit",
    "Xunit",
    "TestTools",
    "\"testing\"",
    "node:test",
    "describe(",
    "expect(",
];

/// Whether both the path and the contents mark a unit test. By name alone, `primality_test.py` may be the program.
pub fn is_unit_test(file: &SourceFile) -> bool {
    let path = file.path.to_lowercase();
    if !path.contains("test") && !path.contains(".spec.") {
        return false;
    }
    // Rust's tests stand in the program's own files, and `expect(` is ordinary there.
    if extension(&path) == "rs" {
        return false;
    }
    if FRAMEWORK_MARKS.iter().any(|mark| contains(file, mark)) {
        return true;
    }
    let has_conventional_name = file.name().starts_with("test_")
        || path.contains(".test.")
        || path.split('/').any(|part| part == "tests");
    has_conventional_name && contains(file, "assert")
}

fn contains(file: &SourceFile, text: &str) -> bool {
    memchr::memmem::find(&file.bytes, text.as_bytes()).is_some()
}
