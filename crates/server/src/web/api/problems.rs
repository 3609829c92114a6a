//! The problems that the caller may see.

use axum::http::StatusCode;
use axum::response::Response;
use judge_model::handout::Sample;
use judge_model::limits::Limits;
use judge_model::score::Number;
use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;

use super::json;
use super::openapi::{Answer, Operation, Parameter};
use crate::course::ServedProblem;
use crate::failure::Outcome;
use crate::web::request::Request;

pub const PROBLEM_ID: Parameter = Parameter::text("path", "id", "The problem's id");

#[derive(Serialize, JsonSchema)]
struct ProblemList<'a> {
    problems: Vec<ListedProblem<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct ListedProblem<'a> {
    id: &'a str,
    title: &'a str,
    /// The ids of the assignments that hold it, and have opened. In a course without assignments it is empty, and the
    /// results are under the id `all`.
    assignments: Vec<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct Problem<'a> {
    #[serde(flatten)]
    listed: ListedProblem<'a>,
    /// In Markdown.
    statement: Option<&'a str>,
    /// What the tests are worth.
    max_score: Number,
    /// Before any language's allowance.
    limits: Limits,
    /// Those that are allowed. Without any, all are.
    languages: &'a [String],
    /// Globs for the files to hand in. Without any, all count.
    submit: &'a [String],
    samples: &'a [Sample],
}

pub static LIST: Operation = Operation {
    id: "listProblems",
    summary: "Lists the problems whose assignments have opened. Staff get all",
    answer: Answer::Json(SchemaGenerator::subschema_for::<ProblemList<'_>>),
    ..Operation::PLAIN
};

pub fn list(request: &Request<'_>) -> Outcome<Response> {
    let mut problems = Vec::new();
    for served in &request.course.problems {
        let problem = listed(request, served)?;
        if request
            .course
            .problem_seen_by(problem.id, request.user()?, request.now)
            .is_some()
        {
            problems.push(problem);
        }
    }
    json(StatusCode::OK, &ProblemList { problems })
}

pub static SHOW: Operation = Operation {
    id: "getProblem",
    summary: "Gives a problem's statement, limits and samples",
    parameters: &[PROBLEM_ID],
    answer: Answer::Json(SchemaGenerator::subschema_for::<Problem<'_>>),
    ..Operation::PLAIN
};

pub fn show(request: &Request<'_>) -> Outcome<Response> {
    let served = request.problem()?;
    let handout = &served.handout;
    let problem = Problem {
        listed: listed(request, served)?,
        statement: handout.statement.as_deref(),
        max_score: handout.summary.max_score,
        limits: handout.summary.limits,
        languages: &handout.languages,
        submit: &handout.submit,
        samples: &handout.samples,
    };
    json(StatusCode::OK, &problem)
}

fn listed<'a>(request: &'a Request<'_>, served: &'a ServedProblem) -> Outcome<ListedProblem<'a>> {
    let mut assignments = request
        .course
        .assignments_seen_by(request.user()?, request.now);
    assignments.retain(|assignment| assignment.holds(served.id()));
    Ok(ListedProblem {
        id: served.id(),
        title: &served.problem.title,
        assignments: assignments
            .iter()
            .filter_map(|assignment| assignment.stored_id())
            .collect(),
    })
}
