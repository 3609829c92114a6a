//! The files that a grading leaves.

use std::path::Path;

use judge_course::class::{FilledRoster, Spool};
use judge_course::stored_results::RESULTS_FILE;
use judge_engine::{Rereadable, TestFile};
use judge_language::code_of;
use judge_model::error::Result;
use judge_model::event::Events;
use judge_model::grades::Grades;
use judge_model::problem::TestKind;
use judge_model::student_view::FeedbackPolicy;
use judge_model::text::list;
use judge_report::feedback::BulkFeedback;
use judge_report::html::{ReportSources, SHOWN_INPUT_BYTES};
use judge_report::{feedback, gradebook, html, json, write_json};

use crate::cli::args::GradeArgs;
use crate::files::{OutputFolder, Writer};
use crate::prepared_problem::PreparedProblem;

const GRADEBOOK: &str = "gradebook.csv";
const REPORT: &str = "report.html";
const UPLOAD: &str = "upload.csv";
const FEEDBACK: &str = "feedback/";
const FEEDBACK_ZIP: &str = "feedback.zip";
const MOST_COLUMNS_LISTED: usize = 4;

pub struct GradingOutputs<'a> {
    pub grades: &'a Grades,
    pub problems: &'a [PreparedProblem],
    /// As the teacher named it.
    pub class: &'a Path,
    pub spool: &'a Spool,
    pub policy: FeedbackPolicy,
    pub upload: Option<FilledRoster>,
    pub bulk_feedback: Option<BulkFeedback>,
}

/// Fails if the results cannot be written, or would replace a file that is not ours.
pub fn check(out: &Path, args: &GradeArgs) -> Result<()> {
    let mut names = vec![RESULTS_FILE, GRADEBOOK, REPORT];
    if args.roster.is_some() {
        names.push(UPLOAD);
    }
    OutputFolder::check(out, Writer::Grading, names)?;
    OutputFolder::check_is_writable(out, FEEDBACK).map_err(|error| {
        error.help("check the folder's permissions and free space, or choose another with --out")
    })
}

impl GradingOutputs<'_> {
    /// Writes the results folder, and returns the names to list for the teacher.
    pub fn write(&self, out: &Path, events: &Events) -> Result<Vec<String>> {
        let grades = self.grades;
        let mut folder = OutputFolder::begin(out, Writer::Grading)?;
        let mut written = vec![REPORT.to_owned(), GRADEBOOK.to_owned()];
        folder.add(RESULTS_FILE, |out| write_json(out, &json::grades(grades)))?;
        folder.add(GRADEBOOK, |out| gradebook::write(out, grades))?;
        let sources = ReportSources {
            class: self.class,
            load_file: &|file| self.spool.load(file).map(code_of),
            load_input: &|problem, test| self.start_of_input(problem, test),
        };
        folder.add(REPORT, |out| html::write(out, grades, &sources))?;
        if let Some(roster) = &self.upload {
            folder.add(UPLOAD, |out| out.write_all(&roster.bytes))?;
            let columns = roster.columns.iter().map(|title| format!("`{title}`"));
            written.push(format!(
                "{UPLOAD} (fills {})",
                list(columns, MOST_COLUMNS_LISTED)
            ));
        }
        if let Some(bulk) = &self.bulk_feedback {
            // A teacher may have zipped the feedback under this name, and that must not stop a grading.
            if OutputFolder::check(out, Writer::Grading, [FEEDBACK_ZIP]).is_ok() {
                folder.add(FEEDBACK_ZIP, |out| bulk.write(out, grades))?;
                written.push(FEEDBACK_ZIP.to_owned());
            } else {
                let path = out.join(FEEDBACK_ZIP);
                events.warning(format!(
                    "{} is not the judge's, and is left as it is; move it away to get one",
                    path.display()
                ));
            }
        }
        self.add_feedback(&mut folder)?;
        for kept in folder.commit()? {
            events.warning(format!(
                "a file that had been edited is now {}; a score that is to last through regrades goes in overrides.toml",
                kept.display()
            ));
        }
        written.extend([FEEDBACK.to_owned(), RESULTS_FILE.to_owned()]);
        Ok(written)
    }

    fn add_feedback(&self, folder: &mut OutputFolder) -> Result<()> {
        let grades = self.grades;
        for (student, name) in grades.students.iter().zip(feedback::file_names(grades)) {
            let letter = feedback::letter(grades, student, self.policy);
            folder.add(&format!("{FEEDBACK}{name}"), |out| {
                out.write_all(letter.as_bytes())
            })?;
        }
        Ok(())
    }

    /// One byte more than is shown, so that the report can tell that there is more.
    fn start_of_input(&self, problem_index: usize, name: &str) -> Option<Vec<u8>> {
        let problem = &self.problems[problem_index].problem;
        let test = problem.tests.iter().find(|test| test.name == name)?;
        if test.kind != TestKind::Case {
            return None;
        }
        TestFile::input_of(problem, test)
            .ok()?
            .head(SHOWN_INPUT_BYTES + 1)
            .ok()
    }
}
