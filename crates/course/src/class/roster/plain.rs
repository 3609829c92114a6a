//! A list of ids and names, with or without a header.

use super::Person;
use super::sheet::{Row, Sheet};
use judge_model::error::Result;
use judge_model::names::simplify_name;

/// Best first.
const ID_LABELS: &str = "id studentid userid sid idnumber studentnumber orgdefinedid username login githubusername identifier number no email emailaddress";
const NAME_LABELS: &str =
    "name fullname studentname student rosteridentifier nom nombre nome име имя фио";
const FIRST_NAME_LABELS: &str = "firstname first givenname vorname prenom";
const LAST_NAME_LABELS: &str = "lastname last surname familyname nachname";

fn labelled(row: &Row, labels: &str) -> Option<usize> {
    labels.split(' ').find_map(|label| {
        row.cells
            .iter()
            .position(|cell| simplify_name(cell) == label)
    })
}

fn has_digit(cell: &str) -> bool {
    cell.contains(|letter: char| letter.is_ascii_digit())
}

pub fn read(sheet: &Sheet) -> Result<Vec<Person>> {
    let rows = &sheet.rows;
    let is_wide = rows.iter().filter(|row| row.filled() > 1).count() * 2 >= rows.len();
    let is_header = |row: &Row| {
        let is_labelled = [ID_LABELS, NAME_LABELS, LAST_NAME_LABELS]
            .iter()
            .any(|labels| labelled(row, labels).is_some());
        is_labelled
            && (row.filled() > 1 || !is_wide)
            && !row.cells.iter().any(|cell| cell.parse::<u64>().is_ok())
    };
    let header = rows.iter().take(10).position(is_header);
    let mut start = header.map_or_else(
        || {
            rows.iter()
                .take_while(|row| is_wide && row.filled() < 2)
                .count()
        },
        |at| at + 1,
    );
    let find = |labels| header.and_then(|at| labelled(&rows[at], labels));
    let mut names: Vec<usize> = match find(FIRST_NAME_LABELS) {
        Some(first) => [first]
            .into_iter()
            .chain(find(LAST_NAME_LABELS).or(find(NAME_LABELS)))
            .collect(),
        None => Vec::from_iter(find(NAME_LABELS).or(find(LAST_NAME_LABELS))),
    };
    let width = rows[start..]
        .iter()
        .map(|row| row.cells.len())
        .max()
        .unwrap_or(0);
    let last = rows.last().filter(|_| start < rows.len());
    let free = || {
        (0..width)
            .filter(|at| !names.contains(at) && last.is_some_and(|row| !row.cell(*at).is_empty()))
    };
    let looks_like_ids = |at: &usize| last.is_some_and(|row| !row.cell(*at).contains(' '));
    let id = find(ID_LABELS).or_else(|| free().find(looks_like_ids));
    if names.is_empty() {
        let is_name = |at: &usize| {
            Some(*at) != id
                && last.is_some_and(|row| !has_digit(row.cell(*at)) && !row.cell(*at).contains('@'))
        };
        names = Vec::from_iter(free().find(is_name));
    }
    // A header in another language stands out above numbered students.
    if let (None, Some(id), [first, rest @ ..]) = (header, id, &rows[start..]) {
        start += usize::from(
            !has_digit(first.cell(id))
                && !rest.is_empty()
                && rest.iter().all(|row| has_digit(row.cell(id))),
        );
    }
    let person = |(index, row): (usize, &Row)| {
        let name = names
            .iter()
            .map(|&at| row.cell(at))
            .collect::<Vec<_>>()
            .join(" ")
            .trim()
            .to_owned();
        let own = id
            .map(|at| row.id(at))
            .filter(|id| !id.is_empty())
            .unwrap_or(&name)
            .to_owned();
        if own.is_empty() {
            return Err(sheet
                .error(row, "this row has no id or name")
                .help("head the columns `id` and `name`, and fill them in"));
        }
        let others = row
            .cells
            .iter()
            .enumerate()
            .filter(|(at, cell)| !names.contains(at) && cell.len() > 3);
        let other_ids = others.map(|(_, cell)| cell.clone()).collect();
        Ok(Person {
            row: index,
            name: if name.is_empty() { own.clone() } else { name },
            id: own,
            other_ids,
            ..Person::default()
        })
    };
    rows.iter().enumerate().skip(start).map(person).collect()
}
