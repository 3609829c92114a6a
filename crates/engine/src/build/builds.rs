//! Follows a build plan, once for each distinct set of sources.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use judge_language::BuildPlan;
use judge_model::digest::Digest;
use judge_model::error::{FileContext, Result};
use judge_model::fault::Fault;

use super::compiler::{
    CompileStep, Compiler, CompilerReport, make_executable, write_file, write_recipe_files,
};
use super::preparations::Preparations;
use super::{BuiltProgram, InstalledToolchain};
use crate::cache::{CacheKind, CachedFolder, HeldFolder, StagedFolder};
use crate::memo::Memo;
use crate::{Cache, EngineOptions};

pub struct Builds {
    pub compiler: Rc<Compiler>,
    preparations: Rc<Preparations>,
    folders: Memo<(Digest, CacheKind), Rc<BuildFolder>>,
    cache: Rc<Cache>,
    use_cache: bool,
}

/// The sources of one build and what the compiler made of them, whether or not it succeeded.
pub struct BuildFolder {
    pub key: Digest,
    pub path: PathBuf,
    pub report: CompilerReport,
    files: BuildFiles,
}

/// Keeps a build's files in place.
enum BuildFiles {
    Cached(HeldFolder),
    Uncached { _folder: StagedFolder },
}

impl BuildFolder {
    fn cached(key: Digest, folder: CachedFolder<CompilerReport>) -> Self {
        Self {
            key,
            path: folder.files.path(),
            report: folder.note,
            files: BuildFiles::Cached(folder.files),
        }
    }

    pub fn check_still_whole(&self) -> Result<(), Fault> {
        match &self.files {
            BuildFiles::Cached(folder) => folder.check_still_whole(),
            BuildFiles::Uncached { .. } => Ok(()),
        }
    }
}

/// Covers everything that can change the build.
pub fn build_key(toolchain: &InstalledToolchain, plan: &BuildPlan<'_>) -> Digest {
    let commands = plan.compile_commands(&toolchain.recipe);
    Digest::of(&(toolchain.key, commands, plan.sources.digest()))
}

impl Builds {
    pub fn new(
        compiler: Rc<Compiler>,
        preparations: Rc<Preparations>,
        cache: Rc<Cache>,
        options: EngineOptions,
    ) -> Self {
        Self {
            compiler,
            preparations,
            folders: Memo::default(),
            cache,
            use_cache: options.use_cache,
        }
    }

    /// Builds the plan, or reuses an earlier build of it. A compile error is not an `Err` here: it is in the
    /// program's report, and `Builder` decides whose fault it is.
    pub async fn build(
        &self,
        toolchain: &Rc<InstalledToolchain>,
        plan: BuildPlan<'_>,
    ) -> Result<BuiltProgram, Fault> {
        let key = build_key(toolchain, &plan);
        let compile_future = self.find_or_compile(key, toolchain, &plan);
        let memo_key = (key, self.cache.kind());
        let folder = self.folders.get(memo_key, compile_future).await?;
        let is_cached_failure = self.use_cache && folder.report.failure.is_some();
        if is_cached_failure || !self.is_final(&folder.report, toolchain) {
            // The next job with these sources looks in the cache, or compiles them again.
            self.folders.forget(&memo_key);
        }
        let mut prepared = None;
        if folder.report.failure.is_none() {
            let preparation = toolchain.recipe.prepare_run.as_ref();
            prepared = self
                .preparations
                .folder_for(toolchain, preparation, &plan.sources.files)
                .await?;
        }
        Ok(BuiltProgram::new(
            toolchain.clone(),
            plan.sources,
            folder,
            prepared,
        ))
    }

    /// What the compiler said of a build that succeeded earlier. Its files are not checked, so it is not for running.
    pub fn cached_warnings(&self, key: Digest) -> Option<String> {
        let report: CompilerReport = self.cache.folder_note(key)?;
        if report.failure.is_some() {
            return None;
        }
        Some(report.messages)
    }

