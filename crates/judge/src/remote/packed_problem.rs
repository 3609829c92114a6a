//! A problem with all its files named by hash, for workers that have no course.

use std::collections::HashMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use judge_cluster::{Bundle, BundlePart, FileSource, FileSources, Order, Shipment};
use judge_engine::{ProblemSnapshot, hash_file, read_program};
use judge_language::{CandidateSearch, Frameworks, IncludedFiles, Language, read_files};
use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::job::{CourseLanguages, HashedFile};
use judge_model::names::name_of;
use judge_model::problem::{OwnInput, PathUse, Problem};
use judge_model::submission::{SourceFile, Submission};
use judge_model::workers::Toolset;
use walkdir::WalkDir;

use crate::course_engine::{CourseEngine, JobOptions, TestResults};

/// With one name for all, a worker's cache knows a test again after it has been renamed.
const DATA_NAME: &str = "data";
const ANY_EXECUTE_BIT: u32 = 0o111;

pub struct PackedProblem {
    problem: Arc<Problem>,
    bundle: Digest,
    files: Rc<FileSources>,
    /// For its checkers and its suite.
    needs: Toolset,
}

struct Packer<'a> {
    snapshot: &'a ProblemSnapshot,
    files: FileSources,
    /// Many cases may share one data file.
    packed: HashMap<(PathBuf, PathUse), BundlePart>,
}

impl PackedProblem {
    /// Its code is read now, so that a later edit does not split the class.
    pub fn new(engine: &CourseEngine, snapshot: &ProblemSnapshot) -> Result<Self> {
        let mut problem = without_what_judging_never_reads(&snapshot.problem)?;
        let mut packer = Packer {
            snapshot,
            files: FileSources::new(),
            packed: HashMap::new(),
        };
        let mut parts = Vec::new();
        for (path, path_use) in problem.paths_mut() {
            parts.push(packer.part_at(std::mem::take(path), path_use)?);
        }
        let needs = needs_of_problem(engine, &snapshot.problem, &parts)?;
        let languages = CourseLanguages {
            course_root: PathBuf::new(),
            ..engine.language_set.settings.for_problem(&problem)
        };
        let json = serde_json::to_vec(&Bundle {
            problem,
            parts,
            languages,
        })
        .map_err(Error::judge)?;
        Ok(Self {
            problem: snapshot.problem.clone(),
            bundle: hold(&mut packer.files, &SourceFile::new("", json)).hash,
            files: Rc::new(packer.files),
            needs,
        })
    }

    /// What a worker must have. It may turn out to need more, and then another worker is tried.
    pub fn needs_with(&self, engine: &CourseEngine, submission: &Submission) -> Toolset {
        let search = CandidateSearch {
            languages: engine.languages(),
            rules: &self.problem.hand_in,
            included: &IncludedFiles::default(),
        };
        let mut needs = self.needs.clone();
        if let Ok(candidates) = search.all_in(submission) {
            needs.extend(
                candidates
                    .first()
                    .and_then(|likeliest| tool_for(likeliest.language)),
            );
        }
        needs
    }

    pub fn shipment(
        &self,
        submission: &Submission,
        needs: Toolset,
        options: &JobOptions,
        own_input: Option<&OwnInput>,
    ) -> Shipment {
        let mut own_files = FileSources::new();
        let Ok(submission) = submission
            .try_map(|file| Ok::<_, std::convert::Infallible>(hold(&mut own_files, file)));
        let order = Order {
            bundle: self.bundle,
            submission,
            tests: options.tests.clone(),
            own_input: own_input.cloned(),
            evidence: options.evidence,
            uses_cached_results: options.results == TestResults::Cached,
            sends_progress: options.progress_id.is_some(),
        };
        Shipment::new(&order, needs, own_files, self.files.clone())
    }
}

