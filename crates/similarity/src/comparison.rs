//! Compares all the work on one problem.

use foldhash::{HashMap, HashSet};
use judge_language::{LanguageFamily, Languages, code_of};
use judge_model::error::Result;
use judge_model::job::HashedFile;
use judge_model::similarity::{
    ComparedWork, DetailKind, PairEvidence, ProblemSimilarity, RareDetail, SimilarPair, WorkOrigin,
};
use judge_model::submission::SourceFile;

use crate::clusters::{Clusters, clusters_of};
use crate::distribution::Distribution;
use crate::features::{Feature, features_of};
use crate::index::{IndexBuilder, Membership};
use crate::indexed_class::{IndexedClass, PairChoice};
use crate::passages::matching_passages;
use crate::program::{GivenCode, Program, Source};
use crate::rare_details::rare_details;

/// With fewer symbols of its own than this, about six statements, many would write a program alike.
const FEWEST_SYMBOLS: usize = 45;
/// Passages are found for this many pairs, and for any more that it takes to show every work in a cluster.
const MOST_PAIRS_WITH_EVIDENCE: usize = 300;
/// Of one work. A file that would pass it is not compared.
const MOST_BYTES: usize = 1 << 20;
/// A detail is rare if no more works than this have it, beside those of the pair's cluster. Nothing is
/// rare that more than half of the class has.
const MOST_OTHER_OWNERS: usize = 1;

pub struct Comparison<'a> {
    pub languages: &'a Languages,
    pub load: &'a dyn Fn(&HashedFile) -> Result<SourceFile>,
    /// What the teacher handed out.
    pub given: &'a [SourceFile],
    pub choice: PairChoice,
}

impl Comparison<'_> {
    /// The class's own works come before any others.
    pub fn run(
        &self,
        problem: Option<String>,
        works: Vec<ComparedWork>,
    ) -> Result<ProblemSimilarity> {
        let class = self.read(works)?;
        let Distribution { typical, threshold } = Distribution::of(class.sample_of_scores());
        let mut pairs = class.pairs(self.choice, threshold);
        let clusters = clusters_of(&pairs, class.works.len());
        self.add_evidence(&class, &clusters, &mut pairs)?;

        let mut too_short: Vec<usize> = class.members().collect();
        too_short.retain(|&work| class.is_too_short[work]);
        Ok(ProblemSimilarity {
            problem,
            pairs,
            clusters,
            too_short,
            typical,
            threshold,
            common_share: class.typical_common_share(),
            works: class.works,
        })
    }

    fn read(&self, works: Vec<ComparedWork>) -> Result<IndexedClass> {
        let given_sources: Vec<Source> = self
            .given
            .iter()
            .map(|file| self.source_of(file.clone()))
            .collect();
        let given_program = Program::read(&given_sources);
        // These are left even of given code that was renamed.
        let given_features: HashSet<Feature> = features_of(&given_program).into_iter().collect();
        let given = GivenCode::of(&given_program);

        let mut builder = IndexBuilder::default();
        let (mut families, mut is_too_short) = (Vec::new(), Vec::new());
        for work in &works {
            let sources = self.sources_of(work)?;
            let program = Program::read(&sources).without(&given);
            let family = main_family(&sources);
            let mut features = features_of(&program);
            features.retain(|feature| !given_features.contains(feature));
            for output in &work.wrong_outputs {
                features.push(Feature::of_wrong_output(family.unwrap_or_default(), output));
            }
            let membership = match work.origin {
                WorkOrigin::Class => Membership::Member,
                WorkOrigin::Unmatched | WorkOrigin::Against(_) => Membership::Guest,
            };
            builder.add(&features, membership);
            families.push(family);
            is_too_short.push(program.symbol_count() < FEWEST_SYMBOLS);
        }
        Ok(IndexedClass {
            works,
            families,
            is_too_short,
            given,
            index: builder.finish(),
        })
    }

    /// In the order of the work's files.
    fn sources_of(&self, work: &ComparedWork) -> Result<Vec<Source>> {
        let mut sources = Vec::new();
        let mut bytes = 0;
        for file in &work.files {
            let mut source = self.source_of((self.load)(file)?);
            if bytes + source.text.len() > MOST_BYTES {
                source.text = String::new();
            }
            bytes += source.text.len();
            sources.push(source);
        }
        Ok(sources)
    }

    fn source_of(&self, file: SourceFile) -> Source {
        let file = code_of(file);
        if file.is_native_executable() {
            return Source::new(LanguageFamily::Other, String::new());
        }
        let (text, _) = file.text_to_read();
        Source::new(self.languages.family_of(&file.path), text)
    }

    fn add_evidence(
        &self,
        class: &IndexedClass,
        clusters: &[Vec<usize>],
        pairs: &mut [SimilarPair],
    ) -> Result<()> {
        let mut cluster_sizes = HashMap::default();
        for cluster in clusters {
            cluster_sizes.extend(cluster.iter().map(|&work| (work, cluster.len())));
        }
        let mut shown = Clusters::of_single_works(class.works.len());
        for (rank, pair) in pairs.iter_mut().enumerate() {
            let shows_new_link = pair.stands_out && shown.join(pair.a, pair.b);
            if rank >= MOST_PAIRS_WITH_EVIDENCE && !shows_new_link {
                continue;
            }
            let owners = if pair.stands_out {
                cluster_sizes[&pair.a]
            } else {
                2
            };
            let half_of_class = class.works_in_language_of(pair.a) / 2;
            let most_owners = half_of_class.min(owners + MOST_OTHER_OWNERS);
            pair.evidence = Some(Box::new(self.evidence(class, pair, most_owners)?));
        }
        Ok(())
    }

    fn evidence(
        &self,
        class: &IndexedClass,
        pair: &SimilarPair,
        most_owners: usize,
    ) -> Result<PairEvidence> {
        let (work_a, work_b) = (&class.works[pair.a], &class.works[pair.b]);
        let (sources_a, sources_b) = (self.sources_of(work_a)?, self.sources_of(work_b)?);
        let a = Program::read(&sources_a).without(&class.given);
        let b = Program::read(&sources_b).without(&class.given);
        let is_rare =
            |feature: &Feature| (2..=most_owners).contains(&class.index.owners_of(feature));

        let mut rare = rare_details(&a, &b, is_rare);
        let family = class.families[pair.a].unwrap_or_default();
        let mut in_both = work_a
            .wrong_outputs
            .iter()
            .filter(|output| work_b.wrong_outputs.contains(output));
        if let Some((test, _)) =
            in_both.find(|output| is_rare(&Feature::of_wrong_output(family, output)))
        {
            let (kind, text) = (DetailKind::WrongOutput, test.clone());
            rare.push(RareDetail { kind, text });
        }
        Ok(PairEvidence {
            passages: matching_passages(&a, &b),
            rare,
        })
    }
}

fn main_family(sources: &[Source]) -> Option<LanguageFamily> {
    let longest = sources.iter().max_by_key(|source| source.text.len())?;
    Some(longest.compared_family())
}