    /// Lets go of a program's folder unless another job is using it. With the cache turned off, that deletes it,
    /// since a large class's builds would fill the disk.
    pub fn discard(&self, program: BuiltProgram) {
        let folder = program.folder;
        // We hold one reference and the memo holds another. Any more belong to other jobs.
        let is_used_elsewhere = Rc::strong_count(&folder) > 2;
        if !is_used_elsewhere {
            self.folders.forget(&(folder.key, self.cache.kind()));
        }
        if let Some(unused) = Rc::into_inner(folder)
            && !self.use_cache
        {
            // Dropping it deletes its files, which takes a while.
            tokio::task::spawn_blocking(|| drop(unused));
        }
    }

    /// Lets go of a program that has failed a test. Unless its toolchain is known to work, the build may be to blame, so
    /// it leaves the cache too.
    pub fn discard_after_failure(&self, program: BuiltProgram) {
        let key = program.folder.key;
        let is_trusted = program.toolchain.is_known_to_work(&self.cache);
        self.discard(program);
        if !is_trusted {
            self.cache.remove_folder(key);
        }
    }

    /// Whether a build's report may be kept and reused. A failure may be kept only after the toolchain has
    /// passed its self-test, so that mending the toolchain mends the verdict.
    fn is_final(&self, report: &CompilerReport, toolchain: &InstalledToolchain) -> bool {
        report.failure.is_none() || toolchain.is_known_to_work(&self.cache)
    }

    async fn find_or_compile(
        &self,
        key: Digest,
        toolchain: &InstalledToolchain,
        plan: &BuildPlan<'_>,
    ) -> Result<Rc<BuildFolder>, Fault> {
        // With caching off, `self.cache` is a temporary one that holds no builds.
        if let Some(cached) = self.cache.folder(key) {
            if self.is_final(&cached.note, toolchain) {
                return Ok(Rc::new(BuildFolder::cached(key, cached)));
            }
            drop(cached);
            self.cache.remove_folder(key);
        }
        let (staged, report) = Box::pin(self.compile(toolchain, plan)).await?;
        let folder = if self.use_cache && self.is_final(&report, toolchain) {
            BuildFolder::cached(key, staged.keep(key, report)?)
        } else {
            BuildFolder {
                key,
                path: staged.path(),
                report,
                files: BuildFiles::Uncached { _folder: staged },
            }
        };
        Ok(Rc::new(folder))
    }

    async fn compile(
        &self,
        toolchain: &InstalledToolchain,
        plan: &BuildPlan<'_>,
    ) -> Result<(StagedFolder, CompilerReport), Fault> {
        let preparation = toolchain.recipe.prepare_compile.as_ref();
        let prepared = self
            .preparations
            .folder_for(toolchain, preparation, &plan.sources.files)
            .await?;
        let staged = self.cache.stage_folder()?;
        write_sources(&staged.path(), toolchain, plan)?;
        let prepared_path = prepared.as_deref().map(HeldFolder::path);
        let mut report = Ok(CompilerReport::default());
        for command in plan.compile_commands(&toolchain.recipe) {
            let step = CompileStep {
                toolchain,
                command: &command,
                sources: &plan.sources,
                folder: &staged.path(),
                prepared: prepared_path.as_deref(),
                cpu_limit: toolchain.recipe.compile_time.0,
            };
            report = self.compiler.run(&step).await;
            if !matches!(report, Ok(CompilerReport { failure: None, .. })) {
                break;
            }
        }
        if let Some(prepared) = &prepared {
            prepared.check_still_whole()?;
        }
        if !matches!(report, Ok(CompilerReport { failure: None, .. })) {
            staged.check_still_holds(plan.sources.files.iter().map(|file| file.path.as_str()))?;
        }
        Ok((staged, report?))
    }
}

/// Writes the plan's and the recipe's files into `folder`. With no compile command, the sources become executable.
fn write_sources(
    folder: &Path,
    toolchain: &InstalledToolchain,
    plan: &BuildPlan<'_>,
) -> Result<()> {
    let is_run_as_it_is = toolchain.recipe.compile.0.is_empty();
    for file in &plan.sources.files {
        let path = folder.join(&file.path);
        if file.is_folder() {
            fs::create_dir_all(&path).writing(&path)?;
            continue;
        }
        write_file(&path, &file.bytes)?;
        if is_run_as_it_is {
            make_executable(&path)?;
        }
    }
    write_recipe_files(folder, &toolchain.recipe.files)
}
