//! The times in a download, against the deadline.

use serde_json::json;

use super::{assert_warns, class_of, totals_by_id};
use crate::downloads::RIGHT;
use crate::support::Ran;

#[test]
fn a_deadline_lasts_to_the_end_of_its_last_second() {
    let metadata = b"
submission_1:
  :submitters: [{ ':sid': ada }]
  :created_at: 2026-03-14 23:59:59.400000000 Z
submission_2:
  :submitters: [{ ':sid': bo }]
  :created_at: 2026-03-15 00:00:00.000000000 Z
";
    let course = class_of(&[
        ("submission_1/sum.py", RIGHT),
        ("submission_2/sum.py", RIGHT),
        ("submission_metadata.yml", metadata),
    ]);
    course.write("judge.toml", "grading.late-penalty = '20%'");

    for due in ["2026-03-14", "2026-03-14 23:59", "2026-03-14 23:59:59"] {
        let mut command = course.command();
        command.args(["grade", "class", "--format=json", "--due", due]);

        let results = Ran::of(command.env("TZ", "UTC0")).json();

        assert_eq!(
            totals_by_id(&results),
            json!({"ada": 100, "bo": 80}),
            "{due}"
        );
    }
}

#[test]
fn the_half_of_the_day_is_read_from_what_follows_the_clock() {
    let course = class_of(&[
        ("1-9 - Ada Example - Mar 14, 2026 926 p.m./sum.py", RIGHT),
        ("2-9 - Bo Sample - Mar 14, 2026 926 a.m./sum.py", RIGHT),
        ("3-9 - Cy Test - am 14. März 2026 1230/sum.py", RIGHT),
        ("4-9 - Di Mock - 14 Mar 2026 926 μ.μ./sum.py", RIGHT),
    ]);
    let settings = "[grading]\nlate-penalty = '20%'\ndue = '2026-03-14 12:00'";
    course.write("judge.toml", settings);

    let results = course.grade_as_json().json();

    let expected = json!({"1": 80, "2": 100, "3": 80, "4": null});
    assert_eq!(totals_by_id(&results), expected);
    assert_warns(&results, "Di Mock");
}

#[test]
fn a_time_that_cannot_be_read_is_a_question_if_there_is_a_deadline() {
    let metadata = b"submission_1: { ':submitters': [{ ':sid': 1 }], ':created_at': 04/03/2026 }";
    let classes = [
        class_of(&[("1-9 - Ada - 14 Mar 2026 926 μ.μ./sum.py", RIGHT)]),
        class_of(&[
            ("1-9 - Ada - Mar 1, 2026 926 PM/sum.py", RIGHT),
            ("1-9 - Ada - 14 Mar 2026 926 μ.μ./README.md", b"Done"),
        ]),
        class_of(&[
            ("submission_1/sum.py", RIGHT),
            ("submission_metadata.yml", metadata),
        ]),
    ];

    for course in classes {
        course.write("judge.toml", "grading.late-penalty = '20%'");
        let with_deadline = ["grade", "class", "--format=json", "--due=2026-03-10"];

        let results = course.judge(&with_deadline).exits(3).json();
        assert_eq!(totals_by_id(&results), json!({"1": null}));
        assert_warns(&results, "not known whether the work is late");

        let results = course.grade_as_json().exits(0).json();
        assert_eq!(totals_by_id(&results), json!({"1": 100}));
    }
}
