//! Turns the entries of a download into students, each with their latest attempt.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;
use judge_language::Languages;
use judge_model::error::Result;
use judge_model::lateness::HandInTime;
use judge_model::names::natural_order;
use judge_model::packaging::{
    FeedbackAddress, PackagingRepair, TakenAttempt, UnreadableFile, UnreadableReason,
};
use judge_model::settings::ArchiveLimits;

use super::clones::ClonePlace;
use super::collector::UnpackedWork;
use super::download::Download;
use super::layout::{EntryContent, StudentEntry};
use super::unpacker::Unpacker;
use super::{HandedInFiles, Spool, Student};

/// This many earlier attempts are unpacked, to see whether they hold work that the latest lacks.
const EARLIER_ATTEMPTS_READ: usize = 12;

/// Groups the entries by student, and unpacks each student's work. The students come in the order of their names.
pub fn read_students(
    entries: Vec<StudentEntry>,
    download: &mut Download,
    languages: &Languages,
    limits: ArchiveLimits,
    spool: &Spool,
) -> Result<Vec<Student>> {
    let mut by_id: BTreeMap<String, Vec<StudentEntry>> = BTreeMap::new();
    for entry in entries {
        by_id.entry(entry.id.clone()).or_default().push(entry);
    }
    let mut reader = AttemptReader {
        download,
        languages,
        limits,
        spool,
    };
    let mut students = Vec::new();
    for (id, entries) in &by_id {
        students.push(reader.read_student(id, entries)?);
    }
    students.sort_by(by_name_then_id);
    Ok(students)
}

fn by_name_then_id(left: &Student, right: &Student) -> Ordering {
    natural_order(&left.name.to_lowercase(), &right.name.to_lowercase())
        .then(natural_order(&left.id, &right.id))
}

/// When one student's attempts were made. Both are empty if the site gives no times.
struct AttemptTimes {
    all: BTreeSet<DateTime>,
    with_files: BTreeSet<DateTime>,
}

impl AttemptTimes {
    fn of(entries: &[StudentEntry]) -> Self {
        let mut all = BTreeSet::new();
        let mut with_files = BTreeSet::new();
        for entry in entries {
            all.extend(entry.submitted);
            if entry.content == EntryContent::File {
                with_files.extend(entry.submitted);
            }
        }
        Self { all, with_files }
    }

    /// The time of the attempt that counts: the latest with files, or else the latest of all. So a question typed into
    /// the site does not replace earlier work.
    fn taken(&self) -> Option<DateTime> {
        self.with_files.last().or(self.all.last()).copied()
    }

    /// The attempts with files before the one that is taken, latest first.
    fn earlier(&self) -> impl Iterator<Item = &DateTime> {
        self.with_files.iter().rev().skip(1)
    }

    /// Tells the student which attempt was taken, if there was a choice.
    fn describe_choice(&self, student: &Student) -> Option<TakenAttempt> {
        if self.all.len() < 2 {
            return None;
        }
        let submitted = self.taken()?;
        Some(TakenAttempt {
            submitted,
            attempts: self.all.len(),
            is_latest: self.all.last() == Some(&submitted),
            lacks: student
                .files
                .earlier
                .iter()
                .map(|file| file.path.clone())
                .collect(),
        })
    }
}

struct AttemptReader<'a> {
    download: &'a mut Download,
    languages: &'a Languages,
    limits: ArchiveLimits,
    spool: &'a Spool,
}

impl AttemptReader<'_> {
    fn read_student(&mut self, id: &str, entries: &[StudentEntry]) -> Result<Student> {
        let times = AttemptTimes::of(entries);
        let mut student = self.read_latest(id, entries, times.taken())?;
        for &time in times.earlier().take(EARLIER_ATTEMPTS_READ) {
            self.add_earlier_files(&mut student, entries, time)?;
        }
        if let Some(time) = times.earlier().nth(EARLIER_ATTEMPTS_READ) {
            let reason = UnreadableReason::OlderAttempts(EARLIER_ATTEMPTS_READ);
            student.unreadable.push(UnreadableFile::new(
                format!("the attempt of {}", time.date()),
                reason,
            ));
        }
        if let Some(attempt) = times.describe_choice(&student) {
            student
                .repairs
                .insert(0, PackagingRepair::TookAttempt(attempt));
        }
        Ok(student)
    }

    /// Reads the attempt of this time, together with whatever came later or has no time on it.
    fn read_latest(
        &mut self,
        id: &str,
        entries: &[StudentEntry],
        submitted: Option<DateTime>,
    ) -> Result<Student> {
        let mut taken = Vec::new();
        for entry in entries {
            if entry.submitted.is_none() || entry.submitted >= submitted {
                taken.push(entry);
            }
        }
        let first = taken.first().expect("the time is that of an entry");
        let work = self.unpack(id, &taken);
        let exactly = taken.iter().find_map(|entry| entry.submitted_exactly);
        Ok(Student {
            id: id.to_owned(),
            name: first.name.clone(),
            submitter_id: Some(id.to_owned()),
            late: taken.iter().any(|entry| entry.late),
            submitted: exactly
                .map(HandInTime::Exact)
                .or(submitted.map(HandInTime::OnClock)),
            unread_time: taken.iter().find_map(|entry| entry.unread_time.clone()),
            feedback_address: feedback_address(&taken),
            clone: ClonePlace::among(&taken, self.download, self.languages),
            upload: Some(first.index),
            ..Student::with_work(work, self.spool)?
        })
    }

    /// Adds the sources of the attempt of this time that no later attempt has.
    fn add_earlier_files(
        &mut self,
        student: &mut Student,
        entries: &[StudentEntry],
        time: DateTime,
    ) -> Result<()> {
        let attempt: Vec<&StudentEntry> = entries
            .iter()
            .filter(|entry| entry.submitted == Some(time))
            .collect();
        let work = self.unpack(&student.id, &attempt);
        student.guessed_encodings.add_all(&work.guessed_encodings);
        for file in work.files {
            let HandedInFiles {
                sources,
                beside,
                earlier,
            } = &student.files;
            let mut later_files = sources.iter().chain(beside).chain(earlier);
            if later_files.all(|later| later.path != file.path) {
                student.files.earlier.push(self.spool.store(&file)?);
            }
        }
        Ok(())
    }

    fn unpack(&mut self, id: &str, attempt: &[&StudentEntry]) -> UnpackedWork {
        let mut unpacker = Unpacker::new(self.languages, self.limits, id);
        let mut typed = Vec::new();
        for entry in attempt {
            let path = &entry.path;
            match entry.content {
                EntryContent::File => unpacker.add_entry(self.download, entry.index, path),
                EntryContent::Nothing => {}
                EntryContent::TypedText => {
                    typed.push(UnreadableFile::new(path, UnreadableReason::TypedText));
                }
                EntryContent::WebAddress => {
                    typed.push(UnreadableFile::new(path, UnreadableReason::WebAddress));
                }
            }
        }
        let mut work = unpacker.finish();
        work.unreadable.extend(typed);
        work
    }
}

/// On Canvas, each file has an address of its own.
fn feedback_address(entries: &[&StudentEntry]) -> Option<FeedbackAddress> {
    let mut addresses = entries
        .iter()
        .filter_map(|entry| entry.feedback_address.clone());
    let mut address = addresses.next()?;
    for other in addresses {
        if let FeedbackAddress::Canvas { files, .. } = &mut address
            && let FeedbackAddress::Canvas { files: more, .. } = other
        {
            files.extend(more);
        }
    }
    Some(address)
}
