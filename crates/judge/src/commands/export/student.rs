//! A course that students can be given: statements, samples and limits.

use std::path::Path;

use judge_course::{Course, SETTINGS_FILE, group_of, whole_problem};
use judge_model::checks::Check;
use judge_model::error::{Error, Result};
use judge_model::handout::Handout;
use judge_model::package::{PointRules, ProblemPackage};
use judge_model::problem::Problem;
use judge_model::score::Group;

use super::plain_framework::WorkFolder;
use super::{GatheredExport, course_settings};
use crate::commands::show;
use crate::course_engine::CourseEngine;
use crate::package_writing::{
    FileTree, NativeHelper, NativePackage, Recipients, StatementCopy, is_private,
};
use crate::session::Session;

const README: &str = include_str!("../../../assets/export/student-readme.md");

pub fn problem_files(
    session: &Session,
    engine: &CourseEngine,
    package: &ProblemPackage,
    notes: &mut Vec<String>,
) -> Result<FileTree> {
    let package = &with_course_rule(session, package);
    refuse_hidden_library(package)?;
    let public = public_part(package, notes);
    let mut native = NativePackage::new(engine, &public, Recipients::Students)?;
    // This takes the whole package, to know which links lead to hidden tests.
    let statement = StatementCopy::read_for_students(package)?;
    native.add_statement(&statement, notes);
    let mut handout = show::handout(session, &public)?;
    handout.statement = statement.markdown;
    let page = judge_report::statement::page(&handout, &statement.files);
    native.files.add("statement.html", page);
    add_cautions(notes, &public.problem, &handout);
    Ok(native.to_tree())
}

/// Adds a folder in which the sample suite runs with its plain framework, and returns what the README says about that.
pub async fn add_work_folder(
    tree: &mut FileTree,
    session: &Session,
    engine: &CourseEngine,
    package: &ProblemPackage,
) -> Result<Option<String>> {
    let public = public_part(&with_course_rule(session, package), &mut Vec::new());
    let Some(folder) = WorkFolder::new(engine, &public).await? else {
        return Ok(None);
    };
    Ok(Some(folder.add_to(tree, &public.problem.id)))
}

/// A package in another format has no `export-include` of its own.
fn with_course_rule(session: &Session, package: &ProblemPackage) -> ProblemPackage {
    ProblemPackage {
        export_include: package
            .export_include
            .or(session.course.settings.defaults.export_include),
        ..package.clone()
    }
}

fn refuse_hidden_library(package: &ProblemPackage) -> Result<()> {
    let Some(suite) = &package.problem.suite else {
        return Ok(());
    };
    let real = |path: &Path| path.canonicalize().unwrap_or(path.to_owned());
    let hidden = package.suite_tests.iter().filter(|test| !test.sample);
    let mut secrets: Vec<_> = hidden
        .map(|test| real(&suite.files.folder.join(group_of(test))))
        .collect();
    secrets.push(real(&package.dir.join("solutions")));
    secrets.extend(
        package
            .reference
            .iter()
            .map(|reference| real(&reference.path)),
    );
    for library in &suite.files.libraries {
        let own = real(library);
        if secrets
            .iter()
            .any(|secret| secret.starts_with(&own) || own.starts_with(secret))
        {
            return Err(Error::in_file(
                library,
                "students need this library, but it holds or lies among hidden files",
            )
            .help("move it to a folder of its own, such as lib/"));
        }
    }
    Ok(())
}

/// The package without all that is hidden, and without its statement, which is copied separately.
fn public_part(package: &ProblemPackage, notes: &mut Vec<String>) -> ProblemPackage {
    let mut public = package.clone();
    public.statement = None;
    public.problem.tests.retain(|test| test.sample);
    public.suite_tests.retain(|test| test.sample);
    if public.suite_tests.is_empty() {
        public.problem.suite = None;
    }
    if package.export_include == Some(false) && !package.problem.included.is_empty() {
        public.problem.included.clear();
        notes
            .push("include/ is left out, so work that needs it fails the samples there".to_owned());
    }
    let is_public = |check: &Check| {
        check
            .files()
            .iter()
            .all(|(_, path)| !is_private(package, &path.canonicalize().unwrap_or_default()))
    };
    if !package.problem.checks.iter().all(is_public) {
        public.problem.checks.retain(is_public);
        notes.push(
            "the style check is left out, since it uses a file that students must not get"
                .to_owned(),
        );
    }

    let max_score = whole_problem(package).max_score();
    let of_checks: f64 = public.problem.checks.iter().map(|check| check.points).sum();
    public.problem.scoring = Group::even(public.problem.tests.len(), max_score);
    public.point_rules = PointRules {
        own: Some(max_score),
        checks: Some(of_checks),
        ..PointRules::default()
    };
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
    if !problem.included.is_empty() {
        notes.push("include/ is included, since `judge run` needs it; `export-include = false` keeps it out".to_owned());
    }
    if problem
        .suite
        .as_ref()
        .is_some_and(|suite| !suite.files.libraries.is_empty())
    {
        notes.push("the suite's libraries are included".to_owned());
    }
    for (name, _) in problem.checks.iter().flat_map(Check::files) {
        notes.push(format!(
            "{name} is included, since the style check needs it"
        ));
    }
    if handout.samples.is_empty() && problem.suite.is_none() {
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
pub fn add_course(export: &mut GatheredExport, course: &Course) -> Result<()> {
    export
        .files
        .add(SETTINGS_FILE, course_settings(course, &["languages"])?);
    let mut readme = format!("{README}\n");
    for problem in &export.problems {
        let id = &problem.id;
        readme += &format!("- [{id}](<problems/{id}/statement.html>)\n");
    }
    export
        .files
        .add("README.md", readme + &export.suite_guides.concat());
    Ok(())
}
