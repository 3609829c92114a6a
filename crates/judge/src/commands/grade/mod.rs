//! `judge grade`: a whole class, from its download to the results folder.

mod assignments;
mod changes;
mod class_judging;
mod doubts;
mod grade_calculator;
mod insights;
mod lateness;
mod results_folder;
mod student_work;
mod timeout_watch;
mod warnings;

use std::path::PathBuf;

use futures_util::future::try_join_all;
use judge_course::class::{
    Class, FilledRoster, GradingRound, ProblemMatcher, Roster, Spool, Student, read_class,
};
use judge_course::overrides::{OVERRIDES_FILE, Overrides};
use judge_course::toml_file;
use judge_engine::VERSION;
use judge_model::error::Result;
use judge_model::grades::Grades;
use judge_model::handout::ProblemSummary;
use judge_model::package::ProblemPackage;
use judge_model::problem::Problem;
use judge_report::{json, junit};

use self::class_judging::ClassJudge;
use self::grade_calculator::GradeCalculator;
use self::lateness::Deadlines;
use self::student_work::StudentWork;
use crate::cli::args::{Global, GradeArgs};
use crate::cli::{Exit, output};
use crate::course_engine::{CourseEngine, JobOptions};
use crate::prepared_problem::PreparedProblem;
use crate::session::{Session, problems_of};

/// The teacher's side of a grading. All of it is read, and so checked, before any program runs.
struct GradingInputs {
    /// The problems that are graded.
    graded: Vec<ProblemPackage>,
    /// The graded problems, and then the course's others.
    known: Vec<ProblemPackage>,
    roster: Option<Roster>,
    overrides: Overrides,
}

pub async fn command(global: &Global, args: &GradeArgs) -> Result<Exit> {
    let mut session = Session::open(global, args.problems.first())?;
    session.options.use_cache = !args.no_cache;
    let warning_log = session.events.log_warnings();
    session.events = timeout_watch::watching(session.events);
    // Better to hear of this now than after the grading.
    results_folder::check(args)?;
    let mut inputs = read_inputs(&session, args)?;
    let spool = Spool::new()?;
    let mut grades = grade_class(&session, args, &mut inputs, &spool).await?;
    let upload = fill_roster(&session, args, inputs.roster, &grades)?;
    grades.warnings = warning_log.so_far();
    let written = results_folder::write(&session, args, &grades, upload.as_ref(), &spool)?;
    // Putting the results in place can itself warn, too late for the file.
    grades.warnings = warning_log.so_far();
    session.close();
    output::print_tests(
        global,
        &json::grades(&grades),
        |page| judge_report::class::show_grades(page, &grades, &args.out, &written),
        |out| junit::write_grades(out, &grades),
    )?;
    if !grades.is_complete() {
        return Ok(Exit::Ungraded);
    }
    Ok(Exit::Success)
}

fn read_inputs(session: &Session, args: &GradeArgs) -> Result<GradingInputs> {
    let graded = session.problems(&args.problems)?;
    let known = session.with_other_problems(&graded);
    let mut roster = None;
    if let Some(path) = &args.roster {
        let read = Roster::read(path, args.column.as_deref())?;
        read.check(&problems_of(&graded))?;
        roster = Some(read);
    }
    Ok(GradingInputs {
        overrides: read_overrides(session, args, &known)?,
        graded,
        known,
        roster,
    })
}

fn read_overrides(
    session: &Session,
    args: &GradeArgs,
    known: &[ProblemPackage],
) -> Result<Overrides> {
    let file = match &args.overrides {
        Some(file) => Some(file.clone()),
        None => toml_file::find(&session.course.root, OVERRIDES_FILE)?,
    };
    let Some(file) = file else {
        return Ok(Overrides::default());
    };
    let ids: Vec<&str> = known
        .iter()
        .map(|package| package.problem.id.as_str())
        .collect();
    Overrides::read(&file, &ids)
}

