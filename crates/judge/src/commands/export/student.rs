//! A course that students can be given: statements, samples and limits.

use judge_course::{Course, SETTINGS_FILE};
use judge_model::error::Result;
use judge_model::handout::Handout;
use judge_model::package::ProblemPackage;
use judge_model::problem::Problem;
use judge_model::transfer::TransferredProblem;

use super::{course_settings, even_scoring};
use crate::commands::show;
use crate::course_engine::CourseEngine;
use crate::package_writing::{FileTree, NativeHelper, NativePackage, Recipients, StatementCopy};
use crate::session::Session;

const README: &str = include_str!("../../../assets/export/student-readme.md");

pub fn problem_files(
    session: &Session,
    engine: &CourseEngine,
    package: &ProblemPackage,
    notes: &mut Vec<String>,
) -> Result<FileTree> {
    let public = with_samples_alone(package);
    let mut native = NativePackage::new(engine, &public, Recipients::Students)?;
    // This takes the whole package, to know which links lead to hidden tests.
    let statement = StatementCopy::read_for_students(package)?;
    native.add_statement(&statement, notes);
    let mut handout = show::handout(session, &public)?;
    handout.statement = statement.markdown;
    let page = judge_report::statement::page(&handout, &statement.files);
    native.files.add("statement.html", page);
    add_cautions(notes, &package.problem, &handout);
    Ok(native.to_tree())
}

/// The package without its hidden tests, and without its statement, which is copied separately.
fn with_samples_alone(package: &ProblemPackage) -> ProblemPackage {
    let mut public = package.clone();
    public.statement = None;
    public.problem.tests.retain(|test| test.sample);
    public.problem.scoring = even_scoring(public.problem.tests.len(), package.problem.max_score());
    public
}

/// What the teacher should know before handing the problem out.
fn add_cautions(notes: &mut Vec<String>, problem: &Problem, handout: &Handout) {
    if !problem.checkers.is_empty() {
        notes.push(helper_is_included(NativeHelper::Checker));
    }
    if problem.interactor.is_some() {
        notes.push(helper_is_included(NativeHelper::Interactor));
    }
    if handout.samples.is_empty() {
        notes.push("there are no samples, so `judge run` has nothing to try".to_owned());
    }
    if handout.statement.is_none() {
        notes.push("there is no statement".to_owned());
    }
}

fn helper_is_included(helper: NativeHelper) -> String {
    format!(
        "the {} is included, since `judge run` needs it; see that it gives nothing away",
        helper.name()
    )
}

/// Adds the course's language settings, and a README that links to each problem.
pub fn add_course(
    tree: &mut FileTree,
    course: &Course,
    problems: &[TransferredProblem],
) -> Result<()> {
    tree.add(SETTINGS_FILE, course_settings(course, &["languages"])?);
    let mut readme = format!("{README}\n");
    for problem in problems {
        let id = &problem.id;
        readme += &format!("- [{id}](<problems/{id}/statement.html>)\n");
    }
    tree.add("README.md", readme);
    Ok(())
}
