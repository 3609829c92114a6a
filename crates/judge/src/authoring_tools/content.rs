//! What can be wrong with a test's files, whatever the programs make of them.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::{AuthoringTools, Draft};
use judge_engine::{Rereadable, TestFile};
use judge_model::error::{FileContext, Result};
use judge_model::package::PackageFormat;
use judge_model::problem::TestFileMode;

pub const ENCODING_REMEDY: &str = "programs that read and print UTF-8 may fail through no fault of theirs; \
    save as UTF-8, not \"ANSI\", or set raw-tests = true if these bytes are meant";

impl AuthoringTools<'_> {
    /// Whether programs meet bytes here that are not UTF-8, without the problem having asked for that.
    pub fn is_in_legacy_encoding(&self, path: &Path) -> Result<bool> {
        if self.problem.test_file_mode == TestFileMode::Raw
            || self.package.format != PackageFormat::Native
        {
            return Ok(false);
        }
        let scan = |file: TestFile| -> io::Result<bool> {
            let (mut text, mut line) = (BufReader::new(file.read_from(0)?), Vec::new());
            while text.read_until(b'\n', &mut line)? > 0 {
                if std::str::from_utf8(&line).is_err() {
                    return Ok(true);
                }
                line.clear();
            }
            Ok(false)
        };
        scan(TestFile::open(path, TestFileMode::Cleaned)?).reading(path)
    }

    /// `label` stands for the file, which may be a temporary one.
    pub fn warn_of_encoding(&self, path: &Path, label: &str) -> Result<()> {
        if self.is_in_legacy_encoding(path)? {
            self.engine
                .events
                .warning(format!("{label} is not UTF-8, so {ENCODING_REMEDY}"));
        }
        Ok(())
    }

    pub fn warn_of_empty_answer(&self, draft: &Draft, label: &str) -> Result<()> {
        let Some(path) = &draft.test.answer else {
            return Ok(());
        };
        let mut bytes = BufReader::new(std::fs::File::open(path).reading(path)?).bytes();
        if bytes.all(|byte| byte.is_ok_and(|byte| byte.is_ascii_whitespace())) {
            self.engine.events.warning(format!(
                "the answer to {label} is empty; check that a right program prints nothing for it"
            ));
        }
        Ok(())
    }
}
