//! Turns the score that a checker has given into a verdict and a credit, by the test's own rule.

use judge_model::fault::CheckerFailure;
use judge_model::problem::{Checker, Convention, IcpcScoreFile, PartScores, ScoreRule, Test};
use judge_model::score::{Credit, is_about};
use judge_model::verdict::Verdict;

/// What a checker's answer earns.
#[derive(Clone, Copy)]
pub struct Award {
    pub verdict: Verdict,
    pub credit: Credit,
}

impl Award {
    pub const FULL: Self = Self::accepted(Credit::Share(1.0));
    pub const NOTHING: Self = Self {
        verdict: Verdict::WrongAnswer,
        credit: Credit::Share(0.0),
    };

    /// For a checker that gave this score, counted in `unit`, in place of a plain yes or no.
    pub fn of_score(
        value: f64,
        unit: PartScores,
        checker: &Checker,
        test: &Test,
    ) -> Result<Self, CheckerFailure> {
        if test.score_rule == ScoreRule::Icpc(IcpcScoreFile::Forbidden) {
            return Err(CheckerFailure::ScoreNotAllowed);
        }
        // A checker whose own scale is unused may still have given a multiplier or a percentage.
        if checker.part_scores == PartScores::Unused {
            return Ok(Self::FULL);
        }
        if let ScoreRule::Icpc(IcpcScoreFile::Counts { max }) = test.score_rule {
            return Self::in_icpc_package(value, unit, max);
        }
        match unit {
            PartScores::Unused => Ok(Self::FULL),
            PartScores::Fraction => Self::of_share(value),
            PartScores::Percent => Self::of_share(value / 100.0),
            PartScores::Points => Self::of_points(value, checker.convention, test),
        }
    }

    const fn accepted(credit: Credit) -> Self {
        Self {
            verdict: Verdict::Accepted,
            credit,
        }
    }

    fn in_icpc_package(
        value: f64,
        unit: PartScores,
        max: Option<f64>,
    ) -> Result<Self, CheckerFailure> {
        let credit = match (unit, max) {
            (PartScores::Points, None) => Credit::Points(value),
            (PartScores::Points, Some(max)) => Credit::Points(at_most(value, max)?),
            _ => Credit::Share(at_most(value, 1.0)?),
        };
        Ok(Self::accepted(credit))
    }

    fn of_share(share: f64) -> Result<Self, CheckerFailure> {
        match share {
            0.0 => Ok(Self::NOTHING),
            1.0 => Ok(Self::FULL),
            0.0..1.0 => Ok(Self {
                verdict: Verdict::Partial,
                credit: Credit::Share(share),
            }),
            _ => Err(CheckerFailure::MoreThanFullMarks),
        }
    }

    fn of_points(points: f64, convention: Convention, test: &Test) -> Result<Self, CheckerFailure> {
        if let Some(full_score) = test.full_score
            && full_score > 0.0
        {
            return Self::of_share(at_most(points, full_score)? / full_score);
        }
        // ICPC's exit code says that the output is accepted. testlib's says only that there are points.
        if points == 0.0 && convention == Convention::Testlib {
            return Ok(Self::NOTHING);
        }
        match test.score_rule {
            ScoreRule::EarnsNothing => Ok(Self::FULL),
            ScoreRule::LacksFullScore => Err(CheckerFailure::PointsWithoutFullScore),
            ScoreRule::Counts | ScoreRule::Icpc(_) => Ok(Self::accepted(Credit::Points(points))),
        }
    }
}

/// The score, or `max` if the two differ only through rounding. A higher score is never capped.
fn at_most(score: f64, max: f64) -> Result<f64, CheckerFailure> {
    if is_about(score, max) {
        return Ok(max);
    }
    if score > max {
        return Err(CheckerFailure::ScoreAboveMaximum { score, max });
    }
    Ok(score)
}
