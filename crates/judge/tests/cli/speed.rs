//! What is done for speed is really done, and changes nothing that a program can see.

use crate::grading::student;
use crate::support::{Course, have, level_works};

#[test]
fn every_run_may_use_every_core() {
    let course = Course::empty();
    let cores = rustix::thread::sched_getaffinity(None).unwrap().count();
    for number in 0..8 {
        course.test("cores", &number.to_string(), "", cores.to_string());
    }
    course.write(
        "cores.py",
        "import os\nprint(len(os.sched_getaffinity(0)))\n",
    );
    for level in ["namespaces", "landlock", "none"]
        .into_iter()
        .filter(|level| level_works(level))
    {
        course
            .judge(&["run", "cores", "cores.py", "--jobs=1", "--isolation", level])
            .exits(0);
    }
}

#[test]
fn java_runs_on_the_prepared_archive_and_cannot_change_it() {
    let source = r#"import java.nio.file.*;
        class Main { public static void main(String[] args) throws Exception {
            String line = Files.lines(Paths.get("/proc/self/maps")).filter(map -> map.endsWith("/runtime.jsa")).findFirst().get();
            try { Files.write(Paths.get(line.substring(line.indexOf('/'))).resolveSibling("options"), new byte[0]); }
            catch (java.io.IOException refused) { System.out.println("refused"); }
        } }"#;
    let course = Course::empty();
    course
        .test("archive", "1", "", "refused")
        .write("Main.java", source);
    for level in ["namespaces", "landlock"]
        .into_iter()
        .filter(|level| have("javac") && level_works(level))
    {
        course
            .judge(&["run", "archive", "Main.java", "--isolation", level])
            .exits(0);
    }
}

#[test]
fn one_source_is_built_once_even_without_the_cache() {
    let course = Course::with_sum();
    let stamped = r#"extensions = ["st"]
        compile = ["sh", "-c", "od -N8 /dev/urandom >stamp"]
        run = "cat {dir}/stamp""#;
    course.write("judge.toml", format!("[languages.stamped]\n{stamped}"));
    course
        .write("class/ada/sum.st", "same")
        .write("class/zed/Sum_final.st", "same");
    for number in 0..8 {
        course.write(
            &format!("class/between-{number}/sum.st"),
            number.to_string(),
        );
    }
    let results = course
        .judge(&["grade", "class", "--no-cache", "--jobs=1", "--format=json"])
        .exits(0)
        .json();
    let stamp = |id| {
        student(&results, id)["problems"]["sum"]["tests"][0]["output_hash"]
            .as_str()
            .unwrap()
    };
    assert_eq!(stamp("ada"), stamp("zed"));
    assert_ne!(stamp("ada"), stamp("between-0"));
}

/// Each of these takes hours if some search is repeated for every match, or for every pair of files.
#[test]
fn no_source_holds_up_the_class() {
    let course = Course::with_sum();
    course.write("judge.toml", "defaults.source-limit = '100 bytes'");
    let floods = [
        ("c", "int main() {}\n", "\\\""),
        ("c", "int main() {}\n", "'\\"),
        ("c", "int main() {}\n", "#include \"A.H\"\n"),
        ("js", "{", "await "),
        ("rs", "fn main() {}", "a::b "),
    ];
    for (number, (extension, start, piece)) in floods.into_iter().enumerate() {
        let source = start.to_owned() + &piece.repeat(1_000_000 / piece.len());
        course.write(
            &format!("class/flood-{number}/sum/main.{extension}"),
            source,
        );
        course.write(
            &format!(
                "class/flood-{number}/sum/{}",
                if extension == "rs" { "lib.rs" } else { "a.h" }
            ),
            "x",
        );
    }
    for number in 0..300 {
        course.write(
            &format!("class/chain/f{number}.py"),
            format!("import f{}\n{}", number + 1, "x = 1\n".repeat(200)),
        );
    }
    course.write("class/chain/sum.py", "import f0\n");
    course
        .judge(&["grade", "class"])
        .exits(0)
        .says("6 graded")
        .says("0 tests run");
}

#[test]
fn python_that_was_compiled_ahead_still_shows_its_source_and_obeys_flags() {
    let course = Course::with_sum();
    course.write(
        "sum.py",
        format!(
            "def check():\n    assert 1 > 2, 'never'\ncheck()\n{}",
            crate::support::SUM_PY
        ),
    );
    course
        .judge(&["run", "sum", "sum.py"])
        .exits(1)
        .says("File \"sum.py\", line 2")
        .says("assert 1 > 2");
    for settings in ["flags = '-O'", "flags = '-O'\ncompile = ''"] {
        course
            .write("judge.toml", format!("[languages.python]\n{settings}"))
            .judge(&["run", "sum", "sum.py"])
            .exits(0);
    }
    course
        .write("judge.toml", "languages.python.compile = ''")
        .judge(&["run", "sum", "sum.py"])
        .says("AssertionError");
}

#[test]
fn a_python_set_keeps_the_order_that_it_has_at_home() {
    let course = Course::empty();
    course.write(
        "sets.py",
        "def show():\n    print({64, 32, 0, 96, 8}, [n for n in {24, 16, 8}])\nshow()\n",
    );
    let at_home = std::process::Command::new("python3")
        .arg(course.path("sets.py"))
        .output()
        .unwrap()
        .stdout;
    course
        .test("sets", "1", "", at_home)
        .judge(&["run", "sets", "sets.py"])
        .exits(0);
}
