//! A Gradescope autograder: two scripts, this program, and a course with what judging needs.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use judge_course::{Course, SETTINGS_FILE};
use judge_engine::toolchain_versions;
use judge_model::checks::CheckRule;
use judge_model::error::{FileContext, Result};
use judge_model::package::{PackageFormat, ProblemPackage};
use judge_model::problem::Problem;
use serde_json::json;

use super::course_settings;
use super::plain_framework::PlainFramework;
use crate::course_engine::CourseEngine;
use crate::package_writing::{FileTree, NativePackage, Recipients, hand_in_keys};

const SETUP_SCRIPT: &str = include_str!("../../../assets/export/setup.sh");
/// Each is the name of its Debian package too.
const SHELL_TOOLS: [&str; 3] = ["make", "cmake", "valgrind"];
const RUN_SCRIPT: &str = include_str!("../../../assets/export/run_autograder");

/// The problem in the native format if that scores it the same, and otherwise its whole package.
pub fn problem_files(
    course: &Course,
    engine: &CourseEngine,
    package: &ProblemPackage,
    notes: &mut Vec<String>,
) -> Result<FileTree> {
    let mut assignments = course.settings.assignments.values();
    if course.settings.grading.late_penalty.is_some()
        || assignments.any(|one| one.late_penalty.is_some())
    {
        notes.push("the late penalty is left out; set it in Gradescope".to_owned());
    }
    if !package.rubric.is_empty() {
        notes
            .push("the autograder scores the tests alone; set the rubric in Gradescope".to_owned());
    }
    for check in &package.problem.checks {
        if let CheckRule::Style(command) = &check.rule {
            notes.push(format!(
                "the style check runs `{}`; see that setup.sh installs what it needs",
                command.run
            ));
        }
    }
    if package
        .problem
        .suite
        .as_ref()
        .is_some_and(|suite| suite.files.command.is_some())
    {
        notes.push(
            "the suite runs a command of yours; see that setup.sh installs what it needs"
                .to_owned(),
        );
    }
    match NativePackage::new(engine, package, Recipients::Teachers) {
        Ok(native) if native.score_differences.is_empty() => Ok(native.to_tree()),
        Err(error) if package.format == PackageFormat::Native => Err(error),
        _ => {
            notes.push(
                "the whole package is included, since the native format would score it differently"
                    .to_owned(),
            );
            let mut tree = whole_package(&package.dir)?;
            // Otherwise each submission would get a limit of its own, derived anew.
            if package.measured_under.is_some() {
                let seconds = package.problem.limits.time.0.as_secs_f64();
                tree.add(".timelimit", format!("{seconds}\n"));
            }
            Ok(tree)
        }
    }
}

fn whole_package(dir: &Path) -> Result<FileTree> {
    let real_dir = dir.canonicalize().reading(dir)?;
    let mut tree = FileTree::default();
    for entry in dir.read_dir().reading(dir)? {
        let entry = entry.reading(dir)?;
        let Ok(real) = entry.path().canonicalize() else {
            continue;
        };
        // `copy` trusts the path that it is given, so a link that leaves the package must stop here.
        if real.starts_with(&real_dir) && entry.file_name() != ".git" {
            tree.copy(&entry.file_name().to_string_lossy(), &entry.path(), dir)?;
        }
    }
    Ok(tree)
}

/// Adds the scripts, the course's settings and this program: everything but the problems.
pub async fn add_autograder(
    tree: &mut FileTree,
    course: &Course,
    engine: &CourseEngine,
) -> Result<()> {
    tree.add_script("setup.sh", SETUP_SCRIPT);
    let versions = toolchain_versions(&engine.inner, &engine.language_set).await;
    tree.add("toolchains.json", format!("{:#}\n", json!(versions)));
    tree.add_script("run_autograder", RUN_SCRIPT);
    let settings = course_settings(course, &["languages", "archives"])? + &package_defaults(course);
    tree.add(format!("course/{SETTINGS_FILE}"), settings);
    let this_program = std::env::current_exe().reading("this program".as_ref())?;
    tree.copy("judge", &this_program, &this_program)
}

/// Lists for `setup.sh` the packages to install, and the problems to try on the image.
pub fn add_needs(tree: &mut FileTree, problems: &[Arc<Problem>]) {
    let mut packages = BTreeSet::new();
    let mut tried = BTreeSet::new();
    for problem in problems {
        let framework = problem
            .suite
            .as_ref()
            .and_then(|suite| PlainFramework::named(&suite.files.framework));
        packages.extend(framework.into_iter().flat_map(|framework| framework.debian));
        let cases = problem.tests.iter().filter_map(|test| test.case.as_ref());
        for line in cases.flat_map(|case| case.lines()) {
            let used = SHELL_TOOLS.iter().filter(|tool| line.contains(**tool));
            packages.extend(used.map(|tool| tool.to_string()));
        }
        if problem.has_suite_or_checks() {
            tried.insert(problem.id.clone());
        }
    }
    for (name, lines) in [("packages.txt", packages), ("problems-to-try.txt", tried)] {
        if !lines.is_empty() {
            tree.add(name, Vec::from_iter(lines).join("\n") + "\n");
        }
    }
}

/// What a package that is included whole takes from the course's `[defaults]`.
fn package_defaults(course: &Course) -> String {
    let defaults = &course.settings.defaults;
    let mut keys = String::new();
    if let Some(points) = defaults.points {
        keys += &format!("points = {points}\n");
    }
    if let Some(timeouts) = defaults.stop_after_timeouts {
        keys += &format!("stop-after-timeouts = {timeouts}\n");
    }
    for (key, value) in hand_in_keys(&defaults.hand_in_rules()) {
        keys += &format!("{key} = {value}\n");
    }
    if keys.is_empty() {
        return keys;
    }
    format!("\n[defaults]\n{keys}")
}
