//! `setup` and `run`.

use super::*;

const MAKEFILE: &str = "report: src/report.c\n\tcc -o report src/report.c\n";
const REPORT: &str = "#include <stdio.h>\n#include <stdlib.h>\n\
    int main(int count, char **args) { if (count < 2) abort(); for (int n = atoi(args[1]); n; n--) printf(\"%d\\n\", n); }\n";

#[test]
fn a_project_is_built_by_its_makefile_and_each_case_gets_a_fresh_copy() {
    if !have("make") {
        return;
    }
    let course = course_with(
        r#"case = [
{ name = "AC pipeline", setup = "make", run = "./report 3 | sort", stdout = "1\n2\n3" },
{ name = "AC removes", setup = "make", run = "make -q && rm report" },
{ name = "AC arguments", setup = "make", run = "./report", args = ["1"], stdout = "1" },
{ name = "AC file", setup = "make", run = "./report $1 > out", args = ["1"], output-files = { out = "1.txt" } },
{ name = "RE signal", setup = "make", run = "./report; exit $?", exit-code = "nonzero" },
{ name = "CE target", setup = "make nothing", run = "true" },
{ name = "AC included", run = "cat note.txt -", stdin = " and input", stdout = "teacher and input" },
{ name = "AC waits", run = "read line; read line", stdin = "1\n", waits = true },
]"#,
    );
    course.write("problems/tool/tests/hidden/1.txt", "1\n");
    course.write("problems/tool/include/c/note.txt", "teacher");
    course.write("work/project/Makefile", MAKEFILE);
    course.write("work/project/src/report.c", REPORT);
    course.write("work/project/note.txt", "student");
    for level in LEVELS.into_iter().filter(|level| level_works(level)) {
        let judgement = run_at(&course, level, "work");
        assert_verdicts_as_named(&judgement);
        assert_message(&judgement, "CE target", "No rule to make target");
    }
}

#[test]
fn a_line_cannot_read_the_tests_or_change_the_students_folder() {
    let course = Course::empty();
    let secret = course.path("problems/tool/tests/hidden/cases.toml");
    course.write(
        "problems/tool/tests/hidden/cases.toml",
        format!("[[case]]\nsetup = '! cat {0}'\nrun = 'rm main.py; cat {0}'\nexit-code = 1\nstdout = ''\n", secret.display()),
    );
    course.write("work/main.py", "");
    for level in LEVELS.into_iter().filter(|level| level_works(level)) {
        assert_verdict(&run_at(&course, level, "work"), "AC");
    }
    assert!(course.path("work/main.py").exists());
}

#[test]
fn a_failed_setup_is_a_compile_error_and_a_missing_tool_is_ours() {
    let course = course_with("[[case]]\nsetup = 'gcc main.c'\nrun = './a.out'\n");
    let judgement = course.submit("tool", "main.c", "int main( {");
    assert_outcome(&judgement, "CE", 0.0);
    assert_contains(text_of(&judgement["compiler_messages"]), "main.c:1");

    let course = course_with("[[case]]\nrun = 'no-such-tool main.py | sort'\nstdout = '1'\n");
    let judgement = course.submit("tool", "main.py", "print(1)");
    assert_verdict(&judgement, "JE");
    assert_contains(text_of(&judgement["message"]), "needs `no-such-tool`");
}

#[test]
fn a_setup_alone_prepares_the_folder_of_the_usual_program() {
    let course = course_with(
        "[[case]]\nsetup = 'mkdir out && seq 2 > n.txt'\n\
         args = ['print(os.path.isdir(\"out\"), open(\"n.txt\").read())']\nstdout = \"True 1\\n2\"\n",
    );
    assert_verdict(&course.submit("tool", "main.py", EVALUATOR), "AC");
}

#[test]
fn a_case_can_go_on_in_the_same_folder_even_when_it_is_run_alone() {
    let course = course_with(
        r#"case = [
{ name = "AC first", run = "python main.py >> log" },
{ name = "AC second", run = "python main.py >> log; cat log", same-folder = true, stdout = "1\n1" },
{ name = "AC fresh", run = "ls", stdout = "main.py" },
]"#,
    );
    assert_verdicts_as_named(&course.submit("tool", "main.py", "print(1)"));
    course
        .judge(&["run", "tool", "main.py", "--test", "AC second"])
        .exits(0);
}

