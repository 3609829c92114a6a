//! A source file as its compiler is to read it: with LF line endings, no byte order mark, and as a rule in UTF-8.

use std::collections::BTreeSet;

use encoding_rs::{Encoding, UTF_8, X_USER_DEFINED};
use judge_model::encoding::{UTF8_BYTE_ORDER_MARK, decode, decode_as};
use judge_model::hand_in::SourceEncoding;
use judge_model::repair::Repair;
use judge_model::submission::SourceFile;

use super::{BuildSources, Project, c_repairs, delphi_project, rust_library};
use crate::LanguageFamily;
use crate::fallbacks::Change;
use crate::notebook::{CellStarts, NotebookCode};
use crate::syntax::ScannedSource;

/// Old DOS editors end a file with this.
const END_OF_FILE_MARK: char = '\x1a';
/// Python looks no further for a `# coding:` comment.
const CODING_COMMENT_LINES: usize = 2;

/// Python's `# coding: name`.
struct CodingComment {
    line_index: usize,
    /// Nothing if the name is unknown.
    encoding: Option<SourceEncoding>,
}

pub struct SourceText {
    pub text: String,
    /// What it is written back in. `X_USER_DEFINED` gives each byte a letter of its own, and so keeps any code page.
    encoding: &'static Encoding,
    /// In bytes. Of a notebook, only the code counts.
    pub size_handed_in: usize,
    /// Set for a notebook.
    pub(super) cells: Option<CellStarts>,
}

/// A source whose encoding had to be guessed, and that has letters outside ASCII where they matter.
#[derive(Clone, Debug)]
pub struct GuessedText {
    pub path: String,
    pub encoding: &'static Encoding,
    /// The runs of such letters, outside comments.
    pub words: BTreeSet<String>,
    /// Some are in names, and not only in strings.
    pub is_in_code: bool,
}

impl SourceText {
    /// Notes in `sources` what was converted and what was guessed.
    pub(super) fn read(
        project: &Project<'_, '_>,
        file: &SourceFile,
        sources: &mut BuildSources,
    ) -> Self {
        let language = project.candidate.language;
        if language.is_notebook()
            && project.is_main(file)
            && let Ok(code) = NotebookCode::read(file)
        {
            return Self {
                size_handed_in: code.python.len(),
                cells: Some(code.cells),
                ..Self::new(file, code.python, UTF_8)
            };
        }
        let family = project.family();
        let decoded = decode(&file.bytes);
        let mut encoding = decoded.encoding;
        let mut text = with_unix_lines(&decoded.text);
        let comment = find_coding_comment(family, &text);
        let is_legacy = encoding.is_ascii_compatible() && encoding != UTF_8;
        let mut has_telling_letters = false;
        if is_legacy {
            // The author's word beats the teacher's, and both beat a guess.
            let authors = comment.as_ref().and_then(|comment| comment.encoding);
            let stated = authors.or(project.candidate.encoding);
            if let Some(SourceEncoding(stated)) = stated {
                encoding = stated;
                text = with_unix_lines(&decode_as(&file.bytes, stated).text);
            }
            let guessed = GuessedText::find(family, file, &text, encoding);
            has_telling_letters = guessed.is_some();
            if stated.is_none() {
                sources.guessed.extend(guessed);
            }
        }
        // A C compiler takes the bytes of a string as they are.
        if family == LanguageFamily::C
            && has_telling_letters
            && !project.choices.has(&Change::ConvertToUtf8)
        {
            let text = with_unix_lines(&decode_as(&file.bytes, X_USER_DEFINED).text);
            return Self::new(file, text, X_USER_DEFINED);
        }
        if let Some(comment) = comment {
            // In a UTF-8 copy the comment would be untrue.
            text = empty_the_comment(&text, comment.line_index);
        }
        sources.repairs.extend(conversion(file, encoding));
        Self::new(file, text, UTF_8)
    }

    fn new(file: &SourceFile, text: String, encoding: &'static Encoding) -> Self {
        Self {
            text,
            encoding,
            size_handed_in: file.bytes.len(),
            cells: None,
        }
    }

    /// Makes the small edits with which code does here what it did on its author's machine. No line moves.
    pub(super) fn repair(
        &mut self,
        project: &Project<'_, '_>,
        file: &SourceFile,
        repairs: &mut Vec<Repair>,
    ) {
        let mut text = std::mem::take(&mut self.text);
        if project.choices.has(&Change::CorrectWindowsIncludes) {
            let all_files = &project.selection.sources;
            text = c_repairs::remove_visual_studio_includes(text, all_files, repairs);
            text = c_repairs::correct_windows_includes(text, all_files, repairs);
        }
        if project.candidate.language.name == "c" {
            text = c_repairs::make_void_main_exit_with_zero(text, repairs);
        }
        if project.choices.has(&Change::BuildLibraryAsModule) && project.is_main(file) {
            text = rust_library::add_as_module(text, project, repairs);
        }
        if project.choices.has(&Change::AdaptDelphiProject) {
            text = delphi_project::adapt(text, repairs);
        }
        self.text = text;
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.text).0.into_owned()
    }
}

impl GuessedText {
    fn find(
        family: LanguageFamily,
        file: &SourceFile,
        text: &str,
        encoding: &'static Encoding,
    ) -> Option<Self> {
        let source = ScannedSource::new(family, text);
        let mut words = BTreeSet::new();
        for word in source
            .without_comments()
            .split(|letter: char| letter.is_ascii())
        {
            words.insert(word.to_owned());
        }
        words.remove("");
        if words.is_empty() {
            return None;
        }
        Some(Self {
            path: file.path.clone(),
            encoding,
            words,
            is_in_code: !source.code().is_ascii(),
        })
    }
}

fn with_unix_lines(text: &str) -> String {
    text.trim_end_matches(END_OF_FILE_MARK)
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// What was done to a file that was saved in this encoding, if anything.
fn conversion(file: &SourceFile, encoding: &'static Encoding) -> Option<Repair> {
    if encoding != UTF_8 {
        return Some(Repair::ConvertedToUtf8 {
            file: file.name().to_owned(),
            from: encoding.name().to_owned(),
        });
    }
    if file.bytes.starts_with(UTF8_BYTE_ORDER_MARK) {
        return Some(Repair::RemovedByteOrderMark {
            file: file.name().to_owned(),
        });
    }
    None
}

fn find_coding_comment(family: LanguageFamily, text: &str) -> Option<CodingComment> {
    if family != LanguageFamily::Python {
        return None;
    }
    let mut lines = text.lines().take(CODING_COMMENT_LINES).enumerate();
    lines.find_map(|(line_index, line)| {
        let encoding = SourceEncoding::named(coding_name(line)?);
        Some(CodingComment {
            line_index,
            encoding,
        })
    })
}

fn coding_name(line: &str) -> Option<&str> {
    let comment = line.trim_start().strip_prefix('#')?;
    let (_, after_word) = comment.split_once("coding")?;
    after_word
        .strip_prefix([':', '='])?
        .split_whitespace()
        .next()
}

fn empty_the_comment(text: &str, line_index: usize) -> String {
    let mut lines: Vec<&str> = text.split('\n').collect();
    if let Some(line) = lines.get_mut(line_index) {
        *line = "#";
    }
    lines.join("\n")
}
