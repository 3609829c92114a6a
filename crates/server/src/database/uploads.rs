//! The files of each submission. Equal contents are stored once.

use judge_model::job::HashedFile;
use judge_model::problem::OwnInput;
use judge_model::submission::{SourceFile, Submission};
use rusqlite::{Connection, Result};

use super::columns::{Json, Word};
use super::{one, run};

pub struct StoredUpload {
    /// As they came, archives too.
    pub sent_files: Vec<HashedFile>,
    /// What is judged.
    pub unpacked: Submission<HashedFile>,
    pub own_input: Option<OwnInput>,
}

pub fn insert(
    db: &Connection,
    submission: i64,
    sent: &[SourceFile],
    unpacked: &Submission,
    own_input: Option<&OwnInput>,
) -> Result<()> {
    let store = |file: &SourceFile| store_file(db, submission, file);
    let sent_files = sent.iter().map(store).collect::<Result<Vec<_>>>()?;
    let upload = (
        submission,
        Json(sent_files),
        Json(unpacked.try_map(store)?),
        own_input.map(Json),
    );
    run(db, "INSERT INTO uploads VALUES (?, ?, ?, ?)", upload).map(drop)
}

fn store_file(db: &Connection, submission: i64, file: &SourceFile) -> Result<HashedFile> {
    let hashed = HashedFile::of(file);
    run(
        db,
        "INSERT OR IGNORE INTO contents VALUES (?, ?)",
        (Word(hashed.hash), &*file.bytes),
    )?;
    run(
        db,
        "INSERT OR IGNORE INTO content_uses VALUES (?, ?)",
        (submission, Word(hashed.hash)),
    )?;
    Ok(hashed)
}

pub fn of_submission(db: &Connection, submission: i64) -> Result<StoredUpload> {
    let sql = "SELECT sent_files, unpacked, own_input FROM uploads WHERE submission = ?";
    db.prepare_cached(sql)?.query_row([submission], |row| {
        let (Json(sent_files), Json(unpacked)) = (row.get(0)?, row.get(1)?);
        let own_input: Option<Json<OwnInput>> = row.get(2)?;
        Ok(StoredUpload {
            sent_files,
            unpacked,
            own_input: own_input.map(|Json(input)| input),
        })
    })
}

/// In bytes. The file is not read for it.
pub fn size_of(db: &Connection, file: &HashedFile) -> Result<usize> {
    let size: u32 = one(
        db,
        "SELECT length(bytes) FROM contents WHERE hash = ?",
        [Word(file.hash)],
    )?;
    Ok(size as usize)
}

pub fn load(db: &Connection, file: &HashedFile) -> Result<SourceFile> {
    let bytes: Vec<u8> = one(
        db,
        "SELECT bytes FROM contents WHERE hash = ?",
        [Word(file.hash)],
    )?;
    Ok(SourceFile::new(&file.path, bytes))
}
