//! Shows a statement's Markdown on a terminal.

use std::mem::take;

use anstyle::Style;
use judge_model::handout::markup;
use judge_model::text::escape_text;
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::maths;
use crate::page::{Page, wrap};
use crate::style::{ACCENT, DIM, paint};
use crate::table::Table;

const WIDEST_PROSE: usize = 100;
const INDENT_PER_LIST: usize = 4;
const RULE_COLUMNS: usize = 20;

/// Whether a statement has a title of its own. One that has none is shown under its problem's title.
pub fn starts_with_title(markdown: &str) -> bool {
    markdown.starts_with("# ")
}

pub fn show_markdown(page: &mut Page, markdown: &str) {
    let mut writer = MarkdownWriter::default();
    for event in markup::events(markdown) {
        writer.handle(page, event);
    }
    writer.finish_paragraph(page);
}

/// Follows the parser's events. Where elements nest, the innermost is the last in its list.
#[derive(Default)]
struct MarkdownWriter {
    /// The paragraph or table cell so far, painted.
    text: String,
    styles: Vec<Style>,
    /// The next number of each open list. A list with bullets has none.
    lists: Vec<Option<u64>>,
    /// The bullet or number that goes before the next paragraph.
    item_marker: Option<String>,
    quote_depth: usize,
    in_code_block: bool,
    /// The addresses of the open links and pictures.
    addresses: Vec<String>,
    /// The text so far of each open superscript or subscript.
    scripts: Vec<String>,
    table: Table,
    /// The finished cells of the table row that is open.
    table_row: Option<Vec<String>>,
}

impl MarkdownWriter {
    fn handle(&mut self, page: &mut Page, event: Event<'_>) {
        match event {
            Event::Start(tag) => {
                self.separate_from_previous_block(page, &tag);
                self.open(tag);
            }
            Event::End(tag) => self.close(page, tag),
            Event::Text(code) if self.in_code_block => {
                for line in escape_text(&code).lines() {
                    page.line(format!("    {line}"));
                }
            }
            Event::Text(text) => self.add_text(self.style(), &text),
            Event::Code(code) => self.add_text(ACCENT, &code),
            Event::InlineMath(tex) | Event::DisplayMath(tex) => {
                self.add_text(self.style().italic(), &maths::to_plain_text(&tex));
            }
            Event::HardBreak if self.table_row.is_none() => self.text.push('\n'),
            Event::HardBreak | Event::SoftBreak => self.text.push(' '),
            Event::Rule => page.line(paint(DIM, "─".repeat(RULE_COLUMNS))),
            _ => {}
        }
    }

    fn separate_from_previous_block(&mut self, page: &mut Page, tag: &Tag<'_>) {
        match tag {
            Tag::Paragraph
            | Tag::Heading { .. }
            | Tag::CodeBlock(_)
            | Tag::Table(_)
            | Tag::List(_) => {
                self.finish_paragraph(page);
                if self.lists.is_empty() {
                    page.gap();
                }
            }
            Tag::Item | Tag::BlockQuote(_) => self.finish_paragraph(page),
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Heading { .. } => self.styles.push(ACCENT.bold()),
            Tag::Strong => self.styles.push(self.style().bold()),
            Tag::Emphasis => self.styles.push(self.style().italic()),
            Tag::Strikethrough => self.styles.push(self.style().strikethrough()),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.addresses.push(dest_url.to_string());
            }
            Tag::Superscript | Tag::Subscript => self.scripts.push(String::new()),
            Tag::CodeBlock(_) => self.in_code_block = true,
            Tag::BlockQuote(_) => self.quote_depth += 1,
            Tag::List(first_number) => self.lists.push(first_number),
            Tag::Item => self.item_marker = Some(self.next_item_marker()),
            Tag::TableHead => {
                self.styles.push(self.style().bold());
                self.table_row = Some(Vec::new());
            }
            Tag::TableRow => self.table_row = Some(Vec::new()),
            _ => {}
        }
    }

    fn close(&mut self, page: &mut Page, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::Strikethrough => {
                self.styles.pop();
            }
            TagEnd::Link | TagEnd::Image => self.add_address(),
            TagEnd::Superscript => self.finish_script(maths::superscript),
            TagEnd::Subscript => self.finish_script(maths::subscript),
            TagEnd::CodeBlock => self.in_code_block = false,
            TagEnd::TableCell => self.finish_table_cell(),
            TagEnd::TableHead => {
                self.styles.pop();
                self.finish_table_row();
            }
            TagEnd::TableRow => self.finish_table_row(),
            TagEnd::Table => page.table("  ", &take(&mut self.table)),
            TagEnd::Heading(_) => {
                self.finish_paragraph(page);
                self.styles.pop();
            }
            TagEnd::List(_) => {
                self.finish_paragraph(page);
                self.lists.pop();
            }
            TagEnd::BlockQuote(_) => {
                self.finish_paragraph(page);
                self.quote_depth -= 1;
            }
            _ => self.finish_paragraph(page),
        }
    }

    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    /// Paints word by word, so that a line break never falls inside a style.
    fn add_text(&mut self, style: Style, text: &str) {
        if let Some(script) = self.scripts.last_mut() {
            script.push_str(text);
            return;
        }
        for (index, word) in escape_text(text).split([' ', '\n']).enumerate() {
            if index > 0 {
                self.text.push(' ');
            }
            if !word.is_empty() {
                self.text += &paint(style, word);
            }
        }
    }

    /// Follows a link's text with its address, unless the paragraph already shows that.
    fn add_address(&mut self) {
        if let Some(address) = self.addresses.pop()
            && !self.text.contains(&address)
        {
            self.add_text(DIM, &format!(" ({address})"));
        }
    }

    fn next_item_marker(&mut self) -> String {
        let Some(Some(number)) = self.lists.last_mut() else {
            return "• ".to_owned();
        };
        let marker = format!("{number}. ");
        *number += 1;
        marker
    }

    fn finish_script(&mut self, raise_or_lower: fn(&str) -> String) {
        let script = self.scripts.pop().unwrap_or_default();
        self.add_text(self.style(), &raise_or_lower(&script));
    }

    fn finish_table_cell(&mut self) {
        if let Some(cells) = &mut self.table_row {
            cells.push(take(&mut self.text));
        }
    }

    fn finish_table_row(&mut self) {
        if let Some(cells) = self.table_row.take() {
            self.table.add_row(cells);
        }
    }

    fn finish_paragraph(&mut self, page: &mut Page) {
        if self.text.is_empty() {
            return;
        }
        let quote_bars = "│ ".repeat(self.quote_depth);
        let marker = self.item_marker.take().unwrap_or_default();
        let indent = INDENT_PER_LIST * self.lists.len();
        let prefix = format!("{quote_bars}{marker:>indent$}");
        let columns = page.columns().min(WIDEST_PROSE);
        for line in wrap(&prefix, &take(&mut self.text), columns) {
            page.line(line);
        }
    }
}
