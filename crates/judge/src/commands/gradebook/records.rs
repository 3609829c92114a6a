//! Each student of each assignment, with the ids by which they may be found in the others.

use std::collections::HashMap;

use judge_course::overrides::Overrides;
use judge_course::stored_results::StoredStudent;
use judge_course::student_index::id_key;
use judge_model::error::Result;
use judge_model::names::{simplify_name, spellings_of, words_of_name};
use judge_model::term::StudentInAssignment;

use super::AssignmentResults;

#[derive(Clone)]
pub struct StudentRecord<'a> {
    pub assignment: &'a str,
    pub student: &'a StoredStudent,
    /// Those that no classmate has too. The best comes first.
    pub lasting_ids: Vec<&'a str>,
    /// The teacher gave its one lasting id.
    pub is_stated: bool,
}

/// The records of each assignment.
pub fn of_term<'a>(
    graded: &'a [AssignmentResults],
    overrides: &'a Overrides,
) -> Result<Vec<Vec<StudentRecord<'a>>>> {
    let mut term = Vec::new();
    for one in graded {
        let stated = stated_ids(one, overrides)?;
        let mut records = Vec::new();
        for student in &one.results.students {
            let stated_id = stated.get(student.id.as_str());
            records.push(StudentRecord {
                assignment: &one.assignment.id,
                student,
                lasting_ids: match stated_id {
                    Some(&id) => vec![id],
                    None => student
                        .as_known()
                        .lasting_ids
                        .iter()
                        .map(String::as_str)
                        .collect(),
                },
                is_stated: stated_id.is_some(),
            });
        }
        drop_shared_ids(&mut records);
        term.push(records);
    }
    Ok(term)
}

/// What `[[identity]]` says, by the student's id in this assignment.
fn stated_ids<'a>(
    graded: &'a AssignmentResults,
    overrides: &'a Overrides,
) -> Result<HashMap<&'a str, &'a str>> {
    let index = graded.results.index();
    let assignment = &graded.assignment.id;
    let mut stated = HashMap::new();
    for identity in overrides
        .identities
        .iter()
        .filter(|one| one.assignment.text == *assignment)
    {
        let written = &identity.student.text;
        let Some(student) = index.find(written) else {
            let message = format!("`{written}` is not in the results of {assignment}");
            return Err(overrides
                .error_at(&identity.student, message)
                .help(index.advice(written)));
        };
        stated.insert(student, identity.id.text.as_str());
    }
    Ok(stated)
}

fn drop_shared_ids(records: &mut [StudentRecord<'_>]) {
    let mut owners: HashMap<String, Vec<&str>> = HashMap::new();
    for record in records.iter() {
        for id in &record.lasting_ids {
            owners
                .entry(id_key(id))
                .or_default()
                .push(&record.student.id);
        }
    }
    for record in records {
        let own_id = record.student.id.as_str();
        record
            .lasting_ids
            .retain(|id| owners[&id_key(id)].iter().all(|owner| *owner == own_id));
    }
}

impl StudentRecord<'_> {
    /// In a folder of students, an id is all the name there is.
    pub fn has_name(&self) -> bool {
        self.student.name != self.student.id
    }

    /// Whether an id that both have is enough. A mere number may mean different people in two lists.
    pub fn is_same_by(&self, other: &Self, id: &str) -> bool {
        let is_sure_id = id.parse::<u64>().is_err() || self.is_stated || other.is_stated;
        let lacks_a_name = !self.has_name() || !other.has_name();
        is_sure_id || lacks_a_name || self.is_named_within(other) || other.is_named_within(self)
    }

    /// Whether the other's name is the same, in any order, or only has more words.
    fn is_named_within(&self, other: &Self) -> bool {
        let (name, others_name) = (&self.student.name, &other.student.name);
        let others_words = words_of(others_name);
        spellings_of(others_name).contains(&simplify_name(name))
            || words_of(name)
                .iter()
                .all(|word| others_words.contains(word))
    }

    pub fn describe(&self) -> StudentInAssignment {
        StudentInAssignment {
            assignment: self.assignment.to_owned(),
            id: self.student.id.clone(),
            name: self.student.name.clone(),
            lasting_id: self.lasting_ids.first().map(|&id| id.to_owned()),
        }
    }
}

fn words_of(name: &str) -> Vec<String> {
    words_of_name(name, &[' ', ',', '-'])
}
