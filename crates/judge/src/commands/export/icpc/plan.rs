//! The choices that all the parts of an ICPC package must agree on.

use judge_model::comparison::{CompareMode, LetterCase};
use judge_model::error::Result;
use judge_model::package::{ExpectedScore, ProblemPackage, Solution};
use judge_model::problem::{Checker, PartScores, Problem};
use judge_model::units::Size;

use super::data_groups::{DataGroup, data_groups};
use crate::package_writing::{FlatGroup, FlatGroups, common_value, has_checker_or_interactor};

/// ICPC systems give runtimes no allowance, and problemtools limits address space, of which runtimes reserve much.
const LEAST_MEMORY: Size = Size::mib(1024);
/// The folder of a native problem's solutions that earn a part of the score.
const PARTIAL_LABEL: &str = "partial";

pub struct IcpcPlan<'a> {
    pub problem: &'a Problem,
    pub problem_type: IcpcProblemType,
    pub groups: Vec<DataGroup<'a>>,
    pub output_validation: OutputValidation,
    pub memory_limit: Size,
}

#[derive(Clone, Copy, PartialEq)]
pub enum IcpcProblemType {
    PassFail,
    Scoring,
}

#[derive(PartialEq)]
pub enum OutputValidation {
    /// The format's own validator compares as the problem does, given these flags.
    Default { flags: Vec<String> },
    /// The package brings a validator.
    Custom,
}

impl<'a> IcpcPlan<'a> {
    pub fn new(package: &'a ProblemPackage, notes: &mut Vec<String>) -> Result<Self> {
        let problem = &package.problem;
        let flat = FlatGroups::of(problem);
        let problem_type = choose_problem_type(package, &flat, notes);
        Ok(Self {
            problem,
            problem_type,
            groups: data_groups(package, &flat, problem_type, notes)?,
            output_validation: choose_output_validation(problem),
            memory_limit: choose_memory_limit(problem),
        })
    }

    pub fn is_scoring(&self) -> bool {
        self.problem_type == IcpcProblemType::Scoring
    }

    /// Whether the output validator scores each test. If not, a test that is passed gets its group's `accept_score`.
    pub fn validator_gives_scores(&self) -> bool {
        self.is_scoring() && has_checker_or_interactor(self.problem)
    }

    pub fn raises_memory_limit(&self) -> bool {
        self.memory_limit != self.problem.limits.memory
    }
}

/// A package is pass-fail unless something shows that part scores matter.
fn choose_problem_type(
    package: &ProblemPackage,
    flat: &FlatGroups,
    notes: &mut Vec<String>,
) -> IcpcProblemType {
    let groups = flat.groups.iter();
    let with_points: Vec<&FlatGroup> = groups.filter(|group| group.points > 0.0).collect();
    let mut checkers = package.problem.checkers_and_interactor();
    if with_points.len() > 1
        || package.solutions.iter().any(is_partial)
        || checkers.any(gives_percent_or_points)
    {
        notes.extend_from_slice(&flat.score_differences);
        return IcpcProblemType::Scoring;
    }
    if let Some(only_group) = with_points.first()
        && !only_group.all_or_nothing
    {
        notes.push("it is pass-fail, since it has one group and no partial solution".to_owned());
    }
    IcpcProblemType::PassFail
}

fn is_partial(solution: &Solution) -> bool {
    let expectation = &solution.expectation;
    expectation.score == ExpectedScore::Part || expectation.label == PARTIAL_LABEL
}

fn gives_percent_or_points(checker: &Checker) -> bool {
    matches!(
        checker.part_scores,
        PartScores::Percent | PartScores::Points
    )
}

fn choose_output_validation(problem: &Problem) -> OutputValidation {
    let Some(comparison) = common_value(problem.tests.iter().map(|test| test.comparison)) else {
        return OutputValidation::Custom;
    };
    if has_checker_or_interactor(problem) || comparison.skip_bom {
        return OutputValidation::Custom;
    }
    let mut flags = Vec::new();
    match comparison.layout {
        CompareMode::Tokens => {}
        CompareMode::Exact => flags.push("space_change_sensitive".to_owned()),
        _ => return OutputValidation::Custom,
    }
    match comparison.case {
        LetterCase::Matters => flags.push("case_sensitive".to_owned()),
        LetterCase::IgnoredInAscii => {}
        LetterCase::Ignored => return OutputValidation::Custom,
    }
    if let Some(tolerance) = comparison.tolerance {
        flags.push(format!("float_absolute_tolerance {:e}", tolerance.absolute));
        flags.push(format!("float_relative_tolerance {:e}", tolerance.relative));
    }
    OutputValidation::Default { flags }
}

fn choose_memory_limit(problem: &Problem) -> Size {
    if problem.limits_as_written {
        return problem.limits.memory;
    }
    problem.limits.memory.max(LEAST_MEMORY)
}
