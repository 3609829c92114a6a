//! Whose score a regrade has moved.

use judge_course::stored_results::{RESULTS_FILE, StoredResults, StoredStudent};
use judge_model::event::Events;
use judge_model::grades::{ScoreChange, StudentGrades};

use super::inputs::GradingInputs;

/// Compares the new grades with the results that they will replace, if there are any.
pub fn since(
    inputs: &GradingInputs,
    students: &[StudentGrades],
    events: &Events,
) -> Vec<ScoreChange> {
    let Some(earlier) = &inputs.earlier else {
        return Vec::new();
    };
    if is_of_other_problems(earlier, students) {
        events.warning(format!(
            "{} was of other problems, and is replaced; grade with --assignment, or give each grading its own --out",
            inputs.out.join(RESULTS_FILE).display()
        ));
    }
    let earlier_by_id = earlier.students_by_id();
    let mut changes = Vec::new();
    for student in students {
        if let Some(earlier) = earlier_by_id.get(student.id.as_str()) {
            changes.extend(changes_of(student, earlier));
        }
    }
    changes
}

/// Whether the two gradings have no problem in common. One student of each is enough to tell, since every student of a
/// grading has the same problems.
fn is_of_other_problems(earlier: &StoredResults, students: &[StudentGrades]) -> bool {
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

fn changes_of(student: &StudentGrades, earlier: &StoredStudent) -> Vec<ScoreChange> {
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
