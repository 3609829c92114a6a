//! Every kind of problem is judged on the server as `judge run` judges it.

use serde_json::json;
use walkdir::WalkDir;

use super::Served;
use super::served::id_in;
use crate::support::{Course, Ran, have, test_verdicts};

pub const EXAMPLE_OF_EACH_KIND: [&str; 6] = [
    "checker-icpc",
    "checks-reverse",
    "command-line-tool",
    "include-driver",
    "interactor-icpc",
    "suite-pytest",
];

fn course_of_examples(ids: &[&str]) -> Course {
    let course = Course::empty();
    for id in ids {
        course.copy_in(&format!("examples/{id}"), &format!("problems/{id}"));
    }
    course
}

#[test]
fn the_examples_solutions_get_the_same_verdicts_and_scores() {
    if !have("pytest") {
        return;
    }
    let course = course_of_examples(&EXAMPLE_OF_EACH_KIND);
    let served = Served::start(&course);
    let (token, server) = (
        served.teacher().token,
        format!("--server=http://{}", served.address),
    );

    for id in EXAMPLE_OF_EACH_KIND {
        let solutions = WalkDir::new(course.path(&format!("problems/{id}/solutions")))
            .min_depth(2)
            .max_depth(2);
        for solution in solutions.sort_by_file_name().into_iter().take(3) {
            let path = solution.unwrap().into_path();
            let local = Ran::of(
                course
                    .command()
                    .args(["run", id, "--format=json"])
                    .arg(&path),
            )
            .json();
            let sent = Ran::of(
                course
                    .command()
                    .env("JUDGE_TOKEN", &token)
                    .args(["submit", id, &server, "--format=json"])
                    .arg(&path),
            )
            .json();
            assert_eq!(
                (&sent["score"], test_verdicts(&sent)),
                (&local["score"], test_verdicts(&local)),
                "{path:?}"
            );
        }
    }
}

#[test]
fn of_a_suite_students_get_the_starter_and_the_sample_tests_alone() {
    if !have("pytest") {
        return;
    }
    let course = course_of_examples(&["suite-pytest"]);
    course.write(
        "problems/suite-pytest/suite/hidden/test_more.py",
        "def test_secret_name():\n    assert 7310942 == 0 or __import__('words').__name__\n",
    );
    let served = Served::start(&course);
    let ada = served.student("ada");

    let page = ada
        .page("/problems/suite-pytest")
        .says("name=\"name\" value=\"words.py\"")
        .does_not_say("test_more")
        .does_not_say("own input");
    let sample_tests = format!(
        "/problems/suite-pytest/files/sample-tests/{}",
        page.between("files/sample-tests/", "\"")
    );
    ada.page(&sample_tests).is(200).says("def test_");
    let starter = ada
        .page("/problems/suite-pytest/files/starter/words.py")
        .is(200)
        .body;
    for route in ["trials", "submissions"] {
        let upload = ada
            .api("POST", &format!("/api/v1/problems/suite-pytest/{route}"))
            .multipart(&[], &[("words.py", &starter)]);
        let result = ada.result_of(id_in(upload.send())).to_string();
        assert_eq!(
            result.contains("hidden/test 1"),
            route == "submissions",
            "{result}"
        );
        assert!(
            !result.contains("secret_name") && !result.contains("7310942"),
            "{result}"
        );
    }
}

#[test]
fn ones_own_input_comes_with_arguments_and_the_problems_data_files() {
    let course = Course::with_sum();
    course
        .write("problems/sum/problem.toml", "files = ['words.txt']\n")
        .write("problems/sum/words.txt", "given");
    let served = Served::start(&course);
    let ada = served.student("ada");
    let source = b"import sys\nprint(sys.argv[1:], open('words.txt').read().strip())\n";
    let try_out = |arguments| {
        ada.api("POST", "/api/v1/problems/sum/trials")
            .multipart(&[("arguments", arguments)], &[("main.py", source)])
            .send()
    };

    let trial = ada.result_of(id_in(try_out("-n 'two words'")));

    assert_eq!(
        trial["tests"][0]["evidence"]["output"]["lines"],
        json!(["['-n', 'two words'] given"])
    );
    try_out("'not closed").is(409).says("Close each quote");
    ada.page("/problems/sum/files/data/words.txt").says("given");
}
