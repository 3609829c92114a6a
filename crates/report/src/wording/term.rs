//! Words for what a term's gradebook leaves open.

use judge_model::term::{IdentityQuestion, StudentInAssignment, TermScore};
use judge_model::text::{count, list};

use super::InWords;

const MOST_NAMES: usize = 3;

impl InWords for TermScore {
    fn in_words(&self) -> String {
        match self {
            Self::Graded(points) => points.to_string(),
            Self::Absent => "not in its results".to_owned(),
            Self::Ungraded => "ungraded".to_owned(),
            Self::UnsureMatch => "may be there under another id".to_owned(),
        }
    }
}

impl InWords for StudentInAssignment {
    fn in_words(&self) -> String {
        if self.name == self.id {
            return format!("{} in {}", self.id, self.assignment);
        }
        format!("{} ({}) in {}", self.name, self.id, self.assignment)
    }
}

impl InWords for IdentityQuestion {
    fn in_words(&self) -> String {
        match self {
            Self::NoLastingId(students) => format!(
                "{} has no login, address or number for {} ({}); grade it again with a --roster that has them",
                students[0].assignment,
                count(students.len(), "student"),
                list(students.iter().map(|student| &student.name), MOST_NAMES)
            ),
            Self::MayBeSame(one, other) => {
                format!(
                    "is {} the same person as {}?",
                    one.in_words(),
                    other.in_words()
                )
            }
        }
    }
}
