//! A statement as HTML that runs nothing: a page that needs no other file, or the part of a page.

use base64::prelude::{BASE64_STANDARD, Engine};
use judge_model::handout::{Handout, markup};
use judge_model::submission::extension;
use pulldown_cmark::{CowStr, Event, Tag, TagEnd, html};
use pulldown_latex::config::DisplayMode;

use crate::markdown::starts_with_title;
use crate::maths::to_mathml;
use crate::rules::rules_of;

const HEAD: &str = include_str!("../assets/statement-head.html");

/// Each turns an address that the statement gives into the one for the page.
pub struct StatementLinks<'a> {
    /// A picture without one is only named.
    pub picture: &'a dyn Fn(&str) -> Option<String>,
    /// A link without one stays as it is.
    pub file: &'a dyn Fn(&str) -> Option<String>,
}

/// `pictures` holds the path and the bytes of each file that the statement may show.
pub fn page(handout: &Handout, pictures: &[(String, Vec<u8>)]) -> String {
    let title = escape_html(&handout.summary.title);
    let statement = handout.statement.as_deref().unwrap_or_default();
    let statement = statement.trim_start();

    let mut page = format!("{HEAD}<title>{title}</title>\n<main>\n");
    if !starts_with_title(statement) {
        page += &format!("<h1>{title}</h1>\n");
    }
    let links = StatementLinks {
        picture: &|address| embed_picture(address, pictures),
        file: &|_| None,
    };
    page += &to_html(statement, &links);
    page += &rules_html(handout);
    page += &samples_html(handout);
    page + "</main>\n</html>\n"
}

/// The statement without its title, for a page that has that.
pub fn without_title(statement: &str) -> &str {
    let statement = statement.trim_start();
    if !starts_with_title(statement) {
        return statement;
    }
    statement.split_once('\n').map_or("", |(_title, rest)| rest)
}

/// With its maths as MathML, and no link that could run a script.
pub fn to_html(statement: &str, links: &StatementLinks<'_>) -> String {
    let mut text = String::new();
    html::push_html(&mut text, safe_events(statement, links).into_iter());
    text
}

/// For text between tags, and not for an attribute.
pub(crate) fn escape_html(text: &str) -> String {
    let mut escaped = String::new();
    html::push_html(&mut escaped, [Event::Text(text.into())].into_iter());
    escaped
}

fn rules_html(handout: &Handout) -> String {
    let mut html = "<h2>Limits</h2>\n<dl>\n".to_owned();
    for rule in rules_of(handout) {
        let text = escape_html(&rule.text);
        html += &format!("<dt>{}</dt><dd>{text}</dd>\n", rule.label);
    }
    html + "</dl>\n"
}

fn samples_html(handout: &Handout) -> String {
    let mut html = String::new();
    for (index, sample) in handout.samples.iter().enumerate() {
        html += &format!("<h2>Sample {}</h2>\n<div class=\"sample\">\n", index + 1);
        for detail in &sample.details {
            html += &sample_file_html(&escape_html(&capitalised(&detail.label)), &detail.text);
        }
        if sample.shows_input() {
            html += &sample_file_html("Input", &sample.input);
        }
        if let Some(answer) = &sample.answer {
            html += &sample_file_html("Output", answer);
        }
        html += "</div>\n";
    }
    html
}

pub fn capitalised(label: &str) -> String {
    let mut letters = label.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

fn sample_file_html(title: &str, contents: &str) -> String {
    let contents = escape_html(contents);
    // A browser drops the first newline in <pre>, which must not be the sample's own.
    format!("<section><h3>{title}</h3><pre>\n{contents}</pre></section>\n")
}

fn safe_events<'a>(statement: &'a str, links: &StatementLinks<'_>) -> Vec<Event<'a>> {
    let mut remaining = markup::events(statement).into_iter();
    let mut events = Vec::new();
    while let Some(mut event) = remaining.next() {
        match &mut event {
            Event::InlineMath(tex) => event = maths_event(tex, DisplayMode::Inline),
            Event::DisplayMath(tex) => event = maths_event(tex, DisplayMode::Block),
            Event::Start(Tag::Link { dest_url, .. }) if !is_safe_link(dest_url) => {
                *dest_url = "#".into();
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                if let Some(address) = (links.file)(dest_url) {
                    *dest_url = address.into();
                }
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                if let Some(address) = (links.picture)(dest_url) {
                    *dest_url = address.into();
                } else {
                    event = Event::Text(format!("[picture: {dest_url}]").into());
                    skip_rest_of_picture(&mut remaining);
                }
            }
            _ => {}
        }
        events.push(event);
    }
    events
}

/// What cannot be typeset is shown as its TeX.
fn maths_event<'a>(tex: &CowStr<'a>, display_mode: DisplayMode) -> Event<'a> {
    match to_mathml(tex, display_mode) {
        Some(mathml) => Event::InlineHtml(mathml.into()),
        None => Event::Code(tex.clone()),
    }
}

fn is_safe_link(address: &str) -> bool {
    !address.contains(':') || markup::is_on_the_web(address)
}

/// A `data:` address that holds the picture. Nothing if `address` names none of `pictures`.
fn embed_picture(address: &str, pictures: &[(String, Vec<u8>)]) -> Option<String> {
    let path = markup::local_path(address)?;
    let media_type = media_type_of_picture(&path)?;
    let (_, bytes) = pictures.iter().find(|(name, _)| *name == path)?;
    Some(format!(
        "data:{media_type};base64,{}",
        BASE64_STANDARD.encode(bytes)
    ))
}

/// Nothing for a file that is no picture.
pub fn media_type_of_picture(path: &str) -> Option<String> {
    if !markup::is_picture(path) {
        return None;
    }
    let extension = extension(path);
    let subtype = match extension.as_str() {
        "svg" => "svg+xml",
        "jpg" => "jpeg",
        other => other,
    };
    Some(format!("image/{subtype}"))
}

fn skip_rest_of_picture<'a>(events: &mut impl Iterator<Item = Event<'a>>) {
    for event in events {
        if event == Event::End(TagEnd::Image) {
            return;
        }
    }
}
