//! A statement as Markdown, whatever it was written in, with the files that it shows or links to.

use std::path::{Component, Path, PathBuf};

use pulldown_cmark::{Event, LinkType, Tag};

use super::native::ROLES;
use super::programs::program_paths;
use judge_course::{read_text, statement};
use judge_model::error::{FileContext, Result};
use judge_model::handout::markup::{self, is_picture, local_path, without_comments};
use judge_model::names::is_junk;
use judge_model::package::ProblemPackage;
use judge_model::submission::{extension, stem};

const PRIVATE_FOLDERS: [&str; 4] = ["tests", "data/secret", "solutions", "submissions"];
/// Beside a native statement, these would be read as part of the problem.
const RESERVED: [&str; 6] = [
    "tests",
    "solutions",
    "include",
    "problem.toml",
    "statement.md",
    "statement.html",
];

#[derive(Default)]
pub struct Statement {
    /// With the teacher's comments.
    pub markdown: Option<String>,
    /// What it shows or links to, by the path that it uses.
    pub files: Vec<(String, Vec<u8>)>,
    /// The others, each with the reason.
    left_out: Vec<(String, &'static str)>,
    /// The original's extension, unless that is Markdown.
    pub converted_from: Option<String>,
}

impl Statement {
    pub fn for_students(self) -> Self {
        Self {
            markdown: self.markdown.as_deref().map(without_comments),
            ..self
        }
    }

    /// `is_there` tells which files the result has anyway, such as samples.
    pub fn notes(&self, is_there: impl Fn(&str) -> bool) -> Vec<String> {
        let absent = self.left_out.iter().filter(|(name, _)| !is_there(name));
        absent
            .map(|(name, why)| format!("left out {name}, which the statement refers to: {why}"))
            .collect()
    }
}

pub fn read(package: &ProblemPackage) -> Result<Statement> {
    let Some(path) = &package.statement else {
        return Ok(Statement::default());
    };
    let kind = extension(&path.to_string_lossy());
    let mut read = Statement {
        converted_from: Some(kind.clone()).filter(|kind| kind != "md"),
        ..Statement::default()
    };
    if matches!(kind.as_str(), "pdf" | "html") {
        let bytes = match kind.as_str() {
            "html" => without_html_comments(&read_text(path)?).into_bytes(),
            _ => std::fs::read(path).reading(path)?,
        };
        read.files.push((format!("original.{kind}"), bytes));
        read.markdown = Some(format!(
            "# {}\n\nThe statement is in [original.{kind}](original.{kind}).\n",
            package.problem.title
        ));
        return Ok(read);
    }
    let markdown = statement::read(path)?;
    let mut seen = Vec::new();
    for event in markup::events(&without_comments(&markdown)) {
        let name = match event {
            Event::Start(Tag::Link {
                link_type: LinkType::Email,
                ..
            }) => None,
            Event::Start(Tag::Image { dest_url, .. }) if markup::is_on_the_web(&dest_url) => {
                read.left_out.push((
                    dest_url.into_string(),
                    "a picture on the web is not fetched",
                ));
                None
            }
            Event::Start(Tag::Image { dest_url, .. } | Tag::Link { dest_url, .. }) => {
                local_path(&dest_url)
            }
            _ => None,
        };
        let Some(name) = name.filter(|name| !seen.contains(name)) else {
            continue;
        };
        seen.push(name.clone());
        match locate(package, path.parent().unwrap_or(&package.dir), &name) {
            Ok(real) => read
                .files
                .push((name, std::fs::read(&real).reading(&real)?)),
            Err(why) => read.left_out.push((name, why)),
        }
    }
    Ok(Statement {
        markdown: Some(markdown),
        ..read
    })
}

fn without_html_comments(html: &str) -> String {
    let mut pieces = html.split("<!--");
    let first = pieces.next().unwrap_or_default();
    [first]
        .into_iter()
        .chain(pieces.filter_map(|piece| Some(piece.split_once("-->")?.1)))
        .collect()
}

/// The error says why the file is not copied.
fn locate(package: &ProblemPackage, folder: &Path, name: &str) -> Result<PathBuf, &'static str> {
    const OUTSIDE: &str = "it lies outside the statement's folder";
    if !Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(_)))
    {
        return Err(OUTSIDE);
    }
    let real = folder
        .join(name)
        .canonicalize()
        .map_err(|_| "there is no such file")?;
    let is_in = |top: &Path| top.canonicalize().is_ok_and(|top| real.starts_with(top));
    let top_name = name.split('/').next().unwrap_or(name).to_lowercase();
    let illustrates_sample = is_picture(name) && is_in(&package.dir.join("tests/sample"));
    let hidden = package.problem.tests.iter().filter(|test| !test.sample);
    let mut private = (hidden
        .flat_map(|test| [test.input.clone()].into_iter().chain(test.answer.clone())))
    .chain(program_paths(package))
    .chain(PRIVATE_FOLDERS.map(|private| package.dir.join(private)));
    if !is_in(&package.dir) {
        Err(OUTSIDE)
    } else if !real.is_file() {
        Err("it is no plain file")
    } else if illustrates_sample {
        Ok(real)
    } else if private.any(|path| is_in(&path))
        || (stem(&top_name) == "solution" && !is_picture(name))
    {
        Err("a link never gives out tests, solutions or helpers")
    } else if RESERVED.contains(&top_name.as_str()) || ROLES.contains(&stem(&top_name)) {
        Err("its name has a meaning of its own in a problem")
    } else if name.split('/').any(is_junk) {
        Err("it is a hidden file or a backup")
    } else {
        Ok(real)
    }
}
