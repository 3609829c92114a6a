//! Canvas applies every cell that it is sent, and passes one member's grade on to a whole group.

use serde_json::json;

use super::{assert_warns, class_of, totals_by_id};
use crate::downloads::{HALF, RIGHT, notes};
use crate::rosters::grade_with_roster;

const HEADER: &str = "Student,ID,Section,Lab (7)\n";
const GRADEBOOK: &str = r#"Student,ID,Section,Lab (7)
"Example, Ada",4821,A,
"Sample, Bo",1,A,
"Test, Cy",4823,A,
"Müller, Di",4824,A,
"#;

#[test]
fn the_upload_holds_only_the_identity_columns_and_our_own_grades() {
    let course = class_of(&[
        ("exampleada_1_901_sum.py", RIGHT),
        ("samplebo_2_902_sum.rar", b""),
    ]);
    let gradebook = "\
LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Section,Notes,Quiz (6),Sum (7),Exam (8),Final Score,Override Score
Points Possible,,,,,,,,5,100,50,(read only),
Example,Ada,1,001,ada,i1,A,keen,4,100,,80,91
Sample,Bo,2,002,bo,i2,A,,,,,0,
Test,Cy,3,003,cy,i3,A,,,B+,,0,
Absent,Di,4,004,di,i4,A,,3,,20,0,
";

    grade_with_roster(&course, gradebook, &[]).exits(3);

    let expected = "\
LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Section,Sum (7)
Points Possible,,,,,,,100
Example,Ada,1,001,ada,i1,A,100
Absent,Di,4,004,di,i4,A,0.00
";
    assert_eq!(course.read("results/upload.csv"), expected);
}

#[test]
fn a_tab_separated_gradebook_goes_back_with_commas() {
    let course = class_of(&[("exampleada_1_901_sum.py", RIGHT)]);
    let gradebook = "Student\tID\tSection\tLab (7)\nExample, Ada\t1\tThe \"A\" class\t\n";

    grade_with_roster(&course, gradebook, &[]).exits(0);

    let row = r#""Example, Ada",1,"The ""A"" class",100.00"#;
    assert_eq!(
        course.read("results/upload.csv"),
        format!("{HEADER}{row}\n")
    );
}

#[test]
fn a_group_mate_is_left_out_even_if_most_students_worked_alone() {
    // Groups may be named after a member.
    for group in ["teamred", "ada", "adaexample1"] {
        let course = class_of(&[
            (&format!("{group}_4821_901_sum.py"), RIGHT),
            ("cytest_4823_903_sum.py", HALF),
            ("dimüller_4824_904_sum.py", HALF),
        ]);

        let results = grade_with_roster(&course, GRADEBOOK, &[]).exits(3).json();

        let expected = json!({"4821": 100, "1": null, "4823": 50, "4824": 50});
        assert_eq!(totals_by_id(&results), expected, "{group}");
        notes(&results, "1", &format!("does not say who is in {group};"));
        let rows = r#""Example, Ada",4821,A,100.00
"Test, Cy",4823,A,50.00
"Müller, Di",4824,A,50.00
"#;
        assert_eq!(course.read("results/upload.csv"), format!("{HEADER}{rows}"));
    }
}

#[test]
fn a_group_mate_is_left_out_if_the_group_is_filed_under_someone_from_another_section() {
    let course = class_of(&[
        ("team2_9999_901_sum.py", RIGHT),
        ("cytest_4823_903_sum.py", HALF),
    ]);

    grade_with_roster(&course, GRADEBOOK, &[]).exits(3);

    let row = "\"Test, Cy\",4823,A,50.00\n";
    assert_eq!(course.read("results/upload.csv"), format!("{HEADER}{row}"));
}

#[test]
fn without_groups_an_absent_student_gets_zero() {
    let course = class_of(&[
        ("exampleada_4821_901_sum.py", RIGHT),
        ("mllerdi_4824_904_sum.py", HALF),
    ]);

    let results = grade_with_roster(&course, GRADEBOOK, &[]).exits(0).json();

    let expected = json!({"4821": 100, "1": 0, "4823": 0, "4824": 50});
    assert_eq!(totals_by_id(&results), expected);
}

