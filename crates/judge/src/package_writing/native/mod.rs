//! Writes a problem of any format in the native format.

mod cases;
mod groups;
mod helpers;
mod native_package;
mod problem_toml;

pub use self::helpers::{ArgumentsFor, NativeHelper};
pub use self::native_package::{NativePackage, Recipients};
pub use self::problem_toml::hand_in_keys;
