//! Which of a student's files use which, in any language. A guess that is too wide only adds a spare file.

use std::collections::HashMap;

use judge_language::{Imports, LanguageFamily};
use judge_model::submission::{SourceFile, extension, file_name, folder, stem};

pub struct Mentions<'a> {
    by_path: HashMap<&'a str, FileOutline<'a>>,
}

/// What is worked out once for each file, since every file is held against every other.
struct FileOutline<'a> {
    extension: String,
    /// Its `#include` lines.
    includes: Imports<'a>,
}

impl<'a> Mentions<'a> {
    pub fn among(files: &'a [SourceFile]) -> Self {
        let mut by_path = HashMap::new();
        for file in files {
            let outline = FileOutline {
                extension: extension(&file.path),
                includes: Imports::new(LanguageFamily::C, &file.path, &file.text()),
            };
            by_path.insert(file.path.as_str(), outline);
        }
        Self { by_path }
    }

    /// Whether `user` names `file`, as an import, a header or a class. A header also uses the file that implements it.
    pub fn uses(&self, user: &SourceFile, file: &SourceFile) -> bool {
        if user.path == file.path {
            return false;
        }
        let user_outline = &self.by_path[user.path.as_str()];
        let file_outline = &self.by_path[file.path.as_str()];
        let user_is_go = user_outline.extension == "go";
        match file_outline.extension.as_str() {
            // Every Go file needs `go.mod`.
            "mod" => user_is_go,
            "go" if user_is_go => uses_go_file(user, file),
            "h" | "hpp" => user_outline.includes.contains(&file.path),
            _ => user.mentions(stem(&file.path)) || file_outline.includes.contains(&user.path),
        }
    }
}

/// Whether `user` names `file` in its own folder, or imports the file's folder. Go imports whole folders, by a quoted
/// path that ends in the folder's name.
fn uses_go_file(user: &SourceFile, file: &SourceFile) -> bool {
    if folder(&file.path) == folder(&user.path) && user.mentions(stem(&file.path)) {
        return true;
    }
    let package = file_name(folder(&file.path).trim_end_matches('/'));
    user.mentions(&format!("{package}\""))
}
