//! Scores a group of tests by the legacy format's `testdata.yaml`.

use super::icpc_package::IcpcPackage;
use super::yaml_settings::YamlSettings;
use crate::package::unsupported;
use judge_model::error::Result;
use judge_model::score::{Combine, Group, Member, Passes};

const DEFAULT_ACCEPT_SCORE: f64 = 1.0;

/// Sets the group's rules, its maximum and its own tests' points. The groups in it have been scored already.
pub(super) fn score(
    package: &IcpcPackage<'_>,
    group: &mut Group,
    settings: &YamlSettings,
) -> Result<()> {
    check_is_supported(settings)?;
    group.stop_at_failure = settings.text("on_reject").as_deref() != Some("continue");
    apply_grader_flags(group, settings)?;
    let test_points = if package.is_scoring() {
        let stated = settings.number("accept_score")?;
        stated.unwrap_or(DEFAULT_ACCEPT_SCORE)
    } else {
        0.0
    };
    let mut member_maxima = Vec::new();
    for member in &mut group.members {
        match member {
            Member::Test { points, .. } => {
                *points = test_points;
                member_maxima.push(test_points);
            }
            Member::Group(inner) if inner.is_ignored => {}
            Member::Group(inner) => member_maxima.push(inner.max),
        }
    }
    // Where a validator gives the scores, only the range says how high they go.
    let validator_gives_scores = package.is_scoring() && package.has_score_validation();
    group.max = match top_of_range(settings) {
        Some(top) if validator_gives_scores => top,
        _ => group.combine.of(&member_maxima),
    };
    Ok(())
}

fn check_is_supported(settings: &YamlSettings) -> Result<()> {
    if let Some(grading) = settings.text("grading")
        && grading != "default"
    {
        let feature = "a custom grader (grading: custom)";
        return Err(unsupported(&settings.file, feature));
    }
    match settings.number("reject_score") {
        Ok(None | Some(0.0)) => Ok(()),
        _ => Err(unsupported(&settings.file, "a reject_score other than 0")),
    }
}

fn apply_grader_flags(group: &mut Group, settings: &YamlSettings) -> Result<()> {
    let mut accepts_if_any_does = false;
    for flag in settings.words("grader_flags").unwrap_or_default() {
        match flag.as_str() {
            "sum" => group.combine = Combine::Sum,
            "avg" => group.combine = Combine::Mean,
            "min" => group.combine = Combine::Min,
            "max" => group.combine = Combine::Max,
            "always_accept" => group.passes = Passes::Always,
            "worst_error" | "no_errors" | "first_error" => group.passes = Passes::IfAllDo,
            "accept_if_any_accepted" => accepts_if_any_does = true,
            "ignore_sample" => ignore_samples(group),
            _ => {
                let feature = format!("the grader flag `{flag}`");
                return Err(unsupported(&settings.file, feature));
            }
        }
    }
    if accepts_if_any_does && group.passes == Passes::IfAllDo {
        group.passes = Passes::IfAnyDoes;
    }
    Ok(())
}

fn ignore_samples(group: &mut Group) {
    for member in &mut group.members {
        if let Member::Group(inner) = member
            && inner.name == "sample"
        {
            inner.is_ignored = true;
        }
    }
}

/// The second number of `range: 0 100`, unless it is infinite.
fn top_of_range(settings: &YamlSettings) -> Option<f64> {
    let range = settings.words("range")?;
    match range.get(1)?.parse::<f64>() {
        Ok(top) if top.is_finite() => Some(top),
        _ => None,
    }
}
