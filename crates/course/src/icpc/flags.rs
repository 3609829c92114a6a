//! The default output validator's flags, as a comparison.

use std::path::Path;

use crate::package::unsupported;
use judge_model::comparison::{CompareMode, Comparison, LetterCase, Tolerance};
use judge_model::error::{Error, Result};

/// `file` is where the flags came from.
pub fn comparison(flags: &[String], is_legacy: bool, file: &Path) -> Result<Comparison> {
    let mut rules = Comparison {
        layout: CompareMode::Tokens,
        case: LetterCase::IgnoredInAscii,
        ..Comparison::default()
    };
    let (mut absolute, mut relative) = (None, None);
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let bounds = match flag.as_str() {
            "case_sensitive" => {
                rules.case = LetterCase::Matters;
                continue;
            }
            "space_change_sensitive" => {
                rules.layout = CompareMode::Exact;
                continue;
            }
            "float_tolerance" => vec![&mut absolute, &mut relative],
            "float_absolute_tolerance" => vec![&mut absolute],
            "float_relative_tolerance" => vec![&mut relative],
            other => return Err(unsupported(file, format!("the validator flag `{other}`"))),
        };
        let value = flags
            .next()
            .and_then(|text| text.parse::<f64>().ok())
            .filter(|value| value.is_finite() && *value >= 0.0);
        let value = value.ok_or_else(|| {
            Error::in_file(file, format!("{flag} has no number after it"))
                .help("add one, such as 1e-6")
        })?;
        for bound in bounds {
            if bound.replace(value).is_some() && !is_legacy {
                return Err(Error::in_file(file, format!("{flag} repeats a tolerance"))
                    .help("give each tolerance once"));
            }
        }
    }
    rules.tolerance = absolute.or(relative).map(|_| Tolerance {
        absolute: absolute.unwrap_or(0.0),
        relative: relative.unwrap_or(0.0),
    });
    Ok(rules)
}
