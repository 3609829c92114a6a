//! Runs a script in the class report, in headless Chromium.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::Course;

/// The functions that a script may use, and `showAnswer`.
const PAGE_HELPERS: &str = include_str!("page-helpers.js");

/// These keep the browser from doing anything but show one local file.
const BROWSER_FLAGS: [&str; 7] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

/// Runs `script`, the body of a JavaScript function, in a copy of `out/report.html`. Returns what it returns.
pub fn run_in_report(course: &Course, script: &str) -> Value {
    // The braces keep the helpers' names apart from the page's own.
    let added = format!("<script>{{ {PAGE_HELPERS} showAnswer(() => {{ {script} }}); }}</script>");
    let report = course.read("out/report.html");
    let with_script = report.replace("</body>", &format!("{added}</body>"));
    course.write("with-script.html", with_script);

    read_answer(&page_after_loading(&course.path("with-script.html")))
}

/// The HTML of a page once its scripts have run.
fn page_after_loading(page: &Path) -> String {
    let profile = tempfile::tempdir().unwrap();
    let mut browser = Command::new("chromium");
    browser.args(BROWSER_FLAGS).arg("--dump-dom");
    let is_root = profile.path().metadata().unwrap().uid() == 0;
    if is_root {
        // Chromium does not start as root without this.
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", profile.path().display()));
    browser.arg(format!("file://{}", page.display()));

    let output = browser.output().unwrap();
    assert!(!output.stdout.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Reads what `showAnswer` wrote, such as `answer:91 93:` for `[]`.
fn read_answer(html: &str) -> Value {
    let Some((_, from_answer_on)) = html.split_once("answer:") else {
        panic!("no answer in {html}");
    };
    let (numbers, _) = from_answer_on.split_once(':').unwrap();
    let mut json = Vec::new();
    for number in numbers.split(' ') {
        json.push(number.parse::<u8>().unwrap());
    }
    serde_json::from_slice(&json).unwrap()
}
