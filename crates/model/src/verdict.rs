//! Verdicts, and the one function that ranks a run's facts into one.

use std::fmt::{self, Display};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::limits::Limits;
use crate::units::{Size, measured_time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "PARTIAL")]
    Partial,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    #[serde(rename = "JE")]
    JudgeError,
    #[serde(rename = "SKIPPED")]
    Skipped,
}

impl Verdict {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::Partial => ("PARTIAL", "partly right"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RE", "runtime error"),
            Self::CompileError => ("CE", "compile error"),
            Self::JudgeError => ("JE", "judge error"),
            Self::Skipped => ("SKIPPED", "not run"),
        }
    }

    pub fn in_words(self) -> &'static str {
        self.names().1
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped)
    }

    /// A submission's verdict: `JE` if any test's is, else its first failing test's.
    pub fn overall(mut tests: impl Iterator<Item = Self> + Clone) -> Self {
        if tests.clone().any(|verdict| verdict == Self::JudgeError) {
            return Self::JudgeError;
        }
        tests
            .find(|verdict| verdict.is_failure())
            .unwrap_or(Self::Accepted)
    }
}

impl Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.names().0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramExit {
    Code(i32),
    Signal(i32),
}

/// A limit that measurements of time and memory do not show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    Wall,
    Output,
    /// Each with its cap.
    FileBytes(Size),
    Files(u64),
    OpenFiles(u64),
    Processes,
}

/// What happened in one run.
#[derive(Clone, Debug)]
pub struct RunFacts {
    pub exit: ProgramExit,
    pub overrun: Option<Overrun>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Size,
    /// The runtime's last words on standard error: an exception, a panic, a failed assertion.
    pub crash: Option<String>,
    /// Those words were the runtime's own report that memory ran out.
    pub out_of_memory: bool,
}

/// The verdict and reason for a run that went wrong, or nothing if its output should be checked.
pub fn rank(facts: &RunFacts, limits: &Limits) -> Option<(Verdict, String)> {
    let failed = facts.exit != ProgramExit::Code(0);
    let cpu = measured_time(facts.cpu.as_secs_f64() * 1000.0);
    let killed = facts.exit == ProgramExit::Signal(9);
    let used = if killed {
        "was stopped after using"
    } else {
        "used"
    };
    Some(match facts.overrun {
        Some(Overrun::Output) => (
            Verdict::OutputLimit,
            format!("printed more than the {} allowed", limits.output),
        ),
        Some(Overrun::FileBytes(most)) => (
            Verdict::OutputLimit,
            format!("wrote more than the {most} allowed to files"),
        ),
        Some(Overrun::Files(most)) => (
            Verdict::OutputLimit,
            format!("made more than the {most} files allowed, or nested its folders too deeply"),
        ),
        Some(Overrun::OpenFiles(most)) => (
            Verdict::OutputLimit,
            format!("held more than the {most} files allowed open"),
        ),
        _ if facts.memory > limits.memory => (
            Verdict::MemoryLimit,
            format!(
                "{used} {} of memory; the limit is {}",
                facts.memory.rounded(),
                limits.memory
            ),
        ),
        _ if facts.cpu > limits.time.0 => (
            Verdict::TimeLimit,
            format!("{used} {cpu} of CPU time; the limit is {}", limits.time),
        ),
        Some(Overrun::Wall) => (
            Verdict::TimeLimit,
            format!(
                "still running after {} on the clock, with {cpu} of CPU time used of {}",
                measured_time(facts.wall.as_secs_f64() * 1000.0),
                limits.time
            ),
        ),
        Some(Overrun::Processes) => (
            Verdict::RuntimeError,
            "started too many processes or threads".to_owned(),
        ),
        None if failed && facts.out_of_memory => (
            Verdict::MemoryLimit,
            format!(
                "ran out of memory at {}, asking for more; the limit is {}",
                facts.memory.rounded(),
                limits.memory
            ),
        ),
        None if failed => (Verdict::RuntimeError, describe_crash(facts)),
        None => return None,
    })
}

fn describe_crash(facts: &RunFacts) -> String {
    match (&facts.crash, facts.exit) {
        (Some(crash), ProgramExit::Signal(6)) => format!("aborted (SIGABRT): {crash}"),
        (Some(crash), _) => format!("crashed: {crash}"),
        (None, ProgramExit::Code(code)) => format!("ended with exit code {code}, not 0"),
        (None, ProgramExit::Signal(signal)) => match signal {
            4 => "illegal instruction (SIGILL), often a function that returns no value",
            5 => "hit a trap (SIGTRAP), often undefined behaviour",
            6 => "aborted (SIGABRT)",
            7 => "bus error (SIGBUS): an invalid memory access",
            8 => "arithmetic error (SIGFPE), usually a division by zero",
            9 => "killed (SIGKILL), but not by the judge",
            11 => "segmentation fault (SIGSEGV): an invalid memory access",
            13 => "wrote to a closed pipe (SIGPIPE)",
            14 => "ended by its own alarm (SIGALRM)",
            15 => "terminated (SIGTERM), but not by the judge",
            _ => return format!("ended by signal {signal}"),
        }
        .to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    #[test]
    fn facts_are_ranked_by_measurement_not_by_exit_status() {
        let (ok, abort, kill) = (
            ProgramExit::Code(0),
            ProgramExit::Signal(6),
            ProgramExit::Signal(9),
        );
        let table = [
            (ok, None, 1000, 64, false, None),
            (ok, None, 1001, 1, false, Some(TimeLimit)),
            (ok, None, 1, 65, false, Some(MemoryLimit)),
            (ok, None, 1, 1, true, None),
            (abort, None, 1, 1, false, Some(RuntimeError)),
            (abort, None, 1, 1, true, Some(MemoryLimit)),
            (
                ProgramExit::Code(137),
                None,
                1,
                1,
                false,
                Some(RuntimeError),
            ),
            (kill, None, 1, 1, false, Some(RuntimeError)),
            (kill, Some(Overrun::Wall), 1, 1, false, Some(TimeLimit)),
            (
                kill,
                Some(Overrun::Processes),
                1,
                1,
                false,
                Some(RuntimeError),
            ),
            (
                abort,
                Some(Overrun::Output),
                5000,
                500,
                true,
                Some(OutputLimit),
            ),
            (
                ProgramExit::Signal(11),
                None,
                1,
                65,
                false,
                Some(MemoryLimit),
            ),
        ];
        for (exit, overrun, cpu_ms, memory_mib, out_of_memory, expected) in table {
            let (cpu, memory) = (Duration::from_millis(cpu_ms), Size::mib(memory_mib));
            let facts = RunFacts {
                exit,
                overrun,
                cpu,
                wall: cpu,
                memory,
                crash: None,
                out_of_memory,
            };
            assert_eq!(
                rank(&facts, &Limits::default()).map(|ranked| ranked.0),
                expected,
                "{facts:?}"
            );
        }
    }

    #[test]
    fn a_judge_error_anywhere_outranks_the_first_failure() {
        assert_eq!(
            Verdict::overall([Accepted, Skipped, TimeLimit, WrongAnswer].into_iter()),
            TimeLimit
        );
        assert_eq!(
            Verdict::overall([WrongAnswer, JudgeError].into_iter()),
            JudgeError
        );
    }
}
