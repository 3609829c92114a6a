//! Turns a submission into a program, once for each distinct source.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::Engine;
use crate::compiler::{Step, own_files, write_files};
use crate::execute::LastRequest;
use crate::store::Staged;
use crate::toolchain::Installed;
use judge_language::BuildSources;
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::problem::Problem;
use judge_model::submission::Submission;

const CPU_SECONDS: u64 = 30;

/// A program that is ready to run.
pub struct Built {
    pub(crate) installed: Rc<Installed>,
    pub(crate) source: BuildSources,
    pub(crate) artifact: Rc<Artifact>,
    pub(crate) key: Digest,
    /// What was prepared for its runtime.
    pub(crate) prepared: Option<PathBuf>,
    pub(crate) last_request: LastRequest,
}

pub struct Artifact {
    pub dir: PathBuf,
    pub note: Note,
    /// Owns the folder of a build that is not cached.
    pub uncached: Option<Staged>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Note {
    /// Why it did not compile.
    pub failure: Option<String>,
    pub messages: String,
}

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The source is at fault.
    Compile {
        reason: String,
        messages: String,
    },
    Judge(String),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Judge(error.to_string())
    }
}

impl BuildError {
    pub fn explain(&self, what: &str) -> String {
        match self {
            Self::Compile { reason, messages } => {
                format!("{what} {reason}\n{messages}").trim_end().to_owned()
            }
            Self::Judge(reason) => format!("{what} cannot be built: {reason}"),
        }
    }
}

pub fn key(installed: &Installed, source: &BuildSources) -> Digest {
    Digest::of(&(installed.key, source.manifest()))
}

impl Engine {
    pub async fn build(&self, submission: &Submission) -> Result<Rc<Built>, BuildError> {
        let (language, source) = self.languages.prepare(submission)?;
        self.build_source(
            self.installed(language).await.map_err(BuildError::Judge)?,
            source,
        )
        .await
    }

    /// As `judge` builds it: with the problem's included files, and without unused files if they break the build.
    pub async fn build_for(
        &self,
        problem: &Problem,
        submission: &Submission,
    ) -> Result<Rc<Built>, BuildError> {
        let build = async |submission: &Submission| {
            self.build(&self.with_included(problem, submission)?).await
        };
        let whole = build(submission).await;
        let is_broken = matches!(whole, Err(BuildError::Compile { .. }));
        match is_broken
            .then(|| self.languages.without_spare_files(submission))
            .flatten()
        {
            Some(trimmed) => build(&trimmed).await.or(whole),
            None => whole,
        }
    }

    pub(crate) async fn build_source(
        &self,
        installed: Rc<Installed>,
        source: BuildSources,
    ) -> Result<Rc<Built>, BuildError> {
        let built = self
            .build_unproven(installed, source)
            .await
            .map_err(BuildError::Judge)?;
        let Note {
            failure: Some(reason),
            messages,
        } = built.artifact.note.clone()
        else {
            return Ok(Rc::new(built));
        };
        self.prove(&built.installed)
            .await
            .map_err(BuildError::Judge)?;
        match built.source.needs_newer(&built.installed.recipe, &messages) {
            Some(remedy) => Err(BuildError::Judge(format!("{remedy}\n{messages}"))),
            None => Err(BuildError::Compile {
                reason,
                messages: built.messages(),
            }),
        }
    }

    /// A failure is in the note. Whose fault it was is not yet known.
    pub(crate) async fn build_unproven(
        &self,
        installed: Rc<Installed>,
        source: BuildSources,
    ) -> Result<Built, String> {
        let key = key(&installed, &source);
        let make = async {
            match self.store.artifact::<Note>(key) {
                Some((dir, note)) if note.failure.is_none() || self.has_been_proven(&installed) => {
                    Ok(Rc::new(Artifact {
                        dir,
                        note,
                        uncached: None,
                    }))
                }
                _ => Box::pin(self.compile(key, &installed, &source))
                    .await
                    .map(Rc::new)
                    .map_err(|error| error.to_string()),
            }
        };
        let artifact = self.builds.get(key, make).await?;
        let wanted = installed
            .recipe
            .prepare_run
            .as_ref()
            .filter(|_| artifact.note.failure.is_none());
        let prepared = self.prepared(&installed, wanted, &source).await;
        Ok(Built {
            installed,
            source,
            artifact,
            key,
            prepared,
            last_request: RefCell::default(),
        })
    }

    async fn compile(
        &self,
        key: Digest,
        installed: &Installed,
        source: &BuildSources,
    ) -> Result<Artifact> {
        let recipe = &installed.recipe;
        let prepared = self
            .prepared(installed, recipe.prepare.as_ref(), source)
            .await;
        let staged = self.store.stage()?;
        write_files(
            &staged.files(),
            source.files.iter().cloned().chain(own_files(&recipe.files)),
            recipe.compile.0.is_empty(),
        )?;
        let mut note = Note::default();
        if !recipe.compile.0.is_empty() {
            let step = Step {
                installed,
                source,
                dir: &staged.files(),
                prepared: prepared.as_deref(),
                cpu_seconds: CPU_SECONDS,
            };
            note = self.run_compiler(&step, &recipe.compile.0).await?;
            if let Some(retry) = recipe.retry.as_ref().filter(|retry| {
                note.failure.is_some() && retry.when.regex().is_match(&note.messages)
            }) {
                let swap = |word: &String| {
                    if *word == retry.replace {
                        retry.with.clone()
                    } else {
                        word.clone()
                    }
                };
                let second = self
                    .run_compiler(
                        &step,
                        &recipe.compile.0.iter().map(swap).collect::<Vec<_>>(),
                    )
                    .await?;
                note = if second.failure.is_none() {
                    second
                } else {
                    note
                };
            }
        }
        // A failure is kept only once the toolchain is known to work, so that mending the toolchain mends the verdict.
        if !self.use_cache || (note.failure.is_some() && !self.has_been_proven(installed)) {
            return Ok(Artifact {
                dir: staged.files(),
                note,
                uncached: Some(staged),
            });
        }
        Ok(Artifact {
            dir: self.store.keep(key, staged, &note)?,
            note,
            uncached: None,
        })
    }

    /// Removes a build that is not cached, unless it is still in use. A large class's builds would fill the disk.
    pub(crate) fn discard(&self, program: Rc<Built>) {
        let Some(Built { key, artifact, .. }) = Rc::into_inner(program).filter(|_| !self.use_cache)
        else {
            return;
        };
        // One is the memo's.
        if Rc::strong_count(&artifact) == 2 {
            self.builds.forget(&key);
        }
        if let Some(staged) = Rc::into_inner(artifact).and_then(|artifact| artifact.uncached) {
            tokio::task::spawn_blocking(|| drop(staged));
        }
    }
}

impl Built {
    pub fn messages(&self) -> String {
        self.source.undisguise(&self.artifact.note.messages)
    }
}
