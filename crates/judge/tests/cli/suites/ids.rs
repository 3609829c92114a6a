//! Tests whose ids are not the same in every run.

use super::frameworks::have_pytest;
use super::{ADDS, course_with, test_names};
use crate::support::{assert_contains, assert_outcome, assert_verdict, have, test_verdicts};

#[test]
fn parameters_may_be_random_or_the_students_own() {
    if !have_pytest() {
        return;
    }
    let tests = "import calc, pytest, random
@pytest.mark.parametrize('a', [random.randint(1, 10**9)])\ndef test_random(a): assert calc.add(a, 0) == a
@pytest.mark.parametrize('sign', calc.SIGNS)\ndef test_own(sign): assert sign != 'bad'\n";
    let with_signs = |signs: &str| format!("{ADDS}SIGNS = {signs}\n");
    let course = course_with(
        "[suite]\nframework = \"pytest\"",
        &[
            ("suite/test_calc.py", tests),
            ("solutions/accepted/calc.py", &with_signs("[1, 2]")),
        ],
    );
    let submit = |signs: &str| course.submit("calc", "calc.py", with_signs(signs));

    let (right, wrong) = (submit("'+-'"), submit("['+', 'bad']"));

    assert_outcome(&right, "AC", 100.0);
    assert_eq!(test_verdicts(&wrong), ["AC", "AC", "WA"]);
    assert_eq!(test_names(&right), test_names(&wrong));
    let unclear = submit("'+-*'");
    assert_verdict(&unclear, "JE");
    assert_contains(
        &unclear["message"].to_string(),
        "other tests than on the reference",
    );
}

#[test]
fn a_test_of_the_students_does_not_stand_in_for_one_that_is_missing() {
    if !have_pytest() {
        return;
    }
    let tests = "from calc import *\nif 'add' in dir():\n    def test_add(): pass\n";
    let course = course_with(
        "[suite]\nframework = \"pytest\"",
        &[
            ("suite/test_calc.py", tests),
            ("solutions/accepted/calc.py", ADDS),
        ],
    );

    assert_outcome(
        &course.submit("calc", "calc.py", "def test_own(): pass"),
        "RE",
        0.0,
    );
}

#[test]
fn a_javascript_tests_title_may_be_random() {
    if !have("node") {
        return;
    }
    let tests = "const test = require('node:test'), assert = require('assert'), { add } = require('./calc');
        for (const a of [Math.random(), -Math.random()]) test(`adds ${a}`, () => assert.equal(add(a, 0), a));";
    let course = course_with(
        "[suite]\nframework = \"node\"",
        &[
            ("suite/calc.test.js", tests),
            (
                "solutions/accepted/calc.js",
                "exports.add = (a, b) => a + b;",
            ),
        ],
    );

    let judgement = course.submit(
        "calc",
        "calc.js",
        "exports.add = (a, b) => Math.abs(a) + b;",
    );

    assert_eq!(test_verdicts(&judgement), ["AC", "WA"]);
}
