//! The results of `import` and `export`, and of an exported autograder's run.

use std::path::Path;

use serde::Serialize;

use crate::judgement::Judgement;
use crate::problem::Problem;

/// Field names are the JSON interface.
#[derive(Debug, Serialize)]
pub struct TransferredProblem {
    pub id: String,
    /// The format that it came from.
    pub format: &'static str,
    pub path: String,
    /// The zip that was written, if one was; `path` then leads on into it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zip: Option<String>,
    /// What did not carry over, and anything else that the teacher should know.
    pub notes: Vec<String>,
}

/// One student's upload.
pub struct AutogradedUpload {
    pub attempts: Vec<AutogradedProblem>,
    /// About the files, for the student.
    pub remarks: Vec<String>,
}

pub struct AutogradedProblem {
    pub problem: Problem,
    /// Nothing if nothing was handed in for it.
    pub judgement: Option<Judgement>,
}

impl TransferredProblem {
    pub fn new(problem: &Problem, path: &Path, notes: Vec<String>) -> Self {
        Self {
            id: problem.id.clone(),
            format: problem.format,
            path: path.display().to_string(),
            zip: None,
            notes,
        }
    }
}

impl AutogradedUpload {
    /// Nothing after a judge error.
    pub fn total(&self) -> Option<f64> {
        let score = |attempt: &AutogradedProblem| {
            attempt
                .judgement
                .as_ref()
                .map_or(Some(0.0), |judged| Some(judged.score?.0))
        };
        self.attempts.iter().map(score).sum()
    }
}
