//! The files that staff take away.

use askama::Template;
use axum::response::Response;
use judge_course::class::{ColumnChoice, GradingRound};
use judge_model::grades::StudentGrades;
use judge_model::student_view::FeedbackPolicy;
use judge_model::term::{TermAssignment, TermGrades, TermScore, TermStudent};
use judge_report::feedback::letter_as_html;

use super::{AssignmentHeading, csv_as_address, roster_in_form};
use crate::course::FileBytes;
use crate::failure::{Failure, Outcome};
use crate::gradebook::{Detail, Gradebook};
use crate::web::pages::Frame;
use crate::web::reply;
use crate::web::request::Request;

#[derive(Template)]
#[template(path = "staff/downloads.html")]
struct DownloadsPage {
    frame: Frame,
    heading: AssignmentHeading,
    filled: Option<FilledSheet>,
}

struct FilledSheet {
    address: String,
    columns: Vec<String>,
    warnings: Vec<String>,
}

pub fn page(request: &Request<'_>) -> Outcome<Response> {
    downloads_page(request, &request.gradebook()?, None)
}

fn downloads_page(
    request: &Request<'_>,
    gradebook: &Gradebook<'_>,
    filled: Option<FilledSheet>,
) -> Outcome<Response> {
    reply::page(&DownloadsPage {
        frame: Frame::new(
            request,
            format!("Downloads of {}", gradebook.assignment.title),
        ),
        heading: AssignmentHeading::new(request, gradebook)?,
        filled,
    })
}

pub fn gradebook(request: &Request<'_>) -> Outcome<Response> {
    let mut bytes = Vec::new();
    judge_report::gradebook::write(
        &mut bytes,
        &request.gradebook()?.class_grades(Detail::Scores)?,
    )?;
    Ok(reply::download("gradebook.csv", bytes))
}

pub fn submissions(request: &Request<'_>) -> Outcome<Response> {
    let gradebook = request.gradebook()?;
    let file = tempfile::tempfile_in(request.site.database.folder())?;
    gradebook.write_submissions(&file)?;
    reply::download_file(
        &format!("{}-submissions.zip", gradebook.assignment.id),
        file,
    )
}

/// The answer is a page, since the teacher must read the warnings before uploading.
pub fn fill_site_sheet(request: &Request<'_>) -> Outcome<Response> {
    let gradebook = request.gradebook()?;
    let column = match (request.form.trimmed("column"), &gradebook.assignment.stated) {
        ("", Some(assignment)) => assignment.column_choice(),
        ("", None) => ColumnChoice::Unstated,
        (name, _) => ColumnChoice::Named(name),
    };
    let roster = roster_in_form(request, column)?;
    let mut grades = gradebook.class_grades(Detail::Judgements)?;
    let mut warnings = roster.keep_listed(&mut grades.students);
    let ungraded = grades
        .students
        .iter()
        .filter(|student| student.total.is_none())
        .count();
    if ungraded > 0 {
        warnings.push(format!(
            "{ungraded} of the students have no total yet, and their cells are left as they are"
        ));
    }
    let policy = match gradebook.assignment.feedback() {
        FeedbackPolicy::Full => FeedbackPolicy::Full,
        FeedbackPolicy::Samples | FeedbackPolicy::Verdicts => FeedbackPolicy::Verdicts,
    };
    let feedback = |student: &StudentGrades| letter_as_html(&grades, student, policy);
    let Some(sheet) = roster.fill(&grades, &feedback, GradingRound::First)? else {
        return Err(Failure::bad_request(
            "This is a plain list. Choose Canvas's gradebook export, or Moodle's grading worksheet.",
        ));
    };
    warnings.extend(sheet.warnings);
    let filled = FilledSheet {
        address: csv_as_address(&sheet.bytes),
        columns: sheet.columns,
        warnings,
    };
    downloads_page(request, &gradebook, Some(filled))
}

/// It has the assignments that have opened.
pub fn term(request: &Request<'_>) -> Outcome<Response> {
    let mut term = TermGrades {
        assignments: Vec::new(),
        students: Vec::new(),
        questions: Vec::new(),
        warnings: Vec::new(),
    };
    // Within a transaction, every assignment has the same students.
    let snapshot = request.db.unchecked_transaction()?;
    for assignment in request
        .course
        .assignments
        .iter()
        .filter(|assignment| assignment.has_opened(request.now))
    {
        let grades = Gradebook::open(&snapshot, &request.course, assignment)?
            .class_grades(Detail::Scores)?;
        term.assignments.push(TermAssignment {
            id: assignment.id.clone(),
            title: assignment.title.clone(),
            max_score: grades.max_total(),
        });
        for (index, student) in grades.students.into_iter().enumerate() {
            if index == term.students.len() {
                term.students.push(TermStudent {
                    id: student.id,
                    name: student.name,
                    scores: Vec::new(),
                });
            }
            term.students[index]
                .scores
                .push(student.total.map_or(TermScore::Ungraded, TermScore::Graded));
        }
    }
    let mut bytes = Vec::new();
    judge_report::term::write_csv(&mut bytes, &term)?;
    Ok(reply::download("term.csv", bytes))
}

/// The index is among the problem's cases.
pub fn test_file(request: &Request<'_>) -> Outcome<Response> {
    let index = usize::try_from(request.head.number("index")?).map_err(|_| Failure::not_found())?;
    let test = request
        .problem()?
        .problem
        .cases()
        .nth(index)
        .ok_or_else(Failure::not_found)?;
    let held = |text: &String| FileBytes::Held(text.as_bytes().into());
    let (bytes, extension) = match (request.head.parameter("part"), &test.case) {
        ("input", Some(case)) => (Some(held(&case.stdin)), "in"),
        ("input", None) => (Some(FileBytes::OnDisk(test.input.clone())), "in"),
        ("answer", Some(case)) => (case.expected.stdout.as_ref().map(held), "out"),
        ("answer", None) => (test.answer.clone().map(FileBytes::OnDisk), "out"),
        _ => (None, ""),
    };
    reply::download_bytes(
        &format!("{}.{extension}", test.name),
        &bytes.ok_or_else(Failure::not_found)?,
    )
}
