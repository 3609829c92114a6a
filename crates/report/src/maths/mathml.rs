//! TeX's maths as MathML, which a browser typesets with no script.

use pulldown_latex::config::DisplayMode;
use pulldown_latex::event::Content;
use pulldown_latex::{Event, Parser, RenderConfig, Storage, push_mathml};

/// Converts a formula. Returns nothing if the TeX is malformed, or could bring markup of its own into the page.
pub fn to_mathml(tex: &str, display_mode: DisplayMode) -> Option<String> {
    let storage = Storage::new();
    let events: Vec<_> = Parser::new(tex, &storage).collect();
    for event in &events {
        if could_be_markup(event.as_ref().ok()?) {
            return None;
        }
    }
    let config = RenderConfig {
        display_mode,
        ..RenderConfig::default()
    };
    let mut mathml = String::new();
    push_mathml(&mut mathml, events.into_iter(), config).ok()?;
    // The renderer writes a less-than sign as it is: `<mo><</mo>`.
    Some(mathml.replace("><</", ">&lt;</"))
}

/// The renderer writes some of these texts unescaped.
fn could_be_markup(event: &Event<'_>) -> bool {
    match event {
        Event::Content(Content::Text(text) | Content::Function(text) | Content::Number(text)) => {
            text.contains('<')
        }
        _ => false,
    }
}
