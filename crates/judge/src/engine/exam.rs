//! A problem that is ready to judge with, and the loading of its own programs.

use std::path::Path;
use std::rc::Rc;

use tokio::sync::OnceCell;

use super::{Built, Engine, offload};
use crate::model::digest::Digest;
use crate::model::error::{Error, FileContext, Result};
use crate::model::problem::{Problem, Program, Referee};
use crate::model::submission::{SourceFile, Submission};
use crate::store::hash_file;

/// Any Python validator can import this.
pub const STRICT_INPUT: (&str, &str) = ("strict_input.py", include_str!("../../assets/strict_input.py"));

pub struct Exam {
    pub problem: Problem,
    referees: OnceCell<Result<Referees>>,
    digests: OnceCell<Result<Vec<Digest>>>,
}

pub struct Referees {
    pub checkers: Vec<(Referee, Rc<Built>)>,
    pub interactor: Option<(Referee, Rc<Built>)>,
}

impl Exam {
    pub fn new(problem: Problem) -> Self {
        Self { problem, referees: OnceCell::new(), digests: OnceCell::new() }
    }
}

impl Engine {
    pub fn load(&self, program: &Program) -> Result<Submission> {
        let mut submission = crate::class::read_program(&program.path, &self.languages)?;
        if program.path.is_file() {
            submission.entry_names = submission.files.iter().map(|file| file.path.clone()).collect();
        }
        let mentions = |files: &[SourceFile], path: &str| {
            let wanted = crate::model::submission::stem(path).as_bytes();
            files.iter().all(|file| file.path != path)
                && files.iter().any(|file| memchr::memmem::find(&file.bytes, wanted).is_some())
        };
        // One neighbour may need another, so go round until nothing is added.
        let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        while let Some(path) = program.beside.iter().find(|path| mentions(&submission.files, &name_of(path))) {
            submission.files.push(SourceFile::new(name_of(path), std::fs::read(path).reading(path)?));
        }
        if mentions(&submission.files, STRICT_INPUT.0) {
            submission.files.push(SourceFile::new(STRICT_INPUT.0, STRICT_INPUT.1.as_bytes()));
        }
        Ok(submission)
    }

    /// `role` names the program in errors, such as "the checker".
    pub async fn build_program(&self, program: &Program, role: &str) -> Result<Rc<Built>> {
        let build = async {
            self.build(&self.load(program)?).await.map_err(|error| {
                let message = error.explain(&format!("{role} {}", program.path.display()));
                if matches!(error, super::BuildError::Judge(_)) { Error::judge(message) } else { Error::check(message) }
            })
        };
        self.programs.get(program.clone(), Box::pin(build)).await
    }

    pub async fn build_referees(&self, exam: &Exam) -> Result<()> {
        self.referees(exam).await.map(drop)
    }

    pub(super) async fn referees<'a>(&self, exam: &'a Exam) -> Result<&'a Referees> {
        let build = async {
            let mut referees = Referees { checkers: Vec::new(), interactor: None };
            for checker in &exam.problem.checkers {
                referees.checkers.push((checker.clone(), self.build_program(&checker.program, "the checker").await?));
            }
            if let Some(interactor) = &exam.problem.interactor {
                referees.interactor =
                    Some((interactor.clone(), self.build_program(&interactor.program, "the interactor").await?));
            }
            Ok(referees)
        };
        exam.referees.get_or_init(|| Box::pin(build)).await.as_ref().map_err(Error::clone)
    }

    /// For each test, a hash of everything on the problem's side that can change its result, limits aside.
    pub(super) async fn digests<'a>(&self, exam: &'a Exam) -> Result<&'a [Digest]> {
        let compute = async {
            let Referees { checkers, interactor } = self.referees(exam).await?;
            let judges = checkers
                .iter()
                .chain(interactor)
                .map(|(referee, built)| (referee.convention, referee.part_scores, built.key));
            let common =
                (judges.collect::<Vec<_>>(), interactor.is_some(), exam.problem.raw_tests, exam.problem.helper_time);
            let (common, tests) = (Digest::of(&common), exam.problem.tests.clone());
            let digest = move |test: &crate::model::problem::Test| {
                let answer = test.answer.as_deref().map(hash_file).transpose()?;
                Ok(Digest::of(&(common, hash_file(&test.input)?, answer, test.comparison, &test.referee_args)))
            };
            offload(true, move || tests.iter().map(digest).collect()).await
        };
        exam.digests.get_or_init(|| Box::pin(compute)).await.as_deref().map_err(Error::clone)
    }
}
