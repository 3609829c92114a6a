//! `[checks.style]`: runs the teacher's command on a copy of the student's sources, confined like a compiler.

use std::fs;
use std::path::Path;
use std::time::Duration;

use judge_language::{BuildSources, Language};
use judge_model::checks::{CheckFinding, StyleCommand};
use judge_model::digest::Digest;
use judge_model::encoding::decode_as;
use judge_model::error::FileContext;
use judge_model::evidence::Excerpt;
use judge_model::fault::{CheckObstacle, Fault};
use judge_model::judgement::CompileFailure;
use judge_model::submission::{SourceFile, hashes, shared_folder};

use super::{CheckOutcome, TestedWork, not_made};
use crate::build::{CompileStep, CompilerReport, InstalledToolchain, write_file};

const CPU_LIMIT: Duration = Duration::from_secs(30);
const SCRIPT_NAME: &str = ".style.sh";
const SOURCES_PLACEHOLDER: &str = "{sources}";
/// From here on, a shell's exit code says that a program could not start, or was killed.
const FIRST_SHELL_FAILURE: i32 = 126;
/// What the shell or Python says when the tool itself is missing or broken.
const BREAKDOWNS: [&str; 3] = [
    ": not found",
    ": No module named",
    "Traceback (most recent call last)",
];

pub async fn check(work: &TestedWork<'_>, command: &StyleCommand) -> Result<CheckOutcome, Fault> {
    let scripts: Vec<&Path> = command
        .files
        .iter()
        .map(|(_, path)| path.as_path())
        .collect();
    let tools = Language::for_shell_line(&command.run, &scripts, &work.job.languages.course_root)
        .map_err(|name| not_made("style", CheckObstacle::ToolMissing(name)))?;
    let toolchain = work
        .engine
        .builder
        .toolchains
        .find(&work.set, &tools)
        .await?;
    let sources = BuildSources::of_files(files_for(work, command)?);

    let cache = &work.engine.cache;
    let key = Digest::of(&("style", toolchain.key, hashes(&sources.files)));
    let mut known = None;
    if work.job.problem_hashes.is_some() {
        known = cache.fact::<CompilerReport>(key);
    }
    let is_fresh = known.is_none();
    let report = match known {
        Some(report) => report,
        None => run(work, &toolchain, &sources).await?,
    };
    let finding = finding_in(&report, &work.files.own)?;
    if is_fresh {
        cache.remember(key, &report);
    }
    let lines = report.messages.lines().map(str::to_owned).collect();
    Ok(CheckOutcome {
        finding,
        output: Excerpt { lines, cut: false },
        is_fresh,
    })
}

/// The student's sources, the teacher's files, and the line as a script.
fn files_for(work: &TestedWork<'_>, command: &StyleCommand) -> Result<Vec<SourceFile>, Fault> {
    let mut files = Vec::new();
    for (name, path) in &command.files {
        let mut file = SourceFile::new(name, fs::read(path).reading(path)?);
        if !file.is_native_executable() && !file.text().contains('\0') {
            file.bytes = plain_text(&file.text()).into();
        }
        files.push(file);
    }
    let top = shared_folder(work.files.own.iter().map(|file| file.path.as_str()));
    let mut names = Vec::new();
    for file in &work.files.own {
        let name = free_name(&file.path[top.len()..], &files);
        let text = match work.job.hand_in.encoding {
            Some(stated) if str::from_utf8(&file.bytes).is_err() => {
                decode_as(&file.bytes, stated.0).text
            }
            _ => file.text(),
        };
        files.push(SourceFile::new(&name, plain_text(&text)));
        names.push(name);
    }
    let line = command.run.replace(SOURCES_PLACEHOLDER, &names.join(" "));
    files.push(SourceFile::new(SCRIPT_NAME, line.into_bytes()));
    Ok(files)
}

/// Nobody loses points for the way that a file was saved.
fn plain_text(text: &str) -> Vec<u8> {
    text.replace("\r\n", "\n").into_bytes()
}

/// A path that means nothing to a shell or as an option, whatever quotes it stands in, and that no other file has.
fn free_name(path: &str, taken: &[SourceFile]) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-./".contains(letter);
    let mut name = path.replace(|letter| !is_plain(letter), "_");
    while name.starts_with(['-', '.']) || taken.iter().any(|file| file.path == name) {
        name.insert(0, '_');
    }
    name
}

async fn run(
    work: &TestedWork<'_>,
    toolchain: &InstalledToolchain,
    sources: &BuildSources,
) -> Result<CompilerReport, Fault> {
    let folder = work.engine.workspace.new_folder()?;
    for file in &sources.files {
        write_file(&folder.path().join(&file.path), &file.bytes)?;
    }
    let step = CompileStep {
        toolchain,
        command: &["sh".to_owned(), SCRIPT_NAME.to_owned()],
        sources,
        folder: folder.path(),
        prepared: None,
        cpu_limit: CPU_LIMIT,
    };
    work.engine.builder.builds.compiler.run(&step).await
}

/// It is a fault if the command gave no opinion of the sources.
fn finding_in(
    report: &CompilerReport,
    sources: &[SourceFile],
) -> Result<Option<CheckFinding>, Fault> {
    // A tool may quote the student's own words.
    let has_broken_down = BREAKDOWNS.iter().any(|words| {
        report.messages.contains(words) && !sources.iter().any(|file| file.text().contains(words))
    });
    match (&report.failure, report.exit_code) {
        (None, _) if !has_broken_down => Ok(None),
        (Some(CompileFailure::Rejected), Some(exit_code))
            if !has_broken_down && exit_code < FIRST_SHELL_FAILURE =>
        {
            Ok(Some(CheckFinding::Style { exit_code }))
        }
        _ => Err(not_made(
            "style",
            CheckObstacle::CommandBroken(report.messages.clone()),
        )),
    }
}
