//! Turns a path that a caller has passed into one that means the same file to the broker.

use std::path::{Path, PathBuf};

use rustix::io::Errno;

use super::brokered_call::{NULL_ADDRESS, PathArgument};
use super::caller::Caller;

pub struct LocatedPath {
    /// An absolute path. Links and `..` in it are not resolved.
    pub path: PathBuf,
    /// For a relative path: the same file, reached through the caller's descriptor in `/proc`.
    through_descriptor: Option<PathBuf>,
    /// Whether the caller named `/tmp` or `/dev/shm`, and `path` lies in its private folder
    /// instead.
    pub is_redirected: bool,
}

impl LocatedPath {
    pub fn read(caller: &Caller<'_>, argument: PathArgument) -> Result<Self, Errno> {
        let proc_folder = caller.proc_folder();
        let link_to_base = match argument.base {
            libc::AT_FDCWD => proc_folder.join("cwd"),
            fd => proc_folder.join(format!("fd/{fd}")),
        };
        if argument.address == NULL_ADDRESS {
            return Ok(Self::absolute(link_to_base));
        }
        let given = caller.read_path(argument.address)?;
        if given.as_os_str().is_empty() {
            return Err(Errno::NOENT);
        }
        if given.is_relative() {
            return Self::relative(&link_to_base, &given);
        }
        Ok(Self::absolute(replace_proc_self(given, &proc_folder)))
    }

    fn absolute(path: PathBuf) -> Self {
        Self {
            path,
            through_descriptor: None,
            is_redirected: false,
        }
    }

    fn relative(link_to_base: &Path, given: &Path) -> Result<Self, Errno> {
        let base = std::fs::read_link(link_to_base).or(Err(Errno::BADF))?;
        Ok(Self {
            path: base.join(given),
            through_descriptor: Some(link_to_base.join(given)),
            is_redirected: false,
        })
    }

    pub fn redirected(private_path: PathBuf) -> Self {
        Self {
            is_redirected: true,
            ..Self::absolute(private_path)
        }
    }

    /// The best path by which to open the file. The caller's descriptor works even where the
    /// program has taken away the permissions of a folder further up.
    pub fn path_for_opening(&self) -> &Path {
        self.through_descriptor.as_ref().unwrap_or(&self.path)
    }
}

/// To us, `/proc/self` would mean the supervisor.
fn replace_proc_self(path: PathBuf, proc_folder_of_caller: &Path) -> PathBuf {
    for alias in ["/proc/self", "/proc/thread-self"] {
        if let Ok(rest) = path.strip_prefix(alias) {
            return proc_folder_of_caller.join(rest);
        }
    }
    path
}
