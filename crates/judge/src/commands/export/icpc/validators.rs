//! Wraps a problem's helpers so that they speak the ICPC conventions, each with `build` and `run` scripts.

use serde_json::{Map, Value, json};

use super::FORMAT;
use super::data::DataGroup;
use crate::commands::export::programs::{copy_whole, telling_name};
use crate::commands::export::tree::Tree;
use crate::commands::export::{inexpressible, shared};
use crate::course_engine::CourseEngine;
use judge_course::SCRIPT_LANGUAGE;
use judge_engine::read_program;
use judge_model::comparison::{CompareMode, LetterCase};
use judge_model::error::Result;
use judge_model::package::ProblemPackage;
use judge_model::problem::{Checker, Program};
use judge_model::submission::stem;

const OUTPUT_VALIDATOR: &str = "output_validators/adapter";
const BUILD_PARTS: &str = include_str!("../../../../assets/export/build-parts.sh");

/// The default validator's flags, if it can compare as the problem does.
pub fn default_flags(package: &ProblemPackage) -> Option<String> {
    let comparison = shared(package.problem.tests.iter().map(|test| test.comparison))
        .filter(|rules| !rules.skip_bom)?;
    let mut flags = Vec::new();
    match comparison.layout {
        CompareMode::Tokens => {}
        CompareMode::Exact => flags.push("space_change_sensitive".to_owned()),
        _ => return None,
    }
    match comparison.case {
        LetterCase::Matters => flags.push("case_sensitive".to_owned()),
        LetterCase::IgnoredInAscii => {}
        LetterCase::Ignored => return None,
    }
    flags.extend(comparison.tolerance.map(|tolerance| {
        format!(
            "float_absolute_tolerance {:e} float_relative_tolerance {:e}",
            tolerance.absolute, tolerance.relative
        )
    }));
    Some(flags.join(" "))
}

pub fn add_input_validators(
    tree: &mut Tree,
    engine: &CourseEngine,
    package: &ProblemPackage,
    notes: &mut Vec<String>,
) -> Result<()> {
    for (index, validator) in package.validators.iter().enumerate() {
        let folder = if index == 0 {
            "input_validators/validator".to_owned()
        } else {
            format!("input_validators/validator{index}")
        };
        tree.add_script(format!("{folder}/build"), BUILD_PARTS);
        tree.add_script(
            format!("{folder}/run"),
            include_str!("../../../../assets/export/validate-input.sh"),
        );
        add_program(
            tree,
            &format!("{folder}/validator"),
            engine,
            package,
            validator,
        )?;
    }
    if package.validators.is_empty() {
        notes.push(
            "there is no validator, so the package has one that accepts every input".to_owned(),
        );
        tree.add(
            "input_validators/accept_all.c",
            "int main(void) { return 42; }\n",
        );
    }
    Ok(())
}

pub fn add_output_validator(
    tree: &mut Tree,
    engine: &CourseEngine,
    package: &ProblemPackage,
    groups: &[DataGroup<'_>],
    scores: bool,
) -> Result<()> {
    let mut describe = |folder: String, referee: &Checker| -> Result<Value> {
        add_program(
            tree,
            &format!("{OUTPUT_VALIDATOR}/{folder}"),
            engine,
            package,
            &referee.program,
        )?;
        Ok(
            json!({ "folder": folder, "convention": referee.convention, "part_scores": referee.part_scores }),
        )
    };
    let interactor = package
        .problem
        .interactor
        .as_ref()
        .map(|referee| describe("interactor".to_owned(), referee))
        .transpose()?;
    let checkers = package
        .problem
        .checkers
        .iter()
        .enumerate()
        .map(|(index, referee)| describe(format!("checker{}", index + 1), referee));
    let checkers = checkers.collect::<Result<Vec<_>>>()?;
    let rules = |group: &DataGroup<'_>| {
        let (test, points) = (group.tests[0], group.test_points());
        let rules = json!({ "points": points, "all_or_nothing": group.all_or_nothing, "full_score": test.full_score, "args": test.checker_args, "comparison": test.comparison });
        (group.folder.clone(), rules)
    };
    let groups: Map<String, Value> = groups.iter().map(rules).collect();
    let settings = json!({ "scores": scores, "interactor": interactor, "checkers": checkers, "groups": groups });
    tree.add(
        format!("{OUTPUT_VALIDATOR}/settings.json"),
        format!("{settings:#}\n"),
    );
    tree.add_script(format!("{OUTPUT_VALIDATOR}/build"), BUILD_PARTS);
    tree.add_script(
        format!("{OUTPUT_VALIDATOR}/run"),
        include_str!("../../../../assets/export/output_validator.py"),
    );
    Ok(())
}

fn add_program(
    tree: &mut Tree,
    folder: &str,
    engine: &CourseEngine,
    package: &ProblemPackage,
    program: &Program,
) -> Result<()> {
    copy_whole(tree, folder, engine, package, program)?;
    if program.language.as_deref() == Some(SCRIPT_LANGUAGE) {
        return Ok(());
    }
    let loaded = read_program(program)?;
    if let Some(library) = loaded
        .files
        .iter()
        .find(|file| file.path == "strict_input.py")
    {
        tree.add(format!("{folder}/{}", library.path), &*library.bytes);
    }
    let plan = engine.first_plan(&loaded)?;
    let (language, source) = (plan.language, plan.sources);
    let quote = |name: &str| shlex::try_quote(name).unwrap_or_default().into_owned();
    let paths = loaded
        .files
        .iter()
        .map(|file| file.path.clone())
        .filter(|path| tree.has(&format!("{folder}/{path}")));
    let mut sources: Vec<String> = paths.filter(|path| language.owns(path)).collect();
    let main = match program.path.is_file() {
        true => telling_name(engine, program),
        false => sources
            .iter()
            .find(|path| path.ends_with(&source.main))
            .or(sources.first())
            .cloned()
            .unwrap_or_default(),
    };
    if !sources.contains(&main) {
        sources.push(main.clone());
    }
    let (all, class, main) = (
        sources
            .iter()
            .map(|path| quote(path))
            .collect::<Vec<_>>()
            .join(" "),
        quote(stem(&main)),
        quote(&main),
    );
    let binary = r#""$here/program""#.to_owned();
    let (build, run) = match language.name.as_str() {
        "c" => (format!("cc -O2 -I. -o program {all} -lm"), binary),
        "cpp" => (format!("c++ -O2 -std=gnu++20 -I. -o program {all}"), binary),
        "rust" => (
            format!("rustc -O --edition 2021 --crate-name program -o program {main}"),
            binary,
        ),
        "go" => (format!("go build -o program {all}"), binary),
        "java" => (
            format!("javac -encoding UTF-8 -d . {all}"),
            format!(r#"java -cp "$here" {class}"#),
        ),
        "csharp" => (
            format!("mcs -r:System.Numerics -out:program.exe {all}"),
            r#"mono "$here/program.exe""#.to_owned(),
        ),
        "python" => (String::new(), format!(r#"python3 "$here"/{main}"#)),
        "javascript" => (String::new(), format!(r#"node "$here"/{main}"#)),
        _ => {
            return Err(inexpressible(
                package,
                FORMAT,
                &format!("{}, a helper in {}", program.name(), language.title),
            ));
        }
    };
    if !build.is_empty() {
        tree.add_script(
            format!("{folder}/build"),
            format!("#!/bin/sh\nexec {build}\n"),
        );
    }
    tree.add_script(
        format!("{folder}/run"),
        format!("#!/bin/sh\nhere=${{0%/*}}\nexec {run} \"$@\"\n"),
    );
    Ok(())
}
