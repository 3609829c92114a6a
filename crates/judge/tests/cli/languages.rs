//! Every language, from one file or several, and the settings that change them.

use std::process::Command;

use serde_json::Value;

use crate::support::{Course, Ran, SUM_C, SUM_PY, assert_verdict, have, have_toolchain_for, zip};

/// Asserts that a folder of these files, each a name and its text, solves `sum`.
#[track_caller]
fn assert_accepted(files: &[(&str, &str)]) {
    if !files.iter().all(|(name, _)| have_toolchain_for(name)) {
        return;
    }
    let course = Course::with_sum();
    for (name, text) in files {
        course.write(&format!("work/{name}"), text);
    }
    // The judge must not use a student's Makefile, so this one fails.
    course.write("work/Makefile", "all:\n\tfalse\n");

    course.judge(&["run", "sum", "work"]).exits(0);
}

const C_MAIN: &str = r#"#include <stdio.h>
#include "add.h"
int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", add(a, b)); }"#;
const C_HEADER: &str = "long add(long, long);";
const C_ADD: &str = "long add(long a, long b) { return a + b; }";

#[test]
fn c_links_several_files_and_leaves_out_a_second_main() {
    assert_accepted(&[
        ("main.c", C_MAIN),
        ("add.h", C_HEADER),
        ("add.c", C_ADD),
        ("old draft.c", "int main(void) {}"),
    ]);
}

#[test]
fn cpp_links_several_files_even_one_named_like_a_flag() {
    assert_accepted(&[
        ("src/-o x,y.CPP", C_MAIN),
        ("src/add.h", C_HEADER),
        ("src/add.cc", C_ADD),
    ]);
}

#[test]
fn cpp_takes_the_catch_all_header() {
    let source = "#include <bits/stdc++.h>
int main() { long a, b; std::cin >> a >> b; std::cout << a + b; }";
    assert_accepted(&[("a.cpp", source)]);
}

/// C++20 no longer lets a stream read into a `char *`.
#[test]
fn cpp_takes_code_for_an_older_standard() {
    let source = "#include <iostream>
#include <cstdlib>
int main() { char *a = new char[9]; long b; std::cin >> a >> b; std::cout << atol(a) + b; }";
    assert_accepted(&[("a.cpp", source)]);
}

#[test]
fn visual_studios_own_headers_are_not_needed() {
    let main = format!("#include \"stdafx.h\"\n{SUM_C}");

    assert_accepted(&[("main.c", &main)]);
    assert_accepted(&[
        ("main.cpp", &main),
        ("stdafx.h", "#include \"targetver.h\"\n#include <tchar.h>\n"),
        ("targetver.h", "#include <SDKDDKVer.h>\n"),
        ("stdafx.cpp", "#include \"stdafx.h\""),
    ]);
}

#[test]
fn a_cargo_project_is_built_without_its_build_script() {
    // The `if let` chain compiles only in the 2024 edition.
    let main = r#"mod add;
fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    if let n = add::all(&line) && true { println!("{n}"); }
}"#;
    let add = "pub fn all(line: &str) -> i64 {
    line.split(' ').map(|word| word.parse::<i64>().unwrap()).sum()
}";
    assert_accepted(&[
        ("src/main.rs", main),
        ("src/add.rs", add),
        ("build.rs", "fn main() { panic!() }"),
        ("target/x.rs", "fn main() {}"),
    ]);
}

#[test]
fn python_starts_in_the_file_that_nothing_imports() {
    let tools = "def read():\n    return map(int, input().split())";
    let main = "\
from tools import read
if __name__ == '__main__':
    print(sum(read()))
    exit()";
    assert_accepted(&[("tools.py", tools), ("homework (1).PY", main)]);
}

#[test]
fn python_is_read_in_the_encoding_that_it_declares() {
    let source = format!("# coding: cp1251\nassert ord('я') == 0x44f\n{SUM_PY}");
    let (encoded, _, _) = encoding_rs::WINDOWS_1251.encode(&source);

    assert_verdict(&Course::with_sum().submit("sum", "a.py", encoded), "AC");
}

