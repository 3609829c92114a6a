//! Which submission counts, and what staff and the course's files make of it.

use super::{
    BROKEN, ONLY_SAMPLE, RUBRIC, Served, WEEK_1, add_fragile_checker, course_with, hours_from_now,
    set_week_1,
};
use crate::support::{ABSOLUTE, SUM_PY, assert_contains, eventually, student, text_of};

/// As if it had come this many hours earlier.
pub fn backdate(served: &Served<'_>, id: i64, hours: i64) {
    let sql = "UPDATE submissions SET submitted_at = submitted_at - ? * 3600000000 WHERE id = ?";
    served.database().execute(sql, (hours, id)).unwrap();
}

#[test]
fn the_best_counts_after_late_penalties_and_the_student_is_told_why() {
    let course = course_with(&format!(
        "due = '{}'\nlate-penalty = '30% per day'\n",
        hours_from_now(-30)
    ));
    let served = Served::start(&course);
    let teacher = served.teacher();
    let [ada, bo] = served.students(["ada", "bo"]);
    for (person, hours_of_right_work) in [(&ada, 0), (&bo, 12)] {
        backdate(&served, person.submit(ABSOLUTE), 48);
        let id = person.submit(SUM_PY);
        backdate(&served, id, hours_of_right_work);
        person.result_of(id - 1);
        person.result_of(id);
    }

    // Two days begun leave 40 of 100, and one leaves 70.
    assert_eq!(
        (teacher.total_of("ada"), teacher.total_of("bo")),
        (50.into(), 70.into())
    );
    assert_eq!(ada.result_of(2)["score_after_lateness"], 40);
    ada.page("/problems/sum")
        .says("Submission 1 counts, since no other scores more, after late penalties.")
        .says("late, leaves 40");
    bo.page("/problems/sum")
        .says("Submission 4 counts")
        .says("Changed from 100 to 70: late");
    ada.page("/").says("50 / 100").says("Past its deadline");
}

#[test]
fn under_last_the_last_that_compiles_counts() {
    let course = course_with("counts = 'last'\n");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));

    for (source, total) in [
        (BROKEN, 0),
        (SUM_PY, 100),
        (ABSOLUTE, 50),
        (BROKEN, 50),
        (ONLY_SAMPLE, 0),
    ] {
        ada.judged(source);
        assert_eq!(teacher.total_of("ada"), total, "{source}");
    }
}

#[test]
fn of_equal_submissions_the_last_that_is_no_worse_off_counts() {
    let course = course_with(&format!("due = '{}'\n", hours_from_now(-1)));
    let served = Served::start(&course);
    let ada = served.student("ada");

    for (source, hours_ago, counted) in [
        (ONLY_SAMPLE, 9, 1),
        (BROKEN, 8, 1),
        (SUM_PY, 7, 3),
        (SUM_PY, 6, 4),
        (SUM_PY, 0, 4),
    ] {
        let id = ada.submit(source);
        backdate(&served, id, hours_ago);
        ada.result_of(id);
        ada.page("/problems/sum")
            .says(&format!("Submission {counted} counts"));
    }
}

#[test]
fn under_last_a_judge_error_leaves_the_grade_open_only_if_it_could_raise_it() {
    let course = course_with("counts = 'last'\n");
    add_fragile_checker(&course);
    let served = Served::start(&course);
    let teacher = served.teacher();
    let [ada, bo] = served.students(["ada", "bo"]);
    ada.judged(SUM_PY);
    bo.judged(ABSOLUTE);

    for id in [ada.submit("print('boom')"), bo.submit("print('boom')")] {
        teacher.result_of(id);
    }

    assert_eq!(teacher.total_of("ada"), 100);
    assert!(teacher.total_of("bo").is_null());
}

#[test]
fn compile_errors_and_judge_errors_use_no_attempt() {
    let course = course_with("max-submissions = 2\n");
    add_fragile_checker(&course);
    let served = Served::start(&course);
    let ada = served.student("ada");

    for (source, verdict) in [
        (BROKEN, "CE"),
        ("print('boom')", "JE"),
        (ABSOLUTE, "WA"),
        (BROKEN, "CE"),
        (ONLY_SAMPLE, "WA"),
    ] {
        assert_eq!(ada.judged(source)["verdict"], verdict);
    }

    ada.upload("sum/submissions", SUM_PY)
        .send()
        .is(403)
        .says("used your 2 attempts");
    ada.page("/problems/sum").says("0 of 2 attempts left");
}

