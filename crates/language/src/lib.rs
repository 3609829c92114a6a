//! Languages as data: a submission's files go in, and build plans come out. It also finds the toolchains on this machine.
//!
//! This API is private to the judge workspace and may change in any release.

mod build_plan;
mod entry_points;
mod included_files;
mod language;
mod languages;
mod main_file;
mod pattern;
mod placeholders;
mod recipe;
mod sources;
mod syntax;
mod toolchain;
mod unit_tests;

pub use self::build_plan::{BuildPlan, BuildPlans};
pub use self::entry_points::{EntryPoint, entry_points};
pub use self::included_files::IncludedFiles;
pub use self::language::{Language, LanguageFamily};
pub use self::languages::Languages;
pub use self::main_file::find_main_file;
pub use self::placeholders::Placeholders;
pub use self::recipe::{Preparation, ToolchainRecipe};
pub use self::sources::BuildSources;
pub use self::syntax::Imports;
pub use self::toolchain::{FileStamp, Toolchain, ToolchainSearch};
pub use self::unit_tests::is_unit_test;
