//! What a handler is given.

use std::sync::Arc;

use axum::http::{HeaderMap, Uri, header};
use jiff::Timestamp;
use judge_model::digest::Digest;
use judge_report::wording::date_and_time;
use rusqlite::Connection;

use super::connection::Peer;
use super::form::Form;
use super::gate;
use crate::accounts::Accounts;
use crate::course::{ServedCourse, ServedProblem};
use crate::database::users::{self, User};
use crate::database::{Durability, Reader, log};
use crate::failure::{Failure, Outcome};
use crate::gradebook::Gradebook;
use crate::intake::Intake;
use crate::live::Topic;
use crate::site::Site;

const SITE_ID_DIGITS: usize = 8;

/// All of a request but its body.
pub struct Head {
    pub uri: Uri,
    pub headers: HeaderMap,
    /// Those in the route's path.
    pub parameters: Vec<(String, String)>,
    pub query: Form,
    pub peer: Peer,
}

pub struct Caller {
    /// The student, while a teacher views the site as one.
    pub user: User,
    pub viewing_teacher: Option<User>,
    /// The token, unless they came through the API or a proxy's sign-in.
    pub session: Option<String>,
}

pub struct Request<'a> {
    pub site: &'a Site,
    pub course: Arc<ServedCourse>,
    pub db: Reader<'a>,
    pub head: &'a Head,
    pub caller: Option<Caller>,
    pub form: Form,
    /// When the request was complete.
    pub now: Timestamp,
}

#[derive(Clone, Copy)]
pub enum Cookie {
    Session,
    ViewAs,
    KnownBrowser,
}

impl Head {
    pub fn header(&self, name: impl header::AsHeaderName) -> Option<&str> {
        str::from_utf8(self.headers.get(name)?.as_bytes()).ok()
    }

    pub fn parameter(&self, name: &str) -> &str {
        let found = self.parameters.iter().find(|(own, _)| own == name);
        found.map_or("", |(_, value)| value)
    }

    pub fn number(&self, name: &str) -> Outcome<i64> {
        self.parameter(name)
            .parse()
            .map_err(|_| Failure::not_found())
    }

    /// Programs get JSON, and sign in with a token.
    pub fn is_for_api(&self) -> bool {
        let path = self.uri.path();
        path.starts_with("/api/") || matches!(path, "/metrics" | "/healthz")
    }
}

impl<'a> Request<'a> {
    /// Without a caller or a form yet.
    pub fn new(site: &'a Site, head: &'a Head) -> Outcome<Self> {
        Ok(Self {
            site,
            course: site.course(),
            db: site.database.reader()?,
            head,
            caller: None,
            form: Form::default(),
            now: Timestamp::now(),
        })
    }

    pub fn caller(&self) -> Outcome<&Caller> {
        self.caller
            .as_ref()
            .ok_or_else(|| gate::not_signed_in(self.head))
    }

    pub fn user(&self) -> Outcome<&User> {
        Ok(&self.caller()?.user)
    }

    /// Tells apart the courses that share a host. Browsers send cookies to all of its ports.
    pub fn site_id(&self) -> String {
        Digest::of(&("site", &self.site.secret)).to_string()[..SITE_ID_DIGITS].to_owned()
    }

    pub fn cookie_name(&self, cookie: Cookie) -> String {
        match cookie {
            Cookie::Session => format!("judge-session-{}", self.site_id()),
            Cookie::KnownBrowser => format!("judge-browser-{}", self.site_id()),
            Cookie::ViewAs => format!("judge-view-{}", self.site_id()),
        }
    }

    pub fn cookie(&self, cookie: Cookie) -> Option<&'a str> {
        let prefix = format!("{}=", self.cookie_name(cookie));
        let mut pairs = self.head.header(header::COOKIE)?.split(';');
        pairs.find_map(|pair| pair.trim().strip_prefix(&prefix))
    }

    pub fn is_from_proxy(&self) -> bool {
        let mut proxies = self.course.settings.proxy.iter();
        proxies.any(|proxy| proxy.to_canonical() == self.head.peer.0)
    }

    pub fn is_over_tls(&self) -> bool {
        self.course.tls.is_some()
            || (self.is_from_proxy() && self.head.header("x-forwarded-proto") == Some("https"))
    }

    /// Where this caller has reached the server.
    pub fn address(&self) -> String {
        if let Some(url) = &self.course.settings.url {
            return url.clone();
        }
        let scheme = if self.is_over_tls() { "https" } else { "http" };
        format!(
            "{scheme}://{}",
            self.head.header(header::HOST).unwrap_or("localhost")
        )
    }

    /// The one that the path names, if the caller may see it.
    pub fn problem(&self) -> Outcome<&Arc<ServedProblem>> {
        let id = self.head.parameter("id");
        self.course
            .problem_seen_by(id, self.user()?, self.now)
            .ok_or_else(Failure::not_found)
    }

    /// That of the assignment which the path names. It is for staff's routes.
    pub fn gradebook(&self) -> Outcome<Gradebook<'_>> {
        let assignment = self
            .course
            .assignment(self.head.parameter("id"))
            .ok_or_else(Failure::not_found)?;
        Gradebook::open(&self.db, &self.course, assignment)
    }

    /// The one whom the path names. It is for staff's routes.
    pub fn student(&self) -> Outcome<User> {
        let user = users::with_login(&self.db, self.head.parameter("login"))?;
        user.filter(|user| !user.is_staff())
            .ok_or_else(Failure::not_found)
    }

    pub fn intake(&self) -> Outcome<Intake<'_>> {
        Ok(Intake {
            site: self.site,
            course: &self.course,
            db: &self.db,
            user: self.user()?,
            now: self.now,
        })
    }

    pub fn with_accounts<T>(
        &self,
        change: impl FnOnce(&Accounts<'_>) -> judge_model::error::Result<T>,
    ) -> Outcome<T> {
        let value = change(&Accounts {
            database: &self.site.database,
            actor: &self.user()?.login,
            address: Some(&self.address()),
        })?;
        self.site.live.announce(Topic::Grades);
        Ok(value)
    }

    /// A change by staff. It is logged with who made it and when, or else not made.
    pub fn change<T>(
        &self,
        what: &str,
        change: impl FnOnce(&Connection) -> Outcome<T>,
    ) -> Outcome<T> {
        let who = &self.user()?.login;
        let value = self.site.database.write(Durability::Synced, |db| {
            log::add_change(db, who, what)?;
            change(db)
        })?;
        self.site.live.announce(Topic::Grades);
        Ok(value)
    }

    /// To the minute, on the course's clock.
    pub fn time(&self, time: Timestamp) -> String {
        date_and_time(&self.course.on_clock(time))
    }

    pub fn time_to_the_second(&self, time: Timestamp) -> String {
        self.course.on_clock(time).strftime("%F %T %Z").to_string()
    }
}
