//! Words for a run that crashed or passed a limit. Each phrase follows the program's name.

use std::time::Duration;

use judge_model::run::{ProgramExit, RunFailure, SIGABRT};
use judge_model::units::measured_time;

use super::InWords;

impl InWords for RunFailure {
    fn in_words(&self) -> String {
        match self {
            Self::TooMuchOutput { limit } => format!("printed more than the {limit} allowed"),
            Self::FilesTooLarge { limit } => {
                format!("wrote more than the {limit} allowed to files")
            }
            Self::TooManyFiles { limit } => format!(
                "made more than the {limit} files allowed, or nested its folders too deeply"
            ),
            Self::TooManyOpenFiles { limit } => {
                format!("held more than the {limit} files allowed open")
            }
            Self::TooMuchMemory { used, limit, exit } => format!(
                "{} {} of memory; the limit is {limit}",
                used_or_stopped(*exit),
                used.rounded()
            ),
            Self::OutOfMemory { used, limit } => format!(
                "ran out of memory at {}, asking for more; the limit is {limit}",
                used.rounded()
            ),
            Self::TooMuchCpuTime { used, limit, exit } => format!(
                "{} {} of CPU time; the limit is {limit}",
                used_or_stopped(*exit),
                measured(*used)
            ),
            Self::StillRunning {
                wall,
                cpu,
                cpu_limit,
            } => format!(
                "still running after {} on the clock, with {} of CPU time used of {cpu_limit}",
                measured(*wall),
                measured(*cpu)
            ),
            Self::TooManyProcesses => "started too many processes or threads".to_owned(),
            Self::BadExit { exit, crash } => bad_exit(*exit, crash.as_deref()),
            Self::WrongExitCode { code, expected } => {
                format!("ended with exit code {code}, but must end with {expected}")
            }
        }
    }
}

fn measured(time: Duration) -> String {
    measured_time(time.as_secs_f64() * 1000.0)
}

fn used_or_stopped(exit: ProgramExit) -> &'static str {
    if exit.is_kill() {
        "was stopped after using"
    } else {
        "used"
    }
}

fn bad_exit(exit: ProgramExit, crash: Option<&str>) -> String {
    match (crash, exit) {
        (Some(crash), ProgramExit::Signal(SIGABRT)) => format!("aborted (SIGABRT): {crash}"),
        (Some(crash), _) => format!("crashed: {crash}"),
        (None, ProgramExit::Code(code)) => format!("ended with exit code {code}, not 0"),
        (None, ProgramExit::Signal(signal)) => match explain_signal(signal) {
            Some(explanation) => explanation.to_owned(),
            None => format!("ended by signal {signal}"),
        },
    }
}

/// A signal's name and usual cause, for the signals that students' programs often meet.
pub fn explain_signal(signal: i32) -> Option<&'static str> {
    let words = match signal {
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
        _ => return None,
    };
    Some(words)
}
