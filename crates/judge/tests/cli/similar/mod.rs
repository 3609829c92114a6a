//! `judge similar`, and what `grade` adds of it.

mod discounts;
mod page;
mod programs;
mod who;

use serde_json::{Value, json};

use self::programs::{PYTHON, SYNTAXES};
use crate::support::{Course, SUM_PY, assert_lacks, items_of, number_of, text_of};

/// With no course around it. Each of the students `s1`, `s2` and so on has a program of their own.
fn class_of(size: u64) -> Course {
    let course = Course::empty();
    std::fs::remove_file(course.path("judge.toml")).unwrap();
    for seed in 1..=size {
        course.write(&format!("class/s{seed}/main.py"), PYTHON.original(seed));
    }
    course
}

fn similar(course: &Course, flags: &[&str]) -> Value {
    let arguments = [&["similar", "class", "--format=json", "--out=out"], flags].concat();
    course.judge(&arguments).exits(0).json()
}

/// Each as `a b`, in the order of the alphabet.
fn pairs_in(found: &Value) -> Vec<String> {
    let names = |pair: &Value| format!("{} {}", text_of(&pair["a"]), text_of(&pair["b"]));
    let mut pairs: Vec<String> = items_of(&found["pairs"]).iter().map(names).collect();
    pairs.sort();
    pairs
}

#[test]
fn a_disguised_copy_stands_out_in_every_language() {
    for syntax in SYNTAXES {
        let course = class_of(0);
        let path = |student: &str| format!("class/{student}/work.{}", syntax.extension);
        for seed in 1..=12 {
            course.write(&path(&format!("s{seed}")), syntax.original(seed));
        }
        course.write(&path("twin"), syntax.disguised(5, 77));

        let found = similar(&course, &[]);

        assert_eq!(pairs_in(&found), ["s5 twin"], "{}", syntax.extension);
        let pair = &found["pairs"][0];
        assert!(
            number_of(&pair["similarity"]) > 0.8,
            "{}: {pair}",
            syntax.extension
        );
        assert_eq!(pair["problem"], Value::Null);
    }
}

#[test]
fn every_pair_is_listed_on_request_with_the_best_first() {
    let course = class_of(6);
    course.write("class/twin/main.py", PYTHON.original(2));
    course.write("class/other/main.c", SYNTAXES[1].original(2));

    let found = similar(&course, &["--all"]);

    let pairs = items_of(&found["pairs"]);
    assert_eq!(pairs.len(), 8 * 7 / 2);
    assert_eq!(pairs[0]["similarity"], 1.0);
    assert!(pairs.is_sorted_by_key(|pair| -number_of(&pair["similarity"])));
    assert_eq!(
        found["clusters"],
        json!([{ "problem": null, "members": ["s2", "twin"] }])
    );
    assert_eq!(course.read_json("out/similarity.json"), found);
}

#[test]
fn files_count_together_whether_or_not_they_parse() {
    let course = class_of(8);
    let copy = PYTHON.disguised(3, 9);
    let (first, second) = copy.split_at(copy.rfind("def ").unwrap());
    course.write(
        "class/twin/main.py",
        format!("import parts\n{second}print((\"never closed\n"),
    );
    course.write("class/twin/parts.py", first.replace('\n', "\r"));

    let found = similar(&course, &[]);

    assert_eq!(pairs_in(&found), ["s3 twin"]);
    let passages = items_of(&found["pairs"][0]["passages"]);
    for file in ["main.py", "parts.py"] {
        assert!(
            passages.iter().any(|passage| passage["b"]["file"] == file),
            "{found}"
        );
    }
}

#[test]
fn what_is_never_closed_hides_nothing() {
    for opening in ["print(f(1)", "items = [1", "\"\"\" a note"] {
        let course = class_of(8);
        let copy = format!("{opening}\n{}", PYTHON.disguised(3, 9));
        course.write("class/twin/main.py", copy);

        assert_eq!(pairs_in(&similar(&course, &[])), ["s3 twin"], "{opening}");
    }
}

