//! A statement as one HTML page that loads nothing and runs nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use pulldown_cmark::{CowStr, Event, Tag, TagEnd, html};
use pulldown_latex::config::DisplayMode;
use pulldown_latex::event::Content;
use pulldown_latex::{RenderConfig, Storage};

use crate::problems;
use judge_model::handout::{Handout, markup};
use judge_model::submission::extension;

const HEAD: &str = include_str!("../assets/statement-head.html");

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

pub fn page(handout: &Handout, pictures: &[(String, Vec<u8>)]) -> String {
    let title = escape(&handout.summary.title);
    let statement = handout
        .statement
        .as_deref()
        .unwrap_or_default()
        .trim_start();
    let mut page = format!("{HEAD}<title>{title}</title>\n<main>\n");
    if !statement.starts_with("# ") {
        page += &format!("<h1>{title}</h1>\n");
    }
    html::push_html(&mut page, harmless(statement, pictures).into_iter());
    page += "<h2>Limits</h2>\n<dl>\n";
    page.extend(
        problems::rules(handout)
            .iter()
            .map(|(label, text)| format!("<dt>{label}</dt><dd>{}</dd>\n", escape(text))),
    );
    page += "</dl>\n";
    for (index, sample) in handout.samples.iter().enumerate() {
        page += &format!("<h2>Sample {}</h2>\n<div class=\"sample\">\n", index + 1);
        for (label, text) in [
            ("Input", Some(&sample.input)),
            ("Output", sample.answer.as_ref()),
        ] {
            // A browser drops the first newline in <pre>, which must not be the sample's own.
            page.extend(text.map(|text| {
                format!(
                    "<section><h3>{label}</h3><pre>\n{}</pre></section>\n",
                    escape(text)
                )
            }));
        }
        page += "</div>\n";
    }
    page + "</main>\n</html>\n"
}

fn harmless<'a>(statement: &'a str, pictures: &[(String, Vec<u8>)]) -> Vec<Event<'a>> {
    let mut parser = markup::events(statement).into_iter();
    let mut events = Vec::new();
    while let Some(event) = parser.next() {
        events.push(match event {
            Event::InlineMath(tex) => maths(tex, DisplayMode::Inline),
            Event::DisplayMath(tex) => maths(tex, DisplayMode::Block),
            Event::Start(Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            }) => {
                let is_safe = !dest_url.contains(':') || markup::is_on_the_web(&dest_url);
                Event::Start(Tag::Link {
                    link_type,
                    dest_url: if is_safe { dest_url } else { "#".into() },
                    title,
                    id,
                })
            }
            Event::Start(Tag::Image {
                link_type,
                dest_url,
                title,
                id,
            }) => {
                let path = markup::local_path(&dest_url).filter(|path| markup::is_picture(path));
                match pictures
                    .iter()
                    .find(|(name, _)| Some(name) == path.as_ref())
                {
                    Some((name, bytes)) => Event::Start(Tag::Image {
                        link_type,
                        dest_url: data_url(name, bytes).into(),
                        title,
                        id,
                    }),
                    None => {
                        parser.find(|event| matches!(event, Event::End(TagEnd::Image)));
                        Event::Text(format!("[picture: {dest_url}]").into())
                    }
                }
            }
            other => other,
        });
    }
    events
}

fn data_url(name: &str, bytes: &[u8]) -> String {
    let kind = extension(name)
        .replace("svg", "svg+xml")
        .replace("jpg", "jpeg");
    format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// What cannot be set is shown as its TeX.
fn maths(tex: CowStr<'_>, display_mode: DisplayMode) -> Event<'_> {
    mathml(&tex, display_mode).map_or(Event::Code(tex), |markup| Event::InlineHtml(markup.into()))
}

fn mathml(tex: &str, display_mode: DisplayMode) -> Option<String> {
    let storage = Storage::new();
    let events: Vec<_> = pulldown_latex::Parser::new(tex, &storage)
        .collect::<Result<_, _>>()
        .ok()?;
    // The renderer writes some of these unescaped.
    let could_be_markup = |event: &pulldown_latex::Event<'_>| matches!(event, pulldown_latex::Event::Content(Content::Text(text) | Content::Function(text) | Content::Number(text)) if text.contains('<'));
    if events.iter().any(could_be_markup) {
        return None;
    }
    let (mut markup, config) = (
        String::new(),
        RenderConfig {
            display_mode,
            ..RenderConfig::default()
        },
    );
    pulldown_latex::push_mathml(
        &mut markup,
        events.into_iter().map(Ok::<_, std::fmt::Error>),
        config,
    )
    .ok()?;
    Some(markup.replace("><</", ">&lt;</"))
}
