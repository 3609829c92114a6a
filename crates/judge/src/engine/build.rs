//! Turns a submission into a program, once for each distinct source.

use std::fs;
use std::os::fd::AsFd;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use judge_sandbox::{Ending, Limits, Request, Share, Stdout, Stop};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::toolchain::Installed;
use super::{Engine, files};
use crate::language::Source;
use crate::model::digest::Digest;
use crate::model::error::{Error, FileContext, Result};
use crate::model::submission::{SourceFile, Submission};
use crate::model::text::{printable, shorten};
use crate::model::units::Size;

const CPU_SECONDS: u64 = 30;
/// Preparing Go's standard library is the longest.
const PREPARE_CPU_SECONDS: u64 = 300;
const MEMORY: Size = Size::mib(2048);
const SCRATCH: Size = Size::mib(1024);
const MESSAGE_LINES: usize = 30;
const MESSAGE_COLUMNS: usize = 200;

/// A program that is ready to run.
pub struct Built {
    pub(super) installed: Rc<Installed>,
    pub(super) source: Source,
    pub(super) artifact: Rc<Artifact>,
    pub(super) key: Digest,
}

pub struct Artifact {
    pub dir: PathBuf,
    pub note: Note,
}

#[derive(Clone, Serialize, Deserialize)]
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

impl BuildError {
    pub fn explain(&self, what: &str) -> String {
        match self {
            Self::Compile { reason, messages } => format!("{what} {reason}\n{messages}").trim_end().to_owned(),
            Self::Judge(reason) => format!("{what} cannot be built: {reason}"),
        }
    }
}

pub fn key(installed: &Installed, source: &Source) -> Digest {
    Digest::of(&(installed.key, source.manifest()))
}

impl Engine {
    pub async fn build(&self, submission: &Submission) -> Result<Rc<Built>, BuildError> {
        let (language, source) =
            self.languages.prepare(submission).map_err(|error| BuildError::Judge(error.to_string()))?;
        self.build_source(self.installed(language).await.map_err(BuildError::Judge)?, source).await
    }

    pub(super) async fn build_source(&self, installed: Rc<Installed>, source: Source) -> Result<Rc<Built>, BuildError> {
        let built = self.build_unproven(installed, source).await.map_err(BuildError::Judge)?;
        let Note { failure: Some(reason), messages } = built.artifact.note.clone() else { return Ok(Rc::new(built)) };
        self.prove(&built.installed).await.map_err(BuildError::Judge)?;
        match built.source.needs_newer(&built.installed.recipe, &messages) {
            Some(remedy) => Err(BuildError::Judge(format!("{remedy}\n{messages}"))),
            None => Err(BuildError::Compile { reason, messages: built.messages() }),
        }
    }

    /// A failure is in the note. Whose fault it was is not yet known.
    pub(super) async fn build_unproven(&self, installed: Rc<Installed>, source: Source) -> Result<Built, String> {
        let key = key(&installed, &source);
        let make = async {
            match self.store.artifact::<Note>(key) {
                Some((dir, note)) if note.failure.is_none() || self.has_been_proven(&installed) => {
                    Ok(Rc::new(Artifact { dir, note }))
                }
                _ => Box::pin(self.compile(key, &installed, &source))
                    .await
                    .map(Rc::new)
                    .map_err(|error| error.to_string()),
            }
        };
        let artifact = self.builds.get(key, make).await?;
        Ok(Built { installed, source, artifact, key })
    }

