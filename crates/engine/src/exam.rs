//! A problem that is ready to judge with: its referees built, and its tests hashed.

use std::rc::Rc;

use tokio::sync::OnceCell;

use crate::programs::read_files;
use crate::store::hash_file;
use crate::{Built, Engine, offload};
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::problem::{Checker, Problem, Test};
use judge_model::submission::hashes;

pub struct Exam {
    pub problem: Problem,
    referees: OnceCell<Result<Referees>>,
    digests: OnceCell<Result<Vec<Digest>>>,
}

pub struct Referees {
    pub checkers: Vec<(Checker, Rc<Built>)>,
    pub interactor: Option<(Checker, Rc<Built>)>,
}

impl Exam {
    pub fn new(problem: Problem) -> Self {
        Self {
            problem,
            referees: OnceCell::new(),
            digests: OnceCell::new(),
        }
    }
}

impl Engine {
    pub async fn build_referees(&self, exam: &Exam) -> Result<()> {
        self.referees(exam).await.map(drop)
    }

    pub(crate) async fn referees<'a>(&self, exam: &'a Exam) -> Result<&'a Referees> {
        let build = async {
            let mut referees = Referees {
                checkers: Vec::new(),
                interactor: None,
            };
            for checker in &exam.problem.checkers {
                referees.checkers.push((
                    checker.clone(),
                    self.build_program(&checker.program, "the checker").await?,
                ));
            }
            if let Some(interactor) = &exam.problem.interactor {
                referees.interactor = Some((
                    interactor.clone(),
                    self.build_program(&interactor.program, "the interactor")
                        .await?,
                ));
            }
            Ok(referees)
        };
        exam.referees
            .get_or_init(|| Box::pin(build))
            .await
            .as_ref()
            .map_err(Error::clone)
    }

    /// For each test, a hash of everything on the problem's side that can change its result, limits aside.
    pub(crate) async fn digests<'a>(&self, exam: &'a Exam) -> Result<&'a [Digest]> {
        let compute = async {
            let Referees {
                checkers,
                interactor,
            } = self.referees(exam).await?;
            let judges = checkers
                .iter()
                .chain(interactor)
                .map(|(referee, built)| (referee.convention, referee.part_scores, built.key));
            let common = (
                judges.collect::<Vec<_>>(),
                interactor.is_some(),
                exam.problem.raw_tests,
                exam.problem.helper_time,
            );
            let (common, tests) = (
                Digest::of(&(common, &exam.problem.input_file, &exam.problem.output_file)),
                exam.problem.tests.clone(),
            );
            let digest = move |test: &Test| {
                let answer = test.answer.as_deref().map(hash_file).transpose()?;
                let files = test
                    .files
                    .as_deref()
                    .map(read_files)
                    .transpose()?
                    .unwrap_or_default();
                let files = hashes(&files);
                Ok(Digest::of(&(
                    common,
                    hash_file(&test.input)?,
                    answer,
                    test.comparison,
                    &test.checker_args,
                    &test.args,
                    files,
                    test.full_score,
                )))
            };
            offload(true, move || tests.iter().map(digest).collect()).await
        };
        exam.digests
            .get_or_init(|| Box::pin(compute))
            .await
            .as_deref()
            .map_err(Error::clone)
    }
}
