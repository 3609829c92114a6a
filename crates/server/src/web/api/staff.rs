//! An assignment's results, and rejudging.

use axum::http::StatusCode;
use axum::response::Response;
use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;

use super::json;
use super::openapi::{Answer, Operation, Parameter};
use super::problems::PROBLEM_ID;
use crate::failure::Outcome;
use crate::gradebook::Detail;
use crate::web::pages::staff::rejudge::queue_rejudge;
use crate::web::request::Request;

#[derive(Serialize, JsonSchema)]
struct Rejudge {
    id: i64,
    problem: String,
    /// How many submissions were queued again.
    submissions: u32,
}

pub static RESULTS: Operation = Operation {
    id: "getResults",
    summary: "Gives staff the same document as `judge grade --format json`",
    parameters: &[Parameter::text(
        "path",
        "id",
        "The assignment's id, or `all` in a course without assignments",
    )],
    refusals: &[(409, "The course's overrides or marks do not fit the class.")],
    ..Operation::PLAIN
};

pub fn results(request: &Request<'_>) -> Outcome<Response> {
    let grades = request.gradebook()?.class_grades(Detail::SimilarPairs)?;
    json(StatusCode::OK, &judge_report::json::grades(&grades))
}

pub static REJUDGE: Operation = Operation {
    id: "rejudge",
    summary: "Judges all submissions on a problem again, behind all live work. For teachers",
    parameters: &[PROBLEM_ID],
    status: 202,
    answer: Answer::Json(SchemaGenerator::subschema_for::<Rejudge>),
    ..Operation::PLAIN
};

pub fn rejudge(request: &Request<'_>) -> Outcome<Response> {
    let started = queue_rejudge(request)?;
    let rejudge = Rejudge {
        id: started.id,
        problem: started.problem,
        submissions: started.submission_count,
    };
    json(StatusCode::ACCEPTED, &rejudge)
}
