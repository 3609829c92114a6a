//! Moodle's offline grading worksheet. Its headers are translated, so columns are known by place and content.

use super::sheet::{Row, Sheet, number};
use super::{Column, Contents, Person};
use crate::class::dates;
use judge_model::error::Result;
use judge_model::names::simplify_name;

/// Identifier, name, status, grade, maximum, and at least one more.
const FEWEST_COLUMNS: usize = 6;
/// How a status such as `Submitted for grading - 2 hours late` ends or goes on, in several languages.
const LATE: [&str; 11] = [
    "late",
    "spät",
    "retard",
    "retraso",
    "tarde",
    "después",
    "ritardo",
    "atras",
    "te laat",
    "опозд",
    "закъсн",
];

/// `Participant 5531`, or `Teilnehmer/in5531`.
fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|letter: char| letter.is_ascii_digit());
    // A student number such as `S1001` is too short to be a word.
    Some(&cell[word.len()..]).filter(|id| {
        !id.is_empty() && word.len() > 4 && !word.contains(|letter: char| letter.is_ascii_digit())
    })
}

pub fn read(sheet: &Sheet) -> Result<Option<Contents>> {
    let position = |row: &Row, label: &str| {
        row.cells
            .iter()
            .position(|cell| simplify_name(cell) == label)
    };
    let key = sheet
        .rows
        .iter()
        .take(10)
        .find_map(|row| position(row, "identifier"))
        .unwrap_or(0);
    let is_student = |row: &Row| participant(row.cell(key)).is_some() && row.filled() > 2;
    let above = sheet.rows.iter().position(is_student).unwrap_or(0);
    let Some(top) = sheet.rows[..above]
        .iter()
        .rposition(|row| row.filled() >= FEWEST_COLUMNS && !row.cell(key).is_empty())
    else {
        return Ok(None);
    };
    let header = &sheet.rows[top];
    let students: Vec<(usize, &Row)> = sheet
        .rows
        .iter()
        .enumerate()
        .skip(top + 1)
        .filter(|(_, row)| participant(row.cell(key)).is_some())
        .collect();
    let labelled = |label: &str| position(header, label);
    let is_maximum = |&at: &usize| {
        let first = number(students[0].1.cell(at));
        let is_grade = |cell: &str| cell.is_empty() || number(cell).is_some();
        first.is_some()
            && students
                .iter()
                .all(|(_, row)| number(row.cell(at)) == first && is_grade(row.cell(at - 1)))
    };
    let by_label = labelled("grade").zip(labelled("maximumgrade"));
    let by_content = || {
        (4..header.cells.len() - 1)
            .rev()
            .find(is_maximum)
            .map(|at| (at - 1, at))
    };
    let Some((grade, maximum)) = by_label.or_else(by_content) else {
        if labelled("scale").is_some()
            || (header.filled() > FEWEST_COLUMNS + 1
                && students
                    .iter()
                    .all(|(_, row)| row.cell(key).contains([' ', '/'])))
        {
            return Err(sheet
                .error(
                    header,
                    "this Moodle worksheet has no numeric grade and maximum to fill",
                )
                .help(
                    "set the assignment's grade type to Point, and download the worksheet again",
                ));
        }
        return Ok(None);
    };
    // With blind marking there is no name.
    let name = labelled("fullname").unwrap_or(if labelled("status").is_some_and(|at| at == 1) {
        key
    } else {
        1
    });
    let person = |&(index, row): &(usize, &Row)| {
        let details: Vec<String> = (0..grade)
            .filter(|at| ![key, name].contains(at))
            .map(|at| row.cell(at).to_owned())
            .filter(|cell| !cell.is_empty())
            .collect();
        let remarks = details
            .iter()
            .filter(|cell| cell.contains(' '))
            .flat_map(|cell| cell.split(['-', '–', '—']).skip(1))
            .map(str::to_lowercase);
        let remarks: Vec<String> = remarks
            .filter(|remark| remark.contains(char::is_numeric))
            .collect();
        let date = row
            .cells
            .iter()
            .skip(maximum + 1)
            .find(|cell| *cell == "-" || cell.contains(char::is_numeric));
        let id = participant(row.cell(key)).unwrap_or_default().to_owned();
        Person {
            row: index,
            name: row
                .cell(if row.cell(name).is_empty() { key } else { name })
                .to_owned(),
            id,
            late: remarks
                .iter()
                .any(|remark| LATE.iter().any(|word| remark.contains(word))),
            // After an extension, the common deadline says nothing.
            submitted: date
                .and_then(|date| dates::parse(date))
                .filter(|_| !remarks.iter().any(|remark| remark.contains("extension"))),
            has_submitted: details
                .iter()
                .any(|cell| cell.starts_with("Submitted for grading")),
            other_ids: details
                .iter()
                .filter(|cell| !cell.contains(' '))
                .cloned()
                .collect(),
            teams: details,
        }
    };
    let column = Column {
        index: grade,
        title: header.cell(grade).to_owned(),
        maximum: Some((students[0].0, maximum)),
    };
    Ok(Some((students.iter().map(person).collect(), vec![column])))
}
