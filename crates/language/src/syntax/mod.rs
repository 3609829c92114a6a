//! Just enough of each language's syntax to tell code from comments, and to see which files use which.

mod code_only;
mod csharp;
mod imports;
mod java;
mod javascript;

pub use self::code_only::code_only;
pub use self::csharp::has_top_level_statements;
pub use self::imports::{Imports, included_file_name, local_include};
pub use self::java::JavaOutline;
pub use self::javascript::is_es_module;
