//! Writes the bits of Markdown that a statement needs.

pub(super) const LINE_BREAK: &str = "\\\n";
/// Two line ends in a row make one blank line.
const MAX_LINE_ENDS: usize = 2;

/// Sets the text apart from what is around it, with a blank line on each side.
pub(super) fn block(text: &str) -> String {
    format!("\n\n{}\n\n", text.trim_matches('\n'))
}

pub(super) fn heading(text: &str) -> String {
    block(&format!("## {text}"))
}

pub(super) fn inline_maths(tex: &str) -> String {
    format!("${}$", on_one_line(tex))
}

pub(super) fn display_maths(tex: &str) -> String {
    format!("$${}$$", on_one_line(tex))
}

pub(super) fn inline_code(code: &str) -> String {
    if code.contains('`') {
        format!("`` {code} ``")
    } else {
        format!("`{code}`")
    }
}

pub(super) fn code_block(code: &str) -> String {
    let fence = if code.contains("```") { "~~~~" } else { "```" };
    block(&format!("{fence}\n{code}\n{fence}"))
}

pub(super) fn quotation(text: &str) -> String {
    block(&format!("> {}", text.replace('\n', "\n> ")))
}

/// The first row is the table's head.
pub(super) fn table(mut rows: Vec<Vec<String>>) -> String {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    if let Some(head) = rows.first_mut() {
        // Markdown drops the cells that the head has no room for.
        head.resize(width, String::new());
        rows.insert(1, vec!["---".to_owned(); width]);
    }
    let mut lines = String::new();
    for row in rows {
        lines += &format!("| {} |\n", row.join(" | "));
    }
    block(&lines)
}

/// Puts the text on one line, with one space between words.
pub(super) fn on_one_line(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ")
}

/// Appends `piece`, without those of its first line ends that would make a second blank line.
pub(super) fn append_with_one_blank_line_at_most(text: &mut String, piece: &str) {
    let line_ends_before = text.len() - text.trim_end_matches('\n').len();
    let line_ends_in_piece = piece.len() - piece.trim_start_matches('\n').len();
    let room = MAX_LINE_ENDS.saturating_sub(line_ends_before);
    let surplus = line_ends_in_piece.saturating_sub(room);
    text.push_str(&piece[surplus..]);
}
