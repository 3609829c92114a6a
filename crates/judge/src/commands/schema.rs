//! `judge schema`: prints the JSON Schema of a settings file, with which an editor checks and completes it.

use judge_model::error::Result;
use judge_model::settings::{CasesFile, CourseSettings, ProblemSettings};

use crate::cli::args::SchemaKind;
use crate::cli::{Exit, output};

pub fn command(kind: SchemaKind) -> Result<Exit> {
    let text = schema_text(kind);
    output::raw(|out| out.write_all(text.as_bytes()))?;
    Ok(Exit::Success)
}

pub fn schema_text(kind: SchemaKind) -> String {
    let schema = match kind {
        SchemaKind::Judge => schemars::schema_for!(CourseSettings),
        SchemaKind::Problem => schemars::schema_for!(ProblemSettings),
        SchemaKind::Cases => schemars::schema_for!(CasesFile),
    };
    format!("{:#}\n", schema.as_value())
}
