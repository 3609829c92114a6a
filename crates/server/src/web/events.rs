//! Keeps a part of a page up to date, by server-sent events. Each event is that part's HTML, made as the page makes it.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use judge_model::digest::Digest;
use serde::Serialize;
use tokio::sync::watch;

use super::capacity::{Lane, UsersSlot};
use super::request::{Head, Request};
use super::routes::Route;
use super::{dispatch, gate};
use crate::failure::Outcome;
use crate::live::Topic;
use crate::site::Site;

/// It is a comment, and shows each end that the other is still there.
const NOTHING_NEW: &str = ":\n\n";

#[derive(Clone, Copy)]
pub struct LiveHandler {
    pub topic: fn(&Head) -> Outcome<Topic>,
    pub render: fn(&Request<'_>) -> Outcome<LivePart>,
    /// The least time between two events.
    pub pause: Duration,
    /// It is made again after this long even if nothing was announced, as for a place in the queue.
    pub refresh: Duration,
}

#[derive(Serialize)]
pub struct LivePart {
    pub html: String,
    pub is_final: bool,
}

struct EventStream {
    site: Arc<Site>,
    route: &'static Route,
    head: Arc<Head>,
    handler: LiveHandler,
    changes: watch::Receiver<()>,
    /// Made, and not yet sent.
    first: Option<LivePart>,
    last_sent: Option<Digest>,
    has_ended: bool,
    _slot: UsersSlot,
}

pub async fn stream(
    site: &Arc<Site>,
    route: &'static Route,
    head: &Arc<Head>,
    handler: LiveHandler,
) -> Outcome<Response> {
    let slot = site
        .capacity
        .slot_for(gate::admit(site, route, head)?.user()?.id)?;
    let mut events = EventStream {
        site: site.clone(),
        route,
        head: head.clone(),
        handler,
        changes: site.live.listen((handler.topic)(head)?),
        first: None,
        last_sent: None,
        has_ended: false,
        _slot: slot,
    };
    events.first = Some(events.render().await?);
    let body = stream::unfold(events, async |mut events| {
        let text = events.next().await?;
        Some((Ok::<_, Infallible>(text), events))
    });
    let headers = [
        (header::CONTENT_TYPE.as_str(), "text/event-stream"),
        ("x-accel-buffering", "no"),
    ];
    Ok((headers, Body::from_stream(body)).into_response())
}

impl EventStream {
    /// The caller is admitted each time, so that a stream ends with its session.
    async fn render(&self) -> Outcome<LivePart> {
        let render = self.handler.render;
        if self.route.lane == Lane::Quick {
            return render(&gate::admit(&self.site, self.route, &self.head)?);
        }
        dispatch::in_lane(&self.site, self.route, &self.head, move |request| {
            render(&request)
        })
        .await
    }

    async fn next(&mut self) -> Option<String> {
        if self.has_ended {
            return None;
        }
        let part = match self.first.take() {
            Some(part) => part,
            None => {
                tokio::time::sleep(self.handler.pause).await;
                // Either way it is time to look again.
                let _ = tokio::time::timeout(self.handler.refresh, self.changes.changed()).await;
                self.render().await.ok()?
            }
        };
        self.has_ended = part.is_final;
        let hash = Some(Digest::of(&part));
        if std::mem::replace(&mut self.last_sent, hash) == hash {
            return Some(NOTHING_NEW.to_owned());
        }
        Some(format!("data: {}\n\n", serde_json::to_string(&part).ok()?))
    }
}
