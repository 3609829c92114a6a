use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;
use judge_model::score::Number;

fn canvas(students: &[(String, String)], delimiter: u8, crlf: bool, encoding: u8) -> Vec<u8> {
    let ending = if crlf {
        csv::Terminator::CRLF
    } else {
        csv::Terminator::Any(b'\n')
    };
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .terminator(ending)
        .from_writer(Vec::new());
    writer
        .write_record(["Student", "ID", "Section", "Sum (7)", "Final Score"])
        .unwrap();
    writer
        .write_record(["    Points Possible", "", "", "100.00", "(read only)"])
        .unwrap();
    for (id, (name, grade)) in students.iter().enumerate() {
        writer
            .write_record([name, &id.to_string(), "A;1", grade, "3,5"])
            .unwrap();
    }
    let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
    match encoding {
        0 => text.into_bytes(),
        1 => format!("\u{feff}{text}").into_bytes(),
        _ => format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
    }
}

proptest! {
    #[test]
    fn filling_changes_the_grades_and_nothing_else(
        rows in prop::collection::vec(("[A-Zя][a-zя\",;\t\n ]{0,9}", "(EX|7\\.50)?", prop::option::of(0..=100u8)), 1..8),
        delimiter in prop::sample::select(&b",;\t"[..]), crlf: bool, encoding in 0..3u8,
    ) {
        let before: Vec<_> = rows.iter().map(|(name, old, _)| (name.clone(), old.clone())).collect();
        let grade = |old: &String, new: Option<u8>| new.filter(|_| old != "EX").map_or(old.clone(), |new| format!("{new}.00"));
        let after: Vec<_> = rows.iter().map(|(name, old, new)| (name.clone(), grade(old, *new))).collect();
        let roster = Roster::parse(Path::new("grades.csv"), &canvas(&before, delimiter, crlf, encoding), None).unwrap();
        let mut values = BTreeMap::new();
        let score = |id: &str| rows[id.parse::<usize>().unwrap()].2.map(|score| fill::Entry::Score(Number(score.into())));
        roster.fill_column(&roster.columns[0], Number(100.0), score, &mut values, &mut Vec::new()).unwrap();
        prop_assert_eq!(roster.sheet.with(&values), canvas(&after, delimiter, crlf, encoding));
    }

    #[test]
    fn no_text_upsets_the_reader(text in "(,|,|,|;|\"|\n|\n|\r|ID|Student|Section|name|A \\(1\\)|Participant 5|100|я| ){0,60}") {
        if let Ok(roster) = Roster::parse(Path::new("grades.csv"), text.as_bytes(), None) {
            prop_assert!(!roster.people.is_empty());
        }
    }
}
