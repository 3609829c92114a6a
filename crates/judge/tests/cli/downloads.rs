//! Each layout of a class, the repairs to students' packaging, and the names that students give their work.

use serde_json::{Value, json};

use crate::support::{ABSOLUTE, Course, Ran, SUM_PY, judge_in, repository, student, zip};

pub const RIGHT: &[u8] = SUM_PY.as_bytes();
/// Earns 50.
pub const HALF: &[u8] = ABSOLUTE.as_bytes();

pub fn grade(course: &Course, class: &str) -> Value {
    course.judge(&["grade", class, "--format=json"]).json()
}

/// Each student's id, name, lateness and total.
pub fn totals(results: &Value) -> Value {
    let students = results["students"].as_array().unwrap();
    students
        .iter()
        .map(|one| json!([one["id"], one["name"], one["late"], one["total"]]))
        .collect()
}

#[track_caller]
pub fn notes(results: &Value, id: &str, text: &str) {
    let student = student(results, id).to_string();
    assert!(student.contains(text), "no {text:?} in {student}");
}

/// Grades a download as a zip, as a zip with a wrapping folder, and unpacked, all of which must agree.
#[track_caller]
fn download(layout: &str, entries: &[(&str, &[u8])], expected: Value) -> Value {
    let course = Course::with_sum();
    let names: Vec<String> = entries
        .iter()
        .map(|(name, _)| format!("Lab 3/{name}"))
        .collect();
    let mut wrapped: Vec<(&str, &[u8])> = names
        .iter()
        .zip(entries)
        .map(|(name, entry)| (&**name, entry.1))
        .collect();
    for (name, content) in &wrapped {
        course.write(name, content);
    }
    wrapped.push(("__MACOSX/Lab 3/._x.py", b"\0\x05"));
    course
        .write("plain.zip", zip(entries))
        .write("wrapped.zip", zip(&wrapped));
    let [.., results] = ["Lab 3", "wrapped.zip", "plain.zip"].map(|class| {
        let results = grade(&course, class);
        assert_eq!(
            (results["layout"].as_str(), totals(&results)),
            (Some(layout), expected.clone()),
            "{class}"
        );
        results
    });
    results
}

#[test]
fn canvas() {
    let project = zip(&[("Sum/main.py", RIGHT)]);
    let entries = [
        ("exampleada_4821_990017_sum-1.py", RIGHT),
        ("samplebo_LATE_4822_990018_my_1_2_work.py", HALF),
        ("testcy_4823_text.html", b"<p>print(5)</p>"),
        ("testdi_4824_990019_work.zip", &project),
        (
            "tested_4825_990020_main.py",
            b"from helper import add\nprint(add(*map(int, input().split())))\n",
        ),
        (
            "tested_4825_990021_helper-2.py",
            b"def add(a, b): return a + b\n",
        ),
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
    let results = download("Canvas", &entries, expected);
    notes(&results, "4823", "typed into the site");
    notes(&results, "4824", "unpacked work.zip");
    notes(&results, "4825", "read helper-2.py as helper.py");
}

#[test]
fn moodle_in_every_layout() {
    for joint in ["/", "_/", "_"] {
        let names = [
            format!("Ада Пример_5531_assignsubmission_file{joint}sum.py"),
            format!("Bo Sample_5532_assignsubmission_onlinetext{joint}onlinetext.html"),
            format!("Cy Test_5533_assignsubmission_onlinetext{joint}onlinetext.html"),
        ];
        let entries = [
            (&*names[0], RIGHT),
            (&*names[1], b"<p>print(5)</p>"),
            (&*names[2], b"<html><p></p></html>"),
        ];
        let expected = json!([
            ["5532", "Bo Sample", false, null],
            ["5533", "Cy Test", false, 0],
            ["5531", "Ада Пример", false, 100]
        ]);
        download("Moodle", &entries, expected);
    }
}

#[test]
fn blackboard() {
    let receipt =
        b"Name: Ada Example (s_ada)\nSubmission Field:\nThere is no student submission text data.\nComments:\n";
    let entries = [
        ("Lab_3_s_ada_attempt_2026-03-14-20-00-00_old.py", HALF),
        ("Lab_3_s_ada_attempt_2026-03-14-23-58-07_sum.py", RIGHT),
        ("Lab_3_s_ada_attempt_2026-03-14-23-58-07.txt", receipt),
        ("Lab_3_s_bo_attempt_2026-03-13-10-00-00_sum.py", HALF),
    ];
    let results = download(
        "Blackboard",
        &entries,
        json!([
            ["s_ada", "Ada Example", false, 100],
            ["s_bo", "s_bo", false, 50]
        ]),
    );
    notes(
        &results,
        "s_ada",
        "latest of 2 attempts, from 2026-03-14 23:58, which lacks the earlier old.py",
    );
}

#[test]
fn brightspace() {
    let entries = [
        (
            "31877-90412 - Ada Example - Mar 14, 2026 926 PM/sum.py",
            HALF,
        ),
        (
            "31877-90412 - Ada Example - Mar 14, 2026 1005 PM/sum.py",
            RIGHT,
        ),
        (
            "31878-90412 - Bo Sample-Test - Mar 9, 2026 1205 AM - sum - final.py",
            HALF,
        ),
        ("index.html", b"<html>"),
    ];
    download(
        "Brightspace",
        &entries,
        json!([
            ["31877", "Ada Example", false, 100],
            ["31878", "Bo Sample-Test", false, 50]
        ]),
    );
}

#[test]
fn gradescope_with_a_group() {
    let metadata =
        b"---\nsubmission_11:\n  :submitters:\n  - :name: Ada Example\n    :sid: '007'\n  - :name: Bo Sample\n    \
        :sid:\n    :email: bo@example.org\n  :created_at: 2026-03-14 23:58:07.123456000 -07:00\n";
    let entries = [
        ("submission_11/sum.py", RIGHT),
        ("submission_metadata.yml", metadata),
    ];
    download(
        "Gradescope",
        &entries,
        json!([
            ["007", "Ada Example", false, 100],
            ["bo@example.org", "Bo Sample", false, 100]
        ]),
    );
}

#[test]
fn a_clone_a_file_or_a_zip_for_each_student() {
    let expected = json!([["ada", "ada", false, 100], ["bo", "bo", false, 50]]);
    let clones = [
        ("ada/.git/hooks/x.py", HALF),
        ("ada/src/main.py", RIGHT),
        ("bo/x.py", HALF),
        ("grades.csv", b""),
    ];
    download("folders", &clones, expected.clone());
    download(
        "files",
        &[("ada.py", RIGHT), ("bo.zip", &zip(&[("x.py", HALF)]))],
        expected,
    );
}

#[test]
fn packaging_is_repaired_and_listed() {
    let course = Course::with_sum();
    course
        .write("class/ada/sum.py", HALF)
        .write("class/ada/sum (1).PY", RIGHT)
        .write("class/ada/shot.png", "");
    course
        .write("class/bo/Sum/main.py", RIGHT)
        .write("class/bo/Sum/obj/gen.py", HALF)
        .write("class/bo/Sum/bin/x.py", HALF);
    course
        .write("class/cy/sum.py", HALF)
        .write("class/cy/sum-1.py", RIGHT);
    course.write("class/di/#1 sum.py.txt", RIGHT);
    course
        .write("class/ed/sum.docx", "")
        .write("class/flo/work.rar", "")
        .write("class/gil/README.md", "");
    course
        .write("class/hal/sum.py", HALF)
        .write("class/hal/sum_fixed.py", RIGHT);
    let results = grade(&course, "class");
    let scores: Value = totals(&results)
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row[3].clone())
        .collect();
    assert_eq!(scores, json!([100, 100, 100, 100, null, null, 0, null]));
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
    course
        .test("miner", "1", "1\n", "1\n")
        .write("class/miner.py", RIGHT)
        .write("class/Ada Example.py", RIGHT);
    let results = course
        .judge(&["grade", "class", "--problem=sum", "--format=json"])
        .json();
    assert_eq!(
        totals(&results),
        json!([
            ["Ada Example", "Ada Example", false, 100],
            ["miner", "miner", false, 100]
        ])
    );
}

