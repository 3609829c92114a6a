//! Reads a JUnit XML report, as any tool writes it.

use roxmltree::{Document, Node};

use super::{Complaint, FailureKind, TestEnding};

/// Each test's id, and how it ended. A report that is cut short, or is no XML, has none.
pub fn read(text: &str) -> Vec<(String, TestEnding)> {
    let Ok(document) = Document::parse(text) else {
        return Vec::new();
    };
    let cases = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"));
    cases.map(|case| (id_of(case), ending_of(case))).collect()
}

fn id_of(case: Node<'_, '_>) -> String {
    let name = case.attribute("name").unwrap_or_default();
    match case.attribute("classname") {
        Some(class) if !class.is_empty() && class != name => format!("{class}.{name}"),
        _ => name.to_owned(),
    }
}

fn ending_of(case: Node<'_, '_>) -> TestEnding {
    let child = |tag: &str| case.children().find(|node| node.has_tag_name(tag));
    if let Some(failure) = child("failure").or(child("error")) {
        let complaint = Complaint {
            message: message_of(failure),
            output: child("system-out")
                .and_then(|node| node.text())
                .unwrap_or_default()
                .to_owned(),
            ..Complaint::default()
        };
        return TestEnding::Failed(kind_of(failure), complaint);
    }
    let was_not_run =
        ["notrun", "skipped", "disabled"].contains(&case.attribute("status").unwrap_or_default());
    if was_not_run || child("skipped").is_some() {
        return TestEnding::Skipped;
    }
    TestEnding::Passed
}

/// The short message, and then the end of the details, which is where a traceback gives its cause.
fn message_of(failure: Node<'_, '_>) -> String {
    let short = failure.attribute("message").unwrap_or_default().trim();
    let details = failure.text().unwrap_or_default().trim();
    match details.lines().last() {
        _ if short.is_empty() => details.to_owned(),
        Some(last) if !short.contains(last.trim()) => format!("{short}\n{last}"),
        _ => short.to_owned(),
    }
}

/// Some tools call every exception a failure, and name it in the message.
fn kind_of(failure: Node<'_, '_>) -> FailureKind {
    let named = failure
        .attribute("type")
        .or(failure.attribute("message"))
        .unwrap_or_default();
    let name = named.split([':', ' ']).next().unwrap_or_default();
    let is_exception = ["Error", "Exception"]
        .iter()
        .any(|ending| name.ends_with(ending))
        && !name.contains("Assert");
    if failure.has_tag_name("error") || is_exception {
        return FailureKind::Exception;
    }
    FailureKind::Assertion
}
