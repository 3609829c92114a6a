//! What teachers and students are told of cases, and what the exports carry.

use super::*;

const HIDDEN: &str = r#"
[[case]]
name = "shift"
args = ["print('secret output')"]
files = { "k_1.txt" = "key.txt" }
stdout = "secret answer"
hint = "Capitals stay <b>capitals</b>"
weight = 3

[[case]]
name = "passes"
args = ["print(open('words.txt').read()); open('o', 'w').write('key')"]
contains = ["shared"]
output-files = { o = "key.txt" }
hint = "not needed"
"#;

const SAMPLE: &str = r#"
[[case]]
name = "usage"
args = ["print('USAGE'); exit(1)", "two words"]
files = ["open.txt"]
ignore-case = true
any-of = [{ contains = "usage" }, { matches = 'help' }]
exit-code = 1
"#;

fn course() -> Course {
    let course = course_with(HIDDEN);
    course.write("problems/tool/problem.toml", "files = ['words.txt']");
    course.write("problems/tool/words.txt", "shared");
    course.write("problems/tool/tests/hidden/key.txt", "key");
    course.write("problems/tool/tests/sample/cases.toml", SAMPLE);
    course.write("problems/tool/tests/sample/open.txt", "open data");
    course.write("class/ada/tool.py", EVALUATOR);
    course
}

#[test]
fn a_hint_reaches_a_student_who_sees_nothing_else_of_the_case() {
    let course = course();
    let results = course.grade_as_json().json();
    let judgement = &student(&results, "ada")["problems"]["tool"];
    assert_eq!(
        case(judgement, "shift")["hint"],
        "Capitals stay <b>capitals</b>"
    );
    let letter = course.read("results/feedback/ada.txt");
    assert_contains(&letter, "hint: Capitals stay <b>capitals</b>");
    assert_lacks(&letter, "secret");
    assert_lacks(&letter, "not needed");
    let page = course.read("results/report.html");
    assert_contains(&page, "Capitals stay");
    assert_lacks(&page, "<b>capitals");
    course
        .judge(&["run", "tool", "class/ada"])
        .says("arguments")
        .says("hint: Capitals");
}

#[test]
fn show_gives_all_of_a_sample() {
    course()
        .judge(&["show", "tool"])
        .says("'two words'")
        .says("open data")
        .says("words.txt, in the working folder")
        .says("exit code")
        .does_not_say("secret");
}

#[test]
fn students_get_the_sample_cases_and_the_data_files() {
    let course = course();
    course
        .judge(&["export", "--as=student", "--out=handout"])
        .exits(0);
    assert_eq!(course.read("handout/problems/tool/words.txt"), "shared");
    assert!(!course.path("handout/problems/tool/tests/hidden").exists());
    course
        .judge(&["-C", "handout", "run", "tool", "../class/ada"])
        .exits(0);
}

#[test]
fn a_copy_in_the_native_format_scores_the_same_and_keeps_the_hints() {
    let course = course();
    course.write(
        "problems/tool/problem.toml",
        "files = ['words.txt']\n[groups.hidden]\npoints = 10\nscoring = 'deduct'",
    );
    course
        .judge(&["import", "problems/tool", "--id", "copy"])
        .exits(0);
    for problem in ["tool", "copy"] {
        let judgement = course.submit(problem, "main.py", EVALUATOR);
        assert_eq!(test_verdicts(&judgement), ["AC", "WA", "AC"]);
        assert_outcome(&judgement, "WA", 7.0);
        assert_eq!(case(&judgement, "shift")["name"], "hidden/shift");
        assert!(case(&judgement, "shift")["hint"].is_string());
    }
}

#[test]
fn an_autograder_carries_the_cases_and_gives_their_hints() {
    let course = course();
    course
        .judge(&["export", "--as=gradescope", "--out=grader.zip"])
        .exits(0);
    let archive = std::fs::File::open(course.path("grader.zip")).unwrap();
    ::zip::ZipArchive::new(archive)
        .unwrap()
        .extract(course.path("grader"))
        .unwrap();
    course.write("root/submission/tool.py", EVALUATOR);
    course
        .judge(&["-C", "grader/course", "autograde", "../../root"])
        .exits(0);
    let results = course.read_json("root/results/results.json");
    assert_eq!(results["score"], 25);
    assert_contains(&results.to_string(), "Capitals stay");
    assert_lacks(&results.to_string(), "secret");
}

#[test]
fn an_icpc_package_takes_plain_cases_and_names_what_it_cannot_say() {
    let course =
        course_with("[[case]]\nname = 'one'\nstdin = \"1\\n\"\nstdout = \"2\\n\"\nargs = ['x']\n");
    course.test("tool", "sample/1", "0\n", "1\n");
    course.write(
        "problems/tool/solutions/accepted/add.py",
        "print(int(input()) + 1)",
    );
    let export = || course.judge(&["export", "--as=icpc", "--out=out"]);
    export()
        .exits(2)
        .says("cannot express `args` in the case hidden/one");
    course.write(
        "problems/tool/tests/hidden/cases.toml",
        "[[case]]\nname = 'one'\nstdin = \"1\\n\"\nstdout = \"2\\n\"\n",
    );
    course.write("problems/tool/problem.toml", "compare = 'ends-with'");
    export().exits(2).says("ends-with");
    course.write("problems/tool/problem.toml", "");
    export().exits(0);
    assert_eq!(course.read("out/tool/data/secret/one.ans"), "2\n");
}

#[test]
fn students_who_miss_the_same_text_share_a_mistake() {
    let course = course_with("[[case]]\nname = 'usage'\ncontains = ['Usage']\n");
    for (id, source) in [
        ("ada", "print('usage')"),
        ("bo", "print(\"usage\")"),
        ("cy", "print('Usage')"),
    ] {
        course.write(&format!("class/{id}/tool.py"), source);
    }
    course
        .judge(&["grade", "class"])
        .says("2 students print the same wrong output on hidden/usage");
}

#[test]
fn work_for_a_driver_counts_though_another_program_could_use_it() {
    let course = course_with("[[case]]\nstdout = '7'\n");
    course.write(
        "problems/tool/include/c/driver.c",
        "#include <stdio.h>\nint size(void);\nint main(void) { printf(\"%d\", size()); }\n",
    );
    course.test("other", "1", "", "");
    course.write("class/ada/tool/table.c", "int size(void) { return 7; }\n");
    course.write(
        "class/ada/other/other.c",
        "int size(void);\nint main(void) { return size() - 7; }\n",
    );
    course.write("class/bo/other.py", "");
    let results = course.judge(&["grade", "class", "--format=json"]).json();
    assert_eq!(
        student(&results, "ada")["problems"]["tool"]["verdict"],
        "AC"
    );
}
