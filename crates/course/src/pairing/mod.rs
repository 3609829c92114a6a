//! Pairs the inputs and answers in a folder, under any of the common naming conventions.

mod file_names;

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use self::file_names::{TestFileRole, classify};
pub(crate) use self::file_names::{is_input, is_note};
use judge_model::error::{Error, FileContext, Result};
use judge_model::names::{is_junk, natural_order};
use judge_model::problem::Test;
use judge_model::submission::{file_name, folder};

/// What a folder of tests holds.
#[derive(Default)]
pub(crate) struct PairedFiles {
    /// A test for each input, with its answer if it has one. They are not yet in the order that `sort_tests` gives.
    pub tests: Vec<Test>,
    pub lone_answers: Vec<LoneAnswer>,
    /// Files that look like neither inputs, answers nor notes.
    pub strays: Vec<PathBuf>,
}

/// An answer that has no input.
pub(crate) struct LoneAnswer {
    pub test_name: String,
    pub path: PathBuf,
}

/// The files that were found under one test's name.
#[derive(Default)]
struct FilesOfTest {
    input: Option<PathBuf>,
    answers_by_rank: BTreeMap<usize, PathBuf>,
}

/// Every file in the folder and below it, without junk.
pub(crate) fn files_below(top: &Path) -> Result<Vec<DirEntry>> {
    let mut files = Vec::new();
    for entry in walk_without_junk(top) {
        files.extend(file_of(entry, top)?);
    }
    Ok(files)
}

/// `data` holds the files that are no tests, whatever they are called.
pub(crate) fn pair_files_except(top: &Path, data: &HashSet<&Path>) -> Result<PairedFiles> {
    let mut paired = PairedFiles::default();
    let mut files_by_test: BTreeMap<String, FilesOfTest> = BTreeMap::new();
    for file in files_below(top)? {
        if data.contains(file.path()) {
            continue;
        }
        let relative = file.path().strip_prefix(top).unwrap_or(file.path());
        let relative = relative.to_string_lossy();
        if let Some((role, test_name)) = classify(&relative) {
            let files = files_by_test.entry(test_name.clone()).or_default();
            files.add(&file, role, &test_name)?;
        } else if !is_note(&relative) {
            paired.strays.push(file.into_path());
        }
    }
    for (test_name, files) in files_by_test {
        paired.add(test_name, files);
    }
    paired.pair_names_that_differ_in_case();
    Ok(paired)
}

pub(crate) fn stray_warning(stray: &Path) -> String {
    format!("{} is neither an input nor an answer", stray.display())
}

/// Whether a test of this name is one that students may see.
pub(crate) fn is_sample(test_name: &str) -> bool {
    if let Some((group, _)) = test_name.split_once('/')
        && matches!(group.to_lowercase().as_str(), "sample" | "samples")
    {
        return true;
    }
    // SoftUni's samples, which it calls "zero tests", have names such as `test.000.001`.
    file_name(test_name).contains(".000.")
}

/// Samples first, then natural order. The cases of a `cases.toml` keep their order, and come first in their folder.
pub(crate) fn sort_tests(tests: &mut [Test]) {
    tests.sort_by(|left, right| {
        if left.sample == right.sample {
            natural_order(name_for_sorting(left), name_for_sorting(right))
        } else {
            right.sample.cmp(&left.sample)
        }
    });
}

fn name_for_sorting(test: &Test) -> &str {
    match test.case {
        Some(_) => folder(&test.name),
        None => &test.name,
    }
}

fn walk_without_junk(top: &Path) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
    WalkDir::new(top)
        .follow_links(true)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_junk_name(entry.file_name()))
}

fn is_junk_name(name: &OsStr) -> bool {
    is_junk(&name.to_string_lossy())
}

/// The file that a step of the walk has found, or `None` if the step found a folder or junk.
fn file_of(step: Result<DirEntry, walkdir::Error>, top: &Path) -> Result<Option<DirEntry>> {
    let error = match step {
        Ok(entry) if entry.file_type().is_dir() => return Ok(None),
        Ok(entry) => return Ok(Some(entry)),
        Err(error) => error,
    };
    let path = error.path().unwrap_or(top).to_owned();
    // An editor's lock file may be a broken link, which fails before the walk can leave it out.
    if path.file_name().is_some_and(is_junk_name) {
        return Ok(None);
    }
    Err(io::Error::from(error).kind()).reading(&path)
}

impl FilesOfTest {
    fn add(&mut self, file: &DirEntry, role: TestFileRole, test_name: &str) -> Result<()> {
        let path = file.path();
        if !file.file_type().is_file() {
            return Err(Error::in_file(path, "is not a plain file").help("replace it with one"));
        }
        let earlier = match role {
            TestFileRole::Input => self.input.replace(path.to_owned()),
            TestFileRole::Answer(rank) => self.answers_by_rank.insert(rank, path.to_owned()),
        };
        if let Some(earlier) = earlier {
            let earlier = earlier.display();
            let message = format!("it and {earlier} are the same file of the test `{test_name}`");
            return Err(Error::in_file(path, message).help("remove or rename one of them"));
        }
        Ok(())
    }
}

impl PairedFiles {
    /// Adds a test with its best-ranked answer, or a lone answer if there is no input.
    fn add(&mut self, test_name: String, files: FilesOfTest) {
        let answer = files.answers_by_rank.into_values().next();
        if let Some(input) = files.input {
            self.tests.push(Test {
                sample: is_sample(&test_name),
                name: test_name,
                input,
                answer,
                ..Test::default()
            });
        } else if let Some(path) = answer {
            self.lone_answers.push(LoneAnswer { test_name, path });
        }
    }

    /// `a.in` and `A.in` are two tests, but `Big.in` takes `big.out` if it has no other answer.
    fn pair_names_that_differ_in_case(&mut self) {
        for answer in std::mem::take(&mut self.lone_answers) {
            match self.tests.iter_mut().find(|test| answer.suits(test)) {
                Some(test) => test.answer = Some(answer.path),
                None => self.lone_answers.push(answer),
            }
        }
    }
}

impl LoneAnswer {
    /// Whether the test lacks an answer, and has the name of this answer's test apart from letter case.
    fn suits(&self, test: &Test) -> bool {
        test.answer.is_none() && test.name.eq_ignore_ascii_case(&self.test_name)
    }

    pub(crate) fn error(&self) -> Error {
        let name = file_name(&self.test_name);
        Error::in_file(&self.path, "this answer has no input")
            .help(format!("add {name}.in, or remove the answer"))
    }
}
