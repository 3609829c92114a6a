//! Editing a problem's file during a grading gives no wrong grade, and leaves none in the cache.

use serde_json::json;

use super::{STUDENTS, WaitingClass, assert_all_get_100};
use crate::support::{Ran, SUM_PY, scores_by_problem};

const INPUT: &str = "problems/sum/tests/hidden/2.in";
const ANSWER: &str = "problems/sum/tests/hidden/2.out";

/// Too large to be copied for a grading.
fn padded(text: &str) -> String {
    text.to_owned() + &"\n".repeat(2 << 20)
}

/// Gives each file new content while the programs wait, and restores it after the grading.
fn grade_with_edits(class: &WaitingClass, edits: &[(&str, &str)]) -> Ran {
    let grading = class.start_grading();
    let mut originals = Vec::new();
    for (path, content) in edits {
        originals.push((path, class.course.read(path)));
        class.course.write(path, content);
    }
    let ran = class.finish(grading);
    for (path, content) in originals {
        class.course.write(path, content);
    }
    ran
}

#[test]
fn a_grading_goes_on_with_the_tests_that_it_began_with() {
    for edit in [(ANSWER, "-9\n"), (INPUT, "-7 2\n")] {
        let class = WaitingClass::new();

        assert_all_get_100(grade_with_edits(&class, &[edit]));

        assert_all_get_100(class.grade_again());
    }
}

#[test]
fn editing_a_large_test_leaves_work_ungraded_until_the_next_grading() {
    for (path, original, edited) in [(ANSWER, "-6", "-9"), (INPUT, "-7 1", "-7 2")] {
        let class = WaitingClass::new();
        class.course.write(path, padded(original));

        let ran = grade_with_edits(&class, &[(path, &padded(edited))]);

        let complaint = format!("{path} was changed during the grading");
        let results = ran.exits(3).says(&complaint).json();
        for id in STUDENTS {
            assert_eq!(scores_by_problem(&results, id), json!({"sum": null}));
        }
        assert_all_get_100(class.grade_again());
    }
}

#[test]
fn a_large_test_may_be_edited_if_it_is_restored_in_time() {
    let class = WaitingClass::new();
    class.course.write(ANSWER, padded("-6"));
    let grading = class.start_grading();

    class.course.write(ANSWER, padded("-9"));
    class.course.write(ANSWER, padded("-6"));

    assert_all_get_100(class.finish(grading));
}

#[test]
fn a_grading_goes_on_with_the_teachers_code_that_it_began_with() {
    let checker = "import sys\n\
        sys.exit(42 if sys.stdin.read() == open(sys.argv[2]).read() else 43)";
    let interactor = "import sys\n\
        print(open(sys.argv[1]).read(), end='', flush=True)\n\
        sys.exit(42 if sys.stdin.readline() == open(sys.argv[2]).read() else 43)";
    for (file, original) in [
        ("include/python/helper.py", "add = lambda a, b: a + b"),
        ("checker.py", checker),
        ("interactor.py", interactor),
    ] {
        let class = WaitingClass::new();
        let path = format!("problems/sum/{file}");
        class.course.write(&path, original);

        assert_all_get_100(grade_with_edits(&class, &[(&path, "raise SystemExit(43)")]));

        assert_all_get_100(class.grade_again());
    }
}

#[test]
fn a_test_is_out_of_date_if_its_generator_was_edited_while_it_was_made() {
    let class = WaitingClass::new();
    let course = &class.course;
    let release = class.outside.path("release");
    let generator = format!(
        "import os, signal, time\n\
         signal.alarm(180)\n\
         while not os.path.exists({release:?}):\n    time.sleep(0.01)\n\
         print(1, 1)\n"
    );
    course.write("problems/sum/generator.py", generator);
    course.write("problems/sum/solutions/accepted/sum.py", SUM_PY);
    let settings = "helper-time-limit = 60\ngenerated.'hidden/3' = '1'";
    course.write("problems/sum/problem.toml", settings);
    let generating = class.start(&["gen", "sum"], "print(1, 1)");

    course.write("problems/sum/generator.py", "print(2, 2)");
    class.finish(generating).exits(0);

    assert_eq!(course.read("problems/sum/tests/hidden/3.in"), "1 1\n");
    course.judge(&["gen", "sum"]).exits(0);
    assert_eq!(course.read("problems/sum/tests/hidden/3.in"), "2 2\n");
}
