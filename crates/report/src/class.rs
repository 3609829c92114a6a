//! The table of who passed what.

use std::collections::HashMap;
use std::path::Path;

use crate::terminal::{BOLD, DIM, Page, paint, style_of, width};
use crate::wording::InWords;
use judge_model::grades::{
    AdjustmentKind, Grade, GradeStatus, Grades, StudentGrades, UngradedReason,
};
use judge_model::insight::InsightKind;
use judge_model::packaging::UnmatchedFile;
use judge_model::score::Number;
use judge_model::text::{count, escape_line, escape_text, list, shorten};
use judge_model::verdict::Verdict;

const MOST_INSIGHTS: usize = 6;
const NAME_COLUMNS: usize = 24;

/// `written` names the files in `out`.
pub fn grades(page: &mut Page, grades: &Grades, out: &Path, written: &[String]) {
    table(page, grades);
    let cells = || {
        grades
            .students
            .iter()
            .flat_map(|student| student.problems.iter().map(move |grade| (student, grade)))
    };
    let adjusted = cells().filter_map(|(student, grade)| {
        let last = grade
            .adjustments
            .last()
            .filter(|last| last.kind() == AdjustmentKind::Override)?;
        Some(format!(
            "{}, {}: {} → {}: {}",
            student.name,
            grade.problem,
            or_ungraded(last.from),
            last.to,
            last.reason.in_words()
        ))
    });
    let excused = grades.students.iter().filter_map(|student| {
        let when = if student.late { "late" } else { "on time" };
        Some(format!(
            "{}: counted as {when}: {}",
            student.name,
            student.late_reason.as_ref()?
        ))
    });
    section(
        page,
        "Overridden (marked *)",
        adjusted.chain(excused),
        usize::MAX,
    );
    let insights = grades
        .insights
        .iter()
        .map(|insight| format!("{}: {}", insight.problem, insight.in_words()));
    let suspects = grades
        .insights
        .iter()
        .filter(|insight| insight.kind() != InsightKind::SameMistake)
        .count();
    section(
        page,
        "Across the class",
        insights,
        MOST_INSIGHTS + suspects.min(MOST_INSIGHTS),
    );
    let changes = grades.changes.iter().map(|change| {
        format!(
            "{}, {}: {} → {}",
            change.name,
            change.problem,
            or_ungraded(change.from),
            or_ungraded(change.to)
        )
    });
    section(page, "Changed since the last grading", changes, usize::MAX);
    needs_attention(page, grades);

    page.gap();
    let with = |status| cells().filter(|(_, grade)| grade.status == status).count();
    let tally = format!(
        "{} graded, {} missing, {} ungraded",
        with(GradeStatus::Graded),
        with(GradeStatus::Missing),
        with(GradeStatus::Ungraded)
    );
    let students = paint(BOLD, count(grades.students.len(), "student"));
    page.wrap(
        "",
        &format!(
            "{students} ({}) · {tally} · isolation: {}",
            grades.layout, grades.isolation
        ),
    );
    let tests = || {
        cells()
            .flat_map(|(_, grade)| &grade.judgement)
            .flat_map(|found| &found.tests)
            .filter(|test| test.verdict != Verdict::Skipped)
    };
    let (cached, repeated) = (
        tests().filter(|test| test.cached).count(),
        tests().filter(|test| test.repeated.is_some()).count(),
    );
    let repeated = if repeated > 0 {
        format!(", {repeated} repeated alone")
    } else {
        String::new()
    };
    page.wrap(
        "",
        &format!(
            "{} run, {cached} from the cache{repeated}",
            count(tests().count() - cached, "test")
        ),
    );
    page.wrap(
        "",
        &format!(
            "In {}: {}",
            escape_line(out.as_os_str().as_encoded_bytes()),
            escape_line(written.join(", "))
        ),
    );
}

fn or_ungraded(score: Option<Number>) -> String {
    score.map_or("ungraded".to_owned(), |score| score.to_string())
}

