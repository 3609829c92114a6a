//! The teacher can say which languages and files count, and where the program starts.

use super::{C_ADD, C_MAIN, have_toolchains_for, judge_both_ways, texts_of};
use crate::support::{
    ABSOLUTE, Course, SUM_C, SUM_PY, assert_contains, assert_outcome, assert_verdict, text_of,
};

fn course_with(settings: &str) -> Course {
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", settings);
    course
}

#[test]
fn another_language_is_a_compile_error_that_lists_those_allowed() {
    let judgement = judge_both_ways(
        &course_with("languages = ['c', 'C++']"),
        &[("sum.py", SUM_PY)],
    );

    assert_outcome(&judgement, "CE", 0.0);
    assert_eq!(
        judgement["message"],
        "the program is in Python; this problem takes only C and C++"
    );
}

#[test]
fn of_two_programs_only_the_one_in_an_allowed_language_counts() {
    let wrong_c = SUM_C.replace("a + b", "a - b");

    let judgement = judge_both_ways(
        &course_with("languages = 'c'"),
        &[("sum.py", SUM_PY), ("other.c", &wrong_c)],
    );

    assert_outcome(&judgement, "WA", 0.0);
    assert_eq!(judgement["entry"], "other.c");
}

#[test]
fn the_courses_rules_bind_students_and_not_the_teachers_solutions() {
    let course = Course::with_sum();
    course.write(
        "judge.toml",
        "[defaults]\nlanguages = ['c']\nsubmit = ['work.c']",
    );
    course.write("problems/sum/statement.md", "# Sum\nAdd.");
    course.write("problems/sum/solutions/accepted/sum.py", SUM_PY);

    course.judge(&["verify", "sum"]).exits(0);
    course.judge(&["show", "sum"]).says("work.c");
    assert_verdict(&course.submit("sum", "sum.py", SUM_PY), "CE");
}

#[test]
fn rules_that_cannot_be_followed_stop_the_grading_and_name_the_remedy() {
    for (settings, message) in [
        ("languages = ['pyhton']", "did you mean `python`?"),
        ("submit = ['[a.c']", "`[a.c` in submit is no glob"),
        ("submit = 'caesar.c, util.h'", "write a list"),
        ("encoding = 'ansi'", "`ansi` is not a known encoding"),
    ] {
        let course = course_with(settings);
        course.write("class/ada/sum.py", SUM_PY);

        course
            .judge(&["grade", "class"])
            .exits(2)
            .says(message)
            .says("problem.toml");
    }
}

#[test]
fn only_the_files_that_are_asked_for_count() {
    let main = C_MAIN.replace("long add(long, long);", "#include \"add.h\"");
    let files = [
        ("hw/Caesar.c", main.as_str()),
        ("hw/add.h", C_ADD),
        ("hw/sum.py", "print(0)"),
        ("hw/notes.txt", ""),
    ];

    let judgement = judge_both_ways(
        &course_with("submit = ['caesar.c', '*.h', 'report.txt']"),
        &files,
    );

    assert_verdict(&judgement, "AC");
    assert_eq!(
        texts_of(&judgement["repairs"]),
        [
            "left out hw/sum.py and hw/notes.txt: not among the files that the problem asks for",
            "did not find report.txt, which the problem asks for"
        ]
    );
}

#[test]
fn work_without_the_file_that_is_asked_for_is_told_its_name() {
    let judgement = judge_both_ways(&course_with("submit = ['caesar.c']"), &[("other.c", SUM_C)]);

    assert_outcome(&judgement, "CE", 0.0);
    assert_contains(
        text_of(&judgement["message"]),
        "this problem asks for caesar.c",
    );
}

#[test]
fn a_file_that_is_asked_for_by_name_needs_no_other_sign_of_its_problem() {
    let course = course_with("submit = ['caesar.c']");
    course.test("other", "1", "1\n", "1\n");

    assert_verdict(&judge_both_ways(&course, &[("caesar-1.c", SUM_C)]), "AC");
}

#[test]
fn the_entry_may_be_a_file_or_a_module() {
    for entry in ["first.py", "first", "week/first.py", "week.first"] {
        let course = course_with(&format!("entry = '{entry}'"));

        let judgement = judge_both_ways(
            &course,
            &[("week/first.py", ABSOLUTE), ("week/main.py", SUM_PY)],
        );

        assert_outcome(&judgement, "WA", 50.0);
    }
}

#[test]
fn the_entry_may_be_a_class() {
    let source = "package school; public class Main { public static void main(String[] x) { } }
        class Adder { public static void main(String[] x) {
            var in = new java.util.Scanner(System.in); System.out.println(in.nextLong() + in.nextLong()); } }";
    let files = [("Main.java", source)];
    if have_toolchains_for(&files) {
        assert_verdict(
            &judge_both_ways(&course_with("entry = 'school.Adder'"), &files),
            "AC",
        );
    }
}

#[test]
fn work_that_lacks_the_entry_is_still_judged_and_told_so() {
    let judgement = judge_both_ways(
        &course_with("entry = 'caesar.py'"),
        &[("ceasar.py", SUM_PY)],
    );

    assert_verdict(&judgement, "AC");
    assert_contains(texts_of(&judgement["repairs"])[0], "did not find caesar.py");
}

#[test]
fn a_students_export_keeps_the_rules() {
    let course = Course::with_sum();
    course.write(
        "judge.toml",
        "[defaults]\nlanguages = ['c']\nencoding = 'cp1251'",
    );
    course.write("problems/sum/statement.md", "# Sum\nAdd.");
    course.write("sum.py", SUM_PY);

    course
        .judge(&["export", "sum", "--as", "student", "--out", "out"])
        .exits(0);

    let ran = course.judge(&["run", "out/problems/sum", "sum.py"]);
    ran.exits(1).says("takes only C");
    assert_contains(
        &course.read("out/problems/sum/problem.toml"),
        "encoding = \"windows-1251\"",
    );
}
