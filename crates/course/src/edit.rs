//! Changes to `problem.toml` that keep the teacher's comments and layout.

use std::path::Path;

use toml_edit::{DocumentMut, table, value};

use judge_model::error::{Error, Result};

const GENERATED: &str = "generated";

/// The file's new text.
pub fn with_generated_test(file: &Path, name: &str, args: &[String]) -> Result<String> {
    let text = if file.exists() {
        crate::read_text(file)?
    } else {
        String::new()
    };
    let parse = |text: &str| {
        text.parse::<DocumentMut>()
            .map_err(|error| Error::in_file(file, error))
    };
    let mut document = parse(&text)?;
    if !document.contains_key(GENERATED) {
        document = parse(&with_last_table(&text, GENERATED))?;
    }
    let call = shlex::try_join(args.iter().map(String::as_str)).map_err(Error::input)?;
    document.entry(GENERATED).or_insert_with(table)[name] = value(call);
    Ok(document.to_string())
}

/// The header goes below the comments, or a key that is uncommented later would fall into its table. Where the file
/// ends with an example of this very table, as the starter does, the example's header is used.
fn with_last_table(text: &str, name: &str) -> String {
    let header = format!("[{name}]");
    let is_example = |line: &str| line.trim().is_empty() || line.starts_with("# \"");
    match text.rsplit_once(&format!("\n# {header}\n")) {
        Some((before, after)) if after.lines().all(is_example) => {
            format!("{before}\n{header}\n{after}")
        }
        _ if text.trim().is_empty() => format!("{header}\n"),
        _ => format!("{}\n\n{header}\n", text.trim_end()),
    }
}
