//! Limits written without a unit, and so large that a smaller unit was probably meant.

use std::fmt::Display;

use judge_model::settings::ProblemSettings;
use judge_model::units::{Size, Time, Written};

const LONGEST_USUAL: Time = Time::millis(60_000);

pub fn warnings(settings: &ProblemSettings) -> Vec<String> {
    let time = |key, limit| warning(key, limit, LONGEST_USUAL, "seconds", "ms");
    let size = |key, limit, most_mib| warning(key, limit, Size::mib(most_mib), "MiB", "KiB");
    let found = [
        time("time-limit", settings.time_limit),
        size("memory-limit", settings.memory_limit, 8192),
        size("output-limit", settings.output_limit, 1024),
        size("source-limit", settings.source_limit, 8),
    ];
    found.into_iter().flatten().collect()
}

fn warning<T: PartialOrd + Display>(
    key: &str,
    limit: Option<Written<T>>,
    most_usual: T,
    unit: &str,
    smaller_unit: &str,
) -> Option<String> {
    let Written { value, bare_number } = limit.filter(|limit| limit.value > most_usual)?;
    let number = bare_number?;
    Some(format!(
        "{key} = {number} means {value}, since a bare number counts {unit}; \
         write the unit that you mean, as in \"{number}{smaller_unit}\""
    ))
}
