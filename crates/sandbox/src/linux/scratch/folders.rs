//! Opens, lists and empties folders that a program has written to.
//!
//! Such a folder may hold links to anywhere, folders without permissions, and very deep nesting.

use std::ffi::{CStr, CString};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::fs::{AtFlags, Dir, Mode, OFlags};
use rustix::io::Errno;

use crate::linux::processes::path_of_descriptor;

/// How deep a walk goes. It holds a descriptor open for each level.
pub const MAX_DEPTH: u32 = 64;

/// Opens a folder for reading, without following a link. If its owner has taken away their own
/// permissions, gives them back first.
pub fn open_folder(parent: impl AsFd, name: impl rustix::path::Arg) -> Result<OwnedFd, Errno> {
    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let handle = rustix::fs::openat(parent, name, flags | OFlags::PATH, Mode::empty())?;
    let mode = Mode::from_raw_mode(rustix::fs::fstat(&handle)?.st_mode);
    if !mode.contains(Mode::RWXU) {
        // We go by the descriptor, because the name could have become a link to someone else's
        // file.
        rustix::fs::chmod(path_of_descriptor(&handle), Mode::RWXU)?;
    }
    rustix::fs::openat(&handle, c".", flags, Mode::empty())
}

/// The names in a folder, without `.` and `..`.
pub fn list_names(folder: impl AsFd) -> Result<Vec<CString>, Errno> {
    let mut names = Vec::new();
    for entry in Dir::read_from(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        if name != c"." && name != c".." {
            names.push(name.to_owned());
        }
    }
    Ok(names)
}

/// Removes everything inside `folder`, however deep it lies.
pub fn remove_contents(folder: BorrowedFd<'_>) -> Result<(), Errno> {
    let mut remover = ContentsRemover {
        top: folder,
        last_name_number: 0,
    };
    // A round can move deep folders up to the top, so we go on until nothing is left.
    loop {
        let names = list_names(folder)?;
        if names.is_empty() {
            return Ok(());
        }
        for name in names {
            remover.remove(folder, &name, 0)?;
        }
    }
}

struct ContentsRemover<'a> {
    /// The folder that is being emptied.
    top: BorrowedFd<'a>,
    /// Numbers the new names of the folders that are moved to the top.
    last_name_number: u64,
}

impl ContentsRemover<'_> {
    /// Removes a file, or a folder with its contents. A folder that lies too deep is moved to the
    /// top instead, for the next round.
    fn remove(&mut self, parent: BorrowedFd<'_>, name: &CStr, depth: u32) -> Result<(), Errno> {
        match rustix::fs::unlinkat(parent, name, AtFlags::empty()) {
            Ok(()) | Err(Errno::NOENT) => Ok(()),
            Err(Errno::ISDIR) => self.remove_folder(parent, name, depth),
            Err(errno) => Err(errno),
        }
    }

    fn remove_folder(
        &mut self,
        parent: BorrowedFd<'_>,
        name: &CStr,
        depth: u32,
    ) -> Result<(), Errno> {
        // Opening restores the folder's permissions, which a move needs too.
        let folder = open_folder(parent, name)?;
        if depth == MAX_DEPTH {
            return self.move_to_top(parent, name);
        }
        for inner_name in list_names(&folder)? {
            self.remove(folder.as_fd(), &inner_name, depth + 1)?;
        }
        rustix::fs::unlinkat(parent, name, AtFlags::REMOVEDIR)
    }

    fn move_to_top(&mut self, parent: BorrowedFd<'_>, name: &CStr) -> Result<(), Errno> {
        loop {
            self.last_name_number += 1;
            let new_name = format!("lifted-{}", self.last_name_number);
            match rustix::fs::renameat(parent, name, self.top, new_name) {
                // The program has taken this name, so we try the next.
                Err(Errno::EXIST | Errno::NOTEMPTY | Errno::NOTDIR | Errno::INVAL) => continue,
                result => return result,
            }
        }
    }
}
