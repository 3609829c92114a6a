//! Shares a native problem's points among its groups and tests.

use std::collections::BTreeMap;
use std::path::Path;

use crate::toml_file::error_at;
use judge_model::error::Result;
use judge_model::names::suggest;
use judge_model::problem::Test;
use judge_model::score::{Combine, Group, Member, Number};
use judge_model::settings::{GroupSettings, Scoring};

pub const DEFAULT_POINTS: f64 = 100.0;

/// The folder directly under `tests/`; nothing for a test that lies in `tests/` itself.
pub fn group_of(test: &Test) -> &str {
    if test.sample {
        "sample"
    } else {
        test.name.split_once('/').map_or("", |(group, _)| group)
    }
}

/// `points` is the problem's own setting; `default_points` is the course's, which stated group points overrule.
pub fn build(
    tests: &[Test],
    settings: &BTreeMap<String, GroupSettings>,
    (points, default_points): (Option<f64>, Option<f64>),
    warnings: &mut Vec<String>,
) -> Group {
    let mut members: Vec<(&str, Vec<usize>)> = Vec::new();
    for (index, test) in tests.iter().enumerate() {
        match members.iter_mut().find(|(name, _)| *name == group_of(test)) {
            Some((_, indexes)) => indexes.push(index),
            None => members.push((group_of(test), vec![index])),
        }
    }
    let only_samples = tests.iter().all(|test| test.sample);
    let stated = |name: &str| {
        settings
            .get(name)
            .and_then(|group| group.points)
            .or((name == "sample" && !only_samples).then_some(0.0))
    };
    let stated_total: f64 = members.iter().filter_map(|(name, _)| stated(name)).sum();
    let sharing: usize = members
        .iter()
        .filter(|(name, _)| stated(name).is_none())
        .map(|(_, tests)| tests.len())
        .sum();
    let all_stated = sharing == 0 && !tests.is_empty();
    let max = points
        .or(all_stated.then_some(stated_total))
        .or(default_points)
        .unwrap_or(DEFAULT_POINTS);
    let (total, worth) = (Number::points(stated_total), Number::points(max));
    let mut scale = 1.0;
    if total > worth || (all_stated && total < worth) {
        scale = if stated_total > 0.0 {
            max / stated_total
        } else {
            0.0
        };
        warnings.push(format!(
            "the groups' points add up to {total}, not {worth}; they are scaled to fit"
        ));
    } else if sharing > 0 && total == worth && max > 0.0 {
        warnings.push(format!(
            "the groups' points already add up to {worth}, so the other tests are worth nothing"
        ));
    }
    let share = (max - stated_total * scale).max(0.0) / sharing.max(1) as f64;
    let groups = members.iter().map(|(name, indexes)| {
        let group_max = stated(name).map_or(share * indexes.len() as f64, |points| points * scale);
        let rules = settings.get(*name).cloned().unwrap_or_default();
        Member::Group(Group {
            name: (*name).to_owned(),
            max: group_max,
            members: indexes
                .iter()
                .map(|&index| Member::Test {
                    index,
                    points: group_max / indexes.len() as f64,
                })
                .collect(),
            combine: if rules.scoring == Scoring::All {
                Combine::All
            } else {
                Combine::Sum
            },
            requires: rules.requires,
            ..Group::default()
        })
    });
    Group {
        max,
        members: groups.collect(),
        ..Group::default()
    }
}

/// Checks the groups that a problem's own file names; the course's defaults may name groups that it lacks.
pub fn check(
    file: &Path,
    tests: &[Test],
    settings: &BTreeMap<String, GroupSettings>,
) -> Result<()> {
    let mut known: Vec<&str> = tests
        .iter()
        .map(group_of)
        .filter(|name| !name.is_empty())
        .collect();
    known.dedup();
    for (name, group) in settings {
        if let Some(unknown) = [name]
            .into_iter()
            .chain(&group.requires)
            .find(|name| !known.contains(&name.as_str()))
        {
            return Err(
                error_at(file, unknown, format!("the group `{unknown}` has no tests")).help(
                    format!(
                        "add some in tests/{unknown}/, or correct the name: {}",
                        suggest(unknown, known)
                    ),
                ),
            );
        }
        let mut reached: Vec<&String> = group.requires.iter().collect();
        let mut next = 0;
        while let Some(&required) = reached.get(next) {
            if required == name {
                return Err(error_at(
                    file,
                    "requires",
                    format!("the group `{name}` ends up requiring itself"),
                )
                .help("remove one of the requirements"));
            }
            let further = settings
                .get(required)
                .into_iter()
                .flat_map(|group| &group.requires);
            reached.extend(
                further
                    .filter(|name| !reached.contains(name))
                    .collect::<Vec<_>>(),
            );
            next += 1;
        }
    }
    Ok(())
}
