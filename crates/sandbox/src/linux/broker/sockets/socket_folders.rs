//! Makes and finds socket files, in the run's scratch folders and nowhere else.

use std::ffi::OsString;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use rustix::fs::{self, AtFlags, CWD, Mode, OFlags};
use rustix::io::Errno;
use rustix::net::{self, SocketAddrUnix};

use crate::linux::broker::caller::Caller;
use crate::linux::broker::redirected_files::open_beneath;
use crate::linux::processes::path_of_descriptor;
use crate::linux::scratch::{ScratchFolder, ScratchSpace, folders};

/// What each socket file is called for a moment, beside the scratch folders.
const FIRST_NAME: &str = "new-socket";

pub struct SocketFolders {
    /// The folder that holds the scratch folders. Programs cannot write there.
    parent: OwnedFd,
    aliases: Vec<FolderAlias>,
}

/// A path by which a scratch folder is known, and our own path to it.
struct FolderAlias {
    known_as: PathBuf,
    real: PathBuf,
}

/// Where a new socket file is to go.
pub struct SocketPlace {
    folder: OwnedFd,
    name: OsString,
}

impl SocketFolders {
    pub fn new(scratch: &ScratchSpace) -> io::Result<Self> {
        Ok(Self {
            parent: folders::open_folder(CWD, &scratch.dir)?,
            aliases: Vec::new(),
        })
    }

    /// Allows sockets in `folder`, by paths that start with `known_as`. The first that fits wins.
    pub fn allow(&mut self, known_as: impl Into<PathBuf>, folder: &ScratchFolder) {
        self.aliases.push(FolderAlias {
            known_as: known_as.into(),
            real: folder.path.clone(),
        });
    }

    pub fn open_existing(&self, caller: &Caller<'_>, path: &Path) -> Result<OwnedFd, Errno> {
        self.open_handle(&absolute_path(caller, path)?)
    }

    pub fn place_for_new(&self, caller: &Caller<'_>, path: &Path) -> Result<SocketPlace, Errno> {
        let path = absolute_path(caller, path)?;
        // A failed `bind` must leave the socket free for another try, so we look before we bind.
        if self.open_handle(&path).is_ok() {
            return Err(Errno::ADDRINUSE);
        }
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(Errno::ACCESS);
        };
        Ok(SocketPlace {
            folder: self.open_handle(parent)?,
            name: name.to_owned(),
        })
    }

    fn open_handle(&self, path: &Path) -> Result<OwnedFd, Errno> {
        for alias in &self.aliases {
            if let Ok(rest) = path.strip_prefix(&alias.known_as) {
                return open_beneath(&alias.real, rest, OFlags::PATH, Mode::empty());
            }
        }
        Err(Errno::ACCESS)
    }

    /// Binds `socket` to a new file, and returns a handle on that. Without a `place`, the file has
    /// no name.
    pub fn bind(&self, socket: &OwnedFd, place: Option<SocketPlace>) -> Result<OwnedFd, Errno> {
        // The path of a socket may be only 107 bytes long, and this one always fits.
        let path = format!("{}/{FIRST_NAME}", path_of_descriptor(&self.parent));
        net::bind(socket, &SocketAddrUnix::new(path)?)?;
        let file = self.open_and_link_new_file(place);
        fs::unlinkat(&self.parent, FIRST_NAME, AtFlags::empty())?;
        file
    }

    fn open_and_link_new_file(&self, place: Option<SocketPlace>) -> Result<OwnedFd, Errno> {
        if let Some(SocketPlace { folder, name }) = place {
            match fs::linkat(&self.parent, FIRST_NAME, folder, name, AtFlags::empty()) {
                Err(Errno::EXIST) => return Err(Errno::ADDRINUSE),
                result => result?,
            }
        }
        let flags = OFlags::PATH | OFlags::CLOEXEC;
        fs::openat(&self.parent, FIRST_NAME, flags, Mode::empty())
    }
}

fn absolute_path(caller: &Caller<'_>, path: &Path) -> Result<PathBuf, Errno> {
    if path.is_absolute() {
        return Ok(path.to_owned());
    }
    let link = caller.proc_folder().join("cwd");
    let current_folder = std::fs::read_link(link).or(Err(Errno::NOENT))?;
    Ok(current_folder.join(path))
}
