//! Reads the lines that our drivers write among a suite's standard output.
//!
//! A line is a mark, and then these fields with tabs between them: `judge`, the kind of event, an id, and for a failure
//! its message, its place, the expected value and the actual one. Fields may be missing at the end. In a field, a
//! backslash, a tab and a newline are written as in C.
//!
//! A driver reads from its standard input which tests to skip: one id, or one start of ids, on each line.

use super::{Complaint, Event, EventKind, FailureKind, TestEnding, marked_lines};

/// For the start of a test.
pub const TEST_MARK: u8 = 0x16;
pub const OTHER_MARK: u8 = 0x17;

pub fn read(output: &[u8]) -> Vec<Event> {
    let mut events = Vec::new();
    for line in marked_lines(output, &[TEST_MARK, OTHER_MARK]) {
        let fields: Vec<String> = line.text.split('\t').map(unescape).collect();
        if let Some(kind) = event_of(&fields, line.before) {
            let offset = line.offset as u64;
            events.push(Event { offset, kind });
        }
    }
    events
}

fn event_of(fields: &[String], printed: &[u8]) -> Option<EventKind> {
    let [sender, kind, rest @ ..] = fields else {
        return None;
    };
    let id = rest.first().cloned().unwrap_or_default();
    let complaint = || Complaint {
        message: rest.get(1).cloned().unwrap_or_default(),
        place: rest.get(2).filter(|place| !place.is_empty()).cloned(),
        values: rest.get(3).cloned().zip(rest.get(4).cloned()),
        output: String::from_utf8_lossy(printed).into_owned(),
    };
    let ending = match (sender.as_str(), kind.as_str()) {
        ("judge", "load") => return Some(EventKind::Load(id)),
        ("judge", "start") => return Some(EventKind::Start(id)),
        ("judge", "broken") => return Some(EventKind::Broken(id, complaint())),
        ("judge", "done") => return Some(EventKind::Done),
        ("judge", "pass") => TestEnding::Passed,
        ("judge", "skip") => TestEnding::Skipped,
        ("judge", "fail") => TestEnding::Failed(FailureKind::Assertion, complaint()),
        ("judge", "error") => TestEnding::Failed(FailureKind::Exception, complaint()),
        ("judge", "timeout") => TestEnding::Failed(FailureKind::Timeout, complaint()),
        _ => return None,
    };
    Some(EventKind::End(id, ending))
}

fn unescape(field: &str) -> String {
    let pieces = field.split(r"\\").map(|piece| {
        piece
            .replace(r"\t", "\t")
            .replace(r"\n", "\n")
            .replace(r"\r", "\r")
    });
    pieces.collect::<Vec<_>>().join("\\")
}

pub fn skip_list(ids: &[&str]) -> String {
    let mut list = String::new();
    for id in ids {
        list += &id
            .replace('\\', r"\\")
            .replace('\t', r"\t")
            .replace('\n', r"\n");
        list.push('\n');
    }
    list
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_comes_back_as_it_was_sent_whatever_the_test_printed() {
        let id = "test[a\\n\tb\nc\\]";
        let sent = skip_list(&[id]);
        let output = format!("no newline\x16junk\x17judge\tpass\t{sent}\x17judge\tpass\tcut short");
        let events = read(output.as_bytes());
        assert!(
            matches!(&events[..], [Event { kind: EventKind::End(read, TestEnding::Passed), .. }] if read == id)
        );
    }
}
