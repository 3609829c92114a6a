//! Loads the course again when its files change. A version that cannot be loaded leaves the last good one serving.

use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use judge_course::assignment::MARKS_FOLDER;
use judge_course::overrides::OVERRIDES_FILE;
use judge_course::{Course, SETTINGS_FILE};
use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;
use judge_server::Server;
use tokio::sync::Mutex;

use super::loaded_course::{CourseLoader, LoadedCourse};
use crate::files::{FileStates, file_states};

const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// An editor or `git pull` saves in several steps.
const SETTLING_TIME: Duration = Duration::from_millis(150);
/// Files that never hold still are loaded as they are.
const MOST_SETTLING_ROUNDS: u32 = 20;
const MOST_FILES: usize = 200_000;
/// A new engine finds upgraded compilers, and lets go of all that the old one has remembered.
const RENEWAL_INTERVAL: Duration = Duration::from_secs(3600);
/// The cause may have been a full disk.
const RETRY_INTERVAL: Duration = Duration::from_secs(60);
const SERVED_AS_IT_IS: &str = "the course's files have changed, and are served as they are now";

pub struct CourseWatch<'a> {
    loader: &'a CourseLoader<'a>,
    server: &'a Server,
    state: Mutex<WatchState>,
}

struct WatchState {
    current: Rc<LoadedCourse>,
    files: WatchedFiles,
    /// When the files were last looked at.
    checked_at: Timestamp,
    next_load: Instant,
    error: Option<Error>,
}

/// The files that a course is read from, as they were just before it was.
pub struct WatchedFiles {
    root: PathBuf,
    paths: Vec<PathBuf>,
    states: FileStates,
}

impl WatchedFiles {
    pub async fn of_course(root: &Path) -> Self {
        let paths = paths_of_course(root);
        Self {
            root: root.to_owned(),
            states: states_of(&paths).await,
            paths,
        }
    }

    /// Returns once they hold still again.
    async fn have_changed(&self) -> bool {
        let mut states = states_of(&self.paths).await;
        if states == self.states {
            return false;
        }
        for _ in 0..MOST_SETTLING_ROUNDS {
            tokio::time::sleep(SETTLING_TIME).await;
            let before = std::mem::replace(&mut states, states_of(&self.paths).await);
            if states == before {
                break;
            }
        }
        true
    }
}

async fn states_of(paths: &[PathBuf]) -> FileStates {
    let paths = paths.to_vec();
    let walk = tokio::task::spawn_blocking(move || file_states(&paths, MOST_FILES));
    walk.await.unwrap_or_default()
}

/// As far as the course can be read.
fn paths_of_course(root: &Path) -> Vec<PathBuf> {
    let mut paths = [SETTINGS_FILE, OVERRIDES_FILE, MARKS_FOLDER, "problems"]
        .map(|name| root.join(name))
        .to_vec();
    let Ok(course) = Course::open(root) else {
        return paths;
    };
    let server = &course.settings.server;
    let mut others: Vec<PathBuf> = server
        .tls_certificate
        .iter()
        .chain(&server.tls_key)
        .map(|path| root.join(path))
        .collect();
    for listing in course.discover().unwrap_or_default() {
        if let Ok(package) = course.read(&listing) {
            others.extend(paths_outside_folder(package));
        }
        others.push(listing.dir);
    }
    // An assignment may name a problem by its path.
    for assignment in course.settings.assignments.values() {
        others.extend(
            assignment
                .problems
                .0
                .iter()
                .filter(|name| name.contains('/'))
                .map(PathBuf::from),
        );
    }
    for other in others {
        let other = std::path::absolute(&other).unwrap_or(other);
        if !paths.iter().any(|known| lies_in(&other, known)) {
            paths.push(other);
        }
    }
    paths
}

/// What a problem reads from elsewhere, such as a data file that the whole course shares.
fn paths_outside_folder(mut package: ProblemPackage) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    paths.extend(package.reference.map(|reference| reference.path));
    for (path, _) in package.problem.paths_mut() {
        paths.push(path.clone());
    }
    paths.retain(|path| !lies_in(path, &package.dir));
    paths
}

/// A path with `..` may start with the folder and yet lead out of it.
fn lies_in(path: &Path, folder: &Path) -> bool {
    let Ok(rest) = path.strip_prefix(folder) else {
        return false;
    };
    rest.components().all(|part| part != Component::ParentDir)
}

impl<'a> CourseWatch<'a> {
    pub fn new(
        loader: &'a CourseLoader<'a>,
        server: &'a Server,
        first: LoadedCourse,
        files: WatchedFiles,
    ) -> Self {
        let state = WatchState {
            current: Rc::new(first),
            files,
            checked_at: Timestamp::MIN,
            next_load: Instant::now() + RENEWAL_INTERVAL,
            error: None,
        };
        Self {
            loader,
            server,
            state: Mutex::new(state),
        }
    }

    pub async fn follow_edits(&self) {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            self.load_if_edited(&mut *self.state.lock().await).await;
            self.renew_if_due().await;
        }
    }

    /// A version that has every edit from before this time. So a rejudge that follows an edit meets it.
    pub async fn as_of(&self, time: Timestamp) -> Rc<LoadedCourse> {
        let mut state = self.state.lock().await;
        if state.checked_at < time {
            self.load_if_edited(&mut state).await;
        }
        state.current.clone()
    }

    async fn load_if_edited(&self, state: &mut WatchState) {
        state.checked_at = Timestamp::now();
        if !state.files.have_changed().await {
            return;
        }
        state.files = WatchedFiles::of_course(&state.files.root).await;
        let loaded = Box::pin(self.loader.load(Some(&state.current))).await;
        if loaded.is_ok() && state.error.is_none() {
            self.loader.events.note(SERVED_AS_IT_IS);
        }
        self.take(state, loaded);
    }

    /// Judging goes on meanwhile, since no file has changed.
    async fn renew_if_due(&self) {
        let (current, due) = {
            let state = self.state.lock().await;
            (state.current.clone(), state.next_load)
        };
        if Instant::now() < due {
            return;
        }
        let loaded = Box::pin(self.loader.load(Some(&current))).await;
        let mut state = self.state.lock().await;
        let was_overtaken_by_edit = state.next_load != due;
        if !was_overtaken_by_edit {
            self.take(&mut state, loaded);
        }
    }

    fn take(&self, state: &mut WatchState, loaded: Result<LoadedCourse>) {
        let events = &self.loader.events;
        match loaded {
            Ok(loaded) => {
                if state.error.take().is_some() {
                    events.note(SERVED_AS_IT_IS);
                }
                self.server.set_course(Ok(loaded.served.clone()));
                state.current = Rc::new(loaded);
                state.next_load = Instant::now() + RENEWAL_INTERVAL;
            }
            Err(error) => {
                if state.error.as_ref() != Some(&error) {
                    events.warning(format!(
                        "the last good version of the course is still served: {error}"
                    ));
                }
                self.server.set_course(Err(error.clone()));
                state.error = Some(error);
                state.next_load = Instant::now() + RETRY_INTERVAL;
            }
        }
    }
}
