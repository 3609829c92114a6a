//! The records of similar work, which `similar-pairs.js` reads. Both pages have them.

use std::io;

use judge_model::similarity::{ComparedWork, LineSpan, ProblemSimilarity, SimilarPair};
use judge_model::text::escape_line;
use serde::Serialize;

use super::record_writer::RecordWriter;
use super::records::{RecordLine, escape_each};
use crate::wording::{
    SIMILARITY_CAUTION, each_in_words, names_of_works, percent, similarity_notes,
    similarity_summary,
};

#[derive(Serialize)]
struct SimilarityRecord {
    caution: &'static str,
    problems: Vec<ComparedProblemRecord>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ComparedProblemRecord {
    id: Option<String>,
    summary: String,
    notes: Vec<String>,
    clusters: Vec<ClusterRecord>,
    /// Those that do not stand out.
    other_pairs: Vec<PairRecord>,
    /// How many pairs are only in the JSON.
    left_out: usize,
}

#[derive(Serialize)]
struct ClusterRecord {
    size: usize,
    pairs: Vec<PairRecord>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PairRecord {
    sides: [SideRecord; 2],
    similarity: String,
    is_too_short: bool,
    rare: Vec<String>,
    /// On each side the file's index, the first line and the last.
    passages: Vec<[[usize; 3]; 2]>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SideRecord {
    name: String,
    /// Of a list of paths, each with the line of its source.
    files_line: RecordLine,
}

struct PairWriter<'w, 'a> {
    writer: &'w mut RecordWriter<'a>,
    works: &'w [ComparedWork],
    names: Vec<String>,
}

/// Returns the line of the record from which all others are reached.
pub fn write(
    writer: &mut RecordWriter<'_>,
    problems: &[ProblemSimilarity],
) -> io::Result<RecordLine> {
    let mut records = Vec::new();
    for found in problems {
        let mut pairs = PairWriter {
            writer,
            works: &found.works,
            names: escape_each(&names_of_works(found)),
        };
        let mut clusters = Vec::new();
        for (works, own_pairs) in found.clusters.iter().zip(found.pairs_by_cluster()) {
            clusters.push(ClusterRecord {
                size: works.len(),
                pairs: pairs.write_each(own_pairs)?,
            });
        }
        records.push(ComparedProblemRecord {
            id: found.problem.as_ref().map(escape_line),
            summary: similarity_summary(found),
            notes: escape_each(&similarity_notes(found)),
            clusters,
            other_pairs: pairs.write_each(found.pairs.iter().filter(|pair| !pair.stands_out))?,
            left_out: found
                .pairs
                .iter()
                .filter(|pair| pair.evidence.is_none())
                .count(),
        });
    }
    writer.write(&SimilarityRecord {
        caution: SIMILARITY_CAUTION,
        problems: records,
    })
}

impl PairWriter<'_, '_> {
    /// Those without evidence are left out.
    fn write_each<'p>(
        &mut self,
        pairs: impl IntoIterator<Item = &'p SimilarPair>,
    ) -> io::Result<Vec<PairRecord>> {
        let as_numbers = |span: LineSpan| [span.file, span.first_line, span.last_line];
        let mut records = Vec::new();
        for pair in pairs {
            let Some(evidence) = &pair.evidence else {
                continue;
            };
            let passages = evidence.passages.iter();
            records.push(PairRecord {
                sides: [self.write_side(pair.a)?, self.write_side(pair.b)?],
                similarity: percent(pair.similarity),
                is_too_short: pair.is_too_short,
                rare: escape_each(&each_in_words(&evidence.rare)),
                passages: passages
                    .map(|passage| [passage.a, passage.b].map(as_numbers))
                    .collect(),
            });
        }
        Ok(records)
    }

    fn write_side(&mut self, work: usize) -> io::Result<SideRecord> {
        let mut files = Vec::new();
        for file in &self.works[work].files {
            files.push((escape_line(&file.path), self.writer.write_source(file)?));
        }
        Ok(SideRecord {
            name: self.names[work].clone(),
            files_line: self.writer.write(&files)?,
        })
    }
}
