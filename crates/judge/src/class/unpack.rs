//! Collects one student's source files from folders and archives, in memory and within the caps.

use std::io::{Cursor, Read, Seek};
use std::path::Path;

use walkdir::WalkDir;

use super::archive::safe_path;
use crate::language::Languages;
use crate::model::names::is_litter;
use crate::model::settings::ArchiveLimits;
use crate::model::submission::{SourceFile, extension};

/// What build tools and editors make, which may hold generated sources.
const BY_PRODUCTS: [&str; 6] = ["bin", "obj", "target", "node_modules", "venv", "cmakefiles"];

pub struct Unpacker<'a> {
    languages: &'a Languages,
    limits: ArchiveLimits,
    bytes: u64,
    entries: usize,
    files: Vec<SourceFile>,
    repairs: Vec<String>,
}

fn is_junk(name: &str) -> bool {
    is_litter(name) || BY_PRODUCTS.contains(&name.to_lowercase().as_str())
}

impl<'a> Unpacker<'a> {
    pub fn new(languages: &'a Languages, limits: ArchiveLimits) -> Self {
        Self { languages, limits, bytes: 0, entries: 0, files: Vec::new(), repairs: Vec::new() }
    }

    pub fn finish(self) -> (Vec<SourceFile>, Vec<String>) {
        (self.files, self.repairs)
    }

    pub fn read_within_budget(&mut self, reader: impl Read) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        reader
            .take(self.limits.max_size.0 - self.bytes + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| error.to_string())?;
        self.bytes += bytes.len() as u64;
        if self.bytes > self.limits.max_size.0 {
            return Err(format!(
                "unpacks to more than {}; max-size under [archives] in judge.toml raises the cap",
                self.limits.max_size
            ));
        }
        Ok(bytes)
    }

    fn add_file(&mut self, path: String, reader: impl Read, depth: usize) -> Result<(), String> {
        self.entries += 1;
        if self.entries > self.limits.max_entries {
            return Err(format!(
                "holds more than {} files; max-entries under [archives] in judge.toml raises the cap",
                self.limits.max_entries
            ));
        }
        if extension(&path) == "zip" {
            let bytes = self.read_within_budget(reader)?;
            self.repairs.push(format!("unpacked {path}"));
            self.add_zip(Cursor::new(bytes), &path, &format!("{}/", &path[..path.len() - 4]), depth + 1)?;
        } else if self.languages.is_source(&path) {
            let bytes = self.read_within_budget(reader)?;
            self.files.push(SourceFile::new(path, bytes));
        }
        Ok(())
    }

    pub fn add_folder(&mut self, folder: &Path, prefix: &str) -> Result<(), String> {
        let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| !is_junk(&entry.file_name().to_string_lossy())) {
            let entry = entry.map_err(|error| error.to_string())?;
            if entry.file_type().is_file() {
                let path = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy();
                let file = std::fs::File::open(entry.path()).map_err(|error| format!("cannot read {path}: {error}"))?;
                self.add_file(format!("{prefix}{path}"), file, 0)?;
            }
        }
        Ok(())
    }

    pub fn add_zip(&mut self, reader: impl Read + Seek, name: &str, prefix: &str, depth: usize) -> Result<(), String> {
        if depth > self.limits.max_nesting {
            return Err(format!(
                "{name} is nested too deeply; max-nesting under [archives] in judge.toml raises the cap"
            ));
        }
        let damaged =
            |error: zip::result::ZipError| format!("{name} is not a readable zip ({error}); ask for it again");
        let mut zip = zip::ZipArchive::new(reader).map_err(damaged)?;
        for index in 0..zip.len() {
            let entry = zip.by_index(index).map_err(damaged)?;
            let path = safe_path(&crate::model::text::decode(entry.name_raw()).0);
            if entry.is_file() && !path.split('/').any(is_junk) {
                self.add_file(format!("{prefix}{path}"), entry, depth)?;
            }
        }
        Ok(())
    }
}
