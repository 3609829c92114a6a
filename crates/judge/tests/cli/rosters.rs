//! Reading a roster, and filling in the sheet that a teaching site gave out.

use std::fs;

use serde_json::json;

use crate::downloads::{HALF, RIGHT, totals};
use crate::support::{Course, Ran};

/// A Canvas gradebook. In the sheets of this file, `<full>`, `<half>` and `<zero>` stand for cells that are
/// blank when downloaded, and that get this share of the points. Cy already has a grade, and Ed is excused.
const CANVAS: &str = r#"Student,ID,SIS Login ID,Section,Lab (88213),Final Score
,,,,Manual Posting,
    Points Possible,,,,10.00,(read only)
"Sample, Bo",2,bsample,A,<half>,
"Example, Ada",1,aexample,A,<full>,
"Test, Cy",3,ctest,A,7.50,
"Отсъстващ, Димитър",4,dabsent,A,<zero>,
"Excused, Ed",5,eexcused,A,EX,
"#;

/// What goes back for `CANVAS`. There is no grade for Cy or Ed.
const CANVAS_UPLOAD: &str = r#"Student,ID,SIS Login ID,Section,Lab (88213)
,,,,Manual Posting
    Points Possible,,,,10.00
"Sample, Bo",2,bsample,A,5.00
"Example, Ada",1,aexample,A,10.00
"Отсъстващ, Димитър",4,dabsent,A,0.00
"#;

const BYTE_ORDER_MARK: char = '\u{feff}';

fn blank(sheet: &str) -> String {
    sheet
        .replace("<full>", "")
        .replace("<half>", "")
        .replace("<zero>", "")
}

fn filled(sheet: &str) -> String {
    sheet
        .replace("<full>", "10.00")
        .replace("<half>", "5.00")
        .replace("<zero>", "0.00")
}

/// Ada earns 100, Bo earns 50, and Cy's work cannot be graded. Nobody else hands anything in.
fn canvas_class() -> Course {
    let course = Course::with_sum();
    course.write("class/exampleada_1_901_sum.py", RIGHT);
    course.write("class/samplebo_2_902_sum.py", HALF);
    course.write("class/testcy_3_903_sum.rar", "");
    course
}

pub fn grade_with_roster(course: &Course, roster: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    course.write("grades.csv", roster);
    let mut command = course.command();
    command.args(["grade", "class", "--roster=grades.csv", "--format=json"]);
    Ran::of(command.args(flags))
}

/// The ways in which people and their spreadsheet programs save a sheet.
#[derive(Clone, Copy, Debug)]
enum SavedAs {
    Downloaded,
    WindowsUtf8,
    SemicolonsAndDecimalCommas,
    Utf16WithTabs,
    CyrillicCodePage,
    TitleAndEmptyRows,
    OtherCaseAndNoLastNewline,
}

