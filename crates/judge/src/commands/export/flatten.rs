//! Turns any tree of groups into one level of groups, each scored test by test or all or nothing.

use std::collections::{BTreeSet, HashSet};

use judge_model::package::ProblemPackage;
use judge_model::score::{Combine, Group, Member, Passes};

pub const SAMPLE: &str = "sample";

#[derive(Clone, Default)]
pub struct Flat {
    pub name: String,
    pub points: f64,
    pub all_or_nothing: bool,
    /// Places in the list of groups.
    pub requires: BTreeSet<usize>,
    /// Places among the problem's tests.
    pub tests: Vec<usize>,
    /// The groups that it was, or was in.
    within: Vec<String>,
    required_names: Vec<String>,
}

pub struct Flattened {
    /// The first is the samples', even if there are none. A group without tests is to be left out.
    pub groups: Vec<Flat>,
    /// Notes on how a score may differ from the original's.
    pub differences: Vec<String>,
}

pub fn flatten(package: &ProblemPackage) -> Flattened {
    let samples: Vec<usize> = (0..package.problem.tests.len())
        .filter(|&index| package.problem.tests[index].sample)
        .collect();
    let first = Flat {
        name: SAMPLE.to_owned(),
        tests: samples,
        ..Flat::default()
    };
    let mut flat = Flattened {
        groups: vec![first],
        differences: Vec::new(),
    };
    let mut tests = package.problem.tests.iter();
    let gives_points = package.problem.checkers_give_points()
        && tests.any(|test| !test.sample && test.full_score.is_none());
    flat.take(
        &package.problem.scoring,
        1.0,
        &Flat::default(),
        gives_points,
    );
    let placed: HashSet<usize> = flat
        .groups
        .iter()
        .flat_map(|group| group.tests.clone())
        .collect();
    let tests = (0..package.problem.tests.len())
        .filter(|index| !placed.contains(index))
        .collect();
    flat.groups.push(Flat {
        name: "unscored".to_owned(),
        tests,
        ..Flat::default()
    });
    flat.resolve_requirements();
    flat.separate_samples();
    flat
}

fn counted_tests(group: &Group) -> Vec<usize> {
    let of_member = |member: &Member| match member {
        Member::Test { index, .. } => vec![*index],
        Member::Group(below) if below.is_ignored => Vec::new(),
        Member::Group(below) => counted_tests(below),
    };
    group.members.iter().flat_map(of_member).collect()
}

