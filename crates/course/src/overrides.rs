//! `overrides.toml`: the teacher's own decisions about students' work. The judge only ever reads it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer};

use crate::toml_file::{self, error_at};
use judge_model::error::Result;
use judge_model::names::suggest;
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
    #[serde(deserialize_with = "id")]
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
    #[serde(deserialize_with = "id")]
    pub student: String,
    pub file: String,
    pub problem: Option<String>,
    #[serde(default)]
    pub ignore: bool,
}

fn id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a student's id")]
    enum Id {
        Text(String),
        Number(u64),
    }
    Ok(match Id::deserialize(deserializer)? {
        Id::Text(text) => text,
        Id::Number(number) => number.to_string(),
    })
}

impl Overrides {
    /// `problems` are the ids that it may name.
    pub fn read(file: &Path, problems: &[&str]) -> Result<Self> {
        let overrides = Self {
            file: file.to_owned(),
            ..toml_file::read(file)?
        };
        for (index, decision) in overrides.decisions.iter().enumerate() {
            let wrong = |what: &str| {
                error_at(
                    file,
                    &decision.student,
                    format!("an override for {} {what}", decision.student),
                )
            };
            let is_same = |other: &Decision| {
                other.student == decision.student && other.problem == decision.problem
            };
            if decision.problem.is_some() != decision.score.is_some()
                || decision.score.is_some() == decision.late.is_some()
            {
                return Err(
                    wrong("is incomplete").help("give either `problem` and `score`, or `late`")
                );
            } else if decision.reason.trim().is_empty() {
                return Err(wrong("has an empty reason").help("say why; the reports show it"));
            } else if overrides.decisions[..index].iter().any(is_same) {
                return Err(wrong("is given twice").help("keep one of them"));
            }
        }
        if let Some(unclear) = overrides
            .assignments
            .iter()
            .find(|one| one.problem.is_some() == one.ignore)
        {
            return Err(error_at(
                file,
                &unclear.file,
                format!("it is unclear what to do with {}", unclear.file),
            )
            .help("give either `problem` or `ignore = true`"));
        }
        let named = overrides
            .decisions
            .iter()
            .map(|one| &one.problem)
            .chain(overrides.assignments.iter().map(|one| &one.problem));
        match named
            .flatten()
            .find(|name| !problems.contains(&name.as_str()))
        {
            Some(unknown) => {
                Err(
                    error_at(file, unknown, format!("there is no problem `{unknown}`"))
                        .help(suggest(unknown, problems.iter().copied())),
                )
            }
            None => Ok(overrides),
        }
    }

    pub fn students(&self) -> impl Iterator<Item = &str> {
        self.decisions
            .iter()
            .map(|one| one.student.as_str())
            .chain(self.assignments.iter().map(|one| one.student.as_str()))
    }
}
