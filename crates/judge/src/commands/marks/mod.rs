//! `judge marks`: the sheets in which markers give points and comments.

mod dealing;
mod wanted_rows;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use judge_course::assignment::Assignment;
use judge_course::marks::{MarkScope, MarkSheet, Marks, read_sheets};
use judge_course::stored_results::StoredResults;
use judge_model::error::{Error, FileContext, Result};
use judge_report::mark_sheet::{self, MarkingSummary, SheetSummary};

use self::dealing::{NewSheet, SheetPlan};
use self::wanted_rows::{WantedRow, wanted_rows};
use crate::cli::args::{Global, MarksArgs};
use crate::cli::{Exit, output};
use crate::files::{wait_for_other_judges, write_atomically};
use crate::session::Session;

pub fn command(global: &Global, args: &MarksArgs) -> Result<Exit> {
    let session = Session::open(global, None)?;
    let assignment = Assignment::named(&session.course, &args.assignment)?;
    let packages = assignment.packages(&session.course)?;
    let results = read_results(&assignment, args)?;
    let scope = MarkScope {
        students: &results.index(),
        packages: &packages,
    };
    let folder = &assignment.marks_folder;
    fs::create_dir_all(folder).writing(folder)?;
    let _lock = wait_for_other_judges(folder)?;
    let sheets = read_sheets(folder)?;
    // Nothing is written while any mark is in doubt.
    let marks = Marks::new(&sheets, &scope)?;
    let wanted = wanted_rows(&results, &packages);

    let students: HashSet<&str> = wanted
        .iter()
        .map(|row| row.subject.student.as_str())
        .collect();
    let markers = args
        .split
        .map(|markers| usize::from(markers).min(students.len().max(1)));
    let plan = SheetPlan::new(folder, &sheets, &wanted, &scope, markers);
    let backups = carry_out(&plan)?;
    let (needed, given) = count_marks(&wanted, &marks);
    let summary = MarkingSummary {
        assignment: assignment.id.clone(),
        sheets: summarise_sheets(&read_sheets(folder)?, &plan.new),
        backups,
        needed,
        given,
    };
    session.close();
    output::print(global, &summary, |page| {
        mark_sheet::show_summary(page, &summary)
    })?;
    Ok(Exit::Success)
}

fn read_results(assignment: &Assignment, args: &MarksArgs) -> Result<StoredResults> {
    let folder = args.results.as_ref().unwrap_or(&assignment.results_folder);
    let id = &assignment.id;
    match StoredResults::read(folder)? {
        Some(results) => results.of_assignment(id, folder),
        None => Err(
            Error::in_file(folder, format!("there are no results of {id} to mark"))
                .help(format!("run `judge grade CLASS --assignment {id}` first")),
        ),
    }
}

/// Returns the copies that it made of filled sheets, before it replaced them.
fn carry_out(plan: &SheetPlan<'_>) -> Result<Vec<PathBuf>> {
    let mut backups = Vec::new();
    for sheet in &plan.replaced {
        if sheet.rows.iter().any(|row| row.is_filled()) {
            let backup = free_backup_path(&sheet.path);
            fs::copy(&sheet.path, &backup).writing(&backup)?;
            backups.push(backup);
        }
    }
    for sheet in &plan.new {
        write_atomically(&sheet.path, |out| mark_sheet::write(out, &sheet.lines))?;
    }
    for sheet in &plan.replaced {
        if plan.new.iter().all(|new| new.path != sheet.path) {
            fs::remove_file(&sheet.path).writing(&sheet.path)?;
        }
    }
    Ok(backups)
}

/// Such as `marker-1.csv.1.bak`, which is not read as a sheet.
fn free_backup_path(sheet: &Path) -> PathBuf {
    let mut paths = (1..).map(|number| sheet.with_added_extension(format!("{number}.bak")));
    paths
        .find(|path| !path.exists())
        .expect("the numbers do not end")
}

/// How many marks are needed, and how many of those have been given.
fn count_marks(wanted: &[WantedRow], marks: &Marks) -> (usize, usize) {
    let (mut needed, mut given) = (0, 0);
    for row in wanted.iter().filter(|row| row.subject.item.is_some()) {
        needed += 1;
        if marks
            .about(&row.subject)
            .is_some_and(|mark| mark.points.is_some())
        {
            given += 1;
        }
    }
    (needed, given)
}

fn summarise_sheets(sheets: &[MarkSheet], new: &[NewSheet]) -> Vec<SheetSummary> {
    let mut summaries = Vec::new();
    for sheet in sheets {
        let mut students: Vec<&str> = sheet.rows.iter().map(|row| row.student.as_str()).collect();
        students.sort();
        students.dedup();
        summaries.push(SheetSummary {
            path: sheet.path.clone(),
            students: students.len(),
            written: new.iter().any(|new| new.path == sheet.path),
        });
    }
    summaries
}
