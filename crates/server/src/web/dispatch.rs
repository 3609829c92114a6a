//! Takes a request from its route to its handler, and turns a failure into an answer.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{FromRequestParts, RawPathParams};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::Response;
use axum::routing::{MethodFilter, on};
use axum::{Router, middleware};
use jiff::Timestamp;
use judge_model::error::Error;
use judge_model::text::escape_line;
use judge_model::units::Size;
use judge_report::progress::print_error;

use super::body::{BodyLimit, ReceivedBody};
use super::capacity::Lane;
use super::connection::Peer;
use super::form::Form;
use super::request::{Head, Request};
use super::routes::{Handler, Route, routes};
use super::{api, events, gate, pages, paths, reply};
use crate::database::{Durability, log};
use crate::failure::{Failure, Outcome};
use crate::site::Site;

const LARGEST_FORM: Size = Size::kib(512);
const LARGEST_ROSTER: Size = Size::mib(8);

type HttpRequest = axum::extract::Request;

pub fn router(site: &Arc<Site>) -> Router {
    let mut router = Router::new();
    for route in routes() {
        let method =
            MethodFilter::try_from(route.method.clone()).expect("the table has only GET and POST");
        let site = site.clone();
        router = router.route(
            route.path,
            on(method, move |request| handle(site, route, request)),
        );
    }
    let (for_paths, for_methods) = (site.clone(), site.clone());
    let wrong_method = || {
        Failure::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "This address does not take that method.",
        )
    };
    router
        .fallback(move |request: HttpRequest| refuse(for_paths, request, Failure::not_found()))
        .method_not_allowed_fallback(move |request| refuse(for_methods, request, wrong_method()))
        .layer(middleware::map_response(reply::with_protections))
}

async fn head_of(mut parts: Parts) -> Head {
    // A path that is not UTF-8 has no parameters, and so names nothing.
    let mut parameters = Vec::new();
    if let Ok(raw) = RawPathParams::from_request_parts(&mut parts, &()).await {
        parameters.extend(
            raw.iter()
                .map(|(name, value)| (name.to_owned(), value.to_owned())),
        );
    }
    Head {
        query: Form::of_query(parts.uri.query().unwrap_or_default().as_bytes()),
        peer: *parts
            .extensions
            .get::<Peer>()
            .expect("the connection adds it"),
        uri: parts.uri,
        headers: parts.headers,
        parameters,
    }
}

async fn refuse(site: Arc<Site>, request: HttpRequest, failure: Failure) -> Response {
    refusal(&site, &head_of(request.into_parts().0).await, failure)
}

async fn handle(site: Arc<Site>, route: &'static Route, request: HttpRequest) -> Response {
    let (parts, body) = request.into_parts();
    let head = Arc::new(head_of(parts).await);
    let answer = match route.handler {
        Handler::Live(live) => events::stream(&site, route, &head, live).await,
        Handler::Once(handler) if route.lane == Lane::Quick => {
            gate::admit(&site, route, &head).and_then(|request| handler(&request))
        }
        Handler::Once(handler) => answer_after_body(&site, route, &head, body, handler).await,
    };
    match answer {
        Ok(response) => response,
        Err(failure)
            if failure.status == StatusCode::UNAUTHORIZED
                && route.method == Method::GET
                && !head.is_for_api() =>
        {
            reply::redirect(&paths::sign_in_then(&head.uri.to_string()))
        }
        Err(failure) => refusal(&site, &head, failure),
    }
}

/// Nothing is read for somebody who may not send it.
async fn answer_after_body(
    site: &Arc<Site>,
    route: &'static Route,
    head: &Arc<Head>,
    body: Body,
    handler: fn(&Request<'_>) -> Outcome<Response>,
) -> Outcome<Response> {
    let sender = gate::admit(site, route, head)?
        .caller
        .map(|caller| caller.user);
    let answer = async {
        let _slot = sender
            .as_ref()
            .map(|user| site.capacity.slot_for(user.id))
            .transpose()?;
        let body =
            ReceivedBody::receive(body, body_limit(site, route), site.database.folder()).await?;
        let complete_at = Timestamp::now();
        let answer = move |mut request: Request<'_>| {
            let content_type = request
                .head
                .header(header::CONTENT_TYPE)
                .unwrap_or_default();
            request.form =
                Form::of_body(content_type, body.into_bytes()?, route.fields_from_files)?;
            request.now = complete_at;
            gate::check_form_token(&request, route)?;
            handler(&request)
        };
        in_lane(site, route, head, answer).await
    };
    let failure = match answer.await {
        Ok(response) => return Ok(response),
        Err(failure) => failure,
    };
    if let (Lane::Upload, Some(sender)) = (route.lane, sender) {
        log_refused_upload(site, sender.login, head, &failure).await;
    }
    Err(failure)
}

/// Waits for the route's turn, and then does the work on a thread that may block.
pub async fn in_lane<T: Send + 'static>(
    site: &Arc<Site>,
    route: &'static Route,
    head: &Arc<Head>,
    work: impl FnOnce(Request<'_>) -> Outcome<T> + Send + 'static,
) -> Outcome<T> {
    let turn = site.capacity.turn_in(route.lane).await?;
    let (site, head) = (site.clone(), head.clone());
    let task = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        work(gate::admit(&site, route, &head)?)
    });
    task.await.map_err(Failure::internal)?
}

fn body_limit(site: &Site, route: &Route) -> BodyLimit {
    match route.lane {
        Lane::Upload => BodyLimit::Work(site.course().settings.max_upload),
        Lane::Report => BodyLimit::Form(LARGEST_ROSTER),
        Lane::Quick | Lane::Form | Lane::Password => BodyLimit::Form(LARGEST_FORM),
    }
}

/// A student may miss the refusal, and later say that they handed the work in.
async fn log_refused_upload(site: &Arc<Site>, login: String, head: &Head, failure: &Failure) {
    let what = format!("{}: {}", escape_line(head.parameter("id")), failure.message);
    let Ok(turn) = site.capacity.turn_in(Lane::Form).await else {
        return;
    };
    let (site, is_disk_full) = (
        site.clone(),
        failure.status == StatusCode::INSUFFICIENT_STORAGE,
    );
    let logging = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let logged = site.database.write(Durability::Repeatable, |db| {
            Ok(log::add_refusal(db, &login, &what)?)
        });
        if is_disk_full || logged.is_err() {
            print_error(&Error::judge(format!(
                "an upload by {login} was refused, on {what}"
            )));
        }
    });
    // It reports its own failure.
    let _ = logging.await;
}

fn refusal(site: &Site, head: &Head, mut failure: Failure) -> Response {
    if failure.is_internal() {
        print_error(&Error::judge(&failure.message));
        failure.message =
            "Something went wrong on the server. Try again, and tell your teacher if it goes on."
                .to_owned();
    }
    let mut response = if head.is_for_api() {
        api::refusal(&failure)
    } else {
        let page =
            gate::identify(site, head).and_then(|request| pages::refusal(&request, &failure));
        page.unwrap_or_else(|_| reply::text(failure.message.clone()))
    };
    *response.status_mut() = failure.status;
    if let Some(seconds) = failure.retry_after_seconds {
        response
            .headers_mut()
            .insert(header::RETRY_AFTER, HeaderValue::from(seconds));
    }
    response
}
