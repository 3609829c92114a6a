//! Decides whether a student's work is late.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use judge_course::class::Student;
use judge_course::overrides::Decision;
use judge_model::grades::StudentNote;
use judge_model::lateness::{Deadline, OwnDeadline};

#[derive(Default)]
pub struct Lateness {
    pub is_late: bool,
    /// The teacher's reason, if an override decided.
    pub reason: Option<String>,
    /// How it was decided, where the student would want to know.
    pub note: Option<StudentNote>,
    /// The site's status or time, if nothing else could decide and it cannot be read.
    pub unread_status: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Deadlines {
    /// From `--due` or the settings.
    teachers: Option<Deadline>,
    /// The due date that the site gives most of the class. Any other was set for that student.
    usual_on_site: Option<Deadline>,
}

impl Deadlines {
    pub fn new(teachers: Option<Deadline>, class: &[Student]) -> Self {
        let mut counts: BTreeMap<Deadline, usize> = BTreeMap::new();
        for student in class {
            if let Some(OwnDeadline::DueDate(due)) = student.own_deadline {
                *counts.entry(due).or_default() += 1;
            }
        }
        // Of dates that are equally common, it is the teacher's, or else the earliest.
        let commonest = counts
            .into_iter()
            .max_by_key(|&(due, count)| (count, Some(due) == teachers, Reverse(due)));
        Self {
            teachers,
            usual_on_site: commonest.map(|(due, _count)| due),
        }
    }

    /// The teacher's deadline can give more time than the site did, but never less. A student whom the site gave less
    /// time than the class keeps that date.
    pub fn of(self, student: &Student) -> Option<Deadline> {
        match student.own_deadline {
            None => self.teachers,
            Some(OwnDeadline::Unreadable) => None,
            Some(OwnDeadline::DueDate(due)) if Some(due) < self.usual_on_site => Some(due),
            Some(OwnDeadline::DueDate(due) | OwnDeadline::Extension(due)) => {
                self.teachers.max(Some(due))
            }
        }
    }

    /// An override decides. Without one, the teacher's deadline outranks the site's late mark, and that mark outranks
    /// the site's own dates.
    pub fn lateness(self, student: &Student, decisions: &[&Decision]) -> Lateness {
        if let Some(lateness) = by_override(decisions) {
            return lateness;
        }
        let mark_decides = student.late && self.teachers.is_none();
        if !mark_decides && let Some(lateness) = self.by_time(student) {
            return lateness;
        }
        Lateness {
            is_late: student.late,
            unread_status: self.unread_words(student),
            ..Lateness::default()
        }
    }

    fn unread_words(self, student: &Student) -> Option<String> {
        if student.late {
            return None;
        }
        // A time matters only against a deadline.
        if self.of(student).is_some() && student.unread_time.is_some() {
            return student.unread_time.clone();
        }
        student.unread_status.clone()
    }

    fn by_time(self, student: &Student) -> Option<Lateness> {
        let Deadline(due) = self.of(student)?;
        let handed_in = student.submitted?;
        if handed_in <= due && student.unread_time.is_some() {
            // The attempt whose time cannot be read may be a later one.
            return None;
        }
        if handed_in <= due {
            return Some(Lateness::default());
        }
        Some(Lateness {
            is_late: true,
            note: Some(StudentNote::AfterDeadline { handed_in, due }),
            ..Lateness::default()
        })
    }
}

fn by_override(decisions: &[&Decision]) -> Option<Lateness> {
    for decision in decisions {
        if let Some(late) = decision.late {
            let reason = decision.reason.clone();
            return Some(Lateness {
                is_late: late,
                reason: Some(reason.clone()),
                note: Some(StudentNote::LatenessOverridden { late, reason }),
                unread_status: None,
            });
        }
    }
    None
}
