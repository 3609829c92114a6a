//! Changes to `problem.toml` that keep the teacher's comments and layout.

use std::path::Path;

use toml_edit::{DocumentMut, table, value};

use crate::files::read_text;
use judge_model::error::{Error, Result};

const GENERATED_TABLE: &str = "generated";

/// The text of `file` with one more test in `[generated]`. Nothing is written.
pub fn with_generated_test(file: &Path, name: &str, args: &[String]) -> Result<String> {
    let text = if file.exists() {
        read_text(file)?
    } else {
        String::new()
    };
    let mut document = parse(file, &text)?;
    if !document.contains_key(GENERATED_TABLE) {
        document = parse(file, &with_table_at_end(&text, GENERATED_TABLE))?;
    }
    let arguments = shlex::try_join(args.iter().map(String::as_str)).map_err(Error::input)?;
    let generated = document.entry(GENERATED_TABLE).or_insert_with(table);
    generated[name] = value(arguments);
    Ok(document.to_string())
}

fn parse(file: &Path, text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error| Error::in_file(file, error))
}

/// Adds an empty table below all comments. Any higher, it would capture a setting that is uncommented later.
fn with_table_at_end(text: &str, name: &str) -> String {
    let header = format!("[{name}]");
    // A new problem's file ends with a commented example of this very table, so we uncomment that header instead.
    if let Some((before, example)) = text.rsplit_once(&format!("\n# {header}\n"))
        && example.lines().all(is_blank_or_example)
    {
        return format!("{before}\n{header}\n{example}");
    }
    if text.trim().is_empty() {
        return format!("{header}\n");
    }
    format!("{}\n\n{header}\n", text.trim_end())
}

fn is_blank_or_example(line: &str) -> bool {
    line.trim().is_empty() || line.starts_with("# \"")
}
