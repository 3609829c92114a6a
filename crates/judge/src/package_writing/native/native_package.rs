//! Gathers the files and settings of a problem in the native format.

use std::path::Path;

use judge_course::whole_problem;
use judge_model::comparison::Comparison;
use judge_model::error::{Error, Result};
use judge_model::names::name_of;
use judge_model::package::ProblemPackage;
use judge_model::problem::{Problem, Program};
use judge_model::submission::{extension, stem};

use super::cases::add_cases;
use super::checks::add_check;
use super::groups::{NativeGroup, native_groups};
use super::helpers::{ArgumentsFor, NativeHelper};
use super::problem_toml::ProblemTomlWriter;
use super::suite::add_suite;
use crate::course_engine::CourseEngine;
use crate::package_writing::file_names::native_test_names;
use crate::package_writing::program_files::{private_programs, used_libraries};
use crate::package_writing::{
    FileTree, FlatGroups, ProgramCopier, SolutionCopier, StatementCopy, cannot_express,
    common_value, full_score_in_use, has_checker_or_interactor, refuse_test_arguments_and_files,
};

const FORMAT: &str = "the native format";

/// Who will be able to read the package.
#[derive(Clone, Copy, PartialEq)]
pub enum Recipients {
    Teachers,
    /// They must not get solutions, validators or generators, even if a checker uses them.
    Students,
}

pub struct NativePackage<'a> {
    /// All but `problem.toml`.
    pub files: FileTree,
    pub settings: ProblemTomlWriter,
    pub comparison: Comparison,
    /// Notes on how a score may differ from the original's.
    pub score_differences: Vec<String>,
    pub programs: ProgramCopier<'a>,
    original: &'a ProblemPackage,
    groups: Vec<NativeGroup<'a>>,
}

impl<'a> NativePackage<'a> {
    /// Starts with all that judging needs, and no more. It fails if verdicts could differ from the original's.
    pub fn new(
        engine: &'a CourseEngine,
        package: &'a ProblemPackage,
        recipients: Recipients,
    ) -> Result<Self> {
        refuse_test_arguments_and_files(package, FORMAT)?;
        let problem = &package.problem;
        let comparison = single_comparison(package)?;
        let flat = FlatGroups::of(problem);
        let mut native = Self {
            files: FileTree::default(),
            settings: ProblemTomlWriter::new(problem, comparison),
            comparison,
            groups: native_groups(problem, &flat),
            score_differences: flat.score_differences,
            programs: ProgramCopier { engine, package },
            original: package,
        };
        native.add_checker_and_interactor(recipients)?;
        native.add_groups()?;
        native.add_checker_arguments()?;
        native.add_included_files()?;
        for file in &problem.data_files {
            native.files.copy(&file.name, &file.path, &file.path)?;
        }
        for check in &problem.checks {
            add_check(&mut native.files, &mut native.settings, check)?;
        }
        native.settings.set_rubric(&package.rubric);
        add_suite(&mut native.files, &mut native.settings, package, recipients)?;
        native.add_starter()?;
        if problem.has_suite_or_checks() {
            // The groups so far have shared the points among the cases alone.
            let whole = whole_problem(package);
            native.settings.set_scoring(&whole.scoring);
            if recipients == Recipients::Teachers {
                native.add_reference()?;
            }
        }
        Ok(native)
    }

    /// The files so far, with `problem.toml`.
    pub fn to_tree(&self) -> FileTree {
        let mut tree = self.files.clone();
        tree.add("problem.toml", self.settings.text());
        tree
    }

    pub fn add_statement(&mut self, statement: &StatementCopy, notes: &mut Vec<String>) {
        for link in &statement.left_out {
            // Some files are there anyway, such as the samples.
            if !self.files.has(&link.address) {
                notes.push(link.note());
            }
        }
        for (name, bytes) in &statement.files {
            self.files.add(name, bytes.clone());
        }
        if let Some(markdown) = &statement.markdown {
            self.files.add("statement.md", markdown.as_str());
        }
    }

    fn add_checker_and_interactor(&mut self, recipients: Recipients) -> Result<()> {
        let problem = &self.original.problem;
        if problem.checkers.len() > 1 {
            return Err(self.cannot_express("several checkers that must all accept"));
        }
        let checker = problem.checkers.first();
        let interactor = problem.interactor.as_ref();
        // With both, it is the checker that gives the score.
        let Some(scorer) = checker.or(interactor) else {
            return Ok(());
        };
        if let Some(interactor) = interactor
            && interactor.convention != scorer.convention
        {
            return Err(self.cannot_express("a checker and an interactor of different conventions"));
        }
        self.settings
            .set_checking(scorer.convention, scorer.part_scores);
        for (helper, checker) in [
            (NativeHelper::Checker, checker),
            (NativeHelper::Interactor, interactor),
        ] {
            let Some(checker) = checker else { continue };
            if recipients == Recipients::Students {
                refuse_use_of_private_programs(self.original, &checker.program)?;
            }
            self.add_helper(helper, &checker.program)?;
        }
        Ok(())
    }

    /// Adds a file such as `checker.py`, with its libraries beside it. Where that would not work, it adds a folder.
    pub fn add_helper(&mut self, helper: NativeHelper, program: &Program) -> Result<()> {
        let extension = extension(&self.programs.name_for_copy(program));
        let libraries = used_libraries(program)?;
        let libraries_fit = libraries
            .iter()
            .all(|library| self.fits_beside_helper(library, &extension));
        if program.path.is_dir() || extension.is_empty() || !libraries_fit {
            return self
                .programs
                .copy_as_folder(&mut self.files, helper.name(), program);
        }
        self.programs.copy_libraries(&mut self.files, &libraries)?;
        let name = format!("{}.{extension}", helper.name());
        self.programs.copy_alone(&mut self.files, &name, program)
    }

