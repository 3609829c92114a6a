//! A course on disk: its settings, its problems in whatever format, its class, and the rules that give grades.
//!
//! This API is private to the judge workspace and may change in any release.

pub mod assignment;
pub mod autograders;
mod check_settings;
pub mod class;
mod course;
mod discovery;
pub mod edit;
mod files;
mod flag_names;
mod formats;
pub mod grading;
mod icpc;
mod listing;
pub mod marks;
mod native;
pub mod overrides;
mod package;
mod pairing;
mod plain;
mod polygon;
mod score_rules;
mod scripts;
pub mod site_decisions;
mod spreadsheet;
pub mod statement;
pub mod stored_results;
pub mod student_index;
pub mod toml_file;
pub mod unfinished_test;
mod yaml_file;

pub use self::course::{Course, SETTINGS_FILE};
pub use self::files::{error_at_word, read_text, shorten};
pub use self::listing::Listing;
pub use self::native::{
    CASES_FILE, cases_text, group_of, group_of_folder, settings_of_case, whole_problem,
    working_name,
};
pub use self::package::is_archive;
pub use self::scripts::SCRIPT_LANGUAGE;
