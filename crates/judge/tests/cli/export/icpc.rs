//! `export --as icpc`: packages that other judges accept, and that judge as we do.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, thread};

use crate::support::{Course, Ran, have, judge_in, on_path, repository, test_verdicts};

/// problemtools expects PyPy, gccgo and Java 21. These settings make it use the toolchains that we have.
const PROBLEMTOOLS_LANGUAGES: &str = r#"python3: {compile: 'python3 -m py_compile {files}', run: 'python3 "{mainfile}"'}
go: {compile: 'go build -o {binary} {files}'}
java: {compile: 'javac -encoding UTF-8 -sourcepath {path} -d {path} {files}'}
javascript: {compile: 'node -c {files}', run: 'node "{mainfile}"'}
"#;

/// The exit codes of an ICPC output validator.
const ACCEPTED: i32 = 42;
const REJECTED: i32 = 43;

fn have_problemtools_and_its_toolchains() -> bool {
    let programs = ["verifyproblem", "g++", "javac", "mcs", "node", "go"];
    programs.into_iter().all(have)
}

/// Exports the repository's problems into `out`, and returns each package's folder. No names means all.
fn export_from_repository(problems: &[&str], out: &Path) -> Vec<PathBuf> {
    let mut command = judge_in(&repository());
    command.arg("export").args(problems);
    command.args(["--as", "icpc", "--out"]).arg(out);
    Ran::of(&mut command).exits(0);

    let entries = fs::read_dir(out).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

/// A search path that starts with the Python of problemtools. Validators start thousands of times, and a
/// version manager's shim would make that slow.
fn search_path_for_problemtools() -> String {
    let tool = on_path("verifyproblem").unwrap();
    let tool_folder = tool.parent().unwrap().display();
    format!("{tool_folder}:{}", env::var("PATH").unwrap())
}

fn verify_one_after_another(packages: &[PathBuf]) {
    let config = Course::empty();
    config.write("problemtools/languages.yaml", PROBLEMTOOLS_LANGUAGES);
    for package in packages {
        let mut command = Command::new("verifyproblem");
        command.env("PATH", search_path_for_problemtools());
        command.env("XDG_CONFIG_HOME", config.path(""));
        command.arg(package);
        command.args(["-p", "data", "validators", "submissions"]);
        Ran::of(&mut command).exits(0).says(" 0 errors");
    }
}

/// The tool is slow, so two threads share the packages.
fn assert_problemtools_accepts(packages: &[PathBuf]) {
    let (first_half, second_half) = packages.split_at(packages.len() / 2);
    thread::scope(|scope| {
        scope.spawn(|| verify_one_after_another(first_half));
        verify_one_after_another(second_half);
    });
}

#[test]
fn problemtools_accepts_the_bundled_problems() {
    if !have_problemtools_and_its_toolchains() {
        return;
    }
    let scratch = Course::empty();

    let packages = export_from_repository(&[], &scratch.path("out"));

    assert_eq!(packages.len(), 12);
    assert_problemtools_accepts(&packages);
}

#[test]
fn problemtools_accepts_checkers_and_interactors_of_both_conventions() {
    if !have_problemtools_and_its_toolchains() {
        return;
    }
    let scratch = Course::empty();
    let examples = [
        "examples/checker-icpc",
        "examples/checker-testlib",
        "examples/interactor-icpc",
        "examples/interactor-testlib",
    ];

    let packages = export_from_repository(&examples, &scratch.path("out"));

    assert_eq!(packages.len(), examples.len());
    assert_problemtools_accepts(&packages);
}

const ECHO_PY: &str = "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())\n";
const ANSWER: &str = "a 1\nb\n";
/// The answer itself, and then near misses that some comparisons accept and others reject.
const OUTPUTS: [&str; 8] = [
    ANSWER,
    "a 1 \r\nb\n\n",
    "a 1\r\nb",
    "a  1\nb\n",
    "\n a 1\nb\n",
    "a 1 b\n",
    "b\na 1\n",
    "A 1.05\nb\n",
];

/// The problem `echo` has one of `OUTPUTS` as each test's input, so `ECHO_PY` prints each of them in turn.
fn echo_course(comparison: &str) -> Course {
    let course = Course::empty();
    for (number, output) in OUTPUTS.iter().enumerate() {
        course.test("echo", &format!("hidden/{number}"), output, ANSWER);
    }
    let settings = format!("raw-tests = true\n{comparison}\n");
    course.write("problems/echo/problem.toml", settings);
    course.write("problems/echo/solutions/accepted/echo.py", ECHO_PY);
    course
}

/// Runs the exported validator on one test, with the input as the program's output. Returns its exit code.
fn validate_echoed_input(course: &Course, test_number: usize) -> i32 {
    let input = course.path(&format!("out/echo/data/secret/{test_number}.in"));
    let answer = input.with_extension("ans");
    let feedback_folder = course.path("");
    let mut validator = Command::new("python3");
    validator.arg(course.path("out/echo/output_validators/adapter/run"));
    validator.stdin(File::open(&input).unwrap());
    validator.args([input, answer, feedback_folder]);
    Ran::of(&mut validator).code
}

#[test]
fn the_exported_validator_compares_as_the_judge_does() {
    let comparisons = [
        "",
        "compare = 'exact-lines'",
        "compare = 'trimmed-lines'",
        "compare = 'line-tokens'",
        "compare = 'unordered-lines'",
        "tolerance = 0.1\nignore-case = true",
    ];
    for comparison in comparisons {
        let course = echo_course(comparison);
        course
            .judge(&["export", "--as", "icpc", "--out", "out"])
            .exits(0);
        let judgement = course.submit("echo", "echo.py", ECHO_PY);
        let verdicts = test_verdicts(&judgement);

        for (number, output) in OUTPUTS.iter().enumerate() {
            let expected = match verdicts[number] {
                "AC" => ACCEPTED,
                _ => REJECTED,
            };
            let code = validate_echoed_input(&course, number);
            assert_eq!(code, expected, "{comparison}: {output:?}");
        }
    }
}
