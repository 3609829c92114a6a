//! Which tests `--test` and `--samples` choose.

use std::collections::BTreeSet;
use std::path::Path;

use globset::Glob;
use judge_model::error::{Error, Result};
use judge_model::names::suggest;
use judge_model::problem::Problem;
use judge_model::submission::file_name;

use crate::cli::args::RunArgs;

/// Indexes into the problem's tests, in order.
pub fn chosen_tests(problem: &Problem, args: &RunArgs) -> Result<Vec<usize>> {
    let mut chosen = BTreeSet::new();
    if args.tests.is_empty() {
        chosen.extend(0..problem.tests.len());
    }
    for pattern in &args.tests {
        chosen.extend(matching_tests(problem, pattern)?);
    }
    if args.samples {
        chosen.retain(|&index| problem.tests[index].sample);
    }
    if chosen.is_empty() {
        return Err(Error::input(format!("{} has no such samples", problem.id))
            .help("samples lie in tests/sample; leave out --samples to run the other tests"));
    }
    Ok(chosen.into_iter().collect())
}

/// A pattern matches a test's whole name or its group. If that finds nothing, it matches the last part of a name.
fn matching_tests(problem: &Problem, pattern: &str) -> Result<Vec<usize>> {
    // A suite's ids may have brackets, which a glob would misread.
    if let Some(index) = problem
        .tests
        .iter()
        .position(|test| test.suite_test.is_some() && test.name == pattern)
    {
        return Ok(vec![index]);
    }
    let glob = match Glob::new(pattern.trim_end_matches('/')) {
        Ok(glob) => glob.compile_matcher(),
        Err(error) => return Err(Error::input(format!("--test: {error}"))),
    };
    let mut by_name_or_group = Vec::new();
    let mut by_last_part = Vec::new();
    for (index, test) in problem.tests.iter().enumerate() {
        let mut name_and_groups = Path::new(&test.name).ancestors();
        if name_and_groups.any(|path| glob.is_match(path)) {
            by_name_or_group.push(index);
        } else if glob.is_match(file_name(&test.name)) {
            by_last_part.push(index);
        }
    }
    if !by_name_or_group.is_empty() {
        return Ok(by_name_or_group);
    }
    if !by_last_part.is_empty() {
        return Ok(by_last_part);
    }
    let names = problem.tests.iter().map(|test| test.name.as_str());
    Err(
        Error::input(format!("no test of {} matches `{pattern}`", problem.id))
            .help(suggest(pattern, names)),
    )
}
