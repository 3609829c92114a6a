//! Scores a group of tests by the legacy format's `testdata.yaml`.

use super::icpc_package::IcpcPackage;
use super::yaml_settings::YamlSettings;
use crate::package::unsupported;
use judge_model::error::Result;
use judge_model::score::{Combine, Group, Member, Number, Passes, exceeds};

const DEFAULT_ACCEPT_SCORE: f64 = 1.0;

pub(super) struct LegacyScoring<'a> {
    pub package: &'a IcpcPackage<'a>,
    /// Whether the package's own output validator is used.
    pub has_validator: bool,
}

impl LegacyScoring<'_> {
    /// Sets the group's rules, its maximum and its own tests' points. The groups in it have been scored already.
    pub(super) fn score(
        &self,
        group: &mut Group,
        settings: &YamlSettings,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        check_is_supported(settings)?;
        group.stop_at_failure = settings.text("on_reject").as_deref() != Some("continue");
        apply_grader_flags(group, settings)?;
        if !self.package.is_scoring() {
            return Ok(());
        }
        let accept_score = settings.number("accept_score")?;
        give_points(group, accept_score.unwrap_or(DEFAULT_ACCEPT_SCORE));
        let max = Number::points(group.max);
        match (
            top_of_range(settings),
            self.validator_gives_scores(accept_score),
        ) {
            // Only the range says how high a validator's scores go.
            (Some(top), true) => {
                group.max = top;
                group.max_is_strict = true;
            }
            (Some(top), false) if exceeds(group.max, top) => warnings.push(format!(
                "data/{} can score {max}, but its `range` ends at {top}",
                group.name
            )),
            (None, true) if group.name.is_empty() && self.package.has_score_validation() => {
                warnings.push(format!(
                    "data/testdata.yaml has no `range`, so the validator's scores may pass the maximum of {max}"
                ));
            }
            _ => {}
        }
        Ok(())
    }

    /// A newer package does not say. There a validator is taken to give the scores unless the group states one.
    fn validator_gives_scores(&self, accept_score: Option<f64>) -> bool {
        if self.package.is_legacy() || self.package.has_score_validation() {
            return self.package.has_score_validation();
        }
        self.has_validator && accept_score.is_none()
    }
}

/// Gives the group's own tests these points, and the group the maximum that follows from its members'.
fn give_points(group: &mut Group, test_points: f64) {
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
    group.max = group.combine.of(&member_maxima);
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
