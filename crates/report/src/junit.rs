//! JUnit XML in the form that GitLab, Jenkins and GitHub reporters all read: unique names, and each reason given
//! both as an attribute and as text.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::evidence;
use crate::terminal::Page;
use crate::wording::{InWords, judgement_message, shortfall_message, test_message, words_or_empty};
use judge_model::grades::{self, Grades};
use judge_model::judgement::{Judgement, TestResult};
use judge_model::text::{escape_line, escape_text};
use judge_model::verdict::Verdict;
use judge_model::verification::{Verification, VerificationStatus};

fn case(class: &str, name: &str, status: TestCaseStatus, milliseconds: f64) -> TestCase {
    let mut case = TestCase::new(escape_line(name), status);
    case.set_classname(escape_line(class))
        .set_time(Duration::from_secs_f64(milliseconds / 1000.0));
    case
}

fn status(verdict: Verdict, message: &str, details: &str) -> TestCaseStatus {
    let mut status = match verdict {
        Verdict::Accepted => return TestCaseStatus::success(),
        Verdict::Skipped => TestCaseStatus::skipped(),
        Verdict::JudgeError => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let message = escape_text(if message.is_empty() {
        verdict.in_words()
    } else {
        message
    });
    status
        .set_type(verdict.to_string())
        .set_description(format!("{message}\n{details}").trim_end())
        .set_message(message);
    status
}

fn details(test: Option<&TestResult>) -> String {
    let mut page = Page::new(None);
    test.and_then(|test| test.evidence.as_ref())
        .into_iter()
        .for_each(|found| evidence::evidence(&mut page, found));
    anstream::adapter::strip_str(&page.text).to_string()
}

fn write(
    out: &mut dyn Write,
    name: &str,
    suites: impl Iterator<Item = (String, Vec<TestCase>)>,
) -> io::Result<()> {
    let mut report = Report::new(name);
    for (name, cases) in suites {
        let mut suite = TestSuite::new(escape_line(name));
        suite
            .set_time(cases.iter().filter_map(|case| case.time).sum())
            .add_test_cases(cases);
        report.add_test_suite(suite);
    }
    report.serialize(out).map_err(io::Error::other)
}

pub fn judgement(out: &mut dyn Write, judgement: &Judgement) -> io::Result<()> {
    let class = &judgement.problem;
    let mut cases = Vec::new();
    if judgement.first_failure().is_none() && judgement.verdict != Verdict::Accepted {
        cases.push(case(
            class,
            "build",
            status(
                judgement.verdict,
                &judgement_message(judgement),
                judgement.compiler_messages(),
            ),
            0.0,
        ));
    }
    let tests = judgement.tests.iter();
    cases.extend(tests.map(|test| {
        case(
            class,
            &test.name,
            status(test.verdict, &test_message(test), &details(Some(test))),
            test.wall_ms,
        )
    }));
    write(out, "judge run", [(class.clone(), cases)].into_iter())
}

/// A suite for each student, and a case for each problem.
pub fn grades(out: &mut dyn Write, grades: &Grades) -> io::Result<()> {
    let suites = grades.students.iter().map(|student| {
        let cases = student.problems.iter().map(|grade| {
            let outcome = match (&grade.judgement, grade.status) {
                (_, grades::GradeStatus::Ungraded) => status(
                    Verdict::JudgeError,
                    &words_or_empty(grade.reason.as_ref()),
                    "",
                ),
                (None, grades::GradeStatus::Missing) => {
                    status(Verdict::Skipped, "nothing was handed in", "")
                }
                (None, _) => TestCaseStatus::success(),
                (Some(judgement), _) => {
                    let test = judgement.first_failure();
                    let why = test.map_or(judgement_message(judgement), |test| {
                        format!("{} on {}: {}", test.verdict, test.name, test_message(test))
                    });
                    let message = format!(
                        "{} / {}: {why}",
                        grade.score.unwrap_or_default(),
                        grade.max_score
                    );
                    status(
                        judgement.verdict,
                        &message,
                        &(details(test) + judgement.compiler_messages()),
                    )
                }
            };
            case(
                &student.id,
                &grade.problem,
                outcome,
                grade
                    .judgement
                    .iter()
                    .flat_map(|found| &found.tests)
                    .map(|test| test.wall_ms)
                    .sum::<f64>()
                    .abs(),
            )
        });
        let strays = student.unmatched.iter().map(|stray| {
            case(
                &student.id,
                &stray.file,
                status(Verdict::JudgeError, &stray.reason.in_words(), ""),
                0.0,
            )
        });
        (student.id.clone(), cases.chain(strays).collect())
    });
    write(out, "judge grade", suites)
}

/// A suite for each problem: a case for the problem itself, and one for each solution.
pub fn verifications(out: &mut dyn Write, reports: &[Verification]) -> io::Result<()> {
    let outcome = |found: VerificationStatus, message: &str| match found {
        VerificationStatus::Verified => TestCaseStatus::success(),
        VerificationStatus::Incomplete => status(Verdict::JudgeError, message, ""),
        VerificationStatus::Failed => {
            let mut failure = status(Verdict::WrongAnswer, message, "");
            failure.set_type("verification");
            failure
        }
    };
    let suites = reports.iter().map(|report| {
        let found = match (&report.errors[..], &report.unchecked[..]) {
            ([], []) => VerificationStatus::Verified,
            ([], _) => VerificationStatus::Incomplete,
            _ => VerificationStatus::Failed,
        };
        let mut own = case(
            &report.id,
            "problem",
            outcome(
                found,
                &[&report.errors[..], &report.unchecked[..]]
                    .concat()
                    .join("\n"),
            ),
            0.0,
        );
        if !report.warnings.is_empty() {
            own.set_system_out(escape_text(&report.warnings.join("\n")));
        }
        let solutions = report.solutions.iter().map(|solution| {
            let time = solution
                .judgement
                .tests
                .iter()
                .fold(0.0, |sum, test| sum + test.wall_ms);
            case(
                &report.id,
                &solution.name,
                outcome(
                    solution.status,
                    &shortfall_message(solution).unwrap_or_default(),
                ),
                time,
            )
        });
        (
            report.id.clone(),
            [own].into_iter().chain(solutions).collect(),
        )
    });
    write(out, "judge verify", suites)
}
