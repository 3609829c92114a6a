//! Finds the student whom a teacher or a marker names in a file.

use std::collections::HashMap;

use judge_model::names::{nearest, simplify_name, suggest, without_leading_zeros};

use crate::class::Student;

#[derive(Clone, Copy)]
pub struct KnownStudent<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub lasting_ids: &'a [String],
}

pub struct StudentIndex<'a> {
    students: Vec<KnownStudent<'a>>,
    /// Indexes into `students`, by `id_key`.
    by_id: HashMap<String, Vec<usize>>,
    by_lasting_id: HashMap<String, Vec<usize>>,
}

/// The same for ids that differ in case, or in the zeros that spreadsheets and TOML drop.
pub fn id_key(id: &str) -> String {
    without_leading_zeros(id.trim()).to_lowercase()
}

impl<'a> StudentIndex<'a> {
    pub fn new(students: Vec<KnownStudent<'a>>) -> Self {
        let mut by_id: HashMap<String, Vec<usize>> = HashMap::new();
        let mut by_lasting_id: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, student) in students.iter().enumerate() {
            by_id.entry(id_key(student.id)).or_default().push(index);
            for id in student.lasting_ids {
                let owners = by_lasting_id.entry(id_key(id)).or_default();
                if !owners.contains(&index) {
                    owners.push(index);
                }
            }
        }
        Self {
            students,
            by_id,
            by_lasting_id,
        }
    }

    pub fn of_class(class: &'a [Student]) -> Self {
        let known = |student: &'a Student| KnownStudent {
            id: &student.id,
            name: &student.name,
            lasting_ids: &student.lasting_ids,
        };
        Self::new(class.iter().map(known).collect())
    }

    /// The id of the one student whom this id, login, address or number fits.
    pub fn find(&self, written: &str) -> Option<&'a str> {
        let key = id_key(written);
        let fitting = self.by_id.get(&key).or(self.by_lasting_id.get(&key))?;
        if let [only] = fitting[..] {
            return Some(self.students[only].id);
        }
        let mut ids = fitting.iter().map(|&index| self.students[index].id);
        ids.find(|id| *id == written)
    }

    /// What to do about an id that `find` does not know.
    pub fn advice(&self, written: &str) -> String {
        for student in &self.students {
            if simplify_name(student.name) == simplify_name(written) {
                return format!("give the student's id, `{}`", student.id);
            }
        }
        if written.parse::<f64>().is_ok() && written.to_lowercase().contains("e+") {
            return "a spreadsheet has rounded this number; type it again, after an apostrophe"
                .to_owned();
        }
        let mut ids: Vec<&str> = self.students.iter().map(|student| student.id).collect();
        if written.contains('@') {
            let lasting = self.students.iter().flat_map(|student| student.lasting_ids);
            ids.extend(lasting.map(String::as_str));
        }
        if written.parse::<u64>().is_err() {
            return suggest(written, ids);
        }
        // A number that is nearly the same may well be somebody else's, so it comes with their name.
        let near = nearest(written, ids);
        match self
            .students
            .iter()
            .find(|student| Some(student.id) == near)
        {
            Some(KnownStudent { id, name, .. }) => {
                format!("gradebook.csv lists the ids, and the nearest is `{id}` ({name})")
            }
            None => "gradebook.csv lists the ids".to_owned(),
        }
    }
}
