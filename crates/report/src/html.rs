//! `report.html`: a graded class as one page that needs nothing else.
//!
//! The data is one JSON value a line, and a value refers to earlier ones by their line number. So it is written as it
//! is made, what repeats is stored once, and the page parses only what is opened. `data.js` describes each value.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use crate::json::EvidenceJson;
use crate::wording::{InWords, judgement_message, test_message};
use judge_model::digest::Digest;
use judge_model::encoding::decode;
use judge_model::grades::{Grade, Grades, StudentGrades};
use judge_model::handout::ProblemSummary;
use judge_model::judgement::Judgement;
use judge_model::submission::SourceFile;
use judge_model::text::{escape_line, escape_text};
use judge_model::verdict::Verdict;

const PAGE: &str = include_str!("../assets/report/page.html");
const STYLE: &str = include_str!("../assets/report/style.css");
const SCRIPTS: [&str; 8] = [
    include_str!("../assets/report/data.js"),
    include_str!("../assets/report/elements.js"),
    include_str!("../assets/report/highlight.js"),
    include_str!("../assets/report/evidence.js"),
    include_str!("../assets/report/submission.js"),
    include_str!("../assets/report/grid.js"),
    include_str!("../assets/report/overview.js"),
    include_str!("../assets/report/main.js"),
];

/// Of each file. Anything longer was not typed by a student.
const SOURCE_BYTES: usize = 256 * 1024;

pub fn write(out: &mut dyn Write, grades: &Grades) -> io::Result<()> {
    let page = PAGE
        .replace("/* style */", STYLE)
        .replace("/* scripts */", &SCRIPTS.join("\n"));
    let (before, after) = page
        .split_once("/* data */")
        .expect("the page has a place for its data");
    out.write_all(before.as_bytes())?;
    Records {
        out,
        lines: HashMap::new(),
        sources: HashMap::new(),
    }
    .class(grades)?;
    out.write_all(after.as_bytes())
}

/// Each method writes one value, unless it is there already, and returns its line number.
struct Records<'a> {
    out: &'a mut dyn Write,
    lines: HashMap<Digest, usize>,
    /// By the file's own bytes, so that a copy is not even decoded.
    sources: HashMap<Digest, usize>,
}