#[test]
fn a_class_needs_no_entry_point_and_all_of_a_students_programs_are_there() {
    let course = course_with(
        "[[case]]\nrun = 'python3 task1.py'\nstdout = '1'\n[[case]]\nrun = 'python3 task2.py'\nstdout = '2'\n\
         [[case]]\nrun = 'cat README.md'\ncontains = 'done'\nweight = 2\n",
    );
    course.write("class/ada/task1.py", "print(1)");
    course.write("class/ada/task2.py", "print(2)");
    course.write("class/ada/README.md", "done");
    course.write("class/bo/hw/task1-1.py", "print(1)");
    course.write("class/cy/README.md", "done");
    for _ in 0..2 {
        let results = course.grade_as_json().exits(0).json();
        for (id, total) in [("ada", 100.0), ("bo", 25.0), ("cy", 50.0)] {
            assert_eq!(
                student(&results, id)["total"],
                total,
                "{:#}",
                student(&results, id)
            );
        }
    }
}

#[test]
fn a_folder_that_the_line_names_is_kept() {
    let course = course_with("[[case]]\nrun = 'python3 src/main.py'\nstdout = '1'\n");
    course.write("work/repository/src/main.py", "print(1)");
    course.judge(&["run", "tool", "work"]).exits(0);
}

#[test]
fn a_shell_can_fork_while_its_children_end() {
    let course = course_with(
        r#"[[case]]
run = 'for i in $(seq 60); do true & true & echo | cat | cat > /dev/null; wait; done; echo ok'
stdout = "ok"
"#,
    );
    course.write("work/main.py", "");
    for level in LEVELS.into_iter().filter(|level| level_works(level)) {
        assert_verdict(&run_at(&course, level, "work"), "AC");
    }
}

const COUNT: &str = "#include <stdio.h>\nint main(void) { puts(\"3\"); }\n";
const COUNT_MAKEFILE: &str = "count: count.c\n\tcc -o count count.c\n";
const MACH_O: &[u8] = b"\xcf\xfa\xed\xfe\0\0\0\0";

fn course_that_makes_count() -> Course {
    course_with("[[case]]\nsetup = 'make'\nrun = './count'\nstdout = '3'\n")
}

#[test]
fn the_teachers_makefile_is_read_whatever_the_students_is_called() {
    if !have("make") {
        return;
    }
    for name in ["Makefile", "makefile", "GNUmakefile"] {
        let course = course_that_makes_count();
        course.write("problems/tool/include/default/Makefile", COUNT_MAKEFILE);
        course.write("work/count.c", COUNT);
        course.write(&format!("work/{name}"), "all:\n\tfalse\n");
        course.judge(&["run", "tool", "work"]).exits(0);
    }
}

#[test]
fn a_copy_number_is_dropped_where_the_students_own_files_need_that() {
    if !have("make") {
        return;
    }
    for makefile in ["work/Makefile", "work/Makefile-1"] {
        let course = course_that_makes_count();
        course.write(makefile, COUNT_MAKEFILE);
        course.write("work/count-1.c", format!("#include \"count.h\"\n{COUNT}"));
        course.write("work/count-1.h", "int main(void);\n");
        course.judge(&["run", "tool", "work"]).exits(0);
    }
}

#[test]
fn what_the_student_has_built_is_built_again() {
    if !have("make") {
        return;
    }
    for makefile in [
        COUNT_MAKEFILE,
        "count:\n\tcc -o count count.c\n",
        "count: count.o\n\tcc -o count count.o\n",
    ] {
        let course = course_that_makes_count();
        course.write("work/Makefile", makefile);
        course.write("work/count.c", COUNT);
        course.write("work/count", MACH_O);
        course.write("work/count.o", MACH_O);
        course.judge(&["run", "tool", "work"]).exits(0);
    }
}
