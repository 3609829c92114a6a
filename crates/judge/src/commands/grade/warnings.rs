//! Signs that a grading is not set up as the teacher thinks.

use std::collections::HashMap;

use judge_course::class::Student;
use judge_course::overrides::Overrides;
use judge_language::Languages;
use judge_model::event::Events;
use judge_model::grades::{GradeStatus, Grades, StudentGrades};
use judge_model::judgement::Judgement;
use judge_model::lateness::Deadline;
use judge_model::names::{simplify_name, suggest};
use judge_model::text::{count, list};
use judge_model::verdict::Verdict;

use super::lateness::Deadlines;
use super::student_work::StudentWork;

const MOST_LISTED: usize = 4;

/// An override for somebody who is not in the class would do nothing, without a word.
pub fn warn_of_unknown_students(overrides: &Overrides, students: &[Student], events: &Events) {
    for id in overrides.students() {
        if students.iter().any(|student| student.id == id) {
            continue;
        }
        events.warning(format!(
            "{}: `{id}` is not in this class; {}",
            overrides.file.display(),
            advice_for_unknown_id(id, students)
        ));
    }
}

fn advice_for_unknown_id(id: &str, students: &[Student]) -> String {
    for student in students {
        if simplify_name(&student.name) == simplify_name(id) {
            return format!("give the student's id, `{}`", student.id);
        }
    }
    // A number that is nearly the same is somebody else's.
    if id.parse::<u64>().is_ok() {
        return "gradebook.csv lists the ids".to_owned();
    }
    suggest(id, students.iter().map(|student| student.id.as_str()))
}

/// Warns of the work that a deadline cannot apply to. Call it only for a grading with a deadline.
pub fn warn_of_work_without_time(students: &[Student], events: &Events) {
    let mut names = Vec::new();
    for student in students {
        let has_time = student.submitted.is_some() || student.unread_time.is_some();
        if !has_time && !student.files.sources.is_empty() {
            names.push(&student.name);
        }
    }
    if !names.is_empty() {
        events.warning(format!(
            "the deadline has no effect on {}, whose work has no time on it that can be read: {}; \
            the site's own late marks still count",
            count(names.len(), "student"),
            list(&names, MOST_LISTED)
        ));
    }
}

/// Names the students with work whom the site's dates take out of the teacher's deadline, `due`.
pub fn warn_of_other_deadlines(
    students: &[Student],
    deadlines: Deadlines,
    due: Deadline,
    events: &Events,
) {
    let mut names = Vec::new();
    for student in students {
        if student.submitted.is_some() && deadlines.of(student) != Some(due) {
            names.push(&student.name);
        }
    }
    if !names.is_empty() {
        events.warning(format!(
            "the deadline gives way to the due date or extension that the roster has for {}",
            list(names, MOST_LISTED)
        ));
    }
}

pub fn warn_of_unread_statuses(students: &[StudentGrades], events: &Events) {
    let mut unread = Vec::new();
    for student in students {
        if let Some(status) = &student.unread_status {
            unread.push(format!("{} (`{status}`)", student.name));
        }
    }
    if !unread.is_empty() {
        events.warning(format!(
            "the site's status or time cannot be read, so it is not known whether the work is late for {}; \
            download it again in English, or give `late` in overrides.toml",
            list(unread, MOST_LISTED)
        ));
    }
}

/// Warns of the problems that nobody has a grade for. They were probably not set, yet they count in the maximum total.
pub fn warn_of_problems_without_grades(grades: &Grades, events: &Events) {
    let mut ids = Vec::new();
    for (index, problem) in grades.problems.iter().enumerate() {
        let has_a_grade = grades
            .students
            .iter()
            .any(|student| student.problems[index].status == GradeStatus::Graded);
        if !has_a_grade {
            ids.push(&problem.id);
        }
    }
    if ids.is_empty() || ids.len() == grades.problems.len() {
        return;
    }
    events.warning(format!(
        "nobody has a grade for {}, and the total is out of all the problems; --problem names the problems that were set",
        list(ids, MOST_LISTED)
    ));
}

/// Warns of each language without a self-test in which everything fails alike, since its commands may be to blame.
pub fn warn_of_untested_languages(languages: &Languages, class: &[StudentWork], events: &Events) {
    for language in languages.all() {
        if !language.is_untested() {
            continue;
        }
        let name = &language.name;
        let Some(symptom) = common_failure(name, &scored_work_in(name, class)) else {
            continue;
        };
        events.warning(format!(
            "{symptom}, so its commands may be broken; \
             add a `self-test` to [languages.{name}] in judge.toml, and grade again"
        ));
    }
}

fn common_failure(language: &str, scored: &[&Judgement]) -> Option<String> {
    let tried = scored.len();
    if tried > 0 && scored.iter().all(|judgement| judgement.passed() == 0) {
        return Some(format!(
            "no program in {language} passed any test ({tried} tried)"
        ));
    }
    // Even a broken command passes some tests, such as one whose answer is empty.
    if fail_the_same_tests(scored) {
        return Some(format!(
            "the {tried} programs in {language} all fail the same tests"
        ));
    }
    None
}

/// Whether every program fails, and just as the others for its problem do. Some problem must have more than one.
fn fail_the_same_tests(scored: &[&Judgement]) -> bool {
    let mut verdicts_by_problem = HashMap::new();
    for judgement in scored {
        let verdicts: Vec<Verdict> = judgement.tests.iter().map(|test| test.verdict).collect();
        let first = verdicts_by_problem
            .entry(&judgement.problem)
            .or_insert(verdicts.clone());
        if judgement.verdict == Verdict::Accepted || verdicts != *first {
            return false;
        }
    }
    scored.len() > verdicts_by_problem.len()
}

fn scored_work_in<'a>(language: &str, class: &'a [StudentWork]) -> Vec<&'a Judgement> {
    let mut scored = Vec::new();
    for work in class.iter().flat_map(|student| student.problems.values()) {
        if let Some(judgement) = work.judgement.as_deref()
            && judgement.language.as_deref() == Some(language)
            && judgement.score.is_some()
        {
            scored.push(judgement);
        }
    }
    scored
}
