//! Users, and their ways in.

use serde_json::json;

use super::http::Answer;
use super::served::PASSWORD;
use super::{Served, course_with};
use crate::support::{Course, SUM_PY, text_of};

fn sign_in(served: &Served<'_>, login: &str, password: &str) -> Answer {
    served
        .request("POST", "/sign-in")
        .form(&[("login", login), ("password", password)])
        .send()
}

#[test]
fn the_first_start_prints_a_link_that_makes_one_teacher() {
    let course = Course::with_sum();
    let path_of_link = |served: &Served<'_>| {
        text_of(&served.started["link"]).replace(&format!("http://{}", served.address), "")
    };
    let earlier = path_of_link(&Served::start(&course));
    let served = Served::start(&course);
    let become_teacher = |path: &str, login| {
        served
            .request("POST", path)
            .form(&[("login", login), ("password", PASSWORD)])
            .send()
    };

    become_teacher(&earlier, "early").is(410);
    become_teacher(&path_of_link(&served), "tess").is(303);
    become_teacher(&path_of_link(&served), "second").is(410);

    let users = course.judge(&["user", "list", "--format=json"]).json();
    assert_eq!(
        users["users"],
        json!([{ "login": "tess", "name": "tess", "role": "teacher", "has_password": true, "disabled": false }])
    );
    drop(served);
    assert!(Served::start(&course).started["link"].is_null());
}

#[test]
fn a_user_can_be_added_before_there_is_a_server() {
    let course = course_with("[server]\nurl = 'https://Judge.example.edu/'\n");
    let added = course
        .judge(&[
            "user",
            "add",
            "ada",
            "--name",
            "Ada Example",
            "--format=json",
        ])
        .exits(0)
        .json();
    assert_eq!(
        (&added["schema"], &added["login"]),
        (&json!(1), &json!("ada"))
    );
    assert!(text_of(&added["link"]).starts_with("https://judge.example.edu/welcome/"));
    course
        .judge(&["user", "add", "ADA"])
        .exits(2)
        .says("the login `ada` is taken");
    course
        .judge(&["user", "add", "../ada"])
        .exits(2)
        .says("cannot be a login");
    course
        .judge(&["user", "reset", "adda"])
        .exits(2)
        .says("did you mean `ada`?");

    let served = Served::start(&course);
    let ada = served.person(&added);
    assert_eq!(ada.judged(SUM_PY)["user"], "ada");
    let welcomed = served
        .request("POST", &ada.link)
        .form(&[("password", PASSWORD)])
        .send();
    assert!(
        welcomed
            .header("set-cookie")
            .ends_with("HttpOnly; SameSite=Lax; Secure")
    );
}

#[test]
fn a_link_works_once_and_expires_and_neither_it_nor_a_password_is_stored() {
    let course = course_with("");
    let served = Served::start(&course);
    let (ada, bo) = (served.student("ada"), served.student("bo"));
    let use_link = |link: &str, password| {
        served
            .request("POST", link)
            .form(&[("password", password)])
            .send()
    };

    served
        .request("GET", &ada.link)
        .send()
        .is(200)
        .says("Welcome, ada");
    use_link(&ada.link, "short").is(400).says("at least 8");
    let session = use_link(&ada.link, PASSWORD)
        .is(303)
        .cookie()
        .split_once('=')
        .unwrap()
        .1
        .to_owned();
    use_link(&ada.link, "another password")
        .is(410)
        .says("works once");
    sign_in(&served, " Ada", PASSWORD).is(303);

    let fifteen_days = "UPDATE tokens SET expires_at = expires_at - 15 * 24 * 3600 * 1000000";
    served.database().execute(fifteen_days, ()).unwrap();
    use_link(&bo.link, PASSWORD).is(410);

    course.judge(&["backup", "copy"]).exits(0);
    let stored = String::from_utf8_lossy(&std::fs::read(course.path("copy")).unwrap()).into_owned();
    assert!(stored.contains("$argon2id$"));
    for secret in [
        PASSWORD,
        &ada.token,
        &session,
        bo.link.trim_start_matches("/welcome/"),
    ] {
        assert!(!stored.contains(secret), "{secret}");
    }
}

#[test]
fn wrong_passwords_are_throttled_for_that_login_alone_and_lock_nobody_out_of_their_own_browser() {
    let course = course_with("");
    let served = Served::start(&course);
    let (ada, bo) = (served.student("ada"), served.student("bo"));
    ada.cookie();
    bo.cookie();
    let earlier = [
        sign_in(&served, "ada", PASSWORD),
        sign_in(&served, "bo", PASSWORD),
    ];

    for login in ["ada", "nobody"] {
        for _ in 0..5 {
            sign_in(&served, login, "a wrong guess")
                .is(403)
                .says("The login or the password is wrong.");
        }
        let refusal = sign_in(&served, &login.to_uppercase(), PASSWORD).is(429);
        assert!(refusal.header("retry-after").parse::<u32>().unwrap() <= 60);
    }
    sign_in(&served, "bo", PASSWORD).is(303);
    ada.page("/").is(200);
    for (browser, status) in earlier.iter().zip([303, 429]) {
        let request = served
            .request("POST", "/sign-in")
            .header("Cookie", browser.last_cookie());
        request
            .form(&[("login", "ada"), ("password", PASSWORD)])
            .send()
            .is(status);
    }
}

