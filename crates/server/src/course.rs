//! One good version of the course's files, as the server uses it. An edit gives a new one.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use judge_course::assignment::{Assignment, course_late_rules};
use judge_course::marks::{MarkSheet, read_sheets};
use judge_course::overrides::Overrides;
use judge_course::{Course, SETTINGS_FILE, error_at_word, shorten};
use judge_language::Languages;
use judge_model::digest::Digest;
use judge_model::error::Result;
use judge_model::handout::Handout;
use judge_model::isolation::IsolationLevel;
use judge_model::lateness::LateRules;
use judge_model::names::name_of;
use judge_model::package::ProblemPackage;
use judge_model::problem::Problem;
use judge_model::settings::{ArchiveLimits, CountingRule, ServerSettings};
use judge_model::student_view::FeedbackPolicy;
use judge_model::submission::SourceFile;
use tokio_rustls::TlsAcceptor;

use crate::database::users::User;
use crate::gradebook::GradeCache;
use crate::tls;

/// The id of the one assignment of a course that sets none.
const ALL_PROBLEMS: &str = "all";

/// What whoever runs the engine has found out about the course.
pub struct CourseParts {
    pub problems: Vec<ServedProblem>,
    /// Each with the ids of its problems.
    pub assignments: Vec<(Assignment, Vec<String>)>,
    /// For staff.
    pub warnings: Vec<String>,
    pub isolation: IsolationLevel,
    pub judge_version: &'static str,
}

pub struct ServedProblem {
    pub package: ProblemPackage,
    /// With its suite's tests and its checks.
    pub problem: Arc<Problem>,
    pub handout: Handout,
    /// What the statement shows or links to, by the path that it uses.
    pub statement_files: Vec<SourceFile>,
    pub starter: Vec<SourceFile>,
    /// The data files and the sample unit tests.
    pub other_files: Vec<PublicFile>,
    /// Changes with anything that could change a result.
    pub version: Digest,
}

#[derive(Clone)]
pub struct PublicFile {
    pub name: String,
    pub bytes: FileBytes,
}

#[derive(Clone)]
pub enum FileBytes {
    Held(Arc<[u8]>),
    /// It may be large.
    OnDisk(PathBuf),
}

pub struct ServedCourse {
    pub(crate) title: String,
    pub(crate) settings: ServerSettings,
    pub(crate) archives: ArchiveLimits,
    pub(crate) zone: TimeZone,
    pub(crate) languages: Languages,
    pub(crate) problems: Vec<Arc<ServedProblem>>,
    /// There is at least one.
    pub(crate) assignments: Vec<ServedAssignment>,
    /// The whole file.
    pub(crate) overrides: Overrides,
    pub(crate) tls: Option<TlsAcceptor>,
    pub(crate) warnings: Vec<String>,
    pub(crate) isolation: IsolationLevel,
    pub(crate) judge_version: &'static str,
}

pub(crate) struct ServedAssignment {
    pub id: String,
    pub title: String,
    /// Nothing in a course without assignments, which is served as one that holds every problem.
    pub stated: Option<Assignment>,
    pub problems: Vec<Arc<ServedProblem>>,
    pub late_rules: LateRules,
    pub sheets: Vec<MarkSheet>,
    pub grades: GradeCache,
}

impl ServedCourse {
    pub fn new(course: &Course, parts: CourseParts) -> Result<Self> {
        let settings = course.settings.server.clone();
        check_proxy(course)?;
        let problems: Vec<Arc<ServedProblem>> = parts.problems.into_iter().map(Arc::new).collect();
        let ids: Vec<&str> = problems.iter().map(|served| served.id()).collect();
        let overrides = Overrides::read(course, None)?;
        overrides.check_problems_exist(&ids)?;

        let late_rules = course_late_rules(course)?;
        let mut assignments = Vec::new();
        for (assignment, ids) in parts.assignments {
            assignments.push(ServedAssignment::stated(assignment, &ids, &problems)?);
        }
        if assignments.is_empty() {
            assignments.push(ServedAssignment::of_all(
                problems.clone(),
                late_rules.clone(),
            ));
        }
        Ok(Self {
            title: settings.title.clone().unwrap_or(name_of(&course.root)),
            settings,
            archives: course.settings.archives,
            zone: late_rules.zone,
            languages: Languages::new(&course.languages())?,
            problems,
            assignments,
            overrides,
            tls: tls_of(course)?,
            warnings: parts.warnings,
            isolation: parts.isolation,
            judge_version: parts.judge_version,
        })
    }

    pub fn problem(&self, id: &str) -> Option<&Arc<ServedProblem>> {
        self.problems.iter().find(|served| served.id() == id)
    }

    pub(crate) fn assignment(&self, id: &str) -> Option<&ServedAssignment> {
        self.assignments
            .iter()
            .find(|assignment| assignment.id == id)
    }

