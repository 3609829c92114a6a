//! A suite's files, sorted into the builds that run them.

use std::collections::BTreeSet;
use std::sync::Arc;

use judge_model::digest::Digest;
use judge_model::fault::Fault;
use judge_model::names::natural_order;
use judge_model::submission::{SourceFile, Submission, extension, folder, hashes};
use judge_model::suite::SuiteFiles;

use super::framework::BuildGrouping;
use super::groups::{GroupFile, groups_of};
use super::libraries::Libraries;
use super::suite_language::SuiteLanguage;
use super::test_files::{apply_edits, matches, prepare_test, tests_among};
use crate::overlay::{folders_climbed, module_name, rust_crate_name};
use crate::syntax::words;
use crate::{Framework, Frameworks, IncludedFiles, Language, LanguageFamily, Languages};

/// Tests whose paths climb above their group's folder are put this far down.
const TESTS_FOLDER: &str = "tests/";

pub struct SuiteCode {
    pub framework: Arc<Framework>,
    pub language: Language,
    /// The samples come first.
    pub builds: Vec<SuiteBuild>,
    /// Covers the suite's files and its libraries.
    pub hash: Digest,
    pub(super) library_paths: Vec<String>,
}

/// Test files of one group that are built and run together. It has no file of any hidden group but its own.
#[derive(Clone, Default)]
pub struct SuiteBuild {
    pub group: String,
    /// How the names of its tests begin. The framework's id follows.
    pub name_start: String,
    /// The paths of the files that hold tests.
    pub tests: Vec<String>,
    pub files: Vec<SourceFile>,
    /// For each of `files`, its path under `suite/`.
    pub origins: Vec<String>,
}

impl SuiteCode {
    /// `files` are by their paths under `suite/`.
    pub fn new(
        languages: &Languages,
        settings: &SuiteFiles,
        mut files: Vec<SourceFile>,
        mut libraries: Vec<SourceFile>,
        included: &IncludedFiles,
    ) -> Result<Self, Fault> {
        let framework = Frameworks::built_in().named(&settings.framework)?;
        let base = languages.named(&framework.language)?;
        let hash = Digest::of(&(hashes(&files), hashes(&libraries)));
        files.sort_by(|left, right| natural_order(&left.path, &right.path));
        files.retain(|file| !matches(&framework.ignored, &file.path));

        // A copy of the framework is no secret, and a jar is no test.
        let is_library = |file: &&SourceFile| {
            framework.is_own_file(&file.path) || extension(&file.path) == "jar"
        };
        let included = included.of_language(base)?.unwrap_or_default();
        let loose = files.iter().chain(included).filter(is_library);
        libraries.extend(loose.map(|file| SourceFile::new(file.name(), file.bytes.clone())));
        files.retain(|file| !is_compiled_apart(framework, base, file));

        let maker = SuiteLanguage {
            framework,
            base,
            libraries: &Libraries::new(base, &libraries),
            disabled_tests: settings.disabled_tests,
        };
        let mut sources: Vec<&SourceFile> = files.iter().collect();
        sources.retain(|file| base.accepts(&file.path) && !framework.is_own_file(&file.path));
        let mut code = Self {
            framework: framework.clone(),
            language: maker.for_tests(&sources)?,
            builds: Vec::new(),
            hash,
            library_paths: libraries.iter().map(|file| file.path.clone()).collect(),
        };
        for (group, group_files) in groups_of(framework, base, &files) {
            code.add_builds(&group, group_files, settings);
        }
        Ok(code)
    }

