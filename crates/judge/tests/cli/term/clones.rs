//! Git clones, dated by their commits.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use serde_json::json;
use walkdir::WalkDir;

use super::{RUBRIC, course_with, feedback_of, grade_week_1, set_week_1, totals};
use crate::support::{
    ABSOLUTE, Course, Ran, SUM_PY, assert_contains, have, scores_by_problem, student, text_of, zip,
};

const RULES: &str =
    "due = '2026-03-14 23:59'\nlate-penalty = '10% per day'\ncloses = '2026-03-21 23:59'\n";
const EARLY: &str = "2026-03-10T12:00:00Z";
/// The last second, on another clock.
const ON_TIME: &str = "2026-03-14T14:59:59-07:00";
const ONE_DAY_LATE: &str = "2026-03-14T22:00:00Z";
const SIX_DAYS_LATE: &str = "2026-03-20T12:00:00Z";
const AFTER_CLOSING: &str = "2026-04-01T12:00:00Z";

struct GitClone<'a> {
    course: &'a Course,
    folder: String,
}

impl<'a> GitClone<'a> {
    fn new(course: &'a Course, folder: &str) -> Self {
        Self::with_flags(course, folder, &[])
    }

    fn with_flags(course: &'a Course, folder: &str, flags: &[&str]) -> Self {
        let folder = format!("class/{folder}");
        fs::create_dir_all(course.path(&folder)).unwrap();
        let clone = Self { course, folder };
        clone.git(EARLY, &[&["init", "--initial-branch=main"], flags].concat());
        clone
    }

    fn git(&self, time: &str, args: &[&str]) -> &Self {
        let mut git = Command::new("git");
        git.current_dir(self.course.path(&self.folder));
        git.env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_COMMITTER_DATE", time)
            .env("GIT_AUTHOR_DATE", EARLY);
        git.args(["-c", "user.name=Ada", "-c", "user.email=ada@example.edu"]);
        Ran::of(git.args(args)).exits(0);
        self
    }

    fn commit(&self, time: &str, file: &str, contents: &str) -> &Self {
        self.course
            .write(&format!("{}/{file}", self.folder), contents);
        self.git(time, &["add", "--all"])
            .git(time, &["commit", "--message=Work"])
    }
}

#[test]
fn the_better_of_the_last_commit_and_the_last_on_time_counts() {
    if !have("git") {
        return;
    }
    let course = course_with(RULES);
    let clone = |name| GitClone::new(&course, name);
    clone("punctual")
        .commit(EARLY, "sum.py", SUM_PY)
        .commit(ON_TIME, "sum.py", ABSOLUTE);
    clone("improved")
        .commit(ON_TIME, "sum.py", ABSOLUTE)
        .commit(ONE_DAY_LATE, "sum.py", SUM_PY);
    clone("too-slow")
        .commit(ON_TIME, "sum.py", ABSOLUTE)
        .commit(SIX_DAYS_LATE, "sum.py", SUM_PY);
    clone("tidied")
        .commit(ON_TIME, "sum.py", SUM_PY)
        .commit(AFTER_CLOSING, "README.md", "Done");
    clone("only-late")
        .commit(EARLY, "task.pdf", "%PDF")
        .commit(ONE_DAY_LATE, "sum.py", SUM_PY);
    clone("late-then-tidied")
        .commit(ONE_DAY_LATE, "sum.py", SUM_PY)
        .commit(AFTER_CLOSING, "README.md", "Done");
    clone("closed").commit(AFTER_CLOSING, "sum.py", SUM_PY);
    clone("empty");

    let results = grade_week_1(&course)
        .exits(0)
        .does_not_say("no time")
        .json();

    let expected = json!({
        "closed": 0, "empty": 0, "improved": 90, "late-then-tidied": 90, "only-late": 90, "punctual": 50,
        "tidied": 100, "too-slow": 50,
    });
    assert_eq!(totals(&results), expected);
    for (id, is_late) in [("improved", true), ("too-slow", false), ("tidied", false)] {
        assert_eq!(student(&results, id)["late"], is_late, "{id}");
    }
    let feedback = feedback_of(&course, "too-slow");
    assert_contains(&feedback, "Handed in: 2026-03-14 23:59 EET, commit ");
    assert_contains(
        &feedback,
        "5 days 14 hours 1 minute late: 40 from the tests after the penalty\nCounts: 2026-03-14 23:59",
    );

    let commit = text_of(&student(&results, "too-slow")["commit"]);
    course
        .judge(&["run", "sum", "class", "--student=too-slow"])
        .exits(0);
    course
        .judge(&[
            "run",
            "sum",
            "class",
            "--student=too-slow",
            "--commit",
            &commit[..8],
        ])
        .exits(1)
        .says("50 / 100");
}

