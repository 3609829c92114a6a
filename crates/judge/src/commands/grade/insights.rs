//! Finds what a class got wrong together.

use std::collections::HashMap;
use std::hash::Hash;

use judge_model::grades::{Insight, InsightKind, StudentGrades};
use judge_model::judgement::{Judgement, TestResult};
use judge_model::text::{count, escape_line, list};
use judge_model::verdict::Verdict;

/// A test is suspect when at least so many students, and this share of those who ran it, fail it in one way.
const SUSPECT_STUDENTS: usize = 3;
const SUSPECT_SHARE: f64 = 0.8;

type Entry<'a> = (&'a StudentGrades, &'a Judgement);

pub fn find(students: &[StudentGrades]) -> Vec<Insight> {
    let mut insights = Vec::new();
    for index in 0..students.first().map_or(0, |student| student.problems.len()) {
        let entries: Vec<Entry<'_>> = students
            .iter()
            .filter_map(|student| Some((student, student.problems[index].judgement.as_deref()?)))
            .collect();
        insights.extend(shared_failures(&entries));
        for alike in groups(&entries, |(_, judgement)| Some(judgement.source_hash)) {
            if alike
                .iter()
                .all(|(student, _)| student.upload == alike[0].0.upload)
            {
                continue;
            }
            let names = list(
                alike.iter().map(|(student, _)| escape_line(&student.name)),
                5,
            );
            insights.push(insight(
                InsightKind::IdenticalSources,
                &alike,
                None,
                format!("{names} handed in identical sources"),
            ));
        }
    }
    insights.sort_by_key(|insight| (insight.kind, std::cmp::Reverse(insight.students.len())));
    insights
}

/// The sets of two or more with the same key, in order of first appearance.
fn groups<'a, K: Eq + Hash>(
    entries: &[Entry<'a>],
    key: impl Fn(&Entry<'a>) -> Option<K>,
) -> Vec<Vec<Entry<'a>>> {
    let (mut numbers, mut found) = (HashMap::new(), Vec::<Vec<Entry<'a>>>::new());
    for (key, entry) in entries
        .iter()
        .filter_map(|entry| Some((key(entry)?, *entry)))
    {
        let number = *numbers.entry(key).or_insert(found.len());
        found.resize(found.len().max(number + 1), Vec::new());
        found[number].push(entry);
    }
    found.retain(|alike| alike.len() > 1);
    found
}

fn insight(
    kind: InsightKind,
    alike: &[Entry<'_>],
    test: Option<&TestResult>,
    message: String,
) -> Insight {
    let students = alike
        .iter()
        .map(|(student, _)| student.id.clone())
        .collect();
    Insight {
        kind,
        problem: alike[0].1.problem.clone(),
        test: test.map(|test| test.name.clone()),
        students,
        message,
    }
}

fn shared_failures(entries: &[Entry<'_>]) -> Vec<Insight> {
    // Each with the number of further tests on which the same students agree.
    let mut found: Vec<(Insight, usize)> = Vec::new();
    for index in 0..entries
        .first()
        .map_or(0, |(_, judgement)| judgement.tests.len())
    {
        let ran = entries
            .iter()
            .filter(|(_, judgement)| judgement.tests[index].verdict != Verdict::Skipped)
            .count();
        let way = |(_, judgement): &Entry<'_>| {
            let test = &judgement.tests[index];
            match test.verdict {
                Verdict::Accepted | Verdict::Skipped | Verdict::JudgeError => None,
                Verdict::WrongAnswer | Verdict::Partial => {
                    Some((test.verdict, Some(test.output_hash?)))
                }
                other => Some((other, None)),
            }
        };
        for alike in groups(entries, way) {
            let test = &alike[0].1.tests[index];
            let (what, name) = (describe(test), escape_line(&test.name));
            let (kind, message) = if alike.len() >= SUSPECT_STUDENTS
                && alike.len() as f64 >= SUSPECT_SHARE * ran as f64
            {
                (
                    InsightKind::SuspectTest,
                    format!(
                        "{} of {ran} students {what} on {name}; the test may be wrong",
                        alike.len()
                    ),
                )
            } else if test.output_hash.is_some() {
                (
                    InsightKind::SameMistake,
                    format!("{} students {what} on {name}", alike.len()),
                )
            } else {
                continue;
            };
            let new = insight(kind, &alike, Some(test), message);
            match found.iter_mut().find(|(known, _)| {
                kind == InsightKind::SameMistake
                    && known.kind == kind
                    && known.students == new.students
            }) {
                Some((_, further)) => *further += 1,
                None => found.push((new, 0)),
            }
        }
    }
    let finish = |(insight, further): (Insight, usize)| match further {
        0 => insight,
        _ => Insight {
            message: format!(
                "{}, and agree on {}",
                insight.message,
                count(further, "more failed test")
            ),
            ..insight
        },
    };
    found.into_iter().map(finish).collect()
}

fn describe(test: &TestResult) -> String {
    let bare = |word: &Option<String>| {
        word.as_deref()
            .map_or("nothing", |word| word.trim_matches('"'))
            .to_owned()
    };
    match test
        .evidence
        .as_ref()
        .and_then(|evidence| evidence.diff.as_ref())
    {
        Some(diff) if diff.line == 1 => {
            format!("print {} for {}", bare(&diff.actual), bare(&diff.expected))
        }
        Some(diff) => format!(
            "print {} for {} in line {}",
            bare(&diff.actual),
            bare(&diff.expected),
            diff.line
        ),
        None if test.output_hash.is_some() => "print the same wrong output".to_owned(),
        None => format!("get {}", test.verdict),
    }
}
