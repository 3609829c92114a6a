//! Starts the server on threads of its own, and keeps its data tidy.

use std::fs::{File, TryLockError};
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use judge_model::error::{Error, FileContext, Result};
use judge_report::progress::print_error;
use tokio::runtime::{Handle, Runtime};

use crate::accounts::{Accounts, random_text};
use crate::course::ServedCourse;
use crate::database::settings::Setting;
use crate::database::{Database, Durability, create_folder, log, queue, submissions, tokens};
use crate::failure::Outcome;
use crate::live::Topic;
use crate::queue::Queue;
use crate::site::Site;
use crate::web;

const LOCK_FILE: &str = "lock";
/// A server that was just killed may hold its lock for a moment more.
const LOCK_TRIES: u32 = 40;
const LOCK_PAUSE: Duration = Duration::from_millis(50);
const SECRET_LETTERS: usize = 52;
const WORKER_THREADS: usize = 4;
/// The kernel holds this many new connections until they are accepted.
const BACKLOG: i32 = 4096;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);
const TIDYING_INTERVAL: Duration = Duration::from_secs(30);
const TRIALS_ARE_KEPT: SignedDuration = SignedDuration::from_hours(24);

/// All that a server needs but its course. Its threads have the priority that the caller has now.
pub struct ServerSetup {
    listener: TcpListener,
    database: Database,
    lock: File,
    runtime: ServerRuntime,
}

struct ServerRuntime(Option<Runtime>);

/// It serves until it is dropped.
pub struct Server {
    site: Arc<Site>,
    runtime: ServerRuntime,
    listening_on: SocketAddr,
    _lock: File,
}

impl ServerSetup {
    pub fn new(listen: &str, data: &Path) -> Result<Self> {
        let listener = TcpListener::bind(listen).map_err(|error| {
            Error::input(format!("cannot listen on {listen}: {error}"))
                .help("give --listen a free address and port, such as 127.0.0.1:8081")
        })?;
        rustix::net::listen(&listener, BACKLOG).map_err(Error::judge)?;
        listener.set_nonblocking(true).map_err(Error::judge)?;
        let lock = lock_data_folder(data)?;
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder
            .worker_threads(WORKER_THREADS)
            .enable_all()
            .build()
            .map_err(Error::judge)?;
        let runtime = ServerRuntime(Some(runtime));
        Ok(Self {
            listener,
            database: Database::open_or_create(data)?,
            lock,
            runtime,
        })
    }

    pub fn start(self, course: Arc<ServedCourse>) -> Result<Server> {
        let listening_on = self.listener.local_addr().map_err(Error::judge)?;
        let address = address_of(&course, listening_on);
        let secret = self.database.write(Durability::Synced, |db| {
            Setting::Address.set(db, &address)?;
            // Whatever was running has died with the last server.
            queue::take_back_claims(db, Timestamp::MAX)?;
            let secret = Setting::Secret
                .get(db)?
                .unwrap_or(random_text(SECRET_LETTERS)?);
            Setting::Secret.set(db, &secret)?;
            Ok(secret)
        })?;
        let site = Arc::new(Site::new(self.database, course, secret));
        let runtime = self.runtime.handle();
        runtime.spawn(web::connection::accept_forever(self.listener, site.clone()));
        runtime.spawn(repeat(site.clone(), CHECKPOINT_INTERVAL, |site| {
            site.database.checkpoint()
        }));
        runtime.spawn(repeat(site.clone(), TIDYING_INTERVAL, tidy));
        Ok(Server {
            site,
            runtime: self.runtime,
            listening_on,
            _lock: self.lock,
        })
    }
}

/// Only one server uses a data folder at a time.
fn lock_data_folder(folder: &Path) -> Result<File> {
    create_folder(folder)?;
    let path = folder.join(LOCK_FILE);
    let lock = File::create(&path).writing(&path)?;
    for _ in 0..LOCK_TRIES {
        match lock.try_lock() {
            Ok(()) => return Ok(lock),
            Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_PAUSE),
            Err(TryLockError::Error(error)) => return Err(error).writing(&path),
        }
    }
    Err(Error::in_file(folder, "another server is using this data")
        .help("stop it, or name another folder with --data"))
}

impl Server {
    pub fn listening_on(&self) -> SocketAddr {
        self.listening_on
    }

    /// Where people reach it.
    pub fn address(&self) -> String {
        address_of(&self.site.course(), self.listening_on)
    }

    /// Whether passwords would cross a network in the clear.
    pub fn is_exposed(&self) -> bool {
        let course = self.site.course();
        !self.listening_on.ip().to_canonical().is_loopback()
            && course.tls.is_none()
            && course.settings.proxy.is_empty()
    }

    pub fn link_for_first_teacher(&self) -> Result<Option<String>> {
        let accounts = Accounts {
            database: &self.site.database,
            actor: "",
            address: None,
        };
        accounts.link_for_first_teacher()
    }

    pub fn queue(&self) -> Queue {
        Queue::new(self.site.clone(), self.runtime.handle().clone())
    }

    /// After an error, the last good version goes on serving, and staff are shown the error.
    pub fn set_course(&self, course: Result<Arc<ServedCourse>>) {
        self.site.set_course(course);
    }
}

impl ServerRuntime {
    fn handle(&self) -> &Handle {
        self.0.as_ref().expect("only `drop` takes it").handle()
    }
}

impl Drop for ServerRuntime {
    /// It is dropped inside the command's own runtime, which must not block.
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

fn address_of(course: &ServedCourse, listening_on: SocketAddr) -> String {
    if let Some(url) = &course.settings.url {
        return url.clone();
    }
    let scheme = if course.tls.is_some() {
        "https"
    } else {
        "http"
    };
    if listening_on.ip().is_unspecified() {
        return format!("{scheme}://localhost:{}", listening_on.port());
    }
    format!("{scheme}://{listening_on}")
}

/// A failure is printed when it begins, and not each time.
async fn repeat(site: Arc<Site>, interval: Duration, chore: fn(&Site) -> Outcome<()>) {
    let mut was_failing = false;
    loop {
        let site = site.clone();
        let Ok(outcome) = tokio::task::spawn_blocking(move || chore(&site)).await else {
            return;
        };
        let is_failing = outcome.is_err();
        if let Err(failure) = outcome
            && !was_failing
        {
            print_error(&failure.into());
        }
        was_failing = is_failing;
        tokio::time::sleep(interval).await;
    }
}

fn tidy(site: &Site) -> Outcome<()> {
    let now = Timestamp::now();
    site.throttle.forget_old(now);
    site.live.forget_unheard_topics();
    let requeued = site.database.write(Durability::Repeatable, |db| {
        tokens::remove_expired(db, now)?;
        log::remove_old_refusals(db)?;
        submissions::remove_trials_before(db, now - TRIALS_ARE_KEPT)?;
        Ok(queue::take_back_claims(db, now)?)
    })?;
    for submission in requeued {
        site.live.end(submission);
        site.live.announce(Topic::Work);
    }
    Ok(())
}
