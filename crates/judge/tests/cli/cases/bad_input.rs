//! Mistakes in a `cases.toml`, and the ways in which it may be saved.

use super::*;

#[test]
fn each_mistake_gets_its_file_its_line_and_a_remedy() {
    for (keys, line, words) in [
        ("stdot = 'a'", 5, "did you mean `stdout`"),
        ("stdin = 'a'\nmatches = '(a'", 6, "unclosed group"),
        ("matches = '(?=a)'", 5, "look-around"),
        (
            "files = { a = 'data.txt' }",
            5,
            "there is no file `data.txt`",
        ),
        (
            "output-files = { a = '../../../../judge.toml' }",
            5,
            "not in the problem's folder",
        ),
        ("files = { '../a' = 'cases.toml' }", 5, "no name for a file"),
        ("name = 'first'", 4, "there is already a test hidden/first"),
        ("name = 'a/b'", 5, "without a `/`"),
        ("waits = true\nexit_code = 1", 6, "has no exit code"),
        ("exit-code = 300", 5, "from 0 to 255"),
        ("weight = -1", 5, "expected a number from 0"),
        ("args = [0.5]", 5, "text in quotes"),
        ("args = [\"\\u0000\"]", 5, "zero byte"),
        ("contains = ['']", 5, "empty text"),
        ("compare = 'end-with'", 5, "did you mean `ends-with`"),
        ("run = 'ls'\nsame-folder = true", 6, "in the case before"),
        ("any-of = [{ stdin = 'a' }]", 5, "and nothing else"),
    ] {
        course_with(&format!("[[case]]\nname = 'first'\n\n[[case]]\n{keys}\n"))
            .judge(&["show", "tool"])
            .exits(2)
            .says(&format!("tests/hidden/cases.toml:{line}:"))
            .says(words)
            .says("help:");
    }
}

#[test]
fn a_missing_data_file_and_a_misnamed_file_of_cases_are_named() {
    let course = course_with("[[case]]\nstdout = 'a'\n");
    course.write("problems/tool/problem.toml", "\nfiles = ['word.txt']");
    course.write("problems/tool/words.txt", "");
    course
        .judge(&["show", "tool"])
        .exits(2)
        .says("problem.toml:2: there is no file `word.txt`")
        .says("did you mean `words.txt`");
    course.write("problems/tool/problem.toml", "");
    course.write(
        "problems/tool/tests/hidden/case.toml",
        "[[case]]\nstdout = 'b'\n",
    );
    course
        .judge(&["show", "tool"])
        .exits(2)
        .says("only from a file called cases.toml");
}

#[test]
fn it_reads_the_same_however_it_was_saved() {
    let text = "[[case]]\nargs = ['print(ascii(sys.stdin.read()))']\nstdin = \"\"\"\nя\nb\n\"\"\"\nstdout = \"'\\\\u044f\\\\nb\\\\n'\"\n";
    let windows = text.replace('\n', "\r\n");
    for (name, bytes) in [
        ("cases.toml", format!("\u{feff}{windows}").into_bytes()),
        ("Cases.toml.txt", utf16(&windows)),
    ] {
        let course = Course::empty();
        course.write(&format!("problems/tool/tests/{name}"), bytes);
        assert_verdict(&course.submit("tool", "main.py", EVALUATOR), "AC");
    }
}
