//! Works out which person on the roster each submitter in the download is.
//!
//! People are given by their index in the roster, and submitters by theirs in the class.

use std::collections::HashMap;

use super::Roster;
use super::clone_names::CloneNames;
use super::directory::PeopleDirectory;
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
    LoginInCloneName,
}

/// Surest first.
const ALL_CLUES: [IdentityClue; 4] = [
    IdentityClue::Id,
    IdentityClue::OtherId,
    IdentityClue::Name,
    IdentityClue::LoginInCloneName,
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
        identities.possible_people[submitter].extend(finder.possible_owners_of_clone(student));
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
    directory: &'a PeopleDirectory,
    clone_names: CloneNames,
}

impl<'a> PersonFinder<'a> {
    fn new(roster: &'a Roster, class: &'a Class) -> Self {
        Self {
            roster,
            class,
            directory: &roster.directory,
            clone_names: CloneNames::new(&class.students, &roster.directory),
        }
    }

    fn find(&self, student: &Student, clue: IdentityClue) -> &[usize] {
        match clue {
            IdentityClue::Id => self.find_by_id(student),
            IdentityClue::OtherId => self.find_by_login(&student.id),
            IdentityClue::Name if self.name_could_mislead(student) => &[],
            IdentityClue::Name => self.directory.named(&student.name),
            IdentityClue::LoginInCloneName => match self.clone_names.owner_in(&student.id) {
                Some(login) => self.find_by_login(login),
                None => &[],
            },
        }
    }

    fn is_from_other_site(&self) -> bool {
        self.roster.site.is_some()
            && self.roster.site != Some(self.class.layout)
            && SITES_WITH_OWN_IDS.contains(&self.class.layout)
    }

    fn find_by_id(&self, student: &Student) -> &[usize] {
        if self.is_from_other_site() {
            return &[];
        }
        let people = self.directory.with_id(&student.id);
        // A Moodle team may happen to have a person's number.
        if self.class.layout == LayoutKind::Moodle
            && let [person] = *people
            && !self.roster.people[person].shares_a_word_with(&student.name)
        {
            return &[];
        }
        people
    }

    fn find_by_login(&self, login: &str) -> &[usize] {
        if self.is_from_other_site() {
            return self.directory.with_other_id(login);
        }
        self.directory.with_any_id(login)
    }

    fn possible_owners_of_clone(&self, student: &Student) -> Vec<usize> {
        let mut people = Vec::new();
        for owner in self.clone_names.possible_owners_in(&student.id) {
            people.extend(self.find_by_login(owner));
            people.extend(self.directory.named(owner));
            people.extend(self.directory.in_team(owner));
        }
        people
    }

    /// The members of the team that the submitter is, if it is one. A Moodle team's number may be a participant's too,
    /// so its name decides.
    fn team_members(&self, student: &Student) -> &[usize] {
        let name = &student.name;
        if self.name_could_mislead(student) || !self.directory.named(name).is_empty() {
            return &[];
        }
        // Any cell of a worksheet may be the team's, so its cells are trusted only with Moodle's own download.
        if self.roster.site == Some(LayoutKind::Moodle) && self.class.layout != LayoutKind::Moodle {
            return &[];
        }
        let members = self.directory.in_team(name);
        match self.clone_names.owner_in(&student.id) {
            Some(team) if members.is_empty() => self.directory.in_team(team),
            _ => members,
        }
    }

    fn name_could_mislead(&self, student: &Student) -> bool {
        self.class.guessed_encodings.could_mislead(&student.name)
    }
}
