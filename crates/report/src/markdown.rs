//! Renders a statement's Markdown for a terminal.

mod maths;

use anstyle::Style;
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::terminal::{ACCENT, DIM, Page, paint};
use judge_model::handout::markup;
use judge_model::text::escape_text;

const WIDEST_PROSE: usize = 100;

#[derive(Default)]
struct Renderer {
    /// The paragraph or cell being gathered.
    text: String,
    styles: Vec<Style>,
    /// The next number of each open list; nothing for bullets.
    lists: Vec<Option<u64>>,
    bullet: Option<String>,
    quotes: usize,
    in_code: bool,
    /// The addresses of the open links and pictures.
    links: Vec<String>,
    /// The text of each open superscript or subscript.
    scripts: Vec<String>,
    rows: Vec<Vec<String>>,
}

pub fn render(page: &mut Page, markdown: &str) {
    let mut renderer = Renderer::default();
    markup::events(markdown)
        .into_iter()
        .for_each(|event| renderer.take(page, event));
    renderer.flush(page);
}

impl Renderer {
    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    /// Word by word, so that a line break never falls inside a style.
    fn push(&mut self, style: Style, text: &str) {
        if let Some(script) = self.scripts.last_mut() {
            return script.push_str(text);
        }
        let text = escape_text(text).replace('\n', " ");
        self.text += &text
            .split(' ')
            .map(|word| {
                if word.is_empty() {
                    String::new()
                } else {
                    paint(style, word)
                }
            })
            .collect::<Vec<_>>()
            .join(" ");
    }

    fn flush(&mut self, page: &mut Page) {
        if !self.text.is_empty() {
            let bullet = self.bullet.take().unwrap_or_default();
            let lead = format!(
                "{}{bullet:>width$}",
                "│ ".repeat(self.quotes),
                width = 4 * self.lists.len()
            );
            page.wrap_to(
                page.columns().min(WIDEST_PROSE),
                &lead,
                &std::mem::take(&mut self.text),
            );
        }
    }

    fn take(&mut self, page: &mut Page, event: Event<'_>) {
        match event {
            Event::Start(tag) => self.start(page, tag),
            Event::End(tag) => self.end(page, tag),
            Event::Text(text) if self.in_code => escape_text(&text)
                .lines()
                .for_each(|line| page.line(format!("    {line}"))),
            Event::Text(text) => self.push(self.style(), &text),
            Event::Code(code) => self.push(ACCENT, &code),
            Event::InlineMath(tex) | Event::DisplayMath(tex) => {
                self.push(self.style().italic(), &maths::plain(&tex))
            }
            Event::SoftBreak => self.text.push(' '),
            Event::HardBreak => self
                .text
                .push(if self.rows.is_empty() { '\n' } else { ' ' }),
            Event::Rule => page.line(paint(DIM, "─".repeat(20))),
            _ => {}
        }
    }

    fn start(&mut self, page: &mut Page, tag: Tag<'_>) {
        let is_block = matches!(
            tag,
            Tag::Paragraph | Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::Table(_) | Tag::List(_)
        );
        if is_block || matches!(tag, Tag::Item | Tag::BlockQuote(_)) {
            self.flush(page);
        }
        if is_block && self.lists.is_empty() {
            page.gap();
        }
        match tag {
            Tag::Heading { .. } => self.styles.push(ACCENT.bold()),
            Tag::Strong | Tag::TableHead => self.styles.push(self.style().bold()),
            Tag::Emphasis => self.styles.push(self.style().italic()),
            Tag::Strikethrough => self.styles.push(self.style().strikethrough()),
            Tag::Link { ref dest_url, .. } | Tag::Image { ref dest_url, .. } => {
                self.links.push(dest_url.to_string())
            }
            Tag::Superscript | Tag::Subscript => self.scripts.push(String::new()),
            Tag::CodeBlock(_) => self.in_code = true,
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::List(first) => self.lists.push(first),
            Tag::Item => {
                let number = self
                    .lists
                    .last_mut()
                    .and_then(Option::as_mut)
                    .map(|next| std::mem::replace(next, *next + 1));
                self.bullet = Some(number.map_or("• ".to_owned(), |number| format!("{number}. ")));
            }
            _ => {}
        }
        if matches!(tag, Tag::TableHead | Tag::TableRow) {
            self.rows.push(Vec::new());
        }
    }

    fn end(&mut self, page: &mut Page, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::Strikethrough | TagEnd::TableHead => {
                self.styles.pop();
            }
            TagEnd::Link | TagEnd::Image => {
                if let Some(address) = self
                    .links
                    .pop()
                    .filter(|address| !self.text.contains(address.as_str()))
                {
                    self.push(DIM, &format!(" ({address})"));
                }
            }
            TagEnd::Superscript | TagEnd::Subscript => {
                let script = self.scripts.pop().unwrap_or_default();
                let lowered = || format!("_{}", maths::grouped(&script));
                self.push(
                    self.style(),
                    &if tag == TagEnd::Superscript {
                        maths::raised(&script)
                    } else {
                        lowered()
                    },
                );
            }
            TagEnd::TableCell => self
                .rows
                .last_mut()
                .into_iter()
                .for_each(|row| row.push(std::mem::take(&mut self.text))),
            TagEnd::Table => page.table("  ", &std::mem::take(&mut self.rows), |_| false),
            TagEnd::CodeBlock => self.in_code = false,
            _ => self.flush(page),
        }
        match tag {
            TagEnd::Heading(_) => drop(self.styles.pop()),
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            _ => {}
        }
    }
}
