//! Plain values and pure rules. Nothing here does I/O.
//!
//! This API is private to the judge workspace and may change in any release.

pub mod authoring;
pub mod comparison;
pub mod diagnosis;
pub mod digest;
pub mod error;
pub mod event;
pub mod evidence;
pub mod grades;
pub mod handout;
pub mod judgement;
pub mod lateness;
pub mod limits;
pub mod names;
pub mod problem;
pub mod score;
pub mod settings;
pub mod submission;
pub mod text;
pub mod transfer;
pub mod units;
pub mod verdict;
pub mod verification;
