//! Enough of the TeX in contest statements to read them as Markdown. Maths, and commands that we do not know, stay.

use std::path::Path;

/// These only change how the text looks.
const SILENT: [&str; 22] = [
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
const DEEPEST: usize = 32;

#[derive(Clone, Copy)]
struct Context<'a> {
    /// Where the pictures lie.
    folder: &'a Path,
    /// Markdown takes code as it is, so nothing in it is escaped.
    in_code: bool,
    depth: usize,
}

/// The TeX that is still to be read.
struct Reader<'a> {
    rest: &'a str,
    context: Context<'a>,
}

pub fn to_markdown(tex: &str, folder: &Path) -> String {
    Context {
        folder,
        in_code: false,
        depth: 0,
    }
    .convert(tex)
    .trim()
    .to_owned()
        + "\n"
}

impl Context<'_> {
    fn convert(self, tex: &str) -> String {
        if self.depth > DEEPEST {
            return tex.to_owned();
        }
        let mut reader = Reader {
            rest: tex,
            context: Context {
                depth: self.depth + 1,
                ..self
            },
        };
        let mut markdown = String::new();
        while let Some(piece) = reader.piece() {
            // Indentation and runs of blank lines mean nothing in TeX.
            let is_line_start = markdown.is_empty() || markdown.ends_with('\n');
            if piece == " " && is_line_start && !self.in_code && !markdown.is_empty() {
                continue;
            }
            let ended = markdown.len() - markdown.trim_end_matches('\n').len();
            let breaks = piece.len() - piece.trim_start_matches('\n').len();
            markdown += &piece[breaks.saturating_sub(2_usize.saturating_sub(ended))..];
        }
        markdown
    }

    fn line(self, tex: &str) -> String {
        self.convert(tex)
            .replace("\\\n", " ")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn list(self, body: &str, marker: &str) -> String {
        let item = |tex: &&str| {
            let mut reader = Reader {
                rest: tex,
                context: self,
            };
            let label = reader
                .option()
                .map(|label| self.line(label) + " ")
                .unwrap_or_default();
            let text = self.convert(reader.rest);
            format!(
                "{marker}{label}{}\n",
                text.trim()
                    .replace('\n', &format!("\n{}", " ".repeat(marker.len())))
            )
        };
        block(
            &self
                .split(body, r"\item")
                .iter()
                .skip(1)
                .map(item)
                .collect::<String>(),
        )
    }

    fn table(self, body: &str) -> String {
        let cells = |row| {
            self.split(row, "&")
                .into_iter()
                .map(|cell| self.line(cell).replace('|', r"\|"))
                .collect()
        };
        let mut rows: Vec<Vec<String>> = self.split(body, r"\\").into_iter().map(cells).collect();
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        if let Some(head) = rows.first_mut() {
            // Markdown drops the cells that the first row has no room for.
            head.resize(width, String::new());
            rows.insert(1, vec!["---".to_owned(); width]);
        }
        block(
            &rows
                .iter()
                .map(|row| format!("| {} |\n", row.join(" | ")))
                .collect::<String>(),
        )
    }

    /// At each `mark` that is in no group, environment, maths or comment.
    fn split<'a>(self, tex: &'a str, mark: &str) -> Vec<&'a str> {
        // At this depth a reader passes over what is nested without converting it.
        let mut reader = Reader {
            rest: tex,
            context: Context {
                depth: DEEPEST + 1,
                ..self
            },
        };
        let (mut parts, mut start) = (Vec::new(), 0);
        loop {
            let at = tex.len() - reader.rest.len();
            let is_longer_name =
                |after: &str| mark == r"\item" && after.starts_with(char::is_alphabetic);
            if reader
                .rest
                .strip_prefix(mark)
                .is_some_and(|after| !is_longer_name(after))
            {
                parts.push(&tex[start..at]);
                start = at + mark.len();
                reader.rest = &tex[start..];
            } else if reader.piece().is_none() {
                parts.push(&tex[start..]);
                return parts;
            }
        }
    }

    /// TeX lets a picture's extension be left off.
    fn picture(self, name: &str, caption: &str) -> String {
        let names =
            ["", ".png", ".jpg", ".jpeg", ".pdf"].map(|ending| format!("{}{ending}", name.trim()));
        let name = names
            .iter()
            .find(|name| self.folder.join(name).is_file())
            .unwrap_or(&names[0]);
        format!("![{caption}]({})", name.replace(' ', "%20"))
    }
}

fn block(text: &str) -> String {
    format!("\n\n{}\n\n", text.trim_matches('\n'))
}

