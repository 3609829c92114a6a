//! Lists a suite's tests: those that the reference passes or, without one, those that the framework finds on the starter.

use std::path::Path;

use globset::Glob;
use judge_model::error::{Error, Result};
use judge_model::fault::Fault;
use judge_model::judgement::TestResult;
use judge_model::package::ProblemPackage;
use judge_model::problem::{Test, TestKind};
use judge_model::submission::file_name;
use judge_model::suite::{
    ListedBuild, ListedTest, MOST_TESTS, SAMPLE_GROUP, Suite, SuiteFailure, SuiteTest,
};
use judge_model::text::{count, escape_line, list};
use judge_model::verdict::Verdict;
use judge_report::wording::{InWords, test_message};

use crate::course_engine::CourseEngine;

const MOST_NAMED_TESTS: usize = 3;

/// What the suite was run on.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Reference,
    Starter,
    Nothing,
}

/// Also completes the package's `Suite`, and adds to its warnings. An error is the problem's, and a fault this machine's.
pub async fn list_tests(
    engine: &CourseEngine,
    package: &mut ProblemPackage,
) -> Result<Result<Vec<Test>, Fault>> {
    let Some(mut suite) = package.problem.suite.clone() else {
        return Ok(Ok(Vec::new()));
    };
    if !suite.listed.is_empty() {
        return Ok(Ok(suite.listed.iter().map(listed_sample).collect()));
    }
    let (subject, program) = match (&package.reference, &package.starter) {
        (Some(reference), _) => (Subject::Reference, Some(reference)),
        (None, Some(starter)) => (Subject::Starter, Some(starter)),
        (None, None) => (Subject::Nothing, None),
    };
    let listing = match engine.list_suite_tests(&package.problem, program).await {
        Ok(listing) => listing,
        Err(fault) => return Ok(Err(fault)),
    };
    if listing.builds.is_empty() {
        return Err(Error::in_file(
            &suite.files.folder,
            format!("no file here holds tests for {}", suite.files.framework),
        )
        .help("add the test files, or correct `framework` under [suite] in problem.toml"));
    }
    let mut tests = Vec::new();
    let mut skipped = Vec::new();
    for (index, build) in listing.builds.iter().enumerate() {
        check_build(build, subject)?;
        for result in &build.tests {
            if SuiteFailure::of(result) == Some(&SuiteFailure::Skipped) {
                skipped.push(escape_line(&result.name));
            } else {
                tests.push(test_of(result, index, build, &suite));
            }
        }
    }
    check_groups_have_tests(&listing.builds, &tests)?;
    package.warnings.extend(warning_of_skipped(&skipped));
    check_globs_match(package, &suite, &tests)?;
    (suite.listed_on, suite.interface) = (Some(listing.files_hash), listing.interface);

    package.problem.suite = Some(suite);
    Ok(Ok(tests))
}

fn listed_sample(listed: &ListedTest) -> Test {
    Test {
        name: listed.name.clone(),
        kind: TestKind::Suite,
        sample: true,
        hint: listed.hint.clone(),
        suite_test: Some(SuiteTest {
            build: listed.build,
            id: listed.id.clone(),
        }),
        ..Test::default()
    }
}

fn test_of(result: &TestResult, index: usize, build: &ListedBuild, suite: &Suite) -> Test {
    let mut test = Test {
        name: result.name.clone(),
        kind: TestKind::Suite,
        sample: result.sample,
        suite_test: Some(SuiteTest {
            build: index,
            id: result.name[build.name_start.len()..].to_owned(),
        }),
        ..Test::default()
    };
    test.weight = best_fit(&suite.weights, &test).copied();
    test.hint = best_fit(&suite.hints, &test).cloned();
    test
}

/// The value of the longest glob that fits the test.
fn best_fit<'a, Value>(by_glob: &'a [(String, Value)], test: &Test) -> Option<&'a Value> {
    let fitting = by_glob.iter().filter(|(glob, _)| fits(glob, test));
    let (_, value) = fitting.max_by_key(|(glob, _)| glob.len())?;
    Some(value)
}

/// A glob is for the whole name, for the framework's id, or for the id's last part. Ids often have brackets, so a glob
/// also fits as it is written.
fn fits(glob: &str, test: &Test) -> bool {
    let id = test.suite_test.as_ref().map_or("", |own| &own.id);
    let before_parameters = id.split(['[', '(']).next().unwrap_or(id);
    let last_part = &id[before_parameters
        .rfind([':', '#', '.'])
        .map_or(0, |mark| mark + 1)..];
    let names = [&test.name, id, last_part, last_part.trim_end_matches("()")];
    let literal_brackets = glob.replace('[', "\\[").replace(']', "\\]");
    let globs = [glob, &literal_brackets]
        .map(Glob::new)
        .into_iter()
        .flatten();
    globs
        .map(|glob| glob.compile_matcher())
        .any(|matcher| names.iter().any(|name| matcher.is_match(name)))
}

