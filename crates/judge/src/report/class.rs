//! The table of who passed what.

use super::terminal::{BOLD, CAUTION, DIM, Page, paint, style_of, width};
use crate::model::grades::{Grade, Grades, Status};
use crate::model::text::{count, printable, shorten, visible};
use crate::model::verdict::Verdict;

const NAME_COLUMNS: usize = 24;

pub fn grades(page: &mut Page, grades: &Grades) {
    table(page, grades);
    page.gap();
    for student in &grades.students {
        let lead = |word: &str| format!("{} ", paint(CAUTION.bold(), word));
        for grade in student.problems.iter().filter(|grade| grade.status == Status::Ungraded) {
            let reason = printable(grade.reason.as_deref().unwrap_or_default());
            page.wrap(
                &lead("ungraded:"),
                &format!("{}, {}: {reason}", visible(&student.name), visible(&grade.problem)),
            );
        }
        for stray in &student.unmatched {
            page.wrap(&lead("unmatched:"), &visible(format!("{}: {} {}", student.name, stray.file, stray.reason)));
        }
    }
    page.gap();
    let with = |status| {
        grades.students.iter().flat_map(|student| &student.problems).filter(|grade| grade.status == status).count()
    };
    let tally = format!(
        "{} graded, {} missing, {} ungraded",
        with(Status::Graded),
        with(Status::Missing),
        with(Status::Ungraded)
    );
    page.wrap(
        "",
        &format!(
            "{} · {tally} · isolation: {}",
            paint(BOLD, count(grades.students.len(), "student")),
            grades.isolation
        ),
    );
}

fn cell(grade: &Grade) -> String {
    match (grade.score, grade.verdict()) {
        (None, _) => {
            paint(style_of(Verdict::JudgeError), grade.verdict().map_or("?".to_owned(), |verdict| verdict.to_string()))
        }
        (Some(_), None) if grade.status == Status::Missing => paint(DIM, "-"),
        (Some(score), None) => score.to_string(),
        (Some(score), Some(verdict)) => paint(style_of(verdict), format!("{verdict} {score}")),
    }
}

/// Problems that nobody handed in get no column. Long ids become numbers with a key, to fit the page.
fn table(page: &mut Page, grades: &Grades) {
    let is_attempted =
        |&index: &usize| grades.students.iter().any(|student| student.problems[index].status != Status::Missing);
    let shown: Vec<usize> = (0..grades.problems.len()).filter(is_attempted).collect();
    let body = grades.students.iter().map(|student| {
        let name = shorten(&visible(&student.name), NAME_COLUMNS) + if student.late { " (late)" } else { "" };
        let total = paint(BOLD, student.total.map_or("?".to_owned(), |total| total.to_string()));
        [name].into_iter().chain(shown.iter().map(|&index| cell(&student.problems[index]))).chain([total]).collect()
    });
    let ids: Vec<String> = shown.iter().map(|&index| visible(&grades.problems[index].id)).collect();
    let heading = |titles: &[String]| {
        [&["student".to_owned()], titles, &["total".to_owned()]]
            .concat()
            .iter()
            .map(|title| paint(BOLD, title))
            .collect()
    };
    let mut rows: Vec<Vec<String>> = std::iter::once(heading(&ids)).chain(body).collect();
    let needed: usize =
        (0..rows[0].len()).map(|column| 2 + rows.iter().map(|row| width(&row[column])).max().unwrap_or(0)).sum();
    let numbered = needed > page.columns() + 2 && ids.len() > 1;
    if numbered {
        rows[0] = heading(&(1..=ids.len()).map(|number| format!("[{number}]")).collect::<Vec<_>>());
    }
    page.table("", &rows, |column| column == ids.len() + 1);
    page.gap();
    if numbered {
        let key: Vec<String> = ids.iter().zip(1..).map(|(id, number)| format!("[{number}]\u{a0}{id}")).collect();
        let mut wrapped = Page::new(Some(page.columns()));
        wrapped.wrap("", &key.join("  ").replace("  ", " "));
        page.text += &wrapped.text.replace('\u{a0}', " ");
    }
    let unattempted = (0..grades.problems.len())
        .filter(|index| !shown.contains(index))
        .map(|index| visible(&grades.problems[index].id));
    if shown.len() < grades.problems.len() {
        page.wrap("", &format!("Nobody handed in {}.", crate::model::text::list(unattempted, 8)));
    }
}