impl SavedAs {
    fn encode(self, sheet: &str) -> Vec<u8> {
        match self {
            Self::Downloaded => sheet.into(),
            Self::WindowsUtf8 => format!("{BYTE_ORDER_MARK}{}", sheet.replace('\n', "\r\n")).into(),
            Self::SemicolonsAndDecimalCommas => with_separator(sheet, ";").replace('.', ",").into(),
            Self::Utf16WithTabs => {
                let text = format!("{BYTE_ORDER_MARK}{}", with_separator(sheet, "\t"));
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Self::CyrillicCodePage => {
                let (bytes, ..) = encoding_rs::WINDOWS_1251.encode(sheet);
                bytes.into_owned()
            }
            Self::TitleAndEmptyRows => {
                let with_gap = sheet.replace("\n\"Test", "\n\n\"Test");
                format!("Spring term,,\n\n{with_gap}\n,,,\n").into()
            }
            Self::OtherCaseAndNoLastNewline => {
                sheet.replace("Student,ID", "STUDENT,id").trim_end().into()
            }
        }
    }

    /// Canvas takes only UTF-8, with commas or semicolons and the header first.
    fn canvas_upload(self) -> Vec<u8> {
        match self {
            Self::Utf16WithTabs => format!("{BYTE_ORDER_MARK}{CANVAS_UPLOAD}").into(),
            Self::CyrillicCodePage | Self::TitleAndEmptyRows => CANVAS_UPLOAD.into(),
            Self::OtherCaseAndNoLastNewline => [self.encode(CANVAS_UPLOAD), vec![b'\n']].concat(),
            _ => self.encode(CANVAS_UPLOAD),
        }
    }
}

/// Replaces the commas between cells. A comma before a space is part of a name, so it stays.
fn with_separator(sheet: &str, separator: &str) -> String {
    let replaced = sheet.replace(',', separator);
    replaced.replace(&format!("{separator} "), ", ")
}

#[test]
fn a_canvas_gradebook_is_filled_however_it_was_saved() {
    let course = canvas_class();
    let forms = [
        SavedAs::Downloaded,
        SavedAs::WindowsUtf8,
        SavedAs::SemicolonsAndDecimalCommas,
        SavedAs::Utf16WithTabs,
        SavedAs::CyrillicCodePage,
        SavedAs::TitleAndEmptyRows,
        SavedAs::OtherCaseAndNoLastNewline,
    ];

    for form in forms {
        let results = grade_with_roster(&course, form.encode(&blank(CANVAS)), &[])
            .says("is out of 10")
            .json();

        let upload = fs::read(course.path("results/upload.csv")).unwrap();
        assert_eq!(upload, form.canvas_upload(), "{form:?}");
        let absentee = json!(["4", "Отсъстващ, Димитър", false, 0]);
        assert_eq!(totals(&results)[3], absentee, "{form:?}");
    }
}

/// A Canvas gradebook that lists only Ada, with these assignments and her cells for them.
fn adas_gradebook(titles: &str, cells: &str) -> String {
    format!("Student,ID,Section,{titles}\n\"Example, Ada\",1,A,{cells}\n")
}

/// Grades the Canvas class with a gradebook that lists only Ada, and returns the filled sheet.
#[track_caller]
fn fill_adas_gradebook(titles: &str, cells: &str, flags: &[&str]) -> String {
    let course = canvas_class();
    grade_with_roster(&course, adas_gradebook(titles, cells), flags).says("not on the roster");
    course.read("results/upload.csv")
}

#[test]
fn the_canvas_column_that_is_asked_for_is_filled() {
    let titles = "A (1),B (2)";
    let upload = fill_adas_gradebook(titles, ",", &["--column=b"]);
    assert_eq!(upload, adas_gradebook("B (2)", "100.00"));
}

#[test]
fn the_canvas_column_that_names_the_problem_is_filled() {
    let titles = "A (1),Lab 2: Sum (2)";
    let upload = fill_adas_gradebook(titles, ",3.00", &[]);
    assert_eq!(upload, adas_gradebook("Lab 2: Sum (2)", "100.00"));
}

#[test]
fn the_only_empty_canvas_column_is_filled() {
    let titles = "A (1),B (2)";
    let upload = fill_adas_gradebook(titles, ",3.00", &[]);
    assert_eq!(upload, adas_gradebook("A (1)", "100.00"));
}

#[test]
fn a_canvas_column_that_a_row_stops_short_of_is_filled() {
    let titles = "A (1),B (2)";
    let upload = fill_adas_gradebook(titles, "1.00", &[]);
    assert_eq!(upload, adas_gradebook("B (2)", "100.00"));
}

#[test]
fn a_canvas_column_for_notes_or_for_the_course_grade_is_not_taken_for_the_empty_one() {
    let titles = "Nickname,Lab (1),Override Score";
    let upload = fill_adas_gradebook(titles, ",3.00,", &[]);
    assert_eq!(upload, adas_gradebook("Lab (1)", "100.00"));

    let upload = fill_adas_gradebook(titles, ",3.00,", &["--column=Nickname"]);
    assert_eq!(upload, adas_gradebook("Nickname", "100.00"));
}

#[test]
fn of_two_empty_canvas_columns_the_teacher_must_choose() {
    let roster = adas_gradebook("A (1),B (2)", ",");

    grade_with_roster(&canvas_class(), roster, &[])
        .exits(2)
        .says("`A (1)` and `B (2)`")
        .says("--column");
}

#[test]
fn a_misspelt_canvas_column_gets_a_suggestion() {
    let roster = adas_gradebook("Lab (1),B (2)", ",");

    grade_with_roster(&canvas_class(), roster, &["--column=labs"])
        .exits(2)
        .says("did you mean `Lab (1)`");
}

#[test]
fn a_translated_moodle_worksheet_is_filled_for_teams_too() {
    let course = Course::with_sum();
    course.write("class/Team Rot_12_assignsubmission_file/sum.py", RIGHT);
    course.write("class/Bo Sample_13_assignsubmission_file/sum.py", HALF);
    let rows = r#"ID,"Vollständiger Name",Status,Gruppe,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet
Teilnehmer/in11,"Ada Example",Abgegeben,"Team Rot",<full>,"10,00",Ja,"Samstag, 14. März 2026, 23:58",-
Teilnehmer/in12,"Di Absent","Keine Abgabe",,<zero>,"10,00",Ja,-,-
Teilnehmer/in13,"Bo Sample","Abgegeben - 2 Stunden zu spät",,<half>,"10,00",Ja,-,-
Teilnehmer/in14,"Cy Test",Abgegeben,"Team Rot",<full>,"10,00",Ja,-,-
"#;
    let sheet = format!("{BYTE_ORDER_MARK}{rows}");

    let results = grade_with_roster(&course, blank(&sheet), &[]).json();

    assert_eq!(totals(&results)[2], json!(["13", "Bo Sample", true, 50]));
    let expected = sheet
        .replace("<full>", r#""10,00""#)
        .replace("<half>", r#""5,00""#)
        .replace("<zero>", r#""0,00""#);
    assert_eq!(course.read("results/upload.csv"), expected);
}

#[test]
fn a_plain_list_gives_names_order_and_absentees() {
    let course = Course::with_sum();
    course.write("class/hw1-s1/sum.py", RIGHT);
    course.write("class/Sample, Bo/sum.py", HALF);
    let lists = [
        "id,name\ns2,Bo Sample\ns1,Ada Example\ns3,Di Absent\n",
        "id,name\n--,--\ns2,Bo\u{a0}Sample\ns1,Ada Example\ns3,Di Absent\n",
        "s2;Bo Sample\ns1;Ada Example\ns3;Di Absent",
        "Class list\n\nLast Name\tFirst Name\tStudent ID\nSample\tBo\ts2\nExample\tAda\ts1\nAbsent\tDi\ts3\n",
        "Schüler,Kennung\nBo Sample,s2\nAda Example,s1\nDi Absent,s3\n",
    ];
    let expected = json!([
        ["s2", "Bo Sample", false, 50],
        ["s1", "Ada Example", false, 100],
        ["s3", "Di Absent", false, 0]
    ]);

    for list in lists {
        let results = grade_with_roster(&course, list, &[]).json();

        assert_eq!(totals(&results), expected, "{list}");
        assert!(!course.path("results/upload.csv").exists(), "{list}");
    }
}

#[test]
fn nobody_gets_zero_for_a_name_that_did_not_match() {
    let course = Course::with_sum();
    course.write("class/1/sum.py", RIGHT);
    course.write("class/Bo Sampel/sum.py", RIGHT);

    let one_misspelt = grade_with_roster(&course, "1,Ada Example\n2,Bo Sample\n", &[])
        .says("not on the roster")
        .json();
    let none_matching = grade_with_roster(&course, "8,Cy Test\n", &[]).json();

    let bo_ungraded = json!(["2", "Bo Sample", false, null]);
    assert_eq!(totals(&one_misspelt)[1], bo_ungraded);
    let cy_ungraded = json!(["8", "Cy Test", false, null]);
    assert_eq!(totals(&none_matching)[0], cy_ungraded);
}

#[test]
fn a_bad_roster_stops_before_any_grading() {
    let course = canvas_class();
    let spreadsheet = "PK\x03\x04";
    let repeated_id = "id,name\n1,Ada\n1,Bo\n";
    let open_quote = "id,name\n1,\"Ada\n2,Bo\n";
    let unclear_maximum = blank(CANVAS).replace("10.00", "1.000");
    let graded_on_a_scale =
        "Identifier,Full name,Status,Grade,Scale,Last modified\nParticipant 1,Ada,No,,Pass,-\n";
    let refusals = [
        ("", "lists no students"),
        (spreadsheet, "not a CSV file"),
        (repeated_id, "grades.csv:3: the id `1` is also on line 2"),
        (open_quote, "grades.csv:2: a quote is not closed"),
        (&unclear_maximum, "grades.csv:3: the maximum grade `1.000`"),
        (graded_on_a_scale, "grade type"),
    ];

    for (roster, reason) in refusals {
        grade_with_roster(&course, roster, &[])
            .exits(2)
            .says(reason);
        assert!(!course.path("results/results.json").exists(), "{roster}");
    }
}

#[test]
fn a_team_is_not_taken_for_the_participant_with_its_number() {
    let course = Course::with_sum();
    course.write("class/Ada Example_11_assignsubmission_file/sum.py", HALF);
    course.write("class/Team Red_12_assignsubmission_file/sum.py", RIGHT);
    let sheet = "Full name,Identifier,Status,Grade,Maximum Grade,Last modified (grade)
Ada\u{a0}Example,Participant 11,Submitted \u{2013} 2 hours late,<half>,10,-
Di Absent,Participant 12,No submission,,10,-
";

    let results = grade_with_roster(&course, blank(sheet), &[])
        .says("not on the roster")
        .json();

    assert_eq!(totals(&results)[0], json!(["11", "Ada Example", true, 50]));
    assert_eq!(course.read("results/upload.csv"), filled(sheet));
}
