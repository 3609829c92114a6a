//! Finds the people who may be one person, so that nobody gets 0 for work that is there under another id.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use judge_course::student_index::id_key;
use judge_model::names::{are_nearly_same, simplify_name, spellings_of};
use judge_model::term::IdentityQuestion;

use super::people::TermPerson;

/// People and assignments are given by their indexes.
#[derive(Default)]
pub struct OpenMatches {
    pub questions: Vec<IdentityQuestion>,
    /// People without a lasting id. Any assignment may have work of theirs.
    unidentified: HashSet<usize>,
    /// The assignments that have such people, who may be anybody.
    with_unidentified: HashSet<usize>,
    /// Each is a person, and an assignment that has somebody who may be them.
    resemblances: HashSet<(usize, usize)>,
}

impl OpenMatches {
    pub fn among(people: &[TermPerson<'_>]) -> Self {
        let mut open = Self::default();
        open.add_unidentified(people);
        for (one, other) in resembling_pairs(people) {
            if !open.unidentified.contains(&one) && !open.unidentified.contains(&other) {
                open.add_resemblance(people, one, other);
            }
        }
        open
    }

    /// Whether this person, who is not in the assignment's results, may be there after all.
    pub fn is_unsure(&self, person: usize, assignment: usize) -> bool {
        self.unidentified.contains(&person)
            || self.with_unidentified.contains(&assignment)
            || self.resemblances.contains(&(person, assignment))
    }

    fn add_unidentified(&mut self, people: &[TermPerson<'_>]) {
        let mut by_assignment: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for (index, person) in people.iter().enumerate() {
            // With a single assignment there is nothing to join.
            if person.latest().lasting_ids.is_empty() && person.records.len() > 1 {
                let assignment = person
                    .records
                    .iter()
                    .position(Option::is_some)
                    .unwrap_or_default();
                self.unidentified.insert(index);
                self.with_unidentified.insert(assignment);
                by_assignment
                    .entry(assignment)
                    .or_default()
                    .push(person.latest().describe());
            }
        }
        self.questions.extend(
            by_assignment
                .into_values()
                .map(IdentityQuestion::NoLastingId),
        );
    }

    fn add_resemblance(&mut self, people: &[TermPerson<'_>], one: usize, other: usize) {
        let is_stated = |index: usize| people[index].all().any(|record| record.is_stated);
        if people[one].meets(&people[other]) || (is_stated(one) && is_stated(other)) {
            return;
        }
        for (person, rival) in [(one, other), (other, one)] {
            for (assignment, record) in people[rival].records.iter().enumerate() {
                if record.is_some() {
                    self.resemblances.insert((person, assignment));
                }
            }
        }
        // The teacher is asked about the one with fewer records to put right.
        let mut pair = [&people[one], &people[other]];
        pair.sort_by_key(|person| std::cmp::Reverse(person.all().count()));
        let [known, doubtful] = pair.map(|person| person.latest().describe());
        self.questions
            .push(IdentityQuestion::MayBeSame(known, doubtful));
    }
}

/// The pairs that share a name or an id in some spelling, or whose folders' names differ by a slip.
fn resembling_pairs(people: &[TermPerson<'_>]) -> BTreeSet<(usize, usize)> {
    let mut by_spelling: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    let mut nameless = Vec::new();
    for (index, person) in people.iter().enumerate() {
        if person.records.iter().all(Option::is_some) {
            continue;
        }
        for spelling in spellings(person) {
            by_spelling.entry(spelling).or_default().insert(index);
        }
        if !person.latest().has_name() {
            nameless.push((index, person.id().to_lowercase()));
        }
    }
    let mut pairs = BTreeSet::new();
    for alike in by_spelling.values() {
        for &one in alike {
            pairs.extend(alike.range(one + 1..).map(|&other| (one, other)));
        }
    }
    for (position, (one, id)) in nameless.iter().enumerate() {
        for (other, other_id) in &nameless[position + 1..] {
            if are_nearly_same(id, other_id)
                || is_renumbered(id, other_id)
                || is_renumbered(other_id, id)
            {
                pairs.insert((*one, *other));
            }
        }
    }
    pairs
}

/// GitHub calls a repository `ada-1` if `ada` is taken.
fn is_renumbered(id: &str, original: &str) -> bool {
    let number = id
        .strip_prefix(original)
        .and_then(|rest| rest.strip_prefix('-'));
    number.is_some_and(|number| number.parse::<u8>().is_ok())
}

fn spellings(person: &TermPerson<'_>) -> Vec<String> {
    let mut spellings = Vec::new();
    for record in person.all() {
        spellings.extend(spellings_of(&record.student.name.replace('-', " ")));
        for id in &record.lasting_ids {
            // An address often starts with the login.
            let login = id.split('@').next().unwrap_or_default();
            spellings.push(simplify_name(&id_key(login)));
        }
    }
    spellings.retain(|spelling| !spelling.is_empty());
    spellings
}
