//! Lets a setting be spelled `time_limit` as well as `time-limit`.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The keys directly inside these tables are names that the teacher chose.
const TABLES_OF_NAMES: [&str; 10] = [
    "assignments",
    "rubric",
    "weights",
    "hints",
    "flags",
    "groups",
    "solutions",
    "generated",
    "languages",
    "env",
];

/// The keys of these are the names of files.
const TABLES_OF_FILES: [&str; 2] = ["files", "output-files"];

/// What the keys of a table are.
#[derive(Clone, Copy, PartialEq)]
enum TableKeys {
    Settings,
    /// The keys are names that the teacher chose, and are not respelled.
    ChosenNames,
}

/// Turns the underscores in all settings' keys into hyphens. If a key thereby clashes with another, it returns the
/// offset of that key in the file.
pub(super) fn respell_keys(document: &mut DeTable<'_>) -> Option<usize> {
    respell_table(document, TableKeys::Settings)
}

fn respell_table(table: &mut DeTable<'_>, keys: TableKeys) -> Option<usize> {
    let mut clash = None;
    for (key, mut value) in std::mem::take(table) {
        let span = key.span();
        let mut name = key.into_inner();
        let mut inner_keys = TableKeys::Settings;
        if keys == TableKeys::Settings {
            name = name.replace('_', "-").into();
            if TABLES_OF_NAMES.contains(&name.as_ref()) || TABLES_OF_FILES.contains(&name.as_ref())
            {
                inner_keys = TableKeys::ChosenNames;
            }
        }
        let inner_clash = respell_value(value.get_mut(), inner_keys);
        clash = clash.or(inner_clash);
        let earlier_value = table.insert(Spanned::new(span.clone(), name), value);
        if earlier_value.is_some() {
            clash = Some(span.start);
        }
    }
    clash
}

/// `keys` says what the value's keys are, should it be a table.
fn respell_value(value: &mut DeValue<'_>, keys: TableKeys) -> Option<usize> {
    match value {
        DeValue::Table(table) => respell_table(table, keys),
        DeValue::Array(items) => {
            for item in items.iter_mut() {
                if let DeValue::Table(table) = item.get_mut()
                    && let Some(clash) = respell_table(table, TableKeys::Settings)
                {
                    return Some(clash);
                }
            }
            None
        }
        _ => None,
    }
}
