//! Judges every student's work, and the same work only once.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use futures_util::{StreamExt, stream};

use super::ledger::Ledger;
use judge_engine::{Engine, Exam, Plan};
use judge_model::digest::Digest;
use judge_model::event::Event;
use judge_model::evidence::{Diff, Evidence};
use judge_model::judgement::Judgement;
use judge_model::submission::{Submission, hashes};

/// Beyond so many failed hidden tests, only the first difference is kept, which bounds a large class's memory.
const FAILURES_IN_FULL: usize = 5;
/// Enough that a free core always finds a build or a test waiting.
const UNITS_PER_JOB: usize = 2;

/// Fills in each ledger's judgements.
pub async fn mark(engine: &Engine, exams: &[Exam], ledgers: &mut [Ledger], remember: bool) {
    let cells =
        || (0..ledgers.len()).flat_map(|student| exams.iter().map(move |exam| (student, exam)));
    let work = cells().filter_map(|(student, exam)| {
        Some((student, exam, ledgers[student].work.get(&exam.problem.id)?))
    });
    for (student, judgement) in judge_all(engine, work.collect(), remember).await {
        ledgers[student]
            .judgements
            .insert(judgement.problem.clone(), judgement);
    }
    // Of several programs we took the likeliest. Whether that choice matters shows only by trying the others.
    let candidates = ledgers.iter().enumerate().flat_map(|(student, ledger)| {
        exams.iter().flat_map(move |exam| {
            ledger
                .rivals_to_try(&exam.problem.id)
                .iter()
                .map(move |work| (student, exam, work))
        })
    });
    for (student, judgement) in judge_all(engine, candidates.collect(), remember).await {
        ledgers[student]
            .rival_scores
            .entry(judgement.problem.clone())
            .or_default()
            .push(judgement.score);
    }
}

/// Each piece of work comes with its student's number, and its judgement goes back with it, in the same order.
async fn judge_all(
    engine: &Engine,
    work: Vec<(usize, &Exam, &Submission)>,
    remember: bool,
) -> Vec<(usize, Arc<Judgement>)> {
    let mut units: Vec<(&Exam, &Submission)> = Vec::new();
    let mut numbers: HashMap<Digest, usize> = HashMap::new();
    let mut owners = Vec::new();
    for (student, exam, work) in work {
        let key = Digest::of(&(
            &exam.problem.id,
            hashes(&work.files),
            &work.entry_names,
            &work.repairs,
        ));
        let number = *numbers.entry(key).or_insert(units.len());
        units.extend((number == units.len()).then_some((exam, work)));
        owners.push((student, number));
    }
    (engine.events)(Event::Planned(
        units.iter().map(|(exam, _)| exam.problem.tests.len()).sum(),
    ));

    // The longest first, so that no core is left waiting for one slow build at the end. Copies of one source go
    // together, while its build is at hand.
    let mut order: Vec<usize> = (0..units.len()).collect();
    order.sort_by_cached_key(|&number| {
        let (exam, work) = units[number];
        (
            Reverse(engine.expected_cost(exam, work)),
            *work.digest().0.as_bytes(),
        )
    });
    let (plan, units) = (
        &Plan {
            remember,
            ..Plan::default()
        },
        &units,
    );
    let judged = stream::iter(order).map(|number| async move {
        let (exam, work) = units[number];
        (number, Arc::new(thin(engine.judge(exam, work, plan).await)))
    });
    let judged = judged
        .buffer_unordered(engine.jobs() * UNITS_PER_JOB)
        .collect::<HashMap<usize, Arc<Judgement>>>();
    let ((), judged) = tokio::join!(biased; engine.prepare_ahead(units.iter().flat_map(|(_, work)| &work.files)), judged);
    owners
        .into_iter()
        .map(|(student, number)| (student, judged[&number].clone()))
        .collect()
}

fn thin(mut judgement: Judgement) -> Judgement {
    let hidden = judgement.tests.iter_mut().filter(|test| !test.sample);
    for evidence in hidden
        .filter_map(|test| test.evidence.as_mut())
        .skip(FAILURES_IN_FULL)
    {
        let diff = evidence.diff.clone().map(|diff| Diff {
            rows: Vec::new(),
            cut: true,
            ..diff
        });
        *evidence = Arc::new(Evidence {
            diff,
            hint: evidence.hint.clone(),
            ..Evidence::default()
        });
    }
    judgement
}
