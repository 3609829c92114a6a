//! The form in which work is typed or chosen.

use judge_language::{Language, LanguageFamily};
use judge_model::submission::SourceFile;
use judge_model::units::Size;

use crate::accounts::random_text;
use crate::course::ServedProblem;
use crate::database::uploads;
use crate::failure::Outcome;
use crate::gradebook::Gradebook;
use crate::web::paths;
use crate::web::request::Request;
use crate::web::seen_submission::SeenSubmission;

const NONCE_LETTERS: usize = 16;
/// A larger project is for a real editor, and is uploaded.
const MOST_FILES: usize = 12;
const LARGEST_FILE: usize = 256 << 10;

pub struct Editor {
    pub action: String,
    /// Names the draft in the browser.
    pub draft: String,
    /// A form that is sent twice with the same files makes one submission.
    pub nonce: String,
    pub files: Vec<EditedFile>,
    /// The files are those of an earlier submission.
    pub is_from_submission: bool,
    /// Only where the student names the one file.
    pub languages: Vec<LanguageChoice>,
    pub has_samples: bool,
    pub takes_input: bool,
    pub takes_arguments: bool,
    pub has_closed: bool,
    pub max_upload: Size,
}

pub struct EditedFile {
    pub name: String,
    pub text: String,
}

pub struct LanguageChoice {
    pub title: String,
    pub file_name: String,
}

impl Editor {
    pub fn new(
        request: &Request<'_>,
        served: &ServedProblem,
        gradebook: Option<&Gradebook<'_>>,
    ) -> Outcome<Self> {
        let (user, problem) = (request.user()?, &served.problem);
        let earlier_id = request.head.query.positive_number("from")?;
        let earlier = earlier_id
            .map(|id| files_of_submission(request, id))
            .transpose()?;
        let mut files = editable(earlier.as_deref().unwrap_or(&served.starter));
        if files.is_empty() {
            files.extend(
                problem
                    .hand_in
                    .required_files()
                    .map(|name| EditedFile::blank(name)),
            );
        }
        let mut languages = Vec::new();
        if files.is_empty() {
            languages = language_choices(request, served);
            files.push(EditedFile::blank(
                languages.first().map_or("", |first| &first.file_name),
            ));
        }
        let assignment = gradebook.and_then(|gradebook| gradebook.assignment.stored_id());
        Ok(Self {
            action: paths::in_assignment(
                format!("{}/submissions", paths::problem(served.id())),
                assignment,
            ),
            draft: name_of_draft(served, earlier_id),
            nonce: random_text(NONCE_LETTERS)?,
            files,
            is_from_submission: earlier.is_some(),
            languages,
            has_samples: problem.samples().next().is_some(),
            takes_input: problem.takes_own_input(),
            takes_arguments: problem.cases().any(|test| !test.args.is_empty()),
            has_closed: !user.is_staff()
                && gradebook.is_some_and(|gradebook| gradebook.has_closed_for(user, request.now)),
            max_upload: request.course.settings.max_upload,
        })
    }
}

impl EditedFile {
    fn blank(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            text: String::new(),
        }
    }
}

/// The edits of a submission are kept apart, since the problem's own page may have no boxes for its files.
fn name_of_draft(served: &ServedProblem, earlier_id: Option<i64>) -> String {
    match earlier_id {
        Some(id) => format!("{} from {id}", served.id()),
        None => served.id().to_owned(),
    }
}

fn files_of_submission(request: &Request<'_>, id: i64) -> Outcome<Vec<SourceFile>> {
    let seen = SeenSubmission::with_id(request, id)?;
    let unpacked = uploads::of_submission(&request.db, seen.stored.id)?.unpacked;
    let mut files = Vec::new();
    if unpacked.all_files().count() > MOST_FILES {
        return Ok(files);
    }
    for file in unpacked.all_files() {
        if uploads::size_of(&request.db, file)? <= LARGEST_FILE {
            files.push(uploads::load(&request.db, file)?);
        }
    }
    Ok(files)
}

/// None if there are too many, since a part of a project would be handed in as the whole.
fn editable(files: &[SourceFile]) -> Vec<EditedFile> {
    if files.len() > MOST_FILES {
        return Vec::new();
    }
    let is_text = |file: &&SourceFile| {
        !file.is_folder() && file.bytes.len() <= LARGEST_FILE && !file.text().contains('\0')
    };
    let edited = |file: &SourceFile| EditedFile {
        name: file.path.clone(),
        text: file.text().into_owned(),
    };
    files.iter().filter(is_text).map(edited).collect()
}

fn language_choices(request: &Request<'_>, served: &ServedProblem) -> Vec<LanguageChoice> {
    let allowed = &served.problem.hand_in.languages;
    let mut languages: Vec<&Language> = request.course.languages.all().iter().collect();
    languages.retain(|language| {
        allowed.is_empty() || allowed.iter().any(|name| language.is_called(name))
    });
    languages.sort_by_key(|language| language.family != LanguageFamily::Python);
    let mut choices = Vec::new();
    for language in languages {
        let stem = match language.family {
            LanguageFamily::Java | LanguageFamily::Haskell => "Main",
            _ => "solution",
        };
        if let Some(extension) = language.extensions.first()
            && !language.is_notebook()
        {
            choices.push(LanguageChoice {
                title: language.title.clone(),
                file_name: format!("{stem}.{extension}"),
            });
        }
    }
    choices
}
