//! Keeps one student's sources as they are unpacked, and accounts for every file that is not kept.

use std::collections::BTreeMap;
use std::io::{self, Read};

use judge_language::{Languages, Precedence};
use judge_model::packaging::{ExceededCap, PackagingRepair, UnreadableFile, UnreadableReason};
use judge_model::settings::KeptFiles;
use judge_model::submission::{SourceFile, extension, folder};

use super::archive::{ArchiveFormat, without_extension};
use super::copies::{rename_clashing, settle_copies};
use super::entry::{EntryKind, ListedEntry};
use super::file_kinds::{is_clutter, is_plain_data, is_project_file, junk_in, why_unsupported};
use super::guessed_encodings::GuessedEncodings;
use super::set_aside::{MOST_JUNK, MOST_JUNK_FILES, Picked, SetAside};

/// Where there is no source, this many of the other files are named as what may be the work.
const MOST_NAMED_AS_WORK: usize = 5;

/// What one attempt holds. The fields are explained at `Student`.
#[derive(Default)]
pub struct UnpackedWork {
    pub files: Vec<SourceFile>,
    pub beside: Vec<SourceFile>,
    pub unreadable: Vec<UnreadableFile>,
    pub others: Vec<String>,
    pub repairs: Vec<PackagingRepair>,
    pub guessed_encodings: GuessedEncodings,
}

impl UnpackedWork {
    /// Part of a project would be graded as a broken one, so none of it is kept.
    pub fn refused(file: UnreadableFile) -> Self {
        Self {
            unreadable: vec![file],
            ..Self::default()
        }
    }
}

pub struct FileCollector<'a> {
    languages: &'a Languages,
    kept_files: KeptFiles,
    work: UnpackedWork,
    set_aside: SetAside,
    /// For each name of a file or folder that tools make, how many files have it in their path.
    junk: BTreeMap<String, usize>,
    /// Files that are neither sources nor archives, and a few that lie in a build folder.
    passed_over: Vec<String>,
}

/// How much had been collected at some moment.
#[derive(Clone, Copy)]
pub struct CollectedSoFar {
    files: usize,
    repairs: usize,
    set_aside: usize,
}

impl<'a> FileCollector<'a> {
    pub fn new(languages: &'a Languages, kept_files: KeptFiles) -> Self {
        Self {
            languages,
            kept_files,
            work: UnpackedWork::default(),
            set_aside: SetAside::new(),
            junk: BTreeMap::new(),
            passed_over: Vec::new(),
        }
    }

    /// Whether the entry is a source or an archive, and so worth reading.
    pub fn wants(&self, entry: &ListedEntry) -> bool {
        entry.kind == EntryKind::File && self.is_source_or_archive(&entry.path)
    }

    fn is_source_or_archive(&self, path: &str) -> bool {
        self.languages.is_source(meant_path(path)) || ArchiveFormat::of_name(path).is_some()
    }

    /// Whether to hold an entry that is no plain source, in case a program needs it.
    pub fn would_set_aside(&mut self, entry: &ListedEntry) -> bool {
        match entry.kind {
            EntryKind::Folder => self.set_aside.note_folder(&format!("{}/", entry.path)),
            _ => self.set_aside.note_folder(folder(&entry.path)),
        }
        if entry.kind == EntryKind::Unopenable {
            self.set_aside.note_missing(&entry.path);
        }
        entry.kind == EntryKind::File
            && self
                .set_aside
                .admits(self.languages, &entry.path, entry.size)
    }

    pub fn set_aside(&mut self, path: &str, size: u64, reader: &mut dyn Read) -> io::Result<()> {
        self.set_aside.hold(path, size, reader)
    }

    pub fn source_count(&self) -> usize {
        self.work.files.len()
    }

    pub fn add_source(&mut self, path: &str, bytes: Vec<u8>) {
        let new_path = meant_path(path);
        if new_path != path {
            self.add_repair(PackagingRepair::Renamed {
                path: path.to_owned(),
                new_path: new_path.to_owned(),
            });
        }
        self.work.files.push(SourceFile::new(new_path, bytes));
    }

    pub fn add_repair(&mut self, repair: PackagingRepair) {
        self.work.repairs.push(repair);
    }

    pub fn add_unreadable(&mut self, path: &str, reason: UnreadableReason) {
        self.work.unreadable.push(UnreadableFile::new(path, reason));
    }

    pub fn add_guessed_names(&mut self, guessed_encodings: &GuessedEncodings) {
        self.work.guessed_encodings.add_all(guessed_encodings);
    }

    /// Accounts for an entry whose path has `junk` in it.
    pub fn add_junk(&mut self, entry: &ListedEntry, junk: &str) {
        let path = entry.path.as_str();
        // A student may have written their program in `bin/`. The sources in `obj/` are always generated.
        let is_program = self
            .languages
            .precedence_of(path)
            .is_some_and(|own| own < Precedence::Chore);
        let may_be_work = (self.is_source_or_archive(path) || is_program)
            && !path.split('/').any(is_clutter)
            && junk != "obj/";
        if may_be_work && self.passed_over.len() < MOST_NAMED_AS_WORK {
            self.passed_over.push(path.to_owned());
        }
        // Every clone has it, so it is no news.
        if junk != ".git/" {
            *self.junk.entry(junk.to_owned()).or_default() +=
                usize::from(entry.kind != EntryKind::Folder);
        }
    }