#[test]
fn a_judge_error_is_tried_again_shown_to_staff_and_never_a_zero() {
    let course = course_with("");
    add_fragile_checker(&course);
    let served = Served::start(&course);
    let teacher = served.teacher();
    let [ada, bo] = served.students(["ada", "bo"]);
    bo.judged(SUM_PY);
    let ids = [ada.submit("print('boom')"), bo.submit("print('boom')")];

    let submission = ada.result_of(ids[0]);
    bo.result_of(ids[1]);

    assert_eq!(
        (
            text_of(&submission["status"]),
            text_of(&submission["verdict"])
        ),
        ("ungraded", "JE")
    );
    assert!(submission["score"].is_null() && teacher.total_of("ada").is_null());
    assert_eq!(teacher.total_of("bo"), 100);
    ada.page("/submissions/2")
        .says("not your fault")
        .does_not_say("checker-secret");
    ada.page("/problems/sum")
        .says("Not graded yet")
        .does_not_say("checker-secret");
    teacher.page("/staff").says("could not grade 2 submissions");
    teacher.page("/submissions/2").says("checker-secret");

    std::fs::remove_file(course.path("problems/sum/checker.py")).unwrap();
    teacher
        .api("POST", "/api/v1/problems/sum/rejudge")
        .send()
        .is(202);
    assert_eq!(ada.result_of(ids[0])["verdict"], "WA");
    assert_eq!(teacher.total_of("ada"), 0);
}

#[test]
fn a_student_settles_which_program_they_meant_by_handing_in_again() {
    let course = course_with("");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    let files: [(&str, &[u8]); 2] = [
        ("one.py", ABSOLUTE.as_bytes()),
        ("two.py", SUM_PY.as_bytes()),
    ];
    ada.api("POST", "/api/v1/problems/sum/submissions")
        .multipart(&[], &files)
        .send()
        .is(202);

    assert_contains(
        text_of(&ada.result_of(1)["message"]),
        "cannot tell what to run",
    );
    teacher
        .page(&format!("{WEEK_1}/students/ada"))
        .says("you can override the score");
    ada.judged(BROKEN);
    assert!(teacher.total_of("ada").is_null());
    ada.judged(ABSOLUTE);
    assert_eq!(teacher.total_of("ada"), 50);
}

#[test]
fn an_extension_reopens_the_assignment_for_one_student() {
    let course = course_with(&format!(
        "due = '{}'\ncloses = '{}'\nlate-penalty = '50%'\n",
        hours_from_now(-2),
        hours_from_now(-1)
    ));
    course.write(
        "overrides.toml",
        format!(
            "[[extension]]\nstudent = 'cy'\nassignment = 'week-1'\ndue = '{}'\n",
            hours_from_now(3)
        ),
    );
    let served = Served::start(&course);
    let teacher = served.teacher();
    let [ada, bo, cy] = served.students(["ada", "bo", "cy"]);
    let extend = |due: &str| {
        teacher.post(
            &format!("{WEEK_1}/students/ada/extension"),
            &[("due", due), ("reason", "was ill")],
        )
    };
    ada.upload("sum/submissions", SUM_PY).send().is(403);

    extend("soon").is(400).says("expected a local time");
    extend(&hours_from_now(-3)).is(400).says("no later than");
    extend(&hours_from_now(3)).is(303);

    for person in [&ada, &cy] {
        assert_eq!(person.judged(SUM_PY)["lateness"], "on-time");
        assert_eq!(teacher.total_of(&person.login), 100);
    }
    bo.upload("sum/submissions", SUM_PY).send().is(403);
    ada.page("/").says("by an extension");
    teacher
        .page("/staff/log")
        .says("tess</strong> gave ada until")
        .says("was ill");
    teacher
        .page("/staff/log?kind=refusals")
        .says("bo</strong> sum: The assignment closed at");
    extend("").is(303);
    assert_eq!(teacher.total_of("ada"), 0);
}

