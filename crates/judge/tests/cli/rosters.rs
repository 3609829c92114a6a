//! Rosters in, and the site's own sheet filled.

use serde_json::json;

use crate::downloads::{HALF, RIGHT, totals};
use crate::support::{Course, Ran};

/// Ada earns 100, Bo 50, Cy is ungraded, Di hands in nothing and Ed is excused.
const CANVAS: &str = "Student,ID,SIS Login ID,Section,Lab (88213),Final Score\n,,,,Manual Posting,\n    \
    Points Possible,,,,10.00,(read only)\n\"Sample, Bo\",2,bsample,A,<bo>,\n\"Example, Ada\",1,aexample,A,<ada>,\n\
    \"Test, Cy\",3,ctest,A,7.50,\n\"Отсъстващ, Димитър\",4,dabsent,A,<di>,\n\"Excused, Ed\",5,eexcused,A,EX,\n";

fn blank(sheet: &str) -> String {
    sheet
        .replace("<ada>", "")
        .replace("<bo>", "")
        .replace("<di>", "")
}

fn filled(sheet: &str) -> String {
    sheet
        .replace("<ada>", "10.00")
        .replace("<bo>", "5.00")
        .replace("<di>", "0.00")
}

fn canvas_class() -> Course {
    let course = Course::with_sum();
    course
        .write("class/exampleada_1_901_sum.py", RIGHT)
        .write("class/samplebo_2_902_sum.py", HALF);
    course.write("class/testcy_3_903_sum.rar", "");
    course
}

fn grade(course: &Course, roster: impl AsRef<[u8]>, more: &[&str]) -> Ran {
    course.write("grades.csv", roster).judge(
        &[
            &["grade", "class", "--roster=grades.csv", "--format=json"],
            more,
        ]
        .concat(),
    )
}

