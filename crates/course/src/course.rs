//! A course: its folder, its settings, and its problems by id or by path.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::discovery::{self, MAX_DEPTH};
use crate::files::shorten;
use crate::listing::Listing;
use crate::package::{self, is_archive};
use crate::{check_settings, flag_names, formats, native, plain, toml_file};
use judge_model::error::{Error, FileContext, Result};
use judge_model::job::CourseLanguages;
use judge_model::names::{is_problem_path, suggest};
use judge_model::package::ProblemPackage;
use judge_model::settings::CourseSettings;
use judge_model::submission::file_name;

pub const SETTINGS_FILE: &str = "judge.toml";
const PROBLEMS_FOLDER: &str = "problems";

pub struct Course {
    /// The course's folder, as a canonical path.
    pub root: PathBuf,
    pub settings: CourseSettings,
    /// The zipped problems that have been read. Their files are kept for as long as the course is open.
    unpacked: RefCell<Vec<UnpackedZip>>,
}

struct UnpackedZip {
    zip: PathBuf,
    folder: TempDir,
}

impl Course {
    /// Opens the course around the current folder. If that has no `judge.toml` and `problem` is a path, it opens the
    /// course around that path.
    pub fn find(problem: Option<&str>) -> Result<Self> {
        Self::open(&Self::find_folder(problem)?)
    }

    /// The folder that `find` would open, even if its settings cannot be read.
    pub fn find_folder(problem: Option<&str>) -> Result<PathBuf> {
        let here = std::env::current_dir().reading(Path::new("."))?;
        Ok(find_root(&here, problem))
    }

    pub fn open(root: &Path) -> Result<Self> {
        let settings = match toml_file::find(root, SETTINGS_FILE)? {
            Some(file) => toml_file::read(&file)?,
            None => CourseSettings::default(),
        };
        Ok(Self {
            root: root.canonicalize().reading(root)?,
            settings,
            unpacked: RefCell::default(),
        })
    }

    /// Otherwise this is just the folder that the command was run in.
    pub fn is_set_up(&self) -> bool {
        self.root.join(SETTINGS_FILE).exists() || self.problems_dir().is_dir()
    }

    pub fn problems_dir(&self) -> PathBuf {
        shorten(&self.root.join(PROBLEMS_FOLDER))
    }

    /// The folder for a new problem. `name` is an id, or a path under `problems/` that ends in one.
    pub fn place_for(&self, name: &str) -> Result<PathBuf> {
        check_new_name(name)?;
        let dir = self.problems_dir().join(name);
        if self.problems_dir().is_dir() {
            for other in self.discover()? {
                if other.id == file_name(name) || dir.starts_with(&other.dir) {
                    return Err(already_exists(&other.dir));
                }
            }
        }
        if dir.symlink_metadata().is_ok() {
            return Err(already_exists(&dir));
        }
        Ok(dir)
    }

    pub fn languages(&self) -> CourseLanguages {
        CourseLanguages {
            settings: self.settings.languages.clone(),
            course_root: self.root.clone(),
            settings_file: shorten(&self.root.join(SETTINGS_FILE)),
            additions: Vec::new(),
        }
    }

    /// Finds all the problems, in natural order of their paths, and reads none.
    pub fn discover(&self) -> Result<Vec<Listing>> {
        let problems_dir = self.problems_dir();
        if problems_dir.is_dir() {
            discovery::search_problems_folder(&problems_dir)
        } else {
            Ok(discovery::search_close_by(&shorten(&self.root)))
        }
    }

    /// Reads a problem given by id or by path.
    pub fn problem(&self, name: &str) -> Result<ProblemPackage> {
        let is_path = name.contains('/') || name == "." || name == "..";
        let listing = if is_path {
            self.find_by_path(name)?
        } else {
            self.find_by_id(name)?
        };
        self.read(&listing)
    }

    /// Reads the named problems, or all of them if none is named.
    pub fn problems(&self, names: &[String]) -> Result<Vec<ProblemPackage>> {
        let mut packages = Vec::new();
        if names.is_empty() {
            for listing in self.discover()? {
                packages.push(self.read(&listing)?);
            }
        }
        for name in names {
            packages.push(self.problem(name)?);
        }
        without_repeats(packages)
    }

