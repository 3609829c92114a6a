//! Progress, warnings and errors, all on standard error.

use std::io::{self, Write};

use anstyle::Style;
use indicatif::{ProgressBar, ProgressStyle};
use judge_model::error::Error;
use judge_model::event::{Event, Events};
use judge_model::text::{escape_line, escape_text};

use crate::page::Page;
use crate::style::{ACCENT, BAD, CAUTION, paint};

const BAR_TEMPLATE: &str = "[{bar:30}] {pos}/{len} {wide_msg}";

/// A progress bar. It is drawn only on a terminal, and cleared when this is dropped.
pub struct Progress {
    bar: ProgressBar,
}

impl Progress {
    pub fn start() -> Self {
        let style = ProgressStyle::with_template(BAR_TEMPLATE)
            .expect("the template is valid")
            .progress_chars("=> ");
        Self {
            bar: ProgressBar::new(0).with_style(style),
        }
    }

    /// For a command that has no end. It prints only notes and warnings.
    pub fn without_bar() -> Self {
        Self {
            bar: ProgressBar::hidden(),
        }
    }

    /// Events sent there move the bar, or are printed above it.
    pub fn events(&self) -> Events {
        let bar = self.bar.clone();
        Events::new(move |event| show_event(&bar, event))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn show_event(bar: &ProgressBar, event: Event) {
    match event {
        Event::Planned(steps) => bar.inc_length(steps as u64),
        Event::Finished(steps) => bar.inc(steps as u64),
        Event::Activity(text) => bar.set_message(escape_line(text)),
        Event::Note(text) => print_above_bar(bar, ACCENT, "note:", &text),
        Event::Warning(text) => print_above_bar(bar, CAUTION, "warning:", &text),
        // Only `grade` and `serve` have a use for these.
        Event::Timeout(_) | Event::TestFinished(_) => {}
    }
}

fn print_above_bar(bar: &ProgressBar, style: Style, label: &str, text: &str) {
    let mut page = Page::for_stream(io::stderr());
    show_labelled(&mut page, style, label, text);
    bar.suspend(|| print_to_stderr(&page));
}

pub fn print_error(error: &Error) {
    let mut page = Page::for_stream(io::stderr());
    show_labelled(&mut page, BAD, "error:", &error.message);
    if let Some(help) = &error.help {
        show_labelled(&mut page, ACCENT, " help:", help);
    }
    print_to_stderr(&page);
}

fn show_labelled(page: &mut Page, style: Style, label: &str, text: &str) {
    let prefix = format!("{} ", paint(style.bold(), label));
    page.paragraph_after(&prefix, &escape_text(text));
}

fn print_to_stderr(page: &Page) {
    // If this fails, there is nowhere left to say so.
    let _ = anstream::stderr().write_all(page.text().as_bytes());
}
