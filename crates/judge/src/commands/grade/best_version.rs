//! Chooses which of a clone's commits counts for one problem. Marks have no say, since they are given for the one that
//! counts.

use judge_model::grades::{Grade, GradeStatus, JudgedCommit, UngradedReason};
use judge_model::lateness::{HandIn, Penalty};
use judge_model::packaging::UnreadableReason;
use judge_model::score::Number;

/// What the tests gave one version of the work.
#[derive(Clone)]
pub struct GradedVersion {
    pub grade: Grade,
    pub hand_in: HandIn,
}

/// `all` has the latest first, and is not empty.
pub fn choose(all: Vec<GradedVersion>, penalty: Option<Penalty>) -> GradedVersion {
    let latest = all[0].clone();
    let has_choice = all.len() > 1;
    let mut versions = with_work(all);
    if !has_choice || versions.is_empty() {
        return latest;
    }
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

/// An earlier commit may hold nothing but the teacher's handout. In the latest, a document may be the work.
fn with_work(all: Vec<GradedVersion>) -> Vec<GradedVersion> {
    let mut versions = Vec::new();
    for (index, version) in all.into_iter().enumerate() {
        let is_handout = index > 0 && version.has_only_documents();
        if version.grade.status != GradeStatus::Missing && !is_handout {
            versions.push(version);
        }
    }
    versions
}

/// An ungraded version is taken if it could beat all the others, so that the work is ungraded. Of equals, the earliest
/// is taken, since it has the least penalty on its marks.
fn index_of_best(versions: &[GradedVersion], penalty: Option<Penalty>) -> usize {
    let rank = |version: &GradedVersion| {
        (
            version.best_possible(penalty),
            version.grade.score.is_some(),
        )
    };
    let mut best = 0;
    for (index, version) in versions.iter().enumerate() {
        if rank(version) >= rank(&versions[best]) {
            best = index;
        }
    }
    best
}

impl GradedVersion {
    fn has_only_documents(&self) -> bool {
        match &self.grade.reason {
            Some(UngradedReason::NotASource { .. }) => true,
            Some(UngradedReason::Unreadable(file)) => file.reason == UnreadableReason::NotASource,
            _ => false,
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
}