    /// Accounts for an entry that is neither junk nor wanted.
    pub fn add_unwanted(&mut self, entry: &ListedEntry) {
        let path = &entry.path;
        match entry.kind {
            EntryKind::Folder => {}
            EntryKind::Unopenable => self.add_unreadable(path, UnreadableReason::CannotBeOpened),
            // A link with no extension may stand for a folder.
            EntryKind::Link if self.is_source_or_archive(path) || extension(path).is_empty() => {
                self.add_unreadable(path, UnreadableReason::Link);
            }
            EntryKind::Link => self.passed_over.push(path.clone()),
            EntryKind::File => match why_unsupported(path) {
                Some(_) if self.languages.is_secondary(path) => {
                    self.add_unreadable(path, UnreadableReason::NotASource)
                }
                Some(reason) => self.add_unreadable(path, reason),
                None => self.passed_over.push(path.clone()),
            },
        }
    }

    pub fn so_far(&self) -> CollectedSoFar {
        CollectedSoFar {
            files: self.work.files.len(),
            repairs: self.work.repairs.len(),
            set_aside: self.set_aside.count(),
        }
    }

    /// Forgets the sources and repairs that were added since.
    pub fn go_back_to(&mut self, earlier: CollectedSoFar) {
        self.work.files.truncate(earlier.files);
        self.work.repairs.truncate(earlier.repairs);
        self.set_aside.truncate(earlier.set_aside);
    }

    /// Settles the copies among the sources, and reports what was left out. If there is no source and no unreadable
    /// file, a few of the other files are listed as unreadable, since they may be the work.
    pub fn finish(mut self) -> UnpackedWork {
        let set_aside = std::mem::replace(&mut self.set_aside, SetAside::new());
        let picked = match set_aside.pick(
            self.languages,
            &self.work.files,
            self.kept_files,
            self.weakest_claim(),
        ) {
            Ok(picked) => picked,
            Err(error) => {
                let reason = UnreadableReason::ReadFailed {
                    error: error.to_string(),
                };
                return UnpackedWork::refused(UnreadableFile::new("", reason));
            }
        };
        let mut possible_work = self.passed_over.clone();
        possible_work.retain(|path| {
            !is_project_file(path)
                && picked
                    .sources
                    .iter()
                    .all(|file| file.path != meant_path(path) && file.path != *path)
        });
        self.take(picked);

        let mut work = self.work;
        // A shell line may run anything, so work need not have a source.
        if work.files.is_empty() && self.kept_files == KeptFiles::DataAndProjectFiles {
            work.files
                .extend(work.beside.extract_if(.., |file| !file.is_folder()));
        }
        if !self.junk.is_empty() {
            let names = self.junk.into_keys().collect();
            work.repairs.push(PackagingRepair::LeftOutJunk { names });
        }
        if work.files.is_empty() && work.unreadable.is_empty() && !possible_work.is_empty() {
            for path in possible_work.into_iter().take(MOST_NAMED_AS_WORK) {
                let reason = why_passed_over(&path);
                work.unreadable.push(UnreadableFile::new(path, reason));
            }
            return work;
        }
        work.others = possible_work;
        if !self.passed_over.is_empty() {
            let paths = self.passed_over;
            work.repairs
                .push(PackagingRepair::LeftOutNonSources { paths });
        }
        work.files = settle_copies(&work.files, &mut work.repairs);
        rename_clashing(&mut work.beside, &mut work.repairs);
        work
    }

    /// A script such as `run.sh` is taken for the work only if nothing else may be, such as a `.rar` or a `.pdf`.
    fn weakest_claim(&self) -> Precedence {
        let unreadable = self.work.unreadable.iter().map(|file| &file.path);
        let mut others = unreadable.chain(&self.passed_over);
        let is_no_work = |path: &String| {
            self.languages.is_secondary(path) || is_project_file(path) || is_plain_data(path)
        };
        if others.all(is_no_work) {
            return Precedence::Chore;
        }
        Precedence::Script
    }

    /// Adds the picked files to the work, and takes them off the lists of what was left out.
    fn take(&mut self, picked: Picked) {
        self.passed_over.retain(|path| !picked.paths.contains(path));
        self.work
            .unreadable
            .retain(|file| !picked.paths.contains(&file.path));
        for junk in picked.paths.iter().filter_map(|path| junk_in(path)) {
            if let Some(count) = self.junk.remove(junk)
                && count > 1
            {
                self.junk.insert(junk.to_owned(), count - 1);
            }
        }
        for folder in picked.too_large {
            let cap = ExceededCap::ToolFolders(MOST_JUNK, MOST_JUNK_FILES);
            self.add_unreadable(&folder, UnreadableReason::OverCap(cap));
        }
        self.work.files.extend(picked.sources);
        self.work.beside = picked.beside;
        self.work.repairs.extend(picked.repairs);
    }
}

/// The path without a last `.txt`. `sum.py.txt` is how a source gets past Notepad, or past a site's list of file types.
pub fn meant_path(path: &str) -> &str {
    if extension(path) == "txt" {
        return without_extension(path);
    }
    path
}

fn why_passed_over(path: &str) -> UnreadableReason {
    match junk_in(path) {
        Some(folder) => UnreadableReason::InToolOutput {
            folder: folder.to_owned(),
        },
        None => UnreadableReason::NotASource,
    }
}
