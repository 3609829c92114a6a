//! Turns the keys of `problem.toml` into a problem's limits and its rules for checking tests.

use judge_model::comparison::{Comparison, LetterCase, Tolerance};
use judge_model::limits::Limits;
use judge_model::problem::{Problem, Test, TestFileMode};
use judge_model::settings::ProblemSettings;
use judge_model::units::{Time, Written};

const DEFAULT_HELPER_TIME: Time = Time::millis(10_000);

/// The part of a problem that follows from its settings alone. Its title is its id.
pub(super) fn problem_without_files(id: &str, settings: &ProblemSettings) -> Problem {
    let test_file_mode = match settings.raw_tests {
        Some(true) => TestFileMode::Raw,
        Some(false) | None => TestFileMode::Cleaned,
    };
    Problem {
        id: id.to_owned(),
        title: id.to_owned(),
        limits: limits(settings),
        limits_as_written: settings.allowances == Some(false),
        input_file: settings.input_file.clone(),
        output_file: settings.output_file.clone(),
        helper_time: settings.helper_time_limit.unwrap_or(DEFAULT_HELPER_TIME),
        test_file_mode,
        hand_in: settings.hand_in_rules(),
        flags: settings.flags.clone(),
        checks: settings.checks.checks(),
        exit_codes: settings.exit_code.clone().unwrap_or_default(),
        stop_after_timeouts: settings.stop_after_timeouts,
        ..Problem::default()
    }
}

pub(super) fn points_of_checks(settings: &ProblemSettings) -> Option<f64> {
    let points = settings
        .checks
        .checks()
        .into_iter()
        .map(|check| check.points);
    points.reduce(|sum, more| sum + more)
}

/// A test that has no files, but says how tests are validated and checked.
pub(super) fn blank_test(settings: &ProblemSettings) -> Test {
    Test {
        comparison: Comparison {
            layout: settings.compare.unwrap_or_default(),
            case: letter_case(settings),
            tolerance: tolerance(settings),
            skip_bom: settings.skip_bom == Some(true),
        },
        checker_args: settings.checker_args.clone().unwrap_or_default().0,
        validator_args: settings.validator_args.clone().unwrap_or_default().0,
        ..Test::default()
    }
}

/// Copies the comparison, and the checker's and validator's arguments, from `blank_test` to `test`.
pub(super) fn check_like(test: &mut Test, blank_test: &Test) {
    test.comparison = blank_test.comparison;
    test.checker_args.clone_from(&blank_test.checker_args);
    test.validator_args.clone_from(&blank_test.validator_args);
}

fn limits(settings: &ProblemSettings) -> Limits {
    let default = Limits::default();
    Limits {
        time: written_or(settings.time_limit, default.time),
        memory: written_or(settings.memory_limit, default.memory),
        output: written_or(settings.output_limit, default.output),
        source: written_or(settings.source_limit, default.source),
    }
}

fn written_or<T>(limit: Option<Written<T>>, default: T) -> T {
    match limit {
        Some(written) => written.value,
        None => default,
    }
}

fn letter_case(settings: &ProblemSettings) -> LetterCase {
    if settings.ignore_case == Some(true) {
        LetterCase::Ignored
    } else if settings.ignore_ascii_case == Some(true) {
        LetterCase::IgnoredInAscii
    } else {
        LetterCase::Matters
    }
}

fn tolerance(settings: &ProblemSettings) -> Option<Tolerance> {
    let absolute = settings.absolute_tolerance.or(settings.tolerance);
    let relative = settings.relative_tolerance.or(settings.tolerance);
    Tolerance::of(absolute, relative)
}
