//! Finds the groups in a Canvas download. A group's work bears the group's name and one member's id.

use super::Roster;
use super::identify::Identities;
use super::person::Person;
use crate::class::{Class, LayoutKind, Student};

const USUAL_GROUP_WORDS: [&str; 4] = ["team", "group", "grup", "груп"];

/// The names under which groups may have handed in.
pub fn possible_groups(roster: &Roster, class: &Class, identities: &Identities) -> Vec<String> {
    if class.layout != LayoutKind::Canvas {
        return Vec::new();
    }
    let mut owners = vec![None; class.students.len()];
    for (person, submitter) in roster.people.iter().zip(&identities.submitter_of) {
        if let Some(submitter) = *submitter {
            owners[submitter] = Some(person);
        }
    }
    let mut groups = Vec::new();
    for (student, owner) in class.students.iter().zip(owners) {
        if may_be_group(student, owner, roster) {
            groups.push(student.name.clone());
        }
    }
    groups
}

fn may_be_group(student: &Student, owner: Option<&Person>, roster: &Roster) -> bool {
    let name = &student.name;
    if *name == student.id {
        return false;
    }
    match owner {
        // Canvas writes the same name in its gradebook and in its download.
        Some(person) if roster.site == Some(LayoutKind::Canvas) => !person.is_called(name),
        Some(person) if person.resembles(name) => false,
        _ => {
            name.contains(char::is_numeric)
                || USUAL_GROUP_WORDS.iter().any(|word| name.contains(word))
        }
    }
}

/// Whether the work bears an anonymous id, which is in no export.
pub fn is_anonymous(student: &Student, class: &Class) -> bool {
    class.layout == LayoutKind::Canvas && !class.layout.is_lasting_id(&student.id, &student.name)
}
