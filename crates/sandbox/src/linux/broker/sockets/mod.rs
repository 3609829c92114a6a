//! Gives a run Unix sockets that reach only each other.
//!
//! Neither a read-only mount nor Landlock stops `connect` on a socket that a program can name. So
//! the kernel never sees a program's own `bind`, `listen` or `connect`. We make each socket, keep a
//! copy, and carry out those calls on the copy. An abstract name exists only in our own table.
//!
//! A program never holds a real datagram socket, since `sendmsg` on one could name any target. For
//! a pair of them it gets sequenced-packet sockets, which keep messages apart in the same way.

mod bound_sockets;
mod socket_folders;
mod socket_name;
mod socket_table;

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustix::fs::FileType;
use rustix::io::Errno;
use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType};

use self::bound_sockets::BoundSockets;
pub use self::socket_folders::SocketFolders;
use self::socket_name::SocketName;
use self::socket_table::{SocketId, SocketTable};
use super::brokered_call::{NULL_ADDRESS, NameArgument, SocketCall, SocketEnd, SocketOptions};
use super::caller::Caller;
use super::{BrokerAnswer, SUCCESS};
use crate::linux::processes::{ProcessTree, path_of_descriptor};

/// Each `connect` that is under way costs the supervisor a thread and two descriptors.
const MAX_WAITING_CONNECTS: usize = 128;

pub struct SocketBroker {
    /// Shared with the threads that connect.
    table: Arc<Mutex<SocketTable>>,
    bound: BoundSockets,
    folders: SocketFolders,
    tree: ProcessTree,
}

impl SocketBroker {
    pub fn new(folders: SocketFolders, proc_folder: &Path) -> io::Result<Self> {
        Ok(Self {
            table: Arc::default(),
            bound: BoundSockets::default(),
            folders,
            tree: ProcessTree::open(proc_folder)?,
        })
    }

    /// Closes our copies of the run's sockets, and forgets their names.
    pub fn end_run(&mut self) {
        *lock(&self.table) = SocketTable::default();
        self.bound = BoundSockets::default();
    }

    pub fn handle(&mut self, caller: &Caller<'_>, call: SocketCall) -> Result<BrokerAnswer, Errno> {
        match call {
            SocketCall::Create(options) => self.create(caller, options),
            SocketCall::CreateDatagramPair { options, result } => {
                create_datagram_pair(caller, options, result)
            }
            SocketCall::Bind { fd, name } => self.bind(caller, fd, name),
            SocketCall::Listen { fd, backlog } => self.listen(caller, fd, backlog),
            SocketCall::Connect { fd, name } => self.connect(caller, fd, name),
            SocketCall::GetName {
                fd,
                end,
                buffer,
                length_address,
            } => self.get_name(caller, fd, end, buffer, length_address),
            SocketCall::SendMessage { header } => refuse_addressed_message(caller, header),
        }
    }

    fn create(&self, caller: &Caller<'_>, options: SocketOptions) -> Result<BrokerAnswer, Errno> {
        if ![SocketType::STREAM, SocketType::SEQPACKET].contains(&options.socket_type) {
            return Err(Errno::ACCESS);
        }
        let mut table = lock(&self.table);
        table.make_room(&self.tree)?;
        let flags = own_flags(options);
        let socket = net::socket_with(AddressFamily::UNIX, options.socket_type, flags, None)?;
        let fd = caller.add_descriptor(&socket, options.flags)?;
        table.add(socket)?;
        Ok(BrokerAnswer::Return(fd.into()))
    }

    fn bind(
        &mut self,
        caller: &Caller<'_>,
        fd: i32,
        argument: NameArgument,
    ) -> Result<BrokerAnswer, Errno> {
        let id = identify(caller, fd)?;
        let mut name = SocketName::read(caller, argument)?;
        if name == SocketName::Unnamed {
            name = SocketName::automatic(id);
        }
        let place = match &name {
            SocketName::Path(path) => Some(self.folders.place_for_new(caller, path)?),
            SocketName::Abstract(_) | SocketName::Unnamed => None,
        };

        let mut table = lock(&self.table);
        // Our copy of a socket that the program has closed would keep its name taken.
        table.forget_closed(&self.tree);
        self.bound.make_room_for(&name)?;
        let socket = table.get_mut(id).ok_or(Errno::INVAL)?;
        let copy = socket.copy.as_ref().ok_or(Errno::INVAL)?;
        let file = self.folders.bind(copy, place)?;
        self.bound.add(id, name.clone(), file);
        socket.own_name = name;
        Ok(SUCCESS)
    }

