//! Test frameworks as data. A suite's files and a submission go in, and candidates to build come out.

mod assets;
mod candidates;
mod command_suite;
mod framework;
mod groups;
mod libraries;
mod suite_code;
mod suite_language;
mod test_files;

pub use self::command_suite::CommandSuite;
pub use self::framework::{Framework, Frameworks, ResultReader};
pub use self::groups::suite_groups;
pub use self::suite_code::{SuiteBuild, SuiteCode};
