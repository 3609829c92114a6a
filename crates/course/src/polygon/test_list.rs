//! Lists a Polygon package's tests. A standard package lacks the files of those that a generator makes.

use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::polygon_package::{JUDGED_TESTSET, PolygonPackage};
use super::xml;
use crate::package::{check_inside, unsupported};
use judge_model::error::{Error, Result};
use judge_model::problem::{GeneratorCall, Test};
use judge_model::submission::stem;

/// A test's number is padded with zeros to at most this many digits, whatever a pattern asks for.
const MAX_NUMBER_WIDTH: usize = 20;

pub(super) fn read(package: &PolygonPackage<'_>, blank_test: &Test) -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    for (index, element) in test_elements(package).into_iter().enumerate() {
        tests.push(read_test(package, element, index + 1, blank_test)?);
    }
    Ok(tests)
}

/// The `<test>` elements, in the order that the tests run.
pub(super) fn test_elements<'a>(package: &PolygonPackage<'a>) -> Vec<Node<'a, 'a>> {
    xml::all(package.testset, "tests/test")
}

/// `number` counts from 1.
fn read_test(
    package: &PolygonPackage<'_>,
    element: Node<'_, '_>,
    number: usize,
    blank_test: &Test,
) -> Result<Test> {
    let mut test = blank_test.clone();
    test.input = path_from_pattern(package, "input-path-pattern", number)?;
    let points = package.points_of(element)?;
    if points > 0.0 {
        test.full_score = Some(points);
    }
    if !test.input.exists() {
        test.generator_call = Some(generator_call(package, element, &test.input)?);
    }
    test.answer = Some(path_from_pattern(package, "answer-path-pattern", number)?);
    test.sample = element.attribute("sample") == Some("true");

    test.name = format!("{number:02}");
    test.validator_args = vec!["--testset".to_owned(), JUDGED_TESTSET.to_owned()];
    let group = element.attribute("group").unwrap_or_default();
    if !group.is_empty() {
        test.name = format!("{group}/{}", test.name);
        test.validator_args.push("--group".to_owned());
        test.validator_args.push(group.to_owned());
    }
    Ok(test)
}

/// The path of a test's file. `tag` names the element of the testset that holds its pattern.
fn path_from_pattern(package: &PolygonPackage<'_>, tag: &str, number: usize) -> Result<PathBuf> {
    let pattern = package.testset_text(tag)?;
    let Some(relative_path) = fill_in(pattern, number) else {
        let feature = format!("the {tag} \"{pattern}\"");
        return Err(unsupported(&package.file, feature));
    };
    let path = package.dir.join(relative_path);
    if path.symlink_metadata().is_ok() {
        check_inside(package.dir, &path)?;
    }
    Ok(path)
}

/// Puts the number into a pattern such as `tests/%02d.a`.
fn fill_in(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = width.parse().unwrap_or(0).min(MAX_NUMBER_WIDTH);
    Some(format!("{before}{number:0width$}{after}"))
}

/// How to make the missing `input` of a `<test>`.
fn generator_call(
    package: &PolygonPackage<'_>,
    test: Node<'_, '_>,
    input: &Path,
) -> Result<GeneratorCall> {
    let mut words = test.attribute("cmd").unwrap_or_default().split_whitespace();
    let Some(generator_name) = words.next() else {
        return Err(cannot_be_generated(input));
    };
    if test.has_attribute("from-file") {
        let feature = "a generator that writes several tests (from-file)";
        return Err(unsupported(&package.file, feature).help("download the full package"));
    }
    let Some(generator) = find_executable(package, generator_name) else {
        return Err(cannot_be_generated(input));
    };
    Ok(GeneratorCall {
        generator: package.helper(generator)?,
        args: words.map(str::to_owned).collect(),
    })
}

/// The `<executable>` whose source has this name, whatever its extension.
fn find_executable<'a>(package: &PolygonPackage<'a>, name: &str) -> Option<Node<'a, 'a>> {
    for element in xml::all(package.root, "files/executables/executable") {
        if let Some(source) = package.source_of(element)
            && stem(&source.path.to_string_lossy()) == stem(name)
        {
            return Some(element);
        }
    }
    None
}

fn cannot_be_generated(input: &Path) -> Error {
    Error::in_file(input, "this test is missing, and no command generates it")
        .help("download the full package")
}
