//! Reads a list of ids and names, with or without a header.

use judge_model::error::Result;
use judge_model::names::words_of_name;

use super::person::Person;
use super::sheet::RosterSheet;
use super::{ROWS_SEARCHED_FOR_HEADER, RosterContents};
use crate::spreadsheet::row::SheetRow;

// In each list of headings, the best comes first.
const ID_LABELS: &[&str] = &[
    "id",
    "studentid",
    "userid",
    "sid",
    "idnumber",
    "studentnumber",
    "orgdefinedid",
    "username",
    "login",
    "githubusername",
    "identifier",
    "number",
    "no",
    "email",
    "emailaddress",
];
const NAME_LABELS: &[&str] = &[
    "name",
    "fullname",
    "studentname",
    "student",
    "rosteridentifier",
    "nom",
    "nombre",
    "nome",
    "име",
    "имя",
    "фио",
];
/// No surname is added to the names in these columns.
const FULL_NAME_LABELS: &[&str] = &["fullname", "rosteridentifier", "фио"];
/// These columns may only count the rows.
const COUNTER_LABELS: &[&str] = &["number", "no"];
const GITHUB_LOGIN_LABEL: &str = "githubusername";
/// GitHub Classroom's columns in which the members of a team have the same.
const TEAM_LABELS: &[&str] = &["groupname", "studentrepositoryname"];
const FIRST_NAME_LABELS: &[&str] = &["firstname", "first", "givenname", "vorname", "prenom"];
const LAST_NAME_LABELS: &[&str] = &["lastname", "last", "surname", "familyname", "nachname"];

/// In bytes. A shorter cell is more likely a section or a grade.
const SHORTEST_OTHER_ID: usize = 4;

#[derive(Default)]
struct ListColumns {
    /// The best comes first.
    ids: Vec<usize>,
    counters: Vec<usize>,
    github_login: Option<usize>,
    teams: Vec<usize>,
    /// The parts of the name, in the order in which they are said.
    names: Vec<usize>,
    /// A column of surnames beside one of names, which may be first names or whole ones.
    surname: Option<usize>,
    is_headed_full_name: bool,
}

pub fn read(sheet: &RosterSheet) -> Result<RosterContents> {
    let rows = &sheet.rows;
    let header_row = find_header(rows);
    let mut columns = match header_row {
        Some(index) => ListColumns::from_header(&rows[index]),
        None => ListColumns::default(),
    };
    let mut first_student = match header_row {
        Some(index) => index + 1,
        None => count_title_rows(rows),
    };
    if let Some(last_student) = rows[first_student..].last() {
        columns.guess_the_rest(last_student);
    }
    if header_row.is_none() && starts_with_unknown_header(&rows[first_student..], &columns) {
        first_student += 1;
    }

    let mut people = Vec::new();
    for index in first_student..rows.len() {
        people.push(read_person(sheet, index, &columns)?);
    }
    Ok(RosterContents {
        people,
        ..RosterContents::default()
    })
}

/// How many filled cells a row needs so as not to be a title. One is enough only if most rows have just one.
fn fewest_cells(rows: &[SheetRow]) -> usize {
    let wide_rows = rows.iter().filter(|row| row.filled_count() > 1).count();
    if wide_rows * 2 >= rows.len() { 2 } else { 1 }
}

fn count_title_rows(rows: &[SheetRow]) -> usize {
    let fewest_cells = fewest_cells(rows);
    rows.iter()
        .take_while(|row| row.filled_count() < fewest_cells)
        .count()
}

/// The first row that has a heading we know and no number, and that is not a title.
fn find_header(rows: &[SheetRow]) -> Option<usize> {
    let fewest_cells = fewest_cells(rows);
    for (index, row) in rows.iter().enumerate().take(ROWS_SEARCHED_FOR_HEADER) {
        let has_label = best_column(row, ID_LABELS).is_some()
            || best_column(row, NAME_LABELS).is_some()
            || best_column(row, LAST_NAME_LABELS).is_some();
        let has_number = row.cells.iter().any(|cell| cell.parse::<u64>().is_ok());
        if has_label && !has_number && row.filled_count() >= fewest_cells {
            return Some(index);
        }
    }
    None
}

fn best_column(header: &SheetRow, labels: &[&str]) -> Option<usize> {
    columns_labelled(header, labels).first().copied()
}

fn columns_labelled(header: &SheetRow, labels: &[&str]) -> Vec<usize> {
    labels
        .iter()
        .filter_map(|label| header.column_labelled(label))
        .collect()
}

impl ListColumns {
    fn from_header(header: &SheetRow) -> Self {
        let name = best_column(header, NAME_LABELS);
        let last_name = best_column(header, LAST_NAME_LABELS);
        let mut names = Vec::new();
        let mut surname = None;
        if let Some(first_name) = best_column(header, FIRST_NAME_LABELS) {
            names.push(first_name);
            names.extend(last_name.or(name));
        } else if let Some(name) = name {
            names.push(name);
            surname = last_name;
        } else {
            names.extend(last_name);
        }
        let github_login = header.column_labelled(GITHUB_LOGIN_LABEL);
        let mut teams = Vec::new();
        // In another list, a group may be a whole section, whose members each hand in their own work.
        if github_login.is_some() {
            teams = columns_labelled(header, TEAM_LABELS);
        }
        Self {
            ids: columns_labelled(header, ID_LABELS),
            counters: columns_labelled(header, COUNTER_LABELS),
            github_login,
            teams,
            names,
            surname,
            is_headed_full_name: name == best_column(header, FULL_NAME_LABELS),
        }
    }

