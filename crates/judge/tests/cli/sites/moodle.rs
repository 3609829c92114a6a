//! Moodle's worksheet: its statuses and dates in several languages, its teams, and what its import skips.

use serde_json::{Value, json};

use super::{assert_warns, class_of, totals_by_id};
use crate::downloads::{HALF, RIGHT, notes};
use crate::rosters::grade_with_roster;
use crate::support::{Course, assert_contains, assert_lacks, student};

const ENGLISH: &str = "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,\
    Last modified (submission),Last modified (grade)";
const TRANSLATED: &str =
    "Tunniste,Koko nimi,Tila,Arvosana,Enintään,Muutettavissa,Palautettu,Arvioitu";

/// Students with the ids from 1 up, whose work earns 100, or 80 if it is late.
fn class_with_penalty(size: usize) -> Course {
    let course = class_of(&[]);
    course.write("judge.toml", "grading.late-penalty = '20%'");
    for id in 1..=size {
        let path = format!("class/Ada Example_{id}_assignsubmission_file/sum.py");
        course.write(&path, RIGHT);
    }
    course
}

/// Each row gives the cells between the name and the grade, and the time of the submission.
fn worksheet(header: &str, rows: &[(&str, &str)]) -> String {
    let mut sheet = format!("{header}\n");
    for (id, (details, time)) in (1..).zip(rows) {
        sheet += &format!("Participant {id},Ada Example,{details},,100,Yes,\"{time}\",-\n");
    }
    sheet
}

fn grade(header: &str, rows: &[(&str, &str)], flags: &[&str]) -> Value {
    let course = class_with_penalty(rows.len());
    grade_with_roster(&course, worksheet(header, rows), flags).json()
}

#[test]
fn late_marks_are_read_in_each_language() {
    let statuses = [
        "Submitted for grading - 2 hours 5 mins late - Graded -  - ",
        "Ingestuurd om te beoordelen - 2 uren laat",
        "Отправлено для оценивания - Срок выполнения закончился 2 час. назад",
        "Zur Bewertung abgegeben - 2 Stunden später",
        "Remis pour évaluation - En retard de 2 heures",
        "Enviado para calificar - 2 horas después",
        "Enviado para calificar - 2 horas de retraso",
        "Enviado para avaliação - '2 horas' atrasado",
        "Tramesa per qualificar - 2 hores tard",
        "Notlandırılması için gönderildi - 2 saat sonrası",
    ];
    let rows = statuses.map(|status| (status, "-"));

    let results = grade(TRANSLATED, &rows, &[]);

    for (id, status) in (1..).zip(statuses) {
        assert_eq!(student(&results, &format!("{id}"))["total"], 80, "{status}");
    }
}

#[test]
fn an_extension_moves_the_deadline_in_each_language() {
    let english =
        r#""Submitted for grading - Extension granted until: Tuesday, 17 March 2026, 11:59 PM""#;
    let dutch = r#""Ingestuurd - Extra tijd gegeven tot: dinsdag, 17 maart 2026, 23:59""#;
    let russian = r#""Отправлено - Продлено до: вторник, 17 марта 2026, 23:59""#;
    let unreadable = r#""Palautettu - Lisäaikaa: 2026年 03月 17日 23:59""#;
    let rows = [
        ("Submitted for grading", "Monday, 16 March 2026, 10:00 AM"),
        (english, "Tuesday, 17 March 2026, 11:59 PM"),
        (dutch, "maandag, 16 maart 2026, 10:00"),
        (russian, "понедельник, 16 марта 2026, 10:00"),
        (unreadable, "16 March 2026, 10:00"),
        (english, "Wednesday, 18 March 2026, 12:00 AM"),
    ];

    let results = grade(TRANSLATED, &rows, &["--due=2026-03-14"]);

    let expected = json!({"1": 80, "2": 100, "3": 100, "4": 100, "5": 100, "6": 80});
    assert_eq!(totals_by_id(&results), expected);
    notes(&results, "6", "due 2026-03-17 23:59");
    assert_warns(&results, "gives way to the due date or extension");
}

