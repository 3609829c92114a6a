//! What a case may expect of the output and of the exit code.

use super::*;

fn judge_cases(cases: &str) -> Value {
    let judgement = course_with(cases).submit("tool", "main.py", EVALUATOR);
    assert_verdicts_as_named(&judgement);
    judgement
}

#[test]
fn arguments_and_input_arrive_exactly_as_written() {
    judge_cases(
        r#"case = [
{ name = "AC list", args = ["print(sys.argv[2:])", "a b", "", "$HOME", "-x", 13], stdout = "['a b', '', '$HOME', '-x', '13']" },
{ name = "AC line", args = "'print(sys.argv[2:])' one 'two words'", stdout = "['one', 'two words']" },
{ name = "AC no newline added", args = ["print(len(sys.stdin.read()))"], stdin = "abc", stdout = 3 },
{ name = "AC exact", args = ["print(end='a')"], stdout = "a", compare = "exact" },
{ name = "WA exact", args = ["print('a')"], stdout = "a", compare = "exact" },
{ name = "AC any case", args = ["print('ДА')"], stdout = "да", ignore_case = true },
{ name = "AC close", args = ["print(3.1416)"], stdout = "3.14", tolerance = "0.01" },
{ name = "WA not inherited", args = ["print(3.1416)"], stdout = "3.14" },
]"#,
    );
}

#[test]
fn texts_stand_alone_and_in_order() {
    let judgement = judge_cases(
        r#"case = [
{ name = "AC order", args = ["print('Sum: 4, then 10.')"], contains = ["4", "10"] },
{ name = "WA order", args = ["print('10 and 4')"], contains = ["4", "10"] },
{ name = "WA twice", args = ["print('4')"], contains = ["4", "4"] },
{ name = "WA longer", args = ["print('14 -4 0.4 4.5 4e1')"], contains = "4" },
{ name = "WA stream", args = ["print('Usage', file=sys.stderr)"], contains = ["Usage"] },
{ name = "AC merged", args = ["print('Usage', file=sys.stderr)"], contains = ["Usage"], merge-stderr = true },
{ name = "AC stderr", args = ["print('Usage', file=sys.stderr)"], stderr-contains = ["Usage"] },
{ name = "WA stderr", args = ["print('Usage')"], stderr-contains = ["Usage"] },
{ name = "AC absent", args = ["print('invalid')"], absent = ["valid"] },
{ name = "WA absent", args = ["print('Traceback', file=sys.stderr)"], absent = ["Traceback"] },
{ name = "WA all must hold", args = ["print('a')"], stdout = "a", contains = ["b"] },
]"#,
    );
    assert_message(
        &judgement,
        "WA order",
        r#"must contain "10" after "4", but has it only before"#,
    );
    assert_message(
        &judgement,
        "WA absent",
        r#"standard error must not contain "Traceback""#,
    );
    let evidence = &case(&judgement, "WA stream")["evidence"];
    assert_contains(text_of(&evidence["hint"]), "printed on standard error");
    let evidence = &case(&judgement, "WA longer")["evidence"];
    assert_eq!(evidence["output"]["lines"][0], "14 -4 0.4 4.5 4e1");
    assert_contains(text_of(&evidence["arguments"]["lines"][0]), "print(");
}

#[test]
fn patterns_are_searched_for_and_never_backtrack() {
    judge_cases(
        r#"case = [
{ name = "AC search", args = ["print('USAGE: x key')"], matches = '(?i)usage: .* key' },
{ name = "AC last newline", args = ["print(4)"], matches = '^4$' },
{ name = "WA last newline", args = ["print(4)"], matches = '^4$', compare = "exact" },
{ name = "AC any script", args = ["print('Сума 5')"], matches = '(?i)\bсума\b' },
{ name = "WA nested repeats", args = ["print('a' * 100000 + '!')"], matches = '^(a+)+$' },
]"#,
    );
}

#[test]
fn a_wrong_exit_code_is_a_wrong_answer_and_a_signal_never_passes() {
    let judgement = judge_cases(
        r#"case = [
{ name = "AC one", args = ["exit(1)"], exit-code = 1 },
{ name = "AC list", args = ["exit(2)"], exit-code = [1, 2] },
{ name = "AC nonzero", args = ["exit(7)"], exit-code = "nonzero" },
{ name = "WA zero", args = ["pass"], exit-code = 1 },
{ name = "WA other", args = ["exit(3)"], exit-code = 0 },
{ name = "RE unexpected", args = ["exit(3)"], stdout = "" },
{ name = "RE signal", args = ["os.abort()"], exit-code = "any" },
{ name = "RE exception", args = ["1 / 0"], exit-code = 1, contains = ["Usage"] },
]"#,
    );
    assert_message(
        &judgement,
        "WA zero",
        "ended with exit code 0, but must end with 1",
    );
    assert_message(&judgement, "RE exception", "ZeroDivisionError");
}

