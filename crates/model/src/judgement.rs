//! The result of one job. It reads back from its own JSON; the JSON that users get is made from it in `judge-report`.
//!
//! The server stores that JSON, so what an earlier release wrote must stay readable: give a new field a default.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::case::Unmet;
use crate::checks::FailedCheck;
use crate::digest::Digest;
use crate::evidence::Evidence;
use crate::fault::{BuildError, Fault};
use crate::isolation::IsolationLevel;
use crate::limits::Limits;
use crate::mismatch::{Hint, Mismatch};
use crate::problem::{Role, Test, TestKind};
use crate::repair::Repair;
use crate::run::RunFailure;
use crate::score::{Credit, GroupScore, Number, TestScore};
use crate::suite::SuiteFailure;
use crate::units::Size;
use crate::verdict::Verdict;

/// Beyond this many failed hidden tests, a class's report keeps little evidence, which bounds its memory.
const FAILURES_IN_FULL: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    /// The problem's id.
    pub problem: String,
    /// Nothing if no program was found.
    pub language: Option<String>,
    pub isolation: IsolationLevel,
    pub verdict: Verdict,
    /// Nothing after a judge error.
    pub score: Option<Number>,
    pub max_score: Number,
    /// Why no test was run, or why the tests' results make no score.
    pub build_error: Option<BuildError>,
    /// Why the tests that were run settle no grade, if they do not.
    pub doubt: Option<Box<Fault>>,
    pub files: UsedFiles,
    /// What the compiler said of a program that it built.
    pub compiler_warnings: String,
    pub repairs: Vec<Repair>,
    /// The compiler's or runtime's own version line.
    pub toolchain: Option<String>,
    /// As applied, with the language's allowance.
    pub limits: Limits,
    pub source_hash: Digest,
    /// Covers every test's input, answer and way of checking. Only a job with the problem's hashes gets it.
    pub tests_hash: Option<Digest>,
    pub groups: Vec<GroupScore>,
    /// The tests that were asked for, in order.
    pub tests: Vec<TestResult>,
    /// How many tests were not asked for. They earn nothing, so with any the score says little.
    pub unselected_tests: usize,
    /// The name of the worker that judged it, if it was not judged on the machine that asked.
    #[serde(default)]
    pub worker: Option<String>,
}

/// What became of the files, by the paths under which they were handed in. The repairs list those that were left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UsedFiles {
    /// The one in which the program starts.
    pub entry: Option<String>,
    pub built: Vec<String>,
    /// Those that lie in the program's working folder, and are not built.
    pub available: Vec<String>,
}

