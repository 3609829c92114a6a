//! The files that a program is given, and those that it must write.

use super::*;

#[test]
fn written_files_are_compared_as_text_or_byte_for_byte() {
    let course = course_with(
        r#"case = [
{ name = "AC text", args = ["open('o', 'w').write('a,b\\nc\\n')"], output-files = { o = "data/1.out" } },
{ name = "AC renamed", args = ["open('t', 'x').write('a,b\\r\\nc'); os.rename('t', 'o')"], output-files = { o = "data/1.out" } },
{ name = "AC in folder", args = ["os.mkdir('d'); open('d/o', 'x').write('a,b\\nc')"], output-files = { "d/o" = "data/1.out" } },
{ name = "WA text", args = ["open('o', 'w').write('a,b\\nd\\n')"], output-files = { o = "data/1.out" } },
{ name = "WA handed in", args = ["pass"], output-files = { "my_out.csv" = "data/1.out" } },
{ name = "WA link", args = ["os.symlink('my_out.csv', 'o')"], output-files = { o = "data/1.out" } },
{ name = "AC binary", args = ["open('o', 'wb').write(b'\\0\\r\\n\\xff')"], output-files = { o = "data/1.bin" } },
{ name = "WA binary", args = ["open('o', 'wb').write(b'\\0\\n\\xff')"], output-files = { o = "data/1.bin" } },
{ name = "WA longer", args = ["open('o', 'wb').write(b'\\0\\r\\n\\xff\\n')"], output-files = { o = "data/1.bin" } },
{ name = "AC in place", args = ["open('o', 'a').write('c')"], files = { o = "data/1.in" }, output-files = { o = "data/1.out" } },
]"#,
    );
    course.write("problems/tool/tests/hidden/data/1.in", "a,b\n");
    course.write(
        "problems/tool/tests/hidden/data/1.out",
        utf16("a,b\r\nc\r\n"),
    );
    course.write("problems/tool/tests/hidden/data/1.bin", b"\0\r\n\xff");
    course.write("work/main.py", format!("{EVALUATOR}NAME = 'my_out.csv'\n"));
    course.write("work/my_out.csv", "a,b\nc\n");
    for level in LEVELS.into_iter().filter(|level| level_works(level)) {
        let judgement = run_at(&course, level, "work");
        assert_verdicts_as_named(&judgement);
        assert_message(
            &judgement,
            "WA text",
            r#"the file o is wrong: line 2, column 1: expected "c", got "d""#,
        );
        assert_message(&judgement, "WA handed in", "must write the file my_out.csv");
        assert_message(
            &judgement,
            "WA binary",
            "at byte offset 1: expected 0x0d, got 0x0a",
        );
        assert!(case(&judgement, "WA text")["evidence"]["diff"].is_object());
    }
}

#[test]
fn a_case_wins_over_the_problem_and_the_problem_over_the_student() {
    let course = course_with(
        r#"case = [
{ name = "AC changed", args = ["open('words.txt', 'w').write('spoilt')"], stdout = "" },
{ name = "AC problem", args = ["print(open('words.txt').read(), open('own.txt').read())"], stdout = "problem own" },
{ name = "AC case", args = ["print(open('words.txt').read())"], files = { "words.txt" = "../../other.txt" }, stdout = "case" },
{ name = "AC folder", args = ["print(open('db/deep/a.csv').read())"], files = { db = 'data\set' }, stdout = "a" },
{ name = "AC not another's", args = ["print(os.path.exists('db'))"], stdout = "False" },
]"#,
    );
    course.write("problems/tool/problem.toml", "files = ['words.txt']");
    course.write("problems/tool/words.txt", "problem");
    course.write("problems/tool/other.txt", "case");
    course.write("problems/tool/tests/hidden/data/set/deep/a.csv", "a");
    course.write(
        "work/src/main.py",
        format!("{EVALUATOR}NAMES = 'words.txt', 'own.txt'\n"),
    );
    course.write("work/src/words.txt", "student");
    course.write("work/src/own.txt", "own");
    for level in LEVELS.into_iter().filter(|level| level_works(level)) {
        assert_verdicts_as_named(&run_at(&course, level, "work"));
    }
    assert_eq!(course.read("problems/tool/words.txt"), "problem");
}

#[test]
fn the_course_can_give_every_pair_of_files_its_data() {
    let course = Course::empty();
    course.write("judge.toml", "[defaults]\nfiles = ['words.txt']");
    course.write("words.txt", "shared");
    course.test("tool", "1", "", "shared");
    assert_verdict(
        &course.submit("tool", "main.py", "print(open('words.txt').read())"),
        "AC",
    );
}

#[test]
fn a_regrade_runs_just_the_cases_that_have_changed() {
    let cases = |second: &str| {
        format!(
            "[[case]]\nargs = ['print(open(\"a\").read())']\nfiles = {{ a = 'a.txt' }}\nstdout = 'x'\n\
             [[case]]\nargs = ['print(1)']\n{second}\n"
        )
    };
    let course = course_with(&cases("stdout = '2'"));
    course.write("problems/tool/tests/hidden/a.txt", "x");
    course.write("class/ada/tool.py", EVALUATOR);
    let cached = || {
        let results = course.grade_as_json().json();
        let tests = items_of(&student(&results, "ada")["problems"]["tool"]["tests"]).to_vec();
        let cached = Vec::from_iter(tests.iter().map(|test| test["cached"] == true));
        (cached, tests[1]["hint"].clone())
    };
    assert_eq!(cached().0, [false, false]);
    course.write(
        "problems/tool/tests/hidden/cases.toml",
        cases("stdout = '2'\nhint = 'new'"),
    );
    assert_eq!(cached(), (vec![true, true], "new".into()));
    course.write(
        "problems/tool/tests/hidden/cases.toml",
        cases("stdout = '2'\nexit-code = 1"),
    );
    assert_eq!(cached().0, [true, false]);
    course.write("problems/tool/tests/hidden/a.txt", "y");
    assert_eq!(cached().0, [false, true]);
    course.write("problems/tool/problem.toml", "files = 'b.txt'");
    course.write("problems/tool/b.txt", "1");
    assert_eq!(cached().0, [false, false]);
    course.write("problems/tool/b.txt", "2");
    assert_eq!(cached().0, [false, false]);
}
