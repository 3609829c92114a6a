//! Recognises a student's own unit tests. This only makes a file a less likely start: one that the program uses is
//! always built.

use judge_model::submission::{SourceFile, extension};

/// Text that shows that a file uses a test framework.
const FRAMEWORK_MARKS: [&str; 16] = [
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
    "minitest",
    "PHPUnit",
    "testthat",
];
const WORDS_THAT_END_IN_TEST: [&str; 5] = ["contest", "latest", "greatest", "shortest", "fastest"];

/// Whether both the path and the contents mark a unit test. By name alone, `primality_test.py` may be the program.
pub fn is_unit_test(file: &SourceFile) -> bool {
    let path = file.path.to_lowercase();
    if !says_test(&file.path) && !path.contains(".spec.") {
        return false;
    }
    // Rust's tests stand in the program's own files, and `expect(` is ordinary there.
    if extension(&path) == "rs" {
        return false;
    }
    if path.ends_with("_test.go") && !contains(file, "func main(") {
        return true;
    }
    if FRAMEWORK_MARKS.iter().any(|mark| contains(file, mark)) {
        return true;
    }
    let has_conventional_name = file.name().starts_with("test_")
        || path.contains(".test.")
        || path.split('/').any(|part| part == "tests");
    has_conventional_name && contains(file, "assert")
}

/// As `test_sum`, `SumTest` and `sumtests` do, and `contest` and `latest` do not.
fn says_test(path: &str) -> bool {
    let mut path = path.to_lowercase();
    for word in WORDS_THAT_END_IN_TEST {
        path = path.replace(word, "");
    }
    path.contains("test")
}

fn contains(file: &SourceFile, text: &str) -> bool {
    memchr::memmem::find(&file.bytes, text.as_bytes()).is_some()
}
