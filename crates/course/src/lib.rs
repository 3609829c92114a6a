//! A course on disk: its settings, and its problems in whatever format.
//!
//! This API is private to the judge workspace and may change in any release.

pub mod class;
pub mod edit;
mod groups;
mod icpc;
mod native;
pub mod overrides;
mod package;
mod pairing;
mod plain;
mod polygon;
mod programs;
pub mod statement;
pub mod toml_file;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

pub use self::groups::group_of;
pub use self::package::is_archive;
pub use self::programs::SCRIPT_LANGUAGE;
use judge_model::encoding::decode_file;
use judge_model::error::{Error, FileContext, Result};
use judge_model::names::{is_junk, is_problem_path, natural_order, suggest};
use judge_model::package::ProblemPackage;
use judge_model::settings::CourseSettings;
use judge_model::submission::file_name;
use judge_model::units::Time;

pub const SETTINGS_FILE: &str = "judge.toml";
const PACKAGE_HELPER_TIME: Time = Time::millis(60_000);
const MAX_DEPTH: usize = 12;

pub struct Course {
    /// Canonical.
    pub root: PathBuf,
    pub settings: CourseSettings,
    /// Zipped packages, each with its zip, for as long as the course is open.
    unpacked: RefCell<Vec<(TempDir, PathBuf)>>,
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
        let named = problem
            .filter(|name| name.contains('/'))
            .and_then(|path| Path::new(path).canonicalize().ok());
        let inside_problems = here
            .ancestors()
            .find(|folder| folder.ends_with("problems"))
            .and_then(Path::parent);
        let root = nearest_with(&here, SETTINGS_FILE)
            .or_else(|| nearest_with(named.as_deref()?, SETTINGS_FILE))
            .or(inside_problems.filter(|_| !here.join("problems").is_dir()));
        Self::open(root.unwrap_or(&here))
    }

    pub fn open(root: &Path) -> Result<Self> {
        let file = toml_file::find(root, SETTINGS_FILE)?;
        let settings = file.map_or_else(
            || Ok(CourseSettings::default()),
            |file| toml_file::read(&file),
        )?;
        Ok(Self {
            root: root.canonicalize().reading(root)?,
            settings,
            unpacked: RefCell::default(),
        })
    }

    pub fn problems_dir(&self) -> PathBuf {
        shorten(&self.root.join("problems"))
    }

    /// The folder for a new problem. `name` is an id, or a path under `problems/` that ends in one.
    pub fn place_for(&self, name: &str) -> Result<PathBuf> {
        let (top, depth) = (self.problems_dir(), name.split('/').count());
        if !is_problem_path(name) {
            return Err(Error::input(format!("`{name}` cannot be a problem's id"))
                .help("use letters, digits and hyphens, as in week-1/two-sum"));
        } else if depth > MAX_DEPTH {
            return Err(Error::input(format!(
                "`{name}` lies {depth} folders deep, where it would not be found"
            ))
            .help(format!(
                "use at most {MAX_DEPTH}, counting the problem's own"
            )));
        }
        let (dir, listings) = (
            top.join(name),
            if top.is_dir() {
                self.discover()?
            } else {
                Vec::new()
            },
        );
        let clash = listings
            .into_iter()
            .find(|other| other.id == file_name(name) || dir.starts_with(&other.dir));
        match clash
            .map(|other| other.dir)
            .or(dir.symlink_metadata().is_ok().then(|| dir.clone()))
        {
            Some(taken) => {
                Err(Error::in_file(&taken, "this problem already exists").help("choose another id"))
            }
            None => Ok(dir),
        }
    }

    /// In natural order of their paths.
    pub fn discover(&self) -> Result<Vec<Listing>> {
        // Without a `problems` folder we may be anywhere, so look only close by.
        let (top, depth) = match self.problems_dir() {
            folder if folder.is_dir() => (folder, MAX_DEPTH),
            _ => (shorten(&self.root), 1),
        };
        let mut found = Vec::new();
        let mut walk = WalkDir::new(&top)
            .follow_links(true)
            .max_depth(depth)
            .into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) if entry.file_type().is_dir() => entry,
                Ok(entry)
                    if depth > 1
                        && is_archive(entry.path())
                        && !entry.path().with_extension("").is_dir() =>
                {
                    found.push(Listing::at(entry.path()));
                    continue;
                }
                Err(error) if depth > 1 && error.path().is_some_and(Path::is_dir) => {
                    return Err(error).reading(&top);
                }
                _ => continue,
            };
            if entry.depth() > 0 && is_junk(&entry.file_name().to_string_lossy()) {
                walk.skip_current_dir();
            } else if is_marked_as_problem(entry.path())
                || (entry.depth() > 0 && depth > 1 && plain::is_problem(entry.path()))
            {
                found.push(Listing::at(entry.path()));
                walk.skip_current_dir();
            }
        }
        found.sort_by(|left, right| {
            natural_order(&left.dir.to_string_lossy(), &right.dir.to_string_lossy())
        });
        Ok(found)
    }

    /// Reads a problem given by id or by path.
    pub fn problem(&self, name: &str) -> Result<ProblemPackage> {
        let path = Path::new(name);
        let by_path = name.contains('/') || name == "." || name == "..";
        let listings = if by_path {
            Vec::new()
        } else {
            self.discover()?
        };
        match &listings
            .iter()
            .filter(|listing| listing.id == name)
            .collect::<Vec<_>>()[..]
        {
            [one] => self.read(one),
            [one, other, ..] => Err(same_id(one, other)),
            [] if path.is_dir() || is_archive(path) => self.read(&Listing::at(path)),
            [] if by_path && self.problems_dir().join(path).is_dir() => {
                self.read(&Listing::at(&self.problems_dir().join(path)))
            }
            [] if by_path => Err(Error::input(format!("{name} is no folder or zip"))
                .help("give a problem's id, folder or zip")),
            [] if listings.is_empty() => Err(self.no_problems()),
            [] => Err(
                Error::input(format!("there is no problem `{name}`")).help(suggest(
                    name,
                    listings.iter().map(|listing| listing.id.as_str()),
                )),
            ),
        }
    }

    /// The named problems, or all of them if none is named.
    pub fn problems(&self, names: &[String]) -> Result<Vec<ProblemPackage>> {
        let mut problems: Vec<ProblemPackage> = match names {
            [] => self
                .discover()?
                .iter()
                .map(|listing| self.read(listing))
                .collect::<Result<_>>()?,
            _ => names
                .iter()
                .map(|name| self.problem(name))
                .collect::<Result<_>>()?,
        };
        let mut seen: HashMap<String, PathBuf> = HashMap::new();
        let mut clash = None;
        problems.retain(|problem| {
            let earlier = seen.insert(problem.problem.id.clone(), problem.dir.clone());
            if let Some(dir) = earlier
                .as_ref()
                .filter(|dir| dir.canonicalize().ok() != problem.dir.canonicalize().ok())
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

    /// Puts each zip's name in place of the temporary folder that it was unpacked into.
    pub fn naming_zips(&self, text: &str) -> String {
        self.unpacked
            .borrow()
            .iter()
            .fold(text.to_owned(), |text, (folder, zip)| {
                text.replace(&*folder.path().to_string_lossy(), &zip.to_string_lossy())
            })
    }

    pub fn error_naming_zips(&self, error: Error) -> Error {
        // Advice that names files in a zip cannot be followed.
        let unpack_first = || "unpack the zip, and name its folder instead".to_owned();
        let help = error.help.map(|help| {
            if self.naming_zips(&help) == help {
                help
            } else {
                unpack_first()
            }
        });
        Error {
            message: self.naming_zips(&error.message),
            help,
            ..error
        }
    }

    pub fn read(&self, listing: &Listing) -> Result<ProblemPackage> {
        let mut problem = self
            .read_by_format(listing)
            .map_err(|error| self.error_naming_zips(error))?;
        problem
            .warnings
            .iter_mut()
            .for_each(|warning| *warning = self.naming_zips(warning));
        Ok(ProblemPackage {
            zip: is_archive(&listing.dir).then(|| listing.dir.clone()),
            ..problem
        })
    }

    fn read_by_format(&self, listing: &Listing) -> Result<ProblemPackage> {
        // A problem that is named by path may belong to another course, whose defaults it was written for.
        let real = listing.dir.canonicalize().reading(&listing.dir)?;
        let is_ours = real.starts_with(&self.root) || listing.dir.starts_with(self.problems_dir());
        let other = nearest_with(&real, SETTINGS_FILE)
            .filter(|_| !is_ours)
            .map(Self::open)
            .transpose()?;
        let defaults = &other.as_ref().unwrap_or(self).settings.defaults;
        let mut listing = Listing {
            id: listing.id.clone(),
            dir: listing.dir.clone(),
        };
        if is_archive(&listing.dir) {
            let folder = TempDir::with_prefix("judge-package-").writing(&std::env::temp_dir())?;
            let top = package::unpack(&listing.dir, folder.path())?;
            if !is_marked_as_problem(&top) && !plain::is_problem(&top) {
                return Err(Error::in_file(
                    &listing.dir,
                    "this zip is not one problem's package or tests",
                )
                .help("if there are problems inside it, unpack it and name their folder"));
            }
            let zip = std::mem::replace(&mut listing.dir, top);
            self.unpacked.borrow_mut().push((folder, zip));
            // The other formats' readers check each path that they use; ours trusts a teacher's own links.
            if native::is_problem(&listing.dir) {
                package::contain(&listing.dir, &listing.dir)?;
            }
        }
        let (dir, points) = (
            &listing.dir,
            defaults.points.unwrap_or(groups::DEFAULT_POINTS),
        );
        if dir.join(native::SETTINGS_FILE).exists() {
            native::read(&listing, defaults)
        } else if polygon::is_problem(dir) {
            polygon::read(&listing, points)
        } else if icpc::is_problem(dir) {
            icpc::read(&listing, points)
        } else if !native::is_problem(dir) && plain::is_problem(dir) {
            plain::read(&listing, defaults)
        } else {
            native::read(&listing, defaults)
        }
    }
}

impl Listing {
    fn at(dir: &Path) -> Self {
        let named = if dir.file_name().is_some() {
            dir.to_owned()
        } else {
            dir.canonicalize().unwrap_or_default()
        };
        let name = if is_archive(dir) {
            named.file_stem()
        } else {
            named.file_name()
        }
        .unwrap_or_default()
        .to_string_lossy();
        // Polygon calls its download `name-7$linux.zip`, after the revision.
        let unmarked = name
            .rsplit_once('$')
            .and_then(|(revision, _)| revision.rsplit_once('-'))
            .map(|(name, _)| name);
        Self {
            id: unmarked.unwrap_or(&name).to_owned(),
            dir: dir.to_owned(),
        }
    }
}

fn is_marked_as_problem(dir: &Path) -> bool {
    native::is_problem(dir) || icpc::is_problem(dir) || polygon::is_problem(dir)
}

fn same_id(one: &Listing, other: &Listing) -> Error {
    Error::input(format!(
        "{} and {} have the same id",
        one.dir.display(),
        other.dir.display()
    ))
    .help("rename one of the folders, or name the problem by its path")
}

/// Relative to the current folder where it lies below it, which keeps messages short.
pub fn shorten(path: &Path) -> PathBuf {
    match std::env::current_dir()
        .ok()
        .and_then(|here| path.strip_prefix(here).ok())
    {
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
        found.push((
            entry.file_name().to_string_lossy().into_owned(),
            entry.path(),
        ));
    }
    found.retain(|(name, _)| !is_junk(name));
    found.sort_by(|left, right| natural_order(&left.0, &right.0));
    Ok(found)
}

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).reading(path)?;
    let text = decode_file(path, &bytes)?.text;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
