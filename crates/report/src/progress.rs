//! Progress, warnings and errors, all on standard error.

use std::io::{IsTerminal, Write};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::terminal::{ACCENT, BAD, CAUTION, Page, paint};
use judge_model::error::Error;
use judge_model::event::{Event, Events};
use judge_model::text::{escape_line, escape_text};

/// The bar is cleared when this is dropped.
pub struct Progress(ProgressBar);

fn say(lines: &[(anstyle::Style, &str, &str)]) {
    let mut page = Page::for_stream(std::io::stderr());
    lines.iter().for_each(|(style, word, text)| {
        page.wrap(
            &format!("{} ", paint(style.bold(), word)),
            &escape_text(text),
        )
    });
    let _ = anstream::stderr().write_all(page.text.as_bytes());
}

pub fn print_error(error: &Error) {
    let help = error
        .help
        .iter()
        .map(|help| (ACCENT, " help:", help.as_str()));
    say(&[(BAD, "error:", error.message.as_str())]
        .into_iter()
        .chain(help)
        .collect::<Vec<_>>());
}

impl Default for Progress {
    fn default() -> Self {
        Self::new()
    }
}

impl Progress {
    pub fn new() -> Self {
        let target = if std::io::stderr().is_terminal() {
            ProgressDrawTarget::stderr()
        } else {
            ProgressDrawTarget::hidden()
        };
        let style = ProgressStyle::with_template("[{bar:30}] {pos}/{len} {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Self(ProgressBar::with_draw_target(Some(0), target).with_style(style.progress_chars("=> ")))
    }

    pub fn events(&self) -> Events {
        let bar = self.0.clone();
        Events::new(move |event| match event {
            Event::Planned(steps) => bar.inc_length(steps as u64),
            Event::Finished(steps) => bar.inc(steps as u64),
            Event::Activity(text) => bar.set_message(escape_line(text)),
            Event::Note(text) => bar.suspend(|| say(&[(ACCENT, "note:", &text)])),
            Event::Warning(text) => bar.suspend(|| say(&[(CAUTION, "warning:", &text)])),
        })
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
