//! Builds, runs and checks programs. Every command goes through here, and nothing else knows the sandbox.
//!
//! It runs on one thread: the work is done in other processes, and what little is heavy here goes to `offload`.
//!
//! This API is private to the judge workspace and may change in any release.

mod build;
mod check;
pub mod compare;
mod compiler;
mod exam;
mod execute;
mod files;
mod health;
mod interact;
mod isolation;
mod pool;
mod prepare;
mod programs;
mod referee;
mod schedule;
mod sheet;
pub mod store;
mod toolchain;
mod trial;

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use tokio::sync::OnceCell;

pub use judge_sandbox::become_supervisor_if_asked;

pub use self::build::{BuildError, Built};
pub use self::exam::Exam;
pub use self::execute::Produced;
pub use self::isolation::IsolationLevel;
use self::pool::Pool;
pub use self::schedule::Plan;
use self::toolchain::Installed;
pub use self::trial::{Trial, Tried};
use crate::store::{Store, Workspace};
use judge_language::{Languages, Toolchain};
use judge_model::digest::Digest;
use judge_model::error::Result;
use judge_model::event::{Event, Events};
use judge_model::problem::Program;
use judge_model::settings::CourseSettings;

/// Part of every cache key.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("JUDGE_BUILD"));

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub jobs: usize,
    /// Nothing means the strongest that works.
    pub isolation: Option<IsolationLevel>,
    pub use_cache: bool,
}

/// A run of one test is mostly start-up, so what can be begun early is.
pub struct EarlySupervisor {
    /// A failure to start it is met again, and reported, when a supervisor is needed.
    supervisor: Option<judge_sandbox::SpawnedSupervisor>,
    source: String,
}

impl EarlySupervisor {
    /// `source` is a file whose toolchain will be wanted, if one is known.
    pub fn now(source: &Path) -> Self {
        Self {
            supervisor: judge_sandbox::SpawnedSupervisor::spawn().ok(),
            source: source.to_string_lossy().into_owned(),
        }
    }
}

pub struct Engine {
    pub languages: Arc<Languages>,
    pub events: Events,
    course_root: PathBuf,
    use_cache: bool,
    /// A language's name and its toolchain, which was looked up early.
    recalled: RefCell<Option<(String, Toolchain)>>,
    // Dropped in this order: programs end before their folders go.
    pool: Pool,
    toolchains: Memo<String, Result<Rc<Installed>, String>>,
    programs: Memo<Program, Result<Rc<Built>>>,
    builds: Memo<Digest, Result<Rc<build::Artifact>, String>>,
    store: Store,
    pub workspace: Workspace,
}

impl Engine {
    /// `secrets` are further paths that no program may see: submissions, rosters, problems outside the course.
    pub async fn start(
        early: EarlySupervisor,
        (course_root, settings, file): (&Path, &CourseSettings, &Path),
        options: Options,
        secrets: Vec<PathBuf>,
        events: Events,
    ) -> Result<Self> {
        let workspace = Workspace::temporary()?;
        let shared = Store::default_dir();
        let opened = shared
            .as_ref()
            .filter(|_| options.use_cache)
            .and_then(|dir| {
                Store::open(dir)
                    .inspect_err(|error| {
                        events(Event::Warning(format!("working without a cache: {error}")))
                    })
                    .ok()
            });
        let store = opened.map_or_else(|| Store::open(&workspace.path().join("cache")), Ok)?;
        let ours = [
            Some(course_root.to_owned()),
            shared,
            workspace.path().parent().map(PathBuf::from),
            std::env::home_dir(),
        ];
        let hidden = isolation::hidden_paths(secrets.into_iter().chain(ours.into_iter().flatten()));
        // The languages and the toolchain are read while the first supervisor sets itself up.
        let reading = async {
            tokio::task::yield_now().await;
            let languages = Languages::new(settings, file)?;
            let recalled = languages.of_file(&early.source).and_then(|language| {
                let key = toolchain::search_key(&languages, language, course_root);
                Some((language.name.clone(), toolchain::recall(&store, key)?))
            });
            Result::Ok((languages, recalled))
        };
        let (pool, read) = tokio::join!(biased; Pool::start(early.supervisor, options, workspace.path(), hidden, &store), reading);
        let (languages, recalled) = read?;
        Ok(Self {
            languages: Arc::new(languages),
            recalled: RefCell::new(recalled),
            events,
            course_root: course_root.to_owned(),
            use_cache: options.use_cache,
            toolchains: Memo::default(),
            programs: Memo::default(),
            builds: Memo::default(),
            pool: pool?,
            store,
            workspace,
        })
    }

    pub fn level(&self) -> IsolationLevel {
        self.pool.level
    }

    pub fn jobs(&self) -> usize {
        self.pool.jobs
    }
}

/// Computes each key's value once, however many tasks ask at the same time.
struct Memo<K, V>(RefCell<HashMap<K, Rc<OnceCell<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    async fn get(&self, key: K, compute: impl Future<Output = V>) -> V {
        let cell = Rc::clone(self.0.borrow_mut().entry(key).or_default());
        cell.get_or_init(|| compute).await.clone()
    }

    fn forget(&self, key: &K) {
        self.0.borrow_mut().remove(key);
    }
}

/// Runs heavy work on another thread, so that other runs keep being served. Light work is not worth the hand-over.
async fn offload<T: Send + 'static>(heavy: bool, work: impl FnOnce() -> T + Send + 'static) -> T {
    if !heavy {
        return work();
    }
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
