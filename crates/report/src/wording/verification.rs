//! Words for how a solution fell short of its label.

use judge_model::verdict::Verdict;
use judge_model::verification::{Shortfall, SolutionCheck};

use super::{judgement_message, test_message};

/// How a solution fell short of its label, if it did. The words follow the solution's name.
pub fn shortfall_message(check: &SolutionCheck) -> Option<String> {
    let label = &check.label;
    let earned = check.judgement.score.unwrap_or_default();
    let message = match check.shortfall.as_ref()? {
        Shortfall::NotJudged => judgement_message(&check.judgement),
        Shortfall::ForbiddenVerdict(test) => format!(
            "is labelled {label}, but gets {} on {}: {}",
            test.verdict,
            test.name,
            test_message(test)
        ),
        Shortfall::PassesEveryTest => {
            format!("is labelled {label}, but passes every test; add a test that catches it")
        }
        Shortfall::NeverGets(verdicts) => {
            format!("is labelled {label}, but never gets {}", any_of(verdicts))
        }
        Shortfall::NotPartial => format!(
            "is labelled {label}, but scores {earned} of {}",
            check.judgement.max_score
        ),
        Shortfall::ScoreOutside { low, high } if low == high => {
            format!("should score {low}, but scores {earned}")
        }
        Shortfall::ScoreOutside { low, high } => {
            format!("should score {low} to {high}, but scores {earned}")
        }
    };
    Some(message)
}

/// "WA, TLE or RE".
fn any_of(verdicts: &[Verdict]) -> String {
    let names: Vec<String> = verdicts.iter().map(Verdict::to_string).collect();
    match names.as_slice() {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use judge_model::verdict::Verdict::{RuntimeError, TimeLimit, WrongAnswer};

    use super::any_of;

    #[test]
    fn required_verdicts_are_alternatives() {
        assert_eq!(any_of(&[WrongAnswer]), "WA");
        assert_eq!(
            any_of(&[WrongAnswer, TimeLimit, RuntimeError]),
            "WA, TLE or RE"
        );
    }
}
