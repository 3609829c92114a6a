//! What is needed to judge work on a problem. Every problem format is read into these types.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::case::{Case, DataFile};
use crate::checks::{Check, CheckRule};
use crate::comparison::Comparison;
use crate::exit_codes::ExitCodes;
use crate::hand_in::HandInRules;
use crate::limits::{Allowance, Limits};
use crate::names::name_of;
use crate::score::Group;
use crate::settings::Words;
use crate::suite::{Suite, SuiteCommand, SuiteTest};
use crate::units::Time;

/// What only its author needs, such as solutions and validators, is in the `ProblemPackage` around it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub id: String,
    pub title: String,
    /// Other names that students give their file.
    pub aliases: Vec<String>,
    pub limits: Limits,
    /// Languages get no allowance on top of the limits.
    pub limits_as_written: bool,
    /// Folders whose files are laid over a submission's, each with our name for its language, or `default`.
    pub included: Vec<(String, PathBuf)>,
    pub hand_in: HandInRules,
    /// By language, for submissions and solutions. They come after the course's own.
    pub flags: BTreeMap<String, Words>,
    /// In every test's working folder.
    pub data_files: Vec<DataFile>,
    /// The file that programs read in place of standard input.
    pub input_file: Option<String>,
    /// The file that programs write in place of standard output.
    pub output_file: Option<String>,
    /// The time limit for checkers, interactors, validators and generators.
    pub helper_time: Time,
    pub test_file_mode: TestFileMode,
    /// Those with which a submission may end.
    pub exit_codes: ExitCodes,
    /// After this many timeouts in a row, a group's other tests are skipped. 0 says that they never are.
    pub stop_after_timeouts: Option<u32>,
    pub suite: Option<Suite>,
    /// In the order that they run.
    pub tests: Vec<Test>,
    /// The group that holds all the others.
    pub scoring: Group,
    /// All must accept. With none, each test's comparison decides, unless an ICPC interactor does.
    pub checkers: Vec<Checker>,
    pub interactor: Option<Checker>,
    /// Each has a test of the kind `Check`, once the problem is whole.
    pub checks: Vec<Check>,
}

/// What somebody wants to try their program on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OwnInput {
    pub stdin: String,
    pub arguments: Vec<String>,
}

/// What lies at one of a problem's paths.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PathUse {
    /// A checker, a suite, included files and the like. Their names matter.
    Code,
    /// What a test reads or is compared with. It may be large.
    Data,
}

/// How a test's input and answer are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TestFileMode {
    /// As UTF-8 with LF line endings and a last newline, however they were saved.
    #[default]
    Cleaned,
    /// Byte for byte.
    Raw,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub name: String,
    pub kind: TestKind,
    pub suite_test: Option<SuiteTest>,
    /// Its share of its group's points, beside the other tests'. Without one it is 1.
    pub weight: Option<f64>,
    /// The teacher's words for a student who fails it.
    pub hint: Option<String>,
    /// What a `cases.toml` says of it. It then has no file for its input or its answer.
    pub case: Option<Arc<Case>>,
    pub input: PathBuf,
    /// An interactive test needs none.
    pub answer: Option<PathBuf>,
    /// Students may see it.
    pub sample: bool,
    pub comparison: Comparison,
    /// For the checker or the interactor.
    pub checker_args: Vec<String>,
    pub validator_args: Vec<String>,
    /// The points from a checker that mean a full pass, where fewer do not.
    pub full_score: Option<f64>,
    pub score_rule: ScoreRule,
    /// For the submission.
    pub args: Vec<String>,
    /// A folder whose files appear in the submission's working folder.
    pub files: Option<PathBuf>,
    /// Copied into the working folder. They win over the problem's.
    pub data_files: Vec<DataFile>,
    /// In place of the problem's.
    pub exit_codes: Option<ExitCodes>,
    /// How to make the input if it is missing.
    pub generator_call: Option<GeneratorCall>,
}

/// Only a case has an input, an answer and the other things that a `Test` says about a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TestKind {
    /// One run of the program.
    #[default]
    Case,
    /// One test of a framework.
    Suite,
    /// A look at the work as a whole, such as for leaks.
    Check,
}

/// A run of a generator that prints a test's input. The reference gives the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GeneratorCall {
    pub generator: Program,
    pub args: Vec<String>,
}

/// A program that comes with a problem: a file, or a folder of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Program {
    pub path: PathBuf,
    /// Headers and modules from elsewhere, to be copied beside it.
    pub beside: Vec<PathBuf>,
    /// Our name for its language, where the package states one.
    pub language: Option<String>,
    /// The file in which it starts, where the package states one.
    pub entry: Option<String>,
}

/// What one of a problem's own programs is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    Checker,
    Interactor,
    Validator,
    Generator,
    Reference,
    Solution,
}

/// A program that decides whether a submission is right: from its output or, as an interactor, by talking to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

/// What a checker's score means for one test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ScoreRule {
    /// A share below 1 fails the test. Points are a share of its full score, and without one they count as given.
    #[default]
    Counts,
    /// Like `Counts`, but the test is worth nothing, so points earn nothing.
    EarnsNothing,
    /// Like `Counts`, but the test can only pass or fail, and nothing says how many points pass it.
    LacksFullScore,
    /// In an ICPC package the exit code alone gives the verdict, whatever the score.
    Icpc(IcpcScoreFile),
}

/// What becomes of a score file that an ICPC package's validator writes for a test.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum IcpcScoreFile {
    /// A score above `max` is a judge error.
    Counts {
        max: Option<f64>,
    },
    Ignored,
    /// Writing one is a judge error.
    Forbidden,
}

impl Problem {
    pub fn max_score(&self) -> f64 {
        self.scoring.max
    }