#[test]
fn marks_count_at_once_and_reach_the_student_when_they_are_released() {
    let course = course_with("");
    course.write("problems/sum/problem.toml", RUBRIC);
    let served = Served::start(&course);
    let (teacher, assistant, ada) = (
        served.teacher(),
        served.add("al", "assistant"),
        served.student("ada"),
    );
    ada.judged(ABSOLUTE);
    assert!(teacher.total_of("ada").is_null());

    assistant.mark("ada", "11", "").is(400).says("from 0 to 10");
    assistant.mark("ada", "7,25", "Name things better.").is(303);

    assert_eq!(teacher.total_of("ada"), 57.25);
    for path in ["/", "/problems/sum", "/submissions/1"] {
        ada.page(path)
            .says("50 / 100")
            .does_not_say("7.25")
            .does_not_say("Name things");
    }
    teacher
        .post(&format!("{WEEK_1}/release"), &[("released", "yes")])
        .is(303);
    ada.page("/problems/sum")
        .says("57.25 / 110")
        .says("design: 7.25 / 10")
        .says("Name things better.");
    teacher
        .page("/staff/log")
        .says("al</strong> set the marks of ada on sum");

    ada.judged(SUM_PY);
    assert_eq!(teacher.total_of("ada"), 107.25);
    teacher.page(WEEK_1).says("changed since marked");
    assistant.mark("ada", "7.25", "").is(303);
    teacher.page(WEEK_1).does_not_say("changed since marked");
}

#[test]
fn one_marker_cannot_undo_anothers_marks_from_an_old_page() {
    let course = course_with("");
    course.write("problems/sum/problem.toml", RUBRIC);
    let served = Served::start(&course);
    let (teacher, assistant) = (served.teacher(), served.add("al", "assistant"));
    served.student("ada").judged(SUM_PY);
    let path = format!("{WEEK_1}/students/ada");
    let basis = teacher.page(&path).field("basis");

    assistant.mark("ada", "9", "").is(303);

    teacher
        .post(
            &format!("{path}/marks"),
            &[("problem", "sum"), ("basis", &basis), ("comment", "Good.")],
        )
        .is(409);
    assert_eq!(teacher.total_of("ada"), 109);
}

#[test]
fn the_courses_own_overrides_and_marks_count_and_the_pages_outrank_them_with_a_warning() {
    let course = course_with("");
    course.write("problems/sum/problem.toml", RUBRIC).write(
        "roster.csv",
        "id,name,login\n0041,Ada Example,ada\n42,Bo Sample,bo\n",
    );
    course.write(
        "marks/week-1/sheet.csv",
        "student,problem,item,points\n41,sum,design,6\n",
    );
    course.write(
        "overrides.toml",
        "[[override]]\nstudent = 'bo'\nproblem = 'sum'\nscore = 33\nreason = 'shown in class'\n",
    );
    let imported = course
        .judge(&["user", "import", "roster.csv", "--format=json"])
        .json();
    let served = Served::start(&course);
    let teacher = served.teacher();
    served.person(&imported["users"][0]).judged(SUM_PY);
    assert_eq!(
        (teacher.total_of("ada"), teacher.total_of("bo")),
        (106.into(), 33.into())
    );

    let set_score = |score, reason| {
        teacher.post(
            &format!("{WEEK_1}/students/bo/override"),
            &[("problem", "sum"), ("score", score), ("reason", reason)],
        )
    };
    set_score("44", "").is(400).says("Give a reason");
    set_score("4400", "appeal").is(400);
    set_score("44", "appeal").is(303);
    teacher.mark("ada", "8", "").is(303);

    let results = teacher.results();
    assert_eq!(
        (
            &student(&results, "ada")["total"],
            &student(&results, "bo")["total"]
        ),
        (&108.into(), &44.into())
    );
    teacher
        .page(WEEK_1)
        .says("overrides.toml:2: bo has another score")
        .says("sheet.csv:2: design of ada on sum has another mark");
    set_score("", "").is(303);
    assert_eq!(teacher.total_of("bo"), 33);

    course.write(
        "marks/week-1/sheet.csv",
        "student,problem,item,points,comment\nzed,sum,design,6\nbo,sum,design,3,Still here.\n",
    );
    eventually("the refusal", || {
        teacher.page(&format!("{WEEK_1}/gradebook.csv")).status == 409
    });
    teacher
        .get("/assignments/week-1/results")
        .is(409)
        .says("sheet.csv:2: `zed` is not in this class");
    teacher
        .page(&format!("{WEEK_1}/students/bo"))
        .says("Still here.");
}

#[test]
fn moving_the_deadline_regrades_without_judging_and_staffs_work_counts_for_nothing() {
    let course = course_with("");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    ada.judged(SUM_PY);

    set_week_1(
        &course,
        &format!("due = '{0}'\nlate-penalty = '25%'\n", hours_from_now(-1)),
    );

    eventually("the penalty", || teacher.total_of("ada") == 75);
    teacher.judged(SUM_PY);
    assert_eq!(teacher.results()["students"].as_array().unwrap().len(), 1);
    assert_eq!(served.count("results"), 2);
}
