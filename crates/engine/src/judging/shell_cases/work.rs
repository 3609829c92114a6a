//! What a shell line starts from: the submission's files with the teacher's laid over them, and their toolchains.

use std::cmp::Reverse;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use judge_language::{
    Language, LanguageFamily, Languages, keep_files_asked_for, read_files, without_copy_number,
};
use judge_model::error::Error;
use judge_model::fault::BuildError;
use judge_model::job::Job;
use judge_model::judgement::{CompileError, CompileFailure, Judgement};
use judge_model::limits::{Allowance, Limits};
use judge_model::packaging::PackagingRepair;
use judge_model::repair::{LeftOutReason, Repair};
use judge_model::submission::{SourceFile, Submission, extension, file_name, shared_folder};

use super::folder::ShellFolder;
use super::makefiles::{hides_makefile, is_built, is_made_program, is_makefile};
use crate::build::InstalledToolchain;
use crate::{Engine, LanguageSet};

/// The included files for every language that has none of its own.
const DEFAULT_INCLUDE: &str = "default";
/// Files of these kinds start programs by name, as the teacher's lines do.
const SCRIPT_EXTENSIONS: [&str; 3] = ["", "sh", "mk"];

pub struct ShellWork {
    /// As it was handed in.
    pub submission: Submission,
    pub files: Vec<SourceFile>,
    /// Of the student's own sources.
    pub source_bytes: u64,
    /// The installed ones that the files or the lines call for. Those of the student's own languages come first.
    pub toolchains: Vec<Rc<InstalledToolchain>>,
    /// The student's, with the likeliest first.
    pub languages: Vec<Language>,
    /// All that the course knows, installed or not.
    pub known_languages: Arc<Languages>,
    /// For tools such as valgrind in the teacher's lines and scripts.
    instruments: Vec<Allowance>,
    own_paths: Vec<String>,
    /// Where the student's object files, libraries and other built files lie in the folder.
    built_paths: Vec<String>,
    repairs: Vec<Repair>,
}

impl ShellWork {
    /// `suite_files` are laid over the work, as the included files are.
    pub async fn gather(
        engine: &Engine,
        set: &LanguageSet,
        job: &Job,
        submission: Submission,
        suite_files: &[SourceFile],
    ) -> Result<Self, BuildError> {
        let asked_for = keep_files_asked_for(&set.languages, &submission, &job.hand_in)?;
        let files: Vec<SourceFile> = asked_for.all_files().cloned().collect();
        let sources = files
            .iter()
            .filter(|file| set.languages.is_source(&file.path));
        let mut work = Self {
            source_bytes: sources.map(|file| file.bytes.len() as u64).sum(),
            languages: languages_among(&set.languages, &files),
            known_languages: Arc::clone(&set.languages),
            built_paths: Vec::new(),
            instruments: Vec::new(),
            own_paths: Vec::new(),
            toolchains: Vec::new(),
            repairs: asked_for.repairs,
            submission,
            files,
        };
        work.check_hand_in_rules(&set.languages, job)?;

        let mut included = work.included_files(job)?;
        included.retain(|file| suite_files.iter().all(|own| own.path != file.path));
        included.extend_from_slice(suite_files);
        let mut scripts = teachers_lines(job);
        scripts.extend(included.iter().filter(|file| is_script(file)).cloned());
        for script in &scripts {
            work.instruments
                .extend(set.languages.allowances_for(&script.text()));
        }
        work.leave_out_made_programs(&included);
        work.lay_out(included, &scripts);
        scripts.extend(work.files.iter().filter(|file| is_script(file)).cloned());
        for language in work.languages_called_for(&set.languages, &scripts) {
            // A missing one matters only once a line fails for want of it.
            work.toolchains
                .extend(engine.builder.toolchains.find(set, language).await);
        }
        Ok(work)
    }

    /// What the student has built is made older than the sources, so that `make` builds it again if it can.
    pub fn write_to(&self, folder: &ShellFolder) -> Result<(), Error> {
        folder.add_sources(&self.files)?;
        for path in &self.built_paths {
            folder.backdate(path)?;
        }
        Ok(())
    }

    pub fn describe_in(&self, judgement: &mut Judgement, job: &Job) {
        judgement.language = self.languages.first().map(|language| language.name.clone());
        judgement.toolchain = self
            .toolchains
            .first()
            .and_then(|toolchain| toolchain.version());
        judgement.repairs.clone_from(&self.repairs);
        judgement.files.available.clone_from(&self.own_paths);
        judgement.limits = self.limits(job);
    }

