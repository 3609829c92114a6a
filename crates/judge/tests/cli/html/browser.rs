//! Pages in headless Chromium, driven through its DevTools protocol with real keys and clicks.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Course, eventually};

pub const DESKTOP: u32 = 1280;
pub const PHONE: u32 = 375;
const HEIGHT: u32 = 800;

/// The functions that a script may use.
const PAGE_HELPERS: &str = include_str!("page-helpers.js");

/// These keep the browser from doing anything but show our own pages.
const BROWSER_FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
];

pub struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
    _profile: TempDir,
}

/// Runs `script`, the body of a JavaScript function, in `out/report.html`. Returns what it returns.
pub fn run_in_report(course: &Course, script: &str) -> Value {
    Browser::open(course, DESKTOP).run(script)
}

impl Browser {
    /// Shows `out/report.html` in a window this many pixels wide.
    pub fn open(course: &Course, width: u32) -> Self {
        Self::open_page(course, "out/report.html", width)
    }

    pub fn open_page(course: &Course, page: &str, width: u32) -> Self {
        let mut browser = Self::blank(width);
        browser.go_to(&format!("file://{}", course.path(page).display()));
        browser.wait_until("one('#caution:not(:empty)') !== null");
        browser
    }

    pub fn blank(width: u32) -> Self {
        let mut browser = Self::start();
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let to_attach = json!({ "targetId": target["targetId"], "flatten": true });
        browser.session = browser.call("Target.attachToTarget", to_attach)["sessionId"].take();
        let screen =
            json!({ "width": width, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": false });
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        browser.call(
            "Emulation.setFocusEmulationEnabled",
            json!({ "enabled": true }),
        );
        browser
    }

    #[track_caller]
    pub fn go_to(&mut self, url: &str) {
        self.leave_page(|browser| drop(browser.call("Page.navigate", json!({ "url": url }))));
    }

    /// Clicks as `click` does, and waits for the page that this leads to.
    #[track_caller]
    pub fn follow(&mut self, selector: &str, text: &str) {
        self.leave_page(|browser| browser.click(selector, text));
    }

    #[track_caller]
    pub fn reload(&mut self) {
        self.leave_page(|browser| drop(browser.call("Page.reload", json!({}))));
    }

    #[track_caller]
    pub fn leave_page(&mut self, leave: impl FnOnce(&mut Self)) {
        self.run("window.isOldPage = true;");
        leave(self);
        let question =
            json!({ "expression": "!window.isOldPage && document.readyState === 'complete'" });
        // Between two pages, a question gets an error.
        eventually("the next page", || {
            self.ask("Runtime.evaluate", question.clone())["result"]["result"]["value"] == true
        });
    }

    /// The pages' own scripts no longer run. The tests' do.
    pub fn turn_scripts_off(&mut self) {
        self.call(
            "Emulation.setScriptExecutionDisabled",
            json!({ "value": true }),
        );
    }

    /// Replaces what a field holds.
    #[track_caller]
    pub fn fill(&mut self, selector: &str, text: &str) {
        self.run(&format!(
            "const field = one({}); field.focus(); field.select();",
            json!(selector)
        ));
        self.call("Input.insertText", json!({ "text": text }));
    }

    #[track_caller]
    pub fn choose_file(&mut self, selector: &str, file: &Path) {
        let expression = format!("document.querySelector({})", json!(selector));
        let field = self.call("Runtime.evaluate", json!({ "expression": expression }));
        self.call(
            "DOM.setFileInputFiles",
            json!({ "objectId": field["result"]["objectId"], "files": [file] }),
        );
    }

    fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        // The protocol runs on descriptors 3 and 4.
        let mut command = Command::new("sh");
        command.args([
            "-c",
            r#"exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#,
            "sh",
        ]);
        command.args(BROWSER_FLAGS);
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        if is_root {
            // Chromium does not start as root without this.
            command.arg("--no-sandbox");
        }
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self {
            answers: BufReader::new(process.stdout.take().unwrap()),
            process,
            session: Value::Null,
            calls: 0,
            _profile: profile,
        }
    }

    #[track_caller]
    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut answer = self.ask(method, parameters);
        assert!(answer["error"].is_null(), "{method}: {answer}");
        answer["result"].take()
    }

    #[track_caller]
    fn ask(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut request = json!({ "id": self.calls, "method": method, "params": parameters });
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        let requests = self.process.stdin.as_mut().unwrap();
        requests
            .write_all(format!("{request}\0").as_bytes())
            .unwrap();
        loop {
            let mut message = Vec::new();
            self.answers.read_until(0, &mut message).unwrap();
            assert_eq!(message.pop(), Some(0), "the browser ended during {method}");
            let answer: Value = serde_json::from_slice(&message).unwrap();
            if answer["id"] == self.calls {
                return answer;
            }
        }
    }

    /// `script` is the body of a JavaScript function.
    #[track_caller]
    pub fn run(&mut self, script: &str) -> Value {
        let expression = format!("(() => {{ {PAGE_HELPERS} {script} }})()");
        let mut answer = self.call(
            "Runtime.evaluate",
            json!({ "expression": expression, "returnByValue": true }),
        );
        assert!(answer["exceptionDetails"].is_null(), "{answer}");
        answer["result"]["value"].take()
    }

    #[track_caller]
    pub fn value(&mut self, expression: &str) -> Value {
        self.run(&format!("return {expression};"))
    }

    /// The text that the first such element shows.
    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        let text = self.value(&format!("one({}).innerText", json!(selector)));
        text.as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) {
        eventually(condition, || self.value(condition) == true);
    }

    /// Clicks the first such element whose text holds `text`.
    #[track_caller]
    pub fn click(&mut self, selector: &str, text: &str) {
        self.click_slowly(selector, text, |_| {});
    }

    /// `meanwhile` runs between the press and the release.
    #[track_caller]
    pub fn click_slowly(&mut self, selector: &str, text: &str, meanwhile: impl FnOnce(&mut Self)) {
        let point = self.value(&format!("pointOn({}, {})", json!(selector), json!(text)));
        let event = |kind: &str| json!({ "type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": 1 });
        self.call("Input.dispatchMouseEvent", event("mousePressed"));
        meanwhile(self);
        self.call("Input.dispatchMouseEvent", event("mouseReleased"));
    }

    /// Each is a character, or a key's name.
    #[track_caller]
    pub fn press(&mut self, keys: &[&str]) {
        for &key in keys {
            let (code, text) = match key {
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                "Escape" => (27, ""),
                "ArrowUp" => (38, ""),
                "ArrowRight" => (39, ""),
                "ArrowDown" => (40, ""),
                character => (0, character),
            };
            for kind in ["keyDown", "keyUp"] {
                let event = json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text });
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }

    /// As the browser's own button does.
    pub fn go_back(&mut self) {
        let history = self.call("Page.getNavigationHistory", json!({}));
        let before = history["currentIndex"].as_u64().unwrap() as usize - 1;
        let entry = &history["entries"][before]["id"];
        self.call("Page.navigateToHistoryEntry", json!({ "entryId": entry }));
    }
}

impl Drop for Browser {
    /// The browser ends when its pipe is closed.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().unwrap();
    }
}
