//! The Canvas gradebook export.

use super::sheet::{Row, Sheet};
use super::{Column, Contents, Person};
use judge_model::error::Result;
use judge_model::names::simplify_name;

fn position(row: &Row, label: &str) -> Option<usize> {
    row.cells
        .iter()
        .position(|cell| simplify_name(cell) == label)
}

/// `Diagonals (88213)` without the assignment's id.
pub fn bare_title(header: &str) -> Option<&str> {
    let (title, id) = header.strip_suffix(')')?.rsplit_once('(')?;
    id.parse::<u64>().ok().map(|_| title.trim_end())
}

/// Canvas works these out itself, and its import drops them.
fn is_computed(header: &str) -> bool {
    let header = simplify_name(header);
    ["current", "final"].iter().any(|when| {
        ["score", "points", "grade"]
            .iter()
            .any(|what| header.contains(&format!("{when}{what}")))
    })
}

pub fn read(sheet: &Sheet) -> Result<Option<Contents>> {
    let is_header = |row: &Row| {
        let has_section = position(row, "section").is_some()
            && ["student", "lastname"]
                .iter()
                .any(|label| position(row, label).is_some());
        position(row, "id").is_some_and(|at| at > 0)
            && (has_section || row.cells.iter().any(|cell| bare_title(cell).is_some()))
    };
    let Some(top) = sheet.rows.iter().position(is_header) else {
        return Ok(None);
    };
    let header = &sheet.rows[top];
    let id = position(header, "id").unwrap_or(1);
    if id > 2 || position(header, "student").is_some_and(|at| at > id) {
        return Err(sheet
            .error(
                header,
                "Canvas needs its columns to start with Student and ID",
            )
            .help("put them back in that order"));
    }
    let first_assignment = header
        .cells
        .iter()
        .position(|cell| bare_title(cell).is_some());
    let section = position(header, "section")
        .or(first_assignment.map(|at| at.saturating_sub(1)))
        .unwrap_or(id)
        .max(id);
    let (mut people, mut points) = (Vec::new(), None);
    for (index, row) in sheet.rows.iter().enumerate().skip(top + 1) {
        let names: Vec<&str> = (0..id)
            .map(|at| row.cell(at))
            .filter(|cell| !cell.is_empty())
            .collect();
        let other_ids: Vec<String> = (id + 1..section)
            .map(|at| row.cell(at).to_owned())
            .filter(|cell| !cell.is_empty())
            .collect();
        match Some(row.id(id))
            .filter(|id| !id.is_empty())
            .or(other_ids.first().map(String::as_str))
        {
            Some(own) => people.push(Person {
                row: index,
                id: own.to_owned(),
                name: names.join(", "),
                other_ids,
                ..Person::default()
            }),
            None if names.is_empty() => {}
            None if simplify_name(&names.concat()) == "pointspossible"
                || (people.is_empty() && points.is_none()) =>
            {
                points = Some(index)
            }
            None => {
                return Err(sheet
                    .error(row, format!("{} has no ID", names.join(", ")))
                    .help("fill it in, or remove the row"));
            }
        }
    }
    let is_assignment = |(index, title): &(usize, &String)| {
        let is_read_only = points.is_some_and(|row| sheet.rows[row].cell(*index).starts_with('('));
        let is_other = title.is_empty()
            || is_computed(title)
            || is_read_only
            || simplify_name(title) == "notes";
        *index > section && (bare_title(title).is_some() || !is_other)
    };
    let column = |(index, title): (usize, &String)| Column {
        index,
        title: title.clone(),
        maximum: points.map(|row| (row, index)),
    };
    let columns: Vec<Column> = header
        .cells
        .iter()
        .enumerate()
        .filter(is_assignment)
        .map(column)
        .collect();
    if columns.is_empty() {
        return Err(sheet
            .error(header, "this Canvas gradebook has no assignment column")
            .help("publish the assignment and export again, or add a column with its title"));
    }
    Ok(Some((people, columns)))
}
