//! What counts for little, and what counts for much.

use serde_json::json;

use super::programs::PYTHON;
use super::{class_of, pairs_in, similar};
use crate::support::{Course, SUM_PY, items_of, number_of};

/// Three times as long as a student's own part.
fn handed_out() -> String {
    (100..103).map(|seed| PYTHON.original(seed)).collect()
}

#[test]
fn starter_and_included_code_count_for_nothing_even_in_a_class_of_few() {
    for folder in ["starter", "include/default"] {
        let course = Course::with_sum();
        course.write(&format!("problems/sum/{folder}/sum.py"), handed_out());
        course.write("class/ada/sum.py", handed_out() + &PYTHON.original(1));
        course.write(
            "class/bo/sum.py",
            handed_out().replace("own", "my") + &PYTHON.original(2),
        );
        course.write("class/cy/sum.py", handed_out() + &PYTHON.disguised(1, 1));
        course.write("class/idle/sum.py", handed_out());
        course.write("class/lazy/sum.py", handed_out() + SUM_PY);

        let found = similar(&course, &[]);

        assert_eq!(pairs_in(&found), ["ada cy"], "{folder}");
        assert_eq!(found["pairs"][0]["problem"], "sum");
        assert_eq!(found["problems"][0]["too_short"], json!(["idle", "lazy"]));
    }
}

#[test]
fn what_most_of_a_class_shares_is_discounted_without_a_course() {
    for users in [16, 20] {
        let course = class_of(20);
        for seed in 1..=users {
            course.write(&format!("class/s{seed}/given.py"), handed_out());
        }
        course.write("class/twin/main.py", PYTHON.disguised(4, 1) + &handed_out());

        assert_eq!(pairs_in(&similar(&course, &[])), ["s4 twin"], "{users}");
    }
}

#[test]
fn a_long_starter_that_not_quite_all_use_makes_no_ring() {
    let starter: String = (100..112).map(|seed| PYTHON.original(seed)).collect();
    let course = class_of(20);
    for seed in 1..=17 {
        course.write(&format!("class/s{seed}/given.py"), &starter);
    }
    course.write("class/twin/main.py", PYTHON.disguised(4, 1) + &starter);

    assert_eq!(pairs_in(&similar(&course, &[])), ["s4 twin"]);
}

#[test]
fn a_ring_does_not_hide_however_large_it_is() {
    for ring in [4, 10, 14, 17, 20] {
        let course = class_of(20 - ring);
        for copier in 1..=ring {
            course.write(
                &format!("class/r{copier}/main.py"),
                PYTHON.disguised(50, copier),
            );
        }

        let found = similar(&course, &[]);

        if ring == 20 {
            course
                .judge(&["similar", "class"])
                .says("they may all have it from one source");
            continue;
        }
        assert_eq!(items_of(&found["clusters"]).len(), 1, "{ring}");
        assert_eq!(
            items_of(&found["clusters"][0]["members"]).len() as u64,
            ring
        );
    }
}

#[test]
fn what_is_rare_and_shared_raises_a_pair_and_is_named() {
    let course = class_of(12);
    let odd = "# recieve the anwser from the keybord\nprint(0.0001371)\n";
    let before = similar(&course, &["--all"]);
    for seed in [3, 8] {
        course.write(
            &format!("class/s{seed}/main.py"),
            PYTHON.original(seed) + odd,
        );
    }

    let after = similar(&course, &["--all"]);

    let of_the_two = |found: &serde_json::Value| {
        let mut pairs = items_of(&found["pairs"]).iter();
        pairs
            .find(|pair| pair["a"] == "s3" && pair["b"] == "s8")
            .unwrap()
            .clone()
    };
    let (before, after) = (of_the_two(&before), of_the_two(&after));
    assert!(number_of(&after["similarity"]) > number_of(&before["similarity"]));
    assert_eq!(
        after["rare"][0]["text"],
        "# recieve the anwser from the keybord"
    );
    assert_eq!(
        after["rare"][1],
        json!({ "kind": "number", "text": "0.0001371" })
    );
}
