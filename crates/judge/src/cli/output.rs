//! Standard output, in the format that was asked for. A reader that has gone away is no error.

use std::io::{self, Write};

use serde::Serialize;

use super::args::{Format, Global};
use judge_model::error::{Error, Result};
use judge_report::terminal::Page;
use judge_report::write_json;

/// Remembers a closed pipe, since some serialisers hide the kind of an error.
struct Watched<W>(W, bool);

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .write(bytes)
            .inspect_err(|error| self.1 |= error.kind() == io::ErrorKind::BrokenPipe)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0
            .flush()
            .inspect_err(|error| self.1 |= error.kind() == io::ErrorKind::BrokenPipe)
    }
}

fn send(to: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = Watched(io::BufWriter::new(to), false);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if !out.1 => Err(Error::judge(format!(
            "cannot write to standard output: {error}"
        ))),
        _ => Ok(()),
    }
}

pub fn raw(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    send(io::stdout().lock(), write)
}

pub fn text(render: impl FnOnce(&mut Page)) -> Result<()> {
    let mut page = Page::for_stream(io::stdout());
    render(&mut page);
    send(anstream::stdout().lock(), |out| {
        out.write_all(page.text.as_bytes())
    })
}

pub fn print(global: &Global, json: &impl Serialize, render: impl FnOnce(&mut Page)) -> Result<()> {
    match global.format {
        Format::Json => raw(|out| write_json(out, json)),
        Format::Text | Format::Junit => text(render),
    }
}

pub fn print_tests(
    global: &Global,
    json: &impl Serialize,
    render: impl FnOnce(&mut Page),
    junit: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    if global.format == Format::Junit {
        raw(junit)
    } else {
        print(global, json, render)
    }
}
