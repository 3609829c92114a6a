//! Decides whether an upload is taken, and stores it. Its id is a receipt: it is returned only once all is on the disk.

use std::collections::HashSet;

use axum::http::StatusCode;
use jiff::{SignedDuration, Timestamp};
use judge_course::class::{UploadError, read_sent_files, safe_path};
use judge_model::digest::Digest;
use judge_model::packaging::UnreadableReason;
use judge_model::problem::OwnInput;
use judge_model::submission::{SourceFile, Submission, folders_above};
use judge_model::text::{count, escape_line, list};
use judge_model::units::Size;
use judge_report::wording::{InWords, date_and_time, excess_over};
use rusqlite::Connection;

use crate::accounts::throttle::seconds_to_wait;
use crate::course::{ServedAssignment, ServedCourse, ServedProblem};
use crate::database::submissions::{self, Filter, NewSubmission, SubmissionKind};
use crate::database::users::User;
use crate::database::{Durability, queue, uploads};
use crate::failure::{Failure, Outcome};
use crate::gradebook::Gradebook;
use crate::live::Topic;
use crate::site::Site;

const MINUTE: SignedDuration = SignedDuration::from_mins(1);
const SECONDS_WHILE_PENDING: u64 = 5;
const MOST_FILES_NAMED: usize = 3;
const LONGEST_PATH_BYTES: usize = 500;
const LONGEST_ARGUMENTS_BYTES: usize = 10_000;
pub const LARGEST_OWN_INPUT: Size = Size::kib(256);
/// An archive may unpack to this many times `max-upload`, or else to `UNPACKED_IN_ANY_CASE`.
const UNPACKING_FACTOR: u64 = 8;
const UNPACKED_IN_ANY_CASE: Size = Size::mib(16);
/// Uploads leave this much of the disk, or else one part in `SPARE_PART`, for the results of those that were taken.
const SPARE_SPACE: Size = Size::mib(32);
const SPARE_PART: u64 = 20;
const MOST_LISTED: usize = 8;
/// Of each user. The last minute's are kept in any case, since the rate is counted by them.
const TRIALS_KEPT: usize = 20;

pub struct Upload<'a> {
    pub problem: &'a ServedProblem,
    /// The assignment's id, if the sender names one.
    pub assignment: Option<&'a str>,
    pub kind: SubmissionKind,
    pub own_input: Option<OwnInput>,
    pub files: Vec<SourceFile>,
    /// An upload that repeats it gets the first one's id.
    pub idempotency_key: Option<Digest>,
}

pub struct Intake<'a> {
    pub site: &'a Site,
    pub course: &'a ServedCourse,
    pub db: &'a Connection,
    pub user: &'a User,
    /// When the upload was complete.
    pub now: Timestamp,
}

impl<'a> Intake<'a> {
    /// Returns the submission's id.
    pub fn accept(&self, mut upload: Upload<'_>) -> Outcome<i64> {
        let problem = upload.problem.id();
        let key_of =
            |key: Digest| Digest::of(&(self.user.id, problem, upload.assignment, upload.kind, key));
        let request_key = upload.idempotency_key.map(key_of);
        if let Some(id) = repeated(self.db, request_key)? {
            return Ok(id);
        }
        let assignment = match upload.kind {
            SubmissionKind::Full => self.assignment_for(&upload)?,
            SubmissionKind::Samples | SubmissionKind::Input => None,
        };
        check_trial(&upload)?;
        self.check_size(&upload.files)?;
        settle_names(&mut upload.files)?;
        let new = NewSubmission {
            user: self.user,
            assignment: assignment.and_then(ServedAssignment::stored_id),
            problem,
            kind: upload.kind,
            submitted_at: self.now,
            request_key,
        };
        let unpacked = self.unpack(&upload)?;
        self.check_free_space(upload.files.iter().chain(unpacked.all_files()))?;

        let id = self.site.database.write(Durability::Synced, |db| {
            // Uploads that race each other take turns here.
            if let Some(id) = repeated(db, request_key)? {
                return Ok(id);
            }
            self.check_allowances(db, &new, assignment)?;
            let id = submissions::insert(db, &new)?;
            uploads::insert(db, id, &upload.files, &unpacked, upload.own_input.as_ref())?;
            queue::add(db, id, self.user, self.now)?;
            if upload.kind != SubmissionKind::Full {
                let kept = TRIALS_KEPT.max(self.course.settings.max_per_minute);
                submissions::remove_older_trials(db, self.user, kept)?;
            }
            Ok(id)
        })?;
        self.site.live.announce(Topic::Work);
        self.site.live.announce(Topic::Grades);
        Ok(id)
    }

