//! Plain values and pure rules. Nothing here does I/O, and reasons are values that `judge-report` puts into words.
//!
//! This API is private to the judge workspace and may change in any release.

pub mod accents;
pub mod authoring;
pub mod case;
pub mod checks;
pub mod comparison;
pub mod diagnosis;
pub mod digest;
pub mod encoding;
pub mod error;
pub mod event;
pub mod evidence;
pub mod exit_codes;
pub mod fault;
pub mod grades;
pub mod hand_in;
pub mod handout;
pub mod insight;
pub mod isolation;
pub mod job;
pub mod judgement;
pub mod lateness;
pub mod limits;
pub mod marks;
pub mod mismatch;
pub mod mutants;
pub mod names;
pub mod package;
pub mod packaging;
pub mod problem;
pub mod repair;
pub mod run;
pub mod score;
pub mod settings;
pub mod similarity;
pub mod student_view;
pub mod submission;
pub mod suite;
pub mod term;
pub mod text;
pub mod transfer;
pub mod units;
pub mod verdict;
pub mod verification;
pub mod workers;
