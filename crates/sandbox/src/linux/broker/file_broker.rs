//! Decides which calls on files the broker carries out itself, and which it leaves to Landlock.
//!
//! This gives each program a `/tmp`, a `/dev/shm`, a `/proc/self` and a list of users of its own
//! without a mount namespace.

use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use super::brokered_call::{FileChange, NamingMethod, PathArgument, PathOperation};
use super::caller::Caller;
use super::located_path::LocatedPath;
use super::redirected_files::{self, RedirectedFiles};
use super::{BrokerAnswer, file_changes};
use crate::linux::confinement::AllowedPaths;
use crate::linux::processes::ProcessTree;
use crate::linux::program_user::ProgramUser;
use crate::linux::scratch::{SHM_FOLDER, ScratchSpace, TMP_FOLDER};

/// What a program may read in `/proc/self`. Runtimes use these to find their stack or measure
/// themselves, and sanitizers read their options from `environ`.
const OWN_PROC_FILES: [&str; 11] = [
    "environ", "maps", "smaps", "stat", "statm", "status", "cmdline", "auxv", "limits", "fd",
    "task",
];

pub struct FileBroker {
    pub allowed: AllowedPaths,
    redirects: [FolderRedirect; 2],
    /// Holds the `passwd`, `group` and `loginuid` that programs get in place of the real ones.
    stand_ins: PathBuf,
}

/// A folder of the host that programs know by name, and the scratch folder that they get instead.
struct FolderRedirect {
    well_known: &'static str,
    private: PathBuf,
}

impl FileBroker {
    pub fn new(scratch: &ScratchSpace) -> io::Result<Self> {
        redirected_files::check_openat2_works(&scratch.tmp.path)?;
        let user = ProgramUser::new(None);
        user.write_database(&scratch.dir, &scratch.tmp.path)?;
        user.write_login_id(&scratch.dir)?;
        let tmp = FolderRedirect {
            well_known: TMP_FOLDER,
            private: scratch.tmp.path.clone(),
        };
        let shm = FolderRedirect {
            well_known: SHM_FOLDER,
            private: scratch.shm.path.clone(),
        };
        Ok(Self {
            allowed: AllowedPaths::default(),
            redirects: [tmp, shm],
            stand_ins: scratch.dir.clone(),
        })
    }

    /// Handles a call on one path, such as `open`, `stat` or `mkdir`.
    pub fn handle_path_call(
        &self,
        caller: &Caller<'_>,
        tree: &ProcessTree,
        argument: PathArgument,
        operation: PathOperation,
    ) -> Result<BrokerAnswer, Errno> {
        let Ok(file) = self.locate(caller, argument) else {
            // The kernel gives the right error for a bad path, and Landlock still checks the call.
            return Ok(BrokerAnswer::LetThrough);
        };
        if file.is_redirected {
            return RedirectedFiles::new(&self.allowed, caller).carry_out(&file.path, operation);
        }
        if let PathOperation::Open { flags, .. } = operation
            && opens_only_for_reading(flags)
        {
            if let Some(stand_in) = self.stand_in_for(caller, &file.path) {
                return open_for_reading(caller, &stand_in, flags);
            }
            if self.may_read_despite_landlock(caller, &file.path)
                || describes_threads_in(tree, &file.path)
            {
                return open_for_reading(caller, &file.path, flags);
            }
        }
        Ok(BrokerAnswer::LetThrough)
    }

    /// Handles a rename or a hard link.
    pub fn give_new_name(
        &self,
        caller: &Caller<'_>,
        from: PathArgument,
        to: PathArgument,
        method: NamingMethod,
    ) -> Result<BrokerAnswer, Errno> {
        if let Ok(from) = self.locate(caller, from)
            && let Ok(to) = self.locate(caller, to)
            && (from.is_redirected || to.is_redirected)
        {
            let files = RedirectedFiles::new(&self.allowed, caller);
            return files.give_new_name(&from.path, &to.path, method);
        }
        Ok(BrokerAnswer::LetThrough)
    }

