//! What `verify` finds beside labels.

use crate::authoring::starter;

#[test]
fn invalid_inputs_and_wrong_answers_fail() {
    let course = starter();
    course.test("sum", "hidden/bad", "2\n1  2\n", "3\n").test("sum", "hidden/off", "1\n4\n", "5\n");
    course.judge(&["verify"]).exits(1).says("the validator rejects the test hidden/bad").says("gets WA on hidden/off");
    let xml = course.judge(&["verify", "--format=junit"]).exits(1).stdout;
    assert_eq!((xml.matches("<testcase ").count(), xml.matches("<failure ").count()), (3, 2), "{xml}");
}

#[test]
fn weak_spots_are_warned_of() {
    let course = starter();
    std::fs::remove_file(course.path("problems/sum/statement.md")).unwrap();
    std::fs::remove_dir_all(course.path("problems/sum/tests/sample")).unwrap();
    std::fs::remove_dir_all(course.path("problems/sum/solutions/wrong-answer")).unwrap();
    course
        .test("sum", "hidden/again", "1\r\n7", "7")
        .write("problems/sum/problem.toml", "points = 100\ngroups.hidden.points = 60");
    course
        .write("problems/sum/checker.py", "raise SystemExit(42)")
        .write("problems/sum/solutions/accepted/sum.py", "import os\nprint(os.urandom(9))");
    let warnings = [
        "no statement",
        "no sample",
        "hidden/again = hidden/1",
        "add up to 60",
        "varies between runs",
        "accepts empty",
        "accepts garbage",
    ];
    warnings.into_iter().fold(course.judge(&["verify"]).exits(0), |ran, warning| ran.says(warning));
}

#[test]
fn a_time_limit_needs_room_on_both_sides() {
    let course = crate::support::Course::empty();
    let burning = |ms| {
        format!(
            "#include <time.h>\nint main(void) {{ while (clock() < {ms} * 1000L) for (volatile int i = 0; i < 9999; i++); }}"
        )
    };
    course.test("idle", "1", "\n", "\n").write("problems/idle/problem.toml", "time-limit = 0.5");
    course
        .write("problems/idle/solutions/accepted/a.c", burning(350))
        .write("problems/idle/solutions/time-limit/b.c", burning(600));
    course
        .judge(&["verify"])
        .exits(0)
        .says("is tight: accepted/a.c")
        .says("is generous: time-limit/b.c")
        .says("the suggested limit is 2 s");
}

#[test]
fn what_cannot_be_checked_is_not_called_verified() {
    let course = starter();
    course
        .write("judge.toml", "languages.go.compile = 'no-such-go'")
        .write("problems/sum/solutions/accepted/z.go", "func main() {}");
    course.judge(&["verify"]).exits(3).says("not checked: accepted/z.go");
    course
        .write("problems/sum/checker.c", "int main( {")
        .judge(&["verify"])
        .exits(1)
        .says("checker.c does not compile");
}