impl Flattened {
    /// With their places.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &Flat)> {
        self.groups
            .iter()
            .enumerate()
            .filter(|(_, group)| !group.tests.is_empty())
    }

    /// Of the filled groups after the samples'.
    pub fn hidden_names(&self) -> Vec<&str> {
        self.filled()
            .filter(|(place, _)| *place > 0)
            .map(|(_, group)| group.name.as_str())
            .collect()
    }

    fn differs(&mut self, group: &Group, how: &str) {
        let name = if group.name.is_empty() {
            "the problem".to_owned()
        } else {
            format!("the group `{}`", group.name)
        };
        self.differences
            .push(format!("scores may differ: {name} {how}"));
    }

    fn take(&mut self, group: &Group, scale: f64, above: &Flat, gives_points: bool) {
        let mut own = above.clone();
        if !group.name.is_empty() {
            own.name.clone_from(&group.name);
            own.within.push(group.name.clone());
        }
        own.required_names.extend(group.requires.iter().cloned());
        let is_scored = group.max * scale > 0.0;
        if is_scored
            && gives_points
            && group.combine != Combine::Sum
            && group.combine != Combine::All
        {
            self.differs(
                group,
                "no longer combines its checker's points in the same way",
            );
        }
        if matches!(group.combine, Combine::All | Combine::Min) {
            let adds_up = |below: &&Group| {
                below.members.len() > 1 && !matches!(below.combine, Combine::All | Combine::Min)
            };
            if is_scored && group.combine == Combine::Min && group.all().iter().any(adds_up) {
                self.differs(group, "scored as its worst part, and is now all or nothing");
            }
            let mut seen = HashSet::new();
            let tests = counted_tests(group)
                .into_iter()
                .filter(|index| seen.insert(*index))
                .collect();
            own.within
                .extend(group.all().iter().map(|below| below.name.clone()));
            self.groups.push(Flat {
                points: group.max * scale,
                all_or_nothing: true,
                tests,
                ..own
            });
            return;
        }
        let worth = |member: &Member| match member {
            Member::Test { points, .. } => *points,
            Member::Group(below) if below.is_ignored => 0.0,
            Member::Group(below) => below.max,
        };
        let total: f64 = group.members.iter().map(worth).sum();
        let scale = if total > 0.0 {
            scale * group.max / total
        } else {
            0.0
        };
        if is_scored && group.combine == Combine::Max && group.members.len() > 1 {
            self.differs(group, "scored as its best part, and now adds its parts up");
        }
        let own_tests = group
            .members
            .iter()
            .filter(|member| matches!(member, Member::Test { .. }))
            .count();
        if is_scored && group.stop_at_failure && own_tests > 0 && group.members.len() > 1 {
            self.differs(
                group,
                "stopped at its first failure; later tests now score too",
            );
        }
        // Tests in a group weigh the same, so each weight gets a group.
        let mut by_weight: Vec<(f64, usize)> = Vec::new();
        for member in &group.members {
            let next = self.groups.len();
            match *member {
                Member::Group(ref below) if below.is_ignored => {
                    self.take(below, 0.0, &own, gives_points)
                }
                Member::Group(ref below) => {
                    self.take(below, scale, &own, gives_points);
                    if group.stop_at_failure && below.passes == Passes::IfAllDo {
                        own.requires.extend(next..self.groups.len());
                    }
                }
                Member::Test { index, points } => {
                    let place = by_weight
                        .iter()
                        .find(|(weight, _)| *weight == points)
                        .map_or(next, |known| known.1);
                    if place == next {
                        by_weight.push((points, next));
                        self.groups.push(own.clone());
                    }
                    self.groups[place].tests.push(index);
                    self.groups[place].points += points * scale;
                }
            }
        }
    }

    fn resolve_requirements(&mut self) {
        for place in 0..self.groups.len() {
            let names = std::mem::take(&mut self.groups[place].required_names);
            let is_required = |other: &usize| {
                names
                    .iter()
                    .any(|name| self.groups[*other].within.contains(name))
            };
            let required: Vec<usize> = (0..self.groups.len()).filter(is_required).collect();
            let group = &mut self.groups[place];
            group
                .requires
                .extend(required.into_iter().filter(|other| *other != place));
            // Adding up shares leaves noise in the last digits.
            group.points = (group.points * 1e9).round() / 1e9;
        }
    }

    /// Samples have a group of their own. Where another group needs only some of them, it keeps copies.
    fn separate_samples(&mut self) {
        let samples = self.groups[0].tests.clone();
        for place in 1..self.groups.len() {
            let is_required = self
                .groups
                .iter()
                .any(|other| other.requires.contains(&place));
            let samples_score = self.groups[0].points > 0.0;
            let group = &mut self.groups[place];
            let has_all =
                !samples.is_empty() && samples.iter().all(|index| group.tests.contains(index));
            if has_all
                && group.tests.len() == samples.len()
                && group.requires.is_empty()
                && !samples_score
            {
                self.groups[0] = Flat {
                    name: SAMPLE.to_owned(),
                    ..std::mem::take(group)
                };
                for other in &mut self.groups {
                    if other.requires.remove(&place) {
                        other.requires.insert(0);
                    }
                }
            } else if has_all && group.all_or_nothing && group.tests.len() > samples.len() {
                group.tests.retain(|index| !samples.contains(index));
                group.requires.insert(0);
            } else if group.points == 0.0 && !is_required {
                group.tests.retain(|index| !samples.contains(index));
            }
        }
        let filled: Vec<usize> = self.filled().map(|(place, _)| place).collect();
        self.groups
            .iter_mut()
            .for_each(|group| group.requires.retain(|other| filled.contains(other)));
    }
}
