//! Carries out a call whose path has been redirected from `/tmp` or `/dev/shm`.
//!
//! Landlock does not restrict the broker. So every path here goes through `open_in_own_folder`,
//! which cannot leave the folders that the program may write to.

use std::ffi::OsStr;
use std::os::fd::OwnedFd;
use std::path::{Component, Path};

use rustix::fs::{self, Access, AtFlags, Mode, OFlags, RenameFlags, ResolveFlags, StatxFlags};
use rustix::io::Errno;

use super::brokered_call::{FinalLink, NamingMethod, PathOperation};
use super::caller::Caller;
use super::file_changes::plain_permissions;
use super::{BrokerAnswer, SUCCESS};
use crate::linux::confinement::AllowedPaths;
use crate::linux::processes::path_of_descriptor;

/// Acts for one caller on the files in its writable folders.
pub struct RedirectedFiles<'a> {
    allowed: &'a AllowedPaths,
    caller: &'a Caller<'a>,
}

/// The last part of a path, and the open folder in which that name is or will be.
struct NameInFolder<'a> {
    folder: OwnedFd,
    name: &'a OsStr,
}

impl<'a> RedirectedFiles<'a> {
    pub fn new(allowed: &'a AllowedPaths, caller: &'a Caller<'a>) -> Self {
        Self { allowed, caller }
    }

    pub fn carry_out(&self, path: &Path, operation: PathOperation) -> Result<BrokerAnswer, Errno> {
        match operation {
            PathOperation::Open { flags, mode } => self.open(path, flags, mode),
            PathOperation::Stat { buffer, link } => self.stat(path, link, buffer),
            PathOperation::Statx { buffer, mask, link } => self.statx(path, link, mask, buffer),
            PathOperation::Access { mode } => self.check_access(path, mode),
            PathOperation::ReadLink { buffer, size } => self.read_link(path, buffer, size),
            PathOperation::MakeFolder { mode } => self.make_folder(path, mode),
            PathOperation::Remove { flags } => self.remove(path, flags),
            PathOperation::Symlink { target_address } => self.make_symlink(path, target_address),
        }
    }

    pub fn give_new_name(
        &self,
        from: &Path,
        to: &Path,
        method: NamingMethod,
    ) -> Result<BrokerAnswer, Errno> {
        let from = self.open_parent(from)?;
        let to = self.open_parent(to)?;
        match method {
            NamingMethod::Rename { flags } => {
                // A whiteout would leave a device file in place of the old name.
                let flags = RenameFlags::from_bits_truncate(flags) - RenameFlags::WHITEOUT;
                fs::renameat_with(from.folder, from.name, to.folder, to.name, flags)?;
            }
            NamingMethod::HardLink => {
                fs::linkat(from.folder, from.name, to.folder, to.name, AtFlags::empty())?;
            }
        }
        Ok(SUCCESS)
    }

    fn open(&self, path: &Path, asked_flags: OFlags, mode: u32) -> Result<BrokerAnswer, Errno> {
        // A path-only descriptor cannot be handed over, so the caller gets an ordinary one.
        let flags = asked_flags - OFlags::PATH - OFlags::ASYNC;
        // `openat2` refuses a mode unless the call may create a file.
        let mode = if flags.contains(OFlags::CREATE) || flags.contains(OFlags::TMPFILE) {
            plain_permissions(mode)
        } else {
            Mode::empty()
        };
        // Opening a FIFO must not block the broker. The caller's own flags are put back afterwards.
        let file = self.open_in_own_folder(path, flags | OFlags::NONBLOCK, mode)?;
        fs::fcntl_setfl(&file, flags)?;
        Ok(BrokerAnswer::Opened { file, flags })
    }

    fn stat(&self, path: &Path, link: FinalLink, buffer: u64) -> Result<BrokerAnswer, Errno> {
        let handle = self.open_handle(path, link)?;
        let metadata = fs::fstat(handle)?;
        self.caller.write_memory(buffer, bytes_of(&metadata))?;
        Ok(SUCCESS)
    }

    fn statx(
        &self,
        path: &Path,
        link: FinalLink,
        mask: u32,
        buffer: u64,
    ) -> Result<BrokerAnswer, Errno> {
        let handle = self.open_handle(path, link)?;
        let fields = StatxFlags::from_bits_truncate(mask);
        let metadata = fs::statx(handle, "", AtFlags::EMPTY_PATH, fields)?;
        self.caller.write_memory(buffer, bytes_of(&metadata))?;
        Ok(SUCCESS)
    }

