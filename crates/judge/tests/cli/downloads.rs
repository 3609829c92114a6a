//! Each layout of a class, the repairs to students' packaging, and the names that students give their work.

use serde_json::{Value, json};

use crate::support::{
    ABSOLUTE, Course, Ran, SUM_PY, assert_contains, items_of, judge_in, repository, student, zip,
};

/// A program that earns 100 on `sum`.
pub const RIGHT: &[u8] = SUM_PY.as_bytes();
/// A program that earns 50 on `sum`.
pub const HALF: &[u8] = ABSOLUTE.as_bytes();

pub fn grade(course: &Course, class: &str) -> Value {
    course.judge(&["grade", class, "--format=json"]).json()
}

/// A table with a row for each student: the id, the name, whether the work is late, and the total.
pub fn totals(results: &Value) -> Value {
    let students = items_of(&results["students"]);
    students
        .iter()
        .map(|one| json!([one["id"], one["name"], one["late"], one["total"]]))
        .collect()
}

/// Checks that a student's results have this text somewhere.
#[track_caller]
pub fn notes(results: &Value, id: &str, text: &str) {
    assert_contains(&student(results, id).to_string(), text);
}

/// The same field of each object in a JSON array.
fn column(objects: &Value, field: &str) -> Value {
    let objects = items_of(objects);
    objects.iter().map(|object| object[field].clone()).collect()
}

/// Zips files as macOS does: inside their folder, and with a file of its own beside it.
fn zip_as_on_a_mac(folder: &str, files: &[(&str, &[u8])]) -> Vec<u8> {
    let paths: Vec<String> = files
        .iter()
        .map(|(name, _)| format!("{folder}/{name}"))
        .collect();
    let mut entries = Vec::new();
    for (path, (_, content)) in paths.iter().zip(files) {
        entries.push((path.as_str(), *content));
    }
    let attributes = format!("__MACOSX/{folder}/._x.py");
    entries.push((&attributes, b"\0\x05"));
    zip(&entries)
}

/// Grades a download unpacked, zipped inside a folder, and as a plain zip. Each must be recognised as
/// `layout`, and give the `expected` table of [`totals`]. Returns the results of the plain zip.
#[track_caller]
fn check_download(layout: &str, files: &[(&str, &[u8])], expected: &Value) -> Value {
    let course = Course::with_sum();
    for (name, content) in files {
        course.write(&format!("Lab 3/{name}"), content);
    }
    course.write("wrapped.zip", zip_as_on_a_mac("Lab 3", files));
    course.write("plain.zip", zip(files));

    let mut results = Value::Null;
    for class in ["Lab 3", "wrapped.zip", "plain.zip"] {
        results = grade(&course, class);
        assert_eq!(results["layout"], layout, "{class}");
        assert_eq!(totals(&results), *expected, "{class}");
    }
    results
}

#[test]
fn a_canvas_download_is_graded() {
    let project = zip(&[("Sum/main.py", RIGHT)]);
    let main = b"from helper import add\nprint(add(*map(int, input().split())))\n";
    let helper = b"def add(a, b): return a + b\n";
    let files = [
        ("exampleada_4821_990017_sum-1.py", RIGHT),
        ("samplebo_LATE_4822_990018_my_1_2_work.py", HALF),
        ("testcy_4823_text.html", b"<p>print(5)</p>"),
        ("testdi_4824_990019_work.zip", &project),
        ("tested_4825_990020_main.py", main),
        ("tested_4825_990021_helper-2.py", helper),
        ("LATE_anon_x7Kq2_990022_sum.py", RIGHT),
    ];
    let expected = json!([
        ["4821", "exampleada", false, 100],
        ["4822", "samplebo", true, 50],
        ["4823", "testcy", false, null],
        ["4824", "testdi", false, 100],
        ["4825", "tested", false, 100],
        ["x7Kq2", "x7Kq2", true, 100]
    ]);

    let results = check_download("Canvas", &files, &expected);

    notes(&results, "4823", "typed into the site");
    notes(&results, "4824", "unpacked work.zip");
    notes(&results, "4825", "read helper-2.py as helper.py");
}

#[test]
fn a_moodle_download_is_graded_with_or_without_folders() {
    let expected = json!([
        ["5532", "Bo Sample", false, null],
        ["5533", "Cy Test", false, 0],
        ["5531", "Ада Пример", false, 100]
    ]);
    for separator in ["/", "_/", "_"] {
        let uploaded = format!("Ада Пример_5531_assignsubmission_file{separator}sum.py");
        let typed = format!("Bo Sample_5532_assignsubmission_onlinetext{separator}onlinetext.html");
        let blank = format!("Cy Test_5533_assignsubmission_onlinetext{separator}onlinetext.html");
        let files = [
            (uploaded.as_str(), RIGHT),
            (typed.as_str(), b"<p>print(5)</p>"),
            (blank.as_str(), b"<html><p></p></html>"),
        ];

        check_download("Moodle", &files, &expected);
    }
}

