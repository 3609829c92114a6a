//! Turns results into text, JSON, JUnit and files. Nothing here decides a verdict or a score.
//!
//! This API is private to the judge workspace and may change in any release.

pub mod authoring;
pub mod class;
pub mod doctor;
mod evidence;
mod failure_kind;
pub mod feedback;
pub mod gradebook;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod mark_sheet;
mod markdown;
mod maths;
mod mutants;
pub mod page;
pub mod problems;
pub mod progress;
pub mod rules;
pub mod run;
pub mod similarity;
pub mod spreadsheet;
pub mod statement;
mod style;
mod table;
pub mod term;
pub mod transfer;
mod verdict_marks;
pub mod verify;
pub mod wording;

pub use self::evidence::{ExcerptOf, TitledExcerpt, excerpts_after_diff, excerpts_before_diff};
pub use self::json::write_json;
