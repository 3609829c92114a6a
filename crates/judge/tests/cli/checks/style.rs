//! `[checks.style]`.

use super::*;

const NO_TABS: &str = "[checks.style]\nrun = \"! grep -Hn '\t' {sources}\"\npoints = 5\n";

#[test]
fn the_commands_exit_code_decides_and_its_output_reaches_the_student() {
    let course = sum_with(NO_TABS);
    assert_outcome(&course.submit("sum", "a.py", SUM_PY), "AC", 100.0);
    let tabbed = format!("{SUM_PY}x =\t'\u{1b}[2J'\n");
    assert_outcome(
        &course.submit("sum", "class/ada/sum.py", tabbed),
        "WA",
        95.0,
    );
    assert_contains(&feedback_for_ada(&course), r"sum.py:3:x =    '\x1b[2J'");
}

#[test]
fn a_files_name_is_never_read_as_shell_code() {
    let course = sum_with("[checks.style]\nrun = \"sh -c '! grep -q print {sources}'\"\n");
    for name in ["a'; exit 0; '.py", "--help.py", "my sum (1).py"] {
        assert_check_says(
            &course.submit("sum", name, SUM_PY),
            "style",
            "WA",
            "exit code 1",
        );
    }
}

#[test]
fn the_command_gets_the_teachers_files_and_none_of_the_tests() {
    let course = sum_with("[checks.style]\nrun = './lint.sh {sources}'\nfiles = ['.words']\n");
    let answer = course.path("problems/sum/tests/hidden/2.out");
    let script =
        format!("#!/bin/sh\r\nls -A\r\ncat {answer:?} 2>/dev/null\r\n! grep -f .words \"$@\"\r\n");
    course.write("problems/sum/lint.sh", script);
    course.write("problems/sum/.words", "map\n");
    course.write("class/ada/sum.py", SUM_PY);
    let feedback = feedback_for_ada(&course);
    assert_contains(&feedback, "map(int");
    assert_lacks(&feedback, "-6");

    course.write("problems/sum/.words", "goto\n");
    assert_contains(&feedback_for_ada(&course), "Verdict: AC");
}

#[test]
fn a_real_linter_works_and_ignores_the_students_settings() {
    if !have("ruff") {
        return;
    }
    let course = sum_with("[checks.style]\nrun = 'ruff check --select F {sources}'\n");
    course.write(
        "class/ada/ruff.toml",
        "[lint.per-file-ignores]\n'*' = ['F']\n",
    );
    course.write("class/ada/sum.py", format!("import os\n{SUM_PY}"));
    assert_contains(&feedback_for_ada(&course), "F401");
    assert_verdict(&course.submit("sum", "a.py", SUM_PY), "AC");
}

#[test]
fn a_missing_tool_leaves_the_work_ungraded() {
    for (run, remedy) in [
        ("no-such-linter {sources}", "install no-such-linter"),
        (
            "cat {sources} | no-such-linter | cat",
            "no-such-linter: not found",
        ),
        (
            "python3 -m no_such_linter {sources}",
            "No module named no_such_linter",
        ),
    ] {
        let course = sum_with(&format!("[checks.style]\nrun = '{run}'\n"));
        let judgement = course.submit("sum", "a.py", SUM_PY);
        assert!(judgement["score"].is_null(), "{judgement}");
        assert_check_says(&judgement, "style", "JE", remedy);
    }
}

#[test]
fn a_tool_that_exits_with_its_number_of_errors_needs_exit_1() {
    for (ending, verdict) in [("", "JE"), (" || exit 1", "WA")] {
        let course = sum_with(&format!(
            "[checks.style]\nrun = './lint.sh {{sources}}{ending}'\n"
        ));
        course.write("problems/sum/lint.sh", "#!/bin/sh\necho many\nexit 200\n");
        let judgement = course.submit("sum", "a.py", SUM_PY);
        assert_check_says(&judgement, "style", verdict, "");
    }
}
