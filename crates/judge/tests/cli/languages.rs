//! Every language, from one file or several, and the settings that change them.

use crate::support::{Course, SUM_C, SUM_PY, have, have_toolchain_for, zip};

fn accepted(files: &[(&str, &str)]) {
    let course = Course::with_sum();
    if files.iter().all(|(name, _)| have_toolchain_for(name)) {
        for (name, text) in files {
            course.write(&format!("work/{name}"), text);
        }
        course
            .write("work/Makefile", "all:\n\tfalse\n")
            .judge(&["run", "sum", "work"])
            .exits(0);
    }
}

#[test]
fn c_and_cpp_link_several_files() {
    let main = "#include <stdio.h>\n#include \"add.h\"\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", add(a, b)); }";
    let (header, add) = (
        "long add(long, long);",
        "long add(long a, long b) { return a + b; }",
    );
    accepted(&[
        ("main.c", main),
        ("add.h", header),
        ("add.c", add),
        ("old draft.c", "int main(void) {}"),
    ]);
    accepted(&[
        ("src/-o x,y.CPP", main),
        ("src/add.h", header),
        ("src/add.cc", add),
    ]);
}

#[test]
fn cpp_takes_the_catch_all_header_and_older_code() {
    accepted(&[(
        "a.cpp",
        "#include <bits/stdc++.h>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b; }",
    )]);
    let old = "#include <iostream>\n#include <cstdlib>\nint main() { char *a = new char[9]; long b; std::cin >> a >> b; std::cout << atol(a) + b; }";
    accepted(&[("a.cpp", old)]);
}

#[test]
fn a_cargo_project_is_built_without_its_build_script() {
    let main = "mod add;\nfn main() { let line = std::io::stdin().lines().next().unwrap().unwrap(); if let n = add::all(&line) && true { println!(\"{n}\"); } }";
    let add = "pub fn all(line: &str) -> i64 { line.split(' ').map(|word| word.parse::<i64>().unwrap()).sum() }";
    accepted(&[
        ("src/main.rs", main),
        ("src/add.rs", add),
        ("build.rs", "fn main() { panic!() }"),
        ("target/x.rs", "fn main() {}"),
    ]);
}

#[test]
fn python_starts_in_the_file_that_nothing_imports() {
    let main =
        "from tools import read\nif __name__ == '__main__':\n    print(sum(read()))\n    exit()";
    accepted(&[
        (
            "tools.py",
            "def read():\n    return map(int, input().split())",
        ),
        ("homework (1).PY", main),
    ]);
    let declared = encoding_rs::WINDOWS_1251
        .encode("# coding: cp1251\nassert ord('я') == 0x44f\n")
        .0;
    assert_eq!(
        Course::with_sum().submit("sum", "a.py", [&declared, SUM_PY.as_bytes()].concat())["verdict"],
        "AC"
    );
    assert_eq!(
        Course::with_sum().submit("sum", "a.py", "print(1")["verdict"],
        "CE"
    );
}

#[test]
fn java_may_use_any_class_and_package_name() {
    let main = "package a.b;\nimport util.Add;\npublic class Task { public static void main(String[] x) { var s = new java.util.Scanner(System.in); System.out.println(Add.of(s.nextLong(), s.nextLong())); } }";
    accepted(&[
        ("Main-1.java", main),
        (
            "Add.java",
            "package util; public class Add { public static long of(long a, long b) { return a + b; } }",
        ),
    ]);
}

const CSHARP_MAIN: &str = "using System;\nusing System.Linq;\nclass StartUp { static void Main() { Console.WriteLine(Add.All(Console.ReadLine().Split().Select(long.Parse).ToArray())); } }";
const CSHARP_ADD: &str =
    "using System.Linq;\nstatic class Add { public static long All(long[] x) { return x.Sum(); } }";

#[test]
fn csharp_projects_build_with_the_sdk() {
    accepted(&[
        ("StartUp.cs", CSHARP_MAIN),
        ("Add.cs", CSHARP_ADD),
        ("obj/Debug/Info.cs", "broken"),
        ("App.csproj", "<Project/>"),
    ]);
}

#[test]
fn mono_builds_classic_csharp_and_does_not_blame_students_for_newer() {
    if have("mcs") {
        let course = Course::with_sum();
        course
            .write("judge.toml", "languages.csharp.toolchain = 'mono'")
            .write("work/A.cs", CSHARP_MAIN)
            .write("work/Add.cs", CSHARP_ADD);
        course.judge(&["run", "sum", "work"]).exits(0);
        course
            .write("new.cs", "Console.WriteLine(5);")
            .judge(&["run", "sum", "new.cs"])
            .exits(3)
            .says("install the .NET SDK");
        let typo = "class P { static void Main() { int x = 1 } }";
        assert_eq!(course.submit("sum", "typo.cs", typo)["verdict"], "CE");
        let crash = "class P { static void Main() { int.Parse(\"x\"); } }";
        course
            .write("crash.cs", crash)
            .judge(&["run", "sum", "crash.cs"])
            .exits(1)
            .says("crashed: FormatException");
    }
}

