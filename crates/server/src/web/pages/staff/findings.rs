//! What the class got wrong together, and which work is similar. Both go by the submissions that count.

use std::collections::HashMap;
use std::path::Path;

use askama::Template;
use axum::response::Response;
use judge_language::code_of;
use judge_model::grades::{Grades, StudentGrades};
use judge_model::verdict::Verdict;
use judge_report::html::{self, ReportSources};
use judge_report::wording::InWords;

use super::AssignmentHeading;
use crate::failure::Outcome;
use crate::gradebook::Detail;
use crate::web::pages::words::sentence;
use crate::web::pages::{Frame, Link};
use crate::web::request::Request;
use crate::web::{paths, reply};

const MOST_FAILED_TESTS: usize = 5;

#[derive(Template)]
#[template(path = "staff/findings.html")]
struct FindingsPage {
    frame: Frame,
    heading: AssignmentHeading,
    problems: Vec<ProblemFindings>,
}

struct ProblemFindings {
    title: String,
    judged_count: usize,
    insights: Vec<Finding>,
    failed_tests: Vec<Finding>,
}

struct Finding {
    text: String,
    students: Vec<Link>,
}

#[derive(Template)]
#[template(path = "staff/similar.html")]
struct SimilarPage {
    frame: Frame,
    grid_path: String,
    has_work_to_compare: bool,
    /// Lines of JSON, which are safe inside a `script` element.
    data: String,
    dialog_html: &'static str,
}

pub fn page(request: &Request<'_>) -> Outcome<Response> {
    let gradebook = request.gradebook()?;
    let grades = gradebook.class_grades(Detail::Judgements)?;
    let heading = AssignmentHeading::new(request, &gradebook)?;
    let problems = (0..grades.problems.len())
        .map(|index| findings_on(&grades, index, &heading.path))
        .collect();
    reply::page(&FindingsPage {
        frame: Frame::new(request, format!("Common mistakes in {}", heading.title)),
        heading,
        problems,
    })
}

fn findings_on(grades: &Grades, index: usize, grid_path: &str) -> ProblemFindings {
    let link = |student: &StudentGrades| {
        Link::new(
            &student.name,
            format!(
                "{grid_path}/students/{}#problem-{}",
                paths::encode(&student.id),
                index + 1
            ),
        )
    };
    let by_login: HashMap<&String, &StudentGrades> = grades
        .students
        .iter()
        .map(|student| (&student.id, student))
        .collect();
    let mut insights = Vec::new();
    for insight in &grades.insights {
        if insight.problem == grades.problems[index].id {
            insights.push(Finding {
                text: sentence(&insight.in_words()),
                students: insight
                    .students
                    .iter()
                    .filter_map(|login| by_login.get(login))
                    .map(|student| link(student))
                    .collect(),
            });
        }
    }
    let mut failed_tests: Vec<Finding> = Vec::new();
    for student in &grades.students {
        for test in student.problems[index].tests() {
            if !test.verdict.is_failure() || test.verdict == Verdict::JudgeError {
                continue;
            }
            match failed_tests
                .iter_mut()
                .find(|known| known.text == test.name)
            {
                Some(known) => known.students.push(link(student)),
                None => failed_tests.push(Finding {
                    text: test.name.clone(),
                    students: vec![link(student)],
                }),
            }
        }
    }
    failed_tests.sort_by_key(|test| std::cmp::Reverse(test.students.len()));
    failed_tests.truncate(MOST_FAILED_TESTS);
    ProblemFindings {
        title: grades.problems[index].title.clone(),
        judged_count: grades
            .students
            .iter()
            .filter(|student| student.problems[index].judgement.is_some())
            .count(),
        insights,
        failed_tests,
    }
}

/// It has the views of `similarity.html`.
pub fn similar_pairs(request: &Request<'_>) -> Outcome<Response> {
    let gradebook = request.gradebook()?;
    let grades = gradebook.class_grades(Detail::SimilarPairs)?;
    let sources = ReportSources {
        class: Path::new(""),
        load_file: &|file| gradebook.load_file(file).map(code_of),
        load_input: &|_, _| None,
    };
    let mut data = Vec::new();
    html::write_similarity_data(&mut data, &grades.similarity, &sources)?;
    reply::page(&SimilarPage {
        frame: Frame::new(
            request,
            format!("Similar work in {}", gradebook.assignment.title),
        ),
        grid_path: paths::grid(&gradebook.assignment.id),
        has_work_to_compare: !grades.similarity.is_empty(),
        data: String::from_utf8_lossy(&data).into_owned(),
        dialog_html: html::DIALOG,
    })
}
