//! Words for similar work. They say what is alike, and never why.

use judge_model::similarity::{DetailKind, ProblemSimilarity, RareDetail, WorkOrigin};
use judge_model::text::{count, list, shorten};

use super::InWords;

pub const SIMILARITY_CAUTION: &str =
    "A similarity is a reason to look, never proof. It changes no grade.";
const MOST_LISTED: usize = 5;
const DETAIL_COLUMNS: usize = 60;
/// From this share, the teacher is told that most of the code was discounted.
const MOSTLY_COMMON: f64 = 0.6;

impl InWords for RareDetail {
    fn in_words(&self) -> String {
        let one_line = self.text.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = shorten(&one_line, DETAIL_COLUMNS);
        match self.kind {
            DetailKind::Comment => format!("the comment `{text}`"),
            DetailKind::Number => format!("the number {text}"),
            DetailKind::Text => format!("the text {text}"),
            DetailKind::Name => format!("the name `{text}`"),
            DetailKind::WrongOutput => format!("the same wrong output on {text}"),
        }
    }
}

/// It is rounded down, so that only what is the same gets 100%.
pub fn percent(share: f64) -> String {
    let hundredths_of_percent = (share * 10_000.0).round() as u32;
    format!("{}%", hundredths_of_percent / 100)
}

/// For each work, a name that tells it from every other.
pub fn names_of_works(found: &ProblemSimilarity) -> Vec<String> {
    let mut names = Vec::new();
    for work in &found.works {
        let mut name = work.name.clone();
        if work.id != work.name {
            name += &format!(" ({})", work.id);
        }
        match &work.origin {
            WorkOrigin::Class => {}
            WorkOrigin::Unmatched => name += ", unmatched files",
            WorkOrigin::Against(path) => name += &format!(" in {path}"),
        }
        names.push(name);
    }
    names
}

pub fn similarity_summary(found: &ProblemSimilarity) -> String {
    let mut parts = vec![count(found.class_size(), "submission")];
    let others = found.works.len() - found.class_size();
    if others > 0 {
        parts[0] += &format!(" and {}", count(others, "other"));
    }
    parts.extend(
        found
            .typical
            .map(|typical| format!("a typical pair is {} similar", percent(typical))),
    );
    parts.push(format!("pairs stand out from {}", percent(found.threshold)));
    parts.join(" · ")
}

/// What the teacher should know of pairs that are not listed.
pub fn similarity_notes(found: &ProblemSimilarity) -> Vec<String> {
    let mut notes = Vec::new();
    if found.too_short.len() == found.class_size() {
        notes.push("These programs are too short to tell: many would write them alike.".to_owned());
        return notes;
    }
    if !found.too_short.is_empty() {
        let names = found.too_short.iter().map(|&work| &found.works[work].name);
        notes.push(format!(
            "Too short to tell, with little code of their own: {}.",
            list(names, MOST_LISTED)
        ));
    }
    if found.common_share >= MOSTLY_COMMON {
        notes.push(format!(
            "Nearly the whole class shares {} of the typical program, and that counts for little. \
            If you did not hand it out, they may all have it from one source.",
            percent(found.common_share)
        ));
    }
    let is_most_of_class = |cluster: &Vec<usize>| cluster.len() > 2.max(found.class_size() / 2);
    if found.clusters.iter().any(is_most_of_class) {
        notes.push(
            "Most of the class is in one cluster. If you handed out what they share, put it in the problem's starter folder."
                .to_owned(),
        );
    }
    let earlier = found.earlier_works_of_class();
    if !earlier.is_empty() {
        notes.push(format!(
            "Taken for the same students in --against, and so not compared with their own work there: {}. \
            If they are other people, rename them there.",
            list(earlier.iter().map(|work| &work.name), MOST_LISTED)
        ));
    }
    notes
}
