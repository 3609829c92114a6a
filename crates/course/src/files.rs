//! Reads the teacher's folders and text files.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use judge_model::encoding::decode_file;
use judge_model::error::{Error, FileContext, Result};
use judge_model::names::{is_junk, natural_order};
use judge_model::submission::extension;

/// A file or folder that lies directly in another folder.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FolderEntry {
    pub name: String,
    pub path: PathBuf,
}

/// A folder's entries in natural order, without junk such as editors' backups. A missing folder has none.
pub(crate) fn list_folder(folder: &Path) -> Result<Vec<FolderEntry>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder).reading(folder)? {
        let entry = entry.reading(folder)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !is_junk(&name) {
            let path = entry.path();
            entries.push(FolderEntry { name, path });
        }
    }
    entries.sort_by(|left, right| natural_order(&left.name, &right.name));
    Ok(entries)
}

/// Whether the extension is one of `extensions`, which are in lower case and have no dot.
pub(crate) fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    let own = extension(&path.as_ref().to_string_lossy());
    extensions.contains(&own.as_str())
}

/// Whether `dir` holds any of these files or folders.
pub(crate) fn holds_any(dir: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| dir.join(name).exists())
}

/// Makes a path that lies below the current folder relative to that folder, which keeps messages short.
pub fn shorten(path: &Path) -> PathBuf {
    let Ok(here) = std::env::current_dir() else {
        return path.to_owned();
    };
    match path.strip_prefix(here) {
        Ok(rest) if rest.as_os_str().is_empty() => PathBuf::from("."),
        Ok(rest) => rest.to_owned(),
        Err(_) => path.to_owned(),
    }
}

/// A file's text with LF line endings, however it was saved.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).reading(path)?;
    text_of(path, &bytes)
}

/// Like `read_text`, but returns `None` if the file cannot be opened. An encoding that we do not support is still
/// an error, since the teacher sees a sound file and expects it to apply.
pub(crate) fn read_text_if_readable(path: &Path) -> Result<Option<String>> {
    let Ok(bytes) = fs::read(path) else {
        return Ok(None);
    };
    Ok(Some(text_of(path, &bytes)?))
}

fn text_of(path: &Path, bytes: &[u8]) -> Result<String> {
    let text = decode_file(path, bytes)?.text;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// An error about a setting that parsed but makes no sense. It points at the first line of the TOML or YAML file that
/// has `word` outside a comment.
pub fn error_at_word(file: &Path, word: &str, message: impl Display) -> Error {
    error_after_word(file, "", word, message)
}

/// Like `error_at_word`, but looks only from the first line that has `heading`.
pub(crate) fn error_after_word(
    file: &Path,
    heading: &str,
    word: &str,
    message: impl Display,
) -> Error {
    let text = read_text(file).unwrap_or_default();
    let lines = text.lines().map(before_comment).enumerate();
    for (index, line) in lines.skip_while(|(_, line)| !line.contains(heading)) {
        if line.contains(word) {
            return Error::at_line(file, index + 1, message);
        }
    }
    Error::in_file(file, message)
}

/// A line up to its first `#`.
pub(crate) fn before_comment(line: &str) -> &str {
    match line.split_once('#') {
        Some((before, _comment)) => before,
        None => line,
    }
}
