//! A folder in which students run the sample suite with its own framework, on any system and without the judge.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use judge_engine::read_program;
use judge_language::{Language, LanguageFamily, SuiteBuild, SuiteCode};
use judge_model::error::Result;
use judge_model::names::name_of;
use judge_model::package::ProblemPackage;
use judge_model::problem::Program;
use judge_model::submission::{SourceFile, extension, file_name, folder, stem};
use judge_model::suite::{SAMPLE_GROUP, Suite};
use serde::Deserialize;

use crate::course_engine::{CourseEngine, as_error};
use crate::package_writing::{FileTree, sample_suite_files};

const ROWS: &str = include_str!("../../../assets/export/plain-frameworks.toml");
const FOLDER: &str = "work";

/// A row of `plain-frameworks.toml`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlainFramework {
    needs: String,
    /// The packages that hold it on Debian and Ubuntu.
    pub debian: Vec<String>,
    /// The folder for the suite's libraries.
    libraries: String,
    commands: Vec<String>,
    files: BTreeMap<String, String>,
}

#[derive(Default)]
pub struct WorkFolder {
    /// Of two with the same path, the later counts.
    files: Vec<SourceFile>,
    needs: String,
    commands: Vec<String>,
}

/// What the commands for a suite are made from.
struct CommandParts<'a> {
    code: &'a SuiteCode,
    flags: &'a [String],
    /// The student's sources, and the included ones.
    own: Vec<String>,
    libraries: &'a [SourceFile],
    header_folders: BTreeSet<String>,
}

impl PlainFramework {
    pub fn named(name: &str) -> Option<Self> {
        let mut rows: BTreeMap<String, Self> =
            toml::from_str(ROWS).expect("a test reads every row");
        rows.remove(name)
    }
}

impl WorkFolder {
    /// `public` holds nothing hidden but its suite's folder.
    pub async fn new(engine: &CourseEngine, public: &ProblemPackage) -> Result<Option<Self>> {
        let problem = &public.problem;
        let Some(suite) = &problem.suite else {
            return Ok(None);
        };
        let mut work = Self::default();
        if let Some(starter) = &public.starter {
            work.files = files_in(&starter.path)?;
        }
        if let Some(command) = &suite.files.command {
            for (_, folder) in &problem.included {
                work.files.extend(files_in(folder)?);
            }
            work.files.extend(sample_suite_files(suite)?);
            work.needs = "a POSIX shell, which on Windows comes with Git, and the programs that this line starts".to_owned();
            work.commands.push(command.run.clone());
        } else if let Some(framework) = PlainFramework::named(&suite.files.framework) {
            let set = engine.language_set_for(problem)?;
            let code = set
                .suite_code(problem, &suite.files)
                .await
                .map_err(as_error)?;
            let language = set.languages.named(&code.framework.language)?;
            work.add_suite(public, &code, language, framework)?;
        }
        for file in &problem.data_files {
            work.files.extend(
                files_in(&file.path)?
                    .into_iter()
                    .map(|data| SourceFile::new(&file.name, data.bytes)),
            );
        }
        Ok(Some(work))
    }

