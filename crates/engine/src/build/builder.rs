//! Builds submissions and problems' own programs. A compile error that comes from here is the source's fault.

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use futures_util::future::join_all;
use judge_language::{
    BuildPlan, BuildPlans, Candidate, CandidateSearch, Language, Purpose, ToolchainRecipe,
};

use judge_model::error::Result;
use judge_model::event::Events;
use judge_model::fault::{BuildError, Fault};
use judge_model::job::CourseLanguages;
use judge_model::problem::{Problem, Program, Role};
use judge_model::submission::{SourceFile, Submission};

use super::builds::Builds;
use super::compiler::Compiler;
use super::preparations::Preparations;
use super::{BuiltProgram, InstalledToolchain, LanguageSet, SelfTests, Toolchains};
use crate::problem_files::read_included_files;
use crate::run::Runner;
use crate::{Cache, EngineOptions};

pub struct Builder {
    pub(crate) toolchains: Toolchains,
    pub(crate) builds: Rc<Builds>,
    pub(crate) self_tests: Rc<SelfTests>,
    preparations: Rc<Preparations>,
    cache: Rc<Cache>,
}

impl Builder {
    pub(crate) fn new(
        toolchains: Toolchains,
        runner: &Rc<Runner>,
        cache: &Rc<Cache>,
        options: EngineOptions,
        events: &Events,
    ) -> Self {
        let compiler = Rc::new(Compiler::new(runner.clone()));
        let preparations = Preparations::new(compiler.clone(), cache.clone(), events.clone());
        let preparations = Rc::new(preparations);
        let builds = Builds::new(compiler, preparations.clone(), cache.clone(), options);
        let builds = Rc::new(builds);
        let self_tests = SelfTests::new(builds.clone(), runner.clone(), cache.clone());
        Self {
            toolchains,
            builds,
            self_tests: Rc::new(self_tests),
            preparations,
            cache: cache.clone(),
        }
    }

    /// The languages that these settings give. Equal settings share one set.
    pub fn language_set(&self, settings: &Arc<CourseLanguages>) -> Result<Rc<LanguageSet>> {
        self.toolchains.language_set(settings)
    }

    pub async fn is_installed(&self, set: &LanguageSet, language: &Language) -> bool {
        self.toolchains.find(set, language).await.is_ok()
    }

    /// Builds a submission's likeliest program, with the problem's included files and with every fallback.
    pub async fn build_submission(
        &self,
        set: &LanguageSet,
        problem: &Problem,
        submission: &Submission,
    ) -> Result<BuiltProgram, BuildError> {
        let search = CandidateSearch {
            languages: &set.languages,
            rules: &problem.hand_in,
            included: &read_included_files(problem),
        };
        self.first_that_builds(set, &search.likeliest_in(submission)?, Purpose::Running)
            .await
    }

    /// Builds one of a problem's own programs, such as a checker. It is read and built once for the language set, so
    /// an edit halfway through a grading does not split the class.
    pub async fn build_problem_program(
        &self,
        set: &LanguageSet,
        program: &Program,
        role: Role,
    ) -> Result<Rc<BuiltProgram>, Fault> {
        let course_set = self.language_set(&Arc::new(set.settings.without_additions()))?;
        // A problem's flags are for its solutions alone.
        let set = match role {
            Role::Reference | Role::Solution => set,
            Role::Checker | Role::Interactor | Role::Validator | Role::Generator => &course_set,
        };
        let build = async {
            let sources = course_set.sources_of(program)?;
            let building = async {
                let candidate = Candidate::only_one_in(&set.languages, &sources)?;
                self.first_that_builds(set, &candidate, Purpose::ProblemProgram)
                    .await
            };
            match building.await {
                Ok(built) => Ok(Rc::new(built)),
                Err(cause) => Err(Fault::ProblemProgramNotBuilt {
                    role,
                    path: sources.name.clone(),
                    cause: Box::new(cause),
                }),
            }
        };
        let key = (program.clone(), role, self.cache.kind());
        set.problem_programs.get(key, Box::pin(build)).await
    }