    /// The one that a stored submission counts for. Nothing if the teacher has since removed or renamed it.
    pub(crate) fn assignment_for(
        &self,
        stored_id: Option<&str>,
        problem: &str,
    ) -> Option<&ServedAssignment> {
        let mut holding = self
            .assignments
            .iter()
            .filter(|assignment| assignment.holds(problem));
        holding.find(|assignment| assignment.stored_id() == stored_id)
    }

    /// Students see an assignment from when it opens, for good.
    pub(crate) fn assignments_seen_by(
        &self,
        user: &User,
        now: Timestamp,
    ) -> Vec<&ServedAssignment> {
        let is_seen =
            |assignment: &&ServedAssignment| user.is_staff() || assignment.has_opened(now);
        self.assignments.iter().filter(is_seen).collect()
    }

    pub(crate) fn problem_seen_by(
        &self,
        id: &str,
        user: &User,
        now: Timestamp,
    ) -> Option<&Arc<ServedProblem>> {
        let assignments = self.assignments_seen_by(user, now);
        if !user.is_staff() && !assignments.iter().any(|assignment| assignment.holds(id)) {
            return None;
        }
        self.problem(id)
    }

    pub(crate) fn on_clock(&self, time: Timestamp) -> ZonedDateTime {
        time.to_zoned_datetime(self.zone.clone())
    }
}

impl ServedProblem {
    pub fn id(&self) -> &str {
        &self.problem.id
    }
}

impl ServedAssignment {
    fn stated(
        assignment: Assignment,
        ids: &[String],
        served: &[Arc<ServedProblem>],
    ) -> Result<Self> {
        let mut problems = Vec::new();
        for id in ids {
            problems.extend(served.iter().find(|problem| problem.id() == id).cloned());
        }
        Ok(Self {
            id: assignment.id.clone(),
            title: assignment.title.clone(),
            problems,
            late_rules: assignment.late_rules.clone(),
            sheets: read_sheets(&assignment.marks_folder)?,
            stated: Some(assignment),
            grades: GradeCache::default(),
        })
    }

    fn of_all(problems: Vec<Arc<ServedProblem>>, late_rules: LateRules) -> Self {
        Self {
            id: ALL_PROBLEMS.to_owned(),
            title: "Problems".to_owned(),
            stated: None,
            problems,
            late_rules,
            sheets: Vec::new(),
            grades: GradeCache::default(),
        }
    }

    /// What its submissions have for their assignment.
    pub fn stored_id(&self) -> Option<&str> {
        self.stated.as_ref().map(|stated| stated.id.as_str())
    }

    /// What staff's decisions about it are stored under. No stated assignment has an empty id.
    pub fn decisions_id(&self) -> &str {
        self.stored_id().unwrap_or_default()
    }

    pub fn index_of(&self, problem: &str) -> Option<usize> {
        self.problems
            .iter()
            .position(|served| served.id() == problem)
    }

    pub fn holds(&self, problem: &str) -> bool {
        self.index_of(problem).is_some()
    }

    pub fn opens(&self) -> Option<Timestamp> {
        self.stated.as_ref()?.opens
    }

    pub fn has_opened(&self, now: Timestamp) -> bool {
        self.opens().is_none_or(|opens| opens <= now)
    }

    pub fn feedback(&self) -> FeedbackPolicy {
        self.stated
            .as_ref()
            .map(|stated| stated.feedback)
            .unwrap_or_default()
    }

    pub fn counts(&self) -> CountingRule {
        self.stated
            .as_ref()
            .map(|stated| stated.counts)
            .unwrap_or_default()
    }

    pub fn max_submissions(&self) -> Option<usize> {
        self.stated.as_ref()?.max_submissions
    }
}

fn check_proxy(course: &Course) -> Result<()> {
    let settings = &course.settings.server;
    if let Some(header) = &settings.user_header
        && settings.proxy.is_empty()
    {
        let message = format!("anybody could send the header {header}, and so be anybody");
        return Err(error_at_word(&settings_file(course), header, message)
            .help("name the proxy that sets it, as in `proxy = \"127.0.0.1\"`"));
    }
    Ok(())
}

fn tls_of(course: &Course) -> Result<Option<TlsAcceptor>> {
    let settings = &course.settings.server;
    match (&settings.tls_certificate, &settings.tls_key) {
        (None, None) => Ok(None),
        (Some(certificate), Some(key)) => {
            let in_course = |path: &PathBuf| shorten(&course.root.join(path));
            tls::acceptor(&in_course(certificate), &in_course(key)).map(Some)
        }
        _ => Err(error_at_word(
            &settings_file(course),
            "tls",
            "TLS needs a certificate and its key",
        )
        .help("give both `tls-certificate` and `tls-key`")),
    }
}

fn settings_file(course: &Course) -> PathBuf {
    shorten(&course.root.join(SETTINGS_FILE))
}