/// A weight that fits nothing is a slip, which would change every grade.
fn check_globs_match(package: &ProblemPackage, suite: &Suite, tests: &[Test]) -> Result<()> {
    let weights = suite.weights.iter().map(|(glob, _)| glob);
    for glob in weights.chain(suite.hints.iter().map(|(glob, _)| glob)) {
        if !tests.iter().any(|test| fits(glob, test)) {
            let file = package.dir.join("problem.toml");
            let names = list(
                tests.iter().map(|test| escape_line(&test.name)),
                MOST_NAMED_TESTS,
            );
            let error = judge_course::error_at_word(
                &file,
                glob,
                format!("`{glob}` fits no test of the suite"),
            );
            return Err(error.help(format!("correct it or remove it; the tests are {names}")));
        }
    }
    Ok(())
}

fn check_build(build: &ListedBuild, subject: Subject) -> Result<()> {
    if let Some(error) = &build.compile_error {
        let message = format!(
            "with {}, the suite {}",
            subject.in_words(),
            error.in_words()
        );
        return Err(error_in(build, &error.messages, message).help(subject.remedy(build)));
    }
    if build.tests.len() > MOST_TESTS {
        let message = format!("the group has more than {MOST_TESTS} tests");
        return Err(error_in(build, "", message).help("split it into several groups"));
    }
    let has_failed = |result: &&TestResult| {
        result.verdict != Verdict::Accepted
            && SuiteFailure::of(result) != Some(&SuiteFailure::Skipped)
    };
    let failed: Vec<&TestResult> = build.tests.iter().filter(has_failed).collect();
    let (what, result) = match (&build.trouble, failed.first()) {
        (Some(trouble), _) => ("the suite".to_owned(), trouble),
        (_, Some(&first)) if subject == Subject::Reference => (
            list(
                failed.iter().map(|result| escape_line(&result.name)),
                MOST_NAMED_TESTS,
            ),
            first,
        ),
        _ => return Ok(()),
    };
    let mut words = test_message(result);
    for line in result
        .evidence
        .iter()
        .flat_map(|evidence| &evidence.stderr.lines)
    {
        words += &format!("\n{line}");
    }
    let message = format!("{} fails {what}: {words}", subject.in_words());
    Err(error_in(build, &words, message).help(subject.remedy(build)))
}

/// An error at the first place in one of the build's files that `words` give, or else in its first test file.
fn error_in(build: &ListedBuild, words: &str, message: String) -> Error {
    let places = words.split(|letter: char| letter.is_whitespace() || "()\"'".contains(letter));
    for place in places {
        let mut parts = place.split(':');
        let (name, line) = (
            parts.next().map(file_name),
            parts.next().and_then(|line| line.parse().ok()),
        );
        let file = build
            .files
            .iter()
            .find(|(path, _)| Some(file_name(path)) == name);
        if let (Some((_, file)), Some(line)) = (file, line) {
            return Error::check(Error::at_line(file, line, message).message);
        }
    }
    let first_file = build
        .files
        .first()
        .map_or(Path::new("suite"), |(_, file)| file);
    Error::check(Error::in_file(first_file, message).message)
}

fn check_groups_have_tests(builds: &[ListedBuild], tests: &[Test]) -> Result<()> {
    for build in builds {
        let group = format!("{}/", build.group);
        if tests.iter().any(|test| test.name.starts_with(&group)) {
            continue;
        }
        let help = match build.tests.len() {
            0 => {
                "name the tests as the framework expects, or correct `framework` under [suite] in problem.toml"
            }
            _ => {
                "all are skipped or disabled; enable them, or set run-disabled = true under [suite] in problem.toml"
            }
        };
        return Err(error_in(
            build,
            "",
            format!("the group `{}` has no tests", build.group),
        )
        .help(help));
    }
    Ok(())
}

fn warning_of_skipped(names: &[String]) -> Option<String> {
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "the suite skips {}, which will not count: {}; run-disabled = true under [suite] runs disabled ones",
        count(names.len(), "test"),
        list(names, MOST_NAMED_TESTS)
    ))
}

impl Subject {
    fn in_words(self) -> &'static str {
        match self {
            Self::Reference => "the reference",
            Self::Starter => "the starter",
            Self::Nothing => "an empty submission",
        }
    }

    fn remedy(self, build: &ListedBuild) -> String {
        let remedy = match self {
            Self::Reference => {
                "correct the reference or the test, or raise the limit that it has passed"
            }
            Self::Starter => {
                "put a solution in solutions/accepted, or give the starter all that the tests use"
            }
            Self::Nothing => {
                "put a solution in solutions/accepted; its run tells which tests there are"
            }
        };
        if build.group != SAMPLE_GROUP {
            return remedy.to_owned();
        }
        format!("{remedy}. Sample tests see only suite/sample/, include/ and `libraries`")
    }
}
