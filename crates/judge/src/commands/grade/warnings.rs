//! Signs that a grading is not set up as the teacher thinks.

use std::collections::{BTreeSet, HashMap};

use judge_course::class::{ProblemMatcher, Student};
use judge_course::grading::Deadlines;
use judge_language::Languages;
use judge_model::event::Events;
use judge_model::grades::{GradeStatus, Grades, StudentGrades};
use judge_model::judgement::Judgement;
use judge_model::package::ProblemPackage;
use judge_model::text::{count, list};
use judge_model::verdict::Verdict;

use super::student_work::HandedInWork;

const MOST_LISTED: usize = 4;

pub fn warn_about_deadlines(students: &[Student], deadlines: &Deadlines<'_>, events: &Events) {
    let due = deadlines.rules.due;
    let mut without_time = Vec::new();
    let mut with_sites_date = Vec::new();
    let mut with_idle_extension = Vec::new();
    for student in students {
        let has_work = !student.files.sources.is_empty() && student.clone_fault.is_none();
        if has_work && deadlines.lacks_a_time(student) {
            without_time.push(&student.name);
        }
        if student.submitted.is_some() && deadlines.due_before_extension(student) != due {
            with_sites_date.push(&student.name);
        }
        let extension = deadlines.extension_of(student);
        if extension.is_some() && extension <= due {
            with_idle_extension.push(&student.name);
        }
    }
    if !without_time.is_empty() && due.or(deadlines.rules.closes).is_some() {
        events.warning(format!(
            "the deadline has no effect on {}, whose work has no time on it that can be read: {}; \
            the site's own late marks still count",
            count(without_time.len(), "student"),
            list(without_time, MOST_LISTED)
        ));
    }
    if !with_sites_date.is_empty() && due.is_some() {
        events.warning(format!(
            "the deadline gives way to the due date or extension that the roster has for {}",
            list(with_sites_date, MOST_LISTED)
        ));
    }
    if !with_idle_extension.is_empty() {
        events.warning(format!(
            "the extension of {} is no later than the class's deadline, and has no effect; check its date",
            list(with_idle_extension, MOST_LISTED)
        ));
    }
}

/// A lone problem takes a file of any name, so another week's download would be graded without a word.
pub fn warn_of_other_download(
    students: &[Student],
    matcher: &ProblemMatcher<'_>,
    graded: &[ProblemPackage],
    events: &Events,
) {
    let mut others = BTreeSet::new();
    let (mut with_work, mut with_other_work) = (0, 0);
    for student in students {
        let mut named = BTreeSet::new();
        for file in &student.files.sources {
            named.extend(matcher.named_after(student.as_owner(), &file.path));
        }
        with_work += usize::from(!student.files.sources.is_empty());
        if !named.is_empty()
            && graded
                .iter()
                .all(|package| !named.contains(&package.problem.id))
        {
            with_other_work += 1;
            others.extend(named);
        }
    }
    if with_other_work * 2 > with_work {
        let others = list(others, MOST_LISTED);
        events.warning(format!(
            "most students' files are named after {others}; check that this is the right download"
        ));
    }
}

/// Call it only for a grading without an assignment.
pub fn warn_of_rubrics_left_out(graded: &[ProblemPackage], events: &Events) {
    let with_rubric = graded.iter().filter(|package| !package.rubric.is_empty());
    let ids = list(with_rubric.map(|package| &package.problem.id), MOST_LISTED);
    if !ids.is_empty() {
        events.warning(format!(
            "these scores are of the tests alone, without the rubric of {ids}; marks count with --assignment"
        ));
    }
}

pub fn warn_of_unread_statuses(students: &[StudentGrades], events: &Events) {
    let mut unread = Vec::new();
    for student in students {
        if let Some(status) = student.hand_in.lateness.unread_status() {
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

/// Warns of the problems that nobody has a grade for. They were probably not set, yet grades may be scaled as if they were.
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
        "nobody has a grade for {}, and upload.csv takes the total to be out of all the problems, unless the column's \
         maximum says otherwise; --problem names the problems that were set",
        list(ids, MOST_LISTED)
    ));
}

/// Warns of each language without a self-test in which everything fails alike, since its commands may be to blame.
pub fn warn_of_untested_languages(languages: &Languages, class: &[HandedInWork], events: &Events) {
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

fn scored_work_in<'a>(language: &str, class: &'a [HandedInWork]) -> Vec<&'a Judgement> {
    let mut scored = Vec::new();
    for work in class {
        // One student's versions often fail alike, so each student counts once for a problem.
        let mut counted = BTreeSet::new();
        for (problem, on_problem) in work.versions().flat_map(|version| &version.problems) {
            if let Some(judgement) = on_problem.judgement.as_deref()
                && judgement.language.as_deref() == Some(language)
                && judgement.score.is_some()
                && counted.insert(problem)
            {
                scored.push(judgement);
            }
        }
    }
    scored
}
