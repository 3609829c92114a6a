//! What students learn of the hidden tests, under each policy and by every way there is.

use serde_json::{Value, json};

use super::served::id_in;
use super::{ONLY_SAMPLE, Person, Served, WEEK_1, course_with, hours_from_now, set_week_1};
use crate::support::{
    Course, SUM_PY, assert_contains, assert_lacks, assert_outcome, eventually, items_of,
    test_verdicts,
};

/// It passes the sample, and spells out any other input in its output, its errors and its exit code.
const ECHO: &str = "import sys\nline = input()\nif line == '2 3':\n    print(5)\nelse:\n    print(line)\n    sys.exit(line)\n";
const SECRET: &str = "7310942";

fn course_with_secret(settings: &str) -> Course {
    let course = course_with(settings);
    course.test(
        "sum",
        "hidden/3",
        format!("{SECRET} 0\n"),
        format!("{SECRET}\n"),
    );
    course
}

fn all_that_is_shown(student: &Person, id: &Value) -> String {
    let pages = [
        "/",
        "/problems/sum",
        "/submissions",
        &format!("/submissions/{id}"),
        &format!("/submissions/{id}/events"),
    ];
    let answers = [
        "/problems/sum",
        "/submissions",
        &format!("/submissions/{id}"),
    ];
    let pages = pages.map(|path| student.page(path).is(200).text());
    [
        pages.concat(),
        answers
            .map(|path| student.get(path).is(200).text())
            .concat(),
    ]
    .concat()
}

#[test]
fn by_default_a_hidden_test_shows_its_verdict_and_hint_and_nothing_else() {
    let course = course_with_secret("");
    let case = format!(
        "[[case]]\nname = 'odd'\nstdin = '{SECRET} 1'\nstdout = '7310943'\nhint = 'Try large numbers.'\n"
    );
    course.write("problems/sum/tests/hidden/cases.toml", case);
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));

    let submission = ada.judged(ECHO);

    let shown = all_that_is_shown(&ada, &submission["id"]);
    assert_lacks(&shown, SECRET);
    assert_lacks(&shown, "hash");
    assert_contains(&shown, "Hint:</strong> Try large numbers.");
    let tests = items_of(&submission["tests"]);
    assert_eq!(
        tests[4],
        json!({ "name": "hidden/3", "sample": false, "verdict": "RE", "message": "runtime error" })
    );
    assert!(tests[0]["cpu_ms"].is_number());
    teacher.page("/submissions/1").says(SECRET);
    teacher
        .page("/staff/problems/sum/tests/4/answer")
        .says(SECRET);
}

#[test]
fn under_full_a_student_sees_the_hidden_tests_diffs() {
    let course = course_with_secret("feedback = 'full'\n");
    let served = Served::start(&course);
    let ada = served.student("ada");

    let submission = ada.judged(ONLY_SAMPLE);

    assert_eq!(
        submission["tests"][3]["evidence"]["input"]["lines"][0],
        format!("{SECRET} 0")
    );
    ada.page("/submissions/1")
        .says(&format!("<mark>{SECRET}</mark>"));
}

#[test]
fn under_samples_right_and_wrong_work_look_alike_until_the_closing() {
    let course = course_with_secret(&format!(
        "feedback = 'samples'\ncloses = '{}'\n",
        hours_from_now(1)
    ));
    let served = Served::start(&course);
    let teacher = served.teacher();
    let [ada, bo] = served.students(["ada", "bo"]);

    for submission in [ada.judged(ECHO), ada.judged(SUM_PY), bo.judged(ECHO)] {
        assert_outcome(&submission, "AC", 1.0);
        assert_eq!(
            (test_verdicts(&submission), &submission["samples_only"]),
            (vec!["AC"], &json!(true))
        );
        assert!(submission["score_after_lateness"].is_null());
    }
    teacher
        .post(&format!("{WEEK_1}/release"), &[("released", "yes")])
        .is(303);
    let shown = all_that_is_shown(&ada, &json!(1));
    for telling in [
        SECRET,
        "hidden/",
        "/ 100",
        ">counts<",
        "counts, since",
        "untime error",
    ] {
        assert_lacks(&shown, telling);
    }
    assert_eq!(teacher.total_of("ada"), 100);

    teacher
        .post(
            &format!("{WEEK_1}/students/bo/extension"),
            &[("due", &hours_from_now(9))],
        )
        .is(303);
    set_week_1(
        &course,
        &format!("feedback = 'samples'\ncloses = '{}'\n", hours_from_now(-1)),
    );
    eventually("the closing", || ada.result_of(1)["verdict"] == "RE");
    assert_lacks(&all_that_is_shown(&ada, &json!(1)), SECRET);
    assert_eq!(bo.result_of(3)["samples_only"], true);
}

