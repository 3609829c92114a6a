//! The sockets of a run that have a name, and the connections that may wait at them.

use std::os::fd::OwnedFd;

use rustix::io::{Errno, fcntl_dupfd_cloexec};
use rustix::net::{self, AddressFamily, SocketFlags, SocketType};

use super::connect_to_file;
use super::socket_name::SocketName;
use super::socket_table::SocketId;

/// Each costs the supervisor a descriptor.
const MAX_BOUND_SOCKETS: usize = 128;
/// A connection that waits to be accepted holds memory, but no descriptor that we could count.
const MAX_BACKLOG_OF_RUN: u32 = 1024;
const MAX_BACKLOG_OF_SOCKET: u32 = 256;

struct BoundSocket {
    id: SocketId,
    name: SocketName,
    /// A handle on its socket file. That does not keep the socket open.
    file: OwnedFd,
    /// `None` until it listens.
    backlog: Option<u32>,
}

#[derive(Default)]
pub struct BoundSockets {
    sockets: Vec<BoundSocket>,
}

impl BoundSockets {
    /// Fails if there are too many names, or if this one is abstract and taken.
    pub fn make_room_for(&mut self, name: &SocketName) -> Result<(), Errno> {
        self.sockets.retain(BoundSocket::is_open);
        if self.sockets.len() >= MAX_BOUND_SOCKETS {
            return Err(Errno::NFILE);
        }
        if matches!(name, SocketName::Abstract(_)) && self.find(name).is_some() {
            return Err(Errno::ADDRINUSE);
        }
        Ok(())
    }

    pub fn add(&mut self, id: SocketId, name: SocketName, file: OwnedFd) {
        self.sockets.push(BoundSocket {
            id,
            name,
            file,
            backlog: None,
        });
    }

    pub fn open_file_of(&self, name: &SocketName) -> Result<OwnedFd, Errno> {
        let socket = self.find(name).ok_or(Errno::CONNREFUSED)?;
        fcntl_dupfd_cloexec(&socket.file, 0)
    }

    fn find(&self, name: &SocketName) -> Option<&BoundSocket> {
        self.sockets.iter().find(|socket| socket.name == *name)
    }

    pub fn is_listening(&self, id: SocketId) -> bool {
        let mut sockets = self.sockets.iter();
        sockets.any(|socket| socket.id == id && socket.backlog.is_some())
    }

    /// Only a socket that we have bound may listen. The kernel can give another one an abstract name
    /// of its own accord, which the host would see.
    pub fn listen(&mut self, id: SocketId, copy: &OwnedFd, asked: u32) -> Result<(), Errno> {
        let granted: u32 = self
            .sockets
            .iter()
            .filter_map(|socket| socket.backlog)
            .sum();
        // Even with a backlog of 0, one connection can wait.
        let backlog = asked
            .min(MAX_BACKLOG_OF_SOCKET)
            .min(MAX_BACKLOG_OF_RUN - granted);
        let Some(socket) = self.sockets.iter_mut().find(|socket| socket.id == id) else {
            return Err(Errno::INVAL);
        };
        net::listen(copy, backlog as i32)?;
        socket.backlog = Some(backlog);
        Ok(())
    }
}

impl BoundSocket {
    /// Connecting with the wrong type of socket disturbs nobody, and fails in another way once the
    /// socket is closed. Unlike a search of descriptors, this also sees a socket inside a message.
    fn is_open(&self) -> bool {
        let flags = SocketFlags::CLOEXEC;
        let Ok(probe) = net::socket_with(AddressFamily::UNIX, SocketType::DGRAM, flags, None)
        else {
            return true;
        };
        connect_to_file(&probe, &self.file) != Err(Errno::CONNREFUSED)
    }
}
