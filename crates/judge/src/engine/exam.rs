//! A problem that is ready to judge with, and the loading of its own programs.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tokio::sync::OnceCell;

use super::{Built, Engine, offload};
use crate::compare::TestFile;
use crate::model::digest::Digest;
use crate::model::error::{Error, FileContext, Result};
use crate::model::names::is_litter;
use crate::model::problem::{Problem, Program, Referee};
use crate::model::submission::{SourceFile, Submission, hashes, stem};
use crate::store::hash_file;

/// Any Python validator can import this.
pub const STRICT_INPUT: (&str, &str) = ("strict_input.py", include_str!("../../assets/strict_input.py"));

pub struct Exam {
    pub problem: Problem,
    referees: OnceCell<Result<Referees>>,
    digests: OnceCell<Result<Vec<Digest>>>,
}

pub struct Referees {
    pub checkers: Vec<(Referee, Rc<Built>)>,
    pub interactor: Option<(Referee, Rc<Built>)>,
}

impl Exam {
    pub fn new(problem: Problem) -> Self {
        Self { problem, referees: OnceCell::new(), digests: OnceCell::new() }
    }
}

impl Engine {
    pub fn load(&self, program: &Program) -> Result<Submission> {
        let files = read_files(&program.path)?;
        let entry = program
            .entry
            .iter()
            .flat_map(|entry| files.iter().filter(move |file| file.path == *entry || stem(&file.path) == entry));
        let entry_names =
            entry.chain(files.iter().filter(|_| program.path.is_file())).map(|file| file.path.clone()).collect();
        let name = program.path.display().to_string();
        let mut submission =
            Submission { name, files, entry_names, language: program.language.clone(), repairs: Vec::new() };
        let mentions = |files: &[SourceFile], path: &str| {
            let wanted = stem(path).as_bytes();
            files.iter().all(|file| file.path != path)
                && files.iter().any(|file| memchr::memmem::find(&file.bytes, wanted).is_some())
        };
        // One neighbour may need another, so go round until nothing is added.
        let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        while let Some(path) = program.beside.iter().find(|path| mentions(&submission.files, &name_of(path))) {
            submission.files.push(SourceFile::new(name_of(path), std::fs::read(path).reading(path)?));
        }
        if mentions(&submission.files, STRICT_INPUT.0) {
            submission.files.push(SourceFile::new(STRICT_INPUT.0, STRICT_INPUT.1.as_bytes()));
        }
        Ok(submission)
    }

    /// Lays the files that the problem includes for the submission's language over it.
    pub fn with_included(&self, problem: &Problem, submission: &Submission) -> Result<Submission> {
        let mut merged = submission.clone();
        let language = if problem.included.is_empty() { None } else { Some(self.languages.prepare(submission)?.0) };
        let folder = |name: &str| problem.included.iter().find(|(known, _)| known == name);
        let Some((language, (_, dir))) =
            language.and_then(|language| Some((language, folder(&language.name).or(folder("default"))?)))
        else {
            return Ok(merged);
        };
        let included = read_files(dir)?;
        let own_top = merged
            .files
            .iter()
            .map(|file| crate::model::submission::folder(&file.path))
            .min_by_key(|top| top.len())
            .unwrap_or_default()
            .to_owned();
        merged
            .files
            .iter_mut()
            .for_each(|file| file.path = file.path.strip_prefix(&own_top).unwrap_or(&file.path).to_owned());
        merged.files.retain(|own| included.iter().all(|file| file.path != own.path));
        merged.files.extend(included.iter().cloned());
        merged.language = Some(language.name.clone());
        // An included driver is where the program starts. In Python any file could be, so only its name tells.
        let is_driver = |file: &&SourceFile| {
            included.contains(file) && (language.entry.is_some() || stem(&file.path).contains("main"))
        };
        let starts = crate::language::entry_points(&self.languages, &merged.files)
            .into_iter()
            .filter(|(found, _)| found.name == language.name);
        let (drivers, own): (Vec<_>, Vec<_>) = starts.map(|(_, file)| file).partition(is_driver);
        let own = own.into_iter().filter(|file| !included.contains(file));
        merged.entry_names = drivers.into_iter().chain(own).take(1).map(|file| file.path.clone()).collect();
        Ok(merged)
    }

