//! The JSON of a term's gradebook.

use judge_model::score::Number;
use judge_model::term::{TermGrades, TermStudent};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::wording::each_in_words;

/// What `judge gradebook` prints.
pub fn term(term: &TermGrades) -> impl Serialize {
    let mut assignments = Vec::new();
    for one in &term.assignments {
        assignments.push(json!({ "id": one.id, "title": one.title, "max_score": one.max_score }));
    }
    TermJson {
        assignments,
        max_total: term.max_total(),
        students: term
            .students
            .iter()
            .map(|student| student_json(term, student))
            .collect(),
        questions: each_in_words(&term.questions),
        warnings: &term.warnings,
    }
}

#[derive(Serialize)]
struct TermJson<'a> {
    assignments: Vec<Value>,
    max_total: Number,
    students: Vec<Value>,
    questions: Vec<String>,
    warnings: &'a [String],
}

fn student_json(term: &TermGrades, student: &TermStudent) -> Value {
    let mut scores = Map::new();
    for (assignment, score) in term.assignments.iter().zip(&student.scores) {
        scores.insert(assignment.id.clone(), json!(score.points()));
    }
    json!({ "id": student.id, "name": student.name, "total": student.total(), "assignments": scores })
}
