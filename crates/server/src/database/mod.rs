//! The SQLite database, which is the only source of truth. Each module here has the SQL for a few tables.

mod columns;
pub mod decisions;
pub mod log;
pub mod queue;
pub mod rejudges;
pub mod results;
pub mod settings;
pub mod submissions;
pub mod tokens;
pub mod uploads;
pub mod users;

use std::fs::{DirBuilder, File, OpenOptions};
use std::ops::Deref;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use judge_model::error::{Error, FileContext, Result};
use rusqlite::{Connection, Params, Row, TransactionBehavior};

use crate::failure::Outcome;
use crate::site::lock;

pub const DATABASE_FILE: &str = "judge.sqlite";
/// In the file's header. It spells `JUDG`.
pub const APPLICATION_ID: i32 = 0x4a55_4447;
/// The database's version is how many of these it has had.
pub const MIGRATIONS: [&str; 1] = [include_str!("../../migrations/1.sql")];

const OWNER_ONLY_FOLDER: u32 = 0o700;
const OWNER_ONLY_FILE: u32 = 0o600;
/// How long to wait for another process that writes.
const BUSY_TIMEOUT: Duration = Duration::from_secs(20);
const CACHED_STATEMENTS: usize = 100;
/// The server makes checkpoints on a timer, so that no upload waits for one. These only bound the log's size.
const LOG_LIMITS: &str = "PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 16777216;";

pub struct Database {
    folder: PathBuf,
    writer: Mutex<Connection>,
    idle_readers: Mutex<Vec<Connection>>,
}

/// Neither loses anything when only the process dies.
#[derive(Clone, Copy)]
pub(crate) enum Durability {
    /// On the disk before the commit returns.
    Synced,
    /// A power cut may undo it. It is for what can be done again.
    Repeatable,
}

/// A connection that goes back to the pool.
pub(crate) struct Reader<'a> {
    connection: Option<Connection>,
    pool: &'a Mutex<Vec<Connection>>,
}

impl Database {
    /// Makes the folder and the database if they are not there.
    pub fn open_or_create(folder: &Path) -> Result<Self> {
        create_folder(folder)?;
        let path = folder.join(DATABASE_FILE);
        if !path.exists() {
            // SQLite would let everyone read it.
            let mut options = OpenOptions::new();
            options
                .create(true)
                .append(true)
                .mode(OWNER_ONLY_FILE)
                .open(&path)
                .writing(&path)?;
            File::open(folder)
                .and_then(|folder| folder.sync_all())
                .writing(folder)?;
        }
        Self::open(folder)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(DATABASE_FILE);
        if !path.is_file() {
            return Err(Error::in_file(folder, "there is no server's data here")
                .help("go to the course's folder, or name the data's folder with --data"));
        }
        let unusable = |error: rusqlite::Error| {
            Error::in_file(&path, format!("this database cannot be opened ({error})"))
                .help("check its permissions and the free space, or restore a backup")
        };
        let mut writer = connect(&path).map_err(unusable)?;
        check_is_ours(&writer, &path)?;
        migrate(&mut writer).map_err(unusable)?;
        Ok(Self {
            folder: folder.to_owned(),
            writer: Mutex::new(writer),
            idle_readers: Mutex::default(),
        })
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn reader(&self) -> Outcome<Reader<'_>> {
        let idle = lock(&self.idle_readers).pop();
        let connection = match idle {
            Some(connection) => connection,
            None => connect(&self.folder.join(DATABASE_FILE))?,
        };
        Ok(Reader {
            connection: Some(connection),
            pool: &self.idle_readers,
        })
    }

    /// Commits all that `change` does, or none of it.
    pub(crate) fn write<T>(
        &self,
        durability: Durability,
        change: impl FnOnce(&Connection) -> Outcome<T>,
    ) -> Outcome<T> {
        let mut writer = lock(&self.writer);
        writer.execute_batch(match durability {
            Durability::Synced => "PRAGMA synchronous = FULL",
            Durability::Repeatable => "PRAGMA synchronous = NORMAL",
        })?;
        let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let value = change(&transaction)?;
        transaction.commit()?;
        Ok(value)
    }

    pub(crate) fn checkpoint(&self) -> Outcome<()> {
        Ok(self
            .reader()?
            .query_row("PRAGMA wal_checkpoint(PASSIVE)", (), |_| Ok(()))?)
    }
}

impl Deref for Reader<'_> {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        self.connection.as_ref().expect("only `drop` takes it")
    }
}

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        lock(self.pool).extend(self.connection.take());
    }
}

/// Only its owner can enter it. A new one is left out of any git repository around it.
pub fn create_folder(folder: &Path) -> Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    DirBuilder::new()
        .recursive(true)
        .mode(OWNER_ONLY_FOLDER)
        .create(folder)
        .writing(folder)?;
    std::fs::write(folder.join(".gitignore"), "*\n").writing(folder)
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;")?;
    connection.execute_batch(LOG_LIMITS)?;
    Ok(connection)
}

fn version_of(db: &Connection) -> rusqlite::Result<usize> {
    let version: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
    Ok(version as usize)
}

pub fn application_of(db: &Connection) -> rusqlite::Result<i32> {
    db.pragma_query_value(None, "application_id", |row| row.get(0))
}

/// An empty file passes.
pub fn check_is_ours(db: &Connection, path: &Path) -> Result<()> {
    let table_count: rusqlite::Result<i64> = one(db, "SELECT count(*) FROM sqlite_schema", ());
    if table_count != Ok(0) && application_of(db) != Ok(APPLICATION_ID) {
        return Err(
            Error::in_file(path, "this is not a judge's database, or it is damaged")
                .help("check the path, or restore a backup"),
        );
    }
    if version_of(db).is_ok_and(|version| version > MIGRATIONS.len()) {
        return Err(
            Error::in_file(path, "a later release of the judge wrote this database")
                .help("use that release, or restore a backup from before the upgrade"),
        );
    }
    Ok(())
}

fn migrate(db: &mut Connection) -> rusqlite::Result<()> {
    if version_of(db)? < MIGRATIONS.len() {
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have done it meanwhile.
        for migration in &MIGRATIONS[version_of(&transaction)?..] {
            transaction.execute_batch(migration)?;
        }
        transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.commit()?;
    }
    db.pragma_update(None, "journal_mode", "WAL")
}

/// Returns how many rows were changed.
fn run(db: &Connection, sql: &str, parameters: impl Params) -> rusqlite::Result<usize> {
    db.prepare_cached(sql)?.execute(parameters)
}

/// The first column of the one row.
fn one<T: rusqlite::types::FromSql>(
    db: &Connection,
    sql: &str,
    parameters: impl Params,
) -> rusqlite::Result<T> {
    db.prepare_cached(sql)?
        .query_row(parameters, |row| row.get(0))
}

fn all<T>(
    db: &Connection,
    sql: &str,
    parameters: impl Params,
    read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    db.prepare_cached(sql)?
        .query_map(parameters, read)?
        .collect()
}

fn first<T>(
    db: &Connection,
    sql: &str,
    parameters: impl Params,
    read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
) -> rusqlite::Result<Option<T>> {
    db.prepare_cached(sql)?
        .query_map(parameters, read)?
        .next()
        .transpose()
}
