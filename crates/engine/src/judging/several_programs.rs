//! Decides which of a submission's programs counts, or that only the teacher can say.
//!
//! There is no question if none beats the likeliest or, with no likeliest, if all score alike.

use judge_language::{Candidate, Standing};
use judge_model::fault::{CandidateScore, Fault, UnclearProgram};
use judge_model::judgement::Judgement;
use judge_model::score::Number;
use judge_model::verdict::Verdict;

use super::candidate_judge::CandidateJudge;

/// Of a submission's programs. Each costs a build and a run of all the tests.
pub const MOST_JUDGED: usize = 13;

/// There is at least one candidate, and the likeliest comes first.
pub async fn settle(judge: &CandidateJudge<'_>, candidates: &[Candidate<'_>]) -> Judgement {
    let (first, others) = candidates
        .split_first()
        .expect("a search finds a candidate or fails");
    let has_likeliest = first.standing == Standing::Likeliest;
    let are_too_many = candidates.len() > MOST_JUDGED;
    if are_too_many && !has_likeliest {
        return judge.give_up(several_programs(candidates, &[]));
    }
    let mut judgement = judge.judge(first).await;
    let needs_no_rival = has_likeliest && judgement.is_unbeatable();
    if others.is_empty() || needs_no_rival || (has_likeliest && judgement.score.is_none()) {
        return judgement;
    }

    let mut scores = vec![judgement.score];
    let mut is_clear = judgement.score.is_some() && !are_too_many;
    for other in others.iter().take(MOST_JUDGED - 1) {
        let other_judgement = Box::pin(judge.judge(other)).await;
        if other.standing == Standing::SameProgram && other_judgement.is_unbeatable() {
            return other_judgement;
        }
        let score = other_judgement.score;
        is_clear &= match other.standing {
            Standing::Equal => merit(&other_judgement) == merit(&judgement),
            _ => score.is_some() && merit(&other_judgement) <= merit(&judgement),
        };
        scores.push(score);
    }
    if !is_clear {
        judgement.put_in_doubt(several_programs(candidates, &scores));
    }
    judgement
}

/// On a part of the tests, a group's score may hide what a program has passed.
fn merit(judgement: &Judgement) -> (Option<Number>, usize) {
    if judgement.unselected_tests == 0 {
        return (judgement.score, 0);
    }
    let scored_passes = judgement
        .tests
        .iter()
        .filter(|test| !test.sample && test.verdict == Verdict::Accepted);
    (judgement.score, scored_passes.count())
}

/// `scores` are those of the first candidates.
fn several_programs(candidates: &[Candidate<'_>], scores: &[Option<Number>]) -> Fault {
    let mut programs = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        programs.push(CandidateScore {
            score: scores.get(index).copied().flatten(),
            ..candidate.unscored()
        });
    }
    UnclearProgram::SeveralPrograms { programs }.into()
}
