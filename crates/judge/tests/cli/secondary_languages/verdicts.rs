//! Each verdict in each language. One program does what its input says, so that it is built only once.

use super::notebook;
use crate::support::{
    Course, assert_contains, assert_verdict, have_toolchain_for, level_works, test_verdicts,
    text_of,
};

/// Its input is a number. It crashes on 1, counts for minutes on 2, fills 400 MB on 3, and otherwise prints the double.
struct Sample<'a> {
    file: &'a str,
    source: &'a str,
    /// A part of the message about its crash.
    crash: &'a str,
    /// Has an error of syntax.
    broken: &'a str,
}

impl Sample<'_> {
    fn course(&self) -> Course {
        let course = Course::empty();
        course.write(
            "problems/double/problem.toml",
            "time-limit = '500ms'\nmemory-limit = 24",
        );
        for (name, number, answer) in [
            ("a", 21, 42),
            ("b", 5, 11),
            ("c", 1, 2),
            ("d", 2, 4),
            ("e", 3, 6),
        ] {
            let mut input = format!("{number}\n");
            if self.file.ends_with(".sql") {
                input = format!("CREATE TABLE t (n);\nINSERT INTO t VALUES ({number});\n");
            }
            course.test("double", name, input, format!("{answer}\n"));
        }
        course
    }

    fn assert_gets_each_verdict(&self) {
        if !have_toolchain_for(self.file) {
            return;
        }
        let course = self.course();
        course.write(self.file, self.source);
        for level in ["namespaces", "landlock"] {
            if !level_works(level) {
                continue;
            }
            let args = [
                "run",
                "double",
                self.file,
                "--format=json",
                "--isolation",
                level,
            ];
            let judgement = course.judge(&args).json();
            let verdicts = test_verdicts(&judgement);
            assert_eq!(verdicts, ["AC", "WA", "RE", "TLE", "MLE"], "{judgement}");
            assert_contains(text_of(&judgement["tests"][2]["message"]), self.crash);
        }
        let judgement = course.submit("double", self.file, self.broken);
        assert_verdict(&judgement, "CE");
        assert_contains(text_of(&judgement["compiler_messages"]), "1");
    }
}

#[test]
fn typescript() {
    Sample {
        file: "a.ts",
        source: r#"const n: number = Number(require("fs").readFileSync(0, "utf8"));
const kept: number[][] = [];
if (n === 1) throw new RangeError("one");
if (n === 2) for (let i = 0; i < 1e11; i++);
if (n === 3) for (let i = 0; i < 500; i++) kept.push(new Array(1e5).fill(i));
console.log(n * 2);"#,
        crash: "RangeError: one",
        broken: "const n: number = 'one'; console.log(process.argv, n);",
    }
    .assert_gets_each_verdict();
}

#[test]
fn kotlin() {
    Sample {
        file: "two-fold.kt",
        source: r#"fun main() {
    val n = readln().toInt()
    require(n != 1) { "one" }
    var x = 1L
    if (n == 2) for (i in 1..100_000_000_000) x = x * 31 + i
    if (n == 3) x += List(400) { ByteArray(1_000_000) }.size
    println(if (x == 0L) 0 else n * 2)
}"#,
        crash: "IllegalArgumentException: one",
        broken: "fun main() { println(1 }",
    }
    .assert_gets_each_verdict();
}

#[test]
fn haskell() {
    Sample {
        file: "a.hs",
        source: r#"main = readLn >>= print . answer
answer :: Integer -> Integer
answer 1 = error "one"
answer 2 = count 0
answer 3 = let kept = [1 .. 10000000] in sum kept + last kept
answer n = n * 2
count i = if i > 100000000000 then i else count (i + 1)"#,
        crash: "crashed: one",
        broken: "main = print (1",
    }
    .assert_gets_each_verdict();
}

#[test]
fn ruby() {
    Sample {
        file: "a.rb",
        source: r#"n = gets.to_i
1 / 0 if n == 1
3_000_000_000.times {} if n == 2
kept = Array.new(400) { "x" * 1_000_000 } if n == 3
puts n * 2"#,
        crash: "divided by 0 (ZeroDivisionError)",
        broken: "puts(1",
    }
    .assert_gets_each_verdict();
}

#[test]
fn php() {
    Sample {
        file: "a.php",
        source: r#"<?php
$n = (int) fgets(STDIN);
if ($n == 1) intdiv(1, 0);
if ($n == 2) for ($i = 0; $i < 1e10; $i++);
if ($n == 3) for ($i = 0; $i < 400; $i++) $kept[] = str_repeat("x", 1000000);
echo $n * 2, $undefined, "\n";"#,
        crash: "DivisionByZeroError: Division by zero",
        broken: "<?php echo (1;",
    }
    .assert_gets_each_verdict();
}

#[test]
fn r() {
    Sample {
        file: "a.R",
        source: r#"n <- as.integer(readLines("stdin"))
if (n == 1) stop("one")
if (n == 2) for (i in 1:100000) for (j in 1:100000) {}
if (n == 3) kept <- lapply(1:50, function(i) rep(i + 0.5, 1e6))
cat(n * 2, "\n")"#,
        crash: "crashed: one",
        broken: "cat(1))",
    }
    .assert_gets_each_verdict();
}

#[test]
fn bash() {
    Sample {
        file: "a.sh",
        source: r#"read n
if ((n == 1)); then no-such-command || exit; fi
if ((n == 2)); then while ((SECONDS < 100)); do :; done; fi
if ((n == 3)); then printf -v x %1000000s; for i in {1..400}; do kept[i]=$x; done; fi
echo $((n * 2))"#,
        crash: "no-such-command: command not found",
        broken: "if true; then fi",
    }
    .assert_gets_each_verdict();
}

#[test]
fn pascal() {
    Sample {
        file: "a.pas",
        source: r#"var n: longint; i: int64; p: pointer;
begin
  readln(n);
  i := 0;
  if n = 1 then writeln(5 div (n - 1));
  if n = 2 then while i < 100000000000 do inc(i);
  if n = 3 then while i < 400 do begin getmem(p, 1000000); fillchar(p^, 1000000, 1); inc(i) end;
  writeln(n * 2)
end."#,
        crash: "Runtime error 200",
        broken: "begin writeln(1 end.",
    }
    .assert_gets_each_verdict();
}

#[test]
fn sql() {
    Sample {
        file: "a.sql",
        source: r#"SELECT json('{') FROM t WHERE n = 1;
WITH RECURSIVE c(i) AS (SELECT n FROM t WHERE n = 2 UNION ALL SELECT i + 1 FROM c WHERE i < 1e9)
SELECT i FROM c WHERE i < 0;
CREATE TABLE kept AS
WITH RECURSIVE c(i) AS (SELECT n FROM t WHERE n = 3 UNION ALL SELECT i + 1 FROM c WHERE i < 400)
SELECT zeroblob(1000000) FROM c;
SELECT n * 2 FROM t"#,
        crash: "malformed JSON",
        broken: "SELECT n FROM t WHERE;",
    }
    .assert_gets_each_verdict();
}

#[test]
fn jupyter() {
    let cells = [
        "n = int(input())\nif n == 1: 1 / 0",
        "if n == 2:\n    for i in range(10**10): pass",
        "if n == 3: kept = b'x' * 400_000_000\nprint(n * 2)",
    ];
    Sample {
        file: "a.ipynb",
        source: &notebook(&cells),
        crash: "ZeroDivisionError",
        broken: &notebook(&["print(1"]),
    }
    .assert_gets_each_verdict();
}
