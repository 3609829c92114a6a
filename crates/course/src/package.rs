//! What all foreign formats share: a stranger's folder or zip, out of which nothing may lead.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use judge_model::encoding::decode;
use judge_model::error::{Error, FileContext, Result};
use judge_model::problem::Program;
use judge_model::submission::extension;
use judge_model::units::Size;

const MOST_UNPACKED: Size = Size::mib(4096);
const MOST_ENTRIES: usize = 100_000;
const LONGEST_LINK: u64 = 4096;

pub fn is_archive(path: &Path) -> bool {
    matches!(extension(&path.to_string_lossy()).as_str(), "zip" | "kpp") && path.is_file()
}

pub fn unsupported(file: &Path, feature: impl Display) -> Error {
    Error::in_file(file, format!("{feature} is not supported"))
        .help("it could change verdicts, so the package is not judged")
}

/// Fails if the path, or anything in it, leads out of the package or is not a plain file or folder.
pub fn contain(root: &Path, path: &Path) -> Result<()> {
    let inside = root.canonicalize().reading(root)?;
    let escapes = |path: &Path| {
        Error::in_file(path, "this leads outside the package")
            .help("replace it with a copy of what it points to")
    };
    for entry in WalkDir::new(path).follow_links(true) {
        let entry = entry.map_err(|error| match error.path().unwrap_or(path) {
            broken if broken.is_symlink() => {
                Error::in_file(broken, "this link is broken, or leads outside the package")
                    .help("replace it with a file")
            }
            missing => Error::in_file(
                missing,
                "this is missing from the package, or cannot be read",
            )
            .help("get the package again"),
        })?;
        let needs_check = entry.depth() == 0 || entry.path_is_symlink();
        let is_plain = entry.file_type().is_file() || entry.file_type().is_dir();
        if !is_plain
            || (needs_check
                && !entry
                    .path()
                    .canonicalize()
                    .is_ok_and(|real| real.starts_with(&inside)))
        {
            return Err(escapes(entry.path()));
        }
    }
    Ok(())
}

/// A package's small text file, if it has it.
pub fn read_optional(root: &Path, path: &Path) -> Result<Option<String>> {
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    contain(root, path)
        .and_then(|()| crate::read_text(path))
        .map(Some)
}

/// For a program that no verdict depends on. One that cannot be used is left out with a warning.
pub fn optional_program(root: &Path, path: &Path, warnings: &mut Vec<String>) -> Option<Program> {
    let mut start = Vec::new();
    let problem = contain(root, path)
        .err()
        .map(|error| error.message)
        .or_else(|| {
            File::open(path)
                .ok()?
                .take(64 * 1024)
                .read_to_end(&mut start)
                .ok()?;
            start
                .contains(&0)
                .then(|| format!("{}: this is not a source file", path.display()))
        });
    if let Some(problem) = problem {
        warnings.push(format!("{problem}, so it is left out"));
        return None;
    }
    let language = is_python_2(path, &decode(&start).text).then(|| "python2".to_owned());
    Some(Program {
        language,
        ..Program::at(path.to_owned())
    })
}

/// Old packages say so in the first line, or not at all.
fn is_python_2(path: &Path, source: &str) -> bool {
    let shebang = source
        .lines()
        .next()
        .filter(|line| line.starts_with("#!"))
        .unwrap_or_default();
    let is_old = |line: &str| {
        let code = line.split('#').next().unwrap_or_default().trim();
        let prints = code
            .strip_prefix("print ")
            .is_some_and(|rest| !rest.trim_start().starts_with(['(', '=']));
        prints || code.contains("raw_input(") || code.contains("xrange(")
    };
    match extension(&path.to_string_lossy()).as_str() {
        "py2" => true,
        "py" if shebang.contains("python3") || shebang.contains("pypy3") => false,
        "py" => shebang.contains("python2") || source.lines().any(is_old),
        _ => false,
    }
}

/// Unpacks into `target`, and returns the folder that holds the package: a zip often wraps it in one.
pub fn unpack(archive: &Path, target: &Path) -> Result<PathBuf> {
    let damaged = |error: &dyn Display| {
        Error::in_file(archive, format!("this is not a readable zip ({error})"))
            .help("download it again")
    };
    let too_much = |what: String| {
        Error::in_file(archive, format!("this holds more than {what}"))
            .help("unpack it yourself, and name the folder")
    };
    let mut zip = zip::ZipArchive::new(File::open(archive).reading(archive)?)
        .map_err(|error| damaged(&error))?;
    if zip.len() > MOST_ENTRIES {
        return Err(too_much(format!("{MOST_ENTRIES} files")));
    } else if zip
        .decompressed_size()
        .is_some_and(|declared| declared > MOST_UNPACKED.0.into())
    {
        return Err(too_much(MOST_UNPACKED.to_string()));
    }
    let (mut room, mut links) = (MOST_UNPACKED.0, Vec::new());
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).map_err(|error| damaged(&error))?;
        let name = decode(entry.name_raw()).text.replace('\\', "/");
        let parts: Vec<&str> = name
            .split('/')
            .filter(|part| !matches!(*part, "" | "."))
            .collect();
        if parts.contains(&"..") {
            return Err(Error::in_file(
                archive,
                format!("its entry {name} leads outside the package"),
            )
            .help("ask its author for a sound copy"));
        } else if name.ends_with('/') || parts.is_empty() {
            continue;
        }
        let path = target.join(parts.join("/"));
        fs::create_dir_all(path.parent().unwrap_or(target)).map_err(|error| damaged(&error))?;
        if entry.is_symlink() {
            let mut to = String::new();
            entry
                .by_ref()
                .take(LONGEST_LINK)
                .read_to_string(&mut to)
                .map_err(|error| damaged(&error))?;
            links.push((to, path));
            continue;
        }
        let copied = io::copy(
            &mut entry.take(room + 1),
            &mut File::create(&path).map_err(|error| damaged(&error))?,
        );
        room = room
            .checked_sub(copied.map_err(|error| damaged(&error))?)
            .ok_or_else(|| too_much(MOST_UNPACKED.to_string()))?;
    }
    // Last, so that no file is written through one. Their folders all exist by now, so no link is made through one either.
    for (to, path) in links {
        std::os::unix::fs::symlink(to, path).map_err(|error| damaged(&error))?;
    }
    let mut top = target.to_owned();
    while let [(name, only)] = &crate::entries(&top)?[..]
        && only.is_dir()
        && !only.is_symlink()
        && !["data", "tests"].contains(&name.as_str())
    {
        top.clone_from(only);
    }
    Ok(top)
}
