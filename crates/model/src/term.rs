//! A term's gradebook.

use crate::score::Number;

#[derive(Debug)]
pub struct TermGrades {
    /// Those that have been graded, in the order of the settings.
    pub assignments: Vec<TermAssignment>,
    pub students: Vec<TermStudent>,
    pub questions: Vec<IdentityQuestion>,
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub struct TermAssignment {
    pub id: String,
    pub title: String,
    pub max_score: Number,
}

#[derive(Debug)]
pub struct TermStudent {
    pub id: String,
    pub name: String,
    /// One for each assignment.
    pub scores: Vec<TermScore>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TermScore {
    Graded(Number),
    /// The student is not in the assignment's results, and gets 0.
    Absent,
    Ungraded,
    /// The student is not in the assignment's results, but somebody there may be the same person.
    UnsureMatch,
}

/// What has to be settled before some students' results can be joined.
#[derive(Debug)]
pub enum IdentityQuestion {
    /// These students have no id that holds beyond one assignment.
    NoLastingId(Vec<StudentInAssignment>),
    /// The two may be one person.
    MayBeSame(StudentInAssignment, StudentInAssignment),
}

#[derive(Clone, Debug)]
pub struct StudentInAssignment {
    pub assignment: String,
    pub id: String,
    pub name: String,
    pub lasting_id: Option<String>,
}

impl TermScore {
    pub fn points(self) -> Option<Number> {
        match self {
            Self::Graded(points) => Some(points),
            Self::Absent => Some(Number(0.0)),
            Self::Ungraded | Self::UnsureMatch => None,
        }
    }
}

impl TermStudent {
    /// Nothing while any score is open.
    pub fn total(&self) -> Option<Number> {
        Number::sum(self.scores.iter().map(|score| score.points()))
    }
}

impl TermGrades {
    pub fn max_total(&self) -> Number {
        let scores = self.assignments.iter().map(|one| one.max_score.0);
        Number::points(scores.sum())
    }

    pub fn is_complete(&self) -> bool {
        self.students
            .iter()
            .all(|student| student.total().is_some())
    }
}
