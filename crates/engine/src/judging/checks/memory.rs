//! `[checks.memory]`: judges the same tests again, with the work built under AddressSanitizer.

use std::collections::BTreeMap;
use std::sync::Arc;

use judge_language::{LanguageFamily, find_names};
use judge_model::checks::{CheckFinding, MemoryError, MemoryFinding, SourcePlace};
use judge_model::evidence::EvidenceSize;
use judge_model::fault::{CheckObstacle, Fault};
use judge_model::job::{AfterFailure, Job, LanguageAddition, TestSelection};
use judge_model::judgement::{Judgement, TestReason, TestResult};
use judge_model::limits::Limits;
use judge_model::problem::{Problem, TestKind};
use judge_model::run::{ProgramExit, RunFailure};
use judge_model::units::{Size, Time};
use judge_model::verdict::Verdict;

use super::student_files::{StudentFiles, language_of};
use super::{CheckOutcome, TestedWork, not_made};
use crate::judging::judge_tests;
use crate::run::SanitizerReport;

/// Older sanitizers cannot start a position-independent program where the kernel places those very freely.
const FLAGS: [&str; 6] = [
    "-fsanitize=address",
    "-g",
    "-fno-omit-frame-pointer",
    "-U_FORTIFY_SOURCE",
    "-no-pie",
    "-w",
];
/// An optimiser removes an allocation that nothing uses. But a bare `inline` function may link only with one.
const OPTIMISATIONS: [&str; 2] = ["-O0", "-O1"];
/// A report ends in a signal, which no test lets pass.
const OPTIONS: &str = "abort_on_error=1:detect_leaks=1:detect_stack_use_after_return=1:allocator_may_return_null=1:\
                       detect_odr_violation=0:quarantine_size_mb=64:verify_asan_link_order=0";
/// With these, a function may still be running when the program ends.
const EARLY_ENDS: [&str; 9] = [
    "exit",
    "err(",
    "errx(",
    "error(",
    "pthread_create",
    "thrd_create",
    "thread",
    "jthread",
    "async",
];
const TIME_FACTOR: u32 = 20;
const MEMORY_FACTOR: u64 = 4;
const EXTRA_MEMORY: Size = Size::mib(512);
/// By a part of the sanitizer's name for it. It has others, such as for deep recursion, which are no memory errors.
const ERRORS: [(&str, MemoryError); 15] = [
    ("memory leaks", MemoryError::Leak),
    ("-buffer-overflow", MemoryError::OutOfBounds),
    ("-buffer-underflow", MemoryError::OutOfBounds),
    ("container-overflow", MemoryError::OutOfBounds),
    ("negative-size-param", MemoryError::OutOfBounds),
    ("use-after-free", MemoryError::UseAfterFree),
    ("stack-use-after-", MemoryError::UseAfterScope),
    ("double-free", MemoryError::DoubleFree),
    ("attempting free", MemoryError::WrongFree),
    ("-mismatch", MemoryError::WrongFree),
    ("SEGV", MemoryError::InvalidAccess),
    ("BUS", MemoryError::InvalidAccess),
    ("unknown-crash", MemoryError::InvalidAccess),
    ("use-after-poison", MemoryError::InvalidAccess),
    ("-param-overlap", MemoryError::InvalidAccess),
];

pub async fn check(work: &TestedWork<'_>) -> Result<CheckOutcome, Fault> {
    let mut languages = work
        .files
        .own
        .iter()
        .filter_map(|file| language_of(file, work.judgement, &work.set.languages));
    let worth_running = work
        .results()
        .filter(|(_, result)| is_worth_running(result));
    let tests: Vec<usize> = worth_running.map(|(index, _)| index).collect();
    if tests.is_empty() || !languages.any(|language| language.family == LanguageFamily::C) {
        return Ok(CheckOutcome::default());
    }
    let judgement = judge_with_sanitizer(work, &tests).await?;
    let mut findings = judgement
        .tests
        .iter()
        .filter_map(|test| finding_on(test, &work.files));
    // One is all that students get, since each line that is named could tell a little about a hidden test.
    let finding = findings
        .clone()
        .find(|finding| finding.place.is_some())
        .or_else(|| findings.next());
    if finding.is_none() {
        check_is_conclusive(&judgement)?;
    }
    Ok(CheckOutcome {
        finding: finding.map(CheckFinding::Memory),
        is_fresh: judgement.tests.iter().any(|test| !test.cached),
        ..CheckOutcome::default()
    })
}

/// A failed assertion leaves its test before the test has freed what it holds, so of a suite's failures only crashes
/// are run again.
fn is_worth_running(result: &TestResult) -> bool {
    let has_crashed = matches!(
        result.reason,
        Some(TestReason::RunFailed(RunFailure::BadExit {
            exit: ProgramExit::Signal(_),
            ..
        }))
    );
    match result.verdict {
        Verdict::Accepted => true,
        Verdict::RuntimeError | Verdict::WrongAnswer | Verdict::Partial => {
            has_crashed || result.kind == TestKind::Case
        }
        _ => false,
    }
}

