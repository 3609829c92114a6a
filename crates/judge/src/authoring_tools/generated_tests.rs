//! Makes the files of the tests that a problem lists as generator calls.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use futures_util::{StreamExt, TryStreamExt, stream};
use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::package::ProblemPackage;
use judge_model::problem::{GeneratorCall, Test, TestFileMode};
use judge_report::wording::InWords;

use super::AuthoringTools;
use super::content::{content_hash, warn_of_empty_answer};
use super::draft_test::DraftTest;
use super::reference_check::{TrustedTests, check_reference};
use super::stamp::{Stamp, check_if_outdated};
use super::validation::why_invalid;
use crate::files::write_atomically;

/// Whether a generated test's files are those that its stamp describes, and nothing that made them has changed.
pub fn is_up_to_date(package: &ProblemPackage, test: &Test) -> Result<bool> {
    if check_if_outdated(package, test)?.is_some() {
        return Ok(false);
    }
    let Some(stamp) = Stamp::read(test) else {
        return Ok(false);
    };
    match file_hashes(test, package.problem.test_file_mode) {
        Ok(hashes) => Ok(hashes == stamp.files),
        // A file that is missing is made again.
        Err(_) => Ok(false),
    }
}

/// The input's hash, and then the answer's if there is one.
fn file_hashes(test: &Test, mode: TestFileMode) -> Result<Vec<Digest>> {
    let mut hashes = Vec::new();
    for path in test.input_and_answer() {
        hashes.push(content_hash(path, mode)?);
    }
    Ok(hashes)
}

/// Makes each generated test that lacks a file. Those that are only out of date stay as they are.
pub async fn make_missing(tools: AuthoringTools<'_>) -> Result<()> {
    let mut missing = Vec::new();
    for test in &tools.problem.tests {
        if let Some(call) = &test.generator_call
            && !test.input_and_answer().into_iter().all(Path::exists)
        {
            missing.push((test, call));
        }
    }
    if missing.is_empty() {
        return Ok(());
    }
    check_reference(tools, TrustedTests::WrittenByHand).await?;
    stream::iter(missing)
        .map(|(test, call)| announce_and_make(tools, test, call))
        .buffered(tools.engine.parallel_runs())
        .try_collect()
        .await
}

async fn announce_and_make(
    tools: AuthoringTools<'_>,
    test: &Test,
    call: &GeneratorCall,
) -> Result<()> {
    let note = format!("generating {}'s test {}", tools.problem.id, test.name);
    tools.engine.events.note(note);
    make(tools, test, call).await
}

/// Generates the input, validates it, has the reference answer it and writes the files. The caller has checked the
/// reference.
pub async fn make(tools: AuthoringTools<'_>, test: &Test, call: &GeneratorCall) -> Result<()> {
    let label = format!("{}'s generated test {}", tools.problem.id, test.name);
    let mut draft = generate_reproducibly(tools, call, test).await?;
    if let Some(reason) = why_invalid(tools, &draft.test).await? {
        let message = format!("the validator rejects {label}: {}", reason.in_words());
        return Err(
            Error::check(message).help("correct the generator, or its arguments in problem.toml")
        );
    }
    draft.answer_with_reference(tools).await?;
    warn_of_empty_answer(tools, &draft.test, &label)?;
    write_files(tools, test, call, &draft)
}

/// Runs the generator twice, and fails if the inputs differ: a test that changes from one machine to the next cannot
/// be defended. The draft is validated and checked as `template` is.
pub async fn generate_reproducibly(
    tools: AuthoringTools<'_>,
    call: &GeneratorCall,
    template: &Test,
) -> Result<DraftTest> {
    let (first, second) = tokio::try_join!(
        DraftTest::generate(tools, &call.generator, &call.args, template),
        DraftTest::generate(tools, &call.generator, &call.args, template),
    )?;
    let first_hash = content_hash(&first.test.input, TestFileMode::Raw)?;
    let second_hash = content_hash(&second.test.input, TestFileMode::Raw)?;
    if first_hash != second_hash {
        let message = format!(
            "{} prints something else each time it is given `{}`",
            call.generator.path.display(),
            call.args.join(" ")
        );
        return Err(Error::check(message).help("seed its random numbers with its first argument"));
    }
    Ok(first)
}

/// Copies the draft's files to the test's paths, and stamps them.
pub fn write_files(
    tools: AuthoringTools<'_>,
    test: &Test,
    call: &GeneratorCall,
    draft: &DraftTest,
) -> Result<()> {
    let mode = tools.problem.test_file_mode;
    let new_hashes = file_hashes(&draft.test, mode)?;
    check_not_edited(test, mode, &new_hashes)?;
    // A changed input is removed first and written after the answer, so an interrupted test is simply missing. An
    // unchanged input stays: another judge may have just made it, and be using it.
    let input_is_unchanged = content_hash(&test.input, mode) == Ok(new_hashes[0]);
    if !input_is_unchanged {
        let _ = fs::remove_file(&test.input);
    }
    let stamp = Stamp::new(tools, call, new_hashes)?;
    if let (Some(draft_answer), Some(answer)) = (&draft.test.answer, &test.answer) {
        copy_atomically(draft_answer, answer)?;
    }
    copy_atomically(&draft.test.input, &test.input)?;
    stamp.write(test)
}

/// Fails if one of the test's files holds neither what was generated before nor what is about to be written.
fn check_not_edited(test: &Test, mode: TestFileMode, new_hashes: &[Digest]) -> Result<()> {
    let mut generated_hashes = new_hashes.to_vec();
    if let Some(stamp) = Stamp::read(test) {
        generated_hashes.extend(stamp.files);
    }
    for path in test.input_and_answer() {
        if path.exists() && !generated_hashes.contains(&content_hash(path, mode)?) {
            let message = "this file was written or edited by hand, so it is left as it is";
            return Err(Error::in_file(path, message).help(
                "delete it to have it generated, or take its test out of [generated] in problem.toml",
            ));
        }
    }
    Ok(())
}

fn copy_atomically(from: &Path, to: &Path) -> Result<()> {
    let mut content = File::open(from).reading(from)?;
    write_atomically(to, |out| {
        io::copy(&mut content, out)?;
        Ok(())
    })
}
