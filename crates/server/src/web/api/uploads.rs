//! Handing work in, and trying it out.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use judge_model::digest::Digest;
use judge_model::problem::OwnInput;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;

use super::json;
use super::openapi::{Answer, Operation, Parameter};
use super::problems::PROBLEM_ID;
use crate::database::submissions::{Status, SubmissionKind};
use crate::failure::{Failure, Outcome};
use crate::intake::{Upload, own_input};
use crate::web::request::Request;

const IDEMPOTENCY_KEY: Parameter = Parameter::text(
    "header",
    "Idempotency-Key",
    "A request that repeats an earlier one's key gets the first answer again, if the user, the problem, the `assignment` in the query and the kind are the same too",
);
/// A part's name travels in a header, which cannot hold every character.
const PART_NAME: &str = "^[ -~]*$";
const NO_PROGRAM: (u16, &str) = (
    409,
    "The files hold no source, share a name, or cannot be unpacked.",
);

/// The upload is on the server's disk.
#[derive(Serialize, JsonSchema)]
struct Receipt {
    id: i64,
    /// Always `queued`.
    status: Status,
}

pub static SUBMIT: Operation = Operation {
    id: "submit",
    summary: "Hands in work on a problem",
    parameters: &[
        PROBLEM_ID,
        Parameter::text(
            "query",
            "assignment",
            "Needed where several open assignments hold the problem",
        ),
        IDEMPOTENCY_KEY,
    ],
    form: Some(form_of_submission),
    status: 202,
    answer: Answer::Json(SchemaGenerator::subschema_for::<Receipt>),
    refusals: &[
        (403, "The assignment has closed, or no attempt is left."),
        NO_PROGRAM,
    ],
};

pub fn submit(request: &Request<'_>) -> Outcome<Response> {
    accept(request, SubmissionKind::Full, None)
}

pub static TRY_OUT: Operation = Operation {
    id: "tryOut",
    summary: "Runs work on the samples, or on an input of your own. It uses no attempt, and is kept for a day at most",
    parameters: &[PROBLEM_ID, IDEMPOTENCY_KEY],
    form: Some(form_of_trial),
    refusals: &[(
        409,
        "The files or the arguments cannot be used, or the problem has no samples or takes no input.",
    )],
    ..SUBMIT
};

pub fn try_out(request: &Request<'_>) -> Outcome<Response> {
    let (input, arguments) = (request.form.get("input"), request.form.get("arguments"));
    if input.is_none() && arguments.is_none() {
        return accept(request, SubmissionKind::Samples, None);
    }
    let own = own_input(input.unwrap_or_default(), arguments.unwrap_or_default())?;
    accept(request, SubmissionKind::Input, Some(own))
}

fn accept(
    request: &Request<'_>,
    kind: SubmissionKind,
    own_input: Option<OwnInput>,
) -> Outcome<Response> {
    let key = request
        .head
        .headers
        .get(IDEMPOTENCY_KEY.name)
        .filter(|key| !key.is_empty());
    let id = request.intake()?.accept(Upload {
        problem: request.problem()?,
        assignment: request.head.query.get("assignment"),
        kind,
        own_input,
        files: request.form.files.clone(),
        idempotency_key: key.map(|key| Digest::of_bytes(key.as_bytes())),
    })?;
    let status = Status::Queued;
    let mut response = json(StatusCode::ACCEPTED, &Receipt { id, status })?;
    let location: HeaderValue = format!("/api/v1/submissions/{id}")
        .parse()
        .map_err(Failure::internal)?;
    response.headers_mut().insert(header::LOCATION, location);
    Ok(response)
}

fn form_of_submission(_: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": "object",
        "propertyNames": { "pattern": PART_NAME },
        "required": ["file"],
        "properties": {
            "file": {
                "description": "Sources or archives. Each part's file name is the file's path.",
                "type": "array",
                "minItems": 1,
                "items": { "type": "string", "format": "binary" },
            },
        },
    })
}

fn form_of_trial(generator: &mut SchemaGenerator) -> Schema {
    let mut schema = form_of_submission(generator);
    if let Some(properties) = schema.get_mut("properties") {
        let text =
            |description: &str| serde_json::json!({ "type": "string", "description": description });
        properties["input"] =
            text("Standard input. Without this and `arguments`, the samples are run.");
        properties["arguments"] = text("As they would be typed in a shell.");
    }
    schema
}