impl Packer<'_> {
    fn part_at(&mut self, path: PathBuf, path_use: PathUse) -> Result<BundlePart> {
        let key = (path, path_use);
        if let Some(known) = self.packed.get(&key) {
            return Ok(known.clone());
        }
        let part = match path_use {
            PathUse::Code => self.code_at(&key.0)?,
            PathUse::Data => self.data_at(&key.0)?,
        };
        self.packed.insert(key, part.clone());
        Ok(part)
    }

    fn code_at(&mut self, path: &Path) -> Result<BundlePart> {
        let name = name_of(path);
        let mut files = Vec::new();
        // A suite that is a shell line need not have a folder.
        if path.exists() {
            files = read_files(path)?;
        }
        if path.is_dir() {
            files.insert(0, SourceFile::new("", Vec::new()));
            for file in &mut files {
                file.path = format!("{name}/{}", file.path);
            }
        }
        Ok(BundlePart {
            origin: Some(path.to_owned()),
            executables: Vec::new(),
            name,
            files: files
                .iter()
                .map(|file| hold(&mut self.files, file))
                .collect(),
        })
    }

    fn data_at(&mut self, top: &Path) -> Result<BundlePart> {
        let (mut files, mut executables) = (Vec::new(), Vec::new());
        for entry in WalkDir::new(top).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(Error::input)?;
            let inside = entry.path().strip_prefix(top).unwrap_or(entry.path());
            let path = Path::new(DATA_NAME).join(inside).display().to_string();
            let path = path.trim_end_matches('/');
            let mode = std::fs::metadata(entry.path())
                .reading(entry.path())?
                .permissions()
                .mode();
            if entry.file_type().is_file() && mode & ANY_EXECUTE_BIT != 0 {
                executables.push(path.to_owned());
            }
            files.push(if entry.file_type().is_dir() {
                HashedFile::of(&SourceFile::new(format!("{path}/"), Vec::new()))
            } else {
                HashedFile {
                    path: path.to_owned(),
                    hash: self.offer(entry.path())?,
                }
            });
        }
        Ok(BundlePart {
            origin: None,
            name: DATA_NAME.to_owned(),
            files,
            executables,
        })
    }

    fn offer(&mut self, path: &Path) -> Result<Digest> {
        let hash = match self.snapshot.hashes.get(path) {
            Some(known) => *known,
            None => hash_file(path)?,
        };
        self.files
            .entry(hash)
            .or_insert(FileSource::OnDisk(path.to_owned()));
        Ok(hash)
    }
}

fn hold(files: &mut FileSources, file: &SourceFile) -> HashedFile {
    let hashed = HashedFile::of(file);
    files.insert(hashed.hash, FileSource::Held(file.bytes.clone()));
    hashed
}

/// A checker's neighbours may be solutions.
fn without_what_judging_never_reads(problem: &Problem) -> Result<Problem> {
    let mut problem = problem.clone();
    for checker in problem.checkers.iter_mut().chain(&mut problem.interactor) {
        let needed = read_program(&checker.program)?.files;
        checker
            .program
            .beside
            .retain(|path| needed.iter().any(|file| file.path == name_of(path)));
    }
    for test in &mut problem.tests {
        test.generator_call = None;
    }
    Ok(problem)
}

fn needs_of_problem(
    engine: &CourseEngine,
    problem: &Problem,
    parts: &[BundlePart],
) -> Result<Toolset> {
    let mut needs = Toolset::new();
    for checker in problem.checkers_and_interactor() {
        // One that is no program is for the worker to report.
        if let Ok(plan) = engine.first_plan(&read_program(&checker.program)?) {
            needs.extend(tool_for(plan.language));
        }
    }
    if let Some(suite) = &problem.suite
        && suite.files.command.is_none()
    {
        let framework = Frameworks::built_in().named(&suite.files.framework)?;
        needs.extend(tool_for(engine.languages().named(&framework.language)?));
        let mut files = parts.iter().flat_map(|part| &part.files);
        if !files.any(|file| framework.is_own_file(&file.path)) {
            needs.insert(framework.name.clone());
        }
    }
    Ok(needs)
}

/// A worker cannot say beforehand whether it has what the teacher's own commands need. An executable needs nothing.
fn tool_for(language: &Language) -> Option<String> {
    let is_offered = !language.has_teachers_command && !language.extensions.is_empty();
    is_offered.then(|| language.name.clone())
}
