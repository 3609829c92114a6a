//! The files that stand for a program's input and output.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsRawFd;
use std::path::Path;

use judge_model::error::{FileContext, Result};
use judge_model::problem::{Problem, Test};
use judge_model::units::Size;
use rustix::fs::{MemfdFlags, Mode, OFlags, SealFlags};

use crate::offload::offload_if_large;
use crate::{Rereadable, TestFile};

/// Output that may grow larger than this goes to disk.
const MOST_IN_MEMORY: Size = Size::mib(32);

pub async fn test_input(problem: &Problem, test: &Test) -> Result<File> {
    let input = TestFile::input_of(problem, test)?;
    let size = input.stored_bytes().reading(&test.input)?;
    offload_if_large(size, move || sealed_copy(&input))
        .await
        .reading(&test.input)
}

/// A pipe that holds the input, and has no end while its writer is kept. The input must fit in it.
pub fn endless_input(input: &File) -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, mut writer) = io::pipe()?;
    rustix::io::ioctl_fionbio(&writer, true)?;
    input.copy_to(&mut writer)?;
    Ok((reader, writer))
}

pub fn empty_file() -> io::Result<File> {
    sealed_copy(&b"".as_slice())
}

/// For a program's standard output, which may grow to `limit`.
pub fn output_file(limit: Size, workspace: &Path) -> io::Result<File> {
    if limit <= MOST_IN_MEMORY {
        memory_file("output")
    } else {
        tempfile::tempfile_in(workspace)
    }
}

/// The same file, for reading from its start.
pub fn reopen(file: &File) -> io::Result<File> {
    File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))
}

/// Opens a file that a program wrote. Nothing if it left none, or a link or a pipe under that name.
pub fn open_written(path: &Path) -> Option<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty()).ok()?);
    if !file.metadata().ok()?.is_file() {
        return None;
    }
    Some(file)
}

/// Like `open_written`, but a file that was not written reads as empty.
pub fn open_written_or_empty(path: &Path) -> io::Result<File> {
    match open_written(path) {
        Some(file) => Ok(file),
        None => empty_file(),
    }
}

/// A read-only copy that has no path. Handed the real file, a program could reopen it for writing through `/proc`.
pub fn sealed_copy(content: &dyn Rereadable) -> io::Result<File> {
    let mut copy = memory_file("input")?;
    content.copy_to(&mut copy)?;
    let seals = SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
    rustix::fs::fcntl_add_seals(&copy, seals)?;
    reopen(&copy)
}

pub fn memory_file(name: &str) -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    Ok(rustix::fs::memfd_create(name, flags)?.into())
}
