//! Scores a group of tests by the 2025-09 format's `test_group.yaml`.

use super::data::NEWER_GROUP_FILE;
use super::icpc_package::IcpcPackage;
use super::yaml_settings::YamlSettings;
use crate::package::unsupported;
use judge_model::error::Result;
use judge_model::score::{Combine, Group, Member};

/// The format gives this group defaults that no other has.
const SECRET_GROUP: &str = "secret";
const DEFAULT_SECRET_SCORE: f64 = 100.0;

/// Sets the group's rules, its maximum and its own tests' points. The groups in it have been scored already.
pub(super) fn score(package: &IcpcPackage<'_>, group: &mut Group) -> Result<()> {
    // The keys for scoring are not inherited, so only the group's own file is read.
    let folder = package.dir.join("data").join(&group.name);
    let settings = YamlSettings::read(package.dir, folder.join(NEWER_GROUP_FILE))?;
    let is_whole_problem = group.name.is_empty();
    if is_whole_problem || group.name.starts_with("sample") {
        group.max = total_of_inner_groups(group);
        return Ok(());
    }
    group.max = max_score(&group.name, &settings)?;
    group.requires = settings.words("require_pass").unwrap_or_default();
    group.combine = aggregation(&group.name, &settings)?;
    let test_points = points_of_each_test(group);
    for member in &mut group.members {
        if let Member::Test { points, .. } = member {
            *points = test_points;
        }
    }
    Ok(())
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
