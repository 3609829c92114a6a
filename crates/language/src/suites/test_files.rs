//! Finds the files that hold a group's tests, and makes the few edits with which they run under our driver.

use judge_model::submission::{SourceFile, stem};
use judge_model::suite::DisabledTests;

use crate::overlay::edit_text;
use crate::pattern::Pattern;
use crate::syntax::{code_only, defined_names, words};
use crate::{Framework, Language, LanguageFamily};

const PYTEST_FIXTURES: &str = "conftest.py";

pub fn tests_among<'a>(
    framework: &Framework,
    language: &Language,
    files: &[&'a SourceFile],
) -> Vec<&'a SourceFile> {
    let mut sources = files.to_vec();
    sources.retain(|file| {
        language.owns(&file.path)
            && !framework.is_own_file(&file.path)
            && !file.path.contains("node_modules/")
    });
    let mut named = sources.clone();
    named.retain(|file| matches(&framework.test_names, &file.path));
    if !named.is_empty() {
        return named;
    }
    let (mut tests, others): (Vec<_>, Vec<_>) = sources.into_iter().partition(|file| {
        file.name() != PYTEST_FIXTURES && matches(&framework.test_code, &file.text())
    });
    if language.family == LanguageFamily::Java {
        add_heirs(&mut tests, others);
    }
    tests
}

/// A Java class may inherit all its tests, and so show no sign of them.
fn add_heirs<'a>(tests: &mut Vec<&'a SourceFile>, mut others: Vec<&'a SourceFile>) {
    let mut index = 0;
    while let Some(&test) = tests.get(index) {
        let names_it = |file: &mut &SourceFile| {
            let code = code_only(LanguageFamily::Java, &file.text());
            words(&code).any(|word| word == stem(&test.path))
        };
        tests.extend(others.extract_if(.., names_it));
        index += 1;
    }
}

pub fn matches(pattern: &Option<Pattern>, text: &str) -> bool {
    pattern
        .as_ref()
        .is_some_and(|pattern| pattern.is_match(text))
}

pub fn apply_edits(edits: &[(Pattern, String)], file: &mut SourceFile) {
    for (pattern, replacement) in edits {
        edit_text(file, |text| {
            pattern.regex().replace_all(text, replacement).into_owned()
        });
    }
}

pub fn prepare_test(framework: &Framework, disabled_tests: DisabledTests, test: &mut SourceFile) {
    if disabled_tests == DisabledTests::Run {
        apply_edits(&framework.enabling_edits, test);
    }
    if framework.language == "c" {
        add_unity_main(test);
    }
}

/// Unity's own script would write this for a file that has no `main`.
fn add_unity_main(test: &mut SourceFile) {
    let code = code_only(LanguageFamily::C, &test.text());
    if words(&code).any(|word| word == "main") {
        return;
    }
    let mut main = "\nint main(void) { UNITY_BEGIN();".to_owned();
    for name in defined_names(
        LanguageFamily::C,
        &code.replace("static void test", "void test"),
    ) {
        let without_spaces: String = code.split_whitespace().collect();
        let is_function = without_spaces.contains(&format!("void{name}(void)"))
            || without_spaces.contains(&format!("void{name}()"));
        if name.starts_with("test") && is_function {
            main += &format!(" RUN_TEST({name});");
        }
    }
    edit_text(test, |text| {
        format!("{text}{main} return UNITY_END(); }}\n")
    });
}