fn maths(tex: &str, mark: &str) -> String {
    format!(
        "{mark}{}{mark}",
        tex.split_whitespace().collect::<Vec<_>>().join(" ")
    )
}

fn code(text: &str) -> String {
    if text.contains('`') {
        format!("`` {text} ``")
    } else {
        format!("`{text}`")
    }
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn skip(&mut self, prefix: &str) -> bool {
        self.rest
            .strip_prefix(prefix)
            .inspect(|rest| self.rest = rest)
            .is_some()
    }

    fn until(&mut self, end: &str) -> &'a str {
        let (taken, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    /// Up to the `close` that is not escaped, and that no further `open` claims.
    fn until_matching(&mut self, open: Option<&str>, close: &str) -> &'a str {
        let (mut depth, mut is_escaped) = (0, false);
        for (at, letter) in self.rest.char_indices() {
            let ahead = if is_escaped { "" } else { &self.rest[at..] };
            if ahead.starts_with(close) && depth == 0 {
                return &self.take(at + close.len())[..at];
            }
            depth += i32::from(open.is_some_and(|open| ahead.starts_with(open)))
                - i32::from(ahead.starts_with(close));
            is_escaped = !is_escaped && letter == '\\';
        }
        self.take(self.rest.len())
    }

    fn argument(&mut self) -> &'a str {
        let Some(inside) = self.rest.trim_start().strip_prefix('{') else {
            return "";
        };
        self.rest = inside;
        self.until_matching(Some("{"), "}")
    }

    fn option(&mut self) -> Option<&'a str> {
        self.skip("[").then(|| self.until("]"))
    }

    fn literal(&self, text: &str) -> String {
        if self.context.in_code {
            text.to_owned()
        } else {
            format!("\\{text}")
        }
    }

    fn piece(&mut self) -> Option<String> {
        let context = self.context;
        for (typed, meant) in [("---", "—"), ("``", "\""), ("''", "\"")] {
            if !context.in_code && self.skip(typed) {
                return Some(meant.to_owned());
            }
        }
        Some(match self.take(self.rest.chars().next()?.len_utf8()) {
            "\\" => self.command(),
            "%" => {
                // The line's end goes with it, unless that would close up a blank line.
                self.until("\n");
                if self.rest.starts_with('\n') {
                    "\n"
                } else {
                    ""
                }
                .to_owned()
            }
            "$" if self.skip("$") => maths(self.until_matching(None, "$$"), "$$"),
            "$" => maths(self.until_matching(None, "$"), "$"),
            "{" => context.convert(self.until_matching(Some("{"), "}")),
            "~" | "\t" => " ".to_owned(),
            special @ ("*" | "<" | "`") => self.literal(special),
            letter => letter.to_owned(),
        })
    }

    fn command(&mut self) -> String {
        let context = self.context;
        let letters = self
            .rest
            .bytes()
            .take_while(u8::is_ascii_alphabetic)
            .count();
        let name = self.take(letters.max(self.rest.chars().next().map_or(0, char::len_utf8)));
        let heading = |text: &str| block(&format!("## {text}"));
        match name {
            "(" => maths(self.until(r"\)"), "$"),
            "[" => maths(self.until(r"\]"), "$$"),
            "$" | "_" | "#" | "&" => self.literal(name),
            "%" | "{" | "}" => name.to_owned(),
            "~" | "^" if self.skip("{}") => self.literal(name),
            " " | "," | ";" | "\n" | "quad" => " ".to_owned(),
            "\\" | "newline" => {
                self.option();
                self.rest = self.rest.trim_start_matches([' ', '\t']);
                self.skip("\n");
                if self.rest.trim().is_empty() || self.rest.starts_with('\n') {
                    "\n"
                } else {
                    "\\\n"
                }
                .to_owned()
            }
            "textbackslash" | "textless" | "textgreater" | "textbar" => {
                self.skip("{}");
                self.literal(match name {
                    "textless" => "<",
                    "textgreater" => ">",
                    "textbar" => "|",
                    _ => "\\",
                })
            }
            "dots" | "ldots" => "…".to_owned(),
            "par" => "\n\n".to_owned(),
            "problemname" => block(&format!("# {}", context.line(self.argument()))),
            "section" | "subsection" | "subsubsection" | "paragraph" => {
                self.skip("*");
                heading(&context.line(self.argument()))
            }
            "InputFile" | "OutputFile" => heading(name.trim_end_matches("File")),
            "Note" | "Notes" | "Interaction" | "Scoring" => heading(name),
            // The samples are shown from the tests.
            "Example" | "Examples" => String::new(),
            "emph" | "textit" => format!("*{}*", context.line(self.argument())),
            "textbf" => format!("**{}**", context.line(self.argument())),
            "texttt" | "t" => code(
                &Context {
                    in_code: true,
                    ..context
                }
                .convert(self.argument()),
            ),
            "textsuperscript" => format!("<sup>{}</sup>", context.line(self.argument())),
            "textsubscript" => format!("<sub>{}</sub>", context.line(self.argument())),
            "caption" => block(&context.line(self.argument())),
            "verb" => {
                let mark = self.take(self.rest.chars().next().map_or(0, char::len_utf8));
                code(self.until(mark))
            }
            "url" => format!("<{}>", self.argument()),
            "href" => {
                let address = self.argument();
                format!("[{}]({address})", context.line(self.argument()))
            }
            "includegraphics" => {
                self.option();
                context.picture(self.argument(), "")
            }
            "illustration" => {
                let (_width, file, caption) = (
                    self.argument(),
                    self.argument(),
                    context.line(self.argument()),
                );
                block(&context.picture(file, &caption))
            }
            "label" | "vspace" | "hspace" | "cline" => {
                self.skip("*");
                self.argument();
                String::new()
            }
            "begin" => self.environment(),
            _ if SILENT.contains(&name) => String::new(),
            _ => {
                let mut written = format!("\\{name}");
                while self.rest.starts_with('{') {
                    written += &format!("{{{}}}", context.convert(self.argument()));
                }
                written
            }
        }
    }

    fn environment(&mut self) -> String {
        let (context, name) = (self.context, self.argument());
        let (begin, end) = (format!(r"\begin{{{name}}}"), format!(r"\end{{{name}}}"));
        if matches!(name, "verbatim" | "lstlisting") {
            self.option();
            let text = self
                .until(&end)
                .trim_end_matches([' ', '\t'])
                .trim_matches('\n');
            let fence = if text.contains("```") { "~~~~" } else { "```" };
            return block(&format!("{fence}\n{text}\n{fence}"));
        }
        let mut body = Reader {
            rest: self.until_matching(Some(&begin), &end),
            context,
        };
        match name.trim_end_matches('*') {
            _ if context.depth > DEEPEST || name.starts_with("example") => String::new(),
            "itemize" | "description" => context.list(body.rest, "- "),
            "enumerate" => context.list(body.rest, "1. "),
            "tabular" => {
                let _layout = (body.option(), body.argument());
                context.table(body.rest)
            }
            "equation" | "displaymath" => block(&maths(body.rest, "$$")),
            "align" | "gather" => block(&maths(
                &format!(r"\begin{{aligned}} {} \end{{aligned}}", body.rest),
                "$$",
            )),
            "quote" => block(&format!(
                "> {}",
                context.convert(body.rest).trim().replace('\n', "\n> ")
            )),
            "center" | "figure" | "table" | "flushleft" => {
                body.option();
                block(context.convert(body.rest).trim())
            }
            "Input" | "Output" | "Interaction" => block(&format!(
                "## {name}\n\n{}",
                context.convert(body.rest).trim()
            )),
            "problem" => {
                let title = context.line(body.argument());
                while body.rest.starts_with('{') {
                    body.argument();
                }
                block(&format!(
                    "# {title}\n\n{}",
                    context.convert(body.rest).trim()
                ))
            }
            _ => format!("{begin}{}{end}", context.convert(body.rest)),
        }
    }
}

