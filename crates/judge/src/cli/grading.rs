//! `grade`, and the files that it leaves.

use std::path::Path;

use super::args::{Format, Global, GradeArgs};
use super::{Exit, output, session};
use crate::commands::Session;
use crate::commands::grade::{self, Request};
use crate::files::OutputFolder;
use judge_course::class::FilledRoster;
use judge_engine::store::Store;
use judge_model::error::Result;
use judge_model::event::Event;
use judge_model::grades::Grades;
use judge_model::text::list;
use judge_report::{self as report, feedback, junit};

const RESULTS: &str = "results.json";
const GRADEBOOK: &str = "gradebook.csv";
const REPORT: &str = "report.html";
const UPLOAD: &str = "upload.csv";

pub async fn grade(global: &Global, args: &GradeArgs) -> Result<Exit> {
    let (mut session, progress) = session(global, args.problems.first())?;
    session.options.use_cache = !args.no_cache;
    // Better to hear of a clash now than after the grading.
    OutputFolder::check(
        &args.out,
        [RESULTS, GRADEBOOK, REPORT]
            .into_iter()
            .chain(args.roster.as_ref().map(|_| UPLOAD)),
    )?;
    let request = Request {
        class: &args.class,
        problems: &args.problems,
        out: &args.out,
        previous: args.out.join(RESULTS),
        roster: args.roster.as_deref(),
        column: args.column.as_deref(),
        overrides: args.overrides.as_deref(),
        due: args.due,
    };
    let (grades, upload) = grade::grade(&session, &request).await?;
    let reveal = args.reveal_hidden || session.course.settings.grading.reveal_hidden;
    let written = write_files(&session, &args.out, &grades, upload.as_ref(), reveal)?;
    drop(progress);
    let render = |page: &mut _| report::class::grades(page, &grades, &args.out, &written);
    output::print_tests(global, &grades, render, |out| junit::grades(out, &grades))?;
    Ok(if grades.is_complete() {
        Exit::Success
    } else {
        Exit::Ungraded
    })
}

/// Returns the names to tell the teacher.
fn write_files(
    session: &Session,
    dir: &Path,
    grades: &Grades,
    upload: Option<&FilledRoster>,
    reveal: bool,
) -> Result<Vec<String>> {
    let mut folder = OutputFolder::begin(dir)?;
    folder.add(RESULTS, |out| report::write_json(out, grades))?;
    folder.add(GRADEBOOK, |out| report::gradebook::write(out, grades))?;
    folder.add(REPORT, |out| report::html::write(out, grades))?;
    if let Some(filled) = upload {
        folder.add(UPLOAD, |out| out.write_all(&filled.bytes))?;
    }
    for (student, name) in grades.students.iter().zip(feedback::file_names(grades)) {
        folder.add(&format!("feedback/{name}"), |out| {
            out.write_all(feedback::letter(grades, student, reveal).as_bytes())
        })?;
    }
    for kept in folder.commit()? {
        let advice = "a score that is to last through regrades goes in overrides.toml";
        (session.events)(Event::Warning(format!(
            "a file that had been edited is now {}; {advice}",
            kept.display()
        )));
    }
    let upload = upload.map(|filled| {
        format!(
            "{UPLOAD} (fills {})",
            list(filled.columns.iter().map(|title| format!("`{title}`")), 4)
        )
    });
    Ok([REPORT, GRADEBOOK]
        .map(String::from)
        .into_iter()
        .chain(upload)
        .chain(["feedback/", RESULTS].map(String::from))
        .collect())
}

pub fn cache(global: &Global, clear: bool) -> Result<Exit> {
    let dir = Store::default_dir().unwrap_or_default();
    if clear {
        Store::clear(&dir)?;
    }
    match global.format {
        Format::Json => output::print(
            global,
            &serde_json::json!({ "path": dir.to_string_lossy(), "cleared": clear }),
            |_| (),
        ),
        _ => output::text(|page| {
            page.line(format!(
                "{}{}",
                if clear { "Cleared " } else { "" },
                dir.display()
            ))
        }),
    }?;
    Ok(Exit::Success)
}
