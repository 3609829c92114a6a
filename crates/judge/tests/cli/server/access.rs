//! Every route, tried by every kind of caller.

use judge_server::routes;

use super::http::{Answer, Request};
use super::served::id_in;
use super::{Person, Served, course_with, hours_from_now};
use crate::support::SUM_PY;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Who {
    Nobody,
    Classmate,
    Owner,
    Assistant,
    Teacher,
}

use Who::{Assistant, Classmate, Nobody, Owner, Teacher};

/// The least who gets in. It is written out, so that a change to the server's own table fails here.
const TABLE: &[(&str, Who)] = &[
    ("GET /healthz", Nobody),
    ("GET /api/v1/openapi.json", Nobody),
    ("GET /assets/{name}", Nobody),
    ("GET /sign-in", Nobody),
    ("POST /sign-in", Nobody),
    ("GET /welcome/{token}", Nobody),
    ("POST /welcome/{token}", Nobody),
    ("GET /join", Nobody),
    ("POST /join", Nobody),
    ("GET /api/v1/problems", Classmate),
    ("GET /api/v1/problems/{id}", Classmate),
    ("POST /api/v1/problems/{id}/submissions", Classmate),
    ("POST /api/v1/problems/{id}/trials", Classmate),
    ("GET /api/v1/submissions", Classmate),
    ("GET /api/v1/submissions/{id}", Owner),
    ("GET /", Classmate),
    ("GET /problems/{id}", Classmate),
    ("GET /problems/{id}/statement/{*path}", Classmate),
    ("GET /problems/{id}/files/{*path}", Classmate),
    ("POST /problems/{id}/submissions", Classmate),
    ("GET /submissions", Classmate),
    ("GET /submissions/{id}", Owner),
    ("GET /submissions/{id}/events", Owner),
    ("GET /submissions/{id}/files/{*path}", Owner),
    ("GET /account", Classmate),
    ("POST /account/password", Classmate),
    ("POST /view-as/stop", Classmate),
    ("GET /api/v1/assignments/{id}/results", Assistant),
    ("GET /staff", Assistant),
    ("GET /staff/term.csv", Assistant),
    ("GET /staff/assignments/{id}", Assistant),
    ("GET /staff/assignments/{id}/events", Assistant),
    ("GET /staff/assignments/{id}/findings", Assistant),
    ("GET /staff/assignments/{id}/similar", Assistant),
    ("GET /staff/assignments/{id}/downloads", Assistant),
    ("GET /staff/assignments/{id}/gradebook.csv", Assistant),
    ("POST /staff/assignments/{id}/upload.csv", Assistant),
    ("GET /staff/assignments/{id}/submissions.zip", Assistant),
    ("GET /staff/assignments/{id}/students/{login}", Assistant),
    (
        "POST /staff/assignments/{id}/students/{login}/marks",
        Assistant,
    ),
    ("GET /staff/problems/{id}/tests/{index}/{part}", Assistant),
    ("GET /staff/rejudges/{id}", Assistant),
    ("GET /staff/rejudges/{id}/events", Assistant),
    ("GET /staff/people", Assistant),
    ("GET /staff/workers", Assistant),
    ("GET /staff/workers/events", Assistant),
    ("GET /staff/log", Assistant),
    ("GET /metrics", Teacher),
    ("POST /api/v1/problems/{id}/rejudge", Teacher),
    ("POST /staff/problems/{id}/rejudge", Teacher),
    ("POST /staff/assignments/{id}/release", Teacher),
    (
        "POST /staff/assignments/{id}/students/{login}/extension",
        Teacher,
    ),
    (
        "POST /staff/assignments/{id}/students/{login}/override",
        Teacher,
    ),
    ("POST /staff/people", Teacher),
    ("POST /staff/roster", Teacher),
    ("POST /staff/enrolment", Teacher),
    ("POST /staff/people/{login}/reset", Teacher),
    ("POST /staff/people/{login}/disable", Teacher),
    ("POST /staff/people/{login}/view-as", Teacher),
    ("POST /staff/people/{login}/role", Teacher),
    // These two end what the callers got in with.
    ("POST /account/token", Classmate),
    ("POST /sign-out", Classmate),
];

/// The route with things that exist in place of its parameters.
fn real_path(pattern: &str, link: &str) -> String {
    let replacements = [
        ("/welcome/{token}", link),
        ("problems/{id}", "problems/sum"),
        ("assignments/{id}", "assignments/week-1"),
        ("{id}/files/{*path}", "1/files/main.py"),
        ("{id}", "1"),
        ("statement/{*path}", "statement/figure.svg"),
        ("{*path}", "starter/main.py"),
        ("{name}", "site.css"),
        ("{login}", "cy"),
        ("{index}/{part}", "1/input"),
    ];
    replacements
        .iter()
        .fold(pattern.to_owned(), |path, (from, to)| {
            path.replace(from, to)
        })
}

