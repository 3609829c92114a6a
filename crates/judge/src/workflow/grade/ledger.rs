//! Accounts for one student: what they handed in, and how each problem's score comes about.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::class::{Matcher, Student};
use crate::course::overrides::Overrides;
use crate::language::{Languages, entry_points};
use crate::model::grades::{Adjustment, AdjustmentKind, Grade, Status, StudentGrades, Unmatched};
use crate::model::judgement::Judgement;
use crate::model::lateness::{Deadline, Penalty};
use crate::model::problem::Problem;
use crate::model::score::Number;
use crate::model::submission::{SourceFile, Submission, folder};

pub struct Ledger {
    student: Student,
    /// By problem id.
    pub work: BTreeMap<String, Submission>,
    unmatched: Vec<Unmatched>,
    /// By problem id: why a zero there would be a guess.
    doubts: BTreeMap<String, String>,
    /// The same for every problem that has no work.
    general_doubt: Option<String>,
}

pub struct Rules<'a> {
    pub overrides: &'a Overrides,
    pub penalty: Option<Penalty>,
    pub due: Option<Deadline>,
}

impl Ledger {
    pub fn open(
        mut student: Student,
        matcher: &Matcher<'_>,
        languages: &Languages,
        overrides: &Overrides,
        warn: &dyn Fn(String),
    ) -> Self {
        let mut assigned = BTreeMap::new();
        for assignment in overrides.assignments.iter().filter(|assignment| assignment.student == student.id) {
            let name = assignment.file.trim_end_matches('/');
            let is_meant =
                |path: &str| path.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
            let mut files: Vec<SourceFile> = student.files.extract_if(.., |file| is_meant(&file.path)).collect();
            let unreadable = student.unreadable.extract_if(.., |(path, _)| assignment.ignore && is_meant(path)).count();
            let others = student.others.extract_if(.., |path| assignment.ignore && is_meant(path)).count();
            if files.is_empty() && unreadable + others == 0 {
                warn(format!("{}: {} handed in no source called {name}", overrides.file.display(), student.id));
            } else if let Some(problem) = &assignment.problem {
                let starts: Vec<&str> =
                    entry_points(languages, &student.files).iter().map(|(_, file)| file.path.as_str()).collect();
                let is_helper =
                    |file: &&SourceFile| file.path.starts_with(folder(name)) && !starts.contains(&file.path.as_str());
                if files.len() == 1 && files[0].path == name {
                    files.extend(student.files.iter().filter(is_helper).cloned());
                }
                let repairs = vec![format!("took {name} for {problem}, as the teacher decided")];
                assigned.insert(
                    problem.clone(),
                    Submission {
                        name: name.to_owned(),
                        files,
                        entry_names: vec![name.to_owned()],
                        repairs,
                        language: None,
                    },
                );
            }
        }
        let mut sorted = matcher.sort(&student.name, &std::mem::take(&mut student.files));
        let mut doubts = BTreeMap::new();
        for (problem, programs) in sorted.rivals.into_iter().filter(|(problem, _)| !assigned.contains_key(problem)) {
            doubts.insert(
                problem,
                format!("of {programs}, the likeliest scores nothing; [[assign]] in overrides.toml says which counts"),
            );
        }
        sorted.work.extend(assigned);
        // A suggestion for a problem that has its work already says nothing about which of the others is meant.
        let is_vague = |stray: &&Unmatched| stray.suggestions.iter().all(|problem| sorted.work.contains_key(problem));
        let general_doubt =
            sorted.unmatched.iter().rfind(is_vague).map(|stray| format!("{} may be meant for it", stray.file));
        for stray in &sorted.unmatched {
            let open = stray.suggestions.iter().filter(|problem| !sorted.work.contains_key(*problem));
            doubts.extend(open.map(|problem| (problem.clone(), format!("{} may be meant for it", stray.file))));
        }
        for path in &student.others {
            let open = matcher
                .named_after(&student.name, path)
                .into_iter()
                .filter(|problem| !sorted.work.contains_key(problem));
            doubts.extend(open.map(|problem| {
                (problem, format!("{path} is named after it, but is not a source file that can be graded"))
            }));
        }
        Self { student, work: sorted.work, unmatched: sorted.unmatched, doubts, general_doubt }
    }

