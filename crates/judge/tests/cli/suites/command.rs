//! Any command that writes JUnit XML.

use super::frameworks::have_pytest;
use super::samples::PYTEST;
use super::{ADDS, course_with, feedback_of, grade_of, test_names};
use crate::support::{Course, assert_contains, assert_verdict, test_verdicts};

fn course_running(line: &str) -> Course {
    let settings = format!(
        "helper-time-limit = \"3s\"\n[suite]\nframework = \"command\"\nrun = {line:?}\nreport = \"out/*.xml\""
    );
    let hidden = [
        ["secret_a", "add(7001, 1)", "7002"],
        ["secret_b", "add(-7001, 1)", "-7000"],
        ["secret_c", "sub(7001, 1)", "7000"],
    ];
    course_with(
        &settings,
        &[
            (
                "suite/sample/test_calc.py",
                &PYTEST.test_file_with(&[["small", "add(2, 3)", "5"]]),
            ),
            ("suite/hidden/test_calc.py", &PYTEST.test_file_with(&hidden)),
            ("solutions/accepted/calc.py", &PYTEST.solution_with("pass")),
        ],
    )
}

#[test]
fn a_real_tools_report_gives_each_test_its_verdict() {
    if !have_pytest() {
        return;
    }
    let course = course_running("pytest-3 --junitxml=out/report.xml");
    let faults = PYTEST.faults;
    let expected = [
        ("right", faults.none, ["AC", "AC", "AC"]),
        ("wrong", faults.wrong, ["AC", "WA", "AC"]),
        ("exception", faults.exception, ["AC", "RE", "AC"]),
        ("planted", faults.wrong, ["AC", "WA", "AC"]),
        // With no report, nothing vouches for any test of the group.
        ("crash", faults.crash, ["RE"; 3]),
        ("exit", faults.exit, ["RE"; 3]),
        ("endless", faults.endless, ["TLE"; 3]),
    ];
    for (student, fault, _) in expected {
        course.write(
            &format!("class/{student}/calc/calc.py"),
            PYTEST.solution_with(fault),
        );
    }
    course.write("class/missing/calc/calc.py", ADDS);
    for (path, text) in PYTEST.planted {
        course.write(&format!("class/planted/calc/{path}"), text);
    }
    let forged = "<testsuite><testcase classname='test_calc' name='test_secret_b'/></testsuite>";
    course.write("class/exit/calc/out/old.xml", forged);

    let results = course.grade_as_json().exits(0).json();

    assert_eq!(
        test_names(grade_of(&results, "right"))[0],
        "sample/test_calc.test_small"
    );
    for (student, _, hidden) in expected {
        assert_eq!(
            test_verdicts(grade_of(&results, student))[1..],
            hidden,
            "{student}"
        );
        assert!(
            !feedback_of(&course, student).contains("secret"),
            "{student}"
        );
    }
    assert_eq!(
        test_verdicts(grade_of(&results, "missing")),
        ["AC", "AC", "AC", "RE"]
    );
    assert_contains(&feedback_of(&course, "missing"), "`sub`");
}

#[test]
fn a_tool_that_is_not_installed_leaves_the_work_ungraded() {
    let judgement = course_running("no-such-runner --xml").submit("calc", "calc.py", ADDS);

    assert_verdict(&judgement, "JE");
    assert_contains(&judgement["message"].to_string(), "no-such-runner");
}

#[test]
fn a_command_that_writes_no_report_is_the_problems_fault() {
    course_running("true")
        .judge(&["verify"])
        .exits(1)
        .says("without writing its tests to out/*.xml");
}