fn is_for_api(path: &str) -> bool {
    path.starts_with("/api/") || path == "/metrics"
}

fn try_route(served: &Served<'_>, caller: Option<&Person>, method: &str, path: &str) -> Answer {
    let request = match caller {
        None => served.request(method, path),
        Some(person) if is_for_api(path) => person.api(method, path),
        Some(person) => person.in_browser(method, path),
    };
    if method == "GET" {
        return request.send();
    }
    let csrf = caller.map_or("", Person::csrf);
    request
        .form(&[("csrf", csrf), ("problem", "sum"), ("role", "student")])
        .send()
}

/// The refusal that the table calls for. Nothing if the caller gets in.
fn refusal(who: Who, least: Who, method: &str, path: &str) -> Option<u16> {
    match who {
        _ if who >= least => None,
        Nobody if method == "GET" && !is_for_api(path) => Some(303),
        Nobody => Some(401),
        Classmate | Owner => Some(404),
        Assistant | Teacher => Some(403),
    }
}

#[test]
fn the_table_of_routes_holds_for_every_caller() {
    let mut own: Vec<String> = routes()
        .iter()
        .map(|route| format!("{} {}", route.method, route.path))
        .collect();
    let mut listed: Vec<&str> = TABLE.iter().map(|(route, _)| *route).collect();
    own.sort();
    listed.sort();
    assert_eq!(own, listed);

    let course = course_with("");
    course
        .write("problems/sum/statement.md", "![A figure](figure.svg)")
        .write("problems/sum/figure.svg", "<svg/>");
    course.write("problems/sum/starter/main.py", "pass\n");
    let served = Served::start(&course);
    let teacher = served.teacher();
    let [owner, invited] = served.students(["ada", "cy"]);
    let (classmate, assistant) = (served.student("bo"), served.add("al", "assistant"));
    owner.judged(SUM_PY);
    teacher.post("/staff/enrolment", &[("open", "yes")]).is(303);
    teacher
        .api("POST", "/api/v1/problems/sum/rejudge")
        .send()
        .is(202);
    let callers = [
        (Nobody, None),
        (Classmate, Some(&classmate)),
        (Owner, Some(&owner)),
        (Assistant, Some(&assistant)),
        (Teacher, Some(&teacher)),
    ];

    for (route, least) in TABLE {
        let (method, pattern) = route.split_once(' ').unwrap();
        let path = real_path(pattern, &invited.link);
        for (who, caller) in callers {
            let answer = try_route(&served, caller, method, &path);
            let context = format!("{who:?} at {route}: {}", answer.text());
            match refusal(who, *least, method, &path) {
                Some(status) => assert_eq!(answer.status, status, "{context}"),
                // These forms' own checks refuse what was sent, which shows that they were reached.
                None if answer.status == 403 => assert!(
                    context.contains("password is wrong") || context.contains("course&#39;s code."),
                    "{context}"
                ),
                None if method == "POST" => assert!(
                    [200, 202, 303, 400, 409].contains(&answer.status),
                    "{context}"
                ),
                None if path == "/sign-in" && who != Nobody => {
                    assert_eq!(answer.status, 303, "{context}")
                }
                None => assert_eq!(answer.status, 200, "{context}"),
            }
            assert!(
                answer
                    .header("content-security-policy")
                    .starts_with("default-src 'none'"),
                "{context}"
            );
        }
    }
}

#[test]
fn no_form_is_taken_without_its_token_or_from_another_site() {
    let course = course_with("");
    let served = Served::start(&course);
    let (teacher, other) = (served.teacher(), served.student("cy"));
    let forms = TABLE
        .iter()
        .filter_map(|(route, least)| Some((route.strip_prefix("POST ")?, *least)));

    for (pattern, least) in forms.filter(|(pattern, _)| !is_for_api(pattern)) {
        let form = |csrf| {
            teacher
                .in_browser("POST", &real_path(pattern, "/welcome/x"))
                .form(&[("csrf", csrf)])
        };
        form(teacher.csrf())
            .header("Origin", "http://elsewhere.example")
            .send()
            .is(403)
            .says("another site");
        form(teacher.csrf())
            .header("Origin", "null")
            .send()
            .is(403)
            .says("another site");
        form(teacher.csrf())
            .header("Sec-Fetch-Site", "same-site")
            .send()
            .is(403)
            .says("another site");
        if least != Nobody {
            form("").send().is(403).says("out of date");
            form(other.csrf()).send().is(403).says("out of date");
        }
    }
}

