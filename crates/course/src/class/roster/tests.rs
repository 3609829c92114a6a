//! Sheets of any shape are read without a crash, and filled without harm.

use judge_model::score::Number;
use proptest::prelude::*;

use super::fill::{CellGrade, ColumnFiller, FilledCells};
use super::*;

const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Copy, Debug)]
enum SheetEncoding {
    Utf8,
    Utf8WithMark,
    Utf16,
}

#[derive(Clone, Copy, Debug)]
struct SheetStyle {
    delimiter: u8,
    ending: csv::Terminator,
    encoding: SheetEncoding,
}

#[derive(Clone, Debug)]
struct GradebookLine {
    name: String,
    cell: String,
    /// Nothing if the student is ungraded.
    new_score: Option<u8>,
}

prop_compose! {
    fn any_style()(
        delimiter in prop::sample::select(&b",;\t"[..]),
        ending in prop::sample::select(vec![csv::Terminator::CRLF, csv::Terminator::Any(b'\n')]),
        encoding in prop::sample::select(vec![
            SheetEncoding::Utf8,
            SheetEncoding::Utf8WithMark,
            SheetEncoding::Utf16,
        ]),
    ) -> SheetStyle {
        SheetStyle { delimiter, ending, encoding }
    }
}

prop_compose! {
    fn any_line()(
        name in "[A-Zя][a-zя\",;\t\n ]{0,9}",
        cell in "(EX|7\\.50)?",
        new_score in prop::option::of(0..=100u8),
    ) -> GradebookLine {
        GradebookLine { name, cell, new_score }
    }
}

/// Each student's id is the index of their line.
fn canvas_gradebook(lines: &[GradebookLine], style: SheetStyle) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(style.delimiter)
        .terminator(style.ending)
        .from_writer(Vec::new());
    writer
        .write_record(["Student", "ID", "Section", "Sum (7)", "Final Score"])
        .unwrap();
    writer
        .write_record(["    Points Possible", "", "", "100.00", "(read only)"])
        .unwrap();
    for (id, line) in lines.iter().enumerate() {
        writer
            .write_record([&line.name, &id.to_string(), "A;1", &line.cell, "3,5"])
            .unwrap();
    }
    let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
    match style.encoding {
        SheetEncoding::Utf8 => text.into_bytes(),
        SheetEncoding::Utf8WithMark => format!("{BYTE_ORDER_MARK}{text}").into_bytes(),
        SheetEncoding::Utf16 => format!("{BYTE_ORDER_MARK}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
    }
}

fn filled_by_judge(lines: &[GradebookLine], style: SheetStyle) -> Vec<u8> {
    let bytes = canvas_gradebook(lines, style);
    let roster = Roster::parse(Path::new("grades.csv"), &bytes, ColumnChoice::Unstated).unwrap();
    let mut grades = HashMap::new();
    for person in &roster.people {
        let line = &lines[person.id.parse::<usize>().unwrap()];
        if let Some(score) = line.new_score {
            grades.insert(person.id.as_str(), CellGrade::Score(Number(score.into())));
        }
    }
    let mut cells = FilledCells::default();
    let filler = ColumnFiller::new(&roster, &roster.columns[0], Number(100.0)).unwrap();
    filler.fill(&grades, &mut cells);
    roster.sheet.to_bytes(&cells.changes)
}

fn with_new_scores(mut lines: Vec<GradebookLine>) -> Vec<GradebookLine> {
    for line in &mut lines {
        if let Some(score) = line.new_score
            && line.cell != "EX"
        {
            line.cell = format!("{score}.00");
        }
    }
    lines
}

proptest! {
    #[test]
    fn filling_changes_the_grades_and_nothing_else(
        lines in prop::collection::vec(any_line(), 1..8),
        style in any_style(),
    ) {
        let filled = filled_by_judge(&lines, style);
        prop_assert_eq!(filled, canvas_gradebook(&with_new_scores(lines), style));
    }

    #[test]
    fn no_text_upsets_the_reader(
        text in "(,|,|,|;|\"|\n|\n|\r|ID|Student|Section|name|A \\(1\\)|Participant 5|100|я| ){0,60}",
    ) {
        if let Ok(roster) = Roster::parse(Path::new("grades.csv"), text.as_bytes(), ColumnChoice::Unstated) {
            prop_assert!(!roster.people.is_empty());
        }
    }
}

#[test]
fn utf16_without_a_mark_is_refused_with_its_cause() {
    let text = "id,name\n1,Ada Example\n";
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let error = Roster::parse(Path::new("grades.csv"), &bytes, ColumnChoice::Unstated)
        .err()
        .unwrap();
    assert_eq!(
        error.to_string(),
        "grades.csv: this seems to be UTF-16 without a byte order mark, which is not read; save it as UTF-8"
    );
}

#[test]
fn a_surname_is_joined_to_a_name_that_lacks_it() {
    let table = [
        ("id,name,surname\n1,Ada,Example", "1", "Ada Example"),
        ("id,name,surname\n1,Ada Example,EXAMPLE", "1", "Ada Example"),
        ("id,name,surname\n1,Lian,Li", "1", "Lian Li"),
        ("id,name,surname\n1,Ada,", "1", "Ada"),
        (
            "id,full name,surname\n1,Ada Sample,Example",
            "1",
            "Ada Sample",
        ),
        ("id,nom,prenom\n1,Example,Ada", "1", "Ada Example"),
        // Stored overrides name the student by this id.
        ("name,surname\nAda,Example", "Example", "Ada Example"),
    ];
    for (text, id, name) in table {
        let roster = Roster::parse(
            Path::new("class.csv"),
            text.as_bytes(),
            ColumnChoice::Unstated,
        )
        .unwrap();
        let person = &roster.people[0];
        assert_eq!(
            (person.id.as_str(), person.name.as_str()),
            (id, name),
            "{text}"
        );
    }
}
