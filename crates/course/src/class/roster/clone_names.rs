//! Takes the assignment off a clone's name, which is `<assignment>-<login or team>`.
//!
//! Both parts may hold hyphens, so the ending says nothing: `hw1-mary-lee` is not the work of `lee`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::directory::PeopleDirectory;
use crate::class::Student;
use crate::class::words::{is_filler, simple_words};

const SEPARATORS: [char; 2] = ['-', '_'];

pub struct CloneNames {
    /// What most of the class's ids start with, separator included.
    shared_prefix: Option<String>,
}

#[derive(Default)]
struct PrefixCount {
    ids: usize,
    /// Those whose rest is on the roster.
    listed: usize,
}

impl CloneNames {
    pub fn new(submitters: &[Student], directory: &PeopleDirectory) -> Self {
        let mut counts: BTreeMap<&str, PrefixCount> = BTreeMap::new();
        for student in submitters {
            for (prefix, rest) in splits(&student.id) {
                let count = counts.entry(prefix).or_default();
                count.ids += 1;
                if !directory.with_any_id(rest).is_empty() || !directory.in_team(rest).is_empty() {
                    count.listed += 1;
                }
            }
        }
        counts.retain(|_, count| count.ids > 1 && count.ids * 2 > submitters.len());
        let best = counts
            .into_iter()
            .max_by_key(|(prefix, count)| (count.ids, count.listed, Reverse(prefix.len())));
        Self {
            shared_prefix: best.map(|(prefix, _count)| prefix.to_owned()),
        }
    }

    /// The login or team in the id, if it is clear where the assignment's name ends.
    pub fn owner_in<'a>(&self, id: &'a str) -> Option<&'a str> {
        if let Some(prefix) = &self.shared_prefix
            && let Some(owner) = id.strip_prefix(prefix)
        {
            return Some(owner);
        }
        let (_prefix, owner) = splits(id).find(|(prefix, _)| is_numbered_assignment(prefix))?;
        Some(owner)
    }

    /// What else the owner could be called. None of it is sure enough to give anyone the work.
    pub fn possible_owners_in<'a>(&self, id: &'a str) -> Vec<&'a str> {
        let mut owners = match self.owner_in(id) {
            Some(owner) => vec![owner],
            None => splits(id).map(|(_prefix, rest)| rest).collect(),
        };
        // GitHub adds a number to a name that is taken.
        for owner in owners.clone() {
            if let Some((login, number)) = owner.rsplit_once('-')
                && number.parse::<u8>().is_ok()
            {
                owners.push(login);
            }
        }
        owners
    }
}

/// Each way to cut the id after a separator, with the shortest prefix first.
fn splits(id: &str) -> impl Iterator<Item = (&str, &str)> {
    id.match_indices(SEPARATORS)
        .map(|(separator, _)| id.split_at(separator + 1))
}

/// Whether it is like `hw1-` or `lab-3-`, which is no part of a person's name.
fn is_numbered_assignment(prefix: &str) -> bool {
    let words = simple_words(prefix);
    let [start @ .., number] = &words[..] else {
        return false;
    };
    number.parse::<u16>().is_ok() && !start.is_empty() && start.iter().all(|word| is_filler(word))
}
