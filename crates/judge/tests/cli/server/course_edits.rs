//! The course's files change while it is served.

use super::served::SERVE;
use super::{Served, WEEK_1, add_fragile_checker, course_with, set_week_1};
use crate::support::{ABSOLUTE, SUM_PY, assert_contains, assert_outcome, eventually, zip};

#[test]
fn a_rejudge_meets_the_edit_before_it_and_shows_whose_score_moved() {
    let course = course_with("");
    let served = Served::start(&course);
    let teacher = served.teacher();
    let [ada, bo, cy] = served.students(["ada", "bo", "cy"]);
    for (person, source) in [
        (&ada, SUM_PY),
        (&bo, ABSOLUTE),
        (&cy, SUM_PY),
        (&cy, ABSOLUTE),
    ] {
        person.judged(source);
    }

    course.test("sum", "hidden/2", "-7 1\n", "6\n");
    assert_outcome(&teacher.judged(ABSOLUTE), "AC", 100.0);
    assert_outcome(&ada.result_of(1), "AC", 100.0);
    teacher
        .page(WEEK_1)
        .says("sum has changed since it judged 4 submissions");
    let page = teacher
        .post("/staff/problems/sum/rejudge", &[])
        .is(303)
        .header("location")
        .to_owned();

    eventually("the rejudge", || served.count("queue") == 0);
    let moved = teacher
        .page(&page)
        .says("4 of 5 submissions came out differently")
        .between("Whose score moved", "</section>");
    assert_contains(
        &moved,
        "ada</a> <small>week-1</small></span> <span>100 → <strong>50</strong>",
    );
    assert_contains(
        &moved,
        "bo</a> <small>week-1</small></span> <span>50 → <strong>100</strong>",
    );
    assert!(!moved.contains(">cy<"), "{moved}");
    assert_eq!(teacher.total_of("ada"), 50);
    teacher.page(WEEK_1).does_not_say("has changed since");
}

#[test]
fn a_judge_error_in_a_rejudge_takes_no_score_away() {
    let course = course_with("");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    ada.judged(ABSOLUTE);

    course.write("problems/sum/checker.py", "raise SystemExit(3)\n");
    teacher
        .api("POST", "/api/v1/problems/sum/rejudge")
        .send()
        .is(202);

    assert_outcome(&ada.result_of(1), "WA", 50.0);
    assert_eq!(teacher.total_of("ada"), 50);
    teacher
        .page("/staff/rejudges/1")
        .says("The earlier score stands, since the judge failed");
    teacher
        .page(WEEK_1)
        .says("sum has changed since it judged 1 submission");
}

#[test]
fn a_score_out_of_other_points_is_no_grade_until_it_is_rejudged() {
    let course = course_with("");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    ada.judged(ABSOLUTE);

    course.write("problems/sum/problem.toml", "points = 40\n");

    eventually("the edit", || teacher.total_of("ada").is_null());
    ada.page("/problems/sum").says("points have changed");
    course.write(
        "download.zip",
        teacher.page(&format!("{WEEK_1}/submissions.zip")).body,
    );
    course
        .judge(&["grade", "download.zip"])
        .exits(0)
        .says("sum had changed since the server judged it");
    teacher.post("/staff/problems/sum/rejudge", &[]).is(303);
    eventually("the rejudge", || teacher.total_of("ada") == 20);
}

#[test]
fn a_broken_edit_leaves_the_last_good_version_serving_and_tells_the_teacher() {
    let course = course_with("");
    add_fragile_checker(&course);
    course
        .write("problems/sum/problem.toml", "")
        .write("overrides.toml", "");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    let edits = [
        (
            "judge.toml",
            "[assignments.week-1]\nproblems = ['sun']\n",
            "there is no problem `sun`",
        ),
        (
            "problems/sum/problem.toml",
            "time-limt = 1\n",
            "problem.toml:1",
        ),
        (
            "problems/sum/checker.py",
            "def broken(\n",
            "does not compile",
        ),
        ("overrides.toml", "[[override]]\n", "overrides.toml:1"),
    ];

    for (number, (file, text, complaint)) in edits.into_iter().enumerate() {
        let good = course.read(file);
        course.write(file, text);
        assert_outcome(&ada.judged(&format!("{ABSOLUTE}# {number}")), "WA", 50.0);
        teacher.page("/").says("last good version").says(complaint);
        assert_contains(&served.log(), complaint);
        ada.page("/").is(200).does_not_say("last good version");

        course.write(file, good);
        eventually("the mended course", || {
            !teacher.page("/").text().contains("last good version")
        });
    }
}

