//! Reads a folder that holds nothing but tests, such as a SoftUni test archive.

use std::path::Path;

use crate::{Listing, entries, native, package, pairing};
use judge_model::comparison::CompareMode;
use judge_model::error::Result;
use judge_model::package::{PackageFormat, ProblemPackage};
use judge_model::settings::ProblemSettings;

/// It has inputs at its top, or in a folder of inputs or samples.
pub fn is_problem(dir: &Path) -> bool {
    entries(dir)
        .unwrap_or_default()
        .iter()
        .any(|(name, path)| match path.is_dir() {
            true => ["in", "input", "inputs", "sample", "samples"]
                .contains(&name.to_lowercase().as_str()),
            false => pairing::is_input(name),
        })
}

pub fn read(listing: &Listing, defaults: &ProblemSettings) -> Result<ProblemPackage> {
    package::contain(&listing.dir, &listing.dir)?;
    let paired = pairing::pair(&listing.dir, |_| (false, false))?;
    let is_softuni = paired.tests.iter().all(|test| {
        test.input
            .to_string_lossy()
            .to_lowercase()
            .ends_with(".in.txt")
    });
    // The archive does not say which checker it was used with; this is the one that its judge starts with.
    let own = ProblemSettings {
        compare: is_softuni.then_some(CompareMode::TrimmedLines),
        ..ProblemSettings::default()
    };
    let problem = native::from_tests(listing, paired.tests, &own.or(defaults));
    Ok(ProblemPackage {
        format: if is_softuni {
            PackageFormat::SoftUni
        } else {
            PackageFormat::Plain
        },
        ..problem
    })
}
