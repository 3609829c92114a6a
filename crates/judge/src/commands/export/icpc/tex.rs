//! A statement in TeX, which is all that the legacy ICPC format takes.

use pulldown_cmark::{Event, HeadingLevel, LinkType, Tag, TagEnd};

use crate::commands::export::statement;
use crate::commands::export::tree::Tree;
use judge_model::error::Result;
use judge_model::handout::markup::{self, local_path};
use judge_model::package::ProblemPackage;
use judge_model::submission::extension;

pub fn add_statement(
    tree: &mut Tree,
    package: &ProblemPackage,
    notes: &mut Vec<String>,
) -> Result<()> {
    let statement = statement::read(package)?.for_students();
    notes.extend(statement.notes(|_| false));
    let events = markup::events(statement.markdown.as_deref().unwrap_or_default());
    let mut pictures = Vec::new();
    for (name, bytes) in &statement.files {
        let shows_it = |event: &Event<'_>| match event {
            Event::Start(Tag::Image { dest_url, .. }) => {
                local_path(dest_url).as_ref() == Some(name)
            }
            _ => false,
        };
        if events.iter().any(shows_it) && can_be_set(name) {
            tree.add(format!("problem_statement/{name}"), bytes.clone());
            pictures.push(name.as_str());
        } else {
            // The format allows no folders there.
            let attachment = format!("attachments/{}", name.replace('/', "-"));
            notes.push(format!(
                "TeX cannot show {name} or link to it, so it is in the package as {attachment}"
            ));
            tree.add(attachment, bytes.clone());
        }
    }
    let body = from_markdown(events, &pictures);
    tree.add(
        "problem_statement/problem.en.tex",
        format!(
            "\\problemname{{{}}}\n{body}",
            escape(&package.problem.title)
        ),
    );
    Ok(())
}

fn can_be_set(picture: &str) -> bool {
    ["png", "jpg", "jpeg", "pdf"].contains(&extension(picture).as_str())
        && !picture.contains(['%', '#', '{', '}', '\\'])
}

fn escape(text: &str) -> String {
    let escaped = |letter| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '~' | '^' => format!("\\{letter}{{}}"),
        '\\' => "\\textbackslash{}".to_owned(),
        // TeX's usual fonts have other signs in these places.
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escaped).collect()
}

/// `pictures` are those that lie beside the TeX.
fn from_markdown(events: Vec<Event<'_>>, pictures: &[&str]) -> String {
    let (mut tex, mut in_code, mut in_table, mut addresses) =
        (String::new(), false, false, Vec::new());
    let mut events = events.into_iter();
    while let Some(event) = events.next() {
        let piece = match event {
            Event::Start(Tag::Heading {
                level: HeadingLevel::H1,
                ..
            }) if tex.is_empty() => {
                events.find(|event| matches!(event, Event::End(TagEnd::Heading(_))));
                "\n"
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                events.find(|event| matches!(event, Event::End(TagEnd::Image)));
                &match local_path(&dest_url).filter(|path| pictures.contains(&path.as_str())) {
                    Some(path) => format!("\\includegraphics[width=0.6\\textwidth]{{{path}}}"),
                    None => format!("{{}}[picture: {}]", escape(&dest_url)),
                }
            }
            Event::Start(Tag::Link {
                link_type,
                dest_url,
                ..
            }) => {
                let is_own_text = matches!(link_type, LinkType::Autolink | LinkType::Email);
                addresses.push((!is_own_text && !dest_url.starts_with('#')).then_some(dest_url));
                ""
            }
            Event::End(TagEnd::Link) => {
                let address = addresses.pop().flatten();
                &address
                    .map(|address| format!(" (\\texttt{{{}}})", escape(&address)))
                    .unwrap_or_default()
            }
            Event::Start(Tag::Superscript) => "\\textsuperscript{",
            Event::Start(Tag::Subscript) => "\\textsubscript{",
            // Striking out needs a package, and without any mark the text would seem to hold.
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => &escape("~~"),
            Event::Start(Tag::BlockQuote(_)) => "\\begin{quote}\n",
            Event::End(TagEnd::BlockQuote(_)) => "\\end{quote}\n\n",
            Event::Start(Tag::Heading { .. }) => "\\section*{",
            Event::Start(Tag::Emphasis) => "\\emph{",
            Event::Start(Tag::Strong) => "\\textbf{",
            Event::Start(Tag::List(None)) => "\\begin{itemize}\n",
            Event::Start(Tag::List(Some(_))) => "\\begin{enumerate}\n",
            Event::Start(Tag::Item) => "\\item{} ",
            Event::Start(Tag::Table(columns)) => {
                in_table = true;
                &format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len()))
            }
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                in_code = !in_code;
                if in_code {
                    "\\begin{verbatim}\n"
                } else {
                    "\\end{verbatim}\n\n"
                }
            }
            Event::End(TagEnd::Heading(_)) => "}\n\n",
            Event::End(
                TagEnd::Emphasis | TagEnd::Strong | TagEnd::Superscript | TagEnd::Subscript,
            ) => "}",
            Event::End(TagEnd::List(false)) => "\\end{itemize}\n\n",
            Event::End(TagEnd::List(true)) => "\\end{enumerate}\n\n",
            Event::End(TagEnd::TableCell) => " & ",
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                tex.truncate(tex.strip_suffix("& ").map_or(tex.len(), str::len));
                "\\\\\n"
            }
            Event::End(TagEnd::Table) => {
                in_table = false;
                "\\end{tabular}\n\n"
            }
            Event::End(TagEnd::Paragraph) => "\n\n",
            Event::End(TagEnd::Item) | Event::SoftBreak => "\n",
            Event::HardBreak if in_table => " ",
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
