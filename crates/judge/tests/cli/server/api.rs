//! The API's answers.

use std::process::Command;

use serde_json::{Value, json};

use super::served::id_in;
use super::{NO_RATE_LIMITS, Served, course_with, hours_from_now};
use crate::support::{
    ABSOLUTE, Course, Ran, SUM_PY, assert_contains, assert_outcome, have, items_of, test_verdicts,
    text_of, zip,
};

#[test]
fn work_is_handed_in_and_judged_in_a_course_without_assignments() {
    let course = Course::with_sum();
    course.write(
        "problems/sum/statement.md",
        "# Sums\n\nAdd them. <!-- a note of the teacher's -->\n",
    );
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));

    assert_eq!(
        ada.get("/problems").json()["problems"],
        json!([{ "id": "sum", "title": "Sums", "assignments": [] }])
    );
    let problem = ada
        .get("/problems/sum")
        .says("Add them.")
        .does_not_say("a note")
        .json();
    assert_eq!(
        problem["samples"],
        json!([{ "name": "sample/1", "input": "2 3\n", "answer": "5\n" }])
    );
    assert_eq!(problem["limits"]["time_ms"], 1000);

    let before = jiff::Timestamp::now();
    let receipt = ada.upload("sum/submissions", ABSOLUTE).send().is(202);
    assert_eq!(
        receipt.json(),
        json!({ "schema": 1, "id": 1, "status": "queued" })
    );
    let submission = ada.result_of(1);
    assert_outcome(&submission, "WA", 50.0);
    assert_eq!(test_verdicts(&submission), ["AC", "AC", "WA"]);
    for (field, value) in [
        ("user", json!("ada")),
        ("problem", json!("sum")),
        ("assignment", Value::Null),
        ("max_score", json!(100)),
    ] {
        assert_eq!(submission[field], value);
    }
    let submitted_at: jiff::Timestamp = text_of(&submission["submitted_at"]).parse().unwrap();
    assert!(before <= submitted_at && submitted_at <= jiff::Timestamp::now());
    assert_eq!(
        teacher.get("/assignments/all/results").json()["students"][0]["total"],
        50
    );
    teacher
        .api("GET", "/metrics")
        .send()
        .says("\njudge_submissions 1\n")
        .says("\njudge_queue_live 0\n");
}

#[test]
fn several_files_and_a_zip_are_judged_alike() {
    let course = course_with("");
    let served = Served::start(&course);
    let ada = served.student("ada");
    let files: [(&str, &[u8]); 2] = [
        ("main.py", b"from lib.add import add\nprint(add(input()))\n"),
        (
            "lib/add.py",
            b"def add(line):\n    return sum(map(int, line.split()))\n",
        ),
    ];
    let send = |files: &[(&str, &[u8])]| {
        ada.api("POST", "/api/v1/problems/sum/submissions")
            .multipart(&[], files)
            .send()
    };

    assert_outcome(&ada.result_of(id_in(send(&files))), "AC", 100.0);
    assert_outcome(
        &ada.result_of(id_in(send(&[("Моята работа.zip", &zip(&files))]))),
        "AC",
        100.0,
    );
    assert_outcome(
        &ada.result_of(id_in(send(&[("../../sum.py", SUM_PY.as_bytes())]))),
        "AC",
        100.0,
    );

    send(&[]).is(400).says("parts named `file`");
    send(&[files[0], files[0]])
        .is(409)
        .says("Two files are called main.py");
    send(&[("essay.pdf", b"%PDF")]).is(409).says("essay.pdf");
    send(&[("work.zip", b"PK\x03\x04 and no more")])
        .is(409)
        .says("zip");
    assert_eq!(served.count("submissions"), 3);
}

#[test]
fn a_file_in_a_part_that_is_not_read_is_refused() {
    let course = course_with("");
    let served = Served::start(&course);
    let ada = served.student("ada");
    let send = |route: &str, part: &str| {
        let files: [(&str, &str, &[u8]); 2] = [
            ("file", "main.py", SUM_PY.as_bytes()),
            (part, "more.txt", b"40 2\n"),
        ];
        ada.api("POST", &format!("/api/v1/problems/sum/{route}"))
            .multipart_with_named_parts(&[], &files)
            .send()
    };

    send("submissions", "file2")
        .is(400)
        .says("more.txt is in a part named `file2`");
    send("submissions", "input").is(400);
    send("trials", "file2").is(400);
    assert_eq!(served.count("submissions"), 0);

    let trial = ada.result_of(id_in(send("trials", "input")));
    assert_contains(text_of(&trial["report"]), "42");
}

#[test]
fn a_repeated_key_gives_the_first_answer_even_in_a_race_or_past_a_limit() {
    let course = course_with("max-submissions = 1\n");
    let served = Served::start(&course);
    let (ada, bo) = (served.student("ada"), served.student("bo"));
    let request = ada
        .upload("sum/submissions", SUM_PY)
        .header("Idempotency-Key", "one");

    let ids: Vec<i64> = std::thread::scope(|scope| {
        let senders: Vec<_> = (0..8)
            .map(|_| scope.spawn(|| id_in(request.send())))
            .collect();
        senders
            .into_iter()
            .map(|sender| sender.join().unwrap())
            .collect()
    });
    ada.result_of(1);

    assert_eq!(ids, [1; 8]);
    assert_eq!(
        request.send().is(202).json(),
        json!({ "schema": 1, "id": 1, "status": "queued" })
    );
    ada.upload("sum/submissions", SUM_PY)
        .header("Idempotency-Key", "two")
        .send()
        .is(403);
    assert_eq!(
        id_in(
            bo.upload("sum/submissions", SUM_PY)
                .header("Idempotency-Key", "one")
                .send()
        ),
        2
    );
}

