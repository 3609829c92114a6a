//! Decides whether an output is right, by comparison or by the problem's checkers.

use std::fs::File;
use std::io;

use crate::compare::{Rereadable, TestFile, compare};
use crate::{Engine, Exam, files, offload};
use judge_model::comparison::Comparison;
use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::evidence::{Evidence, Excerpt};
use judge_model::problem::Test;
use judge_model::score::Credit;
use judge_model::verdict::Verdict;

const SMALL_BYTES: usize = 4096;
/// The hash only groups students' mistakes, which is not worth a second pass over a huge output.
const MOST_HASHED_BYTES: u64 = 16 << 20;
const OUTPUT_LINES: usize = 6;
const OUTPUT_BYTES: usize = 16 * 1024;

pub struct Ruling {
    pub verdict: Verdict,
    pub credit: Credit,
    pub message: String,
    pub evidence: Evidence,
    pub output_hash: Option<Digest>,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: String) -> Self {
        let credit = Credit::Share(if verdict == Verdict::Accepted {
            1.0
        } else {
            0.0
        });
        Self {
            verdict,
            credit,
            message,
            evidence: Evidence::default(),
            output_hash: None,
        }
    }
}

/// Leaves out white space at the end, which seldom makes two wrong answers different.
fn hash_output(output: &dyn Rereadable, length: u64) -> io::Result<Digest> {
    let mut end = Vec::new();
    output
        .read_from(length.saturating_sub(64))?
        .read_to_end(&mut end)?;
    let blank = (end.len() - end.trim_ascii_end().len()) as u64;
    Ok(Digest(
        blake3::Hasher::new()
            .update_reader(io::Read::take(output.read_from(0)?, length - blank))?
            .finalize(),
    ))
}

/// Without `hashed_length`, a wrong output gets no hash.
fn rule(
    answer: &dyn Rereadable,
    output: &dyn Rereadable,
    rules: &Comparison,
    hashed_length: Option<u64>,
) -> io::Result<Ruling> {
    let Some(mismatch) = compare(answer, output, rules)? else {
        return Ok(Ruling::new(Verdict::Accepted, String::new()));
    };
    let evidence = Evidence {
        diff: Some(mismatch.diff),
        hint: mismatch.hint,
        ..Evidence::default()
    };
    let output_hash = hashed_length
        .map(|length| hash_output(output, length))
        .transpose()?;
    Ok(Ruling {
        evidence,
        output_hash,
        ..Ruling::new(Verdict::WrongAnswer, mismatch.message)
    })
}

async fn compare_with_answer(test: &Test, raw: bool, output: &File) -> Result<Ruling> {
    let path = test
        .answer
        .as_ref()
        .ok_or_else(|| Error::judge(format!("the test {} has no answer", test.name)))?;
    let rules = test.comparison;
    let work = async {
        let answer = TestFile::open(path, raw)?;
        // Explaining a difference takes many passes, which for small files are far cheaper in memory.
        let (wanted, printed) = (answer.head(SMALL_BYTES)?, output.head(SMALL_BYTES)?);
        if wanted.len().max(printed.len()) < SMALL_BYTES {
            return rule(
                &&wanted[..],
                &&printed[..],
                &rules,
                Some(printed.len() as u64),
            );
        }
        let (output, length) = (output.try_clone()?, output.metadata()?.len());
        let size = answer.stored_bytes()?.max(length);
        let hashed_length = (size <= MOST_HASHED_BYTES).then_some(length);
        offload(size > files::HEAVY_BYTES, move || {
            rule(&answer, &output, &rules, hashed_length)
        })
        .await
    };
    work.await.reading(path)
}

impl Engine {
    pub async fn check(&self, exam: &Exam, test: &Test, output: &File) -> Result<Ruling> {
        let checkers = &self.referees(exam).await?.checkers;
        if checkers.is_empty() {
            return compare_with_answer(test, exam.problem.raw_tests, output).await;
        }
        let mut ruling = Ruling::new(Verdict::Accepted, String::new());
        for checker in checkers {
            ruling = Box::pin(self.ask_checker(&exam.problem, test, checker, output)).await?;
            if ruling.verdict != Verdict::Accepted {
                let start = output.head(OUTPUT_BYTES).reading(&test.input)?;
                ruling.evidence.output =
                    Excerpt::head(&start, OUTPUT_LINES, start.len() == OUTPUT_BYTES);
                ruling.output_hash = output
                    .metadata()
                    .and_then(|facts| hash_output(output, facts.len()))
                    .ok();
                break;
            }
        }
        Ok(ruling)
    }
}
