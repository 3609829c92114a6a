//! From a download to each student's work, dated and sorted by problem.

use std::path::Path;

use judge_course::class::{CloneReader, LayoutKind, ProblemMatcher, Spool, Student, read_class};
use judge_course::grading::Deadlines;
use judge_course::marks::{MarkScope, Marks};
use judge_course::student_index::StudentIndex;
use judge_model::error::Result;

use super::inputs::GradingInputs;
use super::student_work::{HandedInWork, StudentWork};
use super::{file_decisions, warnings};
use crate::course_engine::CourseEngine;
use crate::session::{Session, problems_of};

pub struct EnrolledClass {
    pub layout: LayoutKind,
    pub work: Vec<HandedInWork>,
    /// Only an assignment has them.
    pub marks: Option<Marks>,
}

/// Reads the class and shows its warnings. A roster gives it ids and names, and adds the students who handed in
/// nothing.
pub fn read(
    session: &Session,
    engine: &CourseEngine,
    path: &Path,
    inputs: &mut GradingInputs,
    spool: &Spool,
) -> Result<EnrolledClass> {
    let (events, languages) = (&session.events, engine.languages());
    let limits = session.unpacking_for(&inputs.graded);
    let mut class = read_class(path, inputs.roster.as_ref(), languages, limits, spool)?;
    if let Some(roster) = &inputs.roster {
        roster.identify_students(&mut class);
    }
    let index = StudentIndex::of_class(&class.students);
    let of_overrides = inputs.overrides.find_students(&index)?;
    for warning in class.warnings.iter().chain(&of_overrides) {
        events.warning(warning);
    }
    let marks = read_marks(inputs, &index)?;

    let deadlines = Deadlines::new(&inputs.late_rules, &inputs.overrides, &class.students);
    let mut earlier_commits = vec![Vec::new(); class.students.len()];
    if inputs.assignment.is_some() && class.layout == LayoutKind::Folders {
        let mut clones = CloneReader::new(path, languages, limits, spool)?;
        for (student, earlier) in class.students.iter_mut().zip(&mut earlier_commits) {
            *earlier = deadlines.date_clone(student, &mut clones)?;
        }
    }
    warnings::warn_about_deadlines(&class.students, &deadlines, events);

    let known = problems_of(&inputs.known);
    // With one problem, a file of any name is meant for it.
    let only_problem = (inputs.graded.len() == 1).then_some(0);
    let matcher = ProblemMatcher::new(languages, &known, only_problem);
    warnings::warn_of_other_download(&class.students, &matcher, &inputs.graded, events);
    let mut work = Vec::new();
    for (student, earlier) in class.students.into_iter().zip(earlier_commits) {
        let mut versions: Vec<Student> = [student].into_iter().chain(earlier).collect();
        let decided = file_decisions::apply(&mut versions, languages, &inputs.overrides, events);
        let mut sorted = Vec::new();
        for version in versions {
            let hand_in = deadlines.hand_in(&version);
            sorted.push(StudentWork::new(
                version, hand_in, &decided, &matcher, spool,
            )?);
        }
        let latest = sorted.remove(0);
        work.push(HandedInWork {
            latest,
            other_versions: sorted,
        });
    }
    Ok(EnrolledClass {
        layout: class.layout,
        work,
        marks,
    })
}

pub fn read_marks(inputs: &GradingInputs, students: &StudentIndex<'_>) -> Result<Option<Marks>> {
    let Some(assignment) = &inputs.assignment else {
        return Ok(None);
    };
    let scope = MarkScope {
        students,
        packages: &inputs.graded,
    };
    Marks::new(&assignment.sheets, &scope).map(Some)
}
