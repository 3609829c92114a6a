//! Turns sources into programs, and decides whose fault it is when that fails.

mod builder;
mod builds;
mod built_program;
mod compiler;
mod compiler_messages;
mod installed_toolchain;
mod language_set;
mod preparations;
mod self_tests;
mod shell;
mod toolchains;
mod working_copy;

pub use self::builder::Builder;
pub use self::builds::build_key;
pub use self::built_program::BuiltProgram;
pub use self::compiler::{CompileStep, CompilerReport, write_file};
pub use self::installed_toolchain::InstalledToolchain;
pub use self::language_set::LanguageSet;
pub use self::self_tests::SelfTests;
pub use self::shell::{Shell, ShellLine};
pub use self::toolchains::Toolchains;
