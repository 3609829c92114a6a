//! The results of `import` and `export`, and of an exported autograder's run.

use std::path::Path;

use serde::Serialize;

use crate::judgement::Judgement;
use crate::package::{PackageFormat, ProblemPackage};
use crate::problem::Problem;

/// A problem that was imported or exported. Field names are the JSON interface.
#[derive(Debug, Serialize)]
pub struct TransferredProblem {
    pub id: String,
    /// The format that it came from.
    pub format: PackageFormat,
    pub path: String,
    /// The zip that was written, if one was. `path` then leads on into it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zip: Option<String>,
    /// What did not carry over, and anything else that the teacher should know.
    pub notes: Vec<String>,
}

/// One student's upload to Gradescope.
pub struct AutogradedUpload {
    pub problems: Vec<AutogradedProblem>,
    /// About the files, for the student.
    pub remarks: Vec<String>,
}

pub struct AutogradedProblem {
    pub problem: Problem,
    /// Nothing if nothing was handed in for it.
    pub judgement: Option<Judgement>,
}

impl TransferredProblem {
    pub fn new(package: &ProblemPackage, path: &Path, notes: Vec<String>) -> Self {
        Self {
            id: package.problem.id.clone(),
            format: package.format,
            path: path.display().to_string(),
            zip: None,
            notes,
        }
    }
}
