//! One submission: its receipt, its result as it comes, and its files.

use std::time::Duration;

use askama::Template;
use axum::response::Response;
use judge_language::code_of;
use judge_model::job::HashedFile;
use judge_model::text::escape_line;
use judge_report::wording::hand_in_sentences;

use super::result::ResultView;
use super::{Frame, Link};
use crate::database::submissions::SubmissionKind;
use crate::database::uploads;
use crate::failure::{Failure, Outcome};
use crate::live::Topic;
use crate::web::events::{LiveHandler, LivePart};
use crate::web::request::Request;
use crate::web::seen_submission::SeenSubmission;
use crate::web::{paths, reply};

/// A page shows sources until it has this much. The rest can be downloaded.
const MOST_SHOWN_BYTES: usize = 512 << 10;
/// A notebook may be this large, and have little code.
const LARGEST_OPENED_FILE: usize = 8 << 20;

#[derive(Template)]
#[template(path = "submission.html")]
struct SubmissionPage {
    frame: Frame,
    /// Nothing if the caller may no longer see the problem.
    problem: Option<Link>,
    edit_path: String,
    /// For staff.
    owner: Option<Link>,
    sentences: Vec<String>,
    result: ResultView,
    sent_files: Vec<Link>,
    sources: Vec<ShownSource>,
}

pub struct ShownSource {
    pub path: String,
    pub text: String,
    pub is_cut: bool,
}

pub const LIVE_RESULT: LiveHandler = LiveHandler {
    topic: |head| Ok(Topic::Submission(head.number("id")?)),
    render: |request| {
        let result = ResultView::new(request, &seen(request)?)?;
        Ok(LivePart {
            html: result.render()?,
            is_final: result.is_final,
        })
    },
    pause: Duration::from_millis(100),
    refresh: Duration::from_secs(4),
};

fn seen(request: &Request<'_>) -> Outcome<SeenSubmission> {
    SeenSubmission::with_id(request, request.head.number("id")?)
}

pub fn page(request: &Request<'_>) -> Outcome<Response> {
    let seen = seen(request)?;
    let (stored, viewer) = (&seen.stored, request.user()?);
    let upload = uploads::of_submission(&request.db, stored.id)?;
    let gradebook = seen.gradebook(request)?;
    let assignment = gradebook
        .as_ref()
        .and_then(|gradebook| gradebook.assignment.stored_id());
    let problem_path = paths::problem(&stored.problem);
    let served = request
        .course
        .problem_seen_by(&stored.problem, viewer, request.now);

    let mut owner = None;
    if viewer.id != seen.owner.id {
        let path = match &gradebook {
            Some(gradebook) if !seen.owner.is_staff() => {
                paths::student(&gradebook.assignment.id, &seen.owner)
            }
            _ => paths::with_query("/submissions", &[("user", Some(&seen.owner.login))]),
        };
        owner = Some(Link::new(
            format!("{} ({})", seen.owner.name, seen.owner.login),
            path,
        ));
    }
    let mut hand_in = gradebook
        .as_ref()
        .map(|gradebook| gradebook.hand_in_of(&seen.owner, stored));
    hand_in.take_if(|hand_in| hand_in.schedule.due.is_none());
    let noun = if stored.kind == SubmissionKind::Full {
        "Submission"
    } else {
        "Trial"
    };
    let file_link = |file: &HashedFile| {
        Link::new(
            &file.path,
            format!(
                "{}/files/{}",
                paths::submission(stored.id),
                paths::encode_path(&file.path)
            ),
        )
    };
    reply::page(&SubmissionPage {
        frame: Frame::new(request, format!("{noun} {}", stored.id)),
        edit_path: paths::with_query(
            &problem_path,
            &[
                ("assignment", assignment),
                ("from", Some(&stored.id.to_string())),
            ],
        ),
        problem: served.map(|served| {
            Link::new(
                &served.problem.title,
                paths::in_assignment(problem_path, assignment),
            )
        }),
        owner,
        sentences: hand_in.as_ref().map(hand_in_sentences).unwrap_or_default(),
        result: ResultView::new(request, &seen)?,
        sent_files: upload.sent_files.iter().map(file_link).collect(),
        sources: shown_sources(request, &upload.unpacked.files)?,
    })
}

pub fn shown_sources(request: &Request<'_>, files: &[HashedFile]) -> Outcome<Vec<ShownSource>> {
    let mut sources = Vec::new();
    let mut shown_bytes = 0;
    for file in files {
        let (mut text, mut is_cut) = (String::new(), true);
        if shown_bytes < MOST_SHOWN_BYTES
            && uploads::size_of(&request.db, file)? <= LARGEST_OPENED_FILE
        {
            (text, is_cut) = code_of(uploads::load(&request.db, file)?).text_to_read();
        }
        shown_bytes += text.len();
        sources.push(ShownSource {
            path: escape_line(&file.path),
            text,
            is_cut,
        });
    }
    Ok(sources)
}

pub fn sent_file(request: &Request<'_>) -> Outcome<Response> {
    let name = request.head.parameter("path");
    let files = uploads::of_submission(&request.db, seen(request)?.stored.id)?.sent_files;
    let file = files
        .iter()
        .find(|file| file.path == name)
        .ok_or_else(Failure::not_found)?;
    Ok(reply::download(
        name,
        uploads::load(&request.db, file)?.bytes.to_vec(),
    ))
}
