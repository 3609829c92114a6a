//! The name of a Unix socket, and its form in a caller's memory: a `struct sockaddr_un`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use rustix::io::Errno;

use super::socket_table::SocketId;
use crate::linux::broker::brokered_call::NameArgument;
use crate::linux::broker::caller::Caller;

/// What the structure starts with.
const UNIX_FAMILY: [u8; 2] = (libc::AF_UNIX as libc::sa_family_t).to_ne_bytes();

#[derive(Clone, PartialEq)]
pub enum SocketName {
    Unnamed,
    Path(PathBuf),
    /// With the NUL that starts it.
    Abstract(Vec<u8>),
}

impl SocketName {
    /// For a program that leaves the choice to the kernel, which would pick five hex digits.
    pub fn automatic(socket: SocketId) -> Self {
        Self::Abstract(format!("\0{:05x}", socket.0 & 0xf_ffff).into_bytes())
    }

    pub fn read(caller: &Caller<'_>, argument: NameArgument) -> Result<Self, Errno> {
        let mut buffer = [0; size_of::<libc::sockaddr_un>()];
        let Some(structure) = buffer.get_mut(..argument.length as usize) else {
            return Err(Errno::INVAL);
        };
        caller.read_memory(argument.address, structure)?;
        let name = structure.strip_prefix(&UNIX_FAMILY).ok_or(Errno::INVAL)?;
        if name.is_empty() {
            return Ok(Self::Unnamed);
        }
        match name.iter().position(|&byte| byte == 0) {
            Some(0) => Ok(Self::Abstract(name.to_vec())),
            Some(end) => Ok(Self::Path(OsStr::from_bytes(&name[..end]).into())),
            None => Ok(Self::Path(OsStr::from_bytes(name).into())),
        }
    }

    /// Fills in the results of `getsockname`: as much as fits in the buffer, and the whole length.
    pub fn write(
        &self,
        caller: &Caller<'_>,
        buffer: u64,
        length_address: u64,
    ) -> Result<(), Errno> {
        let mut room = [0; size_of::<u32>()];
        caller.read_memory(length_address, &mut room)?;
        let structure = self.to_structure();
        let fitting = structure.len().min(u32::from_ne_bytes(room) as usize);
        caller.write_memory(buffer, &structure[..fitting])?;
        caller.write_memory(length_address, &(structure.len() as u32).to_ne_bytes())
    }

    fn to_structure(&self) -> Vec<u8> {
        match self {
            Self::Unnamed => UNIX_FAMILY.to_vec(),
            Self::Path(path) => [&UNIX_FAMILY, path.as_os_str().as_bytes(), &[0]].concat(),
            Self::Abstract(name) => [&UNIX_FAMILY, name.as_slice()].concat(),
        }
    }
}