    /// Handles a change of permissions, times or length. Such a call is never let through, because
    /// Landlock might not check it.
    pub fn change_file(
        &self,
        caller: &Caller<'_>,
        argument: PathArgument,
        change: FileChange,
    ) -> Result<BrokerAnswer, Errno> {
        let file = self.locate(caller, argument)?;
        file_changes::change_own_file(&self.allowed, caller, file.path_for_opening(), change)
    }

    /// Reads a path from the caller's memory, and redirects it if it is in `/tmp` or `/dev/shm`.
    fn locate(&self, caller: &Caller<'_>, argument: PathArgument) -> Result<LocatedPath, Errno> {
        let located = LocatedPath::read(caller, argument)?;
        match self.private_path_for(&located.path) {
            Some(private_path) => Ok(LocatedPath::redirected(private_path)),
            None => Ok(located),
        }
    }

    /// Where `path` is redirected to, if anywhere.
    fn private_path_for(&self, path: &Path) -> Option<PathBuf> {
        for redirect in &self.redirects {
            let Ok(rest) = path.strip_prefix(redirect.well_known) else {
                continue;
            };
            // A toolchain, a shared folder or scratch space may really lie under `/tmp`. Those paths,
            // and the folders on the way to them, are not redirected. `/tmp` itself always is.
            let is_the_folder_itself = rest.as_os_str().is_empty();
            let must_stay_reachable = !is_the_folder_itself && self.allowed.overlaps(path);
            if !must_stay_reachable {
                return Some(redirect.private.join(rest));
            }
        }
        None
    }

    /// Our own version of a file that programs read to look up their user.
    fn stand_in_for(&self, caller: &Caller<'_>, path: &Path) -> Option<PathBuf> {
        let describes_user = path == Path::new("/etc/passwd")
            || path == Path::new("/etc/group")
            || path == caller.proc_folder().join("loginuid");
        if !describes_user {
            return None;
        }
        Some(self.stand_ins.join(path.file_name()?))
    }

    /// Whether the broker opens this path for the program. A Landlock rule covers a whole tree of
    /// folders, so it cannot allow just one process's files in `/proc`, or just one folder's names.
    fn may_read_despite_landlock(&self, caller: &Caller<'_>, path: &Path) -> bool {
        is_own_proc_file(caller, path) || self.allowed.is_listable(path)
    }
}

/// `O_PATH` asks for a handle on the path, and not for the file's contents.
fn opens_only_for_reading(flags: OFlags) -> bool {
    !flags.intersects(OFlags::WRONLY | OFlags::RDWR | OFlags::PATH)
}

fn is_own_proc_file(caller: &Caller<'_>, path: &Path) -> bool {
    let Ok(file) = path.strip_prefix(caller.proc_folder()) else {
        return false;
    };
    OWN_PROC_FILES.iter().any(|name| file == Path::new(name))
}

/// Whether `path` is the list of threads of one of the run's processes, or the status of one of
/// those threads. LeakSanitizer reads them from a helper process.
fn describes_threads_in(tree: &ProcessTree, path: &Path) -> bool {
    let Ok(in_proc) = path.strip_prefix("/proc") else {
        return false;
    };
    let parts: Vec<&str> = in_proc
        .iter()
        .map(|part| part.to_str().unwrap_or("?"))
        .collect();
    let process = match parts[..] {
        [process, "task"] => process,
        [process, "task", thread, "status"] if thread.parse::<u32>().is_ok() => process,
        _ => return false,
    };
    process.parse().is_ok_and(|id| tree.contains(id))
}

/// Opens `path` read-only for the caller.
/// The program's `flags` play no part in the opening, so none can create or empty a file. They go
/// with the answer, since they say whether its descriptor is closed on `exec`.
fn open_for_reading(
    caller: &Caller<'_>,
    path: &Path,
    flags: OFlags,
) -> Result<BrokerAnswer, Errno> {
    let file = rustix::fs::open(path, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty())?;
    // If the caller has died meanwhile, its `/proc` folder may be another process's by now.
    caller.check_still_waiting()?;
    Ok(BrokerAnswer::Opened { file, flags })
}
