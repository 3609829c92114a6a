//! Why work could not be judged. A fault gives the verdict `JE`, which leaves the work ungraded and never scores zero.

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::judgement::CompileError;
use crate::problem::Role;
use crate::run::RunFailure;
use crate::score::{ExcessScore, Number};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fault {
    UnclearProgram(UnclearProgram),
    /// `language` is the language's title. There is a cause and a remedy for each toolchain that could have served.
    ToolchainMissing {
        language: String,
        causes: Vec<String>,
        remedies: Vec<String>,
    },
    /// The toolchain at `path` fails on a correct program of ours.
    ToolchainBroken {
        language: String,
        path: String,
        symptom: SelfTestFailure,
    },
    /// A command from `judge.toml` names a program that cannot be started. `language` is the language's name.
    CommandCannotStart {
        language: String,
        command: LanguageCommand,
        messages: String,
    },
    /// The commands from `judge.toml` fail on the language's self-test. `language` is the language's name.
    CommandsFailSelfTest {
        language: String,
        symptom: SelfTestFailure,
    },
    /// The build failed, but a newer toolchain might have built it.
    ToolchainTooOld {
        remedy: String,
        compiler_messages: String,
    },
    /// The compiler crashed or was stopped. `ending` is the sandbox's account of that.
    CompilerFailed {
        ending: String,
        compiler_messages: String,
    },
    /// A case's shell line needs a program that is not installed where confined programs can find it.
    ToolMissing {
        name: String,
    },
    /// Our driver for a test framework, or one of the problem's libraries, does not compile.
    FrameworkNotBuilt {
        framework: String,
        compiler_messages: String,
    },
    /// Even alone, and with time to wait, the program hardly got a core.
    MachineTooBusy,
    /// Somebody removed files of the cache while a build or a run was using them.
    CacheRemoved,
    /// A test's file no longer holds what the grading began with.
    TestFileChanged {
        path: String,
    },
    /// One of the problem's own programs could not be built.
    ProblemProgramNotBuilt {
        role: Role,
        path: String,
        cause: Box<BuildError>,
    },
    /// The checker or the interactor gave no clear answer.
    CheckerFailed {
        role: Role,
        program: String,
        failure: CheckerFailure,
        last_line: Option<String>,
    },
    /// `check` is its key under `[checks]`.
    CheckNotMade {
        check: String,
        obstacle: CheckObstacle,
    },
    ScoreTooHigh(ExcessScore),
    /// This many workers died or fell silent while they judged it. The last has this name.
    WorkersLost {
        count: u32,
        last: String,
    },
    /// A file could not be read or written, a setting is wrong, or the sandbox failed.
    Other(Error),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CheckObstacle {
    /// The style command needs this program.
    ToolMissing(String),
    /// The style command itself failed, or passed a limit. These are its words.
    CommandBroken(String),
    /// The compiler fails on a correct program with AddressSanitizer, in this way.
    SanitizerBroken(SelfTestFailure),
    /// The work does not build with the check's flags. These are the compiler's words.
    NotBuilt(String),
    /// With AddressSanitizer, no test ran to its end.
    NoTestFinished,
    /// A ready executable was handed in.
    NoSources,
}

/// Why a submission's files do not make one program that can be built.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum UnclearProgram {
    NoProgram {
        submission: String,
        /// Without their dots.
        known_extensions: Vec<String>,
    },
    /// The choice between them matters, or could not be tried.
    SeveralPrograms {
        programs: Vec<CandidateScore>,
    },
    Utf16WithoutMark {
        path: String,
    },
    /// The problem has code to include, but none for this language. All are given by their titles.
    NothingIncludedFor {
        language: Box<str>,
        others: Box<[String]>,
    },
    /// The program failed, and might not have if this file were read in another encoding than the one guessed.
    GuessedEncoding {
        path: String,
        guess: String,
    },
    UnreadableNotebook {
        path: String,
        fault: NotebookFault,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum NotebookFault {
    /// With what the reader of its JSON said.
    Damaged(String),
    /// Its kernel is for this language.
    OtherLanguage(String),
}

/// One of several programs that might have been meant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CandidateScore {
    pub path: String,
    /// Set if the file holds several classes that could start.
    pub class: Option<String>,
    /// Nothing if it was not judged, or could not be.
    pub score: Option<Number>,
}

/// Why there is no program to run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BuildError {
    /// The source is at fault.
    Source(CompileError),
    Judge(Fault),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LanguageCommand {
    Compile,
    Run,
}

/// How a toolchain failed on the program that prints `hello`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SelfTestFailure {
    NotBuilt(CompileError),
    RunFailed {
        failure: RunFailure,
        stderr: String,
    },
    /// With what it printed, escaped.
    WrongOutput(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CheckerFailure {
    Hung,
    /// It crashed or passed a limit.
    RunFailed(RunFailure),
    /// It follows the ICPC convention, and exited with this code, which is neither 42 nor 43.
    NotAnIcpcExitCode(i32),
    NotATestlibExitCode(i32),
    /// It exited with testlib's code for a failure of the checker itself.
    ReportedOwnFailure,
    ScoreIsNoNumber,
    RejectedWithScore,
    /// It gave a share above 1.
    MoreThanFullMarks,
    ScoreAboveMaximum {
        score: f64,
        max: f64,
    },
    /// It wrote both `score.txt` and `score_multiplier.txt`.
    TwoScoreFiles,
    /// It wrote a score file for a test that its package does not let it score.
    ScoreNotAllowed,
    /// It gave points for a test that can only pass or fail, and that has no full score.
    PointsWithoutFullScore,
}

impl Fault {
    /// Whether another try could go better. What is unclear about the student's own files stays so, and work that kills
    /// workers has had its tries.
    pub fn may_pass(&self) -> bool {
        !matches!(self, Self::UnclearProgram(_) | Self::WorkersLost { .. })
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl From<UnclearProgram> for Fault {
    fn from(unclear: UnclearProgram) -> Self {
        Self::UnclearProgram(unclear)
    }
}

impl From<Fault> for BuildError {
    fn from(fault: Fault) -> Self {
        Self::Judge(fault)
    }
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Judge(error.into())
    }
}
