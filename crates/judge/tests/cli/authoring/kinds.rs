//! `judge new --kind KIND --language LANGUAGE`.

use crate::suites::frameworks::{have_file, have_junit};
use crate::support::{Course, have_toolchain_for, items_of};

/// Each with a file's name in it.
const LANGUAGES: [(&str, &str); 18] = [
    ("c", "a.c"),
    ("c++", "a.cpp"),
    ("rust", "a.rs"),
    ("python", "a.py"),
    ("java", "a.java"),
    ("csharp", "a.cs"),
    ("javascript", "a.js"),
    ("go", "a.go"),
    ("typescript", "a.ts"),
    ("kotlin", "a.kt"),
    ("haskell", "a.hs"),
    ("ruby", "a.rb"),
    ("php", "a.php"),
    ("r", "a.R"),
    ("pascal", "a.pas"),
    ("bash", "a.sh"),
    ("jupyter", "a.ipynb"),
    ("sql", "a.sql"),
];

fn assert_each_verifies(kind: &str, languages: &[(&str, &str)]) {
    let course = Course::empty();
    for (index, (language, file)) in languages.iter().enumerate() {
        if have_toolchain_for(file) {
            let id = format!("{kind}-{index}-{}", file.replace('.', ""));
            course
                .judge(&["new", &id, "--kind", kind, "--language", language])
                .exits(0);
        }
    }
    let verified = course.judge(&["verify", "--format=json"]).exits(0).json();
    for problem in items_of(&verified["problems"]) {
        assert_eq!(items_of(&problem["solutions"]).len(), 1, "{problem}");
    }
}

#[test]
fn io_verifies_in_every_language() {
    assert_each_verifies("io", &LANGUAGES);
}

#[test]
fn cli_verifies_in_every_language_that_takes_arguments() {
    assert_each_verifies("cli", &LANGUAGES[..16]);
}

#[test]
fn suite_verifies_in_every_language_that_has_a_framework() {
    let mut languages = LANGUAGES[..8].to_vec();
    languages.retain(|(language, _)| match *language {
        "csharp" => false,
        "java" => have_junit(),
        "c++" => have_file("/usr/include/gtest/gtest.h"),
        _ => true,
    });
    assert_each_verifies("suite", &languages);
}

#[test]
fn a_kind_that_makes_no_sense_is_refused_and_nothing_is_written() {
    let course = Course::empty();
    for (kind, language, advice) in [
        ("cli", "sql", "try --kind io"),
        ("suite", "pascal", "framework = \"command\""),
        ("io", "pyton", "`python`"),
    ] {
        course
            .judge(&["new", "a", "--kind", kind, "--language", language])
            .exits(2)
            .says(advice);
    }
    assert!(!course.path("problems/a").exists());
}
