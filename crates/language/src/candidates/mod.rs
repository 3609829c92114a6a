//! Finds the programs that a submission's files could make, each with its language and its start.

mod asked_for;
mod detection;
mod ranking;
mod secondary;

use std::rc::Rc;

use judge_model::encoding::is_utf16_without_mark;
use judge_model::fault::{BuildError, CandidateScore, Fault, UnclearProgram};
use judge_model::hand_in::{HandInRules, SourceEncoding};
use judge_model::judgement::{CompileError, CompileFailure};
use judge_model::repair::Repair;
use judge_model::submission::{Entry, SourceFile, Submission};

use self::asked_for::names_class;
pub(crate) use self::asked_for::names_file;
pub use self::asked_for::{check_globs, keep_files_asked_for, without_copy_number};

use self::detection::{LanguageChoice, can_be_executed, detect_language};
pub use self::ranking::USUAL_MAIN_NAMES;
use self::ranking::{Ranking, Start};
use self::secondary::settle_secondary_files;
use crate::notebook::NotebookCode;
use crate::overlay::TeachersCode;
use crate::{
    EntryPoints, FileUses, IncludedFiles, Language, LanguageFamily, Languages, is_unit_test,
};

/// One program among a submission's files.
#[derive(Clone)]
pub struct Candidate<'a> {
    pub language: &'a Language,
    pub standing: Standing,
    /// With the teacher's rules applied, and the included files laid over it.
    pub(crate) work: Rc<Submission>,
    pub(crate) main: SourceFile,
    /// Set if the main file has several classes that could start.
    pub(crate) class: Option<String>,
    pub(crate) teachers: TeachersCode,
    pub(crate) encoding: Option<SourceEncoding>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// It counts, unless another beats it.
    Likeliest,
    /// One of several of which none is the likeliest.
    Equal,
    /// Another way to start the likeliest program, such as a file that imports it.
    SameProgram,
    Rival,
}

pub struct CandidateSearch<'a, 'p> {
    pub languages: &'a Languages,
    pub rules: &'p HandInRules,
    pub included: &'p IncludedFiles,
}

impl<'a> Candidate<'a> {
    /// The one program of somebody to whom no rules apply, such as a problem's author.
    pub fn only_one_in(
        languages: &'a Languages,
        submission: &Submission,
    ) -> Result<Self, BuildError> {
        let search = CandidateSearch {
            languages,
            rules: &HandInRules::default(),
            included: &IncludedFiles::default(),
        };
        let mut candidate = search.likeliest_in(submission)?;
        // A problem's own script is run by the shell that it names.
        let is_shell = candidate.language.family == LanguageFamily::Bash;
        if is_shell && submission.language.is_none() && can_be_executed(&candidate.main) {
            candidate.language = languages.named("executable")?;
        }
        Ok(candidate)
    }

    /// As a list of several programs names it.
    pub fn unscored(&self) -> CandidateScore {
        let anchor = self.teachers.anchor.as_ref();
        CandidateScore {
            path: anchor
                .map_or(&self.main.path, |anchor| &anchor.handed_in_as)
                .clone(),
            class: self.class.clone(),
            score: None,
        }
    }

    /// Fails if a source is UTF-16 without a byte order mark. A compiler would reject such a file, which would score
    /// zero for the way that it was saved. The same goes for a damaged notebook.
    pub(crate) fn check_is_readable(&self) -> Result<(), UnclearProgram> {
        if self.language.is_notebook() && self.language.owns(&self.main.path) {
            NotebookCode::read(&self.main)?;
        }
        for file in self.work.all_files() {
            let is_part =
                self.language.accepts(&file.path) && !self.work.entry.is_rival(&file.path);
            let is_used = file.path == self.main.path || is_part;
            if is_used && is_utf16_without_mark(&file.bytes) {
                let path = file.path.clone();
                return Err(UnclearProgram::Utf16WithoutMark { path });
            }
        }
        Ok(())
    }
}

