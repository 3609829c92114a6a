//! Words for what a class did alike.

use judge_model::insight::{Finding, Insight, SharedFailure};
use judge_model::package::PackageFormat;
use judge_model::text::{count, escape_line, list};

use super::InWords;

const MOST_NAMES: usize = 5;
/// A framework's own message is on the second.
const LINES_OF_CRASH: usize = 2;
/// The teacher may want to decide on each of these students, so more of them are named.
const MOST_NAMES_WITH_WRONG_EXIT: usize = 50;

impl InWords for Insight {
    fn in_words(&self) -> String {
        let students = self.students.len();
        match &self.finding {
            Finding::SuspectTest {
                test,
                failure,
                students_who_ran_it,
                further_tests,
            } => {
                let (failure, test) = (failure.in_words(), escape_line(test));
                let words =
                    format!("{students} of {students_who_ran_it} students {failure} on {test}");
                if further_tests.is_empty() {
                    return format!("{words}; the test may be wrong");
                }
                let others = list(further_tests.iter().map(escape_line), MOST_NAMES);
                format!(
                    "{words}; the test may be wrong, and so may {others}, which nearly all fail alike too"
                )
            }
            Finding::SameMistake {
                test,
                failure,
                further_tests,
                has_exceptions,
            } => {
                let test = escape_line(test);
                let mut words = format!("{students} students {} on {test}", failure.in_words());
                if *further_tests > 0 {
                    let who = if *has_exceptions { "most " } else { "" };
                    words += &format!(
                        ", and {who}agree on {}",
                        count(*further_tests, "more failed test")
                    );
                }
                words
            }
            Finding::IdenticalSources { student_names } => format!(
                "{} handed in identical sources",
                list(student_names.iter().map(escape_line), MOST_NAMES)
            ),
            Finding::RightOutputWrongExit {
                student_names,
                format,
            } => format!(
                "{} printed the right output, but lost tests for the exit code; {}",
                names_with_wrong_exit(student_names),
                how_to_allow_any_exit_code(*format)
            ),
            Finding::RightOutputThenSignal { student_names } => format!(
                "{} printed the right output, but then crashed with a signal; \
                 to accept that, give a score in overrides.toml",
                names_with_wrong_exit(student_names)
            ),
        }
    }
}

fn names_with_wrong_exit(names: &[String]) -> String {
    list(names.iter().map(escape_line), MOST_NAMES_WITH_WRONG_EXIT)
}

fn how_to_allow_any_exit_code(format: PackageFormat) -> String {
    let place = match format {
        PackageFormat::Native | PackageFormat::Classroom | PackageFormat::Vpl => "in problem.toml",
        PackageFormat::Plain | PackageFormat::SoftUni => "under [defaults] in judge.toml",
        PackageFormat::Icpc | PackageFormat::Polygon => "in problem.toml, after `judge import`",
    };
    format!("to accept that, set `exit-code = \"any\"` {place}")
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
            Self::Crash(reason) => {
                let words = reason.in_words();
                let lines: Vec<&str> = words.lines().take(LINES_OF_CRASH).collect();
                format!("fail alike ({})", lines.join(": "))
            }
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
