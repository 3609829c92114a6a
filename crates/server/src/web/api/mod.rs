//! The API. Field names are a public interface, and the comments on them become its OpenAPI description.

pub mod metrics;
pub mod openapi;
pub mod problems;
pub mod staff;
pub mod submissions;
pub mod uploads;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use judge_report::write_json;
use schemars::JsonSchema;
use serde::Serialize;

use self::openapi::{Answer, Operation};
use super::reply;
use super::request::Request;
use crate::failure::{Failure, Outcome};

/// Why a request was not carried out.
#[derive(Serialize, JsonSchema)]
pub struct Refusal<'a> {
    message: &'a str,
}

pub static HEALTH: Operation = Operation {
    id: "health",
    summary: "Tells that the server is up",
    answer: Answer::Text,
    ..Operation::PLAIN
};

pub fn health(_: &Request<'_>) -> Outcome<Response> {
    Ok(reply::text("ok\n".to_owned()))
}

fn json(status: StatusCode, body: &impl Serialize) -> Outcome<Response> {
    let mut bytes = Vec::new();
    write_json(&mut bytes, body)?;
    Ok((status, [(header::CONTENT_TYPE, "application/json")], bytes).into_response())
}

pub fn refusal(failure: &Failure) -> Response {
    let refusal = Refusal {
        message: &failure.message,
    };
    let mut response = json(failure.status, &refusal).unwrap_or_default();
    if failure.status == StatusCode::UNAUTHORIZED {
        response
            .headers_mut()
            .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}
