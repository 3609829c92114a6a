//! Gets from the language settings that a job carries to a toolchain that the sandbox can use.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use judge_language::Language;
use judge_model::error::Result;
use judge_model::fault::Fault;
use judge_model::job::CourseLanguages;

use super::{InstalledToolchain, LanguageSet};
use crate::Cache;
use crate::run::Supervisors;

pub struct Toolchains {
    /// One for each version of the settings that jobs have brought.
    language_sets: RefCell<Vec<Rc<LanguageSet>>>,
    supervisors: Rc<Supervisors>,
    cache: Rc<Cache>,
}

impl Toolchains {
    pub(crate) fn new(first: LanguageSet, supervisors: Rc<Supervisors>, cache: Rc<Cache>) -> Self {
        Self {
            language_sets: RefCell::new(vec![Rc::new(first)]),
            supervisors,
            cache,
        }
    }

    pub fn language_set(&self, settings: &Arc<CourseLanguages>) -> Result<Rc<LanguageSet>> {
        let mut sets = self.language_sets.borrow_mut();
        if let Some(known) = sets.iter().find(|set| set.settings == *settings) {
            return Ok(known.clone());
        }
        let set = Rc::new(LanguageSet::new(settings.clone())?);
        sets.push(set.clone());
        Ok(set)
    }

    /// The installed toolchain for one of the set's languages. Once found, it is remembered in the set.
    pub(crate) async fn find(
        &self,
        set: &LanguageSet,
        language: &Language,
    ) -> Result<Rc<InstalledToolchain>, Fault> {
        let search = async {
            let found = set.find_toolchain(language, &self.cache).await?;
            let toolchain = InstalledToolchain::new(language, found, &self.supervisors);
            Ok(Rc::new(toolchain))
        };
        set.toolchains.get(language.toolchain_id(), search).await
    }
}
