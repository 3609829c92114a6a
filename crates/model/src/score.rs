//! Groups of tests, and how their results add up to a score.

use std::collections::HashMap;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize, Serializer};

use crate::verdict::Verdict;

/// A score or another figure, written without a needless `.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize)]
pub struct Number(pub f64);

impl Number {
    /// To hundredths, as gradebooks keep them.
    pub fn points(value: f64) -> Self {
        Self((value * 100.0).round() / 100.0 + 0.0)
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.fract() == 0.0 && self.0.abs() < 1e15 {
            true => serializer.serialize_i64(self.0 as i64),
            false => serializer.serialize_f64(self.0),
        }
    }
}

impl Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0.to_string())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// Empty for the root, and for tests outside any named group.
    pub name: String,
    pub max: f64,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Combine {
    #[default]
    Sum,
    Mean,
    Min,
    Max,
    /// The group's maximum if every member passes, else nothing.
    All,
}

/// How much of a test's points a run has earned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Credit {
    Share(f64),
    Points(f64),
}

/// A test's result as scoring sees it.
#[derive(Clone, Copy, Debug)]
pub struct TestScore {
    pub verdict: Verdict,
    pub credit: Credit,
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
}

#[derive(Clone, Copy)]
struct GroupOutcome {
    score: f64,
    /// Known to have failed; a test that has not run yet has not.
    failed: bool,
    passed: bool,
}

struct Scorer<'a> {
    root: &'a Group,
    marks: &'a [Option<TestScore>],
    named: HashMap<&'a str, (GroupOutcome, Option<String>)>,
    skipped: Vec<bool>,
}

impl Group {
    /// This group and all below it, parents first.
    pub fn all(&self) -> Vec<&Self> {
        let below = self.members.iter().flat_map(|member| match member {
            Member::Group(group) => group.all(),
            Member::Test { .. } => Vec::new(),
        });
        std::iter::once(self).chain(below).collect()
    }

    /// Every test in or below this group, with its points.
    pub fn tests(&self) -> Vec<(usize, f64)> {
        self.members.iter().flat_map(Member::tests).collect()
    }

    pub fn score(&self, marks: &[Option<TestScore>]) -> Scores {
        let mut scorer = Scorer {
            root: self,
            marks,
            named: HashMap::new(),
            skipped: vec![false; marks.len()],
        };
        let total = scorer.group(self).score;
        let groups = self
            .all()
            .into_iter()
            .filter(|group| group.max > 0.0 && !group.is_ignored)
            .filter_map(|group| {
                let (outcome, blocked_by) = scorer.named.get(group.name.as_str())?.clone();
                let (score, max_score) =
                    (round(outcome.score, group.max), Number::points(group.max));
                Some(GroupScore {
                    name: group.name.clone(),
                    score,
                    max_score,
                    blocked_by,
                })
            });
        Scores {
            score: round(total, self.max),
            groups: groups.collect(),
            skipped: scorer.skipped,
        }
    }
}

