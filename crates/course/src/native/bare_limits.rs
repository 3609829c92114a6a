//! Warns of limits that have no unit, and are so large that a smaller unit was probably meant.

use std::fmt::Display;

use judge_model::settings::ProblemSettings;
use judge_model::units::{Size, Time, Written};

const LARGEST_USUAL_TIME: Time = Time::millis(60_000);
const LARGEST_USUAL_MEMORY: Size = Size::mib(8192);
const LARGEST_USUAL_OUTPUT: Size = Size::mib(1024);
const LARGEST_USUAL_SOURCE: Size = Size::mib(8);

/// A time or a size.
trait LimitValue: PartialOrd + Display {
    /// What a number without a unit counts.
    const BARE_UNIT: &str;
    const SMALLER_UNIT: &str;
}

impl LimitValue for Time {
    const BARE_UNIT: &str = "seconds";
    const SMALLER_UNIT: &str = "ms";
}

impl LimitValue for Size {
    const BARE_UNIT: &str = "MiB";
    const SMALLER_UNIT: &str = "KiB";
}

pub(super) fn warn(settings: &ProblemSettings, warnings: &mut Vec<String>) {
    let found = [
        warning("time-limit", settings.time_limit, LARGEST_USUAL_TIME),
        warning("memory-limit", settings.memory_limit, LARGEST_USUAL_MEMORY),
        warning("output-limit", settings.output_limit, LARGEST_USUAL_OUTPUT),
        warning("source-limit", settings.source_limit, LARGEST_USUAL_SOURCE),
    ];
    warnings.extend(found.into_iter().flatten());
}

/// The warning for a limit that is written without a unit and exceeds `largest_usual`. Other limits get none.
fn warning<T: LimitValue>(
    key: &str,
    limit: Option<Written<T>>,
    largest_usual: T,
) -> Option<String> {
    let Written { value, bare_number } = limit?;
    let number = bare_number?;
    if value <= largest_usual {
        return None;
    }
    Some(format!(
        "{key} = {number} means {value}, since a bare number counts {}; \
         write the unit that you mean, as in \"{number}{}\"",
        T::BARE_UNIT,
        T::SMALLER_UNIT
    ))
}
