//! Where several files or classes could start the program, each is judged.

use super::{
    C_ADD, C_MAIN, assert_accepted, assert_accepted_after, grade, hand_in, have_toolchains_for,
    judge_both_ways,
};
use crate::support::{
    ABSOLUTE, Course, SUM_C, SUM_PY, assert_contains, assert_outcome, assert_verdict,
    scores_by_problem, text_of,
};

const ADD_WITH_DEMO: &str =
    "def add(a, b):\n    return a + b\nif __name__ == '__main__':\n    print(add(10, 20))\n";

/// A Java class whose `main` prints this expression of `a` and `b`.
fn java_class(name: &str, expression: &str) -> String {
    format!(
        "class {name} {{ public static void main(String[] x) {{
            var in = new java.util.Scanner(System.in);
            long a = in.nextLong(), b = in.nextLong();
            System.out.println({expression}); }} }}\n"
    )
}

#[test]
fn programs_that_score_alike_leave_no_question() {
    let both_right = judge_both_ways(&Course::with_sum(), &[("one.py", SUM_PY), ("two.c", SUM_C)]);
    assert_outcome(&both_right, "AC", 100.0);

    let reworded = format!("# Again.\n{ABSOLUTE}");
    let both_half = judge_both_ways(
        &Course::with_sum(),
        &[("one.py", ABSOLUTE), ("two.py", &reworded)],
    );
    assert_outcome(&both_half, "WA", 50.0);
}

#[test]
fn programs_that_score_differently_are_a_question_that_names_its_settings() {
    let course = Course::with_sum();
    hand_in(&course, &[("one.py", ABSOLUTE), ("two.c", SUM_C)]);

    let ran = course.judge(&["run", "sum", "class/ada"]);

    ran.exits(3)
        .says("one.py (scores 50) and two.c (scores 100)")
        .says("`entry`")
        .says("[[assign]]");
    assert_eq!(grade(&course)["status"], "ungraded");
}

#[test]
fn the_likeliest_program_counts_unless_another_beats_it() {
    let unbeaten = judge_both_ways(
        &Course::with_sum(),
        &[("main.py", ABSOLUTE), ("draft.py", "print(0)")],
    );
    assert_outcome(&unbeaten, "WA", 50.0);
    assert_eq!(unbeaten["entry"], "main.py");

    let beaten = judge_both_ways(
        &Course::with_sum(),
        &[("main.py", ABSOLUTE), ("draft.py", SUM_PY)],
    );
    assert_verdict(&beaten, "JE");
}

#[test]
fn a_helpers_demonstration_that_passes_a_test_by_luck_earns_nothing() {
    let wrong = "from tools import add\nprint(add(0, 0))";

    let judgement = judge_both_ways(
        &Course::with_sum(),
        &[("app.py", wrong), ("tools.py", ADD_WITH_DEMO)],
    );

    assert_verdict(&judgement, "JE");
}

#[test]
fn a_better_program_is_not_the_same_one_for_naming_it_or_being_imported() {
    let draft = format!("\"\"\"An old version of main.py\"\"\"\n{SUM_PY}");
    let solution = format!(
        "def add(a, b):\n    return a + b\nif __name__ == '__main__':\n    {}",
        SUM_PY.replace('\n', "; ")
    );
    let importer = format!("import solution\n{ABSOLUTE}");
    for files in [
        [("main.py", ABSOLUTE), ("draft.py", &draft)],
        [("main.py", &importer), ("solution.py", &solution)],
    ] {
        assert_verdict(&judge_both_ways(&Course::with_sum(), &files), "JE");
    }
}

#[test]
fn a_backup_in_a_folder_is_less_likely_than_the_program_above_it() {
    assert_accepted(&[("main.py", SUM_PY), ("old/main.py", ABSOLUTE)]);
}

#[test]
fn a_class_that_is_loaded_by_its_name_is_built() {
    let main = java_class(
        "Main",
        "a + b + Class.forName(\"Plus\").getName().indexOf('P')",
    )
    .replace("x) {", "x) throws Exception {");
    assert_accepted(&[
        ("Main.java", &main),
        ("Plus.java", &java_class("Plus", "0")),
    ]);
}

#[test]
fn a_script_that_tries_out_the_program_does_not_take_its_place() {
    let main = "def add(a, b):\n    return a + b\nif __name__ == '__main__':\n    print(add(*map(int, input().split())))";
    assert_accepted(&[
        ("main.py", main),
        ("try_it.py", "import main\nprint(main.add(1, 1))"),
    ]);
}

#[test]
fn the_program_may_look_like_a_test_or_a_packages_own_file() {
    let main =
        "import tools\nline = input()\nassert line\nprint(tools.add(*map(int, line.split())))";
    assert_accepted(&[("test_numbers.py", main), ("tools.py", ADD_WITH_DEMO)]);
    assert_accepted(&[
        ("__init__.py", main),
        ("tools.py", "def add(a, b):\n    return a + b"),
    ]);
}

#[test]
fn files_that_import_each_other_are_one_program() {
    let app =
        "import adder\nSPACE = ' '\nif __name__ == '__main__':\n    print(adder.total(input()))";
    let adder = "import sys\nsys.setrecursionlimit(5000)\ndef total(line):\n    import app\n    return sum(map(int, line.split(app.SPACE)))";
    assert_accepted(&[("app.py", app), ("adder.py", adder)]);
}

