//! Gradescope's `results.json`. Of a hidden test it gives the verdict alone, and only once grades are published.

use serde_json::{Value, json};

use crate::evidence;
use crate::terminal::Page;
use judge_model::judgement::{Judgement, TestResult};
use judge_model::problem::Problem;
use judge_model::score::{Combine, Credit, Number};
use judge_model::text::escape_text;
use judge_model::transfer::{AutogradedProblem, AutogradedUpload};
use judge_model::verdict::Verdict;

const UNGRADED: &str =
    "This submission could not be graded, and has no score yet. Please tell your teacher.";
const HIDDEN: &str = "after_published";

/// A score and its maximum.
type Marks = (f64, f64);

pub fn results(graded: &AutogradedUpload) -> Value {
    let mut lines = graded.remarks.clone();
    let mut results =
        json!({ "output_format": "text", "visibility": "visible", "stdout_visibility": "hidden" });
    // With no score anywhere, Gradescope shows a failed run and not a zero.
    match graded.total() {
        Some(total) => {
            results["score"] = json!(Number::points(total));
            results["tests"] = graded.attempts.iter().flat_map(rows).collect();
            lines.extend(graded.attempts.iter().map(summary));
        }
        None => lines.push(UNGRADED.to_owned()),
    }
    results["output"] = json!(escape_text(&lines.join("\n")));
    results
}

fn summary(AutogradedProblem { problem, judgement }: &AutogradedProblem) -> String {
    let text = match judgement {
        None => format!(
            "nothing was handed in; name the file after the problem, such as {}.py",
            problem.id
        ),
        Some(judged) if judged.verdict == Verdict::CompileError => {
            format!(
                "{}\n{}\n{}",
                judged.verdict.in_words(),
                judged.message,
                judged.compiler_messages
            )
        }
        Some(judged) => {
            let samples = || judged.tests.iter().filter(|test| test.sample);
            let passed = samples()
                .filter(|test| test.verdict == Verdict::Accepted)
                .count();
            let repairs: String = judged
                .repairs
                .iter()
                .map(|repair| format!("\n  Repaired: {repair}"))
                .collect();
            format!("{passed} of {} samples passed{repairs}", samples().count())
        }
    };
    format!("{}: {}", problem.title, text.trim_end())
}

fn row(name: String, (score, max): Marks, passed: bool, visibility: &str, output: &str) -> Value {
    let (score, max) = (Number(precise(score)), Number(precise(max)));
    let status = if passed { "passed" } else { "failed" };
    json!({ "name": name, "score": score, "max_score": max, "status": status, "visibility": visibility, "output": output })
}

fn precise(points: f64) -> f64 {
    (points * 1e9).round() / 1e9 + 0.0
}

fn rows(attempt: &AutogradedProblem) -> Vec<Value> {
    let (problem, max) = (&attempt.problem, attempt.problem.max_score());
    let Some(judged) = attempt
        .judgement
        .as_ref()
        .filter(|judged| judged.verdict != Verdict::CompileError)
    else {
        return vec![row(
            problem.title.clone(),
            (0.0, max),
            false,
            "visible",
            &escape_text(&summary(attempt)),
        )];
    };
    let score = judged.score.unwrap_or_default().0;
    let by_test = marks_by_test(problem, judged, score);
    let test_row = |(index, test): (usize, &TestResult)| {
        let marks = by_test.as_ref().map_or((0.0, 0.0), |marks| marks[index]);
        let visibility = if test.sample { "visible" } else { HIDDEN };
        row(
            format!("{}: {}", problem.title, test.name),
            marks,
            test.verdict == Verdict::Accepted,
            visibility,
            &output(test),
        )
    };
    let mut rows: Vec<Value> = judged.tests.iter().enumerate().map(test_row).collect();
    if by_test.is_none() {
        let groups = judged
            .groups
            .iter()
            .map(|group| format!("{}: {} / {}\n", group.name, group.score, group.max_score));
        let (name, passed) = (
            format!("{}: score", problem.title),
            judged.verdict == Verdict::Accepted,
        );
        rows.push(row(
            name,
            (score, max),
            passed,
            HIDDEN,
            &groups.collect::<String>(),
        ));
    }
    rows
}

/// Nothing unless the score is the sum of what each test earned.
fn marks_by_test(problem: &Problem, judged: &Judgement, score: f64) -> Option<Vec<Marks>> {
    let mut marks = vec![(0.0, 0.0); judged.tests.len()];
    for (index, points) in problem.scoring.tests() {
        let earned = match judged.tests.get(index)?.credit {
            Credit::Share(share) => share * points,
            Credit::Points(given) => given,
        };
        marks[index] = (marks[index].0 + earned, marks[index].1 + points);
    }
    let rounding = score - marks.iter().map(|(earned, _)| earned).sum::<f64>();
    let adds_up = problem
        .scoring
        .all()
        .iter()
        .all(|group| group.combine == Combine::Sum || group.max == 0.0);
    // The judge rounds the total to hundredths, and one test takes up the difference.
    if rounding.abs() > 1e-7 {
        marks
            .iter_mut()
            .rfind(|(earned, max)| (0.0..=*max).contains(&(earned + rounding)))?
            .0 += rounding;
    }
    (adds_up && rounding.abs() <= 0.01).then_some(marks)
}

fn output(test: &TestResult) -> String {
    if !test.sample || !test.verdict.is_failure() {
        return format!("{} ({})", test.verdict, test.verdict.in_words());
    }
    let mut page = Page::new(None);
    evidence::failure(&mut page, test);
    anstream::adapter::strip_str(&page.text).to_string()
}