#[test]
fn a_syntax_error_in_python_is_a_compile_error() {
    assert_verdict(&Course::with_sum().submit("sum", "a.py", "print(1"), "CE");
}

#[test]
fn java_may_use_any_class_and_package_name() {
    let main = "package a.b;
import util.Add;
public class Task {
    public static void main(String[] x) {
        var s = new java.util.Scanner(System.in);
        System.out.println(Add.of(s.nextLong(), s.nextLong()));
    }
}";
    let add = "package util; public class Add { public static long of(long a, long b) { return a + b; } }";
    assert_accepted(&[("Main-1.java", main), ("Add.java", add)]);
}

const CSHARP_MAIN: &str = "using System;
using System.Linq;
class StartUp {
    static void Main() {
        Console.WriteLine(Add.All(Console.ReadLine().Split().Select(long.Parse).ToArray()));
    }
}";
const CSHARP_ADD: &str = "using System.Linq;
static class Add { public static long All(long[] x) { return x.Sum(); } }";

#[test]
fn csharp_projects_build_with_the_sdk() {
    // Mono has no records, so only the SDK can build this.
    let add = format!("{CSHARP_ADD}\nrecord Pair(long A, long B);");
    assert_accepted(&[
        ("StartUp.cs", CSHARP_MAIN),
        ("Add.cs", &add),
        ("obj/Debug/Info.cs", "broken"),
        ("App.csproj", "<Project/>"),
    ]);
}

/// Returns nothing if Mono is not installed.
fn course_on_mono() -> Option<Course> {
    if !have("mcs") {
        return None;
    }
    let course = Course::with_sum();
    course.write("judge.toml", "languages.csharp.toolchain = 'mono'");
    Some(course)
}

#[test]
fn mono_builds_classic_csharp() {
    let Some(course) = course_on_mono() else {
        return;
    };
    course.write("work/A.cs", CSHARP_MAIN);
    course.write("work/Add.cs", CSHARP_ADD);

    course.judge(&["run", "sum", "work"]).exits(0);
}

#[test]
fn mono_blames_students_for_a_typo_but_not_for_newer_csharp() {
    let Some(course) = course_on_mono() else {
        return;
    };
    let typo = "class P { static void Main() { int x = 1 } }";
    course.write("new.cs", "Console.WriteLine(5);");

    assert_verdict(&course.submit("sum", "typo.cs", typo), "CE");
    let newer = course.judge(&["run", "sum", "new.cs"]);
    newer.exits(3).says("install the .NET SDK");
}

#[test]
fn mono_tells_a_local_function_from_an_indented_method() {
    let Some(course) = course_on_mono() else {
        return;
    };
    let with_body = |body: &str| {
        format!("class P\n{{\n  static void Main(string[] args)\n  {{\n    {body}\n  }}\n}}\n")
    };
    course.write(
        "local.cs",
        with_body("int Add(int a, int b) { return a + b; }"),
    );

    assert_verdict(
        &course.submit("sum", "typo.cs", with_body("int x = 1")),
        "CE",
    );
    let newer = course.judge(&["run", "sum", "local.cs"]);
    newer.exits(3).says("install the .NET SDK");
}

#[test]
fn a_crash_on_mono_names_the_exception() {
    let Some(course) = course_on_mono() else {
        return;
    };
    course.write(
        "crash.cs",
        "class P { static void Main() { int.Parse(\"x\"); } }",
    );

    let ran = course.judge(&["run", "sum", "crash.cs"]);

    ran.exits(1).says("crashed: FormatException");
}

#[test]
fn javascript_may_be_a_script() {
    let add = "module.exports = (a, b) => a + b;";
    let task = "const add = require('./add');
console.log(require('fs').readFileSync(0, 'utf8').trim().split(' ').reduce((a, b) => add(+a, +b)));";
    assert_accepted(&[("add.js", add), ("task.js", task)]);
}

