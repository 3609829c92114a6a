//! Reads a Polygon package's checker and interactor. A standard checker is replaced by the comparison that it makes.

use std::fs;

use roxmltree::Node;

use super::polygon_package::PolygonPackage;
use super::xml;
use crate::package::unsupported;
use judge_model::comparison::{CompareMode, Comparison, LetterCase, Tolerance};
use judge_model::encoding::decode;
use judge_model::error::{FileContext, Result};
use judge_model::problem::{Checker, Convention, PartScores, Test};

pub(super) struct PolygonCheckers<'a> {
    pub interactor: Option<Checker>,
    checker_element: Node<'a, 'a>,
    /// The comparison that replaces a standard checker. An interactive problem's checker is never replaced.
    comparison: Option<Comparison>,
}

impl<'a> PolygonCheckers<'a> {
    pub(super) fn read(package: &PolygonPackage<'a>) -> Result<Self> {
        let Some(checker_element) = xml::first(package.root, "assets/checker") else {
            return Err(unsupported(&package.file, "a problem without a checker"));
        };
        let mut checkers = Self {
            interactor: None,
            checker_element,
            comparison: None,
        };
        if let Some(element) = xml::first(package.root, "assets/interactor") {
            checkers.interactor = Some(testlib_program(package, element)?);
        } else if let Some(name) = checker_element.attribute("name") {
            checkers.comparison = standard_comparison(name);
        }
        Ok(checkers)
    }

    /// A test that has no files, but says how tests are checked.
    pub(super) fn blank_test(&self) -> Test {
        Test {
            comparison: self.comparison.unwrap_or_default(),
            ..Test::default()
        }
    }

    /// Whether the checker's source asks testlib for the test's group. Only such a checker is told, since an older
    /// testlib refuses the arguments.
    pub(super) fn asks_for_group(&self, package: &PolygonPackage<'a>) -> Result<bool> {
        let Some(checker) = self.checker_to_run(package)? else {
            return Ok(false);
        };
        let path = &checker.program.path;
        if !path.is_file() {
            return Ok(false);
        }
        let source = fs::read(path).reading(path)?;
        let asks = decode(&source).text.contains("checker.group()");
        // An interactor gets the checker's arguments, and would refuse these.
        if asks && self.interactor.is_some() {
            return Err(unsupported(
                path,
                "`checker.group()` in an interactive problem",
            ));
        }
        Ok(asks)
    }

    /// The package's checker, unless a comparison takes its place.
    pub(super) fn checker_to_run(&self, package: &PolygonPackage<'a>) -> Result<Option<Checker>> {
        if self.comparison.is_some() {
            return Ok(None);
        }
        Ok(Some(testlib_program(package, self.checker_element)?))
    }
}

/// The checker or the interactor that `element` stands for.
fn testlib_program<'a>(package: &PolygonPackage<'a>, element: Node<'a, 'a>) -> Result<Checker> {
    let part_scores = match package.judging_attribute("treat-points-from-checker-as-percent") {
        Some("true") => PartScores::Percent,
        _ => PartScores::Points,
    };
    Ok(Checker {
        program: package.helper(element)?,
        convention: Convention::Testlib,
        part_scores,
    })
}

/// The comparison that one of testlib's own checkers makes, given a name such as `std::wcmp.cpp`.
fn standard_comparison(name: &str) -> Option<Comparison> {
    let mut comparison = Comparison {
        layout: CompareMode::Tokens,
        case: LetterCase::Matters,
        tolerance: None,
        skip_bom: true,
    };
    match name.strip_prefix("std::")?.trim_end_matches(".cpp") {
        // Answers are in canonical form, so comparing integers as text is what these checkers do.
        "wcmp" | "ncmp" | "icmp" | "hcmp" | "caseicmp" | "casencmp" | "casewcmp" => {}
        "lcmp" => comparison.layout = CompareMode::LineTokens,
        "fcmp" => comparison.layout = CompareMode::ExactLines,
        "uncmp" => comparison.layout = CompareMode::UnorderedTokens,
        "yesno" | "nyesno" => comparison.case = LetterCase::IgnoredInAscii,
        "rcmp4" => comparison.tolerance = Some(absolute_or_relative(1e-4)),
        "rcmp6" | "dcmp" => comparison.tolerance = Some(absolute_or_relative(1e-6)),
        "rcmp9" => comparison.tolerance = Some(absolute_or_relative(1e-9)),
        "rcmp" | "acmp" => comparison.tolerance = Some(absolute_only(1.5e-6)),
        "rncmp" => comparison.tolerance = Some(absolute_only(1.5e-5)),
        _ => return None,
    }
    Some(comparison)
}

fn absolute_or_relative(error: f64) -> Tolerance {
    Tolerance {
        absolute: error,
        relative: error,
    }
}

fn absolute_only(error: f64) -> Tolerance {
    Tolerance {
        absolute: error,
        relative: 0.0,
    }
}
