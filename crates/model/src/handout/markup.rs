//! What a statement's Markdown means, the same for a terminal, a page and TeX.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};
use regex_lite::Regex;

use crate::submission::extension;

/// Bare and in pairs, these are formatting. Any other raw HTML is text, as in `List<Integer>` or `<u> <v>`.
const FORMATTING_TAGS: [&str; 9] = ["sup", "sub", "b", "strong", "i", "em", "u", "code", "kbd"];
/// The start of an HTML comment, or a link's definition that serves as one: `[//]: # (note)`.
const COMMENT: &str = r#"(?m)\\?<!--|^ {0,3}\[[^\]\n]*\]: *(?:#|<>) +["'(].*$"#;

fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(
        markdown,
        Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH,
    )
}

/// Comments are the teacher's. What only looks like one, in code, stays.
pub fn without_comments(markdown: &str) -> String {
    let is_code =
        |event: &Event<'_>| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let code: Vec<Range<usize>> = parser(markdown)
        .into_offset_iter()
        .filter(|(event, _)| is_code(event))
        .map(|(_, range)| range)
        .collect();
    let (mut public, mut done) = (String::new(), 0);
    for found in Regex::new(COMMENT)
        .expect("a test applies it")
        .find_iter(markdown)
    {
        let start = found.start();
        if start < done
            || found.as_str().starts_with('\\')
            || code.iter().any(|range| range.contains(&start))
        {
            continue;
        }
        let starts_line = markdown[..start]
            .rsplit('\n')
            .next()
            .is_some_and(|before| before.trim().is_empty());
        let end = match markdown[start..].find("-->") {
            _ if found.as_str() != "<!--" => found.end(),
            Some(length) => start + length + "-->".len(),
            None if starts_line => markdown.len(),
            None => continue,
        };
        public += &markdown[done..start];
        done = end;
    }
    (public + &markdown[done..])
        .trim_start_matches('\n')
        .to_owned()
}

/// For Markdown without comments. The only HTML left is `<u>`, `<code>` and `<kbd>`, which a reader can do without.
pub fn events(markdown: &str) -> Vec<Event<'_>> {
    let (mut events, mut open_tags) = (Vec::new(), Vec::new());
    let mut parser = parser(markdown);
    while let Some(event) = parser.next() {
        match event {
            Event::Start(Tag::HtmlBlock) => {
                let block = parser
                    .by_ref()
                    .take_while(|inner| *inner != Event::End(TagEnd::HtmlBlock));
                let text: String = block
                    .filter_map(|inner| {
                        if let Event::Html(line) = inner {
                            Some(line.into_string())
                        } else {
                            None
                        }
                    })
                    .collect();
                let lines = text
                    .lines()
                    .flat_map(|line| [Event::HardBreak, Event::Text(line.to_owned().into())]);
                events.push(Event::Start(Tag::Paragraph));
                events.extend(lines.skip(1));
                events.push(Event::End(TagEnd::Paragraph));
            }
            Event::InlineHtml(tag) if matches!(&*tag, "<br>" | "<br/>" | "<br />") => {
                events.push(Event::HardBreak)
            }
            Event::InlineHtml(tag) => {
                let name = tag.trim_matches(['<', '/', '>']).to_owned();
                let opened = open_tags
                    .iter()
                    .rposition(|(open, _)| *open == name)
                    .filter(|_| tag.starts_with("</"));
                if let Some(place) = opened {
                    let (start, end) = formatting(&name);
                    events[open_tags[place].1] = start;
                    events.push(end);
                    open_tags.truncate(place);
                    continue;
                } else if FORMATTING_TAGS.contains(&name.as_str()) && *tag == format!("<{name}>") {
                    open_tags.push((name, events.len()));
                }
                events.push(Event::Text(tag));
            }
            // Markdown takes `<hh:mm>` for an address.
            Event::Start(Tag::Link {
                link_type: LinkType::Autolink,
                dest_url,
                ..
            }) if !is_on_the_web(&dest_url) => {
                parser.find(|inner| *inner == Event::End(TagEnd::Link));
                events.push(Event::Text(format!("<{dest_url}>").into()));
            }
            Event::End(end) if !is_inline(end) => {
                open_tags.clear();
                events.push(event);
            }
            _ => events.push(event),
        }
    }
    events
}

fn is_inline(end: TagEnd) -> bool {
    matches!(
        end,
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image
    )
}

fn formatting(name: &str) -> (Event<'static>, Event<'static>) {
    let tag = match name {
        "sup" => Tag::Superscript,
        "sub" => Tag::Subscript,
        "b" | "strong" => Tag::Strong,
        "i" | "em" => Tag::Emphasis,
        _ => {
            return (
                Event::InlineHtml(format!("<{name}>").into()),
                Event::InlineHtml(format!("</{name}>").into()),
            );
        }
    };
    (Event::Start(tag.clone()), Event::End(tag.to_end()))
}

pub fn is_on_the_web(address: &str) -> bool {
    address
        .split_once(':')
        .is_some_and(|(scheme, _)| ["http", "https", "mailto"].contains(&&*scheme.to_lowercase()))
}

/// The path that an address stands for, if it names a file: `./my%20notes.pdf#page=2` is `my notes.pdf`.
pub fn local_path(address: &str) -> Option<String> {
    let path = address
        .split(['#', '?'])
        .next()
        .filter(|path| !path.is_empty() && !path.contains(':'))?;
    let mut pieces = path.trim_start_matches("./").split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        match piece
            .get(..2)
            .and_then(|digits| u8::from_str_radix(digits, 16).ok())
        {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece.bytes().skip(2))),
            None => bytes.extend(format!("%{piece}").bytes()),
        }
    }
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// One that a browser shows.
pub fn is_picture(path: &str) -> bool {
    ["png", "jpg", "jpeg", "gif", "svg", "webp"].contains(&extension(path).as_str())
}
