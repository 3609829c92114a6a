//! `judge submit`.

use super::{BROKEN, Served, course_with};
use crate::support::{Course, Ran, SUM_PY, assert_outcome};

fn submit(from: &Course, served: &Served<'_>, token: &str, args: &[&str]) -> Ran {
    let server = format!("--server=http://{}/", served.address);
    Ran::of(
        from.command()
            .env("JUDGE_TOKEN", token)
            .args(["submit", &server])
            .args(args),
    )
}

#[test]
fn it_waits_for_the_verdict_and_exits_as_run_does() {
    let course = course_with("");
    let served = Served::start(&course);
    let (laptop, token) = (Course::empty(), served.student("ada").token);
    laptop
        .write("right.py", SUM_PY)
        .write("wrong.py", "print(6)\n")
        .write("broken.py", BROKEN)
        .write("mine.txt", "40 2");
    laptop
        .write("project/main.py", "import helper\n")
        .write("project/helper.py", SUM_PY)
        .write("project/.env", "private")
        .write("project/tools/pyvenv.cfg", "")
        .write("project/tools/other.py", "print(6)\n")
        .write("echo.py", "import sys\nprint(sys.argv[1:])\n");
    let submit = |args: &[&str]| submit(&laptop, &served, &token, args);

    submit(&["sum", "right.py"])
        .exits(0)
        .says("handed in as submission 1")
        .says("Score: 100 / 100");
    submit(&["sum", "wrong.py"])
        .exits(1)
        .says("expected \"5\", got \"6\"")
        .says("hidden/2")
        .does_not_say("-7 1");
    submit(&["sum", "broken.py"]).exits(1).says("never closed");
    let project = submit(&["sum", "project", "--format=json"]).exits(0);
    assert_outcome(&project.json(), "AC", 100.0);
    assert_eq!(project.stdout.matches("\"schema\"").count(), 1);
    submit(&["sum", "right.py", "--samples"])
        .exits(0)
        .says("nothing is handed in")
        .says("Samples passed: 1 of 1");
    submit(&["sum", "right.py", "--input=mine.txt"])
        .exits(0)
        .says("    42")
        .does_not_say("AC");
    submit(&["sum", "echo.py", "--arg", "-n", "--arg", "a 'b"])
        .exits(0)
        .says(r#"['-n', "a 'b"]"#);
    assert_eq!(served.count("submissions WHERE kind = 'full'"), 4);
}

#[test]
fn each_refusal_says_what_to_do() {
    let course = course_with("closes = '2020-01-01'\n");
    let served = Served::start(&course);
    let token = served.student("ada").token;
    course.write("sum.py", SUM_PY);

    submit(&course, &served, "", &["sum", "sum.py"])
        .exits(2)
        .says("$JUDGE_TOKEN is not set");
    submit(&course, &served, "wrong", &["sum", "sum.py"])
        .exits(2)
        .says("does not know this token");
    submit(&course, &served, &token, &["sun", "sum.py"])
        .exits(2)
        .says("no such problem");
    submit(&course, &served, &token, &["sum", "absent.py"])
        .exits(2)
        .says("cannot read absent.py");
    submit(&course, &served, &token, &["sum", "sum.py"])
        .exits(2)
        .says("closed at 2020-01-01");
}
