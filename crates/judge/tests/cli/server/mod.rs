//! `judge serve`, through its commands, its API and its pages.

mod access;
mod accounts;
mod api;
mod backups;
mod course_edits;
mod downloads;
mod durability;
mod feedback;
mod gate;
mod grades;
mod http;
mod in_browser;
mod limits;
mod problem_kinds;
mod protections;
mod rosters;
mod served;
mod submit;
mod turns;
mod workers;

use std::process::Command;

use self::served::{Person, Served};
use crate::support::{Course, Ran};

const WEEK_1: &str = "/staff/assignments/week-1";
const RUBRIC: &str = "[rubric.design]\npoints = 10\n";
/// Python that does not compile.
const BROKEN: &str = "print(\n";
/// It passes the sample of `Course::with_sum`, and no other test.
const ONLY_SAMPLE: &str = "print(5)\n";
/// With these, no test is refused for its pace.
const NO_RATE_LIMITS: &str = "[server]\nmax-per-minute = 1000\nmax-pending = 1000\n";

/// The problem `sum`, set as `week-1` with these further settings.
fn course_with(settings: &str) -> Course {
    let course = Course::with_sum();
    set_week_1(&course, settings);
    course
}

fn set_week_1(course: &Course, settings: &str) {
    let start = "[grading]\ntimezone = 'UTC'\n[assignments.week-1]\nproblems = ['sum']\n";
    course.write("judge.toml", format!("{start}{settings}"));
}

/// As the settings take it, in UTC.
fn hours_from_now(hours: i64) -> String {
    let time = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(hours);
    time.strftime("%F %R").to_string()
}

/// The checker of `sum` fails, which is a judge error, where the program prints `boom`.
fn add_fragile_checker(course: &Course) {
    let checker = "import sys\nprinted = sys.stdin.read().split()\nassert printed != ['boom'], 'checker-secret'\n\
                   sys.exit(42 if printed == open(sys.argv[2]).read().split() else 43)\n";
    course.write("problems/sum/checker.py", checker);
}

/// Writes `certificate.pem` and `key.pem`. It is its own authority.
fn write_certificate(course: &Course, address: &str) {
    let making = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test -keyout key.pem -out certificate.pem \
         -addext subjectAltName=IP:{address} -addext basicConstraints=critical,CA:FALSE"
    );
    Ran::of(
        Command::new("openssl")
            .current_dir(course.path(""))
            .args(making.split_whitespace()),
    )
    .exits(0);
}
