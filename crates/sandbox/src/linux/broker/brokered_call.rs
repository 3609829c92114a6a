//! What a brokered system call asks for, whichever of its many forms the program used.
//!
//! Every address here is one in the caller's memory.

use std::os::fd::RawFd;

use rustix::fs::OFlags;
use rustix::net::{SocketFlags, SocketType};

/// A null pointer in the caller's memory.
pub const NULL_ADDRESS: u64 = 0;

pub enum BrokeredCall {
    NewThread,
    NewProcess,
    /// `target` is an id as `kill` takes it.
    Signal {
        target: i32,
    },
    /// Sets what SIGCHLD does. `action` is the address of the kernel's `struct sigaction`.
    HandleChildSignal {
        action: u64,
    },
    UsePath(PathArgument, PathOperation),
    NewName {
        from: PathArgument,
        to: PathArgument,
        method: NamingMethod,
    },
    Change(PathArgument, FileChange),
    /// Reads or sets the resource limits of the process with this id.
    Limits {
        target: i32,
    },
    Socket(SocketCall),
}

/// A call on a Unix socket. Each `fd` is one of the caller's descriptors.
pub enum SocketCall {
    Create(SocketOptions),
    CreateDatagramPair {
        options: SocketOptions,
        result: u64,
    },
    Bind {
        fd: RawFd,
        name: NameArgument,
    },
    Listen {
        fd: RawFd,
        backlog: u32,
    },
    Connect {
        fd: RawFd,
        name: NameArgument,
    },
    GetName {
        fd: RawFd,
        end: SocketEnd,
        buffer: u64,
        length_address: u64,
    },
    SendMessage {
        header: u64,
    },
}

#[derive(Clone, Copy)]
pub struct SocketOptions {
    pub socket_type: SocketType,
    pub flags: SocketFlags,
}

/// A socket's name as a system call takes it.
#[derive(Clone, Copy)]
pub struct NameArgument {
    pub address: u64,
    pub length: u32,
}

#[derive(Clone, Copy)]
pub enum SocketEnd {
    Own,
    Peer,
}

/// A path as a system call takes it.
#[derive(Clone, Copy)]
pub struct PathArgument {
    /// The caller's descriptor from which a relative path starts, or `AT_FDCWD`.
    pub base: RawFd,
    /// Where the path's text is. `NULL_ADDRESS` means the file that `base` itself has open.
    pub address: u64,
}

/// An operation on one path. Landlock can check it, but the path may need redirecting.
#[derive(Clone, Copy)]
pub enum PathOperation {
    Open {
        flags: OFlags,
        mode: u32,
    },
    Stat {
        buffer: u64,
        link: FinalLink,
    },
    Statx {
        buffer: u64,
        mask: u32,
        link: FinalLink,
    },
    Access {
        mode: u32,
    },
    ReadLink {
        buffer: u64,
        size: u64,
    },
    MakeFolder {
        mode: u32,
    },
    Remove {
        flags: u32,
    },
    Symlink {
        target_address: u64,
    },
}

/// How a file gets its new name.
#[derive(Clone, Copy)]
pub enum NamingMethod {
    Rename { flags: u32 },
    HardLink,
}

/// A change to a file that Landlock does not restrict on every kernel.
#[derive(Clone, Copy)]
pub enum FileChange {
    Mode(u32),
    Times { address: u64, link: FinalLink },
    Length(u64),
}

/// What a call does when the last part of its path is a symbolic link.
#[derive(Clone, Copy)]
pub enum FinalLink {
    Follow,
    UseLinkItself,
}

impl FinalLink {
    /// Reads the `AT_` flags of a system call.
    pub fn from_flags(flags: u64) -> Self {
        if flags as i32 & libc::AT_SYMLINK_NOFOLLOW == 0 {
            Self::Follow
        } else {
            Self::UseLinkItself
        }
    }

    /// The flags that open a handle on the file that is meant, without reading or writing it.
    pub fn flags_for_handle(self) -> OFlags {
        match self {
            Self::Follow => OFlags::PATH,
            Self::UseLinkItself => OFlags::PATH | OFlags::NOFOLLOW,
        }
    }
}