#[cfg(test)]
mod tests {
    fn markdown(tex: &str) -> String {
        super::to_markdown(tex, "".as_ref())
    }

    #[test]
    fn tex_reads_as_markdown() {
        let text = markdown(
            "\\problemname{Sum} % draft\n  Add \\emph{two}~numbers $a \\le b$.\n\\section*{Input}",
        );
        assert_eq!(text, "# Sum\n\nAdd *two* numbers $a \\le b$.\n\n## Input\n");
        let polygon = "\\begin{problem}{A}{in}{out}{1 second}\nSee $f''(x)~$, \\t{a\\_*}, \\foo{b}.\n\\InputFile\n\\(n\\)\n\
                       \\Examples\n\\begin{example}\n\\exmp{1}{2}%\n\\end{example}\n\\Note\nNone.\n\\end{problem}";
        assert_eq!(
            markdown(polygon),
            "# A\n\nSee $f''(x)~$, `a_*`, \\foo{b}.\n\n## Input\n\n$n$\n\n## Note\n\nNone.\n"
        );
    }

    #[test]
    fn deep_or_unfinished_tex_is_no_crash() {
        for start in [
            "{",
            r"\begin{itemize}\item ",
            r"\begin{tabular}{l}é&",
            r"\textbf{",
            r"\verb",
            "$",
            "\\",
        ] {
            markdown(&start.repeat(301));
        }
    }
}