#[test]
fn a_new_problem_appears_and_a_draft_in_no_assignment_holds_nothing_up() {
    let course = course_with("");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));

    course
        .write("problems/draft/problem.toml", "")
        .test("twice", "1", "4 4\n", "8\n");
    set_week_1(&course, "[assignments.week-2]\nproblems = ['twice']\n");

    eventually("the new problem", || {
        ada.get("/problems/twice").status == 200
    });
    teacher
        .page("/staff")
        .says("draft, which is in no assignment, is left out");
}

#[test]
fn bad_settings_stop_the_start_and_name_their_line() {
    for (settings, complaint) in [
        ("feedback = 'ful'", "full"),
        ("max-submissions = 0", "1 or more"),
        ("[server]\nmax-upload = 'lots'", "a size such as"),
        ("[server]\nproxy = 'nginx'", "an IP address"),
        (
            "[server]\nurl = 'https://example.edu/judge'",
            "without a path",
        ),
        ("[server]\ntls-key = 'key.pem'", "give both"),
    ] {
        course_with(settings)
            .judge(&SERVE)
            .exits(2)
            .says("judge.toml:")
            .says(complaint);
    }
}

#[test]
fn an_edit_to_a_data_file_of_the_whole_course_holds_at_once() {
    let course = course_with("[defaults]\nfiles = ['offset.txt']\n");
    course.write("offset.txt", "1\n");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    let source = "print(sum(map(int, input().split())) + int(open('offset.txt').read()))\n";
    assert_outcome(&ada.judged(source), "WA", 0.0);

    course.write("offset.txt", "0\n");

    assert_outcome(&teacher.judged(source), "AC", 100.0);
}

#[test]
fn an_edit_to_a_data_file_of_the_whole_course_holds_for_a_zipped_problem_too() {
    let course = course_with("[defaults]\nfiles = ['answer.txt']\n");
    std::fs::remove_dir_all(course.path("problems/sum")).unwrap();
    course
        .write(
            "problems/sum.zip",
            zip(&[("1.in", b"2 3"), ("1.out", b"5")]),
        )
        .write("answer.txt", "4\n");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    let source = "print(open('answer.txt').read())\n";
    assert_outcome(&ada.judged(source), "WA", 0.0);

    course.write("answer.txt", "5\n");

    assert_outcome(&teacher.judged(source), "AC", 100.0);
}

#[test]
fn an_edit_to_a_style_file_calls_for_a_rejudge() {
    let course = course_with("");
    course
        .write(
            "problems/sum/problem.toml",
            "[checks.style]\nrun = 'sh lint.sh {sources}'\npoints = 10\n",
        )
        .write("problems/sum/lint.sh", "exit 0\n");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    ada.judged(SUM_PY);

    course.write("problems/sum/lint.sh", "exit 1\n");
    teacher.judged(SUM_PY);

    teacher
        .page(WEEK_1)
        .says("sum has changed since it judged 1 submission");
}

#[test]
fn the_supervisors_of_earlier_versions_leave_no_zombies() {
    let course = course_with("");
    let served = Served::start(&course);
    let teacher = served.teacher();

    for number in 0..3 {
        course.test(
            "sum",
            "hidden/9",
            format!("{number} 0\n"),
            format!("{number}\n"),
        );
        assert_outcome(&teacher.judged(SUM_PY), "AC", 100.0);
    }

    let zombie_of_server = format!(") Z {} ", served.pid());
    eventually("no zombies", || {
        let mut processes = std::fs::read_dir("/proc").unwrap().flatten();
        !processes.any(|process| {
            let stat = std::fs::read_to_string(process.path().join("stat"));
            stat.is_ok_and(|stat| stat.contains(&zombie_of_server))
        })
    });
}
