//! Words for what a class did alike.

use judge_model::insight::{Finding, Insight, SharedFailure};
use judge_model::text::{count, escape_line, list};

use super::InWords;

const MOST_NAMES: usize = 5;

impl InWords for Insight {
    fn in_words(&self) -> String {
        let students = self.students.len();
        match &self.finding {
            Finding::SuspectTest {
                test,
                failure,
                students_who_ran_it,
            } => format!(
                "{students} of {students_who_ran_it} students {} on {}; the test may be wrong",
                failure.in_words(),
                escape_line(test)
            ),
            Finding::SameMistake {
                test,
                failure,
                further_tests,
            } => {
                let test = escape_line(test);
                let mut words = format!("{students} students {} on {test}", failure.in_words());
                if *further_tests > 0 {
                    words += ", and agree on ";
                    words += &count(*further_tests, "more failed test");
                }
                words
            }
            Finding::IdenticalSources { student_names } => format!(
                "{} handed in identical sources",
                list(student_names.iter().map(escape_line), MOST_NAMES)
            ),
        }
    }
}

/// Follows "9 students".
impl InWords for SharedFailure {
    fn in_words(&self) -> String {
        match self {
            Self::Difference {
                line,
                expected,
                actual,
            } => {
                let mut words = format!("print {} for {}", unquoted(actual), unquoted(expected));
                if *line != 1 {
                    words += &format!(" in line {line}");
                }
                words
            }
            Self::SameOutput => "print the same wrong output".to_owned(),
            Self::Verdict(verdict) => format!("get {verdict}"),
        }
    }
}

fn unquoted(quoted: &Option<String>) -> &str {
    match quoted {
        Some(text) => text.trim_matches('"'),
        None => "nothing",
    }
}