    /// Whether the helper would find this library at the top of the problem, and nothing else needs its name.
    fn fits_beside_helper(&self, library: &Path, helper_extension: &str) -> bool {
        let name = name_of(library);
        let would_be_found = matches!(
            (helper_extension, extension(&name).as_str()),
            ("py", "py") | ("c" | "cc" | "cpp" | "cxx", "h" | "hpp")
        );
        would_be_found
            && !NativeHelper::any_is_named(stem(&name))
            && self.files.has_room_for_copy(&name, library)
    }

    fn add_groups(&mut self) -> Result<()> {
        let problem = &self.original.problem;
        for group in &self.groups {
            let tests = group.tests.iter();
            let full_scores = tests.map(|test| full_score_in_use(problem, test));
            let Some(full_score) = common_value(full_scores) else {
                return Err(self.cannot_express("tests of one group with different full scores"));
            };
            if !group.name.is_empty() {
                self.settings.add_group(group, full_score);
            }
            add_test_files(&mut self.files, problem, group);
            add_cases(&mut self.files, group, self.comparison)?;
        }
        Ok(())
    }

    fn add_checker_arguments(&mut self) -> Result<()> {
        if !has_checker_or_interactor(&self.original.problem) {
            return Ok(());
        }
        if self.arguments_differ_within_a_group(ArgumentsFor::Checker) {
            return Err(self.cannot_express("checker arguments that differ within a group"));
        }
        self.add_arguments(ArgumentsFor::Checker);
        Ok(())
    }

    /// Whether two tests of one group give the helper different arguments, which the format cannot state.
    pub fn arguments_differ_within_a_group(&self, helper: ArgumentsFor) -> bool {
        for group in &self.groups {
            if helper.common_to(group.tests.iter().copied()).is_none() {
                return true;
            }
        }
        false
    }

    /// States the helper's arguments: once if all the tests agree, and otherwise for each group.
    pub fn add_arguments(&mut self, helper: ArgumentsFor) {
        if let Some(args) = helper.common_to(&self.original.problem.tests) {
            self.settings.set_arguments(helper, args);
            return;
        }
        for group in &self.groups {
            if let Some(args) = helper.common_to(group.tests.iter().copied()) {
                self.settings.set_group_arguments(&group.name, helper, args);
            }
        }
    }

    fn add_included_files(&mut self) -> Result<()> {
        if self.original.export_include == Some(false) {
            self.settings.set("export-include", toml_edit::value(false));
        }
        for (language, folder) in &self.original.problem.included {
            let name = format!("include/{language}");
            self.files.copy(&name, folder, &self.original.dir)?;
        }
        Ok(())
    }

    fn add_starter(&mut self) -> Result<()> {
        let Some(starter) = &self.original.starter else {
            return Ok(());
        };
        self.programs
            .copy_alone(&mut self.files, "starter", starter)
    }

    /// Its run tells which tests a suite has, and whether the checks work on another machine.
    fn add_reference(&mut self) -> Result<()> {
        let Some(reference) = &self.original.reference else {
            return Ok(());
        };
        let name = self.programs.name_for_copy(reference);
        let mut copier = SolutionCopier::new(self.programs);
        copier
            .copy(&mut self.files, "solutions/accepted", &name, reference)
            .map(drop)
    }

    fn cannot_express(&self, feature: &str) -> Error {
        cannot_express(self.original, FORMAT, feature)
    }
}

/// The format has one comparison for a whole problem.
fn single_comparison(package: &ProblemPackage) -> Result<Comparison> {
    let problem = &package.problem;
    if has_checker_or_interactor(problem) || problem.tests.is_empty() {
        return Ok(package.blank_test.comparison);
    }
    let Some(comparison) = common_value(problem.tests.iter().map(|test| test.comparison)) else {
        let feature = "tests that are compared in different ways";
        return Err(cannot_express(package, FORMAT, feature));
    };
    Ok(comparison)
}

fn refuse_use_of_private_programs(package: &ProblemPackage, checker: &Program) -> Result<()> {
    let mut real_libraries = Vec::new();
    for library in used_libraries(checker)? {
        real_libraries.push(library.canonicalize().ok());
    }
    for private in private_programs(package) {
        if real_libraries.contains(&private.path.canonicalize().ok()) {
            let message = format!("it uses {}, which students must not get", private.name());
            return Err(Error::in_file(&checker.path, message)
                .help("move what the two share into a module of its own"));
        }
    }
    Ok(())
}

fn add_test_files(tree: &mut FileTree, problem: &Problem, group: &NativeGroup<'_>) {
    let mut pairs = group.tests.clone();
    pairs.retain(|test| test.case.is_none());
    for (test, name) in pairs.iter().zip(native_test_names(&pairs)) {
        let path = format!("tests/{}/{name}", group.name);
        tree.add_test_file(format!("{path}.in"), &test.input, problem.test_file_mode);
        if let Some(answer) = &test.answer {
            tree.add_test_file(format!("{path}.out"), answer, problem.test_file_mode);
        } else if problem.interactor.is_none() {
            // Only an interactive test may go without an answer.
            tree.add(format!("{path}.out"), "");
        }
    }
}
