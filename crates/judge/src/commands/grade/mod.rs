//! `judge grade`: a whole class, from its download to the results folder.

mod changes;
mod class_judging;
mod doubts;
mod enrolment;
mod file_decisions;
mod inputs;
mod results_folder;
mod server_work;
mod student_grades;
mod student_work;
mod timeout_watch;
mod warnings;

use std::path::PathBuf;

use futures_util::future::try_join_all;
use judge_cluster::IfUnreachable;
use judge_course::class::{FilledRoster, GradingRound, LayoutKind, Spool};
use judge_course::grading::insights::{self, GradedProblem};
use judge_course::grading::{GradeCalculator, Marking};
use judge_engine::VERSION;
use judge_model::error::Result;
use judge_model::grades::{GradeStatus, Grades, StudentGrades};
use judge_model::handout::ProblemSummary;
use judge_model::insight::Insight;
use judge_model::isolation::IsolationLevel;
use judge_model::package::ProblemPackage;
use judge_model::settings::CountingRule;
use judge_model::student_view::FeedbackPolicy;
use judge_report::feedback::{BulkFeedback, letter_as_html};
use judge_report::{json, junit};
use judge_similarity::{PairChoice, WorkComparer, compare_graded_class};

use self::class_judging::ClassJudge;
use self::enrolment::EnrolledClass;
use self::inputs::GradingInputs;
use self::results_folder::GradingOutputs;
use self::student_work::HandedInWork;
use crate::cli::args::{Format, Global, GradeArgs};
use crate::cli::{Exit, output};
use crate::course_engine::{CourseEngine, JobOptions};
use crate::prepared_problem::PreparedProblem;
use crate::remote::Workers;
use crate::session::Session;

struct GradedClass {
    grades: Grades,
    layout: LayoutKind,
    problems: Vec<PreparedProblem>,
}

pub async fn command(global: &Global, args: &GradeArgs) -> Result<Exit> {
    let mut session = Session::open(global, args.problems.first())?;
    session.options.use_cache = !args.no_cache;
    let warning_log = session.events.log_warnings();
    session.events = timeout_watch::watching(session.events);
    let mut inputs = GradingInputs::read(&session, args)?;
    let spool = Spool::new()?;
    let GradedClass {
        mut grades,
        layout,
        problems,
    } = grade_class(&session, args, &mut inputs, &spool).await?;

    let policy = feedback_policy(&session, args);
    let upload = fill_roster(&session, &inputs, &grades, policy)?;
    if let Some(upload) = &upload {
        for student in &mut grades.students {
            student.kept_on_site = upload.kept.get(&student.id).cloned();
        }
    }
    let mut bulk_feedback = None;
    if matches!(layout, LayoutKind::Canvas | LayoutKind::Moodle) {
        let bulk = bulk_feedback.insert(BulkFeedback::new(&grades, policy));
        for warning in bulk.warnings(&grades) {
            session.events.warning(warning);
        }
    }
    grades.warnings = warning_log.so_far();
    let outputs = GradingOutputs {
        grades: &grades,
        problems: &problems,
        class: &args.class,
        spool: &spool,
        policy,
        upload,
        bulk_feedback,
    };
    let written = outputs.write(&inputs.out, &session.events)?;
    // Putting the results in place can itself warn, too late for the file.
    grades.warnings = warning_log.so_far();
    // The text says so itself.
    if global.format != Format::Text
        && let Some(words) = judge_report::class::about_unset_problems(&grades)
    {
        session.events.note(words);
    }
    session.close();
    output::print_tests(
        global,
        &json::grades(&grades),
        |page| judge_report::class::show_grades(page, &grades, &inputs.out, &written),
        |out| junit::write_grades(out, &grades),
    )?;
    if !grades.is_complete() {
        return Ok(Exit::Ungraded);
    }
    Ok(Exit::Success)
}

async fn grade_class(
    session: &Session,
    args: &GradeArgs,
    inputs: &mut GradingInputs,
    spool: &Spool,
) -> Result<GradedClass> {
    let events = &session.events;
    let workers = Workers::connect(&args.nats, IfUnreachable::Fail, events).await?;
    let engine = session
        .start_engine(&inputs.known, secrets(args, inputs))
        .await?;
    let EnrolledClass {
        layout,
        mut work,
        marks,
    } = match inputs.server_download.take() {
        Some(download) => server_work::read(session, engine.languages(), download, inputs, spool)?,
        None => enrolment::read(session, &engine, &args.class, inputs, spool)?,
    };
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
        workers: workers.as_ref(),
    };
    judge.judge_class(&problems, &mut work).await?;
    warnings::warn_of_untested_languages(engine.languages(), &work, events);

    let marking = marks
        .as_ref()
        .map(|marks| Marking::new(marks, inputs.earlier.as_ref(), events));
    let calculator = GradeCalculator {
        counts: counting_rule(inputs, layout),
        overrides: &inputs.overrides,
        late_penalty: inputs.late_rules.penalty,
        marking: marking.as_ref(),
        events,
    };
    let students: Vec<_> = work
        .into_iter()
        .map(|work| student_grades::grade(work, &problems, &calculator))
        .collect();
    warnings::warn_of_unread_statuses(&students, events);
    if inputs.assignment.is_none() {
        warnings::warn_of_rubrics_left_out(&inputs.graded, events);
    }
    let comparer = WorkComparer {
        languages: engine.languages(),
        load: &|file| spool.load(file),
        choice: PairChoice::StandingOut,
    };
    let packages = problems.iter().map(|prepared| &prepared.package);
    let grades = Grades {
        judge_version: VERSION,
        isolation: weakest_isolation(&students).unwrap_or(engine.inner.isolation()),
        graded_at: time_now(inputs),
        layout: layout.name(),
        assignment: inputs
            .assignment
            .as_ref()
            .map(|one| one.settings.as_graded(one.decisions_hash)),
        problems: summaries(&problems, inputs),
        unset_problems: unset_problems(args, layout, &problems, &students),
        insights: find_insights(&students, &problems, &judge).await,
        similarity: compare_graded_class(&comparer, &students, packages, events),
        changes: changes::since(inputs, &students, events),
        students,
        warnings: Vec::new(),
    };
    Ok(GradedClass {
        grades,
        layout,
        problems,
    })
}

