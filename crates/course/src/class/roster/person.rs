//! Somebody on a roster, and the ways in which a download may spell their name.

use jiff::civil::DateTime;
use judge_model::lateness::OwnDeadline;
use judge_model::names::{simplify_name, spellings_of};

/// On a scale from 0 to 1, names at least this alike may be one person's.
const LEAST_LIKENESS: f64 = 0.85;
/// In bytes. A shorter name turns up inside others by chance.
const SHORTEST_CONTAINED: usize = 3;

#[derive(Default)]
pub struct Person {
    /// The index of their row in the sheet.
    pub row: usize,
    pub id: String,
    pub name: String,
    /// Logins, addresses and student numbers.
    pub other_ids: Vec<String>,
    /// Those of their ids that are surely theirs alone, and hold from one assignment to the next.
    pub lasting_ids: Vec<String>,
    /// Cells that may name their team.
    pub teams: Vec<String>,
    pub late: bool,
    pub submitted: Option<DateTime>,
    pub own_deadline: Option<OwnDeadline>,
    /// Their status, if it may hold a late mark that we do not know.
    pub unread_status: Option<String>,
    pub has_submitted: bool,
    /// The site will not take a grade for them.
    pub is_locked: bool,
    /// They have linked no account to GitHub Classroom.
    pub lacks_login: bool,
}

impl Person {
    pub fn spellings(&self) -> Vec<String> {
        spellings_of(&self.name)
    }

    /// Whether a submitter's name is theirs, perhaps without the letters that are not ASCII.
    pub fn is_called(&self, name: &str) -> bool {
        let name = simplify_name(name);
        let ascii_name = self.name.replace(|letter: char| !letter.is_ascii(), "");
        self.spellings().contains(&name) || spellings_of(&ascii_name).contains(&name)
    }

    /// Whether a submitter's name is close to theirs, or is the start of it.
    pub fn resembles(&self, name: &str) -> bool {
        let name = simplify_name(name);
        for spelling in self.spellings() {
            let is_start = name.len() >= SHORTEST_CONTAINED && spelling.starts_with(&name);
            if is_start
                || strsim::normalized_damerau_levenshtein(&spelling, &name) >= LEAST_LIKENESS
            {
                return true;
            }
        }
        false
    }

    /// Whether a file's name holds their whole name or their id, or starts with one word of their name.
    pub fn is_named_in(&self, file_name: &str) -> bool {
        let file_name = simplify_name(file_name);
        let mut whole_names = self.spellings();
        whole_names.push(simplify_name(&self.id));
        for whole in whole_names {
            if whole.len() >= SHORTEST_CONTAINED && file_name.contains(&whole) {
                return true;
            }
        }
        for word in self.name.split([' ', ',']) {
            if word.len() >= SHORTEST_CONTAINED && file_name.starts_with(&simplify_name(word)) {
                return true;
            }
        }
        false
    }

    /// Whether any word of a submitter's name, longer than an initial, is in their name or their other ids.
    /// It is also true if the roster gives neither.
    pub fn shares_a_word_with(&self, name: &str) -> bool {
        let known = simplify_name(&format!("{} {}", self.name, self.other_ids.concat()));
        let mut words = name.split([' ', '_']).map(simplify_name);
        known.is_empty() || words.any(|word| word.len() > 1 && known.contains(&word))
    }
}
