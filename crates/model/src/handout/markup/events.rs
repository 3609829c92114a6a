//! Parses a statement, and turns the raw HTML in it into formatting or into text.

use pulldown_cmark::{CowStr, Event, LinkType, Parser, Tag, TagEnd};

use super::{is_on_the_web, parser};

/// Bare and in pairs, these are formatting. Any other raw HTML is text, as in `List<Integer>` or `<u> <v>`.
const FORMATTING_TAGS: [&str; 9] = ["sup", "sub", "b", "strong", "i", "em", "u", "code", "kbd"];
const LINE_BREAK_TAGS: [&str; 3] = ["<br>", "<br/>", "<br />"];

/// Parses Markdown whose comments have been removed. The only HTML left in the events is `<u>`, `<code>` and
/// `<kbd>`, which a reader can do without.
pub fn events(markdown: &str) -> Vec<Event<'_>> {
    let mut reader = MarkupReader {
        parser: parser(markdown),
        events: Vec::new(),
        open_tags: Vec::new(),
    };
    while let Some(event) = reader.parser.next() {
        reader.add(event);
    }
    reader.events
}

struct MarkupReader<'a> {
    parser: Parser<'a>,
    events: Vec<Event<'a>>,
    /// The formatting tags of this block that have not been closed, the innermost last.
    open_tags: Vec<OpenTag>,
}

/// It stands in the events as text until its closing tag is found.
struct OpenTag {
    name: String,
    event_index: usize,
}

impl<'a> MarkupReader<'a> {
    fn add(&mut self, event: Event<'a>) {
        match event {
            Event::Start(Tag::HtmlBlock) => self.add_html_block_as_paragraph(),
            Event::InlineHtml(tag) => self.add_html_tag(tag),
            // Markdown takes `<hh:mm>` for an address.
            Event::Start(Tag::Link {
                link_type: LinkType::Autolink,
                dest_url,
                ..
            }) if !is_on_the_web(&dest_url) => self.add_link_as_text(&dest_url),
            Event::End(end) if !is_inline(end) => {
                self.open_tags.clear();
                self.events.push(event);
            }
            _ => self.events.push(event),
        }
    }

    fn add_html_block_as_paragraph(&mut self) {
        let mut html = String::new();
        for event in &mut self.parser {
            match event {
                Event::End(TagEnd::HtmlBlock) => break,
                Event::Html(line) => html += &line,
                _ => {}
            }
        }
        self.events.push(Event::Start(Tag::Paragraph));
        for (index, line) in html.lines().enumerate() {
            if index > 0 {
                self.events.push(Event::HardBreak);
            }
            self.events.push(Event::Text(line.to_owned().into()));
        }
        self.events.push(Event::End(TagEnd::Paragraph));
    }

    fn add_link_as_text(&mut self, address: &str) {
        for event in &mut self.parser {
            if event == Event::End(TagEnd::Link) {
                break;
            }
        }
        self.events.push(Event::Text(format!("<{address}>").into()));
    }

    fn add_html_tag(&mut self, tag: CowStr<'a>) {
        if LINE_BREAK_TAGS.contains(&tag.as_ref()) {
            self.events.push(Event::HardBreak);
            return;
        }
        let name = tag.trim_matches(['<', '/', '>']);
        if tag.starts_with("</")
            && let Some(depth) = self.open_tags.iter().rposition(|open| open.name == name)
        {
            self.close_tag(depth);
            return;
        }
        if FORMATTING_TAGS.contains(&name) && *tag == format!("<{name}>") {
            self.open_tags.push(OpenTag {
                name: name.to_owned(),
                event_index: self.events.len(),
            });
        }
        self.events.push(Event::Text(tag));
    }

    /// Turns `open_tags[depth]` into formatting that ends here. Tags that are still open inside it stay text.
    fn close_tag(&mut self, depth: usize) {
        let OpenTag { name, event_index } = &self.open_tags[depth];
        if let Some(tag) = markdown_tag(name) {
            self.events.push(Event::End(tag.to_end()));
            self.events[*event_index] = Event::Start(tag);
        } else {
            self.events
                .push(Event::InlineHtml(format!("</{name}>").into()));
            self.events[*event_index] = Event::InlineHtml(format!("<{name}>").into());
        }
        self.open_tags.truncate(depth);
    }
}

/// Markdown's own tag for an HTML tag, if it has one.
fn markdown_tag(html_name: &str) -> Option<Tag<'static>> {
    match html_name {
        "sup" => Some(Tag::Superscript),
        "sub" => Some(Tag::Subscript),
        "b" | "strong" => Some(Tag::Strong),
        "i" | "em" => Some(Tag::Emphasis),
        _ => None,
    }
}

fn is_inline(end: TagEnd) -> bool {
    matches!(
        end,
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image
    )
}
