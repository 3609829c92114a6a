//! `add-test`, `verify` and `stress` on a problem that has cases.

use super::*;

const REPEAT: &str = "import sys\nif not sys.argv[1].isdigit():\n    print('Usage')\n    sys.exit(2)\n\
    print(open(sys.argv[2]).read() * int(sys.argv[1]) if sys.argv[2:] else input() * int(sys.argv[1]))\n";

fn course_with_reference(cases: &str, reference: &str) -> Course {
    let course = course_with(cases);
    course.write("problems/tool/solutions/accepted/tool.py", reference);
    course
}

#[test]
fn add_test_writes_a_case_for_arguments_and_files() {
    let course = course_with_reference(
        "# Mine.\n[[case]]\nname = 1\nargs = ['2']\nstdin = \"a\\n\"\nstdout = 'aa'\n",
        REPEAT,
    );
    course.write("a.txt", "a\n").write("b.txt", "b");
    let add = |args: &[&str]| course.judge(&[&["add-test", "tool"], args].concat());
    add(&["--arg", "2", "--input", "a.txt"])
        .exits(1)
        .says("duplicate of the test hidden/1");
    add(&["--arg", "3", "--input", "a.txt"])
        .exits(0)
        .says("hidden/2");
    add(&["--arg", "-x"]).exits(0).says("exit code 2");
    add(&["--arg", "2", "--arg", "1.in", "--file", "1.in=b.txt"])
        .exits(0)
        .says("bb");
    add(&["--file", "../x=b.txt"])
        .exits(2)
        .says("no name for a file");
    assert!(
        course
            .read("problems/tool/tests/hidden/cases.toml")
            .starts_with("# Mine.")
    );
    assert_eq!(
        test_verdicts(&course.submit("tool", "main.py", REPEAT)),
        ["AC"; 4]
    );
    course.judge(&["verify"]).exits(0).does_not_say("duplicate");
}

#[test]
fn verify_finds_real_duplicates_and_cases_that_expect_nothing() {
    let course = course_with_reference(
        r#"case = [
{ name = "a", args = ["2"], stdin = "a\n", stdout = "aa" },
{ name = "b", args = ["2"], stdin = "a\n", stdout = "aa" },
{ name = "c", args = ["3"], stdin = "a\n" },
{ name = "d", args = ["3"], stdin = "", waits = true },
]"#,
        REPEAT,
    );
    course.write("problems/tool/validator.py", "assert input() == 'a'\n");
    let verification = course.judge(&["verify", "--format=json"]).exits(0).json();
    let warnings = verification["problems"][0]["warnings"].to_string();
    assert_contains(&warnings, "duplicate tests: hidden/b = hidden/a\"");
    assert_contains(&warnings, "any program that ends well passes hidden/c;");
}

#[test]
fn stress_borrows_arguments_and_leaves_the_references_prompt_out() {
    let program = |prompt: &str, number: &str| {
        format!("import sys\nn = int(input('{prompt}'))\nprint({number} * int(sys.argv[1]))\n")
    };
    let course = course_with_reference(
        "[[case]]\nargs = ['2']\nstdin = \"4\\n\"\nstdout = '8'\n",
        &program("Number: ", "n"),
    );
    course.write("problems/tool/problem.toml", "compare = 'ends-with'");
    course.write("problems/tool/generator.py", "print(-3)\n");
    course.write("right.py", program("n? ", "n"));
    course.write("wrong.py", program("n? ", "abs(n)"));
    course
        .judge(&["stress", "tool", "right.py", "--runs=2"])
        .exits(0);
    course
        .judge(&["stress", "tool", "wrong.py", "--runs=2", "--save"])
        .exits(1);
    assert_lacks(
        &course.read("problems/tool/tests/hidden/cases.toml"),
        "Number",
    );
    assert_eq!(
        test_verdicts(&course.submit("tool", "main.py", program("", "abs(n)"))),
        ["AC", "WA"]
    );
    course.judge(&["run", "tool", "right.py"]).exits(0);
}
