//! The worksheet for Moodle's import, which skips some grades without a word.

use judge_model::error::Result;
use judge_model::text::list;

use super::Roster;
use super::fill::{FilledCells, FilledRoster, GradingRound};
use crate::class::MOST_LISTED;
use crate::spreadsheet::numbers::parse_number;

const REGRADE_WARNING: &str = "Moodle skips each row whose grade has changed there since the \
    worksheet was downloaded, as after an earlier upload, unless you tick the box that begins \
    \"Allow updating records\"; that also puts back the worksheet's old grades and comments";

pub fn write(roster: &Roster, cells: &FilledCells, round: GradingRound) -> Result<FilledRoster> {
    let column = &roster.columns[0];
    let maximum = column.maximum(&roster.sheet)?;
    let mut replaces_grades = false;
    let mut locked = Vec::new();
    let mut too_high = Vec::new();
    for person in &roster.people {
        let position = column.cell_of(person);
        let Some(grade) = cells.changes.get(&position) else {
            continue;
        };
        replaces_grades |= !roster.sheet.cell(position).is_empty();
        if person.is_locked {
            locked.push(&person.name);
        } else if maximum.is_some() && parse_number(grade) > maximum {
            too_high.push(&person.name);
        }
    }

    let mut warnings = Vec::new();
    if round == GradingRound::Regrade || replaces_grades {
        warnings.push(REGRADE_WARNING.to_owned());
    }
    for (names, reason) in [(locked, "is locked"), (too_high, "is above the maximum")] {
        if !names.is_empty() {
            let names = list(names, MOST_LISTED);
            warnings.push(format!(
                "Moodle will skip the grade of {names}, which {reason}"
            ));
        }
    }
    let mut columns = vec![column.title.clone()];
    columns.extend(
        roster
            .comment_column
            .as_ref()
            .map(|column| column.title.clone()),
    );
    Ok(FilledRoster {
        bytes: roster.sheet.to_bytes(&cells.changes),
        columns,
        warnings,
        ..FilledRoster::default()
    })
}