    /// Staff may hand in at any time, and their work counts for nothing.
    fn assignment_for(&self, upload: &Upload<'_>) -> Outcome<Option<&'a ServedAssignment>> {
        let mut holding = self.course.assignments_seen_by(self.user, self.now);
        holding.retain(|assignment| assignment.holds(upload.problem.id()));
        if let Some(named) = upload.assignment {
            holding.retain(|assignment| assignment.id == named);
            if holding.is_empty() {
                return Err(Failure::not_found());
            }
        }
        let mut open = Vec::new();
        let mut closing = None;
        for &assignment in &holding {
            let gradebook = Gradebook::open(self.db, self.course, assignment)?;
            if gradebook.has_closed_for(self.user, self.now) {
                closing = closing.max(gradebook.schedule_of(self.user).closes);
            } else if assignment.has_opened(self.now) {
                open.push(assignment);
            }
        }
        match (&open[..], closing) {
            ([only], _) => Ok(Some(only)),
            ([], Some(closed)) if !self.user.is_staff() => Err(Failure::forbidden(format!(
                "The assignment closed at {}, so this was not handed in.",
                date_and_time(&closed)
            ))),
            ([], _) => Ok(holding.first().copied()),
            (several, _) => Err(Failure::bad_request(format!(
                "This problem is in {}. Say which assignment you mean, with ?assignment=ID or --assignment ID.",
                list(several.iter().map(|assignment| &assignment.id), MOST_LISTED)
            ))),
        }
    }

    fn check_size(&self, files: &[SourceFile]) -> Outcome<()> {
        let bytes: u64 = files.iter().map(|file| file.bytes.len() as u64).sum();
        if bytes > self.course.settings.max_upload.0 {
            return Err(too_large(self.course.settings.max_upload));
        }
        Ok(())
    }

    fn check_free_space<'f>(&self, files: impl Iterator<Item = &'f SourceFile>) -> Outcome<()> {
        let bytes: u64 = files.map(|file| file.bytes.len() as u64).sum();
        let disk = rustix::fs::statvfs(self.site.database.folder()).map_err(Failure::internal)?;
        let spare = SPARE_SPACE
            .0
            .min(disk.f_blocks.saturating_mul(disk.f_frsize) / SPARE_PART);
        // A file is written to SQLite's log first, and then to the database.
        if disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < spare + 2 * bytes {
            return Err(Failure::disk_full());
        }
        Ok(())
    }

    fn unpack(&self, upload: &Upload<'_>) -> Outcome<Submission> {
        let mut limits = self.course.archives;
        let most =
            Size(self.course.settings.max_upload.0 * UNPACKING_FACTOR).max(UNPACKED_IN_ANY_CASE);
        limits.max_size = limits.max_size.min(most);
        let cause = match read_sent_files(
            &upload.files,
            &upload.problem.problem,
            &self.course.languages,
            limits,
        ) {
            Ok(submission) if !submission.files.is_empty() => return Ok(submission),
            Ok(_) => "there is no source file in it".to_owned(),
            Err(UploadError::Io(error)) => return Err(Failure::internal(error)),
            Err(UploadError::Unreadable(reason)) => {
                let names = upload.files.iter().map(|file| &file.path);
                format!("{} {}", list(names, MOST_FILES_NAMED), for_sender(&reason))
            }
            Err(UploadError::UnreadablePart(file)) => {
                format!("{} {}", file.path, for_sender(&file.reason))
            }
        };
        Err(Failure::new(
            StatusCode::CONFLICT,
            format!(
                "This was not taken: {}. Send your source files, or a zip of them.",
                escape_line(cause)
            ),
        ))
    }

    /// Trials have allowances of their own, so that they never keep work from being handed in.
    fn check_allowances(
        &self,
        db: &Connection,
        new: &NewSubmission<'_>,
        assignment: Option<&ServedAssignment>,
    ) -> Outcome<()> {
        if self.user.is_staff() {
            return Ok(());
        }
        if let Some(most) = assignment.and_then(ServedAssignment::max_submissions) {
            check_attempts(db, new, most)?;
        }
        let settings = &self.course.settings;
        let noun = if new.kind == SubmissionKind::Full {
            "submission"
        } else {
            "trial"
        };
        let recent = submissions::times_since(db, self.user, new.kind, self.now - MINUTE)?;
        if let Some(seconds) = seconds_to_wait(&recent, settings.max_per_minute, MINUTE, self.now) {
            let most = count(settings.max_per_minute, noun);
            let message = format!(
                "This was not taken: the limit is {most} a minute. Try again in {seconds} s."
            );
            return Err(Failure::too_many(message, seconds));
        }
        if queue::count_pending(db, self.user, new.kind)? as usize >= settings.max_pending {
            let waiting = count(settings.max_pending, noun);
            let message = format!(
                "This was not taken: you have {waiting} waiting already. Try again after the next verdict."
            );
            return Err(Failure::too_many(message, SECONDS_WHILE_PENDING));
        }
        Ok(())
    }
}

