//! All that people have decided about an assignment: the course's files, with staff's decisions laid over them.

use judge_course::marks::{MarkScope, Marks};
use judge_course::overrides::Overrides;
use judge_course::site_decisions::SiteDecisions;
use judge_course::student_index::{KnownStudent, StudentIndex};
use judge_model::error::Error;
use judge_model::package::ProblemPackage;
use rusqlite::Connection;

use crate::course::{ServedAssignment, ServedCourse};
use crate::database::{decisions, users};
use crate::failure::Outcome;

pub struct Rules {
    /// Of the database, when they were read.
    pub revision: i64,
    pub overrides: Overrides,
    /// Only a stated assignment has them.
    pub marks: Option<Marks>,
    pub from_site: SiteDecisions,
    pub is_released: bool,
    pub warnings: Vec<String>,
    /// What `judge grade` would stop at, such as a mark for somebody who has no account. No gradebook is given out
    /// meanwhile.
    pub error: Option<Error>,
}

impl Rules {
    pub fn read(
        db: &Connection,
        course: &ServedCourse,
        assignment: &ServedAssignment,
        revision: i64,
    ) -> Outcome<Self> {
        let students = users::students(db)?;
        let ids: Vec<Vec<String>> = students
            .iter()
            .map(|student| student.login_and_lasting_ids())
            .collect();
        let mut known = Vec::new();
        for (student, lasting_ids) in students.iter().zip(&ids) {
            known.push(KnownStudent {
                id: &student.login,
                name: &student.name,
                lasting_ids,
            });
        }
        let index = StudentIndex::new(known);

        let mut rules = Self {
            revision,
            overrides: course.overrides.for_grading(assignment.stated.as_ref()),
            marks: None,
            from_site: decisions::on_assignment(db, assignment.decisions_id())?,
            is_released: decisions::is_released(db, assignment.decisions_id())?,
            warnings: Vec::new(),
            error: None,
        };
        let of_file = rules.overrides.find_students(&index);
        rules.note(of_file);
        let of_site = rules.overrides.add_from_site(&rules.from_site);
        rules.note(of_site);
        if assignment.stated.is_some() {
            rules.read_marks(assignment, &index);
        }
        Ok(rules)
    }

    fn read_marks(&mut self, assignment: &ServedAssignment, students: &StudentIndex<'_>) {
        let packages: Vec<ProblemPackage> = assignment
            .problems
            .iter()
            .map(|served| served.package.clone())
            .collect();
        let scope = MarkScope {
            students,
            packages: &packages,
        };
        let (mut marks, error) = Marks::of_good_rows(&assignment.sheets, &scope);
        self.error = self.error.take().or(error);
        self.warnings
            .extend(marks.add_from_site(&self.from_site.marks, &packages));
        self.marks = Some(marks);
    }

    fn note(&mut self, warnings: Result<Vec<String>, Error>) {
        match warnings {
            Ok(warnings) => self.warnings.extend(warnings),
            Err(error) => self.error = Some(error),
        }
    }
}
