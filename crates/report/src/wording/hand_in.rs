//! Words for when work came, and how late that was.

use jiff::{SignedDuration, ZonedDateTime};
use judge_model::grades::JudgedVersion;
use judge_model::lateness::{HandIn, Lateness, LatenessDoubt};
use judge_model::packaging::CloneFault;
use judge_model::text::count;

use super::{InWords, score_or};

const COMMIT_DIGITS: usize = 8;
const NANOSECONDS_PER_MINUTE: u128 = 60_000_000_000;

pub fn date_and_time(time: &ZonedDateTime) -> String {
    time.strftime("%F %R %Z").to_string()
}

/// For the student and the teacher alike. There are none if nothing is known or due.
pub fn hand_in_sentences(hand_in: &HandIn) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Some(due) = &hand_in.schedule.due {
        let due = date_and_time(due);
        sentences.push(match hand_in.extension.as_deref() {
            None => format!("Due: {due}"),
            Some("") => format!("Due: {due}, by an extension"),
            Some(reason) => format!("Due: {due}, by an extension: {reason}"),
        });
    }
    if let Some(arrival) = arrival(hand_in) {
        sentences.push(format!("Handed in: {arrival}"));
    }
    if let Some(reason) = &hand_in.overridden {
        sentences.push(format!("Counted as {}: {reason}", late_or_on_time(hand_in)));
    }
    sentences
}

/// The time and what follows from it, as far as either is known.
fn arrival(hand_in: &HandIn) -> Option<String> {
    let mut parts = Vec::from_iter(hand_in.time.as_ref().map(date_and_time));
    if let Some(commit) = &hand_in.commit {
        let changes = if commit.has_uncommitted_changes {
            " with uncommitted changes"
        } else {
            ""
        };
        parts.push(format!("commit {}{changes}", &commit.id[..COMMIT_DIGITS]));
    }
    parts.extend(hand_in.submission.map(|id| format!("submission {id}")));
    parts.extend(
        hand_in
            .lateness
            .delay()
            .map(|delay| format!("{} late", length_of_time(delay.duration))),
    );
    let is_held_against_deadline = hand_in.time.is_some() && hand_in.schedule.due.is_some();
    match &hand_in.lateness {
        Lateness::WithinGrace(_) => {
            parts.push(format!(
                "within the grace of {}",
                length_of_time(hand_in.schedule.grace)
            ));
        }
        Lateness::AfterClosing(_) => {
            let closed = hand_in.schedule.closes.as_ref().map(date_and_time);
            parts.extend(closed.map(|time| format!("after it closed at {time}")));
        }
        _ if hand_in.overridden.is_some() => {}
        Lateness::OnTime if is_held_against_deadline => parts.push("on time".to_owned()),
        Lateness::Late(None) => parts.push("late, as the course site marks it".to_owned()),
        _ => {}
    }
    if parts.is_empty() {
        return None;
    }
    Some(parts.join(", "))
}

fn late_or_on_time(hand_in: &HandIn) -> &'static str {
    if hand_in.lateness.is_late() {
        "late"
    } else {
        "on time"
    }
}

/// How lateness was decided, on one line, if a time or the teacher decided it.
pub fn lateness_note(hand_in: &HandIn) -> Option<String> {
    if let Some(reason) = &hand_in.overridden {
        return Some(format!("counted as {}: {reason}", late_or_on_time(hand_in)));
    }
    if !hand_in.lateness.is_late() || hand_in.lateness.delay().is_none() {
        return None;
    }
    let (time, due) = (hand_in.time.as_ref()?, hand_in.schedule.due.as_ref()?);
    Some(format!(
        "counted as late: handed in {}, due {}",
        time.strftime("%F %R"),
        due.strftime("%F %R")
    ))
}

/// Such as "2 days 3 hours 5 minutes". It is rounded up, so that it agrees with the days and hours that have begun.
pub fn length_of_time(duration: SignedDuration) -> String {
    let minutes = duration
        .unsigned_abs()
        .as_nanos()
        .div_ceil(NANOSECONDS_PER_MINUTE) as usize;
    let mut parts = Vec::new();
    for (number, unit) in [
        (minutes / (24 * 60), "day"),
        (minutes / 60 % 24, "hour"),
        (minutes % 60, "minute"),
    ] {
        if number > 0 {
            parts.push(count(number, unit));
        }
    }
    parts.join(" ")
}

impl InWords for JudgedVersion {
    fn in_words(&self) -> String {
        let label = if self.counts { "Counts" } else { "Also judged" };
        let arrival = arrival(&self.hand_in).unwrap_or_default();
        let score = score_or(self.score, "no score");
        let after_penalty = if self.hand_in.lateness.is_late() {
            " after the penalty"
        } else {
            ""
        };
        format!("{label}: {arrival}: {score} from the tests{after_penalty}")
    }
}

impl InWords for LatenessDoubt {
    fn in_words(&self) -> String {
        match self {
            Self::UnreadStatus(status) => {
                format!("the site's `{status}` may mean that the work is late")
            }
            Self::MarkedDespiteExtension => {
                "the site marks the work as late, and gives no time to hold against the extension"
                    .to_owned()
            }
        }
    }
}

impl InWords for CloneFault {
    fn in_words(&self) -> String {
        match self {
            Self::Damaged { error } => format!("the git clone is damaged ({error}); clone it again"),
            Self::NoCommits => "the git clone has files, but its branch has no commit".to_owned(),
            Self::Borrowed => {
                "the git clone keeps its history in another folder; clone it again, without --shared or --reference".to_owned()
            }
            Self::Shallow => {
                "the git clone's history does not reach back to the deadline; run `git fetch --unshallow` in it".to_owned()
            }
            Self::Reftable => {
                "the git clone keeps its branches in a reftable; clone it again with --ref-format=files".to_owned()
            }
            Self::TooLarge => "the git clone is past the limits on its size".to_owned(),
        }
    }
}
