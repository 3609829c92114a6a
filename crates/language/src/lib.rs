//! Languages as data: a submission's files go in, and build plans come out. It also finds the toolchains on this machine.
//!
//! This API is private to the judge workspace and may change in any release.

mod build_plan;
mod build_plans;
mod candidates;
mod entry_points;
mod fallbacks;
mod folder_files;
mod instrument;
mod language;
mod languages;
mod mutation;
mod name_search;
mod notebook;
mod outline;
mod overlay;
mod pattern;
mod placeholders;
mod precedence;
mod recipe;
mod shell_tools;
mod sources;
mod suites;
mod syntax;
mod toolchain;
mod unit_tests;
mod uses;

pub use self::build_plan::BuildPlan;
pub use self::build_plans::{BuildPlans, Purpose};
pub use self::candidates::{
    Candidate, CandidateSearch, Standing, USUAL_MAIN_NAMES, check_globs, keep_files_asked_for,
    without_copy_number,
};
pub use self::entry_points::EntryPoints;
pub use self::folder_files::read_files;
pub use self::language::{Language, LanguageFamily};
pub use self::languages::Languages;
pub use self::mutation::{Mutation, mutations};
pub use self::name_search::find_names;
pub use self::notebook::{code_of, notebook_as_python};
pub use self::overlay::IncludedFiles;
pub use self::placeholders::Placeholders;
pub use self::precedence::{LeadingLanguages, Precedence};
pub use self::recipe::{Preparation, ToolchainRecipe, USUAL_COMPILE_TIME};
pub use self::sources::{BuildSources, GuessedText};
pub use self::suites::{
    CommandSuite, Framework, Frameworks, ResultReader, SuiteBuild, SuiteCode, suite_groups,
};
pub use self::syntax::{Token, TokenKind, tokenise, without_unclosed_opening};
pub use self::toolchain::{FileStamp, Toolchain, ToolchainSearch};
pub use self::unit_tests::is_unit_test;
pub use self::uses::{FileUses, Link};
