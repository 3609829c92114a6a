//! Works out which person on the roster each submitter in the download is.
//!
//! People are given by their index in the roster, and submitters by theirs in the class.

use std::collections::HashMap;

use judge_model::names::simplify_name;

use super::Roster;
use crate::class::{Class, LayoutKind, Student};

/// The sites whose ids are their own numbers, which mean nothing on another site.
const SITES_WITH_OWN_IDS: [LayoutKind; 4] = [
    LayoutKind::Canvas,
    LayoutKind::Moodle,
    LayoutKind::Brightspace,
    LayoutKind::Gradescope,
];

/// What a submitter can be recognised by.
#[derive(Clone, Copy)]
enum IdentityClue {
    Id,
    /// A login, an address or a student number.
    OtherId,
    Name,
    /// A clone is called `<assignment>-<login>`.
    EndOfId,
}

/// Surest first.
const ALL_CLUES: [IdentityClue; 4] = [
    IdentityClue::Id,
    IdentityClue::OtherId,
    IdentityClue::Name,
    IdentityClue::EndOfId,
];

pub struct Identities {
    /// For each person, the submitter whose work is theirs.
    pub submitter_of: Vec<Option<usize>>,
    /// For each submitter, the people that they could be.
    pub possible_people: Vec<Vec<usize>>,
}

pub fn identify(roster: &Roster, class: &Class) -> Identities {
    let finder = PersonFinder::new(roster, class);
    let mut identities = Identities {
        submitter_of: vec![None; roster.people.len()],
        possible_people: vec![Vec::new(); class.students.len()],
    };
    // If the roster and the download are from one site, only ids count: a namesake with another id is someone else.
    let clues = if roster.site == Some(class.layout) {
        &[IdentityClue::Id][..]
    } else {
        &ALL_CLUES
    };
    for &clue in clues {
        follow_clue(clue, &finder, &mut identities);
    }
    for (submitter, student) in class.students.iter().enumerate() {
        for &member in finder.team_members(student) {
            identities.submitter_of[member].get_or_insert(submitter);
        }
    }
    identities
}

/// Tries the clue on the submitters that no surer one has recognised. It pairs a submitter with a person only if
/// neither has a second match.
fn follow_clue(clue: IdentityClue, finder: &PersonFinder<'_>, identities: &mut Identities) {
    let mut submitters_by_person: HashMap<usize, Vec<usize>> = HashMap::new();
    for (submitter, student) in finder.class.students.iter().enumerate() {
        let is_team = !finder.team_members(student).is_empty();
        if is_team || !identities.possible_people[submitter].is_empty() {
            continue;
        }
        let people = finder.find(student, clue);
        identities.possible_people[submitter] = people.to_vec();
        if let [person] = *people {
            submitters_by_person
                .entry(person)
                .or_default()
                .push(submitter);
        }
    }
    for (person, submitters) in submitters_by_person {
        if let [only] = submitters[..] {
            identities.submitter_of[person].get_or_insert(only);
        }
    }
}

struct PersonFinder<'a> {
    roster: &'a Roster,
    class: &'a Class,
    by_id: PeopleByKey,
    /// In lower case.
    by_other_id: PeopleByKey,
    by_name: PeopleByKey,
    by_team: PeopleByKey,
}

impl<'a> PersonFinder<'a> {
    fn new(roster: &'a Roster, class: &'a Class) -> Self {
        let is_from_other_site = roster.site.is_some()
            && roster.site != Some(class.layout)
            && SITES_WITH_OWN_IDS.contains(&class.layout);
        let mut finder = Self {
            roster,
            class,
            by_id: PeopleByKey::default(),
            by_other_id: PeopleByKey::default(),
            by_name: PeopleByKey::default(),
            by_team: PeopleByKey::default(),
        };
        for (index, person) in roster.people.iter().enumerate() {
            if !is_from_other_site {
                finder.by_id.add(person.id.clone(), index);
                finder.add_other_id(&person.id, index);
            }
            for other_id in &person.other_ids {
                finder.add_other_id(other_id, index);
            }
            for spelling in person.spellings() {
                finder.by_name.add(spelling, index);
            }
            for team in &person.teams {
                finder.by_team.add(simplify_name(team), index);
            }
        }
        finder
    }

    /// An address also counts without its domain.
    fn add_other_id(&mut self, id: &str, person: usize) {
        self.by_other_id.add(id.to_lowercase(), person);
        if let Some((login, _domain)) = id.split_once('@') {
            self.by_other_id.add(login.to_lowercase(), person);
        }
    }

    fn find(&self, student: &Student, clue: IdentityClue) -> &[usize] {
        match clue {
            IdentityClue::Id => self.find_by_id(student),
            IdentityClue::OtherId => self.by_other_id.get(&student.id.to_lowercase()),
            IdentityClue::Name if self.name_could_mislead(student) => &[],
            IdentityClue::Name => self.by_name.get(&simplify_name(&student.name)),
            IdentityClue::EndOfId => self.find_by_end_of_id(student),
        }
    }

    fn find_by_id(&self, student: &Student) -> &[usize] {
        let people = self.by_id.get(&student.id);
        // A Moodle team may happen to have a person's number.
        if self.class.layout == LayoutKind::Moodle
            && let [person] = *people
            && !self.roster.people[person].shares_a_word_with(&student.name)
        {
            return &[];
        }
        people
    }

    /// The people whose login or other id ends the submitter's, as `ada` ends `week-1-ada`. The longest ending wins.
    fn find_by_end_of_id(&self, student: &Student) -> &[usize] {
        let id = student.id.to_lowercase();
        for (separator, _) in id.match_indices(['-', '_']) {
            let people = self.by_other_id.get(&id[separator + 1..]);
            if !people.is_empty() {
                return people;
            }
        }
        &[]
    }

    /// The members of the Moodle team that the submitter is, if it is one. A team's number may be a participant's too,
    /// so its name decides.
    fn team_members(&self, student: &Student) -> &[usize] {
        if self.class.layout != LayoutKind::Moodle || self.name_could_mislead(student) {
            return &[];
        }
        let name = simplify_name(&student.name);
        if !self.by_name.get(&name).is_empty() {
            return &[];
        }
        self.by_team.get(&name)
    }

    fn name_could_mislead(&self, student: &Student) -> bool {
        self.class.guessed_encodings.could_mislead(&student.name)
    }
}

#[derive(Default)]
struct PeopleByKey(HashMap<String, Vec<usize>>);

impl PeopleByKey {
    /// Adds a person under a key, once. People are added in order, so a repeat can only be the last one.
    fn add(&mut self, key: String, person: usize) {
        let people = self.0.entry(key).or_default();
        if people.last() != Some(&person) {
            people.push(person);
        }
    }

    fn get(&self, key: &str) -> &[usize] {
        match self.0.get(key) {
            Some(people) => people,
            None => &[],
        }
    }
}
