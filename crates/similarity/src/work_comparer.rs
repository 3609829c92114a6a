//! Compares the code in the works on a problem, less what the teacher handed out.

use judge_language::{Languages, read_files};
use judge_model::error::Result;
use judge_model::job::HashedFile;
use judge_model::package::ProblemPackage;
use judge_model::similarity::{ComparedWork, ProblemSimilarity};
use judge_model::submission::SourceFile;

use crate::PairChoice;
use crate::comparison::Comparison;

pub struct WorkComparer<'a> {
    pub languages: &'a Languages,
    pub load: &'a dyn Fn(&HashedFile) -> Result<SourceFile>,
    pub choice: PairChoice,
}

impl WorkComparer<'_> {
    /// The class's own works come before any others.
    pub fn compare(
        &self,
        package: Option<&ProblemPackage>,
        mut works: Vec<ComparedWork>,
    ) -> Result<ProblemSimilarity> {
        for work in &mut works {
            work.files.retain(|file| self.is_code(&file.path));
        }
        works.retain(|work| !work.files.is_empty());
        let given = match package {
            Some(package) => self.given_code(package)?,
            None => Vec::new(),
        };
        let comparison = Comparison {
            languages: self.languages,
            load: self.load,
            given: &given,
            choice: self.choice,
        };
        comparison.run(package.map(|package| package.problem.id.clone()), works)
    }

    /// The sources in `starter/` and `include/`.
    fn given_code(&self, package: &ProblemPackage) -> Result<Vec<SourceFile>> {
        let starter = package.starter.iter().map(|program| &program.path);
        let included = package.problem.included.iter().map(|(_, folder)| folder);
        let mut files = Vec::new();
        for path in starter.chain(included) {
            files.extend(read_files(path)?);
        }
        files.retain(|file| self.is_code(&file.path));
        Ok(files)
    }

    fn is_code(&self, path: &str) -> bool {
        self.languages.is_source(path) || self.languages.is_secondary(path)
    }
}