#[test]
fn javascript_may_be_a_script_or_a_module() {
    let sum = "readFileSync(0, 'utf8').trim().split(' ').reduce((a, b) => add(+a, +b))";
    accepted(&[
        ("add.js", "module.exports = (a, b) => a + b;"),
        (
            "task.js",
            &format!("const add = require('./add');\nconsole.log(require('fs').{sum});"),
        ),
    ]);
    accepted(&[
        ("add.js", "export const add = (a, b) => a + b;"),
        (
            "task.js",
            &format!(
                "import {{ add }} from './add.js';\nimport fs from 'fs';\nconsole.log(fs.{sum});"
            ),
        ),
    ]);
}

#[test]
fn go_builds_files_of_any_name_and_packages_of_its_own() {
    let main = "package main\nimport (\"fmt\"; \"hw/calc\")\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(calc.Add(a, b)) }";
    accepted(&[
        ("sum_windows.go", main),
        (
            "calc/add.go",
            "package calc\nfunc Add(a, b int) int { return a + b }",
        ),
        ("go.mod", "module hw\ngo 1.18\n"),
    ]);
    accepted(&[(
        "a.go",
        "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }",
    )]);
}

#[test]
fn executables_and_zips_are_submissions_too() {
    let course = Course::with_sum();
    course
        .write("sum.c", SUM_C)
        .write("script", "#!/bin/sh\nread a b\necho $((a + b))\n");
    assert!(
        std::process::Command::new("cc")
            .current_dir(course.path(""))
            .args(["sum.c", "-o", "ready"])
            .status()
            .unwrap()
            .success()
    );
    course.write(
        "work.zip",
        zip(&[
            ("work/sum.py", SUM_PY.as_bytes()),
            ("__MACOSX/work/._sum.py", b"\0\x05"),
        ]),
    );
    for submission in ["ready", "script", "work.zip"] {
        course.judge(&["run", "sum", submission]).exits(0);
    }
    course
        .write("sum.txt", SUM_PY)
        .judge(&["run", "sum", "sum.txt", "--language", "python"])
        .exits(0);
}

#[test]
fn two_programs_are_not_chosen_between() {
    let course = Course::with_sum();
    course
        .write("work/one.py", SUM_PY)
        .write("work/two.c", SUM_C);
    course
        .judge(&["run", "sum", "work"])
        .exits(2)
        .says("several programs: one.py and two.c");
}

#[test]
fn the_course_can_change_and_add_languages() {
    let course = Course::with_sum();
    let settings = "[languages.c]\nflags = ['-DPLUS=+']\ntime-factor = 2\nextra-time = '5ms'\n[languages.shell]\nextensions = ['sh']\nrun = 'sh {main}'";
    let result = course.write("judge.toml", settings).submit(
        "sum",
        "a.c",
        SUM_C.replace("a + b", "a PLUS b"),
    );
    assert_eq!(
        (&result["verdict"], &result["limits"]["time_ms"]),
        (&"AC".into(), &2005.into())
    );
    assert_eq!(
        course.submit("sum", "a.sh", "read a b; echo $((a + b))")["verdict"],
        "AC"
    );
}

#[test]
fn a_missing_or_broken_toolchain_is_not_the_students_fault() {
    let course = Course::with_sum();
    course
        .write("a.go", "package main\nfunc main() {}")
        .write("a.c", SUM_C);
    let mut without_go = course.command();
    crate::support::Ran::of(
        without_go
            .env("PATH", "/nonexistent")
            .args(["run", "sum", "a.go"]),
    )
    .exits(3)
    .says("JE")
    .says("install Go");
    let result = course
        .write("judge.toml", "languages.c.flags = '-lno-such-library'")
        .submit("sum", "a.c", SUM_C);
    assert_eq!(
        (&result["verdict"], &result["score"]),
        (&"JE".into(), &serde_json::Value::Null)
    );
}

#[test]
fn visual_studios_own_headers_are_not_needed() {
    let main = format!("#include \"stdafx.h\"\n{SUM_C}");
    accepted(&[("main.c", &main)]);
    let [header, version] = [
        "#include \"targetver.h\"\n#include <tchar.h>\n",
        "#include <SDKDDKVer.h>\n",
    ];
    accepted(&[
        ("main.cpp", &main),
        ("stdafx.h", header),
        ("targetver.h", version),
        ("stdafx.cpp", "#include \"stdafx.h\""),
    ]);
}
