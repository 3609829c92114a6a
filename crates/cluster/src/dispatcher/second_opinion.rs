//! Says when a judgement may be its worker's doing, and which worker is to repeat it.

use judge_model::error::Result;
use judge_model::fault::Fault;
use judge_model::judgement::Judgement;
use judge_model::verdict::Verdict;
use judge_model::workers::Toolset;

use super::roster::{KnownWorker, Roster};

/// Two measurements of one machine can differ by this much.
const SAME_SPEED: f64 = 1.1;
/// The fixed program only roughly tells how much faster another program would run.
const BENEFIT_OF_DOUBT: f64 = 1.25;

/// The worker behind a judgement, as it was when it started the job.
#[derive(Clone)]
pub struct Author {
    pub id: String,
    pub name: String,
    pub pool: String,
    pub fixed_work_ms: Option<f64>,
}

pub enum SecondOpinion {
    NotNeeded,
    /// This worker may have what the others lacked.
    AfterFault(String),
    /// The judgement must not stand unless this worker gives it too.
    OnFastest(String),
}

impl Author {
    pub fn of(worker: &KnownWorker) -> Self {
        Self {
            id: worker.id.clone(),
            name: worker.status.name.clone(),
            pool: worker.pool.clone(),
            fixed_work_ms: worker.status.fixed_work_ms,
        }
    }
}

/// `authors` are those who have judged the job so far, and the last gave `judgement`.
pub fn second_opinion(
    judgement: &Result<Judgement>,
    authors: &[Author],
    needs: &Toolset,
    roster: &Roster,
) -> SecondOpinion {
    let able = roster
        .workers()
        .filter(|worker| worker.status.can_take_soon(needs));
    let opinion = match judgement {
        Ok(judgement) if !judgement.fault().is_some_and(Fault::may_pass) => {
            faster_worker(judgement, authors, able)
                .map(|worker| SecondOpinion::OnFastest(worker.id.clone()))
        }
        _ => {
            untried_worker(authors, able).map(|worker| SecondOpinion::AfterFault(worker.id.clone()))
        }
    };
    opinion.unwrap_or(SecondOpinion::NotNeeded)
}

/// One with other tools comes first.
fn untried_worker<'a>(
    authors: &[Author],
    able: impl Iterator<Item = &'a KnownWorker>,
) -> Option<&'a KnownWorker> {
    let untried = able.filter(|worker| authors.iter().all(|author| author.id != worker.id));
    untried.min_by_key(|worker| {
        let is_of_tried_pool = authors.iter().any(|author| author.pool == worker.pool);
        (is_of_tried_pool, worker.status.running)
    })
}

/// The fastest, if a test that timed out might pass there.
fn faster_worker<'a>(
    judgement: &Judgement,
    authors: &[Author],
    able: impl Iterator<Item = &'a KnownWorker>,
) -> Option<&'a KnownWorker> {
    let share_of_limit = shortest_timeout_ms(judgement)? / judgement.limits.time.as_millis();
    let own_ms = authors.last()?.fixed_work_ms?;
    let timed = able.filter_map(|worker| Some((worker, worker.status.fixed_work_ms?)));
    let (fastest, fastest_ms) = timed.min_by(|(_, one), (_, other)| one.total_cmp(other))?;
    might_pass(share_of_limit, own_ms / fastest_ms).then_some(fastest)
}

fn shortest_timeout_ms(judgement: &Judgement) -> Option<f64> {
    let timeouts = judgement
        .tests
        .iter()
        .filter(|test| test.verdict == Verdict::TimeLimit);
    timeouts.map(|test| test.cpu_ms).min_by(f64::total_cmp)
}

/// A run took this share of its limit, or was stopped there, on a worker that is so many times slower than the fastest.
fn might_pass(share_of_limit: f64, slowness: f64) -> bool {
    slowness > SAME_SPEED && share_of_limit / slowness <= BENEFIT_OF_DOUBT
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timeout_is_repeated_only_where_the_fastest_might_do_better() {
        // A run is stopped at about 1.5 times its limit.
        for (share_of_limit, slowness, expected) in [
            (1.02, 1.0, false),
            (1.02, 1.15, true),
            (1.52, 1.15, false),
            (1.52, 1.3, true),
            (1.52, 9.0, true),
        ] {
            assert_eq!(
                might_pass(share_of_limit, slowness),
                expected,
                "{share_of_limit} {slowness}"
            );
        }
    }
}
