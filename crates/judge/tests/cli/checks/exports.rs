//! Checks, flags, the starter and included files in `judge export`.

use super::*;

const EXPORT: [&str; 5] = ["export", "--as", "student", "--out", "out"];
const SETTINGS: &str = "[flags]\nc = '-DSPARE=int'\n[checks.warnings]\npoints = 5\n\
                        [checks.style]\nrun = 'sh lint.sh {sources}'\npoints = 10\n";

#[test]
fn students_get_the_starter_the_flags_and_the_checks() {
    let course = sum_with(SETTINGS);
    course.write("problems/sum/lint.sh", "! grep -n SPARE \"$@\"\n");
    course.write("problems/sum/starter/src/sum.c", "/* Begin here. */\n");
    course.judge(&EXPORT).exits(0).says("lint.sh is included");
    assert_eq!(
        course.read("out/problems/sum/starter/src/sum.c"),
        "/* Begin here. */\n"
    );

    course.write("out/a.c", sum_in_c_with("SPARE spare;"));
    let judgement = course
        .judge(&["-C", "out", "run", "sum", "a.c", "--format=json"])
        .json();
    assert_outcome(&judgement, "WA", 85.0);
    assert_check_says(&judgement, "warnings", "WA", "‘spare’");
    assert_check_says(&judgement, "style", "WA", "5:SPARE spare");
}

#[test]
fn an_import_leaves_the_checks_their_points() {
    let course = sum_with("[checks.banned]\nnames = 'abs'\npoints = 25\n");
    course.test("sum", "loose", "1 1\n", "2\n");
    course
        .judge(&["import", "problems/sum", "--id", "copy"])
        .exits(0);
    for problem in ["sum", "copy"] {
        assert_outcome(&course.submit(problem, "a.py", ABSOLUTE), "WA", 50.0);
    }
}

#[test]
fn a_style_check_that_reads_a_solution_stays_with_the_teacher() {
    let course = sum_with("[checks.style]\nrun = 'cmp -s {sources} solutions/accepted/a.py'\n");
    course.write("problems/sum/solutions/accepted/a.py", SUM_PY);
    course
        .judge(&EXPORT)
        .exits(0)
        .says("the style check is left out");
    assert!(!course.path("out/problems/sum/solutions").exists());
}

#[test]
fn included_files_go_out_with_a_note_unless_they_are_kept_back() {
    let included = "problems/sum/include/python/helper.py";
    let course = Course::with_sum();
    course.write(included, "");
    course.judge(&EXPORT).exits(0).says("include/ is included");
    assert!(course.path("out").join(included).exists());

    for (file, settings) in [
        ("problems/sum/problem.toml", "export-include = false\n"),
        ("judge.toml", "[defaults]\nexport_include = false\n"),
    ] {
        let course = Course::with_sum();
        course.write(included, "").write(file, settings);
        course.write(
            "problems/sum/statement.md",
            "[See](./include/python/helper.py)\n",
        );
        course.judge(&EXPORT).exits(0).says("include/ is left out");
        assert!(!course.path("out/problems/sum/include").exists());
    }
}

#[test]
fn an_icpc_export_refuses_a_check_that_counts_and_names_what_it_loses() {
    let export = |settings: &str| {
        let course = sum_with(settings);
        course.write("problems/sum/solutions/accepted/a.py", SUM_PY);
        course.judge(&["export", "--as", "icpc", "--out", "out"])
    };
    for key in ["points = 1", "required = true"] {
        let ran = export(&format!("[checks.memory]\n{key}\n"));
        ran.exits(2).says("cannot express [checks.memory]");
    }
    let ran = export("[checks.memory]\n[flags]\nc = '-O0'\n").exits(0);
    ran.says("[checks.memory] is lost").says("[flags] is lost");
}
