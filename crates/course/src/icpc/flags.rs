//! The default output validator's flags, as a comparison.

use std::path::Path;

use super::icpc_package::IcpcVersion;
use crate::package::unsupported;
use judge_model::comparison::{CompareMode, Comparison, LetterCase, Tolerance};
use judge_model::error::{Error, Result};

/// The tolerances that the flags have given so far.
#[derive(Default)]
struct ToleranceFlags {
    absolute: Option<f64>,
    relative: Option<f64>,
}

/// The comparison that the default output validator makes with these flags. `file` is where they came from.
pub(super) fn comparison(
    flags: &[String],
    version: IcpcVersion,
    file: &Path,
) -> Result<Comparison> {
    let mut comparison = Comparison {
        layout: CompareMode::Tokens,
        case: LetterCase::IgnoredInAscii,
        ..Comparison::default()
    };
    let mut tolerances = ToleranceFlags::default();
    let mut words = flags.iter();
    while let Some(flag) = words.next() {
        match flag.as_str() {
            "case_sensitive" => comparison.case = LetterCase::Matters,
            "space_change_sensitive" => comparison.layout = CompareMode::Exact,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let number = number_after(flag, words.next(), file)?;
                let is_repeated = tolerances.set(flag, number);
                // In a legacy package the last one wins.
                if is_repeated && version == IcpcVersion::Newer {
                    return Err(Error::in_file(file, format!("{flag} repeats a tolerance"))
                        .help("give each tolerance once"));
                }
            }
            _ => return Err(unsupported(file, format!("the validator flag `{flag}`"))),
        }
    }
    comparison.tolerance = tolerances.finish();
    Ok(comparison)
}

fn number_after(flag: &str, next_word: Option<&String>, file: &Path) -> Result<f64> {
    if let Some(word) = next_word
        && let Ok(number) = word.parse::<f64>()
        && number.is_finite()
        && number >= 0.0
    {
        return Ok(number);
    }
    let message = format!("{flag} has no number after it");
    Err(Error::in_file(file, message).help("add one, such as 1e-6"))
}

impl ToleranceFlags {
    /// Sets what `flag` stands for, and says whether any of that had been set before.
    fn set(&mut self, flag: &str, number: f64) -> bool {
        match flag {
            "float_absolute_tolerance" => self.absolute.replace(number).is_some(),
            "float_relative_tolerance" => self.relative.replace(number).is_some(),
            _ => {
                let earlier_absolute = self.absolute.replace(number);
                let earlier_relative = self.relative.replace(number);
                earlier_absolute.is_some() || earlier_relative.is_some()
            }
        }
    }

    fn finish(self) -> Option<Tolerance> {
        if self.absolute.is_none() && self.relative.is_none() {
            return None;
        }
        Some(Tolerance {
            absolute: self.absolute.unwrap_or(0.0),
            relative: self.relative.unwrap_or(0.0),
        })
    }
}
