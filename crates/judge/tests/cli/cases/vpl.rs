//! `judge import` of VPL's `vpl_evaluate.cases`.

use super::*;

/// Runs its input as Python.
const INTERPRETER: &str = "import sys\nexec(sys.stdin.read().strip())\n";

fn imported(cases: &str) -> Course {
    let course = Course::empty();
    course.write("tool/vpl_evaluate.cases", cases.replace('\n', "\r\n"));
    course.judge(&["import", "tool"]).exits(0);
    course
}

#[test]
fn each_kind_of_output_is_matched_by_its_own_rule() {
    let course = imported(
        r#"
Case = AC numbers
Input = print('sum 3, mean 1.50001')
Output = 3 1.5
case = WA a whole number
input = print('3.0')
output = 3
case = AC last numbers
input = print('1 2 3')
output = * 2 3
case = AC text
input = print('So: X -5!', file=sys.stderr); exit(3)
output = x 5
case = WA text
input = print('x 5 more')
output = x 5
case = AC exact
input = print('a b')
output = "a b"
case = WA exact
input = print('a b\n')
output = "a b"
case = AC end
input = print('xa b')
output = *"a b"
case = WA pattern
input = print('Yes')
output = /^yes$/i
case = AC pattern
input = print('Yes')
output = /^yes$/im
case = AC second output
input = print('b')
output = a
output = b
case = AC code or output
expected exit code = 4
input = exit(4)
output = a
case = AC arguments
program arguments = a 'b c' "d'e"
input = print('|'.join(sys.argv[1:]))
output = "a|b c|d'e"
case = AC markers
output end = END
input = print('case = 1')
output = "case = 1"
END
"#,
    );
    let judgement = course.submit("tool", "main.py", INTERPRETER);
    assert_verdicts_as_named(&judgement);
    assert_outcome(&judgement, "WA", 7.14);
}

#[test]
fn reductions_are_taken_off_the_grade_down_to_zero() {
    let course = imported(
        "case = a\nfail message = Try 1\ngrade reduction = 80%\ninput = 1\noutput = 1\n\
         case = b\ngrade reduction = 1.5\ninput = 2\noutput = 2\n\
         case = c\ninput = 3\noutput = 3\n",
    );
    assert_outcome(
        &course.submit("tool", "main.py", "print(input())"),
        "AC",
        10.0,
    );
    assert_outcome(&course.submit("tool", "main.py", "print(1)"), "WA", 5.17);
    let judgement = course.submit("tool", "main.py", "print(2)");
    assert_outcome(&judgement, "WA", 0.0);
    assert_eq!(case(&judgement, "a")["hint"], "Try 1");
}

#[test]
fn each_variation_is_a_problem_and_odd_lines_are_named() {
    let course = Course::empty();
    course.write(
        "x.cases",
        "case = all\ntime limit = 2\noutput = 1\ncase = a\nvariation = A\noutput = 1\nfail message = late\n\
         case = b\nvariation = B\noutput = 1\ncase = none\nvariation = B\n",
    );
    course
        .judge(&["import", "x.cases", "--id", "tool"])
        .exits(0)
        .says("does not know them: 2")
        .says("as they do in VPL: 7")
        .says("the test `none` does not count");
    assert_eq!(
        test_verdicts(&course.submit("tool-a", "main.py", "print(1)")),
        ["AC", "WA"]
    );
    assert_eq!(
        test_verdicts(&course.submit("tool-b", "main.py", "print(1)")),
        ["AC", "AC"]
    );
}
