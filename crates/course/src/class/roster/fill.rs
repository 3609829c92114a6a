//! Chooses the sheet's columns, and writes grades into them.

use std::collections::{BTreeMap, HashMap};

use super::canvas::bare_title;
use super::sheet::{self, number};
use super::{Column, Roster};
use crate::class::naming::Names;
use judge_model::error::{Error, Result};
use judge_model::grades::{GradeStatus, Grades, StudentGrades};
use judge_model::names::{simplify_name, suggest};
use judge_model::problem::Problem;
use judge_model::score::Number;
use judge_model::text::{count, list};

pub struct FilledRoster {
    pub bytes: Vec<u8>,
    /// The titles of those that were filled.
    pub columns: Vec<String>,
    pub warnings: Vec<String>,
}

/// What goes in a student's cell.
#[derive(Clone, Copy)]
pub(super) enum Entry {
    Score(Number),
    /// Zero, unless the cell holds a grade: their work may have come another way.
    NothingHandedIn,
}

/// Excused, and not assigned.
const KEPT_MARKS: [&str; 2] = ["ex", "na"];

impl Roster {
    pub(super) fn keep_column(&mut self, name: &str) -> Result<()> {
        let path = &self.sheet.path;
        if self.site.is_none() {
            return Err(
                Error::in_file(path, "this is a plain list, which has no column to fill")
                    .help("leave out --column, or give the site's own gradebook"),
            );
        }
        let is_exact = self.columns.iter().any(|column| column.title == name);
        let is_meant = |column: &Column| match is_exact {
            true => column.title == name,
            false => {
                let mut titles = [column.title.as_str()]
                    .into_iter()
                    .chain(bare_title(&column.title));
                titles.any(|title| simplify_name(title) == simplify_name(name))
                    || column.title.ends_with(&format!("({name})"))
            }
        };
        let titles = self.columns.iter().map(|column| column.title.as_str());
        let meant: Vec<&str> = self
            .columns
            .iter()
            .filter(|column| is_meant(column))
            .map(|column| &*column.title)
            .collect();
        match meant.len() {
            0 => {
                return Err(Error::in_file(
                    path,
                    format!("there is no assignment column `{name}`"),
                )
                .help(suggest(name, titles)));
            }
            1 => self.columns.retain(is_meant),
            _ => {
                return Err(
                    Error::in_file(path, format!("`{name}` could be {}", list(meant, 8)))
                        .help("give --column the whole title, with its number"),
                );
            }
        }
        Ok(())
    }

    pub(super) fn maximum(&self, column: &Column) -> Result<Option<f64>> {
        column.maximum.map_or(Ok(None), |(row, at)| {
            sheet::maximum(&self.sheet, &self.sheet.rows[row], at)
        })
    }

