//! Groups of tests, and how their results add up to a score.

mod number;
mod scorer;

use serde::{Deserialize, Serialize};

pub use self::number::Number;
use self::scorer::Scorer;
use crate::verdict::Verdict;

/// Checkers often print six digits, so two scores that differ by at most this share are the same.
const PRINTING_ERROR: f64 = 1e-5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// Empty for the root, and for tests outside any named group.
    pub name: String,
    /// The points for passing every member.
    pub max: f64,
    /// If a checker's points add up to more than `max`, that is a judge error.
    pub max_is_strict: bool,
    pub members: Vec<Member>,
    pub combine: Combine,
    /// Groups that must be passed whole; otherwise this one is not run and scores nothing.
    pub requires: Vec<String>,
    /// The members after the first that fails are not run.
    pub stop_at_failure: bool,
    pub passes: Passes,
    /// It is run, but the group above takes no notice.
    pub is_ignored: bool,
}

/// When a group counts as passed, for the group above it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Passes {
    #[default]
    IfAllDo,
    IfAnyDoes,
    Always,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Member {
    /// `index` is into the problem's tests.
    Test {
        index: usize,
        points: f64,
    },
    Group(Group),
}

/// How a group's score follows from the scores of its members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Combine {
    #[default]
    Sum,
    Mean,
    Min,
    Max,
    /// The group's maximum if every member passes, else nothing.
    All,
    /// The group's maximum, less the points that its members lose, and at least nothing.
    Deduct,
}

/// How much of a test's points a run has earned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Credit {
    /// A fraction of the test's points.
    Share(f64),
    Points(f64),
}

/// A test's result as scoring sees it.
#[derive(Clone, Copy, Debug)]
pub struct TestScore {
    pub verdict: Verdict,
    pub credit: Credit,
}

impl Group {
    /// One group in which no test waits for another, and all weigh the same.
    pub fn even(test_count: usize, max_score: f64) -> Self {
        let mut group = Self {
            max: max_score,
            ..Self::default()
        };
        for index in 0..test_count {
            let points = max_score / test_count as f64;
            group.members.push(Member::Test { index, points });
        }
        group
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupScore {
    pub name: String,
    pub score: Number,
    pub max_score: Number,
    /// A required group that was not passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<String>,
}

pub struct Scores {
    pub score: Number,
    pub groups: Vec<GroupScore>,
    /// By test: whether a failure elsewhere means that it does not count, and need not run.
    pub skipped: Vec<bool>,
    /// If there is one, the score cannot be used.
    pub excess: Option<ExcessScore>,
}

/// A group has scored more than its strict maximum.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExcessScore {
    /// Empty for the whole problem.
    pub group: String,
    pub score: Number,
    pub max_score: Number,
}

/// Whether `score` is `max`, as far as a checker's printing can tell.
pub fn is_about(score: f64, max: f64) -> bool {
    (score - max).abs() <= max * PRINTING_ERROR
}

/// Whether `score` is more than `max`, and not just through rounding.
pub fn exceeds(score: f64, max: f64) -> bool {
    score > max && !is_about(score, max)
}

impl Group {
    /// This group and all below it, parents first.
    pub fn all(&self) -> Vec<&Self> {
        let mut groups = vec![self];
        for member in &self.members {
            if let Member::Group(group) = member {
                groups.extend(group.all());
            }
        }
        groups
    }

    /// The index and the points of every test in or below this group.
    pub fn tests(&self) -> Vec<(usize, f64)> {
        self.members.iter().flat_map(Member::tests).collect()
    }

    /// Scores this group. `results` has a place for each of the problem's tests, which is empty if it has not run.
    pub fn score(&self, results: &[Option<TestScore>]) -> Scores {
        Scorer::new(self, results).score_all()
    }
}

impl Member {
    fn tests(&self) -> Vec<(usize, f64)> {
        match self {
            Self::Test { index, points } => vec![(*index, *points)],
            Self::Group(group) => group.tests(),
        }
    }
}

impl Combine {
    /// Combines the members' scores. Gives 0 for `All` and `Deduct`, whose scores depend on the group.
    pub fn of(self, scores: &[f64]) -> f64 {
        let each = scores.iter().copied();
        match self {
            Self::Sum => each.sum(),
            Self::Mean => each.sum::<f64>() / scores.len().max(1) as f64,
            Self::Min => each.reduce(f64::min).unwrap_or(0.0),
            Self::Max => each.fold(0.0, f64::max),
            Self::All | Self::Deduct => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn group(name: &str, max: f64, indexes: std::ops::Range<usize>) -> Group {
        let points = max / indexes.len() as f64;
        let members = indexes
            .map(|index| Member::Test { index, points })
            .collect();
        Group {
            name: name.into(),
            max,
            members,
            ..Group::default()
        }
    }

    /// `+` is a test that passed, `-` one that failed, and `.` one that has not run.
    fn results(pattern: &str) -> Vec<Option<TestScore>> {
        pattern.chars().map(result).collect()
    }

    fn result(symbol: char) -> Option<TestScore> {
        match symbol {
            '+' => Some(TestScore {
                verdict: Verdict::Accepted,
                credit: Credit::Share(1.0),
            }),
            '-' => Some(TestScore {
                verdict: Verdict::WrongAnswer,
                credit: Credit::Share(0.0),
            }),
            _ => None,
        }
    }

    #[test]
    fn groups_score_each_or_all_and_wait_for_their_requirements() {
        let hard = Group {
            combine: Combine::All,
            requires: vec!["easy".into()],
            ..group("hard", 30.0, 0..2)
        };
        let members = vec![
            Member::Group(hard),
            Member::Group(group("easy", 70.0, 2..4)),
        ];
        let root = Group {
            max: 100.0,
            members,
            ..Group::default()
        };
        for (pattern, score) in [
            ("++++", 100.0),
            ("+-++", 70.0),
            ("+++-", 35.0),
            ("..++", 70.0),
        ] {
            assert_eq!(
                root.score(&results(pattern)).score,
                Number(score),
                "{pattern}"
            );
        }
        assert_eq!(
            root.score(&results("...-")).skipped,
            [true, true, false, false]
        );
        assert_eq!(root.score(&results("..+.")).skipped, [false; 4]);
    }

    #[test]
    fn only_a_full_pass_rounds_to_full_marks() {
        let root = group("", 1.0, 0..700);
        assert_eq!(root.score(&results(&"+".repeat(700))).score, Number(1.0));
        assert_eq!(
            root.score(&results(&("+".repeat(699) + "-"))).score,
            Number(0.99)
        );
    }
}