    pub fn close(
        mut self,
        problems: &[Problem],
        judgements: Vec<Option<Arc<Judgement>>>,
        rules: &Rules<'_>,
        warn: &dyn Fn(String),
    ) -> StudentGrades {
        let decisions: Vec<_> =
            rules.overrides.decisions.iter().filter(|decision| decision.student == self.student.id).collect();
        let by_clock = rules.due.zip(self.student.submitted).map(|(due, submitted)| submitted > due.0);
        let ruled = decisions.iter().find_map(|decision| Some((decision.late?, &decision.reason)));
        let late = ruled.map(|(late, _)| late).or(by_clock).unwrap_or(self.student.late);
        if let Some((late, reason)) = ruled {
            self.student.repairs.push(format!("counted as {}: {reason}", if late { "late" } else { "on time" }));
        }
        let mut grades: Vec<Grade> =
            problems.iter().zip(judgements).map(|(problem, judged)| self.grade(problem, judged)).collect();
        for grade in &mut grades {
            let earned = grade.score.filter(|score| score.0 > 0.0);
            if let Some((penalty, score)) = rules.penalty.zip(earned).filter(|_| late) {
                adjust(grade, AdjustmentKind::Late, penalty.apply(score.0), format!("late: less {penalty}"));
            }
            let decided = decisions.iter().find(|decision| decision.problem.as_ref() == Some(&grade.problem));
            if let Some((score, reason)) = decided.and_then(|decision| Some((decision.score?, &decision.reason))) {
                if score > grade.max_score.0 {
                    warn(format!(
                        "{} gets {score} of {} on {} by an override",
                        self.student.id, grade.max_score, grade.problem
                    ));
                }
                adjust(grade, AdjustmentKind::Override, score, reason.clone());
                (grade.status, grade.reason) = (Status::Graded, None);
            }
        }
        let Student { id, name, mut repairs, unreadable, .. } = self.student;
        repairs.extend(unreadable.iter().map(|(path, reason)| format!("could not read {path}: {reason}")));
        let total = grades.iter().map(|grade| Some(grade.score?.0)).sum::<Option<f64>>().map(Number::points);
        StudentGrades { id, name, late, total, problems: grades, unmatched: self.unmatched, repairs }
    }

    fn grade(&mut self, problem: &Problem, judgement: Option<Arc<Judgement>>) -> Grade {
        let (status, score, reason) = match (&judgement, self.doubt(&problem.id)) {
            (Some(judged), _) if judged.score == Some(Number(0.0)) && self.doubts.contains_key(&problem.id) => {
                (Status::Ungraded, None, self.doubts.get(&problem.id).cloned())
            }
            (Some(judged), _) if judged.score.is_some() => (Status::Graded, judged.score, None),
            (Some(judged), _) => (Status::Ungraded, None, Some(judged.message.clone())),
            (None, Some(doubt)) => (Status::Ungraded, None, Some(doubt)),
            (None, None) => (Status::Missing, Some(Number(0.0)), None),
        };
        let files = self.work.remove(&problem.id).map(|work| work.files).unwrap_or_default();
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

    /// Why a problem with no work may not be missing after all.
    fn doubt(&self, problem: &String) -> Option<String> {
        let unreadable = self.student.unreadable.first().map(|(path, reason)| format!("{path}: {reason}"));
        unreadable.or(self.doubts.get(problem).or(self.general_doubt.as_ref()).cloned())
    }
}

fn adjust(grade: &mut Grade, kind: AdjustmentKind, to: f64, reason: String) {
    let to = Number::points(to);
    grade.adjustments.push(Adjustment { kind, from: grade.score.replace(to), to, reason });
}
