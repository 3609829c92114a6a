//! The fields and files of a form, or of a query.

use std::convert::Infallible;

use futures_util::stream;
use judge_model::submission::SourceFile;
use judge_model::text::escape_line;
use tokio::runtime::Handle;

use crate::failure::{Failure, Outcome};

const MOST_PARTS: usize = 1000;
const FILE_PART: &str = "file";

#[derive(Default)]
pub struct Form {
    fields: Vec<(String, String)>,
    /// The parts that are named `file`, with their names as they were sent.
    pub files: Vec<SourceFile>,
}

impl Form {
    pub fn of_query(query: &[u8]) -> Self {
        Self {
            fields: form_urlencoded::parse(query).into_owned().collect(),
            files: Vec::new(),
        }
    }

    /// It blocks its thread. `fields_from_files` may be sent as files, and are then read as text.
    pub fn of_body(content_type: &str, body: Vec<u8>, fields_from_files: &[&str]) -> Outcome<Self> {
        let Ok(boundary) = multer::parse_boundary(content_type) else {
            return Ok(Self::of_query(&body));
        };
        let body = stream::iter([Ok::<_, Infallible>(body)]);
        let parts = multer::Multipart::new(body, boundary);
        Handle::current().block_on(Self::of_parts(parts, fields_from_files))
    }

    async fn of_parts(
        mut parts: multer::Multipart<'_>,
        fields_from_files: &[&str],
    ) -> Outcome<Self> {
        let unreadable = |error| {
            Failure::bad_request(format!(
                "This is no multipart form that can be read: {error}."
            ))
        };
        let mut form = Self::default();
        while let Some(part) = parts.next_field().await.map_err(unreadable)? {
            if part.index() >= MOST_PARTS {
                return Err(Failure::bad_request(format!(
                    "This was not taken: it has over {MOST_PARTS} files. Send a zip."
                )));
            }
            let name = part.name().unwrap_or_default().to_owned();
            let file_name = part.file_name().unwrap_or_default().to_owned();
            let takes_a_file = name == FILE_PART || fields_from_files.contains(&name.as_str());
            if !file_name.is_empty() && !takes_a_file {
                return Err(Failure::bad_request(format!(
                    "This was not taken: {} is in a part named `{}`. Send each file in a part named `{FILE_PART}`.",
                    escape_line(&file_name),
                    escape_line(&name)
                )));
            }
            let bytes = part.bytes().await.map_err(unreadable)?;
            // A browser sends an empty part where no file was chosen.
            let is_blank = file_name.is_empty() && bytes.is_empty();
            if name != FILE_PART {
                form.fields
                    .push((name, String::from_utf8_lossy(&bytes).into_owned()));
            } else if !is_blank {
                form.files.push(SourceFile::new(file_name, &*bytes));
            }
        }
        Ok(form)
    }

    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        let named = self.fields.iter().filter(move |(own, _)| own == name);
        named.map(|(_, value)| value.as_str())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }

    /// Empty if it is absent.
    pub fn trimmed(&self, name: &str) -> &str {
        self.get(name).unwrap_or_default().trim()
    }

    /// Nothing if it is absent.
    pub fn positive_number(&self, name: &str) -> Outcome<Option<i64>> {
        let values: Vec<&str> = self.all(name).collect();
        match values[..] {
            [] => Ok(None),
            [text] if let Ok(number @ 1..) = text.parse() => Ok(Some(number)),
            _ => Err(Failure::bad_request(format!(
                "`{name}` must be one whole number, 1 or more."
            ))),
        }
    }
}

/// A browser sends each line break of a text area as CRLF.
pub fn as_typed(text: &str) -> String {
    text.replace("\r\n", "\n")
}
