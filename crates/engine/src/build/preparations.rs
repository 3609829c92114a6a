//! Work that is done once for a toolchain, from our sources alone, to make every build or every run quicker.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use judge_language::{BuildSources, Preparation};
use judge_model::digest::Digest;
use judge_model::event::Events;
use judge_model::fault::Fault;
use judge_model::submission::SourceFile;

use super::InstalledToolchain;
use super::compiler::{CompileStep, Compiler, CompilerReport, write_recipe_files};
use crate::Cache;
use crate::cache::CachedFolder;
use crate::memo::Memo;

/// Go's standard library takes the longest.
const CPU_LIMIT: Duration = Duration::from_secs(300);

pub struct Preparations {
    compiler: Rc<Compiler>,
    cache: Rc<Cache>,
    events: Events,
    folders: Memo<Digest, Rc<CachedFolder<CompilerReport>>>,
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

    /// The prepared folder, if there is a preparation, these files need it, and it works.
    pub async fn folder_for(
        &self,
        toolchain: &InstalledToolchain,
        preparation: Option<&Preparation>,
        files: &[SourceFile],
    ) -> Option<PathBuf> {
        let preparation = preparation?;
        if !files.iter().any(|file| preparation.is_wanted_by(file)) {
            return None;
        }
        Box::pin(self.folder(toolchain, preparation)).await
    }

    /// Makes the folder now if the cache lacks it, and these files will need it.
    pub async fn make_ahead(
        &self,
        toolchain: &InstalledToolchain,
        preparation: &Preparation,
        files: &[&SourceFile],
    ) {
        let key = preparation_key(toolchain, preparation);
        let is_cached = self.cache.folder_note::<CompilerReport>(key).is_some();
        if !is_cached && files.iter().any(|file| preparation.is_wanted_by(file)) {
            self.folder(toolchain, preparation).await;
        }
    }

    /// Finds or makes the prepared folder. A failure gives `None`, since without the folder things are only slower.
    async fn folder(
        &self,
        toolchain: &InstalledToolchain,
        preparation: &Preparation,
    ) -> Option<PathBuf> {
        let key = preparation_key(toolchain, preparation);
        let find_or_make = async {
            let folder = match self.cache.folder(key) {
                Some(folder) => folder,
                None => self.make(key, toolchain, preparation).await?,
            };
            Ok(Rc::new(folder))
        };
        let folder = self.folders.get(key, find_or_make).await.ok()?;
        if folder.note.failure.is_some() {
            return None;
        }
        Some(folder.path.clone())
    }

    async fn make(
        &self,
        key: Digest,
        toolchain: &InstalledToolchain,
        preparation: &Preparation,
    ) -> Result<CachedFolder<CompilerReport>, Fault> {
        let title = &toolchain.language.title;
        self.events
            .activity(format!("preparing {title}, only this once"));
        let staged = self.cache.stage_folder()?;
        write_recipe_files(&staged.path(), &preparation.files)?;
        let mut report = CompilerReport::default();
        for command in &preparation.commands {
            let step = CompileStep {
                toolchain,
                command: &command.0,
                sources: &BuildSources::default(),
                folder: &staged.path(),
                prepared: None,
                cpu_limit: CPU_LIMIT,
            };
            report = self.compiler.run(&step).await?;
            if report.failure.is_some() {
                break;
            }
        }
        self.events.activity("");
        Ok(CachedFolder {
            path: self.cache.keep(key, staged, &report)?,
            note: report,
        })
    }
}

fn preparation_key(toolchain: &InstalledToolchain, preparation: &Preparation) -> Digest {
    Digest::of(&(toolchain.key, preparation))
}
