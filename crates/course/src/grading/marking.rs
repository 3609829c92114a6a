//! Adds the markers' points and comments to a grade.

use std::collections::HashMap;

use crate::marks::{GivenPoints, MarkPlace, Marks};
use crate::stored_results::{StoredGrade, StoredResults, StoredStudent};
use judge_model::event::Events;
use judge_model::grades::{Grade, GradeStatus, UngradedReason};
use judge_model::lateness::Lateness;
use judge_model::marks::{ItemMark, RubricItem, WorkVersion, points_of_rubric};
use judge_model::score::Number;

pub struct Marking<'a> {
    marks: &'a Marks,
    /// From the results that the markers had before them, by id.
    earlier: HashMap<&'a str, &'a StoredStudent>,
    events: &'a Events,
}

impl<'a> Marking<'a> {
    pub fn new(marks: &'a Marks, earlier: Option<&'a StoredResults>, events: &'a Events) -> Self {
        Self {
            marks,
            earlier: earlier
                .map(StoredResults::students_by_id)
                .unwrap_or_default(),
            events,
        }
    }

    pub fn comments_on(&self, student: &str, problem: Option<&str>) -> Vec<String> {
        let given = self.marks.on(student, problem, None);
        given
            .map(|given| given.comments.clone())
            .unwrap_or_default()
    }

    pub fn apply(
        &self,
        grade: &mut Grade,
        student: &str,
        rubric: &[RubricItem],
        lateness: &Lateness,
    ) {
        grade.max_score = Number::points(grade.max_score.0 + points_of_rubric(rubric));
        grade.comments = self.comments_on(student, Some(&grade.problem));
        let marks: Vec<ItemMark> = rubric
            .iter()
            .map(|item| self.mark_of(grade, student, item))
            .collect();

        if needs_marks(grade, &marks, lateness) {
            grade.marks = marks;
            add_marks_to_score(grade);
        } else if !marks.iter().all(ItemMark::is_blank) {
            grade.marks = marks;
        }
    }

    fn mark_of(&self, grade: &Grade, student: &str, item: &RubricItem) -> ItemMark {
        let given = self
            .marks
            .on(student, Some(&grade.problem), Some(&item.name));
        let mut mark = ItemMark {
            item: item.name.clone(),
            score: None,
            max_score: item.max_score,
            comments: given
                .map(|given| given.comments.clone())
                .unwrap_or_default(),
            marked_version: None,
            sources_changed: false,
        };
        let Some(points) = given.and_then(|given| given.points.as_ref()) else {
            return mark;
        };
        let version = WorkVersion::of(&grade.files);
        let earlier = self
            .earlier
            .get(student)
            .and_then(|earlier| earlier.problems.get(&grade.problem));
        let marked_version = marked_version(points, &item.name, &version, earlier);
        mark.score = Some(points.points);
        mark.sources_changed = marked_version != version;
        mark.marked_version = Some(marked_version);
        if mark.sources_changed {
            let change = format!(
                "the sources of {student} for {} have changed since {} was marked; the mark still counts",
                grade.problem, item.name
            );
            self.events.warning(match &points.place {
                MarkPlace::Site => format!("{change}. Change it, or save it again"),
                in_sheet => format!(
                    "{in_sheet}: {change}. Change it, or confirm it with `{}` in a column `version`",
                    version.0
                ),
            });
        }
        mark
    }
}

/// Work that is missing or too late scores 0 without marks. But a marker may have had missing work some other way.
fn needs_marks(grade: &Grade, marks: &[ItemMark], lateness: &Lateness) -> bool {
    if matches!(lateness, Lateness::AfterClosing(_)) {
        return false;
    }
    grade.status != GradeStatus::Missing || marks.iter().any(|mark| mark.score > Some(Number(0.0)))
}

/// Work that is already ungraded keeps its reason.
fn add_marks_to_score(grade: &mut Grade) {
    let Some(Number(mut score)) = grade.score else {
        return;
    };
    let mut unmarked = Vec::new();
    for mark in &grade.marks {
        match mark.score {
            Some(Number(points)) => score += points,
            None => unmarked.push(mark.item.clone()),
        }
    }
    if unmarked.is_empty() {
        grade.status = GradeStatus::Graded;
        grade.score = Some(Number::points(score));
    } else {
        grade.leave_ungraded(UngradedReason::Unmarked(unmarked));
    }
}

/// The sources that the marker saw.
fn marked_version(
    given: &GivenPoints,
    item: &str,
    present: &WorkVersion,
    earlier: Option<&StoredGrade>,
) -> WorkVersion {
    if given.versions.contains(present) {
        return present.clone();
    }
    if let (MarkPlace::Site, Some(marked)) = (&given.place, given.versions.first()) {
        return marked.clone();
    }
    let last_graded = earlier.and_then(|earlier| earlier.version.as_ref());
    let mut earlier_marks = earlier.iter().flat_map(|earlier| &earlier.marks);
    let marked = match earlier_marks.find(|mark| mark.item == item && mark.score.is_some()) {
        // The last grading has worked it out for this very mark.
        Some(mark) if mark.score == Some(given.points) => mark.marked_version.as_ref(),
        // The marker has looked again, at the last grading's report.
        Some(_) => last_graded,
        // The mark is new. Its row says what it is for, if the sheet has that column.
        None => given.versions.first().or(last_graded),
    };
    marked.unwrap_or(present).clone()
}
