//! Brightspace: `<number>-<number> - <name> - <time>`, as a folder or followed by ` - <file>`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::StudentEntry;
use crate::class::dates::parse_date;

static ENTRY_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let owner = r"(?<numbers>\d+-\d+) ?- (?<name>.+?)";
    let time = r"(?<time>[^-]*?\d{4}.*?)";
    Regex::new(&format!("(?s)^{owner} ?- {time}(?: - (?<file>.+))?$"))
        .expect("a test uses the pattern")
});

/// Takes a Brightspace name apart. The id holds both numbers until `keep_user_numbers` has chosen one.
pub fn parse(head: &str) -> Option<StudentEntry> {
    let parts = ENTRY_NAME.captures(head)?;
    let file = match parts.name("file") {
        Some(file) => file.as_str(),
        None => "",
    };
    let time = &parts["time"];
    let submitted = parse_date(time);
    // Attempts that cannot be put in order are all kept, each in a folder, so that none is chosen by chance.
    let (path, unread_time) = match submitted {
        Some(_) => (file.to_owned(), None),
        None => (format!("{time}/{file}"), Some(time.to_owned())),
    };
    Some(StudentEntry {
        id: parts["numbers"].to_owned(),
        name: parts["name"].to_owned(),
        submitted,
        unread_time,
        path,
        ..StudentEntry::default()
    })
}

/// Cuts each id down to the user's number. The other number is the assignment's, which everyone shares.
pub fn keep_user_numbers(entries: &mut [StudentEntry]) {
    let user_is_second = only_second_number_varies(entries);
    for entry in entries {
        let (first, second) = both_numbers(entry);
        let user = if user_is_second { second } else { first };
        entry.id = user.to_owned();
    }
}

/// Whether there are several students, who all have the same first number.
fn only_second_number_varies(entries: &[StudentEntry]) -> bool {
    let mut names = BTreeSet::new();
    let mut first_numbers = BTreeSet::new();
    let mut second_numbers = BTreeSet::new();
    for entry in entries {
        let (first, second) = both_numbers(entry);
        names.insert(&entry.name);
        first_numbers.insert(first);
        second_numbers.insert(second);
    }
    names.len() > 1 && first_numbers.len() == 1 && second_numbers.len() > 1
}

fn both_numbers(entry: &StudentEntry) -> (&str, &str) {
    entry.id.split_once('-').expect("`parse` gives two numbers")
}
