//! A package in the legacy ICPC format, which problemtools, Kattis and DOMjudge all read.

mod data;
mod submissions;
mod tex;
mod validators;

use serde_json::json;

use super::flatten::flatten;
use super::tree::Tree;
use super::{has_referee, inexpressible, refuse_test_extras};
use crate::course_engine::CourseEngine;
use judge_model::error::{Error, Result};
use judge_model::names::simplify_name;
use judge_model::package::{ExpectedScore, ProblemPackage};
use judge_model::problem::PartScores;
use judge_model::units::Size;

const FORMAT: &str = "an ICPC package";
/// ICPC systems give runtimes no allowance, and problemtools limits address space, of which they reserve much.
const LEAST_MEMORY: Size = Size::mib(1024);

pub fn short_name(package: &ProblemPackage) -> Result<String> {
    Some(simplify_name(&package.problem.id).replace(|letter: char| !letter.is_ascii(), ""))
        .filter(|name| !name.is_empty())
        .ok_or_else(|| {
            Error::in_file(
                &package.dir,
                "an ICPC package's name has only Latin letters and digits",
            )
            .help("rename the folder")
        })
}

pub async fn package(
    engine: &CourseEngine,
    package: &ProblemPackage,
    notes: &mut Vec<String>,
) -> Result<Tree> {
    if package.problem.input_file.is_some() || package.problem.output_file.is_some() {
        return Err(inexpressible(
            package,
            FORMAT,
            "input and output through named files",
        ));
    }
    refuse_test_extras(package, FORMAT)?;
    let flat = flatten(package);
    let scored: Vec<_> = flat
        .groups
        .iter()
        .filter(|group| group.points > 0.0)
        .collect();
    let has_referee = has_referee(package);
    let is_scoring = scored.len() > 1
        || package.solutions.iter().any(|solution| {
            solution.expectation.score == ExpectedScore::Part
                || solution.expectation.label == "partial"
        })
        || package
            .problem
            .checkers
            .iter()
            .chain(&package.problem.interactor)
            .any(|referee| {
                matches!(
                    referee.part_scores,
                    PartScores::Percent | PartScores::Points
                )
            });
    if is_scoring {
        notes.extend_from_slice(&flat.differences);
    } else if scored.iter().any(|group| !group.all_or_nothing) {
        notes.push("it is pass-fail, since it has one group and no partial solution".to_owned());
    }
    let mut tree = Tree::default();
    let groups = data::plan(package, &flat, is_scoring, notes)?;
    let default_flags = validators::default_flags(package).filter(|_| !has_referee);
    data::add(
        &mut tree,
        package,
        &groups,
        is_scoring,
        default_flags.is_none(),
    );
    validators::add_input_validators(&mut tree, engine, package, notes)?;
    if default_flags.is_none() {
        validators::add_output_validator(
            &mut tree,
            engine,
            package,
            &groups,
            is_scoring && has_referee,
        )?;
    }
    for (language, folder) in &package.problem.included {
        let languages = match language.as_str() {
            "default" => {
                return Err(inexpressible(
                    package,
                    FORMAT,
                    "files that are included in every language",
                ));
            }
            "python" => "python3",
            other => other,
        };
        tree.copy(&format!("include/{languages}"), folder, &package.dir)?;
    }
    tex::add_statement(&mut tree, package, notes)?;

    let limits = package.problem.limits;
    let memory = if package.problem.limits_as_written {
        limits.memory
    } else {
        limits.memory.max(LEAST_MEMORY)
    };
    if memory != limits.memory {
        notes.push(format!(
            "the memory limit is {memory}, not {}, since runtimes get no allowance there",
            limits.memory
        ));
    }
    submissions::add(
        &mut tree,
        engine,
        package,
        is_scoring.then_some(&groups),
        memory,
        notes,
    )
    .await?;
    let mut validation = if default_flags.is_some() {
        "default"
    } else {
        "custom"
    }
    .to_owned();
    validation += if package.problem.interactor.is_some() {
        " interactive"
    } else {
        ""
    };
    validation += if is_scoring && has_referee {
        " score"
    } else {
        ""
    };
    let kind = if is_scoring { "scoring" } else { "pass-fail" };
    // JSON's strings are YAML's too.
    let mut yaml = format!(
        "name: {}\ntype: {kind}\nvalidation: {validation}\n",
        json!(package.problem.title)
    );
    yaml.extend(
        default_flags
            .filter(|flags| !flags.is_empty())
            .map(|flags| format!("validator_flags: {flags}\n")),
    );
    let (memory, output, code) = (
        memory.0.div_ceil(1 << 20),
        limits.output.0.div_ceil(1 << 20),
        limits.source.0.div_ceil(1 << 10),
    );
    yaml += &format!(
        "limits:\n  memory: {memory}\n  output: {output}\n  code: {code}\n  time_multiplier: 2\n"
    );
    tree.add("problem.yaml", yaml);
    tree.add(
        "domjudge-problem.ini",
        format!("timelimit = {}\n", limits.time.0.as_secs_f64()),
    );
    Ok(tree)
}
