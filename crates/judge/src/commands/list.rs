//! `judge list`: the course's problems, with their limits.

use judge_course::whole_problem;
use judge_model::error::Result;
use judge_model::handout::ProblemSummary;
use judge_report::problems;
use serde_json::json;

use crate::cli::args::Global;
use crate::cli::{Exit, output};
use crate::session::Session;

pub fn command(global: &Global) -> Result<Exit> {
    let session = Session::open(global, None)?;
    let packages = session.course.problems(&[])?;
    if packages.is_empty() {
        session.events.warning(session.course.no_problems());
    }
    session.close();
    let summaries: Vec<ProblemSummary> = packages
        .iter()
        .map(|package| ProblemSummary::new(package, &whole_problem(package)))
        .collect();
    output::print(global, &json!({ "problems": summaries }), |page| {
        problems::show_list(page, &summaries);
    })?;
    Ok(Exit::Success)
}
