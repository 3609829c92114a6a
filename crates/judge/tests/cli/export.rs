//! `judge export`, with each result used as its recipient would use it.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use walkdir::WalkDir;

use crate::support::{Course, Ran, SUM_PY, have, judge_in, level_works, on_path, repository};

/// In place of PyPy, gccgo and Java 21, which problemtools expects.
const LANGUAGES: &str = "\
python3: {compile: 'python3 -m py_compile {files}', run: 'python3 \"{mainfile}\"'}
go: {compile: 'go build -o {binary} {files}'}
java: {compile: 'javac -encoding UTF-8 -sourcepath {path} -d {path} {files}'}
javascript: {compile: 'node -c {files}', run: 'node \"{mainfile}\"'}
";

fn files_in(folder: &Path) -> Vec<String> {
    let files = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().is_file());
    files
        .map(|entry| {
            entry
                .path()
                .strip_prefix(folder)
                .unwrap()
                .display()
                .to_string()
        })
        .collect()
}

#[test]
fn students_get_statements_and_samples_and_nothing_secret() {
    let course = Course::with_sum();
    course.write(
        "judge.toml",
        "# SECRET\n[defaults]\ntime-limit = 2\n[languages.c]\nflags = \"-DCOURSE\"\n",
    );
    course.write(
        "problems/sum/problem.toml",
        "reference = \"SECRET.py\"\n[groups.hidden]\npoints = 40\n",
    );
    course
        .write("problems/sum/SECRET.py", SUM_PY)
        .write("problems/sum/generator.py", "# SECRET\n");
    let checker = "# Not the generator.\nimport sys\nsys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)\n";
    course
        .write("problems/sum/checker.py", checker)
        .write("problems/sum/plan.png", "picture");
    let statement = "# Sum\n\n$a < 10^9$ $\\operatorname{<script>}$ [x](javascript:y) ![](plan.png)\n\n<script>z</script>\n";
    course.write("problems/sum/statement.md", statement);
    course
        .judge(&["export", "sum", "--as", "student", "--out", "out"])
        .exits(0)
        .says("the checker is included");

    let own = [
        "checker.py",
        "plan.png",
        "problem.toml",
        "statement.html",
        "statement.md",
        "tests/sample/1.in",
        "tests/sample/1.out",
    ];
    assert_eq!(files_in(&course.path("out/problems/sum")), own);
    for file in files_in(&course.path("out")) {
        let text = course.read(&format!("out/{file}"));
        assert!(
            !text.contains("SECRET") && !text.contains("hidden"),
            "{file}"
        );
    }
    let page = course.read("out/problems/sum/statement.html");
    assert!(
        ["<math", "2 3\n", "2 s of CPU", "data:image/png"]
            .iter()
            .all(|part| page.contains(part)),
        "{page}"
    );
    assert!(
        !page.contains("<script") && !page.contains("javascript:"),
        "{page}"
    );
    assert!(course.read("out/judge.toml").contains("-DCOURSE"));
    course
        .write("a.py", SUM_PY)
        .judge(&["-C", "out", "run", "sum", "../a.py"])
        .exits(0);

    course
        .judge(&["export", "--as", "student", "--out", "out"])
        .exits(2)
        .says("already exists");
    course.write("problems/sum/checker.py", "import generator\n");
    course
        .judge(&["export", "--as", "student", "--out", "new/out"])
        .exits(2)
        .says("students must not get");
    assert!(!course.path("new").exists());
}