#[test]
fn each_problem_takes_its_own_best_commit() {
    if !have("git") {
        return;
    }
    let course = course_with(RULES);
    course.write(
        "judge.toml",
        course
            .read("judge.toml")
            .replace("['sum']", "['sum', 'twice']"),
    );
    course.test("twice", "hidden/1", "1\n", "2\n");
    GitClone::new(&course, "ada")
        .commit(ON_TIME, "sum.py", SUM_PY)
        .commit(ONE_DAY_LATE, "twice.py", "print(2)");

    let results = grade_week_1(&course).exits(0).json();

    assert_eq!(
        scores_by_problem(&results, "ada"),
        json!({ "sum": 100, "twice": 90 })
    );
    assert_eq!(student(&results, "ada")["late"], true);
}

#[test]
fn a_history_reads_alike_however_it_is_kept() {
    if !have("git") {
        return;
    }
    let course = course_with(RULES);
    let with_work = |folder, flags| {
        let clone = GitClone::with_flags(&course, folder, flags);
        clone.commit(EARLY, "src/helper.py", "def add(a, b): return a + b\n");
        clone.commit(
            ON_TIME,
            "src/sum.py",
            "from helper import add\nprint(add(*map(int, input().split())))\n",
        );
        clone.commit(ONE_DAY_LATE, "src/helper.py", "def add(a, b): return 0\n");
        clone
    };
    with_work("packed", &[]).git(EARLY, &["gc", "--aggressive", "--prune=now"]);
    with_work("detached", &[]).git(EARLY, &["checkout", "--detach"]);
    with_work("wrapped/hw1", &[]);
    course.write("class/wrapped/notes.txt", "Beside the clone");
    with_work("sha256", &["--object-format=sha256"]);
    with_work("unchecked", &[]);
    fs::remove_dir_all(course.path("class/unchecked/src")).unwrap();
    let expected =
        json!({ "detached": 100, "packed": 100, "sha256": 100, "unchecked": 100, "wrapped": 100 });

    assert_eq!(totals(&grade_week_1(&course).exits(0).json()), expected);

    let mut files = Vec::new();
    for entry in WalkDir::new(course.path("class"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().is_file())
    {
        let name = entry
            .path()
            .strip_prefix(course.path(""))
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned();
        files.push((name, fs::read(entry.path()).unwrap()));
    }
    let entries: Vec<(&str, &[u8])> = files
        .iter()
        .map(|(name, bytes)| (name.as_str(), &bytes[..]))
        .collect();
    course.write("class.zip", zip(&entries));
    let zipped = course.judge(&["grade", "class.zip", "--assignment=week-1", "--format=json"]);
    assert_eq!(totals(&zipped.exits(0).json()), expected);
}

#[test]
fn work_on_either_side_of_a_late_merge_counts() {
    if !have("git") {
        return;
    }
    let course = course_with(RULES);
    for (id, work_on, notes_on, work_time, notes_time) in [
        ("on-main", "main", "side", EARLY, ON_TIME),
        ("on-a-branch", "side", "main", ON_TIME, EARLY),
    ] {
        let clone = GitClone::new(&course, id);
        clone
            .commit(EARLY, "sum.py", "pass\n")
            .git(EARLY, &["branch", "side"]);
        clone
            .git(EARLY, &["checkout", work_on])
            .commit(work_time, "sum.py", SUM_PY);
        clone
            .git(EARLY, &["checkout", notes_on])
            .commit(notes_time, "README.md", "Notes");
        clone
            .git(EARLY, &["checkout", "main"])
            .git(SIX_DAYS_LATE, &["merge", "--no-edit", "side"]);
    }

    assert_eq!(
        totals(&grade_week_1(&course).exits(0).json()),
        json!({ "on-a-branch": 100, "on-main": 100 })
    );
}

#[test]
fn a_broken_clone_leaves_that_student_alone_ungraded() {
    if !have("git") {
        return;
    }
    let course = course_with(RULES);
    for id in [
        "sound",
        "garbled",
        "emptied",
        "borrowing",
        "linked",
        "pointing",
        "shallow",
    ] {
        GitClone::new(&course, id)
            .commit(ON_TIME, "sum.py", ABSOLUTE)
            .commit(ONE_DAY_LATE, "sum.py", SUM_PY);
    }
    let remove = |path: &str| fs::remove_dir_all(course.path(path)).unwrap();
    course.write("class/garbled/.git/HEAD", "rubbish");
    remove("class/emptied/.git/objects");
    course.write(
        "class/borrowing/.git/objects/info/alternates",
        "../../../sound/.git/objects\n",
    );
    remove("class/linked/.git/objects");
    symlink(
        "../../sound/.git/objects",
        course.path("class/linked/.git/objects"),
    )
    .unwrap();
    remove("class/pointing/.git");
    course.write("class/pointing/.git", "gitdir: ../sound/.git\n");
    remove("class/shallow");
    let sound = format!("file://{}", course.path("class/sound").display());
    GitClone::new(&course, "uncommitted").git(EARLY, &["clone", "--depth=1", &sound, "../shallow"]);
    course.write("class/uncommitted/sum.py", SUM_PY);

    let results = grade_week_1(&course).exits(3).json();

    assert_eq!(student(&results, "sound")["total"], 90);
    for (id, cause) in [
        ("garbled", "is damaged"),
        ("emptied", "is damaged"),
        ("borrowing", "in another folder"),
        ("linked", "in another folder"),
        ("pointing", "in another folder"),
        ("shallow", "git fetch --unshallow"),
        ("uncommitted", "has no commit"),
    ] {
        assert_eq!(scores_by_problem(&results, id), json!({ "sum": null }));
        assert_contains(
            text_of(&student(&results, id)["problems"]["sum"]["reason"]),
            cause,
        );
    }

    course.write(
        "overrides.toml",
        "override = [{ student = 'garbled', late = false, reason = 'Seen on time' }]",
    );
    assert_eq!(
        student(&grade_week_1(&course).json(), "garbled")["total"],
        100
    );
}

#[test]
fn reading_a_clone_runs_and_changes_nothing_of_it() {
    if !have("git") {
        return;
    }
    let course = course_with(RULES);
    let clone = GitClone::new(&course, "ada");
    clone.commit(EARLY, ".gitattributes", "*.py filter=spy export-ignore\n");
    clone
        .commit(ON_TIME, "sum.py", SUM_PY)
        .commit(ONE_DAY_LATE, "sum.py", ABSOLUTE);
    let (spy, witness) = (
        course.path("class/ada/.git/hooks/post-checkout"),
        course.path("ran"),
    );
    course.write(
        "class/ada/.git/hooks/post-checkout",
        format!("#!/bin/sh\ntouch {}\n", witness.display()),
    );
    fs::set_permissions(&spy, fs::Permissions::from_mode(0o755)).unwrap();
    let settings = format!(
        "[core]\nfsmonitor = {0}\n[filter \"spy\"]\nsmudge = {0}\nclean = {0}\n",
        spy.display()
    );
    course.write("class/ada/.git/config", settings);

    assert_eq!(
        totals(&grade_week_1(&course).exits(0).json()),
        json!({ "ada": 100 })
    );

    assert!(!witness.exists());
    assert_eq!(course.read("class/ada/sum.py"), ABSOLUTE);
}

#[test]
fn a_commit_dates_work_only_under_an_assignment_and_only_where_the_site_does_not() {
    if !have("git") {
        return;
    }
    let course = course_with(RULES);
    GitClone::new(&course, "Ada Example").commit(ONE_DAY_LATE, "sum.py", SUM_PY);
    course.write(
        "sheet.csv",
        "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission),Last modified (grade)\n\
         Participant 7,Ada Example,Submitted for grading,,100,\"16 March 2026, 10:00 AM\",-\n",
    );

    let by_site = course.judge(&[
        "grade",
        "class",
        "--assignment=week-1",
        "--roster=sheet.csv",
        "--format=json",
    ]);
    set_week_1(&course, "");
    course.write(
        "judge.toml",
        "grading = { due = 2026-03-14, late-penalty = '20%' }",
    );

    assert_eq!(totals(&by_site.json()), json!({ "7": 80 }));
    assert_eq!(
        totals(&course.grade_as_json().json()),
        json!({ "Ada Example": 100 })
    );
}

#[test]
fn clones_of_github_classroom_are_joined_across_the_term_by_their_logins() {
    if !have("git") {
        return;
    }
    let course = course_with("[assignments.week-2]\nproblems = ['sum']\n");
    for (week, prefix) in [("week-1", "first-sums"), ("week-2", "hw2")] {
        for (login, source) in [("mary-lee", SUM_PY), ("lee", ABSOLUTE)] {
            GitClone::new(&course, &format!("{week}/{prefix}-{login}"))
                .commit(EARLY, "sum.py", source);
        }
        course
            .judge(&["grade", &format!("class/{week}"), "--assignment", week])
            .exits(0);
    }

    let term = course
        .judge(&["gradebook", "--format=json"])
        .exits(0)
        .json();

    assert_eq!(totals(&term), json!({ "lee": 100, "mary-lee": 200 }));
}

#[test]
fn a_folder_that_differs_from_its_last_commit_is_judged_beside_it() {
    if !have("git") {
        return;
    }
    let course = course_with(RULES);
    for (id, committed, in_folder) in [("spoilt", SUM_PY, ABSOLUTE), ("mended", ABSOLUTE, SUM_PY)] {
        GitClone::new(&course, id).commit(ON_TIME, "sum.py", committed);
        course.write(&format!("class/{id}/sum.py"), in_folder);
    }

    assert_eq!(
        totals(&grade_week_1(&course).exits(0).json()),
        json!({ "mended": 100, "spoilt": 100 })
    );
    assert_contains(
        &feedback_of(&course, "spoilt"),
        " with uncommitted changes, on time: 50 from the tests",
    );
}

#[test]
fn a_late_commit_that_gains_nothing_costs_nothing_of_the_marks() {
    if !have("git") {
        return;
    }
    let course = course_with(RULES);
    course.write("problems/sum/problem.toml", RUBRIC);
    course.write(
        "marks/week-1/mine.csv",
        "student,item,points\nada,design,10\n",
    );
    GitClone::new(&course, "ada")
        .commit(ON_TIME, "sum.py", "print(0)")
        .commit(SIX_DAYS_LATE, "sum.py", "print(0) # Tidy");

    assert_eq!(
        totals(&grade_week_1(&course).exits(0).json()),
        json!({ "ada": 10 })
    );
}
