//! An ICPC package's statement, which must be in TeX, with its pictures and attachments.

use judge_model::error::Result;
use judge_model::handout::markup::{self, local_path};
use judge_model::package::ProblemPackage;
use judge_model::submission::extension;
use pulldown_cmark::{Event, Tag};

use super::tex;
use crate::package_writing::{FileTree, StatementCopy};

const TEX_PICTURE_EXTENSIONS: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];
const BREAKS_TEX_FILE_NAME: [char; 5] = ['%', '#', '{', '}', '\\'];

pub fn add(tree: &mut FileTree, package: &ProblemPackage, notes: &mut Vec<String>) -> Result<()> {
    let statement = StatementCopy::read_for_students(package)?;
    for link in &statement.left_out {
        notes.push(link.note());
    }
    let events = markup::events(statement.markdown.as_deref().unwrap_or_default());
    let shown = shown_files(&events);
    let mut pictures = Vec::new();
    for (name, bytes) in &statement.files {
        if shown.contains(name) && tex_can_show(name) {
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
    let title = tex::escape(&package.problem.title);
    let body = tex::from_markdown(events, &pictures);
    tree.add(
        "problem_statement/problem.en.tex",
        format!("\\problemname{{{title}}}\n{body}"),
    );
    Ok(())
}

/// The files that the statement shows as pictures.
fn shown_files(events: &[Event<'_>]) -> Vec<String> {
    let mut paths = Vec::new();
    for event in events {
        if let Event::Start(Tag::Image { dest_url, .. }) = event {
            paths.extend(local_path(dest_url));
        }
    }
    paths
}

fn tex_can_show(picture: &str) -> bool {
    TEX_PICTURE_EXTENSIONS.contains(&extension(picture).as_str())
        && !picture.contains(BREAKS_TEX_FILE_NAME)
}
