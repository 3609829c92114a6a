//! Decides whether an output is right, by comparison or by the problem's checkers.

use std::fs::File;
use std::io;

use super::{Engine, Exam, files, offload};
use crate::compare::{Source, TestFile, compare};
use crate::model::digest::Digest;
use crate::model::error::{Error, FileContext, Result};
use crate::model::evidence::{Evidence, Excerpt};
use crate::model::problem::Test;
use crate::model::score::Credit;
use crate::model::verdict::Verdict;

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
        let credit = Credit::Share(if verdict == Verdict::Accepted { 1.0 } else { 0.0 });
        Self { verdict, credit, message, evidence: Evidence::default(), output_hash: None }
    }
}

/// Leaves out white space at the end, which seldom makes two wrong answers different.
pub fn hash_output(output: &File) -> io::Result<Digest> {
    let length = output.metadata()?.len();
    let mut end = Vec::new();
    output.read_from(length.saturating_sub(64))?.read_to_end(&mut end)?;
    let blank = (end.len() - end.trim_ascii_end().len()) as u64;
    Ok(Digest(blake3::Hasher::new().update_reader(io::Read::take(output.read_from(0)?, length - blank))?.finalize()))
}

impl Engine {
    pub async fn check(&self, exam: &Exam, test: &Test, output: &File) -> Result<Ruling> {
        let checkers = &self.referees(exam).await?.checkers;
        if checkers.is_empty() {
            let path =
                test.answer.as_ref().ok_or_else(|| Error::judge(format!("the test {} has no answer", test.name)))?;
            let answer = TestFile::open(path, exam.problem.raw_tests).reading(path)?;
            let (output, rules) = (output.try_clone().reading(path)?, test.comparison);
            let size = answer.stored_bytes().and_then(|size| Ok(size.max(output.metadata()?.len()))).reading(path)?;
            let work = move || {
                let Some(mismatch) = compare(&answer, &output, &rules)? else {
                    return Ok(Ruling::new(Verdict::Accepted, String::new()));
                };
                let evidence = Evidence { diff: Some(mismatch.diff), hint: mismatch.hint, ..Evidence::default() };
                // The hash only groups students' mistakes, which is not worth a second pass over a huge output.
                let output_hash = (size <= files::HEAVY_BYTES * 64).then(|| hash_output(&output)).transpose()?;
                io::Result::Ok(Ruling { evidence, output_hash, ..Ruling::new(Verdict::WrongAnswer, mismatch.message) })
            };
            return offload(size > files::HEAVY_BYTES, work).await.reading(path);
        }
        let mut ruling = Ruling::new(Verdict::Accepted, String::new());
        for checker in checkers {
            ruling = Box::pin(self.ask_checker(&exam.problem, test, checker, output)).await?;
            if ruling.verdict != Verdict::Accepted {
                let start = output.head(OUTPUT_BYTES).reading(&test.input)?;
                ruling.evidence.output = Excerpt::head(&start, OUTPUT_LINES, start.len() == OUTPUT_BYTES);
                ruling.output_hash = hash_output(output).ok();
                break;
            }
        }
        Ok(ruling)
    }
}
