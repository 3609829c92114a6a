//! Submissions and their results.

use axum::http::StatusCode;
use axum::response::Response;
use jiff::Timestamp;
use judge_model::score::Number;
use judge_model::student_view::{FeedbackPolicy, StudentTest};
use judge_model::verdict::Verdict;
use judge_report::feedback::{judgement_text, note_on_test, own_input_text};
use judge_report::json::{EvidenceJson, name_of_lateness};
use judge_report::wording::{InWords, compile_failure_message, each_in_words};
use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;
use serde_json::{Map, Value};

use super::json;
use super::openapi::{Answer, Operation, Parameter};
use crate::database::submissions::{Status, SubmissionKind};
use crate::failure::{Failure, Outcome};
use crate::web::paths::with_query;
use crate::web::request::Request;
use crate::web::seen_submission::{SeenResult, SeenSubmission};

const USUAL_PAGE_LENGTH: i64 = 50;
const LONGEST_PAGE: i64 = 500;
/// JavaScript holds no larger whole number exactly.
const LARGEST_ID: i64 = (1 << 53) - 1;

#[derive(Serialize, JsonSchema)]
struct SubmissionList<'a> {
    /// The newest comes first. Trials are not listed.
    submissions: Vec<ListedSubmission<'a>>,
    /// The path of the next page, if there is one.
    next: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct ListedSubmission<'a> {
    id: i64,
    /// The sender's login.
    user: &'a str,
    problem: &'a str,
    /// Null in a course without assignments, and for a trial.
    assignment: Option<&'a str>,
    kind: SubmissionKind,
    /// When the upload was complete, by the server's clock.
    #[schemars(with = "String", extend("format" = "date-time"))]
    submitted_at: Timestamp,
    /// During a rejudge it is `queued` or `running` again, and the other fields keep the earlier result.
    status: Status,
    verdict: Option<Verdict>,
    /// What the tests gave, before any late penalty. Null without a result, and after `JE`.
    score: Option<Number>,
    max_score: Option<Number>,
    /// The verdict is that of the samples, and the score is how many of them passed.
    samples_only: bool,
}

#[derive(Serialize, JsonSchema)]
struct Submission<'a> {
    #[serde(flatten)]
    listed: ListedSubmission<'a>,
    /// Counted from 1, while it waits for its first result.
    queue_position: Option<u32>,
    /// `on-time`, `within-grace`, `late` or `after-closing`. Null for a trial.
    lateness: Option<&'static str>,
    score_after_lateness: Option<Number>,
    language: Option<&'a str>,
    /// For staff: the worker that judged it, where the server has workers.
    worker: Option<String>,
    /// Why the verdict is `CE` or `JE`.
    message: String,
    compiler_messages: &'a str,
    repairs: Vec<String>,
    /// While it runs, these are the tests that have finished.
    tests: Vec<Test<'a>>,
    /// The result as plain text, with its diffs.
    report: String,
}

#[derive(Serialize, JsonSchema)]
struct Test<'a> {
    name: &'a str,
    sample: bool,
    verdict: Verdict,
    message: String,
    /// The teacher's.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
    /// This and the next two are only for a test that the caller may look into.
    #[serde(skip_serializing_if = "Option::is_none")]
    cpu_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory_bytes: Option<u64>,
    /// As `judge run --format json` gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Map<String, Value>>")]
    evidence: Option<EvidenceJson<'a>>,
}

