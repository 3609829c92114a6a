//! Converts the TeX maths in a statement: to MathML for a web page, and to plain text for a terminal.

mod mathml;
mod pieces;
mod plain_text;
mod symbols;
mod tex_tokens;

pub use self::mathml::to_mathml;
pub use self::pieces::{subscript, superscript};
pub use self::plain_text::to_plain_text;
