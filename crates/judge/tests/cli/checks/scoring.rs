//! What checks are worth, and their settings.

use super::*;

const BANS_SUM: &str = "[checks.banned]\nnames = ['sum']\n";
const USES_SUM: &str = "print(sum(map(int, input().split())))\n";

#[test]
fn a_checks_points_come_out_of_the_problems() {
    let course = sum_with(&format!("{BANS_SUM}points = '20'\n[checks.warnings]\n"));
    let right = course.submit("sum", "a.py", SUM_PY);
    assert_outcome(&right, "AC", 100.0);
    assert_eq!(items_of(&right["tests"])[4]["name"], "checks/banned");
    assert_outcome(&course.submit("sum", "a.py", USES_SUM), "WA", 80.0);
    assert_outcome(&course.submit("sum", "a.py", ABSOLUTE), "WA", 60.0);
}

#[test]
fn samples_alone_are_still_scored_beside_checks() {
    let course = Course::empty();
    course.test("sum", "sample/1", "2 3\n", "5\n");
    course.write(
        "problems/sum/problem.toml",
        format!("{BANS_SUM}points = 20\n"),
    );
    assert_outcome(&course.submit("sum", "a.py", USES_SUM), "WA", 80.0);
}

#[test]
fn a_program_that_passes_no_scored_test_earns_nothing() {
    let course = sum_with(&format!("{BANS_SUM}points = 20\n"));
    for source in ["pass\n", "print(5)\n"] {
        let judgement = course.submit("sum", "a.py", source);
        assert_outcome(&judgement, "WA", 0.0);
        assert_check_says(
            &judgement,
            "banned",
            "SKIPPED",
            "only once a scored test passes",
        );
    }
    assert_outcome(&course.submit("sum", "a.py", "def (:\n"), "CE", 0.0);
}

#[test]
fn failing_a_required_check_scores_zero_and_says_why() {
    let course = sum_with(&format!("{BANS_SUM}required = true\n"));
    assert_outcome(&course.submit("sum", "a.py", SUM_PY), "AC", 100.0);
    let judgement = course.submit("sum", "a.py", USES_SUM);
    assert_outcome(&judgement, "WA", 0.0);
    assert_eq!(test_verdicts(&judgement), ["AC", "AC", "AC", "WA"]);
    let why = "`sum` at sum.py:1; this check is required, so the problem scores 0";
    course.write("class/ada/sum.py", USES_SUM);
    let ran = course.judge(&["run", "sum", "class/ada/sum.py"]);
    ran.exits(1).says(why);
    assert_contains(&feedback_for_ada(&course), why);
}

#[test]
fn a_problem_takes_the_courses_checks_unless_it_turns_them_off() {
    let course = Course::with_sum();
    course.write(
        "judge.toml",
        "[defaults.checks.banned]\nnames = 'sum'\npoints = 10\n",
    );
    assert_outcome(&course.submit("sum", "a.py", USES_SUM), "WA", 90.0);
    course.write(
        "problems/sum/problem.toml",
        "[checks.banned]\nenabled = false\n",
    );
    assert_outcome(&course.submit("sum", "a.py", USES_SUM), "AC", 100.0);
}

#[test]
fn students_are_told_of_the_checks_and_the_flags_beforehand() {
    let course = sum_with(&format!(
        "{BANS_SUM}required = true\n[checks.memory]\npoints = 5\n[flags]\nc = '-std=c11'\n"
    ));
    let ran = course.judge(&["show", "sum"]).exits(0);
    ran.says("no use of sum; required")
        .says("invalid accesses, worth 5")
        .says("-std=c11");
}

#[test]
fn a_check_can_be_chosen_by_its_name() {
    let course = sum_with(BANS_SUM);
    course.write("a.py", USES_SUM);
    let ran = course.judge(&["run", "sum", "a.py", "--test", "checks/banned"]);
    ran.exits(1).says("a.py:1");
    course.judge(&["run", "sum", "a.py", "--samples"]).exits(0);
}

#[test]
fn verify_holds_only_right_solutions_to_the_checks() {
    let course = sum_with(BANS_SUM);
    course.write("problems/sum/solutions/accepted/a.py", SUM_PY);
    course.write("problems/sum/solutions/runtime-error/a.py", "sum(None)\n");
    course.judge(&["verify"]).exits(0);
    course.write("problems/sum/solutions/accepted/a.py", USES_SUM);
    course.judge(&["verify"]).exits(1).says("checks/banned");
}

#[test]
fn bad_settings_get_their_line_and_a_remedy() {
    for (settings, line, remedy) in [
        ("[checks.memroy]\n", 1, "`memory`"),
        ("[checks.memory]\npoint = 1\n", 2, "`points`"),
        ("[checks.memory]\npoints = -1\n", 2, "a number from 0"),
        ("points = 5\n[checks.memory]\npoints = 6\n", 2, "lower them"),
        ("\n[checks.banned]\nrequired = true\n", 2, "list them"),
        ("[checks.banned]\nnames = 'sort, sum'\n", 2, "list them"),
        ("[checks.style]\npoints = 1\n", 1, "give a command"),
        ("[checks.style]\nrun = 'grep \"a'\n", 2, "close it"),
        ("[checks.style]\nrun = 'cat {files}'\n", 2, "{sources}"),
        (
            "[checks.style]\nrun = 'true'\nfiles = ['lost.toml']\n",
            3,
            "put it in",
        ),
    ] {
        let ran = sum_with(settings).judge(&["verify"]).exits(2);
        ran.says(&format!("problem.toml:{line}")).says(remedy);
    }
    let course = sum_with(BANS_SUM);
    course.test("sum", "checks/1", "1 1\n", "2\n");
    course.judge(&["verify"]).exits(2).says("rename the folder");
}
