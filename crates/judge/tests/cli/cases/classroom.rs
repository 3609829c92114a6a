//! `judge import` of GitHub Classroom's two forms.

use serde_json::json;

use super::*;

const ECHO: &str = "import sys\nprint(' Got', repr(sys.stdin.read()), end='\\r\\n\\n')\n";

fn import(course: &Course, source: &str) -> Ran {
    course.judge(&["import", source, "--id", "tool"])
}

#[test]
fn the_json_form_keeps_its_rules_of_matching_and_its_points() {
    let run = "python main.py";
    let tests = json!({ "tests": [
        { "name": "AC exact", "run": run, "input": "a", "output": "\r\nGot 'a'", "comparison": "exact", "points": 1 },
        { "name": "WA exact", "run": run, "input": "a", "output": "Got", "comparison": "exact", "points": 2 },
        { "name": "AC inside a/word", "run": run, "input": "abc", "output": "b", "comparison": "included", "points": 4 },
        { "name": "AC fallback", "run": run, "output": "Go", "points": "8", "timeout": 2 },
        { "name": "AC regex", "run": run, "input": "{7}", "output": "^Got '{\\d}'$", "comparison": "regex", "points": null },
        { "name": "WA regex", "run": run, "output": "got", "comparison": "regex", "points": 16 },
        { "name": "AC builds", "setup": "sudo -H pip3 install x && cp main.py b.py", "run": "python b.py", "output": "", "comparison": "exact" },
        { "name": "AC builds", "setup": "", "run": "sh .github/check.sh" },
        { "name": "RE exit code", "run": "echo a; false", "output": "a", "points": 32 },
        { "name": "ahead", "run": run, "output": "(?=G)", "comparison": "regex", "points": 64 },
    ]});
    let course = Course::empty();
    course.write(
        "judge.toml",
        "[defaults]\nignore-case = true\nexit-code = 'any'",
    );
    course.write(
        "repository/.github/classroom/autograding.json",
        utf16(&format!("{tests:#}")),
    );
    course.write("repository/.github/check.sh", "test -f b.py");
    course.write("repository/tests/note.txt", "");
    import(&course, "repository")
        .exits(0)
        .says("`sudo -H pip3 install x` needs the network")
        .says("the test `ahead` does not count");
    assert_contains(
        &course.read("problems/tool/tests/sample/cases.toml"),
        "# name = \"ahead\"",
    );

    let judgement = course.submit("tool", "main.py", ECHO);
    assert_verdicts_as_named(&judgement);
    assert_eq!(
        (&judgement["score"], &judgement["max_score"]),
        (&json!(13), &json!(63))
    );
    assert!(number_of(&judgement["limits"]["time_ms"]) >= 120_000.0);
}

#[test]
fn the_workflow_form_trims_its_input_and_drops_fractions_of_points() {
    let course = Course::empty();
    course.write(
        "classroom.yml",
        "jobs:\n  grade:\n    steps:\n    - uses: actions/checkout@v4\n    - uses: actions/setup-python@v5\n\
         \x20   - run: cp main.py copy.py\n\
         \x20   - uses: classroom-resources/autograding-io-grader@v1\n      with:\n        test-name: AC io\n\
         \x20       command: python3 copy.py\n        input: |\n          5\n        expected-output: Got '5'\n\
         \x20       comparison-method: exact\n        max-score: 2.9\n\
         \x20   - uses: classroom-resources/autograding-command-grader@v1\n      with:\n        test-name: CE command\n\
         \x20       setup-command: 'false'\n        command: 'true'\n        max-score: '3'\n\
         \x20   - uses: classroom-resources/autograding-command-grader@v1\n      with:\n        test-name: gradle\n\
         \x20       command: ./gradlew test\n        max-score: 5\n",
    );
    import(&course, "classroom.yml")
        .exits(0)
        .says("actions/setup-python@v5 is left out")
        .says("`gradlew` downloads");
    let judgement = course.submit("tool", "main.py", ECHO);
    assert_verdicts_as_named(&judgement);
    assert_eq!(
        (&judgement["score"], &judgement["max_score"]),
        (&json!(2), &json!(5))
    );
}

#[test]
fn a_broken_file_gets_its_line_and_nothing_is_written() {
    let course = Course::empty();
    course.write("autograding.json", "{\"tests\": [\n{\"name\": \"a\"}]}");
    import(&course, "autograding.json")
        .exits(2)
        .says("autograding.json:2: missing field `run`");
    course.write("autograding.json", "{\"tests\": []}");
    import(&course, "autograding.json")
        .exits(2)
        .says("holds no tests");
    course.write(
        "w.yml",
        "jobs:\n  a:\n    steps:\n    - uses: x/autograding-io-grader@v1\n      with:\n        comparison-method: fuzzy\n",
    );
    import(&course, "w.yml").exits(2).says("w.yml:6:");
    assert!(!course.path("problems").exists());
}

#[test]
fn the_python_grader_becomes_a_suite() {
    if !have("pytest-3") {
        return;
    }
    let course = Course::empty();
    course.write(
        "repository/.github/workflows/classroom.yml",
        "jobs:\n  a:\n    steps:\n    - uses: x/autograding-python-grader@v1\n      with:\n        max-score: 8\n",
    );
    course.write(
        "repository/calc_test.py",
        "from calc import add\ndef test_one(): assert add(1, 1) == 2\ndef test_two(): assert add(2, 2) == 4\n",
    );
    import(&course, "repository")
        .exits(0)
        .says("put a solution in solutions/accepted/");
    course.write(
        "problems/tool/solutions/accepted/calc.py",
        "def add(a, b): return a + b",
    );
    let judgement = course.submit("tool", "calc.py", "def add(a, b): return a * b");
    assert_eq!(
        (&judgement["score"], &judgement["max_score"]),
        (&json!(4), &json!(8))
    );
}
