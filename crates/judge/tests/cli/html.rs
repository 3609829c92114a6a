//! `report.html`, driven in headless Chromium.

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Course, SUM_PY, have};

const ABSOLUTE_SUM_PY: &str = "a, b = map(int, input().split())\nprint(abs(a + b))\n";

const HELPERS: &str = r##"
const one = (selector) => document.querySelector(selector);
const texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
const names = () => [...document.querySelectorAll("#grid tbody th")].map((cell) => cell.firstChild.textContent);
const press = (key, more) =>
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true, ...more }));
const type = (text) => Object.assign(one("#search"), { value: text }).dispatchEvent(new Event("input"));
"##;

/// Runs `script`, the body of a function, in a copy of the page, and returns what it returns.
fn drive(course: &Course, script: &str) -> Value {
    let driver = format!(
        r#"<script>{{ {HELPERS}
        let answer;
        try {{ answer = (() => {{ {script} }})(); }} catch (error) {{ answer = error.stack; }}
        const bytes = new TextEncoder().encode(JSON.stringify(answer));
        document.documentElement.replaceChildren(`answer:${{bytes.join(" ")}}:`);
        }}</script></body>"#
    );
    course.write(
        "driven.html",
        course.read("out/report.html").replace("</body>", &driver),
    );
    let profile = tempfile::tempdir().unwrap();
    let is_root = profile.path().metadata().unwrap().uid() == 0;
    let output = Command::new("chromium")
        .args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
        ])
        .args(["--disable-component-update", "--disable-sync", "--dump-dom"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .arg(format!("file://{}", course.path("driven.html").display()))
        .output()
        .unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    let (_, answer) = dom
        .split_once("answer:")
        .unwrap_or_else(|| panic!("{output:?}"));
    let bytes: Vec<u8> = answer
        .split(':')
        .next()
        .unwrap()
        .split(' ')
        .map(|byte| byte.parse().unwrap())
        .collect();
    serde_json::from_slice(&bytes).unwrap()
}

fn grade(course: &Course, exit: i32) {
    course
        .judge(&["grade", "class", "--out", "out"])
        .exits(exit);
}

fn small_class() -> Course {
    let course = Course::with_sum();
    course
        .write("class/ada/sum.py", ABSOLUTE_SUM_PY)
        .write("class/bo/sum.py", "print(0)\n");
    course.write("class/Zoë/sum.py", SUM_PY);
    grade(&course, 0);
    course
}

#[test]
fn the_grid_sorts_and_searches() {
    if !have("chromium") {
        return;
    }
    let script = r##"
        const total = one("#grid thead th:last-child"), seen = [names()];
        for (const _ of [1, 2]) { total.click(); seen.push(total.getAttribute("aria-sort"), names()); }
        type("ZOE"); seen.push(names(), one("#shown").textContent);
        type("nobody"); seen.push(names(), one("#nobody").hidden);
        one("#rates summary").click();
        return [...seen, texts("#rates td:nth-child(4)")];"##;
    assert_eq!(
        drive(&small_class(), script),
        json!([
            ["ada", "bo", "Zoë"],
            "descending",
            ["Zoë", "ada", "bo"],
            "ascending",
            ["bo", "ada", "Zoë"],
            ["Zoë"],
            "1 of 3",
            [],
            false,
            ["2 of 3", "2 of 3", "1 of 3"]
        ])
    );
}

#[test]
fn the_keyboard_alone_reaches_a_diff_and_comes_back() {
    if !have("chromium") {
        return;
    }
    let script = r##"
        press("/");
        const searching = document.activeElement.id;
        ["ArrowDown", "ArrowDown", "ArrowRight", "ArrowUp"].forEach((key) => press(key));
        const cell = document.activeElement;
        press("Enter");
        const opened = { modal: one("dialog").matches(":modal"), diff: texts(".diff .line"), marked: texts("mark").length > 0 };
        const source = { lines: texts(".source .line").join(""), calls: texts(".source .call").at(-1) };
        press("j");
        const next = one("#details-title bdi").textContent;
        press("Escape");
        const back = !one("dialog").open && document.activeElement === cell;
        return { searching, ...opened, ...source, next, back, tabStops: texts('#grid [tabindex="0"]').length };"##;
    assert_eq!(
        drive(&small_class(), script),
        json!({
            "searching": "search", "modal": true, "diff": ["-6\n", "6\n"], "marked": true,
            "lines": ABSOLUTE_SUM_PY, "calls": "abs", "next": "bo", "back": true, "tabStops": 1,
        })
    );
}

#[test]
fn what_students_write_stays_text() {
    let name = "<img src=x onerror=document.title=1>";
    let source = "# </script><!-- <script> /* data */\nprint('</script><img src=x>')\n";
    let course = Course::with_sum();
    course.write(&format!("class/{name}/<img>.py"), source);
    grade(&course, 0);
    let page = course.read("out/report.html");
    assert!(page.contains("default-src 'none'") && !page.contains("<img"));
    if !have("chromium") {
        return;
    }
    let script = r##"
        one("#grid tbody td").click();
        return [names(), texts(".source .line").join(""), texts(".diff .bad"), document.images.length, document.title];"##;
    // A diff shows a differing space as a dot.
    assert_eq!(
        drive(&course, script),
        json!([
            [name],
            source,
            ["</script><img·src=x>\n"],
            0,
            "Class report"
        ])
    );
}

#[test]
fn ungraded_missing_and_unmatched_work_are_told_apart() {
    if !have("chromium") {
        return;
    }
    let course = Course::with_sum();
    course
        .test("twice", "hidden/1", "1\n", "2\n")
        .write("class/ada/work.zip", "PK\x03\x04 cut short");
    course
        .write("class/bo/sum.py", "print(0)\n")
        .write("class/bo/essay.py", "print(1)\n");
    grade(course.write("class/cy/sum.py", "print(0)\n"), 3);
    let script = r##"
        const seen = [texts("#grid tbody td"), texts("#grid tbody th .tag"), texts("#findings .tag").slice(0, 3)];
        for (const _ of [1, 2]) { one("#grid thead th:last-child").click(); seen.push(names()); }
        return seen;"##;
    assert_eq!(
        drive(&course, script),
        json!([
            [
                "ungraded", "ungraded", "ungraded", "WA 0", "ungraded", "ungraded", "WA 0",
                "missing", "0"
            ],
            ["1 unmatched"],
            ["ungraded", "ungraded", "unmatched"],
            ["cy", "ada", "bo"],
            ["cy", "ada", "bo"]
        ])
    );
}

#[test]
fn every_language_is_highlighted_and_no_character_is_lost() {
    if !have("chromium") {
        return;
    }
    let samples = [
        (
            "a.c",
            "#include <stdio.h>\nint a = '\"'; /* if\n*/",
            "directive keyword string comment",
        ),
        (
            "a.cpp",
            "auto s = R\"(\")\"; // if",
            "keyword string comment",
        ),
        ("a.rs", "fn f<'a>(c: &'a u8) { '\\n' }", "keyword string"),
        (
            "a.PY",
            "if a // 2: '''#\n''' # if",
            "keyword number string comment",
        ),
        (
            "a.java",
            "@Override final \"//\"",
            "directive keyword string",
        ),
        ("a.cs", "foreach @\"\\\" 1.5f", "keyword string number"),
        (
            "a.js",
            "let a = `\nif`; /* never closed\nif",
            "keyword string comment",
        ),
        ("a.go", "func f() `\\`", "keyword call string"),
        ("a.txt", "if 1", ""),
    ];
    let script = format!(
        r#"return {}.map(([path, text]) => {{
            const pieces = [...tokens(path, text)];
            return [path, pieces.map(([piece]) => piece).join(""), pieces.map(([, kind]) => kind).filter(Boolean).join(" ")];
        }});"#,
        json!(samples)
    );
    assert_eq!(drive(&small_class(), &script), json!(samples));
}