#[test]
fn javascript_may_be_a_module() {
    let add = "export const add = (a, b) => a + b;";
    let task = "import { add } from './add.js';
import fs from 'fs';
console.log(fs.readFileSync(0, 'utf8').trim().split(' ').reduce((a, b) => add(+a, +b)));";
    assert_accepted(&[("add.js", add), ("task.js", task)]);
}

/// This is one test, so that an empty cache builds Go's standard library only once.
#[test]
fn go_builds_files_of_any_name_and_packages_of_its_own() {
    let main = r#"package main
import ("fmt"; "hw/calc")
func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(calc.Add(a, b)) }"#;
    let add = "package calc\nfunc Add(a, b int) int { return a + b }";
    // Go's own tools would build a file of this name on Windows alone.
    assert_accepted(&[
        ("sum_windows.go", main),
        ("calc/add.go", add),
        ("go.mod", "module hw\ngo 1.18\n"),
    ]);

    let without_a_module = r#"package main
import "fmt"
func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }"#;
    assert_accepted(&[("a.go", without_a_module)]);
}

#[test]
fn an_executable_is_a_submission() {
    let course = Course::with_sum();
    course.write("sum.c", SUM_C);
    let mut compiler = Command::new("cc");
    compiler.current_dir(course.path(""));
    Ran::of(compiler.args(["sum.c", "-o", "ready"])).exits(0);

    course.judge(&["run", "sum", "ready"]).exits(0);
}

#[test]
fn a_script_that_names_its_interpreter_is_a_submission() {
    let course = Course::with_sum();
    course.write("script", "#!/bin/sh\nread a b\necho $((a + b))\n");

    course.judge(&["run", "sum", "script"]).exits(0);
}

#[test]
fn a_zip_is_a_submission() {
    let course = Course::with_sum();
    let archive = zip(&[
        ("work/sum.py", SUM_PY.as_bytes()),
        ("__MACOSX/work/._sum.py", b"\0\x05"),
    ]);
    course.write("work.zip", archive);

    course.judge(&["run", "sum", "work.zip"]).exits(0);
}

#[test]
fn any_file_is_a_submission_once_its_language_is_named() {
    let course = Course::with_sum();
    course.write("sum.txt", SUM_PY);

    let ran = course.judge(&["run", "sum", "sum.txt", "--language", "python"]);

    ran.exits(0);
}

#[test]
fn the_course_can_change_a_languages_flags_and_time() {
    let course = Course::with_sum();
    let settings = "[languages.c]\nflags = ['-DPLUS=+']\ntime-factor = 2\nextra-time = '5ms'";
    course.write("judge.toml", settings);

    let judgement = course.submit("sum", "a.c", SUM_C.replace("a + b", "a PLUS b"));

    assert_verdict(&judgement, "AC");
    assert_eq!(judgement["limits"]["time_ms"], 2005);
}

#[test]
fn the_course_can_add_a_language() {
    let course = Course::with_sum();
    let settings = "[languages.shell]\nextensions = ['sh']\nrun = 'sh {main}'";
    course.write("judge.toml", settings);

    let judgement = course.submit("sum", "a.sh", "read a b; echo $((a + b))");

    assert_verdict(&judgement, "AC");
}

#[test]
fn a_missing_toolchain_is_not_the_students_fault() {
    let course = Course::with_sum();
    course.write("a.go", "package main\nfunc main() {}");
    let mut without_go = course.command();
    without_go.env("PATH", "/nonexistent");

    let ran = Ran::of(without_go.args(["run", "sum", "a.go"]));

    ran.exits(3).says("JE").says("install Go");
}

#[test]
fn a_broken_toolchain_is_not_the_students_fault() {
    let course = Course::with_sum();
    course.write("judge.toml", "languages.c.flags = '-lno-such-library'");

    let judgement = course.submit("sum", "a.c", SUM_C);

    assert_verdict(&judgement, "JE");
    assert_eq!(judgement.get("score"), Some(&Value::Null));
}
