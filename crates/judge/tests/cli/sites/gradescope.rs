//! Gradescope's metadata, and the limits on any YAML.

use serde_json::json;

use super::{class_of, totals_by_id};
use crate::downloads::RIGHT;

/// Each line holds the one before it `width` times.
fn aliases(lines: usize, width: usize) -> String {
    let mut yaml = "a0: &a0 [x]\n".to_owned();
    for line in 1..lines {
        let items = vec![format!("*a{}", line - 1); width].join(", ");
        yaml += &format!("a{line}: &a{line} [{items}]\n");
    }
    yaml
}

#[test]
fn yaml_that_would_fill_the_memory_or_the_stack_is_refused() {
    let long_text = format!("a: &a {}\nb: [{}]", "x".repeat(50_000), "*a,".repeat(5000));
    let refusals = [
        (aliases(8, 9), "too many aliases"),
        (aliases(8, 9) + "unclosed: [", "too many aliases"),
        (long_text, "too many aliases"),
        (aliases(100, 1), "nests too deeply"),
        ("- ".repeat(50_000), "nests too deeply"),
    ];

    for (yaml, reason) in refusals {
        let course = class_of(&[
            ("submission_1/sum.py", RIGHT),
            ("submission_metadata.yml", yaml.as_bytes()),
        ]);
        let ran = course.grade_as_json().exits(2);
        ran.says("submission_metadata.yml").says(reason);

        course.write("problems/p/problem.yaml", &yaml);
        course.write("problems/p/data/sample/1.in", "");
        course.write("problems/p/data/sample/1.ans", "");
        let ran = course.judge(&["show", "p"]).exits(2);
        ran.says("problem.yaml").says(reason);
    }
}

#[test]
fn the_aliases_that_ruby_writes_for_repeated_values_are_read() {
    let mut metadata = "zone: &zone { name: Etc/UTC }\n".to_owned();
    for number in 1..=2000 {
        metadata += &format!(
            "submission_{number}:
  :submitters: &owners{number} [{{ ':sid': s{number} }}]
  :created_at: &time{number} {{ utc: '2026-03-14 10:00:00 Z', zone: *zone }}
  :history: [{{ ':submitters': *owners{number}, ':created_at': *time{number} }}]\n"
        );
    }
    let course = class_of(&[
        ("submission_2000/sum.py", RIGHT),
        ("submission_metadata.yml", metadata.as_bytes()),
    ]);

    let ran = course.judge(&["grade", "class", "--due=2026-03-01", "--format=json"]);

    let results = ran.json();
    assert_eq!(totals_by_id(&results), json!({"s2000": 100}));
    assert_eq!(results["students"][0]["late"], true);
}
