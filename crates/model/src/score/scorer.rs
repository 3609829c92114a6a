//! Adds up the tests' results, group by group. It also works while some tests have yet to run.

use std::collections::HashMap;

use super::{
    Combine, Credit, ExcessScore, Group, GroupScore, Member, Number, Passes, Scores, TestScore,
    exceeds, is_about,
};
use crate::verdict::Verdict;

/// A score this close to the maximum, as a share of it, is full marks with an error of floating point.
const ROUNDING_ERROR: f64 = 1e-9;
const SMALLEST_STEP: f64 = 0.01;

const NOT_RUN: TestScore = TestScore {
    verdict: Verdict::Skipped,
    credit: Credit::Share(0.0),
};

pub struct Scorer<'a> {
    root: &'a Group,
    results: &'a [Option<TestScore>],
    /// The named groups that have been scored so far.
    scored: HashMap<&'a str, ScoredGroup<'a>>,
    /// By test.
    skipped: Vec<bool>,
}

struct ScoredGroup<'a> {
    outcome: MemberOutcome,
    blocked_by: Option<&'a str>,
}

/// How a test or a group has done.
#[derive(Clone, Copy)]
struct MemberOutcome {
    score: f64,
    standing: Standing,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Passed,
    Failed,
    /// Neither is known, as for a test that has not run.
    Undecided,
}

impl<'a> Scorer<'a> {
    pub fn new(root: &'a Group, results: &'a [Option<TestScore>]) -> Self {
        Self {
            root,
            results,
            scored: HashMap::new(),
            skipped: vec![false; results.len()],
        }
    }

    pub fn score_all(mut self) -> Scores {
        let total = self.score_group(self.root).score;
        Scores {
            score: round_score(total, self.root.max),
            groups: self.group_scores(),
            excess: self.first_excess(self.root, total),
            skipped: self.skipped,
        }
    }

    /// The first group that counts and has scored too much, in or below `group`, which has scored `score`.
    fn first_excess(&self, group: &Group, score: f64) -> Option<ExcessScore> {
        for member in &group.members {
            if let Member::Group(inner) = member
                && !inner.is_ignored
                && let Some(scored) = self.scored.get(inner.name.as_str())
                && let Some(excess) = self.first_excess(inner, scored.outcome.score)
            {
                return Some(excess);
            }
        }
        if !group.max_is_strict || !exceeds(score, group.max) {
            return None;
        }
        Some(ExcessScore {
            group: group.name.clone(),
            score: Number::points(score),
            max_score: Number::points(group.max),
        })
    }

    /// The scores of the named groups that are worth points.
    fn group_scores(&self) -> Vec<GroupScore> {
        let mut scores = Vec::new();
        for group in self.root.all() {
            let Some(scored) = self.scored.get(group.name.as_str()) else {
                continue;
            };
            if group.max > 0.0 && !group.is_ignored {
                scores.push(GroupScore {
                    name: group.name.clone(),
                    score: round_score(scored.outcome.score, group.max),
                    max_score: Number::points(group.max),
                    blocked_by: scored.blocked_by.map(str::to_owned),
                });
            }
        }
        scores
    }

    fn score_group(&mut self, group: &'a Group) -> MemberOutcome {
        if let Some(scored) = self.scored.get(group.name.as_str()) {
            return scored.outcome;
        }
        // This stands in while the requirements are scored, so that a cycle among them ends.
        self.remember(group, MemberOutcome::no_points(Standing::Undecided), None);
        let blocked_by = self.first_failed_requirement(group);
        let outcome = if blocked_by.is_some() {
            for member in &group.members {
                self.skip(member);
            }
            MemberOutcome::no_points(Standing::Failed)
        } else {
            let outcomes = self.score_members(group);
            MemberOutcome::of_group(group, &outcomes)
        };
        self.remember(group, outcome, blocked_by);
        outcome
    }

    fn remember(&mut self, group: &'a Group, outcome: MemberOutcome, blocked_by: Option<&'a str>) {
        if !group.name.is_empty() {
            self.scored.insert(
                &group.name,
                ScoredGroup {
                    outcome,
                    blocked_by,
                },
            );
        }
    }

