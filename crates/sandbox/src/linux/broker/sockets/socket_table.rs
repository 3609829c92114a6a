//! The sockets that we have made for a run.

use std::collections::{HashMap, HashSet};
use std::os::fd::OwnedFd;

use rustix::fs::Stat;
use rustix::io::Errno;

use super::socket_name::SocketName;
use crate::linux::processes::ProcessTree;

/// A run must not use up the supervisor's descriptors, which it needs to take its samples.
const MAX_COPIES: usize = 256;
/// We see each socket being made, but not closed. So we look for closed ones this often.
const SOCKETS_BETWEEN_SEARCHES: usize = 64;

/// The number of a socket's inode, which is the same through every descriptor.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SocketId(pub u64);

impl SocketId {
    pub fn of(socket: &Stat) -> Self {
        Self(socket.st_ino)
    }
}

pub struct KnownSocket {
    /// Given up once the socket listens or is connected, so that the program can really close it.
    pub copy: Option<OwnedFd>,
    pub own_name: SocketName,
    pub peer_name: SocketName,
}

#[derive(Default)]
pub struct SocketTable {
    sockets: HashMap<SocketId, KnownSocket>,
    added_since_search: usize,
}

impl SocketTable {
    /// Fails if the run holds too many sockets that neither listen nor are connected.
    pub fn make_room(&mut self, tree: &ProcessTree) -> Result<(), Errno> {
        if self.added_since_search >= SOCKETS_BETWEEN_SEARCHES || self.is_full() {
            self.forget_closed(tree);
        }
        if self.is_full() {
            return Err(Errno::NFILE);
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        let copies = self.sockets.values().filter(|known| known.copy.is_some());
        copies.count() >= MAX_COPIES
    }

    pub fn forget_closed(&mut self, tree: &ProcessTree) {
        // One search can miss a socket, if a process forks or a thread ends just then.
        let mut open_files = tree.open_files(&tree.descendants());
        open_files.extend(tree.open_files(&tree.descendants()));
        let open: HashSet<SocketId> = open_files.iter().map(SocketId::of).collect();
        self.sockets.retain(|id, _| open.contains(id));
        self.added_since_search = 0;
    }

    pub fn add(&mut self, copy: OwnedFd) -> Result<(), Errno> {
        let id = SocketId::of(&rustix::fs::fstat(&copy)?);
        let socket = KnownSocket {
            copy: Some(copy),
            own_name: SocketName::Unnamed,
            peer_name: SocketName::Unnamed,
        };
        self.sockets.insert(id, socket);
        self.added_since_search += 1;
        Ok(())
    }

    pub fn get_mut(&mut self, id: SocketId) -> Option<&mut KnownSocket> {
        self.sockets.get_mut(&id)
    }

    pub fn take_copy_to_connect(&mut self, id: SocketId) -> Result<OwnedFd, Errno> {
        // A socket that we did not make came from `socketpair` or `accept`.
        let socket = self.get_mut(id).ok_or(Errno::ISCONN)?;
        socket.copy.take().ok_or(Errno::ISCONN)
    }

    /// After a failure we keep the copy, since the program may try again.
    pub fn finish_connecting(
        &mut self,
        id: SocketId,
        copy: OwnedFd,
        peer: Result<SocketName, Errno>,
    ) {
        let Some(socket) = self.get_mut(id) else {
            return;
        };
        match peer {
            Ok(name) => socket.peer_name = name,
            Err(_) => socket.copy = Some(copy),
        }
    }
}
