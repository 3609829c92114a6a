//! Whether a time limit has room on both sides.

use super::solutions_of;
use judge_model::problem::Problem;
use judge_model::units::{Time, measured_time};
use judge_model::verdict::Verdict;
use judge_model::verification::{Verification, VerificationStatus};

/// A right solution may use this share of its limit; a slow one must need this multiple of it.
const ROOM_BELOW: f64 = 0.5;
const ROOM_ABOVE: f64 = 1.5;
/// A suggestion leaves a right solution this much room.
const SUGGESTED_FACTOR: f64 = 3.0;
const USUAL_LIMITS_MS: [u64; 12] = [
    100, 200, 300, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 30_000, 60_000,
];

pub fn review(problem: &Problem, report: &mut Verification) {
    let (solutions, limit) = (solutions_of(problem), problem.limits.time);
    let (mut needed, mut complaints) = (None::<f64>, Vec::new());
    for check in report
        .solutions
        .iter()
        .filter(|check| check.status != VerificationStatus::Incomplete)
    {
        let Some(solution) = solutions
            .iter()
            .find(|solution| solution.name == check.name)
        else {
            continue;
        };
        let (slowest, applied) = (check.judgement.slowest_ms(), check.judgement.limits.time);
        // As a share of its own limit, which takes its language's allowance into account.
        let share = slowest / applied.as_millis();
        let used = format!(
            "{} needs {} of its {applied}",
            check.name,
            measured_time(slowest)
        );
        if solution.expectation.is_accepted()
            && matches!(
                check.judgement.verdict,
                Verdict::Accepted | Verdict::TimeLimit
            )
        {
            needed = Some(needed.unwrap_or(0.0).max(share * limit.as_millis()));
            // A derived limit has the room that its package asked for.
            complaints.extend(
                (share > ROOM_BELOW && problem.measured_under.is_none())
                    .then(|| format!("the time limit is tight: {used}")),
            );
        } else if solution.expectation.must_be_too_slow()
            && check.judgement.verdict == Verdict::TimeLimit
            && (1.0..ROOM_ABOVE).contains(&share)
        {
            complaints.push(format!(
                "the time limit is generous: {used}, and may pass on a faster machine"
            ));
        }
    }
    let suggested = needed.map(|needed| {
        let wanted = (needed * SUGGESTED_FACTOR).ceil() as u64;
        Time::millis(
            USUAL_LIMITS_MS
                .into_iter()
                .find(|&usual| usual >= wanted)
                .unwrap_or(wanted.next_multiple_of(1000)),
        )
    });
    let advice = suggested
        .filter(|time| *time != limit)
        .map(|time| format!("; the suggested limit is {time}"))
        .unwrap_or_default();
    report
        .warnings
        .extend(complaints.into_iter().map(|complaint| complaint + &advice));
    (report.time_limit_ms, report.suggested_time_limit_ms) =
        (Some(limit.as_millis()), suggested.map(Time::as_millis));
}
