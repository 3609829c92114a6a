//! Gives each program a `/tmp`, a `/dev/shm` and a `/proc/self` of its own without a mount namespace, and keeps its
//! changes to permissions and times inside its own folders.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Component, Path, PathBuf};

use rustix::fs::{
    self, Access, AtFlags, CWD, Mode, OFlags, RenameFlags, ResolveFlags, Timespec, Timestamps,
};
use rustix::io::Errno;

use super::call::{Change, Operation, PathArgument};
use super::listener::{Answer, Caller};
use crate::linux::scratch::Scratch;
use crate::linux::view::View;

/// Runtimes read these to find their stack or measure themselves.
const OWN_PROC_FILES: [&str; 10] = [
    "maps", "smaps", "stat", "statm", "status", "cmdline", "auxv", "limits", "fd", "task",
];
const DONE: Answer = Answer::Value(0);

pub struct Files {
    pub view: View,
    /// Each well-known folder, and the private one that stands in for it.
    redirects: [(&'static Path, PathBuf); 2],
}

/// A path as the caller means it, made absolute for us.
struct Target {
    path: PathBuf,
    /// The same file, by way of the caller's own descriptor, which works even inside a locked folder.
    route: PathBuf,
    redirected: bool,
}

impl Files {
    pub fn new(scratch: &Scratch) -> io::Result<Self> {
        let redirects = [
            ("/tmp".as_ref(), scratch.tmp.path.clone()),
            ("/dev/shm".as_ref(), scratch.shm.path.clone()),
        ];
        let files = Self {
            view: View::default(),
            redirects,
        };
        // Some container runtimes refuse `openat2`; better to learn that now.
        open_beneath(&scratch.tmp.path, "".as_ref(), OFlags::PATH, Mode::empty())?;
        Ok(files)
    }

    pub fn handle(
        &self,
        caller: &Caller<'_>,
        path: PathArgument,
        operation: Operation,
    ) -> Result<Answer, Errno> {
        let target = self.locate(caller, path);
        if let Operation::Change(change) = operation {
            return self.change(caller, &target?.route, change);
        }
        let Ok(target) = target else {
            return Ok(Answer::LetThrough);
        };
        match operation {
            Operation::Rename { to, .. } | Operation::Link { to } => {
                match self.locate(caller, to) {
                    Ok(to) if target.redirected || to.redirected => {
                        self.move_or_link(&target.path, &to.path, operation)
                    }
                    _ => Ok(Answer::LetThrough),
                }
            }
            _ if target.redirected => self.carry_out(caller, &target.path, operation),
            Operation::Open { flags, .. }
                if flags & (libc::O_ACCMODE | libc::O_PATH) == libc::O_RDONLY =>
            {
                self.open_beyond_landlock(caller, &target.path, flags)
            }
            _ => Ok(Answer::LetThrough),
        }
    }

    fn locate(&self, caller: &Caller<'_>, argument: PathArgument) -> Result<Target, Errno> {
        let own = PathBuf::from(format!("/proc/{}", caller.thread));
        let base = match argument.base {
            libc::AT_FDCWD => own.join("cwd"),
            fd => own.join(format!("fd/{fd}")),
        };
        if argument.address == 0 {
            return Ok(Target {
                path: base.clone(),
                route: base,
                redirected: false,
            });
        }
        let mut path = caller.read_path(argument.address)?;
        let mut route = None;
        if path.as_os_str().is_empty() {
            return Err(Errno::NOENT);
        } else if path.is_relative() {
            route = Some(base.join(&path));
            path = std::fs::read_link(base)
                .map_err(|_| Errno::BADF)?
                .join(path);
        } else if let Ok(rest) = path
            .strip_prefix("/proc/self")
            .or_else(|_| path.strip_prefix("/proc/thread-self"))
        {
            path = own.join(rest);
        }
        for (known, private) in &self.redirects {
            let Ok(rest) = path.strip_prefix(known) else {
                continue;
            };
            if rest.as_os_str().is_empty() || !self.view.leads_to_exposed(&path) {
                return Ok(Target {
                    path: private.join(rest),
                    route: private.join(rest),
                    redirected: true,
                });
            }
        }
        Ok(Target {
            route: route.unwrap_or_else(|| path.clone()),
            path,
            redirected: false,
        })
    }

    /// Opens a path inside one of the program's own folders; no link or `..` leads out.
    fn open_own(&self, path: &Path, flags: OFlags, mode: Mode) -> Result<OwnedFd, Errno> {
        let folder = self
            .view
            .writable
            .iter()
            .find(|folder| path.starts_with(folder))
            .ok_or(Errno::ACCESS)?;
        open_beneath(
            folder,
            path.strip_prefix(folder).map_err(|_| Errno::ACCESS)?,
            flags,
            mode,
        )
    }

    fn parent_and_name(&self, path: &Path) -> Result<(OwnedFd, OsString), Errno> {
        let (Some(parent), Some(Component::Normal(name))) =
            (path.parent(), path.components().next_back())
        else {
            return Err(Errno::INVAL);
        };
        Ok((
            self.open_own(parent, OFlags::PATH | OFlags::DIRECTORY, Mode::empty())?,
            name.to_owned(),
        ))
    }

    fn carry_out(
        &self,
        caller: &Caller<'_>,
        path: &Path,
        operation: Operation,
    ) -> Result<Answer, Errno> {
        let handle = |follow| self.open_own(path, path_only(follow), Mode::empty());
        match operation {
            Operation::Open { flags, mode } => self.open_for_caller(path, flags, mode),
            Operation::Stat { buffer, follow } => caller
                .write(buffer, bytes_of(&fs::fstat(handle(follow)?)?))
                .map(|()| DONE),
            Operation::Statx {
                buffer,
                mask,
                follow,
            } => {
                let facts = fs::statx(
                    handle(follow)?,
                    "",
                    AtFlags::EMPTY_PATH,
                    fs::StatxFlags::from_bits_truncate(mask),
                )?;
                caller.write(buffer, bytes_of(&facts)).map(|()| DONE)
            }
            Operation::Access { mode } => fs::access(
                by_descriptor(&handle(true)?),
                Access::from_bits_truncate(mode),
            )
            .map(|()| DONE),
            Operation::ReadLink { buffer, size } => {
                let link =
                    fs::readlinkat(handle(false)?, "", Vec::new()).map_err(|_| Errno::INVAL)?;
                let kept = &link.as_bytes()[..link.as_bytes().len().min(size as usize)];
                caller
                    .write(buffer, kept)
                    .map(|()| Answer::Value(kept.len() as i64))
            }
            Operation::MakeFolder { .. } if handle(false).is_ok() => Err(Errno::EXIST),
            Operation::MakeFolder { mode } => {
                let (parent, name) = self.parent_and_name(path)?;
                fs::mkdirat(parent, name, permissions(mode)).map(|()| DONE)
            }
            Operation::Remove { flags } => {
                let (parent, name) = self.parent_and_name(path)?;
                fs::unlinkat(parent, name, AtFlags::from_bits_truncate(flags)).map(|()| DONE)
            }
            Operation::Symlink { target } => {
                let (parent, name) = self.parent_and_name(path)?;
                fs::symlinkat(caller.read_path(target)?, parent, name).map(|()| DONE)
            }
            Operation::Rename { .. } | Operation::Link { .. } | Operation::Change(_) => {
                Err(Errno::NOSYS)
            }
        }
    }

    fn open_for_caller(&self, path: &Path, flags: i32, mode: u32) -> Result<Answer, Errno> {
        // A path-only descriptor cannot be handed over, so it becomes an ordinary one.
        let wanted = OFlags::from_bits_truncate(flags as u32) - OFlags::PATH - OFlags::ASYNC;
        let creates = wanted.contains(OFlags::CREATE) || wanted.contains(OFlags::TMPFILE);
        // Opening a FIFO must not block the broker.
        let file = self.open_own(
            path,
            wanted | OFlags::NONBLOCK,
            permissions(if creates { mode } else { 0 }),
        )?;
        fs::fcntl_setfl(&file, wanted)?;
        Ok(Answer::Descriptor {
            file,
            close_on_exec: wanted.contains(OFlags::CLOEXEC),
        })
    }

    fn move_or_link(&self, from: &Path, to: &Path, operation: Operation) -> Result<Answer, Errno> {
        let ((from_parent, from_name), (to_parent, to_name)) =
            (self.parent_and_name(from)?, self.parent_and_name(to)?);
        match operation {
            Operation::Rename { flags, .. } => {
                let flags = RenameFlags::from_bits_truncate(flags) - RenameFlags::WHITEOUT;
                fs::renameat_with(from_parent, from_name, to_parent, to_name, flags)
            }
            _ => fs::linkat(from_parent, from_name, to_parent, to_name, AtFlags::empty()),
        }
        .map(|()| DONE)
    }

    /// A Landlock rule covers a whole tree: it cannot show one process's `/proc`, or the names in one folder.
    fn open_beyond_landlock(
        &self,
        caller: &Caller<'_>,
        path: &Path,
        flags: i32,
    ) -> Result<Answer, Errno> {
        let own_file = path.strip_prefix(format!("/proc/{}", caller.thread)).ok();
        let allowed = own_file
            .is_some_and(|file| OWN_PROC_FILES.iter().any(|name| file == Path::new(name)))
            || self.view.split.iter().any(|folder| folder == path);
        if !allowed {
            return Ok(Answer::LetThrough);
        }
        let file = fs::open(path, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty())?;
        caller.confirm()?;
        Ok(Answer::Descriptor {
            file,
            close_on_exec: flags & libc::O_CLOEXEC != 0,
        })
    }

    fn change(&self, caller: &Caller<'_>, path: &Path, change: Change) -> Result<Answer, Errno> {
        let follow = !matches!(change, Change::Times { follow: false, .. });
        let handle = fs::open(path, path_only(follow) | OFlags::CLOEXEC, Mode::empty())?;
        // Judge the file that we hold, wherever the path went on its way there.
        let held = by_descriptor(&handle);
        let real = std::fs::read_link(&held).map_err(|_| Errno::PERM)?;
        if !self
            .view
            .writable
            .iter()
            .any(|folder| real.starts_with(folder))
        {
            return Err(Errno::PERM);
        }
        caller.confirm()?;
        match change {
            Change::Mode(mode) => fs::chmod(held, permissions(mode)),
            Change::Times { address, .. } => {
                fs::utimensat(CWD, held, &read_times(caller, address)?, AtFlags::empty())
            }
            Change::Length(length) => fs::ftruncate(
                fs::open(
                    held,
                    OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC,
                    Mode::empty(),
                )?,
                length,
            ),
        }
        .map(|()| DONE)
    }
}

fn open_beneath(folder: &Path, rest: &Path, flags: OFlags, mode: Mode) -> Result<OwnedFd, Errno> {
    let folder = fs::open(
        folder,
        OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC,
        Mode::empty(),
    )?;
    let resolve = ResolveFlags::BENEATH | ResolveFlags::NO_MAGICLINKS;
    match fs::openat2(
        folder,
        Path::new(".").join(rest),
        flags | OFlags::CLOEXEC,
        mode,
        resolve,
    ) {
        Err(Errno::XDEV) => Err(Errno::ACCESS),
        result => result,
    }
}

fn path_only(follow: bool) -> OFlags {
    if follow {
        OFlags::PATH
    } else {
        OFlags::PATH | OFlags::NOFOLLOW
    }
}

fn by_descriptor(handle: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", handle.as_raw_fd())
}

/// Never set-user-id: we may be root.
fn permissions(mode: u32) -> Mode {
    Mode::from_raw_mode(mode & 0o777)
}

fn read_times(caller: &Caller<'_>, address: u64) -> Result<Timestamps, Errno> {
    let mut words = [0, fs::UTIME_NOW, 0, fs::UTIME_NOW].map(i64::to_ne_bytes);
    if address != 0 {
        caller.read(address, words.as_flattened_mut())?;
    }
    let [accessed, accessed_nanos, modified, modified_nanos] = words.map(i64::from_ne_bytes);
    Ok(Timestamps {
        last_access: Timespec {
            tv_sec: accessed,
            tv_nsec: accessed_nanos,
        },
        last_modification: Timespec {
            tv_sec: modified,
            tv_nsec: modified_nanos,
        },
    })
}

/// A structure that the kernel filled in whole, and that spells out its padding as fields.
trait KernelStructure {}
impl KernelStructure for fs::Stat {}
impl KernelStructure for fs::Statx {}

fn bytes_of<T: KernelStructure>(facts: &T) -> &[u8] {
    // SAFETY: every byte of such a structure is initialised, and the slice borrows it.
    unsafe { std::slice::from_raw_parts(std::ptr::from_ref(facts).cast(), size_of::<T>()) }
}
