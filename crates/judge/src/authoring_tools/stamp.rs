//! The hidden file beside a generated test that says what made it, and so tells when the test is out of date.
//!
//! Teachers keep stamps with their courses. A change to their form, or to how a fingerprint is worked out, would make
//! every stored test look out of date.

use std::fs;
use std::path::PathBuf;

use judge_engine::read_program;
use judge_model::digest::Digest;
use judge_model::error::Result;
use judge_model::package::ProblemPackage;
use judge_model::problem::{GeneratorCall, Program, Test};
use judge_model::submission::Submission;
use judge_report::wording::InWords;
use serde::{Deserialize, Serialize};

use super::AuthoringTools;
use crate::files::write_atomically;

#[derive(Serialize, Deserialize)]
pub struct Stamp {
    /// The fingerprint of the generator with its arguments.
    generator: Digest,
    /// The fingerprint of the reference.
    reference: Option<Digest>,
    /// The hashes of the input and the answer. A file with another hash was written or edited by a person.
    pub files: Vec<Digest>,
}

impl Stamp {
    /// The stamp for files that the engine has made. Its generator and reference may have been edited since.
    pub fn new(
        tools: AuthoringTools<'_>,
        call: &GeneratorCall,
        files: Vec<Digest>,
    ) -> Result<Self> {
        let mut reference = None;
        if let Some(program) = &tools.package.reference {
            reference = Some(fingerprint_as_built(tools, program, &[])?);
        }
        Ok(Self {
            generator: fingerprint_as_built(tools, &call.generator, &call.args)?,
            reference,
            files,
        })
    }

    /// Reads the test's stamp. Returns `None` if it is missing or cannot be read.
    pub fn read(test: &Test) -> Option<Self> {
        let bytes = fs::read(stamp_path(test)).ok()?;
        serde_json::from_slice(&bytes).ok()
    }

    pub fn write(&self, test: &Test) -> Result<()> {
        write_atomically(&stamp_path(test), |out| {
            Ok(serde_json::to_writer(out, self)?)
        })
    }
}

/// `.big.generated`, beside `big.in`.
fn stamp_path(test: &Test) -> PathBuf {
    let stem = test.input.file_stem().unwrap_or_default().to_string_lossy();
    test.input.with_file_name(format!(".{stem}.generated"))
}

/// Of the sources that the engine builds, whatever has happened to their files since.
pub fn fingerprint_as_built(
    tools: AuthoringTools<'_>,
    program: &Program,
    args: &[String],
) -> Result<Digest> {
    let sources = tools.engine.language_set.sources_of(program)?;
    Ok(fingerprint(&sources, args))
}

/// A hash of a program's source and its arguments. Line endings do not count, since git may change them.
fn fingerprint(sources: &Submission, args: &[String]) -> Digest {
    let mut texts = Vec::new();
    for file in &sources.files {
        // Stored stamps rest on this very conversion, whatever the file's encoding.
        texts.push(String::from_utf8_lossy(&file.bytes).replace('\r', ""));
    }
    Digest::of(&(texts, args))
}

/// A generated test that might come out differently if it were made again.
pub struct OutdatedTest {
    problem_id: String,
    test_name: String,
    reason: OutdatedReason,
}

enum OutdatedReason {
    GeneratorOrArgumentsChanged,
    ReferenceChanged,
}

impl InWords for OutdatedTest {
    fn in_words(&self) -> String {
        let change = match self.reason {
            OutdatedReason::GeneratorOrArgumentsChanged => {
                "the generator or its arguments have changed"
            }
            OutdatedReason::ReferenceChanged => "the reference has changed",
        };
        format!(
            "{change} since the test {} was made; run `judge gen {}`",
            self.test_name, self.problem_id
        )
    }
}

/// Says why a generated test is out of date, if its generator, arguments or reference have changed since its stamp.
/// Returns `None` if they have not, or if the test is not generated or has no stamp.
pub fn check_if_outdated(package: &ProblemPackage, test: &Test) -> Result<Option<OutdatedTest>> {
    let Some(call) = &test.generator_call else {
        return Ok(None);
    };
    let Some(stored) = Stamp::read(test) else {
        return Ok(None);
    };
    let generator = fingerprint(&read_program(&call.generator)?, &call.args);
    let mut reference = None;
    if let Some(program) = &package.reference {
        reference = Some(fingerprint(&read_program(program)?, &[]));
    }
    let reason = if generator != stored.generator {
        OutdatedReason::GeneratorOrArgumentsChanged
    } else if reference != stored.reference {
        OutdatedReason::ReferenceChanged
    } else {
        return Ok(None);
    };
    Ok(Some(OutdatedTest {
        problem_id: package.problem.id.clone(),
        test_name: test.name.clone(),
        reason,
    }))
}
