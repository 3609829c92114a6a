//! Writes the assignments of GitHub Classroom and of VPL as problems.

use std::path::Path;

use judge_course::autograders::Assignment;
use judge_course::{CASES_FILE, Course, Listing};
use judge_model::error::{Error, FileContext, Result};
use judge_model::submission::file_name;
use judge_model::transfer::TransferredProblem;

use super::trial::{defaults_change_comparison, without_folder};
use super::{check_names_are_free, name_for, too_many_for_one_id, write_problems};
use crate::package_writing::FileTree;

/// Writes all of them or none.
pub fn import(
    course: &Course,
    assignments: Vec<Assignment>,
    source: &Path,
    id: Option<&str>,
) -> Result<Vec<TransferredProblem>> {
    if id.is_some()
        && assignments
            .iter()
            .any(|other| other.name != assignments[0].name)
    {
        return Err(too_many_for_one_id(source, assignments.len()));
    }
    let mut names = Vec::new();
    for assignment in &assignments {
        let name = name_for(&assignment.name, id);
        names.push(match &assignment.variation {
            Some(variation) => format!("{name}-{}", name_for(variation, None)),
            None => name,
        });
    }
    check_names_are_free(course, &names)?;

    let mut tree = FileTree::default();
    let mut imported = Vec::new();
    for (assignment, name) in assignments.into_iter().zip(&names) {
        let id = file_name(name);
        let files = files_of(&assignment)?;
        check_reads_back(course, &files, id, source)?;
        tree.add_folder(id, files);
        imported.push(TransferredProblem {
            id: id.to_owned(),
            format: assignment.format,
            path: course.problems_dir().join(name).display().to_string(),
            zip: None,
            notes: assignment.notes,
        });
    }
    write_problems(&tree, course, &names)?;
    Ok(imported)
}

fn files_of(assignment: &Assignment) -> Result<FileTree> {
    let mut files = FileTree::default();
    for (name, original) in &assignment.copies {
        files.copy(name, original, original)?;
    }
    files.add("problem.toml", assignment.settings.to_string());
    if let Some(text) = assignment.cases_text()? {
        files.add(format!("tests/{}/{CASES_FILE}", assignment.group), text);
    }
    Ok(files)
}

fn check_reads_back(course: &Course, files: &FileTree, id: &str, source: &Path) -> Result<()> {
    let temporary = tempfile::tempdir().writing(&std::env::temp_dir())?;
    let folder = temporary.path();
    files.write_to_temporary_folder(folder)?;
    let listing = Listing {
        id: id.to_owned(),
        dir: folder.to_owned(),
    };
    let package = course.read(&listing).map_err(|cause| {
        let reason = without_folder(&cause.message, folder);
        let message = format!("{} is not imported: {reason}", source.display());
        Error { message, ..cause }
    })?;
    // No key of a problem takes back the course's tolerance.
    if package.blank_test.comparison.tolerance.is_some() {
        return Err(defaults_change_comparison(course, id));
    }
    Ok(())
}
