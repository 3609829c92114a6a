//! A problem's unit tests, and the ways in which one of them can fail.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::judgement::{CompileError, TestReason, TestResult};
use crate::verdict::Verdict;

/// The group of the files that lie directly in `suite/`.
pub const TOP_GROUP: &str = "suite";
pub const SAMPLE_GROUP: &str = "sample";
/// In one build. It also bounds the time of a run whose tests are not yet known.
pub const MOST_TESTS: usize = 2000;
/// The framework that is any shell line.
pub const COMMAND: &str = "command";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Suite {
    pub files: SuiteFiles,
    /// Globs for tests' names or ids, each with a weight. Of several that fit, the longest counts.
    pub weights: Vec<(String, f64)>,
    /// The same for hints.
    pub hints: Vec<(String, String)>,
    /// That of the files on which the tests were listed, once they are.
    pub listed_on: Option<Digest>,
    /// The names that the tests and the reference share. Only these are told to a student who lacks them.
    pub interface: Vec<String>,
    /// If there are any, the suite is not run to find its tests.
    pub listed: Vec<ListedTest>,
}

/// A sample test, as a students' export names it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListedTest {
    pub name: String,
    /// The framework's name for it.
    pub id: String,
    /// Which of the suite's builds holds it, counted from 0.
    pub build: usize,
    pub hint: Option<String>,
}

/// Where one of a problem's tests is found in its suite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuiteTest {
    /// An index into the suite's builds.
    pub build: usize,
    /// The framework's name for it.
    pub id: String,
}

/// All that decides how a suite is built.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SuiteFiles {
    pub framework: String,
    pub folder: PathBuf,
    /// Files and folders.
    pub libraries: Vec<PathBuf>,
    pub disabled_tests: DisabledTests,
    /// Set if the framework is `command`.
    pub command: Option<SuiteCommand>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DisabledTests {
    #[default]
    Skipped,
    Run,
}

/// The teacher's shell line, and the JUnit XML file that it writes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SuiteCommand {
    pub run: String,
    pub report: String,
}

/// What a framework said of a test that did not pass, or that it said nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SuiteFailure {
    Assertion(FailureReport),
    Exception(FailureReport),
    /// It passed a time limit of the framework's own.
    TimedOut(FailureReport),
    /// What several tests share has failed, such as an import or a fixture.
    SetUp(FailureReport),
    Skipped,
    /// The process ended in good order, with the test unfinished.
    EndedEarly,
    /// The framework finished without coming to it.
    NotRun,
    /// The teacher's command left no report of this name with any test in it.
    NoReport(String),
}

/// Its texts are bounded and escaped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FailureReport {
    /// It may have several lines.
    pub message: String,
    /// Such as `test_calc.py:12`.
    pub place: Option<String>,
}

/// What running the suite on the reference or the starter has shown.
#[derive(Debug)]
pub struct SuiteListing {
    pub files_hash: Digest,
    pub interface: Vec<String>,
    pub builds: Vec<ListedBuild>,
}

/// The test files that are built and run together.
#[derive(Debug)]
pub struct ListedBuild {
    pub group: String,
    /// How the names of its tests begin. The id follows.
    pub name_start: String,
    /// Each by its path in the build, with where the teacher has it. A test file comes first.
    pub files: Vec<(String, PathBuf)>,

    pub compile_error: Option<CompileError>,
    /// A failure outside any test, which may have hidden some.
    pub trouble: Option<TestResult>,
    /// In the order that they ran, under their whole names.
    pub tests: Vec<TestResult>,
}

impl SuiteFailure {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Assertion(_) | Self::Skipped => Verdict::WrongAnswer,
            Self::TimedOut(_) => Verdict::TimeLimit,
            Self::Exception(_)
            | Self::SetUp(_)
            | Self::EndedEarly
            | Self::NotRun
            | Self::NoReport(_) => Verdict::RuntimeError,
        }
    }

    pub fn report(&self) -> Option<&FailureReport> {
        match self {
            Self::Assertion(report)
            | Self::Exception(report)
            | Self::TimedOut(report)
            | Self::SetUp(report) => Some(report),
            Self::Skipped | Self::EndedEarly | Self::NotRun | Self::NoReport(_) => None,
        }
    }

    pub fn of(result: &TestResult) -> Option<&Self> {
        match &result.reason {
            Some(TestReason::Suite(failure)) => Some(failure),
            _ => None,
        }
    }
}

/// The group of the tests in this folder under `suite/`. An empty name stands for `suite/` itself.
pub fn group_of_suite_folder(name: &str) -> &str {
    match name.to_lowercase().as_str() {
        "" => TOP_GROUP,
        "sample" | "samples" => SAMPLE_GROUP,
        _ => name,
    }
}
