//! A problem's limits hold for each test of a suite, though the tests share a process.

use super::{ADDS, python_course, python_tests};
use crate::support::{Course, assert_outcome, level_works, test_verdicts};

/// Its tests call `add(0, 0)`, `add(1, 0)` and so on.
fn course_of(settings: &str, count: usize) -> Course {
    let tests: Vec<(String, String)> = (0..count)
        .map(|number| (format!("test_{number}"), format!("add({number}, 0)")))
        .collect();
    let tests: Vec<(&str, &str)> = tests
        .iter()
        .map(|(name, call)| (name.as_str(), call.as_str()))
        .collect();
    python_course(
        settings,
        &[("suite/hidden/test_calc.py", &python_tests(&tests))],
    )
}

/// Each call burns as many seconds of CPU time as this expression gives.
fn burning(seconds: &str) -> String {
    format!(
        "import time\ndef add(a, b):\n    end = time.process_time() + ({seconds})\n    while time.process_time() < end: pass\n"
    )
}

#[test]
fn tests_that_together_pass_the_time_limit_share_one_process() {
    // Together they also pass the kernel's limit for a single test, which is 3 s.
    let course = course_of("time-limit = \"700ms\"", 7);
    let counts_its_calls =
        burning("0.5") + "    calls.append(a)\n    assert len(calls) == a + 1\ncalls = []\n";

    assert_outcome(
        &course.submit("calc", "calc.py", counts_its_calls),
        "AC",
        100.0,
    );
}

#[test]
fn a_test_that_is_only_just_too_slow_is_repeated_alone() {
    // With the allowance the limit is 1 s, and a run is stopped at one and a half times that.
    let course = course_of("time-limit = \"900ms\"", 3);

    let judgement = course.submit("calc", "calc.py", burning("1.2 if a == 1 else 0"));

    assert_eq!(test_verdicts(&judgement), ["AC", "TLE", "AC"]);
    assert_eq!(judgement["tests"][1]["repeated"], "borderline");
}

#[test]
fn memory_and_output_that_earlier_tests_used_are_not_held_against_a_later_one() {
    let course = course_of("output-limit = \"1MiB\"", 4);
    let keeps_memory =
        "kept = []\ndef add(a, b):\n    kept.append(b'x' * ((400 if a == 3 else 40) << 20))\n";
    let prints = "def add(a, b):\n    print('x' * ((9000 if a == 3 else 900) << 10))\n";

    assert_eq!(
        test_verdicts(&course.submit("calc", "calc.py", keeps_memory)),
        ["AC", "AC", "AC", "MLE"]
    );
    assert_eq!(
        test_verdicts(&course.submit("calc", "calc.py", prints)),
        ["AC", "AC", "AC", "OLE"]
    );
}

#[test]
fn a_test_that_sleeps_meets_the_wall_limit() {
    let course = course_of("time-limit = \"100ms\"", 3);
    let sleeps = "import time\ndef add(a, b):\n    time.sleep(60 if a == 1 else 0)\n";

    assert_eq!(
        test_verdicts(&course.submit("calc", "calc.py", sleeps)),
        ["AC", "TLE", "AC"]
    );
}

#[test]
fn timeouts_in_a_row_stop_a_group_if_the_problem_says_so() {
    let course = course_of("time-limit = \"100ms\"\nstop-after-timeouts = 2", 4);

    let judgement = course.submit("calc", "calc.py", burning("30"));

    assert_eq!(
        test_verdicts(&judgement),
        ["TLE", "TLE", "SKIPPED", "SKIPPED"]
    );
}

#[test]
fn a_file_that_ends_the_process_as_it_loads_costs_only_its_own_tests() {
    let course = course_of("", 1);
    course.write(
        "problems/calc/suite/hidden/test_also.py",
        python_tests(&[("test_other", "pass")]) + "import other\n",
    );
    course.write(
        "problems/calc/problem.toml",
        "reference = \"reference\"\n[suite]\nframework = \"unittest\"",
    );
    for (folder, other) in [
        ("problems/calc/reference", ""),
        ("work", "import os\nos.abort()\n"),
    ] {
        course
            .write(&format!("{folder}/calc.py"), ADDS)
            .write(&format!("{folder}/other.py"), other);
    }

    let judgement = course
        .judge(&["run", "calc", "work", "--format=json"])
        .json();

    assert_eq!(test_verdicts(&judgement), ["RE", "AC"]);
}

#[test]
fn a_suite_runs_at_each_isolation_level() {
    let course = course_of("time-limit = \"100ms\"", 3);
    course.write("calc.py", burning("30 if a == 1 else 0"));
    for level in ["namespaces", "landlock"]
        .into_iter()
        .filter(|level| level_works(level))
    {
        let ran = course.judge(&[
            "run",
            "calc",
            "calc.py",
            "--format=json",
            "--isolation",
            level,
        ]);
        assert_eq!(test_verdicts(&ran.json()), ["AC", "TLE", "AC"], "{level}");
    }
}

#[test]
fn a_suite_may_take_over_a_minute_longer_than_any_one_test_may() {
    let course = course_of("time-limit = \"1s\"", 70);

    let judgement = course.submit(
        "calc",
        "calc.py",
        "import time\ndef add(a, b):\n    time.sleep(1)\n",
    );

    assert_outcome(&judgement, "AC", 100.0);
}
