//! A statement in TeX, which is all that the legacy ICPC format takes.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::model::error::Result;
use crate::model::problem::Problem;
use crate::workflow::export::statement;
use crate::workflow::export::tree::Tree;

pub fn add_statement(tree: &mut Tree, problem: &Problem) -> Result<()> {
    let statement = statement::read(problem)?;
    let body = from_markdown(statement.markdown.as_deref().unwrap_or_default());
    statement.files.into_iter().for_each(|(name, bytes)| tree.add(format!("problem_statement/{name}"), bytes));
    tree.add("problem_statement/problem.en.tex", format!("\\problemname{{{}}}\n{body}", escape(&problem.title)));
    Ok(())
}

fn escape(text: &str) -> String {
    let escaped = |letter| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '~' | '^' => format!("\\{letter}{{}}"),
        '\\' => "\\textbackslash{}".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escaped).collect()
}

fn from_markdown(markdown: &str) -> String {
    let (mut tex, mut in_code) = (String::new(), false);
    let mut events = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH);
    while let Some(event) = events.next() {
        let piece = match event {
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) if tex.is_empty() => {
                events.find(|event| matches!(event, Event::End(TagEnd::Heading(_))));
                "\n"
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                events.find(|event| matches!(event, Event::End(TagEnd::Image)));
                &format!("\\includegraphics[width=0.6\\textwidth]{{{dest_url}}}")
            }
            Event::Start(Tag::Heading { .. }) => "\\section*{",
            Event::Start(Tag::Emphasis) => "\\emph{",
            Event::Start(Tag::Strong) => "\\textbf{",
            Event::Start(Tag::List(None)) => "\\begin{itemize}\n",
            Event::Start(Tag::List(Some(_))) => "\\begin{enumerate}\n",
            Event::Start(Tag::Item) => "\\item{} ",
            Event::Start(Tag::Table(columns)) => &format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len())),
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                in_code = !in_code;
                if in_code { "\\begin{verbatim}\n" } else { "\\end{verbatim}\n\n" }
            }
            Event::End(TagEnd::Heading(_)) => "}\n\n",
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => "}",
            Event::End(TagEnd::List(false)) => "\\end{itemize}\n\n",
            Event::End(TagEnd::List(true)) => "\\end{enumerate}\n\n",
            Event::End(TagEnd::TableCell) => " & ",
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                tex.truncate(tex.strip_suffix("& ").map_or(tex.len(), str::len));
                "\\\\\n"
            }
            Event::End(TagEnd::Table) => "\\end{tabular}\n\n",
            Event::End(TagEnd::Paragraph) => "\n\n",
            Event::End(TagEnd::Item) | Event::SoftBreak => "\n",
            Event::HardBreak => "\\\\\n",
            Event::Text(text) if in_code => &text.into_string(),
            Event::Text(text) => &escape(&text),
            Event::Code(code) => &format!("\\texttt{{{}}}", escape(&code)),
            Event::InlineMath(maths) => &format!("${maths}$"),
            Event::DisplayMath(maths) => &format!("\\[{maths}\\]"),
            _ => "",
        };
        tex += piece;
    }
    tex
}
