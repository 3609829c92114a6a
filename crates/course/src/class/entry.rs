//! A file or folder in a download or an archive, and how its name is read.

use std::io::{Read, Seek};

use encoding_rs::UTF_8;
use judge_model::encoding::decode;
use judge_model::packaging::NameOrigin;
use zip::ZipArchive;
use zip::result::ZipResult;

use super::guessed_encodings::GuessedEncodings;
use super::safe_path::safe_path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EntryKind {
    File,
    Folder,
    Link,
    /// A pipe, a device, or a folder that cannot be listed.
    Unopenable,
}

#[derive(Clone)]
pub struct ListedEntry {
    /// As `safe_path` gives it.
    pub path: String,
    pub kind: EntryKind,
    /// As declared, which in an archive may be a lie.
    pub size: u64,
    pub guessed_encodings: GuessedEncodings,
}

impl ListedEntry {
    pub fn new(name: EntryName, kind: EntryKind, size: u64) -> Self {
        Self {
            path: safe_path(&name.text),
            kind,
            size,
            guessed_encodings: name.guessed_encodings,
        }
    }
}

/// An entry's whole path, as it is stored.
pub struct EntryName {
    pub text: String,
    pub guessed_encodings: GuessedEncodings,
}

impl EntryName {
    /// Decodes a path from a tar or a folder, where paths are mere bytes. Each part is decoded by itself, since a
    /// student's folder and the files in it were named on different machines.
    pub fn decode(path: &[u8], origin: NameOrigin) -> Self {
        let mut parts = Vec::new();
        let mut guessed_encodings = GuessedEncodings::default();
        for part in path.split(|byte| *byte == b'/') {
            let decoded = decode(part);
            if decoded.encoding != UTF_8 {
                guessed_encodings.add(&decoded.text, origin);
            }
            parts.push(decoded.text);
        }
        Self {
            text: parts.join("/"),
            guessed_encodings,
        }
    }

    /// `text` is what the zip crate made of the stored bytes: UTF-8 if they are valid, and code page 437 otherwise.
    fn in_zip(text: &str, stored: &[u8]) -> Self {
        let mut guessed_encodings = GuessedEncodings::default();
        if text.as_bytes() == stored {
            return Self {
                text: text.to_owned(),
                guessed_encodings,
            };
        }
        guessed_encodings.add(text, NameOrigin::Zip);
        Self {
            text: replace_false_punctuation(text),
            guessed_encodings,
        }
    }

    pub fn leads_outside(&self) -> bool {
        self.text.starts_with('/') || self.text.split(['/', '\\']).any(|part| part == "..")
    }
}

/// Replaces a `\` or `~` that follows a non-ASCII character with `_`. In Chinese and Japanese code pages it may be the
/// second byte of a letter, and it would get a source left out as a hidden file or a backup.
fn replace_false_punctuation(name: &str) -> String {
    let mut replaced = String::new();
    let mut previous = '/';
    for character in name.chars() {
        if !previous.is_ascii() && matches!(character, '\\' | '~') {
            replaced.push('_');
        } else {
            replaced.push(character);
        }
        previous = character;
    }
    replaced
}

/// The names of the zip's entries, in the zip's own order.
pub fn zip_names(zip: &ZipArchive<impl Read + Seek>) -> ZipResult<Vec<EntryName>> {
    let mut names = Vec::new();
    for (text, stored) in zip.file_names().zip(zip.file_names_raw()) {
        names.push(EntryName::in_zip(&text?, stored));
    }
    Ok(names)
}

/// Adds the kind and the size to each of the zip's names.
pub fn zip_entries(zip: &ZipArchive<impl Read + Seek>, names: Vec<EntryName>) -> Vec<ListedEntry> {
    let mut entries = Vec::new();
    for (index, name) in names.into_iter().enumerate() {
        let is_folder = name.text.ends_with(['/', '\\']);
        entries.push(match zip.by_index_data(index) {
            Ok(stored) if stored.is_symlink() => ListedEntry::new(name, EntryKind::Link, 0),
            Ok(_) if is_folder => ListedEntry::new(name, EntryKind::Folder, 0),
            Ok(stored) => ListedEntry::new(name, EntryKind::File, stored.size()),
            Err(_) => ListedEntry::new(name, EntryKind::Unopenable, 0),
        });
    }
    entries
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use zip::write::SimpleFileOptions;

    use super::*;

    /// The writer takes only UTF-8, so the name's bytes are put in afterwards.
    fn read_from_zip(stored: &[u8]) -> EntryName {
        let stand_in = "Q".repeat(stored.len());
        let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
        writer
            .start_file(&stand_in, SimpleFileOptions::default())
            .unwrap();
        let mut bytes = writer.finish().unwrap().into_inner();
        for start in 0..bytes.len() {
            if bytes[start..].starts_with(stand_in.as_bytes()) {
                bytes[start..start + stored.len()].copy_from_slice(stored);
            }
        }
        let zip = ZipArchive::new(Cursor::new(bytes)).unwrap();
        zip_names(&zip).unwrap().remove(0)
    }

    #[test]
    fn utf8_in_a_zip_is_certain_without_its_flag() {
        let name = read_from_zip("Сума".as_bytes());
        assert_eq!(name.text, "Сума");
        assert!(name.guessed_encodings.is_empty());
    }

    #[test]
    fn legacy_names_in_a_zip_are_read_as_code_page_437_and_known_to_be_guessed() {
        let table: [(&[u8], &str); 3] = [
            (b"L\x94sung/gr\x94\xe1e.py", "Lösung/größe.py"),
            (b"1. \x91\xe3\xac\xa0.py", "1. æπ¼á.py"),
            (b"soluci\xf3n.py", "soluci≤n.py"),
        ];
        for (stored, expected) in table {
            let name = read_from_zip(stored);
            assert_eq!(name.text, expected);
            assert!(name.guessed_encodings.is_guessed(expected));
        }
    }

    #[test]
    fn each_part_of_a_path_on_disk_has_its_own_encoding() {
        let path = ["Сума/".as_bytes(), b"soluci\xf3n.py"].concat();
        let name = EntryName::decode(&path, NameOrigin::Folder);
        assert_eq!(name.text, "Сума/solución.py");
        assert!(!name.guessed_encodings.is_guessed("Сума"));
        assert!(name.guessed_encodings.is_guessed("solución"));
    }
}