/// Exports from the repository, and has the real tool check every package.
fn verify_with_problemtools(problems: &[&str], count: usize) {
    if !["verifyproblem", "g++", "javac", "mcs", "node", "go"]
        .into_iter()
        .all(have)
    {
        return;
    }
    let scratch = Course::empty();
    scratch.write("config/problemtools/languages.yaml", LANGUAGES);
    Ran::of(
        judge_in(&repository())
            .arg("export")
            .args(problems)
            .args(["--as", "icpc", "--out"])
            .arg(scratch.path("out")),
    )
    .exits(0);
    let packages: Vec<_> = fs::read_dir(scratch.path("out"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert_eq!(packages.len(), count);
    // Validators start thousands of times, so they get the tool's own Python and not a version manager's slow shim.
    let beside_tool = on_path("verifyproblem").unwrap().with_file_name("");
    let path = format!(
        "{}:{}",
        beside_tool.display(),
        std::env::var("PATH").unwrap()
    );
    let verify = |package: &Path| {
        let mut tool = Command::new("verifyproblem");
        tool.env("PATH", &path)
            .env("XDG_CONFIG_HOME", scratch.path("config"))
            .arg(package);
        Ran::of(tool.args(["-p", "data", "validators", "submissions"]))
            .exits(0)
            .says(" 0 errors");
    };
    std::thread::scope(|scope| {
        for half in packages.chunks(count.div_ceil(2)) {
            scope.spawn(move || half.iter().for_each(|package| verify(package)));
        }
    });
}

#[test]
fn problemtools_accepts_the_bundled_problems() {
    verify_with_problemtools(&[], 12);
}

#[test]
fn problemtools_accepts_checkers_and_interactors_of_both_conventions() {
    let examples = [
        "examples/checker-icpc",
        "examples/checker-testlib",
        "examples/interactor-icpc",
        "examples/interactor-testlib",
    ];
    verify_with_problemtools(&examples, 4);
}

#[test]
fn the_exported_validator_compares_as_the_judge_does() {
    let outputs = [
        "a 1\nb\n",
        "a 1 \r\nb\n\n",
        "a 1\r\nb",
        "a  1\nb\n",
        "\n a 1\nb\n",
        "a 1 b\n",
        "b\na 1\n",
        "A 1.05\nb\n",
    ];
    let rules = [
        "",
        "compare = 'exact-lines'",
        "compare = 'trimmed-lines'",
        "compare = 'line-tokens'",
        "compare = 'unordered-lines'",
        "tolerance = 0.1\nignore-case = true",
    ];
    for rule in rules {
        let course = Course::empty();
        for (index, output) in outputs.iter().enumerate() {
            course.test("echo", &format!("hidden/{index}"), output, "a 1\nb\n");
        }
        let echo = "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())\n";
        course.write(
            "problems/echo/problem.toml",
            format!("raw-tests = true\n{rule}\n"),
        );
        course.write("problems/echo/solutions/accepted/echo.py", echo);
        course
            .judge(&["export", "--as", "icpc", "--out", "out"])
            .exits(0);
        let judged = course.submit("echo", "echo.py", echo);
        for (index, output) in outputs.iter().enumerate() {
            let [input, answer] = ["in", "ans"]
                .map(|kind| course.path(&format!("out/echo/data/secret/{index}.{kind}")));
            let mut validator = Command::new("python3");
            validator.arg(course.path("out/echo/output_validators/adapter/run"));
            validator
                .stdin(File::open(&input).unwrap())
                .args([input, answer, course.path("")]);
            let expected = if judged["tests"][index]["verdict"] == "AC" {
                42
            } else {
                43
            };
            assert_eq!(Ran::of(&mut validator).code, expected, "{rule}: {output:?}");
        }
    }
}

fn autograde(root: &Course, files: &[(&str, &str)]) -> Value {
    let _ = fs::remove_dir_all(root.path("submission"));
    for (name, source) in files {
        root.write(&format!("submission/{name}"), source);
    }
    let mut script = Command::new(root.path("run_autograder"));
    let ran = Ran::of(
        script
            .env("JUDGE_ISOLATION", "landlock")
            .env("JUDGE_CACHE_DIR", root.path("cache")),
    );
    let results: Value = serde_json::from_str(&root.read("results/results.json")).unwrap();
    ran.exits(if results["score"].is_null() { 3 } else { 0 });
    if let Some(tests) = results["tests"].as_array() {
        let sum: f64 = tests
            .iter()
            .map(|test| test["score"].as_f64().unwrap())
            .sum();
        assert!(
            (sum - results["score"].as_f64().unwrap()).abs() < 1e-6,
            "{results:#}"
        );
    }
    results
}

#[test]
fn the_autograder_runs_as_gradescope_would_run_it() {
    if !level_works("landlock") {
        return;
    }
    let course = Course::with_sum();
    course.test("sum", "hidden/3", "987654 1\n", "987655\n");
    course
        .test("pair", "easy/1", "1 1\n", "2\n")
        .test("pair", "hard/1", "1 2\n", "3\n")
        .test("pair", "hard/2", "987654 2\n", "987656\n");
    course.write(
        "problems/pair/problem.toml",
        "[groups.easy]\npoints = 4\n[groups.hard]\npoints = 6\nscoring = 'all'\n",
    );
    course
        .test("broken", "1", "1 1\n", "2\n")
        .write("problems/broken/checker.py", "raise SystemExit(5)\n");
    course
        .judge(&["export", "--as", "gradescope", "--out", "grader.zip"])
        .exits(0);
    course
        .judge(&["export", "--as", "gradescope", "--out", "grader.zip"])
        .exits(2)
        .says("already exists");
    let root = Course::empty();
    zip::ZipArchive::new(File::open(course.path("grader.zip")).unwrap())
        .unwrap()
        .extract(root.path("source"))
        .unwrap();
    assert!(root.path("source/setup.sh").is_file());
    fs::copy(
        root.path("source/run_autograder"),
        root.path("run_autograder"),
    )
    .unwrap();

    let leaky = "import sys\na, b = map(int, input().split())\nprint(a, file=sys.stderr)\nprint(a if a in (2, 987654) else a + b)\n";
    let results = autograde(&root, &[("01.Sum.py", leaky), ("pair.py", leaky)]);
    assert_eq!(results["score"], 70.67, "{results:#}");
    assert!(!results.to_string().contains("98765"), "{results:#}");
    for test in results["tests"].as_array().unwrap() {
        let name = test["name"].as_str().unwrap();
        let is_public = name.contains("sample") || name == "broken";
        assert_eq!(
            test["visibility"],
            if is_public {
                "visible"
            } else {
                "after_published"
            },
            "{name}"
        );
        assert_eq!(
            test["output"].as_str().unwrap().contains("2 3"),
            name.contains("sample"),
            "{test}"
        );
    }
    let results = autograde(&root, &[("sum.c", "int main( {"), ("mystery.py", SUM_PY)]);
    assert_eq!(results["score"], 0);
    assert!(
        ["error", "mystery.py"]
            .iter()
            .all(|part| results["output"].as_str().unwrap().contains(part)),
        "{results:#}"
    );
    let results = autograde(&root, &[("sum.py", SUM_PY), ("broken.py", SUM_PY)]);
    assert!(
        results["score"].is_null() && results["tests"].is_null(),
        "{results:#}"
    );
}

#[test]
fn nothing_is_exported_among_the_courses_problems() {
    let course = Course::with_sum();
    std::os::unix::fs::symlink("problems", course.path("link")).unwrap();
    for (kind, out) in [
        ("student", "problems/handout"),
        ("student", "new/../link/h.zip"),
        ("gradescope", "problems/ag"),
    ] {
        course
            .judge(&["export", "--as", kind, "--out", out])
            .exits(2)
            .says("outside the problems folder");
    }
    assert_eq!(fs::read_dir(course.path("problems")).unwrap().count(), 1);
    course
        .judge(&[
            "export",
            "--as",
            "student",
            "--out",
            "problems/../problems-handout",
        ])
        .exits(0);
}

#[test]
fn a_zip_goes_where_it_was_asked_for_and_is_reported_as_one() {
    let course = Course::with_sum();
    let ran = course
        .judge(&["export", "--as", "gradescope", "--out", "week.1"])
        .exits(0);
    ran.says("Exported sum to week.1\n").says("upload week.1 ");
    assert!(fs::read(course.path("week.1")).unwrap().starts_with(b"PK"));
    let exported = course
        .judge(&[
            "export", "--as", "student", "--out", "h.zip", "--format", "json",
        ])
        .json();
    assert_eq!(exported["problems"][0]["zip"], "h.zip");
}
