//! Tries a package's solutions on the imported problem, and files each under the label that it earns.

use toml_edit::value;

use crate::commands::export::has_referee;
use crate::commands::export::native::{Native, number, section};
use crate::commands::export::programs::{self, copy_solution, telling_name};
use crate::course_engine::CourseEngine;
use crate::prepared_problem::PreparedProblem;
use judge_engine::read_program;
use judge_model::error::{Error, Result};
use judge_model::judgement::Judgement;
use judge_model::package::{ExpectedScore, ProblemPackage, Solution};
use judge_model::verdict::Verdict;
use judge_report::wording::judgement_message;
use judge_report::wording::test_message;

const VERIFY_FIRST: &str = "`judge verify` on the package shows whether the fault is its own";

/// Returns notes. It fails if the accepted solutions show that the problem would grade wrongly.
pub async fn add(
    native: &mut Native,
    engine: &CourseEngine,
    package: &ProblemPackage,
    exam: &PreparedProblem,
) -> Result<Vec<String>> {
    let (mut taken, mut notes, mut first_doubt) = (Vec::new(), Vec::new(), None);
    for solution in package.reference_and_solutions() {
        let mut leave_out =
            |why: &str| notes.push(format!("left out the solution {}: {why}", solution.name));
        if read_program(&solution.program)
            .and_then(|loaded| engine.first_plan(&loaded).map(drop))
            .is_err()
        {
            leave_out("it is in no language that we run");
            continue;
        }
        let judged = programs::judge(engine, exam, &solution).await?;
        if let Some(test) = judged
            .first_failure()
            .filter(|_| solution.expectation.is_accepted())
        {
            let message = format!(
                "the solution {} gets {} on {}: {}",
                solution.name,
                test.verdict,
                test.name,
                test_message(test)
            );
            match test.verdict {
                Verdict::JudgeError => return Err(Error::judge(message).help(VERIFY_FIRST)),
                Verdict::WrongAnswer | Verdict::Partial => {
                    return Err(Error::check(message).help(VERIFY_FIRST));
                }
                // A slower machine or another runtime explains these, so long as some other solution passes.
                _ => first_doubt = first_doubt.or(Some(message)),
            }
        }
        let (label, score) = match earned_label(&judged, &solution) {
            Ok(earned) => earned,
            Err(why) => {
                leave_out(&why);
                continue;
            }
        };
        if label == "rejected" && solution.expectation.label != label {
            notes.push(format!(
                "the solution {} is now labelled rejected, the nearest that it earns",
                solution.name
            ));
        }
        let (folder, name) = (
            format!("solutions/{label}"),
            telling_name(engine, &solution.program),
        );
        let path = copy_solution(
            &mut native.tree,
            (&folder, &name),
            &mut taken,
            (engine, package),
            &solution.program,
        )?;
        if let Some(score) = score {
            section(
                &mut native.settings,
                "solutions",
                path.trim_start_matches("solutions/"),
            )["score"] = number(score);
        }
        let is_reference = package.reference.as_ref() == Some(&solution.program);
        if label == "accepted" && (is_reference || !native.settings.contains_key("reference")) {
            native.settings["reference"] = value(path);
        }
    }
    if !native.settings.contains_key("reference") {
        if let Some(doubt) = first_doubt {
            return Err(Error::check(doubt).help(VERIFY_FIRST));
        } else if has_referee(package) {
            notes.push(
                "no accepted solution runs here, so nothing shows that the problem judges rightly"
                    .to_owned(),
            );
        }
    }
    Ok(notes)
}

/// With the score to state for it. The error says why it has no label.
fn earned_label(
    judged: &Judgement,
    solution: &Solution,
) -> Result<(&'static str, Option<f64>), String> {
    let expected = &solution.expectation;
    let score = judged.score.map(|score| score.0);
    let is_part = score.is_some_and(|score| score > 0.0 && score < judged.max_score.0);
    let stated = score.filter(|&score| expected.score == ExpectedScore::Between(score, score));
    match judged.verdict {
        Verdict::CompileError => Err("it does not compile here".to_owned()),
        Verdict::JudgeError => Err(format!(
            "it cannot be tried here ({})",
            judgement_message(judged)
        )),
        _ if is_part && expected.required.is_empty() && expected.score != ExpectedScore::Any => {
            Ok(("partial", stated))
        }
        Verdict::Accepted if expected.is_accepted() => Ok(("accepted", stated)),
        Verdict::Accepted => {
            Err("it passes every test here, but its author does not vouch for it".to_owned())
        }
        verdict if expected.is_accepted() => {
            Err(format!("it is labelled accepted, but gets {verdict} here"))
        }
        _ => Ok((failure_label(judged), stated)),
    }
}

fn failure_label(judged: &Judgement) -> &'static str {
    let label = |verdict| match verdict {
        Verdict::WrongAnswer | Verdict::Partial => "wrong-answer",
        Verdict::TimeLimit => "time-limit",
        Verdict::MemoryLimit => "memory-limit",
        Verdict::OutputLimit => "output-limit",
        Verdict::RuntimeError => "runtime-error",
        _ => "rejected",
    };
    let mut failures = judged.tests.iter().filter(|test| test.verdict.is_failure());
    if failures.all(|test| label(test.verdict) == label(judged.verdict)) {
        label(judged.verdict)
    } else {
        "rejected"
    }
}
