//! `stress`, on one submission and on a class.

use std::fs;

use serde_json::{Value, json};

use crate::authoring::{GENERATOR, REFERENCE, WRONG_REFERENCE, assert_no_test_was_added, starter};
use crate::support::{Course, Ran, items_of, judge_in, repository, text_of};

/// Stresses the starter's problem, and asks for JSON.
fn stress(course: &Course, arguments: &[&str]) -> Ran {
    let mut command = course.command();
    command.args(["stress", "sum", "--format=json"]);
    Ran::of(command.args(arguments))
}

fn number_on_first_line(text: &Value) -> u32 {
    let first_line = text_of(text).lines().next().unwrap();
    first_line.parse().unwrap()
}

/// A program for the starter's problem that adds up only a Python slice of the numbers.
fn sum_of_slice(slice: &str) -> String {
    format!("input()\nx = list(map(int, input().split()))\nprint(sum(x[{slice}]))")
}

#[test]
fn greedy_knights_fail_on_a_small_board() {
    let greedy = "problems/knight-game/solutions/partial/greedy.c";
    let mut command = judge_in(&repository());
    command.args(["stress", "knight-game", greedy, "--format=json", "--seed=7"]);

    let report = Ran::of(&mut command).exits(1).json();

    assert_eq!(report["found"], true, "{report}");
    let board_size = number_on_first_line(&report["input"]);
    assert!(board_size <= 5, "{report}");
    let knights_removed = number_on_first_line(&report["actual"]);
    let fewest_needed = number_on_first_line(&report["expected"]);
    assert!(knights_removed > fewest_needed, "{report}");
}

#[test]
fn a_failing_input_is_shrunk_repeatable_and_saved() {
    let course = starter();
    course.write("long.py", sum_of_slice(":5"));

    let serial = stress(&course, &["long.py", "--runs=20", "--jobs=1"]).exits(1);
    let parallel = stress(&course, &["long.py", "--runs=20", "--jobs=4", "--save"]).exits(1);

    let input = &serial.json()["input"];
    assert!(
        input == "6\n0 0 0 0 0 1\n" || input == "6\n0 0 0 0 0 -1\n",
        "{input}"
    );
    assert_eq!(parallel.json()["input"], *input);
    assert_eq!(course.read("problems/sum/tests/hidden/4.in"), *input);
}

#[test]
fn nothing_is_found_in_a_correct_program() {
    let course = starter();

    let report = stress(&course, &["class/ada-example", "--runs=5"])
        .exits(0)
        .json();

    assert_eq!(report["found"], false);
    assert_eq!(report["runs"], 5);
}

#[test]
fn a_class_gets_the_fewest_tests_that_catch_everyone() {
    let course = starter();
    course.write("class/di/sum.py", sum_of_slice(":5"));
    course.write("class/eli/sum.py", sum_of_slice("-7:"));

    let report = stress(&course, &["class", "--runs=15", "--save"])
        .exits(1)
        .json();

    assert_eq!(report["stressed"], json!(["ada-example", "di", "eli"]));
    let counterexamples = items_of(&report["counterexamples"]);
    assert_eq!(counterexamples.len(), 1);
    assert_eq!(counterexamples[0]["catches"], json!(["di", "eli"]));
    let grades = course.judge(&["grade", "class"]).exits(0).stdout;
    assert_eq!(grades.matches("AC 100").count(), 1, "{grades}");
}

#[test]
fn several_counterexamples_are_saved_under_one_name() {
    let course = Course::empty();
    course.test("sum", "hidden/1", "0\n", "0\n");
    course.write(GENERATOR, "import sys\nprint(int(sys.argv[1]) % 2 + 1)");
    course.write(REFERENCE, "print(input())");
    course.write(
        "class/di/sum.py",
        "n = input()\nprint(0 if n == '1' else n)",
    );
    course.write(
        "class/eli/sum.py",
        "n = input()\nprint(0 if n == '2' else n)",
    );

    stress(&course, &["class", "--runs=4", "--save", "--name=edge"]).exits(1);

    let mut inputs =
        ["edge", "edge-2"].map(|name| course.read(&format!("problems/sum/tests/hidden/{name}.in")));
    inputs.sort();
    assert_eq!(inputs, ["1\n", "2\n"]);
}

#[test]
fn a_class_that_is_too_large_for_one_submission_gets_a_hint() {
    let course = starter();
    course.write("judge.toml", "[archives]\nmax-entries = 5");
    for number in 0..10 {
        course.write(&format!("large/student-{number}/sum.py"), "print(0)");
    }

    course
        .judge(&["stress", "sum", "large"])
        .exits(2)
        .says("add --class");
}

#[test]
fn nobody_is_blamed_for_an_invalid_input() {
    let course = starter();
    course.write(GENERATOR, r"print('1\n-1 -1')");

    course
        .judge(&["stress", "sum", "class/bo-sample"])
        .exits(2)
        .says("correct the generator");
}

