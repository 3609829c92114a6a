//! Whose score a regrade has moved.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::Deserialize;

use judge_model::grades::{ScoreChange, StudentGrades};
use judge_model::score::Number;

/// The little that we need of `results.json`, so that every release's file can be read.
#[derive(Deserialize)]
struct Earlier {
    students: Vec<EarlierStudent>,
}

#[derive(Deserialize)]
struct EarlierStudent {
    id: String,
    problems: HashMap<String, EarlierGrade>,
}

#[derive(Deserialize)]
struct EarlierGrade {
    score: Option<Number>,
}

pub fn since(
    results: &Path,
    students: &[StudentGrades],
    warn: &dyn Fn(String),
) -> Vec<ScoreChange> {
    let earlier: Option<Earlier> = File::open(results)
        .ok()
        .and_then(|file| serde_json::from_reader(BufReader::new(file)).ok());
    let earlier: HashMap<_, _> = earlier
        .into_iter()
        .flat_map(|all| all.students)
        .map(|one| (one.id, one.problems))
        .collect();
    let is_graded_again = |id: &String| {
        students
            .iter()
            .take(1)
            .flat_map(|one| &one.problems)
            .any(|grade| grade.problem == *id)
    };
    if earlier
        .values()
        .next()
        .is_some_and(|problems| !problems.keys().any(is_graded_again))
    {
        warn(format!(
            "{} was of other problems, and is replaced; give each assignment its own --out and --overrides",
            results.display()
        ));
    }
    let grades = students
        .iter()
        .flat_map(|student| student.problems.iter().map(move |grade| (student, grade)));
    grades
        .filter_map(|(student, grade)| {
            let from = earlier.get(&student.id)?.get(&grade.problem)?.score;
            let (student, name, problem) = (
                student.id.clone(),
                student.name.clone(),
                grade.problem.clone(),
            );
            (from != grade.score).then_some(ScoreChange {
                student,
                name,
                problem,
                from,
                to: grade.score,
            })
        })
        .collect()
}
