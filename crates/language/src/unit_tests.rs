//! Recognises a student's own unit tests. Such a file is a less likely start, and is built only if the program uses it.
//! A suite never takes it for the work, and a `command` suite leaves it out.

use judge_model::submission::{SourceFile, extension};

/// Text that shows that a file uses a test framework.
const FRAMEWORK_MARKS: [&str; 14] = [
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
    "minitest",
    "PHPUnit",
    "testthat",
];
/// These show a framework in JavaScript, TypeScript and Ruby. Elsewhere they are ordinary names of functions.
const SPEC_MARKS: [&str; 2] = ["describe(", "expect("];
const SPEC_EXTENSIONS: [&str; 9] = ["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "rb"];
const WORDS_THAT_END_IN_TEST: [&str; 5] = ["contest", "latest", "greatest", "shortest", "fastest"];

/// Whether both the path and the contents mark a unit test. By name alone, `primality_test.py` may be the program.
pub fn is_unit_test(file: &SourceFile) -> bool {
    let path = file.path.to_lowercase();
    if !says_test(&file.path) && !path.contains(".spec.") {
        return false;
    }
    // Rust's tests stand in the program's own files.
    if extension(&path) == "rs" {
        return false;
    }
    if path.ends_with("_test.go") && !contains(file, "func main(") {
        return true;
    }
    if FRAMEWORK_MARKS.iter().any(|mark| contains(file, mark)) {
        return true;
    }
    let may_be_spec = SPEC_EXTENSIONS.contains(&extension(&path).as_str());
    if may_be_spec && SPEC_MARKS.iter().any(|mark| contains(file, mark)) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn describe_and_expect_mark_a_test_only_where_frameworks_have_them() {
        for (path, text, is_test) in [
            ("Lab Test 1/animals.py", "def describe(self): pass", false),
            ("Test 2/Parser.java", "void expect(char next) {}", false),
            ("sum.test.js", "expect(sum(1, 2)).toBe(3)", true),
            ("sum.spec.ts", "describe('sum', () => {})", true),
        ] {
            let file = SourceFile::new(path, text.as_bytes());
            assert_eq!(is_unit_test(&file), is_test, "{path}");
        }
    }
}