#[test]
fn a_canvas_gradebook_is_filled_however_it_was_saved() {
    let forms: [fn(String) -> Vec<u8>; 7] = [
        String::into_bytes,
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| {
            text.replace(',', ";")
                .replace("; ", ", ")
                .replace('.', ",")
                .into_bytes()
        },
        |text| {
            format!("\u{feff}{}", text.replace(',', "\t").replace("\t ", ", "))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| encoding_rs::WINDOWS_1251.encode(&text).0.into_owned(),
        |text| {
            format!(
                "Spring term,,\n\n{}\n,,,\n",
                text.replace("\n\"Test", "\n\n\"Test")
            )
            .into_bytes()
        },
        |text| text.replace("Student,ID", "STUDENT,id").trim_end().into(),
    ];
    let course = canvas_class();
    for form in forms {
        let ran = grade(&course, form(blank(CANVAS)), &[]).says("is out of 10");
        assert_eq!(
            std::fs::read(course.path("results/upload.csv")).unwrap(),
            form(filled(CANVAS))
        );
        assert_eq!(
            totals(&ran.json())[3],
            json!(["4", "Отсъстващ, Димитър", false, 0])
        );
    }
}

#[test]
fn the_canvas_column_is_found_or_asked_for() {
    let course = canvas_class();
    let sheet = |titles: &str, cells: &str| {
        format!("Student,ID,Section,{titles}\n\"Example, Ada\",1,A,{cells}\n")
    };
    let table: [(&str, &str, &[&str], &str); 4] = [
        ("A (1),B (2)", ",", &["--column=b"], ",100.00"),
        ("A (1),Lab 2: Sum (2)", ",3.00", &[], ",100.00"),
        ("A (1),B (2)", ",3.00", &[], "100.00,3.00"),
        ("A (1),B (2)", "1.00", &[], "1.00,100.00"),
    ];
    for (titles, before, more, after) in table {
        grade(&course, sheet(titles, before), more).says("not on the roster");
        assert_eq!(course.read("results/upload.csv"), sheet(titles, after));
    }
    grade(&course, sheet("A (1),B (2)", ","), &[])
        .exits(2)
        .says("`A (1)` and `B (2)`")
        .says("--column");
    grade(&course, sheet("Lab (1),B (2)", ","), &["--column=labs"])
        .exits(2)
        .says("did you mean `Lab (1)`");
}

#[test]
fn a_translated_moodle_worksheet_is_filled_for_teams_too() {
    let course = Course::with_sum();
    course.write("class/Team Rot_12_assignsubmission_file/sum.py", RIGHT);
    course.write("class/Bo Sample_13_assignsubmission_file/sum.py", HALF);
    let sheet = "\u{feff}ID,\"Vollständiger Name\",Status,Gruppe,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet\n\
        Teilnehmer/in11,\"Ada Example\",Abgegeben,\"Team Rot\",<ada>,\"10,00\",Ja,\"Samstag, 14. März 2026, 23:58\",-\n\
        Teilnehmer/in12,\"Di Absent\",\"Keine Abgabe\",,<di>,\"10,00\",Ja,-,-\n\
        Teilnehmer/in13,\"Bo Sample\",\"Abgegeben - 2 Stunden zu spät\",,<bo>,\"10,00\",Ja,-,-\n\
        Teilnehmer/in14,\"Cy Test\",Abgegeben,\"Team Rot\",<ada>,\"10,00\",Ja,-,-\n";
    let results = grade(&course, blank(sheet), &[]).json();
    assert_eq!(totals(&results)[2], json!(["13", "Bo Sample", true, 50]));
    let expected = sheet
        .replace("<ada>", "\"10,00\"")
        .replace("<bo>", "\"5,00\"")
        .replace("<di>", "\"0,00\"");
    assert_eq!(course.read("results/upload.csv"), expected);
}

#[test]
fn a_plain_list_gives_names_order_and_absentees() {
    let course = Course::with_sum();
    course
        .write("class/hw1-s1/sum.py", RIGHT)
        .write("class/Sample, Bo/sum.py", HALF);
    let lists = [
        "id,name\ns2,Bo Sample\ns1,Ada Example\ns3,Di Absent\n",
        "id,name\n--,--\ns2,Bo\u{a0}Sample\ns1,Ada Example\ns3,Di Absent\n",
        "s2;Bo Sample\ns1;Ada Example\ns3;Di Absent",
        "Class list\n\nLast Name\tFirst Name\tStudent ID\nSample\tBo\ts2\nExample\tAda\ts1\nAbsent\tDi\ts3\n",
        "Schüler,Kennung\nBo Sample,s2\nAda Example,s1\nDi Absent,s3\n",
    ];
    for list in lists {
        let expected = json!([
            ["s2", "Bo Sample", false, 50],
            ["s1", "Ada Example", false, 100],
            ["s3", "Di Absent", false, 0]
        ]);
        assert_eq!(
            totals(&grade(&course, list, &[]).json()),
            expected,
            "{list}"
        );
        assert!(!course.path("results/upload.csv").exists());
    }
}

#[test]
fn nobody_gets_zero_for_a_name_that_did_not_match() {
    let course = Course::with_sum();
    course
        .write("class/1/sum.py", RIGHT)
        .write("class/Bo Sampel/sum.py", RIGHT);
    let ran = grade(&course, "1,Ada Example\n2,Bo Sample\n", &[]).says("not on the roster");
    assert_eq!(
        totals(&ran.json())[1],
        json!(["2", "Bo Sample", false, null])
    );
    assert_eq!(
        totals(&grade(&course, "8,Cy Test\n", &[]).json())[0],
        json!(["8", "Cy Test", false, null])
    );
}

#[test]
fn a_bad_roster_stops_before_any_grading() {
    let course = canvas_class();
    let table = [
        (String::new(), "lists no students"),
        ("PK\x03\x04".to_owned(), "not a CSV file"),
        (
            "id,name\n1,Ada\n1,Bo\n".to_owned(),
            "grades.csv:3: the id `1` is also on line 2",
        ),
        (
            "id,name\n1,\"Ada\n2,Bo\n".to_owned(),
            "grades.csv:2: a quote is not closed",
        ),
        (
            blank(CANVAS).replace("10.00", "1.000"),
            "grades.csv:3: the maximum grade `1.000`",
        ),
        (
            "Identifier,Full name,Status,Grade,Scale,Last modified\nParticipant 1,Ada,No,,Pass,-\n"
                .to_owned(),
            "grade type",
        ),
    ];
    for (roster, message) in table {
        grade(&course, roster, &[]).exits(2).says(message);
        assert!(!course.path("results/results.json").exists());
    }
}

#[test]
fn a_team_is_not_taken_for_the_participant_with_its_number() {
    let course = Course::with_sum();
    course.write("class/Ada Example_11_assignsubmission_file/sum.py", HALF);
    course.write("class/Team Red_12_assignsubmission_file/sum.py", RIGHT);
    let sheet = "Full name,Identifier,Status,Grade,Maximum Grade,Last modified (grade)\n\
        Ada\u{a0}Example,Participant 11,Submitted \u{2013} 2 hours late,<bo>,10,-\nDi Absent,Participant 12,No submission,,10,-\n";
    let results = grade(&course, blank(sheet), &[])
        .says("not on the roster")
        .json();
    assert_eq!(totals(&results)[0], json!(["11", "Ada Example", true, 50]));
    assert_eq!(course.read("results/upload.csv"), filled(sheet));
}

#[test]
fn nobody_gets_zero_for_being_in_a_canvas_group() {
    let course = Course::with_sum();
    course
        .write("class/teamone_1_901_sum.py", RIGHT)
        .write("class/teamtwo_3_903_sum.py", HALF);
    let ran = grade(&course, blank(CANVAS), &[]).exits(3);
    assert_eq!(
        totals(&ran.json())[0],
        json!(["2", "Sample, Bo", false, null])
    );
    assert_eq!(
        course.read("results/upload.csv"),
        blank(&CANVAS.replace("<ada>", "10.00").replace("7.50", "5.00"))
    );

    // One nickname does not make it a group assignment.
    course
        .write("class/samplebo_2_902_sum.py", HALF)
        .write("class/excuseded_5_905_sum.py", HALF);
    let ran = grade(&course, blank(CANVAS), &[])
        .exits(0)
        .says("handed in as teamone");
    assert_eq!(totals(&ran.json())[3][3], 0);
}
