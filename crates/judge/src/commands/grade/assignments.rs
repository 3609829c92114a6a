//! Carries out the teacher's `[[assign]]` decisions about one student's files.

use std::collections::BTreeMap;

use judge_course::class::Student;
use judge_course::overrides::Overrides;
use judge_language::{Languages, entry_points};
use judge_model::repair::Repair;
use judge_model::submission::{SourceFile, Submission, folder};

use crate::course_engine::CourseEngine;

/// Takes the files that were decided on from the student. Returns the work that they make, by problem id.
pub fn take_assigned_work(
    student: &mut Student,
    overrides: &Overrides,
    engine: &CourseEngine,
) -> BTreeMap<String, Submission> {
    let mut assigned = BTreeMap::new();
    for assignment in &overrides.assignments {
        if assignment.student != student.id {
            continue;
        }
        let name = assignment.file.trim_end_matches('/');
        let ignored_other_files = assignment.ignore && forget_other_files(student, name);
        let attempt = attempt_that_holds(student, name);
        let mut files: Vec<SourceFile> = attempt
            .extract_if(.., |file| is_at_or_under(&file.path, name))
            .collect();
        if files.is_empty() && !ignored_other_files {
            engine.events.warning(format!(
                "{}: {} handed in no source called {name}",
                overrides.file.display(),
                assignment.student
            ));
            continue;
        }
        let Some(problem) = &assignment.problem else {
            continue;
        };
        let names_one_file = matches!(&files[..], [only] if only.path == name);
        if names_one_file {
            files.extend(helpers_beside(name, attempt, engine.languages()));
        }
        assigned.insert(problem.clone(), assigned_work(name, problem, files));
    }
    assigned
}

/// `name` is a file's path or a folder's.
fn is_at_or_under(path: &str, name: &str) -> bool {
    match path.strip_prefix(name) {
        Some(rest) => rest.is_empty() || rest.starts_with('/'),
        None => false,
    }
}

/// Drops the unreadable files, and those that are no sources, that `name` covers. Returns whether there were any.
fn forget_other_files(student: &mut Student, name: &str) -> bool {
    let count_before = student.unreadable.len() + student.others.len();
    student
        .unreadable
        .retain(|file| !is_at_or_under(&file.path, name));
    student.others.retain(|path| !is_at_or_under(path, name));
    student.unreadable.len() + student.others.len() < count_before
}

/// The files of the last attempt if `name` is among them, and otherwise those of the earlier ones.
fn attempt_that_holds<'a>(student: &'a mut Student, name: &str) -> &'a mut Vec<SourceFile> {
    let is_in_last = student
        .files
        .iter()
        .any(|file| is_at_or_under(&file.path, name));
    if is_in_last {
        return &mut student.files;
    }
    &mut student.earlier
}

/// The files in and under the main file's folder that start no program themselves. Other problems may use them too.
fn helpers_beside(main: &str, files: &[SourceFile], languages: &Languages) -> Vec<SourceFile> {
    let starts = entry_points(languages, files);
    let mut helpers = Vec::new();
    for file in files {
        let starts_a_program = starts.iter().any(|start| start.file == file);
        if file.path.starts_with(folder(main)) && !starts_a_program {
            helpers.push(file.clone());
        }
    }
    helpers
}

fn assigned_work(name: &str, problem: &str, files: Vec<SourceFile>) -> Submission {
    Submission {
        name: name.to_owned(),
        files,
        language: None,
        entry_names: vec![name.to_owned()],
        repairs: vec![Repair::AssignedByTeacher {
            file: name.to_owned(),
            problem: problem.to_owned(),
        }],
    }
}
