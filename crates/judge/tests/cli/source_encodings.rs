//! Sources as editors save them.

use crate::support::{Course, SUM_C, SUM_PY, assert_contains, assert_outcome, student, utf16};

const CAUSE: &str = "UTF-16 without a byte order mark";

pub fn utf16_without_mark(text: &str) -> Vec<u8> {
    utf16(text)[2..].to_vec()
}

#[test]
fn a_source_in_utf16_with_a_mark_is_read() {
    let course = Course::with_sum();
    assert_outcome(&course.submit("sum", "sum.c", utf16(SUM_C)), "AC", 100.0);
}

#[test]
fn running_a_source_in_utf16_without_a_mark_names_the_file_and_the_cause() {
    let course = Course::with_sum();
    course.write("sum.c", utf16_without_mark(SUM_C));

    let ran = course.judge(&["run", "sum", "sum.c"]).exits(2);

    ran.says("sum.c").says(CAUSE).says("save it as UTF-8");
}

#[test]
fn work_in_utf16_without_a_mark_is_ungraded_wherever_the_file_is() {
    let course = Course::with_sum();
    course.write("class/alone/sum.py", utf16_without_mark(SUM_PY));
    let commented = format!("# Программа считает сумму двух чисел\n{SUM_PY}");
    course.write("class/in-russian/sum.py", utf16_without_mark(&commented));
    course.write("class/beside-a-draft/sum.c", utf16_without_mark(SUM_C));
    course.write("class/beside-a-draft/draft.py", "print(0)\n");
    course.write("class/in-a-module/sum.py", "import adding\n");
    course.write("class/in-a-module/adding.py", utf16_without_mark(SUM_PY));

    let results = course.grade_as_json().exits(3).json();

    for id in ["alone", "in-russian", "beside-a-draft", "in-a-module"] {
        let grade = &student(&results, id)["problems"]["sum"];
        assert_eq!(grade["status"], "ungraded", "{id}: {grade}");
        assert_contains(&grade["reason"].to_string(), CAUSE);
    }
}
