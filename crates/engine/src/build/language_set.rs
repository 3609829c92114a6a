//! The languages that jobs with the same settings share, and what has been found and built for them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use judge_language::{Language, Languages, SuiteCode, Toolchain, ToolchainSearch, read_files};
use judge_model::digest::Digest;
use judge_model::error::Result;
use judge_model::fault::Fault;
use judge_model::job::CourseLanguages;
use judge_model::problem::{Problem, Program, Role};
use judge_model::submission::Submission;
use judge_model::suite::SuiteFiles;

use super::{BuiltProgram, InstalledToolchain};
use crate::cache::CacheKind;
use crate::memo::Memo;
use crate::offload::offload;
use crate::problem_files::{read_included_files, read_libraries, read_program};
use crate::{Cache, VERSION};

pub struct LanguageSet {
    pub settings: Arc<CourseLanguages>,
    pub languages: Arc<Languages>,
    /// By the language's `toolchain_id`.
    pub(super) toolchains: Memo<String, Rc<InstalledToolchain>>,
    /// Checkers, generators and the like.
    pub(super) problem_programs: Memo<(Program, Role, CacheKind), Rc<BuiltProgram>>,
    problem_sources: RefCell<HashMap<Program, Rc<Submission>>>,
    suites: Memo<SuiteFiles, Rc<SuiteCode>>,
    /// A language's name and its toolchain, from `look_up_early`.
    found_early: RefCell<Option<(String, Toolchain)>>,
}

impl LanguageSet {
    pub(crate) fn new(settings: Arc<CourseLanguages>) -> Result<Self> {
        Ok(Self {
            languages: Arc::new(Languages::new(&settings)?),
            settings,
            toolchains: Memo::default(),
            problem_programs: Memo::default(),
            problem_sources: RefCell::default(),
            suites: Memo::default(),
            found_early: RefCell::default(),
        })
    }

    /// The sources of one of a problem's own programs, as they were when first read. Its builds use these.
    pub fn sources_of(&self, program: &Program) -> Result<Rc<Submission>> {
        let mut known = self.problem_sources.borrow_mut();
        if let Some(sources) = known.get(program) {
            return Ok(sources.clone());
        }
        let sources = Rc::new(read_program(program)?);
        known.insert(program.clone(), sources.clone());
        Ok(sources)
    }

    /// A suite as it was when first read, so that an edit halfway through a grading does not split the class.
    pub async fn suite_code(
        &self,
        problem: &Problem,
        suite: &SuiteFiles,
    ) -> Result<Rc<SuiteCode>, Fault> {
        let read = async {
            let files = read_files(&suite.folder)?;
            let libraries = read_libraries(&suite.libraries)?;
            let included = read_included_files(problem);
            Ok(Rc::new(SuiteCode::new(
                &self.languages,
                suite,
                files,
                libraries,
                &included,
            )?))
        };
        self.suites.get(suite.clone(), read).await
    }

    /// Takes the toolchain for this source from the cache, if it is there, before anybody is waiting for it.
    pub(crate) fn look_up_early(&self, source: &Path, cache: &Cache) {
        let Some(language) = self.languages.of_file(&source.to_string_lossy()) else {
            return;
        };
        if let Some(toolchain) = cached_toolchain(self.search_key(language), cache) {
            self.found_early
                .replace(Some((language.name.clone(), toolchain)));
        }
    }

    /// Finds the language's toolchain. A search starts processes, so the cached result is used if it is current.
    pub(super) async fn find_toolchain(
        &self,
        language: &Language,
        cache: &Cache,
    ) -> Result<Toolchain, Fault> {
        if let Some(toolchain) = self.take_found_early(language) {
            return Ok(toolchain);
        }
        let key = self.search_key(language);
        if let Some(toolchain) = cached_toolchain(key, cache) {
            return Ok(toolchain);
        }
        let toolchain = self.search(language.clone()).await?;
        cache.remember(key, &toolchain);
        Ok(toolchain)
    }

    fn take_found_early(&self, language: &Language) -> Option<Toolchain> {
        let mut found = self.found_early.borrow_mut();
        let (_, toolchain) = found.take_if(|(name, _)| *name == language.toolchain_id())?;
        Some(toolchain)
    }

    fn search_key(&self, language: &Language) -> Digest {
        let search = ToolchainSearch {
            languages: &self.languages,
            language,
            course_root: &self.settings.course_root,
        };
        Digest::of(&(VERSION, search.key()))
    }

    async fn search(&self, language: Language) -> Result<Toolchain, Fault> {
        let languages = self.languages.clone();
        let settings = self.settings.clone();
        offload(move || {
            let search = ToolchainSearch {
                languages: &languages,
                language: &language,
                course_root: &settings.course_root,
            };
            search.find()
        })
        .await
    }
}

/// What that search found last time, unless it has changed since.
fn cached_toolchain(search_key: Digest, cache: &Cache) -> Option<Toolchain> {
    cache
        .fact::<Toolchain>(search_key)
        .filter(Toolchain::is_current)
}