    fn check_access(&self, path: &Path, mode: u32) -> Result<BrokerAnswer, Errno> {
        let handle = self.open_handle(path, FinalLink::Follow)?;
        let access = Access::from_bits_truncate(mode);
        fs::access(path_of_descriptor(&handle), access)?;
        Ok(SUCCESS)
    }

    fn read_link(&self, path: &Path, buffer: u64, size: u64) -> Result<BrokerAnswer, Errno> {
        let handle = self.open_handle(path, FinalLink::UseLinkItself)?;
        // EINVAL is how `readlink` says that a file is not a link.
        let target = fs::readlinkat(handle, "", Vec::new()).or(Err(Errno::INVAL))?;
        let target = target.as_bytes();
        let length = target.len().min(size as usize);
        self.caller.write_memory(buffer, &target[..length])?;
        Ok(BrokerAnswer::Return(length as i64))
    }

    fn make_folder(&self, path: &Path, mode: u32) -> Result<BrokerAnswer, Errno> {
        // This covers `/tmp` itself, whose parent we could not open.
        if self.open_handle(path, FinalLink::UseLinkItself).is_ok() {
            return Err(Errno::EXIST);
        }
        let NameInFolder { folder, name } = self.open_parent(path)?;
        fs::mkdirat(folder, name, plain_permissions(mode))?;
        Ok(SUCCESS)
    }

    fn remove(&self, path: &Path, flags: u32) -> Result<BrokerAnswer, Errno> {
        let NameInFolder { folder, name } = self.open_parent(path)?;
        fs::unlinkat(folder, name, AtFlags::from_bits_truncate(flags))?;
        Ok(SUCCESS)
    }

    fn make_symlink(&self, path: &Path, target_address: u64) -> Result<BrokerAnswer, Errno> {
        let NameInFolder { folder, name } = self.open_parent(path)?;
        let target = self.caller.read_path(target_address)?;
        fs::symlinkat(target, folder, name)?;
        Ok(SUCCESS)
    }

    fn open_parent<'p>(&self, path: &'p Path) -> Result<NameInFolder<'p>, Errno> {
        let Some(Component::Normal(name)) = path.components().next_back() else {
            return Err(Errno::INVAL);
        };
        let parent = path.parent().ok_or(Errno::INVAL)?;
        let flags = OFlags::PATH | OFlags::DIRECTORY;
        let folder = self.open_in_own_folder(parent, flags, Mode::empty())?;
        Ok(NameInFolder { folder, name })
    }

    /// Opens a descriptor that only names the file.
    fn open_handle(&self, path: &Path, link: FinalLink) -> Result<OwnedFd, Errno> {
        self.open_in_own_folder(path, link.flags_for_handle(), Mode::empty())
    }

    /// Opens a path inside one of the program's writable folders. No link or `..` can lead out.
    fn open_in_own_folder(&self, path: &Path, flags: OFlags, mode: Mode) -> Result<OwnedFd, Errno> {
        let folder = self.allowed.writable_folder_of(path).ok_or(Errno::ACCESS)?;
        let rest = path.strip_prefix(folder).or(Err(Errno::ACCESS))?;
        open_beneath(folder, rest, flags, mode)
    }
}

/// Some container runtimes refuse `openat2`. It is better to learn that before any program runs.
pub fn check_openat2_works(folder: &Path) -> Result<(), Errno> {
    open_beneath(folder, Path::new(""), OFlags::PATH, Mode::empty())?;
    Ok(())
}

/// Opens the relative path `rest`, which may be empty, without leaving `folder`.
pub fn open_beneath(
    folder: &Path,
    rest: &Path,
    flags: OFlags,
    mode: Mode,
) -> Result<OwnedFd, Errno> {
    let folder_flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let folder = fs::open(folder, folder_flags, Mode::empty())?;
    let path = Path::new(".").join(rest);
    let resolve = ResolveFlags::BENEATH | ResolveFlags::NO_MAGICLINKS;
    match fs::openat2(folder, path, flags | OFlags::CLOEXEC, mode, resolve) {
        // This is how `openat2` says that the path leads out of the folder.
        Err(Errno::XDEV) => Err(Errno::ACCESS),
        result => result,
    }
}

/// Marks a structure that the kernel fills in whole, and that spells out its padding as fields.
trait KernelStructure {}
impl KernelStructure for fs::Stat {}
impl KernelStructure for fs::Statx {}

fn bytes_of<T: KernelStructure>(structure: &T) -> &[u8] {
    let start = std::ptr::from_ref(structure).cast();
    // SAFETY: every byte of such a structure is initialised, and the slice borrows it.
    unsafe { std::slice::from_raw_parts(start, size_of::<T>()) }
}
