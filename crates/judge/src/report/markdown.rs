//! Renders a statement's Markdown for a terminal.

use anstyle::Style;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::terminal::{ACCENT, DIM, Page, paint};
use crate::model::text::printable;

const WIDEST_PROSE: usize = 100;
const SYMBOLS: [(&str, &str); 27] = [
    ("leq", "≤"),
    ("le", "≤"),
    ("geq", "≥"),
    ("ge", "≥"),
    ("neq", "≠"),
    ("ne", "≠"),
    ("lt", "<"),
    ("gt", ">"),
    ("times", "×"),
    ("cdot", "·"),
    ("ldots", "…"),
    ("dots", "…"),
    ("cdots", "…"),
    ("pm", "±"),
    ("to", "→"),
    ("in", "∈"),
    ("infty", "∞"),
    ("sum", "Σ"),
    ("sqrt", "√"),
    ("pi", "π"),
    ("oplus", "⊕"),
    ("left", ""),
    ("right", ""),
    ("text", ""),
    ("texttt", ""),
    ("mathrm", ""),
    ("bmod", "mod"),
];

pub fn options() -> Options {
    Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH
}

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
    link: Option<String>,
    rows: Vec<Vec<String>>,
}

pub fn render(page: &mut Page, markdown: &str) {
    let mut renderer = Renderer::default();
    Parser::new_ext(markdown, options()).for_each(|event| renderer.take(page, event));
    renderer.flush(page);
}

impl Renderer {
    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    /// Word by word, so that a line break never falls inside a style.
    fn push(&mut self, style: Style, text: &str) {
        let text = printable(text).replace('\n', " ");
        self.text += &text
            .split(' ')
            .map(|word| if word.is_empty() { String::new() } else { paint(style, word) })
            .collect::<Vec<_>>()
            .join(" ");
    }

    fn flush(&mut self, page: &mut Page) {
        if !self.text.is_empty() {
            let bullet = self.bullet.take().unwrap_or_default();
            let lead = format!("{}{bullet:>width$}", "│ ".repeat(self.quotes), width = 4 * self.lists.len());
            page.wrap_to(page.columns().min(WIDEST_PROSE), &lead, &std::mem::take(&mut self.text));
        }
    }

    fn take(&mut self, page: &mut Page, event: Event<'_>) {
        match event {
            Event::Start(tag) => self.start(page, tag),
            Event::End(tag) => self.end(page, tag),
            Event::Text(text) if self.in_code => {
                printable(&text).lines().for_each(|line| page.line(format!("    {line}")))
            }
            Event::Text(text) => self.push(self.style(), &text),
            Event::Code(code) => self.push(ACCENT, &code),
            Event::InlineMath(tex) | Event::DisplayMath(tex) => self.push(self.style().italic(), &plain_maths(&tex)),
            Event::InlineHtml(tag) if tag.starts_with("<sup") => self.text.push('^'),
            Event::Html(html) if !html.trim_start().starts_with("<!--") => self.push(DIM, &html),
            Event::SoftBreak => self.text.push(' '),
            Event::HardBreak => self.text.push('\n'),
            Event::Rule => page.line(paint(DIM, "─".repeat(20))),
            _ => {}
        }
    }

    fn start(&mut self, page: &mut Page, tag: Tag<'_>) {
        let is_block =
            matches!(tag, Tag::Paragraph | Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::Table(_) | Tag::List(_));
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
            Tag::Link { ref dest_url, .. } | Tag::Image { ref dest_url, .. } => self.link = Some(dest_url.to_string()),
            Tag::CodeBlock(_) => self.in_code = true,
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::List(first) => self.lists.push(first),
            Tag::Item => {
                let number =
                    self.lists.last_mut().and_then(Option::as_mut).map(|next| std::mem::replace(next, *next + 1));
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
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::Strikethrough | TagEnd::TableHead => drop(self.styles.pop()),
            TagEnd::Link | TagEnd::Image => {
                if let Some(address) = self.link.take().filter(|address| !self.text.contains(address.as_str())) {
                    self.push(DIM, &format!(" ({address})"));
                }
            }
            TagEnd::TableCell => {
                self.rows.last_mut().into_iter().for_each(|row| row.push(std::mem::take(&mut self.text)))
            }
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

/// The TeX that statements use, as plain text: `1 \le n \le 10^{5}` becomes `1 ≤ n ≤ 10⁵`.
pub fn plain_maths(tex: &str) -> String {
    let mut pieces = tex.split('\\');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) =
            piece.split_at(piece.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(piece.len()));
        text += SYMBOLS.iter().find(|(known, _)| *known == name).map_or(name, |(_, symbol)| symbol);
        text += &if name.is_empty() {
            rest.replacen([',', ';'], " ", usize::from(rest.starts_with([',', ';'])))
        } else {
            rest.to_owned()
        };
        if name == "frac" {
            text = text.replacen("frac{", "(", 1).replacen("}{", ")/(", 1).replacen('}', ")", 1);
        }
    }
    let mut powers = text.split('^');
    let mut plain = powers.next().unwrap_or_default().to_owned();
    for piece in powers {
        let braced = piece.strip_prefix('{').and_then(|inside| inside.split_once('}'));
        let (power, rest) = braced.unwrap_or_else(|| piece.split_at(piece.chars().next().map_or(0, char::len_utf8)));
        let raised: Option<String> =
            power.chars().map(|letter| "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ".chars().nth("0123456789-n".find(letter)?)).collect();
        plain += &raised.unwrap_or_else(|| if braced.is_some() { format!("^({power})") } else { format!("^{power}") });
        plain += rest;
    }
    plain.replace(['{', '}'], "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_maths_reads_as_plain_text() {
        assert_eq!(
            plain_maths(r"1 \le a_{i} \leq 2 \cdot 10^{-18}, x^k, 100\,000"),
            "1 ≤ a_i ≤ 2 · 10⁻¹⁸, x^k, 100 000"
        );
    }
}
