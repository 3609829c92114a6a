//! Decides whether a student's work is late, and by how much.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::class::{CloneReader, Student};
use crate::overrides::Overrides;
use jiff::Timestamp;
use judge_model::error::Result;
use judge_model::lateness::{
    Deadline, HandIn, HandInTime, LateRules, Lateness, LatenessDoubt, OwnDeadline, Schedule,
};

pub struct Deadlines<'a> {
    pub rules: &'a LateRules,
    overrides: &'a Overrides,
    /// The due date that the site gives most of the class. Any other was set for that student.
    usual_on_site: Option<Deadline>,
}

impl<'a> Deadlines<'a> {
    pub fn new(rules: &'a LateRules, overrides: &'a Overrides, class: &[Student]) -> Self {
        let mut counts: BTreeMap<Deadline, usize> = BTreeMap::new();
        for student in class {
            if let Some(OwnDeadline::DueDate(due)) = student.own_deadline {
                *counts.entry(due).or_default() += 1;
            }
        }
        // Of dates that are equally common, it is the teacher's, or else the earliest.
        let commonest = counts
            .into_iter()
            .max_by_key(|&(due, count)| (count, Some(due) == rules.due, Reverse(due)));
        Self {
            rules,
            overrides,
            usual_on_site: commonest.map(|(due, _count)| due),
        }
    }

    /// The teacher's deadline can give more time than the site did, but never less. A student whom the site gave less
    /// time than the class keeps that date.
    pub fn due_before_extension(&self, student: &Student) -> Option<Deadline> {
        match student.own_deadline {
            None => self.rules.due,
            Some(OwnDeadline::Unreadable) => None,
            Some(OwnDeadline::DueDate(due)) if Some(due) < self.usual_on_site => Some(due),
            Some(OwnDeadline::DueDate(due) | OwnDeadline::Extension(due)) => {
                self.rules.due.max(Some(due))
            }
        }
    }

    pub fn extension_of(&self, student: &Student) -> Option<Deadline> {
        let extension = self.overrides.extension_of(&student.id)?;
        Some(extension.due.as_deadline(&self.rules.zone))
    }

    /// An extension never takes time away, even if the class's deadline has since moved past it.
    pub fn schedule_of(&self, student: &Student) -> Schedule {
        let has_sites_date = student.late || student.own_deadline.is_some();
        match (
            self.due_before_extension(student),
            self.extension_of(student),
        ) {
            (Some(due), Some(extension)) => self.rules.schedule(Some(due.max(extension))),
            (Some(due), None) => self.rules.schedule(Some(due)),
            (None, Some(extension)) if has_sites_date => self.rules.schedule(Some(extension)),
            // With no deadline to move, it moves the closing alone.
            (None, Some(extension)) => Schedule {
                due: None,
                ..self.rules.schedule(Some(extension))
            },
            // Their date cannot be read, and may be after the closing.
            (None, None) if student.own_deadline.is_some() => Schedule::default(),
            (None, None) => self.rules.schedule(None),
        }
    }

    /// Whether neither the site nor the teacher has said when the work came.
    pub fn lacks_a_time(&self, student: &Student) -> bool {
        let decision = self.overrides.on_lateness_of(&student.id);
        let has_time = student.submitted.is_some() || student.unread_time.is_some();
        !has_time && decision.is_none_or(|decision| decision.handed_in.is_none())
    }

    /// Gives a git clone its time, unless it has one. Returns its earlier commits that could count instead.
    pub fn date_clone(
        &self,
        student: &mut Student,
        clones: &mut CloneReader<'_>,
    ) -> Result<Vec<Student>> {
        if !self.lacks_a_time(student) {
            return Ok(Vec::new());
        }
        if self.overrides.on_lateness_of(&student.id).is_none() {
            let moments = self.schedule_of(student).last_moments();
            return clones.date(student, &moments);
        }
        // The teacher has ruled on the work as it is, so its history is not needed.
        clones.date(student, &[])?;
        student.clone_fault = None;
        Ok(Vec::new())
    }

    /// For a submission that the server has stamped.
    pub fn hand_in_to_server(&self, student_id: &str, submission: i64, time: Timestamp) -> HandIn {
        let student = Student {
            submitted: Some(HandInTime::Exact(time)),
            ..Student::with_id(student_id)
        };
        HandIn {
            submission: Some(submission),
            ..self.hand_in(&student)
        }
    }

    pub fn hand_in(&self, student: &Student) -> HandIn {
        let decision = self.overrides.on_lateness_of(&student.id);
        let stated_time = decision.and_then(|decision| decision.handed_in);
        let time = stated_time.map(|time| time.start()).or(student.submitted);
        let extension = self.overrides.extension_of(&student.id);
        let mut hand_in = HandIn {
            time: time.map(|time| time.in_zone(&self.rules.zone)),
            commit: student.commit.clone(),
            submission: None,
            schedule: self.schedule_of(student),
            lateness: Lateness::OnTime,
            extension: extension.map(|extension| extension.reason.trim().to_owned()),
            overridden: decision.map(|decision| decision.reason.clone()),
        };
        let by_time = hand_in
            .time
            .as_ref()
            .map(|time| hand_in.schedule.lateness_at(time));
        hand_in.lateness = match (decision.and_then(|decision| decision.late), by_time) {
            (Some(false), _) => Lateness::OnTime,
            // This also takes work that came after the closing.
            (Some(true), by_time) => Lateness::Late(by_time.and_then(|lateness| lateness.delay())),
            (None, Some(by_time)) if stated_time.is_some() && hand_in.schedule.due.is_some() => {
                by_time
            }
            (None, by_time) => self.by_time_or_site(student, &hand_in, by_time),
        };
        hand_in
    }

    /// The teacher's deadline outranks the site's late mark, and that mark outranks the site's own dates.
    fn by_time_or_site(
        &self,
        student: &Student,
        hand_in: &HandIn,
        by_time: Option<Lateness>,
    ) -> Lateness {
        let has_deadline = hand_in.schedule.due.is_some();
        let is_extended = hand_in.extension.is_some();
        let mark_decides = student.late && self.rules.due.is_none() && !is_extended;
        // An attempt whose time cannot be read may be a later one.
        let is_surely_last = student.unread_time.is_none();
        let time_can_clear = has_deadline && is_surely_last && !mark_decides;
        match by_time {
            Some(lateness) if lateness.is_late() || time_can_clear => return lateness,
            _ => {}
        }
        if student.late && is_extended {
            return Lateness::Unknown(LatenessDoubt::MarkedDespiteExtension);
        }
        if student.late {
            return Lateness::Late(None);
        }
        // A time matters only against a deadline.
        let unread = match &student.unread_time {
            Some(time) if has_deadline => Some(time),
            _ => student.unread_status.as_ref(),
        };
        match unread {
            Some(words) => Lateness::Unknown(LatenessDoubt::UnreadStatus(words.clone())),
            None => Lateness::OnTime,
        }
    }
}
