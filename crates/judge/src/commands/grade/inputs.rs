//! The teacher's side of a grading. All of it is read, and so checked, before any program runs.

use std::path::PathBuf;

use judge_course::Course;
use judge_course::assignment::{Assignment, RESULTS_FOLDER, course_late_rules};
use judge_course::class::server_download::ServerDownload;
use judge_course::class::{ColumnChoice, Roster};
use judge_course::marks::{MarkSheet, read_sheets};
use judge_course::overrides::Overrides;
use judge_course::stored_results::StoredResults;
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::lateness::LateRules;
use judge_model::package::ProblemPackage;

use super::results_folder;
use crate::cli::args::GradeArgs;
use crate::session::{Session, problems_of};

pub struct GradingInputs {
    /// The class, if it comes from our own server.
    pub server_download: Option<ServerDownload>,
    pub assignment: Option<AssignmentInputs>,
    /// Where the results go.
    pub out: PathBuf,
    /// The results that these will replace.
    pub earlier: Option<StoredResults>,
    /// The problems that are graded.
    pub graded: Vec<ProblemPackage>,
    /// The graded problems, and then the course's others.
    pub known: Vec<ProblemPackage>,
    pub late_rules: LateRules,
    pub roster: Option<Roster>,
    pub overrides: Overrides,
}

pub struct AssignmentInputs {
    pub settings: Assignment,
    pub sheets: Vec<MarkSheet>,
    pub decisions_hash: Digest,
}

impl GradingInputs {
    pub fn read(session: &Session, args: &GradeArgs) -> Result<Self> {
        let course = &session.course;
        let server_download = ServerDownload::open(&args.class)?;
        let id = assignment_id(args, server_download.as_ref())?;
        let assignment = read_assignment(course, id, args)?;
        let out = match (&args.out, &assignment) {
            (Some(out), _) => out.clone(),
            (None, Some(assignment)) => assignment.results_folder.clone(),
            (None, None) => PathBuf::from(RESULTS_FOLDER),
        };
        // Better to hear of this now than after the grading.
        results_folder::check(&out, args)?;

        let (graded, late_rules) = match &assignment {
            Some(assignment) => (assignment.packages(course)?, assignment.late_rules.clone()),
            None => (
                session.problems(&args.problems)?,
                with_due_flag(course_late_rules(course)?, args),
            ),
        };
        let known = session.with_other_problems(&graded);
        let roster = read_roster(args, assignment.as_ref(), &graded)?;
        let overrides = Overrides::read(course, args.overrides.as_deref())?;
        let ids: Vec<&str> = known
            .iter()
            .map(|package| package.problem.id.as_str())
            .collect();
        overrides.check_problems_exist(&ids)?;
        Ok(Self {
            server_download,
            overrides: overrides.for_grading(assignment.as_ref()),
            assignment: match assignment {
                Some(assignment) => Some(AssignmentInputs::read(assignment, &overrides)?),
                None => None,
            },
            // Results that cannot be read are replaced all the same.
            earlier: StoredResults::read(&out).ok().flatten(),
            out,
            graded,
            known,
            late_rules,
            roster,
        })
    }
}

impl AssignmentInputs {
    fn read(settings: Assignment, overrides: &Overrides) -> Result<Self> {
        let sheets = read_sheets(&settings.marks_folder)?;
        Ok(Self {
            decisions_hash: settings.decisions_hash(overrides, &sheets),
            settings,
            sheets,
        })
    }
}

/// The server's download says which assignment it is of.
fn assignment_id<'a>(
    args: &'a GradeArgs,
    download: Option<&'a ServerDownload>,
) -> Result<Option<&'a String>> {
    let of_download = download.and_then(|download| download.manifest.assignment.as_ref());
    match (&args.assignment, of_download) {
        (Some(named), Some(own)) if named != own => {
            let message = format!("these are the submissions of {own}, not of {named}");
            Err(Error::in_file(&args.class, message).help("leave --assignment out"))
        }
        (None, Some(own)) if args.problems.is_empty() => Ok(Some(own)),
        (named, _) => Ok(named.as_ref()),
    }
}

fn read_assignment(
    course: &Course,
    id: Option<&String>,
    args: &GradeArgs,
) -> Result<Option<Assignment>> {
    let Some(id) = id else {
        return Ok(None);
    };
    let mut assignment = Assignment::named(course, id)?;
    assignment.late_rules = with_due_flag(assignment.late_rules, args);
    let rules = &assignment.late_rules;
    if args.due.is_some() && rules.closes.is_some() && rules.closes < rules.due {
        let error = Error::input(format!("--due is after {id} closes"));
        return Err(error.help("change its `due` and `closes` in judge.toml"));
    }
    Ok(Some(assignment))
}

fn with_due_flag(mut rules: LateRules, args: &GradeArgs) -> LateRules {
    if let Some(due) = args.due {
        rules.due = Some(due.as_deadline(&rules.zone));
    }
    rules
}

fn read_roster(
    args: &GradeArgs,
    assignment: Option<&Assignment>,
    graded: &[ProblemPackage],
) -> Result<Option<Roster>> {
    let Some(path) = &args.roster else {
        return Ok(None);
    };
    let column = match (&args.column, assignment) {
        (Some(name), _) => ColumnChoice::Named(name),
        (None, Some(assignment)) => assignment.column_choice(),
        (None, None) => ColumnChoice::Unstated,
    };
    let roster = Roster::read(path, column)?;
    roster.check(&problems_of(graded))?;
    Ok(Some(roster))
}