    /// Fails as `fill` would after grading these problems.
    pub fn check<'a>(&self, problems: impl IntoIterator<Item = &'a Problem>) -> Result<()> {
        let targets = self.targets(
            problems
                .into_iter()
                .map(|problem| (&problem.id, &problem.title)),
        )?;
        targets
            .iter()
            .try_for_each(|(column, _)| self.maximum(column).map(drop))
    }

    /// The columns to fill, each with its problem, or with none for the total. Problems come as id and title.
    fn targets<'a>(
        &self,
        problems: impl Iterator<Item = (&'a String, &'a String)>,
    ) -> Result<Vec<(&Column, Option<usize>)>> {
        if self.columns.len() < 2 {
            return Ok(self.columns.iter().map(|column| (column, None)).collect());
        }
        let problems: Vec<Problem> = problems
            .map(|(id, title)| Problem {
                id: id.clone(),
                title: title.clone(),
                ..Problem::default()
            })
            .collect();
        let names = Names::new(&problems);
        let named = self.columns.iter().filter_map(|column| {
            match names.matches(bare_title(&column.title).unwrap_or(&column.title), "")[..] {
                [problem] => Some((column, Some(problem))),
                _ => None,
            }
        });
        let named: Vec<_> = named.collect();
        let is_one_each = named
            .iter()
            .all(|(_, problem)| named.iter().filter(|(_, other)| other == problem).count() == 1);
        let is_empty = |column: &&Column| {
            let mut cells = self
                .people
                .iter()
                .map(|person| self.sheet.rows[person.row].cell(column.index));
            cells.all(|cell| cell.is_empty() || KEPT_MARKS.contains(&simplify_name(cell).as_str()))
        };
        match self.columns.iter().filter(is_empty).collect::<Vec<_>>()[..] {
            _ if !named.is_empty() && is_one_each => Ok(named),
            [only]
                if named.is_empty()
                    || named.iter().any(|(column, _)| column.index == only.index) =>
            {
                Ok(vec![(only, None)])
            }
            _ => {
                let titles = list(
                    self.columns
                        .iter()
                        .map(|column| format!("`{}`", column.title)),
                    12,
                );
                Err(Error::in_file(
                    &self.sheet.path,
                    format!("the grades could go in any of {titles}"),
                )
                .help("name one with --column"))
            }
        }
    }

    /// A copy of the site's sheet with the grades in it, or nothing for a plain list.
    pub fn fill(&self, grades: &Grades) -> Result<Option<FilledRoster>> {
        if self.site.is_none() {
            return Ok(None);
        }
        let targets = self.targets(
            grades
                .problems
                .iter()
                .map(|problem| (&problem.id, &problem.title)),
        )?;
        let students: HashMap<&str, &StudentGrades> = grades
            .students
            .iter()
            .map(|student| (&*student.id, student))
            .collect();
        let (mut values, mut warnings) = (BTreeMap::new(), Vec::new());
        for &(column, problem) in &targets {
            let ours = problem.map_or(grades.max_total(), |at| grades.problems[at].max_score);
            let score = |id: &str| {
                let student = students.get(id)?;
                let counted =
                    problem.map_or(&student.problems[..], |at| &student.problems[at..=at]);
                if counted
                    .iter()
                    .all(|grade| grade.status == GradeStatus::Missing)
                {
                    return Some(Entry::NothingHandedIn);
                }
                problem
                    .map_or(student.total, |at| student.problems[at].score)
                    .map(Entry::Score)
            };
            self.fill_column(column, ours, score, &mut values, &mut warnings)?;
        }
        let has_column = |at: usize| {
            targets
                .iter()
                .any(|(_, problem)| problem.is_none_or(|own| own == at))
        };
        let left: Vec<_> = (0..grades.problems.len())
            .filter(|&at| !has_column(at))
            .map(|at| &grades.problems[at].id)
            .collect();
        if !left.is_empty() {
            warnings.push(format!(
                "the roster has no column for {}; --column puts the total in one column",
                list(left, 5)
            ));
        }
        if self.columns.len() > 1 {
            let titles = list(
                targets
                    .iter()
                    .map(|(column, _)| format!("`{}`", column.title)),
                12,
            );
            warnings.push(format!(
                "the grades went in {titles}; --column chooses another"
            ));
        }
        let columns = targets
            .iter()
            .map(|(column, _)| column.title.clone())
            .collect();
        Ok(Some(FilledRoster {
            bytes: self.sheet.with(&values),
            columns,
            warnings,
        }))
    }

    pub(super) fn fill_column(
        &self,
        column: &Column,
        ours: Number,
        score: impl Fn(&str) -> Option<Entry>,
        values: &mut BTreeMap<(usize, usize), String>,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let title = &column.title;
        let stated = self.maximum(column)?;
        if stated.is_none() {
            warnings.push(format!(
                "`{title}` states no maximum, so its grades are out of {ours}"
            ));
        }
        let theirs = stated.filter(|theirs| *theirs > 0.0 && ours.0 > 0.0 && *theirs != ours.0);
        if let Some(theirs) = theirs {
            warnings.push(format!(
                "`{title}` is out of {theirs}, so its grades are scaled from {ours}"
            ));
        }
        let cells = self.people.iter().map(|person| (person.row, column.index));
        let written = column
            .maximum
            .into_iter()
            .chain(cells)
            .map(|(row, at)| self.sheet.rows[row].cell(at));
        let mark = written
            .filter(|cell| number(cell).is_some())
            .find_map(|cell| cell.rmatches(['.', ',']).next());
        let (mut replaced, mut kept) = (Vec::new(), Vec::new());
        for person in &self.people {
            let old = self.sheet.rows[person.row].cell(column.index);
            let score = match score(&person.id)
                .filter(|_| !KEPT_MARKS.contains(&simplify_name(old).as_str()))
            {
                Some(Entry::Score(score)) => score,
                Some(Entry::NothingHandedIn) if number(old).is_some_and(|grade| grade > 0.0) => {
                    kept.push(format!("{} ({old})", person.name));
                    continue;
                }
                Some(Entry::NothingHandedIn) => Number(0.0),
                None => continue,
            };
            let new = Number::points(theirs.map_or(score.0, |theirs| score.0 / ours.0 * theirs)).0;
            if number(old) != Some(new) {
                replaced
                    .extend((!old.is_empty()).then(|| format!("{} ({old} → {new})", person.name)));
                values.insert(
                    (person.row, column.index),
                    format!("{new:.2}").replace('.', mark.unwrap_or(".")),
                );
            }
        }
        if !replaced.is_empty() {
            warnings.push(format!(
                "replaced {} in `{title}`: {}",
                count(replaced.len(), "earlier grade"),
                list(&replaced, 5)
            ));
        }
        if !kept.is_empty() {
            warnings.push(format!(
                "`{title}` keeps the grades that it has for those who handed in nothing: {}",
                list(kept, 5)
            ));
        }
        Ok(())
    }
}
