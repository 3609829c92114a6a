//! A statement as Markdown, whatever it was written in.

mod tex;

use std::path::Path;

use crate::files::{read_text, read_text_if_readable};
use judge_model::error::Result;
use judge_model::handout::markup::without_comments;
use judge_model::submission::extension;

/// Reads a statement as Markdown. For a PDF or a web page, the result only says where the statement is.
pub fn read(path: &Path) -> Result<String> {
    match extension(&path.to_string_lossy()).as_str() {
        "pdf" | "html" => Ok(format!("The statement is in `{}`.\n", path.display())),
        "tex" => {
            let picture_folder = path.parent().unwrap_or(path);
            Ok(tex::to_markdown(&read_text(path)?, picture_folder))
        }
        _ => read_text(path),
    }
}

/// The title that the statement gives, or else the problem's id.
pub(crate) fn title_or_id(statement: Option<&Path>, id: &str) -> Result<String> {
    let Some(path) = statement else {
        return Ok(id.to_owned());
    };
    let mut text = read_text_if_readable(path)?.unwrap_or_default();
    // A comment may come before the title. Every command reads titles, so we remove comments only when we must.
    if may_start_with_comment(&text) {
        text = without_comments(&text);
    }
    match title_in(&text) {
        Some(title) if !title.is_empty() => Ok(title.to_owned()),
        _ => Ok(id.to_owned()),
    }
}

/// Whether the first line may open a Markdown comment, such as `<!-- ... -->` or `[//]: # (...)`.
fn may_start_with_comment(text: &str) -> bool {
    first_line(text).contains(['<', '['])
}

/// The argument of TeX's `\problemname`, or a Markdown heading in the first line.
fn title_in(text: &str) -> Option<&str> {
    let title = match text.split_once("\\problemname{") {
        Some((_, rest)) => rest.split('}').next()?,
        None => first_line(text).strip_prefix("# ")?,
    };
    Some(title.trim())
}

/// The first line that is not blank.
fn first_line(text: &str) -> &str {
    text.trim_start().lines().next().unwrap_or_default()
}
