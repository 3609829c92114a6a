//! Gradescope's `results.json`. All that it says of a judgement comes from `student_view`.
//!
//! Of a hidden test it gives only the verdict and the hint, and only once grades are published.

use judge_model::judgement::TestReason;
use judge_model::problem::Problem;
use judge_model::score::{Combine, Credit, Number};
use judge_model::student_view::{
    FeedbackPolicy, StudentJudgement, StudentTest, StudentView, student_view,
};
use judge_model::text::escape_text;
use judge_model::transfer::AutogradedUpload;
use judge_model::verdict::Verdict;
use serde_json::{Value, json};

use crate::evidence::show_failure_to_student;
use crate::page::Page;
use crate::wording::{
    CHECK_NOT_EARNED, InWords, compile_failure_message, skipped_after_timeouts,
    verdict_of_student_test,
};

const UNGRADED: &str =
    "This submission could not be graded, and has no score yet. Please tell your teacher.";
const VISIBLE: &str = "visible";
const AFTER_PUBLISHED: &str = "after_published";

/// The judge rounds a score to hundredths.
const LARGEST_ROUNDING: f64 = 0.01;
/// A smaller difference is the noise of adding up fractions.
const SMALLEST_ROUNDING: f64 = 1e-7;

/// A problem that has a score.
struct ScoredProblem<'a> {
    problem: &'a Problem,
    /// Nothing if nothing was handed in for it.
    judged: Option<StudentJudgement>,
}

/// One entry in Gradescope's list of tests.
struct GradescopeTest {
    name: String,
    points: EarnedPoints,
    passed: bool,
    visibility: &'static str,
    output: String,
}

#[derive(Clone, Copy, Default)]
struct EarnedPoints {
    earned: f64,
    max: f64,
}

pub fn results(upload: &AutogradedUpload) -> Value {
    let mut lines = upload.remarks.clone();
    let mut scored = Vec::new();
    for graded in &upload.problems {
        let problem = &graded.problem;
        let Some(judgement) = &graded.judgement else {
            let judged = None;
            scored.push(ScoredProblem { problem, judged });
            continue;
        };
        match student_view(judgement, FeedbackPolicy::Verdicts) {
            StudentView::Graded(view) => {
                let judged = Some(view);
                scored.push(ScoredProblem { problem, judged });
            }
            StudentView::Ungraded { unclear_program } => {
                lines.extend(unclear_program.as_ref().map(InWords::in_words));
            }
        }
    }

    let mut results =
        json!({ "output_format": "text", "visibility": VISIBLE, "stdout_visibility": "hidden" });
    if scored.len() == upload.problems.len() {
        let total = scored.iter().map(ScoredProblem::score).sum();
        let tests = scored.iter().flat_map(ScoredProblem::tests);
        results["score"] = json!(Number::points(total));
        results["tests"] = tests.map(GradescopeTest::into_json).collect();
        lines.extend(scored.iter().map(ScoredProblem::summary));
    } else {
        // With no score anywhere, Gradescope shows a failed run and not a zero.
        lines.push(UNGRADED.to_owned());
    }
    results["output"] = json!(escape_text(&lines.join("\n")));
    results
}

impl ScoredProblem<'_> {
    fn score(&self) -> f64 {
        match &self.judged {
            Some(judged) => judged.score.0,
            None => 0.0,
        }
    }

    /// What the student sees at once.
    fn summary(&self) -> String {
        let text = match &self.judged {
            Some(judged) => summarise_judgement(judged),
            None => format!(
                "nothing was handed in; name the file after the problem, such as {}.py",
                self.problem.id
            ),
        };
        format!("{}: {}", self.problem.title, text.trim_end())
    }

    fn tests(&self) -> Vec<GradescopeTest> {
        if let Some(judged) = &self.judged
            && judged.compile_failure.is_none()
        {
            return tests_that_ran(self.problem, judged);
        }
        vec![GradescopeTest {
            name: self.problem.title.clone(),
            points: EarnedPoints {
                earned: 0.0,
                max: self.problem.max_score(),
            },
            passed: false,
            visibility: VISIBLE,
            output: escape_text(&self.summary()),
        }]
    }
}

