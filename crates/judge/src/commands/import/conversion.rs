//! Converts all of a package to the native format, except its solutions.

use judge_model::error::Result;
use judge_model::package::ProblemPackage;

use super::unused_files;
use crate::course_engine::CourseEngine;
use crate::package_writing::{
    ArgumentsFor, NativeHelper, NativePackage, Recipients, StatementCopy,
};

pub fn to_native<'a>(
    engine: &'a CourseEngine,
    package: &'a ProblemPackage,
    notes: &mut Vec<String>,
) -> Result<NativePackage<'a>> {
    let mut native = NativePackage::new(engine, package, Recipients::Teachers)?;
    notes.extend_from_slice(&native.score_differences);
    let statement = StatementCopy::read(package)?;
    native.add_statement(&statement, notes);
    if let Some(extension) = &statement.converted_from
        && let Some(original) = &package.statement
    {
        let name = format!("original.{extension}");
        native.files.copy(&name, original, &package.dir)?;
        notes.push(format!(
            "the statement was not Markdown; check statement.md against {name}"
        ));
    }
    add_first_validator(&mut native, package, notes)?;
    if let Some(generator) = &package.generator {
        native.add_helper(NativeHelper::Generator, generator)?;
    }
    notes.extend(unused_files::note(package, &statement));
    Ok(native)
}

fn add_first_validator(
    native: &mut NativePackage<'_>,
    package: &ProblemPackage,
    notes: &mut Vec<String>,
) -> Result<()> {
    let Some((first, others)) = package.validators.split_first() else {
        return Ok(());
    };
    if native.arguments_differ_within_a_group(ArgumentsFor::Validator) {
        notes.push(format!(
            "left out the validator {}: its arguments differ within a group",
            first.name()
        ));
    } else {
        native.add_arguments(ArgumentsFor::Validator);
        native.add_helper(NativeHelper::Validator, first)?;
    }
    for other in others {
        notes.push(format!(
            "left out the validator {}: a problem has one",
            other.name()
        ));
    }
    Ok(())
}