#[test]
fn nobody_is_blamed_for_a_wrong_reference() {
    let course = starter();
    course.write(REFERENCE, WRONG_REFERENCE);
    let command_lines: [&[&str]; 3] = [
        &["stress", "sum", "class/ada-example"],
        &["stress", "sum", "class/ada-example", "--save"],
        &["stress", "sum", "class", "--save"],
    ];

    for arguments in command_lines {
        course
            .judge(arguments)
            .exits(3)
            .says("gets WA on the test hidden/2");
    }

    assert_no_test_was_added(&course);
}

#[test]
fn a_scratch_file_that_does_not_compile_is_left_out() {
    let sum_of_first_five = r#"#include <stdio.h>
int main(void) {
    long n, x, total = 0;
    if (scanf("%ld", &n) != 1) return 1;
    for (int i = 0; i < n && i < 5 && scanf("%ld", &x) == 1; i++) total += x;
    printf("%ld\n", total);
}"#;
    let course = starter();
    course.write("class/di/sum/sum.c", sum_of_first_five);
    course.write("class/di/sum/scratch.c", "int unfinished( {");
    // Without a validator nothing is shrunk. That saves time, and shrinking is not the point here.
    fs::remove_file(course.path("problems/sum/validator.py")).unwrap();

    let alone = stress(&course, &["class/di/sum", "--runs=15"])
        .exits(1)
        .json();
    let in_class = stress(&course, &["class", "--runs=15"]).exits(1).json();

    assert_eq!(alone["counterexamples"][0]["result"]["verdict"], "WA");
    assert_eq!(in_class["counterexamples"][0]["catches"], json!(["di"]));
}

#[test]
fn an_input_that_is_not_utf8_is_saved_byte_for_byte() {
    let course = Course::empty();
    course.write("problems/sum/problem.toml", "raw-tests = true");
    course.write(GENERATOR, r"open(1, 'wb').write(b'caf\xe9\n')");
    course.write(REFERENCE, "print(len(open(0, 'rb').read()))");
    course.write("problems/sum/validator.py", "pass");
    course.write("decodes.py", "print(len(open(0, 'rb').read().decode()))");

    let ran = stress(&course, &["decodes.py", "--runs=1", "--save"]).exits(1);

    assert_eq!(ran.says("so it is not shrunk").json()["expected"], "5\n");
    let saved = fs::read(course.path("problems/sum/tests/hidden/1.in")).unwrap();
    assert_eq!(saved, b"caf\xe9\n");
    let judgement = course.judge(&["run", "sum", "decodes.py", "--format=json"]);
    assert_eq!(judgement.json()["verdict"], "RE");
}

#[test]
fn an_ending_that_the_generator_never_makes_is_found_by_varying() {
    let course = Course::empty();
    course.write("problems/sum/problem.toml", "");
    let walk = "moves = input()\nprint('trapped' if 'x' in moves[SLICE] else 'free')";
    course.write(REFERENCE, walk.replace("SLICE", ":"));
    course.write("misses_last.py", walk.replace("SLICE", ":-1"));
    course.write(
        GENERATOR,
        "import sys\nprint('ax' if sys.argv[1] == '3' else 'a', 'b', sep='')",
    );
    course.write("problems/sum/validator.py", "assert input().isalpha()");

    let report = stress(&course, &["misses_last.py", "--runs=40"])
        .exits(1)
        .json();

    assert_eq!(report["runs"], 40);
    assert_eq!(report["counterexamples"][0]["varied"], true);
    assert_eq!(report["input"], "x\n");
}

#[test]
fn the_bundled_generator_lets_a_bunny_reach_the_player_on_the_last_move() {
    let silent_at_the_end = r#"
rows, cols = map(int, input().split())
cells = {(r, c): cell for r in range(rows) for c, cell in enumerate(input())}
bunnies = {place for place in cells if cells[place] == "B"}
[(r, c)] = [place for place in cells if cells[place] == "P"]
steps = {"L": (0, -1), "R": (0, 1), "U": (-1, 0), "D": (1, 0)}
result = ""
for move in input():
    if (r, c) in bunnies:
        result = f"dead: {r} {c}"
        break
    place = (r + steps[move][0], c + steps[move][1])
    if place not in cells or place in bunnies:
        result = f"dead: {place[0]} {place[1]}" if place in cells else f"won: {r} {c}"
    r, c = place
    bunnies |= {(y + dy, x + dx) for y, x in bunnies for dy, dx in steps.values()} & set(cells)
    if result:
        break
for r in range(rows):
    print("".join("B" if (r, c) in bunnies else "." for c in range(cols)))
print(result)
"#;
    let folder = Course::empty();
    folder.write("bunnies.py", silent_at_the_end);
    let mut command = judge_in(&repository());
    command.args(["stress", "vampire-bunnies", "--format=json"]);

    let report = Ran::of(command.arg(folder.path("bunnies.py")))
        .exits(1)
        .json();

    assert!(report["runs"].as_u64().unwrap() < 50, "{report}");
    assert!(text_of(&report["expected"]).contains("dead: "), "{report}");
    assert!(!text_of(&report["actual"]).contains(':'), "{report}");
}