    /// Keeps a file that is costly to make, such as a generated test, in the cache.
    pub async fn cached_file(&self, key: Digest, make: impl Future<Output = Result<File>>) -> Result<PathBuf> {
        if let Some((dir, ())) = self.store.artifact(key) {
            return Ok(dir.join("file"));
        }
        let (content, staged) = (make.await?, self.store.stage()?);
        super::files::write_copy(TestFile::new(content, true), &staged.files().join("file")).await?;
        Ok(self.store.keep(key, staged, &())?.join("file"))
    }

    /// `role` names the program in errors, such as "the checker".
    pub async fn build_program(&self, program: &Program, role: &str) -> Result<Rc<Built>> {
        let build = async {
            self.build(&self.load(program)?).await.map_err(|error| {
                let message = error.explain(&format!("{role} {}", program.path.display()));
                if matches!(error, super::BuildError::Judge(_)) { Error::judge(message) } else { Error::check(message) }
            })
        };
        self.programs.get(program.clone(), Box::pin(build)).await
    }

    pub async fn build_referees(&self, exam: &Exam) -> Result<()> {
        self.referees(exam).await.map(drop)
    }

    pub(super) async fn referees<'a>(&self, exam: &'a Exam) -> Result<&'a Referees> {
        let build = async {
            let mut referees = Referees { checkers: Vec::new(), interactor: None };
            for checker in &exam.problem.checkers {
                referees.checkers.push((checker.clone(), self.build_program(&checker.program, "the checker").await?));
            }
            if let Some(interactor) = &exam.problem.interactor {
                referees.interactor =
                    Some((interactor.clone(), self.build_program(&interactor.program, "the interactor").await?));
            }
            Ok(referees)
        };
        exam.referees.get_or_init(|| Box::pin(build)).await.as_ref().map_err(Error::clone)
    }

    /// For each test, a hash of everything on the problem's side that can change its result, limits aside.
    pub(super) async fn digests<'a>(&self, exam: &'a Exam) -> Result<&'a [Digest]> {
        let compute = async {
            let Referees { checkers, interactor } = self.referees(exam).await?;
            let judges = checkers
                .iter()
                .chain(interactor)
                .map(|(referee, built)| (referee.convention, referee.part_scores, built.key));
            let common =
                (judges.collect::<Vec<_>>(), interactor.is_some(), exam.problem.raw_tests, exam.problem.helper_time);
            let (common, tests) = (
                Digest::of(&(common, &exam.problem.input_file, &exam.problem.output_file)),
                exam.problem.tests.clone(),
            );
            let digest = move |test: &crate::model::problem::Test| {
                let answer = test.answer.as_deref().map(hash_file).transpose()?;
                let files = test.files.as_deref().map(read_files).transpose()?.unwrap_or_default();
                let files = hashes(&files);
                Ok(Digest::of(&(
                    common,
                    hash_file(&test.input)?,
                    answer,
                    test.comparison,
                    &test.referee_args,
                    &test.args,
                    files,
                    test.full_score,
                )))
            };
            offload(true, move || tests.iter().map(digest).collect()).await
        };
        exam.digests.get_or_init(|| Box::pin(compute)).await.as_deref().map_err(Error::clone)
    }
}

/// A file, or every file in a folder. Links are followed: a package's have been checked, and a teacher's are their own.
fn read_files(path: &Path) -> Result<Vec<SourceFile>> {
    let walk = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| {
        entry.depth() == 0 || !(is_litter(&entry.file_name().to_string_lossy()) || entry.file_name() == "target")
    }) {
        let entry = entry.map_err(|error| std::io::Error::from(error).kind()).reading(path)?;
        if entry.file_type().is_file() {
            let name = if entry.depth() == 0 {
                entry.file_name().as_ref()
            } else {
                entry.path().strip_prefix(path).unwrap_or(entry.path())
            };
            files.push(SourceFile::new(name.to_string_lossy(), std::fs::read(entry.path()).reading(entry.path())?));
        }
    }
    Ok(files)
}
