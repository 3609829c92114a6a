//! Grades a whole class.

use std::path::Path;
use std::sync::Arc;

use futures_util::{StreamExt, stream};

use super::{Session, open_exam};
use crate::class::{Matcher, read_class};
use crate::engine::{Plan, VERSION};
use crate::model::error::{Error, Result};
use crate::model::event::Event;
use crate::model::grades::{Grade, Grades, Status, StudentGrades};
use crate::model::score::Number;

pub async fn grade(session: &Session, class: &Path, names: &[String], out: &Path) -> Result<Grades> {
    let problems = session.problems(names)?;
    let engine = session.engine(&problems, vec![class.to_owned(), out.to_owned()]).await?;
    let students = read_class(class, &engine.languages, session.course.settings.archives)?;
    if students.is_empty() {
        return Err(Error::in_file(class, "there are no students here")
            .help("give a folder that holds a folder for each student"));
    }
    let matcher = Matcher::new(&engine.languages, &problems, (problems.len() == 1).then_some(0));
    let sorted: Vec<_> = students.iter().map(|student| matcher.sort(&student.name, &student.files)).collect();
    let mut exams = Vec::new();
    for problem in &problems {
        exams.push(open_exam(&engine, problem.clone()).await?);
    }
    let cells = sorted.iter().flat_map(|sorted| exams.iter().map(|exam| (exam, sorted.work.get(&exam.problem.id))));
    (session.events)(Event::Planned(
        cells.clone().filter(|(_, work)| work.is_some()).map(|(exam, _)| exam.problem.tests.len()).sum(),
    ));
    let (engine, plan) = (&engine, &Plan { remember: session.options.use_cache, ..Plan::default() });
    let grades = stream::iter(cells).map(|(exam, work)| async move {
        let (problem, max_score) = (exam.problem.id.clone(), Number::points(exam.problem.max_score()));
        let blank = Grade {
            problem,
            status: Status::Missing,
            score: Some(Number(0.0)),
            max_score,
            reason: None,
            adjustments: Vec::new(),
            files: Vec::new(),
            judgement: None,
        };
        let Some(work) = work else { return blank };
        let judgement = engine.judge(exam, work, plan).await;
        let (status, reason) = match judgement.score {
            Some(_) => (Status::Graded, None),
            None => (Status::Ungraded, Some(judgement.message.clone())),
        };
        Grade {
            status,
            reason,
            score: judgement.score,
            files: work.files.clone(),
            judgement: Some(Arc::new(judgement)),
            ..blank
        }
    });
    let mut grades = grades.buffered(engine.jobs() * 4).collect::<Vec<_>>().await.into_iter();
    let students = students.into_iter().zip(sorted).map(|(student, sorted)| {
        let mut problems: Vec<Grade> = grades.by_ref().take(exams.len()).collect();
        for grade in problems.iter_mut().filter(|_| student.failure.is_some()) {
            (grade.status, grade.score, grade.reason) = (Status::Ungraded, None, student.failure.clone());
        }
        let total = problems.iter().map(|grade| Some(grade.score?.0)).sum::<Option<f64>>().map(Number::points);
        StudentGrades {
            id: student.id,
            name: student.name,
            late: student.late,
            total,
            problems,
            unmatched: sorted.unmatched,
            repairs: student.repairs,
        }
    });
    let (problems, students) = (problems.iter().map(Into::into).collect(), students.collect());
    Ok(Grades {
        judge_version: VERSION,
        isolation: engine.level().name(),
        graded_at: jiff::ZonedDateTime::now().strftime("%Y-%m-%dT%H:%M:%S%:z").to_string(),
        layout: "folders",
        problems,
        students,
        insights: Vec::new(),
        changes: Vec::new(),
    })
}
