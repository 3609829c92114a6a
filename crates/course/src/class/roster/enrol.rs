//! Finds each submitter on the roster.

use std::collections::HashMap;

use super::{Person, Roster};
use crate::class::{Class, Student};
use judge_model::names::simplify_name;
use judge_model::text::list;

/// Names at least this alike may be one person's.
const ALIKE: f64 = 0.85;

/// The name run together from each of its words on, which covers `Ada Example` and `Example, Ada`.
fn spellings(name: &str) -> Vec<String> {
    let words: Vec<String> = name
        .split([' ', ',', '_'])
        .map(simplify_name)
        .filter(|word| !word.is_empty())
        .take(8)
        .collect();
    (0..words.len())
        .map(|first| [&words[first..], &words[..first]].concat().concat())
        .collect()
}

fn is_alike(spellings: &[String], student: &Student) -> bool {
    let other = simplify_name(&student.name);
    spellings.iter().any(|own| {
        strsim::normalized_damerau_levenshtein(own, &other) >= ALIKE
            || (other.len() > 2 && own.starts_with(&other))
    })
}

/// Tells a person from a Moodle team that happens to have their number.
fn shares_a_word(name: &str, person: &Person) -> bool {
    let known = simplify_name(&format!("{} {}", person.name, person.other_ids.concat()));
    name.split([' ', '_'])
        .map(simplify_name)
        .any(|word| word.len() > 1 && known.contains(&word))
        || known.is_empty()
}

/// People by some of what they are known by.
struct Index(HashMap<String, Vec<usize>>);

impl Index {
    fn new(people: &[Person], keys: impl Fn(&Person) -> Vec<String>) -> Self {
        let mut index: HashMap<String, Vec<usize>> = HashMap::new();
        for (at, person) in people.iter().enumerate() {
            for key in keys(person) {
                let known = index.entry(key).or_default();
                known.extend(Some(at).filter(|at| known.last() != Some(at)));
            }
        }
        Self(index)
    }

    fn get(&self, key: &str) -> &[usize] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }
}

impl Roster {
    /// Gives the class the roster's ids, names and order, and adds those who handed in nothing.
    pub fn enrol(&self, class: &mut Class) {
        let submitters = std::mem::take(&mut class.students);
        let (places, candidates) = self.place(&submitters, class.layout);
        let strangers: Vec<usize> = (0..submitters.len())
            .filter(|at| !places.contains(&Some(*at)))
            .collect();
        let file = self.sheet.path.display();
        let groups = self.canvas_groups(&submitters, &places, class.layout);
        // A few are nicknames or changed names. Most means a group assignment.
        let is_group_work = groups.len() * 2 > places.iter().flatten().count();
        class.warnings.extend(groups.iter().filter(|_| !is_group_work).map(|(person, group)| {
            format!("{person} handed in as {group}; if that is a group, its other members count as missing and need overrides")
        }));
        for (index, (person, place)) in self.people.iter().zip(&places).enumerate() {
            let mut student = place.map(|at| submitters[at].clone()).unwrap_or_default();
            let spellings = spellings(&person.name);
            if place.is_some() {
                student.late |= person.late;
                student.submitted = student.submitted.or(person.submitted);
            } else if strangers.len() == submitters.len() {
                student.unreadable.push((
                    file.to_string(),
                    "lists nobody who is in the download; check that the two belong together"
                        .to_owned(),
                ));
            } else if let Some(&at) = strangers.iter().find(|&&at| {
                candidates[at].contains(&index)
                    || submitters[at].id == person.id
                    || is_alike(&spellings, &submitters[at])
            }) {
                let reason = format!(
                    "may be this student's work; if it is, rename it to {}",
                    person.id
                );
                student.unreadable.push((submitters[at].id.clone(), reason));
            } else if let Some(loose) = class.ownerless.iter().find(|name| {
                let whole = simplify_name(name);
                spellings
                    .iter()
                    .chain([&simplify_name(&person.id)])
                    .any(|own| own.len() > 2 && whole.contains(own))
                    || person
                        .name
                        .split([' ', ','])
                        .any(|part| part.len() > 2 && whole.starts_with(&simplify_name(part)))
            }) {
                student.unreadable.push((
                    loose.clone(),
                    "may be this student's work; if it is, name it like the other files".to_owned(),
                ));
            } else if is_group_work {
                let reason =
                    "does not say who is in which group; give the group's score in overrides.toml";
                student
                    .unreadable
                    .push((file.to_string(), reason.to_owned()));
            } else if person.has_submitted {
                student.unreadable.push((
                    file.to_string(),
                    "says that work was submitted, but the download has none; download it again"
                        .to_owned(),
                ));
            }
            class.students.push(Student {
                id: person.id.clone(),
                name: person.name.clone(),
                ..student
            });
        }
        if !strangers.is_empty() {
            let names = list(strangers.iter().map(|&at| &submitters[at].name), 8);
            class.warnings.push(format!(
                "not on the roster {file}, and graded all the same: {names}"
            ));
        }
        for at in strangers {
            let mut student = submitters[at].clone();
            // Their grade must not land in somebody else's row.
            while class.students.iter().any(|other| other.id == student.id) {
                student.id += "-unlisted";
            }
            class.students.push(student);
        }
    }

