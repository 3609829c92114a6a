//! The JSON of what `similar` found.

use judge_model::similarity::{
    ComparedWork, LineSpan, ProblemSimilarity, RareDetail, SimilarPair, WorkOrigin,
};
use serde::{Serialize, Serializer};

use crate::wording::similarity_notes;

/// What `judge similar` prints, and writes to `similarity.json`.
pub fn similarity(problems: &[ProblemSimilarity]) -> impl Serialize {
    SimilarityJson::new(problems)
}

#[derive(Serialize)]
pub struct SimilarityJson<'a> {
    #[serde(serialize_with = "write_pairs")]
    pairs: &'a [ProblemSimilarity],
    clusters: Vec<ClusterJson<'a>>,
    problems: Vec<ComparedProblemJson<'a>>,
}

#[derive(Serialize)]
struct PairJson<'a> {
    a: &'a str,
    b: &'a str,
    problem: Option<&'a str>,
    similarity: f64,
    stands_out: bool,
    too_short: bool,
    /// Where `b` is from, if not from the class.
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    a_team: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    b_team: Option<&'a [String]>,
    #[serde(flatten)]
    evidence: Option<PairEvidenceJson<'a>>,
}

#[derive(Serialize)]
struct PairEvidenceJson<'a> {
    rare: &'a [RareDetail],
    passages: Vec<PassageJson<'a>>,
}

#[derive(Serialize)]
struct PassageJson<'a> {
    a: LineSpanJson<'a>,
    b: LineSpanJson<'a>,
}

#[derive(Serialize)]
struct LineSpanJson<'a> {
    file: &'a str,
    first_line: usize,
    last_line: usize,
}

#[derive(Serialize)]
struct ClusterJson<'a> {
    problem: Option<&'a str>,
    members: Vec<&'a str>,
    /// Those of the members that are from `--against`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    against: Vec<&'a str>,
}

#[derive(Serialize)]
struct ComparedProblemJson<'a> {
    id: Option<&'a str>,
    submissions: usize,
    typical: Option<f64>,
    threshold: f64,
    too_short: Vec<&'a str>,
    notes: Vec<String>,
}

impl<'a> SimilarityJson<'a> {
    pub fn new(problems: &'a [ProblemSimilarity]) -> Self {
        let mut clusters = Vec::new();
        for found in problems {
            clusters.extend(found.clusters.iter().map(|works| ClusterJson {
                problem: found.problem.as_deref(),
                members: ids_of(found, works),
                against: ids_from_against(found, works),
            }));
        }
        Self {
            pairs: problems,
            clusters,
            problems: problems.iter().map(ComparedProblemJson::new).collect(),
        }
    }
}

/// Each view is made, written and dropped in turn, since a large class has very many pairs.
fn write_pairs<S: Serializer>(problems: &[ProblemSimilarity], out: S) -> Result<S::Ok, S::Error> {
    let mut pairs = Vec::new();
    for found in problems {
        pairs.extend(found.pairs.iter().map(|pair| (found, pair)));
    }
    pairs.sort_by(|(_, one), (_, other)| other.similarity.total_cmp(&one.similarity));
    out.collect_seq(
        pairs
            .into_iter()
            .map(|(found, pair)| PairJson::new(found, pair)),
    )
}

impl<'a> PairJson<'a> {
    fn new(found: &'a ProblemSimilarity, pair: &'a SimilarPair) -> Self {
        let (a, b) = (&found.works[pair.a], &found.works[pair.b]);
        let evidence = pair.evidence.as_ref().map(|evidence| {
            let passages = evidence.passages.iter().map(|passage| PassageJson {
                a: LineSpanJson::new(a, passage.a),
                b: LineSpanJson::new(b, passage.b),
            });
            PairEvidenceJson {
                rare: &evidence.rare,
                passages: passages.collect(),
            }
        });
        Self {
            a: &a.id,
            b: &b.id,
            problem: found.problem.as_deref(),
            similarity: pair.similarity,
            stands_out: pair.stands_out,
            too_short: pair.is_too_short,
            against: match &b.origin {
                WorkOrigin::Against(path) => Some(path),
                WorkOrigin::Class | WorkOrigin::Unmatched => None,
            },
            a_team: team_of(a),
            b_team: team_of(b),
            evidence,
        }
    }
}

impl<'a> LineSpanJson<'a> {
    fn new(work: &'a ComparedWork, span: LineSpan) -> Self {
        Self {
            file: &work.files[span.file].path,
            first_line: span.first_line,
            last_line: span.last_line,
        }
    }
}

impl<'a> ComparedProblemJson<'a> {
    fn new(found: &'a ProblemSimilarity) -> Self {
        Self {
            id: found.problem.as_deref(),
            submissions: found.class_size(),
            typical: found.typical,
            threshold: found.threshold,
            too_short: ids_of(found, &found.too_short),
            notes: similarity_notes(found),
        }
    }
}

fn ids_of<'a>(found: &'a ProblemSimilarity, works: &[usize]) -> Vec<&'a str> {
    works
        .iter()
        .map(|&work| found.works[work].id.as_str())
        .collect()
}

fn ids_from_against<'a>(found: &'a ProblemSimilarity, works: &[usize]) -> Vec<&'a str> {
    let mut works = works.to_vec();
    works.retain(|&work| matches!(found.works[work].origin, WorkOrigin::Against(_)));
    ids_of(found, &works)
}

fn team_of(work: &ComparedWork) -> Option<&[String]> {
    (work.students.len() > 1).then_some(&work.students)
}
