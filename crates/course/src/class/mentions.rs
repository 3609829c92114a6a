//! Which of a student's files speak of which, in any language. A guess that is too wide only adds a spare file.

use std::collections::HashMap;

use judge_language::{Imports, LanguageFamily};
use judge_model::submission::{SourceFile, extension, file_name, folder, stem};

pub struct Mentions<'a> {
    /// By path: its extension, and the headers that it includes.
    facts: HashMap<&'a str, (String, Imports<'a>)>,
}

impl<'a> Mentions<'a> {
    pub fn among(files: &'a [SourceFile]) -> Self {
        let facts = |file: &'a SourceFile| {
            let includes = Imports::new(
                LanguageFamily::C,
                &file.path,
                &String::from_utf8_lossy(&file.bytes),
            );
            (file.path.as_str(), (extension(&file.path), includes))
        };
        Self {
            facts: files.iter().map(facts).collect(),
        }
    }

    /// Whether `by` names `file`, as an import, a header or a class; or `file` implements the header `by`.
    pub fn links(&self, by: &SourceFile, file: &SourceFile) -> bool {
        let ((their_kind, their_includes), (kind, includes)) =
            (&self.facts[&*by.path], &self.facts[&*file.path]);
        match (kind.as_str(), their_kind.as_str()) {
            _ if by.path == file.path => false,
            ("mod", theirs) => theirs == "go",
            ("h" | "hpp", _) => their_includes.include(&file.path),
            ("go", "go") => {
                let package = file_name(folder(&file.path).trim_end_matches('/'));
                folder(&file.path) == folder(&by.path) && by.mentions(stem(&file.path))
                    || by.mentions(&format!("{package}\""))
            }
            _ => by.mentions(stem(&file.path)) || includes.include(&by.path),
        }
    }

    pub fn any<'b>(&self, by: impl IntoIterator<Item = &'b SourceFile>, file: &SourceFile) -> bool {
        by.into_iter().any(|by| self.links(by, file))
    }
}
