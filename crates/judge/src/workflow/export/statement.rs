//! A statement as Markdown, whatever it was written in, with the pictures that it shows.

use std::path::{Component, Path};

use pulldown_cmark::{Event, Parser, Tag};

use crate::course::statement;
use crate::model::error::{FileContext, Result};
use crate::model::problem::Problem;
use crate::model::submission::extension;

const PICTURES: [&str; 6] = ["png", "jpg", "jpeg", "gif", "svg", "webp"];

#[derive(Default)]
pub struct Statement {
    pub markdown: Option<String>,
    /// What it shows or links to, by the path that it uses.
    pub files: Vec<(String, Vec<u8>)>,
    /// The original's extension, unless that is Markdown.
    pub converted_from: Option<String>,
}

pub fn read(problem: &Problem) -> Result<Statement> {
    let Some(path) = &problem.statement else { return Ok(Statement::default()) };
    let kind = extension(&path.to_string_lossy());
    let mut files = Vec::new();
    let markdown = match kind.as_str() {
        "md" | "tex" | "txt" => statement::read(path)?,
        _ => {
            files.push((format!("original.{kind}"), std::fs::read(path).reading(path)?));
            format!("# {}\n\nThe statement is in [original.{kind}](original.{kind}).\n", problem.title)
        }
    };
    let folder = path.parent().unwrap_or(&problem.dir);
    let top = problem.dir.canonicalize().reading(&problem.dir)?;
    for event in Parser::new(&markdown) {
        let Event::Start(Tag::Image { dest_url, .. }) = event else { continue };
        let name = dest_url.trim_start_matches("./");
        let is_below = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let real = folder.join(name).canonicalize().ok().filter(|real| real.starts_with(&top) && real.is_file());
        if let Some(real) = real.filter(|_| is_below && PICTURES.contains(&extension(name).as_str())) {
            files.push((name.to_owned(), std::fs::read(&real).reading(&real)?));
        }
    }
    Ok(Statement { markdown: Some(markdown), files, converted_from: Some(kind).filter(|kind| kind != "md") })
}