#[test]
fn a_session_is_no_token_and_a_token_is_no_session() {
    let course = course_with("");
    let served = Served::start(&course);
    let teacher = served.teacher();
    let (name, session) = teacher.cookie().split_once('=').unwrap();
    let as_token = |token: &str| {
        served
            .request("GET", "/api/v1/problems")
            .header("Authorization", &format!("Bearer {token}"))
    };

    teacher
        .in_browser("POST", "/api/v1/problems/sum/rejudge")
        .send()
        .is(401);
    as_token(session).send().is(401);
    as_token(served.student("ada").link.trim_start_matches("/welcome/"))
        .send()
        .is(401);
    served
        .request("GET", "/staff")
        .header("Cookie", &format!("{name}={}", teacher.token))
        .send()
        .is(303);
}

#[test]
fn a_problem_that_has_not_opened_is_as_absent_as_one_that_does_not_exist() {
    let course = course_with(&format!(
        "[assignments.later]\ntitle = 'Surprise'\nproblems = ['sum', 'secret']\nopens = '{}'\n",
        hours_from_now(5)
    ));
    course
        .test("secret", "sample/1", "1\n", "1\n")
        .test("unset", "sample/1", "1\n", "1\n");
    course.write("problems/secret/starter/main.py", "pass\n");
    let served = Served::start(&course);
    let (teacher, ada) = (served.teacher(), served.student("ada"));

    for id in ["secret", "unset", "absent", "..%2Fproblems%2Fsecret"] {
        let absent = ada.get("/problems/nothing").text();
        assert_eq!(ada.get(&format!("/problems/{id}")).is(404).text(), absent);
        assert_eq!(
            ada.upload(&format!("{id}/submissions"), SUM_PY)
                .send()
                .is(404)
                .text(),
            absent
        );
        assert_eq!(
            ada.upload(&format!("{id}/trials"), SUM_PY)
                .send()
                .is(404)
                .text(),
            absent
        );
        ada.page(&format!("/problems/{id}")).is(404);
        ada.page(&format!("/problems/{id}/files/starter/main.py"))
            .is(404);
    }
    ada.upload("sum/submissions?assignment=later", SUM_PY)
        .send()
        .is(404);
    ada.page("/problems/sum?assignment=later").is(404);
    ada.get("/problems")
        .says("sum")
        .does_not_say("secret")
        .does_not_say("unset")
        .does_not_say("later");
    ada.page("/")
        .does_not_say("Surprise")
        .does_not_say("secret");
    teacher.get("/problems").says("secret").says("unset");
    id_in(teacher.upload("secret/submissions", "print(1)").send());
}

#[test]
fn a_classmates_work_is_in_no_list_and_no_editor() {
    let course = course_with("");
    let served = Served::start(&course);
    let (ada, bo) = (served.student("ada"), served.student("bo"));
    let id = ada.submit(SUM_PY);

    for query in ["", "?user=ada", "?problem=sum", "?assignment=week-1"] {
        bo.get(&format!("/submissions{query}"))
            .is(200)
            .says("\"submissions\":[]");
        bo.page(&format!("/submissions{query}"))
            .is(200)
            .says("Nothing here yet");
    }
    bo.page(&format!("/problems/sum?from={id}")).is(404);
    ada.page(&format!("/problems/sum?from={id}"))
        .is(200)
        .says("print(a + b)");
}

#[test]
fn a_teacher_sees_what_a_student_sees_and_can_change_nothing_there() {
    let course = course_with("");
    let served = Served::start(&course);
    let (teacher, assistant, ada) = (
        served.teacher(),
        served.add("al", "assistant"),
        served.student("ada"),
    );
    let id = ada.judged(super::ONLY_SAMPLE)["id"].clone();
    let viewing = teacher
        .post("/staff/people/ada/view-as", &[])
        .is(303)
        .cookie()
        .to_owned();
    let with_cookie = |person: &Person, method, path: &str| {
        Request::new(&served.address, method, path)
            .header("Cookie", &format!("{}; {viewing}", person.cookie()))
    };

    teacher.page(&format!("/submissions/{id}")).says("10 20");
    with_cookie(&teacher, "GET", &format!("/submissions/{id}"))
        .send()
        .is(200)
        .says("Stop viewing")
        .does_not_say("10 20");
    with_cookie(&teacher, "GET", "/staff").send().is(404);
    for path in ["/problems/sum/submissions", "/account/token"] {
        with_cookie(&teacher, "POST", path)
            .form(&[("csrf", teacher.csrf())])
            .send()
            .is(403)
            .says("only viewing");
    }
    // The cookie gives nobody else anything.
    with_cookie(&assistant, "GET", "/")
        .send()
        .does_not_say("Stop viewing");
    with_cookie(&served.student("bo"), "GET", &format!("/submissions/{id}"))
        .send()
        .is(404);
    teacher.page("/staff/log").says("viewed the site as ada");
}