    /// The limits for a language that has this allowance.
    pub fn limits_with(&self, allowance: Allowance) -> Limits {
        if self.limits_as_written {
            return self.limits;
        }
        self.limits.with(allowance)
    }

    /// All that a student may call it.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.id, &self.title].into_iter().chain(&self.aliases)
    }

    pub fn checkers_and_interactor(&self) -> impl Iterator<Item = &Checker> {
        self.checkers.iter().chain(&self.interactor)
    }

    pub fn checkers_give_points(&self) -> bool {
        self.checkers_and_interactor()
            .any(|checker| checker.part_scores == PartScores::Points)
    }

    /// Whether the teacher's code may call the work, which then need not be a program.
    pub fn takes_parts_of_programs(&self) -> bool {
        self.suite.is_some() || !self.included.is_empty()
    }

    pub fn has_suite_or_checks(&self) -> bool {
        self.suite.is_some() || !self.checks.is_empty()
    }

    pub fn cases(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| test.kind == TestKind::Case)
    }

    pub fn exit_codes_on<'a>(&'a self, test: &'a Test) -> &'a ExitCodes {
        test.exit_codes.as_ref().unwrap_or(&self.exit_codes)
    }

    /// The teacher's files in the working folder of this test.
    pub fn data_files_on(&self, test: &Test) -> Vec<DataFile> {
        let mut files = self.data_files.clone();
        files.retain(|file| test.data_files.iter().all(|own| own.name != file.name));
        files.extend_from_slice(&test.data_files);
        files
    }

    /// Whether any test has a shell line, which may use any file that was handed in.
    pub fn has_shell_lines(&self) -> bool {
        self.tests.iter().any(Test::has_shell_lines) || self.suite_command().is_some()
    }

    pub fn suite_command(&self) -> Option<&SuiteCommand> {
        self.suite.as_ref()?.files.command.as_ref()
    }

    /// Every path that judging reads, for a problem that moves to another machine.
    pub fn paths_mut(&mut self) -> Vec<(&mut PathBuf, PathUse)> {
        let mut code: Vec<&mut PathBuf> = Vec::new();
        code.extend(self.included.iter_mut().map(|(_, folder)| folder));
        for checker in self.checkers.iter_mut().chain(&mut self.interactor) {
            code.push(&mut checker.program.path);
            code.extend(&mut checker.program.beside);
        }
        if let Some(suite) = &mut self.suite {
            code.push(&mut suite.files.folder);
            code.extend(&mut suite.files.libraries);
        }
        for check in &mut self.checks {
            if let CheckRule::Style(command) = &mut check.rule {
                code.extend(command.files.iter_mut().map(|(_, path)| path));
            }
        }
        let mut data: Vec<&mut PathBuf> = self
            .data_files
            .iter_mut()
            .map(|file| &mut file.path)
            .collect();
        data.extend(self.tests.iter_mut().flat_map(Test::paths_mut));
        let code = code.into_iter().map(|path| (path, PathUse::Code));
        code.chain(data.into_iter().map(|path| (path, PathUse::Data)))
            .collect()
    }

    pub fn samples(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| test.sample)
    }

    /// Whether the work is a program that can be run by itself, on any input.
    pub fn takes_own_input(&self) -> bool {
        self.interactor.is_none() && self.cases().any(|test| !test.has_shell_lines())
    }

    /// The same problem with one sample in place of all its tests, which any output passes.
    pub fn with_own_input(&self, input: &OwnInput) -> Self {
        let test = Test {
            name: "your input".to_owned(),
            sample: true,
            case: Some(Arc::new(Case {
                stdin: input.stdin.clone(),
                ..Case::default()
            })),
            args: input.arguments.clone(),
            ..Test::default()
        };
        Self {
            tests: vec![test],
            scoring: Group::even(1, 1.0),
            suite: None,
            checkers: Vec::new(),
            checks: Vec::new(),
            ..self.clone()
        }
    }
}

impl Test {
    /// Whether it holds the place of a group's tests, in a suite that has not been run.
    pub fn is_stand_in(&self) -> bool {
        self.kind == TestKind::Suite && self.suite_test.is_none()
    }

    /// The teacher's line that is run in place of the program.
    pub fn run_line(&self) -> Option<&str> {
        self.case.as_ref()?.run.as_deref()
    }

    pub fn has_shell_lines(&self) -> bool {
        self.case
            .as_ref()
            .is_some_and(|case| case.lines().next().is_some())
    }

    pub fn output_files(&self) -> &[DataFile] {
        match &self.case {
            Some(case) => &case.output_files,
            None => &[],
        }
    }

    /// The paths of its data files, and of what its output files must hold.
    pub fn data_paths(&self) -> impl Iterator<Item = &Path> {
        let files = self.data_files.iter().chain(self.output_files());
        files.map(|file| file.path.as_path())
    }

    fn paths_mut(&mut self) -> Vec<&mut PathBuf> {
        let mut paths: Vec<&mut PathBuf> = self
            .data_files
            .iter_mut()
            .map(|file| &mut file.path)
            .collect();
        paths.extend(&mut self.files);
        match &mut self.case {
            Some(case) => paths.extend(
                Arc::make_mut(case)
                    .output_files
                    .iter_mut()
                    .map(|file| &mut file.path),
            ),
            None if self.kind == TestKind::Case => {
                paths.push(&mut self.input);
                paths.extend(&mut self.answer);
            }
            None => {}
        }
        paths
    }

    /// The input's path, and then the answer's if there is one. A case from a `cases.toml` has neither.
    pub fn input_and_answer(&self) -> Vec<&Path> {
        if self.case.is_some() {
            return Vec::new();
        }
        let mut paths = vec![self.input.as_path()];
        paths.extend(self.answer.as_deref());
        paths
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
        name_of(&self.path)
    }
}