fn summarise_judgement(judged: &StudentJudgement) -> String {
    if let Some(failure) = &judged.compile_failure {
        return format!(
            "{}\n{}\n{}",
            judged.verdict.in_words(),
            compile_failure_message(failure),
            judged.compiler_messages
        );
    }
    let samples = judged.tests.iter().filter(|test| test.sample);
    let passed = samples
        .clone()
        .filter(|test| test.verdict == Verdict::Accepted);
    let mut text = format!("{} of {} samples passed", passed.count(), samples.count());
    for repair in &judged.repairs {
        text += &format!("\n  Repaired: {}", repair.in_words());
    }
    text
}

/// Each test carries its own points if they add up to the score. Otherwise a last entry carries them all.
fn tests_that_ran(problem: &Problem, judged: &StudentJudgement) -> Vec<GradescopeTest> {
    let mut entries = Vec::new();
    for test in &judged.tests {
        entries.push(GradescopeTest {
            name: format!("{}: {}", problem.title, test.name),
            points: EarnedPoints::default(),
            passed: test.verdict == Verdict::Accepted,
            visibility: if test.sample || is_open_finding(test) {
                VISIBLE
            } else {
                AFTER_PUBLISHED
            },
            output: describe_test(test),
        });
    }
    if let Some(points_by_test) = points_by_test(problem, judged) {
        for (entry, points) in entries.iter_mut().zip(points_by_test) {
            entry.points = points;
        }
    } else {
        entries.push(whole_score_entry(problem, judged));
    }
    entries
}

/// Whether it is a failed check that says nothing about a hidden test.
fn is_open_finding(test: &StudentTest) -> bool {
    let reason = test
        .details
        .as_ref()
        .and_then(|details| details.reason.as_ref());
    matches!(reason, Some(TestReason::CheckFailed(check)) if !check.rests_on_hidden_test())
}

fn describe_test(test: &StudentTest) -> String {
    if test.is_unearned_check {
        return format!("{} ({CHECK_NOT_EARNED})", test.verdict);
    }
    if let Some(timeouts) = test.skipped_after_timeouts {
        return format!("{} ({})", test.verdict, skipped_after_timeouts(timeouts));
    }
    if test.details.is_none() && test.hint.is_none() {
        return format!("{} ({})", test.verdict, verdict_of_student_test(test));
    }
    let mut page = Page::default();
    show_failure_to_student(&mut page, test);
    page.without_styles()
}

fn whole_score_entry(problem: &Problem, judged: &StudentJudgement) -> GradescopeTest {
    let mut output = String::new();
    for group in &judged.groups {
        output += &format!("{}: {} / {}\n", group.name, group.score, group.max_score);
    }
    GradescopeTest {
        name: format!("{}: score", problem.title),
        points: EarnedPoints {
            earned: judged.score.0,
            max: problem.max_score(),
        },
        passed: judged.verdict == Verdict::Accepted,
        visibility: AFTER_PUBLISHED,
        output,
    }
}

/// What each test earned and is worth, if the score is the sum of what the tests earned.
fn points_by_test(problem: &Problem, judged: &StudentJudgement) -> Option<Vec<EarnedPoints>> {
    for group in problem.scoring.all() {
        if group.combine != Combine::Sum && group.max != 0.0 {
            return None;
        }
    }
    let mut by_test = vec![EarnedPoints::default(); judged.tests.len()];
    for (index, max) in problem.scoring.tests() {
        let earned = match judged.tests.get(index)?.credit {
            Credit::Share(share) => share * max,
            Credit::Points(given) => given,
        };
        by_test[index].earned += earned;
        by_test[index].max += max;
    }
    let sum: f64 = by_test.iter().map(|points| points.earned).sum();
    let rounding = judged.score.0 - sum;
    if rounding.abs() > LARGEST_ROUNDING {
        return None;
    }
    if rounding.abs() > SMALLEST_ROUNDING {
        // The last test that has room for it takes up the difference.
        let points = by_test
            .iter_mut()
            .rfind(|points| (0.0..=points.max).contains(&(points.earned + rounding)))?;
        points.earned += rounding;
    }
    Some(by_test)
}

impl GradescopeTest {
    fn into_json(self) -> Value {
        json!({
            "name": self.name,
            "score": to_nine_decimals(self.points.earned),
            "max_score": to_nine_decimals(self.points.max),
            "status": if self.passed { "passed" } else { "failed" },
            "visibility": self.visibility,
            "output": self.output,
        })
    }
}

fn to_nine_decimals(points: f64) -> Number {
    // Adding zero turns -0 into 0.
    Number((points * 1e9).round() / 1e9 + 0.0)
}