#[test]
fn work_whose_assignment_is_gone_shows_the_least_and_staff_are_told() {
    let course = course_with_secret("feedback = 'samples'\n");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    ada.judged(ECHO);

    course.write(
        "judge.toml",
        "[assignments.renamed]\nproblems = ['sum']\nfeedback = 'full'\n",
    );

    eventually("the warning", || {
        teacher
            .page("/staff")
            .text()
            .contains("No grade includes the 1 submission on sum for week-1")
    });
    assert_eq!(ada.result_of(1)["samples_only"], true);
}

#[test]
fn trials_run_only_samples_or_ones_own_input_and_count_for_nothing() {
    let course = course_with_secret("feedback = 'full'\nmax-submissions = 1\n");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    let try_input = |source: &str, input| {
        let request = ada.api("POST", "/api/v1/problems/sum/trials");
        ada.result_of(id_in(
            request
                .multipart(&[("input", input)], &[("main.py", source.as_bytes())])
                .send(),
        ))
    };

    let on_samples = ada.result_of(id_in(ada.upload("sum/trials", "print(6)").send()));
    assert_eq!(test_verdicts(&on_samples), ["WA"]);
    assert_contains(
        on_samples["report"].as_str().unwrap(),
        "expected \"5\", got \"6\"",
    );
    assert_eq!(
        try_input(SUM_PY, "40 2")["tests"][0]["evidence"]["output"]["lines"],
        json!(["42"])
    );
    let crashed = try_input(ECHO, "what now");
    assert_eq!(
        (
            &crashed["verdict"],
            &crashed["tests"][0]["evidence"]["stderr"]["lines"]
        ),
        (&json!("RE"), &json!(["what now"]))
    );

    assert_eq!(
        teacher.results()["students"][0]["problems"]["sum"]["status"],
        "missing"
    );
    assert_outcome(&ada.judged(SUM_PY), "AC", 100.0);
}

#[test]
fn only_a_users_latest_trials_are_kept() {
    let course = course_with("");
    let served = Served::start(&course);
    let teacher = served.teacher();
    teacher.judged(SUM_PY);

    for _ in 0..22 {
        teacher.result_of(id_in(teacher.upload("sum/trials", SUM_PY).send()));
    }

    assert_eq!(
        (
            served.count("submissions WHERE kind = 'samples'"),
            served.count("submissions")
        ),
        (20, 21)
    );
}

#[test]
fn a_student_is_told_when_more_than_the_samples_will_be_shown() {
    let closing = format!("closes = '{}'\n", hours_from_now(5));
    for (closes, words) in [
        (closing.as_str(), "Until the assignment closes,"),
        ("", "Until the marks are released,"),
    ] {
        let course = course_with(&format!("feedback = 'samples'\n{closes}"));
        let served = Served::start(&course);
        let ada = served.student("ada");
        ada.judged(SUM_PY);

        ada.page("/problems/sum").says(words);
    }
}

#[test]
fn a_letter_does_not_list_more_than_five_submissions() {
    let course = course_with("");
    let served = Served::start(&course);
    let teacher = served.teacher();
    let [ada, bo] = served.students(["ada", "bo"]);
    for (student, times) in [(&ada, 6), (&bo, 5)] {
        for number in 0..times {
            student.judged(&format!("{SUM_PY}\n# {number}\n"));
        }
    }
    let download = teacher.page(&format!("{WEEK_1}/submissions.zip")).is(200);
    course.write("download.zip", download.body);

    course.judge(&["grade", "download.zip"]).exits(0);

    let of_six = course.read("results/week-1/feedback/ada.txt");
    assert_contains(&of_six, "100 from the tests\nAlso judged: 5 others\n");
    assert_eq!(of_six.matches("Also judged").count(), 1);
    let of_five = course.read("results/week-1/feedback/bo.txt");
    assert_eq!(of_five.matches("Also judged").count(), 4);
}
