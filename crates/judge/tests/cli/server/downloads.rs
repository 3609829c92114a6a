//! What staff take away.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::grades::backdate;
use super::served::id_in;
use super::{
    BROKEN, NO_RATE_LIMITS, ONLY_SAMPLE, Person, RUBRIC, Served, WEEK_1, course_with,
    hours_from_now,
};
use crate::support::{
    ABSOLUTE, Course, SUM_PY, assert_contains, assert_lacks, items_of, student, zip,
};

/// Without what depends on when and how often the work was run.
pub fn without_measurements(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            for name in [
                "graded_at",
                "cpu_ms",
                "wall_ms",
                "memory_bytes",
                "cached",
                "repeated",
            ] {
                fields.shift_remove(name);
            }
            // A program that its interactor has rejected is stopped, before or after it has complained of that.
            if fields.contains_key("transcript") {
                fields.shift_remove("stderr");
            }
            fields.values_mut().for_each(without_measurements);
        }
        Value::Array(items) => items.iter_mut().for_each(without_measurements),
        _ => {}
    }
}

/// A class in which each student's grade comes about in another way.
fn hand_in_and_decide(served: &Served<'_>, teacher: &Person) {
    let [ada, bo, cy, di, _] = served.students(["ada", "bo", "cy", "di", "eli"]);
    let send = |person: &Person, problem: &str, name: &str, bytes: &[u8], hours| {
        let path = format!("/api/v1/problems/{problem}/submissions");
        let id = id_in(
            person
                .api("POST", &path)
                .multipart(&[], &[(name, bytes)])
                .send(),
        );
        backdate(served, id, hours);
        person.result_of(id);
    };
    send(&ada, "sum", "main.py", ABSOLUTE.as_bytes(), 48);
    send(&ada, "sum", "twice.py", SUM_PY.as_bytes(), 12);
    send(&ada, "twice", "sum.py", SUM_PY.as_bytes(), 0);
    send(
        &bo,
        "sum",
        "work.zip",
        &zip(&[("src/main.py", SUM_PY.as_bytes()), ("notes.txt", b"hello")]),
        0,
    );
    send(&bo, "sum", "main.py", BROKEN.as_bytes(), 0);
    send(&cy, "sum", "решение.py", SUM_PY.as_bytes(), 40);
    send(&cy, "sum", "решение.py", ONLY_SAMPLE.as_bytes(), 35);
    send(&di, "twice", "main.py", ABSOLUTE.as_bytes(), 0);
    send(teacher, "sum", "main.py", SUM_PY.as_bytes(), 0);
    for (login, points) in [("ada", "4"), ("bo", "10"), ("cy", "2.5")] {
        teacher.mark(login, points, "=A comment").is(303);
    }
    teacher
        .post(
            &format!("{WEEK_1}/students/bo/extension"),
            &[("due", &hours_from_now(2))],
        )
        .is(303);
    teacher
        .post(
            &format!("{WEEK_1}/students/di/override"),
            &[("problem", "twice"), ("score", "12"), ("reason", "appeal")],
        )
        .is(303);
}

#[test]
fn the_submissions_grade_to_the_same_document_and_the_same_gradebook() {
    for (counts, total_of_cy) in [("best", 102.5), ("last", 2.5)] {
        let course = Course::with_sum();
        let settings = format!(
            "due = '{}'\nlate-penalty = '30% per day'\ncounts = '{counts}'\n{NO_RATE_LIMITS}",
            hours_from_now(-30)
        );
        course.write("judge.toml", format!("[grading]\ntimezone = 'UTC'\n[assignments.week-1]\nproblems = ['sum', 'twice']\n{settings}"));
        course
            .write("problems/sum/problem.toml", RUBRIC)
            .test("twice", "1", "4 4\n", "8\n");
        course.write(
            "overrides.toml",
            "[[override]]\nstudent = 'ELI'\nproblem = 'twice'\nscore = 5\nreason = 'on paper'\n",
        );
        let served = Served::start(&course);
        let teacher = served.teacher();
        hand_in_and_decide(&served, &teacher);

        course.write(
            "download.zip",
            teacher
                .page(&format!("{WEEK_1}/submissions.zip"))
                .is(200)
                .body,
        );
        let mut graded = course
            .judge(&["grade", "download.zip", "--format=json"])
            .exits(0)
            .json();

        // Ada has 104 less 30%, and 100 less 60%.
        let totals: Vec<f64> = items_of(&graded["students"])
            .iter()
            .map(|one| one["total"].as_f64().unwrap())
            .collect();
        assert_eq!(totals, [112.8, 110.0, total_of_cy, 12.0, 5.0]);
        let mut on_site = teacher.results();
        without_measurements(&mut on_site);
        without_measurements(&mut graded);
        assert_eq!(on_site, graded);
        assert_eq!(
            teacher.page(&format!("{WEEK_1}/gradebook.csv")).text(),
            course.read("results/week-1/gradebook.csv")
        );
        teacher.page("/staff/term.csv").says("ada,ada,112.8,112.8");
    }
}

