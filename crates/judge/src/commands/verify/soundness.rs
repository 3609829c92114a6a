//! The checks on a problem's tests and helpers, as opposed to its solutions.

use std::collections::HashMap;
use std::fs::File;

use futures_util::{StreamExt, stream};

use crate::authoring_tools::{AuthoringTools, ENCODING_REMEDY, content_hash};
use judge_engine::Exam;
use judge_engine::compare::{Rereadable, TestFile};
use judge_model::error::{Blame, Error, FileContext, Result};
use judge_model::problem::Test;
use judge_model::text::list;
use judge_model::verdict::Verdict;

/// The checks that repeat runs look at so many tests, spread over the whole set.
const SPOT_CHECKS: usize = 6;
const GARBAGE: &[u8] = b"lorem -7 1e999 \xff\x00 ipsum\n\n?\n";

#[derive(Default)]
pub struct Findings {
    pub faults: Vec<Error>,
    pub warnings: Vec<String>,
}

pub async fn examine(tools: AuthoringTools<'_>, exam: &Exam) -> Findings {
    let problem = tools.problem;
    let lacks = [
        (
            problem.statement.is_none(),
            "there is no statement; write statement.md",
        ),
        (
            problem.samples().next().is_none(),
            "there is no sample; students see only the tests in tests/sample",
        ),
        (
            problem.reference.is_none(),
            "nothing vouches for the answers; put a solution in solutions/accepted",
        ),
    ];
    let warnings = lacks
        .into_iter()
        .filter(|(lacking, _)| *lacking)
        .map(|(_, text)| text.to_owned())
        .collect();
    let mut findings = Findings {
        faults: Vec::new(),
        warnings,
    };
    for test in &problem.tests {
        findings.faults.extend(
            tools
                .outdated(test)
                .map_or_else(Some, |reason| reason.map(Error::check)),
        );
    }
    let validate = async |test: &Test| match tools.objection(test).await {
        Ok(reason) => reason.map(|reason| {
            Error::check(format!(
                "the validator rejects the test {}: {reason}",
                test.name
            ))
        }),
        Err(error) => Some(error),
    };
    let objections: Vec<_> = stream::iter(&problem.tests)
        .map(validate)
        .buffered(tools.engine.jobs())
        .collect()
        .await;
    findings.faults.extend(objections.into_iter().flatten());
    let spots: Vec<&Test> = problem
        .tests
        .iter()
        .step_by(problem.tests.len().div_ceil(SPOT_CHECKS))
        .collect();
    let done = [
        encodings(tools, &mut findings),
        duplicates(tools, &mut findings),
        steadiness(tools, &spots, &mut findings).await,
        checker(tools, exam, &spots, &mut findings).await,
    ];
    findings
        .faults
        .extend(done.into_iter().filter_map(Result::err));
    findings
}

fn encodings(tools: AuthoringTools<'_>, findings: &mut Findings) -> Result<()> {
    let mut legacy = Vec::new();
    for path in tools
        .problem
        .tests
        .iter()
        .flat_map(|test| [&test.input].into_iter().chain(&test.answer))
    {
        legacy.extend(
            tools
                .is_in_legacy_encoding(path)?
                .then(|| path.display().to_string()),
        );
    }
    if !legacy.is_empty() {
        let verb = if legacy.len() == 1 { "is" } else { "are" };
        findings.warnings.push(format!(
            "{} {verb} not UTF-8, so {ENCODING_REMEDY}",
            list(legacy, 8)
        ));
    }
    Ok(())
}

fn duplicates(tools: AuthoringTools<'_>, findings: &mut Findings) -> Result<()> {
    let (mut first, mut twins) = (HashMap::new(), Vec::new());
    for test in &tools.problem.tests {
        // A link is how a package shares one test among its groups.
        let original = *first
            .entry(content_hash(&test.input, tools.problem.raw_tests)?)
            .or_insert(test);
        if original.name != test.name
            && original.input.canonicalize().ok() != test.input.canonicalize().ok()
        {
            twins.push(format!("{} = {}", test.name, original.name));
        }
    }
    findings
        .warnings
        .extend((!twins.is_empty()).then(|| format!("duplicate tests: {}", list(twins, 5))));
    Ok(())
}

async fn steadiness(
    tools: AuthoringTools<'_>,
    tests: &[&Test],
    findings: &mut Findings,
) -> Result<()> {
    for test in tests.iter().filter(|_| {
        tools.problem.reference.is_some()
            && tools.problem.interactor.is_none()
            && tools.problem.included.is_empty()
    }) {
        // A reference that fails is reported with the solutions.
        let (Ok(first), Ok(second)) = tokio::join!(tools.solve(test), tools.solve(test)) else {
            break;
        };
        let hash = |file: File| {
            Ok(blake3::Hasher::new()
                .update_reader(file.read_from(0)?)?
                .finalize())
        };
        if hash(first)
            .and_then(|first| std::io::Result::Ok(first != hash(second)?))
            .reading(&test.input)?
        {
            findings.warnings.push(format!(
                "the reference's output varies between runs, as on {}",
                test.name
            ));
            break;
        }
    }
    Ok(())
}

async fn checker(
    tools: AuthoringTools<'_>,
    exam: &Exam,
    tests: &[&Test],
    findings: &mut Findings,
) -> Result<()> {
    if tools.problem.checkers.is_empty() || tools.problem.interactor.is_some() {
        return Ok(());
    }
    for (what, output) in [("empty", &b""[..]), ("garbage", GARBAGE)] {
        for test in tests {
            let answer = test
                .answer
                .as_ref()
                .and_then(|path| TestFile::open(path, false).ok()?.head(64).ok());
            if output.is_empty()
                && answer.is_some_and(|start| start.trim_ascii().is_empty())
                && !has_only_empty_answers(tests)
            {
                continue;
            }
            findings.warnings.push(
                match tools
                    .engine
                    .check(exam, test, &tools.file_of(output)?)
                    .await
                {
                    Ok(ruling) if ruling.verdict == Verdict::WrongAnswer => continue,
                    Ok(_) => format!("the checker accepts {what} output on {}", test.name),
                    Err(error) if error.blame == Blame::Judge => {
                        format!(
                            "{what} output on {} would go ungraded: {}",
                            test.name, error.message
                        )
                    }
                    Err(error) => return Err(error),
                },
            );
            break;
        }
    }
    Ok(())
}

/// Then the answers are placeholders, and say nothing about what a right output looks like.
fn has_only_empty_answers(tests: &[&Test]) -> bool {
    tests
        .iter()
        .filter_map(|test| test.answer.as_ref()?.metadata().ok())
        .all(|facts| facts.len() <= 1)
}
