//! Finds the teacher's files that a problem or a case puts in the working folder.

use std::path::{Component, Path, PathBuf};

use judge_model::case::DataFile;
use judge_model::error::{Error, Result};
use judge_model::names::nearest;
use judge_model::settings::ProblemSettings;

use crate::files::{error_at_word, list_folder};
use crate::pairing::files_below;

/// Where the paths of one settings file start, and the folder that they must stay in.
pub(super) struct DataFolder<'a> {
    pub top: &'a Path,
    /// Relative to `top`.
    pub start: &'a Path,
}

/// The files of the `files` key. Those from the course's defaults may also lie beside `judge.toml`.
/// `origin` is `dir`, or the zip that it was unpacked from.
pub(crate) fn of_problem(
    dir: &Path,
    origin: &Path,
    own: &ProblemSettings,
    defaults: &ProblemSettings,
) -> Result<Vec<DataFile>> {
    let Some(paths) = own.files.as_ref().or(defaults.files.as_ref()) else {
        return Ok(Vec::new());
    };
    let settings_file = match course_root(origin) {
        Some(root) if own.files.is_none() => root.join(crate::SETTINGS_FILE),
        _ => dir.join(super::SETTINGS_FILE),
    };
    let beside_settings = settings_file.parent().unwrap_or(dir);
    let find_in = |top, path| {
        let start = Path::new("");
        DataFolder { top, start }.find(path, path)
    };
    let mut files: Vec<DataFile> = Vec::new();
    for path in &paths.0 {
        let found =
            find_in(dir, path).or_else(|error| find_in(beside_settings, path).or(Err(error)));
        let found = found.map_err(|error| Error {
            help: error.help.clone(),
            ..error_at_word(&settings_file, path, error.message)
        })?;
        files.retain(|file| found.iter().all(|new| new.name != file.name));
        files.extend(found);
    }
    Ok(files)
}

fn course_root(dir: &Path) -> Option<PathBuf> {
    let whole_path = std::path::absolute(dir).ok()?;
    let mut folders = whole_path.ancestors();
    let root = folders.find(|folder| folder.join(crate::SETTINGS_FILE).is_file())?;
    Some(crate::shorten(root))
}

impl DataFolder<'_> {
    /// The file at `path` under this name, or all the files of a folder. An error says nothing of where it stands.
    pub fn find(&self, name: &str, path: &str) -> Result<Vec<DataFile>> {
        let found = self.locate(path)?;
        let name = working_name(name)?;
        if found.is_file() {
            return Ok(vec![DataFile { name, path: found }]);
        }
        let mut files = Vec::new();
        for entry in files_below(&found)? {
            let below = entry.path().strip_prefix(&found).unwrap_or(entry.path());
            files.push(DataFile {
                name: format!("{name}/{}", below.display()),
                path: entry.into_path(),
            });
        }
        if files.is_empty() {
            return Err(
                Error::input(format!("the folder `{path}` is empty")).help("put its files in it")
            );
        }
        Ok(files)
    }

    fn locate(&self, path: &str) -> Result<PathBuf> {
        let Some(below) = without_dots(&self.start.join(path.replace('\\', "/"))) else {
            return Err(
                Error::input(format!("`{path}` is not in the problem's folder"))
                    .help("copy it there, and give its path from this file"),
            );
        };
        let found = self.top.join(below);
        if found.is_file() || found.is_dir() {
            return Ok(found);
        }
        let neighbours = list_folder(found.parent().unwrap_or(self.top)).unwrap_or_default();
        let name = found.file_name().unwrap_or_default().to_string_lossy();
        let help = match nearest(&name, neighbours.iter().map(|entry| entry.name.as_str())) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("add {}, or correct the path", found.display()),
        };
        Err(Error::input(format!("there is no file `{path}`")).help(help))
    }
}

/// The name as a plain path in the working folder. Fails if it leads out of that.
pub fn working_name(name: &str) -> Result<String> {
    match without_dots(Path::new(&name.replace('\\', "/"))) {
        Some(path) if !name.contains('\0') => Ok(path.to_string_lossy().into_owned()),
        _ => Err(Error::input(format!(
            "`{name}` is no name for a file in the working folder"
        ))
        .help("write one such as \"words.txt\" or \"data/words.txt\"")),
    }
}

/// Nothing unless the path leads to something below its start.
fn without_dots(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    plain.file_name()?;
    Some(plain)
}