    fn add_suite(
        &mut self,
        public: &ProblemPackage,
        code: &SuiteCode,
        language: &Language,
        framework: PlainFramework,
    ) -> Result<()> {
        let own = self.add_included(public, code, language)?;
        let mut libraries = libraries_of(public, code, &framework.libraries)?;
        let builds = Vec::from_iter(
            code.builds
                .iter()
                .filter(|build| build.group == SAMPLE_GROUP),
        );
        self.files
            .extend(builds.iter().flat_map(|build| build.files.clone()));
        libraries.retain(|library| {
            self.files
                .iter()
                .all(|file| file.name() != library.name() || language.family != LanguageFamily::C)
        });
        self.files.extend_from_slice(&libraries);

        let headers = self
            .files
            .iter()
            .filter(|file| language.accepts(&file.path) && extension(&file.path).starts_with('h'));
        let parts = CommandParts {
            code,
            flags: &language.toolchains[0].flags.0,
            own,
            libraries: &libraries,
            header_folders: headers
                .map(|file| folder(&file.path))
                .chain([""])
                .map(|path| format!("-I./{path}"))
                .collect(),
        };
        for build in &builds {
            self.commands.extend(
                framework
                    .commands
                    .iter()
                    .filter_map(|command| parts.fill(command, build)),
            );
        }
        self.commands.dedup();
        let library = builds
            .first()
            .and_then(|build| code.library_name(build))
            .unwrap_or_default();
        if language.family == LanguageFamily::JavaScript && self.files.iter().any(is_es_module) {
            self.add_unless_present("package.json", "{\"type\": \"module\"}\n");
        }
        for (path, text) in &framework.files {
            self.add_unless_present(path, &text.replace("{library}", &library));
        }
        self.needs = framework.needs;
        Ok(())
    }

    /// Returns the paths of the sources that are not the suite's. Without a starter, one is named for the student.
    fn add_included(
        &mut self,
        public: &ProblemPackage,
        code: &SuiteCode,
        language: &Language,
    ) -> Result<Vec<String>> {
        let is_source = |file: &&SourceFile| {
            is_compiled(language, &file.path) && !code.framework.is_own_file(&file.path)
        };
        let mut own: BTreeSet<String> = self
            .files
            .iter()
            .filter(is_source)
            .map(|file| file.path.clone())
            .collect();
        if self.files.is_empty()
            && matches!(language.family, LanguageFamily::C | LanguageFamily::Rust)
        {
            let mut asked_for = public
                .problem
                .hand_in
                .required_files()
                .filter(|name| language.owns(name));
            let path = asked_for
                .next()
                .cloned()
                .unwrap_or(format!("solution.{}", language.extensions[0]));
            self.files
                .push(SourceFile::new(&path, &b"// Write your code here.\n"[..]));
            own.insert(path);
        }
        let included = &public.problem.included;
        let folder_for = |name: &str| included.iter().find(|(own, _)| own == name);
        if let Some((_, folder)) = folder_for(&language.name).or(folder_for("default")) {
            let mut files = files_in(folder)?;
            // A driver for the problem's cases plays no part here.
            files.retain(|file| {
                language.family != LanguageFamily::C || !file.text().contains("int main")
            });
            own.extend(files.iter().filter(is_source).map(|file| file.path.clone()));
            self.files.extend(files);
        }
        let is_suites = |path: &String| {
            code.builds.iter().any(|build| {
                build.group == SAMPLE_GROUP && build.files.iter().any(|file| file.path == *path)
            })
        };
        Ok(own.into_iter().filter(|path| !is_suites(path)).collect())
    }

    fn add_unless_present(&mut self, path: &str, text: &str) {
        if self.files.iter().all(|file| file.name() != file_name(path)) {
            self.files.push(SourceFile::new(path, text.as_bytes()));
        }
    }

    /// Returns its section of the README.
    pub fn add_to(self, tree: &mut FileTree, id: &str) -> String {
        for file in &self.files {
            tree.add_source(format!("{FOLDER}/{}", file.path), file);
        }
        format!(
            "\n## The sample tests of {id}, without the judge\n\nYou need {}.\n\n\
             Write your code in `problems/{id}/{FOLDER}`, beside the tests. In that folder, run:\n\n```sh\n{}\n```\n",
            self.needs,
            self.commands.join("\n")
        )
    }
}