/// A source that does not build, through its own fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompileError {
    pub cause: CompileFailure,
    /// The start of what the compiler said, escaped.
    pub messages: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CompileFailure {
    /// The compiler refused it.
    Rejected,
    /// The teacher's `setup` line ended with this exit code.
    SetupFailed {
        code: i32,
    },
    /// The compiler refused it together with a hidden suite. Its messages may quote those tests.
    RejectedWithHiddenTests {
        /// What the tests use, and the work lacks.
        missing: Vec<String>,
    },
    /// The problem takes only other languages. All are given by their titles, and boxed to keep every error small.
    LanguageNotAllowed {
        language: Box<str>,
        allowed: Box<[String]>,
    },
    /// No source is among the files that the problem asks for with these globs.
    NothingAskedFor {
        submit: Vec<String>,
    },
    SourceTooLong {
        bytes: u64,
        limit: Size,
    },
    TooSlow {
        limit_seconds: u64,
    },
    TooMuchMemory {
        limit: Size,
    },
    FilesTooLarge {
        limit: Size,
    },
    TooManyFiles {
        limit: u64,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub kind: TestKind,
    pub sample: bool,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_bytes: u64,
    /// Nothing for a test that passed without a word from a checker, and for most that were skipped.
    pub reason: Option<TestReason>,
    /// The teacher's hint, if it failed.
    pub hint: Option<String>,
    pub credit: Credit,
    /// Why the run was repeated alone. The figures are then the repeat's.
    pub repeated: Option<RepeatReason>,
    /// Tells whether two wrong answers are the same.
    pub output_hash: Option<Digest>,
    /// Only a failed test has any, or the last of a suite whose process has leaked.
    pub evidence: Option<Arc<Evidence>>,
    /// Taken from the cache, not run this time.
    pub cached: bool,
}

/// Why a test has its verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TestReason {
    RunFailed(RunFailure),
    Mismatch(Mismatch),
    Unmet(Box<Unmet>),
    /// The checker's or the interactor's own words, as one short, escaped line.
    CheckerSaid(String),
    /// The checker or the interactor rejected the output without a word.
    Rejected {
        by: Role,
    },
    /// The checker or the interactor gave a share of the points, between 0 and 1, without a word.
    PartlyRight {
        by: Role,
        share: f64,
    },
    /// What this test needs did not build, though other tests could be run.
    NotBuilt(Arc<CompileError>),
    CheckFailed(Box<FailedCheck>),
    /// The check found nothing, but earns nothing either, since no scored test passed.
    CheckNotEarned,
    Suite(Box<SuiteFailure>),
    /// The test was skipped, since this many tests of its group had timed out in a row.
    AfterTimeouts(u32),
    /// Boxed, since it is large and rare, and a class has very many tests.
    Fault(Box<Fault>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RepeatReason {
    /// It finished, only just over the time limit.
    Borderline,
    /// It reached the wall limit while it had no core.
    Starved,
    /// The sandbox itself may have made a system call fail.
    Disturbed,
}

impl TestResult {
    pub fn skipped(test: &Test) -> Self {
        Self {
            name: test.name.clone(),
            kind: test.kind,
            sample: test.sample,
            verdict: Verdict::Skipped,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_bytes: 0,
            reason: None,
            hint: None,
            credit: Credit::Share(0.0),
            repeated: None,
            output_hash: None,
            evidence: None,
            cached: false,
        }
    }

    pub fn score(&self) -> TestScore {
        TestScore {
            verdict: self.verdict,
            credit: self.credit,
        }
    }

    /// Whether the output was right, and the test failed only for the program's exit code.
    pub fn failed_only_for_exit_code(&self) -> bool {
        let (Some(TestReason::RunFailed(failure)), Some(evidence)) = (&self.reason, &self.evidence)
        else {
            return false;
        };
        let output_was_right = evidence
            .hint
            .as_ref()
            .is_some_and(Hint::says_output_was_right);
        output_was_right && failure.unwanted_exit_code().is_some()
    }

    /// How many timeouts in a row had the test skipped, if that is why it was.
    pub fn skipped_after_timeouts(&self) -> Option<u32> {
        match self.reason {
            Some(TestReason::AfterTimeouts(timeouts)) => Some(timeouts),
            _ => None,
        }
    }

    pub fn failed_check(&self) -> Option<&FailedCheck> {
        match &self.reason {
            Some(TestReason::CheckFailed(check)) => Some(check),
            _ => None,
        }
    }

    /// Why the verdict is `JE`, if it is.
    pub fn fault(&self) -> Option<&Fault> {
        match &self.reason {
            Some(TestReason::Fault(fault)) => Some(fault),
            _ => None,
        }
    }
}

impl Judgement {
    /// What is known before anything has been built.
    pub fn blank(problem: &str, source_hash: Digest, isolation: IsolationLevel) -> Self {
        Self {
            problem: problem.to_owned(),
            language: None,
            isolation,
            verdict: Verdict::Accepted,
            score: None,
            max_score: Number(0.0),
            build_error: None,
            doubt: None,
            files: UsedFiles::default(),
            compiler_warnings: String::new(),
            repairs: Vec::new(),
            toolchain: None,
            limits: Limits::default(),
            source_hash,
            tests_hash: None,
            groups: Vec::new(),
            tests: Vec::new(),
            unselected_tests: 0,
            worker: None,
        }
    }

    /// Why the verdict is `CE`, if it is.
    pub fn compile_error(&self) -> Option<&CompileError> {
        match &self.build_error {
            Some(BuildError::Source(error)) => Some(error),
            _ => None,
        }
    }

    /// Why the verdict is `JE`, if it is.
    pub fn fault(&self) -> Option<&Fault> {
        if let Some(doubt) = &self.doubt {
            return Some(doubt);
        }
        match &self.build_error {
            Some(BuildError::Judge(fault)) => Some(fault),
            Some(BuildError::Source(_)) => None,
            None => self.tests.iter().find_map(TestResult::fault),
        }
    }

    /// Whether no other program could do better on the tests that were asked for.
    pub fn is_unbeatable(&self) -> bool {
        if self.unselected_tests > 0 {
            return self.verdict == Verdict::Accepted;
        }
        self.verdict == Verdict::Accepted && self.score >= Some(self.max_score)
    }

    /// Takes away every point if a required check has failed.
    pub fn enforce_required_checks(&mut self) {
        let is_fatal =
            |test: &&TestResult| test.failed_check().is_some_and(|check| check.is_required);
        let (Some(failed), Some(score)) = (self.tests.iter().find(is_fatal), &mut self.score)
        else {
            return;
        };
        *score = Number(0.0);
        for group in &mut self.groups {
            group.score = Number(0.0);
            group.blocked_by = Some(failed.name.clone());
        }
    }

    /// Leaves the work ungraded. The tests' results stay, for the teacher to see.
    pub fn put_in_doubt(&mut self, doubt: Fault) {
        self.verdict = Verdict::JudgeError;
        self.score = None;
        self.groups.clear();
        self.build_error = None;
        self.doubt = Some(Box::new(doubt));
    }

    pub fn shorten_later_failures(&mut self) {
        let mut hidden_failures = 0;
        for test in &mut self.tests {
            if !test.sample
                && test.failed_check().is_none()
                && let Some(evidence) = &mut test.evidence
            {
                hidden_failures += 1;
                if hidden_failures > FAILURES_IN_FULL {
                    *evidence = Arc::new(evidence.shortened());
                }
            }
        }
    }

    /// The compiler's errors if the build failed, and otherwise its warnings.
    pub fn compiler_messages(&self) -> &str {
        match self.compile_error() {
            Some(error) => &error.messages,
            None => &self.compiler_warnings,
        }
    }

    /// How many tests were passed.
    pub fn passed(&self) -> usize {
        self.tests
            .iter()
            .filter(|test| test.verdict == Verdict::Accepted)
            .count()
    }

    /// The failed test that gave the submission its verdict.
    pub fn first_failure(&self) -> Option<&TestResult> {
        if !self.verdict.is_failure() {
            return None;
        }
        self.tests.iter().find(|test| test.verdict == self.verdict)
    }

    pub fn slowest_ms(&self) -> f64 {
        self.tests
            .iter()
            .map(|test| test.cpu_ms)
            .fold(0.0, f64::max)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::time::Duration;

    use super::*;
    use crate::error::Error;
    use crate::evidence::Excerpt;
    use crate::fault::{CheckerFailure, SelfTestFailure, UnclearProgram};
    use crate::run::ProgramExit;
    use crate::units::Time;

    /// A failed test whose input is `input`.
    pub fn failed(test: &Test, reason: TestReason, input: &str) -> TestResult {
        let evidence = Evidence {
            input: Excerpt::head(input.as_bytes(), 5),
            hint: Some(Hint::Prompt("Enter".to_owned())),
            ..Evidence::default()
        };
        TestResult {
            verdict: Verdict::WrongAnswer,
            cpu_ms: 1.234,
            reason: Some(reason),
            repeated: Some(RepeatReason::Borderline),
            output_hash: Some(Digest::of_bytes(b"6")),
            evidence: Some(Arc::new(evidence)),
            ..TestResult::skipped(test)
        }
    }

    pub fn judgement_of(tests: Vec<TestResult>) -> Judgement {
        Judgement {
            problem: "sum".to_owned(),
            language: Some("java".to_owned()),
            isolation: IsolationLevel::Landlock,
            verdict: Verdict::overall(tests.iter().map(|test| test.verdict)),
            score: Some(Number(33.33)),
            max_score: Number(100.0),
            build_error: None,
            doubt: None,
            files: UsedFiles::default(),
            compiler_warnings: "unused variable".to_owned(),
            repairs: vec![Repair::MadeVoidMainExitWithZero],
            toolchain: Some("javac 17".to_owned()),
            limits: Limits {
                time: Time(Duration::from_micros(1_300_001)),
                ..Limits::default()
            },
            source_hash: Digest::of_bytes(b"source"),
            tests_hash: None,
            groups: vec![GroupScore {
                name: "hidden".to_owned(),
                score: Number(0.0),
                max_score: Number(50.5),
                blocked_by: None,
            }],
            tests,
            unselected_tests: 2,
            worker: Some("lab-3".to_owned()),
        }
    }

    fn assert_reads_back(judgement: &Judgement) {
        let json = serde_json::to_string(judgement).unwrap();
        assert_eq!(
            &serde_json::from_str::<Judgement>(&json).unwrap(),
            judgement
        );
    }

    #[test]
    fn every_kind_of_test_result_reads_back_from_its_json() {
        let too_large = RunFailure::TooMuchMemory {
            used: Size(67_112_961),
            limit: Size::mib(64),
            exit: ProgramExit::Signal(9),
        };
        let hung = Fault::CheckerFailed {
            role: Role::Checker,
            program: "checker.py".to_owned(),
            failure: CheckerFailure::Hung,
            last_line: None,
        };
        let reasons = [
            TestReason::RunFailed(too_large),
            TestReason::Mismatch(Mismatch::At {
                line: 1,
                column: 2,
                expected: Some("\"5\"".to_owned()),
                actual: None,
            }),
            TestReason::CheckerSaid("too long".to_owned()),
            TestReason::Rejected {
                by: Role::Interactor,
            },
            TestReason::PartlyRight {
                by: Role::Checker,
                share: 0.1 + 0.2,
            },
            TestReason::Fault(Box::new(hung)),
        ];
        let mut tests = vec![TestResult::skipped(&Test::default())];
        for reason in reasons {
            tests.push(failed(&Test::default(), reason, "2 3"));
        }
        assert_reads_back(&judgement_of(tests));
    }

    #[test]
    fn every_kind_of_build_error_reads_back_from_its_json() {
        let rejected = CompileError {
            cause: CompileFailure::Rejected,
            messages: "expected `;`".to_owned(),
        };
        let faults = [
            UnclearProgram::Utf16WithoutMark {
                path: "a.c".to_owned(),
            }
            .into(),
            Fault::ToolchainBroken {
                language: "C".to_owned(),
                path: "gcc".to_owned(),
                symptom: SelfTestFailure::NotBuilt(rejected.clone()),
            },
            Fault::ProblemProgramNotBuilt {
                role: Role::Checker,
                path: "checker.c".to_owned(),
                cause: Box::new(BuildError::Source(rejected.clone())),
            },
            Fault::Other(Error::judge("the disk is full").help("free some space")),
        ];
        let mut errors = vec![BuildError::Source(rejected)];
        errors.extend(faults.map(BuildError::Judge));
        for error in errors {
            assert_reads_back(&Judgement {
                build_error: Some(error),
                score: None,
                ..judgement_of(Vec::new())
            });
        }
    }
}
