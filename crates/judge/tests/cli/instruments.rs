//! AddressSanitizer and valgrind, where a teacher has put them in flags or in a command.

use serde_json::Value;

use crate::support::*;

const LEVELS: [&str; 2] = ["namespaces", "landlock"];

/// A right program that does this first, on its line 5.
fn sum_after(statement: &str) -> String {
    format!(
        "#include <pthread.h>\n#include <stdlib.h>\n#include <unistd.h>\n{}",
        SUM_C.replace("long a, b;", &format!("{statement} long a, b;"))
    )
}

fn run_at(course: &Course, level: &str, source: &str) -> Value {
    course.write("sum.c", source);
    let args = ["run", "sum", "sum.c", "--isolation", level, "--format=json"];
    course.judge(&args).json()
}

#[test]
fn sanitizers_in_the_flags_pass_sound_programs_and_fail_others() {
    let course = Course::with_sum();
    let flags = "-g -O0 -fsanitize=address,undefined -fno-sanitize-recover=all";
    course.write("judge.toml", format!("[languages.c]\nflags = '{flags}'\n"));
    let sound = [
        "for (int i = 0; i < 300; i++) { char *p = calloc(1, 1 << 20); for (int j = 0; j < 1 << 20; j += 4096) p[j] = 1; free(p); }",
        "pthread_t idle; pthread_create(&idle, 0, (void *(*)(void *))pause, 0); pthread_detach(idle);",
    ];
    let unsound = [
        (
            "for (int i = 0; i < 9; i++) *(char *)malloc(9) = 1;",
            "detected memory leaks",
        ),
        (
            "char *p = malloc(9); free(p); *p = 1;",
            "heap-use-after-free",
        ),
        ("int big = 2147483647; big += 1;", "signed integer overflow"),
    ];
    for level in LEVELS.into_iter().filter(|level| level_works(level)) {
        for statement in sound {
            assert_verdict(&run_at(&course, level, &sum_after(statement)), "AC");
        }
        for (statement, cause) in unsound {
            let judgement = run_at(&course, level, &sum_after(statement));
            assert_verdict(&judgement, "RE");
            assert_contains(&judgement.to_string(), cause);
            assert_contains(&judgement.to_string(), "sum.c:5");
        }
    }
}

#[test]
fn valgrind_in_the_run_command_passes_sound_programs_and_fails_others() {
    if !have("valgrind") {
        return;
    }
    let course = Course::empty();
    course.test("sum", "1", "2 3\n", "5\n");
    let run = "valgrind -q --leak-check=full --error-exitcode=9 {exe}";
    course.write(
        "judge.toml",
        format!("[languages.c]\nflags = '-g -O0'\nrun = '{run}'\n"),
    );
    for level in LEVELS.into_iter().filter(|level| level_works(level)) {
        assert_verdict(&run_at(&course, level, SUM_C), "AC");
        let judgement = run_at(&course, level, &sum_after("*(char *)malloc(9) = 1;"));
        assert_verdict(&judgement, "RE");
        assert_contains(&judgement.to_string(), "sum.c:5");
    }
}

#[test]
fn valgrind_in_a_cases_line_gets_the_room_that_it_needs() {
    if !have("valgrind") {
        return;
    }
    let course = Course::empty();
    course.write(
        "problems/sum/problem.toml",
        "time-limit = '100ms'\nmemory-limit = 16\n",
    );
    let case = "[[case]]\nname = 'adds'\nstdin = '2 3'\nstdout = '5'\nsetup = 'gcc -g sum.c'\n\
                run = 'valgrind -q --leak-check=full --error-exitcode=9 ./a.out'\n";
    course.write("problems/sum/tests/cases.toml", case);
    for level in LEVELS.into_iter().filter(|level| level_works(level)) {
        assert_verdict(&run_at(&course, level, SUM_C), "AC");
        let judgement = run_at(&course, level, &sum_after("*(char *)malloc(9) = 1;"));
        assert_verdict(&judgement, "RE");
        assert_contains(&judgement.to_string(), "sum.c:5");
    }
}