#[test]
fn a_script_that_is_loaded_or_run_by_its_name_is_a_part() {
    let dynamic =
        "import importlib\nprint(importlib.import_module('tools').add(*map(int, input().split())))";
    assert_accepted(&[("app.py", dynamic), ("tools.py", ADD_WITH_DEMO)]);

    let parent = "import subprocess, sys\nsubprocess.run([sys.executable, 'worker.py', '--go'])";
    let worker = format!("import sys\nassert sys.argv[1] == '--go'\n{SUM_PY}");
    assert_accepted(&[("app.py", parent), ("worker.py", &worker)]);
}

#[test]
fn an_unused_file_of_constants_is_no_second_program() {
    assert_accepted(&[("app.py", SUM_PY), ("settings.py", "LIMIT = int(1e9)\n")]);
}

#[test]
fn of_classes_in_one_file_the_one_that_uses_the_others_starts() {
    let demo = "class Adder { static long add(long a, long b) { return a + b; }
        public static void main(String[] x) { System.out.println(30); } }\n";
    assert_accepted(&[(
        "work.java",
        &format!("{demo}{}", java_class("App", "Adder.add(a, b)")),
    )]);
}

#[test]
fn a_better_class_in_the_same_file_is_a_question() {
    let source = java_class("Main", "Math.abs(a + b)") + &java_class("Fixed", "a + b");
    let files = [("Main.java", source.as_str())];
    if !have_toolchains_for(&files) {
        return;
    }

    let judgement = judge_both_ways(&Course::with_sum(), &files);

    assert_contains(
        text_of(&judgement["message"]),
        "the class Fixed in Main.java (scores 100)",
    );
}

#[test]
fn a_csharp_helper_may_have_a_main_of_its_own() {
    let program = "namespace School; class Program { static void Main() {
        var words = Console.ReadLine().Split(); Console.WriteLine(Adder.Add(long.Parse(words[0]), long.Parse(words[1]))); } }";
    let adder = "namespace School; class Adder { public static long Add(long a, long b) => a + b;
        static void Main() { Console.WriteLine(30); } }";
    assert_accepted(&[("Program.cs", program), ("Adder.cs", adder)]);
}

#[test]
fn a_second_program_and_unit_tests_are_listed() {
    assert_accepted_after(
        &[
            "left out draft.c, a second program beside main.c",
            "left out test_add.c: unit tests are no part of the program",
        ],
        &[
            ("main.c", C_MAIN),
            ("add.c", C_ADD),
            ("draft.c", "int main(void) { return 0; }"),
            (
                "test_add.c",
                "#include <check.h>\nvoid check(void) { assert(0); }",
            ),
        ],
    );
}

#[test]
fn sources_in_a_folder_that_tools_also_fill_are_the_students() {
    let main = "const add = require('../lib/add');
        console.log(add(...require('fs').readFileSync(0, 'utf8').trim().split(' ').map(Number)));";
    assert_accepted(&[
        ("bin/cli.js", main),
        ("lib/add.js", "module.exports = (a, b) => a + b;"),
    ]);
    assert_accepted(&[("main.c", C_MAIN), ("obj/add.c", C_ADD)]);
}

#[test]
fn work_on_one_problem_may_use_the_work_on_another() {
    let course = Course::with_sum();
    course.test("twice", "1", "4\n", "8\n");
    let sum = "def add(a, b):\n    return a + b\nif __name__ == '__main__':\n    print(add(*map(int, input().split())))";
    hand_in(
        &course,
        &[
            ("sum.py", sum),
            (
                "twice.py",
                "from sum import add\nn = int(input())\nprint(add(n, n))",
            ),
        ],
    );

    let results = course.grade_as_json().exits(0).json();

    assert_eq!(
        scores_by_problem(&results, "ada"),
        serde_json::json!({"sum": 100, "twice": 100})
    );
}

#[test]
fn a_helper_is_found_by_what_it_defines_among_other_problems_files() {
    let course = Course::with_sum();
    course.test("echo", "1", "4\n", "4\n");
    hand_in(
        &course,
        &[
            ("sum.c", C_MAIN),
            ("maths.c", C_ADD),
            ("echo.py", "print(input())"),
        ],
    );

    assert_eq!(grade(&course)["score"], 100);
}

#[test]
fn an_assigned_file_keeps_its_helpers_wherever_they_lie() {
    let course = Course::with_sum();
    course.test("echo", "1", "4\n", "4\n");
    let main = "import sys\nsys.path.append('../shared')\nimport reading, tools\nprint(tools.add(*reading.numbers()))";
    let reading = "SPACE = open('space.txt').read()\ndef numbers():\n    return map(int, input().split(SPACE))";
    hand_in(
        &course,
        &[
            ("week/a.py", main),
            ("week/reading.py", reading),
            ("week/space.txt", " "),
            ("shared/tools.py", ADD_WITH_DEMO),
        ],
    );
    course.write(
        "overrides.toml",
        "[[assign]]\nstudent = 'ada'\nfile = 'week/a.py'\nproblem = 'sum'",
    );

    let results = course.grade_as_json().exits(0).json();

    assert_eq!(
        scores_by_problem(&results, "ada"),
        serde_json::json!({"sum": 100, "echo": 0})
    );
}
