//! Turns a tree of groups into a list of groups, and notes where that may change a score.

use std::collections::HashSet;

use judge_model::problem::{IcpcScoreFile, Problem, ScoreRule};
use judge_model::score::{Combine, Group, Member, Passes};

use super::{FlatGroup, FlatGroups, SAMPLE_GROUP};

/// Adding up shares leaves noise in the last digits, so points are rounded to one part in this many.
const POINTS_PRECISION: f64 = 1e9;

/// Lists the problem's groups on one level. The samples are in the first group, and also in any other that had them.
pub fn flatten(problem: &Problem) -> FlatGroups {
    let mut flattener = GroupFlattener {
        groups: vec![sample_group(problem)],
        score_differences: Vec::new(),
        checker_sets_scores: checker_sets_scores(problem),
        tests_carry_weights: problem.tests.iter().any(|test| test.weight.is_some()),
    };
    flattener.add_group(&problem.scoring, 1.0, &FlatGroup::default());
    flattener.note_differences_in_score_rules(problem);
    flattener.add_unscored_tests(problem);
    flattener.resolve_required_names();
    for group in &mut flattener.groups {
        group.points = (group.points * POINTS_PRECISION).round() / POINTS_PRECISION;
    }
    FlatGroups {
        groups: flattener.groups,
        score_differences: flattener.score_differences,
    }
}

struct GroupFlattener {
    groups: Vec<FlatGroup>,
    score_differences: Vec<String>,
    checker_sets_scores: bool,
    /// They are then written with their weights, and their groups stay whole.
    tests_carry_weights: bool,
}

/// The flat group that collects those of an original group's tests that are worth the same.
struct EqualTests {
    points_each: f64,
    place: usize,
}

impl GroupFlattener {
    /// Adds the flat groups that stand for `group`. `scale` turns its points into the problem's. `parent` has no tests:
    /// it carries the name and the requirements that the groups above hand down.
    fn add_group(&mut self, group: &Group, scale: f64, parent: &FlatGroup) {
        let mut template = parent.clone();
        if !group.name.is_empty() {
            template.name.clone_from(&group.name);
            template.original_names.push(group.name.clone());
        }
        template.required_names.extend_from_slice(&group.requires);
        if group.max * scale > 0.0 {
            self.note_differences(group);
        }
        if needs_every_member(group) {
            self.add_as_all_or_nothing(group, scale, template);
        } else {
            self.add_members(group, scale, template);
        }
    }

    /// One flat group stands for this group and all below it.
    fn add_as_all_or_nothing(&mut self, group: &Group, scale: f64, mut flat: FlatGroup) {
        flat.all_or_nothing = true;
        flat.points = group.max * scale;
        flat.tests = counted_tests(group);
        let mut seen = HashSet::new();
        flat.tests.retain(|index| seen.insert(*index));
        for below in group.all() {
            flat.original_names.push(below.name.clone());
        }
        self.groups.push(flat);
    }

    /// The tests of a flat group all weigh the same, so each weight gets a group of its own.
    fn add_members(&mut self, group: &Group, scale: f64, mut template: FlatGroup) {
        let scale = scale_for_members(group, scale);
        let mut weights = Vec::new();
        template.deducts = group.combine == Combine::Deduct;
        for member in &group.members {
            match member {
                Member::Group(below) if below.is_ignored => self.add_group(below, 0.0, &template),
                Member::Group(below) => {
                    let first_new = self.groups.len();
                    self.add_group(below, scale, &template);
                    // The later members run only if this one passes.
                    if group.stop_at_failure && below.passes == Passes::IfAllDo {
                        template.requires.extend(first_new..self.groups.len());
                    }
                }
                Member::Test { index, points } => {
                    let place = self.place_for_weight(*points, &mut weights, &template);
                    self.groups[place].tests.push(*index);
                    self.groups[place].points += points * scale;
                }
            }
        }
    }

    /// The place of the group for tests that are worth `points_each`. A weight that is not yet `known` gets a new
    /// group.
    fn place_for_weight(
        &mut self,
        points_each: f64,
        known: &mut Vec<EqualTests>,
        template: &FlatGroup,
    ) -> usize {
        for tests in known.iter() {
            if tests.points_each == points_each || self.tests_carry_weights {
                return tests.place;
            }
        }
        let place = self.groups.len();
        self.groups.push(template.clone());
        known.push(EqualTests { points_each, place });
        place
    }

