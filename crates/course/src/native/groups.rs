//! Shares a native problem's points among its groups and tests.

use std::collections::BTreeMap;

use crate::pairing::is_sample;
use judge_model::checks::CHECKS_GROUP;
use judge_model::package::PointRules;
use judge_model::problem::{Test, TestKind};
use judge_model::score::{Combine, Group, Member, Number};
use judge_model::settings::{GroupSettings, Scoring};

pub(crate) const DEFAULT_POINTS: f64 = 100.0;
const SAMPLE_GROUP: &str = "sample";

/// A group whose points are still to be worked out.
struct UnscoredGroup<'a> {
    name: &'a str,
    test_indexes: Vec<usize>,
    /// If these state no `points`, the group shares what the other groups leave.
    settings: GroupSettings,
}

/// What the groups ask of the problem's points.
struct PointClaims {
    stated_total: f64,
    /// The number of tests in groups that state no points.
    sharing_tests: usize,
    /// Whether there are groups, and each states its points.
    all_stated: bool,
}

/// The name of the test's group: `sample` for any sample, or else the test's folder directly under `tests/`. It is
/// empty for any other test that lies in `tests/` itself.
pub fn group_of(test: &Test) -> &str {
    if test.sample {
        return SAMPLE_GROUP;
    }
    match test.name.split_once('/') {
        Some((group, _)) => group,
        None => "",
    }
}

/// The group of the tests in this folder under `tests/`.
pub fn group_of_folder(folder: &str) -> &str {
    if is_sample(&format!("{folder}/")) {
        return SAMPLE_GROUP;
    }
    folder.split('/').next().unwrap_or_default()
}

/// Shares the problem's points among its groups and tests, and returns the group that holds all the others.
pub(super) fn share_points(
    tests: &[Test],
    points: &PointRules,
    warnings: &mut Vec<String>,
) -> Group {
    let mut groups = group_tests(tests, &points.groups);
    give_weightless_groups_nothing(&mut groups, tests);
    let mut claims = PointClaims::of(&groups);
    // The checks' points are set aside even while their tests are not listed.
    claims.stated_total += points.checks.unwrap_or(0.0);
    groups.extend(group_of_checks(tests, points.checks));
    let max = match points.own {
        Some(own) => own,
        None if claims.all_stated => claims.stated_total,
        None => points.course_default.unwrap_or(DEFAULT_POINTS),
    };
    let scale = claims.scale_to_fit(max, warnings);
    let points_left = (max - claims.stated_total * scale).max(0.0);
    let share_of_each_test = points_left / claims.sharing_tests.max(1) as f64;

    let mut members = Vec::new();
    for group in groups {
        let group_max = match group.settings.points {
            Some(stated) => stated * scale,
            None => share_of_each_test * group.test_indexes.len() as f64,
        };
        members.push(Member::Group(group.worth(group_max, tests)));
    }
    Group {
        max,
        max_is_strict: true,
        members,
        ..Group::default()
    }
}

/// A group whose tests all weigh 0 takes no share, unless no other group could earn the points.
fn give_weightless_groups_nothing(groups: &mut [UnscoredGroup<'_>], tests: &[Test]) {
    if !groups.iter().any(|group| group.can_earn_points(tests)) {
        return;
    }
    for group in groups {
        if group.settings.points.is_none() && group.total_weight(tests) == 0.0 {
            group.settings.points = Some(0.0);
        }
    }
}

fn weight_of(test: &Test) -> f64 {
    test.weight.unwrap_or(1.0)
}

fn group_of_checks(tests: &[Test], points: Option<f64>) -> Option<UnscoredGroup<'static>> {
    let indexes = (0..tests.len()).filter(|&index| tests[index].kind == TestKind::Check);
    let test_indexes: Vec<usize> = indexes.collect();
    if test_indexes.is_empty() {
        return None;
    }
    Some(UnscoredGroup {
        name: CHECKS_GROUP,
        test_indexes,
        settings: GroupSettings {
            points,
            ..GroupSettings::default()
        },
    })
}

/// The groups but that of the checks, in the order of their first tests.
fn group_tests<'a>(
    tests: &'a [Test],
    settings: &BTreeMap<String, GroupSettings>,
) -> Vec<UnscoredGroup<'a>> {
    let has_hidden_tests = tests
        .iter()
        .any(|test| !test.sample && test.kind != TestKind::Check);
    let mut groups: Vec<UnscoredGroup<'a>> = Vec::new();
    for (index, test) in tests.iter().enumerate() {
        if test.kind == TestKind::Check {
            continue;
        }
        let name = group_of(test);
        if let Some(group) = groups.iter_mut().find(|group| group.name == name) {
            group.test_indexes.push(index);
            continue;
        }
        let mut settings = settings.get(name).cloned().unwrap_or_default();
        // Samples are worth nothing, unless the settings say so or there are no other tests.
        if name == SAMPLE_GROUP && has_hidden_tests && settings.points.is_none() {
            settings.points = Some(0.0);
        }
        groups.push(UnscoredGroup {
            name,
            test_indexes: vec![index],
            settings,
        });
    }
    groups
}

impl UnscoredGroup<'_> {
    fn total_weight(&self, tests: &[Test]) -> f64 {
        let indexes = self.test_indexes.iter();
        indexes.map(|&index| weight_of(&tests[index])).sum()
    }

    fn can_earn_points(&self, tests: &[Test]) -> bool {
        match self.settings.points {
            Some(points) => points > 0.0,
            None => self.total_weight(tests) > 0.0,
        }
    }

    /// The finished group, whose tests share `max` by their weights, or equally if they all weigh 0.
    fn worth(self, max: f64, tests: &[Test]) -> Group {
        let total_weight = self.total_weight(tests);
        let test_count = self.test_indexes.len() as f64;
        let mut members = Vec::new();
        for index in self.test_indexes {
            let weight = weight_of(&tests[index]);
            let points = if self.settings.scoring == Scoring::Deduct {
                weight
            } else if total_weight > 0.0 {
                max * weight / total_weight
            } else {
                max / test_count
            };
            members.push(Member::Test { index, points });
        }
        Group {
            name: self.name.to_owned(),
            max,
            members,
            combine: match self.settings.scoring {
                Scoring::Each => Combine::Sum,
                Scoring::All => Combine::All,
                Scoring::Deduct => Combine::Deduct,
            },
            requires: self.settings.requires,
            ..Group::default()
        }
    }
}

impl PointClaims {
    fn of(groups: &[UnscoredGroup<'_>]) -> Self {
        let mut stated_total = 0.0;
        let mut sharing_tests = 0;
        for group in groups {
            match group.settings.points {
                Some(points) => stated_total += points,
                None => sharing_tests += group.test_indexes.len(),
            }
        }
        Self {
            stated_total,
            sharing_tests,
            all_stated: sharing_tests == 0 && !groups.is_empty(),
        }
    }

    /// The factor by which stated points are multiplied, so that the problem is worth `max`.
    fn scale_to_fit(&self, max: f64, warnings: &mut Vec<String>) -> f64 {
        let total = Number::points(self.stated_total);
        let worth = Number::points(max);
        if total > worth || (self.all_stated && total < worth) {
            warnings.push(format!(
                "the groups' points add up to {total}, not {worth}; they are scaled to fit"
            ));
            if self.stated_total == 0.0 {
                return 0.0;
            }
            return max / self.stated_total;
        }
        if self.sharing_tests > 0 && total == worth && max > 0.0 {
            warnings.push(format!(
                "the groups' points already add up to {worth}, so the other tests are worth nothing"
            ));
        }
        1.0
    }
}
