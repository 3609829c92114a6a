//! Puts the files and links that a run asks for into its empty work folder, and takes files out again.
//!
//! The paths are a student's, and some of the links lead out of the folder. So no link is ever
//! followed, and no path may go up.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use rustix::fs::{Gid, Mode, OFlags, Uid};
use rustix::io::Errno;

use super::{ScratchFolder, folders};
use crate::linux::errors::IoContext;
use crate::{OwnFiles, RunRequest};

const FOLDER_MODE: Mode = Mode::from_raw_mode(0o755);

struct WorkFolder<'a> {
    top: &'a OwnedFd,
    /// Whom programs run as.
    owner: (Uid, Gid),
}

pub fn fill_work_folder(work: &ScratchFolder, request: &RunRequest) -> io::Result<()> {
    let own = &request.own_files;
    if request.links.is_empty() && *own == OwnFiles::default() {
        return Ok(());
    }
    let stat = rustix::fs::fstat(&work.fd)?;
    let folder = WorkFolder {
        top: &work.fd,
        owner: (Uid::from_raw(stat.st_uid), Gid::from_raw(stat.st_gid)),
    };
    folder
        .make_parent_of(&own.start)
        .context("make the working folder")?;
    for (name, target) in &request.links {
        folder
            .link(&format!("{}{name}", own.start), target)
            .context(format_args!("link {name}"))?;
    }
    for path in &own.folders {
        unless_taken(folder.make_parent_of(path).map(drop)).context(format_args!("make {path}"))?;
    }
    for (path, original) in &own.copies {
        unless_taken(folder.copy(path, original)).context(format_args!("copy {path}"))?;
    }
    for (path, target) in &own.links {
        unless_taken(folder.link(path, target)).context(format_args!("link {path}"))?;
    }
    Ok(())
}

/// Copies out the files that the request wants kept. Call this once the run's processes are dead.
pub fn keep_written_files(work: &ScratchFolder, request: &RunRequest) -> io::Result<()> {
    for (path, destination) in &request.own_files.kept {
        let Ok(written) = open_written(&work.fd, path) else {
            continue;
        };
        if written.metadata()?.is_file() {
            let mut copy = File::create(destination).context(format_args!("keep {path}"))?;
            // A file with holes may be far longer than the room that it takes.
            let mut start = written.take(request.limits.scratch_bytes);
            io::copy(&mut start, &mut copy).context(format_args!("keep {path}"))?;
        }
    }
    Ok(())
}

fn open_written(top: &OwnedFd, path: &str) -> io::Result<File> {
    let (above, name) = path.rsplit_once('/').unwrap_or(("", path));
    let mut parent = top.try_clone()?;
    for part in above.split_terminator('/') {
        if part == ".." {
            return Err(Errno::INVAL.into());
        }
        parent = folders::open_folder(parent.as_fd(), part)?;
    }
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    Ok(rustix::fs::openat(parent, name, flags, Mode::empty())?.into())
}

/// Passes over a path that is taken, or that goes through something other than a folder.
fn unless_taken(outcome: io::Result<()>) -> io::Result<()> {
    match outcome.as_ref().map_err(Errno::from_io_error) {
        Err(Some(Errno::EXIST | Errno::NOTDIR | Errno::LOOP)) => Ok(()),
        _ => outcome,
    }
}

impl WorkFolder<'_> {
    fn link(&self, path: &str, target: &Path) -> io::Result<()> {
        let (parent, name) = self.make_parent_of(path)?;
        Ok(rustix::fs::symlinkat(target, parent, name)?)
    }

    fn copy(&self, path: &str, original: &Path) -> io::Result<()> {
        let (parent, name) = self.make_parent_of(path)?;
        // The build folder was writable for the compiler, which may have left a link in it.
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let mut original = File::from(rustix::fs::open(original, flags, Mode::empty())?);
        let is_executable = original.metadata()?.permissions().mode() & 0o100 != 0;
        let mode = Mode::from_raw_mode(if is_executable { 0o755 } else { 0o644 });
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let mut copy = File::from(rustix::fs::openat(parent, name, flags, mode)?);
        self.give_to_program(&copy)?;
        io::copy(&mut original, &mut copy).map(drop)
    }

    /// Makes the folders on the way to `path`. Returns the last, and the name in it.
    fn make_parent_of<'p>(&self, path: &'p str) -> io::Result<(OwnedFd, &'p str)> {
        let (above, name) = path.rsplit_once('/').unwrap_or(("", path));
        let mut parent = self.top.try_clone()?;
        for part in above.split_terminator('/') {
            if part == ".." {
                return Err(Errno::INVAL.into());
            }
            let made = rustix::fs::mkdirat(&parent, part, FOLDER_MODE);
            if made != Err(Errno::EXIST) {
                made?;
            }
            parent = folders::open_folder(parent.as_fd(), part)?;
            self.give_to_program(&parent)?;
        }
        Ok((parent, name))
    }

    fn give_to_program(&self, file: impl AsFd) -> io::Result<()> {
        let (user, group) = self.owner;
        if user != rustix::process::geteuid() {
            rustix::fs::fchown(file, Some(user), Some(group))?;
        }
        Ok(())
    }
}
