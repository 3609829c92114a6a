//! Work that is done once for a toolchain, from our sources alone, to make every build or every run quicker.

use std::rc::Rc;
use std::time::{Duration, SystemTime};

use judge_language::{BuildSources, Preparation};
use judge_model::digest::Digest;
use judge_model::event::Events;
use judge_model::fault::Fault;
use judge_model::submission::SourceFile;
use serde::{Deserialize, Serialize};

use super::InstalledToolchain;
use super::compiler::{CompileStep, Compiler, write_file, write_recipe_files};
use crate::Cache;
use crate::cache::{CacheKind, HeldFolder, StagedFolder};
use crate::memo::Memo;

/// Go's standard library takes the longest.
const CPU_LIMIT: Duration = Duration::from_secs(300);
/// A preparation that has failed twice running, as some do with old toolchains, is not tried again for this long.
const PAUSE_AFTER_FAILURES: Duration = Duration::from_secs(3600);

pub struct Preparations {
    compiler: Rc<Compiler>,
    cache: Rc<Cache>,
    events: Events,
    /// A preparation that has failed has no folder.
    folders: Memo<(Digest, CacheKind), Option<Rc<HeldFolder>>>,
}

/// What the cache remembers of a preparation's last try.
#[derive(Default, PartialEq, Serialize, Deserialize)]
enum LastTry {
    #[default]
    Succeeded,
    Failed,
    FailedAgain(SystemTime),
}

impl Preparations {
    pub fn new(compiler: Rc<Compiler>, cache: Rc<Cache>, events: Events) -> Self {
        Self {
            compiler,
            cache,
            events,
            folders: Memo::default(),
        }
    }

    /// The prepared folder, if there is a preparation, these files need it, and it works. Only a suite's must work.
    pub async fn folder_for(
        &self,
        toolchain: &InstalledToolchain,
        preparation: Option<&Preparation>,
        files: &[SourceFile],
    ) -> Result<Option<Rc<HeldFolder>>, Fault> {
        let Some(preparation) = preparation else {
            return Ok(None);
        };
        if !files.iter().any(|file| preparation.is_wanted_by(file)) {
            return Ok(None);
        }
        match Box::pin(self.folder(toolchain, preparation)).await {
            Err(_) if preparation.libraries.is_none() => Ok(None),
            folder => folder,
        }
    }

    /// Makes the folder now if the cache lacks it, and these files will need it.
    pub async fn make_ahead(
        &self,
        toolchain: &InstalledToolchain,
        preparation: &Preparation,
        files: &[&SourceFile],
    ) {
        let key = preparation_key(toolchain, preparation);
        let is_cached = self.cache.folder_note::<()>(key).is_some();
        if !is_cached && files.iter().any(|file| preparation.is_wanted_by(file)) {
            // A failure is met again by the builds.
            let _ = self.folder(toolchain, preparation).await;
        }
    }

    /// Finds or makes the prepared folder. It is `None` if the commands fail, and without it things are only slower.
    async fn folder(
        &self,
        toolchain: &InstalledToolchain,
        preparation: &Preparation,
    ) -> Result<Option<Rc<HeldFolder>>, Fault> {
        let key = preparation_key(toolchain, preparation);
        let find_or_make = async {
            let folder = match self.cache.folder::<()>(key) {
                Some(folder) => Some(folder.files),
                None => self.make(key, toolchain, preparation).await?,
            };
            Ok(folder.map(Rc::new))
        };
        let memo_key = (key, self.cache.kind());
        self.folders.get(memo_key, find_or_make).await
    }

    async fn make(
        &self,
        key: Digest,
        toolchain: &InstalledToolchain,
        preparation: &Preparation,
    ) -> Result<Option<HeldFolder>, Fault> {
        let last_try: LastTry = self.cache.fact(key).unwrap_or_default();
        if let LastTry::FailedAgain(time) = last_try
            && time.elapsed().is_ok_and(|age| age < PAUSE_AFTER_FAILURES)
        {
            return Ok(None);
        }
        let title = &toolchain.language.title;
        self.events
            .activity(format!("preparing {title}, only this once"));
        let filled = self.run_commands(toolchain, preparation).await;
        self.events.activity("");
        let Some(staged) = filled? else {
            let this_try = match last_try {
                LastTry::Succeeded => LastTry::Failed,
                _ => LastTry::FailedAgain(SystemTime::now()),
            };
            self.cache.remember(key, &this_try);
            return Ok(None);
        };
        if last_try != LastTry::Succeeded {
            self.cache.remember(key, &LastTry::Succeeded);
        }
        Ok(Some(staged.keep(key, ())?.files))
    }

    /// The folder that the commands have filled, or `None` if one of them fails.
    async fn run_commands(
        &self,
        toolchain: &InstalledToolchain,
        preparation: &Preparation,
    ) -> Result<Option<StagedFolder>, Fault> {
        let staged = self.cache.stage_folder()?;
        write_recipe_files(&staged.path(), &preparation.files)?;
        for file in preparation
            .libraries
            .iter()
            .flat_map(|libraries| libraries.files.iter())
        {
            write_file(&staged.path().join(&file.path), &file.bytes)?;
        }
        for command in preparation
            .commands
            .iter()
            .chain(&preparation.optional_commands)
        {
            let step = CompileStep {
                toolchain,
                command: &command.0,
                sources: &BuildSources::default(),
                folder: &staged.path(),
                prepared: None,
                cpu_limit: CPU_LIMIT,
            };
            let report = self.compiler.run(&step).await?;
            if report.failure.is_none() {
                continue;
            }
            if preparation.optional_commands.contains(command) {
                break;
            }
            if preparation.libraries.is_none() {
                return Ok(None);
            }
            return Err(Fault::FrameworkNotBuilt {
                framework: toolchain.language.title.clone(),
                compiler_messages: report.messages,
            });
        }
        Ok(Some(staged))
    }
}

fn preparation_key(toolchain: &InstalledToolchain, preparation: &Preparation) -> Digest {
    Digest::of(&(toolchain.key, preparation))
}