fn section(page: &mut Page, title: &str, lines: impl Iterator<Item = String>, most: usize) {
    let lines: Vec<String> = lines.collect();
    if !lines.is_empty() {
        page.gap();
        page.line(paint(BOLD, title));
        lines
            .iter()
            .take(most)
            .for_each(|line| page.wrap("  - ", &escape_text(line)));
    }
    if lines.len() > most {
        page.line(format!("  and {} more, in the report", lines.len() - most));
    }
}

/// One reason is given once, with everyone whom it concerns.
fn needs_attention(page: &mut Page, grades: &Grades) {
    let mut reasons: Vec<(&UngradedReason, Vec<String>)> = Vec::new();
    for student in &grades.students {
        let mut open: Vec<&Grade> = student
            .problems
            .iter()
            .filter(|grade| grade.reason.is_some())
            .collect();
        open.sort_by_cached_key(|grade| grade.reason.as_ref().map(InWords::in_words));
        for alike in open.chunk_by(|one, next| one.reason == next.reason) {
            let problems = list(alike.iter().map(|grade| &grade.problem), 3);
            let who = escape_line(format!("{} on {problems}", student.name_and_id()));
            let Some(reason) = &alike[0].reason else {
                continue;
            };
            match reasons.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, everyone)) => everyone.push(who),
                None => reasons.push((reason, vec![who])),
            }
        }
    }
    section(
        page,
        "Ungraded",
        reasons
            .into_iter()
            .map(|(reason, everyone)| format!("{}: {}", list(everyone, 4), reason.in_words())),
        usize::MAX,
    );
    let strays = || {
        grades
            .students
            .iter()
            .flat_map(|student| student.unmatched.iter().map(move |stray| (student, stray)))
    };
    let describe = |(student, stray): (&StudentGrades, &UnmatchedFile)| {
        let guess = if stray.suggestions.is_empty() {
            String::new()
        } else {
            format!("; perhaps {}", stray.suggestions.join(" or "))
        };
        escape_line(format!(
            "{}: {} {}{guess}",
            student.name_and_id(),
            stray.file,
            stray.reason.in_words()
        ))
    };
    section(page, "Unmatched", strays().map(describe), usize::MAX);
    if let Some((student, stray)) = strays().next() {
        let quoted = |text: &str| escape_line(toml::Value::from(text).to_string());
        // Never one that has its grade: the stray file would replace the real work.
        let open = || {
            student
                .problems
                .iter()
                .filter(|grade| grade.status != GradeStatus::Graded)
                .map(|grade| &grade.problem)
        };
        let problem = open()
            .find(|id| stray.suggestions.contains(id))
            .or(open().next());
        page.wrap(
            "  ",
            "To settle one, add an alias to its problem.toml, or put this in overrides.toml:",
        );
        page.line(format!(
            "    [[assign]]\n    student = {}\n    file = {}",
            quoted(&student.id),
            quoted(&stray.file)
        ));
        page.line(problem.map_or("    ignore = true".to_owned(), |id| {
            format!("    problem = {}  # or: ignore = true", quoted(id))
        }));
    }
}

/// `brief` drops the decimals.
fn cell(grade: &Grade, brief: bool) -> String {
    let is_overridden = grade
        .adjustments
        .iter()
        .any(|change| change.kind() == AdjustmentKind::Override);
    let is_our_failure = matches!(grade.reason, Some(UngradedReason::JudgeError(_)));
    let text = match (
        grade.score.map(|score| {
            if brief {
                Number(score.0.floor())
            } else {
                score
            }
        }),
        grade.verdict(),
    ) {
        (None, _) => paint(
            style_of(Verdict::JudgeError),
            if is_our_failure { "JE" } else { "?" },
        ),
        (Some(_), None) if grade.status == GradeStatus::Missing => paint(DIM, "-"),
        (Some(score), None) => score.to_string(),
        (Some(score), Some(verdict)) => paint(style_of(verdict), format!("{verdict} {score}")),
    };
    text + if is_overridden { "*" } else { "" }
}

