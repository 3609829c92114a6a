//! `judge show`: a problem as students get it.

mod samples;

use judge_course::{statement, whole_problem};
use judge_language::{Frameworks, Language, Languages};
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

/// For each language or framework that gets more than the problem's own limits, its title and its limits.
fn limits_with_allowances(problem: &Problem, languages: &Languages) -> Vec<(String, Limits)> {
    let mut runtimes = Vec::new();
    let suite = problem.suite.as_ref();
    let framework =
        suite.and_then(|suite| Frameworks::built_in().named(&suite.files.framework).ok());
    runtimes.extend(framework.and_then(|framework| framework.as_installed(languages).ok()));
    if framework.is_none() || !problem.tests.is_empty() {
        let all = languages.all().iter();
        runtimes.extend(all.filter(|language| is_listed(language, problem)).cloned());
    }
    let mut raised = Vec::new();
    for runtime in runtimes {
        let limits = problem.limits_with(runtime.allowance());
        if limits != problem.limits {
            raised.push((runtime.title, limits));
        }
    }
    raised
}

/// Listing every secondary language would bury the rest.
fn is_listed(language: &Language, problem: &Problem) -> bool {
    let mut asked_for = problem.hand_in.languages.iter();
    !language.is_secondary() || asked_for.any(|name| language.is_called(name))
}
