//! `report.html`, as its reader sees and uses it in a browser.

pub mod browser;
mod moving_about;
mod questions;

use serde_json::json;

use self::browser::run_in_report;
use crate::support::{ABSOLUTE, Course, Ran, SUM_PY, assert_contains, assert_lacks, have};

const ALWAYS_ZERO: &str = "print(0)\n";

/// Grades the folder `class`, which writes `out/report.html`.
fn write_report(course: &Course) -> Ran {
    course.judge(&["grade", "class", "--out", "out"])
}

/// A class that has been graded. Zoë earns 100, ada earns 50, and bo earns 0.
fn small_class() -> Course {
    let course = Course::with_sum();
    course.write("class/ada/sum.py", ABSOLUTE);
    course.write("class/bo/sum.py", ALWAYS_ZERO);
    course.write("class/Zoë/sum.py", SUM_PY);
    write_report(&course).exits(0);
    course
}

#[test]
fn the_grid_sorts_and_searches() {
    if !have("chromium") {
        return;
    }
    let script = r##"
        const total = one("#grid thead th:last-child");
        const seen = { atFirst: names() };
        total.click();
        seen.oneClick = { order: total.getAttribute("aria-sort"), names: names() };
        total.click();
        seen.twoClicks = { order: total.getAttribute("aria-sort"), names: names() };
        searchFor("ZOE");
        seen.found = { names: names(), count: one("#shown").textContent };
        searchFor("nobody");
        seen.notFound = { names: names(), noticeIsHidden: one("#nobody").hidden };
        one("#rates summary").click();
        seen.passRates = texts("#rates td:nth-child(4)");
        return seen;"##;

    let seen = run_in_report(&small_class(), script);

    let expected = json!({
        "atFirst": ["ada", "bo", "Zoë"],
        "oneClick": { "order": "descending", "names": ["Zoë", "ada", "bo"] },
        "twoClicks": { "order": "ascending", "names": ["bo", "ada", "Zoë"] },
        "found": { "names": ["Zoë"], "count": "1 of 3" },
        "notFound": { "names": [], "noticeIsHidden": false },
        "passRates": ["2 of 3", "2 of 3", "1 of 3"],
    });
    assert_eq!(seen, expected);
}

#[test]
fn what_students_write_stays_text() {
    let name = "<img src=x onerror=document.title=1>";
    let source = "# </script><!-- <script> /* data */\nprint('</script><img src=x>')\n";
    let course = Course::with_sum();
    course.write(&format!("class/{name}/<img>.py"), source);
    write_report(&course).exits(0);

    let page = course.read("out/report.html");
    assert_contains(&page, "default-src 'none'");
    assert_lacks(&page, "<img");

    if !have("chromium") {
        return;
    }
    let script = r##"
        one("#grid tbody td").click();
        return {
            names: names(),
            source: texts(".source .line").join(""),
            wrongOutput: texts(".diff .bad"),
            images: document.images.length,
            title: document.title,
        };"##;
    let expected = json!({
        "names": [name],
        "source": source,
        // A diff shows a differing space as a dot.
        "wrongOutput": ["</script><img·src=x>\n"],
        "images": 0,
        "title": "Class report",
    });
    assert_eq!(run_in_report(&course, script), expected);
}

#[test]
fn ungraded_missing_and_unmatched_work_are_told_apart() {
    if !have("chromium") {
        return;
    }
    let course = Course::with_sum();
    course.test("twice", "hidden/1", "1\n", "2\n");
    course.write("class/ada/work.zip", "PK\x03\x04 cut short");
    course.write("class/bo/sum.py", ALWAYS_ZERO);
    course.write("class/bo/essay.py", "print(1)\n");
    course.write("class/cy/sum.py", ALWAYS_ZERO);
    write_report(&course).exits(3);
    let script = r##"
        const seen = {
            cells: texts("#grid tbody td"),
            tagsOnNames: texts("#grid tbody th .tag"),
            firstFindings: texts("#to-do .tag").slice(0, 3),
        };
        const total = one("#grid thead th:last-child");
        total.click();
        seen.descending = names();
        total.click();
        seen.ascending = names();
        return seen;"##;

    let seen = run_in_report(&course, script);

    let expected = json!({
        // For each of ada, bo and cy: `sum`, `twice` and the total.
        "cells": [
            "ungraded", "ungraded", "ungraded",
            "WA 0", "ungraded", "ungraded",
            "WA 0", "missing", "0"
        ],
        "tagsOnNames": ["1 unmatched"],
        "firstFindings": ["ungraded", "ungraded", "unmatched"],
        // Students without a total come last in both orders.
        "descending": ["cy", "ada", "bo"],
        "ascending": ["cy", "ada", "bo"],
    });
    assert_eq!(seen, expected);
}