#[test]
fn a_variable_is_renamed_inside_strings_too() {
    let course = class_of(0);
    for (student, name) in [("ada", "total"), ("bo", "result")] {
        let ending =
            format!("{name} = int(input())\nprint(f'Got {{{name}:.2f}} of {{{name} + 1}}')\n");
        course.write(
            &format!("class/{student}/main.py"),
            PYTHON.original(1) + &ending,
        );
    }

    assert_eq!(similar(&course, &[])["pairs"][0]["similarity"], 1.0);
}

#[test]
fn another_language_is_compared_as_plain_tokens() {
    let course = class_of(0);
    for seed in 1..=5 {
        course.write(&format!("class/s{seed}/main.lua"), PYTHON.original(seed));
    }
    course.write(
        "class/twin/main.lua",
        PYTHON.original(4).replace(" = ", "="),
    );

    assert_eq!(pairs_in(&similar(&course, &[])), ["s4 twin"]);
}

#[test]
fn the_index_finds_every_copy_in_a_large_class() {
    let course = class_of(200);
    let mut expected = vec!["s1 twin1".to_owned(), "s99 twin99".to_owned()];
    for seed in [1, 99] {
        course.write(
            &format!("class/twin{seed}/main.py"),
            PYTHON.disguised(seed, seed),
        );
    }
    for copier in 10..50 {
        course.write(
            &format!("class/ring{copier}/main.py"),
            PYTHON.disguised(1000, copier),
        );
        expected.extend((10..copier).map(|earlier| format!("ring{earlier} ring{copier}")));
    }
    expected.sort();

    assert_eq!(pairs_in(&similar(&course, &[])), expected);
}

#[test]
fn short_programs_are_said_to_be_too_short() {
    let course = class_of(0);
    for student in ["ada", "bo", "cy"] {
        course.write(&format!("class/{student}/sum.py"), SUM_PY);
    }

    course
        .judge(&["similar", "class"])
        .exits(0)
        .says("too short to tell");

    assert_eq!(similar(&course, &[])["pairs"], json!([]));
    assert_eq!(similar(&course, &["--all"])["pairs"][0]["too_short"], true);
}

#[test]
fn a_class_without_sources_and_a_file_in_the_way_are_refused() {
    let course = class_of(0);
    course.write("class/ada/essay.pdf", "%PDF");
    course.write("out/similarity.html", "the teacher's");

    course
        .judge(&["similar", "class"])
        .exits(2)
        .says("no sources to compare");
    course
        .judge(&["similar", "class", "--out=out"])
        .exits(2)
        .says("will not overwrite");
}

#[test]
fn grade_tells_staff_alone_and_changes_no_score() {
    let course = Course::with_sum();
    let wrong = "a, b = map(int, input().split())\nprint(a + b if a > 0 else 41)\n";
    for seed in 1..=6 {
        course.write(
            &format!("class/s{seed}/sum.py"),
            PYTHON.original(seed) + SUM_PY,
        );
    }
    course.write("class/ada/sum.py", PYTHON.original(9) + wrong);
    course.write(
        "class/twin/sum.py",
        PYTHON.disguised(9, 1).replace('\t', "  ") + wrong,
    );

    course
        .judge(&["grade", "class"])
        .exits(0)
        .says("sum: ada and twin (");

    let results = course.read_json("results/results.json");
    assert_eq!(pairs_in(&results["similarity"]), ["ada twin"]);
    let rare = items_of(&results["similarity"]["pairs"][0]["rare"]);
    assert!(
        rare.iter().any(|detail| detail["kind"] == "wrong-output"),
        "{rare:?}"
    );
    assert_eq!(results["students"][0]["total"], 50);
    let feedback = course.read("results/feedback/ada.txt");
    assert_lacks(&feedback, "twin");
    assert_lacks(&feedback, "imilar");
}
