//! Pins the sentences that need a rare failure, which the command-line tests cannot bring about.

use std::time::Duration;

use judge_model::error::{Blame, Error};
use judge_model::fault::{BuildError, CheckerFailure, Fault, SelfTestFailure, UnclearProgram};
use judge_model::insight::{Finding, Insight, SharedFailure};
use judge_model::judgement::{CompileError, CompileFailure, RepeatReason, TestReason};
use judge_model::mismatch::Mismatch;
use judge_model::problem::Role;
use judge_model::run::{ProgramExit, RunFailure};
use judge_model::units::{Size, Time};
use judge_model::verdict::Verdict;

use super::*;

#[track_caller]
fn assert_words(value: impl InWords, expected: &str) {
    assert_eq!(value.in_words(), expected);
}

fn bad_exit(exit: ProgramExit, crash: Option<&str>) -> RunFailure {
    let crash = crash.map(str::to_owned);
    RunFailure::BadExit { exit, crash }
}

fn rejected(messages: &str) -> CompileError {
    CompileError {
        cause: CompileFailure::Rejected,
        messages: messages.to_owned(),
    }
}

fn broken_toolchain(symptom: SelfTestFailure) -> Fault {
    Fault::ToolchainBroken {
        language: "C".to_owned(),
        path: "/bin/cc".to_owned(),
        symptom,
    }
}

fn failed_checker(failure: CheckerFailure, last_line: Option<&str>) -> Fault {
    Fault::CheckerFailed {
        role: Role::Checker,
        program: "check.py".to_owned(),
        failure,
        last_line: last_line.map(str::to_owned),
    }
}

fn unbuilt_validator(cause: BuildError) -> Fault {
    Fault::ProblemProgramNotBuilt {
        role: Role::Validator,
        path: "valid.c".to_owned(),
        cause: Box::new(cause),
    }
}

#[test]
fn a_signal_is_named_with_its_usual_cause() {
    let table = [
        (
            4,
            "illegal instruction (SIGILL), often a function that returns no value",
        ),
        (5, "hit a trap (SIGTRAP), often undefined behaviour"),
        (6, "aborted (SIGABRT)"),
        (7, "bus error (SIGBUS): an invalid memory access"),
        (8, "arithmetic error (SIGFPE), usually a division by zero"),
        (9, "killed (SIGKILL), but not by the judge"),
        (13, "wrote to a closed pipe (SIGPIPE)"),
        (14, "ended by its own alarm (SIGALRM)"),
        (15, "terminated (SIGTERM), but not by the judge"),
        (31, "ended by signal 31"),
    ];
    for (signal, words) in table {
        assert_words(bad_exit(ProgramExit::Signal(signal), None), words);
    }
}

#[test]
fn the_runtimes_last_words_replace_every_signal_but_an_abort() {
    let abort = bad_exit(ProgramExit::Signal(6), Some("bad_alloc"));
    assert_words(abort, "aborted (SIGABRT): bad_alloc");
    let other = bad_exit(ProgramExit::Signal(11), Some("stack overflow"));
    assert_words(other, "crashed: stack overflow");
}

#[test]
fn a_run_that_was_stopped_is_told_from_one_that_finished() {
    let endings = [
        (ProgramExit::Code(0), "used"),
        (ProgramExit::Signal(9), "was stopped after using"),
    ];
    for (exit, verb) in endings {
        let too_slow = RunFailure::TooMuchCpuTime {
            used: Duration::from_millis(1200),
            limit: Time::millis(1000),
            exit,
        };
        assert_words(
            too_slow,
            &format!("{verb} 1.20 s of CPU time; the limit is 1 s"),
        );
    }
}

#[test]
fn each_limit_on_files_is_named() {
    assert_words(
        RunFailure::FilesTooLarge {
            limit: Size::mib(64),
        },
        "wrote more than the 64 MiB allowed to files",
    );
    assert_words(
        RunFailure::TooManyFiles { limit: 100 },
        "made more than the 100 files allowed, or nested its folders too deeply",
    );
    assert_words(
        RunFailure::TooManyOpenFiles { limit: 256 },
        "held more than the 256 files allowed open",
    );
}

#[test]
fn each_limit_on_compiling_is_named() {
    let limit = Size::mib(2048);
    assert_words(
        CompileFailure::TooSlow { limit_seconds: 30 },
        "takes more than 30 s to compile",
    );
    assert_words(
        CompileFailure::TooMuchMemory { limit },
        "needs more than 2 GiB of memory to compile",
    );
    assert_words(
        CompileFailure::FilesTooLarge { limit },
        "needs more than 2 GiB of files to compile",
    );
    assert_words(
        CompileFailure::TooManyFiles { limit: 9 },
        "needs more than 9 files to compile",
    );
}

#[test]
fn a_missing_toolchain_gives_each_cause_and_remedy_once() {
    let missing = Fault::ToolchainMissing {
        language: "C#".to_owned(),
        causes: ["no dotnet", "no mcs", "no mcs"].map(String::from).to_vec(),
        remedies: ["get .NET", "get .NET", "get Mono"]
            .map(String::from)
            .to_vec(),
    };
    assert_words(
        missing,
        "C# is not available: no dotnet, and no mcs; get .NET, or get Mono",
    );
}