/// The input is made as a test's is: with LF line endings and a last newline.
pub fn own_input(stdin: &str, arguments: &str) -> Outcome<OwnInput> {
    let mut stdin = stdin.replace("\r\n", "\n");
    if !stdin.is_empty() && !stdin.ends_with('\n') {
        stdin.push('\n');
    }
    match shlex::split(arguments) {
        Some(words) if !arguments.contains('\0') && arguments.len() <= LONGEST_ARGUMENTS_BYTES => {
            Ok(OwnInput {
                stdin,
                arguments: words,
            })
        }
        _ => Err(Failure::new(
            StatusCode::CONFLICT,
            format!(
                "The arguments cannot be read. Close each quote, and keep them under {LONGEST_ARGUMENTS_BYTES} bytes."
            ),
        )),
    }
}

pub fn too_large(limit: Size) -> Failure {
    Failure::new(
        StatusCode::PAYLOAD_TOO_LARGE,
        format!(
            "This was not taken: it is larger than {limit}. Leave out what your program does not need."
        ),
    )
}

/// It follows a file's name. The usual words have remedies that only a teacher has.
fn for_sender(reason: &UnreadableReason) -> String {
    match reason {
        UnreadableReason::DamagedZip { error } => format!("is not a readable zip ({error})"),
        UnreadableReason::ReadFailed { error } => format!("cannot be read ({error})"),
        UnreadableReason::OverCap(cap) => excess_over(cap),
        UnreadableReason::UnsupportedArchive { extension } => {
            format!("is a .{extension} archive, which the judge cannot open")
        }
        UnreadableReason::LanguageNotSetUp => {
            "is in a language that this course does not have".to_owned()
        }
        UnreadableReason::Link => "is a link, and not the file itself".to_owned(),
        UnreadableReason::InToolOutput { .. } => reason.in_words(),
        _ => "is not a source file".to_owned(),
    }
}

fn repeated(db: &Connection, request_key: Option<Digest>) -> Outcome<Option<i64>> {
    match request_key {
        Some(key) => Ok(submissions::id_of_request(db, key)?),
        None => Ok(None),
    }
}

fn check_attempts(db: &Connection, new: &NewSubmission<'_>, most: usize) -> Outcome<()> {
    let filter = Filter {
        user: Some(new.user.id),
        problem: Some(new.problem),
        assignment: Some(new.assignment),
        ..Filter::default()
    };
    let mut used = submissions::list(db, &filter)?;
    used.retain(|submission| submission.uses_an_attempt());
    if used.len() < most {
        return Ok(());
    }
    let mut message = format!(
        "This was not handed in: you have used your {} on this problem.",
        count(most, "attempt")
    );
    if used.iter().any(|submission| submission.result.is_none()) {
        message += " If one that still waits does not compile, you get it back.";
    }
    Err(Failure::forbidden(message))
}

fn check_trial(upload: &Upload<'_>) -> Outcome<()> {
    let problem = &upload.problem.problem;
    if upload.kind == SubmissionKind::Samples && problem.samples().next().is_none() {
        return Err(Failure::conflict("This problem has no samples to try."));
    }
    let Some(input) = &upload.own_input else {
        return Ok(());
    };
    if !problem.takes_own_input() {
        return Err(Failure::conflict(
            "The work on this problem cannot be run on an input of your own.",
        ));
    }
    if input.stdin.len() as u64 > LARGEST_OWN_INPUT.0 {
        let message = format!("Your input is larger than {LARGEST_OWN_INPUT}. Try a smaller one.");
        return Err(Failure::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    Ok(())
}

/// Gives each file a path that is safe in a zip and on a disk.
fn settle_names(files: &mut [SourceFile]) -> Outcome<()> {
    if files.is_empty() {
        return Err(Failure::bad_request(
            "There is nothing to judge. Type a program or choose a file; through the API, send parts named `file`.",
        ));
    }
    let mut taken = HashSet::new();
    for file in files.iter_mut() {
        file.path = safe_path(&file.path.replace(char::is_control, "_"));
        if file.path.is_empty() || file.path.len() > LONGEST_PATH_BYTES {
            return Err(Failure::bad_request(format!(
                "Each file needs a name, such as main.py, of at most {LONGEST_PATH_BYTES} bytes."
            )));
        }
        if !taken.insert(file.path.clone()) {
            return Err(same_name(&file.path));
        }
    }
    for file in files {
        let mut folders = folders_above(&file.path).map(|folder| folder.trim_end_matches('/'));
        if let Some(folder) = folders.find(|folder| taken.contains(*folder)) {
            return Err(same_name(folder));
        }
    }
    Ok(())
}

fn same_name(path: &str) -> Failure {
    let name = escape_line(path);
    let message = format!("Two files are called {name}. Rename one, or send a zip.");
    Failure::new(StatusCode::CONFLICT, message)
}