impl<'a> CandidateSearch<'a, '_> {
    /// At least one candidate, with the likeliest first.
    pub fn all_in(&self, submission: &Submission) -> Result<Vec<Candidate<'a>>, BuildError> {
        let work = self.files_asked_for(submission)?;
        let mut found = self.find(work.clone())?;
        if found.is_empty() {
            found.extend(self.only_headers(work));
        }
        if found.is_empty() {
            return Err(self.why_none(submission));
        }
        let mut candidates: Vec<Candidate<'a>> = Vec::new();
        for candidate in self.with_included_files(found)? {
            // An included file may have replaced the main files of several.
            let is_known = candidates
                .iter()
                .any(|known| known.unscored() == candidate.unscored());
            if !is_known {
                candidates.push(candidate);
            }
        }
        if let [only] = &mut candidates[..] {
            only.standing = Standing::Likeliest;
        }
        candidates[0].check_is_readable().map_err(Fault::from)?;
        Ok(candidates)
    }

    pub(crate) fn files_asked_for(
        &self,
        submission: &Submission,
    ) -> Result<Submission, BuildError> {
        Ok(keep_files_asked_for(
            self.languages,
            submission,
            self.rules,
        )?)
    }

    /// Work that the teacher's driver can use may have no source but a header.
    fn only_headers(&self, work: Submission) -> Option<Candidate<'a>> {
        let mut languages = self.included.languages(self.languages);
        languages.retain(|language| {
            self.included
                .has_driver(self.languages, language, self.rules)
        });
        languages.into_iter().find_map(|language| {
            let is_header =
                |file: &&SourceFile| language.accepts(&file.path) && !language.owns(&file.path);
            Some(Candidate {
                language,
                standing: Standing::Likeliest,
                main: work.files.iter().find(is_header)?.clone(),
                work: Rc::new(work.clone()),
                class: None,
                teachers: TeachersCode::default(),
                encoding: self.rules.encoding,
            })
        })
    }

    /// A program in a language that the teacher's code does not cover is passed over if another is covered.
    fn with_included_files(
        &self,
        mut found: Vec<Candidate<'a>>,
    ) -> Result<Vec<Candidate<'a>>, Fault> {
        let check = |candidate: &Candidate<'_>| {
            self.included
                .check_covers(self.languages, candidate.language, self.rules)
        };
        if found.iter().all(|candidate| check(candidate).is_err()) {
            check(&found[0])?;
        }
        found.retain(|candidate| check(candidate).is_ok());
        let mut candidates = Vec::new();
        let mut driven_languages = Vec::new();
        for candidate in found {
            let name = &candidate.language.name;
            if driven_languages.contains(&name) {
                continue;
            }
            if self
                .included
                .has_driver(self.languages, candidate.language, self.rules)
            {
                driven_languages.push(name);
            }
            candidates.extend(
                self.included
                    .lay_over(self.languages, self.rules, candidate)?,
            );
        }
        Ok(candidates)
    }

    /// For where no tests can decide between several programs.
    pub fn likeliest_in(&self, submission: &Submission) -> Result<Candidate<'a>, BuildError> {
        let mut candidates = self.all_in(submission)?;
        if candidates[0].standing == Standing::Likeliest {
            return Ok(candidates.swap_remove(0));
        }
        candidates.retain(|candidate| candidate.standing == Standing::Equal);
        let several = UnclearProgram::SeveralPrograms {
            programs: candidates.iter().map(Candidate::unscored).collect(),
        };
        Err(Fault::from(several).into())
    }

    fn find(&self, mut work: Submission) -> Result<Vec<Candidate<'a>>, BuildError> {
        let choice = LanguageChoice::new(self.languages, &work, self.rules)?;
        settle_secondary_files(self.languages, &mut work, self.rules, &choice);
        let files = work.clone();
        let uses = FileUses::among(self.languages, self.languages.sources_of(&files));
        let ranking = Ranking::new(&uses, files.entry.likely_names());
        let mut starts = self.stated_starts(&files, &ranking, &choice);
        if starts.is_empty() {
            let missing = self
                .rules
                .entry
                .clone()
                .map(|entry| Repair::MissingEntry { entry });
            work.repairs.extend(missing);
            starts = unstated_starts(&files, &uses, &ranking, &choice);
        }
        let work = Rc::new(work);
        let mut candidates = Vec::new();
        for Start {
            file,
            class,
            standing,
        } in starts
        {
            candidates.extend(
                choice
                    .of_program(file, &files, &uses)
                    .map(|language| Candidate {
                        language,
                        standing,
                        work: work.clone(),
                        main: file.clone(),
                        class,
                        teachers: TeachersCode::default(),
                        encoding: self.rules.encoding,
                    }),
            );
        }
        Ok(candidates)
    }

    /// Where the user, or else the problem's `entry`, says that the program starts.
    fn stated_starts<'f>(
        &self,
        work: &'f Submission,
        ranking: &Ranking<'_, 'f>,
        choice: &LanguageChoice<'a>,
    ) -> Vec<Start<'f>> {
        let entry = self.rules.entry.as_deref();
        let secondary = self.languages.secondary_among(&work.files);
        let is_source = |file: &SourceFile| {
            self.languages.is_source(&file.path) || secondary.iter().any(|own| own.owns(&file.path))
        };
        let mut starts = Vec::new();
        for file in work.all_files().filter(|file| choice.allows(file)) {
            let is_stated = match &work.entry {
                Entry::Stated(path) if *path != file.path => continue,
                Entry::Stated(_) => true,
                Entry::Unstated { .. } if !is_source(file) => continue,
                Entry::Unstated { .. } => entry.is_some_and(|entry| names_file(entry, file)),
            };
            let mut classes = ranking.main_classes(file);
            let has_several = classes.len() > 1;
            classes.retain(|class| entry.is_some_and(|entry| names_class(entry, &class.full_name)));
            if let Some(named) = classes.pop() {
                starts.push(Start {
                    file,
                    class: has_several.then_some(named.full_name),
                    standing: Standing::Likeliest,
                });
            } else if is_stated {
                starts.extend(ranking.starts_in(file, Standing::Likeliest));
            }
        }
        let is_likeliest = |start: &Start<'_>| start.standing == Standing::Likeliest;
        if starts.iter().filter(|start| is_likeliest(start)).count() > 1 {
            for start in starts.iter_mut().filter(|start| is_likeliest(start)) {
                start.standing = Standing::Equal;
            }
        }
        starts
    }

    pub(crate) fn why_none(&self, submission: &Submission) -> BuildError {
        let mut known = submission
            .files
            .iter()
            .filter_map(|file| detect_language(self.languages, file));
        let chosen = submission.language.as_ref();
        let chosen = chosen.and_then(|name| self.languages.named(name).ok());
        let Some(language) = chosen.or(known.next()) else {
            return no_program(self.languages, submission);
        };
        let mut allowed = Vec::new();
        for name in &self.rules.languages {
            allowed.extend(self.languages.named(name).map(|own| own.title.clone()));
        }
        let cause = if !allowed.is_empty() && !allowed.contains(&language.title) {
            CompileFailure::LanguageNotAllowed {
                language: language.title.as_str().into(),
                allowed: allowed.into(),
            }
        } else if !self.rules.submit.is_empty() {
            let submit = self.rules.submit.clone();
            CompileFailure::NothingAskedFor { submit }
        } else {
            return no_program(self.languages, submission);
        };
        let messages = String::new();
        BuildError::Source(CompileError { cause, messages })
    }
}

