//! Whether a time limit has room on both sides: right solutions fit it easily, and slow ones miss it clearly.

use judge_model::package::{ProblemPackage, Solution};
use judge_model::units::{Time, measured_time};
use judge_model::verdict::Verdict;
use judge_model::verification::{SolutionCheck, Verification, VerificationStatus};

/// A right solution may use this share of its limit.
const MOST_FOR_RIGHT_SOLUTION: f64 = 0.5;
/// A slow solution must need this multiple of its limit.
const LEAST_FOR_SLOW_SOLUTION: f64 = 1.5;
/// A suggested limit is at least this multiple of what the right solutions need.
const SUGGESTED_FACTOR: f64 = 3.0;
const USUAL_LIMITS_MS: [u64; 12] = [
    100, 200, 300, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 30_000, 60_000,
];

/// A solution, and how it did.
struct TimedSolution<'a> {
    solution: &'a Solution,
    check: &'a SolutionCheck,
}

/// Adds the limit, a suggestion for it, and any warnings to `verification`.
pub fn review_time_limit(package: &ProblemPackage, verification: &mut Verification) {
    let limit = package.problem.limits.time;
    let solutions = package.reference_and_solutions();
    let timed = timed_solutions(&solutions, &verification.solutions);
    let suggested = suggested_limit(&timed, limit);
    for solution in &timed {
        let Some(mut warning) = solution.complaint(package) else {
            continue;
        };
        if let Some(suggested) = suggested
            && suggested != limit
        {
            warning += &format!("; the suggested limit is {suggested}");
        }
        verification.warnings.push(warning);
    }
    verification.time_limit_ms = Some(limit.as_millis());
    verification.suggested_time_limit_ms = suggested.map(Time::as_millis);
}

/// Pairs each solution that could be judged with its check.
fn timed_solutions<'a>(
    solutions: &'a [Solution],
    checks: &'a [SolutionCheck],
) -> Vec<TimedSolution<'a>> {
    let mut timed = Vec::new();
    for check in checks {
        if check.status != VerificationStatus::Incomplete
            && let Some(solution) = solutions.iter().find(|one| one.name == check.name)
        {
            timed.push(TimedSolution { solution, check });
        }
    }
    timed
}

/// A round limit that leaves the slowest right solution enough room, if any right solution was timed.
fn suggested_limit(timed: &[TimedSolution<'_>], limit: Time) -> Option<Time> {
    let right_solutions = timed.iter().filter(|solution| solution.is_right());
    let largest_share = right_solutions
        .map(TimedSolution::share_of_limit)
        .reduce(f64::max)?;
    let wanted_ms = (largest_share * limit.as_millis() * SUGGESTED_FACTOR).ceil() as u64;
    for usual_ms in USUAL_LIMITS_MS {
        if usual_ms >= wanted_ms {
            return Some(Time::millis(usual_ms));
        }
    }
    Some(Time::millis(wanted_ms.next_multiple_of(1000)))
}

impl TimedSolution<'_> {
    /// Whether the solution is labelled accepted, and is at worst too slow.
    fn is_right(&self) -> bool {
        let verdict = self.check.judgement.verdict;
        self.solution.expectation.is_accepted()
            && matches!(verdict, Verdict::Accepted | Verdict::TimeLimit)
    }

    /// The share of its time limit that the solution's slowest test took. The limit includes its language's allowance.
    fn share_of_limit(&self) -> f64 {
        let judgement = &self.check.judgement;
        judgement.slowest_ms() / judgement.limits.time.as_millis()
    }

    fn complaint(&self, package: &ProblemPackage) -> Option<String> {
        let share = self.share_of_limit();
        // A derived limit has the room that its package asked for.
        let limit_is_derived = package.measured_under.is_some();
        if self.is_right() && share > MOST_FOR_RIGHT_SOLUTION && !limit_is_derived {
            return Some(format!("the time limit is tight: {}", self.time_used()));
        }
        let is_rightly_too_slow = self.solution.expectation.must_be_too_slow()
            && self.check.judgement.verdict == Verdict::TimeLimit;
        if is_rightly_too_slow && (1.0..LEAST_FOR_SLOW_SOLUTION).contains(&share) {
            return Some(format!(
                "the time limit is generous: {}, and may pass on a faster machine",
                self.time_used()
            ));
        }
        None
    }

    fn time_used(&self) -> String {
        let judgement = &self.check.judgement;
        format!(
            "{} needs {} of its {}",
            self.check.name,
            measured_time(judgement.slowest_ms()),
            judgement.limits.time
        )
    }
}