impl CommandParts<'_> {
    /// Nothing if it would have nothing to work on.
    fn fill(&self, command: &str, build: &SuiteBuild) -> Option<String> {
        let library = self.code.library_name(build);
        let mut words = Vec::new();
        for word in command.split(' ') {
            let values = match word {
                "{tests}" => build.tests.clone(),
                "{own}" => self.own.clone(),
                "{objects}" => self
                    .own
                    .iter()
                    .map(|path| format!("{}.o", stem(path)))
                    .collect(),
                "{others}" => self.others(build),
                "{headers}" => self.header_folders.iter().cloned().collect(),
                "{flags}" => self.flags.to_vec(),
                "{root}" => vec![library.as_ref().and(self.root())?.clone()],
                _ if word.contains("{library}") => {
                    Vec::from_iter(library.as_ref().map(|name| word.replace("{library}", name)))
                }
                _ => {
                    words.push(word.to_owned());
                    continue;
                }
            };
            words.extend(values.iter().map(|value| quoted(value)));
        }
        let compiles_nothing = command.ends_with("{own}") && self.own.is_empty();
        (!compiles_nothing).then(|| words.join(" "))
    }

    fn others(&self, build: &SuiteBuild) -> Vec<String> {
        let paths = build
            .files
            .iter()
            .chain(self.libraries)
            .map(|file| file.path.clone());
        paths
            .filter(|path| is_compiled(&self.code.language, path) && !build.tests.contains(path))
            .collect()
    }

    fn root(&self) -> Option<&String> {
        self.own
            .iter()
            .min_by_key(|path| file_name(path) != "lib.rs")
    }
}

fn is_compiled(language: &Language, path: &str) -> bool {
    language.owns(path) || (language.family == LanguageFamily::C && extension(path) == "c")
}

fn is_es_module(file: &SourceFile) -> bool {
    let is_own_script = extension(&file.path) == "js" && !file.path.contains("node_modules/");
    is_own_script && file.text().lines().any(|line| line.starts_with("import "))
}

/// Double quotes mean the same to a POSIX shell and to Windows. PowerShell would split a bare flag at a dot or a comma.
fn quoted(word: &str) -> String {
    let marks = if word.starts_with('-') {
        "-_=+"
    } else {
        "-_./+"
    };
    if word
        .chars()
        .all(|letter| letter.is_alphanumeric() || marks.contains(letter))
    {
        return word.to_owned();
    }
    format!("\"{}\"", word.replace('"', "\\\""))
}

/// The suite's libraries, and the framework's own sources, by their paths in the work folder.
fn libraries_of(public: &ProblemPackage, code: &SuiteCode, top: &str) -> Result<Vec<SourceFile>> {
    let Some(suite) = &public.problem.suite else {
        return Ok(Vec::new());
    };
    let mut libraries = BTreeMap::new();
    for file in library_files(suite)? {
        let path = match extension(&file.path).as_str() {
            "jar" => file.name(),
            _ => file.path.trim_start_matches(top),
        };
        libraries.insert(format!("{top}{path}"), file.bytes.clone());
    }
    let mut loose = sample_suite_files(suite)?;
    for (_, folder) in &public.problem.included {
        loose.extend(files_in(folder)?);
    }
    for file in loose {
        let is_known = libraries.keys().any(|path| file_name(path) == file.name());
        if !is_known && (code.framework.is_own_file(&file.path) || extension(&file.path) == "jar") {
            libraries.insert(format!("{top}{}", file.name()), file.bytes);
        }
    }
    Ok(libraries
        .into_iter()
        .map(|(path, bytes)| SourceFile::new(path, bytes))
        .collect())
}

/// A folder that is a package keeps its name. Any other only holds libraries.
fn library_files(suite: &Suite) -> Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    for path in &suite.files.libraries {
        let is_package = ["__init__.py", "package.json"]
            .iter()
            .any(|name| path.join(name).exists());
        for mut file in files_in(path)? {
            if is_package {
                file.path.insert_str(0, &format!("{}/", name_of(path)));
            }
            files.push(file);
        }
    }
    Ok(files)
}

fn files_in(path: &Path) -> Result<Vec<SourceFile>> {
    Ok(read_program(&Program::at(path.to_owned()))?.files)
}
