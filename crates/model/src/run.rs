//! What happened in one run of a program, and the one function that says whether that was a failure.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::exit_codes::ExitCodes;
use crate::limits::Limits;
use crate::units::{Size, Time};
use crate::verdict::Verdict;

pub const SIGABRT: i32 = 6;
const SIGKILL: i32 = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProgramExit {
    Code(i32),
    Signal(i32),
}

/// A limit that the sandbox stopped the program for, and that measurements of CPU time and memory do not show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    Wall,
    Output,
    FileBytes { limit: Size },
    Files { limit: u64 },
    OpenFiles { limit: u64 },
    Processes,
}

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

/// Why a run failed, whatever it printed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RunFailure {
    TooMuchOutput {
        limit: Size,
    },
    FilesTooLarge {
        limit: Size,
    },
    TooManyFiles {
        limit: u64,
    },
    TooManyOpenFiles {
        limit: u64,
    },
    TooMuchMemory {
        used: Size,
        limit: Size,
        exit: ProgramExit,
    },
    /// The runtime asked for more memory than it may have, and gave up before the limit was reached.
    OutOfMemory {
        used: Size,
        limit: Size,
    },
    TooMuchCpuTime {
        used: Duration,
        limit: Time,
        exit: ProgramExit,
    },
    /// It slept or waited until the wall limit.
    StillRunning {
        wall: Duration,
        cpu: Duration,
        cpu_limit: Time,
    },
    TooManyProcesses,
    /// It ended by a signal, or with an exit code other than 0. `crash` is what its runtime said.
    BadExit {
        exit: ProgramExit,
        crash: Option<String>,
    },
    /// It ended in good order, but the problem asks for other codes. Where that is just 0, see `BadExit`.
    WrongExitCode {
        code: i32,
        expected: ExitCodes,
    },
}

impl ProgramExit {
    pub fn is_success(self) -> bool {
        self == Self::Code(0)
    }

    /// As when the judge stops a program.
    pub fn is_kill(self) -> bool {
        self == Self::Signal(SIGKILL)
    }
}

impl RunFacts {
    /// Why the run failed, or `None` if it ended well and its output should be checked.
    ///
    /// The order matters. Measurements come before the exit status, since passing a limit causes crashes too.
    pub fn failure(&self, limits: &Limits) -> Option<RunFailure> {
        if let Some(failure) = self.output_failure(limits) {
            return Some(failure);
        }
        if self.memory > limits.memory {
            return Some(RunFailure::TooMuchMemory {
                used: self.memory,
                limit: limits.memory,
                exit: self.exit,
            });
        }
        if self.cpu > limits.time.0 {
            return Some(RunFailure::TooMuchCpuTime {
                used: self.cpu,
                limit: limits.time,
                exit: self.exit,
            });
        }
        if self.overrun == Some(Overrun::Wall) {
            return Some(RunFailure::StillRunning {
                wall: self.wall,
                cpu: self.cpu,
                cpu_limit: limits.time,
            });
        }
        if self.overrun == Some(Overrun::Processes) {
            return Some(RunFailure::TooManyProcesses);
        }
        if self.exit.is_success() {
            return None;
        }
        if self.out_of_memory {
            return Some(RunFailure::OutOfMemory {
                used: self.memory,
                limit: limits.memory,
            });
        }
        Some(RunFailure::BadExit {
            exit: self.exit,
            crash: self.crash.clone(),
        })
    }

    /// Like `failure`, for a program that may or must end with other codes than 0. No code excuses a signal or a
    /// passed limit.
    pub fn failure_allowing(&self, allowed: &ExitCodes, limits: &Limits) -> Option<RunFailure> {
        let failure = self.failure(limits);
        let ProgramExit::Code(code) = self.exit else {
            return failure;
        };
        if !matches!(failure, None | Some(RunFailure::BadExit { .. })) {
            return failure;
        }
        if allowed.allows(code) {
            return None;
        }
        if allowed.is_zero_alone() || self.crash.is_some() {
            return failure;
        }
        Some(RunFailure::WrongExitCode {
            code,
            expected: allowed.clone(),
        })
    }

    fn output_failure(&self, limits: &Limits) -> Option<RunFailure> {
        match self.overrun? {
            Overrun::Output => Some(RunFailure::TooMuchOutput {
                limit: limits.output,
            }),
            Overrun::FileBytes { limit } => Some(RunFailure::FilesTooLarge { limit }),
            Overrun::Files { limit } => Some(RunFailure::TooManyFiles { limit }),
            Overrun::OpenFiles { limit } => Some(RunFailure::TooManyOpenFiles { limit }),
            Overrun::Wall | Overrun::Processes => None,
        }
    }
}

impl RunFailure {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::TooMuchOutput { .. }
            | Self::FilesTooLarge { .. }
            | Self::TooManyFiles { .. }
            | Self::TooManyOpenFiles { .. } => Verdict::OutputLimit,
            Self::TooMuchMemory { .. } | Self::OutOfMemory { .. } => Verdict::MemoryLimit,
            Self::TooMuchCpuTime { .. } | Self::StillRunning { .. } => Verdict::TimeLimit,
            Self::TooManyProcesses | Self::BadExit { .. } => Verdict::RuntimeError,
            Self::WrongExitCode { .. } => Verdict::WrongAnswer,
        }
    }

    /// The exit code, if the run failed for that code, and not for a signal or a limit.
    pub fn unwanted_exit_code(&self) -> Option<i32> {
        match self {
            Self::WrongExitCode { code, .. }
            | Self::BadExit {
                exit: ProgramExit::Code(code),
                ..
            } => Some(*code),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::Verdict::*;

    #[test]
    fn facts_are_ranked_by_measurement_not_by_exit_status() {
        let ok = ProgramExit::Code(0);
        let abort = ProgramExit::Signal(6);
        let kill = ProgramExit::Signal(9);
        // The default limits are 1000 ms and 64 MiB.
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
            let cpu = Duration::from_millis(cpu_ms);
            let facts = RunFacts {
                exit,
                overrun,
                cpu,
                wall: cpu,
                memory: Size::mib(memory_mib),
                crash: None,
                out_of_memory,
            };
            let verdict = facts
                .failure(&Limits::default())
                .map(|failure| failure.verdict());
            assert_eq!(verdict, expected, "{facts:?}");
        }
    }
}
