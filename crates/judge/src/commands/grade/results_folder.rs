//! The files that a grading leaves.

use std::path::PathBuf;

use judge_course::class::{FilledRoster, Spool};
use judge_language::notebook_as_python;
use judge_model::error::Result;
use judge_model::grades::Grades;
use judge_model::student_view::FeedbackPolicy;
use judge_model::submission::{SourceFile, extension};
use judge_model::text::list;
use judge_report::{feedback, gradebook, html, json, write_json};

use crate::cli::args::GradeArgs;
use crate::files::OutputFolder;
use crate::session::Session;

const RESULTS: &str = "results.json";
const GRADEBOOK: &str = "gradebook.csv";
const REPORT: &str = "report.html";
const UPLOAD: &str = "upload.csv";
const FEEDBACK: &str = "feedback/";
const MOST_COLUMNS_LISTED: usize = 4;

pub fn results_file(args: &GradeArgs) -> PathBuf {
    args.out.join(RESULTS)
}

/// Fails if the results cannot be written, or would replace a file that is not ours.
pub fn check(args: &GradeArgs) -> Result<()> {
    let mut names = vec![RESULTS, GRADEBOOK, REPORT];
    if args.roster.is_some() {
        names.push(UPLOAD);
    }
    OutputFolder::check(&args.out, names)?;
    OutputFolder::check_is_writable(&args.out, FEEDBACK).map_err(|error| {
        error.help("check the folder's permissions and free space, or choose another with --out")
    })
}

/// Writes the results folder, and returns the names to list for the teacher.
pub fn write(
    session: &Session,
    args: &GradeArgs,
    grades: &Grades,
    upload: Option<&FilledRoster>,
    spool: &Spool,
) -> Result<Vec<String>> {
    let mut folder = OutputFolder::begin(&args.out)?;
    folder.add(RESULTS, |out| write_json(out, &json::grades(grades)))?;
    folder.add(GRADEBOOK, |out| gradebook::write(out, grades))?;
    folder.add(REPORT, |out| {
        html::write(out, grades, &|file| spool.load(file).map(as_shown))
    })?;
    if let Some(roster) = upload {
        folder.add(UPLOAD, |out| out.write_all(&roster.bytes))?;
    }
    add_feedback(&mut folder, grades, feedback_policy(session, args))?;
    for kept in folder.commit()? {
        session.events.warning(format!(
            "a file that had been edited is now {}; a score that is to last through regrades goes in overrides.toml",
            kept.display()
        ));
    }
    Ok(summary(upload))
}

fn feedback_policy(session: &Session, args: &GradeArgs) -> FeedbackPolicy {
    if args.reveal_hidden || session.course.settings.grading.reveal_hidden {
        return FeedbackPolicy::Full;
    }
    FeedbackPolicy::Verdicts
}

fn add_feedback(folder: &mut OutputFolder, grades: &Grades, policy: FeedbackPolicy) -> Result<()> {
    for (student, name) in grades.students.iter().zip(feedback::file_names(grades)) {
        let letter = feedback::letter(grades, student, policy);
        folder.add(&format!("{FEEDBACK}{name}"), |out| {
            out.write_all(letter.as_bytes())
        })?;
    }
    Ok(())
}

fn summary(upload: Option<&FilledRoster>) -> Vec<String> {
    let mut written = vec![REPORT.to_owned(), GRADEBOOK.to_owned()];
    if let Some(roster) = upload {
        let columns = roster.columns.iter().map(|title| format!("`{title}`"));
        let columns = list(columns, MOST_COLUMNS_LISTED);
        written.push(format!("{UPLOAD} (fills {columns})"));
    }
    written.extend([FEEDBACK.to_owned(), RESULTS.to_owned()]);
    written
}

/// Of a notebook, the report shows the code.
fn as_shown(file: SourceFile) -> SourceFile {
    if extension(&file.path) != "ipynb" {
        return file;
    }
    notebook_as_python(&file).unwrap_or(file)
}
