//! Rewrites a class's list of students after its roster, so that nobody gets zero for a name that did not match.
//!
//! People are given by their index in the roster, and submitters by theirs in the class.

use judge_model::packaging::{RosterDoubt, UnreadableFile, UnreadableReason};
use judge_model::text::list;

use super::Roster;
use super::identify::{Identities, identify};
use super::person::Person;
use crate::class::{Class, LayoutKind, Student};

const MOST_STRANGERS_LISTED: usize = 8;

pub fn rewrite(roster: &Roster, class: &mut Class) {
    let comparison = RosterComparison::new(roster, class);
    let students = comparison.students();
    let warnings = comparison.warnings();
    class.students = students;
    class.warnings.extend(warnings);
}

struct RosterComparison<'a> {
    roster: &'a Roster,
    class: &'a Class,
    identities: Identities,
    /// The submitters who are not on the roster.
    strangers: Vec<usize>,
    possible_groups: Vec<PossibleGroup<'a>>,
}

/// Work under one person's id and another name, which is how Canvas files a group's work.
struct PossibleGroup<'a> {
    member: &'a str,
    name: &'a str,
}

impl<'a> RosterComparison<'a> {
    fn new(roster: &'a Roster, class: &'a Class) -> Self {
        let identities = identify(roster, class);
        let mut strangers = Vec::new();
        for submitter in 0..class.students.len() {
            if !identities.submitter_of.contains(&Some(submitter)) {
                strangers.push(submitter);
            }
        }
        Self {
            roster,
            class,
            possible_groups: possible_groups(roster, class, &identities),
            identities,
            strangers,
        }
    }

    /// Whether most people's work came under another name. If only a few did, those are nicknames or changed names.
    fn is_group_work(&self) -> bool {
        if self.possible_groups.is_empty() {
            return false;
        }
        let people_with_work = self.identities.submitter_of.iter().flatten().count();
        self.possible_groups.len() * 2 > people_with_work
    }

    /// Everyone on the roster, in its order, and then the strangers.
    fn students(&self) -> Vec<Student> {
        let mut students = Vec::new();
        for index in 0..self.roster.people.len() {
            students.push(self.listed_student(index));
        }
        for &stranger in &self.strangers {
            let mut student = self.class.students[stranger].clone();
            // Their grade must not land in somebody else's row.
            while students.iter().any(|other| other.id == student.id) {
                student.id += "-unlisted";
            }
            students.push(student);
        }
        students
    }

    fn listed_student(&self, index: usize) -> Student {
        let person = &self.roster.people[index];
        let mut student = Student::default();
        if let Some(submitter) = self.identities.submitter_of[index] {
            student = self.class.students[submitter].clone();
            student.late |= person.late;
            student.submitted = student.submitted.or(person.submitted);
        } else {
            student.unreadable.extend(self.doubt_about_absence(index));
        }
        student.id = person.id.clone();
        student.name = person.name.clone();
        student
    }

    /// Why a person with no work in the download may have handed in some after all.
    fn doubt_about_absence(&self, index: usize) -> Option<UnreadableFile> {
        let person = &self.roster.people[index];
        let garbled_owner = self.garbled_owner(person);
        if self.strangers.len() == self.class.students.len() && garbled_owner.is_none() {
            return Some(self.doubt_about_roster(RosterDoubt::NobodyListed));
        }
        if let Some(stranger) = self.similar_stranger(index) {
            let id = person.id.clone();
            let similar = doubt_about(&stranger.id, RosterDoubt::SimilarSubmitter { id });
            return Some(self.garbled_stranger(stranger, person).unwrap_or(similar));
        }
        for file in &self.class.ownerless {
            if person.is_named_in(file) {
                return Some(doubt_about(file, RosterDoubt::SimilarFile));
            }
        }
        if garbled_owner.is_some() {
            return garbled_owner;
        }
        if self.is_group_work() {
            return Some(self.doubt_about_roster(RosterDoubt::GroupUnknown));
        }
        if person.has_submitted {
            return Some(self.doubt_about_roster(RosterDoubt::MissingFromDownload));
        }
        None
    }

    fn doubt_about_roster(&self, doubt: RosterDoubt) -> UnreadableFile {
        doubt_about(&self.roster.sheet.path.display().to_string(), doubt)
    }

    fn similar_stranger(&self, index: usize) -> Option<&'a Student> {
        let person = &self.roster.people[index];
        for &stranger in &self.strangers {
            let student = &self.class.students[stranger];
            if self.identities.possible_people[stranger].contains(&index)
                || student.id == person.id
                || person.resembles(&student.name)
            {
                return Some(student);
            }
        }
        None
    }

    /// A doubt about the first stranger or ownerless file whose name may be garbled, and so could be this person's.
    fn garbled_owner(&self, person: &Person) -> Option<UnreadableFile> {
        if self.class.guessed_encodings.is_empty() {
            return None;
        }
        for &stranger in &self.strangers {
            if let Some(doubt) = self.garbled_stranger(&self.class.students[stranger], person) {
                return Some(doubt);
            }
        }
        for file in &self.class.ownerless {
            if let Some(origin) = self.class.guessed_encodings.origin_of(file) {
                let id = person.id.clone();
                return Some(doubt_about(file, RosterDoubt::GarbledOwner { id, origin }));
            }
        }
        None
    }

    fn garbled_stranger(&self, stranger: &Student, person: &Person) -> Option<UnreadableFile> {
        let doubt = RosterDoubt::GarbledOwner {
            id: person.id.clone(),
            origin: self.class.guessed_encodings.origin_of(&stranger.name)?,
        };
        Some(doubt_about(&stranger.name, doubt))
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if !self.is_group_work() {
            for PossibleGroup { member, name } in &self.possible_groups {
                warnings.push(format!(
                    "{member} handed in as {name}; \
                    if that is a group, its other members count as missing and need overrides"
                ));
            }
        }
        if !self.strangers.is_empty() {
            let submitters = &self.class.students;
            let names = self.strangers.iter().map(|&index| &submitters[index].name);
            warnings.push(format!(
                "not on the roster {}, and graded all the same: {}",
                self.roster.sheet.path.display(),
                list(names, MOST_STRANGERS_LISTED)
            ));
        }
        warnings
    }
}

fn doubt_about(path: &str, doubt: RosterDoubt) -> UnreadableFile {
    UnreadableFile::new(path, UnreadableReason::Roster(doubt))
}

fn possible_groups<'a>(
    roster: &'a Roster,
    class: &'a Class,
    identities: &Identities,
) -> Vec<PossibleGroup<'a>> {
    if class.layout != LayoutKind::Canvas || roster.site != Some(LayoutKind::Canvas) {
        return Vec::new();
    }
    let mut groups = Vec::new();
    for (person, submitter) in roster.people.iter().zip(&identities.submitter_of) {
        let Some(submitter) = *submitter else {
            continue;
        };
        let student = &class.students[submitter];
        let is_anonymous = student.name == student.id;
        if !is_anonymous && !person.resembles(&student.name) {
            groups.push(PossibleGroup {
                member: &person.name,
                name: &student.name,
            });
        }
    }
    groups
}
