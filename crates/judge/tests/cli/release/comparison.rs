//! Whether everything in a release's JSON is still there, with the same value. Added fields are no loss.

use std::mem::discriminant;

use serde_json::{Map, Value, json};

/// A field is named by its key, or by `parent.key` where the key alone would say too much.
const OF_THE_MACHINE_OR_BUILD: &[&str] = &[
    "cache",
    "cached",
    "cpu_ms",
    "fastest_ms",
    "graded_at",
    "isolation",
    "jobs",
    "judge_version",
    "median_ms",
    "memory_bytes",
    "output_hash",
    "path",
    "slowest_ms",
    "stderr.cut",
    "stderr.lines",
    "suggested_time_limit_ms",
    "tests_hash",
    "timing.runs",
    "toolchain",
    "unavailable",
    "wall_ms",
    "weaknesses",
    "zip",
];

/// `$.output` and `tests.output` are the autograder's.
const PROSE: &[&str] = &[
    "$.output",
    "check",
    "compiler_messages",
    "complaint",
    "hint",
    "message",
    "notes",
    "reason",
    "tests.output",
    "unchecked",
    "warnings",
];

/// What `doctor` says of a language is null or not, depending on what is installed.
const OF_AN_INSTALLATION: &[&str] = &[
    "languages.compile_ms",
    "languages.path",
    "languages.problem",
    "languages.startup_memory_bytes",
    "languages.startup_ms",
    "languages.version",
];

#[derive(Clone, Copy)]
enum Rule {
    Exact,
    SameType,
    SameTypeOrNull,
    /// A list of sentences, which may be reworded, split or joined, but must not fall silent.
    StillSaid,
    /// A list that a later release may add to.
    MayGrow,
    /// Present only when the machine was busy.
    Ignored,
}

fn rule_for(parent: &str, key: &str) -> Rule {
    let qualified = format!("{parent}.{key}");
    let is_among = |fields: &[&str]| fields.contains(&key) || fields.contains(&qualified.as_str());
    // Limits share their keys with measurements.
    if parent == "limits" {
        return Rule::Exact;
    }
    if is_among(OF_AN_INSTALLATION) {
        return Rule::SameTypeOrNull;
    }
    if is_among(OF_THE_MACHINE_OR_BUILD) || is_among(PROSE) {
        return Rule::SameType;
    }
    match key {
        "errors" | "repairs" => Rule::StillSaid,
        "created" | "insights" | "languages" => Rule::MayGrow,
        "repeated" => Rule::Ignored,
        _ => Rule::Exact,
    }
}

/// One line for each value that is gone or changed, starting with its JSON path.
pub fn losses(then: &Value, now: &Value) -> Vec<String> {
    compare("$", "$", Rule::Exact, then, now)
}

/// `key` is the field that holds the value, or the list that it is in.
fn compare(path: &str, key: &str, rule: Rule, then: &Value, now: &Value) -> Vec<String> {
    let is_same_type = discriminant(then) == discriminant(now);
    let is_kept = match (rule, then, now) {
        (Rule::Exact, Value::Object(then), Value::Object(now)) => {
            return compare_fields(path, key, then, now);
        }
        (Rule::Exact, Value::Array(then), Value::Array(now)) => {
            return compare_items(path, key, then, now);
        }
        (Rule::MayGrow, Value::Array(then), Value::Array(now)) => {
            return find_items(path, key, then, now);
        }
        (Rule::StillSaid, Value::Array(then), Value::Array(now)) => {
            now.iter().all(Value::is_string) && (then.is_empty() || !now.is_empty())
        }
        (Rule::SameType, ..) => is_same_type,
        (Rule::SameTypeOrNull, ..) => is_same_type || then.is_null() || now.is_null(),
        _ => then == now,
    };
    if is_kept {
        return Vec::new();
    }
    vec![format!("{path} was {then}, and is now {now}")]
}

fn compare_fields(
    path: &str,
    parent: &str,
    then: &Map<String, Value>,
    now: &Map<String, Value>,
) -> Vec<String> {
    let mut losses = Vec::new();
    for (key, old) in then {
        let path = format!("{path}.{key}");
        match (rule_for(parent, key), now.get(key)) {
            (Rule::Ignored, _) => {}
            (_, None) => losses.push(format!("{path} is gone")),
            (rule, Some(new)) => losses.extend(compare(&path, key, rule, old, new)),
        }
    }
    losses
}

fn compare_items(path: &str, key: &str, then: &[Value], now: &[Value]) -> Vec<String> {
    if then.len() != now.len() {
        return vec![format!(
            "{path} had {} items, and now has {}",
            then.len(),
            now.len()
        )];
    }
    let mut losses = Vec::new();
    for (index, old) in then.iter().enumerate() {
        losses.extend(compare(
            &format!("{path}[{index}]"),
            key,
            Rule::Exact,
            old,
            &now[index],
        ));
    }
    losses
}

/// Each old item may be anywhere in the list. If it is nowhere, its losses are those against the most similar item.
fn find_items(path: &str, key: &str, then: &[Value], now: &[Value]) -> Vec<String> {
    let mut losses = Vec::new();
    for (index, old) in then.iter().enumerate() {
        let path = format!("{path}[{index}]");
        let against_each = now
            .iter()
            .map(|new| compare(&path, key, Rule::Exact, old, new));
        match against_each.min_by_key(Vec::len) {
            Some(fewest) => losses.extend(fewest),
            None => losses.push(format!("{path} is gone")),
        }
    }
    losses
}

#[test]
fn additions_new_measurements_and_new_wording_are_no_loss() {
    let then = json!({ "wall_ms": 1.5, "message": "old", "repairs": ["old"], "created": ["a"] });
    let now = json!({ "wall_ms": 9, "message": "new", "repairs": ["new"], "created": ["b", "a"], "added": 1 });
    assert_eq!(losses(&then, &now), Vec::<String>::new());
}

#[test]
fn a_loss_is_named_by_its_path() {
    let then = json!({ "tests": [{ "verdict": "AC", "cpu_ms": 1 }], "limits": { "wall_ms": 5 }, "groups": [1], "score": 1 });
    let now = json!({ "tests": [{ "verdict": "WA", "cpu_ms": "1" }], "limits": { "wall_ms": 6 }, "groups": [1, 2] });
    let expected = [
        r#"$.tests[0].verdict was "AC", and is now "WA""#,
        r#"$.tests[0].cpu_ms was 1, and is now "1""#,
        "$.limits.wall_ms was 5, and is now 6",
        "$.groups had 1 items, and now has 2",
        "$.score is gone",
    ];
    assert_eq!(losses(&then, &now), expected);
}