#[test]
fn signing_in_leads_back_to_the_page_and_never_to_another_site() {
    let course = course_with("");
    let served = Served::start(&course);
    served.student("ada").cookie();
    let asked = served
        .request("GET", "/problems/sum?assignment=week-1")
        .send()
        .is(303);
    let next = served
        .request("GET", asked.header("location"))
        .send()
        .field("next");

    for (next, expected) in [
        (next.as_str(), "/problems/sum?assignment=week-1"),
        ("//elsewhere.example", "/"),
        ("/\\elsewhere.example", "/"),
        ("/\t/elsewhere.example", "/"),
        ("https://elsewhere.example", "/"),
    ] {
        let form = [("login", "ada"), ("password", PASSWORD), ("next", next)];
        assert_eq!(
            served
                .request("POST", "/sign-in")
                .form(&form)
                .send()
                .header("location"),
            expected
        );
    }
}

#[test]
fn disabling_resetting_and_signing_out_end_every_way_in_at_once() {
    let course = course_with("");
    let served = Served::start(&course);
    let teacher = served.teacher();
    let [ada, bo, cy] = served.students(["ada", "bo", "cy"]);
    ada.judged(SUM_PY);

    for (person, action) in [(&ada, "disable"), (&bo, "reset")] {
        person.page("/").is(200);
        course.judge(&["user", action, &person.login]).exits(0);
        person.page("/").is(303);
        person.get("/problems").is(401);
        sign_in(&served, &person.login, PASSWORD).is(403);
    }
    assert_eq!(teacher.total_of("ada"), 100);
    served
        .person(
            &course
                .judge(&["user", "reset", "ada", "--format=json"])
                .json(),
        )
        .page("/")
        .is(200);

    cy.post("/sign-out", &[]).is(303);
    cy.page("/").is(303);
    teacher.post("/staff/people/tess/disable", &[]).is(409);
    teacher
        .page("/staff/log")
        .says("judge user</strong> disabled ada");
}

#[test]
fn a_new_password_ends_other_sessions_and_a_new_token_ends_the_last() {
    let course = course_with("");
    let served = Served::start(&course);
    let mut ada = served.student("ada");

    let token = ada
        .post("/account/token", &[])
        .between("JUDGE_TOKEN=", "\n");
    ada.get("/problems").is(401);
    ada.token = token;
    ada.get("/problems").is(200);

    ada.post(
        "/account/password",
        &[
            ("old", "not the password"),
            ("password", "the new password"),
        ],
    )
    .is(403);
    ada.post(
        "/account/password",
        &[("old", PASSWORD), ("password", "the new password")],
    )
    .is(303);
    ada.page("/").is(303);
    ada.get("/problems").is(401);
    sign_in(&served, "ada", "the new password").is(303);
}

#[test]
fn students_join_with_the_code_while_enrolment_is_open() {
    let course = course_with("");
    let served = Served::start(&course);
    let teacher = served.teacher();
    let join = |code: &str, login| {
        let form = [
            ("code", code),
            ("login", login),
            ("name", "Ada Example"),
            ("password", PASSWORD),
            ("role", "teacher"),
        ];
        served.request("POST", "/join").form(&form).send()
    };
    join("", "ada").is(403).says("Enrolment is closed");

    teacher.post("/staff/enrolment", &[("open", "yes")]).is(303);
    let code = teacher.page("/staff/people").between("/join?code=", "\"");
    served
        .add("al", "assistant")
        .page("/staff/people")
        .does_not_say(&code);
    join("wrong", "ada").is(403);
    join(&code, "Tess").is(409);
    let joined = join(&code.to_uppercase().replace('-', " "), "ada").is(303);
    served
        .request("GET", "/staff")
        .header("Cookie", joined.cookie())
        .send()
        .is(404);

    teacher.post("/staff/enrolment", &[("open", "no")]).is(303);
    join(&code, "bo").is(403);
}

#[test]
fn only_the_named_proxy_can_say_who_somebody_is() {
    let as_ada =
        |served: &Served<'_>, path| served.request("GET", path).header("X-Remote-User", "ada");
    let course = course_with("[server]\nproxy = '127.0.0.1'\nuser-header = 'X-Remote-User'\n");
    let served = Served::start(&course);
    as_ada(&served, "/")
        .send()
        .is(403)
        .says("not in this course");
    served.student("ada");

    let csrf = as_ada(&served, "/").send().is(200).field("csrf");
    let new_token = |csrf| {
        served
            .request("POST", "/account/token")
            .header("X-Remote-User", "ada")
            .form(&[("csrf", csrf)])
            .send()
    };
    new_token("").is(403);
    new_token(&csrf).is(200);
    as_ada(&served, "/")
        .header("X-Remote-User", "ada")
        .send()
        .is(303);
    as_ada(&served, "/api/v1/problems").send().is(401);
    drop(served);

    super::set_week_1(
        &course,
        "[server]\nproxy = '127.0.0.2'\nuser-header = 'X-Remote-User'\n",
    );
    as_ada(&Served::start(&course), "/").send().is(303);
    super::set_week_1(&course, "[server]\nuser-header = 'X-Remote-User'\n");
    course
        .judge(&super::served::SERVE)
        .exits(2)
        .says("judge.toml:6")
        .says("name the proxy");
}
