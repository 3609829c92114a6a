//! A problem's samples, with all that each gives and expects.

use std::path::Path;

use judge_engine::{Rereadable, TestFile};
use judge_model::case::{Case, DataFile, Expected};
use judge_model::error::{FileContext, Result};
use judge_model::handout::{Sample, SampleDetail};
use judge_model::problem::{Problem, Test, TestFileMode};
use judge_model::text::shell_words;

/// A longer sample is cut.
const SAMPLE_BYTES: usize = 64 * 1024;

#[derive(Default)]
struct Details(Vec<SampleDetail>);

pub fn of(problem: &Problem) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for test in problem.cases().filter(|test| test.sample) {
        // It is still to be generated.
        if test.case.is_none() && !test.input.exists() {
            continue;
        }
        let name = Path::new(&test.name);
        let mut sample = Sample {
            name: test.name.clone(),
            input: text_of(&TestFile::input_of(problem, test)?, name)?,
            answer: None,
            details: Vec::new(),
        };
        if let Some(answer) = TestFile::answer_of(problem, test)? {
            sample.answer = Some(text_of(&answer, name)?);
        }
        if let Some(case) = &test.case {
            sample.details = Details::of(test, case)?.0;
        }
        samples.push(sample);
    }
    Ok(samples)
}

/// As programs get it.
fn text_of(file: &TestFile, name: &Path) -> Result<String> {
    let bytes = file.head(SAMPLE_BYTES).reading(name)?;
    let mut text = String::from_utf8_lossy(&bytes).into_owned();
    if bytes.len() == SAMPLE_BYTES {
        text.push_str("…\n");
    }
    Ok(text)
}

impl Details {
    fn of(test: &Test, case: &Case) -> Result<Self> {
        let mut details = Self::default();
        details.add("setup", case.setup.as_deref().unwrap_or_default());
        details.add("command", case.run.as_deref().unwrap_or_default());
        details.add("arguments", &shell_words(&test.args));
        details.add_files("given", &test.data_files)?;
        details.add_files("must write", &case.output_files)?;
        if case.expected.comparison != test.comparison {
            details.add("checked", &case.expected.comparison.to_string());
        }
        details.add_expected("", &case.expected);
        for (index, alternative) in case.any_of.iter().enumerate() {
            let prefix = format!("choice {}: ", index + 1);
            details.add(
                &format!("{prefix}output"),
                alternative.stdout.as_deref().unwrap_or_default(),
            );
            details.add_expected(&prefix, alternative);
        }
        if let Some(codes) = &test.exit_codes {
            details.add("exit code", &codes.to_string());
        }
        if case.waits {
            details.add("after the input", "the program must wait for more");
        }
        Ok(details)
    }

    fn add_expected(&mut self, prefix: &str, expected: &Expected) {
        for (label, texts) in [
            ("the output must contain", &expected.contains),
            ("must not be printed", &expected.absent),
            ("the output must match", &expected.matches),
            ("standard error must contain", &expected.stderr_contains),
        ] {
            self.add(&format!("{prefix}{label}"), &texts.join("\n"));
        }
        if let Some(codes) = &expected.exit_codes {
            self.add(&format!("{prefix}exit code"), &codes.to_string());
        }
    }

    fn add_files(&mut self, verb: &str, files: &[DataFile]) -> Result<()> {
        for DataFile { name, path } in files {
            let cleaned =
                TestFile::open(path, TestFileMode::Cleaned).and_then(|file| text_of(&file, path));
            let text = match cleaned {
                Ok(text) if !text.contains(['\0', char::REPLACEMENT_CHARACTER]) => text,
                _ => format!(
                    "({} bytes that are not text)",
                    path.metadata().reading(path)?.len()
                ),
            };
            let label = format!("{verb} {name}");
            self.0.push(SampleDetail { label, text });
        }
        Ok(())
    }

    /// An empty text is left out.
    fn add(&mut self, label: &str, text: &str) {
        if !text.is_empty() {
            let (label, text) = (label.to_owned(), text.to_owned());
            self.0.push(SampleDetail { label, text });
        }
    }
}
