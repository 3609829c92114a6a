//! Turns what a framework prints into events. A framework needs a reader here only if it has no driver of ours.

mod driver_lines;
mod go_test;
pub mod junit_xml;
mod libtest;

use std::time::Duration;

use judge_language::ResultReader;
use judge_sandbox::LapRule;

pub struct Event {
    /// Where in the output it stands.
    pub offset: u64,
    pub kind: EventKind,
}

pub enum EventKind {
    /// What follows is work for the tests whose ids begin with this, such as loading their file.
    Load(String),
    Start(String),
    /// The test waits, and will start again.
    Pause(String),
    End(String, TestEnding),
    /// Something has failed that the tests need whose ids begin with this.
    Broken(String, Complaint),
    Done,
}

pub enum TestEnding {
    Passed,
    Skipped,
    Failed(FailureKind, Complaint),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FailureKind {
    Assertion,
    Exception,
    Timeout,
    SetUp,
}

/// What a framework said of a failure, not yet escaped.
#[derive(Clone, Debug, Default)]
pub struct Complaint {
    pub message: String,
    pub place: Option<String>,
    /// The expected value and the actual one.
    pub values: Option<(String, String)>,
    /// What the test printed.
    pub output: String,
}

/// How a process is told which tests to leave out.
#[derive(Default)]
pub struct SkipRequest {
    pub args: Vec<String>,
    pub input: String,
}

/// `teachers_paths` are those of the suite's files.
pub fn read_events(reader: ResultReader, output: &[u8], teachers_paths: &[String]) -> Vec<Event> {
    match reader {
        ResultReader::DriverLines => driver_lines::read(output),
        ResultReader::Libtest => libtest::read(output, teachers_paths),
        ResultReader::GoTest => go_test::read(output),
    }
}

pub fn skip_request(reader: ResultReader, ids: &[&str]) -> SkipRequest {
    match reader {
        ResultReader::DriverLines => SkipRequest {
            input: driver_lines::skip_list(ids),
            ..SkipRequest::default()
        },
        ResultReader::Libtest => SkipRequest {
            args: libtest::skip_arguments(ids),
            ..SkipRequest::default()
        },
        ResultReader::GoTest => SkipRequest {
            args: go_test::skip_arguments(ids),
            ..SkipRequest::default()
        },
    }
}

/// Each event starts a lap. `start_up` is for the work outside tests.
pub fn lap_rule(reader: ResultReader, start_up: Duration, most: u32) -> LapRule {
    let (mark, long_mark) = match reader {
        ResultReader::DriverLines => (driver_lines::TEST_MARK, Some(driver_lines::OTHER_MARK)),
        ResultReader::Libtest => (b'\n', None),
        ResultReader::GoTest => (go_test::MARK, None),
    };
    LapRule {
        mark,
        long_mark,
        extra: start_up,
        most,
    }
}

/// A line from one of `marks` on, and what was printed since the last such line.
struct MarkedLine<'a> {
    offset: usize,
    /// Without the mark and the newline.
    text: String,
    before: &'a [u8],
}

/// A line that lacks its newline was cut short, and is left out.
fn marked_lines<'a>(output: &'a [u8], marks: &[u8]) -> Vec<MarkedLine<'a>> {
    let mut lines = Vec::new();
    let (mut line_start, mut printed_from) = (0, 0);
    for line_end in memchr::memchr_iter(b'\n', output) {
        let mark = output[line_start..line_end]
            .iter()
            .rposition(|byte| marks.contains(byte));
        if let Some(offset) = mark.map(|inside| line_start + inside) {
            lines.push(MarkedLine {
                offset,
                text: String::from_utf8_lossy(&output[offset + 1..line_end]).into_owned(),
                before: &output[printed_from..offset],
            });
            printed_from = line_end + 1;
        }
        line_start = line_end + 1;
    }
    lines
}
