//! What a statement's Markdown means, the same for a terminal, a page and TeX.

mod addresses;
mod comments;
mod events;

use pulldown_cmark::{Options, Parser};

pub use self::addresses::{is_on_the_web, is_picture, local_path};
pub use self::comments::without_comments;
pub use self::events::events;

fn parser(markdown: &str) -> Parser<'_> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH;
    Parser::new_ext(markdown, options)
}
