//! Reads what a Go test program prints under `-test.v=test2json`.

use std::collections::HashMap;

use super::{Complaint, Event, EventKind, FailureKind, TestEnding, marked_lines};

/// Go puts this before each line of its own.
pub const MARK: u8 = 0x16;
/// From Go 1.27, these stand around the text of an error.
const ERROR_MARKS: [char; 2] = ['\x0e', '\x0f'];
const LOG_INDENT: &str = "    ";

pub fn read(output: &[u8]) -> Vec<Event> {
    let mut events = Vec::new();
    let mut printed_by: HashMap<String, String> = HashMap::new();
    let mut speaker = String::new();
    for line in marked_lines(output, &[MARK]) {
        let printed = String::from_utf8_lossy(line.before);
        add_values_of_example(&mut events, &printed);
        *printed_by.entry(speaker.clone()).or_default() += &printed;
        let mut words = line.text.split_whitespace();
        let (first, second) = (words.next(), words.next());
        let id = words.next().unwrap_or_default().to_owned();
        if first == Some("===") {
            speaker.clone_from(&id);
        }
        let kind = match (first, second) {
            (Some("==="), Some("RUN" | "CONT")) => EventKind::Start(id),
            (Some("==="), Some("PAUSE")) => EventKind::Pause(id),
            (Some("---"), Some("PASS:")) => EventKind::End(id, TestEnding::Passed),
            (Some("---"), Some("SKIP:")) => EventKind::End(id, TestEnding::Skipped),
            (Some("---"), Some("FAIL:")) => {
                let complaint = complaint_in(&printed_by.remove(&id).unwrap_or_default());
                EventKind::End(id, TestEnding::Failed(FailureKind::Assertion, complaint))
            }
            (Some("PASS" | "FAIL"), None) => EventKind::Done,
            _ => continue,
        };
        events.push(Event {
            offset: line.offset as u64,
            kind,
        });
    }
    // Go reports a test that panics, and those around it, as failed. Then it crashes, which says more.
    while matches!(
        events.last(),
        Some(Event {
            kind: EventKind::End(_, TestEnding::Failed(..)),
            ..
        })
    ) {
        events.pop();
    }
    events
}

/// Go prints what an example gave, and what it should have, after the line that says that it failed.
fn add_values_of_example(events: &mut [Event], printed: &str) {
    let values = printed
        .strip_prefix("got:\n")
        .and_then(|rest| rest.rsplit_once("\nwant:\n"));
    if let Some((actual, expected)) = values
        && let Some(event) = events.last_mut()
        && let EventKind::End(_, TestEnding::Failed(_, complaint)) = &mut event.kind
    {
        printed.clone_into(&mut complaint.message);
        complaint.values = Some((expected.trim_end().to_owned(), actual.trim_end().to_owned()));
    }
}

/// `t.Errorf` prints `    calc_test.go:12: text`, with further lines indented more. The rest is the work's own output.
fn complaint_in(printed: &str) -> Complaint {
    let mut complaint = Complaint::default();
    for line in printed.replace(ERROR_MARKS, "").lines() {
        let entry = line
            .trim_start()
            .split_once(": ")
            .filter(|(place, _)| place.contains(".go:"));
        if let Some((place, text)) = entry {
            complaint.place.get_or_insert(place.to_owned());
            complaint.message += &format!("{text}\n");
        } else if line.starts_with(LOG_INDENT) && complaint.place.is_some() {
            complaint.message += &format!("{}\n", line.trim_start());
        } else {
            complaint.output += &format!("{line}\n");
        }
    }
    complaint
}

/// Go takes the first alternative that fits, even if only as the parent of a subtest. So parents come first.
pub fn skip_arguments(ids: &[&str]) -> Vec<String> {
    let mut ids: Vec<&str> = ids.iter().map(|id| id.trim_end_matches('/')).collect();
    ids.retain(|id| !id.is_empty());
    ids.sort_by_key(|id| id.matches('/').count());
    let patterns: Vec<String> = ids.into_iter().map(exact_pattern).collect();
    if patterns.is_empty() {
        return Vec::new();
    }
    vec![format!("-test.skip={}", patterns.join("|"))]
}

/// Each level of a name has a pattern of its own.
fn exact_pattern(id: &str) -> String {
    let mut pattern = String::from("^");
    for letter in id.chars() {
        match letter {
            '/' => pattern += "$/^",
            _ if letter.is_ascii_punctuation() => pattern.extend(['\\', letter]),
            _ => pattern.push(letter),
        }
    }
    pattern + "$"
}
