//! Reads the JSON events of Rust's test harness.

use judge_model::submission::file_name;
use serde::Deserialize;

use super::{Complaint, Event, EventKind, FailureKind, TestEnding};

/// A test can write past the harness, so an event may not start its line.
const EVENT_START: &[u8] = b"{ \"type\": ";

#[derive(Deserialize)]
struct HarnessEvent {
    event: String,
    /// Only the events of the whole suite have none.
    name: Option<String>,
    /// What the test printed, and its panic.
    #[serde(default)]
    stdout: String,
    message: Option<String>,
}

pub fn read(output: &[u8], teachers_paths: &[String]) -> Vec<Event> {
    let mut events = Vec::new();
    let mut line_start = 0;
    for line_end in memchr::memchr_iter(b'\n', output) {
        let line = &output[line_start..line_end];
        line_start = line_end + 1;
        let start = memchr::memmem::rfind(line, EVENT_START).unwrap_or(0);
        if let Ok(event) = serde_json::from_slice(&line[start..])
            && let Some(kind) = event_of(event, teachers_paths)
        {
            events.push(Event {
                offset: line_end as u64,
                kind,
            });
        }
    }
    events
}

fn event_of(event: HarnessEvent, teachers_paths: &[String]) -> Option<EventKind> {
    let Some(id) = event.name.clone() else {
        return (event.event != "started").then_some(EventKind::Done);
    };
    let ending = match event.event.as_str() {
        "started" => return Some(EventKind::Start(id)),
        "ok" => TestEnding::Passed,
        "ignored" => TestEnding::Skipped,
        "failed" => failure(event, teachers_paths),
        _ => return None,
    };
    Some(EventKind::End(id, ending))
}

/// A panic in a test file is a failed assertion, and one anywhere else is a crash.
fn failure(event: HarnessEvent, teachers_paths: &[String]) -> TestEnding {
    let Some((before, panic)) = event.stdout.rsplit_once(" panicked at ") else {
        let message = event.message.unwrap_or(event.stdout);
        return TestEnding::Failed(
            FailureKind::Assertion,
            Complaint {
                message,
                ..Complaint::default()
            },
        );
    };
    let (place, rest) = panic.split_once(":\n").unwrap_or((panic, ""));
    let (path_and_line, _column) = place.rsplit_once(':').unwrap_or((place, ""));
    let path = path_and_line.split(':').next().unwrap_or_default();
    let is_in_test = teachers_paths
        .iter()
        .any(|own| file_name(own) == file_name(path));
    let mut lines: Vec<&str> = rest
        .lines()
        .filter(|line| !line.contains("RUST_BACKTRACE"))
        .collect();
    lines.extend(event.message.as_deref());
    let complaint = Complaint {
        message: lines.join("\n"),
        place: Some(path_and_line.trim_start_matches("src/../").to_owned()),
        values: None,
        output: before
            .rsplit_once("thread '")
            .map_or(before, |(printed, _)| printed)
            .trim_end()
            .to_owned(),
    };
    let kind = if is_in_test {
        FailureKind::Assertion
    } else {
        FailureKind::Exception
    };
    TestEnding::Failed(kind, complaint)
}

pub fn skip_arguments(ids: &[&str]) -> Vec<String> {
    ids.iter().map(|id| format!("--skip={id}")).collect()
}
