//! A statement as one HTML page that loads nothing and runs nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use judge_model::handout::{Handout, markup};
use judge_model::submission::extension;
use pulldown_cmark::{CowStr, Event, Tag, TagEnd, html};
use pulldown_latex::config::DisplayMode;

use crate::markdown::starts_with_title;
use crate::maths::to_mathml;
use crate::rules::rules_of;

const HEAD: &str = include_str!("../assets/statement-head.html");

/// `pictures` holds the path and the bytes of each file that the statement may show.
pub fn page(handout: &Handout, pictures: &[(String, Vec<u8>)]) -> String {
    let title = escape_html(&handout.summary.title);
    let statement = handout.statement.as_deref().unwrap_or_default();
    let statement = statement.trim_start();

    let mut page = format!("{HEAD}<title>{title}</title>\n<main>\n");
    if !starts_with_title(statement) {
        page += &format!("<h1>{title}</h1>\n");
    }
    let events = self_contained_events(statement, pictures);
    html::push_html(&mut page, events.into_iter());
    page += &rules_html(handout);
    page += &samples_html(handout);
    page + "</main>\n</html>\n"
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

fn capitalised(label: &str) -> String {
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

/// The statement with its maths as MathML, its pictures embedded, and no link that could run a script.
fn self_contained_events<'a>(statement: &'a str, pictures: &[(String, Vec<u8>)]) -> Vec<Event<'a>> {
    let mut remaining = markup::events(statement).into_iter();
    let mut events = Vec::new();
    while let Some(mut event) = remaining.next() {
        match &mut event {
            Event::InlineMath(tex) => event = maths_event(tex, DisplayMode::Inline),
            Event::DisplayMath(tex) => event = maths_event(tex, DisplayMode::Block),
            Event::Start(Tag::Link { dest_url, .. }) if !is_safe_link(dest_url) => {
                *dest_url = "#".into();
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                if let Some(embedded) = embed_picture(dest_url, pictures) {
                    *dest_url = embedded.into();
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
    if !markup::is_picture(&path) {
        return None;
    }
    let (_, bytes) = pictures.iter().find(|(name, _)| *name == path)?;
    let extension = extension(&path);
    let media_subtype = match extension.as_str() {
        "svg" => "svg+xml",
        "jpg" => "jpeg",
        other => other,
    };
    let base64 = BASE64_STANDARD.encode(bytes);
    Some(format!("data:image/{media_subtype};base64,{base64}"))
}

fn skip_rest_of_picture<'a>(events: &mut impl Iterator<Item = Event<'a>>) {
    for event in events {
        if event == Event::End(TagEnd::Image) {
            return;
        }
    }
}
