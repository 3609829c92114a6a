//! Finds which tests a suite has, by running it on the reference or on the starter.

use futures_util::future::try_join_all;
use judge_language::{CandidateSearch, Purpose, SuiteBuild, SuiteCode};
use judge_model::fault::{BuildError, Fault};
use judge_model::job::{FileContents, Job};
use judge_model::problem::{Test, TestKind};
use judge_model::submission::Submission;
use judge_model::suite::{ListedBuild, SAMPLE_GROUP, Suite, SuiteListing};

use super::suite_run::SuiteRun;
use super::{code_of, command, suite_of};
use crate::problem_files::read_included_files;
use crate::{BuiltProgram, Engine, LanguageSet};

/// It is run in every grading, and so also shows that the framework works today.
pub async fn list_tests(
    engine: &Engine,
    job: &Job,
    contents: &FileContents,
) -> Result<SuiteListing, Fault> {
    let suite = suite_of(job)?;
    if let Some(line) = &suite.files.command {
        let code = command::read_suite(suite, line)?;
        return command::list_tests(engine, job, contents, suite, &code).await;
    }
    let set = engine.builder.language_set(&job.languages)?;
    let lister = Lister {
        engine,
        job,
        set: &set,
        code: &*code_of(&set, job).await?,
        solution: &contents.load(&job.submission)?,
    };
    let builds = lister.code.builds.iter().map(|build| lister.list(build));
    Ok(SuiteListing {
        files_hash: lister.code.hash,
        interface: lister.code.names_shared_with(lister.solution),
        builds: try_join_all(builds).await?,
    })
}

struct Lister<'a> {
    engine: &'a Engine,
    job: &'a Job,
    set: &'a LanguageSet,
    code: &'a SuiteCode,
    solution: &'a Submission,
}

impl Lister<'_> {
    async fn list(&self, build: &SuiteBuild) -> Result<ListedBuild, Fault> {
        let mut listed = blank_listing(suite_of(self.job)?, build);
        match self.build(build).await {
            Ok(program) => self.run(build, &program, &mut listed).await?,
            Err(BuildError::Source(error)) => listed.compile_error = Some(error),
            Err(BuildError::Judge(fault)) => return Err(fault),
        }
        Ok(listed)
    }

    async fn build(&self, build: &SuiteBuild) -> Result<BuiltProgram, BuildError> {
        let search = CandidateSearch {
            languages: &self.set.languages,
            rules: &self.job.hand_in,
            included: &read_included_files(&self.job.problem),
        };
        let candidates = self.code.candidates(&search, build, self.solution)?;
        let builder = &self.engine.builder;
        builder
            .first_that_builds(self.set, &candidates[0], Purpose::Running)
            .await
    }

    async fn run(
        &self,
        build: &SuiteBuild,
        program: &BuiltProgram,
        listed: &mut ListedBuild,
    ) -> Result<(), Fault> {
        let limits = self.job.problem.limits_with(program.allowance());
        let mut run = SuiteRun::new(self.engine, self.job, program, limits, &[])?;
        while !run.progress.is_over() {
            run.start_process(&[]).await?;
        }
        let test_named = |id: &str| listed_test(build, id);
        for id in run.progress.seen_ids() {
            listed
                .tests
                .push(run.result_of(&test_named(id), run.progress.outcome_of(id)));
        }
        listed.trouble = run
            .progress
            .first_trouble()
            .map(|outcome| run.result_of(&test_named(""), Some(outcome)));
        Ok(())
    }
}

pub fn blank_listing(suite: &Suite, build: &SuiteBuild) -> ListedBuild {
    let mut files = Vec::new();
    for (file, origin) in build.files.iter().zip(&build.origins) {
        files.push((file.path.clone(), suite.files.folder.join(origin)));
    }
    files.sort_by_key(|(path, _)| !build.tests.contains(path));
    ListedBuild {
        group: build.group.clone(),
        name_start: build.name_start.clone(),
        files,
        compile_error: None,
        trouble: None,
        tests: Vec::new(),
    }
}

pub fn listed_test(build: &SuiteBuild, id: &str) -> Test {
    Test {
        name: format!("{}{id}", build.name_start),
        kind: TestKind::Suite,
        sample: build.group == SAMPLE_GROUP,
        ..Test::default()
    }
}