#[test]
fn a_blackboard_download_is_graded_by_the_latest_attempt() {
    let receipt = b"Name: Ada Example (s_ada)
Submission Field:
There is no student submission text data.
Comments:
";
    let files = [
        ("Lab_3_s_ada_attempt_2026-03-14-20-00-00_old.py", HALF),
        ("Lab_3_s_ada_attempt_2026-03-14-23-58-07_sum.py", RIGHT),
        ("Lab_3_s_ada_attempt_2026-03-14-23-58-07.txt", receipt),
        ("Lab_3_s_bo_attempt_2026-03-13-10-00-00_sum.py", HALF),
    ];
    let expected = json!([
        ["s_ada", "Ada Example", false, 100],
        ["s_bo", "s_bo", false, 50]
    ]);

    let results = check_download("Blackboard", &files, &expected);

    notes(
        &results,
        "s_ada",
        "latest of 2 attempts, from 2026-03-14 23:58, which lacks the earlier old.py",
    );
}

#[test]
fn a_brightspace_download_is_graded_by_the_latest_attempt() {
    let adas_first = "31877-90412 - Ada Example - Mar 14, 2026 926 PM/sum.py";
    let adas_second = "31877-90412 - Ada Example - Mar 14, 2026 1005 PM/sum.py";
    let bos_only = "31878-90412 - Bo Sample-Test - Mar 9, 2026 1205 AM - sum - final.py";
    let files = [
        (adas_first, HALF),
        (adas_second, RIGHT),
        (bos_only, HALF),
        ("index.html", b"<html>"),
    ];
    let expected = json!([
        ["31877", "Ada Example", false, 100],
        ["31878", "Bo Sample-Test", false, 50]
    ]);

    check_download("Brightspace", &files, &expected);
}

#[test]
fn a_gradescope_download_gives_each_member_of_a_group_the_grade() {
    let metadata = b"---
submission_11:
  :submitters:
  - :name: Ada Example
    :sid: '007'
  - :name: Bo Sample
    :sid:
    :email: bo@example.org
  :created_at: 2026-03-14 23:58:07.123456000 -07:00
";
    let files = [
        ("submission_11/sum.py", RIGHT),
        ("submission_metadata.yml", metadata),
    ];
    let expected = json!([
        ["007", "Ada Example", false, 100],
        ["bo@example.org", "Bo Sample", false, 100]
    ]);

    check_download("Gradescope", &files, &expected);
}

#[test]
fn a_clone_for_each_student_is_graded() {
    let files = [
        ("ada/.git/hooks/x.py", HALF),
        ("ada/src/main.py", RIGHT),
        ("bo/x.py", HALF),
        ("grades.csv", b""),
    ];
    let expected = json!([["ada", "ada", false, 100], ["bo", "bo", false, 50]]);

    check_download("folders", &files, &expected);
}

#[test]
fn a_file_or_a_zip_for_each_student_is_graded() {
    let bos_zip = zip(&[("x.py", HALF)]);
    let files = [("ada.py", RIGHT), ("bo.zip", &bos_zip)];
    let expected = json!([["ada", "ada", false, 100], ["bo", "bo", false, 50]]);

    check_download("files", &files, &expected);
}

#[test]
fn packaging_is_repaired_and_listed() {
    let files = [
        ("ada/sum.py", HALF),
        ("ada/sum (1).PY", RIGHT),
        ("ada/shot.png", b""),
        ("bo/Sum/main.py", RIGHT),
        ("bo/Sum/obj/gen.py", HALF),
        ("bo/Sum/bin/x.py", HALF),
        ("cy/sum.py", HALF),
        ("cy/sum-1.py", RIGHT),
        ("di/#1 sum.py.txt", RIGHT),
        ("ed/sum.docx", b""),
        ("flo/work.rar", b""),
        ("gil/README.md", b""),
        ("hal/sum.py", HALF),
        ("hal/sum_fixed.py", RIGHT),
    ];
    let course = Course::with_sum();
    for (name, content) in files {
        course.write(&format!("class/{name}"), content);
    }

    let results = grade(&course, "class");

    let expected = json!([
        ["ada", "ada", false, 100],
        ["bo", "bo", false, 100],
        ["cy", "cy", false, 100],
        ["di", "di", false, 100],
        ["ed", "ed", false, null],
        ["flo", "flo", false, null],
        ["gil", "gil", false, 0],
        ["hal", "hal", false, null]
    ]);
    assert_eq!(totals(&results), expected);
    notes(
        &results,
        "ada",
        "left out sum.py for its later copy sum (1).PY",
    );
    notes(&results, "ada", "shot.png");
    notes(&results, "bo", "left out bin/ and obj/");
    notes(&results, "flo", "ask for a zip");
    notes(&results, "hal", "several programs");
}