#[test]
fn one_alternative_is_enough() {
    let judgement = judge_cases(
        r#"case = [
{ name = "AC second", args = ["print('y')"], any-of = [{ stdout = "yes" }, { stdout = "y" }] },
{ name = "WA neither", args = ["print('n')"], any-of = [{ stdout = "yes" }, { exit-code = 1 }] },
{ name = "AC code", args = ["exit(1)"], any-of = [{ stdout = "yes" }, { exit-code = 1 }] },
{ name = "WA other code", args = ["print('yes'); exit(2)"], any-of = [{ stdout = "yes" }, { exit-code = 1 }] },
]"#,
    );
    assert_message(
        &judgement,
        "WA neither",
        r#"expected "yes", got "n"; or ended with exit code 0"#,
    );
}

#[test]
fn the_comparisons_of_a_part_of_the_output() {
    judge_cases(
        r#"case = [
{ name = "AC trimmed", args = ["print('\\n a\\r\\nb ')"], stdout = "a\nb", compare = "trimmed" },
{ name = "WA trimmed", args = ["print('a \\nb')"], stdout = "a\nb", compare = "trimmed" },
{ name = "AC substring", args = ["print('x14y')"], stdout = "4\n", compare = "substring" },
{ name = "WA substring", args = ["print('x15y')"], stdout = "4", compare = "substring" },
{ name = "AC numbers", args = ["print('sum=3, mean=1.50')"], stdout = "3 1.5", compare = "numbers" },
{ name = "WA numbers", args = ["print('3.0')"], stdout = "3", compare = "numbers" },
{ name = "WA more numbers", args = ["print('n 2: 3')"], stdout = "3", compare = "numbers" },
{ name = "AC last numbers", args = ["print('n 2: 3')"], stdout = "3", compare = "last-numbers" },
{ name = "AC last words", args = ["print('Well: it is, odd!')"], stdout = "is odd", compare = "last-words" },
{ name = "WA last words", args = ["print('is odd indeed')"], stdout = "is odd", compare = "last-words" },
]"#,
    );
}

#[test]
fn ends_with_lets_a_program_prompt_on_a_pair_of_files_too() {
    let course = Course::empty();
    course.write("problems/tool/problem.toml", "compare = 'ends-with'");
    course.test("tool", "hidden/1", "41\r\n", "4\r\n");
    let prompting = |answer: &str| {
        course.submit(
            "tool",
            "main.py",
            format!("input('Change owed: ')\nprint('{answer}')"),
        )
    };
    assert_outcome(&prompting("4"), "AC", 100.0);
    assert_verdict(&prompting("-4"), "WA");
    assert_message(
        &prompting("14"),
        "1",
        r#"expected "4" at the end of the output, got "Change owed: 14""#,
    );
}

#[test]
fn cases_keep_their_order_and_share_points_by_weight() {
    let course = course_with(
        "[[case]]\nname = 'z'\nargs = ['print(1)']\nstdout = '1'\nweight = 3\n\
         [[case]]\nname = 'a'\nargs = ['print(1)']\nstdout = '2'\nweight = 2\n",
    );
    let judgement = course.submit("tool", "main.py", EVALUATOR);
    assert_eq!(test_verdicts(&judgement), ["AC", "WA"]);
    assert_outcome(&judgement, "WA", 60.0);

    course.write(
        "problems/tool/problem.toml",
        "[groups.hidden]\npoints = 10\nscoring = 'deduct'",
    );
    assert_outcome(&course.submit("tool", "main.py", EVALUATOR), "WA", 8.0);
    assert_outcome(&course.submit("tool", "main.py", "def"), "CE", 0.0);
}

#[test]
fn a_checker_takes_the_place_of_the_comparison() {
    let course = course_with(
        r#"case = [
{ name = "AC longer", args = ["print('abc')"], stdin = "in", stdout = "ab" },
{ name = "WA other", args = ["print('b')"], stdin = "in", stdout = "ab" },
{ name = "AC not asked", args = ["exit(1)"], exit-code = 1 },
]"#,
    );
    course.write(
        "problems/tool/checker.py",
        "import sys\nassert open(sys.argv[1]).read() == 'in'\n\
         sys.exit(42 if sys.stdin.read().startswith(open(sys.argv[2]).read()) else 43)\n",
    );
    assert_verdicts_as_named(&course.submit("tool", "main.py", EVALUATOR));
}
