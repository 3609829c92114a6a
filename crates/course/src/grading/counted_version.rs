//! Chooses which of a clone's commits, or which submission to the server, counts for one problem. Marks have no say,
//! since they are given for the one that counts.

use judge_model::fault::Fault;
use judge_model::grades::{Grade, GradeStatus, JudgedVersion, UngradedReason};
use judge_model::lateness::{HandIn, Lateness, Penalty};
use judge_model::packaging::UnreadableReason;
use judge_model::score::Number;
use judge_model::settings::CountingRule;
use judge_model::verdict::Verdict;

/// What the tests gave one version of the work.
#[derive(Clone)]
pub struct GradedVersion {
    pub grade: Grade,
    /// The grade need not hold its judgement for a choice to be made.
    pub verdict: Option<Verdict>,
    pub hand_in: HandIn,
}

/// `all` has the latest first, and is not empty.
pub fn choose(
    all: Vec<GradedVersion>,
    rule: CountingRule,
    penalty: Option<Penalty>,
) -> GradedVersion {
    let latest = all[0].clone();
    let has_choice = all.len() > 1;
    let mut versions = with_work(all);
    if !has_choice || versions.is_empty() {
        return latest;
    }
    let counted = match rule {
        CountingRule::Best => index_of_best(&versions, penalty),
        CountingRule::Last => index_of_last(&versions, penalty),
    };
    let mut judged = Vec::new();
    for (index, version) in versions.iter().enumerate() {
        judged.push(JudgedVersion {
            hand_in: version.hand_in.clone(),
            score: version.final_score(penalty),
            counts: index == counted,
        });
    }
    let mut chosen = versions.swap_remove(counted);
    chosen.grade.versions = judged;
    chosen
}

/// An earlier commit may hold nothing but the teacher's handout. In the latest, a document may be the work.
fn with_work(all: Vec<GradedVersion>) -> Vec<GradedVersion> {
    let mut versions = Vec::new();
    let mut has_later_program = false;
    for (index, version) in all.into_iter().enumerate() {
        let is_handout = index > 0 && version.has_only_documents();
        // The server asked the student which program they meant, and they have answered with another submission.
        let is_answered = has_later_program && version.is_unclear_submission();
        if version.grade.status != GradeStatus::Missing && !is_handout && !is_answered {
            has_later_program |= version.grade.score.is_some() && !version.failed_to_compile();
            versions.push(version);
        }
    }
    versions
}

/// An ungraded version is taken if it could beat all the others, so that the work is ungraded.
fn index_of_best(versions: &[GradedVersion], penalty: Option<Penalty>) -> usize {
    let rank = |version: &GradedVersion| {
        (
            version.best_possible(penalty),
            version.grade.score.is_some(),
        )
    };
    let mut best = 0;
    for (index, earlier) in versions.iter().enumerate() {
        let later = &versions[best];
        if rank(earlier) > rank(later)
            || (rank(earlier) == rank(later) && earlier.wins_tie(later, penalty))
        {
            best = index;
        }
    }
    best
}

/// What uses no attempt, or came too late to score, does not replace earlier work.
fn index_of_last(versions: &[GradedVersion], penalty: Option<Penalty>) -> usize {
    let mut counted: Option<usize> = None;
    for (index, version) in versions.iter().enumerate().rev() {
        if version.failed_to_compile()
            || matches!(version.hand_in.lateness, Lateness::AfterClosing(_))
        {
            continue;
        }
        // Our failure costs no score. It leaves the grade open only if the work may have earned more.
        let score_so_far = counted.and_then(|earlier| versions[earlier].final_score(penalty));
        if version.verdict == Some(Verdict::JudgeError)
            && score_so_far >= Some(version.best_possible(penalty))
        {
            continue;
        }
        counted = Some(index);
    }
    counted.unwrap_or(0)
}

impl GradedVersion {
    /// Of equal commits the earliest counts, since it has the least penalty on its marks. Of equal submissions it is the
    /// last that is no worse off, since a student who tidies a right program wants the tidy one marked.
    fn wins_tie(&self, later: &Self, penalty: Option<Penalty>) -> bool {
        let merits = |version: &Self| {
            let most_left = version.after_lateness(Some(version.grade.max_score), penalty);
            (
                most_left,
                !version.hand_in.lateness.is_late(),
                !version.failed_to_compile(),
            )
        };
        self.hand_in.submission.is_none() || merits(self) > merits(later)
    }

    fn final_score(&self, penalty: Option<Penalty>) -> Option<Number> {
        self.after_lateness(self.grade.score, penalty)
    }

    fn failed_to_compile(&self) -> bool {
        self.verdict == Some(Verdict::CompileError)
    }

    fn is_unclear_submission(&self) -> bool {
        let Some(UngradedReason::JudgeError(fault)) = &self.grade.reason else {
            return false;
        };
        self.hand_in.submission.is_some() && matches!(**fault, Fault::UnclearProgram(_))
    }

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
