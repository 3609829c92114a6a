//! Gets from what the tests gave to what goes in the gradebook. `judge grade` and the server both do it here.

mod calculator;
mod counted_version;
pub mod insights;
mod lateness;
mod marking;

pub use self::calculator::{GradeCalculator, latest_with_work};
pub use self::counted_version::GradedVersion;
pub use self::lateness::Deadlines;
pub use self::marking::Marking;
