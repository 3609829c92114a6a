//! Converts TeX's commands, such as `\emph{...}`.

use super::converter::TexConverter;
use super::cursor::TexCursor;
use super::{environments, markdown};

/// These only change how the text looks, and are left out.
const STYLE_COMMANDS: [&str; 22] = [
    "noindent",
    "centering",
    "hline",
    "toprule",
    "midrule",
    "bottomrule",
    "smallskip",
    "medskip",
    "bigskip",
    "newpage",
    "clearpage",
    "bf",
    "it",
    "tt",
    "em",
    "rm",
    "small",
    "footnotesize",
    "large",
    "Large",
    "normalsize",
    "hfill",
];

/// Converts the command whose backslash has just been taken from `tex`, and takes its arguments.
pub(super) fn convert(converter: TexConverter<'_>, tex: &mut TexCursor<'_>) -> String {
    let name = tex.take_command_name();
    if STYLE_COMMANDS.contains(&name) {
        return String::new();
    }
    if let Some(converted) = convert_symbol(name, converter, tex) {
        return converted;
    }
    if let Some(converted) = convert_inline_markup(name, converter, tex) {
        return converted;
    }
    if let Some(converted) = convert_structure(name, converter, tex) {
        return converted;
    }
    keep_unknown(name, converter, tex)
}

/// A command that stands for one character.
fn convert_symbol(
    name: &str,
    converter: TexConverter<'_>,
    tex: &mut TexCursor<'_>,
) -> Option<String> {
    let symbol = match name {
        "%" | "{" | "}" => name.to_owned(),
        "$" | "_" | "#" | "&" => converter.escape(name),
        // These two stand for themselves only before `{}`. Before a letter they are accents.
        "~" | "^" if tex.skip("{}") => converter.escape(name),
        " " | "," | ";" | "\n" | "quad" => " ".to_owned(),
        "dots" | "ldots" => "…".to_owned(),
        _ => {
            let character = named_character(name)?;
            tex.skip("{}");
            converter.escape(character)
        }
    };
    Some(symbol)
}

fn named_character(name: &str) -> Option<&'static str> {
    match name {
        "textbackslash" => Some("\\"),
        "textless" => Some("<"),
        "textgreater" => Some(">"),
        "textbar" => Some("|"),
        _ => None,
    }
}

/// A command for something within a line: maths, emphasis, code, a link or a picture.
fn convert_inline_markup(
    name: &str,
    converter: TexConverter<'_>,
    tex: &mut TexCursor<'_>,
) -> Option<String> {
    let markup = match name {
        "(" => markdown::inline_maths(tex.take_until(r"\)")),
        "[" => markdown::display_maths(tex.take_until(r"\]")),
        "emph" | "textit" => format!("*{}*", converter.convert_argument(tex)),
        "textbf" => format!("**{}**", converter.convert_argument(tex)),
        "textsuperscript" => format!("<sup>{}</sup>", converter.convert_argument(tex)),
        "textsubscript" => format!("<sub>{}</sub>", converter.convert_argument(tex)),
        "texttt" | "t" => markdown::inline_code(&converter.for_code().convert(tex.take_argument())),
        "verb" => {
            let delimiter = tex.take_character();
            markdown::inline_code(tex.take_until(delimiter))
        }
        "url" => format!("<{}>", tex.take_argument()),
        "href" => {
            let address = tex.take_argument();
            format!("[{}]({address})", converter.convert_argument(tex))
        }
        "includegraphics" => {
            let _size = tex.take_option();
            converter.picture(tex.take_argument(), "")
        }
        _ => return None,
    };
    Some(markup)
}

/// A command that divides the text into lines, paragraphs and sections.
fn convert_structure(
    name: &str,
    converter: TexConverter<'_>,
    tex: &mut TexCursor<'_>,
) -> Option<String> {
    let structure = match name {
        "\\" | "newline" => line_break(tex).to_owned(),
        "par" => "\n\n".to_owned(),
        "begin" => environments::convert(converter, tex),
        "problemname" => markdown::block(&format!("# {}", converter.convert_argument(tex))),
        "section" | "subsection" | "subsubsection" | "paragraph" => {
            tex.skip("*");
            markdown::heading(&converter.convert_argument(tex))
        }
        "InputFile" => markdown::heading("Input"),
        "OutputFile" => markdown::heading("Output"),
        "Note" | "Notes" | "Interaction" | "Scoring" => markdown::heading(name),
        // The samples are shown from the tests.
        "Example" | "Examples" => String::new(),
        "caption" => markdown::block(&converter.convert_argument(tex)),
        "illustration" => {
            let _width = tex.take_argument();
            let file = tex.take_argument();
            let caption = converter.convert_argument(tex);
            markdown::block(&converter.picture(file, &caption))
        }
        "label" | "vspace" | "hspace" | "cline" => {
            tex.skip("*");
            tex.take_argument();
            String::new()
        }
        _ => return None,
    };
    Some(structure)
}

/// Converts `\\` to Markdown's line break, which is a backslash. At the end of a paragraph Markdown would print
/// that backslash, so a plain line end is returned there.
fn line_break(tex: &mut TexCursor<'_>) -> &'static str {
    let _height = tex.take_option();
    tex.skip_spaces();
    tex.skip("\n");
    let ends_paragraph = tex.rest().trim_start().is_empty() || tex.rest().starts_with('\n');
    if ends_paragraph {
        "\n"
    } else {
        markdown::LINE_BREAK
    }
}

/// The command stays as it was written, but its arguments are converted.
fn keep_unknown(name: &str, converter: TexConverter<'_>, tex: &mut TexCursor<'_>) -> String {
    let mut written = format!("\\{name}");
    while tex.rest().starts_with('{') {
        let argument = converter.convert(tex.take_argument());
        written += &format!("{{{argument}}}");
    }
    written
}
