//! The JSON that users get. The names and the order of the fields in this folder are a public interface.
//!
//! Each function returns a view that borrows from its argument and has the reasons in words.

mod diagnosis;
mod grades;
mod hand_in;
mod judgement;
mod similarity;
mod stress;
mod term;
mod verification;

use std::io::{self, Write};

use serde::Serialize;

pub use self::diagnosis::diagnosis;
pub use self::grades::grades;
pub use self::hand_in::{in_rfc_3339, name_of_lateness};
pub use self::judgement::EvidenceJson;
pub use self::judgement::judgement;
pub use self::similarity::similarity;
pub use self::stress::stress;
pub use self::term::term;
pub use self::verification::verifications;

/// Raised only by a change that would break a reader, so that it can tell.
const SCHEMA: u32 = 1;

#[derive(Serialize)]
struct VersionedJson<Body> {
    schema: u32,
    #[serde(flatten)]
    body: Body,
}

/// Writes one line: an object with `"schema"` and then `body`'s fields.
pub fn write_json(out: &mut dyn Write, body: &impl Serialize) -> io::Result<()> {
    let document = VersionedJson {
        schema: SCHEMA,
        body,
    };
    serde_json::to_writer(&mut *out, &document)?;
    writeln!(out)
}
