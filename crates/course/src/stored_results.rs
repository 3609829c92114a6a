//! Reads `results.json`. It asks for little, so that every release's file can be read.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::marks::{ItemMark, RubricItem, WorkVersion};
use judge_model::score::Number;
use serde::Deserialize;

use crate::class::LayoutKind;
use crate::student_index::{KnownStudent, StudentIndex};

pub const RESULTS_FILE: &str = "results.json";

#[derive(Deserialize)]
pub struct StoredResults {
    layout: String,
    pub assignment: Option<StoredAssignment>,
    pub problems: Vec<StoredProblem>,
    pub students: Vec<StoredStudent>,
}

#[derive(Deserialize)]
pub struct StoredAssignment {
    pub id: String,
    pub decisions_hash: Digest,
}

#[derive(Deserialize)]
pub struct StoredProblem {
    pub id: String,
    pub max_score: Number,
    #[serde(default)]
    pub rubric: Vec<RubricItem>,
}

#[derive(Deserialize)]
pub struct StoredStudent {
    pub id: String,
    pub name: String,
    /// Release 0.1.0 wrote none.
    lasting_ids: Option<Vec<String>>,
    pub total: Option<Number>,
    pub kept_on_site: Option<String>,
    /// By problem id.
    pub problems: HashMap<String, StoredGrade>,
}

#[derive(Deserialize)]
pub struct StoredGrade {
    pub score: Option<Number>,
    pub files: Vec<String>,
    pub version: Option<WorkVersion>,
    #[serde(default)]
    pub marks: Vec<ItemMark>,
}

impl StoredResults {
    /// Nothing if the folder has no results.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(RESULTS_FILE);
        if !path.exists() {
            return Ok(None);
        }
        let file = BufReader::new(File::open(&path).reading(&path)?);
        let mut results: Self = serde_json::from_reader(file).map_err(|error| {
            Error::in_file(&path, format!("these results cannot be read ({error})"))
                .help("grade again")
        })?;
        results.add_absent_lasting_ids();
        Ok(Some(results))
    }

    /// Fails for the results of another assignment. Those of a grading without one are taken as they are.
    pub fn of_assignment(self, id: &str, folder: &Path) -> Result<Self> {
        match &self.assignment {
            Some(other) if other.id != id => {
                let message = format!("these are the results of {}, not of {id}", other.id);
                Err(Error::in_file(folder, message)
                    .help(format!("grade again with --assignment {id}")))
            }
            _ => Ok(self),
        }
    }

    fn add_absent_lasting_ids(&mut self) {
        let layout = [LayoutKind::Moodle, LayoutKind::Canvas]
            .into_iter()
            .find(|kind| kind.name() == self.layout);
        for student in &mut self.students {
            let is_lasting =
                layout.is_none_or(|kind| kind.is_lasting_id(&student.id, &student.name));
            if student.lasting_ids.is_none() && is_lasting {
                student.lasting_ids = Some(vec![student.id.clone()]);
            }
        }
    }

    pub fn students_by_id(&self) -> HashMap<&str, &StoredStudent> {
        let students = self.students.iter();
        students
            .map(|student| (student.id.as_str(), student))
            .collect()
    }

    pub fn index(&self) -> StudentIndex<'_> {
        StudentIndex::new(self.students.iter().map(StoredStudent::as_known).collect())
    }
}

impl StoredStudent {
    pub fn as_known(&self) -> KnownStudent<'_> {
        KnownStudent {
            id: &self.id,
            name: &self.name,
            lasting_ids: self.lasting_ids.as_deref().unwrap_or_default(),
        }
    }
}
