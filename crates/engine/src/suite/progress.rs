//! Settles a suite's tests from the events of one process after another.
//!
//! A test passes only on the framework's word. When a process dies, the test that was running takes the blame, and the
//! next process skips all that is settled.

use std::collections::{HashMap, HashSet};

use judge_language::{Framework, Language};
use judge_model::error::Result;
use judge_model::evidence::Excerpt;
use judge_model::judgement::RepeatReason;
use judge_model::limits::Limits;
use judge_model::run::{ProgramExit, RunFailure};
use judge_model::units::Time;
use judge_model::verdict::Verdict;

use super::process::{SuiteProcess, Usage};
use super::readers::{Complaint, EventKind, FailureKind, TestEnding};
use super::renamed_tests::pair_ids;
use super::test_outcome::{Cause, SuiteTestOutcome};
use crate::run::SanitizerReport;

pub struct SuiteProgress<'a> {
    language: &'a Language,
    framework: &'a Framework,
    limits: Limits,
    /// The ids of the tests that the reference has.
    listed: &'a [&'a str],
    /// Every id that has started or ended, in order.
    seen: Vec<String>,
    outcomes: HashMap<String, SuiteTestOutcome>,
    /// The tests that have subtests. They are no tests of ours.
    parents: HashSet<String>,
    scope_failures: Vec<ScopeFailure>,
    /// The tests whose last run may have been unfair. The next process runs alone.
    unfair: HashMap<String, RepeatReason>,
    /// For listed ids, those under which the tests ran, where they differ.
    renamed: HashMap<String, String>,
    has_ended: bool,
}

/// A failure that belongs to all the tests whose ids begin with `scope`.
struct ScopeFailure {
    scope: String,
    outcome: SuiteTestOutcome,
    reach: Reach,
}

#[derive(PartialEq)]
enum Reach {
    TestsNotRun,
    /// A failed teardown, or a parent's own assertion, must cost something. So it fails the tests that had all passed.
    PassedTestsToo,
}

/// What is known while one process's events are read.
#[derive(Default)]
struct Reading {
    /// The tests that have started and not ended, each with the usage then. Parents come before their subtests.
    open: Vec<(String, Usage)>,
    scope: String,
    at_last_event: Usage,
    /// Whether this process has settled anything, so that the next would get further.
    has_advanced: bool,
    is_done: bool,
    /// Why a framework's own timeout, which goes by the clock, may have been unfair in this process.
    held_up: Option<RepeatReason>,
    /// The tests that were unfair in the last process, which are being repeated in this one.
    repeated: HashMap<String, RepeatReason>,
}

