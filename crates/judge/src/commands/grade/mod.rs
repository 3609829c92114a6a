//! Grades a whole class.

mod assignments;
mod changes;
mod doubts;
mod insights;
mod ledger;
mod marking;

use std::path::{Path, PathBuf};

use self::ledger::Ledger;
use super::{Session, open_exam};
use judge_course::class::{FilledRoster, ProblemMatcher, Roster, Student, read_class};
use judge_course::overrides::{OVERRIDES_FILE, Overrides};
use judge_course::toml_file;
use judge_engine::{Exam, VERSION};
use judge_model::error::Result;
use judge_model::event::Event;
use judge_model::grades::{GradeStatus, Grades};
use judge_model::lateness::Deadline;
use judge_model::names::{simplify_name, suggest};
use judge_model::problem::Problem;
use judge_model::text::{count, list};

pub struct Request<'a> {
    pub class: &'a Path,
    pub problems: &'a [String],
    pub out: &'a Path,
    /// The results that these will replace.
    pub previous: PathBuf,
    pub roster: Option<&'a Path>,
    pub column: Option<&'a str>,
    pub overrides: Option<&'a Path>,
    pub due: Option<Deadline>,
}

/// Also returns the roster with the grades filled in, if it came from a course site.
pub async fn grade(
    session: &Session,
    request: &Request<'_>,
) -> Result<(Grades, Option<FilledRoster>)> {
    let warn = |text: String| (session.events)(Event::Warning(text));
    let settings = &session.course.settings;
    let graded = session.problems(request.problems)?;
    let known = session.with_other_problems(&graded);
    let roster = request
        .roster
        .map(|path| Roster::read(path, request.column))
        .transpose()?;
    roster.iter().try_for_each(|roster| roster.check(&graded))?;
    let overrides = read_overrides(session, request.overrides, &known)?;
    let secrets = [
        Some(request.class),
        Some(request.out),
        request.roster,
        request.overrides,
    ];
    let engine = session
        .engine(
            &known,
            secrets.into_iter().flatten().map(PathBuf::from).collect(),
        )
        .await?;

    let mut class = read_class(request.class, &engine.languages, settings.archives)?;
    roster.iter().for_each(|roster| roster.enrol(&mut class));
    class.warnings.drain(..).for_each(warn);
    let due = request.due.or(settings.grading.due);
    warn_of_strangers(&overrides, &class.students, &warn);
    let has_no_time = |student: &&Student| {
        due.is_some() && student.submitted.is_none() && !student.files.is_empty()
    };
    if let timeless @ 1.. = class.students.iter().filter(has_no_time).count() {
        warn(format!(
            "the deadline has no effect on {}, whose work has no time on it; the site's own late marks still count",
            count(timeless, "student")
        ));
    }

    let matcher = ProblemMatcher::new(&engine.languages, &known, (graded.len() == 1).then_some(0));
    let open = |student| Ledger::open(student, &matcher, &engine.languages, &overrides, &warn);
    let mut ledgers: Vec<Ledger> = class.students.into_iter().map(open).collect();
    // Nobody waits for tests to be generated for a problem that nobody handed in.
    let open = async |problem: &Problem| match ledgers
        .iter()
        .any(|ledger| ledger.work.contains_key(&problem.id))
    {
        true => open_exam(&engine, problem.clone()).await,
        false => Ok(Exam::new(problem.clone())),
    };
    let exams = futures_util::future::try_join_all(graded.iter().map(open)).await?;
    marking::mark(&engine, &exams, &mut ledgers, session.options.use_cache).await;

    let rules = ledger::Rules {
        overrides: &overrides,
        penalty: settings.grading.late_penalty,
        due,
    };
    let students: Vec<_> = ledgers
        .into_iter()
        .map(|ledger| ledger.close(&graded, &rules, &warn))
        .collect();
    let grades = Grades {
        judge_version: VERSION,
        isolation: engine.level().name(),
        graded_at: jiff::ZonedDateTime::now()
            .strftime("%Y-%m-%dT%H:%M:%S%:z")
            .to_string(),
        layout: class.layout,
        problems: exams.iter().map(|exam| (&exam.problem).into()).collect(),
        insights: insights::find(&students),
        changes: changes::since(&request.previous, &students, &warn),
        students,
    };
    let has_roster = roster.is_some();
    let mut filled = roster
        .map(|roster| roster.fill(&grades))
        .transpose()?
        .flatten();
    if let Some(filled) = &mut filled {
        filled
            .warnings
            .drain(..)
            .chain(unattempted_warning(&grades))
            .for_each(warn);
    } else if has_roster {
        (session.events)(Event::Note(
            "the roster was read as a plain list; only Canvas's and Moodle's sheets are filled in for upload"
                .to_owned(),
        ));
    }
    Ok((grades, filled))
}

fn warn_of_strangers(overrides: &Overrides, students: &[Student], warn: &dyn Fn(String)) {
    let ids = || students.iter().map(|student| student.id.as_str());
    for stranger in overrides
        .students()
        .filter(|id| !ids().any(|known| known == *id))
    {
        let advice = match students
            .iter()
            .find(|student| simplify_name(&student.name) == simplify_name(stranger))
        {
            Some(named) => format!("give the student's id, `{}`", named.id),
            // A number that is nearly the same is somebody else's.
            None if stranger.parse::<u64>().is_ok() => "gradebook.csv lists the ids".to_owned(),
            None => suggest(stranger, ids()),
        };
        warn(format!(
            "{}: `{stranger}` is not in this class; {advice}",
            overrides.file.display()
        ));
    }
}

fn read_overrides(
    session: &Session,
    given: Option<&Path>,
    problems: &[Problem],
) -> Result<Overrides> {
    let usual = if given.is_some() {
        None
    } else {
        toml_file::find(&session.course.root, OVERRIDES_FILE)?
    };
    match given.or(usual.as_deref()) {
        Some(file) => Overrides::read(
            file,
            &problems
                .iter()
                .map(|problem| problem.id.as_str())
                .collect::<Vec<_>>(),
        ),
        None => Ok(Overrides::default()),
    }
}

fn unattempted_warning(grades: &Grades) -> Option<String> {
    let is_unattempted = |&index: &usize| {
        grades
            .students
            .iter()
            .all(|student| student.problems[index].status != GradeStatus::Graded)
    };
    let ids: Vec<&str> = (0..grades.problems.len())
        .filter(is_unattempted)
        .map(|index| grades.problems[index].id.as_str())
        .collect();
    (!ids.is_empty() && ids.len() < grades.problems.len()).then(|| {
        format!(
            "nobody has a grade for {}, and the total is out of all the problems; --problem names the problems that were set",
            list(ids, 4)
        )
    })
}