#[test]
fn each_student_is_held_to_their_own_due_date() {
    let due_on = |day: u8| format!(r#"Submitted,,"{day} March 2026, 11:59 PM","#);
    let (usual, later, earlier) = (due_on(14), due_on(20), due_on(10));
    let rows = [
        (usual.as_str(), "14 March 2026, 11:59 PM"),
        (&usual, "15 March 2026, 9:00 AM"),
        (&usual, "16 March 2026, 9:00 AM"),
        (&later, "16 March 2026, 9:00 AM"),
        (&later, "21 March 2026, 9:00 AM"),
        (&earlier, "12 March 2026, 9:00 AM"),
    ];
    let headers = [
        ENGLISH.replace(
            "Status",
            "Status,Allow submissions from,Due date,Cut-off date",
        ),
        TRANSLATED.replace("Tila", "Tila,Alkaen,Määräaika,Viimeistään"),
    ];

    for header in headers {
        for (due, second) in [("--due=2026-03-14", 80), ("--due=2026-03-15", 100)] {
            let results = grade(&header, &rows, &[due]);

            let expected = json!({"1": 100, "2": second, "3": 80, "4": 100, "5": 80, "6": 80});
            assert_eq!(totals_by_id(&results), expected, "{due} {header}");
        }
    }
}

#[test]
fn a_date_in_an_unknown_language_does_not_hide_a_late_mark() {
    // Finnish for Monday and for November start like March in languages that we know.
    let late = "Submitted for grading - 2 days late";
    let rows = [
        (late, "maanantai 12. lokakuuta 2026, 10.00"),
        (late, "torstai 12. marraskuuta 2026, 10.00"),
    ];

    let results = grade(TRANSLATED, &rows, &["--due=2026-10-10"]);

    assert_eq!(totals_by_id(&results), json!({"1": 80, "2": 80}));
}

#[test]
fn a_status_that_cannot_be_read_is_a_question() {
    let unknown = "Palautettu - 2 tuntia myöhässä";
    let rows = [(unknown, "-"), ("Palautettu - Arvioitu", "-")];
    let course = class_with_penalty(rows.len());
    let sheet = worksheet(TRANSLATED, &rows);

    let results = grade_with_roster(&course, &sheet, &[]).exits(3).json();

    assert_eq!(totals_by_id(&results), json!({"1": null, "2": 100}));
    assert_eq!(student(&results, "1")["unread_status"], unknown);
    assert_warns(&results, unknown);
    assert_contains(&course.read("results/gradebook.csv"), ",unknown,");

    let answer = "[[override]]\nstudent = 1\nlate = true\nreason = 'Two hours'";
    course.write("overrides.toml", answer);
    let results = grade_with_roster(&course, &sheet, &[]).exits(0).json();
    assert_eq!(totals_by_id(&results), json!({"1": 80, "2": 100}));
}

#[test]
fn without_a_penalty_a_status_that_cannot_be_read_holds_back_no_grade() {
    let course = class_with_penalty(1);
    course.write("judge.toml", "");
    let sheet = worksheet(TRANSLATED, &[("Palautettu - 2 tuntia myöhässä", "-")]);

    let results = grade_with_roster(&course, sheet, &[]).exits(0).json();

    assert_eq!(totals_by_id(&results), json!({"1": 100}));
    assert_warns(&results, "not known whether the work is late");
}

#[test]
fn a_teams_name_is_not_taken_for_a_status() {
    let header = ENGLISH.replace("Status", "Status,Group");
    let rows = [("Submitted for grading,Late shift - 2 late owls", "-")];

    let results = grade(&header, &rows, &[]);

    assert_eq!(totals_by_id(&results), json!({"1": 100}));
}

#[test]
fn the_default_group_is_a_team_in_any_language() {
    for (group, separator) in [("Default group", "/"), ("Группа по умолчанию", "_")]
    {
        let course = class_of(&[
            (
                &format!("{group}_assignsubmission_file{separator}sum.py"),
                RIGHT,
            ),
            (
                &format!("Red_1_assignsubmission_file{separator}sum.py"),
                HALF,
            ),
        ]);
        let in_default = format!("Отправлено,{group}");
        let rows = [
            (in_default.as_str(), "-"),
            (&in_default, "-"),
            ("Отправлено,Red", "-"),
        ];
        let header = TRANSLATED.replace("Tila", "Статус,Группа");

        let results = grade_with_roster(&course, worksheet(&header, &rows), &[]).json();

        assert_eq!(totals_by_id(&results), json!({"1": 100, "2": 100, "3": 50}));
    }
}

#[test]
fn work_that_a_translated_worksheet_promises_is_not_missing() {
    let course = class_with_penalty(1);
    let handed_in = ("Ingestuurd", "14 maart 2026, 10:00");
    let rows = [
        handed_in,
        handed_in,
        ("Niets - Opdracht is 2 dagen te laat", "-"),
    ];

    let results = grade_with_roster(&course, worksheet(TRANSLATED, &rows), &[]).json();

    assert_eq!(totals_by_id(&results), json!({"1": 100, "2": null, "3": 0}));
    assert_eq!(student(&results, "3")["late"], false);
}

#[test]
fn a_regrade_says_which_box_to_tick() {
    let advice = "Allow updating records";
    let course = class_with_penalty(1);
    let sheet = worksheet(ENGLISH, &[("Submitted for grading", "-")]);
    grade_with_roster(&course, &sheet, &[]).does_not_say(advice);

    let again = grade_with_roster(&course, &sheet, &[]);

    assert_contains(&again.stderr, advice);
    assert_warns(&again.json(), advice);
    assert_warns(&course.read_json("results/results.json"), advice);

    let already_graded = sheet.replace(",,100", ",40,100");
    let elsewhere = grade_with_roster(&course, already_graded, &["--out=elsewhere"]);
    assert_warns(&elsewhere.json(), advice);
}

#[test]
fn a_row_without_a_maximum_does_not_stop_the_scaling() {
    let course = class_with_penalty(2);
    let sheet = |first: &str, second: &str| {
        format!(
            "{ENGLISH}
Participant 1,Ada Example,Submitted,{first},,Yes,-,-
Participant 2,Ada Example,Submitted,{second},10,Yes,-,-
"
        )
    };

    grade_with_roster(&course, sheet("", ""), &[]).exits(0);

    assert_eq!(course.read("results/upload.csv"), sheet("10.00", "10.00"));
}

#[test]
fn grades_that_the_import_will_skip_are_pointed_out() {
    let course = class_with_penalty(1);
    let sheet = worksheet(ENGLISH, &[("Submitted for grading", "-")]);
    let locked = grade_with_roster(&course, sheet.replace("Yes", "No"), &[]).json();
    assert_warns(&locked, "skip the grade of Ada Example, which is locked");

    let bonus = "[[override]]\nstudent = 1\nproblem = 'sum'\nscore = 110\nreason = 'Bonus'";
    course.write("overrides.toml", bonus);
    let too_high = grade_with_roster(&course, sheet, &[]).json();
    assert_warns(&too_high, "which is above the maximum");
    assert_lacks(&too_high["warnings"].to_string(), "locked");
}
