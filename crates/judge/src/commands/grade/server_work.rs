//! From the server's download to each student's work. Every submission is a version of it.

use std::collections::HashMap;

use judge_course::class::server_download::ServerDownload;
use judge_course::class::{ProblemMatcher, Spool, Student, UploadError, read_sent_files};
use judge_course::grading::Deadlines;
use judge_course::marks::Marks;
use judge_course::site_decisions::SiteDecisions;
use judge_course::student_index::StudentIndex;
use judge_language::Languages;
use judge_model::error::{Error, Result};
use judge_model::packaging::{UnreadableFile, UnreadableReason};
use judge_model::settings::ArchiveLimits;
use judge_model::text::escape_line;
use judge_report::wording::InWords;

use super::enrolment::{EnrolledClass, read_marks};
use super::inputs::GradingInputs;
use super::student_work::{HandedInWork, ProblemWork, StudentWork};
use crate::session::Session;

struct SubmissionReader<'a> {
    download: ServerDownload,
    inputs: &'a GradingInputs,
    deadlines: Deadlines<'a>,
    /// It has no problems to match, since the server knows which each submission is for.
    matcher: ProblemMatcher<'a>,
    languages: &'a Languages,
    limits: ArchiveLimits,
    spool: &'a Spool,
}

pub fn read(
    session: &Session,
    languages: &Languages,
    download: ServerDownload,
    inputs: &mut GradingInputs,
    spool: &Spool,
) -> Result<EnrolledClass> {
    let mut class = download.class_without_files();
    if let Some(roster) = &inputs.roster {
        roster.identify_students(&mut class);
    }
    let index = StudentIndex::of_class(&class.students);
    let mut warnings = class.warnings.clone();
    warnings.extend(inputs.overrides.find_students(&index)?);
    for decision in &inputs.overrides.file_decisions {
        warnings.push(format!(
            "{}: [[assign]] has no effect on the server's submissions; to set a score, use [[override]]",
            inputs.overrides.place_of(&decision.student)
        ));
    }
    let mut marks = read_marks(inputs, &index)?;
    warnings.extend(add_site_decisions(
        &download,
        &class.students,
        inputs,
        marks.as_mut(),
    )?);
    for warning in warnings {
        session.events.warning(warning);
    }

    let mut indexes_by_login: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, submission) in download.manifest.submissions.iter().enumerate() {
        indexes_by_login
            .entry(submission.user.clone())
            .or_default()
            .push(index);
    }
    let mut reader = SubmissionReader {
        download,
        inputs,
        deadlines: Deadlines::new(&inputs.late_rules, &inputs.overrides, &[]),
        matcher: ProblemMatcher::new(languages, &[], None),
        languages,
        limits: session.course.settings.archives,
        spool,
    };
    let mut work = Vec::new();
    for student in class.students {
        let indexes = student
            .submitter_id
            .as_ref()
            .and_then(|login| indexes_by_login.remove(login));
        work.push(reader.read_student(student, &indexes.unwrap_or_default())?);
    }
    Ok(EnrolledClass {
        layout: class.layout,
        work,
        marks,
    })
}

/// Returns the warnings.
fn add_site_decisions(
    download: &ServerDownload,
    students: &[Student],
    inputs: &mut GradingInputs,
    marks: Option<&mut Marks>,
) -> Result<Vec<String>> {
    if let (Some(id), None) = (&download.manifest.assignment, &inputs.assignment) {
        return Ok(vec![format!(
            "with --problem, the deadline of {id} and what was decided on the server's pages do not count"
        )]);
    }
    let decisions = under_class_ids(download.manifest.decisions.clone(), students);
    let mut warnings = inputs.overrides.add_from_site(&decisions)?;
    if let Some(marks) = marks {
        warnings.extend(marks.add_from_site(&decisions.marks, &inputs.graded));
    }
    for id in &download.manifest.changed_problems {
        warnings.push(format!(
            "{} had changed since the server judged it, so the server's scores may differ from these; rejudge it there",
            escape_line(id)
        ));
    }
    Ok(warnings)
}

/// A roster may have given the students other ids than their logins.
fn under_class_ids(mut decisions: SiteDecisions, students: &[Student]) -> SiteDecisions {
    let mut ids_by_login = HashMap::new();
    for student in students {
        ids_by_login.extend(
            student
                .submitter_id
                .as_ref()
                .map(|login| (login, &student.id)),
        );
    }
    for login in decisions.students_mut() {
        if let Some(id) = ids_by_login.get(login) {
            login.clone_from(id);
        }
    }
    decisions
}

impl SubmissionReader<'_> {
    /// `indexes` are those of their submissions in the manifest. A version without files stands in front of these.
    fn read_student(&mut self, student: Student, indexes: &[usize]) -> Result<HandedInWork> {
        let mut other_versions = Vec::new();
        for &index in indexes {
            other_versions.extend(self.read_submission(&student.id, index)?);
        }
        let hand_in = self.deadlines.hand_in(&student);
        Ok(HandedInWork {
            latest: StudentWork::new(student, hand_in, &[], &self.matcher, self.spool)?,
            other_versions,
        })
    }

    /// Nothing for a problem that is not graded.
    fn read_submission(&mut self, student_id: &str, index: usize) -> Result<Option<StudentWork>> {
        let listed = &self.download.manifest.submissions[index];
        let mut problems = self.inputs.graded.iter().map(|package| &package.problem);
        let Some(problem) = problems.find(|problem| problem.id == listed.problem) else {
            return Ok(None);
        };
        let hand_in = self
            .deadlines
            .hand_in_to_server(student_id, listed.id, listed.submitted_at);
        let place = listed.place_of("");
        let files = self.download.sent_files(index, self.limits)?;

        let mut version = StudentWork::new(
            Student::with_id(student_id),
            hand_in,
            &[],
            &self.matcher,
            self.spool,
        )?;
        // The server took it, so the course's languages or caps have changed since.
        let reason = match read_sent_files(&files, problem, self.languages, self.limits) {
            Ok(submission) => {
                let work = ProblemWork {
                    submission: submission.try_map(|file| self.spool.store(file))?,
                    judgement: None,
                };
                version.problems.insert(problem.id.clone(), work);
                return Ok(Some(version));
            }
            Err(UploadError::Io(error)) => return Err(error),
            Err(UploadError::Unreadable(reason)) => reason,
            Err(UploadError::UnreadablePart(file)) => file.reason,
        };
        Err(unreadable(&place, reason))
    }
}

fn unreadable(place: &str, reason: UnreadableReason) -> Error {
    Error::input(UnreadableFile::new(place, reason).in_words())
        .help("the server took this submission; grade it with the [languages] and [archives] that the server had")
}