#[test]
fn with_one_problem_any_name_matches() {
    let course = Course::with_sum();
    course.test("miner", "1", "1\n", "1\n");
    course.write("class/miner.py", RIGHT);
    course.write("class/Ada Example.py", RIGHT);

    let results = course
        .judge(&["grade", "class", "--problem=sum", "--format=json"])
        .json();

    let expected = json!([
        ["Ada Example", "Ada Example", false, 100],
        ["miner", "miner", false, 100]
    ]);
    assert_eq!(totals(&results), expected);
}

#[test]
fn work_finds_the_bundled_problems() {
    let recognised = [
        ("01.DiagonalDifference/StartUp.py", "diagonal-difference"),
        ("7.  Knight Game/Program.py", "knight-game"),
        ("2.2x2SquaresInMatrix/Program.py", "squares-in-matrix"),
        ("bomb_the_basement.py", "bomb-the-basement"),
        ("08.Bombs/Program.py", "bombs"),
        ("P10_RadioactiveMutantVampireBunnies.py", "vampire-bunnies"),
        ("ada-max-sum (2).py", "maximal-sum"),
    ];
    // Only the names matter, and a program that does not compile is quickest to grade.
    let program = "print(";
    let scratch = Course::empty();
    for (file, _) in recognised {
        scratch.write(&format!("class/ada/{file}"), program);
    }
    scratch.write("class/ada/Miner/lights_out.py", program);
    scratch.write("class/ada/SnakeMovs.py", program);
    let mut command = judge_in(&repository());
    command.args(["grade", "--format=json"]);
    command.arg("--out").arg(scratch.path("out"));

    let results = Ran::of(command.arg(scratch.path("class"))).json();

    let ada = student(&results, "ada");
    for (file, problem) in recognised {
        let without_copy_number = file.replace(" (2)", "");
        let files = &ada["problems"][problem]["files"];
        assert_eq!(*files, json!([without_copy_number]), "{problem}");
    }
    assert_eq!(
        column(&ada["unmatched"], "suggestions"),
        json!([["lights-out", "miner"], ["snake-moves"]])
    );
}

#[test]
fn an_id_outranks_another_problems_title() {
    let course = Course::with_sum();
    course.test("sum-hard", "1", "1 1\n", "2\n");
    course.write("problems/sum-hard/problem.toml", "title = 'Sum'");
    course.write("class/ada/sum.py", RIGHT);

    let results = grade(&course, "class");

    let problems = &student(&results, "ada")["problems"];
    assert_eq!(problems["sum"]["score"], 100);
    assert_eq!(problems["sum-hard"]["status"], "missing");
}

#[test]
fn a_download_that_was_cut_short_is_named() {
    let course = Course::with_sum();
    let whole = zip(&[("ada.py", RIGHT)]);
    course.write("cut.zip", &whole[..40]);

    course
        .judge(&["grade", "cut.zip"])
        .exits(2)
        .says("cut.zip")
        .says("download it again");
}

#[test]
fn a_folder_without_students_is_refused() {
    let course = Course::with_sum();
    course.write("none/.DS_Store", "");

    course
        .judge(&["grade", "none"])
        .exits(2)
        .says("no students");
}

#[test]
fn one_program_is_not_taken_for_a_class() {
    let course = Course::with_sum();
    course.write("ada.py", RIGHT);

    course
        .judge(&["grade", "ada.py"])
        .exits(2)
        .says("neither a folder nor a zip");
}

#[test]
fn the_servers_download_in_a_wrapping_folder_is_refused() {
    let course = Course::with_sum();
    let entries: [(&str, &[u8]); 2] = [
        ("lab/judge-server.json", b"{}"),
        ("lab/ada/sum/17/main.py", RIGHT),
    ];
    course.write("again.zip", zip(&entries));
    for (name, content) in entries {
        course.write(&format!("class/{name}"), content);
    }

    for class in ["again.zip", "class"] {
        course
            .judge(&["grade", class])
            .exits(2)
            .says("name the folder that holds judge-server.json");
    }

    // Beside another folder, it is only a student's file.
    course.write("class/bo/sum.py", RIGHT);
    assert_eq!(student(&grade(&course, "class"), "bo")["total"], 100);
}

#[test]
fn a_student_whose_name_starts_with_a_dot_is_not_clutter() {
    let course = Course::with_sum();
    let entries: [(&str, &[u8]); 3] = [
        (". Ravi_5531_assignsubmission_file/sum.py", RIGHT),
        ("Bo Sample_5532_assignsubmission_file/sum.py", HALF),
        ("._Cy Test_5533_assignsubmission_file", b""),
    ];
    course.write("class.zip", zip(&entries));
    for (name, content) in entries {
        course.write(&format!("class/{name}"), content);
    }

    for class in ["class.zip", "class"] {
        let results = grade(&course, class);

        assert_eq!(items_of(&results["students"]).len(), 2, "{class}");
        assert_eq!(student(&results, "5531")["total"], 100, "{class}");
    }
}
