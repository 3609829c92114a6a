//! Tells whether a failure may come from our guess at a source's encoding.

use std::fs::File;
use std::io::Read;

use judge_language::{BuildSources, GuessedText};
use judge_model::encoding::decode;
use judge_model::fault::{Fault, UnclearProgram};
use judge_model::judgement::Judgement;
use judge_model::problem::{Problem, Test};
use judge_model::submission::SourceFile;

/// How much of each test file is looked at.
const READ_BYTES: u64 = 256 << 10;

/// Why the judgement cannot stand, if a guess could have changed it.
pub fn doubt_about(
    judgement: &Judgement,
    sources: &BuildSources,
    problem: &Problem,
) -> Option<Fault> {
    let guessed = &sources.guessed;
    if guessed.is_empty() {
        return None;
    }
    let suspect = if judgement.compile_error().is_some() {
        // A compiler takes any letters in a string.
        guessed.iter().find(|source| source.is_in_code)
    } else {
        first_unconfirmed(judgement, sources, problem)
    }?;
    Some(Fault::UnclearProgram(UnclearProgram::GuessedEncoding {
        path: suspect.path.clone(),
        guess: suspect.encoding.name().to_owned(),
    }))
}

/// A guess can matter only on a test that has letters outside ASCII. It is confirmed if the tests hold every word that
/// it gives.
fn first_unconfirmed<'a>(
    judgement: &Judgement,
    sources: &'a BuildSources,
    problem: &Problem,
) -> Option<&'a GuessedText> {
    let mut unconfirmed: Vec<(&GuessedText, &String)> = Vec::new();
    for source in &sources.guessed {
        unconfirmed.extend(source.words.iter().map(|word| (source, word)));
    }
    // What an interactor expects stands in no file.
    let mut could_matter = problem.interactor.is_some();
    // A suite or a driver has its tests in its code.
    for text in sources
        .teachers_files()
        .map(SourceFile::text)
        .filter(|text| !text.is_ascii())
    {
        could_matter |= judgement.verdict.is_failure();
        unconfirmed.retain(|(_, word)| !text.contains(*word));
    }
    for test in problem.cases() {
        let text = text_of(test);
        if text.is_ascii() {
            continue;
        }
        let mut results = judgement.tests.iter();
        could_matter |=
            results.any(|result| result.name == test.name && result.verdict.is_failure());
        unconfirmed.retain(|(_, word)| !text.contains(*word));
    }
    let (source, _) = unconfirmed.first()?;
    could_matter.then_some(source)
}

/// The start of its input and of its answer. A file that cannot be read has given `JE` already.
fn text_of(test: &Test) -> String {
    let mut text = test.args.join(" ");
    if let Some(case) = &test.case {
        // JSON keeps letters outside ASCII as they are.
        text += &serde_json::to_string(case).unwrap_or_default();
    }
    let output_files = test.output_files().iter().map(|file| file.path.as_path());
    for path in test.input_and_answer().into_iter().chain(output_files) {
        let mut bytes = Vec::new();
        if File::open(path).is_ok_and(|file| file.take(READ_BYTES).read_to_end(&mut bytes).is_ok())
        {
            text.push_str(&decode(&bytes).text);
        }
    }
    text
}
