//! A statement as Markdown, whatever it was written in, with the files that it shows or links to.

mod linked_files;

use std::fs;
use std::path::Path;

use judge_course::read_text;
use judge_model::error::{FileContext, Result};
use judge_model::handout::markup::{self, local_path, without_comments};
use judge_model::package::ProblemPackage;
use judge_model::submission::extension;
use pulldown_cmark::{Event, LinkType, Tag};

pub use self::linked_files::is_private;
use self::linked_files::{LeftOutLink, LinkRefusal};

#[derive(Default)]
pub struct StatementCopy {
    /// Nothing if the problem has no statement.
    pub markdown: Option<String>,
    /// The contents of what it shows or links to, by the path that it uses.
    pub files: Vec<(String, Vec<u8>)>,
    /// What it shows or links to, but is not copied.
    pub left_out: Vec<LeftOutLink>,
    /// The original's extension, unless that was Markdown.
    pub converted_from: Option<String>,
}

impl StatementCopy {
    /// Reads the statement with the teacher's comments left in.
    pub fn read(package: &ProblemPackage) -> Result<Self> {
        let mut copy = Self::default();
        let Some(path) = &package.statement else {
            return Ok(copy);
        };
        let title = &package.problem.title;
        let extension = extension(&path.to_string_lossy());
        match extension.as_str() {
            "pdf" => copy.link_to_original(title, "original.pdf", fs::read(path).reading(path)?),
            "html" => {
                let html = without_html_comments(&read_text(path)?);
                copy.link_to_original(title, "original.html", html.into_bytes());
            }
            _ => {
                let markdown = judge_course::statement::read(path)?;
                let folder = path.parent().unwrap_or(&package.dir);
                copy.add_linked_files(package, folder, &markdown)?;
                copy.markdown = Some(markdown);
            }
        }
        if extension != "md" {
            copy.converted_from = Some(extension);
        }
        Ok(copy)
    }

    /// Reads the statement without the teacher's comments.
    pub fn read_for_students(package: &ProblemPackage) -> Result<Self> {
        let mut copy = Self::read(package)?;
        copy.markdown = copy.markdown.as_deref().map(without_comments);
        Ok(copy)
    }

    /// For a statement that cannot be turned into Markdown.
    fn link_to_original(&mut self, title: &str, name: &str, contents: Vec<u8>) {
        self.markdown = Some(format!(
            "# {title}\n\nThe statement is in [{name}]({name}).\n"
        ));
        self.files.push((name.to_owned(), contents));
    }

    /// Adds each file that the Markdown shows or links to, or notes why it is left out. Links start from `folder`, and
    /// those in comments do not count.
    fn add_linked_files(
        &mut self,
        package: &ProblemPackage,
        folder: &Path,
        markdown: &str,
    ) -> Result<()> {
        let mut seen = Vec::new();
        for event in markup::events(&without_comments(markdown)) {
            if let Event::Start(Tag::Image { dest_url, .. }) = &event
                && markup::is_on_the_web(dest_url)
            {
                self.leave_out(dest_url.to_string(), LinkRefusal::OnTheWeb);
                continue;
            }
            let Some(name) = linked_path(&event) else {
                continue;
            };
            if seen.contains(&name) {
                continue;
            }
            seen.push(name.clone());
            match linked_files::find(package, folder, &name) {
                Ok(real) => self.files.push((name, fs::read(&real).reading(&real)?)),
                Err(reason) => self.leave_out(name, reason),
            }
        }
        Ok(())
    }

    fn leave_out(&mut self, address: String, reason: LinkRefusal) {
        self.left_out.push(LeftOutLink { address, reason });
    }
}

/// The path of a file, if this event starts a picture of it or a link to it.
fn linked_path(event: &Event<'_>) -> Option<String> {
    match event {
        Event::Start(Tag::Link {
            link_type: LinkType::Email,
            ..
        }) => None,
        Event::Start(Tag::Image { dest_url, .. } | Tag::Link { dest_url, .. }) => {
            local_path(dest_url)
        }
        _ => None,
    }
}

fn without_html_comments(html: &str) -> String {
    let mut pieces = html.split("<!--");
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        if let Some((_comment, after)) = piece.split_once("-->") {
            kept.push_str(after);
        }
    }
    kept
}
