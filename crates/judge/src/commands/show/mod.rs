//! `judge show`: a problem as students get it.

mod samples;

use judge_course::{statement, whole_problem};
use judge_language::Languages;
use judge_model::error::Result;
use judge_model::handout::markup::without_comments;
use judge_model::handout::{Handout, ProblemSummary};
use judge_model::limits::Limits;
use judge_model::package::ProblemPackage;
use judge_model::problem::Problem;
use judge_report::problems;

use crate::cli::args::Global;
use crate::cli::{Exit, output};
use crate::session::Session;

pub fn command(global: &Global, problem: &String) -> Result<Exit> {
    let session = Session::open(global, Some(problem))?;
    let handout = handout(&session, &session.course.problem(problem)?)?;
    session.close();
    output::print(global, &handout, |page| {
        problems::show_handout(page, &handout)
    })?;
    Ok(Exit::Success)
}

pub fn handout(session: &Session, package: &ProblemPackage) -> Result<Handout> {
    let problem = &package.problem;
    let languages = Languages::new(&session.languages())?;
    let mut statement = None;
    if let Some(path) = &package.statement {
        let markdown = without_comments(&statement::read(path)?);
        statement = Some(session.course.naming_zips(&markdown));
    }
    Ok(Handout {
        summary: ProblemSummary::new(package, &whole_problem(package)),
        statement,
        input_file: problem.input_file.clone(),
        output_file: problem.output_file.clone(),
        exit_code: problem.exit_codes.clone(),
        languages: problem.hand_in.languages.clone(),
        submit: problem.hand_in.submit.clone(),
        entry: problem.hand_in.entry.clone(),
        flags: problem.flags.clone(),
        checks: problem.checks.iter().map(Into::into).collect(),
        language_limits: limits_with_allowances(problem, &languages),
        files: problem
            .data_files
            .iter()
            .map(|file| file.name.clone())
            .collect(),
        samples: samples::of(problem)?,
    })
}

/// For each language that gets more than the problem's own limits, its title and its limits.
fn limits_with_allowances(problem: &Problem, languages: &Languages) -> Vec<(String, Limits)> {
    let mut raised = Vec::new();
    if problem.tests.is_empty() && problem.suite.is_some() {
        // Only the framework's language can be used, and its allowance is for the framework.
        return raised;
    }
    for language in languages.all() {
        let limits = problem.limits_with(language.allowance());
        // Listing every secondary language would bury the rest.
        let is_asked_for = |name: &String| {
            languages
                .named(name)
                .is_ok_and(|own| own.name == language.name)
        };
        let is_listed =
            !language.is_secondary() || problem.hand_in.languages.iter().any(is_asked_for);
        if is_listed && limits != problem.limits {
            raised.push((language.title.clone(), limits));
        }
    }
    raised
}
