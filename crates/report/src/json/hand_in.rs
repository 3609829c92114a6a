//! The JSON of deadlines, and of when work came.

use jiff::ZonedDateTime;
use judge_model::digest::Digest;
use judge_model::grades::{GradedAssignment, JudgedVersion};
use judge_model::lateness::{HandIn, Lateness, Schedule};
use judge_model::score::Number;
use serde::Serialize;

#[derive(Serialize)]
pub struct AssignmentJson<'a> {
    id: &'a str,
    title: &'a str,
    #[serde(flatten)]
    schedule: ScheduleJson,
    late_penalty: Option<String>,
    decisions_hash: Digest,
}

impl<'a> AssignmentJson<'a> {
    pub fn new(assignment: &'a GradedAssignment) -> Self {
        Self {
            id: &assignment.id,
            title: &assignment.title,
            schedule: ScheduleJson::new(&assignment.schedule),
            late_penalty: assignment.late_penalty.map(|penalty| penalty.to_string()),
            decisions_hash: assignment.decisions_hash,
        }
    }
}

#[derive(Serialize)]
struct ScheduleJson {
    due: Option<String>,
    closes: Option<String>,
}

impl ScheduleJson {
    fn new(schedule: &Schedule) -> Self {
        Self {
            due: schedule.due.as_ref().map(in_rfc_3339),
            closes: schedule.closes.as_ref().map(in_rfc_3339),
        }
    }
}

#[derive(Serialize)]
pub struct HandInJson<'a> {
    handed_in: Option<String>,
    commit: Option<&'a str>,
    #[serde(flatten)]
    schedule: ScheduleJson,
    lateness: &'static str,
    late_by_seconds: Option<i64>,
    extension: Option<&'a str>,
}

impl<'a> HandInJson<'a> {
    pub fn new(hand_in: &'a HandIn) -> Self {
        Self {
            handed_in: hand_in.time.as_ref().map(in_rfc_3339),
            commit: hand_in.commit_id(),
            schedule: ScheduleJson::new(&hand_in.schedule),
            lateness: name_of_lateness(&hand_in.lateness),
            late_by_seconds: hand_in
                .lateness
                .delay()
                .map(|delay| delay.duration.as_secs()),
            extension: hand_in.extension.as_deref(),
        }
    }
}

#[derive(Serialize)]
pub struct CommitJson<'a> {
    commit: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    submission: Option<i64>,
    handed_in: Option<String>,
    lateness: &'static str,
    score: Option<Number>,
    counts: bool,
}

impl<'a> CommitJson<'a> {
    pub fn new(judged: &'a JudgedVersion) -> Self {
        Self {
            commit: judged.hand_in.commit_id(),
            submission: judged.hand_in.submission,
            handed_in: judged.hand_in.time.as_ref().map(in_rfc_3339),
            lateness: name_of_lateness(&judged.hand_in.lateness),
            score: judged.score,
            counts: judged.counts,
        }
    }
}

pub fn name_of_lateness(lateness: &Lateness) -> &'static str {
    match lateness {
        Lateness::OnTime => "on-time",
        Lateness::WithinGrace(_) => "within-grace",
        Lateness::Late(_) => "late",
        Lateness::AfterClosing(_) => "after-closing",
        Lateness::Unknown(_) => "unknown",
    }
}

pub fn in_rfc_3339(time: &ZonedDateTime) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}
