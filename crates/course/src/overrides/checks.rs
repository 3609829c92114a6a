//! Refuses entries that are incomplete, that contradict each other, or that name what the course lacks.

use std::collections::HashSet;
use std::fmt::Display;

use judge_model::error::{Error, Result};
use judge_model::names::suggest;

use super::entries::text_of;
use super::{Overrides, WrittenId, lists};
use crate::Course;
use crate::files::error_at_word;

impl Overrides {
    pub(super) fn check_entries(&self) -> Result<()> {
        for decision in &self.decisions {
            let student = &decision.student;
            if !decision.is_complete() {
                let error = self.complaint("an override", student, "is incomplete");
                return Err(
                    error.help("give either `problem` and `score`, or `late`, or `handed-in`")
                );
            }
            if decision.reason.trim().is_empty() {
                let error = self.complaint("an override", student, "has an empty reason");
                return Err(error.help("say why; the reports show it"));
            }
        }
        for decision in &self.file_decisions {
            if !decision.is_clear() {
                let message = format!("it is unclear what to do with {}", decision.file);
                return Err(error_at_word(&self.file, &decision.file, message)
                    .help("give either `problem` or `ignore = true`"));
            }
        }
        self.check_nothing_is_given_twice()
    }

    pub(super) fn check_nothing_is_given_twice(&self) -> Result<()> {
        let mut entries = Vec::new();
        for one in &self.decisions {
            entries.push((
                "an override",
                &one.student,
                text_of(&one.assignment),
                one.problem.as_deref(),
            ));
        }
        for one in &self.extensions {
            entries.push(("an extension", &one.student, text_of(&one.assignment), None));
        }
        for one in &self.identities {
            entries.push((
                "an identity",
                &one.student,
                Some(&one.assignment.text),
                None,
            ));
        }
        let mut seen = HashSet::new();
        for (kind, student, assignment, problem) in entries {
            if !seen.insert((kind, &student.text, assignment, problem)) {
                return Err(self
                    .complaint(kind, student, "is given twice")
                    .help("keep one of them"));
            }
        }
        Ok(())
    }

    pub(super) fn check_assignments(&self, course: &Course) -> Result<()> {
        let known = &course.settings.assignments;
        let mut named = Vec::new();
        for one in &self.decisions {
            // A time means nothing for the other assignments.
            if one.handed_in.is_some() && one.assignment.is_none() && !known.is_empty() {
                let error = self.complaint("the `handed-in`", &one.student, "names no assignment");
                return Err(error.help("add `assignment`, with its id"));
            }
            named.extend(
                one.assignment
                    .as_ref()
                    .map(|id| (id, one.problem.as_deref())),
            );
        }
        for one in &self.file_decisions {
            named.extend(one.assignment.as_ref().map(|id| (id, None)));
        }
        named.extend(self.identities.iter().map(|one| (&one.assignment, None)));
        for one in &self.extensions {
            if one.assignment.is_none() && !known.is_empty() {
                let error = self.complaint("an extension", &one.student, "names no assignment");
                return Err(error.help("add `assignment`, with its id"));
            }
            named.extend(one.assignment.as_ref().map(|id| (id, None)));
        }
        for (id, problem) in named {
            let Some(assignment) = known.get(&id.text) else {
                let error = self.error_at(id, format!("there is no assignment `{}`", id.text));
                return Err(error.help(suggest(&id.text, known.keys().map(String::as_str))));
            };
            let problems = &assignment.problems.0;
            if let Some(problem) = problem
                && !lists(problems, problem)
            {
                let error = self.error_at(id, format!("{} has no problem `{problem}`", id.text));
                return Err(error.help(suggest(problem, problems.iter().map(String::as_str))));
            }
        }
        Ok(())
    }

    /// `known` are the ids that the file may name.
    pub fn check_problems_exist(&self, known: &[&str]) -> Result<()> {
        let mut named: Vec<&str> = Vec::new();
        for decision in &self.decisions {
            named.extend(decision.problem.as_deref());
        }
        for decision in &self.file_decisions {
            named.extend(decision.problem.as_deref());
        }
        for id in named {
            if !known.contains(&id) {
                let error = error_at_word(&self.file, id, format!("there is no problem `{id}`"));
                return Err(error.help(suggest(id, known.iter().copied())));
            }
        }
        Ok(())
    }

    fn complaint(&self, entry: &str, student: &WrittenId, fault: &str) -> Error {
        self.error_at(student, format!("{entry} for {} {fault}", student.text))
    }

    pub fn error_at(&self, id: &WrittenId, message: impl Display) -> Error {
        Error::input(format!("{}: {message}", self.place_of(id)))
    }
}
