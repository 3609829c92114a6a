//! Deadlines, how late work is, and what that costs.

mod penalty;
mod schedule;
mod written_time;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

pub use self::penalty::{Deduction, Grace, Penalty, PenaltyPeriod};
pub use self::schedule::{LateRules, Schedule};
pub use self::written_time::WrittenTime;

const LAST_NANOSECOND: i32 = 999_999_999;

/// The last moment that is on time, on the course's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Deadline(pub DateTime);

/// A deadline that the course site gives for one student.
#[derive(Clone, Copy, Debug)]
pub enum OwnDeadline {
    DueDate(Deadline),
    Extension(Deadline),
    /// There is one, but its date cannot be read.
    Unreadable,
}

/// When work was handed in, as its source gives that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HandInTime {
    /// Without a zone. It is taken to be on the course's clock.
    OnClock(DateTime),
    Exact(Timestamp),
}

/// When one version of a student's work came, and what follows from that.
#[derive(Clone, Debug, Default)]
pub struct HandIn {
    pub time: Option<ZonedDateTime>,
    pub commit: Option<DatingCommit>,
    /// Its number, if it was submitted to the server.
    pub submission: Option<i64>,
    /// This student's own.
    pub schedule: Schedule,
    pub lateness: Lateness,
    /// The teacher's reason, if they gave the student more time.
    pub extension: Option<String>,
    /// The teacher's reason, if an override gave the time or the lateness.
    pub overridden: Option<String>,
}

/// The git commit that a time is from.
#[derive(Clone, Debug)]
pub struct DatingCommit {
    pub id: String,
    /// The work is the clone's folder, whose sources differ from the commit's.
    pub has_uncommitted_changes: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Lateness {
    /// Or there is no deadline, or nothing to hold against it.
    #[default]
    OnTime,
    WithinGrace(Delay),
    /// There is no delay if only a late mark or an override says so.
    Late(Option<Delay>),
    /// There is no delay if there is a closing date alone.
    AfterClosing(Option<Delay>),
    Unknown(LatenessDoubt),
}

/// How long after the deadline work came.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delay {
    pub duration: SignedDuration,
    /// A day ends at the deadline's time on the clock, so it has 23 or 25 hours when the clocks change.
    pub days_begun: u32,
    pub hours_begun: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LatenessDoubt {
    /// The site's status or time, which cannot be read.
    UnreadStatus(String),
    /// The site marks the work as late by its own deadline, and gives no time to hold against the student's extension.
    MarkedDespiteExtension,
}

impl Deadline {
    pub fn through_minute_of(time: DateTime) -> Self {
        Self(
            time.date()
                .at(time.hour(), time.minute(), 59, LAST_NANOSECOND),
        )
    }

    /// A time that the clock shows twice is taken at its second showing, in the student's favour.
    pub fn in_zone(self, zone: &TimeZone) -> ZonedDateTime {
        let moment = zone.to_ambiguous_timestamp(self.0).later();
        ZonedDateTime::new(moment.unwrap_or(Timestamp::MAX), zone.clone())
    }
}

impl HandInTime {
    /// A time that the clock shows twice is taken at its first showing, in the student's favour.
    pub fn in_zone(self, zone: &TimeZone) -> ZonedDateTime {
        let moment = match self {
            Self::OnClock(time) => {
                let moment = zone.to_ambiguous_timestamp(time).compatible();
                moment.unwrap_or(Timestamp::MAX)
            }
            Self::Exact(moment) => moment,
        };
        ZonedDateTime::new(moment, zone.clone())
    }
}

impl HandIn {
    pub fn commit_id(&self) -> Option<&str> {
        Some(&self.commit.as_ref()?.id)
    }
}

impl Lateness {
    pub fn is_late(&self) -> bool {
        matches!(self, Self::Late(_) | Self::AfterClosing(_))
    }

    pub fn delay(&self) -> Option<Delay> {
        match self {
            Self::WithinGrace(delay) => Some(*delay),
            Self::Late(delay) | Self::AfterClosing(delay) => *delay,
            Self::OnTime | Self::Unknown(_) => None,
        }
    }

    pub fn unread_status(&self) -> Option<&str> {
        match self {
            Self::Unknown(LatenessDoubt::UnreadStatus(status)) => Some(status),
            _ => None,
        }
    }
}
