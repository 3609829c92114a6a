//! Standard output, in the format that was asked for. A reader that has gone away is no error.

use std::io::{self, BufWriter, ErrorKind, Write};

use judge_model::error::{Error, Result};
use judge_report::page::Page;
use judge_report::write_json;
use serde::Serialize;

use super::args::{Format, Global};

/// Prints `json`, or else the text that `render` makes. `--format junit` gets the text too, since there are no tests.
pub fn print(global: &Global, json: &impl Serialize, render: impl FnOnce(&mut Page)) -> Result<()> {
    match global.format {
        Format::Json => raw(|out| write_json(out, json)),
        Format::Text | Format::Junit => text(render),
    }
}

/// Like `print`, for a result that has tests, and so a JUnit form.
pub fn print_tests(
    global: &Global,
    json: &impl Serialize,
    render: impl FnOnce(&mut Page),
    write_junit: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    if global.format == Format::Junit {
        return raw(write_junit);
    }
    print(global, json, render)
}

/// Prints text for a person, with colours where they are wanted.
pub fn text(render: impl FnOnce(&mut Page)) -> Result<()> {
    let mut page = Page::for_stream(io::stdout());
    render(&mut page);
    send(anstream::stdout().lock(), |out| {
        out.write_all(page.text().as_bytes())
    })
}

/// Prints exactly the bytes that `write` gives.
pub fn raw(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    send(io::stdout().lock(), write)
}

/// Writes to the stream and flushes it. A closed pipe, as after `judge list | head`, is no error.
fn send(stream: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = PipeWatcher {
        inner: BufWriter::new(stream),
        reader_has_gone: false,
    };
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if !out.reader_has_gone => Err(Error::judge(format!(
            "cannot write to standard output: {error}"
        ))),
        _ => Ok(()),
    }
}

/// Remembers a closed pipe, since some serialisers hide the kind of an error.
struct PipeWatcher<W> {
    inner: W,
    reader_has_gone: bool,
}

impl<W> PipeWatcher<W> {
    fn watch<T>(&mut self, result: io::Result<T>) -> io::Result<T> {
        if let Err(error) = &result
            && error.kind() == ErrorKind::BrokenPipe
        {
            self.reader_has_gone = true;
        }
        result
    }
}

impl<W: Write> Write for PipeWatcher<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let result = self.inner.write(bytes);
        self.watch(result)
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = self.inner.flush();
        self.watch(result)
    }
}
