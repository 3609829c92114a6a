//! Joins the records that are surely one person's.

use std::collections::HashMap;

use judge_course::student_index::id_key;

use super::records::StudentRecord;

pub struct TermPerson<'a> {
    /// One place for each assignment. At least one is filled.
    pub records: Vec<Option<StudentRecord<'a>>>,
}

/// `term` has each assignment's records.
pub fn join(term: Vec<Vec<StudentRecord<'_>>>) -> Vec<TermPerson<'_>> {
    let assignments = term.len();
    // A person who has been joined to another leaves an empty place.
    let mut people: Vec<TermPerson<'_>> = Vec::new();
    let mut by_id: HashMap<String, Vec<usize>> = HashMap::new();
    for (assignment, records) in term.into_iter().enumerate() {
        for record in records {
            let matches = sure_matches(&record, &people, &by_id);
            let mut person = TermPerson {
                records: vec![None; assignments],
            };
            person.records[assignment] = Some(record);
            if fit_together(&person, &matches, &people) {
                for index in matches {
                    person.take_records_of(&mut people[index]);
                }
            }
            for id in person.all().flat_map(|record| &record.lasting_ids) {
                by_id.entry(id_key(id)).or_default().push(people.len());
            }
            people.push(person);
        }
    }
    people.retain(|person| person.all().next().is_some());
    people
}

fn sure_matches(
    record: &StudentRecord<'_>,
    people: &[TermPerson<'_>],
    by_id: &HashMap<String, Vec<usize>>,
) -> Vec<usize> {
    let mut matches = Vec::new();
    for id in &record.lasting_ids {
        for &index in by_id.get(&id_key(id)).into_iter().flatten() {
            if people[index]
                .all()
                .any(|other| record.is_same_by(other, id))
            {
                matches.push(index);
            }
        }
    }
    matches.sort();
    matches.dedup();
    matches
}

/// Whether no two of them are in the same assignment.
fn fit_together(person: &TermPerson<'_>, matches: &[usize], people: &[TermPerson<'_>]) -> bool {
    let mut group = vec![person];
    for &index in matches {
        if group.iter().any(|member| member.meets(&people[index])) {
            return false;
        }
        group.push(&people[index]);
    }
    true
}

impl<'a> TermPerson<'a> {
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &StudentRecord<'a>> {
        self.records.iter().flatten()
    }

    pub fn latest(&self) -> &StudentRecord<'a> {
        self.all().next_back().expect("a person has a record")
    }

    /// Whether some assignment has both, so that they are two people.
    pub fn meets(&self, other: &Self) -> bool {
        let mut pairs = self.records.iter().zip(&other.records);
        pairs.any(|(own, others)| own.is_some() && others.is_some())
    }

    fn take_records_of(&mut self, other: &mut Self) {
        for (own, others) in self.records.iter_mut().zip(&mut other.records) {
            if others.is_some() {
                *own = others.take();
            }
        }
    }

    /// The first lasting one, so that it stays the same as the term goes on.
    pub fn id(&self) -> &str {
        let mut ids = self.all().flat_map(|record| &record.lasting_ids);
        ids.next().copied().unwrap_or(&self.latest().student.id)
    }

    /// The latest, since people change their names.
    pub fn name(&self) -> &str {
        match self.all().rfind(|record| record.has_name()) {
            Some(record) => &record.student.name,
            None => self.id(),
        }
    }
}
