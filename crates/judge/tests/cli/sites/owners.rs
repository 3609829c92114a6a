//! Whose work a folder is, and which layout a class has.

use serde_json::{Value, json};

use super::{class_of, totals_by_id};
use crate::downloads::{HALF, RIGHT, grade, notes};
use crate::rosters::grade_with_roster;
use crate::support::{Course, student, zip};

const LOGINS: &str = "login,name\nlee,Bo Sample\nada,Ada Example\n";

/// Grades a class in which each of these folders holds a right program.
fn grade_folders(folders: &[&str], roster: &str) -> Value {
    let course = class_of(&[]);
    for folder in folders {
        course.write(&format!("class/{folder}/sum.py"), RIGHT);
    }
    grade_with_roster(&course, roster, &[]).json()
}

#[test]
fn a_login_is_not_found_at_the_end_of_a_longer_one() {
    let unsure = grade_folders(&["mary-lee", "ada"], LOGINS);
    let expected = json!({"lee": null, "ada": 100, "mary-lee": 100});
    assert_eq!(totals_by_id(&unsure), expected);

    for prefix in ["hw1-", "knight-game-", "lab_3_"] {
        let marys = format!("{prefix}mary-lee");
        let results = grade_folders(&[&marys, &format!("{prefix}ada")], LOGINS);

        let expected = json!({"lee": 0, "ada": 100, marys: 100});
        assert_eq!(totals_by_id(&results), expected);
    }

    let alone = grade_folders(&["hw1-mary-lee"], LOGINS);
    assert_eq!(student(&alone, "lee")["total"], Value::Null);
}

#[test]
fn logins_with_hyphens_each_get_their_own_clone() {
    let course = class_of(&[("game-mary-lee/sum.py", RIGHT), ("game-Lee/sum.py", HALF)]);
    let roster = "id,login\n1,lee\n2,mary-lee\n";

    let results = grade_with_roster(&course, roster, &[]).json();

    assert_eq!(totals_by_id(&results), json!({"1": 50, "2": 100}));
}

#[test]
fn a_clone_whose_name_was_taken_is_a_question() {
    let results = grade_folders(&["hw1-ada", "hw1-lee-1"], LOGINS);

    assert_eq!(student(&results, "lee")["total"], Value::Null);
    notes(&results, "lee", "hw1-lee-1 may be this student's work");
}

#[test]
fn ids_meet_with_or_without_leading_zeros() {
    let results = grade_folders(
        &["00123", "45"],
        "id,name\n123,Ada Example\n0045,Bo Sample\n",
    );
    assert_eq!(totals_by_id(&results), json!({"123": 100, "0045": 100}));

    let in_another_column = "id,student number\nada,123\nbo,0045\n";
    let results = grade_folders(&["hw1-00123", "hw1-45"], in_another_column);
    assert_eq!(totals_by_id(&results), json!({"ada": 100, "bo": 100}));
}

#[test]
fn an_override_needs_no_leading_zeros() {
    let course = class_of(&[("00123/sum.py", HALF)]);
    let appeal = "[[override]]\nstudent = 123\nproblem = 'sum'\nscore = 70\nreason = 'Appeal'";
    course.write("overrides.toml", appeal);

    let results = grade(&course, "class");

    assert_eq!(totals_by_id(&results), json!({"00123": 70}));
}

#[test]
fn ids_that_differ_only_in_zeros_stay_two_students() {
    let roster = "id,name\n0123,Ada Example\n123,Bo Sample\n";

    let exact = grade_folders(&["0123"], roster);
    assert_eq!(totals_by_id(&exact), json!({"0123": 100, "123": 0}));

    let neither = grade_folders(&["00123"], roster);
    let expected = json!({"0123": null, "123": null, "00123": 100});
    assert_eq!(totals_by_id(&neither), expected);
}

const CLASSROOM: &str = r#""identifier","github_username","github_id","name"
"s1","aexample","1001","Ada Example"
"s2","","",""
"s3"
"#;

#[test]
fn a_classroom_roster_may_have_students_without_an_account() {
    let results = grade_folders(&["hw1-aexample"], CLASSROOM);
    assert_eq!(
        totals_by_id(&results),
        json!({"aexample": 100, "s2": 0, "s3": 0})
    );

    let results = grade_folders(&["hw1-aexample", "hw1-octo"], CLASSROOM);
    let expected = json!({"aexample": 100, "s2": null, "s3": null, "hw1-octo": 100});
    assert_eq!(totals_by_id(&results), expected);
    notes(&results, "s2", "has no GitHub account");
}

#[test]
fn a_classroom_team_shares_its_clone() {
    let course = class_of(&[("game-red-team/sum.py", RIGHT), ("game-blue/sum.py", HALF)]);
    let rosters = [
        "identifier,github_username,github_id,name,group_name
s1,ada,1,,Red Team\ns2,bo,2,,Red Team\ns3,cy,3,,Blue\ns4,di,4,\n",
        "assignment_name,github_username,roster_identifier,student_repository_name
Game,ada,s1,game-red-team\nGame,bo,s2,game-red-team\nGame,cy,s3,game-blue\nGame,di,s4,game-green\n",
    ];

    for roster in rosters {
        let results = grade_with_roster(&course, roster, &[]).json();

        let expected = json!({"ada": 100, "bo": 100, "cy": 50, "di": 0});
        assert_eq!(totals_by_id(&results), expected, "{roster}");
    }
}

/// A name in each site's form, for the student with this number.
fn site_names(number: usize) -> [String; 5] {
    [
        format!("Cy Test_{number}_assignsubmission_file_sum.py"),
        format!("testcy_{number}_901_sum.py"),
        format!("Lab_cy{number}_attempt_2026-03-14-23-58-07_sum.py"),
        format!("{number}-9 - Cy Test - Mar 14, 2026 926 PM - sum.py"),
        format!("submission_{number}/sum.py"),
    ]
}

#[test]
fn names_inside_a_students_folder_do_not_choose_the_layout() {
    // Shortening a long path must not bring its end to the top.
    let deep = vec!["d".repeat(199); 5].join("/");
    let tail = vec!["t".repeat(190); 5].join("/");
    let mut paths = vec!["bo/submission_metadata.yml".to_owned()];
    for name in (1..=4).flat_map(site_names) {
        paths.push(format!("bo/{deep}/{name}/{tail}"));
        paths.push(format!("bo/../{name}.md"));
    }
    let mut files = vec![("ada/sum.py", RIGHT), ("bo/sum.py", HALF)];
    files.extend(paths.iter().map(|path| (path.as_str(), &b""[..])));
    let course = Course::with_sum();
    course.write("class.zip", zip(&files));

    let results = grade(&course, "class.zip");

    assert_eq!(results["layout"], "folders");
    assert_eq!(totals_by_id(&results), json!({"ada": 100, "bo": 50}));
}

#[test]
fn the_only_students_file_names_do_not_choose_the_layout() {
    for name in site_names(7) {
        let course = class_of(&[(&format!("ada/{name}"), RIGHT)]);

        let results = grade(&course, "class");

        assert_eq!(totals_by_id(&results), json!({"ada": 100}), "{name}");
    }
}

#[test]
fn one_students_loose_files_do_not_choose_the_layout() {
    let course = class_of(&[
        ("ada/sum.py", RIGHT),
        ("Bo_7_assignsubmission_file_a.py", HALF),
        ("Bo_7_assignsubmission_file_b.py", HALF),
    ]);

    let results = grade(&course, "class");

    assert_eq!(results["layout"], "folders");
    assert_eq!(student(&results, "ada")["total"], 100);
}
