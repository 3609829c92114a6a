//! Under any rules, a text matches itself, and swapping the answer and the output does not change the verdict.

use judge_engine::compare::compare;
use judge_model::comparison::{CompareMode, Comparison, LetterCase, Tolerance};

/// The choice's lowest three bits give the mode, and these give the other rules.
const TOLERANCE_BIT: usize = 8;
const IGNORE_CASE_BIT: usize = 16;

/// The first part is the answer, and the last is the output.
pub fn try_outputs(choice: usize, parts: &[&[u8]]) {
    let rules = chosen_rules(choice);
    let answer = parts[0];
    let output = parts[parts.len() - 1];
    assert!(is_accepted(answer, answer, &rules));

    let accepted = is_accepted(answer, output, &rules);
    assert_eq!(accepted, is_accepted(output, answer, &rules));

    let byte_for_byte = Comparison {
        layout: CompareMode::Exact,
        ..Comparison::default()
    };
    if rules == byte_for_byte {
        assert_eq!(accepted, answer == output);
    }
}

fn chosen_rules(choice: usize) -> Comparison {
    let mut rules = Comparison {
        layout: CompareMode::OF_WHOLE_OUTPUT[choice % CompareMode::OF_WHOLE_OUTPUT.len()],
        ..Comparison::default()
    };
    if choice & TOLERANCE_BIT != 0 {
        // A relative tolerance would depend on which side is the answer.
        rules.tolerance = Some(Tolerance {
            absolute: 0.1,
            relative: 0.0,
        });
    }
    if choice & IGNORE_CASE_BIT != 0 {
        rules.case = LetterCase::Ignored;
    }
    rules
}

fn is_accepted(answer: &[u8], output: &[u8], rules: &Comparison) -> bool {
    compare(&answer, &output, rules).unwrap().is_none()
}
