//! A language's toolchain as the sandbox needs it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tokio::sync::OnceCell;

use crate::store::Store;
use crate::{Engine, VERSION, isolation, offload};
use judge_language::template::Values;
use judge_language::{Language, Languages, Toolchain, ToolchainRecipe};
use judge_model::digest::Digest;

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

pub struct Installed {
    pub language: Language,
    pub recipe: ToolchainRecipe,
    pub toolchain: Toolchain,
    pub exposed: Vec<PathBuf>,
    /// Covers everything about it that can change a build or a run.
    pub key: Digest,
    /// Whether it has built and run a program of ours.
    pub(crate) works: OnceCell<Result<(), String>>,
}

pub fn search_key(languages: &Languages, language: &Language, course: &Path) -> Digest {
    Digest::of(&(VERSION, languages.search_key(language, course)))
}

/// What that search found last time, unless it has changed since.
pub fn recall(store: &Store, key: Digest) -> Option<Toolchain> {
    store.fact::<Toolchain>(key).filter(Toolchain::is_current)
}

impl Engine {
    /// Otherwise says what is missing and what to install.
    pub(crate) async fn installed(&self, language: &Language) -> Result<Rc<Installed>, String> {
        self.toolchains
            .get(language.name.clone(), async {
                self.find_toolchain(language).await.map(Rc::new)
            })
            .await
    }

    async fn search_for(&self, language: &Language) -> Result<Toolchain, String> {
        let key = search_key(&self.languages, language, &self.course_root);
        if let Some(known) = recall(&self.store, key) {
            return Ok(known);
        }
        let (languages, language, course) = (
            self.languages.clone(),
            language.clone(),
            self.course_root.clone(),
        );
        let found = offload(true, move || languages.locate(&language, &course)).await;
        found.inspect(|found| self.store.remember(key, found))
    }

    async fn find_toolchain(&self, language: &Language) -> Result<Installed, String> {
        let recalled = self
            .recalled
            .borrow_mut()
            .take_if(|(name, _)| *name == language.name);
        let toolchain = match recalled {
            Some((_, toolchain)) => toolchain,
            None => self.search_for(language).await?,
        };
        let recipe = language.toolchains[toolchain.recipe].clone();
        let programs: Vec<&String> = toolchain.programs.values().collect();
        Ok(Installed {
            exposed: isolation::narrow(&toolchain.roots, &programs, &self.pool.hidden),
            key: Digest::of(&(VERSION, self.level().name(), &recipe, &toolchain)),
            language: language.clone(),
            recipe,
            toolchain,
            works: OnceCell::new(),
        })
    }
}

impl Installed {
    pub fn values(&self, dir: &Path) -> Values {
        let mut values = self.toolchain.values();
        values
            .set("dir", dir.display())
            .set("exe", dir.join(".program").display());
        values.set_list("flags", self.recipe.flags.0.clone());
        values
    }

    pub fn command(&self, words: &[String], values: &Values) -> Vec<String> {
        match words
            .first()
            .and_then(|name| self.toolchain.programs.get(name))
        {
            Some(program) => [vec![program.clone()], values.fill_all(&words[1..])].concat(),
            None => values.fill_all(words),
        }
    }

    /// Nothing of the judge's own environment is passed on.
    pub fn env(&self, values: &Values, compiling: bool) -> Vec<(String, String)> {
        let own = self
            .toolchain
            .programs
            .values()
            .filter_map(|program| Path::new(program).parent()?.to_str());
        let path: Vec<&str> = own
            .filter(|folder| !SYSTEM_PATH.contains(folder))
            .chain(SYSTEM_PATH)
            .collect();
        let fixed = [
            ("PATH", path.join(":")),
            ("LANG", "C.UTF-8".into()),
            ("LC_ALL", "C.UTF-8".into()),
            ("TZ", "UTC".into()),
        ];
        let mut env: BTreeMap<String, String> = fixed
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value))
            .collect();
        for (name, value) in self
            .recipe
            .env
            .iter()
            .chain(self.recipe.compile_env.iter().filter(|_| compiling))
        {
            env.extend(values.fill(value).pop().map(|value| (name.clone(), value)));
        }
        env.into_iter().collect()
    }
}