impl Records<'_> {
    fn add(&mut self, value: &impl Serialize) -> io::Result<usize> {
        let text = serde_json::to_string(value)?;
        let next = self.lines.len();
        match self.lines.entry(Digest::of_bytes(text.as_bytes())) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(unknown) => {
                // Without `<`, no text can end the element or open a comment in it.
                writeln!(self.out, "{}", text.replace('<', "\\u003c"))?;
                Ok(*unknown.insert(next))
            }
        }
    }

    /// The last line, from which all others are reached.
    fn class(&mut self, grades: &Grades) -> io::Result<usize> {
        let students = grades
            .students
            .iter()
            .map(|student| self.student(student))
            .collect::<io::Result<Vec<_>>>()?;
        let problems = grades
            .problems
            .iter()
            .enumerate()
            .map(|(index, summary)| problem(grades, index, summary));
        let insights = grades.insights.iter().map(|insight| {
            json!({
                "kind": insight.kind(),
                "problem": escape_line(&insight.problem),
                "students": insight.students.iter().map(escape_line).collect::<Vec<_>>(),
                "message": escape_text(&insight.in_words()),
            })
        });
        let changes = grades.changes.iter().map(|change| {
            (
                escape_line(&change.student),
                escape_line(&change.name),
                escape_line(&change.problem),
                change.from,
                change.to,
            )
        });
        self.add(&json!({
            "version": grades.judge_version,
            "isolation": grades.isolation,
            "gradedAt": grades.graded_at,
            "layout": grades.layout,
            "maxTotal": grades.max_total(),
            "problems": problems.collect::<Vec<_>>(),
            "students": students,
            "insights": insights.collect::<Vec<_>>(),
            "changes": changes.collect::<Vec<_>>(),
        }))
    }

    fn student(&mut self, student: &StudentGrades) -> io::Result<usize> {
        let mut cells = Vec::new();
        for grade in &student.problems {
            let adjusted: Vec<_> = grade
                .adjustments
                .iter()
                .map(|adjustment| adjustment.kind())
                .collect();
            cells.push((
                grade.status,
                grade.score,
                grade.verdict(),
                adjusted,
                self.work(grade)?,
            ));
        }
        let unmatched = student.unmatched.iter().map(|stray| {
            (
                escape_line(&stray.file),
                escape_text(&stray.reason.in_words()),
                stray
                    .suggestions
                    .iter()
                    .map(escape_line)
                    .collect::<Vec<_>>(),
            )
        });
        self.add(&json!({
            "id": escape_line(&student.id),
            "name": escape_line(&student.name),
            "late": student.late,
            "total": student.total,
            "cells": cells,
            "unmatched": unmatched.collect::<Vec<_>>(),
            "repairs": student.notes.iter().map(InWords::in_words).map(escape_line).collect::<Vec<_>>(),
        }))
    }

    fn work(&mut self, grade: &Grade) -> io::Result<usize> {
        let files = grade
            .files
            .iter()
            .map(|file| Ok((escape_line(&file.path), self.source(file)?)));
        let files = files.collect::<io::Result<Vec<_>>>()?;
        let judgement = grade
            .judgement
            .as_deref()
            .map(|judgement| self.judgement(judgement))
            .transpose()?;
        let adjustments = grade.adjustments.iter().map(|change| {
            (
                change.kind(),
                change.from,
                change.to,
                escape_text(&change.reason.in_words()),
            )
        });
        self.add(&(
            grade
                .reason
                .as_ref()
                .map(|reason| escape_text(&reason.in_words())),
            adjustments.collect::<Vec<_>>(),
            files,
            judgement,
        ))
    }

    fn source(&mut self, file: &SourceFile) -> io::Result<usize> {
        let digest = Digest::of_bytes(&file.bytes);
        if let Some(&line) = self.sources.get(&digest) {
            return Ok(line);
        }
        let text = (!file.is_native_executable()).then(|| decode(&file.bytes).text);
        let text = text.as_deref().unwrap_or_default();
        let end = (0..=text.len().min(SOURCE_BYTES))
            .rfind(|&end| text.is_char_boundary(end))
            .unwrap_or(0);
        let line = self.add(&(
            escape_text(&text[..end]),
            end < text.len() || file.is_native_executable(),
        ))?;
        self.sources.insert(digest, line);
        Ok(line)
    }

    fn judgement(&mut self, judgement: &Judgement) -> io::Result<usize> {
        let mut tests = Vec::new();
        for test in &judgement.tests {
            let remarks = (
                escape_text(&test_message(test)),
                test.repeated.as_ref().map(InWords::in_words),
                test.evidence.as_deref().map(EvidenceJson::new),
            );
            tests.push((
                self.add(&escape_line(&test.name))?,
                test.verdict,
                test.cpu_ms.round() as u64,
                test.wall_ms.round() as u64,
                test.memory_bytes / 1024,
                self.add(&remarks)?,
            ));
        }
        let setting = self.add(&json!({
            "toolchain": judgement.toolchain.as_ref().map(escape_line),
            "isolation": judgement.isolation,
            "limits": judgement.limits,
            "testsHash": judgement.tests_hash,
        }))?;
        let notes = self.add(&json!({
            "message": escape_text(&judgement_message(judgement)),
            "compiler": escape_text(judgement.compiler_messages()),
            "repairs": judgement.repairs.iter().map(InWords::in_words).map(escape_line).collect::<Vec<_>>(),
            "groups": judgement.groups,
        }))?;
        self.add(&(setting, notes, judgement.source_hash, tests))
    }
}

/// With the count of each verdict on each test, so that the page need not open every submission to draw pass rates.
fn problem(grades: &Grades, index: usize, summary: &ProblemSummary) -> Value {
    let mut places = HashMap::new();
    let mut tests: Vec<(String, BTreeMap<Verdict, usize>)> = Vec::new();
    let judgements = grades
        .students
        .iter()
        .filter_map(|student| student.problems[index].judgement.as_deref());
    for test in judgements.flat_map(|judgement| &judgement.tests) {
        let place = *places.entry(&test.name).or_insert_with(|| {
            tests.push((escape_line(&test.name), BTreeMap::new()));
            tests.len() - 1
        });
        *tests[place].1.entry(test.verdict).or_default() += 1;
    }
    json!({ "id": escape_line(&summary.id), "title": escape_line(&summary.title), "max": summary.max_score, "tests": tests })
}
