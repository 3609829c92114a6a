//! Work that is done once for a toolchain, from our sources alone, to make every build or every run quicker.

use std::path::PathBuf;
use std::rc::Rc;

use futures_util::future::join_all;

use crate::Engine;
use crate::build::{Artifact, Note};
use crate::compiler::{Step, own_files, write_files};
use crate::toolchain::Installed;
use judge_language::{BuildSources, Language, Prepare};
use judge_model::digest::Digest;
use judge_model::error::Result;
use judge_model::event::Event;
use judge_model::submission::SourceFile;

/// Go's standard library is the longest.
const CPU_SECONDS: u64 = 300;

fn key(installed: &Installed, prepare: &Prepare) -> Digest {
    Digest::of(&(installed.key, prepare))
}

impl Engine {
    /// Starts at once what these files will need, so that builds do not queue up behind it while cores idle.
    pub async fn prepare_ahead<'a>(&self, files: impl Iterator<Item = &'a SourceFile> + Clone) {
        let for_language = async |language: &Language| {
            let own = files.clone().filter(|file| language.owns(&file.path));
            own.clone().next()?;
            let installed = self.installed(language).await.ok()?;
            let steps = installed
                .recipe
                .prepare
                .iter()
                .chain(&installed.recipe.prepare_run);
            let missing = steps.filter(|step| {
                self.store
                    .artifact_note::<Note>(key(&installed, step))
                    .is_none()
            });
            let wanted = missing.filter(|step| step.is_wanted_by(own.clone()));
            Some(join_all(wanted.map(|step| self.prepare(&installed, step))).await)
        };
        join_all(self.languages.all().iter().map(for_language)).await;
    }

    pub(crate) async fn prepared(
        &self,
        installed: &Installed,
        prepare: Option<&Prepare>,
        source: &BuildSources,
    ) -> Option<PathBuf> {
        Box::pin(self.prepare(
            installed,
            prepare.filter(|prepare| prepare.is_wanted_by(&source.files))?,
        ))
        .await
    }

    /// Without it things are only slower, so a failure is passed over.
    async fn prepare(&self, installed: &Installed, prepare: &Prepare) -> Option<PathBuf> {
        let key = key(installed, prepare);
        let find_or_make = async {
            match self.store.artifact(key) {
                Some((dir, note)) => Ok(Rc::new(Artifact {
                    dir,
                    note,
                    uncached: None,
                })),
                None => self
                    .make(key, installed, prepare)
                    .await
                    .map(Rc::new)
                    .map_err(|error| error.to_string()),
            }
        };
        let artifact = self.builds.get(key, find_or_make).await.ok()?;
        artifact
            .note
            .failure
            .is_none()
            .then(|| artifact.dir.clone())
    }

    async fn make(
        &self,
        key: Digest,
        installed: &Installed,
        prepare: &Prepare,
    ) -> Result<Artifact> {
        (self.events)(Event::Activity(format!(
            "preparing {}, only this once",
            installed.language.title
        )));
        let staged = self.store.stage()?;
        let (dir, source) = (&staged.files(), &BuildSources::default());
        write_files(dir, own_files(&prepare.files), false)?;
        let step = Step {
            installed,
            source,
            dir,
            prepared: None,
            cpu_seconds: CPU_SECONDS,
        };
        let mut note = Note::default();
        for command in &prepare.commands {
            if note.failure.is_none() {
                note = self.run_compiler(&step, &command.0).await?;
            }
        }
        (self.events)(Event::Activity(String::new()));
        Ok(Artifact {
            dir: self.store.keep(key, staged, &note)?,
            note,
            uncached: None,
        })
    }
}