#[test]
fn a_thousand_students_share_their_sources_and_are_drawn_as_needed() {
    let course = Course::with_sum();
    for number in 1..=1000 {
        course.write(
            &format!("class/student {number}/sum.py"),
            [SUM_PY, ABSOLUTE_SUM_PY][number % 2],
        );
    }
    grade(&course, 0);
    let page = course.read("out/report.html");
    assert_eq!(page.matches("print(abs(a + b))").count(), 1);
    assert!(page.len() < 400_000, "{} bytes", page.len());
    if !have("chromium") {
        return;
    }
    let script = r##"
        const fewAtFirst = names().length < 100;
        press("/"); press("Enter"); press("End", { ctrlKey: true });
        const last = document.activeElement.parentElement.firstChild.textContent;
        type("777");
        return [fewAtFirst, last, names()];"##;
    assert_eq!(
        drive(&course, script),
        json!([true, "student 1000", ["student 777"]])
    );
}

#[test]
fn adjustments_changes_and_insights_are_shown() {
    if !have("chromium") {
        return;
    }
    let course = small_class();
    course.write("judge.toml", "grading.late-penalty = '20%'");
    for copier in ["cy", "di"] {
        course.write(&format!("class/{copier}/sum.py"), ABSOLUTE_SUM_PY);
    }
    let late = "[[override]]\nstudent = 'Zoë'\nlate = true\nreason = 'By post'\n";
    let raised =
        "[[override]]\nstudent = 'ada'\nproblem = 'sum'\nscore = 90\nreason = 'One <b>slip'\n";
    grade(course.write("overrides.toml", [late, raised].concat()), 0);
    let script = r##"
        const mistake = [...document.querySelectorAll("#findings summary")].find((line) => line.textContent.includes("-6"));
        mistake.click();
        one(".people button").click();
        const changed = texts("#changes li").some((line) => line.startsWith("ada") && line.endsWith("50 → 90"));
        return [texts("#grid .tag"), texts(".people button"), one(".notice").textContent, changed];"##;
    assert_eq!(
        drive(&course, script),
        json!([
            ["overridden", "late", "late penalty"],
            ["ada", "cy", "di"],
            "Overridden 50 → 90: One <b>slip",
            true
        ])
    );
}
