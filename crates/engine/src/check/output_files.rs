//! Compares a file that a program has written with what it must hold.

use std::fs::File;
use std::io::{self, BufReader, Read};

use judge_model::case::{DataFile, Unmet};
use judge_model::comparison::{CompareMode, Comparison};
use judge_model::encoding::decode_stream;
use judge_model::error::{FileContext, Result};
use judge_model::judgement::TestReason;
use judge_model::mismatch::Hint;
use judge_model::problem::TestFileMode;

use super::CheckResult;
use super::output_checker::compare_files;
use crate::offload::offload_if_large;
use crate::{Rereadable, TestFile};

/// The failure, unless the file is right. Text is compared as output is, and anything else byte for byte.
pub async fn check_output_file(
    expected: &DataFile,
    written: Option<&File>,
    rules: Comparison,
) -> Result<Option<CheckResult>> {
    let (name, path) = (expected.name.clone(), &expected.path);
    let Some(written) = written else {
        return Ok(Some(Unmet::FileNotWritten { name }.into()));
    };
    let wanted = File::open(path).reading(path)?;
    let size = wanted.metadata().reading(path)?.len();
    let actual = written.try_clone().reading(path)?;
    let look = move || {
        io::Result::Ok((
            first_differing_byte(name, &wanted, &actual)?,
            is_text(&wanted)?,
        ))
    };
    let (Some(difference), is_text) = offload_if_large(size, look).await.reading(path)? else {
        return Ok(None);
    };
    if !is_text {
        let mut failure = CheckResult::from(difference);
        failure.output_hash = written.hash().ok();
        return Ok(Some(failure));
    }
    let answer = TestFile::open(path, TestFileMode::Cleaned)?;
    let result = compare_files(answer, written, rules_for_files(rules))
        .await
        .reading(path)?;
    let Some(TestReason::Mismatch(mismatch)) = result.reason else {
        return Ok(None);
    };
    let name = expected.name.clone();
    let mut failure = CheckResult {
        evidence: result.evidence,
        output_hash: result.output_hash,
        ..Unmet::FileDiffers { name, mismatch }.into()
    };
    // These speak of printing.
    let hint = &mut failure.evidence.hint;
    hint.take_if(|hint| matches!(hint, Hint::PrintedNothing | Hint::Prompt(_)));
    Ok(Some(failure))
}

/// A file has no prompts, so all of it counts.
fn rules_for_files(rules: Comparison) -> Comparison {
    if !rules.layout.allows_prompts() {
        return rules;
    }
    Comparison {
        layout: CompareMode::Lines,
        ..rules
    }
}

fn first_differing_byte(name: String, wanted: &File, written: &File) -> io::Result<Option<Unmet>> {
    if wanted.metadata()?.len() == written.metadata()?.len() && wanted.hash()? == written.hash()? {
        return Ok(None);
    }
    let mut wanted = BufReader::new(wanted.read_from(0)?).bytes();
    let mut written = BufReader::new(written.read_from(0)?).bytes();
    let mut offset = 0;
    loop {
        let (expected, actual) = (wanted.next().transpose()?, written.next().transpose()?);
        if expected != actual || expected.is_none() {
            return Ok(Some(Unmet::BytesDiffer {
                name,
                offset,
                expected,
                actual,
            }));
        }
        offset += 1;
    }
}

/// Whether it is UTF-8, or has a byte order mark, and holds no control characters but those of plain text.
fn is_text(file: &File) -> io::Result<bool> {
    let mut bytes = Vec::new();
    decode_stream(file.read_from(0)?).read_to_end(&mut bytes)?;
    let is_odd =
        |byte: &u8| byte.is_ascii_control() && !matches!(byte, b'\t' | b'\n' | b'\r' | 0x1b);
    Ok(!bytes.iter().any(is_odd) && std::str::from_utf8(&bytes).is_ok())
}
