//! Reads a package's limits. Its time limit may stand in any of three files, or in none.

use std::path::Path;

use super::icpc_package::{DOMJUDGE_FILE, IcpcPackage, IcpcVersion};
use super::yaml_settings::YamlSettings;
use crate::package::{DEFAULT_HELPER_TIME, read_optional};
use judge_model::error::{Error, Result};
use judge_model::limits::Limits;
use judge_model::package::TimeRule;
use judge_model::problem::Program;
use judge_model::units::{Size, Time};

const TIME_LIMIT_FILE: &str = ".timelimit";
/// The time limit while the real one is being derived.
const MEASURING_CAP: Time = Time::millis(60_000);
/// DOMjudge's time limit for a package that gives nothing to derive one from.
const LAST_RESORT_TIME: Time = Time::millis(10_000);
const LEGACY_TIME_MULTIPLIER: f64 = 5.0;
const NEWER_TIME_MULTIPLIER: f64 = 2.0;
const MAX_TIME_MULTIPLIER: f64 = 1000.0;
const DEFAULT_TIME_RESOLUTION: Time = Time::millis(1000);
const DEFAULT_MEMORY: Size = Size::mib(2048);
const DEFAULT_OUTPUT: Size = Size::mib(8);
const DEFAULT_SOURCE: Size = Size::kib(128);
// These are the units that a size may be written in, each as a number of MiB.
const MIB: f64 = 1.0;
const KIB: f64 = MIB / 1024.0;

/// Where a package's time limit comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TimeLimitSource {
    Stated(Time),
    /// It is derived later, from how long the accepted solutions take.
    Solutions,
    LastResort,
}

impl TimeLimitSource {
    /// `accepted` is one of the package's accepted solutions, if it has any.
    pub(super) fn find(
        package: &IcpcPackage<'_>,
        accepted: Option<&Program>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        if let Some(time) = stated_time(package, warnings)? {
            return Ok(Self::Stated(time));
        }
        if accepted.is_some() {
            return Ok(Self::Solutions);
        }
        warnings.push(format!(
            "there is no time limit and no accepted solution to derive one from, so it is {LAST_RESORT_TIME}"
        ));
        Ok(Self::LastResort)
    }
}

pub(super) fn read(package: &IcpcPackage<'_>, time_source: TimeLimitSource) -> Result<Limits> {
    let settings = &package.settings;
    Ok(Limits {
        time: match time_source {
            TimeLimitSource::Stated(time) => time,
            TimeLimitSource::Solutions => MEASURING_CAP,
            TimeLimitSource::LastResort => LAST_RESORT_TIME,
        },
        memory: size(settings, "limits.memory", MIB)?.unwrap_or(DEFAULT_MEMORY),
        output: size(settings, "limits.output", MIB)?.unwrap_or(DEFAULT_OUTPUT),
        source: size(settings, "limits.code", KIB)?.unwrap_or(DEFAULT_SOURCE),
    })
}

/// How to derive the time limit, if it comes from the solutions.
pub(super) fn time_rule(
    package: &IcpcPackage<'_>,
    time_source: TimeLimitSource,
) -> Result<Option<TimeRule>> {
    if time_source != TimeLimitSource::Solutions {
        return Ok(None);
    }
    let settings = &package.settings;
    let in_newer_key = settings.number("limits.time_multipliers.ac_to_time_limit")?;
    let in_legacy_key = settings.number("limits.time_multiplier")?;
    let default_multiplier = match package.version {
        IcpcVersion::Legacy => LEGACY_TIME_MULTIPLIER,
        IcpcVersion::Newer => NEWER_TIME_MULTIPLIER,
    };
    let multiplier = in_newer_key.or(in_legacy_key).unwrap_or(default_multiplier);
    let resolution = seconds(settings, "limits.time_resolution")?;
    Ok(Some(TimeRule {
        multiplier: multiplier.min(MAX_TIME_MULTIPLIER),
        resolution: resolution.unwrap_or(DEFAULT_TIME_RESOLUTION),
        counts_wrong_solutions: !package.is_legacy(),
    }))
}

/// The time limit for the package's validators.
pub(super) fn helper_time(package: &IcpcPackage<'_>) -> Result<Time> {
    let stated = seconds(&package.settings, "limits.validation_time")?;
    Ok(stated.unwrap_or(DEFAULT_HELPER_TIME))
}

/// The time limit that the package states. `problem.yaml` wins over DOMjudge's file, and both over `.timelimit`.
fn stated_time(package: &IcpcPackage<'_>, warnings: &mut Vec<String>) -> Result<Option<Time>> {
    let own_file = package.dir.join(TIME_LIMIT_FILE);
    let own_file_text = read_optional(package.dir, &own_file)?;
    let in_own_file = parse_time(own_file_text.as_deref(), &own_file)?;
    let in_yaml = seconds(&package.settings, "limits.time_limit")?;
    let domjudge_text = package.domjudge_setting("timelimit");
    let in_domjudge = parse_time(domjudge_text, &package.dir.join(DOMJUDGE_FILE))?;

    let Some(used) = in_yaml.or(in_domjudge) else {
        return Ok(in_own_file);
    };
    if let Some(other) = in_own_file
        && other != used
    {
        warnings.push(format!(
            "{TIME_LIMIT_FILE} says {other}, but the time limit is {used}"
        ));
    }
    Ok(Some(used))
}

/// `file` is where the text came from.
fn parse_time(text: Option<&str>, file: &Path) -> Result<Option<Time>> {
    let Some(text) = text else {
        return Ok(None);
    };
    match text.parse() {
        Ok(time) => Ok(Some(time)),
        Err(reason) => Err(Error::in_file(file, reason).help("correct it")),
    }
}

fn seconds(settings: &YamlSettings, key: &str) -> Result<Option<Time>> {
    let Some(number) = settings.number(key)? else {
        return Ok(None);
    };
    match Time::from_seconds(number) {
        Ok(time) if !time.0.is_zero() => Ok(Some(time)),
        _ => Err(settings.bad_value(key, "a number of seconds")),
    }
}

/// `unit` is what the key counts: `MIB` or `KIB`.
fn size(settings: &YamlSettings, key: &str, unit: f64) -> Result<Option<Size>> {
    let Some(number) = settings.number(key)? else {
        return Ok(None);
    };
    match Size::from_mib(number * unit) {
        Ok(size) => Ok(Some(size)),
        Err(_) => Err(settings.bad_value(key, "smaller")),
    }
}
