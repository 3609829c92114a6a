//! Accounts for one student: what they handed in, and how each problem's score comes about.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::assignments;
use super::doubts::Doubts;
use judge_course::class::{Candidates, ProblemMatcher, Student};
use judge_course::overrides::Overrides;
use judge_language::Languages;
use judge_model::grades::{
    Adjustment, AdjustmentKind, Grade, GradeStatus, StudentGrades, UnmatchedFile,
};
use judge_model::judgement::Judgement;
use judge_model::lateness::{Deadline, Penalty};
use judge_model::problem::Problem;
use judge_model::score::Number;
use judge_model::submission::Submission;
use judge_model::text::list;

/// Each map is by problem id.
pub struct Ledger {
    student: Student,
    pub work: BTreeMap<String, Submission>,
    pub judgements: BTreeMap<String, Arc<Judgement>>,
    candidates: BTreeMap<String, Candidates>,
    /// In the order of `rivals_to_try`.
    pub rival_scores: BTreeMap<String, Vec<Option<Number>>>,
    unmatched: Vec<UnmatchedFile>,
    doubts: Doubts,
}

pub struct Rules<'a> {
    pub overrides: &'a Overrides,
    pub penalty: Option<Penalty>,
    pub due: Option<Deadline>,
}

impl Ledger {
    pub fn open(
        mut student: Student,
        matcher: &ProblemMatcher<'_>,
        languages: &Languages,
        overrides: &Overrides,
        warn: &dyn Fn(String),
    ) -> Self {
        let assigned = assignments::take(&mut student, languages, overrides, warn);
        let mut sorted = matcher.sort(&student.name, &std::mem::take(&mut student.files));
        sorted
            .candidates
            .retain(|problem, _| !assigned.contains_key(problem));
        sorted.work.extend(assigned);
        Self {
            doubts: Doubts::new(&student, &sorted, matcher),
            student,
            work: sorted.work,
            judgements: BTreeMap::new(),
            candidates: sorted.candidates,
            rival_scores: BTreeMap::new(),
            unmatched: sorted.unmatched,
        }
    }

    /// None if the program that was taken could not have done better, or if the judge failed on it.
    pub fn rivals_to_try(&self, problem: &str) -> &[Submission] {
        self.contested(problem)
            .map_or(&[], |(_, candidates)| &candidates.programs)
    }

    fn contested(&self, problem: &str) -> Option<(&Judgement, &Candidates)> {
        let (judged, candidates) = (self.judgements.get(problem)?, self.candidates.get(problem)?);
        let none_was_taken = judged.language.is_none();
        (none_was_taken || judged.score.is_some_and(|score| score < judged.max_score))
            .then_some((judged, candidates))
    }

    /// Why the choice among several programs is the teacher's.
    fn open_choice(&self, problem: &str) -> Option<String> {
        let (judged, candidates) = self.contested(problem)?;
        let scores = self
            .rival_scores
            .get(problem)
            .map_or(&[][..], Vec::as_slice);
        if !scores.is_empty()
            && scores
                .iter()
                .all(|score| score.is_some() && *score <= judged.score)
        {
            return None;
        }
        let describe = |(index, path): (usize, &String)| match scores.get(index) {
            Some(Some(score)) => format!("{path} (scores {score})"),
            _ => path.clone(),
        };
        let programs = list(candidates.paths.iter().enumerate().map(describe), 5);
        Some(format!(
            "there are several programs: {programs}; [[assign]] in overrides.toml says which counts"
        ))
    }

    pub fn close(
        mut self,
        problems: &[Problem],
        rules: &Rules<'_>,
        warn: &dyn Fn(String),
    ) -> StudentGrades {
        let decisions: Vec<_> = rules
            .overrides
            .decisions
            .iter()
            .filter(|decision| decision.student == self.student.id)
            .collect();
        let by_clock = rules
            .due
            .zip(self.student.submitted)
            .map(|(due, submitted)| submitted > due.0);
        let ruled = decisions
            .iter()
            .find_map(|decision| Some((decision.late?, &decision.reason)));
        let late = ruled
            .map(|(late, _)| late)
            .or(by_clock)
            .unwrap_or(self.student.late);
        if let Some((late, reason)) = ruled {
            self.student.repairs.push(format!(
                "counted as {}: {reason}",
                if late { "late" } else { "on time" }
            ));
        } else if let Some((due, submitted)) =
            rules.due.zip(self.student.submitted).filter(|_| late)
        {
            let [submitted, due] = [submitted, due.0].map(|time| time.strftime("%F %R"));
            self.student
                .repairs
                .push(format!("counted as late: handed in {submitted}, due {due}"));
        }
        let mut grades: Vec<Grade> = problems.iter().map(|problem| self.grade(problem)).collect();
        for grade in &mut grades {
            let earned = grade.score.filter(|score| score.0 > 0.0);
            if let Some((penalty, score)) = rules.penalty.zip(earned).filter(|_| late) {
                adjust(
                    grade,
                    AdjustmentKind::Late,
                    penalty.apply(score.0),
                    format!("late: less {penalty}"),
                );
            }
            let decided = decisions
                .iter()
                .find(|decision| decision.problem.as_ref() == Some(&grade.problem));
            if let Some((score, reason)) =
                decided.and_then(|decision| Some((decision.score?, &decision.reason)))
            {
                if score > grade.max_score.0 {
                    warn(format!(
                        "{} gets {score} of {} on {} by an override",
                        self.student.id, grade.max_score, grade.problem
                    ));
                }
                adjust(grade, AdjustmentKind::Override, score, reason.clone());
                (grade.status, grade.reason) = (GradeStatus::Graded, None);
            }
        }
        let Student {
            id,
            name,
            mut repairs,
            unreadable,
            upload,
            ..
        } = self.student;
        repairs.extend(
            unreadable
                .iter()
                .map(|(path, reason)| format!("could not read {path}: {reason}")),
        );
        let total = grades
            .iter()
            .map(|grade| Some(grade.score?.0))
            .sum::<Option<f64>>()
            .map(Number::points);
        let late_reason = ruled.map(|(_, reason)| reason.clone());
        StudentGrades {
            id,
            name,
            late,
            late_reason,
            upload,
            total,
            problems: grades,
            unmatched: self.unmatched,
            repairs,
        }
    }

    fn grade(&mut self, problem: &Problem) -> Grade {
        let (choice, judgement) = (
            self.open_choice(&problem.id),
            self.judgements.remove(&problem.id),
        );
        let (score, reason) = match &judgement {
            _ if choice.is_some() => (None, choice),
            Some(judged) => (
                judged.score,
                judged.score.is_none().then(|| judged.message.clone()),
            ),
            None => self
                .doubts
                .about(&problem.id)
                .map_or((Some(Number(0.0)), None), |doubt| (None, Some(doubt))),
        };
        let status = match (score, &judgement) {
            (None, _) => GradeStatus::Ungraded,
            (Some(_), None) => GradeStatus::Missing,
            (Some(_), Some(_)) => GradeStatus::Graded,
        };
        let files = self
            .work
            .remove(&problem.id)
            .map(|work| work.files)
            .unwrap_or_default();
        let max_score = Number::points(problem.max_score());
        Grade {
            problem: problem.id.clone(),
            status,
            score,
            max_score,
            reason,
            adjustments: Vec::new(),
            files,
            judgement,
        }
    }
}

fn adjust(grade: &mut Grade, kind: AdjustmentKind, to: f64, reason: String) {
    let to = Number::points(to);
    grade.adjustments.push(Adjustment {
        kind,
        from: grade.score.replace(to),
        to,
        reason,
    });
}
