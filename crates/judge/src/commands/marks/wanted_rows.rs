//! The rows that an assignment's sheets should have between them.

use judge_course::marks::MarkSubject;
use judge_course::stored_results::{StoredGrade, StoredResults, StoredStudent};
use judge_model::marks::RubricItem;
use judge_model::package::ProblemPackage;
use judge_model::text::list;
use judge_report::mark_sheet::SheetLine;

const MOST_FILES: usize = 4;

pub struct WantedRow {
    pub subject: MarkSubject,
    pub blank_line: SheetLine,
}

/// A row for each item of the work that was handed in. Without any rubric, each problem has a row for a comment.
pub fn wanted_rows(results: &StoredResults, packages: &[ProblemPackage]) -> Vec<WantedRow> {
    let has_no_rubric = packages.iter().all(|package| package.rubric.is_empty());
    let mut rows = Vec::new();
    for student in &results.students {
        for package in packages {
            let problem = &package.problem.id;
            let Some(grade) = student.problems.get(problem) else {
                continue;
            };
            if !has_work_to_mark(results, problem, grade) {
                continue;
            }
            if has_no_rubric {
                rows.push(row_for(student, problem, grade, None));
            }
            for item in &package.rubric {
                rows.push(row_for(student, problem, grade, Some(item)));
            }
        }
    }
    rows
}

/// A grading lists no items for work that came after the closing, or whose score is overridden.
fn has_work_to_mark(results: &StoredResults, problem: &str, grade: &StoredGrade) -> bool {
    let mut graded_problems = results.problems.iter();
    let had_rubric =
        graded_problems.any(|graded| graded.id == problem && !graded.rubric.is_empty());
    if had_rubric && results.assignment.is_some() {
        return !grade.marks.is_empty();
    }
    !grade.files.is_empty()
}

fn row_for(
    student: &StoredStudent,
    problem: &str,
    grade: &StoredGrade,
    item: Option<&RubricItem>,
) -> WantedRow {
    let mut line = SheetLine {
        student: student.id.clone(),
        name: student.name.clone(),
        problem: problem.to_owned(),
        files: list(&grade.files, MOST_FILES),
        ..SheetLine::default()
    };
    if let Some(version) = &grade.version {
        line.version = version.0.clone();
    }
    if let Some(item) = item {
        line.item = item.name.clone();
        line.out_of = Some(item.max_score);
        line.description = item.description.clone();
    }
    WantedRow {
        subject: MarkSubject {
            student: student.id.clone(),
            problem: Some(problem.to_owned()),
            item: item.map(|item| item.name.clone()),
        },
        blank_line: line,
    }
}
