//! The records in `report.html` that are about the class as a whole.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use judge_model::grades::{GradedAssignment, Grades, ScoreChange};
use judge_model::handout::ProblemSummary;
use judge_model::insight::{Insight, InsightKind};
use judge_model::isolation::IsolationLevel;
use judge_model::score::Number;
use judge_model::text::{escape_line, escape_text, shell_words};
use judge_model::verdict::Verdict;
use serde::Serialize;

use super::records::{RecordLine, escape_each, escape_texts};
use crate::wording::{InWords, date_and_time};

/// The last record, from which all others are reached.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClassRecord<'a> {
    version: &'a str,
    isolation: IsolationLevel,
    graded_at: &'a str,
    layout: &'a str,
    assignment: Option<AssignmentRecord>,
    max_total: Number,
    problems: Vec<ProblemRecord>,
    students: Vec<RecordLine>,
    insights: Vec<InsightRecord>,
    similarity: RecordLine,
    changes: Vec<ChangeRecord>,
    warnings: Vec<String>,
}

impl<'a> ClassRecord<'a> {
    pub fn new(
        grades: &'a Grades,
        problems: Vec<ProblemRecord>,
        students: Vec<RecordLine>,
        similarity: RecordLine,
    ) -> Self {
        Self {
            version: grades.judge_version,
            isolation: grades.isolation,
            graded_at: &grades.graded_at,
            layout: grades.layout,
            assignment: grades.assignment.as_ref().map(AssignmentRecord::new),
            max_total: grades.max_total(),
            problems,
            students,
            insights: grades.insights.iter().map(InsightRecord::new).collect(),
            similarity,
            changes: grades.changes.iter().map(ChangeRecord::new).collect(),
            warnings: escape_texts(&grades.warnings),
        }
    }
}

#[derive(Serialize)]
struct AssignmentRecord {
    title: String,
    rules: Vec<String>,
}

impl AssignmentRecord {
    fn new(assignment: &GradedAssignment) -> Self {
        let schedule = &assignment.schedule;
        let mut rules = Vec::new();
        rules.extend(
            schedule
                .due
                .iter()
                .map(|due| format!("Due {}", date_and_time(due))),
        );
        rules.extend(
            assignment
                .late_penalty
                .map(|penalty| format!("late work loses {penalty}")),
        );
        rules.extend(
            schedule
                .closes
                .iter()
                .map(|time| format!("closes {}", date_and_time(time))),
        );
        Self {
            title: escape_line(&assignment.title),
            rules,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProblemRecord {
    id: String,
    title: String,
    max: Number,
    was_set: bool,
    /// How the command starts that runs one student's work again.
    command: String,
    /// With these, the page need not open every submission to draw pass rates.
    tests: Vec<ProblemTestRecord>,
}

impl ProblemRecord {
    pub fn new(
        grades: &Grades,
        problem: &ProblemSummary,
        class: &Path,
        tests: Vec<ProblemTestRecord>,
    ) -> Self {
        let words = ["judge", "run", &problem.id, &class.to_string_lossy()].map(String::from);
        Self {
            id: escape_line(&problem.id),
            title: escape_line(&problem.title),
            max: problem.max_score,
            was_set: grades.was_set(&problem.id),
            command: shell_words(&words),
            tests,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProblemTestRecord {
    name: String,
    /// The name as it is typed in a shell.
    typed_name: String,
    students_by_verdict: BTreeMap<Verdict, usize>,
    /// Of an `Excerpt`.
    input_line: Option<RecordLine>,
}

/// How many students got each verdict on one test.
pub struct VerdictCounts<'a> {
    pub test: &'a str,
    students_by_verdict: BTreeMap<Verdict, usize>,
}

impl<'a> VerdictCounts<'a> {
    pub fn of_problem(grades: &'a Grades, problem_index: usize) -> Vec<Self> {
        let mut tests = Vec::new();
        let mut index_by_name = HashMap::new();
        for student in &grades.students {
            for test in student.problems[problem_index].tests() {
                let index = *index_by_name.entry(&test.name).or_insert(tests.len());
                if index == tests.len() {
                    tests.push(Self {
                        test: &test.name,
                        students_by_verdict: BTreeMap::new(),
                    });
                }
                *tests[index]
                    .students_by_verdict
                    .entry(test.verdict)
                    .or_default() += 1;
            }
        }
        tests
    }

    pub fn has_failures(&self) -> bool {
        self.students_by_verdict
            .keys()
            .any(|verdict| verdict.is_failure())
    }

    pub fn into_record(self, input_line: Option<RecordLine>) -> ProblemTestRecord {
        ProblemTestRecord {
            name: escape_line(self.test),
            typed_name: shell_words(&[self.test.to_owned()]),
            students_by_verdict: self.students_by_verdict,
            input_line,
        }
    }
}

#[derive(Serialize)]
struct InsightRecord {
    kind: InsightKind,
    problem: String,
    test: Option<String>,
    students: Vec<String>,
    message: String,
}

impl InsightRecord {
    fn new(insight: &Insight) -> Self {
        Self {
            kind: insight.kind(),
            problem: escape_line(&insight.problem),
            test: insight.test().map(escape_line),
            students: escape_each(&insight.students),
            message: escape_text(&insight.in_words()),
        }
    }
}

/// The student's id, the problem's id, and the two scores.
#[derive(Serialize)]
struct ChangeRecord(String, String, Option<Number>, Option<Number>);

impl ChangeRecord {
    fn new(change: &ScoreChange) -> Self {
        Self(
            escape_line(&change.student),
            escape_line(&change.problem),
            change.from,
            change.to,
        )
    }
}
