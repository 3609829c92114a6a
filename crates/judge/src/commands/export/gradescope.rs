//! A Gradescope autograder: two scripts, this program, and a course with what judging needs.

use super::course_settings;
use super::native::Native;
use super::tree::Tree;
use crate::course_engine::CourseEngine;
use crate::session::Session;
use judge_course::{Course, SETTINGS_FILE};
use judge_model::error::{FileContext, Result};
use judge_model::package::PackageFormat;
use judge_model::package::ProblemPackage;

pub fn problem(
    session: &Session,
    engine: &CourseEngine,
    package: &ProblemPackage,
    notes: &mut Vec<String>,
) -> Result<Tree> {
    if session.course.settings.grading.late_penalty.is_some() {
        notes.push("the late penalty is left out; set it in Gradescope".to_owned());
    }
    match Native::new(engine, package, false) {
        Ok(native) if native.differences.is_empty() => Ok(native.finished()),
        Err(error) if package.format == PackageFormat::Native => Err(error),
        _ => {
            notes.push(
                "the whole package is included, since the native format would score it differently"
                    .to_owned(),
            );
            let (mut tree, top) = (
                Tree::default(),
                package.dir.canonicalize().reading(&package.dir)?,
            );
            for entry in package.dir.read_dir().reading(&package.dir)? {
                let entry = entry.reading(&package.dir)?;
                // `copy` trusts the path that it is given, so a link that leaves the package stops here.
                let stays = entry
                    .path()
                    .canonicalize()
                    .is_ok_and(|real| real.starts_with(&top));
                if stays && entry.file_name() != ".git" {
                    tree.copy(
                        &entry.file_name().to_string_lossy(),
                        &entry.path(),
                        &package.dir,
                    )?;
                }
            }
            Ok(tree)
        }
    }
}

pub fn add_harness(tree: &mut Tree, course: &Course) -> Result<()> {
    tree.add_script("setup.sh", include_str!("../../../assets/export/setup.sh"));
    tree.add_script(
        "run_autograder",
        include_str!("../../../assets/export/run_autograder"),
    );
    tree.add(
        format!("course/{SETTINGS_FILE}"),
        course_settings(course, &["languages", "archives"])?,
    );
    let this = std::env::current_exe().reading("this program".as_ref())?;
    tree.copy("judge", &this, &this)
}
