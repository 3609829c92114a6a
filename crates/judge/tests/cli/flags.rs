//! A problem's `[flags]`, and its `starter/`.

use crate::support::*;

const SETTINGS: &str = "problems/sum/problem.toml";
/// Right only if `OFFSET` is 0.
const WITH_OFFSET: &str = r#"#include <stdio.h>
int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) != 2) return 1; printf("%ld\n", a + b + OFFSET); }
"#;

#[test]
fn a_problems_flags_come_after_the_courses_and_hold_for_it_alone() {
    let course = Course::with_sum();
    course.test("other", "1", "2 3\n", "5\n");
    course.write(
        "judge.toml",
        "[languages.c]\nflags = '-DONE=1 -DOFFSET=ONE'\n",
    );
    course.write(SETTINGS, "[flags]\nC = '-UOFFSET -DOFFSET=ONE-1'\n");
    assert_verdict(&course.submit("sum", "a.c", WITH_OFFSET), "AC");
    assert_verdict(&course.submit("other", "a.c", WITH_OFFSET), "WA");
}

#[test]
fn changed_flags_are_not_answered_from_the_cache() {
    let course = Course::with_sum();
    course.write("class/ada/sum.c", WITH_OFFSET);
    course.write("judge.toml", "[defaults.flags]\nc = '-DOFFSET=0'\n");
    assert_eq!(student(&course.grade_as_json().json(), "ada")["total"], 100);
    course.write(SETTINGS, "[flags]\nc = '-DOFFSET=1'\n");
    assert_eq!(student(&course.grade_as_json().json(), "ada")["total"], 0);
}

#[test]
fn no_fallback_overrides_a_problems_flags() {
    let course = Course::with_sum();
    let needs_c11 = SUM_C.replace("int main", "int getline(void) { return 0; }\nint main");
    assert_verdict(&course.submit("sum", "a.c", &needs_c11), "AC");
    course.write(SETTINGS, "[flags]\nc = '-std=gnu17'\n");
    assert_verdict(&course.submit("sum", "a.c", &needs_c11), "CE");
}

#[test]
fn a_library_among_the_flags_is_linked_after_the_sources() {
    let course = Course::with_sum();
    course.write(SETTINGS, "[flags]\nc = '-Wl,--as-needed -latomic'\n");
    let source = SUM_C.replace(
        "long a, b;",
        "long a, b; static _Atomic __int128 big; big += 1;",
    );
    assert_verdict(&course.submit("sum", "a.c", source), "AC");
}

#[test]
fn a_library_among_the_courses_flags_is_linked_after_the_sources() {
    let course = Course::with_sum();
    course.write(
        "judge.toml",
        "[languages.c]\nflags = '-Wl,--as-needed -latomic'\n",
    );
    let source = SUM_C.replace(
        "long a, b;",
        "long a, b; static _Atomic __int128 big; big += 1;",
    );
    assert_verdict(&course.submit("sum", "a.c", source), "AC");
}

#[test]
fn flags_reach_an_interpreter_that_the_teacher_names() {
    let source = format!("assert False\n{SUM_PY}");
    let own_run = "[languages.python]\nrun = 'python3 {main}'\n";
    for (flags, verdict) in [
        ("", "RE"),
        ("flags = '-O'", "AC"),
        ("[defaults.flags]\npython = '-O'", "AC"),
    ] {
        let course = Course::with_sum();
        course.write("judge.toml", format!("{own_run}{flags}"));
        assert_verdict(&course.submit("sum", "a.py", &source), verdict);
    }
}

#[test]
fn flags_reach_the_solutions_but_not_the_checker() {
    let course = Course::with_sum();
    course.write(SETTINGS, "[flags]\nc = '-DOFFSET=0'\n");
    course.write("problems/sum/solutions/accepted/sum.c", WITH_OFFSET);
    let checker = r#"#include <stdio.h>
#ifdef OFFSET
#error built with the problem's flags
#endif
int main(int count, char **args) {
    long given, answer;
    return scanf("%ld", &given) == 1 && fscanf(fopen(args[2], "r"), "%ld", &answer) == 1 && given == answer ? 42 : 43;
}
"#;
    course.write("problems/sum/checker.c", checker);
    course.judge(&["verify", "sum"]).exits(0);
}

#[test]
fn flags_for_an_unknown_language_get_their_file_and_line() {
    let course = Course::with_sum();
    course.write(SETTINGS, "title = 'pyton'\n[flags]\npyton = '-O'\n");
    let ran = course.judge(&["verify"]).exits(2);
    ran.says("problem.toml:3").says("`python`");

    course.write(SETTINGS, "");
    course.write("judge.toml", "[defaults.flags]\npyton = '-O'\n");
    course.judge(&["verify"]).exits(2).says("judge.toml:2");
}

#[test]
fn verify_refuses_a_starter_that_earns_full_marks() {
    let course = Course::with_sum();
    course.write("problems/sum/solutions/accepted/sum.py", SUM_PY);
    course.write("problems/sum/starter/notes.txt", "Begin here.\n");
    course.judge(&["verify"]).exits(0);
    for unfinished in ["def solve(:\n", ABSOLUTE] {
        course.write("problems/sum/starter/sum.py", unfinished);
        course.judge(&["verify"]).exits(0);
    }
    course.write("problems/sum/starter/sum.py", SUM_PY);
    course.judge(&["verify"]).exits(1).says("earns full marks");
}
