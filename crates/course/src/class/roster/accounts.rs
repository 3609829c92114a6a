//! A roster and the server's accounts: who gets one, and whose row an account's grade goes in.

use std::collections::HashMap;

use judge_model::grades::StudentGrades;
use judge_model::text::list;

use super::Roster;
use super::person::Person;
use crate::class::MOST_LISTED;
use crate::student_index::id_key;

/// Columns that hold what people type to sign in elsewhere. The best comes first.
const LOGIN_LABELS: [&str; 3] = ["sisloginid", "login", "username"];

pub struct ListedAccount {
    /// As the roster has it, which may not do as a login.
    pub login: String,
    pub name: String,
    pub lasting_ids: Vec<String>,
    pub line: usize,
}

impl Roster {
    pub fn accounts(&self) -> Vec<ListedAccount> {
        let login_column = self.login_column();
        let mut accounts = Vec::new();
        for person in &self.people {
            let row = &self.sheet.rows[person.row];
            let stated = row.filled_ids(login_column).into_iter();
            // Moodle's own numbers change with each assignment, so its lasting ids come before its id.
            // A row without an id has its name for one.
            let lasting = person.lasting_ids.iter().filter(|id| **id != person.name);
            let mut choices = stated.chain(lasting.cloned());
            accounts.push(ListedAccount {
                login: choices.next().unwrap_or_else(|| person.name.clone()),
                name: person.name.clone(),
                lasting_ids: person.lasting_ids.clone(),
                line: row.line,
            });
        }
        accounts
    }

    fn login_column(&self) -> Option<usize> {
        let heading_rows = &self.sheet.rows[..self.people.first()?.row];
        for label in LOGIN_LABELS {
            if let Some(column) = heading_rows
                .iter()
                .find_map(|row| row.column_labelled(label))
            {
                return Some(column);
            }
        }
        None
    }

    /// Gives the students the ids of their rows, and takes out those who have no row that is surely theirs. Returns the
    /// warnings.
    pub fn keep_listed(&self, students: &mut Vec<StudentGrades>) -> Vec<String> {
        let owners = self.people_by_lasting_id();
        let mut claims: Vec<Vec<usize>> = vec![Vec::new(); self.people.len()];
        for (index, student) in students.iter().enumerate() {
            if let Some(person) = self.only_person_for(student, &owners) {
                claims[person].push(index);
            }
        }
        let mut row_ids = vec![None; students.len()];
        let mut without_account = Vec::new();
        for (person, claimants) in self.people.iter().zip(claims) {
            match claimants[..] {
                [only] => row_ids[only] = Some(&person.id),
                _ => without_account.push(&person.name),
            }
        }
        let mut without_row = Vec::new();
        for (student, id) in std::mem::take(students).into_iter().zip(row_ids) {
            match id {
                Some(id) => students.push(StudentGrades {
                    id: id.clone(),
                    ..student
                }),
                None => without_row.push(student.name_and_id()),
            }
        }
        let mut warnings = Vec::new();
        if !without_row.is_empty() {
            let names = list(without_row, MOST_LISTED);
            warnings.push(format!(
                "no row is surely that of {names}; enter their grades by hand"
            ));
        }
        if !without_account.is_empty() {
            let names = list(without_account, MOST_LISTED);
            warnings.push(format!(
                "no account is surely that of {names}, so they get no grade"
            ));
        }
        warnings
    }

    fn people_by_lasting_id(&self) -> HashMap<String, Vec<usize>> {
        let mut owners: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, person) in self.people.iter().enumerate() {
            for id in &person.lasting_ids {
                owners.entry(id_key(id)).or_default().push(index);
            }
        }
        owners
    }

    fn only_person_for(
        &self,
        student: &StudentGrades,
        owners: &HashMap<String, Vec<usize>>,
    ) -> Option<usize> {
        let mut people: Vec<usize> = Vec::new();
        for id in &student.lasting_ids {
            people.extend(owners.get(&id_key(id)).into_iter().flatten());
        }
        // A sheet without any lasting id made its accounts from the names.
        if owners.is_empty() {
            people.extend(self.directory.named(&student.name));
        }
        people.sort_unstable();
        people.dedup();
        people.retain(|&person| may_be(&self.people[person], student));
        match people[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

/// A number of one kind may happen to be somebody else's number of another.
fn may_be(person: &Person, student: &StudentGrades) -> bool {
    student.name == student.id
        || person.is_called(&student.name)
        || person.shares_a_word_with(&student.name)
}