/// Each worker chooses its own.
fn weakest_isolation(students: &[StudentGrades]) -> Option<IsolationLevel> {
    let grades = students.iter().flat_map(|student| &student.problems);
    grades
        .filter_map(|grade| Some(grade.judgement.as_ref()?.isolation))
        .max()
}

/// The paths on the command line, which no program may see.
fn secrets(args: &GradeArgs, inputs: &GradingInputs) -> Vec<PathBuf> {
    let mut paths = vec![args.class.clone(), inputs.out.clone()];
    paths.extend(args.roster.clone());
    paths.extend(args.overrides.clone());
    paths.extend(args.nats.nats_key.clone());
    paths
}

/// Nobody waits for tests to be generated for a problem that nobody handed in.
async fn prepare_if_handed_in(
    engine: &CourseEngine,
    package: &ProblemPackage,
    class: &[HandedInWork],
) -> Result<PreparedProblem> {
    let id = &package.problem.id;
    let mut versions = class.iter().flat_map(HandedInWork::versions);
    if !versions.any(|work| work.problems.contains_key(id)) {
        return Ok(PreparedProblem::without_running(package.clone()));
    }
    PreparedProblem::for_judging(engine, package.clone()).await
}

/// In RFC 3339, on the course's clock.
fn time_now(inputs: &GradingInputs) -> String {
    json::in_rfc_3339(&jiff::Timestamp::now().to_zoned_datetime(inputs.late_rules.zone.clone()))
}

/// Of a git clone's commits the best counts, whatever the server is told.
fn counting_rule(inputs: &GradingInputs, layout: LayoutKind) -> CountingRule {
    match &inputs.assignment {
        Some(assignment) if layout == LayoutKind::Server => assignment.settings.counts,
        _ => CountingRule::Best,
    }
}

/// The teacher's solutions are judged only where they could speak for a test that is in doubt.
async fn find_insights(
    students: &[StudentGrades],
    problems: &[PreparedProblem],
    judge: &ClassJudge<'_>,
) -> Vec<Insight> {
    let mut graded = Vec::new();
    for (index, prepared) in problems.iter().enumerate() {
        let mut solutions = Vec::new();
        if insights::doubt_a_test(students, index, &prepared.problem) {
            solutions = judge.judge_accepted_solutions(prepared).await;
        }
        graded.push(GradedProblem {
            problem: &prepared.problem,
            format: prepared.package.format,
            solutions,
        });
    }
    insights::find(students, &graded)
}

fn summaries(problems: &[PreparedProblem], inputs: &GradingInputs) -> Vec<ProblemSummary> {
    let mut summaries = Vec::new();
    for prepared in problems {
        let mut summary = ProblemSummary::new(&prepared.package, &prepared.problem);
        if inputs.assignment.is_some() {
            summary = summary.with_points_of_rubric();
        }
        summaries.push(summary);
    }
    summaries
}

/// Unless the teacher has said which problems were set, we take those that somebody handed in.
fn unset_problems(
    args: &GradeArgs,
    layout: LayoutKind,
    problems: &[PreparedProblem],
    students: &[StudentGrades],
) -> Vec<String> {
    if args.assignment.is_some() || !args.problems.is_empty() || layout == LayoutKind::Server {
        return Vec::new();
    }
    let mut unset = Vec::new();
    for (index, prepared) in problems.iter().enumerate() {
        let mut grades = students.iter().map(|student| &student.problems[index]);
        if grades.all(|grade| grade.status == GradeStatus::Missing) {
            unset.push(prepared.problem.id.clone());
        }
    }
    if unset.len() == problems.len() {
        return Vec::new();
    }
    unset
}

fn feedback_policy(session: &Session, args: &GradeArgs) -> FeedbackPolicy {
    if args.reveal_hidden || session.course.settings.grading.reveal_hidden {
        return FeedbackPolicy::Full;
    }
    FeedbackPolicy::Verdicts
}

/// The roster with the grades filled in, if there is one and it came from a course site.
fn fill_roster(
    session: &Session,
    inputs: &GradingInputs,
    grades: &Grades,
    policy: FeedbackPolicy,
) -> Result<Option<FilledRoster>> {
    let Some(roster) = &inputs.roster else {
        return Ok(None);
    };
    let round = match inputs.earlier {
        Some(_) => GradingRound::Regrade,
        None => GradingRound::First,
    };
    let feedback = |student: &StudentGrades| letter_as_html(grades, student, policy);
    let Some(filled) = roster.fill(grades, &feedback, round)? else {
        session.events.note(
            "the roster was read as a plain list; only Canvas's and Moodle's sheets are filled in for upload",
        );
        return Ok(None);
    };
    for warning in &filled.warnings {
        session.events.warning(warning);
    }
    if inputs.assignment.is_none() {
        warnings::warn_of_problems_without_grades(grades, &session.events);
    }
    Ok(Some(filled))
}
