//! Reads a Polygon package, full or standard.

mod checkers;
mod groups;
mod polygon_package;
mod solutions;
mod test_list;
mod xml;

use std::path::{Path, PathBuf};

use roxmltree::Node;

use self::checkers::PolygonCheckers;
use self::polygon_package::{PolygonPackage, SETTINGS_FILE};
use crate::listing::Listing;
use crate::package::{
    DEFAULT_HELPER_TIME, check_inside, left_out_warning, read_optional, unsupported,
};
use crate::score_rules::set_score_rules;
use judge_model::error::{Error, Result};
use judge_model::limits::Limits;
use judge_model::package::{PackageFormat, ProblemPackage};
use judge_model::problem::{Problem, Program};
use judge_model::units::{Size, Time};

/// Polygon states no limit on output.
const OUTPUT_LIMIT: Size = Size::mib(256);

pub(crate) fn is_problem(dir: &Path) -> bool {
    dir.join(SETTINGS_FILE).exists()
}

/// `default_points` is what the problem is worth if its tests have no points.
pub(crate) fn read(listing: &Listing, default_points: f64) -> Result<ProblemPackage> {
    let file = listing.dir.join(SETTINGS_FILE);
    let text = read_optional(&listing.dir, &file)?.unwrap_or_default();
    let document = xml::parse(&file, &text)?;
    let package = PolygonPackage::new(&listing.dir, document.root_element())?;
    let mut warnings = Vec::new();

    let checkers = PolygonCheckers::read(&package)?;
    let solutions = solutions::read(&package, &mut warnings);
    let validators = validators(&package, &mut warnings);
    let blank_test = checkers.blank_test();
    let mut tests = test_list::read(&package, &blank_test)?;
    if checkers.asks_for_group(&package)? {
        for test in &mut tests {
            // testlib names a test's group to a checker as it does to a validator.
            test.checker_args.clone_from(&test.validator_args);
        }
    }
    let scoring = groups::read(&package, default_points)?;

    let mut problem = Problem {
        id: listing.id.clone(),
        title: title(&package).unwrap_or(&listing.id).to_owned(),
        aliases: Vec::from_iter(package.root.attribute("short-name").map(str::to_owned)),
        limits: limits(&package)?,
        limits_as_written: true,
        input_file: file_in_place_of_stream(&package, "input-file")?,
        output_file: file_in_place_of_stream(&package, "output-file")?,
        helper_time: DEFAULT_HELPER_TIME,
        tests,
        scoring,
        checkers: Vec::from_iter(checkers.checker_to_run(&package)?),
        interactor: checkers.interactor,
        ..Problem::default()
    };
    set_score_rules(&mut problem);
    Ok(ProblemPackage {
        problem,
        dir: listing.dir.clone(),
        format: PackageFormat::Polygon,
        statement: statement(&package),
        blank_test,
        validators,
        reference: solutions::main_program(&solutions),
        solutions,
        warnings,
        ..ProblemPackage::default()
    })
}

/// The package's input validators. One that cannot be used is left out with a warning.
fn validators(package: &PolygonPackage<'_>, warnings: &mut Vec<String>) -> Vec<Program> {
    let mut validators = Vec::new();
    for element in xml::all(package.root, "assets/validators/validator") {
        match package.helper(element) {
            Ok(program) => validators.push(program),
            Err(error) => warnings.push(left_out_warning(&error)),
        }
    }
    validators
}

fn limits(package: &PolygonPackage<'_>) -> Result<Limits> {
    let milliseconds = package.testset_number("time-limit")?;
    let time = Time::from_seconds(milliseconds / 1000.0)
        .map_err(|reason| Error::in_file(&package.file, reason))?;
    let memory_bytes = package.testset_number("memory-limit")?;
    Ok(Limits {
        time,
        memory: Size(memory_bytes as u64),
        output: OUTPUT_LIMIT,
        ..Limits::default()
    })
}

/// The file that `attribute` names, unless it names standard input or output.
fn file_in_place_of_stream(
    package: &PolygonPackage<'_>,
    attribute: &str,
) -> Result<Option<String>> {
    let name = package.judging_attribute(attribute).unwrap_or_default();
    if matches!(name, "" | "stdin" | "stdout") {
        return Ok(None);
    }
    if name.contains('/') || name.starts_with('.') {
        let feature = format!("the {attribute} \"{name}\"");
        return Err(unsupported(&package.file, feature));
    }
    Ok(Some(name.to_owned()))
}

fn title<'a>(package: &PolygonPackage<'a>) -> Option<&'a str> {
    english_or_first(&xml::all(package.root, "names/name"))?.attribute("value")
}

/// The path of the TeX statement, in English where there is a choice. A path outside the package is ignored.
fn statement(package: &PolygonPackage<'_>) -> Option<PathBuf> {
    let mut statements = xml::all(package.root, "statements/statement");
    statements.retain(|element| element.attribute("type") == Some("application/x-tex"));
    let chosen = english_or_first(&statements)?;
    let path = package.dir.join(chosen.attribute("path")?);
    check_inside(package.dir, &path).ok()?;
    Some(path)
}

fn english_or_first<'a>(elements: &[Node<'a, 'a>]) -> Option<Node<'a, 'a>> {
    xml::with_attribute(elements, "language", "english").or(elements.first().copied())
}
