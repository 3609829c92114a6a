//! Judges every student's work, and the same work only once.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use judge_language::Languages;
use judge_model::digest::Digest;
use judge_model::evidence::{Diff, Evidence};
use judge_model::judgement::Judgement;
use judge_model::submission::{SourceFile, Submission, hashes};

use super::student_work::{ProblemWork, StudentWork};
use crate::course_engine::{CourseEngine, JobOptions};
use crate::prepared_problem::PreparedProblem;

/// Beyond this many failed hidden tests, only the first difference is kept, which bounds a large class's memory.
const FAILURES_IN_FULL: usize = 5;
/// This many submissions are under way for each core, so that a core which becomes free always has work waiting.
const SUBMISSIONS_PER_CORE: usize = 2;

/// A submission, and the problem to judge it on.
#[derive(Clone, Copy)]
struct WorkItem<'a> {
    prepared: &'a PreparedProblem,
    submission: &'a Submission,
}

/// A student's work on one of the problems that are graded.
struct HandedIn<'a> {
    problem: &'a PreparedProblem,
    work: &'a mut ProblemWork,
}

/// Fills in the judgement of all work on `problems`.
pub async fn judge_class(
    engine: &CourseEngine,
    problems: &[PreparedProblem],
    options: &JobOptions,
    class: &mut [StudentWork],
) {
    let mut handed_in = Vec::new();
    for student in class {
        for (id, work) in &mut student.problems {
            if let Some(problem) = problems.iter().find(|prepared| prepared.problem.id == *id) {
                handed_in.push(HandedIn { problem, work });
            }
        }
    }
    judge_likeliest_programs(engine, options, &mut handed_in).await;
    judge_other_candidates(engine, options, &mut handed_in).await;
}

async fn judge_likeliest_programs(
    engine: &CourseEngine,
    options: &JobOptions,
    handed_in: &mut [HandedIn<'_>],
) {
    let mut items = Vec::new();
    for HandedIn { problem, work } in handed_in.iter() {
        let submission = &work.submission;
        items.push(WorkItem {
            prepared: problem,
            submission,
        });
    }
    let judgements = judge_each(engine, options, &items).await;
    for (one, judgement) in handed_in.iter_mut().zip(judgements) {
        one.work.judgement = Some(judgement);
    }
}

/// Of several programs we took the likeliest. Whether that choice matters shows only by trying the others.
async fn judge_other_candidates(
    engine: &CourseEngine,
    options: &JobOptions,
    handed_in: &mut [HandedIn<'_>],
) {
    let mut items = Vec::new();
    for HandedIn { problem, work } in handed_in.iter() {
        for submission in work.candidates_to_judge() {
            items.push(WorkItem {
                prepared: problem,
                submission,
            });
        }
    }
    let mut judgements = judge_each(engine, options, &items).await.into_iter();
    // The judgements come in the order of `items`, so each student takes as many as they gave.
    for one in handed_in {
        let own = judgements
            .by_ref()
            .take(one.work.candidates_to_judge().len());
        one.work.candidate_scores = own.map(|judgement| judgement.score).collect();
    }
}

/// The judgements are in the order of `items`. Items that are the same share one.
async fn judge_each(
    engine: &CourseEngine,
    options: &JobOptions,
    items: &[WorkItem<'_>],
) -> Vec<Arc<Judgement>> {
    let keys: Vec<Digest> = items.iter().map(WorkItem::key).collect();
    let queue = distinct_items_in_running_order(items, &keys, engine.languages());
    let mut files: Vec<&SourceFile> = Vec::new();
    for (_, item) in &queue {
        engine.events.planned(item.prepared.problem.tests.len());
        files.extend(&item.submission.files);
    }
    let judging = stream::iter(&queue)
        .map(async |(key, item)| (*key, item.judge(engine, options).await))
        .buffer_unordered(engine.parallel_runs() * SUBMISSIONS_PER_CORE)
        .collect::<HashMap<Digest, Arc<Judgement>>>();
    let builder = &engine.inner.builder;
    // What the builds share, such as a precompiled header, is started first and made while the judging begins.
    let preparing = builder.prepare_ahead(&engine.language_set, &files);
    let ((), by_key) = tokio::join!(biased; preparing, judging);
    keys.iter().map(|key| by_key[key].clone()).collect()
}

/// Returns each item once, with its key. The longest go first, so that no core is left waiting for one slow build at
/// the end. Copies of one source go together, while its build is at hand.
fn distinct_items_in_running_order<'a>(
    items: &[WorkItem<'a>],
    keys: &[Digest],
    languages: &Languages,
) -> Vec<(Digest, WorkItem<'a>)> {
    let mut seen = HashSet::new();
    let mut distinct = Vec::new();
    for (&key, &item) in keys.iter().zip(items) {
        if seen.insert(key) {
            distinct.push((key, item));
        }
    }
    distinct.sort_by_cached_key(|(_, item)| {
        let source = item.submission.digest();
        (Reverse(item.expected_cost(languages)), *source.0.as_bytes())
    });
    distinct
}

impl WorkItem<'_> {
    /// Covers everything that can differ between two students' judgements.
    fn key(&self) -> Digest {
        let submission = self.submission;
        Digest::of(&(
            &self.prepared.problem.id,
            hashes(&submission.files),
            &submission.entry_names,
            &submission.repairs,
        ))
    }

    /// A rough guess, good only for putting work in order.
    fn expected_cost(&self, languages: &Languages) -> Duration {
        let test_count = self.prepared.problem.tests.len() as u32;
        let mut cost = Duration::ZERO;
        for file in &self.submission.files {
            if let Some(language) = languages.of_file(&file.path) {
                let start_up = language.usual_start_up();
                cost = cost.max(language.usual_build.0 + start_up * test_count);
            }
        }
        cost
    }

    async fn judge(&self, engine: &CourseEngine, options: &JobOptions) -> Arc<Judgement> {
        let mut judgement = engine.judge(self.prepared, self.submission, options).await;
        shorten_later_failures(&mut judgement);
        Arc::new(judgement)
    }
}

fn shorten_later_failures(judgement: &mut Judgement) {
    let mut hidden_failures = 0;
    for test in &mut judgement.tests {
        if !test.sample
            && let Some(evidence) = &mut test.evidence
        {
            hidden_failures += 1;
            if hidden_failures > FAILURES_IN_FULL {
                *evidence = Arc::new(first_difference_and_hint(evidence));
            }
        }
    }
}

/// Keeps where the diff starts and what each side has there, but none of its rows.
fn first_difference_and_hint(evidence: &Evidence) -> Evidence {
    let mut short = Evidence {
        hint: evidence.hint.clone(),
        ..Evidence::default()
    };
    if let Some(diff) = &evidence.diff {
        short.diff = Some(Diff {
            rows: Vec::new(),
            cut: true,
            ..diff.clone()
        });
    }
    short
}
