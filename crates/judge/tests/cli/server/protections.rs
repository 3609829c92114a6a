//! Students' text stays text, their programs stay confined, and their passwords stay off the wire.

use std::os::unix::fs::PermissionsExt;

use super::served::{SERVE, id_in};
use super::{RUBRIC, Served, WEEK_1, course_with, set_week_1, write_certificate};
use crate::support::{
    Course, Ran, SUM_PY, assert_contains, assert_lacks, have, level_works, text_of,
};

const MARKUP: &str = "</textarea></script><img src=x onerror=alert(1)>";

#[test]
fn whatever_a_student_writes_stays_text_on_every_page() {
    let course = course_with("feedback = 'full'\n");
    course.write("problems/sum/problem.toml", RUBRIC);
    let served = Served::start(&course);
    let teacher = served.teacher();
    let file_name = "<img src=x onerror=alert(1)>'.py";
    let source = format!("import sys\nprint({MARKUP:?})\nprint({MARKUP:?}, file=sys.stderr)\n");
    let name = format!("=1+1{MARKUP}");
    let people = ["ada", "bo"].map(|login| {
        served.person(
            &course
                .judge(&["user", "add", login, "--name", &name, "--format=json"])
                .json(),
        )
    });
    for (person, source) in [
        (&people[0], source.as_str()),
        (&people[1], &source),
        (&people[0], MARKUP),
    ] {
        let upload = person
            .api("POST", "/api/v1/problems/sum/submissions")
            .multipart(&[], &[(file_name, source.as_bytes())]);
        person.result_of(id_in(upload.send()));
    }
    people[0]
        .api("POST", "/api/v1/problems/sum/submissions")
        .multipart(&[], &[("<img src=x>.pdf", b"%PDF")])
        .send()
        .is(409);
    teacher.mark("ada", "1", MARKUP).is(303);

    let of_assignment =
        ["", "/events", "/findings", "/students/ada"].map(|end| format!("{WEEK_1}{end}"));
    let others = [
        "/submissions",
        "/submissions/1",
        "/submissions/1/events",
        "/submissions/3",
        "/problems/sum?from=1",
        "/staff/people",
        "/staff/log",
        "/staff/log?kind=refusals",
        "/submissions?user=%3Cimg%20src=x",
    ];
    for path in of_assignment.iter().map(String::as_str).chain(others) {
        teacher
            .page(path)
            .is(200)
            .says("&#60;img src=x")
            .does_not_say("<img");
    }
    teacher
        .page(&format!("{WEEK_1}/similar"))
        .is(200)
        .does_not_say("<img");
    teacher
        .page(&format!("{WEEK_1}/gradebook.csv"))
        .says("ada,'=1+1");

    let download = teacher
        .page(
            &teacher
                .page("/submissions/1")
                .between("Download: <a href=\"", "\""),
        )
        .is(200);
    assert_eq!(download.text(), source);
    assert_eq!(download.header("content-type"), "application/octet-stream");
    assert_eq!(download.header("x-content-type-options"), "nosniff");
    assert!(
        download
            .header("content-disposition")
            .starts_with("attachment; filename=\"_img_src_x_onerror_alert_1___.py\";")
    );
    assert!(
        download
            .header("content-security-policy")
            .ends_with("sandbox")
    );
}

#[test]
fn code_in_a_statement_keeps_its_styles() {
    let course = course_with("");
    course.write(
        "problems/sum/statement.md",
        "# Sums\n\n```\n<td style=\"text-align: right\">\n```\n",
    );
    let served = Served::start(&course);

    let page = served.student("ada").page("/problems/sum");

    page.says("text-align: right").does_not_say("align-right");
}

#[test]
fn a_statement_has_its_maths_and_pictures_and_links_to_nothing_hidden_or_elsewhere() {
    let course = course_with("");
    let statement = "# Sums\n\nPrint $a^2$. ![A figure](my%20figure.svg) ![Far](https://example.org/a.png) <script>alert(1)</script>\n\n\
                     [notes](notes.txt) [answer](tests/hidden/1.out) [run](javascript:alert(1))\n\n| a |\n|--:|\n| 1 |\n";
    course
        .write("problems/sum/statement.md", statement)
        .write("problems/sum/my figure.svg", "<svg/>");
    course
        .write("problems/sum/notes.txt", "notes")
        .write("problems/sum/unlinked.txt", "private");
    let served = Served::start(&course);
    let ada = served.student("ada");

    let page = ada
        .page("/problems/sum")
        .says("<msup>")
        .says("src=\"/problems/sum/statement/my%20figure.svg\"")
        .says("class=\"align-right\"");
    page.does_not_say("<script>alert")
        .does_not_say("javascript:")
        .does_not_say("src=\"http")
        .does_not_say("style=");
    assert_eq!(
        ada.page("/problems/sum/statement/my%20figure.svg")
            .header("content-type"),
        "image/svg+xml"
    );
    ada.page("/problems/sum/statement/notes.txt").is(200);
    for path in [
        "tests/hidden/1.out",
        "unlinked.txt",
        "../../judge.toml",
        "..%2F..%2Fjudge.toml",
    ] {
        ada.page(&format!("/problems/sum/statement/{path}")).is(404);
        ada.page(&format!("/problems/sum/files/{path}")).is(404);
    }
}

