//! The course's assignments, and the rules on lateness with or without one.

use std::path::PathBuf;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::grades::GradedAssignment;
use judge_model::lateness::{LateRules, WrittenTime};
use judge_model::names::{is_problem_path, nearest, suggest};
use judge_model::package::ProblemPackage;
use judge_model::settings::{AssignmentSettings, CountingRule};
use judge_model::student_view::FeedbackPolicy;

use crate::class::ColumnChoice;
use crate::files::{error_after_word, shorten};
use crate::marks::{MarkSheet, hash_of_points};
use crate::overrides::Overrides;
use crate::{Course, SETTINGS_FILE, error_at_word};

pub const RESULTS_FOLDER: &str = "results";
pub const MARKS_FOLDER: &str = "marks";

pub struct Assignment {
    pub id: String,
    pub title: String,
    /// As the settings name them.
    pub problems: Vec<String>,
    pub opens: Option<Timestamp>,
    pub late_rules: LateRules,
    pub column: Option<String>,
    pub feedback: FeedbackPolicy,
    pub counts: CountingRule,
    pub max_submissions: Option<usize>,
    pub marks_folder: PathBuf,
    /// Where its results go unless the teacher says otherwise.
    pub results_folder: PathBuf,
    settings_file: PathBuf,
}

/// The rules for a grading without an assignment.
pub fn course_late_rules(course: &Course) -> Result<LateRules> {
    let settings = &course.settings.grading;
    let zone = time_zone(course)?;
    Ok(LateRules {
        due: settings.due.map(|due| due.as_deadline(&zone)),
        grace: settings.grace.unwrap_or_default().0,
        penalty: settings.late_penalty,
        closes: None,
        zone,
    })
}

fn settings_file(course: &Course) -> PathBuf {
    shorten(&course.root.join(SETTINGS_FILE))
}

fn time_zone(course: &Course) -> Result<TimeZone> {
    let Some(name) = &course.settings.grading.timezone else {
        return Ok(TimeZone::system());
    };
    if let Ok(zone) = TimeZone::get(&name.trim().replace(' ', "_")) {
        return Ok(zone);
    }
    let known: Vec<String> = jiff::tz::db()
        .available()
        .map(|name| name.to_string())
        .collect();
    let of_city = known
        .iter()
        .find(|zone| zone.ends_with(&format!("/{name}")));
    let meant = of_city
        .map(String::as_str)
        .or(nearest(name, known.iter().map(String::as_str)));
    let help = match meant {
        Some(meant) if !name.contains(char::is_numeric) => format!("did you mean `{meant}`?"),
        _ => "name a region and a city, such as \"Europe/Sofia\"".to_owned(),
    };
    let message = format!("there is no time zone `{name}`");
    Err(error_at_word(&settings_file(course), name, message).help(help))
}

impl Assignment {
    /// In the order of the settings.
    pub fn all(course: &Course) -> Result<Vec<Self>> {
        let mut assignments = Vec::new();
        for (id, settings) in &course.settings.assignments {
            assignments.push(Self::new(course, id, settings)?);
        }
        Ok(assignments)
    }

    pub fn named(course: &Course, id: &str) -> Result<Self> {
        let all = &course.settings.assignments;
        if let Some(settings) = all.get(id) {
            return Self::new(course, id, settings);
        }
        let message = format!("there is no assignment `{id}`");
        let error = Error::in_file(&settings_file(course), message);
        if all.is_empty() {
            return Err(error.help(format!("add [assignments.{id}] there, with its `problems`")));
        }
        Err(error.help(suggest(id, all.keys().map(String::as_str))))
    }

    fn new(course: &Course, id: &str, settings: &AssignmentSettings) -> Result<Self> {
        let defaults = course_late_rules(course)?;
        let zone = defaults.zone;
        let deadline = |time: WrittenTime| time.as_deadline(&zone);
        let assignment = Self {
            id: id.to_owned(),
            title: settings.title.clone().unwrap_or(id.to_owned()),
            problems: settings.problems.0.clone(),
            opens: settings
                .opens
                .map(|time| time.start().in_zone(&zone).timestamp()),
            late_rules: LateRules {
                due: settings.due.map(deadline),
                closes: settings.closes.map(deadline),
                grace: settings.grace.map_or(defaults.grace, |grace| grace.0),
                penalty: settings.late_penalty.or(defaults.penalty),
                zone,
            },
            column: settings.column.clone(),
            feedback: settings.feedback,
            counts: settings.counts,
            max_submissions: settings.max_submissions,
            marks_folder: shorten(&course.root.join(MARKS_FOLDER).join(id)),
            results_folder: shorten(&course.root.join(RESULTS_FOLDER).join(id)),
            settings_file: settings_file(course),
        };
        assignment.check()?;
        Ok(assignment)
    }

    fn check(&self) -> Result<()> {
        let id = &self.id;
        if id.contains('/') || !is_problem_path(id) {
            let message = format!("`{id}` cannot be an assignment's id");
            return Err(error_at_word(&self.settings_file, id, message)
                .help("use letters, digits and hyphens, and put the rest in its `title`"));
        }
        if self.problems.is_empty() {
            let error = self.error_at("problems", format!("{id} has no problems"));
            return Err(error.help("list their ids"));
        }
        let LateRules {
            due, closes, zone, ..
        } = &self.late_rules;
        if closes.is_some() && closes < due {
            let error = self.error_at("closes", format!("{id} closes before it is due"));
            return Err(error.help("correct one of the dates"));
        }
        if let (Some(opens), Some(end)) = (self.opens, due.or(*closes))
            && opens > end.in_zone(zone).timestamp()
        {
            let error = self.error_at("opens", format!("{id} opens after its deadline"));
            return Err(error.help("correct one of the dates"));
        }
        Ok(())
    }

    /// Which column of a course site's sheet its grades go in.
    pub fn column_choice(&self) -> ColumnChoice<'_> {
        match &self.column {
            Some(name) => ColumnChoice::NamedInCanvas(name),
            None => ColumnChoice::Titled(&self.title),
        }
    }

    /// As a grading by these rules reports it.
    pub fn as_graded(&self, decisions_hash: Digest) -> GradedAssignment {
        let rules = &self.late_rules;
        GradedAssignment {
            id: self.id.clone(),
            title: self.title.clone(),
            schedule: rules.schedule(rules.due),
            late_penalty: rules.penalty,
            decisions_hash,
        }
    }

    /// Reads its problems.
    pub fn packages(&self, course: &Course) -> Result<Vec<ProblemPackage>> {
        let listings = course.discover()?;
        let ids: Vec<&str> = listings.iter().map(|listing| listing.id.as_str()).collect();
        for name in &self.problems {
            if !name.contains('/') && !ids.contains(&name.as_str()) {
                let error = self.error_at(name, format!("there is no problem `{name}`"));
                return Err(error.help(suggest(name, ids)));
            }
        }
        course.problems(&self.problems)
    }

    /// Of all that the teacher and the markers have decided about its scores.
    pub fn decisions_hash(&self, overrides: &Overrides, sheets: &[MarkSheet]) -> Digest {
        let rules = &self.late_rules;
        let schedule = rules.schedule(rules.due);
        Digest::of(&(
            &self.problems,
            schedule.last_moments(),
            rules.grace,
            rules.penalty.map(|penalty| penalty.to_string()),
            overrides.for_grading(Some(self)).hash(),
            hash_of_points(sheets),
        ))
    }

    fn error_at(&self, word: &str, message: String) -> Error {
        error_after_word(&self.settings_file, &self.id, word, message)
    }
}
