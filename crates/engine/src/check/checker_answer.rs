//! Reads what a checker or an interactor has answered. Anything but a clear answer is a fault.

use judge_model::fault::{CheckerFailure, Fault};
use judge_model::judgement::TestReason;
use judge_model::limits::Limits;
use judge_model::problem::{Convention, IcpcScoreFile, PartScores, ScoreRule, Test};
use judge_model::run::{ProgramExit, RunFailure};
use judge_model::score::Credit;
use judge_model::text::escape_to_width;
use judge_model::verdict::Verdict;
use judge_sandbox::StopReason;

use super::CheckResult;
use super::award::Award;
use super::checker_folder::CheckerFolder;
use super::checkers::BuiltChecker;
use crate::run::FinishedRun;

const MESSAGE_COLUMNS: usize = 200;
const ICPC_ACCEPTED: i32 = 42;
const ICPC_REJECTED: i32 = 43;
const TESTLIB_ACCEPTED: i32 = 0;
const TESTLIB_WRONG_ANSWER: i32 = 1;
const TESTLIB_WRONG_FORMAT: i32 = 2;
const TESTLIB_OWN_FAILURE: i32 = 3;
const TESTLIB_EXTRA_OUTPUT: i32 = 4;
const TESTLIB_POINTS: i32 = 7;
const TESTLIB_UNEXPECTED_END: i32 = 8;
/// How testlib's message starts when it gives a percentage. The exit code is then the percentage too.
const TESTLIB_PERCENTAGE_START: &str = "partially correct (";

/// A call of a checker or an interactor that has ended.
pub struct CheckerCall<'a> {
    pub checker: &'a BuiltChecker,
    pub test: &'a Test,
    pub folder: &'a CheckerFolder,
    pub run: &'a FinishedRun,
    /// The limits that it ran under.
    pub limits: Limits,
}

/// An answer in either convention.
struct CheckerAnswer {
    decision: CheckerDecision,
    message: String,
}

enum CheckerDecision {
    Rejects,
    Accepts,
    AcceptsWithScore { value: f64, unit: PartScores },
}

