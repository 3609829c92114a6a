//! The report of `similar` on a terminal, and the lines that `grade` adds of it.

use std::path::Path;

use judge_model::similarity::{ProblemSimilarity, SimilarPair};
use judge_model::text::{escape_line, list};

use crate::page::Page;
use crate::style::{BOLD, CAUTION, DIM, paint};
use crate::wording::{
    InWords, SIMILARITY_CAUTION, names_of_works, percent, similarity_notes, similarity_summary,
};

const MOST_NAMES: usize = 8;
const MOST_PAIRS_OF_CLUSTER: usize = 10;
const MOST_DETAILS: usize = 3;

pub fn show_similarity(page: &mut Page, problems: &[ProblemSimilarity], html: &Path) {
    for found in problems {
        let title = match &found.problem {
            Some(id) => escape_line(id),
            None if problems.len() > 1 => "Other files".to_owned(),
            None => "The class".to_owned(),
        };
        page.paragraph(&format!(
            "{} · {}",
            paint(BOLD, title),
            similarity_summary(found)
        ));
        show_problem(page, found);
        page.gap();
    }
    page.paragraph(&paint(DIM, SIMILARITY_CAUTION));
    let html = escape_line(html.as_os_str().as_encoded_bytes());
    page.line(format!("Side by side in {html}"));
}

fn show_problem(page: &mut Page, found: &ProblemSimilarity) {
    let names: Vec<String> = names_of_works(found).iter().map(escape_line).collect();
    for note in similarity_notes(found) {
        page.paragraph_after("  ", &escape_line(note));
    }
    if found.clusters.is_empty() {
        page.line("  No pair stands out.");
    }
    let mut other_pairs = found
        .pairs
        .iter()
        .filter(|pair| !pair.stands_out)
        .peekable();
    let has_every_pair = other_pairs.peek().is_some();
    let most_pairs = if has_every_pair {
        usize::MAX
    } else {
        MOST_PAIRS_OF_CLUSTER
    };
    for (works, pairs) in found.clusters.iter().zip(found.pairs_by_cluster()) {
        page.gap();
        if works.len() > 2 {
            let members = list(works.iter().map(|&work| &names[work]), MOST_NAMES);
            page.paragraph_after("  ", &format!("A cluster of {}: {members}", works.len()));
        }
        for pair in pairs.iter().take(most_pairs) {
            show_pair(page, pair, &names);
        }
        if pairs.len() > most_pairs {
            page.line(format!("        and {} more", pairs.len() - most_pairs));
        }
    }
    if has_every_pair {
        page.gap();
        page.line("  Pairs that do not stand out");
    }
    for pair in other_pairs {
        show_pair(page, pair, &names);
    }
}

fn show_pair(page: &mut Page, pair: &SimilarPair, names: &[String]) {
    let style = if pair.stands_out { CAUTION.bold() } else { DIM };
    let prefix = format!(
        "  {}  ",
        paint(style, format!("{:>4}", percent(pair.similarity)))
    );
    let remark = if pair.is_too_short {
        " (too short to tell)"
    } else {
        ""
    };
    page.paragraph_after(
        &prefix,
        &format!("{} and {}{remark}", names[pair.a], names[pair.b]),
    );
    if let Some(evidence) = &pair.evidence
        && pair.stands_out
        && !evidence.rare.is_empty()
    {
        let kinds = evidence.rare.chunk_by(|one, next| one.kind == next.kind);
        let details: Vec<String> = kinds
            .take(MOST_DETAILS)
            .map(|kind| kind[0].in_words())
            .collect();
        let words = format!("both have, and few others: {}", details.join(", "));
        page.paragraph_after("        ", &paint(DIM, escape_line(words)));
    }
}

/// A line for each cluster. One whose sources are identical is left out, since the class's insights name it.
pub(crate) fn cluster_lines(problems: &[ProblemSimilarity]) -> Vec<String> {
    let mut lines = Vec::new();
    for found in problems {
        let hashes_of = |work: usize| found.works[work].files.iter().map(|file| file.hash);
        for (works, pairs) in found.clusters.iter().zip(found.pairs_by_cluster()) {
            if works
                .iter()
                .all(|&work| hashes_of(work).eq(hashes_of(works[0])))
            {
                continue;
            }
            let names = list(
                works.iter().map(|&work| &found.works[work].name),
                MOST_NAMES,
            );
            let bound = if pairs.len() > 1 { "up to " } else { "" };
            let (problem, best) = (found.problem.as_deref(), percent(pairs[0].similarity));
            lines.push(format!(
                "{}: {names} ({bound}{best})",
                problem.unwrap_or_default()
            ));
        }
    }
    lines
}