    /// With the largest allowance that any of the toolchains or instruments gets.
    pub fn limits(&self, job: &Job) -> Limits {
        let mut limits = job.problem.limits;
        let of_toolchains = self
            .toolchains
            .iter()
            .map(|toolchain| toolchain.language.allowance());
        for allowance in of_toolchains.chain(self.instruments.iter().copied()) {
            let own = job.problem.limits_with(allowance);
            limits.time = limits.time.max(own.time);
            limits.memory = limits.memory.max(own.memory);
        }
        job.limits.unwrap_or(limits)
    }

    fn check_hand_in_rules(&self, languages: &Languages, job: &Job) -> Result<(), BuildError> {
        let rules = &job.hand_in;
        let mut allowed = Vec::new();
        for name in &rules.languages {
            allowed.push(languages.named(name)?.title.clone());
        }
        let is_allowed =
            |language: &Language| allowed.is_empty() || allowed.contains(&language.title);
        let cause = match self.languages.first() {
            None if self.files.is_empty() && !rules.submit.is_empty() => {
                CompileFailure::NothingAskedFor {
                    submit: rules.submit.clone(),
                }
            }
            Some(first) if !self.languages.iter().any(is_allowed) => {
                CompileFailure::LanguageNotAllowed {
                    language: first.title.as_str().into(),
                    allowed: allowed.into(),
                }
            }
            _ => return Ok(()),
        };
        let messages = String::new();
        Err(BuildError::Source(CompileError { cause, messages }))
    }

    /// Those for the first of the student's languages that has any, or else those for every language.
    fn included_files(&self, job: &Job) -> Result<Vec<SourceFile>, Error> {
        let included = &job.problem.included;
        let of_language =
            |language: &Language| included.iter().find(|(name, _)| language.is_called(name));
        let default = included
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(DEFAULT_INCLUDE));
        if let Some((_, folder)) = self.languages.iter().find_map(of_language).or(default) {
            return read_files(folder);
        }
        match included.as_slice() {
            [] => Ok(Vec::new()),
            [(_, only)] if self.languages.is_empty() => read_files(only),
            _ if !job.hand_in.languages.is_empty() => Ok(Vec::new()),
            _ => Err(Error::judge("the problem's include/ has no files for the language of this work")
                .help("add some, or list the languages that are allowed under `languages` in problem.toml")),
        }
    }

    /// A rule that lists no sources would take such a program for up to date, however old it is.
    fn leave_out_made_programs(&mut self, included: &[SourceFile]) {
        if self.languages.is_empty() {
            return;
        }
        let mut paths = Vec::new();
        for file in &self.files {
            if is_made_program(file, self.files.iter().chain(included)) {
                paths.push(file.path.clone());
            }
        }
        if !paths.is_empty() {
            self.files.retain(|file| !paths.contains(&file.path));
            let reason = LeftOutReason::NotUsed;
            self.repairs.push(Repair::LeftOut { paths, reason });
        }
    }

    /// Gives the student's files the paths that the teacher's `scripts` or their own expect, and adds the `included` ones.
    fn lay_out(&mut self, included: Vec<SourceFile>, scripts: &[SourceFile]) {
        let is_named = |word: &str| scripts.iter().any(|script| script.mentions(word));
        let top = wrapping_folder(&self.files, &included, is_named);
        let handed_in = std::mem::take(&mut self.files);
        let mut replaced = Vec::new();
        for file in &handed_in {
            let mut path = &file.path;
            let plain_path = without_copy_number(path);
            let is_copy = plain_path != file.path
                && is_wanted_as(file_name(&plain_path), file, scripts, &handed_in);
            let is_taken = handed_in
                .iter()
                .any(|other| without_copy_number(&other.path) == plain_path && other != file);
            if is_copy && !is_taken {
                self.repairs
                    .push(Repair::Packaging(PackagingRepair::Renamed {
                        path: path.clone(),
                        new_path: plain_path.clone(),
                    }));
                path = &plain_path;
            }
            let path = &path[top.len()..];
            let replaces = |own: &SourceFile| own.path == path || hides_makefile(path, &own.path);
            if included.iter().any(replaces) {
                replaced.push(file.path.clone());
            } else if !path.is_empty() {
                self.files.push(SourceFile::new(path, file.bytes.clone()));
                self.own_paths.push(file.path.clone());
                if is_built(file) {
                    self.built_paths.push(path.to_owned());
                }
            }
        }
        if !replaced.is_empty() {
            let (paths, reason) = (replaced, LeftOutReason::Replaced);
            self.repairs.push(Repair::LeftOut { paths, reason });
        }
        self.files.extend(included);
    }

    fn languages_called_for<'a>(
        &self,
        languages: &'a Languages,
        scripts: &[SourceFile],
    ) -> Vec<&'a Language> {
        let is_named = |word: &str| scripts.iter().any(|script| script.mentions(word));
        let mut called_for = Vec::from_iter(languages.all().iter().filter(|language| {
            let mut programs = language
                .toolchains
                .iter()
                .flat_map(|recipe| recipe.program_names());
            let has_files = self.files.iter().any(|file| language.owns(&file.path));
            needs_toolchain(language) && (has_files || programs.any(is_named))
        }));
        called_for.sort_by_key(|language| {
            let position = self
                .languages
                .iter()
                .position(|own| own.name == language.name);
            position.unwrap_or(usize::MAX)
        });
        called_for
    }
}

