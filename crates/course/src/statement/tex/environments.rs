//! Converts TeX's environments, each of which runs from `\begin{name}` to `\end{name}`.

use super::converter::TexConverter;
use super::cursor::TexCursor;
use super::markdown;

/// Converts the environment whose `\begin` has just been taken from `tex`, and takes the rest of it.
pub(super) fn convert(converter: TexConverter<'_>, tex: &mut TexCursor<'_>) -> String {
    let name = tex.take_argument();
    let begin = format!(r"\begin{{{name}}}");
    let end = format!(r"\end{{{name}}}");
    if matches!(name, "verbatim" | "lstlisting") {
        let _style = tex.take_option();
        let code = tex.take_until(&end).trim_end_matches([' ', '\t']);
        return markdown::code_block(code.trim_matches('\n'));
    }
    let body = tex.take_until_matching(&begin, &end);
    // The samples are shown from the tests.
    if converter.is_too_deep() || name.starts_with("example") {
        return String::new();
    }
    match name.trim_end_matches('*') {
        "itemize" | "description" => convert_list(converter, body, "- "),
        "enumerate" => convert_list(converter, body, "1. "),
        "tabular" => convert_table(converter, body),
        "equation" | "displaymath" => markdown::block(&markdown::display_maths(body)),
        "align" | "gather" => {
            let aligned = format!(r"\begin{{aligned}} {body} \end{{aligned}}");
            markdown::block(&markdown::display_maths(&aligned))
        }
        "quote" => markdown::quotation(converter.convert(body).trim()),
        "center" | "figure" | "table" | "flushleft" => convert_placed_text(converter, body),
        "Input" | "Output" | "Interaction" => {
            markdown::block(&format!("## {name}\n\n{}", converter.convert(body).trim()))
        }
        "problem" => convert_polygon_problem(converter, body),
        _ => format!("{begin}{}{end}", converter.convert(body)),
    }
}

/// `marker` starts each item.
fn convert_list(converter: TexConverter<'_>, body: &str, marker: &str) -> String {
    let indented_line_end = format!("\n{}", " ".repeat(marker.len()));
    let mut list = String::new();
    // What comes before the first `\item` is no item.
    for item in converter.split(body, r"\item").into_iter().skip(1) {
        let mut item = TexCursor::new(item);
        list += marker;
        if let Some(label) = item.take_option() {
            list += &converter.convert_to_line(label);
            list += " ";
        }
        let text = converter.convert(item.rest());
        list += &text.trim().replace('\n', &indented_line_end);
        list += "\n";
    }
    markdown::block(&list)
}

fn convert_table(converter: TexConverter<'_>, body: &str) -> String {
    let mut body = TexCursor::new(body);
    let _position = body.take_option();
    let _column_styles = body.take_argument();
    let mut rows = Vec::new();
    for row in converter.split(body.rest(), r"\\") {
        let mut cells = Vec::new();
        for cell in converter.split(row, "&") {
            cells.push(converter.convert_to_line(cell).replace('|', r"\|"));
        }
        if !cells.iter().all(String::is_empty) {
            rows.push(cells);
        }
    }
    markdown::table(rows)
}

/// Converts an environment that only says where on the page its text goes.
fn convert_placed_text(converter: TexConverter<'_>, body: &str) -> String {
    let mut body = TexCursor::new(body);
    let _position = body.take_option();
    markdown::block(converter.convert(body.rest()).trim())
}

/// Polygon wraps a whole statement in `problem`. Its arguments are the title, and then file names and limits.
fn convert_polygon_problem(converter: TexConverter<'_>, body: &str) -> String {
    let mut body = TexCursor::new(body);
    let title = converter.convert_argument(&mut body);
    while body.rest().starts_with('{') {
        body.take_argument();
    }
    let text = converter.convert(body.rest());
    markdown::block(&format!("# {title}\n\n{}", text.trim()))
}
