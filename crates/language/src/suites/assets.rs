//! The drivers that `frameworks.toml` names with `@`.

macro_rules! assets {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../assets/frameworks/", $name)))),*]
    };
}

const ASSETS: &[(&str, &str)] = &assets![
    "JudgeSuite.java",
    "WarmUp.java",
    "catch2.cpp",
    "check_syntax.py",
    "doctest.cpp",
    "find_jest.cjs",
    "googletest.cpp",
    "jest_environment.cjs",
    "jest_reporter.cjs",
    "judge_events.cjs",
    "judge_events.h",
    "judge_events.py",
    "node_reporter.cjs",
    "run_jest.cjs",
    "run_node.cjs",
    "run_pytest.py",
    "run_unittest.py",
    "unity_driver.c",
];

/// Replaces a text such as `@run_pytest.py` with what that file holds.
pub fn fill(text: &mut String) {
    let name = text.strip_prefix('@');
    if let Some((_, contents)) = ASSETS.iter().find(|(known, _)| Some(*known) == name) {
        (*contents).clone_into(text);
    }
}
