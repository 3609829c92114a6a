//! A statement as Markdown, whatever it was written in.

use std::path::Path;

use regex_lite::Regex;

use crate::model::error::Result;
use crate::model::submission::extension;

/// Enough of the TeX in contest statements to read them by. Maths stays as it is.
const TEX_TO_MARKDOWN: [(&str, &str); 19] = [
    (r"(?m)(^|[^\\])%.*$", "$1"),
    (r"(?m)^[ \t]+", ""),
    (r"(?s)\\Examples?\b.*?\\end\{example\w*\}", ""),
    (r"\\problemname\{([^}]*)\}", "# $1\n"),
    (r"\\begin\{problem\}\{([^}]*)\}(?:\{[^}]*\})*", "# $1\n"),
    (r"\\(?:sub)*section\*?\{([^}]*)\}", "\n## $1\n"),
    (r"\\(Input|Output)File\b", "\n## $1\n"),
    (r"\\(Note|Interaction|Scoring)s?\b", "\n## $1\n"),
    (r"\\begin\{(Input|Output|Interaction)\}", "\n## $1\n"),
    (r"\\(?:emph|textit)\{([^{}]*)\}", "*$1*"),
    (r"\\textbf\{([^{}]*)\}", "**$1**"),
    (r"``|''", "\""),
    (r"\\(?:texttt|t)\{([^{}]*)\}", "`$1`"),
    (r"\\item\s*", "\n- "),
    (r"\\(?:includegraphics|illustration|label|vspace|noindent|centering)\b(?:\[[^\]]*\])?(?:\{[^{}]*\})*", ""),
    (r"\\(?:begin|end)\{(?:itemize|enumerate|center|figure|problem|Input|Output|Interaction)\}(?:\[[^\]]*\])?", "\n"),
    (r"~", " "),
    (r"---", "—"),
    (r"\\%", "%"),
];

pub fn read(path: &Path) -> Result<String> {
    match extension(&path.to_string_lossy()).as_str() {
        "pdf" | "html" => Ok(format!("The statement is in `{}`.\n", path.display())),
        "tex" => Ok(from_tex(&super::read_text(path)?)),
        _ => super::read_text(path),
    }
}

fn from_tex(tex: &str) -> String {
    TEX_TO_MARKDOWN.iter().fold(tex.to_owned(), |text, (pattern, replacement)| {
        Regex::new(pattern).expect("a test applies every pattern").replace_all(&text, *replacement).into_owned()
    })
}

pub fn title(path: &Path) -> Option<String> {
    let text = super::read_text(path).ok()?;
    let named = text.split_once("\\problemname{").and_then(|(_, rest)| rest.split('}').next());
    let title = named.or_else(|| text.trim_start().lines().next()?.strip_prefix("# "))?.trim();
    (!title.is_empty()).then(|| title.to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn tex_reads_as_markdown() {
        let markdown =
            super::from_tex("\\problemname{Sum} % draft\n  Add \\emph{two}~numbers $a \\le b$.\n\\section*{Input}");
        assert_eq!(
            markdown.split_whitespace().collect::<Vec<_>>().join(" "),
            "# Sum Add *two* numbers $a \\le b$. ## Input"
        );
    }
}
