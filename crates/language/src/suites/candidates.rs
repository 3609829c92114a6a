//! Lays one build of a suite over a submission.

use std::rc::Rc;

use judge_model::fault::{BuildError, Fault, UnclearProgram};
use judge_model::judgement::{CompileError, CompileFailure};
use judge_model::repair::{LeftOutReason, Repair};
use judge_model::submission::{SourceFile, Submission, extension, folder, shared_folder, stem};

use super::framework::MainOwner;
use super::suite_code::is_compiled_apart;
use super::test_files::{apply_edits, matches};
use crate::overlay::{
    Placement, TeachersCode, add_teachers_files, give_way_to_driver, leave_out, package_of_tests,
    placements,
};
use crate::syntax::code_only;
use crate::{
    Candidate, CandidateSearch, LanguageFamily, SuiteBuild, SuiteCode, is_unit_test,
    notebook_as_python, without_copy_number,
};

impl SuiteCode {
    /// At least one candidate, with the likeliest first.
    pub fn candidates<'a>(
        &'a self,
        search: &CandidateSearch<'_, '_>,
        build: &SuiteBuild,
        submission: &Submission,
    ) -> Result<Vec<Candidate<'a>>, BuildError> {
        let mut work = search.files_asked_for(submission)?;
        let base = search.languages.named(&self.framework.language)?;
        if self.language.family == LanguageFamily::Python {
            add_code_of_notebooks(&mut work, build).map_err(Fault::from)?;
        }
        self.check_language(search, &work, submission)?;
        let mut included = search
            .included
            .of_language(base)?
            .unwrap_or_default()
            .to_vec();
        included.retain(|file| {
            !is_compiled_apart(&self.framework, base, file)
                && build.files.iter().all(|own| own.path != file.path)
        });
        self.leave_out_reserved(&mut work);

        // A driver for the problem's cases is not run here, so what it imports does not count.
        let mut wanting = build.files.clone();
        wanting.retain(|file| !self.framework.is_own_file(&file.path));
        wanting.extend(
            included
                .iter()
                .map(|file| SourceFile::new(&file.path, &b""[..])),
        );
        wanting.extend(
            self.library_paths
                .iter()
                .map(|path| SourceFile::new(path, &b""[..])),
        );
        let mut candidates = Vec::new();
        for placement in placements(search.languages, &self.language, &work, &wanting) {
            let mut candidate = self.candidate(placement, build, &included);
            candidate.encoding = search.rules.encoding;
            candidates.push(candidate);
        }
        candidates[0].check_is_readable().map_err(Fault::from)?;
        Ok(candidates)
    }

    /// Work with no source in the suite's language does not compile. No source at all may be our failure to see one.
    fn check_language(
        &self,
        search: &CandidateSearch<'_, '_>,
        work: &Submission,
        handed_in: &Submission,
    ) -> Result<(), BuildError> {
        if handed_in.files.is_empty()
            || work
                .all_files()
                .any(|file| self.language.accepts(&file.path))
        {
            return Ok(());
        }
        let Some(language) = work
            .files
            .iter()
            .find_map(|file| search.languages.of_file(&file.path))
        else {
            return Err(search.why_none(handed_in));
        };
        let cause = CompileFailure::LanguageNotAllowed {
            language: language.title.as_str().into(),
            allowed: [search
                .languages
                .named(&self.framework.language)?
                .title
                .clone()]
            .into(),
        };
        Err(BuildError::Source(CompileError {
            cause,
            messages: String::new(),
        }))
    }

    fn leave_out_reserved(&self, work: &mut Submission) {
        // Those in the folders of other problems are not worth a word.
        let own_folder = shared_folder(work.files.iter().map(|file| file.path.as_str())).to_owned();
        work.beside.retain(|file| {
            file.path.starts_with(&own_folder) || !self.is_reserved(file, &own_folder)
        });
        leave_out(work, LeftOutReason::BelongsToSuite, |file| {
            self.is_reserved(file, &own_folder)
        });
    }

    fn is_reserved(&self, file: &SourceFile, own_folder: &str) -> bool {
        // The work is yet to be moved out of its own folder, so that may be called `py` or `mock`. A folder stays in
        // the path, since `calc/__init__.py` is not at the top.
        let path = match file.path.strip_prefix(own_folder) {
            Some(inside) if !own_folder.is_empty() => format!("work/{inside}"),
            _ => file.path.clone(),
        };
        if matches(&self.framework.reserved, &path) {
            return true;
        }
        self.framework.reserved_code.is_some()
            && self.language.accepts(&file.path)
            && matches(
                &self.framework.reserved_code,
                &code_only(self.language.family, &file.text()),
            )
    }

    fn candidate(
        &self,
        placement: Placement,
        build: &SuiteBuild,
        included: &[SourceFile],
    ) -> Candidate<'_> {
        let Placement {
            mut work,
            anchor,
            standing,
        } = placement;
        // A path may be reserved only at the top, where it has now come to lie.
        leave_out(&mut work, LeftOutReason::BelongsToSuite, |file| {
            matches(&self.framework.reserved, &file.path)
        });
        let mut build = build.clone();
        if let (LanguageFamily::Go, Some(anchor)) = (self.language.family, &anchor) {
            build.move_tests_to(folder(&anchor.path));
        }
        let mut included = included.to_vec();
        let others = work
            .files
            .iter_mut()
            .chain(&mut work.beside)
            .chain(&mut included);
        self.settle_main(others, &mut build.files);

        let main = build
            .files
            .iter()
            .find(|file| build.tests.first() == Some(&file.path));
        let main = main.expect("a build has a test file").clone();
        let teachers = [build.files, included].concat();
        add_teachers_files(&mut work, &self.language, &teachers);
        Candidate {
            language: &self.language,
            standing,
            work: Rc::new(work),
            main,
            class: None,
            teachers: TeachersCode {
                paths: teachers.into_iter().map(|file| file.path).collect(),
                tests: build.tests,
                anchor,
            },
            encoding: None,
        }
    }

    /// In C and C++, leaves one `main` that counts: the driver's or the suite's.
    fn settle_main<'f>(
        &self,
        others: impl Iterator<Item = &'f mut SourceFile>,
        suite_files: &mut [SourceFile],
    ) {
        if self.language.family != LanguageFamily::C {
            return;
        }
        let is_ordinary = |file: &SourceFile| {
            self.language.accepts(&file.path) && !self.framework.is_own_file(&file.path)
        };
        let drivers: Vec<&SourceFile> = suite_files
            .iter()
            .filter(|file| is_ordinary(file))
            .collect();
        for file in others.filter(|file| is_ordinary(file)) {
            apply_edits(&self.framework.edits, file);
            give_way_to_driver(&self.language, file, &drivers);
        }
        if self.framework.main == MainOwner::Ours {
            for file in suite_files.iter_mut().filter(|file| is_ordinary(file)) {
                give_way_to_driver(&self.language, file, &[]);
            }
        }
    }

    /// A compiler reads a header only where a source includes it, and the tests may be the only ones that do.
    fn includes_of_own_headers(&self, candidate: &Candidate<'_>) -> String {
        let own = || {
            candidate
                .work
                .files
                .iter()
                .filter(|file| !candidate.teachers.has(file))
        };
        if self.language.family != LanguageFamily::C
            || own().any(|file| self.language.owns(&file.path))
        {
            return String::new();
        }
        let used = own().filter(|file| {
            self.language.accepts(&file.path) && candidate.main.mentions(file.name())
        });
        used.map(|file| format!("#include \"{}\"\n", file.name()))
            .collect()
    }

    /// The same work with none of the build's files, so that a compiler can say nothing of them. It is `None` if the
    /// work cannot do without them, as when it includes a header of theirs.
    pub fn without_tests<'a>(
        &self,
        candidate: &Candidate<'a>,
        build: &SuiteBuild,
    ) -> Option<Candidate<'a>> {
        let (name, text) = self.framework.empty_test.first_key_value()?;
        let test = &candidate.main;
        let mut text = text.replace("{package}", &package_of_tests(test));
        text.insert_str(0, &self.includes_of_own_headers(candidate));
        let empty = SourceFile::new(format!("{}{name}", folder(&test.path)), text.as_bytes());

        let mut work = Submission::clone(&candidate.work);
        let is_suites = |file: &mut SourceFile| {
            candidate.teachers.has(file) && build.files.iter().any(|own| own.name() == file.name())
        };
        let hidden: Vec<SourceFile> = work.files.extract_if(.., is_suites).collect();
        let is_needed = |file: &SourceFile| {
            let name = if self.language.family == LanguageFamily::Java {
                stem(&file.path)
            } else {
                file.name()
            };
            work.all_files().any(|own| own.mentions(name))
        };
        if hidden.iter().any(is_needed) {
            return None;
        }
        let mut teachers = candidate.teachers.clone();
        teachers.paths.push(empty.path.clone());
        teachers.tests = vec![empty.path.clone()];
        work.files.push(empty.clone());
        Some(Candidate {
            work: Rc::new(work),
            main: empty,
            teachers,
            ..candidate.clone()
        })
    }
}