#[test]
fn work_finds_the_bundled_problems() {
    let named = [
        ("01.DiagonalDifference/StartUp.py", "diagonal-difference"),
        ("7.  Knight Game/Program.py", "knight-game"),
        ("2.2x2SquaresInMatrix/Program.py", "squares-in-matrix"),
        ("bomb_the_basement.py", "bomb-the-basement"),
        ("08.Bombs/Program.py", "bombs"),
        ("P10_RadioactiveMutantVampireBunnies.py", "vampire-bunnies"),
        ("ada-max-sum (2).py", "maximal-sum"),
    ];
    let course = Course::empty();
    for (file, _) in named
        .iter()
        .chain(&[("SnakeMovs.py", ""), ("Miner/lights_out.py", "")])
    {
        course.write(&format!("class/ada/{file}"), "print(");
    }
    let mut command = judge_in(&repository());
    command
        .args(["grade", "--format=json", "--out"])
        .arg(course.path("out"))
        .arg(course.path("class"));
    let results = Ran::of(&mut command).json();
    let ada = student(&results, "ada");
    for (file, problem) in named {
        assert_eq!(
            ada["problems"][problem]["files"],
            json!([file.replace(" (2)", "")]),
            "{problem}"
        );
    }
    let suggestions: Value = ada["unmatched"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["suggestions"].clone())
        .collect();
    assert_eq!(
        suggestions,
        json!([["lights-out", "miner"], ["snake-moves"]])
    );
}

#[test]
fn a_class_that_cannot_be_read_is_named() {
    let course = Course::with_sum();
    course
        .write("cut.zip", &zip(&[("ada.py", RIGHT)])[..40])
        .write("none/.DS_Store", "")
        .write("ada.py", RIGHT);
    course
        .judge(&["grade", "cut.zip"])
        .exits(2)
        .says("cut.zip")
        .says("download it again");
    course
        .judge(&["grade", "none"])
        .exits(2)
        .says("no students");
    course
        .judge(&["grade", "ada.py"])
        .exits(2)
        .says("neither a folder nor a zip");
}

#[test]
fn an_id_outranks_another_problems_title() {
    let course = Course::with_sum();
    course
        .test("sum-hard", "1", "1 1\n", "2\n")
        .write("problems/sum-hard/problem.toml", "title = 'Sum'");
    let results = grade(course.write("class/ada/sum.py", RIGHT), "class");
    let problems = &student(&results, "ada")["problems"];
    assert_eq!(
        (&problems["sum"]["score"], &problems["sum-hard"]["status"]),
        (&json!(100), &json!("missing"))
    );
}
