//! The keys for a term: assignments, and what markers give points for.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::checked::at_least_one;
use super::{Words, amount};
use crate::lateness::{Grace, Penalty, WrittenTime};
use crate::student_view::FeedbackPolicy;

/// How a class is graded.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct GradingSettings {
    /// The zone of the course's dates, such as "Europe/Sofia". The default is the machine's.
    #[serde(alias = "time-zone")]
    pub timezone: Option<String>,
    /// Taken from each problem of a late student: "20%" of its score, "5 points", "10% per day" or "2 points per hour".
    pub late_penalty: Option<Penalty>,
    /// Work that comes at most this long after the deadline is on time, such as "15min".
    pub grace: Option<Grace>,
    /// A time such as "2026-03-14 23:59", for gradings without an assignment. Where a download has times, it decides who
    /// is late.
    pub due: Option<WrittenTime>,
    /// Show hidden tests' inputs and diffs in the students' feedback.
    pub reveal_hidden: bool,
}

/// Problems that are set together.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct AssignmentSettings {
    /// The assignment's id unless given.
    pub title: Option<String>,
    /// The problems' ids.
    pub problems: Words,
    /// When students get it, such as "2026-03-07 09:00".
    pub opens: Option<WrittenTime>,
    /// Work is on time through the end of this minute, such as "2026-03-14 23:59".
    pub due: Option<WrittenTime>,
    /// Replaces the one under [grading].
    pub grace: Option<Grace>,
    /// Replaces the one under [grading].
    pub late_penalty: Option<Penalty>,
    /// Work after this time scores 0.
    pub closes: Option<WrittenTime>,
    /// The column of the course site's gradebook that the grades go in.
    pub column: Option<String>,
    /// What the server shows students of the hidden tests.
    #[serde(default)]
    pub feedback: FeedbackPolicy,
    /// Which of a student's submissions to the server counts.
    #[serde(default)]
    pub counts: CountingRule,
    /// How often a student may submit to the server on each problem. Compile errors and judge errors do not count.
    #[serde(default, deserialize_with = "stated_cap")]
    pub max_submissions: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CountingRule {
    /// The one that scores most, after late penalties.
    #[default]
    Best,
    /// The last one that compiles.
    Last,
}

/// Something that a marker gives points for.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RubricItemSettings {
    /// The most that it earns, on top of the tests' points.
    #[serde(deserialize_with = "stated_amount")]
    pub points: f64,
    /// What earns them. Students see this.
    #[serde(default)]
    pub description: String,
}

fn stated_amount<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Ok(amount(deserializer)?.unwrap_or_default())
}

fn stated_cap<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<usize>, D::Error> {
    at_least_one(deserializer).map(Some)
}