    /// Reads a problem that has been found. Errors and warnings name its zip rather than a temporary folder.
    pub fn read(&self, listing: &Listing) -> Result<ProblemPackage> {
        let mut package = match self.read_folder_or_zip(listing) {
            Ok(package) => package,
            Err(error) => return Err(self.error_naming_zips(error)),
        };
        flag_names::check(self, &package)
            .and_then(|()| check_settings::complete(self, &mut package))
            .map_err(|error| self.error_naming_zips(error))?;
        for warning in &mut package.warnings {
            *warning = self.naming_zips(warning);
        }
        Ok(package)
    }

    /// The error for a command that needs problems, in a course that has none.
    pub fn no_problems(&self) -> Error {
        Error::input(format!("there are no problems in {}", self.root.display()))
            .help("go to a course's folder, or name it with -C")
    }

    /// Puts each zip's name in place of the temporary folder that it was unpacked into.
    pub fn naming_zips(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for UnpackedZip { zip, folder } in self.unpacked.borrow().iter() {
            text = text.replace(&*folder.path().to_string_lossy(), &zip.to_string_lossy());
        }
        text
    }

    /// Like `naming_zips`, for an error.
    pub fn error_naming_zips(&self, mut error: Error) -> Error {
        error.message = self.naming_zips(&error.message);
        // Advice that names files in a zip cannot be followed.
        if let Some(help) = &error.help
            && self.naming_zips(help) != *help
        {
            return error.help("unpack the zip, and name its folder instead");
        }
        error
    }

    /// Finds the problem at a path, which may start at the current folder or at `problems/`.
    fn find_by_path(&self, name: &str) -> Result<Listing> {
        let path = Path::new(name);
        if is_folder_or_zip(path) {
            return Ok(Listing::at(path));
        }
        let under_problems = self.problems_dir().join(path);
        if under_problems.is_dir() {
            return Ok(Listing::at(&under_problems));
        }
        Err(Error::input(format!("{name} is no folder or zip"))
            .help("give a problem's id, folder or zip"))
    }

    /// Finds the problem with this id. If there is none, a folder or zip of that name in the current folder will do.
    fn find_by_id(&self, id: &str) -> Result<Listing> {
        let listings = self.discover()?;
        let mut matching = listings.iter().filter(|listing| listing.id == id);
        if let Some(first) = matching.next() {
            return match matching.next() {
                Some(second) => Err(same_id(&first.dir, &second.dir)),
                None => Ok(Listing::at(&first.dir)),
            };
        }
        if is_folder_or_zip(Path::new(id)) {
            return Ok(Listing::at(Path::new(id)));
        }
        if listings.is_empty() {
            return Err(self.no_problems());
        }
        let known_ids = listings.iter().map(|listing| listing.id.as_str());
        Err(Error::input(format!("there is no problem `{id}`")).help(suggest(id, known_ids)))
    }

    fn read_folder_or_zip(&self, listing: &Listing) -> Result<ProblemPackage> {
        let other_course = self.other_course_around(&listing.dir)?;
        let defaults = &other_course.as_ref().unwrap_or(self).settings.defaults;
        if !is_archive(&listing.dir) {
            return formats::read(listing, &listing.dir, defaults);
        }
        let unpacked = Listing {
            id: listing.id.clone(),
            dir: self.unpack(&listing.dir)?,
        };
        let mut package = formats::read(&unpacked, &listing.dir, defaults)?;
        package.zip = Some(listing.dir.clone());
        Ok(package)
    }

    /// Opens the course that the problem belongs to, if that is not this one. A problem that is named by path may
    /// have been written for another course's defaults.
    fn other_course_around(&self, problem: &Path) -> Result<Option<Self>> {
        let real_path = problem.canonicalize().reading(problem)?;
        if real_path.starts_with(&self.root) || problem.starts_with(self.problems_dir()) {
            return Ok(None);
        }
        match nearest_with_settings(&real_path) {
            Some(root) => Ok(Some(Self::open(root)?)),
            None => Ok(None),
        }
    }

