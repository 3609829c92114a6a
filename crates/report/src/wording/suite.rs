//! Words for a suite's test that did not pass.

use judge_model::student_view::StudentTest;
use judge_model::suite::SuiteFailure;
use judge_model::text::list;

use super::InWords;

const MOST_NAMES: usize = 8;

/// The framework's own message follows on further lines.
impl InWords for SuiteFailure {
    fn in_words(&self) -> String {
        let what = match self {
            Self::Assertion(_) => "an assertion failed",
            Self::Exception(_) => "the test ended with an error",
            Self::TimedOut(_) => "the test passed a time limit of its own",
            Self::SetUp(_) => "loading the code, or a step that the tests share, failed",
            Self::Skipped => "the test was skipped, which does not pass it",
            Self::EndedEarly => "the program exited before the test had finished",
            Self::NoReport(name) => {
                &format!("the command ended without writing its tests to {name}")
            }
            Self::NotRun => "the framework ended without running this test",
        };
        let Some(report) = self.report() else {
            return what.to_owned();
        };
        let place = report
            .place
            .as_ref()
            .map_or(String::new(), |place| format!(" at {place}"));
        format!("{what}{place}\n{}", report.message)
            .trim_end()
            .to_owned()
    }
}

/// Its verdict, and the names that the work lacks for it.
pub fn verdict_of_student_test(test: &StudentTest) -> String {
    let verdict = test.verdict.in_words();
    if test.missing_names.is_empty() {
        return verdict.to_owned();
    }
    format!("{verdict}: {}", missing_names(&test.missing_names))
}

pub fn missing_names(names: &[String]) -> String {
    let names = list(names.iter().map(|name| format!("`{name}`")), MOST_NAMES);
    format!("the tests do not find {names} as they expect")
}
