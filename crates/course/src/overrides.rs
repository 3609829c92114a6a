//! `overrides.toml`: the teacher's own decisions about students' work. The judge only ever reads it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer};

use crate::class::Student;
use crate::files::error_at_word;
use crate::toml_file;
use judge_model::error::{Error, Result};
use judge_model::names::{suggest, without_leading_zeros};
use judge_model::settings::amount;

pub const OVERRIDES_FILE: &str = "overrides.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overrides {
    #[serde(rename = "override")]
    pub decisions: Vec<Decision>,
    #[serde(rename = "assign")]
    pub assignments: Vec<Assignment>,
    #[serde(skip)]
    pub file: PathBuf,
}

/// Sets one problem's score, or says whether a student was late.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    #[serde(deserialize_with = "student_id")]
    pub student: String,
    pub problem: Option<String>,
    #[serde(default, deserialize_with = "amount")]
    pub score: Option<f64>,
    pub late: Option<bool>,
    pub reason: String,
}

/// Says which problem a file is for, or that it is for none.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assignment {
    #[serde(deserialize_with = "student_id")]
    pub student: String,
    pub file: String,
    pub problem: Option<String>,
    #[serde(default)]
    pub ignore: bool,
}

/// An id that is all digits may be written without quotes.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a student's id")]
enum WrittenStudentId {
    Text(String),
    Number(u64),
}

fn student_id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match WrittenStudentId::deserialize(deserializer)? {
        WrittenStudentId::Text(text) => Ok(text),
        WrittenStudentId::Number(number) => Ok(number.to_string()),
    }
}

impl Overrides {
    /// `problems` are the ids that the file may name.
    pub fn read(file: &Path, problems: &[&str]) -> Result<Self> {
        let mut overrides: Self = toml_file::read(file)?;
        overrides.file = file.to_owned();
        overrides.check_decisions()?;
        overrides.check_assignments()?;
        overrides.check_problems_exist(problems)?;
        Ok(overrides)
    }

    /// Every student that the file names, once for each mention.
    pub fn students(&self) -> impl Iterator<Item = &str> {
        let decided = self.decisions.iter().map(|one| one.student.as_str());
        let assigned = self.assignments.iter().map(|one| one.student.as_str());
        decided.chain(assigned)
    }

    /// Gives each id the leading zeros that it has in the class. TOML allows none in a number.
    pub fn spell_ids_as_in(&mut self, class: &[Student]) {
        let decided = self.decisions.iter_mut().map(|one| &mut one.student);
        let assigned = self.assignments.iter_mut().map(|one| &mut one.student);
        for id in decided.chain(assigned) {
            let number = without_leading_zeros(id);
            let mut alike: Vec<&Student> = class.iter().collect();
            alike.retain(|student| without_leading_zeros(&student.id) == number);
            if let [only] = alike[..] {
                id.clone_from(&only.id);
            }
        }
    }

    fn check_decisions(&self) -> Result<()> {
        let mut decided = HashSet::new();
        for decision in &self.decisions {
            if !decision.is_complete() {
                let error = self.bad_decision(decision, "is incomplete");
                return Err(error.help("give either `problem` and `score`, or `late`"));
            }
            if decision.reason.trim().is_empty() {
                let error = self.bad_decision(decision, "has an empty reason");
                return Err(error.help("say why; the reports show it"));
            }
            let is_first = decided.insert((&decision.student, &decision.problem));
            if !is_first {
                let error = self.bad_decision(decision, "is given twice");
                return Err(error.help("keep one of them"));
            }
        }
        Ok(())
    }

    fn bad_decision(&self, decision: &Decision, complaint: &str) -> Error {
        let student = &decision.student;
        let message = format!("an override for {student} {complaint}");
        error_at_word(&self.file, student, message)
    }

    fn check_assignments(&self) -> Result<()> {
        for assignment in &self.assignments {
            if !assignment.is_clear() {
                let message = format!("it is unclear what to do with {}", assignment.file);
                return Err(error_at_word(&self.file, &assignment.file, message)
                    .help("give either `problem` or `ignore = true`"));
            }
        }
        Ok(())
    }

    fn check_problems_exist(&self, known: &[&str]) -> Result<()> {
        let mut named: Vec<&str> = Vec::new();
        for decision in &self.decisions {
            named.extend(decision.problem.as_deref());
        }
        for assignment in &self.assignments {
            named.extend(assignment.problem.as_deref());
        }
        for id in named {
            if !known.contains(&id) {
                let error = error_at_word(&self.file, id, format!("there is no problem `{id}`"));
                return Err(error.help(suggest(id, known.iter().copied())));
            }
        }
        Ok(())
    }
}

impl Decision {
    /// Whether the decision gives a problem and its score, or else lateness alone.
    fn is_complete(&self) -> bool {
        match self.late {
            None => self.problem.is_some() && self.score.is_some(),
            Some(_) => self.problem.is_none() && self.score.is_none(),
        }
    }
}

impl Assignment {
    /// Whether the assignment either names a problem or ignores the file, but not both.
    fn is_clear(&self) -> bool {
        self.problem.is_some() != self.ignore
    }
}
