//! A Polygon package's `problem.xml`, and the numbers and programs that its elements stand for.

use std::ops::Range;
use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::xml;
use crate::package::{PYTHON_2, check_inside, unsupported};
use judge_model::error::{Error, Result};
use judge_model::problem::Program;

pub(super) const SETTINGS_FILE: &str = "problem.xml";
/// The testset that is judged. Checkers and validators have their own.
pub(super) const JUDGED_TESTSET: &str = "tests";
const RESOURCE_ELEMENTS: &str = "files/resources/file";
/// This header counts as a resource even where the package does not list it.
const TESTLIB_HEADER: &str = "files/testlib.h";
const USABLE_NUMBERS: Range<f64> = 0.0..1e13;

pub(super) struct PolygonPackage<'a> {
    pub dir: &'a Path,
    /// The path of `problem.xml`.
    pub file: PathBuf,
    pub root: Node<'a, 'a>,
    /// The `<testset>` that is judged.
    pub testset: Node<'a, 'a>,
    /// Files such as `testlib.h`, which every helper may use.
    resources: Vec<PathBuf>,
}

impl<'a> PolygonPackage<'a> {
    /// `root` is the top element of the `problem.xml` in `dir`.
    pub(super) fn new(dir: &'a Path, root: Node<'a, 'a>) -> Result<Self> {
        let file = dir.join(SETTINGS_FILE);
        let testsets = xml::all(root, "judging/testset");
        let Some(testset) = xml::with_attribute(&testsets, "name", JUDGED_TESTSET) else {
            let message = format!("there is no testset called `{JUDGED_TESTSET}`");
            return Err(Error::in_file(&file, message).help("get the package again"));
        };
        let package = Self {
            dir,
            file,
            root,
            testset,
            resources: usable_resources(dir, root),
        };
        package.check_is_supported()?;
        Ok(package)
    }

    /// An attribute of `<judging>`.
    pub(super) fn judging_attribute(&self, name: &str) -> Option<&'a str> {
        xml::first(self.root, "judging")?.attribute(name)
    }

    /// The text of an element that the testset must have.
    pub(super) fn testset_text(&self, tag: &str) -> Result<&'a str> {
        if let Some(element) = xml::first(self.testset, tag)
            && let Some(text) = element.text()
        {
            return Ok(text);
        }
        Err(Error::in_file(&self.file, format!("<{tag}> is missing")).help("get the package again"))
    }

    pub(super) fn testset_number(&self, tag: &str) -> Result<f64> {
        self.parse_number(self.testset_text(tag)?, tag)
    }

    /// The points of a `<test>` or a `<group>`. They are zero unless it states them.
    pub(super) fn points_of(&self, element: Node<'_, '_>) -> Result<f64> {
        let Some(text) = element.attribute("points") else {
            return Ok(0.0);
        };
        let owner = element.tag_name().name();
        self.parse_number(text, &format!("a {owner}'s points"))
    }

    /// The program that the `<source>` in `element` names. Its path is not checked.
    pub(super) fn source_of(&self, element: Node<'a, 'a>) -> Option<Program> {
        let source = xml::first(element, "source")?;
        let mut program = Program::at(self.dir.join(source.attribute("path")?));
        let compiler = source.attribute("type").unwrap_or_default();
        if compiler == "python.2" || compiler.starts_with("python.pypy2") {
            program.language = Some(PYTHON_2.to_owned());
        }
        Some(program)
    }

    /// The checker, interactor, validator or generator that `element` stands for.
    pub(super) fn helper(&self, element: Node<'a, 'a>) -> Result<Program> {
        let Some(mut program) = self.source_of(element) else {
            let feature = format!("a {} without its source", element.tag_name().name());
            return Err(unsupported(&self.file, feature));
        };
        check_inside(self.dir, &program.path)?;
        program.beside.clone_from(&self.resources);
        Ok(program)
    }

    fn check_is_supported(&self) -> Result<()> {
        // A resource's assets are the kinds of program that it is compiled with.
        let assets = xml::all(self.root, &format!("{RESOURCE_ELEMENTS}/assets/asset"));
        if xml::with_attribute(&assets, "name", "solution").is_some() {
            let feature = "a grader that is compiled with the solutions";
            return Err(unsupported(&self.file, feature));
        }
        if self.judging_attribute("run-count").unwrap_or("1") != "1" {
            let feature = "running a solution twice (run-count)";
            return Err(unsupported(&self.file, feature));
        }
        Ok(())
    }

    /// Parses a number, which must lie in `USABLE_NUMBERS`. `what` names the value in the error.
    fn parse_number(&self, text: &str, what: &str) -> Result<f64> {
        match text.trim().parse() {
            Ok(number) if USABLE_NUMBERS.contains(&number) => Ok(number),
            _ => {
                let message = format!("{what} is \"{text}\"");
                Err(Error::in_file(&self.file, message).help("make it a number"))
            }
        }
    }
}

/// The resources that are there, and that lie inside the package.
fn usable_resources(dir: &Path, root: Node<'_, '_>) -> Vec<PathBuf> {
    let mut resources = Vec::new();
    for element in xml::all(root, RESOURCE_ELEMENTS) {
        if let Some(path) = element.attribute("path") {
            resources.push(dir.join(path));
        }
    }
    resources.push(dir.join(TESTLIB_HEADER));
    resources.retain(|path| check_inside(dir, path).is_ok());
    resources
}
