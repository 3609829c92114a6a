//! What is tried after a failure. Each repair follows one, is listed, and gives way to the teacher's flags.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::{
    C_ADD, C_MAIN, assert_accepted, assert_accepted_after, hand_in, have_toolchains_for,
    judge_both_ways, run, texts_of,
};
use crate::support::{
    Course, Ran, SUM_C, assert_contains, assert_lacks, assert_verdict, have, on_path, text_of,
};

const CPP_CONCEPT: &str = "#include <iostream>\nint main() { long concept, b; std::cin >> concept >> b; std::cout << concept + b; }";
const OLD_C: &str = "#include <stdio.h>\nmain() { int a, b; scanf(\"%d %d\", &a, &b);
    for (int once = 0; once < 1; once++) printf(\"%d\\n\", add(a, b)); }\nint add(int a, int b) { return a + b; }";

fn verdict_with(settings: &str, files: super::Files<'_>) -> serde_json::Value {
    let course = Course::with_sum();
    course.write("judge.toml", settings);
    hand_in(&course, files);
    run(&course)
}

/// Judges one C file with a `gcc` that is this shell script. `$GCC` in it is the real one, which it keeps
/// from answering `-v`, since the judge would then go round the script.
fn judge_with_gcc_script(script: &str, source: &str) -> serde_json::Value {
    let course = Course::with_sum();
    let tools = tempfile::tempdir().unwrap();
    let gcc = tools.path().join("gcc");
    let real = on_path("gcc").unwrap();
    fs::write(
        &gcc,
        format!(
            "#!/bin/sh\n[ \"$1\" = -v ] && exit\n{}\n",
            script.replace("$GCC", real.to_str().unwrap())
        ),
    )
    .unwrap();
    fs::set_permissions(&gcc, fs::Permissions::from_mode(0o755)).unwrap();
    fs::set_permissions(tools.path(), fs::Permissions::from_mode(0o755)).unwrap();
    course.write("a.c", source);
    let mut judge = course.command();
    judge.env("PATH", format!("{}:/usr/bin:/bin", tools.path().display()));
    Ran::of(judge.args(["run", "sum", "a.c", "--format=json"])).json()
}

#[test]
fn what_builds_as_it_is_gets_no_repair() {
    assert_accepted_after(&[], &[("main.c", C_MAIN), ("add.c", C_ADD)]);

    // Windows would take the first for the second.
    let main = format!(
        "#include \"string.h\"\n#include \"String.h\"\nint n = sizeof strlen(\"\");\n{C_MAIN}"
    );
    assert_accepted_after(&[], &[("main.c", &main), ("String.h", C_ADD)]);
}

#[test]
fn another_standard_is_listed() {
    assert_accepted_after(
        &["built with -std=gnu++17, since it did not build without"],
        &[("a.cpp", CPP_CONCEPT)],
    );

    let rust_2015 = "fn main() { let async = std::io::stdin().lines().next().unwrap().unwrap();
        println!(\"{}\", async.split(' ').map(|n| n.parse::<i64>().unwrap()).sum::<i64>()); }";
    assert_accepted_after(
        &["built with --edition=2015, since it did not build without"],
        &[("a.rs", rust_2015)],
    );
    let manifest = "[package]\nname = 'a'\nedition = '2015'";
    assert_accepted_after(&[], &[("src/main.rs", rust_2015), ("Cargo.toml", manifest)]);
}

#[test]
fn the_teachers_flags_are_never_overridden() {
    let globals = [
        ("main.c", format!("int total;\n{C_MAIN}")),
        ("add.c", format!("int total;\n{C_ADD}")),
    ];
    let globals = globals
        .each_ref()
        .map(|(path, text)| (*path, text.as_str()));
    assert_verdict(&verdict_with("", &globals), "AC");
    assert_verdict(
        &verdict_with("languages.c.flags = '-fno-common'", &globals),
        "CE",
    );
    assert_verdict(
        &verdict_with("languages.c.flags = '-Werror'", &[("a.c", OLD_C)]),
        "CE",
    );
    if have("g++") {
        let strict = "languages.cpp.flags = '-std=c++2a'";
        assert_verdict(&verdict_with(strict, &[("a.cpp", CPP_CONCEPT)]), "CE");
    }
}

#[test]
fn fallbacks_add_up_and_are_found_behind_many_warnings() {
    let warnings: String = (0..40)
        .map(|number| format!("#warning number {number}\n"))
        .collect();
    let main = format!("{warnings}#include \"lib\\Total.h\"\n{C_MAIN}");
    assert_accepted(&[
        ("main.c", &main),
        ("lib/total.h", "int total;"),
        ("lib/add.c", &format!("#include \"total.h\"\n{C_ADD}")),
        ("scratch.c", "this is no C"),
    ]);
}

#[test]
fn of_two_versions_of_a_helper_the_better_counts() {
    let wrong = C_ADD.replace('+', "-");
    for (first, second) in [(C_ADD, wrong.as_str()), (wrong.as_str(), C_ADD)] {
        assert_accepted(&[("main.c", C_MAIN), ("v1.c", first), ("v2.c", second)]);
    }
}

#[test]
fn a_file_that_defines_only_operators_survives_a_broken_scratch_file() {
    let main = "#include <iostream>\n#include \"number.h\"\nint main() { Number a, b; std::cin >> a.value >> b.value; std::cout << a + b; }";
    assert_accepted(&[
        ("main.cpp", main),
        (
            "number.h",
            "struct Number { long value; };\nlong operator+(Number, Number);",
        ),
        (
            "ops.cpp",
            "#include \"number.h\"\nlong operator+(Number a, Number b) { return a.value + b.value; }",
        ),
        ("notes.cpp", "this is no C++"),
    ]);
}

#[test]
fn cpp_that_lacks_a_return_does_as_well_as_without_optimisation() {
    let source = "#include <iostream>
        int show(long sum) { std::cout << sum; }
        int main() { long a, b; std::cin >> a >> b; show(a + b); }";
    if !have("g++") {
        return;
    }
    let course = Course::with_sum();
    course.write("a.cpp", source);
    // From version 13, GCC makes this crash without optimisation too.
    let mut plain = Command::new("sh");
    plain
        .current_dir(course.path(""))
        .args(["-c", "g++ a.cpp && echo 2 3 | ./a.out"]);
    let expected = if plain.output().unwrap().status.success() {
        "AC"
    } else {
        "RE"
    };

    assert_verdict(&course.submit("sum", "a.cpp", source), expected);
}

#[test]
fn old_c_builds_with_a_compiler_that_refuses_it() {
    let as_gcc_14 = r#"exec $GCC -Werror=implicit-int -Werror=implicit-function-declaration "$@""#;

    let judgement = judge_with_gcc_script(as_gcc_14, OLD_C);

    assert_verdict(&judgement, "AC");
    assert_contains(
        texts_of(&judgement["repairs"])[0],
        "-Wno-error=implicit-int",
    );
}

#[test]
fn an_own_header_in_angle_brackets_may_mean_to_replace_the_systems() {
    let main = C_MAIN.replace("long add(long, long);", "#include <math.h>");
    assert_accepted(&[
        ("main.c", &main),
        ("math.h", "#define add(a, b) ((a) + (b))"),
    ]);
}

#[test]
fn a_real_error_is_shown_and_not_what_a_repair_mends() {
    let source = format!(
        "#include \"stdafx.h\"\n{}",
        SUM_C.replace("a + b", "a + typo")
    );

    let judgement = verdict_with("", &[("a.c", &source)]);

    assert_verdict(&judgement, "CE");
    assert_contains(text_of(&judgement["compiler_messages"]), "typo");
    assert_lacks(text_of(&judgement["compiler_messages"]), "stdafx");
}

#[test]
fn a_students_text_never_decides_that_the_compiler_crashed() {
    for (file, source) in [
        ("a.c", "#error internal compiler error"),
        ("a.c", "#error Killed signal"),
        (
            "a.c",
            "_Static_assert(0, \"internal comp\" \"iler error\");",
        ),
        (
            "a.c",
            "#line 1 \"cc1: internal\\40compiler error: \"\nnonsense",
        ),
        ("a.c", "#include \"Killed signal terminated program\""),
        (
            "a.c",
            "__asm__(\".print \\\"cc1: internal\" \" compiler error\\\"; .err\");",
        ),
        ("a.py", "internal compiler error"),
        (
            "a.rs",
            "compile_error!(\"internal compiler error\"); fn main() {}",
        ),
        ("A.java", "x: internal compiler error"),
        (
            "a.go",
            "package main\nfunc main() { \"internal comp\" + \"iler error\" }",
        ),
    ] {
        if have_toolchains_for(&[(file, source)]) {
            assert_verdict(&verdict_with("", &[(file, source)]), "CE");
        }
    }
    if have("mcs") {
        let on_mono = "languages.csharp.toolchain = 'mono'";
        assert_verdict(
            &verdict_with(
                on_mono,
                &[("a.cs", "#error CS1644\nclass A { static void Main() {} }")],
            ),
            "CE",
        );
    }
}

#[test]
fn a_compiler_that_really_crashes_is_our_fault() {
    let crashing = r#"if grep -qs scanf ./*.c; then echo "a.c:2:1: internal compiler error: Segmentation fault"; exit 1; fi
exec $GCC "$@""#;

    let judgement = judge_with_gcc_script(crashing, SUM_C);

    assert_verdict(&judgement, "JE");
    assert_contains(text_of(&judgement["message"]), "the compiler itself failed");
}

/// This is one test, so that an empty cache builds Go's standard library only once.
#[test]
fn go_modules_are_built_as_go_would_unless_they_need_a_newer_go() {
    if !have("go") {
        return;
    }
    let main = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(add(a, b)) }";
    let add = "package main\nfunc add(a, b int) int { return a + b }";
    assert_accepted_after(
        &["left out cmd/sum/add_test.go: unit tests are no part of the program"],
        &[
            ("go.mod", "module hw\ngo 1.18\n"),
            ("cmd/sum/main.go", main),
            ("cmd/sum/add_linux.go", add),
            ("cmd/sum/add_windows.go", add),
            (
                "cmd/sum/add_test.go",
                "package main\nimport \"testing\"\nfunc TestAdd(t *testing.T) {}",
            ),
        ],
    );

    let future = verdict_with(
        "",
        &[
            ("go.mod", "module hw\ngo 1.999\n"),
            ("main.go", main),
            ("add.go", add),
        ],
    );
    assert_verdict(&future, "JE");
    assert_contains(text_of(&future["message"]), "asks for Go 1.999");
    let library = verdict_with("", &[("add.go", &add.replace("main", "adder"))]);
    assert_verdict(&library, "CE");
    let broken = verdict_with("", &[("go.mod", "module hw\ngo 1.18\n"), ("main.go", main)]);
    assert_verdict(&broken, "CE");
}

#[test]
fn a_rust_library_is_a_crate_of_its_own() {
    let main = "mod input;\nfn main() { println!(\"{}\", my_sum::total(&input::numbers())); }";
    let input = "pub fn numbers() -> Vec<i64> { my_sum::parse::all(&std::io::stdin().lines().next().unwrap().unwrap()) }";
    assert_accepted_after(
        &[],
        &[
            ("Cargo.toml", "[package]\nname = 'my-sum'\nedition = '2021'"),
            ("src/main.rs", main),
            ("src/input.rs", input),
            (
                "src/lib.rs",
                "pub mod parse;\ntype Number = i64;\npub fn total(all: &[Number]) -> Number { all.iter().sum() }",
            ),
            (
                "src/parse/mod.rs",
                "pub fn all(line: &str) -> Vec<crate::Number> { line.split(' ').map(|n| n.parse().unwrap()).collect() }",
            ),
        ],
    );
}

#[test]
fn javascript_runs_as_the_kind_of_module_that_its_code_needs() {
    let script = "console.log(require('fs').readFileSync(0, 'utf8').trim().split(' ').reduce((a, b) => +a + +b));";
    assert_accepted_after(
        &["ran it as CommonJS"],
        &[("a.js", script), ("package.json", r#"{"type": "module"}"#)],
    );

    let awaiting = "for await (const line of process.stdin) { console.log(String(line).split(' ').reduce((a, b) => +a + +b)); }";
    assert_accepted(&[("a.js", &format!("try {{ {awaiting} }} finally {{}}"))]);
}

#[test]
fn csharp_sorts_words_as_it_does_at_home() {
    let source =
        "Console.WriteLine(string.Join(\" \", Console.ReadLine().Split().OrderBy(word => word)));";
    if !have("dotnet") {
        return;
    }
    let course = Course::empty();
    course.test("sum", "1", "b C a\n", "a b C\n");

    let judgement = judge_both_ways(&course, &[("a.cs", source)]);

    assert_verdict(&judgement, "AC");
    assert_eq!(
        texts_of(&judgement["repairs"]),
        ["ran it with .NET's data on cultures"]
    );
}

#[test]
fn the_repair_of_void_main_needs_no_function_without_a_prototype() {
    // C23 has none. This flag makes an older compiler refuse them too.
    let settings = "languages.c.flags = '-std=gnu2x -Werror=strict-prototypes'";
    let source = r#"#include <stdio.h>
void main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b); }
"#;

    assert_verdict(&verdict_with(settings, &[("a.c", source)]), "AC");
}
