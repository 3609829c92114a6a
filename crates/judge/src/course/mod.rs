//! A course on disk: its settings, and its problems in whatever format.

pub mod edit;
mod groups;
mod native;
pub mod overrides;
mod pairing;
mod programs;
pub mod toml_file;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

pub use self::groups::group_of;
use crate::model::error::{Error, FileContext, Result};
use crate::model::names::{is_litter, natural_order, suggest};
use crate::model::problem::Problem;
use crate::model::settings::CourseSettings;

pub const SETTINGS_FILE: &str = "judge.toml";
const MAX_DEPTH: usize = 12;

pub struct Course {
    /// Canonical.
    pub root: PathBuf,
    pub settings: CourseSettings,
}

/// A problem that has been found but not yet read, so that one broken problem does not stop work on another.
pub struct Listing {
    pub id: String,
    pub dir: PathBuf,
}

fn nearest_with<'a>(start: &'a Path, name: &str) -> Option<&'a Path> {
    start.ancestors().find(|folder| folder.join(name).exists())
}

impl Course {
    /// The course around the current folder; if that has no `judge.toml`, the one around `problem`, should it be a path.
    pub fn find(problem: Option<&str>) -> Result<Self> {
        let here = std::env::current_dir().reading(".".as_ref())?;
        let named = problem.filter(|name| name.contains('/')).and_then(|path| Path::new(path).canonicalize().ok());
        let inside_problems = here.ancestors().find(|folder| folder.ends_with("problems")).and_then(Path::parent);
        let root = nearest_with(&here, SETTINGS_FILE)
            .or_else(|| nearest_with(named.as_deref()?, SETTINGS_FILE))
            .or(inside_problems.filter(|_| !here.join("problems").is_dir()));
        Self::open(root.unwrap_or(&here))
    }

    pub fn open(root: &Path) -> Result<Self> {
        let file = root.join(SETTINGS_FILE);
        let settings = if file.exists() { toml_file::read(&shorten(&file))? } else { CourseSettings::default() };
        Ok(Self { root: root.canonicalize().reading(root)?, settings })
    }

    pub fn problems_dir(&self) -> PathBuf {
        shorten(&self.root.join("problems"))
    }

    /// In natural order of their paths.
    pub fn discover(&self) -> Result<Vec<Listing>> {
        // Without a `problems` folder we may be anywhere, so look only close by.
        let (top, depth) = match self.problems_dir() {
            folder if folder.is_dir() => (folder, MAX_DEPTH),
            _ => (shorten(&self.root), 1),
        };
        let mut found = Vec::new();
        let mut walk = WalkDir::new(&top).follow_links(true).max_depth(depth).into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) if entry.file_type().is_dir() => entry,
                Err(error) if depth > 1 && error.path().is_some_and(Path::is_dir) => return Err(error).reading(&top),
                _ => continue,
            };
            if entry.depth() > 0 && is_litter(&entry.file_name().to_string_lossy()) {
                walk.skip_current_dir();
            } else if native::is_problem(entry.path()) {
                found.push(Listing::at(entry.path()));
                walk.skip_current_dir();
            }
        }
        found.sort_by(|left, right| natural_order(&left.dir.to_string_lossy(), &right.dir.to_string_lossy()));
        Ok(found)
    }

    /// Reads a problem given by id or by path.
    pub fn problem(&self, name: &str) -> Result<Problem> {
        let path = Path::new(name);
        let by_path = name.contains('/') || name == "." || name == "..";
        let listings = if by_path { Vec::new() } else { self.discover()? };
        match &listings.iter().filter(|listing| listing.id == name).collect::<Vec<_>>()[..] {
            [one] => self.read(one),
            [one, other, ..] => Err(same_id(one, other)),
            [] if path.is_dir() => self.read(&Listing::at(path)),
            [] if by_path && self.problems_dir().join(path).is_dir() => {
                self.read(&Listing::at(&self.problems_dir().join(path)))
            }
            [] if by_path => Err(Error::input(format!("{name} is not a folder")).help("give a problem's id or folder")),
            [] if listings.is_empty() => Err(self.no_problems()),
            [] => Err(Error::input(format!("there is no problem `{name}`"))
                .help(suggest(name, listings.iter().map(|listing| listing.id.as_str())))),
        }
    }

    /// The named problems, or all of them if none is named.
    pub fn problems(&self, names: &[String]) -> Result<Vec<Problem>> {
        let mut problems: Vec<Problem> = match names {
            [] => self.discover()?.iter().map(|listing| self.read(listing)).collect::<Result<_>>()?,
            _ => names.iter().map(|name| self.problem(name)).collect::<Result<_>>()?,
        };
        let mut seen: HashMap<String, PathBuf> = HashMap::new();
        let mut clash = None;
        problems.retain(|problem| {
            let earlier = seen.insert(problem.id.clone(), problem.dir.clone());
            if let Some(dir) = earlier.as_ref().filter(|dir| dir.canonicalize().ok() != problem.dir.canonicalize().ok())
            {
                clash = Some(same_id(&Listing::at(dir), &Listing::at(&problem.dir)));
            }
            earlier.is_none()
        });
        clash.map_or(Ok(problems), Err)
    }

    pub fn no_problems(&self) -> Error {
        Error::input(format!("there are no problems in {}", self.root.display()))
            .help("go to a course's folder, or name it with -C")
    }

    pub fn read(&self, listing: &Listing) -> Result<Problem> {
        // A problem that is named by path may belong to another course, whose defaults it was written for.
        let real = listing.dir.canonicalize().reading(&listing.dir)?;
        let is_ours = real.starts_with(&self.root) || listing.dir.starts_with(self.problems_dir());
        match nearest_with(&real, SETTINGS_FILE).filter(|_| !is_ours) {
            Some(other) => native::read(listing, &Self::open(other)?.settings.defaults),
            None => native::read(listing, &self.settings.defaults),
        }
    }
}

impl Listing {
    fn at(dir: &Path) -> Self {
        let named = if dir.file_name().is_some() { dir.to_owned() } else { dir.canonicalize().unwrap_or_default() };
        Self { id: named.file_name().unwrap_or_default().to_string_lossy().into_owned(), dir: dir.to_owned() }
    }
}

fn same_id(one: &Listing, other: &Listing) -> Error {
    Error::input(format!("{} and {} have the same id", one.dir.display(), other.dir.display()))
        .help("rename one of the folders, or name the problem by its path")
}

/// Relative to the current folder where it lies below it, which keeps messages short.
pub fn shorten(path: &Path) -> PathBuf {
    match std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()) {
        Some(rest) if rest.as_os_str().is_empty() => ".".into(),
        Some(rest) => rest.to_owned(),
        None => path.to_owned(),
    }
}

/// A folder's entries without litter, in natural order; none if there is no such folder.
fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    for entry in std::fs::read_dir(folder).reading(folder)? {
        let entry = entry.reading(folder)?;
        found.push((entry.file_name().to_string_lossy().into_owned(), entry.path()));
    }
    found.retain(|(name, _)| !is_litter(name));
    found.sort_by(|left, right| natural_order(&left.0, &right.0));
    Ok(found)
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(crate::model::text::decode(&std::fs::read(path).reading(path)?).0.replace("\r\n", "\n").replace('\r', "\n"))
}