    fn listen(&mut self, caller: &Caller<'_>, fd: i32, asked: u32) -> Result<BrokerAnswer, Errno> {
        let id = identify(caller, fd)?;
        if self.bound.is_listening(id) {
            return Ok(SUCCESS);
        }
        let mut table = lock(&self.table);
        let socket = table.get_mut(id).ok_or(Errno::INVAL)?;
        let copy = socket.copy.as_ref().ok_or(Errno::INVAL)?;
        self.bound.listen(id, copy, asked)?;
        socket.copy = None;
        Ok(SUCCESS)
    }

    /// Connects on a thread of its own, because the call waits while the listener's queue is full.
    fn connect(
        &self,
        caller: &Caller<'_>,
        fd: i32,
        argument: NameArgument,
    ) -> Result<BrokerAnswer, Errno> {
        let id = identify(caller, fd)?;
        let name = SocketName::read(caller, argument)?;
        let target = match &name {
            SocketName::Path(path) => self.folders.open_existing(caller, path)?,
            SocketName::Abstract(_) => self.bound.open_file_of(&name)?,
            SocketName::Unnamed => return Err(Errno::INVAL),
        };
        // Each thread that connects holds the table.
        if Arc::strong_count(&self.table) > MAX_WAITING_CONNECTS {
            return Err(Errno::AGAIN);
        }
        let copy = lock(&self.table).take_copy_to_connect(id)?;
        let table = Arc::clone(&self.table);
        caller.answer_from_new_thread(move || {
            let result = connect_to_file(&copy, &target);
            lock(&table).finish_connecting(id, copy, result.and(Ok(name)));
            result
        })
    }

    /// The kernel knows a socket only by the name under which we bound it.
    fn get_name(
        &self,
        caller: &Caller<'_>,
        fd: i32,
        end: SocketEnd,
        buffer: u64,
        length_address: u64,
    ) -> Result<BrokerAnswer, Errno> {
        let mut table = lock(&self.table);
        let Some(socket) = identify(caller, fd).ok().and_then(|id| table.get_mut(id)) else {
            return Ok(BrokerAnswer::LetThrough);
        };
        let name = match end {
            SocketEnd::Own => &socket.own_name,
            SocketEnd::Peer => &socket.peer_name,
        };
        if *name == SocketName::Unnamed {
            return Ok(BrokerAnswer::LetThrough);
        }
        name.write(caller, buffer, length_address)?;
        Ok(SUCCESS)
    }
}

fn lock(table: &Mutex<SocketTable>) -> MutexGuard<'_, SocketTable> {
    table.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `result` is where the caller wants the two descriptors.
fn create_datagram_pair(
    caller: &Caller<'_>,
    options: SocketOptions,
    result: u64,
) -> Result<BrokerAnswer, Errno> {
    let flags = own_flags(options);
    let (first, second) = net::socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, flags, None)?;
    let fds = [
        caller.add_descriptor(&first, options.flags)?.to_ne_bytes(),
        caller.add_descriptor(&second, options.flags)?.to_ne_bytes(),
    ];
    caller.write_memory(result, fds.as_flattened())?;
    Ok(SUCCESS)
}

/// Our copy must never reach the next program that we start.
fn own_flags(options: SocketOptions) -> SocketFlags {
    options.flags | SocketFlags::CLOEXEC
}

/// Which socket the caller's descriptor stands for. If the caller swaps it now, we still act only
/// on a socket of its own run.
fn identify(caller: &Caller<'_>, fd: i32) -> Result<SocketId, Errno> {
    let link = caller.proc_folder().join(format!("fd/{fd}"));
    let file = rustix::fs::stat(link).or(Err(Errno::BADF))?;
    if FileType::from_raw_mode(file.st_mode) != FileType::Socket {
        return Err(Errno::NOTSOCK);
    }
    Ok(SocketId::of(&file))
}

/// Connects to the very socket file that `file` holds, whatever has become of its name.
fn connect_to_file(socket: &OwnedFd, file: &OwnedFd) -> Result<(), Errno> {
    net::connect(socket, &SocketAddrUnix::new(path_of_descriptor(file))?)
}

/// A sequenced-packet socket ignores a message's address, and would deliver it to its peer. This
/// check only spares the program that surprise, so nothing is lost if the program evades it.
fn refuse_addressed_message(caller: &Caller<'_>, header: u64) -> Result<BrokerAnswer, Errno> {
    // A `struct msghdr` starts with the pointer to the address, and its length.
    let mut words = [[0; size_of::<u64>()]; 2];
    let _ = caller.read_memory(header, words.as_flattened_mut());
    let [pointer, length] = words.map(u64::from_ne_bytes);
    if pointer != NULL_ADDRESS && length as u32 != 0 {
        return Err(Errno::ACCESS);
    }
    Ok(BrokerAnswer::LetThrough)
}