async fn grade_class(
    session: &Session,
    args: &GradeArgs,
    inputs: &mut GradingInputs,
    spool: &Spool,
) -> Result<Grades> {
    let events = &session.events;
    let settings = &session.course.settings.grading;
    let engine = session.start_engine(&inputs.known, secrets(args)).await?;
    let class = read_enrolled_class(session, &engine, args, inputs, spool)?;
    inputs.overrides.spell_ids_as_in(&class.students);
    let due = args.due.or(settings.due);
    let deadlines = Deadlines::new(due, &class.students);
    warnings::warn_of_unknown_students(&inputs.overrides, &class.students, events);
    if let Some(due) = due {
        warnings::warn_of_work_without_time(&class.students, events);
        warnings::warn_of_other_deadlines(&class.students, deadlines, due, events);
    }

    let mut work = match_work_to_problems(&engine, inputs, class.students, spool)?;
    let preparing = inputs
        .graded
        .iter()
        .map(|package| prepare_if_handed_in(&engine, package, &work));
    let problems = try_join_all(preparing).await?;
    let options = if args.no_cache {
        JobOptions::default()
    } else {
        JobOptions::cached()
    };
    let judge = ClassJudge {
        engine: &engine,
        options: &options,
        spool,
    };
    judge.judge_class(&problems, &mut work).await?;
    warnings::warn_of_untested_languages(engine.languages(), &work, events);

    let calculator = GradeCalculator {
        problems: &problems,
        overrides: &inputs.overrides,
        late_penalty: settings.late_penalty,
        deadlines,
        events,
    };
    let students: Vec<_> = work
        .into_iter()
        .map(|work| calculator.grade(work))
        .collect();
    warnings::warn_of_unread_statuses(&students, events);
    Ok(Grades {
        judge_version: VERSION,
        isolation: engine.inner.isolation(),
        graded_at: local_time_now(),
        layout: class.layout.name(),
        problems: problems
            .iter()
            .map(|prepared| ProblemSummary::new(&prepared.package, &prepared.problem))
            .collect(),
        insights: insights::find(&students, &inputs.graded),
        changes: changes::since(&results_folder::results_file(args), &students, events),
        students,
        warnings: Vec::new(),
    })
}

/// The paths on the command line, which no program may see.
fn secrets(args: &GradeArgs) -> Vec<PathBuf> {
    let mut paths = vec![args.class.clone(), args.out.clone()];
    paths.extend(args.roster.clone());
    paths.extend(args.overrides.clone());
    paths
}

/// Reads the class and shows its warnings. A roster gives it ids and names, and adds the students who handed in
/// nothing.
fn read_enrolled_class(
    session: &Session,
    engine: &CourseEngine,
    args: &GradeArgs,
    inputs: &GradingInputs,
    spool: &Spool,
) -> Result<Class> {
    let archive_limits = session.unpacking_for(&inputs.graded);
    let roster = inputs.roster.as_ref();
    let mut class = read_class(
        &args.class,
        roster,
        engine.languages(),
        archive_limits,
        spool,
    )?;
    if let Some(roster) = roster {
        roster.identify_students(&mut class);
    }
    for warning in &class.warnings {
        session.events.warning(warning);
    }
    Ok(class)
}

fn match_work_to_problems(
    engine: &CourseEngine,
    inputs: &GradingInputs,
    students: Vec<Student>,
    spool: &Spool,
) -> Result<Vec<StudentWork>> {
    let known: Vec<Problem> = problems_of(&inputs.known);
    // With one problem, a file of any name is meant for it.
    let only_problem = if inputs.graded.len() == 1 {
        Some(0)
    } else {
        None
    };
    let matcher = ProblemMatcher::new(engine.languages(), &known, only_problem);
    let mut work = Vec::new();
    for mut student in students {
        let decided = assignments::apply(
            &mut student,
            engine.languages(),
            &inputs.overrides,
            &engine.events,
        );
        work.push(StudentWork::new(student, &decided, &matcher, spool)?);
    }
    Ok(work)
}

/// Nobody waits for tests to be generated for a problem that nobody handed in.
async fn prepare_if_handed_in(
    engine: &CourseEngine,
    package: &ProblemPackage,
    class: &[StudentWork],
) -> Result<PreparedProblem> {
    let id = &package.problem.id;
    if !class.iter().any(|work| work.problems.contains_key(id)) {
        return Ok(PreparedProblem::without_running(package.clone()));
    }
    PreparedProblem::for_judging(engine, package.clone()).await
}

/// In RFC 3339.
fn local_time_now() -> String {
    let now = jiff::ZonedDateTime::now();
    now.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}

/// The roster with the grades filled in, if there is one and it came from a course site.
fn fill_roster(
    session: &Session,
    args: &GradeArgs,
    roster: Option<Roster>,
    grades: &Grades,
) -> Result<Option<FilledRoster>> {
    let Some(roster) = roster else {
        return Ok(None);
    };
    let round = if results_folder::results_file(args).exists() {
        GradingRound::Regrade
    } else {
        GradingRound::First
    };
    let Some(filled) = roster.fill(grades, round)? else {
        session.events.note(
            "the roster was read as a plain list; only Canvas's and Moodle's sheets are filled in for upload",
        );
        return Ok(None);
    };
    for warning in &filled.warnings {
        session.events.warning(warning);
    }
    warnings::warn_of_problems_without_grades(grades, &session.events);
    Ok(Some(filled))
}
