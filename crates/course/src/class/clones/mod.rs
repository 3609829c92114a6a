//! Dates git clones by their commits, and reads the work as it stood at a deadline.

mod place;
mod repository;

use std::io::{self, Cursor};
use std::path::Path;

use jiff::Timestamp;
use judge_language::Languages;
use judge_model::error::{Error, Result};
use judge_model::lateness::{DatingCommit, HandInTime};
use judge_model::marks::WorkVersion;
use judge_model::packaging::CloneFault;
use judge_model::settings::ArchiveLimits;

pub use self::place::{ClonePlace, shared_prefix};
use self::repository::{Commit, Repository};
use super::collector::UnpackedWork;
use super::download::Download;
use super::unpacker::Unpacker;
use super::{Spool, Student};

pub struct CloneReader<'a> {
    /// The class's download, if it is a zip, whose clones have to be unpacked.
    zip: Option<Download>,
    languages: &'a Languages,
    limits: ArchiveLimits,
    spool: &'a Spool,
}

impl<'a> CloneReader<'a> {
    pub fn new(
        class: &Path,
        languages: &'a Languages,
        limits: ArchiveLimits,
        spool: &'a Spool,
    ) -> Result<Self> {
        let zip = if class.is_dir() {
            None
        } else {
            Some(Download::open(class)?)
        };
        Ok(Self {
            zip,
            languages,
            limits,
            spool,
        })
    }

    /// Gives a student who has a clone the time of its last commit, or else its fault. Returns the other versions of
    /// their work, latest first: the last commit if the folder differs from it, and the last by each of these moments.
    pub fn date(&mut self, student: &mut Student, moments: &[Timestamp]) -> Result<Vec<Student>> {
        let Some(place) = student.clone.clone() else {
            return Ok(Vec::new());
        };
        let history = match self.read_history(&place, &student.id, moments) {
            Ok(history) => history,
            // There is no work to date.
            Err(CloneFault::NoCommits) if !place.has_files => return Ok(Vec::new()),
            Err(fault) => {
                student.clone_fault = Some(fault);
                return Ok(Vec::new());
            }
        };
        let mut versions = Vec::new();
        for (commit, work) in history {
            versions.push(self.version_of(student, &commit, work)?);
        }
        if !place.has_files {
            *student = versions.remove(0);
            return Ok(versions);
        }
        let last = &versions[0];
        let has_uncommitted_changes = !have_same_sources(student, last);
        student.submitted = last.submitted;
        student.commit = last.commit.clone().map(|commit| DatingCommit {
            has_uncommitted_changes,
            ..commit
        });
        if !has_uncommitted_changes {
            versions.remove(0);
        }
        Ok(versions)
    }

    /// The student's work as of the commit whose id starts so.
    pub fn at_commit(&mut self, student: &Student, id: &str) -> Result<Student> {
        let no_commit = || {
            Error::input(format!("the work of {} has no commit {id}", student.id))
                .help("give a commit that the report names")
        };
        let place = student.clone.as_ref().ok_or_else(no_commit)?;
        let repository = self.open(place).map_err(|_| no_commit())?;
        let commit = repository.find_commit(id).ok_or_else(no_commit)?;
        let work = self.unpack(&repository, &commit, place, &student.id);
        self.version_of(student, &commit, work.map_err(|_| no_commit())?)
    }

    fn open(&mut self, place: &ClonePlace) -> Result<Repository, CloneFault> {
        let folder = place.on_disk(self.zip.as_mut(), self.limits)?;
        Repository::open(folder, self.limits)
    }

    /// The last commit comes first, and then the earlier ones, latest first.
    fn read_history(
        &mut self,
        place: &ClonePlace,
        owner: &str,
        moments: &[Timestamp],
    ) -> Result<Vec<(Commit, UnpackedWork)>, CloneFault> {
        let repository = self.open(place)?;
        let last = repository.head()?;
        let mut commits = Vec::new();
        for &moment in moments {
            for commit in repository.last_commits_by(&last, moment)? {
                if commit != last && !commits.contains(&commit) {
                    commits.push(commit);
                }
            }
        }
        commits.sort_by_key(|commit| std::cmp::Reverse(commit.time));
        let mut history = Vec::new();
        for commit in [last].into_iter().chain(commits) {
            let work = self.unpack(&repository, &commit, place, owner)?;
            history.push((commit, work));
        }
        Ok(history)
    }

    fn unpack(
        &self,
        repository: &Repository,
        commit: &Commit,
        place: &ClonePlace,
        owner: &str,
    ) -> Result<UnpackedWork, CloneFault> {
        let mut unpacker = Unpacker::new(self.languages, self.limits, owner);
        for file in repository.files_of(commit, &place.folder)? {
            unpacker.add_listed(&file.entry, || -> io::Result<_> {
                Ok(Cursor::new(repository.read(&file)?))
            });
        }
        Ok(unpacker.finish())
    }

    fn version_of(
        &self,
        student: &Student,
        commit: &Commit,
        work: UnpackedWork,
    ) -> Result<Student> {
        let work = Student::with_work(work, self.spool)?;
        Ok(Student {
            submitted: Some(HandInTime::Exact(commit.time)),
            commit: Some(DatingCommit {
                id: commit.id.to_string(),
                has_uncommitted_changes: false,
            }),
            files: work.files,
            unreadable: work.unreadable,
            others: work.others,
            repairs: work.repairs,
            guessed_encodings: work.guessed_encodings,
            ..student.clone()
        })
    }
}

fn have_same_sources(one: &Student, other: &Student) -> bool {
    WorkVersion::of(&one.files.sources) == WorkVersion::of(&other.files.sources)
}
