//! Takes the editor's form.

use axum::response::Response;
use judge_model::digest::Digest;
use judge_model::submission::{SourceFile, hashes};

use crate::database::submissions::SubmissionKind;
use crate::failure::{Failure, Outcome};
use crate::intake::{Upload, own_input};
use crate::web::form::{Form, as_typed};
use crate::web::request::Request;
use crate::web::{paths, reply};

pub fn submit(request: &Request<'_>) -> Outcome<Response> {
    take_form(request).map_err(|failure| {
        let typed = request
            .form
            .all("source")
            .filter(|source| !source.trim().is_empty());
        Failure {
            typed_sources: typed.map(as_typed).collect(),
            ..failure
        }
    })
}

fn take_form(request: &Request<'_>) -> Outcome<Response> {
    let form = &request.form;
    let (kind, own_input) = match form.trimmed("kind") {
        "full" => (SubmissionKind::Full, None),
        "samples" => (SubmissionKind::Samples, None),
        "input" => (
            SubmissionKind::Input,
            Some(own_input(
                form.get("input").unwrap_or_default(),
                form.trimmed("arguments"),
            )?),
        ),
        _ => {
            return Err(Failure::bad_request(
                "Nothing was sent. Press one of the buttons below the editor.",
            ));
        }
    };
    let files = if form.files.is_empty() {
        typed_files(form)?
    } else {
        form.files.clone()
    };
    let idempotency_key = form
        .get("nonce")
        .map(|nonce| Digest::of(&(nonce, hashes(&files), &own_input)));
    let id = request.intake()?.accept(Upload {
        problem: request.problem()?,
        assignment: request.head.query.get("assignment"),
        kind,
        own_input,
        files,
        idempotency_key,
    })?;
    Ok(reply::redirect(&paths::submission(id)))
}

fn typed_files(form: &Form) -> Outcome<Vec<SourceFile>> {
    if form.all("source").all(|source| source.trim().is_empty()) {
        return Err(Failure::bad_request(
            "There is nothing to judge. Type a program, or choose a file.",
        ));
    }
    let typed = form.all("name").zip(form.all("source"));
    Ok(typed
        .map(|(name, source)| SourceFile::new(name.trim(), as_typed(source).into_bytes()))
        .collect())
}
