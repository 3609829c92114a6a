//! Compares the work that was graded, as `judge similar` does. Here the wrong outputs are known too.

use std::collections::HashMap;

use judge_model::digest::Digest;
use judge_model::event::Events;
use judge_model::grades::{Grade, StudentGrades};
use judge_model::package::ProblemPackage;
use judge_model::similarity::{ComparedWork, ProblemSimilarity};
use judge_model::verdict::Verdict;

use crate::WorkComparer;

/// `packages` are in the order of each student's grades. A failure here must not cost the grading.
pub fn compare_graded_class<'a>(
    comparer: &WorkComparer<'_>,
    students: &[StudentGrades],
    packages: impl Iterator<Item = &'a ProblemPackage>,
    events: &Events,
) -> Vec<ProblemSimilarity> {
    let mut found = Vec::new();
    for (index, package) in packages.enumerate() {
        match comparer.compare(Some(package), works_on(students, index)) {
            Ok(similarity) if similarity.class_size() > 1 => found.push(similarity),
            Ok(_) => {}
            Err(error) => {
                let id = &package.problem.id;
                events.warning(format!("the work on {id} was not compared: {error}"));
            }
        }
    }
    found
}

fn works_on(students: &[StudentGrades], problem_index: usize) -> Vec<ComparedWork> {
    let mut works: Vec<ComparedWork> = Vec::new();
    let mut places_of_uploads = HashMap::new();
    for student in students {
        let grade = &student.problems[problem_index];
        let Some(upload) = student.upload else {
            continue;
        };
        if grade.files.is_empty() {
            continue;
        }
        let work = ComparedWork {
            files: grade.files.clone(),
            wrong_outputs: wrong_outputs(grade),
            ..ComparedWork::of_student(&student.id, &student.name, &student.lasting_ids)
        };
        let place = *places_of_uploads.entry(upload).or_insert(works.len());
        match works.get_mut(place) {
            Some(team) => team.add_team_member(work),
            None => works.push(work),
        }
    }
    works
}

fn wrong_outputs(grade: &Grade) -> Vec<(String, Digest)> {
    let mut outputs = Vec::new();
    for test in grade.tests() {
        if test.verdict == Verdict::WrongAnswer
            && let Some(hash) = test.output_hash
            && hash != Digest::of_bytes(b"")
        {
            outputs.push((test.name.clone(), hash));
        }
    }
    outputs
}