impl Combine {
    pub fn of(self, scores: &[f64]) -> f64 {
        let each = scores.iter().copied();
        match self {
            Self::Sum => each.sum(),
            Self::Mean => each.sum::<f64>() / scores.len().max(1) as f64,
            Self::Min => each.reduce(f64::min).unwrap_or(0.0),
            Self::Max => each.fold(0.0, f64::max),
            Self::All => 0.0,
        }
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

/// Rounding never turns a near miss into full marks.
fn round(score: f64, max: f64) -> Number {
    let rounded = Number::points(score);
    let near_miss = max - score > max * 1e-9 && rounded >= Number::points(max);
    if near_miss {
        Number::points((max - 0.01).max(0.0))
    } else {
        rounded
    }
}

impl<'a> Scorer<'a> {
    fn group(&mut self, group: &'a Group) -> GroupOutcome {
        if let Some((outcome, _)) = self.named.get(group.name.as_str()) {
            return *outcome;
        }
        if !group.name.is_empty() {
            // Stands in while we look at the requirements, so that a cycle among them ends.
            self.named.insert(
                &group.name,
                (
                    GroupOutcome {
                        score: 0.0,
                        failed: false,
                        passed: false,
                    },
                    None,
                ),
            );
        }
        let blocked_by = group.requires.iter().find(|name| {
            let required = self
                .root
                .all()
                .into_iter()
                .find(|other| other.name == **name);
            required.is_some_and(|required| self.group(required).failed)
        });
        let outcome = if blocked_by.is_some() {
            group.members.iter().for_each(|member| self.skip(member));
            GroupOutcome {
                score: 0.0,
                failed: true,
                passed: false,
            }
        } else {
            self.members(group)
        };
        if !group.name.is_empty() {
            self.named
                .insert(&group.name, (outcome, blocked_by.cloned()));
        }
        outcome
    }

    fn members(&mut self, group: &'a Group) -> GroupOutcome {
        let mut outcomes: Vec<GroupOutcome> = Vec::new();
        for member in &group.members {
            if group.stop_at_failure && outcomes.last().is_some_and(|last| last.failed) {
                self.skip(member);
            } else if matches!(member, Member::Group(inner) if inner.is_ignored) {
                self.member(member);
            } else {
                outcomes.push(self.member(member));
            }
        }
        let all_passed = outcomes.iter().all(|outcome| outcome.passed);
        let score = match group.combine {
            Combine::All if all_passed => group.max,
            combine => combine.of(&outcomes
                .iter()
                .map(|outcome| outcome.score)
                .collect::<Vec<_>>()),
        };
        let (failed, passed) = match group.passes {
            Passes::IfAllDo => (outcomes.iter().any(|outcome| outcome.failed), all_passed),
            Passes::IfAnyDoes => (
                !outcomes.is_empty() && outcomes.iter().all(|outcome| outcome.failed),
                outcomes.iter().any(|outcome| outcome.passed),
            ),
            Passes::Always => (false, true),
        };
        GroupOutcome {
            score,
            failed,
            passed,
        }
    }

    fn member(&mut self, member: &'a Member) -> GroupOutcome {
        match *member {
            Member::Group(ref group) => self.group(group),
            Member::Test { index, points } => {
                let TestScore { verdict, credit } = self.marks[index].unwrap_or(TestScore {
                    verdict: Verdict::Skipped,
                    credit: Credit::Share(0.0),
                });
                let score = match credit {
                    Credit::Share(share) => share * points,
                    Credit::Points(given) => given,
                };
                GroupOutcome {
                    score,
                    failed: verdict.is_failure(),
                    passed: verdict == Verdict::Accepted,
                }
            }
        }
    }

    fn skip(&mut self, member: &Member) {
        member
            .tests()
            .into_iter()
            .for_each(|(index, _)| self.skipped[index] = true);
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

    fn marks(pattern: &str) -> Vec<Option<TestScore>> {
        let mark = |letter| match letter {
            '+' => Some(TestScore {
                verdict: Verdict::Accepted,
                credit: Credit::Share(1.0),
            }),
            '-' => Some(TestScore {
                verdict: Verdict::WrongAnswer,
                credit: Credit::Share(0.0),
            }),
            _ => None,
        };
        pattern.chars().map(mark).collect()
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
                root.score(&marks(pattern)).score,
                Number(score),
                "{pattern}"
            );
        }
        assert_eq!(
            root.score(&marks("...-")).skipped,
            [true, true, false, false]
        );
        assert_eq!(root.score(&marks("..+.")).skipped, [false; 4]);
    }

    #[test]
    fn only_a_full_pass_rounds_to_full_marks() {
        let root = group("", 1.0, 0..700);
        assert_eq!(root.score(&marks(&"+".repeat(700))).score, Number(1.0));
        assert_eq!(
            root.score(&marks(&("+".repeat(699) + "-"))).score,
            Number(0.99)
        );
    }
}
