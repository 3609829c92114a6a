//! Canvas shows feedback under the name of a file that the student handed in. So it has to open as that kind of file,
//! and say at once that it is not their own.

use std::io::{self, Cursor, Write};

use judge_model::packaging::CanvasFile;
use judge_model::submission::extension;
use judge_model::text::escape_line;
use serde_json::json;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// How a comment starts, and the extensions of the files in which it does.
const COMMENT_STARTS: [(&str, &[&str]); 3] = [
    ("#", &["py", "pyw", "rb", "r", "sh", "bash", "pl", "jl"]),
    (
        "//",
        &[
            "c", "h", "cc", "cpp", "cxx", "hpp", "java", "cs", "js", "mjs", "cjs", "ts", "go",
            "rs", "kt", "pas", "php", "scala", "swift", "dart",
        ],
    ),
    ("--", &["hs", "sql", "lua"]),
];
/// No program would open a text under one of these.
const BINARY_EXTENSIONS: &[&str] = &[
    "pdf", "doc", "docx", "odt", "pages", "ppt", "pptx", "xls", "xlsx", "png", "jpg", "jpeg",
    "gif", "heic", "mp4", "mov", "rar", "7z", "tar", "gz", "tgz", "bz2", "xz", "jar", "exe",
    "class",
];

/// The best to reply to comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ReplyForm {
    /// Each line is a comment that starts so.
    Source(&'static str),
    Text,
    Notebook,
    Zip,
}

pub struct CanvasReply {
    owner: String,
    file: CanvasFile,
    form: ReplyForm,
}

impl CanvasReply {
    /// Nothing if no file has a name under which feedback would open.
    pub fn new(owner: &str, files: &[CanvasFile]) -> Option<Self> {
        let reply_to = |file: &CanvasFile| {
            let form = form_for(&extension(&file.name))?;
            let (owner, file) = (owner.to_owned(), file.clone());
            Some(Self { owner, file, form })
        };
        files
            .iter()
            .filter_map(reply_to)
            .min_by_key(|reply| reply.form)
    }

    pub fn entry_name(&self) -> String {
        let extension = match self.form {
            ReplyForm::Source(_) | ReplyForm::Text => "txt",
            ReplyForm::Notebook => "ipynb",
            ReplyForm::Zip => "zip",
        };
        format!("{}_{}_feedback.{extension}", self.owner, self.file.id)
    }

    pub fn contents(&self, letter: &str) -> io::Result<Vec<u8>> {
        let text = format!(
            "This is the feedback on your work. Canvas gives it the name of your file, {}.\n\n{letter}",
            escape_line(&self.file.name)
        );
        match self.form {
            ReplyForm::Source(start) => Ok(as_comments(&text, start).into_bytes()),
            ReplyForm::Text => Ok(text.into_bytes()),
            ReplyForm::Notebook => {
                let cell = json!({ "cell_type": "raw", "metadata": {}, "source": text });
                let notebook =
                    json!({ "cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4 });
                Ok(serde_json::to_vec_pretty(&notebook)?)
            }
            ReplyForm::Zip => {
                let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
                let options =
                    SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
                zip.start_file("feedback.txt", options)?;
                zip.write_all(text.as_bytes())?;
                Ok(zip.finish()?.into_inner())
            }
        }
    }
}

fn form_for(extension: &str) -> Option<ReplyForm> {
    for (start, extensions) in COMMENT_STARTS {
        if extensions.contains(&extension) {
            return Some(ReplyForm::Source(start));
        }
    }
    match extension {
        "ipynb" => Some(ReplyForm::Notebook),
        "zip" => Some(ReplyForm::Zip),
        // A browser would take what the program printed for markup.
        "html" | "htm" | "svg" | "xml" => None,
        _ if BINARY_EXTENSIONS.contains(&extension) => None,
        _ => Some(ReplyForm::Text),
    }
}

fn as_comments(text: &str, start: &str) -> String {
    let mut comments = String::new();
    for line in text.lines() {
        comments += format!("{start} {line}").trim_end();
        comments.push('\n');
    }
    comments
}
