//! An assignment's grid of students by problems. It keeps itself up to date.

use std::time::Duration;

use askama::Template;
use axum::response::Response;
use judge_model::grades::{AdjustmentKind, GradeStatus, UngradedReason};
use judge_model::handout::ProblemSummary;
use judge_report::wording::score_or;

use super::AssignmentHeading;
use crate::database::users;
use crate::failure::Outcome;
use crate::gradebook::{Gradebook, ProblemStanding};
use crate::live::Topic;
use crate::web::events::{LiveHandler, LivePart};
use crate::web::pages::Frame;
use crate::web::pages::words::Tone;
use crate::web::request::Request;
use crate::web::{paths, reply};

#[derive(Template)]
#[template(path = "staff/grid.html")]
struct GridPage {
    frame: Frame,
    heading: AssignmentHeading,
    /// Nothing where there can be no marks.
    is_released: Option<bool>,
    table: GridTable,
}

#[derive(Template)]
#[template(path = "staff/grid_table.html")]
struct GridTable {
    events_path: String,
    problems: Vec<ProblemSummary>,
    /// For each problem, how many have handed something in.
    started_counts: Vec<usize>,
    rows: Vec<GridRow>,
}

struct GridRow {
    name: String,
    login: String,
    path: String,
    has_extension: bool,
    cells: Vec<GridCell>,
    total: String,
}

struct GridCell {
    text: String,
    tone: Tone,
    notes: Vec<&'static str>,
}

pub const LIVE_GRID: LiveHandler = LiveHandler {
    topic: |_| Ok(Topic::Grades),
    render: |request| {
        Ok(LivePart {
            html: table(request, &request.gradebook()?)?.render()?,
            is_final: false,
        })
    },
    pause: Duration::from_secs(1),
    refresh: Duration::from_secs(15),
};

pub fn page(request: &Request<'_>) -> Outcome<Response> {
    let gradebook = request.gradebook()?;
    reply::page(&GridPage {
        frame: Frame::new(request, &gradebook.assignment.title),
        heading: AssignmentHeading::new(request, &gradebook)?,
        is_released: gradebook
            .rules
            .marks
            .as_ref()
            .and(Some(gradebook.rules.is_released)),
        table: table(request, &gradebook)?,
    })
}

fn table(request: &Request<'_>, gradebook: &Gradebook<'_>) -> Outcome<GridTable> {
    let assignment = gradebook.assignment;
    let mut started_counts = vec![0; assignment.problems.len()];
    let mut rows = Vec::new();
    for student in users::students(&request.db)? {
        let standing = gradebook.standing_of(&student)?;
        for (started, problem) in started_counts.iter_mut().zip(&standing.problems) {
            *started += usize::from(problem.submission_count > 0);
        }
        rows.push(GridRow {
            path: paths::student(&assignment.id, &student),
            has_extension: gradebook
                .rules
                .overrides
                .extension_of(&student.login)
                .is_some(),
            cells: standing.problems.iter().map(GridCell::new).collect(),
            total: score_or(standing.total(), "?"),
            name: student.name,
            login: student.login,
        });
    }
    Ok(GridTable {
        events_path: format!("{}/events", paths::grid(&assignment.id)),
        problems: assignment
            .problems
            .iter()
            .map(|served| gradebook.summary_of(served))
            .collect(),
        started_counts,
        rows,
    })
}

impl GridCell {
    fn new(standing: &ProblemStanding) -> Self {
        let grade = &standing.grade;
        let (text, tone) = match (grade.status, grade.score, &grade.reason) {
            (GradeStatus::Missing, ..) => ("–".to_owned(), Tone::None),
            (_, Some(score), _) => (score.to_string(), Tone::of_score(score, grade.max_score)),
            (_, None, Some(UngradedReason::Unmarked(_))) => ("to mark".to_owned(), Tone::Open),
            (_, None, _) => ("ungraded".to_owned(), Tone::Open),
        };
        let is_overridden = grade
            .adjustments
            .iter()
            .any(|adjustment| adjustment.kind() == AdjustmentKind::Override);
        let notes = [
            (standing.waiting_count > 0, "judging"),
            (standing.is_late, "late"),
            (is_overridden, "overridden"),
            (
                grade.marks.iter().any(|mark| mark.sources_changed),
                "changed since marked",
            ),
        ];
        Self {
            text,
            tone,
            notes: notes
                .into_iter()
                .filter_map(|(applies, note)| applies.then_some(note))
                .collect(),
        }
    }
}
