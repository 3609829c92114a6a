//! Removes the teacher's comments from a statement, so that students never see them.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};
use regex_lite::{Match, Regex};

use super::parser;

/// The start of an HTML comment, with the backslash that may escape it. Or else a whole link definition that serves
/// as a comment: `[//]: # (note)`.
const COMMENT: &str = r#"(?m)\\?<!--|^ {0,3}\[[^\]\n]*\]: *(?:#|<>) +["'(].*$"#;
const HTML_COMMENT_START: &str = "<!--";
const HTML_COMMENT_END: &str = "-->";

/// The statement without its comments. Text inside code stays, even if it looks like a comment.
pub fn without_comments(markdown: &str) -> String {
    let code = code_ranges(markdown);
    let comment = Regex::new(COMMENT).expect("a test applies it");
    let mut public = String::new();
    let mut last_comment_end = 0;
    for found in comment.find_iter(markdown) {
        let start = found.start();
        let is_escaped = found.as_str().starts_with('\\');
        if start < last_comment_end || is_escaped || code.iter().any(|range| range.contains(&start))
        {
            continue;
        }
        if let Some(end) = comment_end(markdown, found) {
            public += &markdown[last_comment_end..start];
            last_comment_end = end;
        }
    }
    public += &markdown[last_comment_end..];
    public.trim_start_matches('\n').to_owned()
}

/// Where the text is inline code or a block of code.
fn code_ranges(markdown: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    for (event, range) in parser(markdown).into_offset_iter() {
        if matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))) {
            ranges.push(range);
        }
    }
    ranges
}

/// Where the comment that begins at `found` ends. An HTML comment that is never closed runs to the end of the text
/// if it starts its line, and otherwise is no comment.
fn comment_end(markdown: &str, found: Match<'_>) -> Option<usize> {
    if found.as_str() != HTML_COMMENT_START {
        return Some(found.end());
    }
    let (before, rest) = markdown.split_at(found.start());
    if let Some(length) = rest.find(HTML_COMMENT_END) {
        return Some(found.start() + length + HTML_COMMENT_END.len());
    }
    if last_line(before).trim().is_empty() {
        return Some(markdown.len());
    }
    None
}

fn last_line(text: &str) -> &str {
    match text.rsplit_once('\n') {
        Some((_, line)) => line,
        None => text,
    }
}
