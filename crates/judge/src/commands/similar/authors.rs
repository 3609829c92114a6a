//! Reads a class, or what it is compared against, into each author's work on each problem.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use judge_course::class::{ProblemMatcher, Spool, Student, read_class};
use judge_course::is_archive;
use judge_language::{Languages, read_files};
use judge_model::error::Result;
use judge_model::job::HashedFile;
use judge_model::names::name_of;
use judge_model::similarity::{ComparedWork, WorkOrigin};
use judge_model::text::list;

use crate::session::Session;

const MOST_LISTED: usize = 5;

/// A student or a team.
pub struct Author {
    /// It has no files.
    person: ComparedWork,
    by_problem: BTreeMap<String, Vec<HashedFile>>,
    /// The sources that are part of no work on a problem.
    unmatched: Vec<HashedFile>,
}

pub struct AuthorReader<'a> {
    pub session: &'a Session,
    pub languages: &'a Languages,
    pub matcher: ProblemMatcher<'a>,
    pub spool: &'a Spool,
}

impl AuthorReader<'_> {
    pub fn read_class(&self, path: &Path) -> Result<Vec<Author>> {
        let limits = self.session.course.settings.archives;
        let class = read_class(path, None, self.languages, limits, self.spool)?;
        for warning in &class.warnings {
            self.session.events.warning(warning);
        }
        self.warn_of_unread_work(path, &class.students);

        let mut authors: Vec<Author> = Vec::new();
        let mut places_of_uploads = HashMap::new();
        for student in &class.students {
            let person = ComparedWork::of_student(&student.id, &student.name, &student.lasting_ids);
            let place = match student.upload {
                Some(upload) => *places_of_uploads.entry(upload).or_insert(authors.len()),
                None => authors.len(),
            };
            match authors.get_mut(place) {
                Some(team) => team.person.add_team_member(person),
                None => authors.push(self.sort_files(student, person)?),
            }
        }
        Ok(authors)
    }

    /// `path` is laid out as a class is, or is one source.
    pub fn read_against(&self, path: &Path) -> Result<Vec<Author>> {
        let mut authors = if path.is_file() && !is_archive(path) {
            vec![self.read_lone_file(path)?]
        } else {
            self.read_class(path)?
        };
        for author in &mut authors {
            author.person.origin = WorkOrigin::Against(path.display().to_string());
        }
        Ok(authors)
    }

    fn read_lone_file(&self, path: &Path) -> Result<Author> {
        let mut student = Student::default();
        for file in read_files(path)? {
            student.files.sources.push(self.spool.store(&file)?);
        }
        let name = name_of(path);
        self.sort_files(&student, ComparedWork::of_student(&name, &name, &[]))
    }

    fn sort_files(&self, student: &Student, person: ComparedWork) -> Result<Author> {
        let files = student.files.load(self.spool)?;
        let matched = self.matcher.sort(student.as_owner(), &files, &[]);
        let mut unmatched = student.files.sources.clone();
        let mut by_problem = BTreeMap::new();
        for (problem, work) in &matched.work {
            let stored: Result<Vec<HashedFile>> = work
                .files
                .iter()
                .map(|file| self.spool.store(file))
                .collect();
            let stored = stored?;
            unmatched.retain(|file| stored.iter().all(|own| own.hash != file.hash));
            unmatched.retain(|file| work.beside.iter().all(|own| own.path != file.path));
            by_problem.insert(problem.clone(), stored);
        }
        // A helper or a second copy that no program needs is no work of its own.
        if !matched.work.is_empty() && matched.unmatched.is_empty() {
            unmatched.clear();
        }
        Ok(Author {
            person,
            by_problem,
            unmatched,
        })
    }

    fn warn_of_unread_work(&self, path: &Path, students: &[Student]) {
        let mut unread: Vec<&Student> = students.iter().collect();
        unread.retain(|student| student.files.sources.is_empty());
        if !unread.is_empty() {
            let names = list(unread.iter().map(|student| &student.name), MOST_LISTED);
            let warning = format!("{}: no source could be read for {names}", path.display());
            self.session.events.warning(warning);
        }
    }
}

impl Author {
    /// The class's own come first. Of an author who has no work on the problem, the unmatched files may be that.
    pub fn works_on(authors: &[Self], problem: &str) -> Vec<ComparedWork> {
        let mut works = Vec::new();
        for author in authors {
            if let Some(files) = author.by_problem.get(problem) {
                works.push(author.work_of(files));
                continue;
            }
            let mut work = author.work_of(&author.unmatched);
            if work.origin == WorkOrigin::Class {
                work.origin = WorkOrigin::Unmatched;
            }
            works.push(work);
        }
        works.sort_by_key(|work| work.origin != WorkOrigin::Class);
        works
    }

    /// Without a course, that is all work.
    pub fn unmatched_works(authors: &[Self]) -> Vec<ComparedWork> {
        authors
            .iter()
            .map(|author| author.work_of(&author.unmatched))
            .collect()
    }

    pub fn has_unmatched_sources(&self) -> bool {
        !self.unmatched.is_empty()
    }

    fn work_of(&self, files: &[HashedFile]) -> ComparedWork {
        ComparedWork {
            files: files.to_vec(),
            ..self.person.clone()
        }
    }
}
