//! Turns what the sandbox saw of a run into facts.

use std::time::Duration;

use judge_language::Language;
use judge_model::evidence::Excerpt;
use judge_model::fault::Fault;
use judge_model::run::{Overrun, ProgramExit, RunFacts};
use judge_model::units::Size;
use judge_sandbox::{Ending, RunOutcome, StopReason};

use super::execution::SCRATCH_SPACE;
use super::sanitizer_report::shorten_report;
use super::{Execution, Supervisors};
use crate::BuiltProgram;

const STDERR_LINES: usize = 8;
/// A run that waited for a core for more than its wall time divided by this may not have had a fair chance.
const STARVED_PART: u32 = 10;

pub struct FinishedRun {
    pub facts: RunFacts,
    pub outcome: RunOutcome,
    /// Standard error, with our paths and file names taken out.
    pub stderr: String,
}

impl FinishedRun {
    pub fn new(
        execution: &Execution<'_>,
        outcome: RunOutcome,
        supervisors: &Supervisors,
    ) -> Result<Self, Fault> {
        execution.program.check_still_whole()?;
        let stderr = stderr_text(&outcome, execution.program, supervisors);
        let language = &execution.program.toolchain.language;
        Self::of(
            outcome,
            stderr,
            execution.free_waiting(),
            SCRATCH_SPACE,
            &[language],
        )
    }

    /// The runtimes of `languages` may have reported a crash in `stderr`.
    pub fn of(
        outcome: RunOutcome,
        stderr: String,
        free_waiting: Duration,
        file_space: Size,
        languages: &[&Language],
    ) -> Result<Self, Fault> {
        if !free_waiting.is_zero()
            && outcome.stop == Some(StopReason::Wall)
            && outcome.waiting >= free_waiting
        {
            return Err(Fault::MachineTooBusy);
        }
        let mut facts = RunFacts {
            exit: match outcome.ending {
                // It has done nothing wrong, though it had to be killed.
                _ if outcome.stop == Some(StopReason::InputAwaited) => ProgramExit::Code(0),
                Ending::Exited(code) => ProgramExit::Code(code),
                Ending::Signaled(signal) => ProgramExit::Signal(signal),
            },
            overrun: outcome.stop.and_then(|stop| overrun(stop, file_space)),
            cpu: outcome.cpu,
            wall: outcome.wall,
            memory: Size(outcome.peak_memory_bytes),
            crash: None,
            out_of_memory: false,
        };
        if !facts.exit.is_success() && !stderr.is_empty() {
            facts.crash = languages
                .iter()
                .find_map(|language| language.crash_in(&stderr));
            facts.out_of_memory = languages
                .iter()
                .any(|language| language.reports_out_of_memory(&stderr));
        }
        Ok(Self {
            facts,
            outcome,
            stderr,
        })
    }

    /// Whether it had read all of its input and was waiting for more.
    pub fn awaited_input(&self) -> bool {
        self.outcome.stop == Some(StopReason::InputAwaited)
    }

    pub fn cpu_ms(&self) -> f64 {
        self.facts.cpu.as_micros() as f64 / 1000.0
    }

    pub fn wall_ms(&self) -> f64 {
        self.facts.wall.as_micros() as f64 / 1000.0
    }

    /// Whether the wall limit ended a run that had long waited for a core, or that the sandbox or the machine held up.
    pub fn was_starved(&self) -> bool {
        let outcome = &self.outcome;
        outcome.stop == Some(StopReason::Wall) && (self.has_waited_long() || outcome.disturbed)
    }

    /// Whether it spent much of its time waiting for a core.
    pub fn has_waited_long(&self) -> bool {
        self.outcome.waiting > self.outcome.wall / STARVED_PART
    }

    /// The end of standard error, unless that would cut off the cause of a crash.
    pub fn stderr_excerpt(&self) -> Excerpt {
        // Some runtimes put the cause first and a long trace after it.
        if let Some(from_cause) = self.stderr_from_crash()
            && from_cause.lines().count() > STDERR_LINES
        {
            let first_lines: Vec<&str> = from_cause.lines().take(STDERR_LINES).collect();
            return Excerpt::tail(first_lines.join("\n").as_bytes(), STDERR_LINES);
        }
        let mut excerpt = Excerpt::tail(self.stderr.as_bytes(), STDERR_LINES);
        excerpt.cut |= self.outcome.stderr.omitted > 0;
        excerpt
    }

    /// `stderr_excerpt` as one text.
    pub fn short_stderr(&self) -> String {
        self.stderr_excerpt().lines.join("\n")
    }

    /// From the start of the line that gives the crash's cause.
    fn stderr_from_crash(&self) -> Option<&str> {
        let cause = self.facts.crash.as_ref()?.trim_end_matches('…');
        let before_cause = &self.stderr[..self.stderr.rfind(cause)?];
        let line_start = match before_cause.rfind('\n') {
            Some(newline) => newline + 1,
            None => 0,
        };
        Some(&self.stderr[line_start..])
    }
}

/// The overrun that a stop stands for. It is `None` if the measurements show the stop, or if we asked for it.
fn overrun(stop: StopReason, file_space: Size) -> Option<Overrun> {
    match stop {
        StopReason::Wall => Some(Overrun::Wall),
        StopReason::Output => Some(Overrun::Output),
        StopReason::Scratch => Some(Overrun::FileBytes { limit: file_space }),
        StopReason::Entries(limit) => Some(Overrun::Files { limit }),
        StopReason::OpenFiles(limit) => Some(Overrun::OpenFiles { limit }),
        StopReason::Tasks => Some(Overrun::Processes),
        StopReason::Cpu | StopReason::Memory | StopReason::InputAwaited | StopReason::Cancelled => {
            None
        }
    }
}

fn stderr_text(outcome: &RunOutcome, program: &BuiltProgram, supervisors: &Supervisors) -> String {
    let text = outcome.stderr.text();
    if text.is_empty() {
        return text;
    }
    let our_folder = format!("{}/", supervisors.path_inside(&program.share()).display());
    let work_folder = format!("{}/", outcome.work_folder.display());
    let text = text.replace(&our_folder, "").replace(&work_folder, "");
    let text = shorten_report(text, &program.sources.files);
    program.sources.restore_file_name(&text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_much_in_files_names_the_runs_own_cap() {
        let cap = Size::mib(1024);
        let found = overrun(StopReason::Scratch, cap);
        assert!(matches!(found, Some(Overrun::FileBytes { limit }) if limit == cap));
    }
}
