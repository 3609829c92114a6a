//! Carries out the teacher's `[[assign]]` decisions about one student's files.

use judge_course::class::{Decided, Student, is_at_or_under};
use judge_course::overrides::Overrides;
use judge_language::Languages;
use judge_model::event::Events;
use judge_model::packaging::PackagingRepair;

/// Takes the files that are to be ignored from each version of one student's work. Returns the decisions that say which
/// problem files are for.
pub fn apply(
    versions: &mut [Student],
    languages: &Languages,
    overrides: &Overrides,
    events: &Events,
) -> Vec<Decided> {
    let mut decided = Vec::new();
    for decision in &overrides.file_decisions {
        if decision.student.text != versions[0].id {
            continue;
        }
        let name = decision.file.trim_end_matches('/');
        let mut was_found = false;
        for version in versions.iter_mut() {
            was_found |= match decision.problem {
                Some(_) => has_source_at(version, languages, name),
                None => ignore(version, name),
            };
        }
        if !was_found {
            let (place, student) = (
                overrides.place_of(&decision.student),
                &decision.student.text,
            );
            events.warning(format!(
                "{place}: {student} handed in no source called {name}"
            ));
        } else if let Some(problem) = &decision.problem {
            let (path, problem) = (name.to_owned(), problem.clone());
            decided.push(Decided { path, problem });
        }
    }
    decided
}

fn has_source_at(student: &Student, languages: &Languages, name: &str) -> bool {
    let files = &student.files;
    let secondary = files
        .beside
        .iter()
        .filter(|file| languages.is_secondary(&file.path));
    let mut sources = files.sources.iter().chain(&files.earlier).chain(secondary);
    sources.any(|file| is_at_or_under(&file.path, name))
}

/// Drops every file that `name` covers. Returns whether there were any.
fn ignore(student: &mut Student, name: &str) -> bool {
    let is_covered = |path: &str| is_at_or_under(path, name);
    let files = &mut student.files;
    let mut paths = Vec::new();
    for list in [&mut files.sources, &mut files.beside, &mut files.earlier] {
        let ignored = list.extract_if(.., |file| is_covered(&file.path));
        paths.extend(ignored.map(|file| file.path));
    }
    let unreadable = student
        .unreadable
        .extract_if(.., |file| is_covered(&file.path));
    paths.extend(unreadable.map(|file| file.path));
    paths.extend(student.others.extract_if(.., |path| is_covered(path)));
    paths.sort();
    paths.dedup();
    if paths.is_empty() {
        return false;
    }
    student
        .repairs
        .push(PackagingRepair::IgnoredByTeacher { paths });
    true
}
