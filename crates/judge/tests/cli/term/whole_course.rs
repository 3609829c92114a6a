//! `examples/term`, from its downloads to its gradebook, as docs/grading.md tells it.

use std::fs;

use super::example_course;
use crate::support::{Course, Ran, number_of, student};

fn grade(course: &Course, week: &str) -> Ran {
    let (class, roster) = (
        format!("submissions/{week}"),
        format!("submissions/{week}.csv"),
    );
    course.judge(&["grade", &class, "--roster", &roster, "--assignment", week])
}

#[test]
fn three_weeks_add_up_to_the_expected_totals() {
    let course = example_course();
    fs::rename(course.path("overrides.toml"), course.path("later.toml")).unwrap();
    fs::rename(course.path("marks"), course.path("filled")).unwrap();
    course.judge(&["verify"]).exits(0);

    grade(&course, "week-1")
        .exits(3)
        .says("homework.py may be meant for it");
    fs::rename(course.path("later.toml"), course.path("overrides.toml")).unwrap();
    grade(&course, "week-1")
        .exits(0)
        .says("Di Specimen, leap-year: 42 → 60");

    grade(&course, "week-2")
        .exits(3)
        .says("no mark yet for design, names");
    course
        .judge(&["marks", "--assignment=week-2", "--split=2"])
        .exits(0)
        .says("0 of 10 marks given");
    for sheet in ["week-2/marker-1.csv", "week-2/marker-2.csv"] {
        fs::copy(
            course.path("filled").join(sheet),
            course.path("marks").join(sheet),
        )
        .unwrap();
    }
    grade(&course, "week-2")
        .exits(0)
        .does_not_say("since it was marked");
    grade(&course, "week-3").exits(0);
    let term = course
        .judge(&["gradebook", "--format=json"])
        .exits(0)
        .does_not_say("warning:")
        .json();

    // Each problem has four hidden tests. In week 1 one is worth 15 or 10, in week 2 it is 20, and in week 3 it is 25.
    let expected = [
        ("ada", [60.0 + 40.0, 80.0 + 15.0 + 5.0, 100.0]),
        // Within the grace in week 1, with an override.
        ("bo", [45.0 + 35.0, 60.0 + 6.0 + 2.0, 75.0]),
        // Two days late, one day late, and three and a half hours late in the night that skips an hour.
        (
            "cy",
            [
                (45.0 + 40.0) * 0.8,
                (80.0 + 10.0 + 5.0) * 0.9,
                100.0 - 4.0 * 2.0,
            ],
        ),
        // With an extension in week 1.
        ("di", [60.0 + 40.0, 80.0 + 14.0 + 4.5, 100.0]),
        // Nothing in week 1, and after the closing in week 3.
        ("eli", [0.0, 80.0 + 13.5 + 1.0, 0.0]),
        ("fay", [45.0 + 30.0, 0.0, 100.0]),
    ];
    for (login, weeks) in expected {
        let row = student(&term, &format!("{login}@example.edu"));
        let scores =
            ["week-1", "week-2", "week-3"].map(|week| number_of(&row["assignments"][week]));
        assert_eq!(scores, weeks, "{login}");
        assert_eq!(
            number_of(&row["total"]),
            weeks.iter().sum::<f64>(),
            "{login}"
        );
    }
}
