//! A worker's time with one engine: from a self-test until it stops, pauses or is due for the next.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use judge_cluster::{ProgressSender, TakenJob, time_fixed_work};
use judge_engine::{EarlySupervisor, Engine, EngineOptions, EngineSetup, check_tools};
use judge_language::Language;
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::event::{Event, Events};
use judge_model::fault::Fault;
use judge_model::job::{CourseLanguages, FileContents, HashedFile};
use judge_model::judgement::Judgement;
use judge_model::submission::Submission;
use judge_model::workers::Toolset;
use judge_report::wording::fault_as_error;
use tokio::sync::{Notify, OnceCell};

use super::unpacked_problem::UnpackedProblem;
use crate::unattended::{FaultsInRow, unless_it_panics};

/// A broken worker fails jobs quickly, and so would take them from the sound ones.
const FAULTS_BEFORE_PAUSE: usize = 3;

pub struct ShiftSetup<'a> {
    pub options: EngineOptions,
    /// With none, it takes all.
    pub languages: &'a [String],
    pub secrets: Vec<PathBuf>,
    pub events: Events,
}

pub struct Shift {
    pub tools: Toolset,
    pub fixed_work_ms: f64,
    pub too_many_faults: Notify,
    /// It stands in for the course's folder, where the teacher's commands name a file in that.
    folder: PathBuf,
    /// By the hash of the bundle.
    problems: RefCell<HashMap<Digest, Rc<OnceCell<UnpackedProblem>>>>,
    /// By the jobs' `progress_id`.
    progress: Rc<RefCell<HashMap<i64, ProgressSender>>>,
    last_progress_id: Cell<i64>,
    /// By the orders' hashes.
    faults: FaultsInRow<Digest>,
    has_had_success: Cell<bool>,
    events: Events,
    engine: Engine,
}

impl Shift {
    /// Fails if there is no sandbox, or no language that works.
    pub async fn start(setup: &ShiftSetup<'_>) -> Result<Self> {
        let fixed_work_ms = tokio::task::spawn_blocking(time_fixed_work)
            .await
            .map_err(Error::judge)?;
        let folder = std::env::current_dir().map_err(Error::judge)?;
        let languages = Arc::new(CourseLanguages {
            course_root: folder.clone(),
            ..CourseLanguages::default()
        });
        let progress = Rc::default();
        let engine = Engine::start(EngineSetup {
            options: setup.options,
            secrets: [&setup.secrets[..], std::slice::from_ref(&folder)].concat(),
            events: with_results_sent_to(Rc::clone(&progress), setup.events.clone()),
            first_supervisor: EarlySupervisor::spawn(),
            first_languages: languages.clone(),
            first_source: None,
        })
        .await?;
        Ok(Self {
            tools: working_tools(&engine, &languages, setup).await?,
            fixed_work_ms,
            too_many_faults: Notify::new(),
            folder,
            problems: RefCell::default(),
            progress,
            last_progress_id: Cell::new(0),
            faults: FaultsInRow::none(),
            has_had_success: Cell::new(false),
            events: setup.events.clone(),
            engine,
        })
    }

    pub fn has_had_success(&self) -> bool {
        self.has_had_success.get()
    }

    pub async fn judge(&self, taken: &TakenJob<'_>) -> Result<Judgement> {
        let progress_id = self.last_progress_id.get() + 1;
        self.last_progress_id.set(progress_id);
        self.progress
            .borrow_mut()
            .insert(progress_id, taken.progress());
        let judging = self.fetch_and_judge(taken, progress_id);
        let judgement = unless_it_panics(judging).await.flatten();
        self.progress.borrow_mut().remove(&progress_id);
        if !taken.is_abandoned() {
            self.count_faults(taken.order_hash(), &judgement);
        }
        self.engine.cache.evict_if_full();
        judgement
    }

    async fn fetch_and_judge(&self, taken: &TakenJob<'_>, progress_id: i64) -> Result<Judgement> {
        let order = taken.order().await?;
        let slot = self
            .problems
            .borrow_mut()
            .entry(order.bundle)
            .or_default()
            .clone();
        let unpack = || UnpackedProblem::fetch(&self.engine, taken, order.bundle, &self.folder);
        let problem = slot.get_or_try_init(unpack).await?;
        let contents = fetch_sources(taken, &order.submission).await?;
        let bundle = order.bundle;
        let judgement = self
            .engine
            .judge(&problem.job(order, progress_id), &contents)
            .await;
        if judgement.fault().is_some_and(may_be_the_machines) {
            // Its files may be what is wrong. The cache checks them when they are unpacked again.
            self.problems.borrow_mut().remove(&bundle);
        }
        Ok(problem.with_teachers_paths(judgement))
    }

    fn count_faults(&self, order: Digest, judgement: &Result<Judgement>) {
        let error = match judgement.as_ref().map(Judgement::fault) {
            Err(error) => error.clone(),
            Ok(Some(fault)) if may_be_the_machines(fault) => fault_as_error(fault),
            Ok(Some(_)) => return,
            Ok(None) => {
                self.faults.clear();
                return self.has_had_success.set(true);
            }
        };
        self.events.warning(format!("a job has failed: {error}"));
        self.faults.add(order);
        if self.faults.count() >= FAULTS_BEFORE_PAUSE {
            self.too_many_faults.notify_one();
        }
    }
}

/// A checker that fails does so on every worker, and a student can make it fail at will.
fn may_be_the_machines(fault: &Fault) -> bool {
    matches!(
        fault,
        Fault::ToolchainMissing { .. }
            | Fault::ToolchainBroken { .. }
            | Fault::CompilerFailed { .. }
            | Fault::FrameworkNotBuilt { .. }
            | Fault::MachineTooBusy
            | Fault::CacheRemoved
            | Fault::TestFileChanged { .. }
            | Fault::Other(_)
    )
}

async fn working_tools(
    engine: &Engine,
    languages: &Arc<CourseLanguages>,
    setup: &ShiftSetup<'_>,
) -> Result<Toolset> {
    let set = engine.builder.language_set(languages)?;
    for name in setup.languages {
        set.languages.named(name)?;
    }
    let is_wanted = |language: &Language| {
        setup.languages.is_empty() || setup.languages.iter().any(|name| language.is_called(name))
    };
    let check = check_tools(engine, &set, is_wanted).await;
    for fault in &check.faults {
        // Few machines have every language.
        if !setup.languages.is_empty() || !matches!(fault, Fault::ToolchainMissing { .. }) {
            setup
                .events
                .warning(format!("a language is left out: {}", fault_as_error(fault)));
        }
    }
    if check.working.is_empty() {
        return Err(Error::judge("no language works on this machine")
            .help("`judge doctor` says what to install"));
    }
    Ok(check.working)
}

async fn fetch_sources(
    taken: &TakenJob<'_>,
    submission: &Submission<HashedFile>,
) -> Result<FileContents> {
    let mut contents = FileContents::default();
    for file in submission.all_files() {
        contents.insert(file.hash, taken.read(file.hash).await?);
    }
    Ok(contents)
}

fn with_results_sent_to(
    senders: Rc<RefCell<HashMap<i64, ProgressSender>>>,
    shown: Events,
) -> Events {
    Events::new(move |event| match event {
        Event::TestFinished(test) => {
            if let Some(sender) = senders.borrow().get(&test.progress_id) {
                sender.send(test.index, test.result);
            }
        }
        event => shown.send(event),
    })
}
