//! What one student handed in, sorted by problem, and how it was judged.

use std::collections::BTreeMap;
use std::sync::Arc;

use judge_course::class::{Candidates, GarbledFiles, ProblemMatcher, Student};
use judge_model::fault::{Fault, UnclearProgram};
use judge_model::grades::{CandidateScore, UngradedReason};
use judge_model::judgement::Judgement;
use judge_model::packaging::UnmatchedFile;
use judge_model::score::Number;
use judge_model::submission::Submission;

use super::doubts::MissingWorkDoubts;

pub struct StudentWork {
    /// Its last attempt's files have moved to `problems` and `unmatched`.
    pub student: Student,
    /// By problem id.
    pub problems: BTreeMap<String, ProblemWork>,
    pub unmatched: Vec<UnmatchedFile>,
    pub doubts: MissingWorkDoubts,
    pub garbled: GarbledFiles,
}

/// One student's work on one problem.
pub struct ProblemWork {
    /// Of several programs, this is the likeliest.
    pub submission: Submission,
    /// Nothing until it has been judged.
    pub judgement: Option<Arc<Judgement>>,
    /// Set if there are several programs. Boxed, since that is rare and a class has very many of these.
    candidates: Option<Box<Candidates>>,
    /// The scores of `candidates_to_judge`, in their order. A judge error gives no score.
    pub candidate_scores: Vec<Option<Number>>,
}

impl StudentWork {
    /// The work that the teacher has `assigned`, by problem id, replaces whatever else fits that problem.
    pub fn new(
        mut student: Student,
        assigned: BTreeMap<String, Submission>,
        matcher: &ProblemMatcher<'_>,
    ) -> Self {
        let mut matched = matcher.sort(student.as_owner(), &student.files);
        for (problem, submission) in assigned {
            matched.candidates.remove(&problem);
            matched.work.insert(problem, submission);
        }
        let garbled = matcher.garbled_files(&student, &matched);
        student.files.clear();
        let doubts = MissingWorkDoubts::new(&student, &matched, matcher);
        let mut problems = BTreeMap::new();
        for (problem, submission) in matched.work {
            let work = ProblemWork {
                submission,
                judgement: None,
                candidates: matched.candidates.remove(&problem).map(Box::new),
                candidate_scores: Vec::new(),
            };
            problems.insert(problem, work);
        }
        Self {
            student,
            problems,
            unmatched: matched.unmatched,
            doubts,
            garbled,
        }
    }
}

impl ProblemWork {
    /// The programs to try, now that the likeliest has been judged.
    pub fn candidates_to_judge(&self) -> &[Submission] {
        match self.candidates_that_matter() {
            Some(candidates) => &candidates.programs,
            None => &[],
        }
    }

    /// The candidates, if the choice among them could change the grade: no program was the likeliest, or the likeliest
    /// scored less than full marks.
    fn candidates_that_matter(&self) -> Option<&Candidates> {
        let judgement = self.judgement.as_ref()?;
        let none_was_likeliest = matches!(
            judgement.fault(),
            Some(Fault::UnclearProgram(
                UnclearProgram::SeveralPrograms { .. }
            ))
        );
        let could_be_beaten = judgement
            .score
            .is_some_and(|score| score < judgement.max_score);
        if !none_was_likeliest && !could_be_beaten {
            return None;
        }
        self.candidates.as_deref()
    }

    /// Why the work has no score that we can stand behind, if it has none.
    pub fn ungraded_reason(&self) -> Option<UngradedReason> {
        let judgement = self.judgement.as_ref()?;
        if let Some(candidates) = self.candidates_that_matter()
            && !self.no_candidate_beats(judgement.score)
        {
            return Some(UngradedReason::SeveralPrograms(self.scored(candidates)));
        }
        let fault = judgement.fault()?;
        Some(UngradedReason::JudgeError(Box::new(fault.clone())))
    }

    /// Whether every candidate has a score, and none is above the `likeliest` program's.
    fn no_candidate_beats(&self, likeliest: Option<Number>) -> bool {
        let scores = &self.candidate_scores;
        !scores.is_empty()
            && scores
                .iter()
                .all(|score| score.is_some() && *score <= likeliest)
    }

    fn scored(&self, candidates: &Candidates) -> Vec<CandidateScore> {
        let mut scored = Vec::new();
        for (index, path) in candidates.paths.iter().enumerate() {
            scored.push(CandidateScore {
                path: path.clone(),
                score: self.candidate_scores.get(index).copied().flatten(),
            });
        }
        scored
    }
}
