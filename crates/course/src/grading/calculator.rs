//! One student's grade on one problem: the version that counts, then marks, lateness and the teacher's override.

use judge_model::event::Events;
use judge_model::grades::{AdjustmentReason, Grade, GradeStatus};
use judge_model::lateness::{HandIn, Penalty};
use judge_model::marks::{ItemMark, RubricItem};
use judge_model::settings::CountingRule;

use super::counted_version::{GradedVersion, choose};
use super::marking::Marking;
use crate::overrides::Overrides;

pub struct GradeCalculator<'a> {
    pub overrides: &'a Overrides,
    pub late_penalty: Option<Penalty>,
    pub counts: CountingRule,
    /// Only an assignment has marks.
    pub marking: Option<&'a Marking<'a>>,
    pub events: &'a Events,
}

impl GradeCalculator<'_> {
    /// `versions` has the latest first, and is not empty.
    pub fn choose(&self, versions: Vec<GradedVersion>) -> GradedVersion {
        choose(versions, self.counts, self.late_penalty)
    }

    /// What goes in the gradebook, for the version that was chosen.
    pub fn complete(&self, chosen: GradedVersion, student: &str, rubric: &[RubricItem]) -> Grade {
        let (mut grade, lateness) = (chosen.grade, chosen.hand_in.lateness);
        if let Some(marking) = self.marking {
            marking.apply(&mut grade, student, rubric, &lateness);
        }
        grade.apply_lateness(&lateness, self.late_penalty);
        self.apply_override(&mut grade, student);
        grade
    }

    /// The markers' comments on no one problem.
    pub fn comments_for(&self, student: &str) -> Vec<String> {
        match self.marking {
            Some(marking) => marking.comments_on(student, None),
            None => Vec::new(),
        }
    }

    /// The teacher's score stands whatever came before, even on work that was missing or ungraded.
    fn apply_override(&self, grade: &mut Grade, student: &str) {
        let Some(decision) = self.overrides.on_score_of(student, &grade.problem) else {
            return;
        };
        let Some(score) = decision.score else {
            return;
        };
        if score > grade.max_score.0 {
            self.events.warning(format!(
                "{student} gets {score} of {} on {} by an override",
                grade.max_score, grade.problem
            ));
        }
        grade.adjust(score, AdjustmentReason::Override(decision.reason.clone()));
        grade.status = GradeStatus::Graded;
        grade.reason = None;
        if grade.marks.iter().all(ItemMark::is_blank) {
            grade.marks.clear();
        }
    }
}

/// When the latest of the chosen versions came. A student is not late for one that counts for nothing.
pub fn latest_with_work(chosen: &[GradedVersion]) -> Option<HandIn> {
    let with_work = chosen
        .iter()
        .filter(|version| version.grade.status != GradeStatus::Missing);
    let latest = with_work.max_by_key(|version| &version.hand_in.time)?;
    Some(latest.hand_in.clone())
}