    /// Unpacks a zipped problem into a temporary folder, and returns the problem's folder there.
    fn unpack(&self, zip: &Path) -> Result<PathBuf> {
        let folder = TempDir::with_prefix("judge-package-").writing(&std::env::temp_dir())?;
        let dir = package::unpack(zip, folder.path())?;
        if !formats::is_marked_as_problem(&dir) && !plain::is_problem(&dir) {
            return Err(
                Error::in_file(zip, "this zip is not one problem's package or tests")
                    .help("if there are problems inside it, unpack it and name their folder"),
            );
        }
        let zip = zip.to_owned();
        self.unpacked.borrow_mut().push(UnpackedZip { zip, folder });
        // The native reader follows any link, unlike the other readers, so a zip in that format is checked here.
        if native::is_problem(&dir) {
            package::check_inside(&dir, &dir)?;
        }
        Ok(dir)
    }
}

/// The course's folder: the nearest one with a `judge.toml` at or above `here`, or else above the `problem` path.
/// Failing both, it is the folder that holds `problems`, or else `here`.
fn find_root(here: &Path, problem: Option<&str>) -> PathBuf {
    if let Some(root) = nearest_with_settings(here) {
        return root.to_owned();
    }
    if let Some(problem) = problem
        && problem.contains('/')
        && let Ok(problem_path) = Path::new(problem).canonicalize()
        && let Some(root) = nearest_with_settings(&problem_path)
    {
        return root.to_owned();
    }
    // A course needs no `judge.toml`. Without one, its `problems` folder shows where it is.
    if !here.join(PROBLEMS_FOLDER).is_dir()
        && let Some(problems_dir) = here.ancestors().find(|dir| dir.ends_with(PROBLEMS_FOLDER))
        && let Some(root) = problems_dir.parent()
    {
        return root.to_owned();
    }
    here.to_owned()
}

/// The nearest folder at or above `start` that holds a `judge.toml`.
fn nearest_with_settings(start: &Path) -> Option<&Path> {
    start
        .ancestors()
        .find(|folder| folder.join(SETTINGS_FILE).exists())
}

fn is_folder_or_zip(path: &Path) -> bool {
    path.is_dir() || is_archive(path)
}

fn check_new_name(name: &str) -> Result<()> {
    if !is_problem_path(name) {
        return Err(Error::input(format!("`{name}` cannot be a problem's id"))
            .help("use letters, digits and hyphens, as in week-1/two-sum"));
    }
    let depth = name.split('/').count();
    if depth > MAX_DEPTH {
        let message = format!("`{name}` lies {depth} folders deep, where it would not be found");
        let help = format!("use at most {MAX_DEPTH}, counting the problem's own");
        return Err(Error::input(message).help(help));
    }
    Ok(())
}

/// A problem that was named twice counts once. Two different problems with one id are an error.
fn without_repeats(packages: Vec<ProblemPackage>) -> Result<Vec<ProblemPackage>> {
    let mut dirs_by_id = HashMap::new();
    let mut distinct = Vec::new();
    let mut clash = None;
    for package in packages {
        match dirs_by_id.insert(package.problem.id.clone(), package.dir.clone()) {
            None => distinct.push(package),
            Some(earlier) if is_same_folder(&earlier, &package.dir) => {}
            Some(earlier) => clash = Some(same_id(&earlier, &package.dir)),
        }
    }
    match clash {
        Some(error) => Err(error),
        None => Ok(distinct),
    }
}

fn is_same_folder(one: &Path, other: &Path) -> bool {
    one.canonicalize().ok() == other.canonicalize().ok()
}

fn already_exists(dir: &Path) -> Error {
    Error::in_file(dir, "this problem already exists").help("choose another id")
}

fn same_id(one: &Path, other: &Path) -> Error {
    let message = format!("{} and {} have the same id", one.display(), other.display());
    Error::input(message).help("rename one of the folders, or name the problem by its path")
}
