//! What staff have decided about one assignment on the server's pages. It is laid over the course's overrides and
//! marks. Field names are part of the server's download.

use judge_model::marks::WorkVersion;
use judge_model::score::Number;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SiteDecisions {
    pub extensions: Vec<SiteExtension>,
    pub overrides: Vec<SiteOverride>,
    pub marks: Vec<SiteMark>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SiteExtension {
    pub student: String,
    /// As a teacher writes a time.
    pub due: String,
    pub reason: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SiteOverride {
    pub student: String,
    pub problem: String,
    pub score: Number,
    pub reason: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SiteMark {
    pub student: String,
    pub problem: String,
    /// Nothing for a comment on no one item.
    pub item: Option<String>,
    pub points: Option<Number>,
    pub comment: String,
    /// The sources that the marker had before them.
    pub version: WorkVersion,
}

impl SiteDecisions {
    /// Each place that names a student.
    pub fn students_mut(&mut self) -> Vec<&mut String> {
        let mut students = Vec::new();
        students.extend(self.extensions.iter_mut().map(|one| &mut one.student));
        students.extend(self.overrides.iter_mut().map(|one| &mut one.student));
        students.extend(self.marks.iter_mut().map(|one| &mut one.student));
        students
    }
}
