//! The pages for teachers and assistants.

pub mod decisions;
pub mod downloads;
pub mod findings;
pub mod grid;
pub mod log;
pub mod overview;
pub mod people;
pub mod rejudge;
pub mod student;
pub mod workers;

use base64::prelude::{BASE64_STANDARD, Engine};
use judge_course::class::{ColumnChoice, Roster};

use super::Link;
use super::terms::Terms;
use crate::failure::{Failure, Outcome};
use crate::gradebook::Gradebook;
use crate::web::paths;
use crate::web::request::Request;

/// What the pages of one assignment have at their top.
pub struct AssignmentHeading {
    title: String,
    path: String,
    terms: Terms,
    /// Why no gradebook is given out.
    error: Option<String>,
    warnings: Vec<String>,
}

impl AssignmentHeading {
    fn tabs(&self) -> [Link; 4] {
        let tabs = [
            ("Grid", ""),
            ("Common mistakes", "/findings"),
            ("Similar work", "/similar"),
            ("Downloads", "/downloads"),
        ];
        tabs.map(|(text, end)| Link::new(text, format!("{}{end}", self.path)))
    }

    fn new(request: &Request<'_>, gradebook: &Gradebook<'_>) -> Outcome<Self> {
        Ok(Self {
            title: gradebook.assignment.title.clone(),
            path: paths::grid(&gradebook.assignment.id),
            terms: Terms::new(request, gradebook, request.user()?),
            error: gradebook.rules.error.as_ref().map(ToString::to_string),
            warnings: gradebook.warnings()?,
        })
    }
}

fn roster_in_form(request: &Request<'_>, column: ColumnChoice<'_>) -> Outcome<Roster> {
    let [file] = &request.form.files[..] else {
        return Err(Failure::bad_request("Choose one CSV file."));
    };
    Ok(Roster::parse(file.path.as_ref(), &file.bytes, column)?)
}

/// For a file that is made once, and not kept.
fn csv_as_address(bytes: &[u8]) -> String {
    format!("data:text/csv;base64,{}", BASE64_STANDARD.encode(bytes))
}
