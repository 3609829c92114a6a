//! Tells which format a problem's folder is in, and calls that format's reader.

use std::path::Path;

use crate::listing::Listing;
use crate::{icpc, native, plain, polygon};
use judge_model::error::Result;
use judge_model::package::ProblemPackage;
use judge_model::settings::ProblemSettings;

/// Whether the folder holds something that only a problem has, such as its settings. Loose tests are not enough.
pub(crate) fn is_marked_as_problem(dir: &Path) -> bool {
    native::is_problem(dir) || icpc::is_problem(dir) || polygon::is_problem(dir)
}

/// Reads a problem in any format. A folder in none goes to the native reader, which says what it lacks.
/// `listing` names a folder. `origin` is that folder, or the zip that it was unpacked from. `defaults` are the course's
/// settings for every problem.
pub(crate) fn read(
    listing: &Listing,
    origin: &Path,
    defaults: &ProblemSettings,
) -> Result<ProblemPackage> {
    let dir = &listing.dir;
    let default_points = defaults.points.unwrap_or(native::DEFAULT_POINTS);
    if dir.join(native::SETTINGS_FILE).exists() {
        native::read(listing, origin, defaults)
    } else if polygon::is_problem(dir) {
        Ok(with_course_rules(
            polygon::read(listing, default_points)?,
            defaults,
        ))
    } else if icpc::is_problem(dir) {
        Ok(with_course_rules(
            icpc::read(listing, default_points)?,
            defaults,
        ))
    } else if !native::is_problem(dir) && plain::is_problem(dir) {
        plain::read(listing, origin, defaults)
    } else {
        native::read(listing, origin, defaults)
    }
}

/// A package has its own limits and checking, but no way to say what students hand in, how it is built, what
/// is marked by hand, or when to give up on a program that keeps timing out.
fn with_course_rules(mut package: ProblemPackage, defaults: &ProblemSettings) -> ProblemPackage {
    package.problem.hand_in = defaults.hand_in_rules();
    package.problem.stop_after_timeouts = defaults.stop_after_timeouts;
    package.problem.flags.clone_from(&defaults.flags);
    package.rubric = defaults.rubric_items();
    // A check takes its points from the tests, which a package scores by its own rules.
    if !defaults.checks.checks().is_empty() {
        let warning = "[defaults.checks] applies to this package only once it is imported";
        package.warnings.push(warning.to_owned());
    }
    package
}
