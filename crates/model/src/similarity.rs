//! Which works on a problem are similar. Nothing here ever changes a grade.

use std::collections::HashSet;

use serde::Serialize;

use crate::digest::Digest;
use crate::job::HashedFile;

#[derive(Debug)]
pub struct ProblemSimilarity {
    /// Its id. Nothing for work that is sorted under no problem.
    pub problem: Option<String>,
    /// The other fields refer to these by their indexes.
    pub works: Vec<ComparedWork>,
    /// The most similar come first.
    pub pairs: Vec<SimilarPair>,
    /// The works that are joined by pairs that stand out.
    pub clusters: Vec<Vec<usize>>,
    /// Those of the class that have too little code of their own to tell.
    pub too_short: Vec<usize>,
    /// The median of the class's pairs, if there are enough.
    pub typical: Option<f64>,
    /// From this similarity a pair stands out.
    pub threshold: f64,
    /// How much of the typical program nearly the whole class has, and so was discounted.
    pub common_share: f64,
}

/// What one student, or one team, handed in.
#[derive(Clone, Debug, Default)]
pub struct ComparedWork {
    pub id: String,
    pub name: String,
    /// The ids of a team's members, or the student's own.
    pub students: Vec<String>,
    /// Whatever tells its authors from all other people, in this download and in others.
    pub identities: Vec<String>,
    pub origin: WorkOrigin,
    pub files: Vec<HashedFile>,
    /// The name of each test that it answered wrongly, with the hash of that answer.
    pub wrong_outputs: Vec<(String, Digest)>,
}

/// Only the class's works are compared with each other.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum WorkOrigin {
    #[default]
    Class,
    /// A student's files that are named after no problem, and so may be work on any.
    Unmatched,
    /// From this path, which was given with `--against`.
    Against(String),
}

#[derive(Debug)]
pub struct SimilarPair {
    /// Always one of the class.
    pub a: usize,
    pub b: usize,
    /// From 0 to 1.
    pub similarity: f64,
    pub stands_out: bool,
    pub is_too_short: bool,
    /// Only the most similar pairs have it.
    pub evidence: Option<Box<PairEvidence>>,
}

#[derive(Debug)]
pub struct PairEvidence {
    pub passages: Vec<Passage>,
    pub rare: Vec<RareDetail>,
}

#[derive(Debug)]
pub struct Passage {
    pub a: LineSpan,
    pub b: LineSpan,
}

#[derive(Clone, Copy, Debug)]
pub struct LineSpan {
    /// An index into the work's files.
    pub file: usize,
    /// Both count from 1.
    pub first_line: usize,
    pub last_line: usize,
}

/// Something that both works have, and hardly any other. Field names are the JSON interface.
#[derive(Clone, Debug, Serialize)]
pub struct RareDetail {
    pub kind: DetailKind,
    /// As it is written. For a wrong output it is the test's name.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DetailKind {
    Comment,
    Number,
    Text,
    Name,
    WrongOutput,
}

impl ProblemSimilarity {
    pub fn class_size(&self) -> usize {
        let is_member = |work: &&ComparedWork| work.origin == WorkOrigin::Class;
        self.works.iter().filter(is_member).count()
    }

    /// The works from `--against` that are by someone in the class, and so are not paired with theirs.
    pub fn earlier_works_of_class(&self) -> Vec<&ComparedWork> {
        let (members, others) = self.works.split_at(self.class_size());
        let identities: HashSet<&String> =
            members.iter().flat_map(|work| &work.identities).collect();
        let mut earlier: Vec<&ComparedWork> = others.iter().collect();
        earlier.retain(|work| matches!(work.origin, WorkOrigin::Against(_)));
        earlier.retain(|work| work.identities.iter().any(|own| identities.contains(own)));
        earlier
    }

    pub fn standing_out(&self) -> impl Iterator<Item = &SimilarPair> {
        self.pairs.iter().filter(|pair| pair.stands_out)
    }

    /// For each cluster, its pairs that stand out. The most similar come first.
    pub fn pairs_by_cluster(&self) -> Vec<Vec<&SimilarPair>> {
        let mut cluster_of_work = vec![0; self.works.len()];
        for (index, cluster) in self.clusters.iter().enumerate() {
            for &work in cluster {
                cluster_of_work[work] = index;
            }
        }
        let mut pairs = vec![Vec::new(); self.clusters.len()];
        for pair in self.standing_out() {
            pairs[cluster_of_work[pair.a]].push(pair);
        }
        pairs
    }
}

impl ComparedWork {
    /// Without any files yet.
    pub fn of_student(id: &str, name: &str, lasting_ids: &[String]) -> Self {
        // A site's ids may be used again in another year, so an id tells only together with the name.
        let mut identities = vec![format!("{id}\n{name}")];
        identities.extend(lasting_ids.iter().map(|id| id.to_lowercase()));
        Self {
            id: id.to_owned(),
            name: name.to_owned(),
            students: vec![id.to_owned()],
            identities,
            ..Self::default()
        }
    }

    pub fn add_team_member(&mut self, member: Self) {
        self.name = format!("{} & {}", self.name, member.name);
        self.students.extend(member.students);
        self.identities.extend(member.identities);
    }

    pub fn has_author_of(&self, other: &Self) -> bool {
        self.identities
            .iter()
            .any(|own| other.identities.contains(own))
    }
}
