//! Markers' points and comments, from the sheets in `marks/<assignment>/`.

mod points;
mod sheet;

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::path::PathBuf;

use judge_model::error::{Error, Result};
use judge_model::marks::{RubricItem, WorkVersion};
use judge_model::names::{simplify_name, suggest};
use judge_model::package::ProblemPackage;
use judge_model::score::Number;

use self::points::PointsFault;
pub use self::points::read_points;
pub(crate) use self::sheet::hash_of_points;
pub use self::sheet::{MarkRow, MarkSheet, read_sheets};
use crate::site_decisions::SiteMark;
use crate::student_index::StudentIndex;

/// What a row is about, spelled as the course and the class spell it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct MarkSubject {
    pub student: String,
    /// Nothing for a comment on all of the student's work.
    pub problem: Option<String>,
    /// Nothing for a comment on no one item.
    pub item: Option<String>,
}

/// All that the sheets say on one subject.
#[derive(Default)]
pub struct GivenMark {
    pub points: Option<GivenPoints>,
    pub comments: Vec<String>,
}

pub struct GivenPoints {
    pub points: Number,
    /// The sources that they are for, by each of their rows that says.
    pub versions: Vec<WorkVersion>,
    pub place: MarkPlace,
}

pub enum MarkPlace {
    /// The first row that gives the points.
    Sheet {
        file: PathBuf,
        line: usize,
    },
    Site,
}

impl Display for MarkPlace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sheet { file, line } => write!(formatter, "{}:{line}", file.display()),
            Self::Site => formatter.write_str("the server's pages"),
        }
    }
}

#[derive(Default)]
pub struct Marks(HashMap<MarkSubject, GivenMark>);

/// The students and the problems that rows may name.
pub struct MarkScope<'a> {
    pub students: &'a StudentIndex<'a>,
    pub packages: &'a [ProblemPackage],
}

impl Marks {
    /// Fails on any filled row that cannot be taken, so that no mark is passed over.
    pub fn new(sheets: &[MarkSheet], scope: &MarkScope<'_>) -> Result<Self> {
        match Self::of_good_rows(sheets, scope) {
            (marks, None) => Ok(marks),
            (_, Some(error)) => Err(error),
        }
    }

    /// Also returns what is wrong with the first row that cannot be taken.
    pub fn of_good_rows(sheets: &[MarkSheet], scope: &MarkScope<'_>) -> (Self, Option<Error>) {
        let mut marks = Self::default();
        let mut first_error = None;
        for sheet in sheets {
            for row in sheet.rows.iter().filter(|row| row.is_filled()) {
                if let Err(error) = marks.add(sheet, row, scope) {
                    first_error.get_or_insert(error);
                }
            }
        }
        (marks, first_error)
    }

    /// The site outranks the sheets, and a warning is returned wherever they differ.
    pub fn add_from_site(
        &mut self,
        marks: &[SiteMark],
        packages: &[ProblemPackage],
    ) -> Vec<String> {
        let mut warnings = Vec::new();
        for new in marks {
            let subject = MarkSubject {
                student: new.student.clone(),
                problem: Some(new.problem.clone()),
                item: new.item.clone(),
            };
            let mark = self.0.entry(subject).or_default();
            if !new.comment.is_empty() && !mark.comments.contains(&new.comment) {
                mark.comments.push(new.comment.clone());
            }
            let (Some(points), Some(item)) = (new.points, &new.item) else {
                continue;
            };
            let subject = format!("{item} of {} on {}", new.student, new.problem);
            let package = packages
                .iter()
                .find(|package| package.problem.id == new.problem);
            let present_item =
                package.and_then(|package| package.rubric.iter().find(|own| own.name == *item));
            if present_item.is_none_or(|item| points > item.max_score) {
                warnings.push(format!("the mark of {points} for {subject} no longer fits the rubric, and is left out; mark it again"));
                continue;
            }
            if let Some(old) = &mark.points
                && old.points != points
            {
                warnings.push(format!(
                    "{}: {subject} has another mark on the server's pages, which counts instead; remove one of the two",
                    old.place
                ));
            }
            mark.points = Some(GivenPoints {
                points,
                versions: vec![new.version.clone()],
                place: MarkPlace::Site,
            });
        }
        warnings
    }

    pub fn about(&self, subject: &MarkSubject) -> Option<&GivenMark> {
        self.0.get(subject)
    }

    pub fn on(
        &self,
        student: &str,
        problem: Option<&str>,
        item: Option<&str>,
    ) -> Option<&GivenMark> {
        self.about(&MarkSubject {
            student: student.to_owned(),
            problem: problem.map(str::to_owned),
            item: item.map(str::to_owned),
        })
    }

