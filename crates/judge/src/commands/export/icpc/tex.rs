//! Turns Markdown into TeX.

use judge_model::handout::markup::local_path;
use pulldown_cmark::{Event, HeadingLevel, LinkType, Tag, TagEnd};

/// Striking out needs a TeX package, and without any mark the text would seem to hold.
const STRIKETHROUGH_MARK: &str = "~~";

/// `pictures` are the files that lie beside the TeX.
pub fn from_markdown(events: Vec<Event<'_>>, pictures: &[&str]) -> String {
    let mut writer = TexWriter::default();
    let mut events = events.into_iter();
    while let Some(event) = events.next() {
        match event {
            // The title is left out, since `\problemname` gives it.
            Event::Start(Tag::Heading {
                level: HeadingLevel::H1,
                ..
            }) if writer.tex.is_empty() => {
                skip_past(&mut events, TagEnd::Heading(HeadingLevel::H1));
                writer.write("\n");
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                skip_past(&mut events, TagEnd::Image);
                writer.write(&picture(&dest_url, pictures));
            }
            other => writer.write_event(other),
        }
    }
    writer.tex
}

pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped += &format!("\\{letter}"),
            '~' | '^' => escaped += &format!("\\{letter}{{}}"),
            '\\' => escaped += "\\textbackslash{}",
            // TeX's usual fonts have other signs in these places.
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            '|' => escaped += "\\textbar{}",
            _ => escaped.push(letter),
        }
    }
    escaped
}

fn skip_past<'a>(events: &mut impl Iterator<Item = Event<'a>>, end: TagEnd) {
    for event in events {
        if event == Event::End(end) {
            return;
        }
    }
}

/// Shows the picture if it is among `pictures`, and otherwise names it.
fn picture(address: &str, pictures: &[&str]) -> String {
    if let Some(path) = local_path(address)
        && pictures.contains(&path.as_str())
    {
        return format!("\\includegraphics[width=0.6\\textwidth]{{{path}}}");
    }
    format!("{{}}[picture: {}]", escape(address))
}

fn monospaced(text: &str) -> String {
    format!("\\texttt{{{}}}", escape(text))
}

/// A link's address in brackets. It is empty if the link's text is its address, or the link stays on the page.
fn text_after_link(link_type: LinkType, address: &str) -> String {
    if matches!(link_type, LinkType::Autolink | LinkType::Email) || address.starts_with('#') {
        return String::new();
    }
    format!(" ({})", monospaced(address))
}

#[derive(Default)]
struct TexWriter {
    tex: String,
    in_code_block: bool,
    in_table: bool,
    /// For each link that is open, what to write at its end.
    link_endings: Vec<String>,
}

impl TexWriter {
    fn write(&mut self, tex: &str) {
        self.tex.push_str(tex);
    }

    fn write_event(&mut self, event: Event<'_>) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) if self.in_code_block => self.write(&text),
            Event::Text(text) => self.write(&escape(&text)),
            Event::Code(code) => self.write(&monospaced(&code)),
            Event::InlineMath(maths) => self.write(&format!("${maths}$")),
            Event::DisplayMath(maths) => self.write(&format!("\\[{maths}\\]")),
            Event::SoftBreak => self.write("\n"),
            Event::HardBreak if self.in_table => self.write(" "),
            Event::HardBreak => self.write("\\\\\n"),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Heading { .. } => self.write("\\section*{"),
            Tag::Emphasis => self.write("\\emph{"),
            Tag::Strong => self.write("\\textbf{"),
            Tag::Superscript => self.write("\\textsuperscript{"),
            Tag::Subscript => self.write("\\textsubscript{"),
            Tag::Strikethrough => self.write(&escape(STRIKETHROUGH_MARK)),
            Tag::BlockQuote(_) => self.write("\\begin{quote}\n"),
            Tag::List(None) => self.write("\\begin{itemize}\n"),
            Tag::List(Some(_first_number)) => self.write("\\begin{enumerate}\n"),
            Tag::Item => self.write("\\item{} "),
            Tag::Link {
                link_type,
                dest_url,
                ..
            } => self
                .link_endings
                .push(text_after_link(link_type, &dest_url)),
            Tag::CodeBlock(_) => {
                self.in_code_block = true;
                self.write("\\begin{verbatim}\n");
            }
            Tag::Table(columns) => {
                self.in_table = true;
                let left_aligned = "l".repeat(columns.len());
                self.write(&format!("\\begin{{tabular}}{{{left_aligned}}}\n"));
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph => self.write("\n\n"),
            TagEnd::Heading(_) => self.write("}\n\n"),
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Superscript | TagEnd::Subscript => {
                self.write("}");
            }
            TagEnd::Strikethrough => self.write(&escape(STRIKETHROUGH_MARK)),
            TagEnd::BlockQuote(_) => self.write("\\end{quote}\n\n"),
            TagEnd::List(is_numbered) if is_numbered => self.write("\\end{enumerate}\n\n"),
            TagEnd::List(_) => self.write("\\end{itemize}\n\n"),
            TagEnd::Item => self.write("\n"),
            TagEnd::Link => {
                let ending = self.link_endings.pop().unwrap_or_default();
                self.write(&ending);
            }
            TagEnd::CodeBlock => {
                self.in_code_block = false;
                self.write("\\end{verbatim}\n\n");
            }
            TagEnd::TableCell => self.write(" & "),
            TagEnd::TableHead | TagEnd::TableRow => self.end_table_row(),
            TagEnd::Table => {
                self.in_table = false;
                self.write("\\end{tabular}\n\n");
            }
            _ => {}
        }
    }

    /// A row's last cell has no separator after it.
    fn end_table_row(&mut self) {
        if let Some(without_separator) = self.tex.strip_suffix("& ") {
            self.tex.truncate(without_separator.len());
        }
        self.write("\\\\\n");
    }
}
