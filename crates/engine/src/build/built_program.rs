//! A program that has been through its build, and the command that starts it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use judge_language::{BuildSources, Placeholders};
use judge_model::fault::Fault;
use judge_model::judgement::CompileError;
use judge_model::limits::Allowance;
use judge_model::units::Size;
use judge_sandbox::{OwnFiles, RunLimits, RunRequest, SharedFolder};

use super::builds::BuildFolder;
use super::{InstalledToolchain, working_copy};
use crate::cache::HeldFolder;
use crate::run::Supervisors;

/// However large a runtime's allowance, the program's heap is at least the memory divided by this.
const SMALLEST_HEAP_PART: u64 = 16;

pub struct BuiltProgram {
    pub(crate) toolchain: Rc<InstalledToolchain>,
    pub(crate) sources: BuildSources,
    pub(crate) folder: Rc<BuildFolder>,
    /// What was prepared for its runtime.
    prepared: Option<Rc<HeldFolder>>,
    /// The command and the environment are the same on every test, and cost much of a short run to work out.
    last_request: RefCell<Option<Rc<RunRequest>>>,
}

impl BuiltProgram {
    pub(super) fn new(
        toolchain: Rc<InstalledToolchain>,
        sources: BuildSources,
        folder: Rc<BuildFolder>,
        prepared: Option<Rc<HeldFolder>>,
    ) -> Self {
        Self {
            toolchain,
            sources,
            folder,
            prepared,
            last_request: RefCell::default(),
        }
    }

    /// What its language gets on top of a problem's limits.
    pub fn allowance(&self) -> Allowance {
        self.toolchain.language.allowance()
    }

    /// What the compiler said, with the author's own file names.
    pub(crate) fn compiler_messages(&self) -> String {
        self.sources.restore_file_name(&self.folder.report.messages)
    }

    /// The compile error, if the build failed. The `Builder` never hands out such a program.
    pub(crate) fn compile_error(&self) -> Option<CompileError> {
        Some(CompileError {
            cause: self.folder.report.failure.clone()?,
            messages: self.compiler_messages(),
        })
    }

    /// Fails if any of its files has been removed from the cache, so that its last run says nothing about it.
    pub(crate) fn check_still_whole(&self) -> Result<(), Fault> {
        if let Some(prepared) = &self.prepared {
            prepared.check_still_whole()?;
        }
        self.folder.check_still_whole()
    }

    /// Its folder, as a run gets it.
    pub(crate) fn share(&self) -> SharedFolder {
        SharedFolder::read_only("program", &self.folder.path)
    }

    /// The sandbox request for a run without arguments or further files. It is reused while the limits stay the same.
    pub(crate) fn request(&self, limits: RunLimits, supervisors: &Supervisors) -> Rc<RunRequest> {
        if let Some(request) = &*self.last_request.borrow()
            && request.limits == limits
        {
            return request.clone();
        }
        let request = Rc::new(self.new_request(limits, supervisors));
        self.last_request.replace(Some(request.clone()));
        request
    }

    fn new_request(&self, limits: RunLimits, supervisors: &Supervisors) -> RunRequest {
        let folder_inside = supervisors.path_inside(&self.share());
        let mut placeholders = self.placeholders(&folder_inside, Size(limits.memory_bytes));
        // A supervisor keeps the first shares mounted for as long as they stay the same, so the prepared one leads.
        let mut shares = Vec::new();
        if let Some(prepared) = &self.prepared {
            let share = SharedFolder::read_only("prepared", &prepared.path());
            placeholders.set("prepared", supervisors.path_inside(&share).display());
            shares.push(share);
        }
        shares.push(self.share());
        let mut own_files = OwnFiles::default();
        if let Some(start) = self.sources.working_folder() {
            own_files =
                working_copy::own_files(&self.sources, start, &self.folder.path, &folder_inside);
        }
        let toolchain = &self.toolchain;
        RunRequest {
            command: toolchain.command(&toolchain.recipe.run.0, &placeholders),
            env: toolchain.run_environment(&placeholders),
            toolchain: toolchain.exposed.clone(),
            shares,
            cwd: None,
            links: Vec::new(),
            own_files,
            stop_when_input_awaited: false,
            limits,
            laps: None,
        }
    }

    /// A script is run from its copy if it has one, so that it can write beside itself.
    fn main_path(&self, folder_inside: &Path) -> PathBuf {
        let is_script = self.toolchain.language.family.is_interpreted();
        if is_script && let Some(start) = self.sources.working_folder() {
            return Path::new(".").join(&self.sources.main[start.len()..]);
        }
        folder_inside.join(&self.sources.main)
    }

    fn placeholders(&self, folder_inside: &Path, memory: Size) -> Placeholders {
        let mut compiled = Vec::new();
        for path in &self.sources.compiled {
            compiled.push(folder_inside.join(path).display().to_string());
        }
        let without_allowance = memory.0.saturating_sub(self.allowance().extra_memory.0);
        let heap = Size(without_allowance.max(memory.0 / SMALLEST_HEAP_PART));
        let mut placeholders = self.toolchain.placeholders(folder_inside, &self.sources);
        placeholders.set("main", self.main_path(folder_inside).display());
        placeholders.set_list("sources", compiled);
        placeholders.set_memory(memory, heap);
        placeholders
    }
}
