//! Who changed what and when, and which uploads were refused.

use askama::Template;
use axum::response::Response;

use crate::database::log::{self, LogKind};
use crate::failure::Outcome;
use crate::web::pages::Frame;
use crate::web::request::Request;
use crate::web::{paths, reply};

const PAGE_LENGTH: u32 = 100;

#[derive(Template)]
#[template(path = "staff/log.html")]
struct LogPage<'a> {
    frame: Frame,
    shows_refusals: bool,
    find: &'a str,
    entries: Vec<Entry>,
    older: Option<String>,
}

struct Entry {
    time: String,
    who: String,
    what: String,
}

pub fn page(request: &Request<'_>) -> Outcome<Response> {
    let query = &request.head.query;
    let kind = if query.get("kind") == Some("refusals") {
        LogKind::Refusal
    } else {
        LogKind::Change
    };
    let (find, before) = (
        query.trimmed("find"),
        query.positive_number("before")?.unwrap_or(i64::MAX),
    );
    let entries = log::latest(&request.db, kind, find, before, PAGE_LENGTH)?;
    let older = entries.get(PAGE_LENGTH as usize - 1).map(|last| {
        let values = [
            ("kind", query.get("kind")),
            ("find", query.get("find")),
            ("before", Some(&last.id.to_string())),
        ];
        paths::with_query("/staff/log", &values)
    });
    let shown = |entry: log::LogEntry| Entry {
        time: request.time_to_the_second(entry.at),
        who: entry.who,
        what: entry.what,
    };
    reply::page(&LogPage {
        frame: Frame::new(request, "Log"),
        shows_refusals: kind == LogKind::Refusal,
        find,
        entries: entries.into_iter().map(shown).collect(),
        older,
    })
}
