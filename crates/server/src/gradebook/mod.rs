//! An assignment's grades. The rules are those of `judge grade`, in `judge_course::grading`; this feeds them from the
//! database.

mod class;
mod download;
mod rules;
mod standing;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use jiff::Timestamp;
use judge_course::class::Student;
use judge_course::grading::Deadlines;
use judge_model::lateness::{HandIn, Lateness, Schedule};
use judge_model::student_view::FeedbackPolicy;
use rusqlite::Connection;

pub use self::class::Detail;
use self::rules::Rules;
pub use self::standing::{ProblemStanding, Standing};
use crate::course::{ServedAssignment, ServedCourse};
use crate::database::settings::revision;
use crate::database::submissions::{StoredSubmission, SubmissionKind};
use crate::database::users::User;
use crate::failure::Outcome;
use crate::site::lock;

/// What has been worked out for one assignment, so that a page costs the same however much has been handed in.
#[derive(Default)]
pub struct GradeCache {
    rules: Mutex<Option<Arc<Rules>>>,
    /// By user.
    standings: Mutex<HashMap<i64, Arc<Standing>>>,
}

pub struct Gradebook<'a> {
    db: &'a Connection,
    course: &'a ServedCourse,
    pub assignment: &'a ServedAssignment,
    pub rules: Arc<Rules>,
}

impl<'a> Gradebook<'a> {
    pub fn open(
        db: &'a Connection,
        course: &'a ServedCourse,
        assignment: &'a ServedAssignment,
    ) -> Outcome<Self> {
        let revision = revision(db)?;
        let mut cached = lock(&assignment.grades.rules);
        let rules = match &*cached {
            Some(rules) if rules.revision == revision => rules.clone(),
            _ => cached
                .insert(Arc::new(Rules::read(db, course, assignment, revision)?))
                .clone(),
        };
        Ok(Self {
            db,
            course,
            assignment,
            rules,
        })
    }

    /// Submissions that still wait are counted, but have no say in the grades.
    pub fn standing_of(&self, user: &User) -> Outcome<Arc<Standing>> {
        let standings = &self.assignment.grades.standings;
        if let Some(known) = lock(standings).get(&user.id)
            && known.is_current(&self.rules, user)
        {
            return Ok(known.clone());
        }
        let standing = Arc::new(Standing::work_out(self, user)?);
        lock(standings).insert(user.id, standing.clone());
        Ok(standing)
    }

    fn deadlines(&self) -> Deadlines<'_> {
        Deadlines::new(&self.assignment.late_rules, &self.rules.overrides, &[])
    }

    /// The user's dates and extension, without any work.
    pub fn terms_of(&self, user: &User) -> HandIn {
        self.deadlines().hand_in(&Student::with_id(&user.login))
    }

    pub fn schedule_of(&self, user: &User) -> Schedule {
        self.deadlines().schedule_of(&Student::with_id(&user.login))
    }

    pub fn hand_in_of(&self, user: &User, submission: &StoredSubmission) -> HandIn {
        self.deadlines()
            .hand_in_to_server(&user.login, submission.id, submission.submitted_at)
    }

    pub fn lateness_at(&self, user: &User, time: Timestamp) -> Lateness {
        self.schedule_of(user)
            .lateness_at(&self.course.on_clock(time))
    }

    pub fn has_closed_for(&self, user: &User, now: Timestamp) -> bool {
        matches!(self.lateness_at(user, now), Lateness::AfterClosing(_))
    }

    /// How much this user learns of the hidden tests just now.
    pub fn policy_for(&self, user: &User, now: Timestamp) -> FeedbackPolicy {
        if user.is_staff() {
            return FeedbackPolicy::Full;
        }
        match self.assignment.feedback() {
            FeedbackPolicy::Samples if self.is_over_for(user, now) => FeedbackPolicy::Verdicts,
            stated => stated,
        }
    }

    /// An assignment that never closes is over once its marks are released.
    fn is_over_for(&self, user: &User, now: Timestamp) -> bool {
        match self.schedule_of(user).closes {
            Some(_) => self.has_closed_for(user, now),
            None => self.rules.is_released,
        }
    }
}

/// The policy under which `viewer` sees a submission, on every page and in the API.
pub fn policy_on(
    db: &Connection,
    course: &ServedCourse,
    submission: &StoredSubmission,
    viewer: &User,
    now: Timestamp,
) -> Outcome<FeedbackPolicy> {
    if submission.kind != SubmissionKind::Full {
        return Ok(FeedbackPolicy::Samples);
    }
    match course.assignment_for(submission.assignment.as_deref(), &submission.problem) {
        Some(assignment) => Ok(Gradebook::open(db, course, assignment)?.policy_for(viewer, now)),
        None if viewer.is_staff() => Ok(FeedbackPolicy::Full),
        // Its assignment is gone, and may have hidden more than the default does.
        None => Ok(FeedbackPolicy::Samples),
    }
}
