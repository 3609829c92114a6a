//! `[checks.banned]`. The language crate's own tests go through each language's comments and strings.

use super::*;

const SETTINGS: &str = "[checks.banned]\nnames = ['sorted', 'os.system']\npoints = 10\n";

#[test]
fn only_names_in_code_count() {
    let course = sum_with(SETTINGS);
    let harmless = format!("# sorted\nsorted_up = 'sorted'\nsystem = f'{{{{sorted}}}}'\n{SUM_PY}");
    assert_outcome(&course.submit("sum", "a.py", harmless), "AC", 100.0);

    let banned = format!("import os\r\nrun = os . system\r\n\r\nf'{{sorted([])}}'\r\n{SUM_PY}");
    let judgement = course.submit("sum", "a.py", utf16(&banned));
    assert_outcome(&judgement, "WA", 90.0);
    assert_check_says(
        &judgement,
        "banned",
        "WA",
        "`os.system` at a.py:2 and `sorted` at a.py:4",
    );
}

#[test]
fn the_students_helpers_count_but_not_the_teachers_files_or_unused_programs() {
    let course = sum_with("[checks.banned]\nnames = ['qsort']\n");
    let driver = sum_in_c_with("long add(long, long); qsort(&a, 0, 1, 0); a = add(a, 0);");
    course.write("problems/sum/include/c/main.c", &driver);
    course.write(
        "work/main.c",
        driver.replace("int main", "/* mine */ int main"),
    );
    course.write(
        "work/add.c",
        "#include \"add.h\"\nlong add(long a, long b) { return a + b; }\n",
    );
    course.write("work/add.h", "long add(long, long);\n");
    course.write("work/old/try.py", "qsort = 1\n");
    let run = || {
        course
            .judge(&["run", "sum", "work", "--format=json"])
            .json()
    };
    assert_verdict(&run(), "AC");

    course.write("work/add.h", "#define ORDER qsort\n");
    assert_check_says(&run(), "banned", "WA", "add.h:1");
}
