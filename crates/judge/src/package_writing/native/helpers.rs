//! The helper programs of a native problem: what they are called, and which of them take arguments.

use judge_model::problem::Test;

use crate::package_writing::common_value;

/// A program that a native problem finds by its name.
#[derive(Clone, Copy)]
pub enum NativeHelper {
    Checker,
    Interactor,
    Validator,
    Generator,
}

impl NativeHelper {
    const ALL: [Self; 4] = [
        Self::Checker,
        Self::Interactor,
        Self::Validator,
        Self::Generator,
    ];

    /// The name of its folder, or of its file without the extension.
    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Validator => "validator",
            Self::Generator => "generator",
        }
    }

    /// Whether a file with this stem would be taken for a helper.
    pub fn any_is_named(stem: &str) -> bool {
        Self::ALL.map(Self::name).contains(&stem)
    }
}

/// A helper that a test can give arguments to.
#[derive(Clone, Copy)]
pub enum ArgumentsFor {
    /// The interactor gets the same.
    Checker,
    Validator,
}

impl ArgumentsFor {
    /// In `problem.toml`.
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Checker => "checker-args",
            Self::Validator => "validator-args",
        }
    }

    /// The arguments that all of these tests give the helper, if they agree.
    pub fn common_to<'a>(self, tests: impl IntoIterator<Item = &'a Test>) -> Option<&'a [String]> {
        common_value(tests.into_iter().map(|test| self.given_by(test)))
    }

    fn given_by(self, test: &Test) -> &[String] {
        match self {
            Self::Checker => &test.checker_args,
            Self::Validator => &test.validator_args,
        }
    }
}
