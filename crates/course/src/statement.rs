//! A statement as Markdown, whatever it was written in.

mod tex;

use std::path::Path;

use judge_model::error::Result;
use judge_model::handout::markup::without_comments;
use judge_model::submission::extension;

pub fn read(path: &Path) -> Result<String> {
    match extension(&path.to_string_lossy()).as_str() {
        "pdf" | "html" => Ok(format!("The statement is in `{}`.\n", path.display())),
        "tex" => Ok(tex::to_markdown(
            &crate::read_text(path)?,
            path.parent().unwrap_or(path),
        )),
        _ => crate::read_text(path),
    }
}

pub fn title(path: &Path) -> Option<String> {
    let mut text = crate::read_text(path).ok()?;
    // Every command reads titles, and few have a comment to pass over.
    if text
        .lines()
        .find(|line| !line.trim().is_empty())?
        .contains(['<', '['])
    {
        text = without_comments(&text);
    }
    let named = text
        .split_once("\\problemname{")
        .and_then(|(_, rest)| rest.split('}').next());
    let title = named
        .or_else(|| text.trim_start().lines().next()?.strip_prefix("# "))?
        .trim();
    (!title.is_empty()).then(|| title.to_owned())
}
