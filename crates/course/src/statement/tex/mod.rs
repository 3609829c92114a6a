//! Enough of the TeX in contest statements to read them as Markdown. Maths, and commands that we do not know, stay.

mod commands;
mod converter;
mod cursor;
mod environments;
mod markdown;

use std::path::Path;

use self::converter::TexConverter;

pub(super) fn to_markdown(tex: &str, picture_folder: &Path) -> String {
    let markdown = TexConverter::new(picture_folder).convert(tex);
    format!("{}\n", markdown.trim())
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