pub static LIST: Operation = Operation {
    id: "listSubmissions",
    summary: "Lists the caller's submissions. Staff get everyone's",
    parameters: &[
        Parameter::text("query", "user", "Only those of this login"),
        Parameter::text("query", "problem", "Only those on this problem"),
        Parameter::text("query", "assignment", "Only those for this assignment"),
        Parameter::one_of(
            "query",
            "status",
            &["ungraded"],
            "Only those that the judge could not grade",
        ),
        Parameter::number(
            "query",
            "before",
            LARGEST_ID,
            "Only those with a smaller id",
        ),
        Parameter::number(
            "query",
            "limit",
            LONGEST_PAGE,
            "How many a page has. The default is 50",
        ),
    ],
    answer: Answer::Json(SchemaGenerator::subschema_for::<SubmissionList<'_>>),
    refusals: &[(400, "A number or the `status` in the query cannot be used.")],
    ..Operation::PLAIN
};

pub fn list(request: &Request<'_>) -> Outcome<Response> {
    let query = &request.head.query;
    let length = query.positive_number("limit")?.unwrap_or(USUAL_PAGE_LENGTH);
    if length > LONGEST_PAGE || query.positive_number("before")? > Some(LARGEST_ID) {
        return Err(Failure::bad_request(format!(
            "`limit` can be {LONGEST_PAGE} at most, and `before` {LARGEST_ID}."
        )));
    }
    let page = SeenSubmission::list(request, length as u32)?;
    let next = page.next_before.map(|before| {
        let before = before.to_string();
        let mut values = vec![("before", Some(before.as_str()))];
        values.extend(
            ["user", "problem", "assignment", "status", "limit"]
                .map(|name| (name, query.get(name))),
        );
        with_query("/api/v1/submissions", &values)
    });
    let submissions = page.submissions.iter().map(ListedSubmission::new).collect();
    json(StatusCode::OK, &SubmissionList { submissions, next })
}

pub static SHOW: Operation = Operation {
    id: "getSubmission",
    summary: "Gives a submission or a trial, with as much of its result as the caller may see",
    parameters: &[Parameter::number(
        "path",
        "id",
        LARGEST_ID,
        "The id on its receipt",
    )],
    answer: Answer::Json(SchemaGenerator::subschema_for::<Submission<'_>>),
    ..Operation::PLAIN
};

pub fn show(request: &Request<'_>) -> Outcome<Response> {
    let seen = SeenSubmission::with_id(request, request.head.number("id")?)?;
    let result = seen.result(request)?;
    let mut submission = Submission::without_result(&seen);
    if let Some(gradebook) = seen.gradebook(request)? {
        let hand_in = gradebook.hand_in_of(&seen.owner, &seen.stored);
        submission.lateness = Some(name_of_lateness(&hand_in.lateness));
        submission.score_after_lateness = seen.score_after_lateness(&gradebook, &hand_in);
    }
    submission.worker = seen.worker(request)?;
    submission.add_result(&result);
    json(StatusCode::OK, &submission)
}

impl<'a> ListedSubmission<'a> {
    fn new(seen: &'a SeenSubmission) -> Self {
        let (stored, summary) = (&seen.stored, seen.summary());
        Self {
            id: stored.id,
            user: &seen.owner.login,
            problem: &stored.problem,
            assignment: stored.assignment.as_deref(),
            kind: stored.kind,
            submitted_at: stored.submitted_at,
            status: stored.status,
            verdict: summary.map(|summary| summary.verdict),
            score: summary.and_then(|summary| summary.score),
            max_score: summary.map(|summary| summary.max_score),
            samples_only: seen.policy == FeedbackPolicy::Samples,
        }
    }
}

impl<'a> Submission<'a> {
    fn without_result(seen: &'a SeenSubmission) -> Self {
        Self {
            listed: ListedSubmission::new(seen),
            queue_position: None,
            lateness: None,
            score_after_lateness: None,
            language: None,
            worker: None,
            message: String::new(),
            compiler_messages: "",
            repairs: Vec::new(),
            tests: Vec::new(),
            report: String::new(),
        }
    }

    fn add_result(&mut self, result: &'a SeenResult) {
        match result {
            SeenResult::Queued { place } => self.queue_position = *place,
            SeenResult::Running(tests) => {
                let finished = tests.iter().filter(|running| running.is_finished);
                self.tests = finished.map(|running| Test::new(&running.test)).collect();
            }
            SeenResult::Ungraded { reason, tests } => {
                self.message.clone_from(reason);
                self.report.clone_from(reason);
                self.tests = tests.iter().map(Test::new).collect();
            }
            SeenResult::Graded(view) => {
                self.language = view.language.as_deref();
                self.message = view
                    .compile_failure
                    .as_ref()
                    .map(compile_failure_message)
                    .unwrap_or_default();
                self.compiler_messages = &view.compiler_messages;
                self.repairs = each_in_words(&view.repairs);
                self.tests = view.tests.iter().map(Test::new).collect();
                self.report = match self.listed.kind {
                    SubmissionKind::Input => own_input_text(view),
                    SubmissionKind::Full | SubmissionKind::Samples => judgement_text(view),
                };
            }
        }
    }
}

impl<'a> Test<'a> {
    fn new(test: &'a StudentTest) -> Self {
        let details = test.details.as_ref();
        let reason = details.and_then(|details| details.reason.as_ref());
        Self {
            name: &test.name,
            sample: test.sample,
            verdict: test.verdict,
            message: reason
                .map(InWords::in_words)
                .or(note_on_test(test))
                .unwrap_or_default(),
            hint: test.hint.as_deref(),
            cpu_ms: test.usage.as_ref().map(|usage| usage.cpu_ms),
            memory_bytes: test.usage.as_ref().map(|usage| usage.memory.0),
            evidence: details
                .and_then(|details| details.evidence.as_deref())
                .map(EvidenceJson::new),
        }
    }
}
