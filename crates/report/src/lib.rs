//! Turns results into text, JSON, JUnit and files. Nothing here decides anything.
//!
//! This API is private to the judge workspace and may change in any release.

pub mod authoring;
pub mod class;
pub mod doctor;
mod evidence;
pub mod feedback;
pub mod gradebook;
pub mod gradescope;
pub mod html;
pub mod junit;
mod markdown;
pub mod problems;
pub mod progress;
pub mod run;
pub mod statement;
pub mod terminal;
pub mod transfer;
pub mod verify;

use std::io::{self, Write};

use serde::Serialize;

/// Raised only by a change that would break a reader, so that it can tell.
pub const SCHEMA: u32 = 1;

/// Writes `body`'s fields after `"schema"`.
pub fn write_json(out: &mut dyn Write, body: &impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<T> {
        schema: u32,
        #[serde(flatten)]
        body: T,
    }
    serde_json::to_writer(
        &mut *out,
        &Document {
            schema: SCHEMA,
            body,
        },
    )?;
    writeln!(out)
}
