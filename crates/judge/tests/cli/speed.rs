//! What is done for speed is really done, and changes nothing that a program can see.

use std::process::Command;

use serde_json::Value;

use crate::support::{
    Course, Ran, SUM_PY, assert_contains, have, level_works, report_left_out, student, text_of,
};

#[test]
fn every_run_may_use_every_core() {
    let cores = rustix::thread::sched_getaffinity(None).unwrap().count();
    if cores == 1 {
        report_left_out("a second core to prove anything");
    }
    let course = Course::empty();
    for number in 0..8 {
        course.test("cores", &number.to_string(), "", cores.to_string());
    }
    course.write(
        "cores.py",
        "import os\nprint(len(os.sched_getaffinity(0)))\n",
    );

    for level in ["namespaces", "landlock", "none"] {
        if level_works(level) {
            let ran = course.judge(&["run", "cores", "cores.py", "--jobs=1", "--isolation", level]);
            ran.exits(0);
        }
    }
}

#[test]
fn java_runs_on_the_prepared_archive_and_cannot_change_it() {
    if !have("javac") {
        return;
    }
    // The program crashes unless the archive is in its memory. It then tries to empty a file beside the archive.
    let source = r#"
        import java.nio.file.*;
        class Main {
            public static void main(String[] args) throws Exception {
                String mapping = Files.lines(Paths.get("/proc/self/maps"))
                    .filter(line -> line.endsWith("/runtime.jsa")).findFirst().get();
                Path archive = Paths.get(mapping.substring(mapping.indexOf('/')));
                try {
                    Files.write(archive.resolveSibling("options"), new byte[0]);
                } catch (java.io.IOException refused) {
                    System.out.println("refused");
                }
            }
        }"#;
    let course = Course::empty();
    course.test("archive", "1", "", "refused");
    course.write("Main.java", source);

    for level in ["namespaces", "landlock"] {
        if level_works(level) {
            let ran = course.judge(&["run", "archive", "Main.java", "--isolation", level]);
            ran.exits(0);
        }
    }
}

fn first_output_hash<'a>(results: &'a Value, id: &str) -> &'a str {
    text_of(&student(results, id)["problems"]["sum"]["tests"][0]["output_hash"])
}

#[test]
fn one_source_is_built_once_even_without_the_cache() {
    // Each build in this language draws a random stamp, which the program prints.
    let settings = r#"
        [languages.stamped]
        extensions = ["st"]
        compile = ["sh", "-c", "od -N8 /dev/urandom >stamp"]
        run = "cat {dir}/stamp""#;
    let course = Course::with_sum();
    course.write("judge.toml", settings);
    course.write("class/ada/sum.st", "same");
    course.write("class/zed/Sum_final.st", "same");
    for number in 0..8 {
        course.write(
            &format!("class/between-{number}/sum.st"),
            number.to_string(),
        );
    }

    let ran = course.judge(&["grade", "class", "--no-cache", "--jobs=1", "--format=json"]);

    let results = ran.exits(0).json();
    let adas_stamp = first_output_hash(&results, "ada");
    assert_eq!(adas_stamp, first_output_hash(&results, "zed"));
    assert_ne!(adas_stamp, first_output_hash(&results, "between-0"));
}

/// A source that goes on from `start` with a megabyte of `piece`.
fn flood(start: &str, piece: &str) -> String {
    start.to_owned() + &piece.repeat(1_000_000 / piece.len())
}

/// Writes a student's program of 300 modules, each of which imports the next.
fn write_chain_of_imports(course: &Course) {
    course.write("class/chain/sum.py", "import f0\n");
    for number in 0..300 {
        let module = format!("import f{}\n{}", number + 1, "x = 1\n".repeat(200));
        course.write(&format!("class/chain/f{number}.py"), module);
    }
}

/// Each of these takes hours if some search is repeated for every match, or for every pair of files.
#[test]
fn no_source_holds_up_the_class() {
    let course = Course::with_sum();
    // Every source is over this limit, so the judge only reads them.
    course.write("judge.toml", "defaults.source-limit = '100 bytes'");
    for (id, piece) in [
        ("quotes", "\\\""),
        ("apostrophes", "'\\"),
        ("includes", "#include \"A.H\"\n"),
    ] {
        course.write(
            &format!("class/{id}/sum/main.c"),
            flood("int main() {}\n", piece),
        );
        course.write(&format!("class/{id}/sum/a.h"), "x");
    }
    let mut students = 5;
    if have("node") {
        course.write("class/awaits/sum/main.js", flood("{", "await "));
        course.write("class/awaits/sum/a.h", "x");
        students += 1;
    }
    course.write("class/paths/sum/main.rs", flood("fn main() {}", "a::b "));
    course.write("class/paths/sum/lib.rs", "x");
    write_chain_of_imports(&course);

    let ran = course.judge(&["grade", "class"]);

    ran.exits(0)
        .says(&format!("{students} graded"))
        .says("\n0 tests run");
}

/// Judges a right program that first fails an `assert`, with these settings for Python.
fn run_failing_assert(python_settings: &str) -> Ran {
    let course = Course::with_sum();
    course.write(
        "judge.toml",
        format!("[languages.python]\n{python_settings}"),
    );
    let source = format!("def check():\n    assert 1 > 2, 'never'\ncheck()\n{SUM_PY}");
    course.write("sum.py", source);
    course.judge(&["run", "sum", "sum.py"])
}

#[test]
fn python_that_was_compiled_ahead_still_shows_its_source() {
    run_failing_assert("")
        .exits(1)
        .says("File \"sum.py\", line 2")
        .says("assert 1 > 2");
}

/// The flag `-O` makes Python skip every `assert`.
#[test]
fn python_obeys_flags_whether_or_not_it_is_compiled_ahead() {
    run_failing_assert("flags = '-O'").exits(0);
    run_failing_assert("flags = '-O'\ncompile = ''").exits(0);
    run_failing_assert("compile = ''")
        .exits(1)
        .says("AssertionError");
}

#[test]
fn a_python_set_keeps_the_order_that_it_has_at_home() {
    let course = Course::empty();
    let source = "def show():\n    print({64, 32, 0, 96, 8}, [n for n in {24, 16, 8}])\nshow()\n";
    course.write("sets.py", source);
    let at_home = Ran::of(Command::new("python3").arg(course.path("sets.py"))).exits(0);
    assert_contains(&at_home.stdout, "96");
    course.test("sets", "1", "", at_home.stdout);

    course.judge(&["run", "sets", "sets.py"]).exits(0);
}
