//! A running server, and the people who use it.

use std::cell::OnceCell;
use std::fs::File;
use std::process::{Child, Command};

use serde_json::Value;

use super::http::{Answer, Request};
use crate::support::{Course, assert_lacks, eventually, text_of};

pub const PASSWORD: &str = "a long password";
pub const SERVE: [&str; 4] = ["serve", "--listen=127.0.0.1:0", "--format=json", "--jobs=1"];

/// The server is killed when this is dropped.
pub struct Served<'a> {
    pub course: &'a Course,
    pub address: String,
    /// What it printed when it started.
    pub started: Value,
    process: Child,
}

/// They sign in to the pages when they first need to.
pub struct Person {
    pub login: String,
    pub token: String,
    pub link: String,
    pub address: String,
    session: OnceCell<Session>,
}

struct Session {
    cookie: String,
    csrf: String,
}

impl<'a> Served<'a> {
    #[track_caller]
    pub fn start(course: &'a Course) -> Self {
        Self::start_with(course, course.command().args(SERVE))
    }

    #[track_caller]
    pub fn start_with(course: &'a Course, command: &mut Command) -> Self {
        command.stdout(File::create(course.path(".stdout")).unwrap());
        let mut process = command
            .stderr(File::create(course.path(".stderr")).unwrap())
            .spawn()
            .unwrap();
        eventually("the server", || {
            process.try_wait().unwrap().is_some() || course.read(".stdout").ends_with('\n')
        });
        assert_eq!(
            process.try_wait().unwrap(),
            None,
            "{}",
            course.read(".stderr")
        );
        let started = course.read_json(".stdout");
        Self {
            course,
            address: text_of(&started["listen"]).replace("0.0.0.0", "127.0.0.1"),
            started,
            process,
        }
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    /// What it has printed on standard error.
    pub fn log(&self) -> String {
        self.course.read(".stderr")
    }

    pub fn request(&self, method: &str, path: &str) -> Request {
        Request::new(&self.address, method, path)
    }

    pub fn student(&self, login: &str) -> Person {
        self.add(login, "student")
    }

    pub fn students<const COUNT: usize>(&self, logins: [&str; COUNT]) -> [Person; COUNT] {
        logins.map(|login| self.student(login))
    }

    pub fn teacher(&self) -> Person {
        self.add("tess", "teacher")
    }

    #[track_caller]
    pub fn add(&self, login: &str, role: &str) -> Person {
        self.person(
            &self
                .course
                .judge(&["user", "add", login, "--role", role, "--format=json"])
                .exits(0)
                .json(),
        )
    }

    pub fn person(&self, invitation: &Value) -> Person {
        let (_, token) = text_of(&invitation["link"])
            .split_once("/welcome/")
            .unwrap();
        Person {
            login: text_of(&invitation["login"]).to_owned(),
            token: text_of(&invitation["token"]).to_owned(),
            link: format!("/welcome/{token}"),
            address: self.address.clone(),
            session: OnceCell::new(),
        }
    }

    /// For what no user can do or see, such as letting two weeks pass.
    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.course.path(".judge-data/judge.sqlite")).unwrap()
    }

    #[track_caller]
    pub fn count(&self, table: &str) -> i64 {
        self.database()
            .query_row(&format!("SELECT count(*) FROM {table}"), (), |row| {
                row.get(0)
            })
            .unwrap()
    }
}

impl Drop for Served<'_> {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        if !std::thread::panicking() {
            assert_lacks(&self.log(), "panicked");
        }
    }
}

impl Person {
    pub fn api(&self, method: &str, path: &str) -> Request {
        Request::new(&self.address, method, path)
            .header("Authorization", &format!("Bearer {}", self.token))
    }

    /// `path` follows `/api/v1`.
    #[track_caller]
    pub fn get(&self, path: &str) -> Answer {
        self.api("GET", &format!("/api/v1{path}")).send()
    }

    pub fn upload(&self, path: &str, source: &str) -> Request {
        self.api("POST", &format!("/api/v1/problems/{path}"))
            .multipart(&[], &[("main.py", source.as_bytes())])
    }

    /// Hands in work on `sum`, and returns its id.
    #[track_caller]
    pub fn submit(&self, source: &str) -> i64 {
        id_in(self.upload("sum/submissions", source).send())
    }

    /// The submission, once it has its result.
    #[track_caller]
    pub fn result_of(&self, id: i64) -> Value {
        let mut submission = Value::Null;
        eventually("a result", || {
            submission = self.get(&format!("/submissions/{id}")).is(200).json();
            matches!(text_of(&submission["status"]), "graded" | "ungraded")
        });
        submission
    }

    #[track_caller]
    pub fn judged(&self, source: &str) -> Value {
        self.result_of(self.submit(source))
    }

    /// One student's total in `week-1`.
    #[track_caller]
    pub fn total_of(&self, login: &str) -> Value {
        crate::support::student(&self.results(), login)["total"].clone()
    }

    #[track_caller]
    pub fn results(&self) -> Value {
        self.get("/assignments/week-1/results").is(200).json()
    }

    fn session(&self) -> &Session {
        self.session.get_or_init(|| {
            let welcomed = Request::new(&self.address, "POST", &self.link)
                .form(&[("password", PASSWORD)])
                .send()
                .is(303);
            let cookie = welcomed.cookie().to_owned();
            let csrf = Request::new(&self.address, "GET", "/")
                .header("Cookie", &cookie)
                .send()
                .field("csrf");
            Session { cookie, csrf }
        })
    }

    pub fn cookie(&self) -> &str {
        &self.session().cookie
    }

    pub fn csrf(&self) -> &str {
        &self.session().csrf
    }

    pub fn in_browser(&self, method: &str, path: &str) -> Request {
        Request::new(&self.address, method, path).header("Cookie", self.cookie())
    }

    #[track_caller]
    pub fn page(&self, path: &str) -> Answer {
        self.in_browser("GET", path).send()
    }

    #[track_caller]
    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> Answer {
        self.in_browser("POST", path)
            .form(&[fields, &[("csrf", self.csrf())]].concat())
            .send()
    }

    #[track_caller]
    pub fn post_file(&self, path: &str, file: &[u8]) -> Answer {
        self.in_browser("POST", path)
            .multipart(&[("csrf", self.csrf())], &[("sheet.csv", file)])
            .send()
    }

    /// Gives `design` points on `sum`, from a page that was just opened.
    #[track_caller]
    pub fn mark(&self, login: &str, points: &str, comment: &str) -> Answer {
        let path = format!("{}/students/{login}", super::WEEK_1);
        let page = self.page(&path).is(200);
        let (version, basis) = (page.field("version"), page.field("basis"));
        let fields = [
            ("problem", "sum"),
            ("version", &version),
            ("basis", &basis),
            ("item", "design"),
            ("points", points),
            ("item-comment", comment),
        ];
        self.post(&format!("{path}/marks"), &fields)
    }
}

#[track_caller]
pub fn id_in(receipt: Answer) -> i64 {
    receipt.is(202).json()["id"].as_i64().unwrap()
}