#[test]
fn a_broken_toolchain_says_what_a_correct_program_did() {
    let start = "the C toolchain at /bin/cc does not work: a correct program";
    let run_failed = SelfTestFailure::RunFailed {
        failure: bad_exit(ProgramExit::Code(127), None),
        stderr: String::new(),
    };
    let table = [
        (
            SelfTestFailure::NotBuilt(rejected("no cc1\n")),
            "does not compile\nno cc1",
        ),
        (run_failed, "ended with exit code 127, not 0"),
        (
            SelfTestFailure::WrongOutput("bye".to_owned()),
            "printed \"bye\"",
        ),
    ];
    for (symptom, end) in table {
        assert_words(broken_toolchain(symptom), &format!("{start} {end}"));
    }
}

#[test]
fn a_compiler_that_fails_is_quoted() {
    let crashed = Fault::CompilerFailed {
        ending: "Signaled(11)".to_owned(),
        compiler_messages: "internal compiler error".to_owned(),
    };
    assert_words(
        crashed,
        "the compiler itself failed (Signaled(11))\ninternal compiler error",
    );
}

#[test]
fn a_checker_without_a_clear_answer_is_named() {
    let table = [
        (CheckerFailure::Hung, "hung"),
        (
            CheckerFailure::NotATestlibExitCode(9),
            "exited with the unknown code 9",
        ),
        (
            CheckerFailure::ReportedOwnFailure,
            "reported a failure of its own",
        ),
        (
            CheckerFailure::ScoreIsNoNumber,
            "gave a score that is no number",
        ),
        (
            CheckerFailure::RejectedWithScore,
            "rejected the output but gave it a score",
        ),
    ];
    for (failure, end) in table {
        assert_words(
            failed_checker(failure, None),
            &format!("the checker check.py {end}"),
        );
    }
}

#[test]
fn advice_is_apart_in_an_error_and_last_in_a_message() {
    let fault = failed_checker(CheckerFailure::NotAnIcpcExitCode(0), Some("ok"));
    let message = "the checker check.py exited with 0, where 42 accepts and 43 rejects (ok)";
    let help = "for testlib's exit codes, set convention = \"testlib\" in problem.toml";
    assert_eq!(fault_as_error(&fault), Error::judge(message).help(help));
    assert_words(fault, &format!("{message}; {help}"));
}

#[test]
fn a_problems_own_program_is_blamed_only_for_its_compile_error() {
    let at_fault = unbuilt_validator(BuildError::Source(rejected("expected `;`")));
    assert_eq!(
        fault_as_error(&at_fault),
        Error::check("the validator valid.c does not compile\nexpected `;`")
    );
    let unlucky = unbuilt_validator(BuildError::Judge(Fault::MachineTooBusy));
    assert_eq!(
        fault_as_error(&unlucky),
        Error::judge(
            "the validator valid.c cannot be built: \
             the machine is too busy to give the program a fair run; try again when it is quieter"
        )
    );
}

#[test]
fn an_unclear_program_is_bad_input_and_students_get_no_advice_for_the_command_line() {
    let unclear = UnclearProgram::Utf16WithoutMark {
        path: "sum.c".to_owned(),
    };
    let message = "sum.c seems to be UTF-16 without a byte order mark, which is not read";
    assert_eq!(
        fault_as_error(&unclear.clone().into()),
        Error::input(message).help("save it as UTF-8")
    );
    assert_words(unclear, message);
}

#[test]
fn any_other_error_keeps_its_blame() {
    let fault = Fault::Other(Error::input("no such language"));
    assert_eq!(fault_as_error(&fault).blame, Blame::Input);
}

#[test]
fn a_silent_interactor_is_spoken_for() {
    let by = Role::Interactor;
    assert_words(
        TestReason::Rejected { by },
        "the interactor rejected the output",
    );
    assert_words(
        TestReason::PartlyRight { by, share: 0.333 },
        "the interactor gave 33% of the points",
    );
}

#[test]
fn a_mismatch_in_any_order_names_what_it_can() {
    let text = "\"5\"".to_owned();
    assert_words(
        Mismatch::Missing { text },
        "\"5\" is missing from the output",
    );
    assert_words(
        Mismatch::InEveryOrder,
        "the output does not match the answer in any order",
    );
}

#[test]
fn a_repeat_has_its_reason() {
    assert_words(RepeatReason::Starved, "a busy machine had starved it");
    assert_words(
        RepeatReason::Disturbed,
        "something outside the program had disturbed it",
    );
}

#[test]
fn an_insight_counts_students_and_further_tests() {
    let failure = SharedFailure::Difference {
        line: 3,
        expected: Some("\"15\"".to_owned()),
        actual: None,
    };
    let insight = Insight {
        problem: "sum".to_owned(),
        students: vec!["ada".to_owned(), "bo".to_owned()],
        finding: Finding::SameMistake {
            test: "hidden/3".to_owned(),
            failure,
            further_tests: 2,
            has_exceptions: false,
        },
    };
    assert_words(
        insight,
        "2 students print nothing for 15 in line 3 on hidden/3, and agree on 2 more failed tests",
    );
    assert_words(SharedFailure::SameOutput, "print the same wrong output");
    assert_words(SharedFailure::Verdict(Verdict::TimeLimit), "get TLE");
}