/// Tests can import a notebook as they would a module of its name. One beside Python files counts only if they do.
fn add_code_of_notebooks(work: &mut Submission, build: &SuiteBuild) -> Result<(), UnclearProgram> {
    let has_python = work
        .files
        .iter()
        .any(|file| extension(&file.path) == "py" && !is_unit_test(file));
    let mut modules = Vec::new();
    for notebook in work
        .all_files()
        .filter(|file| extension(&file.path) == "ipynb")
    {
        let name = without_copy_number(&notebook.path);
        let is_imported = build.files.iter().any(|test| test.mentions(stem(&name)));
        let has_module = work
            .all_files()
            .any(|file| file.name() == format!("{}.py", stem(&name)));
        if !has_module && (is_imported || !has_python) {
            modules.push((notebook.path.clone(), notebook_as_python(notebook)?));
        }
    }
    for (file, module) in modules {
        work.repairs.push(Repair::TakenFor {
            file,
            wanted: module.path.clone(),
        });
        work.files.push(module);
    }
    Ok(())
}

impl SuiteBuild {
    /// Moves all that lies in the folder of the tests.
    fn move_tests_to(&mut self, new_folder: &str) {
        let old_folder = folder(&self.tests[0]).to_owned();
        let paths = self.files.iter_mut().map(|file| &mut file.path);
        for path in paths.chain(&mut self.tests) {
            if let Some(inside) = path.strip_prefix(&old_folder) {
                *path = format!("{new_folder}{inside}");
            }
        }
    }
}