/// `columns` pairs each heading with its problem's index.
fn rows(grades: &Grades, columns: &[(String, usize)], brief: bool) -> Vec<Vec<String>> {
    let headings = ["student"]
        .into_iter()
        .chain(columns.iter().map(|(heading, _)| heading.as_str()))
        .chain(["total"]);
    let mut namesakes: HashMap<&str, usize> = HashMap::new();
    grades
        .students
        .iter()
        .for_each(|student| *namesakes.entry(&student.name).or_default() += 1);
    let body = grades.students.iter().map(|student| {
        let name = if namesakes[&*student.name] > 1 {
            format!("{} {}", student.id, student.name)
        } else {
            student.name.clone()
        };
        let name = shorten(&escape_line(name), NAME_COLUMNS)
            + if student.late { " (late)" } else { "" }
            + if student.late_reason.is_some() {
                "*"
            } else {
                ""
            };
        let total = paint(
            BOLD,
            student
                .total
                .map_or("?".to_owned(), |total| total.to_string()),
        );
        [name]
            .into_iter()
            .chain(
                columns
                    .iter()
                    .map(|(_, index)| cell(&student.problems[*index], brief)),
            )
            .chain([total])
            .collect()
    });
    std::iter::once(headings.map(|heading| paint(BOLD, heading)).collect())
        .chain(body)
        .collect()
}

/// Problems that nobody handed in get no column. To fit the page, long ids become numbers with a key; on a terminal,
/// scores then lose their decimals, and at last the table is split.
fn table(page: &mut Page, grades: &Grades) {
    let is_attempted = |&index: &usize| {
        grades
            .students
            .iter()
            .any(|student| student.problems[index].status != GradeStatus::Missing)
    };
    let shown: Vec<usize> = (0..grades.problems.len()).filter(is_attempted).collect();
    let ids: Vec<String> = shown
        .iter()
        .map(|&index| escape_line(&grades.problems[index].id))
        .collect();
    let (room, is_terminal) = (page.columns(), page.is_terminal());
    let fits = |columns: &[(String, usize)], brief| {
        let rows = rows(grades, columns, brief);
        let widest = |column: usize| {
            rows.iter()
                .map(|row| width(&row[column]))
                .max()
                .unwrap_or(0)
        };
        columns.len() < 2
            || (0..rows[0].len())
                .map(|column| widest(column) + 2)
                .sum::<usize>()
                <= room + 2
    };
    let mut columns: Vec<(String, usize)> =
        ids.iter().cloned().zip(shown.iter().copied()).collect();
    let numbered = !fits(&columns, false);
    for ((heading, _), number) in columns.iter_mut().zip(1..).filter(|_| numbered) {
        *heading = format!("[{number}]");
    }
    let brief = is_terminal && !fits(&columns, false);
    let most = columns.len().max(1);
    let together = (1..=most)
        .rev()
        .find(|&count| !brief || columns.chunks(count).all(|part| fits(part, true)))
        .unwrap_or(1);
    for part in columns
        .chunks(together)
        .chain(columns.is_empty().then_some(&[][..]))
    {
        page.table("", &rows(grades, part, brief), |column| {
            column == part.len() + 1
        });
        page.gap();
    }
    if numbered {
        let key: Vec<String> = ids
            .iter()
            .zip(1..)
            .map(|(id, number)| format!("[{number}]\u{a0}{id}"))
            .collect();
        let mut wrapped = Page::new(Some(page.columns()));
        wrapped.wrap("", &key.join(" "));
        page.text += &wrapped.text.replace('\u{a0}', " ");
    }
    let unattempted = (0..grades.problems.len())
        .filter(|index| !shown.contains(index))
        .map(|index| escape_line(&grades.problems[index].id));
    if shown.len() < grades.problems.len() {
        page.wrap("", &format!("Nobody handed in {}.", list(unattempted, 8)));
    }
}
