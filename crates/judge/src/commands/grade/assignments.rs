//! Carries out the teacher's `[[assign]]` decisions about one student's files.

use std::collections::BTreeMap;

use judge_course::class::Student;
use judge_course::overrides::Overrides;
use judge_language::{Languages, entry_points};
use judge_model::submission::{SourceFile, Submission, folder};

/// Takes the files that were decided on from the student. Returns the work that they make, by problem id.
pub fn take(
    student: &mut Student,
    languages: &Languages,
    overrides: &Overrides,
    warn: &dyn Fn(String),
) -> BTreeMap<String, Submission> {
    let mut assigned = BTreeMap::new();
    for assignment in overrides
        .assignments
        .iter()
        .filter(|assignment| assignment.student == student.id)
    {
        let name = assignment.file.trim_end_matches('/');
        let is_meant = |path: &str| {
            path.strip_prefix(name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let is_latest = student.files.iter().any(|file| is_meant(&file.path));
        let attempt = if is_latest {
            &mut student.files
        } else {
            &mut student.earlier
        };
        let mut files: Vec<SourceFile> = attempt
            .extract_if(.., |file| is_meant(&file.path))
            .collect();
        let unreadable = student
            .unreadable
            .extract_if(.., |(path, _)| assignment.ignore && is_meant(path))
            .count();
        let others = student
            .others
            .extract_if(.., |path| assignment.ignore && is_meant(path))
            .count();
        if files.is_empty() && unreadable + others == 0 {
            warn(format!(
                "{}: {} handed in no source called {name}",
                overrides.file.display(),
                student.id
            ));
        } else if let Some(problem) = &assignment.problem {
            if files.len() == 1 && files[0].path == name {
                let starts = entry_points(languages, attempt);
                let is_helper = |file: &&SourceFile| {
                    file.path.starts_with(folder(name))
                        && starts.iter().all(|(_, start)| start != file)
                };
                files.extend(attempt.iter().filter(is_helper).cloned());
            }
            let repairs = vec![format!("took {name} for {problem}, as the teacher decided")];
            let work = Submission {
                name: name.to_owned(),
                files,
                entry_names: vec![name.to_owned()],
                repairs,
                language: None,
            };
            assigned.insert(problem.clone(), work);
        }
    }
    assigned
}