#[test]
fn a_row_with_a_copied_cell_is_pointed_out_or_left_out_for_a_group_mate() {
    let course = class_of(&[("team_1_901_sum.py", RIGHT), ("team_1_902_other.rar", b"")]);
    course.test("other", "1", "1\n", "1\n");
    let for_one_problem =
        "[[override]]\nstudent = 2\nproblem = 'sum'\nscore = 100\nreason = 'Team'";
    course.write("overrides.toml", for_one_problem);
    let header = "Student,ID,Section,Sum (7),Other (8)\n";
    let gradebook = format!("{header}Ada Example,1,A,,12\nBo Sample,2,A,,\n");

    let results = grade_with_roster(&course, gradebook, &[]).json();

    assert_warns(&results, "copied from the roster for Ada Example,");
    let expected = format!("{header}Ada Example,1,A,100.00,12\n");
    assert_eq!(course.read("results/upload.csv"), expected);
}

#[test]
fn the_roster_tells_a_groups_number_from_a_students_id() {
    let course = class_of(&[
        ("team_1_4821_990017_x.py", RIGHT),
        ("samplebo_1_4823_2_x.py", HALF),
        ("team_2_LATE_4823_990019_x.py", HALF),
        ("team_3_4824_text.html", b"print(5)"),
    ]);

    let results = grade_with_roster(&course, GRADEBOOK, &[]).json();

    let expected = json!({"4821": 100, "1": 50, "4823": 50, "4824": null});
    assert_eq!(totals_by_id(&results), expected);
    let files = |index: usize| &results["students"][index]["problems"]["sum"]["files"];
    assert_eq!(*files(0), json!(["x.py"]));
    assert_eq!(*files(1), json!(["2_x.py"]));
    notes(&results, "4824", "typed into the site");
}

#[test]
fn without_a_roster_a_number_that_may_be_a_groups_is_pointed_out() {
    let course = class_of(&[("team_1_4821_990017_x.py", RIGHT)]);

    let results = course.grade_as_json().json();

    assert_warns(&results, "may end a group's name");
}

#[test]
fn the_student_view_account_is_no_student() {
    let course = class_of(&[
        ("exampleada_1_901_sum.py", RIGHT),
        ("studenttest_9_909_sum.rar", b""),
    ]);
    let hash = "0123456789abcdef0123456789abcdef01234567";
    let gradebook = "Student,ID,SIS Login ID,Section,Lab (7)\n\"Example, Ada\",1,ada,A,";

    for (name, login) in [
        ("Student, Test", hash),
        ("Teststudent*in", hash),
        ("Student, Test", ""),
    ] {
        let roster = format!("{gradebook}\n\"{name}\",9,{login},A,\n");

        let results = grade_with_roster(&course, roster, &[]).exits(0).json();

        assert_eq!(totals_by_id(&results), json!({"1": 100}), "{name}");
        assert_warns(&results, "account for the student view");
        assert_eq!(
            course.read("results/upload.csv"),
            format!("{gradebook}100.00\n")
        );
    }
}

#[test]
fn anonymous_work_gives_nobody_on_the_roster_a_grade() {
    let course = class_of(&[("anon_x7Kq2_901_sum.py", RIGHT)]);

    let results = grade_with_roster(&course, GRADEBOOK, &[]).exits(3).json();

    notes(&results, "4821", "anonymous");
    assert_eq!(course.read("results/upload.csv"), HEADER);
}

#[test]
fn a_column_that_the_import_would_drop_is_pointed_out() {
    let course = class_of(&[("exampleada_4821_901_sum.py", RIGHT)]);
    let gradebook = GRADEBOOK.replace("Lab", "Final Score Calculator");

    let results = grade_with_roster(&course, gradebook, &[]).json();

    assert_warns(
        &results,
        "takes `Final Score Calculator (7)` for one of its own",
    );
}
