//! Copies the database to one file, while a server may be writing to it, and makes a data folder from such a file.

use std::fs::File;
use std::path::Path;

use judge_model::error::{Error, FileContext, Result};
use rusqlite::{Connection, OpenFlags};
use tempfile::NamedTempFile;

use crate::database::{
    APPLICATION_ID, DATABASE_FILE, Database, application_of, check_is_ours, create_folder,
};

/// An earlier backup at `file` is replaced, once the new one is whole.
pub fn write(data: &Path, file: &Path) -> Result<()> {
    let database = Database::open(data)?;
    if file.exists() && !is_backup(file) {
        return Err(Error::in_file(file, "this exists, and is no backup").help("name a new file"));
    }
    let folder = folder_of(file);
    let copy = NamedTempFile::with_prefix_in(".judge-backup-", folder).writing(file)?;
    let path = copy.path().to_string_lossy();
    database
        .reader()?
        .execute("VACUUM INTO ?", [path])
        .map_err(|error| {
            Error::judge(format!("cannot write {}: {error}", file.display()))
                .help("check the free space")
        })?;
    copy.as_file().sync_all().writing(file)?;
    copy.persist(file).writing(file)?;
    sync_folder(folder)
}

/// It never replaces a database.
pub fn restore(file: &Path, data: &Path) -> Result<()> {
    let mut backup = File::open(file).reading(file)?;
    let target = data.join(DATABASE_FILE);
    // SQLite would apply a log that was left behind to the restored database.
    if target.exists() || data.join(format!("{DATABASE_FILE}-wal")).exists() {
        return Err(
            Error::in_file(data, "this folder holds a server's data already")
                .help("restore into a new folder, or move this one away first"),
        );
    }
    check_is_whole(file)?;
    create_folder(data)?;
    let mut copy = NamedTempFile::new_in(data).writing(data)?;
    std::io::copy(&mut backup, &mut copy).writing(&target)?;
    copy.as_file().sync_all().writing(&target)?;
    copy.persist_noclobber(&target).writing(&target)?;
    sync_folder(data)?;
    Database::open(data).map(drop)
}

fn open_to_read(file: &Path) -> rusqlite::Result<Connection> {
    Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY)
}

/// A database that a server has used is no backup: its latest changes may be in its log, beside it.
fn is_backup(file: &Path) -> bool {
    let Ok(db) = open_to_read(file) else {
        return false;
    };
    let mode: rusqlite::Result<String> =
        db.pragma_query_value(None, "journal_mode", |row| row.get(0));
    application_of(&db) == Ok(APPLICATION_ID) && mode.is_ok_and(|mode| mode != "wal")
}

fn check_is_whole(file: &Path) -> Result<()> {
    let damaged = || {
        Error::in_file(file, "this is no backup, or it is damaged")
            .help("give a file that `judge backup` wrote")
    };
    if !is_backup(file) {
        return Err(damaged());
    }
    let db = open_to_read(file).map_err(|_| damaged())?;
    check_is_ours(&db, file)?;
    let finding: rusqlite::Result<String> =
        db.pragma_query_value(None, "integrity_check", |row| row.get(0));
    if finding.as_deref() != Ok("ok") {
        return Err(damaged());
    }
    Ok(())
}

fn folder_of(file: &Path) -> &Path {
    match file.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

fn sync_folder(folder: &Path) -> Result<()> {
    File::open(folder)
        .and_then(|opened| opened.sync_all())
        .writing(folder)
}
