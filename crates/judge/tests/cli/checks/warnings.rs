//! `[checks.warnings]`.

use super::*;

const SETTINGS: &str = "[checks.warnings]\npoints = 5\n";

#[test]
fn a_warning_costs_the_points_and_reaches_the_student() {
    let course = sum_with(SETTINGS);
    assert_outcome(&course.submit("sum", "a.c", sum_in_c_with("")), "AC", 100.0);
    let unused = sum_in_c_with("int spare;");
    assert_outcome(
        &course.submit("sum", "class/ada/sum (1).c", unused),
        "WA",
        95.0,
    );
    let feedback = feedback_for_ada(&course);
    assert_contains(&feedback, "the compiler gives 1 warning");
    assert_contains(&feedback, ".c:5:5: warning: unused variable");
}

#[test]
fn the_teachers_warnings_are_not_the_students() {
    let course = sum_with(SETTINGS);
    let noise: String = (0..40)
        .map(|number| format!("int spare{number}; "))
        .collect();
    let driver = sum_in_c_with(&format!("{noise} long add(long, long); a = add(a, 0);"));
    course.write("problems/sum/include/c/main.c", driver);
    let clean = "long add(long a, long b) { return a + b; }\n";
    assert_outcome(&course.submit("sum", "add.c", clean), "AC", 100.0);
    let careless = "long add(long a, long b) { return a; }\n";
    let judgement = course.submit("sum", "add.c", careless);
    assert_check_says(&judgement, "warnings", "WA", "unused parameter");
    assert_lacks(&check(&judgement, "warnings").to_string(), "spare");
}

#[test]
fn each_compiler_has_its_warnings_turned_on() {
    let programs = [
        (
            "a.cpp",
            "#include <cstdio>\nint main() { @ std::puts(\"5\"); }",
            "int spare;",
        ),
        ("a.rs", "fn main() { @ println!(\"5\"); }", "let spare = 1;"),
        (
            "a.hs",
            "main :: IO ()\nmain = @ print 5\n",
            "let spare = 'x' in",
        ),
        (
            "a.pas",
            "var x: Byte; begin @ x := 5; writeln(x) end.",
            "x := 300;",
        ),
        ("a.py", "@\nprint(5)", "len is 1"),
        (
            "Main.java",
            "public class Main { public static void main(String[] a) { @ System.out.println(5); } }",
            "java.util.List raw = null;",
        ),
        (
            "a.cs",
            "class A { static void Main() { @ System.Console.WriteLine(5); } }",
            "int spare;",
        ),
    ];
    let course = Course::empty();
    course.test("five", "1", "\n", "5\n");
    course.write("problems/five/problem.toml", SETTINGS);
    for (file, source, careless) in programs {
        if have_toolchain_for(file) {
            assert_outcome(
                &course.submit("five", file, source.replace('@', "")),
                "AC",
                100.0,
            );
            let judgement = course.submit("five", file, source.replace('@', careless));
            assert_check_says(&judgement, "warnings", "WA", file);
        }
    }
}
