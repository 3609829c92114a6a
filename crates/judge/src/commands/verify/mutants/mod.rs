//! `judge verify --mutants`: changes the reference a little at a time, and sees which changes the tests let through.

mod mutant;
mod survivors;

use futures_util::{StreamExt, stream};
use judge_engine::read_program;
use judge_language::code_of;
use judge_model::error::{Error, Result};
use judge_model::job::{AfterFailure, TestSelection};
use judge_model::judgement::{Judgement, TestReason};
use judge_model::mutants::MutantReport;
use judge_model::package::ProblemPackage;
use judge_model::problem::TestKind;
use judge_model::submission::{Entry, SourceFile, Submission};
use judge_model::verdict::Verdict;
use judge_model::verification::Verification;

use self::mutant::Mutant;
use crate::authoring_tools::AuthoringTools;
use crate::cli::args::MutantArgs;
use crate::commands::add_test::placement::{Placement, check_writable};
use crate::course_engine::{CourseEngine, JobOptions};
use crate::prepared_problem::PreparedProblem;
use crate::session::Session;

#[derive(PartialEq)]
enum Fate {
    Caught,
    Survived,
    NotBuilt,
    NotJudged,
}

struct MutantTrial<'a> {
    session: &'a Session,
    engine: &'a CourseEngine,
    prepared: PreparedProblem,
    reference: Submission,
    args: &'a MutantArgs,
}

pub fn check_can_save(package: &ProblemPackage) -> Result<()> {
    check_writable(package, &Placement::default())
}

/// Whatever goes wrong is only a warning, so that mutants never change the exit code.
pub async fn review(
    session: &Session,
    engine: &CourseEngine,
    package: &ProblemPackage,
    args: &MutantArgs,
    verification: &mut Verification,
) {
    let trial = match MutantTrial::prepare(session, engine, package, args).await {
        Ok(trial) => trial,
        Err(error) => {
            let warning = format!("no mutants were tried: {error}");
            return verification.warnings.push(warning);
        }
    };
    let (mut report, survivors) = trial.run_tests().await;
    if let Err(error) = survivors::search_and_save(&trial, &survivors, &mut report).await {
        let warning = format!("no tests were made for the surviving mutants: {error}");
        verification.warnings.push(warning);
    }
    verification.mutants = Some(report);
}

impl<'a> MutantTrial<'a> {
    /// Fails unless the reference passes as it is. Otherwise every mutant would seem to be caught.
    async fn prepare(
        session: &'a Session,
        engine: &'a CourseEngine,
        package: &ProblemPackage,
        args: &'a MutantArgs,
    ) -> Result<Self> {
        let program = AuthoringTools::new(engine, package).reference()?;
        let trial = Self {
            session,
            engine,
            prepared: PreparedProblem::new(engine, package.clone()).await?,
            reference: as_plain_text(engine, read_program(program)?),
            args,
        };
        engine
            .events
            .activity(format!("{}: mutants", package.problem.id));
        if trial.fate_of(&trial.reference).await != Fate::Survived {
            return Err(Error::check("the reference does not pass every test"));
        }
        Ok(trial)
    }

    /// Returns the survivors too, in the order in which the report has them.
    async fn run_tests(&self) -> (MutantReport, Vec<Mutant>) {
        let all = Mutant::all_of(self.engine.languages(), &self.reference);
        let possible = all.len();
        let mutants = Mutant::sample(all, self.args.max_mutants as usize, self.args.seed);
        let mut report = MutantReport {
            left_out: possible - mutants.len(),
            was_asked_to_save: self.args.save,
            ..MutantReport::default()
        };
        self.engine
            .events
            .planned(mutants.len() * self.tests().len());
        let judging = stream::iter(mutants).map(async |mutant| {
            let fate = self.fate_of(&mutant.applied_to(&self.reference)).await;
            (mutant, fate)
        });
        let mut judged = judging.buffered(self.engine.parallel_runs() * 2);
        let mut survivors = Vec::new();
        while let Some((mutant, fate)) = judged.next().await {
            match fate {
                Fate::Caught => report.caught += 1,
                Fate::NotBuilt => report.not_built += 1,
                Fate::NotJudged => report.not_judged += 1,
                Fate::Survived => {
                    report.survivors.push(mutant.as_survivor(&self.reference));
                    survivors.push(mutant);
                }
            }
        }
        (report, survivors)
    }

    async fn fate_of(&self, program: &Submission) -> Fate {
        let options = JobOptions {
            tests: TestSelection::Only(self.tests()),
            after_failure: AfterFailure::Stop,
            ..JobOptions::cached()
        };
        Fate::of(
            &self
                .engine
                .judge_solution(&self.prepared, program, &options)
                .await,
        )
    }

    /// Checks are left out: a warning about an unused variable says nothing of the tests.
    fn tests(&self) -> Vec<usize> {
        let tests = &self.prepared.problem.tests;
        let indexes = 0..tests.len();
        indexes
            .filter(|&index| tests[index].kind != TestKind::Check)
            .collect()
    }
}

impl Fate {
    fn of(judgement: &Judgement) -> Self {
        let mut reasons = judgement.tests.iter().flat_map(|test| &test.reason);
        let is_partly_built = reasons.any(|reason| matches!(reason, TestReason::NotBuilt(_)));
        if judgement.compile_error().is_some() || is_partly_built {
            return Self::NotBuilt;
        }
        if judgement.fault().is_some() {
            return Self::NotJudged;
        }
        let mut verdicts = judgement.tests.iter().map(|test| test.verdict);
        if verdicts.all(|verdict| verdict == Verdict::Accepted) {
            return Self::Survived;
        }
        Self::Caught
    }
}

/// With each source as its mutants will be: a notebook as its code, and any text as UTF-8.
fn as_plain_text(engine: &CourseEngine, mut reference: Submission) -> Submission {
    for file in &mut reference.files {
        if engine.languages().of_file(&file.path).is_none() {
            continue;
        }
        let code = code_of(file.clone());
        if reference.entry == Entry::Stated(file.path.clone()) {
            reference.entry = Entry::Stated(code.path.clone());
        }
        *file = SourceFile::new(&code.path, code.text().as_bytes());
    }
    reference
}