    async fn compile(&self, key: Digest, installed: &Installed, source: &Source) -> Result<Artifact> {
        let recipe = &installed.recipe;
        let prepared = self.prepared(installed, source).await;
        let staged = self.store.stage()?;
        write_files(
            &staged.files(),
            source.files.iter().cloned().chain(own_files(&recipe.files)),
            recipe.compile.0.is_empty(),
        )?;
        let mut note = Note { failure: None, messages: String::new() };
        if !recipe.compile.0.is_empty() {
            let step =
                Step { installed, source, dir: &staged.files(), prepared: prepared.as_deref(), cpu: CPU_SECONDS };
            note = self.run_compiler(&step, &recipe.compile.0).await?;
            if let Some(retry) = recipe
                .retry
                .as_ref()
                .filter(|retry| note.failure.is_some() && retry.when.regex().is_match(&note.messages))
            {
                let swap = |word: &String| if *word == retry.replace { retry.with.clone() } else { word.clone() };
                let second = self.run_compiler(&step, &recipe.compile.0.iter().map(swap).collect::<Vec<_>>()).await?;
                note = if second.failure.is_none() { second } else { note };
            }
        }
        // A failure is kept only once the toolchain is known to work, so that mending the toolchain mends the verdict.
        if note.failure.is_some() && !self.has_been_proven(installed) {
            return Ok(Artifact { dir: PathBuf::new(), note });
        }
        Ok(Artifact { dir: self.store.keep(key, staged, &note)?, note })
    }

    /// Without it builds are only slower, so a failure is passed over.
    async fn prepared(&self, installed: &Installed, source: &Source) -> Option<PathBuf> {
        let prepare = installed.recipe.prepare.as_ref()?;
        if prepare.when.as_ref().is_some_and(|when| !source.texts().any(|text| when.regex().is_match(&text))) {
            return None;
        }
        let key = Digest::of(&(installed.key, "prepared"));
        let make = async {
            if let Some((dir, note)) = self.store.artifact(key) {
                return Ok(Artifact { dir, note });
            }
            let staged = self.store.stage()?;
            write_files(&staged.files(), own_files(&prepare.files), false)?;
            let step = Step {
                installed,
                source: &Source::default(),
                dir: &staged.files(),
                prepared: None,
                cpu: PREPARE_CPU_SECONDS,
            };
            let note = self.run_compiler(&step, &prepare.command.0).await?;
            Result::Ok(Artifact { dir: self.store.keep(key, staged, &note)?, note })
        };
        let make = async { make.await.map(Rc::new).map_err(|error: Error| error.to_string()) };
        let artifact = self.builds.get(key, make).await.ok()?;
        artifact.note.failure.is_none().then(|| artifact.dir.clone())
    }

