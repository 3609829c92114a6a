//! A problem as its author keeps it: with its statement, its solutions and the programs that make its tests.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::Serialize;

use crate::limits::Limits;
use crate::marks::RubricItem;
use crate::problem::{Problem, Program, Test};
use crate::settings::GroupSettings;
use crate::units::Time;
use crate::verdict::Verdict;

#[derive(Clone, Debug, Default)]
pub struct ProblemPackage {
    /// The part that judging needs. Of its tests it lists only the cases.
    pub problem: Problem,
    /// For sharing the points again, once the other tests are known.
    pub point_rules: PointRules,
    pub dir: PathBuf,
    /// Where it came from, if `dir` is only a temporary copy.
    pub zip: Option<PathBuf>,
    pub format: PackageFormat,
    pub statement: Option<PathBuf>,
    /// The package gives no time limit. Until one has been derived, the problem's is only a cap for measuring.
    pub time_rule: Option<TimeRule>,
    /// The limits under which the accepted solutions were measured, once a time limit has been derived from them.
    pub measured_under: Option<Limits>,
    /// What a new test starts from: it has no files, but says how the test is validated and checked.
    pub blank_test: Test,
    /// The same for each group that has settings of its own, by its name.
    pub blank_tests_of_groups: BTreeMap<String, Test>,
    pub validators: Vec<Program>,
    /// Only exit code 42 accepts an input. Otherwise 0 does too.
    pub validators_exit_42: bool,
    pub generator: Option<Program>,
    /// The solution that gives answers.
    pub reference: Option<Program>,
    pub solutions: Vec<Solution>,
    /// What students begin from.
    pub starter: Option<Program>,
    /// What markers give points for.
    pub rubric: Vec<RubricItem>,
    /// Whether students get the included files, if the problem says.
    pub export_include: Option<bool>,
    /// Until the problem has been prepared, these are stand-ins: one for each group of the suite.
    pub suite_tests: Vec<Test>,
    /// Oddities found while reading, for `verify` to show.
    pub warnings: Vec<String>,
}

/// What the settings say that a problem and its groups are worth.
#[derive(Clone, Debug, Default)]
pub struct PointRules {
    pub own: Option<f64>,
    /// The course's default gives way to the sum of the groups' points, if every group states them.
    pub course_default: Option<f64>,
    pub groups: BTreeMap<String, GroupSettings>,
    /// What the checks are worth together, if there are any.
    pub checks: Option<f64>,
}

impl ProblemPackage {
    /// The labelled solutions, with the reference put first unless it is among the accepted ones anyway.
    pub fn reference_and_solutions(&self) -> Vec<Solution> {
        let mut solutions = Vec::new();
        if let Some(reference) = &self.reference
            && !self.is_labelled_accepted(reference)
        {
            solutions.push(Solution {
                name: "reference".to_owned(),
                program: reference.clone(),
                expectation: Expectation::accepted(),
                timing: SolutionTiming::ByLabel,
            });
        }
        solutions.extend_from_slice(&self.solutions);
        solutions
    }

    fn is_labelled_accepted(&self, program: &Program) -> bool {
        self.solutions
            .iter()
            .any(|solution| solution.program == *program && solution.expectation.is_accepted())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PackageFormat {
    #[default]
    Native,
    Icpc,
    Polygon,
    SoftUni,
    Plain,
    /// These two are only imported.
    Classroom,
    Vpl,
}

impl Display for PackageFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Native => "native",
            Self::Icpc => "icpc",
            Self::Polygon => "polygon",
            Self::SoftUni => "softuni",
            Self::Plain => "plain",
            Self::Classroom => "classroom",
            Self::Vpl => "vpl",
        })
    }
}

/// The limit is the slowest run times `multiplier`, rounded up to a multiple of `resolution`.
#[derive(Clone, Copy, Debug)]
pub struct TimeRule {
    pub multiplier: f64,
    pub resolution: Time,
    /// Wrong solutions count too, unless they may be too slow.
    pub counts_wrong_solutions: bool,
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// Such as `wrong-answer/greedy.py`.
    pub name: String,
    pub program: Program,
    pub expectation: Expectation,
    pub timing: SolutionTiming,
}

/// Whether a solution's runs count where a time limit is derived.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SolutionTiming {
    #[default]
    ByLabel,
    Counts,
    Ignored,
}

/// What a labelled solution must earn.
#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    pub label: String,
    /// Every test's verdict is one of these.
    pub permitted: Vec<Verdict>,
    /// At least one test's verdict is one of these, unless there are none.
    pub required: Vec<Verdict>,
    /// Further lists like `required`, each of which must be met too.
    pub also_required: Vec<Vec<Verdict>>,
    pub score: ExpectedScore,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExpectedScore {
    Any,
    /// More than nothing and less than everything.
    Part,
    Between(f64, f64),
}

impl Expectation {
    /// The verdicts that a program which compiles can earn on a test.
    pub const ANY_RUN: [Verdict; 7] = [
        Verdict::Accepted,
        Verdict::Partial,
        Verdict::WrongAnswer,
        Verdict::TimeLimit,
        Verdict::MemoryLimit,
        Verdict::OutputLimit,
        Verdict::RuntimeError,
    ];

    pub fn accepted() -> Self {
        Self::failing_with("accepted", &[])
    }

    /// Fails at least one test, and only in these ways.
    pub fn failing_with(label: &str, verdicts: &[Verdict]) -> Self {
        let permitted = [&[Verdict::Accepted], verdicts].concat();
        Self {
            label: label.to_owned(),
            permitted,
            required: verdicts.to_vec(),
            also_required: Vec::new(),
            score: ExpectedScore::Any,
        }
    }

    pub fn partial(score: ExpectedScore) -> Self {
        Self {
            label: "partial".to_owned(),
            permitted: Self::ANY_RUN.to_vec(),
            required: Vec::new(),
            also_required: Vec::new(),
            score,
        }
    }

    pub fn is_accepted(&self) -> bool {
        self.permitted == [Verdict::Accepted]
    }

    pub fn must_be_too_slow(&self) -> bool {
        self.required == [Verdict::TimeLimit]
    }
}
