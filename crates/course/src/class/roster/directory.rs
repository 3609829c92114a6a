//! Looks people up by what a download may call them. They are given by their index in the roster.

use std::collections::HashMap;

use judge_model::names::{simplify_name, without_leading_zeros};

use super::person::Person;

#[derive(Default)]
pub struct PeopleDirectory {
    by_exact_id: PeopleByKey,
    by_id: PeopleByKey,
    by_other_id: PeopleByKey,
    by_any_id: PeopleByKey,
    by_name: PeopleByKey,
    by_team: PeopleByKey,
}

impl PeopleDirectory {
    pub fn new(people: &[Person]) -> Self {
        let mut directory = Self::default();
        for (index, person) in people.iter().enumerate() {
            let id = &person.id;
            directory.by_exact_id.add(id, index);
            directory.by_id.add(without_leading_zeros(id), index);
            directory.by_any_id.add_login(id, index);
            for other_id in &person.other_ids {
                directory.by_other_id.add_login(other_id, index);
                directory.by_any_id.add_login(other_id, index);
            }
            for spelling in person.spellings() {
                directory.by_name.add(&spelling, index);
            }
            for team in &person.teams {
                directory.by_team.add(&simplify_name(team), index);
            }
        }
        directory
    }

    /// Leading zeros count only where they tell two people apart.
    pub fn with_id(&self, id: &str) -> &[usize] {
        match self.by_exact_id.get(id) {
            [] => self.by_id.get(without_leading_zeros(id)),
            people => people,
        }
    }

    /// By a login, an address or a student number.
    pub fn with_other_id(&self, id: &str) -> &[usize] {
        self.by_other_id.get(&login_key(id))
    }

    pub fn with_any_id(&self, id: &str) -> &[usize] {
        self.by_any_id.get(&login_key(id))
    }

    pub fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(&simplify_name(name))
    }

    pub fn in_team(&self, team: &str) -> &[usize] {
        self.by_team.get(&simplify_name(team))
    }
}

fn login_key(id: &str) -> String {
    without_leading_zeros(id).to_lowercase()
}

#[derive(Default)]
struct PeopleByKey(HashMap<String, Vec<usize>>);

impl PeopleByKey {
    /// Adds a person under a key, once. People are added in order, so a repeat can only be the last one.
    fn add(&mut self, key: &str, person: usize) {
        if key.is_empty() {
            return;
        }
        let people = self.0.entry(key.to_owned()).or_default();
        if people.last() != Some(&person) {
            people.push(person);
        }
    }

    /// An address also counts without its domain.
    fn add_login(&mut self, id: &str, person: usize) {
        self.add(&login_key(id), person);
        if let Some((login, _domain)) = id.split_once('@') {
            self.add(&login_key(login), person);
        }
    }

    fn get(&self, key: &str) -> &[usize] {
        match self.0.get(key) {
            Some(people) => people,
            None => &[],
        }
    }
}
