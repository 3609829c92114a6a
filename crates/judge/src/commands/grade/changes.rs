//! Whose score a regrade has moved.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use judge_model::event::Events;
use judge_model::grades::{ScoreChange, StudentGrades};
use judge_model::score::Number;
use serde::Deserialize;

/// The little that we need of `results.json`, so that every release's file can be read.
#[derive(Deserialize)]
struct EarlierResults {
    students: Vec<EarlierStudent>,
}

#[derive(Deserialize)]
struct EarlierStudent {
    id: String,
    /// By problem id.
    problems: HashMap<String, EarlierGrade>,
}

#[derive(Deserialize)]
struct EarlierGrade {
    score: Option<Number>,
}

/// Compares the new grades with the results file that they will replace, if there is one.
pub fn since(results_file: &Path, students: &[StudentGrades], events: &Events) -> Vec<ScoreChange> {
    let Some(earlier) = read_results(results_file) else {
        return Vec::new();
    };
    if is_of_other_problems(&earlier, students) {
        events.warning(format!(
            "{} was of other problems, and is replaced; give each assignment its own --out and --overrides",
            results_file.display()
        ));
    }
    let mut earlier_by_id = HashMap::new();
    for student in &earlier.students {
        earlier_by_id.insert(&student.id, student);
    }
    let mut changes = Vec::new();
    for student in students {
        if let Some(earlier) = earlier_by_id.get(&student.id) {
            changes.extend(changes_of(student, earlier));
        }
    }
    changes
}

fn read_results(path: &Path) -> Option<EarlierResults> {
    let file = File::open(path).ok()?;
    serde_json::from_reader(BufReader::new(file)).ok()
}

/// Whether the two gradings have no problem in common. One student of each is enough to tell, since every student of a
/// grading has the same problems.
fn is_of_other_problems(earlier: &EarlierResults, students: &[StudentGrades]) -> bool {
    let Some(earlier) = earlier.students.first() else {
        return false;
    };
    let Some(student) = students.first() else {
        return true;
    };
    !student
        .problems
        .iter()
        .any(|grade| earlier.problems.contains_key(&grade.problem))
}

fn changes_of(student: &StudentGrades, earlier: &EarlierStudent) -> Vec<ScoreChange> {
    let mut changes = Vec::new();
    for grade in &student.problems {
        if let Some(earlier_grade) = earlier.problems.get(&grade.problem)
            && earlier_grade.score != grade.score
        {
            changes.push(ScoreChange {
                student: student.id.clone(),
                name: student.name.clone(),
                problem: grade.problem.clone(),
                from: earlier_grade.score,
                to: grade.score,
            });
        }
    }
    changes
}
