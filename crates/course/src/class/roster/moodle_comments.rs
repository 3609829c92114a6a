//! Puts feedback into the comment column of Moodle's worksheet, beside the comments that are there.

use std::collections::HashMap;

use judge_model::grades::{GradeStatus, Grades, StudentGrades};

use super::Roster;
use super::sheet::{CellChanges, CellPosition};

// Our part of a comment stands between these. They are plain words, since Moodle may drop tags from a worksheet.
const START: &str = "[Feedback from the judge]";
const END: &str = "[End of feedback]";

/// Gives a student's feedback as HTML, on one line.
pub type FeedbackByStudent<'a> = &'a dyn Fn(&StudentGrades) -> String;

pub struct CommentColumn {
    pub index: usize,
    pub title: String,
}

pub fn add_comments(
    roster: &Roster,
    grades: &Grades,
    feedback: FeedbackByStudent<'_>,
    changes: &mut CellChanges,
) {
    let Some(column) = &roster.comment_column else {
        return;
    };
    let mut by_id = HashMap::new();
    for student in &grades.students {
        by_id.insert(&student.id, student);
    }
    for person in &roster.people {
        if let Some(student) = by_id.get(&person.id)
            && gets_a_comment(student)
        {
            let position = CellPosition {
                row: person.row,
                column: column.index,
            };
            let comment = with_feedback(roster.sheet.cell(position), &feedback(student));
            changes.insert(position, comment);
        }
    }
}

/// The row of an ungraded student stays as it is. One who handed in nothing may have a grade for work that came another
/// way, which our feedback would contradict.
fn gets_a_comment(student: &StudentGrades) -> bool {
    let mut grades = student.problems.iter();
    let has_something = !student.comments.is_empty()
        || grades.any(|grade| grade.status == GradeStatus::Graded || !grade.comments.is_empty());
    student.total.is_some() && has_something
}

/// Our feedback takes the place of that from an earlier grading, or else follows the comment.
fn with_feedback(comment: &str, feedback: &str) -> String {
    let ours = format!("{START}{feedback}{END}");
    if let Some((before, rest)) = comment.split_once(START)
        && let Some((_earlier, after)) = rest.rsplit_once(END)
    {
        return format!("{before}{ours}{after}");
    }
    if comment.is_empty() {
        return ours;
    }
    format!("{comment}<br><br>{ours}")
}
