//! A program finds its own files where it left them.

use super::{assert_accepted, assert_accepted_after, hand_in, judge_both_ways, run, texts_of};
use crate::support::{
    Course, SUM_C, SUM_PY, assert_contains, assert_lacks, assert_verdict, have, level_works,
    student, zip,
};

/// Python that is right only if it can read a space from this path.
fn reading(path: &str) -> String {
    format!("print(sum(map(int, input().split(open({path}).read()[0]))))")
}

#[test]
fn helpers_and_data_stay_beside_a_main_file_whose_folder_has_a_comma() {
    let course = Course::with_sum();
    let helper = reading("'gaps, old/gap.txt'");
    hand_in(
        &course,
        &[
            ("words.txt", "unused"),
            ("Lab 1, final/main.py", "import helper\nhelper.solve()\n"),
            (
                "Lab 1, final/helper.py",
                &format!("def solve():\n    {helper}\n"),
            ),
            ("Lab 1, final/gaps, old/gap.txt", " "),
        ],
    );

    assert_verdict(&run(&course), "AC");
}

#[test]
fn data_is_found_from_the_programs_folder_and_from_each_above() {
    for path in [
        "'../data/gap.txt'",
        "'data/gap.txt'",
        "'project/data/gap.txt'",
    ] {
        assert_accepted(&[
            ("project/src/main.py", &reading(path)),
            ("project/data/gap.txt", " "),
            ("notes.txt", ""),
        ]);
    }
}

#[test]
fn a_path_from_the_projects_top_leads_to_the_file() {
    assert_accepted(&[
        ("src/main.py", &reading("'src/gap.txt'")),
        ("src/gap.txt", " "),
    ]);
    assert_accepted_after(
        &["ran it from its top folder"],
        &[
            ("src/main.py", &reading("'data/gap.txt'")),
            ("data/gap.txt", " "),
            ("src/data/__init__.py", ""),
        ],
    );
}

#[test]
fn a_compiled_program_may_go_up_from_where_its_ide_runs_it() {
    for (main, path) in [
        ("main.c", "../zero.txt"),
        ("src/main.c", "../zero.txt"),
        ("src/main.c", "../../../zero.txt"),
    ] {
        let source = SUM_C.replace(
            "a + b",
            &format!("a + b + fgetc(fopen(\"{path}\", \"r\")) - '0'"),
        );
        assert_accepted_after(&[], &[(main, &source), ("zero.txt", "0")]);
    }
}

#[test]
fn a_folder_to_write_in_is_there_though_nothing_in_it_is_kept() {
    let main = format!("open('logs/run.txt', 'w')\n{SUM_PY}");
    for placeholder in ["logs/.gitkeep", "logs/README.md"] {
        assert_accepted(&[("main.py", &main), (placeholder, "")]);
    }
}

#[test]
fn a_zip_that_the_program_opens_is_there() {
    let course = Course::with_sum();
    course.write("class/ada/data.zip", zip(&[("gap.txt", b" ")]));
    let main = format!("import zipfile\nzipfile.ZipFile('data.zip').read('gap.txt')\n{SUM_PY}");

    assert_verdict(&judge_both_ways(&course, &[("main.py", &main)]), "AC");
}

#[test]
fn what_lies_among_generated_files_is_found_if_the_program_asks_for_it() {
    assert_accepted(&[
        ("main.py", &reading("'gap.txt'")),
        ("bin/Debug/net8.0/gap.txt", " "),
    ]);
    for (module, path) in [
        ("env.lib.tools", "env/lib/tools.py"),
        ("bin.classes.tools", "bin/classes/tools.py"),
    ] {
        assert_accepted(&[
            ("main.py", &format!("import {module}\n{SUM_PY}")),
            (path, ""),
        ]);
    }
}

#[test]
fn no_name_keeps_a_file_from_the_program_that_asks_for_it() {
    for file in [
        ".gap",
        ".settings/gap.txt",
        "gap.md",
        "gap.png",
        "gap.gz",
        "bin/gap.dat",
        "vendor/gap.txt",
        "README",
        "gap.c",
    ] {
        assert_accepted(&[("main.py", &reading(&format!("'{file}'"))), (file, " ")]);
    }
    assert_accepted(&[("main.py", &reading("'g%dp.csv' % 4")), ("g4p.csv", " ")]);
    assert_accepted(&[("main.py", &reading("f'page{4}.md'")), ("page4.md", " ")]);
}

#[test]
fn data_gets_the_name_that_the_program_uses() {
    let main = reading("'gap.txt'");
    for file in ["Gap.TXT", "gap-1.txt", "gap (2).txt"] {
        let repair = format!("read {file} as gap.txt");
        assert_accepted_after(&[&repair], &[("main.py", &main), (file, " ")]);
    }
}

#[test]
fn large_data_is_there_too() {
    assert_accepted(&[
        ("main.py", &reading("'gaps.txt'")),
        ("gaps.txt", &" ".repeat(20 << 20)),
    ]);
}

