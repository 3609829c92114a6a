//! Just enough of each language's syntax to tell code from comments, and to see which files use which.

mod classes;
mod code_only;
mod csharp;
mod definitions;
mod holes;
mod imports;
mod javascript;
pub mod kotlin;
mod lexicon;
mod lexicon_scanner;
pub mod python;
mod tokeniser;
mod words;

pub use self::classes::{ClassOutline, MainClass};
pub use self::code_only::{ScannedSource, code_only, without_unclosed_opening};
pub use self::csharp::{has_local_function, has_top_level_statements};
pub use self::definitions::defined_names;
pub use self::imports::{
    Imports, declared_rust_modules, haskell_module, included_file_name, local_include,
    resolve_path, system_include,
};
pub use self::javascript::{ModuleKind, evident_module_kind};
pub use self::tokeniser::{Token, TokenKind, tokenise};
pub use self::words::words;
