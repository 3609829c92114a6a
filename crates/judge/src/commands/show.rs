//! Gathers what a student is shown of a problem.

use super::Session;
use judge_course::{Course, SETTINGS_FILE, statement};
use judge_engine::compare::{Rereadable, TestFile};
use judge_language::Languages;
use judge_model::error::{FileContext, Result};
use judge_model::event::Event;
use judge_model::handout::markup::without_comments;
use judge_model::handout::{Handout, ProblemSummary, Sample};
use judge_model::problem::Problem;

const SAMPLE_BYTES: usize = 64 * 1024;

pub fn list(session: &Session) -> Result<Vec<ProblemSummary>> {
    let problems = session.course.problems(&[])?;
    if problems.is_empty() {
        (session.events)(Event::Warning(session.course.no_problems().to_string()));
    }
    Ok(problems.iter().map(ProblemSummary::from).collect())
}

pub fn handout(course: &Course, problem: &Problem) -> Result<Handout> {
    let languages = Languages::new(&course.settings, &course.root.join(SETTINGS_FILE))?;
    let read = |path: &std::path::Path| {
        let bytes = TestFile::open(path, problem.raw_tests)
            .and_then(|file| file.head(SAMPLE_BYTES))
            .reading(path)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned()
            + if bytes.len() == SAMPLE_BYTES {
                "…\n"
            } else {
                ""
            })
    };
    let samples = problem
        .samples()
        .filter(|test| test.input.exists())
        .map(|test| {
            Ok(Sample {
                name: test.name.clone(),
                input: read(&test.input)?,
                answer: test.answer.as_deref().map(read).transpose()?,
            })
        });
    let applied = languages.all().iter().map(|language| {
        (
            language.title.clone(),
            problem.limits_with(language.allowance()),
        )
    });
    let statement = problem
        .statement
        .as_deref()
        .map(statement::read)
        .transpose()?;
    Ok(Handout {
        summary: problem.into(),
        statement: statement.map(|markdown| course.naming_zips(&without_comments(&markdown))),
        input_file: problem.input_file.clone(),
        output_file: problem.output_file.clone(),
        language_limits: applied
            .filter(|(_, limits)| *limits != problem.limits)
            .collect(),
        samples: samples.collect::<Result<_>>()?,
    })
}