#[test]
fn installed_packages_that_the_program_imports_come_along() {
    let main = "console.log(require('adder')(require('fs').readFileSync(0, 'utf8')));";
    assert_accepted(&[
        ("main.js", main),
        ("node_modules/adder/package.json", r#"{"main": "lib.js"}"#),
        (
            "node_modules/adder/lib.js",
            "module.exports = (line) => require('words')(line).reduce((a, b) => +a + +b);",
        ),
        (
            "node_modules/words/index.js",
            "module.exports = (line) => line.trim().split(' ');",
        ),
    ]);
}

#[test]
fn packages_that_are_too_many_to_hold_matter_only_to_a_program_that_then_crashes() {
    if !have("node") {
        return;
    }
    let course = Course::with_sum();
    let sum = "console.log(require('fs').readFileSync(0, 'utf8').trim().split(' ').reduce((a, b) => +a + +b));";
    course.write("class/ada/main.js", format!("require('needed');\n{sum}"));
    course.write("class/bo/main.js", format!("const word = 'needed';\n{sum}"));
    for id in ["ada", "bo"] {
        for number in 0..5001 {
            course.write(&format!("class/{id}/node_modules/large/{number}.js"), "");
        }
        course.write(&format!("class/{id}/node_modules/needed/index.js"), "");
    }

    let results = course.grade_as_json().exits(3).json();

    assert_contains(
        &student(&results, "ada")["problems"]["sum"]["reason"].to_string(),
        "node_modules/",
    );
    assert_eq!(student(&results, "bo")["total"], 100);
}

#[test]
fn compilers_find_data_too() {
    let rust = "fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();
        println!(\"{}\", line.split(include_str!(\"../gap.txt\")).map(|n| n.parse::<i64>().unwrap()).sum::<i64>()); }";
    assert_accepted(&[("src/main.rs", rust), ("gap.txt", " ")]);

    let java = "package school; public class Main { public static void main(String[] x) throws Exception {
        var in = new java.util.Scanner(System.in);
        System.out.println(in.nextLong() + in.nextLong() + Main.class.getResourceAsStream(\"/zero.txt\").read() - '0'); } }";
    assert_accepted(&[
        ("src/main/java/school/Main.java", java),
        ("src/main/resources/zero.txt", "0"),
    ]);
}

#[test]
fn a_program_may_change_its_files_and_each_test_gets_them_afresh() {
    let main = format!(
        "import os, pathlib
log = pathlib.Path(__file__).parent / 'logs' / 'runs.txt'
assert log.read_text() == 'first'
log.write_text('again')
pathlib.Path(__file__).with_name('new.txt').write_text('new')
os.remove('logs/runs.txt')
{SUM_PY}"
    );
    let course = Course::with_sum();
    hand_in(&course, &[("main.py", &main), ("logs/runs.txt", "first")]);
    for level in ["namespaces", "landlock"]
        .into_iter()
        .filter(|level| level_works(level))
    {
        let ran = course.judge(&[
            "run",
            "sum",
            "class/ada",
            "--format=json",
            "--isolation",
            level,
        ]);

        assert_verdict(&ran.json(), "AC");
    }
}

#[test]
fn the_teachers_files_win_and_the_output_file_starts_empty() {
    let course = Course::with_sum();
    course.write(
        "problems/sum/problem.toml",
        "input-file = 'in.txt'\noutput-file = 'out.txt'",
    );
    let main = "print(sum(map(int, open('in.txt').read().split())), file=open('out.txt', 'a'))";

    let judgement = judge_both_ways(
        &course,
        &[
            ("src/main.py", main),
            ("src/in.txt", "1 1"),
            ("src/out.txt", "2\n"),
            ("notes.txt", ""),
        ],
    );

    assert_verdict(&judgement, "AC");
    assert!(texts_of(&judgement["repairs"]).is_empty(), "{judgement}");
}

#[test]
fn an_old_input_file_does_not_spoil_a_program_that_reads_it_if_it_is_there() {
    let main = format!(
        "import os, sys\nif os.path.exists('input.txt'):\n    sys.stdin = open('input.txt')\n{SUM_PY}"
    );
    assert_accepted_after(
        &["left out input.txt: the program does better in an empty working folder"],
        &[("main.py", &main), ("input.txt", "1 1\n")],
    );
}

#[test]
fn a_traceback_names_the_students_files_and_none_of_our_folders() {
    let course = Course::with_sum();
    hand_in(
        &course,
        &[
            ("main.py", "import tools\nprint(tools.fail())"),
            ("tools.py", "def fail():\n    return 1 / 0"),
        ],
    );

    let stderr = run(&course)["tests"][0]["evidence"]["stderr"].to_string();

    assert_contains(&stderr, r#"File \"main.py\", line 2"#);
    assert_contains(&stderr, r#"File \"tools.py\", line 2"#);
    assert_lacks(&stderr, "/work");
}
