//! `overrides.toml`: the teacher's own decisions about students' work. The judge only ever reads it.

mod checks;
mod entries;
mod from_site;

use std::path::{Path, PathBuf};

use judge_model::digest::Digest;
use judge_model::error::Result;
use serde::Deserialize;

use self::entries::text_of;
pub use self::entries::{Decision, Extension, FileDecision, Identity, WrittenId};
use crate::assignment::Assignment;
use crate::listing::path_gives_id;
use crate::student_index::StudentIndex;
use crate::{Course, read_text, toml_file};

pub const OVERRIDES_FILE: &str = "overrides.toml";

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overrides {
    #[serde(rename = "override")]
    decisions: Vec<Decision>,
    #[serde(rename = "assign")]
    pub file_decisions: Vec<FileDecision>,
    #[serde(rename = "extension")]
    extensions: Vec<Extension>,
    #[serde(rename = "identity")]
    pub identities: Vec<Identity>,
    #[serde(skip)]
    file: PathBuf,
    #[serde(skip)]
    text: String,
}

impl Overrides {
    /// Reads this file, or else the course's own if it has one.
    pub fn read(course: &Course, file: Option<&Path>) -> Result<Self> {
        let file = match file {
            Some(file) => Some(file.to_owned()),
            None => toml_file::find(&course.root, OVERRIDES_FILE)?,
        };
        let Some(file) = file else {
            return Ok(Self::default());
        };
        let text = read_text(&file)?;
        let entries = toml_file::parse(&file, &text)?;
        let overrides = Self {
            file,
            text,
            ..entries
        };
        overrides.check_entries()?;
        overrides.check_assignments(course)?;
        Ok(overrides)
    }

    /// Only the entries that bear on the grading of this assignment, or on a grading without one.
    pub fn for_grading(&self, assignment: Option<&Assignment>) -> Self {
        let id = assignment.map(|assignment| assignment.id.as_str());
        let applies = |limited_to: &Option<WrittenId>, problem: &Option<String>| {
            if limited_to.is_some() {
                return text_of(limited_to) == id;
            }
            match (assignment, problem) {
                (Some(assignment), Some(problem)) => lists(&assignment.problems, problem),
                _ => true,
            }
        };
        let mut kept = self.clone();
        kept.decisions
            .retain(|one| applies(&one.assignment, &one.problem));
        kept.file_decisions
            .retain(|one| applies(&one.assignment, &one.problem));
        kept.extensions
            .retain(|one| applies(&one.assignment, &None));
        kept.identities.clear();
        // What is said of this assignment outranks what is said of all.
        kept.decisions.sort_by_key(|one| one.assignment.is_none());
        kept
    }

    /// Spells each student's id as the class does. Returns a warning for each who is not in it, since their entry would
    /// do nothing without a word.
    pub fn find_students(&mut self, class: &StudentIndex<'_>) -> Result<Vec<String>> {
        let mut named: Vec<&mut WrittenId> = Vec::new();
        named.extend(self.decisions.iter_mut().map(|one| &mut one.student));
        named.extend(self.file_decisions.iter_mut().map(|one| &mut one.student));
        named.extend(self.extensions.iter_mut().map(|one| &mut one.student));
        let mut unknown = Vec::new();
        for student in named {
            match class.find(&student.text) {
                Some(id) => student.text = id.to_owned(),
                None => unknown.push(student.clone()),
            }
        }
        self.check_nothing_is_given_twice()?;
        let mut warnings = Vec::new();
        for student in unknown {
            let (place, id) = (self.place_of(&student), &student.text);
            warnings.push(format!(
                "{place}: `{id}` is not in this class; {}",
                class.advice(id)
            ));
        }
        Ok(warnings)
    }

    pub fn on_lateness_of(&self, student: &str) -> Option<&Decision> {
        let mut decisions = self.decisions.iter();
        decisions.find(|one| one.student.text == student && one.is_about_lateness())
    }

    pub fn on_score_of(&self, student: &str, problem: &str) -> Option<&Decision> {
        let mut decisions = self.decisions.iter();
        decisions.find(|one| one.student.text == student && one.problem.as_deref() == Some(problem))
    }

    pub fn extension_of(&self, student: &str) -> Option<&Extension> {
        self.extensions
            .iter()
            .find(|one| one.student.text == student)
    }

    /// The file and the line, as in `overrides.toml:12`.
    pub fn place_of(&self, id: &WrittenId) -> String {
        let before = self.text.bytes().take(id.offset);
        let line = before.filter(|&byte| byte == b'\n').count() + 1;
        format!("{}:{line}", self.file.display())
    }

    /// Of all in it that can change a grade.
    pub fn hash(&self) -> Digest {
        let mut entries = Vec::new();
        for one in &self.decisions {
            let entry = (
                &one.student.text,
                &one.problem,
                one.score,
                one.late,
                one.handed_in,
            );
            entries.push(format!("{entry:?}"));
        }
        for one in &self.file_decisions {
            entries.push(format!(
                "{:?}",
                (&one.student.text, &one.file, &one.problem)
            ));
        }
        for one in &self.extensions {
            entries.push(format!("{:?}", (&one.student.text, one.due)));
        }
        entries.sort();
        Digest::of(&entries)
    }
}

/// An assignment may name a problem by its path.
fn lists(problems: &[String], id: &str) -> bool {
    problems.iter().any(|name| path_gives_id(name, id))
}
