//! Reads and builds the programs that come with a problem, and the files that it lays over a submission.

use std::path::Path;
use std::rc::Rc;

use crate::{BuildError, Built, Engine};
use judge_language::entry_points;
use judge_model::error::{Error, FileContext, Result};
use judge_model::names::is_junk;
use judge_model::problem::{Problem, Program};
use judge_model::submission::{SourceFile, Submission, folder, stem};
use judge_model::text::decode;

/// Any Python validator can import this.
const STRICT_INPUT: (&str, &str) = ("strict_input.py", include_str!("../assets/strict_input.py"));

impl Engine {
    pub fn load(&self, program: &Program) -> Result<Submission> {
        let files = read_files(&program.path)?;
        let entry = program.entry.iter().flat_map(|entry| {
            files
                .iter()
                .filter(move |file| file.path == *entry || stem(&file.path) == entry)
        });
        let entry_names = entry
            .chain(files.iter().filter(|_| program.path.is_file()))
            .map(|file| file.path.clone())
            .collect();
        let name = program.path.display().to_string();
        let mut submission = Submission {
            name,
            files,
            entry_names,
            language: program.language.clone(),
            repairs: Vec::new(),
        };
        let mentions = |files: &[SourceFile], path: &str| {
            files.iter().all(|file| file.path != path)
                && files
                    .iter()
                    .any(|file| decode(&file.bytes).0.contains(stem(path)))
        };
        // One neighbour may need another, so go round until nothing is added.
        let name_of = |path: &Path| {
            path.file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        while let Some(path) = program
            .beside
            .iter()
            .find(|path| mentions(&submission.files, &name_of(path)))
        {
            submission.files.push(SourceFile::new(
                name_of(path),
                std::fs::read(path).reading(path)?,
            ));
        }
        if mentions(&submission.files, STRICT_INPUT.0) {
            submission
                .files
                .push(SourceFile::new(STRICT_INPUT.0, STRICT_INPUT.1.as_bytes()));
        }
        Ok(submission)
    }

    /// Lays the files that the problem includes for the submission's language over it.
    pub fn with_included(&self, problem: &Problem, submission: &Submission) -> Result<Submission> {
        let mut merged = submission.clone();
        let language = if problem.included.is_empty() {
            None
        } else {
            Some(self.languages.prepare(submission)?.0)
        };
        let named = |name: &str| problem.included.iter().find(|(known, _)| known == name);
        let Some((language, (_, dir))) = language
            .and_then(|language| Some((language, named(&language.name).or(named("default"))?)))
        else {
            return Ok(merged);
        };
        let included = read_files(dir)?;
        let own_top = merged
            .files
            .iter()
            .map(|file| folder(&file.path))
            .min_by_key(|top| top.len())
            .unwrap_or_default()
            .to_owned();
        merged.files.iter_mut().for_each(|file| {
            file.path = file
                .path
                .strip_prefix(&own_top)
                .unwrap_or(&file.path)
                .to_owned()
        });
        merged
            .files
            .retain(|own| included.iter().all(|file| file.path != own.path));
        merged.files.extend(included.iter().cloned());
        merged.language = Some(language.name.clone());
        // An included driver is where the program starts. In Python any file could be, so only its name tells.
        let is_driver = |file: &&SourceFile| {
            included.contains(file)
                && (language.entry.is_some() || stem(&file.path).contains("main"))
        };
        let starts = entry_points(&self.languages, &merged.files)
            .into_iter()
            .filter(|(found, _)| found.name == language.name);
        let (drivers, own): (Vec<_>, Vec<_>) = starts.map(|(_, file)| file).partition(is_driver);
        let own = own.into_iter().filter(|file| !included.contains(file));
        merged.entry_names = drivers
            .into_iter()
            .chain(own)
            .take(1)
            .map(|file| file.path.clone())
            .collect();
        Ok(merged)
    }

    /// `role` names the program in errors, such as "the checker".
    pub async fn build_program(&self, program: &Program, role: &str) -> Result<Rc<Built>> {
        let build = async {
            self.build(&self.load(program)?).await.map_err(|error| {
                let message = error.explain(&format!("{role} {}", program.path.display()));
                if matches!(error, BuildError::Judge(_)) {
                    Error::judge(message)
                } else {
                    Error::check(message)
                }
            })
        };
        self.programs.get(program.clone(), Box::pin(build)).await
    }
}

/// A file, or every file in a folder. Links are followed: a package's have been checked, and a teacher's are their own.
pub fn read_files(path: &Path) -> Result<Vec<SourceFile>> {
    let walk = walkdir::WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| {
        entry.depth() == 0
            || !(is_junk(&entry.file_name().to_string_lossy()) || entry.file_name() == "target")
    }) {
        let entry = entry
            .map_err(|error| std::io::Error::from(error).kind())
            .reading(path)?;
        if entry.file_type().is_file() {
            let name = if entry.depth() == 0 {
                entry.file_name().as_ref()
            } else {
                entry.path().strip_prefix(path).unwrap_or(entry.path())
            };
            files.push(SourceFile::new(
                name.to_string_lossy(),
                std::fs::read(entry.path()).reading(entry.path())?,
            ));
        }
    }
    Ok(files)
}