impl<'a> SuiteProgress<'a> {
    pub fn new(
        language: &'a Language,
        framework: &'a Framework,
        limits: Limits,
        listed: &'a [&'a str],
    ) -> Self {
        Self {
            language,
            framework,
            limits,
            listed,
            seen: Vec::new(),
            outcomes: HashMap::new(),
            parents: HashSet::new(),
            scope_failures: Vec::new(),
            unfair: HashMap::new(),
            renamed: HashMap::new(),
            has_ended: false,
        }
    }

    /// Whether a further process could settle nothing more.
    pub fn is_over(&self) -> bool {
        self.has_ended
    }

    pub fn must_run_alone(&self) -> bool {
        !self.unfair.is_empty()
    }

    /// The ids, and the starts of ids, that the next process is to skip.
    pub fn settled(&self) -> Vec<&str> {
        let mut settled: Vec<&str> = self.seen.iter().map(String::as_str).collect();
        settled.retain(|id| self.outcomes.contains_key(*id));
        let closed = self
            .scope_failures
            .iter()
            .filter(|failure| !self.has_unfair_test_in(&failure.scope));
        settled.extend(closed.map(|failure| failure.scope.as_str()));
        settled.extend(
            self.listed
                .iter()
                .filter(|id| !self.outcomes.contains_key(**id) && self.outcome_of(id).is_some()),
        );
        settled
    }

    fn has_unfair_test_in(&self, scope: &str) -> bool {
        self.unfair.keys().any(|id| id.starts_with(scope))
    }

    pub fn seen_ids(&self) -> impl Iterator<Item = &str> {
        self.seen
            .iter()
            .filter(|id| !self.parents.contains(*id))
            .map(String::as_str)
    }

    /// The first failure outside any test that kept tests from running, or that no test's own failure explains.
    pub fn first_trouble(&self) -> Option<&SuiteTestOutcome> {
        let mut failures = self.scope_failures.iter();
        let failure = failures.find(|failure| !self.has_own_failure_in(&failure.scope))?;
        Some(&failure.outcome)
    }

    /// Call this once it is over. Fails if it is unclear which test is which.
    pub fn find_renamed_tests(&mut self, unwanted: &[&str]) -> Result<()> {
        let mut missing = self.listed.to_vec();
        missing.retain(|id| self.outcome_of(id).is_none());
        if missing.is_empty() {
            return Ok(());
        }
        let was_run = |id: &&str| {
            self.outcome_of(id)
                .is_some_and(|outcome| !matches!(outcome.cause, Cause::Skipped))
        };
        let mut unlisted: Vec<&str> = self.seen_ids().filter(was_run).collect();
        unlisted.retain(|id| !self.listed.contains(id));
        self.renamed = pair_ids(self.framework, &missing, &unlisted, unwanted)?;
        Ok(())
    }

    /// Nothing while it is not settled.
    pub fn outcome_of(&self, id: &str) -> Option<&SuiteTestOutcome> {
        let id = self.renamed.get(id).map_or(id, String::as_str);
        let own = self.outcomes.get(id);
        let has_failed =
            own.is_some_and(|own| !matches!(own.cause, Cause::Passed | Cause::Skipped));
        if has_failed || self.unfair.contains_key(id) {
            return own;
        }
        let applies = |failure: &&ScopeFailure| {
            let takes_pass =
                failure.reach == Reach::PassedTestsToo && !self.has_own_failure_in(&failure.scope);
            id.starts_with(&failure.scope)
                && (takes_pass || !own.is_some_and(SuiteTestOutcome::has_passed))
        };
        let shared = self.scope_failures.iter().find(applies);
        shared.map(|failure| &failure.outcome).or(own)
    }

    fn has_own_failure_in(&self, scope: &str) -> bool {
        let mut inside = self
            .outcomes
            .iter()
            .filter(|(id, _)| id.starts_with(scope) && !self.parents.contains(*id));
        inside.any(|(_, outcome)| !matches!(outcome.cause, Cause::Passed | Cause::Skipped))
    }

    /// `unwanted` are the listed tests that the process was told to skip, though they are not settled.
    pub fn absorb(&mut self, mut process: SuiteProcess, unwanted: &[&str]) {
        let mut skipped: HashSet<String> = self.settled().into_iter().map(String::from).collect();
        skipped.extend(unwanted.iter().map(|id| (*id).to_owned()));
        let mut reading = Reading {
            repeated: std::mem::take(&mut self.unfair),
            held_up: process.why_held_up(),
            ..Reading::default()
        };
        for event in std::mem::take(&mut process.events) {
            let usage = process.usage_at(event.offset);
            if usage.memory > self.limits.memory {
                break;
            }
            self.take_event(event.kind, usage, &skipped, &mut reading);
            reading.at_last_event = usage;
        }
        let running = reading
            .open
            .iter()
            .rfind(|(id, _)| !skipped.contains(id))
            .cloned();
        if running.is_some() || !reading.is_done {
            self.blame(&process, running, &reading);
        } else {
            self.has_ended = self.unfair.is_empty();
            self.keep_leak_report(&process);
        }
    }

    fn keep_leak_report(&mut self, process: &SuiteProcess) {
        let stderr = process.run.stderr_excerpt();
        if process.run.facts.exit.is_success() || SanitizerReport::in_lines(&stderr.lines).is_none()
        {
            return;
        }
        let has_passed = |id: &&str| {
            self.outcomes
                .get(*id)
                .is_some_and(SuiteTestOutcome::has_passed)
        };
        let last = self.listed.iter().copied().rfind(has_passed);
        if let Some(outcome) = last.and_then(|id| self.outcomes.get_mut(id)) {
            outcome.leak_report = Some(stderr);
        }
    }

    fn take_event(
        &mut self,
        event: EventKind,
        usage: Usage,
        skipped: &HashSet<String>,
        reading: &mut Reading,
    ) {
        match event {
            EventKind::Load(scope) => reading.scope = scope,
            EventKind::Start(id) => {
                self.note(&id, reading);
                reading.open.push((id, usage));
            }
            EventKind::Pause(id) => reading.open.retain(|(open, _)| *open != id),
            EventKind::End(id, ending) => {
                let position = reading.open.iter().rposition(|(open, _)| *open == id);
                let started = position.map_or(usage, |index| reading.open.remove(index).1);
                if !skipped.contains(&id) {
                    self.note(&id, reading);
                    self.end_test(id, ending, usage.since(started), reading);
                }
            }
            EventKind::Broken(scope, complaint) => {
                let cause = self.cause_of_failure(FailureKind::SetUp, complaint, usage);
                reading.has_advanced |= !skipped.contains(&scope);
                self.fail_scope(
                    scope,
                    SuiteTestOutcome {
                        cause,
                        ..SuiteTestOutcome::default()
                    },
                    Reach::PassedTestsToo,
                );
            }
            EventKind::Done => reading.is_done = true,
        }
    }

    /// Remembers the id, and which tests it shows to be parents.
    fn note(&mut self, id: &str, reading: &Reading) {
        if !self.seen.iter().rev().any(|seen| seen == id) {
            self.seen.push(id.to_owned());
        }
        let Some(separator) = &self.framework.nesting else {
            return;
        };
        for (open, _) in &reading.open {
            if id.starts_with(&format!("{open}{separator}")) {
                self.parents.insert(open.clone());
            }
        }
        let scope = format!("{id}{separator}");
        if !self.listed.contains(&id) && self.listed.iter().any(|listed| listed.starts_with(&scope))
        {
            self.parents.insert(id.to_owned());
        }
    }

    fn end_test(&mut self, id: String, ending: TestEnding, usage: Usage, reading: &mut Reading) {
        let mut cause = match ending {
            TestEnding::Passed => Cause::Passed,
            TestEnding::Skipped => Cause::Skipped,
            TestEnding::Failed(kind, complaint) => self.cause_of_failure(kind, complaint, usage),
        };
        reading.has_advanced = true;
        let is_too_slow = usage.cpu > self.limits.time.0 && !self.parents.contains(&id);
        let doubt = match cause {
            _ if is_too_slow => Some(RepeatReason::Borderline),
            Cause::Failed(FailureKind::Timeout, _) if !self.parents.contains(&id) => {
                reading.held_up
            }
            _ => None,
        };
        let repeated = reading.repeated.get(&id).copied();
        if let (Some(reason), None) = (doubt, repeated) {
            self.unfair.insert(id, reason);
            return;
        }
        if is_too_slow {
            let failure = RunFailure::TooMuchCpuTime {
                used: usage.cpu,
                limit: self.limits.time,
                exit: ProgramExit::Code(0),
            };
            cause = Cause::Stopped {
                failure: Some(failure),
                stderr: Excerpt::default(),
            };
        }
        self.settle(
            id,
            SuiteTestOutcome {
                cause,
                usage,
                repeated,
                leak_report: None,
            },
        );
    }

    fn cause_of_failure(&self, kind: FailureKind, mut complaint: Complaint, usage: Usage) -> Cause {
        if kind != FailureKind::Assertion && self.language.reports_out_of_memory(&complaint.message)
        {
            let failure = RunFailure::OutOfMemory {
                used: usage.memory,
                limit: self.limits.memory,
            };
            return Cause::Stopped {
                failure: Some(failure),
                stderr: Excerpt::default(),
            };
        }
        if kind == FailureKind::Assertion {
            complaint.find_values(self.framework);
        }
        Cause::Failed(kind, complaint)
    }

    /// Of two words on one test, a failure counts.
    fn settle(&mut self, id: String, outcome: SuiteTestOutcome) {
        if let Some(separator) = &self.framework.nesting
            && self.parents.contains(&id)
        {
            let scope = format!("{id}{separator}");
            if self.has_unfair_test_in(&scope) {
                return;
            }
            if !outcome.has_passed() {
                self.fail_scope(scope, outcome.clone(), Reach::PassedTestsToo);
            }
        }
        if self
            .outcomes
            .get(&id)
            .is_none_or(SuiteTestOutcome::has_passed)
        {
            self.outcomes.insert(id, outcome);
        }
    }

    fn fail_scope(&mut self, scope: String, outcome: SuiteTestOutcome, reach: Reach) {
        self.scope_failures.push(ScopeFailure {
            scope,
            outcome,
            reach,
        });
    }

    /// Finds what is at fault for a process that ended before its time.
    fn blame(
        &mut self,
        process: &SuiteProcess,
        running: Option<(String, Usage)>,
        reading: &Reading,
    ) {
        let test = running
            .as_ref()
            .filter(|(id, _)| !self.parents.contains(id));
        let mut limits = self.limits;
        let mut since = reading.at_last_event;
        match test {
            Some((_, started)) => since = *started,
            None => limits.time = Time(limits.time.0 + self.framework.start_up.0),
        }
        let usage = process.whole_usage().since(since);
        let failure = process.failure(usage, &limits);
        // Earlier tests may have used up the memory or the room for output, so this one gets a fresh start.
        let verdict = failure.as_ref().map(RunFailure::verdict);
        let is_shared_limit = matches!(verdict, Some(Verdict::MemoryLimit | Verdict::OutputLimit));
        if reading.has_advanced && (is_shared_limit || running.is_none()) {
            return;
        }
        let culprit = running
            .as_ref()
            .map_or(&reading.scope, |(id, _)| id)
            .clone();
        let repeated = reading.repeated.get(&culprit).copied();
        if let (Some(reason), None) = (process.reason_to_repeat(), repeated) {
            self.unfair.insert(culprit, reason);
            return;
        }
        let cause = Cause::Stopped {
            failure,
            stderr: process.run.stderr_excerpt(),
        };
        let outcome = SuiteTestOutcome {
            cause,
            usage,
            repeated,
            leak_report: None,
        };
        if running.is_some() {
            return self.settle(culprit, outcome);
        }
        let is_known = self
            .scope_failures
            .iter()
            .any(|known| known.scope == culprit);
        self.has_ended = culprit.is_empty() || is_known;
        self.fail_scope(
            if is_known { String::new() } else { culprit },
            outcome,
            Reach::TestsNotRun,
        );
    }
}
