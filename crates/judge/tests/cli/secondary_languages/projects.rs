//! Programs of several files, and the habits that students bring to each language.

use super::{Files, SUM_SH, run};
use crate::support::{Course, assert_verdict, have_toolchain_for, student};

/// Both alone and in a class.
#[track_caller]
fn assert_accepted(files: Files<'_>) {
    if !files.iter().all(|(path, _)| have_toolchain_for(path)) {
        return;
    }
    let course = Course::with_sum();
    assert_verdict(&run(&course, files), "AC");
    let results = course.grade_as_json().json();
    assert_eq!(student(&results, "ada")["total"], 100, "{results}");
}

#[test]
fn typescript_needs_none_of_nodes_types() {
    let main = r#"import * as fs from "fs";
import type { Interface } from "node:readline";
import { add } from "./lib/add";
let unused: Interface | NodeJS.Timeout | Pair;
const name = fs.readFileSync("/dev/stdin", "utf8").trim().split(" ").map(Number);
const [a, b] = [...new Set(name)].sort((x, y) => x - y);
if (require.main === module) process.stdout.write(`${add(a, b)}\n`);"#;
    assert_accepted(&[
        ("src/task.ts", main),
        (
            "src/lib/add.ts",
            "export const add = (a: number, b: number) => a + b;",
        ),
        ("src/types.d.ts", "type Pair = [number, number];"),
        ("src/draft.ts", "let x: number = ;"),
        ("package.json", r#"{"type": "module"}"#),
        ("tsconfig.json", "{}"),
        ("jest.config.js", "module.exports = {};"),
    ]);
}

#[test]
fn typescript_may_await_at_the_top_and_import_by_any_ending() {
    let main = r#"import { createInterface } from "readline";
import { add } from "./add.ts";
import { parse } from "./parse";
for await (const line of createInterface({ input: process.stdin })) {
  const read = parse(line);
  console.log(read.ok ? add(read.numbers) : read.why);
}"#;
    let parse = r#"type Read = { ok: true; numbers: number[] } | { ok: false; why: string };
export const parse = (line: string): Read => ({ ok: true, numbers: line.split(" ").map(Number) });"#;
    let add = "export const add = (all: number[]) => all[0] + all[1];";
    assert_accepted(&[("main.ts", main), ("add.ts", add), ("parse.ts", parse)]);
}

#[test]
fn kotlin_may_have_packages_and_any_file_name() {
    let main = "package school.week1
import school.tools.add
fun main(args: Array<String>) { val (a, b) = readLine()!!.split(' ').map { it.toInt() }; println(add(a, b)) }";
    let tools =
        "package school.tools\nfun add(a: Int, b: Int) = a + b\nfun main() = println(add(1, 1))";
    assert_accepted(&[
        ("src/main/kotlin/1 task.kt", main),
        ("src/main/kotlin/Tools.kt", tools),
        ("build.gradle.kts", "plugins {}"),
    ]);
}

#[test]
fn haskell_may_have_modules_and_call_its_main_one_anything() {
    let main = "module Task (main) where
import qualified Tools.Add as A
main :: IO ()
main = getLine >>= print . A.total . map read . words";
    let add = "module Tools.Add where\ntotal :: [Int] -> Int\ntotal !all = sum all";
    assert_accepted(&[("app/Task.hs", main), ("src/Tools/Add.hs", add)]);
}

#[test]
fn ruby_may_require_its_own_files() {
    let main = "#!/usr/bin/env ruby\r\nrequire_relative '../lib/add'\r\nputs add(*gets.split.map(&:to_i)) if __FILE__ == $0\r\n";
    assert_accepted(&[
        ("bin/task.rb", main),
        ("lib/add.rb", "def add(a, b)\n  a + b\nend"),
        ("run.sh", "ruby bin/task.rb"),
    ]);
}

#[test]
fn php_may_include_its_own_files() {
    let main =
        "\u{feff}<?php require __DIR__ . '/add.php'; include 'read.inc'; echo add($a, $b) ?>\r\n";
    assert_accepted(&[
        ("task.php", main),
        ("add.php", "<?php function add($a, $b) { return $a + $b; }"),
        (
            "read.inc",
            "<?php [$a, $b] = fscanf(STDIN, '%d %d'); ctype_digit('1');",
        ),
    ]);
}

#[test]
fn r_may_source_its_own_files() {
    let main = "source('Add.R')\r\ncat(add(scan(file('stdin'), quiet = TRUE)))\r\n";
    assert_accepted(&[
        ("task.R", main),
        ("Add-1.R", "add <- function(all) sum(all)"),
    ]);
}

#[test]
fn bash_may_have_windows_lines_and_other_scripts() {
    let main = "#!/bin/bash\r\nsource ./add.sh\r\nread a b\r\nadd $a $b | \"$(dirname \"$0\")/show.sh\"\r\n";
    assert_accepted(&[
        ("task.sh", main),
        ("add.sh", "add() { echo $(($1 + $2)); }\r\n"),
        ("show.sh", "#!/bin/sh\r\ncat\r\n"),
        ("test.sh", "exit 1"),
    ]);
}

#[test]
fn a_scripts_first_line_still_counts() {
    assert_accepted(&[("a.sh", "#!/bin/sh\nread a b\necho \"$((a + b))\\n\"")]);
    let strict = format!("#!/bin/bash -e\nfalse\n{SUM_SH}");
    assert_verdict(&Course::with_sum().submit("sum", "a.sh", strict), "RE");
}

#[test]
fn scripts_get_their_arguments() {
    let course = Course::empty();
    let case = "[[case]]\nname = 'a'\nargs = ['two words', '-n']\nstdout = 'two words -n'";
    course.write("problems/echo/tests/cases.toml", case);
    for (file, source) in [
        ("a.rb", "puts ARGV.join(' ')"),
        ("a.php", "<?php echo $argv[1], ' ', $argv[2];"),
        ("my echo.R", "cat(commandArgs(trailingOnly = TRUE))"),
        ("a.sh", "echo \"$1\" \"$2\""),
    ] {
        if have_toolchain_for(file) {
            assert_verdict(&course.submit("echo", file, source), "AC");
        }
    }
}

#[test]
fn a_teachers_line_can_call_the_compilers() {
    if !have_toolchain_for("a.ts") {
        return;
    }
    let course = Course::empty();
    let case = "[[case]]\nname = 'a'\nsetup = 'tsc --version && bash build.sh'\nrun = 'cat built'\nstdout = '5'";
    course.write("problems/sum/tests/cases.toml", case);

    let judgement = run(
        &course,
        &[
            ("a.ts", ""),
            ("build.sh", "echo 5 >built"),
            ("clean.sh", "rm built"),
        ],
    );

    assert_verdict(&judgement, "AC");
    assert_eq!(judgement["language"], "typescript");
}

#[test]
fn pascal_may_have_units_and_use_crt() {
    let main = "program Task;\nuses Crt, mytools;\nvar a, b: Integer;
begin ClrScr; TextColor(Red); ReadLn(a, b); WriteLn(Add(a, b)); ReadKey; ReadLn end.";
    let tools = "unit MyTools;\ninterface\nfunction Add(a, b: Integer): Integer;
implementation\nfunction Add(a, b: Integer): Integer; begin Result := a + b end;\nend.";
    assert_accepted(&[("TASK.PAS", main), ("units/MyTools.pas", tools)]);
}

#[test]
fn pascal_may_come_from_delphi() {
    let project = "program Project1;\n{$APPTYPE CONSOLE}\n{$R *.res}\nuses System.SysUtils;\nvar a, b: Integer;
begin Readln(a, b); a := a * 10000; Writeln(IntToStr(a div 10000 + b)) end.";
    assert_accepted(&[("Project1.dpr", project)]);
}

#[test]
fn sql_runs_after_the_tests_input_and_in_its_format() {
    if !have_toolchain_for("a.sql") {
        return;
    }
    let course = Course::empty();
    let data = "CREATE TABLE t (name, n);\r\nINSERT INTO t VALUES ('a', 1), ('b', NULL);\r\n";
    course.test("sum", "1", data, "a|1\nb|\n");
    course.test(
        "sum",
        "2",
        format!("{data}.headers on\n"),
        "name|n\na|1\nb|\n",
    );
    let query = "\u{feff}-- it's all\r\nSELECT *\r\nFROM t ORDER BY name";

    let judgement = run(&course, &[("my query.sql", query), ("schema.sql", data)]);

    assert_verdict(&judgement, "AC");
}