    fn first_failed_requirement(&mut self, group: &'a Group) -> Option<&'a str> {
        for name in &group.requires {
            if let Some(required) = self.find_group(name)
                && self.score_group(required).has_failed()
            {
                return Some(name);
            }
        }
        None
    }

    fn find_group(&self, name: &str) -> Option<&'a Group> {
        self.root.all().into_iter().find(|group| group.name == name)
    }

    /// Returns the outcomes of the members that count.
    fn score_members(&mut self, group: &'a Group) -> Vec<MemberOutcome> {
        let mut outcomes = Vec::new();
        for member in &group.members {
            if group.stop_at_failure && outcomes.last().is_some_and(MemberOutcome::has_failed) {
                self.skip(member);
                continue;
            }
            match member {
                Member::Test { index, points } => {
                    let result = self.results[*index].unwrap_or(NOT_RUN);
                    outcomes.push(MemberOutcome::of_test(result, *points));
                }
                Member::Group(inner) => {
                    let outcome = self.score_group(inner);
                    if !inner.is_ignored {
                        outcomes.push(outcome);
                    }
                }
            }
        }
        outcomes
    }

    fn skip(&mut self, member: &Member) {
        for (index, _points) in member.tests() {
            self.skipped[index] = true;
        }
    }
}

impl MemberOutcome {
    fn no_points(standing: Standing) -> Self {
        Self {
            score: 0.0,
            standing,
        }
    }

    fn of_test(result: TestScore, points: f64) -> Self {
        let score = match result.credit {
            Credit::Share(share) => share * points,
            Credit::Points(given) => given,
        };
        let standing = if result.verdict == Verdict::Accepted {
            Standing::Passed
        } else if result.verdict.is_failure() {
            Standing::Failed
        } else {
            Standing::Undecided
        };
        Self { score, standing }
    }

    fn of_group(group: &Group, members: &[Self]) -> Self {
        let score = if group.combine == Combine::All && members.iter().all(Self::has_passed) {
            group.max
        } else if group.combine == Combine::Deduct {
            score_after_deductions(group, members)
        } else {
            let scores: Vec<f64> = members.iter().map(|member| member.score).collect();
            group.combine.of(&scores)
        };
        let standing = match group.passes {
            Passes::IfAllDo => standing_if_all_must_pass(members),
            Passes::IfAnyDoes => standing_if_one_must_pass(members),
            Passes::Always => Standing::Passed,
        };
        Self { score, standing }
    }

    fn has_passed(&self) -> bool {
        self.standing == Standing::Passed
    }

    fn has_failed(&self) -> bool {
        self.standing == Standing::Failed
    }
}

/// Work on which no test has run, since it does not build, keeps none of the points.
fn score_after_deductions(group: &Group, members: &[MemberOutcome]) -> f64 {
    if members
        .iter()
        .all(|member| member.standing == Standing::Undecided)
    {
        return 0.0;
    }
    let at_stake: f64 = group.tests().into_iter().map(|(_, points)| points).sum();
    let kept: f64 = members.iter().map(|member| member.score).sum();
    (group.max - (at_stake - kept)).max(0.0)
}

fn standing_if_all_must_pass(members: &[MemberOutcome]) -> Standing {
    if members.iter().any(MemberOutcome::has_failed) {
        return Standing::Failed;
    }
    if members.iter().all(MemberOutcome::has_passed) {
        return Standing::Passed;
    }
    Standing::Undecided
}

fn standing_if_one_must_pass(members: &[MemberOutcome]) -> Standing {
    if members.iter().any(MemberOutcome::has_passed) {
        return Standing::Passed;
    }
    if !members.is_empty() && members.iter().all(MemberOutcome::has_failed) {
        return Standing::Failed;
    }
    Standing::Undecided
}

/// Rounds to hundredths, but never turns a near miss into full marks.
fn round_score(score: f64, max: f64) -> Number {
    if score > max && is_about(score, max) {
        return Number::points(max);
    }
    let rounded = Number::points(score);
    let lost_points = max - score > max * ROUNDING_ERROR;
    if lost_points && rounded >= Number::points(max) {
        return Number::points((max - SMALLEST_STEP).max(0.0));
    }
    rounded
}