    fn add_builds(&mut self, group: &str, mut files: Vec<GroupFile>, settings: &SuiteFiles) {
        self.make_room_above(&mut files);
        let all: Vec<&SourceFile> = files.iter().map(|own| &own.file).collect();
        let tests = tests_among(&self.framework, &self.language, &all);
        let tests: Vec<String> = tests.iter().map(|file| file.path.clone()).collect();
        for GroupFile { file, .. } in &mut files {
            if self.language.accepts(&file.path) && !self.framework.is_own_file(&file.path) {
                apply_edits(&self.framework.edits, file);
            }
            if tests.contains(&file.path) {
                prepare_test(&self.framework, settings.disabled_tests, file);
            }
        }
        let mut names: Vec<&str> = tests.iter().map(|path| self.build_name(path)).collect();
        names.sort_by(|left, right| natural_order(left, right));
        names.dedup();
        for name in &names {
            let mut build = SuiteBuild {
                group: group.to_owned(),
                name_start: format!("{group}/"),
                ..SuiteBuild::default()
            };
            if names.len() > 1 && !name.is_empty() {
                build.name_start += &format!("{}::", name.trim_end_matches('/'));
            }
            for GroupFile { file, origin } in &files {
                if tests.contains(&file.path) && self.build_name(&file.path) != *name {
                    continue;
                }
                build
                    .tests
                    .extend(tests.iter().filter(|path| **path == file.path).cloned());
                build.files.push(file.clone());
                build.origins.push(origin.clone());
            }
            self.builds.push(build);
        }
    }

    /// The same for the test files that are built together.
    fn build_name<'a>(&self, test: &'a str) -> &'a str {
        match self.framework.builds {
            BuildGrouping::Together => "",
            BuildGrouping::EachFile => test,
            BuildGrouping::EachFolder => folder(test),
        }
    }

    /// A test that uses `../src/calc.js` was written in a folder beside `src`, so it is put in one. Its data is then
    /// found both beside it and from the top.
    fn make_room_above(&self, files: &mut Vec<GroupFile>) {
        if matches!(
            self.language.family,
            LanguageFamily::Java | LanguageFamily::Go
        ) {
            return;
        }
        let is_source = |file: &SourceFile| self.language.accepts(&file.path);
        let sources = files
            .iter()
            .map(|own| &own.file)
            .filter(|file| is_source(file) && !self.framework.is_own_file(&file.path));
        let levels = sources
            .map(|file| folders_climbed(&self.language, file))
            .max();
        let Some(levels @ 1..) = levels else {
            return;
        };
        let mut data = files.clone();
        data.retain(|own| !is_source(&own.file));
        for own in files.iter_mut() {
            own.file.path.insert_str(0, &TESTS_FOLDER.repeat(levels));
        }
        files.extend(data);
    }

    /// What the build's tests call the student's crate or module, in Rust and Go.
    pub fn library_name(&self, build: &SuiteBuild) -> Option<String> {
        let test = build
            .files
            .iter()
            .find(|file| build.tests.contains(&file.path))?;
        match self.language.family {
            LanguageFamily::Rust => rust_crate_name(test),
            LanguageFamily::Go => Some(module_name(test)),
            _ => None,
        }
    }

    /// The words that the tests share with a solution, such as the names of its functions.
    pub fn names_shared_with(&self, solution: &Submission) -> Vec<String> {
        let mut files: Vec<&SourceFile> =
            self.builds.iter().flat_map(|build| &build.files).collect();
        files.retain(|file| {
            self.language.accepts(&file.path) && !self.framework.is_own_file(&file.path)
        });
        shared_words(files, solution)
    }
}

pub(super) fn shared_words(tests: Vec<&SourceFile>, solution: &Submission) -> Vec<String> {
    let words_of = |file: &SourceFile| -> Vec<String> {
        words(&file.text())
            .chain(words(&file.path))
            .map(String::from)
            .collect()
    };
    let own: BTreeSet<String> = solution.all_files().flat_map(words_of).collect();
    let used: BTreeSet<String> = tests.into_iter().flat_map(words_of).collect();
    // A number may be a test's input.
    let names = own
        .intersection(&used)
        .filter(|word| !word.starts_with(char::is_numeric));
    names.cloned().collect()
}

/// Whether it goes among the libraries alone. A framework's header stays too, since tests may include it by its path.
pub(super) fn is_compiled_apart(
    framework: &Framework,
    language: &Language,
    file: &SourceFile,
) -> bool {
    extension(&file.path) == "jar"
        || (framework.is_own_file(&file.path) && language.owns(&file.path))
}