async fn judge_with_sanitizer(work: &TestedWork<'_>, tests: &[usize]) -> Result<Judgement, Fault> {
    let mut messages = String::new();
    for optimisation in OPTIMISATIONS {
        let job = sanitized_job(work, tests, optimisation);
        work.engine.events.planned(tests.len());
        let judgement = Box::pin(judge_tests(work.engine, &job, work.contents)).await;
        if !judgement
            .tests
            .iter()
            .any(|test| test.verdict == Verdict::CompileError)
            && judgement.compile_error().is_none()
        {
            return Ok(judgement);
        }
        judgement.compiler_messages().clone_into(&mut messages);
    }
    Err(not_made("memory", CheckObstacle::NotBuilt(messages)))
}

fn sanitized_job(work: &TestedWork<'_>, tests: &[usize], optimisation: &str) -> Job {
    let flags: Vec<String> = FLAGS
        .into_iter()
        .chain([optimisation])
        .map(String::from)
        .collect();
    let env = variables(work);
    let languages = work.set.languages.all().iter();
    let additions = languages
        .filter(|language| language.family == LanguageFamily::C)
        .map(|language| LanguageAddition {
            language: language.name.clone(),
            flags: flags.clone(),
            shell_flags: flags.clone(),
            env: env.clone(),
        });
    let usual = work.judgement.limits;
    Job {
        problem: Arc::new(with_reports_kept(&work.job.problem)),
        tests: TestSelection::Only(tests.to_vec()),
        after_failure: AfterFailure::Continue,
        evidence: EvidenceSize::Brief,
        limits: Some(Limits {
            time: Time(usual.time.0 * TIME_FACTOR),
            memory: Size(usual.memory.0 * MEMORY_FACTOR + EXTRA_MEMORY.0),
            ..usual
        }),
        ..work.job_with(additions)
    }
}

/// Only a failed test keeps its standard error, and a shell line may pass though a program in it has crashed.
fn with_reports_kept(problem: &Problem) -> Problem {
    let mut problem = problem.clone();
    for case in problem
        .tests
        .iter_mut()
        .filter_map(|test| test.case.as_mut())
    {
        let case = Arc::make_mut(case);
        case.merge_stderr = false;
        case.expected
            .absent
            .extend(["AddressSanitizer", "LeakSanitizer"].map(String::from));
    }
    problem
}

/// Memory that the stack points to is no leak. But once `main` has returned, such a pointer is only a leftover, and
/// would hide a leak by chance.
fn variables(work: &TestedWork<'_>) -> BTreeMap<String, String> {
    let names = EARLY_ENDS.map(String::from);
    let mut sources = work.files.own.iter().chain(&work.files.teachers);
    let may_end_early = sources.any(|file| {
        let mut languages = work.set.languages.all().iter();
        let language = languages
            .find(|language| language.family == LanguageFamily::C && language.accepts(&file.path));
        language.is_some_and(|language| !find_names(language, file, &names).is_empty())
    });
    let leak_options = if may_end_early {
        ""
    } else {
        "use_stacks=0:use_registers=0"
    };
    [("ASAN_OPTIONS", OPTIONS), ("LSAN_OPTIONS", leak_options)]
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .into()
}

/// Nothing if the report shows only the teacher's code at work.
fn finding_on(test: &TestResult, files: &StudentFiles) -> Option<MemoryFinding> {
    let report = SanitizerReport::in_lines(&test.evidence.as_ref()?.stderr.lines)?;
    let (_, error) = ERRORS
        .iter()
        .find(|(name, _)| report.cause.contains(name))?;
    let is_teachers = !report.places.is_empty()
        && report
            .places
            .iter()
            .all(|(path, _)| files.is_teachers(path));
    if is_teachers {
        return None;
    }
    Some(MemoryFinding {
        error: *error,
        place: report
            .places
            .iter()
            .find_map(|(path, line)| place_in(files, path, *line)),
        test: Some(test.name.clone()),
        is_on_sample: test.sample,
    })
}

/// Only a line that the student has written, since the program may have made the report up.
fn place_in(files: &StudentFiles, path: &str, line: usize) -> Option<SourcePlace> {
    let file = files.at(path)?;
    let has_code = !file
        .text()
        .lines()
        .nth(line.checked_sub(1)?)?
        .trim()
        .is_empty();
    has_code.then(|| SourcePlace {
        path: file.path.clone(),
        line,
    })
}

/// Finding nothing counts only if the sanitizer works, and saw some run to its end.
fn check_is_conclusive(judgement: &Judgement) -> Result<(), Fault> {
    match judgement.fault() {
        Some(
            Fault::ToolchainBroken { symptom, .. } | Fault::CommandsFailSelfTest { symptom, .. },
        ) => {
            return Err(not_made(
                "memory",
                CheckObstacle::SanitizerBroken(symptom.clone()),
            ));
        }
        // Which program counts has been settled already.
        Some(Fault::UnclearProgram(_)) | None => {}
        Some(fault) => return Err(fault.clone()),
    }
    let has_finished = |test: &TestResult| {
        matches!(
            test.verdict,
            Verdict::Accepted | Verdict::Partial | Verdict::WrongAnswer | Verdict::RuntimeError
        )
    };
    if !judgement.tests.iter().any(has_finished) {
        return Err(not_made("memory", CheckObstacle::NoTestFinished));
    }
    Ok(())
}
