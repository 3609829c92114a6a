//! Finds the names by which a student's sources ask for other files.

use std::collections::{HashMap, HashSet};

use judge_model::submission::{SourceFile, extension, file_name, folder, stem, with_extension_of};

use super::copies::NumberedName;

/// No file's name is longer.
const LONGEST_NAME: usize = 255;

#[derive(Default)]
pub struct NamesInSources {
    /// The parts of whatever stands between two quotes, split where a path would be.
    quoted: HashSet<String>,
    by_lower_case: HashMap<String, String>,
    /// A name such as `{page}.md` or `*.md` may stand for any file of its kind, and one page may lead to another.
    extensions: HashSet<String>,
}

impl NamesInSources {
    pub fn new(sources: &[&SourceFile]) -> Self {
        let mut names = Self::default();
        for source in sources {
            let text = source.text();
            let pieces = text.split(['"', '\'', '`', '/', '\\']);
            let pieces = pieces.filter(|piece| (1..=LONGEST_NAME).contains(&piece.len()));
            names.quoted.extend(pieces.map(String::from));
            for line in text.lines() {
                let embedded = line.strip_prefix("//go:embed ").unwrap_or_default();
                names
                    .quoted
                    .extend(embedded.split([' ', '/']).map(String::from));
            }
        }
        names.quoted.remove("");
        names.extensions = names.quoted.iter().map(|name| extension(name)).collect();
        names.extensions.remove("");
        let mut spellings: Vec<&String> = names.quoted.iter().collect();
        spellings.sort();
        names.by_lower_case = spellings
            .into_iter()
            .map(|name| (name.to_lowercase(), name.clone()))
            .collect();
        names
    }

    pub fn quotes(&self, name: &str) -> bool {
        self.quoted.contains(name)
    }

    /// Whether they could come upon this file without spelling out its name: they name its folder or its kind.
    pub fn may_reach(&self, path: &str) -> bool {
        self.quotes_folder(folder(path)) || self.extensions.contains(&extension(path))
    }

    /// `path` ends in `/`.
    pub fn quotes_folder(&self, path: &str) -> bool {
        self.quotes(file_name(path.trim_end_matches('/')))
    }

    /// The path under which the sources ask for this file, if they do. Windows takes no notice of letter case, and a
    /// site or a browser may have put a number on the name.
    pub fn path_meant_by(&self, path: &str, all_paths: &HashSet<String>) -> Option<String> {
        if self.quotes(file_name(path)) {
            return Some(path.to_owned());
        }
        let plain = numbered_name(path).map(|copy| with_extension_of(copy.name, path));
        let mut spellings = [Some(file_name(path).to_owned()), plain]
            .into_iter()
            .flatten();
        let name = spellings.find_map(|name| self.by_lower_case.get(&name.to_lowercase()))?;
        let meant = format!("{}{name}", folder(path));
        (name.contains('.') && !all_paths.contains(&meant)).then_some(meant)
    }

    /// The number on a copy of a file that the sources ask for. It is 0 for any other file.
    pub fn copy_number(&self, path: &str, all_paths: &HashSet<String>) -> u32 {
        match numbered_name(path) {
            Some(copy) if self.path_meant_by(path, all_paths).is_some() => copy.number,
            _ => 0,
        }
    }
}

fn numbered_name(path: &str) -> Option<NumberedName<'_>> {
    NumberedName::with_brackets(stem(path)).or(NumberedName::with_dash(stem(path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_without_an_extension_gains_no_dot() {
        let source = SourceFile::new("main.py", b"print('Words.')".to_vec());
        let names = NamesInSources::new(&[&source]);
        assert_eq!(names.path_meant_by("words (1)", &HashSet::new()), None);
    }
}
