//! Chooses which of a clone's commits counts for one problem. Marks have no say, since they are given for the one that
//! counts.

use judge_model::grades::{Grade, GradeStatus, JudgedCommit, UngradedReason};
use judge_model::lateness::{HandIn, Lateness, Penalty};
use judge_model::packaging::{UnreadableFile, UnreadableReason};
use judge_model::score::Number;

/// What the tests gave one version of the work.
pub struct GradedVersion {
    pub grade: Grade,
    pub hand_in: HandIn,
}

/// `versions` has the latest first, and is not empty.
pub fn choose(mut versions: Vec<GradedVersion>, penalty: Option<Penalty>) -> GradedVersion {
    let mut latest = versions.remove(0);
    if versions.is_empty() {
        return latest;
    }
    versions.retain(|earlier| !earlier.has_no_work());
    if latest.grade.status == GradeStatus::Missing && versions.is_empty() {
        return latest;
    }
    // A problem that is gone from the last commit still counts as it was.
    if latest.grade.status == GradeStatus::Missing {
        latest = versions.remove(0);
    }
    versions.insert(0, latest);

    let best = index_of_best(&versions, penalty);
    let mut commits = Vec::new();
    for (index, version) in versions.iter().enumerate() {
        commits.push(JudgedCommit {
            hand_in: version.hand_in.clone(),
            score: version.after_lateness(version.grade.score, penalty),
            counts: index == best,
        });
    }
    let mut chosen = versions.swap_remove(best);
    chosen.grade.commits = commits;
    chosen
}

/// An ungraded version is taken if it could beat all the others, so that the work is ungraded.
fn index_of_best(versions: &[GradedVersion], penalty: Option<Penalty>) -> usize {
    let mut best = 0;
    for (index, earlier) in versions.iter().enumerate().skip(1) {
        let later = &versions[best];
        let (own, other) = (earlier.best_possible(penalty), later.best_possible(penalty));
        if own > other || (own == other && earlier.wins_a_tie_with(later, own)) {
            best = index;
        }
    }
    best
}

impl GradedVersion {
    /// An early commit may hold nothing but the teacher's handout.
    fn has_no_work(&self) -> bool {
        match &self.grade.reason {
            Some(UngradedReason::NotASource { .. }) => true,
            Some(UngradedReason::Unreadable(UnreadableFile { reason, .. })) => {
                *reason == UnreadableReason::NotASource
            }
            _ => self.grade.status == GradeStatus::Missing,
        }
    }

    fn after_lateness(&self, score: Option<Number>, penalty: Option<Penalty>) -> Option<Number> {
        let mut grade = Grade {
            score,
            ..self.grade.clone()
        };
        grade.apply_lateness(&self.hand_in.lateness, penalty);
        grade.score
    }

    fn best_possible(&self, penalty: Option<Penalty>) -> Number {
        let most = self.grade.score.unwrap_or(self.grade.max_score);
        self.after_lateness(Some(most), penalty).unwrap_or(most)
    }

    /// The earlier wins, unless neither earns anything. Then the later is the real attempt, for a marker to look at.
    fn wins_a_tie_with(&self, later: &Self, score: Number) -> bool {
        if self.grade.score.is_some() != later.grade.score.is_some() {
            return self.grade.score.is_some();
        }
        let is_closed = matches!(later.hand_in.lateness, Lateness::AfterClosing(_));
        score.0 > 0.0 || is_closed || self.grade.files == later.grade.files
    }
}
