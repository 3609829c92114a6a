//! Who is compared with whom, and on what.

use serde_json::json;

use super::programs::PYTHON;
use super::{class_of, pairs_in, similar};
use crate::support::{Course, items_of, zip};

#[test]
fn past_work_is_compared_with_the_class_and_not_with_itself() {
    let course = class_of(4);
    course.write("past/old/main.py", PYTHON.disguised(1, 1));
    course.write("past/x/main.py", PYTHON.original(50));
    course.write("past/y/main.py", PYTHON.original(50));
    // The same student's earlier attempt.
    course.write("past/s2/main.py", PYTHON.original(2));
    course.write(
        "web.zip",
        zip(&[("z/main.py", PYTHON.original(50).as_bytes())]),
    );
    course.write("blog.py", PYTHON.disguised(3, 2));
    let against = ["--against=past", "--against=web.zip", "--against=blog.py"];

    let found = similar(&course, &against);
    let all = similar(&course, &[&against[..], &["--all"]].concat());

    assert_eq!(pairs_in(&found), ["s1 old", "s3 blog.py"]);
    assert!(
        items_of(&found["pairs"])
            .iter()
            .any(|pair| pair["against"] == "past")
    );
    assert_eq!(found["clusters"][0]["against"].as_array().unwrap().len(), 1);
    let note = found["problems"][0]["notes"][0].to_string();
    assert!(note.contains("own work there: s2."), "{note}");
    assert_eq!(items_of(&all["pairs"]).len(), 4 * 3 / 2 + 4 * 6 - 1);
}

#[test]
fn a_team_is_one_author() {
    let course = class_of(0);
    let metadata = "submission_1:\n  :submitters:\n  - {':name': Ada Example, ':sid': '1'}\n  - {':name': Bo Sample, ':sid': '2'}\n\
        submission_2:\n  :submitters:\n  - {':name': Cy Placeholder, ':sid': '3'}\n";
    course.write("class/submission_metadata.yml", metadata);
    course.write("class/submission_1/main.py", PYTHON.original(1));
    course.write("class/submission_2/main.py", PYTHON.disguised(1, 1));

    let found = similar(&course, &["--all"]);

    assert_eq!(pairs_in(&found), ["1 3"]);
    assert_eq!(found["pairs"][0]["a_team"], json!(["1", "2"]));
}

#[test]
fn work_is_compared_problem_by_problem_and_a_misnamed_file_with_each() {
    let course = Course::with_sum();
    course.test("product", "1", "2 3\n", "6\n");
    for (student, seed) in [("ada", 1), ("bo", 2), ("cy", 3)] {
        course.write(&format!("class/{student}/sum.py"), PYTHON.original(seed));
        course.write(
            &format!("class/{student}/product.py"),
            PYTHON.original(seed + 10),
        );
    }
    course.write("class/bo/product.py", PYTHON.disguised(11, 1));
    course.write("class/di/homework.py", PYTHON.disguised(3, 2));

    let found = similar(&course, &[]);
    let only_product = similar(&course, &["--problem=product"]);

    assert_eq!(pairs_in(&found), ["ada bo", "cy di"]);
    assert_eq!(pairs_in(&only_product), ["ada bo"]);
    assert_eq!(only_product["pairs"][0]["problem"], "product");
    course
        .judge(&["similar", "class", "--problem=summ"])
        .exits(2)
        .says("did you mean `sum`?");
}

#[test]
fn a_problem_can_be_named_without_a_course() {
    let course = class_of(3);
    course.write("class/twin/maze.py", PYTHON.disguised(1, 1));

    let found = similar(&course, &["--problem=maze"]);

    assert_eq!(pairs_in(&found), ["s1 twin"]);
    assert_eq!(found["pairs"][0]["problem"], "maze");
}
