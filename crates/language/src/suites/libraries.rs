//! A suite's libraries. They are put into a prepared folder once, and not into each student's build.

use std::collections::BTreeSet;

use judge_model::digest::Digest;
use judge_model::submission::{SourceFile, extension, folders_above, hashes, stem};

use crate::recipe::SuiteLibraries;
use crate::{Language, LanguageFamily};

const FOLDER: &str = "lib/";
const ARCHIVE_EXTENSIONS: [&str; 3] = ["jar", "whl", "zip"];
/// A library is named by the folder that holds it, or by one not far above.
const DEEPEST_FOLDER: usize = 2;

pub struct Libraries<'a> {
    language: &'a Language,
    /// By their paths in the prepared folder.
    files: Vec<SourceFile>,
}

impl<'a> Libraries<'a> {
    pub fn new(language: &'a Language, given: &[SourceFile]) -> Self {
        let mut files: Vec<SourceFile> = Vec::new();
        let mut paths = BTreeSet::new();
        for file in given.iter().filter(|file| paths.insert(&file.path)) {
            files.push(SourceFile::new(
                format!("{FOLDER}{}", file.path),
                file.bytes.clone(),
            ));
        }
        Self { language, files }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.path.as_str())
    }

    /// The folders and archives in which the language is to look.
    pub fn search_path(&self) -> Vec<String> {
        let mut entries = BTreeSet::new();
        for path in self.paths() {
            if ARCHIVE_EXTENSIONS.contains(&extension(path).as_str()) {
                entries.insert(path);
            }
            entries.extend(folders_above(path).filter(|folder| self.is_searched(folder)));
        }
        entries
            .into_iter()
            .map(|entry| entry.trim_end_matches('/').to_owned())
            .collect()
    }

    fn is_searched(&self, folder: &str) -> bool {
        let depth = folder.matches('/').count();
        // A package's modules must not be found as if they stood alone.
        let package_file = format!("{folder}__init__.py");
        match self.language.family {
            LanguageFamily::C => depth > 0,
            _ => {
                (1..=DEEPEST_FOLDER).contains(&depth)
                    && !self.paths().any(|path| path == package_file)
            }
        }
    }

    /// Those that are compiled in the preparation.
    pub fn sources(&self) -> Vec<String> {
        let mut sources: Vec<&str> = self.paths().collect();
        let is_c = self.language.family == LanguageFamily::C;
        sources.retain(|path| is_c && (self.language.owns(path) || extension(path) == "c"));
        // Their objects all go into one folder.
        let mut stems = BTreeSet::new();
        sources.retain(|path| stems.insert(stem(path)));
        sources.into_iter().map(String::from).collect()
    }

    /// What those compile to, and what came compiled.
    pub fn objects(&self) -> Vec<String> {
        let mut objects: Vec<String> = self
            .sources()
            .iter()
            .map(|path| format!("{}.o", stem(path)))
            .collect();
        let ready = self
            .paths()
            .filter(|path| ["o", "a"].contains(&extension(path).as_str()));
        objects.extend(ready.map(String::from));
        objects
    }

    pub fn for_preparation(&self) -> SuiteLibraries {
        SuiteLibraries {
            hash: Digest::of(&hashes(&self.files)),
            files: self.files.as_slice().into(),
        }
    }
}
