//! Scores a group of tests by the 2025-09 format's `test_group.yaml`.

use std::path::PathBuf;

use super::data::NEWER_GROUP_FILE;
use super::icpc_package::IcpcPackage;
use super::yaml_settings::YamlSettings;
use crate::files::error_at_word;
use crate::package::unsupported;
use judge_model::error::Result;
use judge_model::problem::{IcpcScoreFile, ScoreRule, Test};
use judge_model::score::{Combine, Group, Member, exceeds};

/// The format gives this group defaults that no other has.
const SECRET_GROUP: &str = "secret";
const SAMPLE_GROUP: &str = "sample";
const DEFAULT_SECRET_SCORE: f64 = 100.0;

/// Sets the group's rules, its maximum and its own tests' points. The groups in it have been scored already.
pub(super) fn score(
    package: &IcpcPackage<'_>,
    group: &mut Group,
    warnings: &mut Vec<String>,
) -> Result<()> {
    // The keys for scoring are not inherited, so only the group's own file is read.
    let settings = YamlSettings::read(package.dir, settings_file(package, group))?;
    let is_whole_problem = group.name.is_empty();
    if is_whole_problem || group.name.starts_with(SAMPLE_GROUP) {
        group.max = total_of_inner_groups(group);
        return Ok(());
    }
    group.max = max_score(&group.name, &settings)?;
    group.max_is_strict = true;
    group.requires = settings.words("require_pass").unwrap_or_default();
    group.combine = aggregation(&group.name, &settings)?;
    let test_points = points_of_each_test(group);
    for member in &mut group.members {
        if let Member::Test { points, .. } = member {
            *points = test_points;
        }
    }
    let inner_total = total_of_inner_groups(group);
    if group.combine == Combine::Sum && exceeds(inner_total, group.max) {
        warnings.push(format!(
            "the groups in data/{} add up to {inner_total}, and a score above its `max_score` of {} is a judge error",
            group.name, group.max
        ));
    }
    Ok(())
}

/// Says of each test what becomes of its score file. `root` holds all the groups, which have been scored.
pub(super) fn set_score_rules(root: &Group, tests: &mut [Test]) {
    for (index, points) in root.tests() {
        let test = &mut tests[index];
        test.score_rule = ScoreRule::Icpc(if test.sample {
            IcpcScoreFile::Ignored
        } else {
            IcpcScoreFile::Counts { max: Some(points) }
        });
    }
    for group in root.all() {
        if group.combine == Combine::All {
            for (index, _points) in group.tests() {
                tests[index].score_rule = ScoreRule::Icpc(IcpcScoreFile::Forbidden);
            }
        }
    }
}

/// Fails unless each `require_pass` names the samples, or a pass-fail group that comes earlier.
pub(super) fn check_requirements(package: &IcpcPackage<'_>, root: &Group) -> Result<()> {
    let groups = root.all();
    for group in &groups {
        for name in &group.requires {
            if name == SAMPLE_GROUP {
                continue;
            }
            let flaw = match groups.iter().find(|other| other.name == *name) {
                None => "is no group",
                Some(required) if required.combine != Combine::All => "is not pass-fail",
                Some(required) if required.name >= group.name => "does not come earlier",
                Some(_) => continue,
            };
            let message = format!("`require_pass` names `{name}`, which {flaw}");
            let error = error_at_word(&settings_file(package, group), "require_pass", message);
            return Err(
                error.help("name `sample`, or an earlier pass-fail group such as `secret/group1`")
            );
        }
    }
    Ok(())
}

fn settings_file(package: &IcpcPackage<'_>, group: &Group) -> PathBuf {
    let folder = package.dir.join("data").join(&group.name);
    folder.join(NEWER_GROUP_FILE)
}

fn max_score(group_name: &str, settings: &YamlSettings) -> Result<f64> {
    match settings.number("max_score") {
        Ok(Some(stated)) => Ok(stated),
        Ok(None) if group_name == SECRET_GROUP => Ok(DEFAULT_SECRET_SCORE),
        _ => {
            let feature = "a group without a max_score (unbounded)";
            Err(unsupported(&settings.file, feature))
        }
    }
}

fn aggregation(group_name: &str, settings: &YamlSettings) -> Result<Combine> {
    match settings.text("score_aggregation").as_deref() {
        Some("sum") => Ok(Combine::Sum),
        Some("min") => Ok(Combine::Min),
        Some("pass-fail") => Ok(Combine::All),
        Some(other) => {
            let feature = format!("the score_aggregation `{other}`");
            Err(unsupported(&settings.file, feature))
        }
        None if group_name == SECRET_GROUP => Ok(Combine::Sum),
        None => Ok(Combine::All),
    }
}

/// In a sum, the group's own tests share what its inner groups leave. Otherwise each is worth the whole group.
fn points_of_each_test(group: &Group) -> f64 {
    if group.combine != Combine::Sum {
        return group.max;
    }
    let own_tests = group
        .members
        .iter()
        .filter(|member| matches!(member, Member::Test { .. }))
        .count();
    let points_left = (group.max - total_of_inner_groups(group)).max(0.0);
    points_left / own_tests.max(1) as f64
}

fn total_of_inner_groups(group: &Group) -> f64 {
    let mut total = 0.0;
    for member in &group.members {
        if let Member::Group(inner) = member {
            total += inner.max;
        }
    }
    total
}