fn no_program(languages: &Languages, submission: &Submission) -> BuildError {
    let mut known_extensions = Vec::new();
    for language in languages.all() {
        known_extensions.extend(language.extensions.first().cloned());
    }
    BuildError::Judge(Fault::UnclearProgram(UnclearProgram::NoProgram {
        submission: submission.name.clone(),
        known_extensions,
    }))
}

fn unstated_starts<'f>(
    work: &'f Submission,
    uses: &FileUses<'f>,
    ranking: &Ranking<'_, 'f>,
    choice: &LanguageChoice<'_>,
) -> Vec<Start<'f>> {
    let mut files: Vec<&SourceFile> = work.files.iter().collect();
    // Scripts say for themselves what runs, so there any file will do.
    if choice
        .chosen
        .is_some_and(|language| language.family == LanguageFamily::Script)
    {
        files.truncate(1);
    }
    let is_lone_file = files.len() == 1;
    files.retain(|file| choice.allows(file) && (is_lone_file || choice.fits_by_name(file)));
    let mut rivals: Vec<&SourceFile> = work.beside.iter().collect();
    rivals.retain(|file| work.entry.is_rival(&file.path) && choice.allows(file));
    if files.is_empty() {
        files.append(&mut rivals);
    }
    let mut found = EntryPoints::default();
    if files.len() > 1 {
        found = EntryPoints::among(uses, &files);
    }
    if found.leads.is_empty() {
        // With no entry point, the compiler's own message says it best.
        found
            .leads
            .extend(files.iter().min_by_key(|file| is_unit_test(file)));
    }
    ranking.rank(&found, &rivals)
}
