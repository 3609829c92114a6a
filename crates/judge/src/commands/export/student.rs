//! A course that students can be given: statements, samples and limits.

use super::native::Native;
use super::tree::Tree;
use super::{Render, course_settings, evenly_scored, statement};
use crate::commands::show;
use crate::course_engine::CourseEngine;
use crate::session::Session;
use judge_course::{Course, SETTINGS_FILE};
use judge_model::error::Result;
use judge_model::package::ProblemPackage;
use judge_model::problem::Test;
use judge_model::transfer::TransferredProblem;

const README: &str = include_str!("../../../assets/export/student-readme.md");

pub fn problem(
    session: &Session,
    engine: &CourseEngine,
    package: &ProblemPackage,
    render: Render,
    notes: &mut Vec<String>,
) -> Result<Tree> {
    let tests: Vec<Test> = package.problem.samples().cloned().collect();
    let scoring = evenly_scored(tests.len(), package.problem.max_score());
    let mut public = package.clone();
    public.problem.tests = tests;
    public.problem.scoring = scoring;
    let mut native = Native::new(engine, &public, true)?;
    let statement = statement::read(package)?.for_students();
    native.add_statement(&statement, notes);
    let mut handout = show::handout(
        session,
        &ProblemPackage {
            statement: None,
            ..public
        },
    )?;
    handout.statement = statement.markdown;
    native
        .tree
        .add("statement.html", render(&handout, &statement.files));

    for (role, is_there) in [
        ("checker", !package.problem.checkers.is_empty()),
        ("interactor", package.problem.interactor.is_some()),
    ] {
        if is_there {
            notes.push(format!(
                "the {role} is included, since `judge run` needs it; see that it gives nothing away"
            ));
        }
    }
    if handout.samples.is_empty() {
        notes.push("there are no samples, so `judge run` has nothing to try".to_owned());
    }
    if handout.statement.is_none() {
        notes.push("there is no statement".to_owned());
    }
    Ok(native.finished())
}

pub fn add_course(tree: &mut Tree, course: &Course, problems: &[TransferredProblem]) -> Result<()> {
    tree.add(SETTINGS_FILE, course_settings(course, &["languages"])?);
    let links = problems
        .iter()
        .map(|package| format!("- [{0}](<problems/{0}/statement.html>)\n", package.id));
    tree.add(
        "README.md",
        format!("{README}\n{}", links.collect::<String>()),
    );
    Ok(())
}