#[test]
fn a_program_cannot_read_the_data_even_in_a_folder_that_its_language_sees() {
    for level in ["namespaces", "landlock"]
        .into_iter()
        .filter(|level| level_works(level))
    {
        let elsewhere = Course::empty();
        elsewhere.write("library.txt", "meant to be read");
        std::fs::set_permissions(elsewhere.path(""), PermissionsExt::from_mode(0o755)).unwrap();
        let data = elsewhere.path("data");
        let course = course_with(&format!(
            "[languages.python]\nexpose = [{:?}]\n",
            elsewhere.path("")
        ));
        let invitation = Ran::of(
            course
                .command()
                .args(["user", "add", "ada", "--format=json", "--data"])
                .arg(&data),
        )
        .json();
        assert_eq!(data.metadata().unwrap().permissions().mode() & 0o777, 0o700);
        // Only the sandbox is to keep it closed here.
        for path in [data.clone(), data.join("judge.sqlite")] {
            std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
        }
        let served = Served::start_with(
            &course,
            course
                .command()
                .args(SERVE)
                .args(["--isolation", level, "--data"])
                .arg(&data),
        );
        let ada = served.person(&invitation);
        let paths = [
            elsewhere.path("library.txt"),
            data.join("judge.sqlite"),
            course.path("problems/sum/tests/hidden/1.out"),
        ];
        let source = format!(
            "for path in {paths:?}:\n    try:\n        open(path, 'rb').read()\n        print('read')\n    except OSError:\n        print('closed')\n"
        );

        let trial = ada
            .api("POST", "/api/v1/problems/sum/trials")
            .multipart(&[("input", "")], &[("main.py", source.as_bytes())]);

        let printed =
            &ada.result_of(id_in(trial.send()))["tests"][0]["evidence"]["output"]["lines"];
        assert_eq!(
            *printed,
            serde_json::json!(["read", "closed", "closed"]),
            "{level}"
        );
    }
}

#[test]
fn it_refuses_to_serve_without_a_sandbox() {
    let course = course_with("");

    course
        .judge(&["serve", "--listen=127.0.0.1:0", "--isolation=none"])
        .exits(2)
        .says("never runs with --isolation none");

    assert!(!course.path(".judge-data").exists());
}

#[test]
fn listening_beyond_loopback_in_the_clear_gets_a_warning_that_says_what_to_do() {
    let course = course_with("");
    let log_on = |listen| {
        Served::start_with(
            &course,
            course
                .command()
                .args(["serve", "--format=json", "--listen", listen]),
        )
        .log()
    };

    assert_lacks(&log_on("127.0.0.1:0"), "TLS");
    assert_contains(
        &log_on("0.0.0.0:0"),
        "set `tls-certificate` and `tls-key`, or name the `proxy`",
    );
    set_week_1(&course, "[server]\nproxy = '127.0.0.1'\n");
    assert_lacks(&log_on("0.0.0.0:0"), "TLS");
}

#[test]
fn it_serves_tls_and_submit_checks_the_certificate() {
    if !have("openssl") {
        return;
    }
    let course =
        course_with("[server]\ntls-certificate = 'certificate.pem'\ntls-key = 'key.pem'\n");
    write_certificate(&course, "127.0.0.1");
    course.write("sum.py", SUM_PY);
    let served = Served::start(&course);
    let (url, ada) = (text_of(&served.started["url"]), served.student("ada"));
    let submit = || {
        let mut command = course.command();
        command
            .env("JUDGE_TOKEN", &ada.token)
            .args(["submit", "sum", "sum.py", "--server", url]);
        command
    };

    assert!(url.starts_with("https://"));
    Ran::of(&mut submit()).exits(3).says("certificate");
    Ran::of(submit().env("SSL_CERT_FILE", course.path("certificate.pem")))
        .exits(0)
        .says("Score: 100 / 100");
}