#[test]
fn the_assignment_must_be_named_only_where_several_are_open() {
    let closed = format!(
        "[assignments.old]\nproblems = ['sum']\ncloses = '{}'\n",
        hours_from_now(-1)
    );
    let course = course_with(&format!(
        "{closed}[assignments.again]\nproblems = ['sum', 'other']\n"
    ));
    course.test("other", "1", "1 2\n", "3\n");
    let served = Served::start(&course);
    let ada = served.student("ada");
    let assignment_of =
        |path| ada.result_of(id_in(ada.upload(path, SUM_PY).send()))["assignment"].clone();

    ada.upload("sum/submissions", SUM_PY)
        .send()
        .is(400)
        .says("week-1 and again");
    ada.upload("sum/submissions?assignment=old", SUM_PY)
        .send()
        .is(403)
        .says("closed at");
    ada.upload("other/submissions?assignment=week-1", SUM_PY)
        .send()
        .is(404);
    assert_eq!(assignment_of("sum/submissions?assignment=again"), "again");
    assert_eq!(assignment_of("other/submissions"), "again");
    assert_eq!(served.teacher().total_of("ada"), 0);
}

#[test]
fn the_list_is_paged_newest_first_and_has_no_trials() {
    let course = course_with(NO_RATE_LIMITS);
    let served = Served::start(&course);
    let teacher = served.teacher();
    let [ada, bo] = served.students(["ada", "bo"]);
    let mut own: Vec<i64> = (0..5).map(|_| ada.submit(SUM_PY)).collect();
    bo.submit(SUM_PY);
    id_in(ada.upload("sum/trials", SUM_PY).send());

    let (mut listed, mut next) = (Vec::new(), json!("/api/v1/submissions?limit=2"));
    while let Some(path) = next.as_str() {
        let page = ada.api("GET", path).send().is(200).json();
        listed.extend(
            items_of(&page["submissions"])
                .iter()
                .map(|one| one["id"].as_i64().unwrap()),
        );
        next = page["next"].clone();
    }

    own.reverse();
    assert_eq!(listed, own);
    assert_eq!(
        items_of(&teacher.get("/submissions").json()["submissions"]).len(),
        6
    );
    assert_eq!(
        items_of(&teacher.get("/submissions?user=bo").json()["submissions"]).len(),
        1
    );
    ada.get("/submissions?before=soon")
        .is(400)
        .says("\"message\"");
    ada.api("DELETE", "/api/v1/submissions/1")
        .send()
        .is(405)
        .says("\"message\"");
    ada.get("/nothing").is(404).says("\"message\"");
}

#[test]
fn the_list_refuses_a_status_that_it_cannot_filter_by() {
    let course = course_with("");
    let served = Served::start(&course);
    let ada = served.student("ada");
    ada.judged(SUM_PY);

    let ungraded = ada.get("/submissions?status=ungraded").is(200).json();

    assert_eq!(ungraded["submissions"], json!([]));
    ada.get("/submissions?status=queued")
        .is(400)
        .says("can only be `ungraded`");
    ada.page("/submissions?status=")
        .is(200)
        .says("/submissions/1");
}

#[test]
fn the_description_has_the_status_filter_and_the_formats_version() {
    let course = course_with("");
    let served = Served::start(&course);

    let description = served.request("GET", "/api/v1/openapi.json").send().json();

    let list = &description["paths"]["/api/v1/submissions"]["get"];
    let mut parameters = items_of(&list["parameters"]).iter();
    let filter = parameters.find(|one| one["name"] == "status").unwrap();
    assert_eq!(filter["schema"]["enum"], json!(["ungraded"]));
    for status in ["200", "400"] {
        let answer = &list["responses"][status]["content"]["application/json"]["schema"];
        assert_eq!(answer["allOf"][1]["required"], json!(["schema"]));
    }
}

#[test]
fn schemathesis_finds_no_fault_against_the_description() {
    if !have("schemathesis") {
        return;
    }
    let course = course_with("");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));
    ada.judged(ABSOLUTE);
    ada.judged(super::BROKEN);

    // With ids that exist, it meets real answers, and without them the refusals.
    let real_ids = "[[operations]]\ninclude-path-regex = 'problems/'\nparameters = { id = 'sum' }\n\
                    [[operations]]\ninclude-path-regex = 'assignments/'\nparameters = { id = 'week-1' }\n";
    for (person, settings) in [(&teacher, real_ids), (&ada, "")] {
        course.write("schemathesis.toml", settings);
        let mut command = Command::new("schemathesis");
        command.current_dir(course.path("")).args([
            "run",
            "--checks=all",
            "--seed=1",
            "--max-examples=15",
        ]);
        command.arg(format!("--header=Authorization: Bearer {}", person.token));
        Ran::of(command.arg(format!("http://{}/api/v1/openapi.json", served.address))).exits(0);
    }
}
