//! Writes a problem of any format in the native format.

mod cases;
mod checks;
mod groups;
mod helpers;
mod native_package;
mod problem_toml;
mod suite;

pub use self::helpers::{ArgumentsFor, NativeHelper};
pub use self::native_package::{NativePackage, Recipients};
pub use self::problem_toml::hand_in_keys;