#[test]
fn every_language_is_highlighted_and_no_character_is_lost() {
    if !have("chromium") {
        return;
    }
    let samples = json!([
        { "file": "a.c", "text": "#include <stdio.h>\nint a = '\"'; /* if\n*/", "kinds": "directive keyword string comment" },
        { "file": "a.cpp", "text": "auto s = R\"(\")\"; // if", "kinds": "keyword string comment" },
        { "file": "a.rs", "text": "fn f<'a>(c: &'a u8) { '\\n' }", "kinds": "keyword string" },
        { "file": "a.PY", "text": "if a // 2: '''#\n''' # if", "kinds": "keyword number string comment" },
        { "file": "a.java", "text": "@Override final \"//\"", "kinds": "directive keyword string" },
        { "file": "a.cs", "text": "foreach @\"\\\" 1.5f", "kinds": "keyword string number" },
        { "file": "a.js", "text": "let a = `\nif`; /* never closed\nif", "kinds": "keyword string comment" },
        { "file": "a.go", "text": "func f() `\\`", "kinds": "keyword call string" },
        { "file": "a.txt", "text": "if 1", "kinds": "" },
    ]);
    // This makes each sample again from the pieces that the page's own `tokens` cuts it into.
    let rebuild_samples = r#"
        return samples.map((sample) => {
            let text = "";
            const kinds = [];
            for (const [piece, kind] of tokens(sample.file, sample.text)) {
                text += piece;
                if (kind) kinds.push(kind);
            }
            return { file: sample.file, text, kinds: kinds.join(" ") };
        });"#;
    let script = format!("const samples = {samples}; {rebuild_samples}");

    assert_eq!(run_in_report(&small_class(), &script), samples);
}

#[test]
fn a_thousand_students_share_their_sources_and_are_drawn_as_needed() {
    let course = Course::with_sum();
    for number in 1..=1000 {
        let source = if number % 2 == 0 { SUM_PY } else { ABSOLUTE };
        course.write(&format!("class/student {number}/sum.py"), source);
    }
    write_report(&course).exits(0);

    let page = course.read("out/report.html");
    assert_eq!(page.matches("print(abs(a + b))").count(), 1);
    assert!(page.len() < 400_000, "{} bytes", page.len());

    if !have("chromium") {
        return;
    }
    let script = r##"
        const seen = { fewAreDrawnAtFirst: names().length < 100 };
        press("/");
        press("Enter");
        press("End", { ctrlKey: true });
        seen.lastRow = document.activeElement.parentElement.firstChild.textContent;
        searchFor("777");
        seen.found = names();
        return seen;"##;
    let expected = json!({
        "fewAreDrawnAtFirst": true,
        "lastRow": "student 1000",
        "found": ["student 777"],
    });
    assert_eq!(run_in_report(&course, script), expected);
}

const LATE_AND_RAISED: &str = "[[override]]
student = 'Zoë'
late = true
reason = 'By post'
[[override]]
student = 'ada'
problem = 'sum'
score = 90
reason = 'One <b>slip'
";

#[test]
fn adjustments_changes_and_insights_are_shown() {
    if !have("chromium") {
        return;
    }
    let course = small_class();
    course.write("judge.toml", "grading.late-penalty = '20%'");
    course.write("overrides.toml", LATE_AND_RAISED);
    course.write("class/cy/sum.py", ABSOLUTE);
    course.write("class/di/sum.py", ABSOLUTE);
    write_report(&course).exits(0);
    let script = r##"
        const sharedMistake = all("#findings li").find((line) => line.textContent.includes("-6"));
        sharedMistake.querySelector(".people button").click();
        return {
            tagsInGrid: texts("#grid .tag"),
            madeTheMistake: [...sharedMistake.querySelectorAll(".people button")].map((link) => link.textContent),
            adasNotice: one(".notice").textContent,
            adasChangeIsListed: texts("#changes li").some((line) => line.startsWith("ada") && line.endsWith("50 → 90")),
        };"##;

    let seen = run_in_report(&course, script);

    let expected = json!({
        "tagsInGrid": ["overridden", "late", "lateness overridden", "late penalty"],
        "madeTheMistake": ["ada", "cy", "di"],
        "adasNotice": "Overridden 50 → 90: One <b>slip",
        "adasChangeIsListed": true,
    });
    assert_eq!(seen, expected);
}
