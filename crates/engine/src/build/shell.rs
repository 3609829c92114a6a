//! Runs a teacher's shell line in the sandbox, in a folder that it may change, with toolchains on its `PATH`.

use std::collections::BTreeMap;
use std::fs::File;
use std::future::pending;
use std::os::fd::AsFd;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use judge_language::USUAL_COMPILE_TIME;
use judge_language::{Language, LanguageFamily, Placeholders};
use judge_model::digest::Digest;
use judge_model::error::{FileContext, Result};
use judge_model::fault::Fault;
use judge_model::judgement::{CompileError, CompileFailure};
use judge_model::submission::SourceFile;
use judge_model::text::shell_words;
use judge_model::units::Size;
use judge_sandbox::{Ending, OwnFiles, RunLimits, RunRequest, SharedFolder, Stdout};
use tempfile::TempDir;

use super::InstalledToolchain;
use super::compiler::{failure_for_stop, limits, may_have_failed_through_sandbox, write_file};
use super::compiler_messages::CompilerMessages;
use super::installed_toolchain::{FIXED_VARIABLES, SYSTEM_PATH};
use crate::VERSION;
use crate::run::{CaseSetup, FinishedRun, Runner, shorten_report};

const C_COMPILERS: [&str; 6] = ["gcc", "cc", "clang", "g++", "c++", "clang++"];
const SHELL: &str = "/bin/sh";
/// A shell exits with this plus the number of the signal that ended its last command.
const SIGNAL_BASE: i32 = 128;
/// SIGILL, SIGABRT, SIGBUS, SIGFPE and SIGSEGV.
const CRASH_SIGNALS: [i32; 5] = [4, 6, 7, 8, 11];
/// Each thread of a compiler that the line starts reserves this much.
const LARGEST_STACK: Size = Size::mib(256);

pub struct Shell {
    runner: Rc<Runner>,
    toolchains: Vec<Rc<InstalledToolchain>>,
    /// Holds a link to each toolchain's programs, so that one toolchain's folder cannot hide another's.
    links: TempDir,
}

impl Shell {
    pub fn new(runner: Rc<Runner>, toolchains: Vec<Rc<InstalledToolchain>>) -> Result<Self> {
        let links = runner.workspace.new_folder()?;
        let programs: BTreeMap<&str, &String> = toolchains
            .iter()
            .flat_map(|one| named_programs(one))
            .collect();
        for (name, program) in programs {
            symlink(program, links.path().join(name)).writing(links.path())?;
        }
        let mut recipes = toolchains.iter().map(|one| &one.recipe);
        if let Some(recipe) = recipes.find(|recipe| !recipe.shell_flags.is_empty()) {
            wrap_compilers(links.path(), &recipe.shell_flags)?;
        }
        Ok(Self {
            runner,
            toolchains,
            links,
        })
    }

    /// Covers the toolchains, but not the system's own tools.
    pub fn key(&self) -> Digest {
        let toolchains = Vec::from_iter(self.toolchains.iter().map(|toolchain| toolchain.key));
        Digest::of(&(VERSION, self.runner.supervisors.level(), toolchains))
    }

    pub fn finds(&self, program: &str) -> bool {
        let mut folders = self.program_folders().chain([self.links.path()]);
        folders.any(|folder| folder.join(program).exists())
    }

    /// Runs a line under a compiler's limits. Returns why it failed, if it did.
    pub async fn set_up(&self, line: &str, folder: &Path) -> Result<Option<CompileError>, Fault> {
        let supervisors = &self.runner.supervisors;
        let request = self.request(
            line,
            folder,
            limits(USUAL_COMPILE_TIME.0),
            InstalledToolchain::compile_environment,
        );
        let stdin = self.runner.empty_input()?;
        let _turn = supervisors.turn().await;
        let run = || supervisors.run(&request, stdin.as_fd(), Stdout::WithStderr, pending());
        let mut outcome = run().await?;
        if may_have_failed_through_sandbox(&outcome) {
            outcome = run().await?;
        }
        let messages = CompilerMessages::new(&outcome.stderr, &self.path_inside(folder));
        let cause = match (outcome.stop, outcome.ending) {
            (Some(stop), _) => failure_for_stop(stop, &outcome, USUAL_COMPILE_TIME.0, &messages)?,
            (None, Ending::Exited(0)) => return Ok(None),
            (None, Ending::Exited(code)) => CompileFailure::SetupFailed { code },
            (None, Ending::Signaled(signal)) => CompileFailure::SetupFailed {
                code: SIGNAL_BASE + signal,
            },
        };
        let messages = messages.shortened();
        Ok(Some(CompileError { cause, messages }))
    }

    /// Runs a line as a program, and returns its output too. Call this during a turn.
    pub async fn run(
        &self,
        line: &ShellLine<'_>,
        stdin: &File,
    ) -> Result<(FinishedRun, File), Fault> {
        let text = line.with_arguments();
        let mut request = self.request(
            &text,
            line.folder,
            line.limits,
            InstalledToolchain::run_environment,
        );
        request.command.extend_from_slice(line.args);
        request.limits.stack_bytes = line.limits.stack_bytes.min(LARGEST_STACK.0);
        line.case.apply_to(&mut request);
        let (mut outcome, output) = self.runner.run_request(&request, &line.case, stdin).await?;
        if let Ending::Exited(code) = outcome.ending
            && CRASH_SIGNALS.contains(&(code - SIGNAL_BASE))
        {
            outcome.ending = Ending::Signaled(code - SIGNAL_BASE);
        }
        let our_folder = format!("{}/", self.path_inside(line.folder).display());
        let stderr = shorten_report(outcome.stderr.text().replace(&our_folder, ""), line.files);
        let languages: Vec<&Language> = self.toolchains.iter().map(|one| &one.language).collect();
        let run = FinishedRun::of(
            outcome,
            stderr,
            line.limits.patience,
            line.file_space,
            &languages,
        )?;
        Ok((run, output))
    }