    async fn run_compiler(&self, step: &Step<'_>, words: &[String]) -> Result<Note> {
        let isolation = self.level().isolation();
        let mut shares = vec![Share::writable("program", step.dir)];
        let dir = shares[0].path_inside(isolation);
        let mut values = step.installed.values(&dir);
        let relative =
            |path: &String| if path.starts_with(['-', '@', '+']) { format!("./{path}") } else { path.clone() };
        values.set("main", relative(&step.source.main)).set("class", &step.source.class).set_memory(MEMORY, MEMORY);
        values
            .set_list("sources", step.source.compiled.iter().map(relative).collect())
            .set("seeded", dir.join(".cache").display());
        values.set_list("headers", step.source.header_folders());
        let seed = self.workspace.folder()?;
        if let Some(prepared) = step.prepared {
            shares.push(Share::read_only("prepared", prepared));
            let inside = shares[1].path_inside(isolation);
            values.set("prepared", inside.display());
            if prepared.join(".cache").is_dir() {
                mirror(&prepared.join(".cache"), &inside.join(".cache"), seed.path()).writing(seed.path())?;
                shares.push(Share::writable("seeded", seed.path()));
                values.set("seeded", shares[2].path_inside(isolation).display());
            }
        }
        let cpu = Duration::from_secs(step.cpu);
        let request = Request {
            command: step.installed.command(words, &values),
            env: step.installed.env(&values, true),
            toolchain: step.installed.exposed.clone(),
            shares,
            cwd: Some(dir.clone()),
            links: Vec::new(),
            limits: Limits {
                cpu,
                wall: cpu * 2,
                patience: cpu * 20,
                memory_bytes: MEMORY.0,
                stack_bytes: Size::mib(64).0,
                output_bytes: 0,
                scratch_bytes: SCRATCH.0,
                tasks: 512,
                open_files: 1024,
            },
        };
        let _turn = self.pool.turn().await;
        let stdin = files::sealed(&mut std::io::empty()).writing(step.dir)?;
        let run = || self.pool.run(request.clone(), stdin.as_fd(), Stdout::WithStderr, std::future::pending());
        let outcome = match run().await {
            Ok(outcome) if outcome.ending == Ending::Exited(0) || !outcome.disturbed || outcome.stop.is_some() => {
                outcome
            }
            _ => run().await.map_err(Error::judge)?,
        };
        let messages = readable(&outcome.stderr.head, outcome.stderr.tail.is_empty(), &dir);
        let failure = match (outcome.stop, outcome.ending) {
            (None, Ending::Exited(0)) => None,
            (Some(Stop::Memory), _) => Some(format!("needs more than {MEMORY} of memory to compile")),
            (Some(Stop::Scratch), _) => Some(format!("needs more than {SCRATCH} of files to compile")),
            (Some(Stop::Cpu | Stop::Wall), _) if outcome.waiting < cpu => {
                Some(format!("takes more than {} s to compile", step.cpu))
            }
            (None, Ending::Exited(_))
                if !messages.contains("internal compiler error") && !messages.contains("Killed signal") =>
            {
                Some("does not compile".to_owned())
            }
            (stop, ending) => {
                let why = stop.map_or(format!("{ending:?}"), |stop| format!("{stop:?}"));
                return Err(Error::judge(format!("the compiler itself failed ({why})\n{messages}")));
            }
        };
        Ok(Note { failure, messages })
    }
}

struct Step<'a> {
    installed: &'a Installed,
    source: &'a Source,
    dir: &'a Path,
    prepared: Option<&'a Path>,
    cpu: u64,
}

fn own_files(files: &std::collections::BTreeMap<String, String>) -> impl Iterator<Item = SourceFile> {
    files.iter().map(|(path, text)| SourceFile::new(path, text.as_bytes()))
}

fn write_files(dir: &Path, files: impl Iterator<Item = SourceFile>, ready_to_run: bool) -> Result<()> {
    for file in files {
        let path = dir.join(&file.path);
        fs::create_dir_all(path.parent().unwrap_or(dir)).and_then(|()| fs::write(&path, &file.bytes)).writing(&path)?;
        if ready_to_run || file.bytes.starts_with(b"#!") {
            fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).writing(&path)?;
        }
    }
    Ok(())
}

/// Fills `copy` with links to the files of `original`, which a build sees at `inside` and cannot change.
fn mirror(original: &Path, inside: &Path, copy: &Path) -> std::io::Result<()> {
    for entry in WalkDir::new(original).min_depth(2) {
        let entry = entry?;
        let relative = entry.path().strip_prefix(original).unwrap_or(entry.path());
        if entry.file_type().is_file() {
            fs::create_dir_all(copy.join(relative.parent().unwrap_or(relative)))?;
            symlink(inside.join(relative), copy.join(relative))?;
        }
    }
    Ok(())
}

fn readable(bytes: &[u8], complete: bool, dir: &Path) -> String {
    let text = String::from_utf8_lossy(bytes).replace(&format!("{}/", dir.display()), "");
    let mut lines = text.trim_end().lines();
    let mut shown: Vec<String> =
        lines.by_ref().take(MESSAGE_LINES).map(|line| shorten(&printable(line), MESSAGE_COLUMNS)).collect();
    if lines.next().is_some() || !complete {
        shown.push("… (more messages follow)".to_owned());
    }
    shown.join("\n")
}

impl Built {
    pub fn messages(&self) -> String {
        self.source.undisguise(&self.artifact.note.messages)
    }
}
