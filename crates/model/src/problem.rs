//! The one model into which every problem format is read.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::comparison::Comparison;
use crate::limits::{Allowance, Limits};
use crate::score::Group;
use crate::units::Time;
use crate::verdict::Verdict;

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    pub title: String,
    /// Other names that students give their file.
    pub aliases: Vec<String>,
    pub dir: PathBuf,
    /// Where it came from, if `dir` is only a temporary copy.
    pub zip: Option<PathBuf>,
    /// The format's name, for reports; nothing that judges looks at it.
    pub format: &'static str,
    pub statement: Option<PathBuf>,
    pub limits: Limits,
    /// The package gives no time limit. Until one has been derived, `limits.time` is only a cap for measuring.
    pub time_rule: Option<TimeRule>,
    /// The limits under which the accepted solutions were measured, once a time limit has been derived from them.
    pub measured_under: Option<Limits>,
    /// Folders whose files are laid over a submission's, by our name for the language, or `default`.
    pub included: Vec<(String, PathBuf)>,
    /// The names of the files that programs use in place of standard input and output.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// For checkers, interactors, validators and generators.
    pub helper_time: Time,
    /// Languages get no allowance on top of the limits.
    pub limits_as_written: bool,
    /// Test files are used byte for byte.
    pub raw_tests: bool,
    /// In the order that they run.
    pub tests: Vec<Test>,
    /// How a new test would be checked.
    pub blank_test: Test,
    pub scoring: Group,
    /// All must accept. With none, each test's comparison decides, unless an ICPC interactor does.
    pub checkers: Vec<Checker>,
    pub interactor: Option<Checker>,
    pub validators: Vec<Program>,
    /// Exit code 0 does not accept an input, as it otherwise does.
    pub validators_exit_42: bool,
    pub generator: Option<Program>,
    pub reference: Option<Program>,
    pub solutions: Vec<Solution>,
    /// Oddities found while reading, for `verify` to show.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: String,
    pub input: PathBuf,
    /// An interactive test needs none.
    pub answer: Option<PathBuf>,
    pub sample: bool,
    pub comparison: Comparison,
    /// For the checker or the interactor.
    pub checker_args: Vec<String>,
    pub validator_args: Vec<String>,
    /// The points from a checker that mean a full pass, where fewer do not.
    pub full_score: Option<f64>,
    /// For the submission.
    pub args: Vec<String>,
    /// A folder whose files appear in the submission's working folder.
    pub files: Option<PathBuf>,
    /// How to make the files if they are missing.
    pub generator_call: Option<GeneratorCall>,
}

/// The limit is the slowest run times `multiplier`, rounded up to a multiple of `resolution`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct TimeRule {
    pub multiplier: f64,
    pub resolution: Time,
    /// Wrong solutions count too, unless they may be too slow.
    pub counts_wrong_solutions: bool,
}

/// A generator call that prints a test's input; the reference gives its answer.
#[derive(Clone, Debug)]
pub struct GeneratorCall {
    pub generator: Program,
    pub args: Vec<String>,
}

/// A program that comes with a problem: a file, or a folder of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Program {
    pub path: PathBuf,
    /// Headers and modules from elsewhere, to be copied beside it.
    pub beside: Vec<PathBuf>,
    /// Our name for its language, where the package states one.
    pub language: Option<String>,
    /// The file in which it starts, where the package states one.
    pub entry: Option<String>,
}

/// A checker or an interactor.
#[derive(Clone, Debug)]
pub struct Checker {
    pub program: Program,
    pub convention: Convention,
    pub part_scores: PartScores,
}

/// How a checker or an interactor is called, and how it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Convention {
    /// `input answer feedback/`, with the output on standard input; exit 42 accepts and 43 rejects.
    Icpc,
    /// `input output answer`; exit 0 accepts, 1 and 2 reject, and 7 gives points.
    Testlib,
}

/// What a number given as a part score counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PartScores {
    /// A share of the test's points, from 0 to 1.
    #[default]
    Fraction,
    /// A share of the test's points, from 0 to 100.
    Percent,
    /// The test's score itself.
    Points,
    /// A test is passed or failed, whatever score comes with it.
    Unused,
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// Such as `wrong-answer/greedy.py`.
    pub name: String,
    pub program: Program,
    pub expectation: Expectation,
}

/// What a labelled solution must earn.
#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    pub label: String,
    /// Every test's verdict is one of these.
    pub permitted: Vec<Verdict>,
    /// At least one test's verdict is one of these, unless there are none.
    pub required: Vec<Verdict>,
    pub score: ExpectedScore,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExpectedScore {
    Any,
    /// More than nothing and less than everything.
    Part,
    Between(f64, f64),
}

impl Problem {
    pub fn max_score(&self) -> f64 {
        self.scoring.max
    }

    pub fn limits_with(&self, allowance: Allowance) -> Limits {
        if self.limits_as_written {
            self.limits
        } else {
            self.limits.with(allowance)
        }
    }

    /// All that a student may call it.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.id, &self.title].into_iter().chain(&self.aliases)
    }

    pub fn checkers_give_points(&self) -> bool {
        self.checkers
            .iter()
            .chain(&self.interactor)
            .any(|referee| referee.part_scores == PartScores::Points)
    }

    pub fn samples(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| test.sample)
    }
}

impl Program {
    pub fn at(path: PathBuf) -> Self {
        Self {
            path,
            ..Self::default()
        }
    }

    pub fn name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }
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
            score: ExpectedScore::Any,
        }
    }

    pub fn partial(score: ExpectedScore) -> Self {
        Self {
            label: "partial".to_owned(),
            permitted: Self::ANY_RUN.to_vec(),
            required: Vec::new(),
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