    fn add(&mut self, sheet: &MarkSheet, row: &MarkRow, scope: &MarkScope<'_>) -> Result<()> {
        let (subject, item) = scope.subject_of(sheet, row)?;
        let mark = self.0.entry(subject).or_default();
        if !row.comment.is_empty() && !mark.comments.contains(&row.comment) {
            mark.comments.push(row.comment.clone());
        }
        if row.points.is_empty() {
            return Ok(());
        }
        let Some(item) = item else {
            let error = sheet.error(row, "this row has points, but no item");
            return Err(error.help(
                "name an item of the rubric; a problem's whole score is set in overrides.toml",
            ));
        };
        let points = points_of(sheet, row, item)?;
        let given = mark.points.get_or_insert(GivenPoints {
            points,
            versions: Vec::new(),
            place: MarkPlace::Sheet {
                file: sheet.path.clone(),
                line: row.line,
            },
        });
        if given.points != points {
            return Err(sheet
                .error(row, conflict(row, points, given))
                .help("keep one of the two marks"));
        }
        if !row.version.is_empty() {
            given.versions.push(WorkVersion(row.version.to_lowercase()));
        }
        Ok(())
    }
}

fn conflict(row: &MarkRow, points: Number, other: &GivenPoints) -> String {
    format!(
        "{} gets {points} for {} here, and {} at {}",
        row.student, row.item, other.points, other.place
    )
}

fn points_of(sheet: &MarkSheet, row: &MarkRow, item: &RubricItem) -> Result<Number> {
    let (cell, most) = (&row.points, item.max_score);
    let fault = match read_points(cell, most) {
        Ok(points) => return Ok(points),
        Err(PointsFault::NotANumber) => "is not a number of points",
        Err(PointsFault::Negative) => "is below zero",
        Err(PointsFault::OverMaximum) => &format!("is over the maximum of {most}"),
        Err(PointsFault::Ambiguous) => "may have thousands or decimals",
    };
    let message = format!(
        "the mark `{cell}` for {} on {} {fault}",
        row.student, item.name
    );
    let help =
        format!("give a plain number from 0 to {most}, in a cell that is not formatted as a date");
    Err(sheet.error(row, message).help(help))
}

impl<'a> MarkScope<'a> {
    pub fn subject_of(
        &self,
        sheet: &MarkSheet,
        row: &MarkRow,
    ) -> Result<(MarkSubject, Option<&'a RubricItem>)> {
        let student = self.student_of(sheet, row)?;
        let package = self.problem_of(sheet, row)?;
        let mut item = None;
        if let Some(package) = package
            && !row.item.is_empty()
        {
            item =
                Some(item_in(package, &row.item).ok_or_else(|| unknown_item(sheet, row, package))?);
        }
        let subject = MarkSubject {
            student: student.to_owned(),
            problem: package.map(|package| package.problem.id.clone()),
            item: item.map(|item| item.name.clone()),
        };
        Ok((subject, item))
    }

    fn student_of(&self, sheet: &MarkSheet, row: &MarkRow) -> Result<&'a str> {
        if row.student.is_empty() {
            let error = sheet.error(row, "this row names no student");
            return Err(error.help("give the student's id in every row"));
        }
        self.students.find(&row.student).ok_or_else(|| {
            let error = sheet.error(row, format!("`{}` is not in this class", row.student));
            let advice = self.students.advice(&row.student);
            error.help(format!(
                "{advice} (if the student has left, remove their rows)"
            ))
        })
    }

    /// A row may leave its problem out if only one has its item.
    fn problem_of(&self, sheet: &MarkSheet, row: &MarkRow) -> Result<Option<&'a ProblemPackage>> {
        if row.problem.is_empty() && row.item.is_empty() {
            return Ok(None);
        }
        let mut fitting: Vec<&ProblemPackage> = self.packages.iter().collect();
        if row.problem.is_empty() {
            fitting.retain(|package| {
                self.packages.len() == 1 || item_in(package, &row.item).is_some()
            });
        } else if let Some(exact) = self
            .packages
            .iter()
            .find(|package| package.problem.id == row.problem)
        {
            return Ok(Some(exact));
        } else {
            fitting.retain(|package| {
                is_spelling_of(&row.problem, &package.problem.id)
                    || is_spelling_of(&row.problem, &package.problem.title)
            });
        }
        if let [only] = fitting[..] {
            return Ok(Some(only));
        }
        let message = match row.problem.as_str() {
            "" => "this row names no problem".to_owned(),
            problem => format!("the assignment has no problem `{problem}`"),
        };
        let ids = self
            .packages
            .iter()
            .map(|package| package.problem.id.as_str());
        Err(sheet.error(row, message).help(suggest(&row.problem, ids)))
    }
}

fn is_spelling_of(written: &str, name: &str) -> bool {
    simplify_name(written) == simplify_name(name)
}

fn item_in<'a>(package: &'a ProblemPackage, written: &str) -> Option<&'a RubricItem> {
    let mut fitting: Vec<&RubricItem> = package.rubric.iter().collect();
    fitting.retain(|item| is_spelling_of(written, &item.name));
    match fitting[..] {
        [only] => Some(only),
        _ => fitting.into_iter().find(|item| item.name == written),
    }
}

fn unknown_item(sheet: &MarkSheet, row: &MarkRow, package: &ProblemPackage) -> Error {
    let message = format!(
        "the rubric of {} has no item `{}`",
        package.problem.id, row.item
    );
    let names = package.rubric.iter().map(|item| item.name.as_str());
    sheet.error(row, message).help(suggest(&row.item, names))
}
