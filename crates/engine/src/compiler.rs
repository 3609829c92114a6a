//! Runs one step of a toolchain in the sandbox, and says whether it failed and whose fault that may be.

use std::fs;
use std::os::fd::AsFd;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::time::Duration;

use judge_sandbox::{Ending, RunLimits, RunRequest, SharedFolder, Stdout, StopReason};
use walkdir::WalkDir;

use crate::build::Note;
use crate::toolchain::Installed;
use crate::{Engine, files};
use judge_language::BuildSources;
use judge_model::error::{Error, FileContext, Result};
use judge_model::submission::SourceFile;
use judge_model::text::{escape_text, shorten};
use judge_model::units::Size;

const MEMORY: Size = Size::mib(2048);
const SCRATCH: Size = Size::mib(1024);
/// No verdict hangs on a compiler's exact figures.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(50);
const MESSAGE_LINES: usize = 30;
const MESSAGE_COLUMNS: usize = 200;

pub struct Step<'a> {
    pub installed: &'a Installed,
    pub source: &'a BuildSources,
    pub dir: &'a Path,
    pub prepared: Option<&'a Path>,
    pub cpu_seconds: u64,
}

impl Engine {
    pub(crate) async fn run_compiler(&self, step: &Step<'_>, words: &[String]) -> Result<Note> {
        let isolation = self.level().isolation();
        let mut shares = vec![SharedFolder::writable("program", step.dir)];
        let dir = shares[0].path_inside(isolation);
        let mut values = step.installed.values(&dir);
        let relative = |path: &String| {
            if path.starts_with(['-', '@', '+']) {
                format!("./{path}")
            } else {
                path.clone()
            }
        };
        values
            .set("main", relative(&step.source.main))
            .set("class", &step.source.class)
            .set_memory(MEMORY, MEMORY);
        values
            .set_list(
                "sources",
                step.source.compiled.iter().map(relative).collect(),
            )
            .set("seeded", dir.join(".cache").display());
        values.set_list("headers", step.source.header_folders());
        let mut seed = None;
        if let Some(prepared) = step.prepared {
            shares.push(SharedFolder::read_only("prepared", prepared));
            let inside = shares[1].path_inside(isolation);
            values.set("prepared", inside.display());
            if prepared.join(".cache").is_dir() {
                let seed = seed.insert(self.workspace.folder()?);
                mirror(
                    &prepared.join(".cache"),
                    &inside.join(".cache"),
                    seed.path(),
                )
                .writing(seed.path())?;
                shares.push(SharedFolder::writable("seeded", seed.path()));
                values.set("seeded", shares[2].path_inside(isolation).display());
            }
        }
        let cpu = Duration::from_secs(step.cpu_seconds);
        let request = RunRequest {
            command: step.installed.command(words, &values),
            env: step.installed.env(&values, true),
            toolchain: step.installed.exposed.clone(),
            shares,
            cwd: Some(dir.clone()),
            links: Vec::new(),
            limits: RunLimits {
                cpu,
                wall: cpu * 2,
                patience: cpu * 20,
                interval: SAMPLE_INTERVAL,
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
        let run = || {
            self.pool.run(
                &request,
                stdin.as_fd(),
                Stdout::WithStderr,
                std::future::pending(),
            )
        };
        let outcome = match run().await {
            Ok(outcome)
                if outcome.ending == Ending::Exited(0)
                    || !outcome.disturbed
                    || outcome.stop.is_some() =>
            {
                outcome
            }
            _ => run().await.map_err(Error::judge)?,
        };
        let messages = readable(&outcome.stderr.head, outcome.stderr.tail.is_empty(), &dir);
        let failure = match (outcome.stop, outcome.ending) {
            (None, Ending::Exited(0)) => None,
            (Some(StopReason::Memory), _) => {
                Some(format!("needs more than {MEMORY} of memory to compile"))
            }
            (Some(StopReason::Scratch), _) => {
                Some(format!("needs more than {SCRATCH} of files to compile"))
            }
            (Some(StopReason::Entries(most) | StopReason::OpenFiles(most)), _) => {
                Some(format!("needs more than {most} files to compile"))
            }
            (Some(StopReason::Cpu | StopReason::Wall), _) if outcome.waiting < cpu => {
                Some(format!("takes more than {} s to compile", step.cpu_seconds))
            }
            (None, Ending::Exited(_))
                if !messages.contains("internal compiler error")
                    && !messages.contains("Killed signal") =>
            {
                Some("does not compile".to_owned())
            }
            (stop, ending) => {
                let why = stop.map_or(format!("{ending:?}"), |stop| format!("{stop:?}"));
                return Err(Error::judge(format!(
                    "the compiler itself failed ({why})\n{messages}"
                )));
            }
        };
        Ok(Note { failure, messages })
    }
}

pub fn own_files(
    files: &std::collections::BTreeMap<String, String>,
) -> impl Iterator<Item = SourceFile> {
    files
        .iter()
        .map(|(path, text)| SourceFile::new(path, text.as_bytes()))
}

pub fn write_files(
    dir: &Path,
    files: impl Iterator<Item = SourceFile>,
    ready_to_run: bool,
) -> Result<()> {
    for file in files {
        let path = dir.join(&file.path);
        fs::create_dir_all(path.parent().unwrap_or(dir))
            .and_then(|()| fs::write(&path, &file.bytes))
            .writing(&path)?;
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
    let mut shown: Vec<String> = lines
        .by_ref()
        .take(MESSAGE_LINES)
        .map(|line| shorten(&escape_text(line), MESSAGE_COLUMNS))
        .collect();
    if lines.next().is_some() || !complete {
        shown.push("… (more messages follow)".to_owned());
    }
    shown.join("\n")
}