    /// Tries the plans in order until one builds. If none does, the error is that of the program as it was written.
    pub(crate) async fn first_that_builds(
        &self,
        set: &LanguageSet,
        candidate: &Candidate<'_>,
        purpose: Purpose,
    ) -> Result<BuiltProgram, BuildError> {
        let mut plans = BuildPlans::new(&set.languages, candidate, purpose)?;
        let mut plan = plans.first();
        let mut shown_error = None;
        loop {
            let toolchain = self.toolchain_for(set, &plan).await?;
            let error = match self.build(&toolchain, plan).await {
                Err(BuildError::Source(error)) => error,
                built_or_fault => return built_or_fault,
            };
            if plans.has_helpful_messages() {
                shown_error = Some(error.clone());
            }
            match plans.next_after(&error) {
                Some(next) => plan = next,
                None => return Err(BuildError::Source(shown_error.unwrap_or(error))),
            }
        }
    }

    /// The language's toolchain, with any variables that the plan sets. It has then passed its self-test with those,
    /// since they may call for a library that this machine lacks.
    pub(crate) async fn toolchain_for(
        &self,
        set: &LanguageSet,
        plan: &BuildPlan<'_>,
    ) -> Result<Rc<InstalledToolchain>, Fault> {
        let toolchain = self.toolchains.find(set, plan.language).await?;
        let Some(variables) = plan.run_variables() else {
            return Ok(toolchain);
        };
        let changed = Rc::new(toolchain.with_variables(variables));
        Box::pin(self.self_tests.check(&changed)).await?;
        Ok(changed)
    }

    /// Follows one plan. A failure counts against the source only if the toolchain works and is new enough.
    pub(crate) async fn build(
        &self,
        toolchain: &Rc<InstalledToolchain>,
        plan: BuildPlan<'_>,
    ) -> Result<BuiltProgram, BuildError> {
        let program = self.builds.build(toolchain, plan).await?;
        let Some(error) = program.compile_error() else {
            return Ok(program);
        };
        self.self_tests.check(toolchain).await?;
        let messages = &program.folder.report.messages;
        match toolchain.recipe.remedy_if_too_old(
            &toolchain.found.version,
            &program.sources,
            messages,
        ) {
            Some(remedy) => Err(BuildError::Judge(Fault::ToolchainTooOld {
                remedy,
                compiler_messages: messages.clone(),
            })),
            None => Err(BuildError::Source(error)),
        }
    }

    /// Makes all the preparations that these files will need, side by side, so that no build waits for one later.
    pub async fn prepare_ahead(&self, set: &LanguageSet, files: impl Iterator<Item = SourceFile>) {
        let files = one_of_each_need(set, files);
        let files: Vec<&SourceFile> = files.iter().collect();
        let mut preparing = Vec::new();
        for language in set.languages.all() {
            preparing.push(self.prepare_language_ahead(set, language, &files));
        }
        join_all(preparing).await;
    }

    async fn prepare_language_ahead(
        &self,
        set: &LanguageSet,
        language: &Language,
        all_files: &[&SourceFile],
    ) {
        let mut files = all_files.to_vec();
        files.retain(|file| language.owns(&file.path));
        if files.is_empty() {
            return;
        }
        // A missing toolchain is met again, and reported, by the jobs that need it.
        let Ok(toolchain) = self.toolchains.find(set, language).await else {
            return;
        };
        let mut making = Vec::new();
        for preparation in toolchain.recipe.preparations() {
            making.push(
                self.preparations
                    .make_ahead(&toolchain, preparation, &files),
            );
        }
        join_all(making).await;
    }
}

/// Of the files that need the same preparations, the first. So a class's sources are not all held at once.
fn one_of_each_need(set: &LanguageSet, files: impl Iterator<Item = SourceFile>) -> Vec<SourceFile> {
    let mut needs = HashSet::new();
    let mut kept = Vec::new();
    for file in files {
        let Some(language) = set.languages.of_file(&file.path) else {
            continue;
        };
        let preparations = language
            .toolchains
            .iter()
            .flat_map(ToolchainRecipe::preparations);
        let wanted: Vec<bool> = preparations
            .map(|preparation| preparation.is_wanted_by(&file))
            .collect();
        if needs.insert((&language.name, wanted)) {
            kept.push(file);
        }
    }
    kept
}
