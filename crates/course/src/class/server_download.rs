//! The server's download of an assignment: every submission as it was sent, and a manifest that says whose each is,
//! when it came, and what staff have decided. The manifest's field names are a public interface.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use judge_language::Languages;
use judge_model::error::{Error, FileContext, Result};
use judge_model::settings::ArchiveLimits;
use judge_model::submission::SourceFile;
use serde::{Deserialize, Serialize};
use zip::ZipArchive;

use super::archive::ArchiveFormat;
use super::entry::{EntryKind, EntryName, ListedEntry};
use super::safe_path::safe_path;
use super::unpacker::Unpacker;
use super::{Class, GuessedEncodings, LayoutKind, Spool, Student};
use crate::site_decisions::SiteDecisions;

pub const MANIFEST_FILE: &str = "judge-server.json";
pub const MANIFEST_SCHEMA: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct ServerManifest {
    pub schema: u32,
    /// Nothing for a course without assignments.
    pub assignment: Option<String>,
    pub students: Vec<ManifestStudent>,
    /// The latest comes first.
    pub submissions: Vec<ManifestSubmission>,
    /// The ids of the problems that had changed since the server judged some of the work on them.
    pub changed_problems: Vec<String>,
    #[serde(flatten)]
    pub decisions: SiteDecisions,
}

#[derive(Serialize, Deserialize)]
pub struct ManifestStudent {
    pub login: String,
    pub name: String,
    pub lasting_ids: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct ManifestSubmission {
    pub id: i64,
    pub user: String,
    pub problem: String,
    pub submitted_at: Timestamp,
    /// By the names under which they were sent.
    pub files: Vec<String>,
}

pub struct ServerDownload {
    pub manifest: ServerManifest,
    path: PathBuf,
    /// Nothing if it has been unpacked.
    zip: Option<ZipArchive<BufReader<File>>>,
}

impl ManifestSubmission {
    /// Where one of its files lies in the download.
    pub fn place_of(&self, file: &str) -> String {
        safe_path(&format!(
            "{}/{}/{}/{file}",
            self.user, self.problem, self.id
        ))
    }
}

impl ServerDownload {
    /// Nothing for any other folder or file.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let mut zip = None;
        let text = if path.join(MANIFEST_FILE).is_file() {
            fs::read(path.join(MANIFEST_FILE)).reading(path)?
        } else if let Some(archive) = zip_with_manifest(path) {
            read_from_zip(zip.insert(archive), MANIFEST_FILE, u64::MAX).reading(path)?
        } else {
            return Ok(None);
        };
        let manifest: ServerManifest = serde_json::from_slice(&text).map_err(|error| {
            Error::in_file(
                path,
                format!("its {MANIFEST_FILE} cannot be read ({error})"),
            )
            .help("download it again")
        })?;
        if manifest.schema > MANIFEST_SCHEMA {
            return Err(
                Error::in_file(path, "a later release of the judge wrote this")
                    .help("upgrade the judge"),
            );
        }
        let path = path.to_owned();
        Ok(Some(Self {
            manifest,
            path,
            zip,
        }))
    }

    /// The files of the submission with this index, as they were sent.
    pub fn sent_files(&mut self, index: usize, limits: ArchiveLimits) -> Result<Vec<SourceFile>> {
        let submission = &self.manifest.submissions[index];
        let mut files = Vec::new();
        for name in &submission.files {
            let place = submission.place_of(name);
            let path = self.path.join(&place);
            let bytes = match &mut self.zip {
                Some(zip) => read_from_zip(zip, &place, limits.max_size.0),
                None => fs::read(&path),
            };
            files.push(SourceFile::new(name, bytes.reading(&path)?));
        }
        Ok(files)
    }

    /// The students without their files. Each has their login as the submitter's id.
    pub fn class_without_files(&self) -> Class {
        let mut students = Vec::new();
        for (index, listed) in self.manifest.students.iter().enumerate() {
            students.push(Student {
                name: listed.name.clone(),
                lasting_ids: listed.lasting_ids.clone(),
                submitter_id: Some(listed.login.clone()),
                upload: Some(index),
                ..Student::with_id(&listed.login)
            });
        }
        Class {
            layout: LayoutKind::Server,
            students,
            warnings: Vec::new(),
            ownerless: Vec::new(),
            guessed_encodings: GuessedEncodings::default(),
        }
    }

    /// Each student has their latest submission on each problem, in a folder that is named after the problem.
    pub(super) fn class_with_latest_files(
        &mut self,
        languages: &Languages,
        limits: ArchiveLimits,
        spool: &Spool,
    ) -> Result<Class> {
        let mut latest: HashMap<String, BTreeMap<String, usize>> = HashMap::new();
        for (index, submission) in self.manifest.submissions.iter().enumerate() {
            let by_problem = latest.entry(submission.user.clone()).or_default();
            by_problem
                .entry(submission.problem.clone())
                .or_insert(index);
        }
        let mut class = self.class_without_files();
        for student in &mut class.students {
            let mut unpacker = Unpacker::new(languages, limits, &student.id);
            for (problem, index) in latest.remove(&student.id).unwrap_or_default() {
                for file in self.sent_files(index, limits)? {
                    let name = EntryName {
                        text: format!("{problem}/{}", file.path),
                        guessed_encodings: GuessedEncodings::default(),
                    };
                    let entry = ListedEntry::new(name, EntryKind::File, file.bytes.len() as u64);
                    unpacker.add_listed(&entry, || Ok(&*file.bytes));
                }
            }
            student.files = Student::with_work(unpacker.finish(), spool)?.files;
        }
        Ok(class)
    }
}

fn zip_with_manifest(path: &Path) -> Option<ZipArchive<BufReader<File>>> {
    if ArchiveFormat::of_file(path) != Some(ArchiveFormat::Zip) {
        return None;
    }
    let zip = ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()?;
    zip.index_for_name(MANIFEST_FILE)?;
    Some(zip)
}

fn read_from_zip(
    zip: &mut ZipArchive<BufReader<File>>,
    name: &str,
    most_bytes: u64,
) -> io::Result<Vec<u8>> {
    let entry = zip.by_name(name)?;
    if entry.size() > most_bytes {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let size = entry.size();
    let mut bytes = Vec::new();
    entry.take(size.saturating_add(1)).read_to_end(&mut bytes)?;
    Ok(bytes)
}
