//! Makes a grading use the very bytes that it has hashed, so that an edit halfway cannot poison the cache.
//!
//! Small files are copied, and the grading goes on with the copies. Copying large ones would cost time and fill the
//! temporary folder, so they are watched instead: a run counts only if they were as hashed from its start to its end.

mod watched_path;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::{fs, io};

use judge_language::read_files;
use judge_model::digest::Digest;
use judge_model::error::{FileContext, Result};
use judge_model::fault::Fault;
use judge_model::job::FileHashes;
use judge_model::problem::{Problem, Test, TestFileMode, TestKind};
use judge_model::units::Size;

use self::watched_path::{PathState, WatchedPath};
use crate::offload::offload_if_large;
use crate::{TestFile, Workspace};

const LARGEST_COPY: Size = Size::mib(1);
/// For all of a command's problems together.
const ROOM_FOR_COPIES: Size = Size::mib(32);
/// Of the temporary folder's free space, the copies take no more than one part in this many.
const FREE_SPACE_PART: u64 = 10;
const BLOCK_BYTES: u64 = 4096;

pub struct Snapshots {
    workspace: Rc<Workspace>,
    used_bytes: Cell<u64>,
    watched: RefCell<HashMap<PathBuf, Rc<WatchedPath>>>,
}

/// A problem whose paths lead to files that are as `hashes` says.
pub struct ProblemSnapshot {
    pub problem: Arc<Problem>,
    pub hashes: Arc<FileHashes>,
}

/// The states in which a test's watched files were when a run began.
pub(crate) struct TestFileStates(Vec<(Rc<WatchedPath>, PathState)>);

impl Snapshots {
    pub(crate) fn new(workspace: Rc<Workspace>) -> Self {
        Self {
            workspace,
            used_bytes: Cell::new(0),
            watched: RefCell::default(),
        }
    }

    pub async fn take(&self, problem: &Problem) -> Result<ProblemSnapshot> {
        let folder = self.workspace.new_folder()?.keep();
        let mode = problem.test_file_mode;
        let mut problem = problem.clone();
        let mut hashes = FileHashes::new();
        for path in data_paths(&problem) {
            hashes.insert(path.to_owned(), self.watch(path).await?);
        }
        let tests = problem.tests.iter_mut();
        for test in tests.filter(|test| test.kind == TestKind::Case && test.case.is_none()) {
            let paths = [Some(&mut test.input), test.answer.as_mut()];
            for path in paths.into_iter().flatten() {
                let copy = folder.join(hashes.len().to_string());
                let hash = self.copy_or_watch(path, copy, mode).await?;
                hashes.insert(path.clone(), hash);
            }
            if let Some(files) = &test.files {
                hashes.insert(files.clone(), self.watch(files).await?);
            }
        }
        // Included files are hashed with each build. A copy only gives the whole class the same ones.
        for (language, included) in &mut problem.included {
            let copy = folder.join("include").join(language);
            if copy_included_files(included, &copy).is_ok() {
                *included = copy;
            }
        }
        Ok(ProblemSnapshot {
            problem: Arc::new(problem),
            hashes: Arc::new(hashes),
        })
    }

    /// Returns the file's hash. If the file is copied, `path` becomes `copy`.
    async fn copy_or_watch(
        &self,
        path: &mut PathBuf,
        copy: PathBuf,
        mode: TestFileMode,
    ) -> Result<Digest> {
        // A file that cannot be used stays where it is, so that the error names it.
        let size = TestFile::open(path, mode).and_then(|file| file.stored_bytes().reading(path));
        if let Ok(size) = size
            && self.reserve_room(size)
        {
            let (from, to) = (path.clone(), copy.clone());
            if let Ok(hash) = offload_if_large(size, move || copy_and_hash(&from, &to)).await {
                *path = copy;
                return Ok(hash);
            }
        }
        self.watch(path).await
    }

    fn reserve_room(&self, size: u64) -> bool {
        let Ok(disk) = rustix::fs::statvfs(self.workspace.path()) else {
            return false;
        };
        let spare_bytes = disk.f_bavail.saturating_mul(disk.f_frsize) / FREE_SPACE_PART;
        let used = self.used_bytes.get() + size.next_multiple_of(BLOCK_BYTES);
        if size > LARGEST_COPY.0 || used > ROOM_FOR_COPIES.0.min(spare_bytes) {
            return false;
        }
        self.used_bytes.set(used);
        true
    }

    /// Returns the hash that the file or folder had when it was first watched.
    async fn watch(&self, path: &Path) -> Result<Digest> {
        if let Some(known) = self.watched.borrow().get(path) {
            return Ok(known.hash);
        }
        let new = Rc::new(WatchedPath::new(path).await?);
        let mut watched = self.watched.borrow_mut();
        Ok(watched.entry(path.to_owned()).or_insert(new).hash)
    }

    /// Call this before a run. It fails unless the test's watched files hold what was hashed.
    pub(crate) async fn confirm(
        &self,
        problem: &Problem,
        test: &Test,
    ) -> Result<TestFileStates, Fault> {
        let mut paths = test.input_and_answer();
        paths.extend(test.files.as_deref());
        paths.extend(test.data_paths());
        paths.extend(problem.data_files.iter().map(|file| file.path.as_path()));
        let mut states = Vec::new();
        for path in paths {
            let watched = self.watched.borrow().get(path).cloned();
            if let Some(watched) = watched {
                let state = Box::pin(watched.confirm()).await?;
                states.push((watched, state));
            }
        }
        Ok(TestFileStates(states))
    }
}

impl TestFileStates {
    /// Fails if a file has been touched since, even if it has also been restored.
    pub fn check_unchanged(&self) -> Result<(), Fault> {
        for (watched, state) in &self.0 {
            watched.check_is_in(state)?;
        }
        Ok(())
    }
}

fn data_paths(problem: &Problem) -> impl Iterator<Item = &Path> {
    let for_every_test = problem.data_files.iter().map(|file| file.path.as_path());
    for_every_test.chain(problem.tests.iter().flat_map(Test::data_paths))
}

fn copy_and_hash(from: &Path, to: &Path) -> io::Result<Digest> {
    let bytes = fs::read(from)?;
    fs::write(to, &bytes)?;
    Ok(Digest::of_bytes(&bytes))
}

fn copy_included_files(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to).writing(to)?;
    for file in read_files(from)? {
        let path = to.join(&file.path);
        fs::create_dir_all(path.parent().unwrap_or(to)).writing(to)?;
        fs::write(path, &file.bytes).writing(to)?;
    }
    Ok(())
}
