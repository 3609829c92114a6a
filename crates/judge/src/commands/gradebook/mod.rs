//! `judge gradebook`: one table for the term, from each assignment's results.

mod people;
mod questions;
mod records;

use std::path::Path;

use jiff::Timestamp;
use judge_course::assignment::{Assignment, RESULTS_FOLDER};
use judge_course::marks::read_sheets;
use judge_course::overrides::Overrides;
use judge_course::stored_results::StoredResults;
use judge_course::{SETTINGS_FILE, shorten, whole_problem};
use judge_model::error::{Error, Result};
use judge_model::event::Events;
use judge_model::marks::points_of_rubric;
use judge_model::score::Number;
use judge_model::term::{TermAssignment, TermGrades, TermScore, TermStudent};
use judge_report::{json, term};

use self::people::TermPerson;
use self::questions::OpenMatches;
use crate::cli::args::{Global, GradebookArgs};
use crate::cli::{Exit, output};
use crate::files::{OutputFolder, Writer};
use crate::session::Session;

const TERM_FILE: &str = "term.csv";

struct AssignmentResults {
    assignment: Assignment,
    results: StoredResults,
}

pub fn command(global: &Global, args: &GradebookArgs) -> Result<Exit> {
    let mut session = Session::open(global, None)?;
    let warning_log = session.events.log_warnings();
    let course_results = shorten(&session.course.root.join(RESULTS_FOLDER));
    let folder = args.results.as_ref().unwrap_or(&course_results);
    let overrides = Overrides::read(&session.course, args.overrides.as_deref())?;
    let graded = read_results(&session, folder, &overrides)?;

    let people = people::join(records::of_term(&graded, &overrides)?);
    let open_matches = OpenMatches::among(&people);
    let mut students = Vec::new();
    for (index, person) in people.iter().enumerate() {
        students.push(term_student(person, |assignment| {
            open_matches.is_unsure(index, assignment)
        }));
    }
    students.sort_by_cached_key(|student| student.name.to_lowercase());
    let grades = TermGrades {
        assignments: graded.iter().map(term_assignment).collect(),
        students,
        questions: open_matches.questions,
        warnings: warning_log.so_far(),
    };

    let mut output_folder = OutputFolder::begin(folder, Writer::Gradebook)?;
    output_folder.add(TERM_FILE, |out| term::write_csv(out, &grades))?;
    for kept in output_folder.commit()? {
        session.events.warning(format!(
            "a file that had been edited is now {}",
            kept.display()
        ));
    }
    session.close();
    output::print(global, &json::term(&grades), |page| {
        term::show_term(page, &grades, &folder.join(TERM_FILE));
    })?;
    if !grades.is_complete() {
        return Ok(Exit::Ungraded);
    }
    Ok(Exit::Success)
}

/// Those that have been graded. There is at least one.
fn read_results(
    session: &Session,
    folder: &Path,
    overrides: &Overrides,
) -> Result<Vec<AssignmentResults>> {
    let assignments = Assignment::all(&session.course)?;
    let Some(first_id) = assignments.first().map(|first| first.id.clone()) else {
        return Err(Error::input("the course has no assignments").help(format!(
            "add [assignments.week-1] to {SETTINGS_FILE}, with its `problems`"
        )));
    };
    let mut graded = Vec::new();
    let mut left_out = Vec::new();
    for assignment in assignments {
        let (id, own_folder) = (&assignment.id, folder.join(&assignment.id));
        let Some(results) = StoredResults::read(&own_folder)? else {
            if assignment
                .opens
                .is_none_or(|opens| opens <= Timestamp::now())
            {
                left_out.push(assignment.id);
            }
            continue;
        };
        let results = results.of_assignment(id, &own_folder)?;
        if is_outdated(&results, &assignment, overrides)
            || has_other_points(&results, &assignment, session)
        {
            session.events.warning(format!(
                "the settings, overrides or marks of {id} have changed since it was graded; grade it again"
            ));
        }
        warn_of_grades_on_site(&results, id, &session.events);
        graded.push(AssignmentResults {
            assignment,
            results,
        });
    }
    if graded.is_empty() {
        return Err(
            Error::in_file(folder, "no assignment has results here").help(format!(
                "run `judge grade CLASS --assignment {first_id}` first"
            )),
        );
    }
    if !left_out.is_empty() {
        session.events.warning(format!(
            "left out, for want of results: {}",
            left_out.join(", ")
        ));
    }
    Ok(graded)
}

fn is_outdated(results: &StoredResults, assignment: &Assignment, overrides: &Overrides) -> bool {
    let Some(stored) = &results.assignment else {
        return false;
    };
    match read_sheets(&assignment.marks_folder) {
        Ok(sheets) => assignment.decisions_hash(overrides, &sheets) != stored.decisions_hash,
        // They could be read when it was graded.
        Err(_) => true,
    }
}

fn has_other_points(results: &StoredResults, assignment: &Assignment, session: &Session) -> bool {
    if results.assignment.is_none() {
        return false;
    }
    let packages = assignment.packages(&session.course).unwrap_or_default();
    packages
        .iter()
        .zip(&results.problems)
        .any(|(package, stored)| {
            let points = whole_problem(package).max_score() + points_of_rubric(&package.rubric);
            Number::points(points) != stored.max_score
        })
}

fn warn_of_grades_on_site(results: &StoredResults, assignment: &str, events: &Events) {
    let mut students = Vec::new();
    for student in &results.students {
        if let (Some(on_site), Some(total)) = (&student.kept_on_site, student.total) {
            students.push(format!("{} ({on_site} there, {total} here)", student.name));
        }
    }
    if !students.is_empty() {
        events.warning(format!(
            "the course site keeps its own entry in {assignment} for {}; to count that, give an override",
            students.join(", ")
        ));
    }
}

fn term_assignment(graded: &AssignmentResults) -> TermAssignment {
    let scores = graded
        .results
        .problems
        .iter()
        .map(|problem| problem.max_score.0);
    TermAssignment {
        id: graded.assignment.id.clone(),
        title: graded.assignment.title.clone(),
        max_score: Number::points(scores.sum()),
    }
}

fn term_student(person: &TermPerson<'_>, is_unsure: impl Fn(usize) -> bool) -> TermStudent {
    let mut scores = Vec::new();
    for (assignment, record) in person.records.iter().enumerate() {
        scores.push(match record {
            Some(record) => record
                .student
                .total
                .map_or(TermScore::Ungraded, TermScore::Graded),
            None if is_unsure(assignment) => TermScore::UnsureMatch,
            None => TermScore::Absent,
        });
    }
    TermStudent {
        id: person.id().to_owned(),
        name: person.name().to_owned(),
        scores,
    }
}
