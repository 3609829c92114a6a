//! The files that stand for a program's input and output, and copies of them.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use rustix::fs::{MemfdFlags, Mode, OFlags, SealFlags};

use crate::compare::{Rereadable, TestFile};
use crate::{Engine, offload};
use judge_model::digest::Digest;
use judge_model::error::{FileContext, Result};
use judge_model::units::Size;

/// Work on more bytes than this is done off the engine's thread.
pub const HEAVY_BYTES: u64 = 256 * 1024;
/// Output that may grow larger than this goes to disk.
const MOST_IN_MEMORY: Size = Size::mib(32);

fn memory_file(name: &str) -> io::Result<File> {
    Ok(rustix::fs::memfd_create(name, MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}

/// A read-only copy that has no path. Handed the real file, a program could reopen it for writing through `/proc`.
pub fn sealed(content: &mut dyn Read) -> io::Result<File> {
    let mut file = memory_file("input")?;
    copy(content, &mut file)?;
    rustix::fs::fcntl_add_seals(
        &file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    )?;
    reopen(&file)
}

/// For reading, from the start.
pub fn reopen(file: &File) -> io::Result<File> {
    File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))
}

/// `io::copy` moves only 8 KiB at a time between such readers and files.
pub fn copy(from: &mut dyn Read, to: &mut dyn Write) -> io::Result<()> {
    let mut buffer = vec![0; 4096];
    loop {
        match from.read(&mut buffer)? {
            0 => return Ok(()),
            count => {
                to.write_all(&buffer[..count])?;
                buffer.resize((count * 2).clamp(buffer.len(), 256 * 1024), 0);
            }
        }
    }
}

pub async fn test_input(path: &Path, raw: bool) -> Result<File> {
    let file = TestFile::open(path, raw).reading(path)?;
    let heavy = file.stored_bytes().reading(path)? > HEAVY_BYTES;
    offload(heavy, move || sealed(&mut file.read_from(0)?))
        .await
        .reading(path)
}

pub fn output(limit: Size, workspace: &Path) -> Result<File> {
    if limit <= MOST_IN_MEMORY {
        memory_file("output")
    } else {
        tempfile::tempfile_in(workspace)
    }
    .writing(workspace)
}

/// Puts a clean copy of `source` where a checker can open it.
pub async fn write_copy(source: TestFile, path: &Path) -> Result<()> {
    let heavy = source.stored_bytes().writing(path)? > HEAVY_BYTES;
    let mut file = File::create(path).writing(path)?;
    offload(heavy, move || copy(&mut source.read_from(0)?, &mut file))
        .await
        .writing(path)
}

/// Opens a file that a program wrote. It may have left a link or a pipe under that name.
pub fn left_behind(path: &Path) -> Option<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty()).ok()?);
    file.metadata()
        .is_ok_and(|facts| facts.is_file())
        .then_some(file)
}

impl Engine {
    /// Keeps a file that is costly to make, such as a generated test, in the cache.
    pub async fn cached_file(
        &self,
        key: Digest,
        make: impl Future<Output = Result<File>>,
    ) -> Result<PathBuf> {
        if let Some((dir, ())) = self.store.artifact(key) {
            return Ok(dir.join("file"));
        }
        let (content, staged) = (make.await?, self.store.stage()?);
        write_copy(TestFile::new(content, true), &staged.files().join("file")).await?;
        Ok(self.store.keep(key, staged, &())?.join("file"))
    }
}
