//! A problem as `list` and `show` present it. Field names are the JSON interface.

pub mod markup;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::checks::{CHECKS_GROUP, Check, CheckRule};
use crate::exit_codes::ExitCodes;
use crate::limits::Limits;
use crate::marks::{RubricItem, points_of_rubric};
use crate::package::{PackageFormat, ProblemPackage};
use crate::problem::{Problem, Test, TestKind};
use crate::score::{Group, Number};
use crate::settings::Words;

#[derive(Clone, Debug, Serialize)]
pub struct ProblemSummary {
    pub id: String,
    pub title: String,
    pub path: String,
    pub format: PackageFormat,
    pub max_score: Number,
    /// Before any language's allowance.
    pub limits: Limits,
    /// `limits` has only a cap for its time; the limit is derived when the problem is first used.
    pub time_limit_derived: bool,
    /// How output is checked, in words.
    pub check: String,
    /// Without the checks. A suite's tests count only once it has been run.
    pub test_count: usize,
    /// The framework, if there is a suite.
    pub suite: Option<String>,
    pub groups: Vec<GroupSummary>,
    /// Its points are part of `max_score` only in the grading of an assignment.
    pub rubric: Vec<RubricItem>,
}

#[derive(Clone, Debug, Serialize)]
pub struct GroupSummary {
    pub name: String,
    pub max_score: Number,
}

#[derive(Debug, Serialize)]
pub struct CheckSummary {
    pub name: &'static str,
    pub max_score: Number,
    pub required: bool,
    /// The names that it bans.
    pub names: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Handout {
    #[serde(flatten)]
    pub summary: ProblemSummary,
    /// Without the teacher's comments.
    pub statement: Option<String>,
    /// The files that programs use in place of standard input and output.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub exit_code: ExitCodes,
    /// Those that are allowed. Without any, all are.
    pub languages: Vec<String>,
    /// Globs for the files to hand in. Without any, all count.
    pub submit: Vec<String>,
    pub entry: Option<String>,
    /// The teacher's flags for this problem, by language.
    pub flags: BTreeMap<String, Words>,
    pub checks: Vec<CheckSummary>,
    /// The names of the teacher's files in every working folder.
    pub files: Vec<String>,
    /// For the languages that get an allowance, by their title.
    #[serde(skip)]
    pub language_limits: Vec<(String, Limits)>,
    pub samples: Vec<Sample>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Sample {
    pub name: String,
    pub input: String,
    pub answer: Option<String>,
    /// The rest of what a case gives and expects.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<SampleDetail>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct SampleDetail {
    pub label: String,
    pub text: String,
}

impl Sample {
    /// An empty input is worth showing only where there is nothing else to show.
    pub fn shows_input(&self) -> bool {
        !self.input.is_empty() || self.details.is_empty()
    }
}

impl From<&Check> for CheckSummary {
    fn from(check: &Check) -> Self {
        Self {
            name: check.rule.name(),
            max_score: Number::points(check.points),
            required: check.is_required,
            names: match &check.rule {
                CheckRule::Banned { names } => names.clone(),
                _ => Vec::new(),
            },
        }
    }
}

impl ProblemSummary {
    /// `problem` is the package's, with its suite's tests and its checks.
    pub fn new(package: &ProblemPackage, problem: &Problem) -> Self {
        let is_known = |test: &&Test| test.kind != TestKind::Check && !test.is_stand_in();
        Self {
            id: problem.id.clone(),
            title: problem.title.clone(),
            path: package.dir.display().to_string(),
            format: package.format,
            max_score: Number::points(problem.max_score()),
            limits: problem.limits,
            time_limit_derived: package.time_rule.is_some(),
            check: describe_check(package),
            test_count: problem.tests.iter().filter(is_known).count(),
            suite: problem
                .suite
                .as_ref()
                .map(|suite| suite.files.framework.clone()),
            groups: groups_with_known_points(package, problem),
            rubric: package.rubric.clone(),
        }
    }

    /// As it stands in the grading of an assignment.
    pub fn with_points_of_rubric(mut self) -> Self {
        self.max_score = Number::points(self.max_score.0 + points_of_rubric(&self.rubric));
        self
    }

    pub fn time_limit(&self) -> String {
        if self.time_limit_derived {
            "derived".to_owned()
        } else {
            self.limits.time.to_string()
        }
    }
}

fn describe_check(package: &ProblemPackage) -> String {
    if package.problem.interactor.is_some() {
        return "interactive".to_owned();
    }
    if !package.problem.checkers.is_empty() {
        return "by a checker".to_owned();
    }
    let comparison = package.blank_test.comparison.to_string();
    let Some(suite) = &package.problem.suite else {
        return comparison;
    };
    let by_suite = match suite.files.command {
        Some(_) => "by unit tests".to_owned(),
        None => format!("by {} tests", suite.files.framework),
    };
    if package.problem.tests.is_empty() {
        return by_suite;
    }
    format!("{comparison}, and {by_suite}")
}

/// Groups that state no points share them by their numbers of tests, which stand-ins do not tell.
fn groups_with_known_points(package: &ProblemPackage, problem: &Problem) -> Vec<GroupSummary> {
    let states_points = |group: &GroupSummary| {
        let settings = package.point_rules.groups.get(&group.name);
        group.name == CHECKS_GROUP || settings.is_some_and(|settings| settings.points.is_some())
    };
    let groups = groups_with_points(&problem.scoring);
    let sharing = groups.iter().filter(|group| !states_points(group));
    if sharing.count() > 1 && problem.tests.iter().any(Test::is_stand_in) {
        return groups.into_iter().filter(states_points).collect();
    }
    groups
}

fn groups_with_points(root: &Group) -> Vec<GroupSummary> {
    let mut summaries = Vec::new();
    for group in root.all() {
        if !group.name.is_empty() && group.max > 0.0 {
            summaries.push(GroupSummary {
                name: group.name.clone(),
                max_score: Number::points(group.max),
            });
        }
    }
    summaries
}