/// Whether the file is looked for under `plain_name`, and not under its own. The teacher's `scripts` decide first.
fn is_wanted_as(
    plain_name: &str,
    file: &SourceFile,
    scripts: &[SourceFile],
    handed_in: &[SourceFile],
) -> bool {
    let teacher_names = |word: &str| scripts.iter().any(|script| script.mentions(word));
    if teacher_names(file.name()) {
        return false;
    }
    if teacher_names(plain_name) || (is_makefile(plain_name) && teacher_names("make")) {
        return true;
    }
    let student_names = |name: &str| handed_in.iter().any(|own| refers_to(own, name));
    student_names(plain_name) && !student_names(file.name())
}

/// Outside a script, only a name in quotes counts, as in `#include "list.h"`.
fn refers_to(file: &SourceFile, name: &str) -> bool {
    if is_script(file) {
        return file.mentions(name);
    }
    file.mentions(&format!("\"{name}\""))
}

fn needs_toolchain(language: &Language) -> bool {
    !matches!(
        language.family,
        LanguageFamily::Executable | LanguageFamily::Script
    )
}

fn languages_among(languages: &Languages, files: &[SourceFile]) -> Vec<Language> {
    let file_count = |language: &Language| {
        files
            .iter()
            .filter(|file| language.owns(&file.path))
            .count()
    };
    let mut found: Vec<&Language> = languages.all().iter().collect();
    found.retain(|language| needs_toolchain(language) && file_count(language) > 0);
    // Scripts and notes may well outnumber the sources beside them.
    let leading = languages.leading_among(files);
    found.sort_by_key(|language| (!leading.has(language), Reverse(file_count(language))));
    found.into_iter().cloned().collect()
}

/// Those of every case, so that the folder does not depend on which tests are run.
fn teachers_lines(job: &Job) -> Vec<SourceFile> {
    let cases = job
        .problem
        .tests
        .iter()
        .filter_map(|test| test.case.as_ref());
    let of_suite = job.problem.suite_command().map(|command| &command.run);
    let lines = cases.flat_map(|case| case.lines()).chain(of_suite);
    lines
        .map(|line| SourceFile::new("", line.as_bytes()))
        .collect()
}

fn is_script(file: &SourceFile) -> bool {
    SCRIPT_EXTENSIONS.contains(&extension(&file.path).as_str())
}

/// The folders around all of the files, down to the first that the teacher's lines or files have too.
fn wrapping_folder(
    files: &[SourceFile],
    included: &[SourceFile],
    is_named: impl Fn(&str) -> bool,
) -> String {
    let shared = shared_folder(files.iter().map(|file| file.path.as_str()));
    let is_only_wrapping = |part: &&str| {
        let name = part.trim_end_matches('/');
        let is_included = included.iter().any(|file| {
            Path::new(&file.path)
                .parent()
                .is_some_and(|own| own.starts_with(name))
        });
        let is_entered = is_named(&format!("cd {name}")) || is_named(&format!("-C {name}"));
        let leads_to_file = files.iter().any(|file| {
            let below = file.path.split_once(*part).map_or("", |(_, below)| below);
            let next = below.split('/').next().unwrap_or_default();
            is_named(&format!("{part}{next}")) || is_named(&format!("{part}*"))
        });
        !is_included && !is_entered && !leads_to_file
    };
    shared
        .split_inclusive('/')
        .take_while(is_only_wrapping)
        .collect()
}
