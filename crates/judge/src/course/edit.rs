//! Changes to `problem.toml` that keep the teacher's comments and layout.

use std::path::Path;

use toml_edit::{DocumentMut, table, value};

use crate::model::error::{Error, Result};

/// The file's new text.
pub fn with_generated_test(file: &Path, name: &str, args: &[String]) -> Result<String> {
    let text = if file.exists() { super::read_text(file)? } else { String::new() };
    let mut document: DocumentMut = text.parse().map_err(|error| Error::in_file(file, error))?;
    let call = shlex::try_join(args.iter().map(String::as_str)).map_err(Error::input)?;
    document.entry("generated").or_insert_with(table)[name] = value(call);
    Ok(document.to_string())
}