    fn request(
        &self,
        line: &str,
        folder: &Path,
        limits: RunLimits,
        variables_of: VariablesOf,
    ) -> RunRequest {
        let links = SharedFolder::read_only("bin", self.links.path());
        let links_inside = self.runner.supervisors.path_inside(&links);
        let folders = [links_inside.as_path()]
            .into_iter()
            .chain(self.program_folders());
        let search_path =
            Vec::from_iter(folders.map(|folder| folder.display().to_string())).join(":");
        let mut env = self.variables(Size(limits.memory_bytes), variables_of);
        env.insert("PATH".to_owned(), search_path);
        let mut exposed =
            Vec::from_iter(self.toolchains.iter().flat_map(|one| one.exposed.clone()));
        exposed.sort();
        exposed.dedup();
        RunRequest {
            command: [SHELL, "-c", line, "sh"].map(String::from).to_vec(),
            env: env.into_iter().collect(),
            toolchain: exposed,
            shares: vec![links, share(folder)],
            cwd: Some(self.path_inside(folder)),
            links: Vec::new(),
            own_files: OwnFiles::default(),
            stop_when_input_awaited: false,
            laps: None,
            limits,
        }
    }

    fn variables(&self, memory: Size, variables_of: VariablesOf) -> BTreeMap<String, String> {
        let mut env = BTreeMap::from(
            FIXED_VARIABLES.map(|(name, value)| (name.to_owned(), value.to_owned())),
        );
        for toolchain in &self.toolchains {
            let mut placeholders = toolchain.found.placeholders();
            placeholders.set_memory(memory, memory);
            env.extend(variables_of(toolchain, &placeholders));
        }
        // The interpreter is started by its real path, which knows nothing of a virtual environment.
        if let Some(packages) = env.remove("JUDGE_SITE_PACKAGES")
            && !packages.is_empty()
        {
            env.insert("PYTHONPATH".to_owned(), packages);
        }
        env
    }

    /// The folders of the toolchains' programs, for their neighbours such as `cargo`, and then the system's.
    fn program_folders(&self) -> impl Iterator<Item = &Path> {
        let programs = self
            .toolchains
            .iter()
            .flat_map(|one| one.found.programs.values());
        let system = SYSTEM_PATH.map(Path::new);
        let own = programs.filter_map(|program| Path::new(program).parent());
        own.filter(move |folder| !system.contains(folder))
            .chain(system)
    }

    fn path_inside(&self, folder: &Path) -> PathBuf {
        self.runner.supervisors.path_inside(&share(folder))
    }
}

/// `run_environment` or `compile_environment`.
type VariablesOf = fn(&InstalledToolchain, &Placeholders) -> Vec<(String, String)>;

/// One run of a case's `run` line.
pub struct ShellLine<'a> {
    pub text: &'a str,
    pub args: &'a [String],
    pub folder: &'a Path,
    /// Those that the folder started with.
    pub files: &'a [SourceFile],
    pub limits: RunLimits,
    /// How much it may write, beyond what the folder holds.
    pub file_space: Size,
    pub case: CaseSetup,
}

impl ShellLine<'_> {
    /// Arguments go at the end, unless the line says where.
    fn with_arguments(&self) -> String {
        let places = ["$@", "$*", "$1", "${@", "${1"];
        if self.args.is_empty() || places.iter().any(|place| self.text.contains(place)) {
            return self.text.to_owned();
        }
        format!("{} \"$@\"", self.text)
    }
}

/// Puts a script in place of each C and C++ compiler, which adds these flags.
fn wrap_compilers(links: &Path, flags: &[String]) -> Result<()> {
    for name in C_COMPILERS {
        let path = links.join(name);
        let mut program = name.to_owned();
        if let Ok(linked) = path.read_link() {
            program = linked.display().to_string();
            std::fs::remove_file(&path).writing(&path)?;
        }
        // The script's own folder is the first on `PATH`.
        let script = format!(
            "#!/bin/sh\nPATH=${{PATH#*:}} exec {} \"$@\" {}\n",
            shell_words(&[program]),
            shell_words(flags)
        );
        write_file(&path, script.as_bytes())?;
    }
    Ok(())
}

fn share(folder: &Path) -> SharedFolder {
    SharedFolder::writable("project", folder)
}

/// Each program by its usual name. `python` is what most machines call Python 3.
fn named_programs(toolchain: &InstalledToolchain) -> Vec<(&str, &String)> {
    let mut named = Vec::new();
    for (names, program) in &toolchain.found.programs {
        let name = names.split('|').next().unwrap_or(names);
        if !name.contains('/') {
            named.push((name, program));
        }
        if name == "python3" && toolchain.language.family == LanguageFamily::Python {
            named.push(("python", program));
        }
    }
    named
}