#[test]
fn the_download_also_serves_unpacked_under_a_roster_and_for_the_other_commands() {
    let course = course_with("[assignments.other]\nproblems = ['sum']\n");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    for source in [SUM_PY, ABSOLUTE] {
        ada.result_of(id_in(
            ada.upload("sum/submissions?assignment=week-1", source)
                .send(),
        ));
    }
    served.student("bo");
    teacher
        .post(
            &format!("{WEEK_1}/students/bo/override"),
            &[("problem", "sum"), ("score", "12"), ("reason", "appeal")],
        )
        .is(303);
    course.write(
        "download.zip",
        teacher.page(&format!("{WEEK_1}/submissions.zip")).body,
    );
    let mut archive =
        ::zip::ZipArchive::new(std::fs::File::open(course.path("download.zip")).unwrap()).unwrap();
    archive.extract(course.path("unpacked")).unwrap();
    course.write(
        "roster.csv",
        "id,name,login\n41,Ada Example,ada\n42,Bo Sample,bo\n",
    );

    assert_eq!(course.read("unpacked/ada/sum/1/main.py"), SUM_PY);
    let graded = course
        .judge(&["grade", "unpacked", "--roster=roster.csv", "--format=json"])
        .exits(0)
        .json();
    assert_eq!(
        (
            &student(&graded, "41")["total"],
            &student(&graded, "42")["total"]
        ),
        (&100.into(), &12.into())
    );
    course
        .judge(&["run", "sum", "download.zip", "--student=ada"])
        .exits(1)
        .says("50 / 100");
    course
        .judge(&["grade", "download.zip", "--assignment=other"])
        .exits(2)
        .says("the submissions of week-1");
}

#[test]
fn the_sites_sheet_is_filled_for_the_accounts_that_are_surely_its_rows() {
    let canvas = "Student,ID,SIS User ID,SIS Login ID,Section,week-1 (7)\nPoints Possible,,,,,10\n\
                  \"Example, Ada\",11,001,ada,A,\n\"Sample, Bo\",12,002,bo,A,\n\"Absent, Cy\",13,003,cy,A,\n";
    let moodle = "Identifier,Full name,Email address,Status,Grade,Maximum grade,Feedback comments\n\
                  Participant 7,Ada Example,ada@example.edu,,,10,\nParticipant 12,Bo Sample,bo@example.edu,,,10,\n";
    for (sheet, filled_row) in [
        (canvas, "11,001,ada,A,5.00"),
        (moodle, "ada@example.edu,,5.00,10,"),
    ] {
        let course = course_with("");
        let served = Served::start(&course);
        let teacher = served.teacher();
        // This login is the number of somebody else's row.
        served
            .person(
                &course
                    .judge(&["user", "add", "12", "--name=Zed Stranger", "--format=json"])
                    .json(),
            )
            .judged(SUM_PY);
        let link = teacher
            .post_file("/staff/roster", sheet.as_bytes())
            .is(200)
            .between("/welcome/", "<");
        let ada = served.person(
            &serde_json::json!({ "login": "", "token": "", "link": format!("/welcome/{link}") }),
        );
        let form = [
            ("csrf", ada.csrf()),
            ("kind", "full"),
            ("name", "main.py"),
            ("source", ABSOLUTE),
        ];
        ada.in_browser("POST", "/problems/sum/submissions")
            .multipart(&form, &[])
            .send()
            .is(303);
        teacher.result_of(2);

        let page = teacher
            .post_file(&format!("{WEEK_1}/upload.csv"), sheet.as_bytes())
            .is(200)
            .says("no row is surely that of Zed Stranger");

        let upload = String::from_utf8(
            BASE64_STANDARD
                .decode(page.between("base64,", "\""))
                .unwrap(),
        )
        .unwrap();
        assert_contains(&upload, filled_row);
        assert_lacks(&upload, "10.00");
    }
}

#[test]
fn grading_a_download_warns_of_broken_commands_and_of_an_idle_assign() {
    let course = course_with("[languages.shell]\nextensions = ['shell']\nrun = 'true {main}'\n");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    let source: &[u8] = b"read a b\necho $((a + b))\n";
    ada.result_of(id_in(
        ada.api("POST", "/api/v1/problems/sum/submissions")
            .multipart(&[], &[("sum.shell", source)])
            .send(),
    ));
    course.write(
        "download.zip",
        teacher.page(&format!("{WEEK_1}/submissions.zip")).body,
    );
    course.write(
        "overrides.toml",
        "[[assign]]\nstudent = 'ada'\nfile = 'sum.shell'\nignore = true\n",
    );

    course
        .judge(&["grade", "download.zip"])
        .exits(0)
        .says("no program in shell passed any test (1 tried)")
        .says("overrides.toml:2: [[assign]] has no effect");
}
