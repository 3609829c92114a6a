//! The keys of `judge.toml` and `problem.toml`. The comments here become the published JSON Schemas' descriptions.

mod cases;
mod checked;
mod checks;
mod server;
mod suite;
mod term;
mod words;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::cases::{CaseSettings, CasesFile, NamedFiles, Text, Texts};
pub use self::checked::amount;
use self::checked::{above_zero, count, factor, file_name};
pub use self::checks::ChecksSettings;
pub use self::server::ServerSettings;
pub use self::suite::SuiteSettings;
pub use self::term::{AssignmentSettings, CountingRule, GradingSettings, RubricItemSettings};
pub use self::words::Words;
use crate::comparison::CompareMode;
use crate::exit_codes::ExitCodes;
use crate::hand_in::{Author, HandInRules, SourceEncoding};
use crate::marks::RubricItem;
use crate::problem::{Convention, PartScores};
use crate::score::Number;
use crate::units::{Size, Time, Written};

/// A course's `judge.toml`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct CourseSettings {
    /// What every problem gets unless its own problem.toml says otherwise.
    pub defaults: ProblemSettings,
    /// Changes to built-in languages, and new languages, by name.
    pub languages: BTreeMap<String, LanguageSettings>,
    pub grading: GradingSettings,
    /// The term's assignments, by id.
    #[schemars(with = "BTreeMap<String, AssignmentSettings>")]
    pub assignments: IndexMap<String, AssignmentSettings>,
    /// Caps on each student's archives and folders.
    pub archives: ArchiveLimits,
    pub server: ServerSettings,
}

