//! A test that is still being made or tried, and lives in temporary files.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use judge_engine::{Rereadable, TestFile};
use judge_model::error::{FileContext, Result};
use judge_model::problem::{Program, Test};
use tempfile::NamedTempFile;

use super::AuthoringTools;
use super::prompt::without_prompt;

const WRITE_BUFFER_BYTES: usize = 64 * 1024;

/// An input, and its answer once it has one. Both files are removed when this is dropped.
pub struct DraftTest {
    pub test: Test,
    files: Vec<NamedTempFile>,
}

impl DraftTest {
    /// `label` stands for the input in errors.
    pub fn from_bytes(tools: AuthoringTools<'_>, input: &[u8], label: &str) -> Result<Self> {
        let input = save_cleaned(tools, tools.temporary_file(input)?, label)?;
        Ok(Self::new(input, &tools.package.blank_test))
    }

    /// Takes the input from a run of the generator. The draft is validated and checked as `template` is.
    pub async fn generate(
        tools: AuthoringTools<'_>,
        generator: &Program,
        args: &[String],
        template: &Test,
    ) -> Result<Self> {
        let output = tools.run_generator(generator, args).await?;
        let input = save_cleaned(tools, output, &output_label(generator))?;
        Ok(Self::new(input, template))
    }

    fn new(input: NamedTempFile, template: &Test) -> Self {
        Self {
            test: Test {
                input: input.path().to_owned(),
                answer: None,
                ..template.clone()
            },
            files: vec![input],
        }
    }

    pub fn set_answer(&mut self, answer: NamedTempFile) {
        self.test.answer = Some(answer.path().to_owned());
        self.files.push(answer);
    }

    /// Takes the answer from a run of the reference. An interactive test has no answer, and is left as it is.
    pub async fn answer_with_reference(&mut self, tools: AuthoringTools<'_>) -> Result<()> {
        if tools.problem.interactor.is_some() {
            return Ok(());
        }
        let output = tools.run_reference(&self.test).await?;
        let output = without_prompt(tools, &self.test, output).await?;
        let label = output_label(tools.reference()?);
        self.set_answer(save_cleaned(tools, output, &label)?);
        Ok(())
    }
}

fn output_label(program: &Program) -> String {
    format!("the output of {}", program.path.display())
}

/// Saves a copy as a test file should be: UTF-8 with LF, unless the problem wants its files raw. `label` stands for
/// the content in errors.
pub fn save_cleaned(
    tools: AuthoringTools<'_>,
    content: File,
    label: &str,
) -> Result<NamedTempFile> {
    let folder = tools.temporary_folder();
    let copy = NamedTempFile::new_in(folder).writing(folder)?;
    let cleaned = TestFile::new(content, tools.problem.test_file_mode, Path::new(label))?;
    write_copy(&cleaned, copy.as_file()).writing(folder)?;
    Ok(copy)
}

fn write_copy(source: &TestFile, destination: &File) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(WRITE_BUFFER_BYTES, destination);
    io::copy(&mut source.read_from(0)?, &mut out)?;
    out.flush()
}
