//! Accounts that come from a roster.

use serde_json::{Value, json};

use super::{Served, course_with};
use crate::support::{Course, assert_contains, items_of, text_of, utf16};

fn import(course: &Course, roster: impl AsRef<[u8]>) -> Value {
    course.write("roster.csv", roster);
    course
        .judge(&["user", "import", "roster.csv", "--format=json"])
        .exits(0)
        .json()
}

#[test]
fn each_kind_of_roster_gives_the_logins_that_people_know() {
    let canvas = "Student,ID,SIS User ID,SIS Login ID,Section,Sums (7)\nPoints Possible,,,,,100\n\"Example, Ada\",11,001,ada,A,\n";
    let moodle = "Identifier,Full name,Email address,Status,Grade,Maximum grade\nParticipant 7,Ada Example,ada@example.edu,,,100\n";
    let table = [
        (canvas.into(), "ada", "Example, Ada"),
        (moodle.into(), "ada@example.edu", "Ada Example"),
        (
            utf16("Class list\r\n\r\nID;Name\r\n2026/41;Ада Пример\r\n"),
            "2026.41",
            "Ада Пример",
        ),
        (
            "id,name,username\n41,Ada Example,ada\n".into(),
            "ada",
            "Ada Example",
        ),
        (
            "id,name,email\n,Ada Example,ada@example.edu\n42,Bo Sample,bo@example.edu\n".into(),
            "ada@example.edu",
            "Ada Example",
        ),
        ("name\nAda Example\n".into(), "Ada.Example", "Ada Example"),
    ];
    for (roster, login, name) in table {
        let course = Course::with_sum();

        let first = import(&course, &roster);
        assert_eq!(
            (
                text_of(&first["users"][0]["login"]),
                text_of(&first["users"][0]["name"])
            ),
            (login, name)
        );
        let logins: Vec<&Value> = items_of(&first["users"])
            .iter()
            .map(|user| &user["login"])
            .collect();
        assert_eq!(
            import(&course, &roster),
            json!({ "schema": 1, "users": [], "known": logins, "warnings": [] })
        );
    }
}

#[test]
fn a_roster_with_a_bad_row_adds_nobody() {
    let course = Course::with_sum();
    course.write(
        "roster.csv",
        "id,name\nbo,Bo Sample\nada,Ada Example\nADA,Ada Other\n",
    );

    course
        .judge(&["user", "import", "roster.csv"])
        .exits(2)
        .says("roster.csv:4: the login `ADA` is also that of line 3");

    assert!(items_of(&course.judge(&["user", "list", "--format=json"]).json()["users"]).is_empty());
}

#[test]
fn a_later_roster_with_other_columns_makes_no_second_account() {
    let course = Course::with_sum();
    import(&course, "id,name,login\n0041,Ada Example,ada\n");

    let later = import(&course, "id,name\n41,\"Example, Ada\"\n");

    assert_eq!(
        later,
        json!({ "schema": 1, "users": [], "known": ["ada"], "warnings": [] })
    );
    import(&course, "id,login\n0041,ada\n");
    course.judge(&["user", "list"]).says("Example, Ada");
}

#[test]
fn no_account_can_take_the_marks_that_are_meant_for_another() {
    let course = course_with("");
    let served = Served::start(&course);
    let add = |login: &str, name: &str| {
        course.judge(&["user", "add", login, "--name", name, "--format=json"])
    };
    served.person(&add("bo", "Zed Stranger").json()).cookie();
    served.person(&add("cy", "Cy S.").json()).cookie();
    add("44", "Yan Stranger").exits(0);

    let imported = import(
        &course,
        "id,name,login\n0041,Ada Example,ada\n42,Bo Sample,bo\n43,Cy Specimen,cy\n44,Di Dummy,di\n",
    );

    assert_eq!(imported["known"], json!(["cy"]));
    assert_eq!(items_of(&imported["users"]).len(), 2);
    assert_contains(
        text_of(&imported["warnings"][0]),
        "line 3: Bo Sample is left out, since Zed Stranger uses the login `bo`",
    );
    assert_contains(
        text_of(&imported["warnings"][1]),
        "`44` is an id of Di Dummy, and also of the account 44",
    );
    add("41", "Somebody Else")
        .exits(2)
        .says("`41` is taken, as an id of ada");
}

#[test]
fn one_shared_word_does_not_make_two_names_one_person() {
    let course = course_with("");
    let served = Served::start(&course);
    for (login, name) in [
        ("dee", "Dee Example"),
        ("mia", "Mia M."),
        ("cy", "Cy S."),
        ("di", "Di van Dummy"),
    ] {
        let added = course.judge(&["user", "add", login, "--name", name, "--format=json"]);
        served.person(&added.json()).cookie();
    }

    let imported = import(
        &course,
        "id,name,login\n42,Dee Sample,dee\n43,Mia Sample,mia\n44,\"Specimen, Cy\",cy\n45,Di Dummy,di\n",
    );

    assert_eq!(imported["known"], json!(["cy", "di"]));
    assert_eq!(items_of(&imported["warnings"]).len(), 2);
    assert_contains(
        text_of(&imported["warnings"][0]),
        "line 2: Dee Sample is left out, since Dee Example uses the login `dee`",
    );
}

#[test]
fn an_account_gets_another_persons_name_only_with_a_warning() {
    let course = Course::with_sum();
    import(&course, "id,name\n1,Ada Example\n");

    let later = import(&course, "id,name\n1,Bo Sample\n");

    assert_contains(
        text_of(&later["warnings"][0]),
        "line 2: the account `1` is renamed from Ada Example to Bo Sample",
    );
}

#[test]
fn listing_users_leaves_no_data_behind() {
    let course = Course::with_sum();

    course.judge(&["user", "list"]).exits(0).says("0 users");

    assert!(!course.path(".judge-data").exists());
}