    fn note_differences(&mut self, group: &Group) {
        if self.checker_sets_scores && !matches!(group.combine, Combine::Sum | Combine::All) {
            let change = "no longer combines its checker's points in the same way";
            self.note_difference(group, change);
        }
        if group.combine == Combine::Min && group.all().into_iter().any(can_score_in_part) {
            self.note_difference(group, "scored as its worst part, and is now all or nothing");
        }
        if !can_score_in_part(group) {
            return;
        }
        if group.combine == Combine::Max {
            self.note_difference(group, "scored as its best part, and now adds its parts up");
        }
        if group.stop_at_failure && group.members.iter().any(is_test) {
            let change = "stopped at its first failure; later tests now score too";
            self.note_difference(group, change);
        }
    }

    /// Notes where an ICPC package is more lenient with its validator's scores than a flat problem can be.
    fn note_differences_in_score_rules(&mut self, problem: &Problem) {
        if !self.checker_sets_scores {
            return;
        }
        let root = &problem.scoring;
        let ignores_sample_scores = problem
            .tests
            .iter()
            .any(|test| test.score_rule == ScoreRule::Icpc(IcpcScoreFile::Ignored));
        if !root.all().iter().any(|group| group.max_is_strict) {
            self.note_difference(
                root,
                "had no highest score, and now may not pass its points",
            );
        }
        for group in root.all() {
            if ignores_sample_scores && group.requires.iter().any(|name| name == SAMPLE_GROUP) {
                let change = "requires the samples, which a multiplier below 1 now fails";
                self.note_difference(group, change);
            }
        }
    }

    fn note_difference(&mut self, group: &Group, change: &str) {
        let subject = if group.name.is_empty() {
            "the problem".to_owned()
        } else {
            format!("the group `{}`", group.name)
        };
        self.score_differences
            .push(format!("scores may differ: {subject} {change}"));
    }

    /// Adds a last group for the tests that are in no other.
    fn add_unscored_tests(&mut self, problem: &Problem) {
        let mut placed: HashSet<usize> = HashSet::new();
        for group in &self.groups {
            placed.extend(&group.tests);
        }
        let mut unscored = FlatGroup {
            name: "unscored".to_owned(),
            ..FlatGroup::default()
        };
        for index in 0..problem.tests.len() {
            if !placed.contains(&index) {
                unscored.tests.push(index);
            }
        }
        self.groups.push(unscored);
    }

    /// To require an original group is to require every flat group that came of it.
    fn resolve_required_names(&mut self) {
        for place in 0..self.groups.len() {
            for name in std::mem::take(&mut self.groups[place].required_names) {
                for other in 0..self.groups.len() {
                    if other != place && self.groups[other].original_names.contains(&name) {
                        self.groups[place].requires.insert(other);
                    }
                }
            }
        }
    }
}

fn sample_group(problem: &Problem) -> FlatGroup {
    let mut group = FlatGroup {
        name: SAMPLE_GROUP.to_owned(),
        ..FlatGroup::default()
    };
    for (index, test) in problem.tests.iter().enumerate() {
        if test.sample {
            group.tests.push(index);
        }
    }
    group
}

/// Whether a checker's points are some hidden test's score as they are, with no full score to make them a share.
fn checker_sets_scores(problem: &Problem) -> bool {
    let mut tests = problem.tests.iter();
    problem.checkers_give_points() && tests.any(|test| !test.sample && test.full_score.is_none())
}

fn needs_every_member(group: &Group) -> bool {
    matches!(group.combine, Combine::All | Combine::Min)
}

/// Whether it gives points for passing only some of its members.
fn can_score_in_part(group: &Group) -> bool {
    group.members.len() > 1 && !needs_every_member(group)
}

fn is_test(member: &Member) -> bool {
    matches!(member, Member::Test { .. })
}

/// The tests in and below a group, except those of ignored groups.
fn counted_tests(group: &Group) -> Vec<usize> {
    let mut tests = Vec::new();
    for member in &group.members {
        match member {
            Member::Test { index, .. } => tests.push(*index),
            Member::Group(below) if below.is_ignored => {}
            Member::Group(below) => tests.extend(counted_tests(below)),
        }
    }
    tests
}

/// The scale at which the members' points add up to what the group is worth.
fn scale_for_members(group: &Group, scale: f64) -> f64 {
    let total: f64 = group.members.iter().map(counted_points).sum();
    if total > 0.0 {
        scale * group.max / total
    } else {
        0.0
    }
}

fn counted_points(member: &Member) -> f64 {
    match member {
        Member::Test { points, .. } => *points,
        Member::Group(below) if below.is_ignored => 0.0,
        Member::Group(below) => below.max,
    }
}