    fn name_in(&self, row: &SheetRow) -> String {
        row.filled_cells(self.names.iter().copied()).join(" ")
    }

    /// The name, with the surname added if it lacks that.
    fn whole_name_in(&self, row: &SheetRow) -> String {
        let name = self.name_in(row);
        let Some(column) = self.surname else {
            return name;
        };
        let surname = row.cell(column);
        if self.is_headed_full_name || holds_surname(&name, surname) {
            return name;
        }
        format!("{name} {surname}").trim().to_owned()
    }

    /// Finds the columns that no heading named, by what one student's row holds.
    fn guess_the_rest(&mut self, student: &SheetRow) {
        if self.ids.is_empty() {
            self.ids.extend(self.guess_id(student));
        }
        if self.names.is_empty() {
            self.names.extend(self.guess_name(student));
        }
    }

    /// The first cell without a space.
    fn guess_id(&self, student: &SheetRow) -> Option<usize> {
        for (column, cell) in student.cells.iter().enumerate() {
            if !self.names.contains(&column) && !cell.is_empty() && !cell.contains(' ') {
                return Some(column);
            }
        }
        None
    }

    /// The first cell that is neither a number nor an address.
    fn guess_name(&self, student: &SheetRow) -> Option<usize> {
        for (column, cell) in student.cells.iter().enumerate() {
            let is_free = !self.ids.contains(&column) && !cell.is_empty();
            if is_free && !has_digit(cell) && !cell.contains('@') {
                return Some(column);
            }
        }
        None
    }
}

/// Whether the first row is a header in a language that we lack: it alone has no digit in the id column.
fn starts_with_unknown_header(rows: &[SheetRow], columns: &ListColumns) -> bool {
    let Some(&id) = columns.ids.first() else {
        return false;
    };
    let Some((first, rest)) = rows.split_first() else {
        return false;
    };
    !has_digit(first.cell(id)) && !rest.is_empty() && rest.iter().all(|row| has_digit(row.cell(id)))
}

/// Whether the name has the surname's words, and more.
fn holds_surname(name: &str, surname: &str) -> bool {
    let [name, surname] = [name, surname].map(|text| words_of_name(text, &[' ', ',', '-']));
    name.len() > surname.len() && surname.iter().all(|word| name.contains(word))
}

fn has_digit(cell: &str) -> bool {
    cell.bytes().any(|byte| byte.is_ascii_digit())
}

/// Where the id or the name is missing, the other stands in for it. Where both are, another id does.
fn read_person(sheet: &RosterSheet, index: usize, columns: &ListColumns) -> Result<Person> {
    let row = &sheet.rows[index];
    let name = columns.whole_name_in(row);
    let mut ids = columns.ids.iter().map(|&column| row.id(column));
    let mut id = ids.next().unwrap_or("");
    if id.is_empty() {
        id = &name;
    }
    if id.is_empty() {
        id = ids.find(|other| !other.is_empty()).ok_or_else(|| {
            sheet
                .error(row, "this row has no id or name")
                .help("head the columns `id` and `name`, and fill them in")
        })?;
    }
    let name = if name.is_empty() { id } else { &name };
    Ok(Person {
        row: index,
        id: id.to_owned(),
        name: name.to_owned(),
        other_ids: other_ids(row, columns),
        lasting_ids: lasting_ids(row, columns, id),
        teams: row.filled_cells(columns.teams.iter().copied()),
        lacks_login: columns
            .github_login
            .is_some_and(|column| row.cell(column).is_empty()),
        ..Person::default()
    })
}

fn other_ids(row: &SheetRow, columns: &ListColumns) -> Vec<String> {
    let mut ids = Vec::new();
    for column in 0..row.cells.len() {
        let id = row.id(column);
        let may_be_id = columns.ids.contains(&column) || id.len() >= SHORTEST_OTHER_ID;
        if may_be_id && !columns.names.contains(&column) {
            ids.push(id.to_owned());
        }
    }
    // Work may be named after either half of a name that is in two columns.
    if let Some(column) = columns.surname {
        for half in [columns.name_in(row), row.cell(column).to_owned()] {
            if !half.is_empty() && !ids.contains(&half) {
                ids.push(half);
            }
        }
    }
    ids
}

/// The id, what the other columns of ids hold, and any address.
fn lasting_ids(row: &SheetRow, columns: &ListColumns, id: &str) -> Vec<String> {
    let mut ids = vec![id.to_owned()];
    for column in 0..row.cells.len() {
        let other = row.id(column);
        let is_id = columns.ids.contains(&column) && !columns.counters.contains(&column);
        if (is_id || other.contains('@')) && !other.is_empty() && other != id {
            ids.push(other.to_owned());
        }
    }
    ids
}
