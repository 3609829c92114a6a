//! JUnit XML in the form that GitLab, Jenkins and GitHub reporters all read: names are unique, and each reason is
//! given both as an attribute and as text.

use std::io::{self, Write};
use std::time::Duration;

use judge_model::grades::{Grade, GradeStatus, Grades, StudentGrades};
use judge_model::judgement::{Judgement, TestResult};
use judge_model::text::{escape_line, escape_text};
use judge_model::verdict::Verdict;
use judge_model::verification::{Verification, VerificationStatus};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::evidence::{show_evidence, show_teachers_hint};
use crate::page::Page;
use crate::wording::{InWords, judgement_message, shortfall_message, test_message, words_or_empty};

/// One suite, with a case for each test. A failed build has a case of its own.
pub fn write_judgement(out: &mut dyn Write, judgement: &Judgement) -> io::Result<()> {
    let mut cases = Vec::new();
    if judgement.build_error.is_some() || judgement.doubt.is_some() {
        let message = judgement_message(judgement);
        let status = verdict_status(judgement.verdict, &message, judgement.compiler_messages());
        cases.push(test_case("build", status, 0.0));
    }
    for test in &judgement.tests {
        let status = verdict_status(test.verdict, &test_message(test), &evidence_text(test));
        cases.push(test_case(&test.name, status, test.wall_ms));
    }
    let suite = test_suite(&judgement.problem, cases);
    write_report(out, "judge run", [suite])
}

/// A suite for each student, with a case for each problem and each unmatched file.
pub fn write_grades(out: &mut dyn Write, grades: &Grades) -> io::Result<()> {
    let suites = grades.students.iter().map(student_suite);
    write_report(out, "judge grade", suites)
}

fn student_suite(student: &StudentGrades) -> TestSuite {
    let mut cases = Vec::new();
    for grade in &student.problems {
        let wall_ms = total_wall_ms(grade.tests());
        cases.push(test_case(&grade.problem, grade_status(grade), wall_ms));
    }
    for unmatched in &student.unmatched {
        let status = verdict_status(Verdict::JudgeError, &unmatched.reason.in_words(), "");
        cases.push(test_case(&unmatched.file, status, 0.0));
    }
    test_suite(&student.id, cases)
}

fn grade_status(grade: &Grade) -> TestCaseStatus {
    match (grade.status, &grade.judgement) {
        (GradeStatus::Ungraded, _) => {
            let reason = words_or_empty(grade.reason.as_ref());
            verdict_status(Verdict::JudgeError, &reason, "")
        }
        (GradeStatus::Missing, _) => verdict_status(Verdict::Skipped, "nothing was handed in", ""),
        (GradeStatus::Graded, Some(judgement)) => judged_grade_status(grade, judgement),
        // Nothing was judged, so the score comes from an override.
        (GradeStatus::Graded, None) => TestCaseStatus::success(),
    }
}

fn judged_grade_status(grade: &Grade, judgement: &Judgement) -> TestCaseStatus {
    let score = grade.score.unwrap_or_default();
    let mut message = format!("{score} / {}: ", grade.max_score);
    let mut details = String::new();
    if let Some(test) = judgement.first_failure() {
        message += &format!("{} on {}: {}", test.verdict, test.name, test_message(test));
        details += &evidence_text(test);
    } else {
        message += &judgement_message(judgement);
    }
    details += judgement.compiler_messages();
    verdict_status(judgement.verdict, &message, &details)
}

/// A suite for each problem, with a case for the problem itself and one for each solution.
pub fn write_verifications(out: &mut dyn Write, problems: &[Verification]) -> io::Result<()> {
    write_report(out, "judge verify", problems.iter().map(problem_suite))
}

fn problem_suite(problem: &Verification) -> TestSuite {
    let mut cases = vec![case_for_problem_itself(problem)];
    for solution in &problem.solutions {
        let message = shortfall_message(solution).unwrap_or_default();
        let status = verification_status(solution.status, &message);
        let wall_ms = total_wall_ms(&solution.judgement.tests);
        cases.push(test_case(&solution.name, status, wall_ms));
    }
    test_suite(&problem.id, cases)
}

fn case_for_problem_itself(problem: &Verification) -> TestCase {
    let complaints = [problem.errors.as_slice(), problem.unchecked.as_slice()].concat();
    let status = verification_status(problem.own_status(), &complaints.join("\n"));
    let mut case = test_case("problem", status, 0.0);
    let mut remarks = problem.warnings.clone();
    remarks.extend(problem.mutants.iter().flat_map(crate::mutants::plain_lines));
    if !remarks.is_empty() {
        case.set_system_out(escape_text(&remarks.join("\n")));
    }
    case
}

fn verification_status(status: VerificationStatus, message: &str) -> TestCaseStatus {
    match status {
        VerificationStatus::Verified => TestCaseStatus::success(),
        VerificationStatus::Incomplete => verdict_status(Verdict::JudgeError, message, ""),
        VerificationStatus::Failed => {
            let failure = TestCaseStatus::non_success(NonSuccessKind::Failure);
            described(failure, "verification", &escape_text(message), "")
        }
    }
}

/// With an empty `message`, the verdict's own words serve.
fn verdict_status(verdict: Verdict, message: &str, details: &str) -> TestCaseStatus {
    let status = match verdict {
        Verdict::Accepted => return TestCaseStatus::success(),
        Verdict::Skipped => TestCaseStatus::skipped(),
        Verdict::JudgeError => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let message = if message.is_empty() {
        verdict.in_words().to_owned()
    } else {
        escape_text(message)
    };
    described(status, &verdict.to_string(), &message, details)
}

fn described(
    mut status: TestCaseStatus,
    kind: &str,
    message: &str,
    details: &str,
) -> TestCaseStatus {
    status.set_type(kind);
    status.set_description(format!("{message}\n{details}").trim_end());
    status.set_message(message);
    status
}

fn evidence_text(test: &TestResult) -> String {
    let mut page = Page::default();
    if let Some(evidence) = &test.evidence {
        show_evidence(&mut page, evidence);
    }
    show_teachers_hint(&mut page, test.hint.as_deref());
    page.without_styles()
}

fn total_wall_ms(tests: &[TestResult]) -> f64 {
    let mut total = 0.0;
    for test in tests {
        total += test.wall_ms;
    }
    total
}

fn test_case(name: &str, status: TestCaseStatus, wall_ms: f64) -> TestCase {
    let mut case = TestCase::new(escape_line(name), status);
    case.set_time(Duration::from_secs_f64(wall_ms / 1000.0));
    case
}

/// The suite's name is also the class name of each of its cases.
fn test_suite(name: &str, cases: Vec<TestCase>) -> TestSuite {
    let name = escape_line(name);
    let mut suite = TestSuite::new(&name);
    let mut total_time = Duration::ZERO;
    for mut case in cases {
        total_time += case.time.unwrap_or_default();
        case.set_classname(&name);
        suite.add_test_case(case);
    }
    suite.set_time(total_time);
    suite
}

fn write_report(
    out: &mut dyn Write,
    name: &str,
    suites: impl IntoIterator<Item = TestSuite>,
) -> io::Result<()> {
    let mut report = Report::new(name);
    report.add_test_suites(suites);
    report.serialize(out).map_err(io::Error::other)
}
