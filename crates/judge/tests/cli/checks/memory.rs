//! `[checks.memory]`.

use super::*;

const SETTINGS: &str = "[checks.memory]\npoints = 10\n";

#[test]
fn each_kind_of_error_is_named_with_its_line() {
    let course = sum_with(SETTINGS);
    for (statement, words) in [
        (
            "long *p = malloc(8); *p = a;",
            "what is allocated at a.c:5 is never freed, on the test sample/1",
        ),
        (
            r#"char *line = 0; size_t size; int error = getline(&line, &size, stdin); /* exit */"#,
            "never freed",
        ),
        (
            "char *p = malloc(8); p[8] = 1; free(p);",
            "outside an array or a block of memory at a.c:5",
        ),
        (
            "char *p = malloc(8); free(p); *p = 1;",
            "used at a.c:5 after it was freed",
        ),
        (
            "char *p = malloc(8); free(p); free(p);",
            "a second time at a.c:5",
        ),
        (
            "if (a < 0) *(volatile int *)0 = 1;",
            "invalid access to memory at a.c:5, on the test hidden/2",
        ),
    ] {
        assert_check_says(
            &course.submit("sum", "a.c", sum_in_c_with(statement)),
            "memory",
            "WA",
            words,
        );
    }
}

#[test]
fn sound_programs_pass_in_any_language() {
    let course = sum_with(SETTINGS);
    for statement in [
        "free(malloc(8));",
        "static char *kept; kept = malloc(8);",
        r#"long *held = malloc(8); *held = a + b; printf("%ld\n", *held); exit(0);"#,
        "enum { N = 40 << 20 }; volatile char *big = malloc(N); for (int i = 0; i < N; i += 4096) big[i] = 1; free((void *)big);",
    ] {
        assert_outcome(
            &course.submit("sum", "a.c", sum_in_c_with(statement)),
            "AC",
            100.0,
        );
    }
    let bare_inline = format!(
        "inline long same(long x) {{ return x; }}\n{}",
        sum_in_c_with("a = same(a);")
    );
    assert_outcome(&course.submit("sum", "a.c", bare_inline), "AC", 100.0);
    assert_outcome(&course.submit("sum", "a.py", SUM_PY), "AC", 100.0);
}

#[test]
fn a_leak_deep_in_the_library_is_traced_to_the_students_line_at_both_levels() {
    if !have("g++") {
        return;
    }
    let course = sum_with(&format!("exit-code = 'any'\n{SETTINGS}"));
    let leak = "struct Row { std::vector<long> cells{1, 2}; }; (new Row)->cells.push_back(a);";
    course.write("a.cpp", sum_in_c_with(leak).replace("stdlib.h", "vector"));
    for level in ["namespaces", "landlock"]
        .into_iter()
        .filter(|level| level_works(level))
    {
        let ran = course.judge(&["run", "sum", "a.cpp", "--format=json", "--isolation", level]);
        assert_outcome(&ran.json(), "WA", 90.0);
        assert_check_says(&ran.json(), "memory", "WA", "a.cpp:5");
    }
}

#[test]
fn a_leak_in_the_teachers_driver_is_not_the_students() {
    let course = sum_with(SETTINGS);
    let driver = sum_in_c_with("long add(long, long); *(long *)malloc(8) = add(a, b);");
    course.write("problems/sum/include/c/main.c", driver);
    let sound = "long add(long a, long b) { return a + b; }\n";
    assert_outcome(&course.submit("sum", "add.c", sound), "AC", 100.0);
    let leaky =
        "#include <stdlib.h>\nlong add(long a, long b) { return *(long *)malloc(8) = a + b; }\n";
    assert_check_says(
        &course.submit("sum", "add.c", leaky),
        "memory",
        "WA",
        "add.c:2",
    );
}

#[test]
fn a_file_that_is_built_under_another_name_is_still_the_students() {
    let course = sum_with(SETTINGS);
    let driver = sum_in_c_with("a = add(a, 0);").replace("<stdlib.h>", "\"add.h\"");
    course.write("problems/sum/include/c/main.c", driver);
    let leaky =
        "#include <stdlib.h>\nlong add(long a, long b) { return *(long *)malloc(8) = a + b; }\n";
    course.write("work/add-1.h", leaky);
    let judgement = course
        .judge(&["run", "sum", "work", "--format=json"])
        .json();
    assert_check_says(&judgement, "memory", "WA", "add-1.h:2");
}

#[test]
fn a_report_that_the_program_makes_up_carries_nothing_to_the_student() {
    let course = sum_with(SETTINGS);
    course.test("sum", "hidden/3", "987654 1\n", "987655\n");
    let report = r"ERROR: LeakSanitizer: detected memory leaks %ld\n #0 0x1 in f%ld sum.c:%ld\n";
    let statement = format!(r#"if (a > 99) {{ fprintf(stderr, "{report}", a, a, a); abort(); }}"#);
    course.write("class/ada/sum.c", sum_in_c_with(&statement));
    let feedback = feedback_for_ada(&course);
    assert_contains(&feedback, "is never freed, on a hidden test");
    assert_lacks(&feedback, "987654");
}

#[test]
fn a_makefile_and_a_pipeline_do_not_hide_a_leak() {
    if !have("make") {
        return;
    }
    let course = Course::empty();
    course.write(
        "problems/sum/problem.toml",
        format!("{SETTINGS}[checks.banned]\nnames = 'calloc'\n[checks.warnings]\n"),
    );
    let case = "[[case]]\nname = 'adds'\nsetup = 'make'\nrun = './sum | sort'\nstdin = '2 3'\nstdout = '5'\n";
    course.write("problems/sum/tests/cases.toml", case);
    course.write("work/Makefile", "sum: sum.o\n");
    let judge = |statement: &str| {
        course.write("work/sum.c", sum_in_c_with(statement));
        course
            .judge(&["run", "sum", "work", "--format=json"])
            .json()
    };
    assert_outcome(&judge("free(malloc(8));"), "AC", 100.0);
    let judgement = judge("setbuf(stdout, 0); int *lost = calloc(1, 8);");
    assert_outcome(&judgement, "WA", 90.0);
    for name in ["memory", "banned", "warnings"] {
        assert_check_says(&judgement, name, "WA", "sum.c:5");
    }
}

#[test]
fn a_regrade_takes_every_check_from_the_cache() {
    let course = sum_with(&format!(
        "{SETTINGS}[checks.warnings]\n[checks.style]\nrun = 'true'\n"
    ));
    course.write("class/ada/sum.c", sum_in_c_with("*(long *)malloc(8) = a;"));
    let first = feedback_for_ada(&course);
    assert_contains(&first, "allocated at sum.c:5");
    let results = course.grade_as_json().json();
    let tests = items_of(&student(&results, "ada")["problems"]["sum"]["tests"]);
    assert!(tests.iter().all(|test| test["cached"] == true), "{results}");
    assert_eq!(course.read("results/feedback/ada.txt"), first);
}

#[test]
fn a_sanitizer_that_cannot_work_leaves_the_work_ungraded() {
    let course = sum_with(&format!("{SETTINGS}[flags]\nc = '-static'\n"));
    let judgement = course.submit("sum", "a.c", SUM_C);
    assert!(judgement["score"].is_null(), "{judgement}");
    assert_check_says(&judgement, "memory", "JE", "install the compiler's libasan");
}
