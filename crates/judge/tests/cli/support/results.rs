//! Readers of the judge's JSON. Each fails the test if the JSON has another shape.

use serde_json::{Map, Value};

#[track_caller]
pub fn items_of(list: &Value) -> &[Value] {
    match list {
        Value::Array(items) => items,
        other => panic!("not a list: {other}"),
    }
}

#[track_caller]
pub fn text_of(value: &Value) -> &str {
    match value {
        Value::String(text) => text,
        other => panic!("not a string: {other}"),
    }
}

#[track_caller]
pub fn number_of(value: &Value) -> f64 {
    match value.as_f64() {
        Some(number) => number,
        None => panic!("not a number: {value}"),
    }
}

/// The verdict of each test of one judgement, in order.
#[track_caller]
pub fn test_verdicts(judgement: &Value) -> Vec<&str> {
    let tests = items_of(&judgement["tests"]);
    tests.iter().map(|test| text_of(&test["verdict"])).collect()
}

#[track_caller]
pub fn assert_verdict(judgement: &Value, verdict: &str) {
    assert_eq!(judgement["verdict"], verdict, "{judgement}");
}

#[track_caller]
pub fn assert_outcome(judgement: &Value, verdict: &str, score: f64) {
    assert_verdict(judgement, verdict);
    assert_eq!(number_of(&judgement["score"]), score, "{judgement}");
}

/// One student in the results of `grade`.
#[track_caller]
pub fn student<'a>(results: &'a Value, id: &str) -> &'a Value {
    let students = items_of(&results["students"]);
    match students.iter().find(|student| student["id"] == id) {
        Some(student) => student,
        None => panic!("no student {id:?} in {results}"),
    }
}

/// One student's scores by problem, such as `{"sum": 100, "gcd": null}`. Null means ungraded.
#[track_caller]
pub fn scores_by_problem(results: &Value, id: &str) -> Value {
    let mut scores = Map::new();
    for (problem, grade) in student(results, id)["problems"].as_object().unwrap() {
        // A field that is absent reads as null too, so the status must agree.
        let is_ungraded = grade["status"] == "ungraded";
        assert_eq!(grade["score"].is_null(), is_ungraded, "{grade}");
        scores.insert(problem.clone(), grade["score"].clone());
    }
    Value::Object(scores)
}