    /// Canvas files a group's work under one member's id and the group's name. Returns both names.
    fn canvas_groups<'a>(
        &'a self,
        submitters: &'a [Student],
        places: &[Option<usize>],
        layout: &str,
    ) -> Vec<(&'a str, &'a str)> {
        if layout != "Canvas" || self.site != Some("Canvas") {
            return Vec::new();
        }
        let placed = self
            .people
            .iter()
            .zip(places)
            .filter_map(|(person, place)| Some((person, &submitters[(*place)?])));
        let renamed = placed.filter(|(person, student)| {
            student.name != student.id && !is_alike(&spellings(&person.name), student)
        });
        renamed
            .map(|(person, student)| (person.name.as_str(), student.name.as_str()))
            .collect()
    }

    /// The submitter that each person is, and the people that each submitter could be.
    fn place(&self, submitters: &[Student], layout: &str) -> (Vec<Option<usize>>, Vec<Vec<usize>>) {
        let people = &self.people;
        // One site's numbers mean nothing on another.
        let is_foreign = self.site.is_some_and(|site| site != layout)
            && ["Canvas", "Moodle", "Brightspace", "Gradescope"].contains(&layout);
        let ids = Index::new(people, |person| {
            Vec::from_iter((!is_foreign).then(|| person.id.clone()))
        });
        let other_ids = Index::new(people, |person| {
            let all = person
                .other_ids
                .iter()
                .chain(Some(&person.id).filter(|_| !is_foreign));
            all.flat_map(|id| [id, id.split('@').next().unwrap_or(id)])
                .map(str::to_lowercase)
                .collect()
        });
        let names = Index::new(people, |person| spellings(&person.name));
        let teams = Index::new(people, |person| {
            person
                .teams
                .iter()
                .map(|team| simplify_name(team))
                .collect()
        });
        // A team's number may be a participant's too, so its name decides.
        let members = |student: &Student| match names.get(&simplify_name(&student.name)) {
            [] if layout == "Moodle" => teams.get(&simplify_name(&student.name)),
            _ => &[],
        };
        // A clone is called `<assignment>-<login>`.
        let by_ending = |student: &Student| {
            let id = student.id.to_lowercase();
            let mut endings = id
                .match_indices(['-', '_'])
                .map(|(at, _)| other_ids.get(&id[at + 1..]));
            endings.find(|found| !found.is_empty()).unwrap_or_default()
        };
        // On one site, a namesake with another number is another person.
        let is_same_site = self.site == Some(layout);
        let (mut places, mut candidates) =
            (vec![None; people.len()], vec![Vec::new(); submitters.len()]);
        for clue in 0..4 {
            let mut claims: HashMap<usize, Vec<usize>> = HashMap::new();
            for (at, student) in submitters.iter().enumerate() {
                let found = match clue {
                    _ if !candidates[at].is_empty() || !members(student).is_empty() => continue,
                    0 => match ids.get(&student.id) {
                        [at] if layout == "Moodle"
                            && !shares_a_word(&student.name, &people[*at]) =>
                        {
                            continue;
                        }
                        found => found,
                    },
                    _ if is_same_site => continue,
                    1 => other_ids.get(&student.id.to_lowercase()),
                    2 => names.get(&simplify_name(&student.name)),
                    _ => by_ending(student),
                };
                candidates[at] = found.to_vec();
                if let [person] = found {
                    claims.entry(*person).or_default().push(at);
                }
            }
            for (person, claimants) in claims {
                if let [only] = claimants[..] {
                    places[person].get_or_insert(only);
                }
            }
        }
        for (at, student) in submitters.iter().enumerate() {
            for &member in members(student) {
                places[member].get_or_insert(at);
            }
        }
        (places, candidates)
    }
}