impl CheckerCall<'_> {
    pub fn result(&self) -> Result<CheckResult, Fault> {
        self.read_result().map_err(|failure| self.fault(failure))
    }

    fn read_result(&self) -> Result<CheckResult, CheckerFailure> {
        let code = self.exit_code()?;
        let answer = match self.checker.settings.convention {
            Convention::Icpc => self.icpc_answer(code)?,
            Convention::Testlib => self.testlib_answer(code)?,
        };
        let Award { verdict, credit } = match answer.decision {
            CheckerDecision::Rejects => Award::NOTHING,
            CheckerDecision::Accepts => Award::FULL,
            CheckerDecision::AcceptsWithScore { value, unit } => {
                Award::of_score(value, unit, &self.checker.settings, self.test)?
            }
        };
        let reason = self.reason(&answer.message, verdict, credit);
        Ok(CheckResult::new(verdict, credit, reason))
    }

    fn fault(&self, failure: CheckerFailure) -> Fault {
        let mut last_line = None;
        // After a crash, the failure itself holds the runtime's words.
        if self.run.facts.crash.is_none()
            && let Some(line) = self.stderr().lines().last()
        {
            last_line = Some(escape_to_width(line, MESSAGE_COLUMNS));
        }
        Fault::CheckerFailed {
            role: self.checker.role,
            program: self.checker.settings.program.name(),
            failure,
            last_line,
        }
    }

    fn stderr(&self) -> &str {
        self.run.stderr.trim()
    }

    /// The checker's exit code. Fails if the checker was stopped or crashed, since the code is then no answer.
    fn exit_code(&self) -> Result<i32, CheckerFailure> {
        let facts = &self.run.facts;
        let stop = self.run.outcome.stop;
        // A runtime reports an uncaught exception with exit code 1, which testlib would read as a wrong answer.
        if let ProgramExit::Code(code) = facts.exit
            && stop.is_none()
            && (facts.crash.is_none() || code >= ICPC_ACCEPTED)
        {
            return Ok(code);
        }
        if matches!(stop, Some(StopReason::Wall | StopReason::Cancelled)) {
            return Err(CheckerFailure::Hung);
        }
        let failure = facts.failure(&self.limits).unwrap_or(RunFailure::BadExit {
            exit: facts.exit,
            crash: None,
        });
        Err(CheckerFailure::RunFailed(failure))
    }

    fn icpc_answer(&self, code: i32) -> Result<CheckerAnswer, CheckerFailure> {
        if code != ICPC_ACCEPTED && code != ICPC_REJECTED {
            return Err(CheckerFailure::NotAnIcpcExitCode(code));
        }
        let acceptance = self.icpc_acceptance()?;
        let decision = match acceptance {
            _ if code == ICPC_ACCEPTED => acceptance,
            CheckerDecision::AcceptsWithScore { value, .. }
                if value > 0.0 || self.is_in_icpc_package() =>
            {
                return Err(CheckerFailure::RejectedWithScore);
            }
            _ => CheckerDecision::Rejects,
        };
        Ok(CheckerAnswer {
            decision,
            message: self.icpc_message(),
        })
    }

    /// What exit code 42 means, given the score files that were written.
    fn icpc_acceptance(&self) -> Result<CheckerDecision, CheckerFailure> {
        if self.test.score_rule == ScoreRule::Icpc(IcpcScoreFile::Ignored) {
            return Ok(CheckerDecision::Accepts);
        }
        let multiplier = self.folder.read_feedback("score_multiplier.txt");
        let score = self.folder.read_feedback("score.txt");
        match (multiplier, score) {
            (Some(_), Some(_)) if self.is_in_icpc_package() => Err(CheckerFailure::TwoScoreFiles),
            (Some(text), _) => acceptance_with_score(&text, PartScores::Fraction),
            (None, Some(text)) => acceptance_with_score(&text, self.checker.settings.part_scores),
            (None, None) => Ok(CheckerDecision::Accepts),
        }
    }

    /// The format is stricter about score files than our own is.
    fn is_in_icpc_package(&self) -> bool {
        matches!(self.test.score_rule, ScoreRule::Icpc(_))
    }

    /// The message for the team, or else the one for the judges, or else standard error.
    fn icpc_message(&self) -> String {
        for name in ["teammessage.txt", "judgemessage.txt"] {
            if let Some(message) = self.folder.read_feedback(name)
                && !message.is_empty()
            {
                return message;
            }
        }
        self.stderr().to_owned()
    }

    fn testlib_answer(&self, code: i32) -> Result<CheckerAnswer, CheckerFailure> {
        Ok(CheckerAnswer {
            decision: self.testlib_decision(code)?,
            message: self.stderr().to_owned(),
        })
    }

    fn testlib_decision(&self, code: i32) -> Result<CheckerDecision, CheckerFailure> {
        if let Some(rest) = self.stderr().strip_prefix(TESTLIB_PERCENTAGE_START) {
            let percentage = rest.split(['(', ')']).next().unwrap_or_default();
            return acceptance_with_score(percentage, PartScores::Percent);
        }
        match code {
            TESTLIB_ACCEPTED => Ok(CheckerDecision::Accepts),
            TESTLIB_WRONG_ANSWER
            | TESTLIB_WRONG_FORMAT
            | TESTLIB_EXTRA_OUTPUT
            | TESTLIB_UNEXPECTED_END => Ok(CheckerDecision::Rejects),
            TESTLIB_POINTS => {
                let points = self.stderr().trim_start_matches("points");
                acceptance_with_score(points, self.checker.settings.part_scores)
            }
            TESTLIB_OWN_FAILURE => Err(CheckerFailure::ReportedOwnFailure),
            _ => Err(CheckerFailure::NotATestlibExitCode(code)),
        }
    }

    /// The reason to show: the checker's own words, or else that it rejected the output or gave only a share.
    fn reason(&self, message: &str, verdict: Verdict, credit: Credit) -> Option<TestReason> {
        let words: Vec<&str> = message.split_whitespace().collect();
        if !words.is_empty() {
            let line = escape_to_width(words.join(" "), MESSAGE_COLUMNS);
            return Some(TestReason::CheckerSaid(line));
        }
        let by = self.checker.role;
        match (verdict, credit) {
            (Verdict::WrongAnswer, _) => Some(TestReason::Rejected { by }),
            (_, Credit::Share(share)) if share < 1.0 => Some(TestReason::PartlyRight { by, share }),
            _ => None,
        }
    }
}

/// An acceptance whose score is the first word of `text`. Fails unless that is a finite number, zero or more.
fn acceptance_with_score(text: &str, unit: PartScores) -> Result<CheckerDecision, CheckerFailure> {
    let word = text.split_whitespace().next().unwrap_or_default();
    match word.parse::<f64>() {
        Ok(value) if value.is_finite() && value >= 0.0 => {
            Ok(CheckerDecision::AcceptsWithScore { value, unit })
        }
        _ => Err(CheckerFailure::ScoreIsNoNumber),
    }
}
