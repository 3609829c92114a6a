//! Judges every student's work, and the same work only once.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use judge_course::class::Spool;
use judge_language::Languages;
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::job::HashedFile;
use judge_model::judgement::Judgement;
use judge_model::submission::Submission;

use super::student_work::{HandedInWork, ProblemWork};
use crate::course_engine::{CourseEngine, JobOptions};
use crate::prepared_problem::PreparedProblem;
use crate::remote::Workers;

/// This many submissions are under way for each core, so that a core which becomes free always has work waiting.
const SUBMISSIONS_PER_CORE: usize = 2;
/// Those that wait for a worker hold no files.
const SUBMISSIONS_FOR_WORKERS: usize = 1000;

/// A submission, and the problem to judge it on.
#[derive(Clone, Copy)]
struct WorkItem<'a> {
    prepared: &'a PreparedProblem,
    submission: &'a Submission<HashedFile>,
}

/// Judges the work that a spool holds.
pub struct ClassJudge<'a> {
    pub engine: &'a CourseEngine,
    pub options: &'a JobOptions,
    pub spool: &'a Spool,
    /// Without them, this machine judges.
    pub workers: Option<&'a Workers>,
}

impl ClassJudge<'_> {
    /// Fills in the judgement of all work on `problems`.
    pub async fn judge_class(
        &self,
        problems: &[PreparedProblem],
        class: &mut [HandedInWork],
    ) -> Result<()> {
        let mut items = Vec::new();
        let mut places = Vec::new();
        for student in class.iter_mut().flat_map(HandedInWork::versions_mut) {
            for (
                id,
                ProblemWork {
                    submission,
                    judgement,
                },
            ) in &mut student.problems
            {
                if let Some(prepared) = problems.iter().find(|prepared| prepared.problem.id == *id)
                {
                    items.push(WorkItem {
                        prepared,
                        submission,
                    });
                    places.push(judgement);
                }
            }
        }
        for (place, judgement) in places.into_iter().zip(self.judge_each(&items).await?) {
            *place = Some(judgement);
        }
        Ok(())
    }

    /// The teacher's own right solutions. One that cannot be read is left out.
    pub async fn judge_accepted_solutions(&self, prepared: &PreparedProblem) -> Vec<Judgement> {
        let mut judgements = Vec::new();
        for solution in prepared.package.reference_and_solutions() {
            if solution.expectation.is_accepted() {
                self.engine.events.planned(prepared.problem.tests.len());
                let judging = self
                    .engine
                    .judge_program(prepared, &solution.program, self.options);
                judgements.extend(judging.await.ok());
            }
        }
        judgements
    }

    /// The judgements are in the order of `items`. Items that are the same share one.
    async fn judge_each(&self, items: &[WorkItem<'_>]) -> Result<Vec<Arc<Judgement>>> {
        let engine = self.engine;
        let keys: Vec<Digest> = items.iter().map(WorkItem::key).collect();
        let queue = distinct_items_in_running_order(items, &keys, engine.languages());
        for (_, item) in &queue {
            engine.events.planned(item.prepared.problem.tests.len());
        }
        let by_key = match self.workers {
            Some(workers) => {
                workers
                    .during(self.judge_all(&queue, SUBMISSIONS_FOR_WORKERS), drop)
                    .await?
            }
            None => self.judge_all_here(&queue).await?,
        };
        Ok(keys.iter().map(|key| by_key[key].clone()).collect())
    }

    async fn judge_all_here(
        &self,
        queue: &[(Digest, WorkItem<'_>)],
    ) -> Result<HashMap<Digest, Arc<Judgement>>> {
        let engine = self.engine;
        let judging = self.judge_all(queue, engine.parallel_runs() * SUBMISSIONS_PER_CORE);
        // What the builds share, such as a precompiled header, is started first and made while the judging begins.
        let main_files = queue
            .iter()
            .filter_map(|(_, item)| item.submission.files.first());
        let main_files = main_files.filter_map(|file| self.spool.load(file).ok());
        let preparing = engine
            .inner
            .builder
            .prepare_ahead(&engine.language_set, main_files);
        let ((), by_key) = tokio::join!(biased; preparing, judging);
        by_key
    }

    async fn judge_all(
        &self,
        queue: &[(Digest, WorkItem<'_>)],
        at_once: usize,
    ) -> Result<HashMap<Digest, Arc<Judgement>>> {
        stream::iter(queue)
            .map(async |(key, item)| Ok::<_, Error>((*key, self.judge(item).await?)))
            .buffer_unordered(at_once)
            .try_collect()
            .await
    }

    async fn judge(&self, item: &WorkItem<'_>) -> Result<Arc<Judgement>> {
        let mut judgement = match self.workers {
            Some(workers) => Box::pin(self.judge_on(workers, item)).await?,
            None => {
                Box::pin(
                    self.engine
                        .judge(item.prepared, &self.load(item)?, self.options),
                )
                .await
            }
        };
        judgement.shorten_later_failures();
        Ok(Arc::new(judgement))
    }

    async fn judge_on(&self, workers: &Workers, item: &WorkItem<'_>) -> Result<Judgement> {
        let judging = async {
            let packed = item.prepared.packed(self.engine).await?;
            let needs = packed.needs_with(self.engine, &self.load(item)?);
            let place = workers.dispatcher.wait_for_place(&needs).await?;
            let shipment = packed.shipment(&self.load(item)?, needs, self.options, None);
            workers.dispatcher.judge(place, &shipment, &|_, _| {}).await
        };
        match judging.await {
            Ok(judgement) => {
                self.engine
                    .events
                    .finished(item.prepared.problem.tests.len());
                Ok(judgement)
            }
            Err(fault) => {
                Ok(self
                    .engine
                    .give_up(item.prepared, &self.load(item)?, self.options, fault))
            }
        }
    }

    fn load(&self, item: &WorkItem<'_>) -> Result<Submission> {
        item.submission.try_map(|file| self.spool.load(file))
    }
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
            &submission.files,
            &submission.beside,
            &submission.entry,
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
}