/// A problem's `problem.toml`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ProblemSettings {
    /// The statement's first heading unless given.
    pub title: Option<String>,
    /// Other names that students give their file.
    pub aliases: Vec<String>,
    /// CPU time for each test.
    #[serde(deserialize_with = "above_zero")]
    pub time_limit: Option<Written<Time>>,
    /// Peak resident memory.
    #[serde(deserialize_with = "above_zero")]
    pub memory_limit: Option<Written<Size>>,
    /// Standard output for each test.
    #[serde(deserialize_with = "above_zero")]
    pub output_limit: Option<Written<Size>>,
    /// All of a submission's source files together.
    #[serde(deserialize_with = "above_zero")]
    pub source_limit: Option<Written<Size>>,
    /// CPU time for each run of the checker, interactor, validator or generator.
    #[serde(deserialize_with = "above_zero")]
    pub helper_time_limit: Option<Time>,
    /// Set to false to give runtimes no extra time or memory for their start-up.
    pub allowances: Option<bool>,
    /// What the problem is worth.
    #[serde(deserialize_with = "amount")]
    pub points: Option<f64>,
    /// How output is compared with the answer.
    pub compare: Option<CompareMode>,
    /// Upper and lower case count as the same.
    pub ignore_case: Option<bool>,
    /// Like `ignore-case`, for the letters A to Z alone.
    pub ignore_ascii_case: Option<bool>,
    /// A byte order mark at the start of the output is passed over.
    pub skip_bom: Option<bool>,
    /// The file that programs read in place of standard input.
    #[serde(deserialize_with = "file_name")]
    pub input_file: Option<String>,
    /// The file that programs write in place of standard output.
    #[serde(deserialize_with = "file_name")]
    pub output_file: Option<String>,
    /// A number passes if its absolute or its relative error is at most this.
    #[serde(deserialize_with = "amount")]
    pub tolerance: Option<f64>,
    /// Replaces the absolute half of `tolerance`.
    #[serde(deserialize_with = "amount")]
    pub absolute_tolerance: Option<f64>,
    /// Replaces the relative half of `tolerance`.
    #[serde(deserialize_with = "amount")]
    pub relative_tolerance: Option<f64>,
    /// The languages that are allowed, such as ["c", "cpp"]. Work in any other is a compile error.
    pub languages: Option<Words>,
    /// The files that count, as globs, such as ["caesar.c", "*.h"]. The others are left out.
    pub submit: Option<Words>,
    /// The file, module or class that starts the program.
    pub entry: Option<String>,
    /// Data files or folders, relative to the problem's folder. They are in every test's working folder, and students
    /// get them.
    pub files: Option<Texts>,
    /// The encoding of sources that are not UTF-8, such as "windows-1251". Without it, it is guessed.
    #[schemars(with = "Option<String>")]
    pub encoding: Option<SourceEncoding>,
    /// The exit codes with which a program may end: a number, a list, "nonzero" or "any". The default is 0.
    pub exit_code: Option<ExitCodes>,
    /// After this many timeouts in a row, a group's other tests are skipped. The default, 0, runs them all.
    #[serde(deserialize_with = "checked::optional_count")]
    pub stop_after_timeouts: Option<u32>,
    /// Flags for this problem, by language, such as c = "-std=c11 -Wall". They come after the course's own.
    pub flags: BTreeMap<String, Words>,
    /// Set to false to keep include/ out of `judge export --as student`.
    pub export_include: Option<bool>,
    /// Use test files byte for byte, without repairing encodings and line endings.
    pub raw_tests: Option<bool>,
    /// The solution that gives answers, relative to the problem's folder; `{id}` stands for the problem's id.
    pub reference: Option<String>,
    /// How the checker and the interactor are called. A source that uses testlib is recognised by itself.
    pub convention: Option<Convention>,
    /// What a checker's part score counts.
    pub part_scores: Option<PartScores>,
    /// Further arguments for the checker and the interactor.
    pub checker_args: Option<Words>,
    /// Arguments for the validator.
    pub validator_args: Option<Words>,
    pub suite: SuiteSettings,
    /// Points and rules for the folders under tests/ and suite/.
    pub groups: BTreeMap<String, GroupSettings>,
    /// Tests of the work as a whole: for leaks, warnings, banned names and style.
    pub checks: ChecksSettings,
    /// What markers give points for, by name.
    #[schemars(with = "BTreeMap<String, RubricItemSettings>")]
    pub rubric: IndexMap<String, RubricItemSettings>,
    /// What labelled solutions must score, by their path under solutions/.
    pub solutions: BTreeMap<String, SolutionSettings>,
    /// Tests that the generator makes: each test's name, and the arguments "SEED SIZE ...".
    pub generated: BTreeMap<String, Words>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct GroupSettings {
    /// Groups without points share what the others leave, by their number of tests.
    #[serde(deserialize_with = "amount")]
    pub points: Option<f64>,
    pub scoring: Scoring,
    /// Groups that must be passed whole for this one to count.
    pub requires: Vec<String>,
    /// With `part-scores = "points"`, the checker's points that pass a test in full; fewer earn a share.
    #[serde(deserialize_with = "amount")]
    pub full_score: Option<f64>,
    /// Replaces the problem's `checker-args` for this group.
    pub checker_args: Option<Words>,
    /// Replaces the problem's `validator-args` for this group.
    pub validator_args: Option<Words>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    /// Each test passed earns its share.
    #[default]
    Each,
    /// All or nothing.
    All,
    /// Each test failed takes its weight, in points, off the group's points.
    Deduct,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct SolutionSettings {
    /// The exact score that it must earn.
    #[serde(deserialize_with = "amount")]
    pub score: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct LanguageSettings {
    /// File extensions, without the dot.
    pub extensions: Option<Vec<String>>,
    /// Which built-in toolchain to use, such as "dotnet" or "mono".
    pub toolchain: Option<String>,
    /// Replaces the compile command; "" means none. No shell is involved.
    pub compile: Option<Words>,
    /// Replaces the run command.
    pub run: Option<Words>,
    /// Added to the compiler's own flags, or to the interpreter's.
    pub flags: Option<Words>,
    /// The text of a program that prints `hello`. It must work before a failure counts against a student.
    pub self_test: Option<String>,
    /// Added to the environment of both commands.
    pub env: BTreeMap<String, String>,
    /// Further absolute paths that the toolchain needs to read.
    pub expose: Vec<String>,
    /// Multiplies each time limit.
    #[serde(deserialize_with = "factor", skip_serializing_if = "Option::is_none")]
    pub time_factor: Option<f64>,
    /// Added to each time limit.
    pub extra_time: Option<Time>,
    /// Added to each memory limit.
    pub extra_memory: Option<Size>,
}

impl LanguageSettings {
    pub fn has_command(&self) -> bool {
        self.compile.is_some() || self.run.is_some()
    }
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ArchiveLimits {
    /// All of one student's files together, unpacked.
    pub max_size: Size,
    /// Files and folders for one student.
    #[serde(deserialize_with = "count")]
    pub max_entries: usize,
    /// Archives inside archives.
    #[serde(deserialize_with = "count")]
    pub max_nesting: usize,
    /// No setting: it follows from the problems.
    #[serde(skip)]
    pub kept_files: KeptFiles,
}

/// Which of a student's files are kept beside the sources.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum KeptFiles {
    /// Those that a program may read.
    #[default]
    Data,
    /// Also those that only a shell line may use, such as a Makefile.
    DataAndProjectFiles,
}

impl Default for ArchiveLimits {
    fn default() -> Self {
        Self {
            max_size: Size::mib(256),
            max_entries: 10_000,
            max_nesting: 3,
            kept_files: KeptFiles::default(),
        }
    }
}

impl ProblemSettings {
    /// Fills in what the problem leaves unsaid. Titles, aliases, solutions and generated tests belong to one problem,
    /// and are not inherited.
    pub fn or(mut self, defaults: &Self) -> Self {
        // The three tolerances are inherited together or not at all.
        if !self.has_tolerance() {
            self.tolerance = defaults.tolerance;
            self.absolute_tolerance = defaults.absolute_tolerance;
            self.relative_tolerance = defaults.relative_tolerance;
        }
        let mut groups = defaults.groups.clone();
        groups.extend(self.groups);
        let mut flags = defaults.flags.clone();
        flags.extend(self.flags);
        let mut rubric = defaults.rubric.clone();
        rubric.extend(self.rubric);
        Self {
            time_limit: self.time_limit.or(defaults.time_limit),
            memory_limit: self.memory_limit.or(defaults.memory_limit),
            output_limit: self.output_limit.or(defaults.output_limit),
            source_limit: self.source_limit.or(defaults.source_limit),
            helper_time_limit: self.helper_time_limit.or(defaults.helper_time_limit),
            allowances: self.allowances.or(defaults.allowances),
            points: self.points.or(defaults.points),
            compare: self.compare.or(defaults.compare),
            ignore_case: self.ignore_case.or(defaults.ignore_case),
            ignore_ascii_case: self.ignore_ascii_case.or(defaults.ignore_ascii_case),
            skip_bom: self.skip_bom.or(defaults.skip_bom),
            input_file: self.input_file.or(defaults.input_file.clone()),
            output_file: self.output_file.or(defaults.output_file.clone()),
            languages: self.languages.or(defaults.languages.clone()),
            submit: self.submit.or(defaults.submit.clone()),
            entry: self.entry.or(defaults.entry.clone()),
            files: self.files.or(defaults.files.clone()),
            encoding: self.encoding.or(defaults.encoding),
            exit_code: self.exit_code.or(defaults.exit_code.clone()),
            suite: self.suite.or(&defaults.suite),
            stop_after_timeouts: self.stop_after_timeouts.or(defaults.stop_after_timeouts),
            export_include: self.export_include.or(defaults.export_include),
            raw_tests: self.raw_tests.or(defaults.raw_tests),
            reference: self.reference.or(defaults.reference.clone()),
            convention: self.convention.or(defaults.convention),
            part_scores: self.part_scores.or(defaults.part_scores),
            checker_args: self.checker_args.or(defaults.checker_args.clone()),
            validator_args: self.validator_args.or(defaults.validator_args.clone()),
            groups,
            flags,
            rubric,
            checks: self.checks.or(&defaults.checks),
            ..self
        }
    }

    pub fn hand_in_rules(&self) -> HandInRules {
        HandInRules {
            languages: self.languages.clone().unwrap_or_default().0,
            submit: self.submit.clone().unwrap_or_default().0,
            // An empty one takes back the course's.
            entry: self.entry.clone().filter(|entry| !entry.is_empty()),
            encoding: self.encoding,
            author: Author::Student,
        }
    }

    /// An item without points takes back the course's.
    pub fn rubric_items(&self) -> Vec<RubricItem> {
        let mut items = Vec::new();
        for (name, item) in &self.rubric {
            if item.points > 0.0 {
                items.push(RubricItem {
                    name: name.clone(),
                    max_score: Number::points(item.points),
                    description: item.description.clone(),
                });
            }
        }
        items
    }

    fn has_tolerance(&self) -> bool {
        self.tolerance.is_some()
            || self.absolute_tolerance.is_some()
            || self.relative_tolerance.is_some()
    }
}
