//! Turns the number and the raw arguments of a system call into a `BrokeredCall`.
//!
//! In the two tables, `a` to `e` are the call's arguments in the order of its manual page. The
//! functions below the tables give them their names and types.

use libc::*;
use rustix::fs::OFlags;
use rustix::net::{SocketFlags, SocketType};

use super::brokered_call::{
    BrokeredCall, FileChange, FinalLink, NULL_ADDRESS, NameArgument, NamingMethod, PathArgument,
    PathOperation, SocketCall, SocketEnd, SocketOptions,
};
use crate::linux::seccomp::call_numbers::SYS_renameat;

const NO_FLAGS: u64 = 0;

/// Returns `None` for a call that the broker does not know.
#[expect(non_upper_case_globals, reason = "libc's names for system calls")]
pub fn decode_call(number: c_long, arguments: [u64; 6]) -> Option<BrokeredCall> {
    let [a, b, c, d, e, _] = arguments;
    let call = match number {
        SYS_clone => new_task(a),
        SYS_kill | SYS_tkill | SYS_tgkill => signal(a),
        SYS_rt_sigqueueinfo | SYS_rt_tgsigqueueinfo => signal(a),
        // Attaching is the only request that the filter passes on. It stops its target, as a signal does.
        SYS_ptrace => signal(b),
        // The filter passes it on only for SIGCHLD.
        SYS_rt_sigaction => BrokeredCall::HandleChildSignal { action: b },
        SYS_openat => open_file(path_at(a, b), c, d),
        SYS_newfstatat => stat_file(path_at(a, b), c, FinalLink::from_flags(d)),
        SYS_statx => statx_file(path_at(a, b), FinalLink::from_flags(c), d, e),
        SYS_faccessat | SYS_faccessat2 => check_access(path_at(a, b), c),
        SYS_readlinkat => read_link(path_at(a, b), c, d),
        SYS_mkdirat => make_folder(path_at(a, b), c),
        SYS_unlinkat => remove_name(path_at(a, b), c),
        SYS_symlinkat => make_symlink(a, path_at(b, c)),
        SYS_renameat => rename_file(path_at(a, b), path_at(c, d), NO_FLAGS),
        SYS_renameat2 => rename_file(path_at(a, b), path_at(c, d), e),
        SYS_linkat => make_hard_link(path_at(a, b), path_at(c, d)),
        SYS_fchmod => change_mode(path_at(a, NULL_ADDRESS), b),
        SYS_fchmodat => change_mode(path_at(a, b), c),
        SYS_utimensat => change_times(path_at(a, b), c, FinalLink::from_flags(d)),
        SYS_truncate => change_length(path_at_cwd(a), b),
        SYS_prlimit64 => BrokeredCall::Limits { target: a as i32 },
        SYS_socket => BrokeredCall::Socket(SocketCall::Create(socket_options(b))),
        SYS_socketpair => create_datagram_pair(socket_options(b), d),
        SYS_bind => bind_socket(a, socket_name(b, c)),
        SYS_listen => listen_on_socket(a, b),
        SYS_connect => connect_socket(a, socket_name(b, c)),
        SYS_getsockname => get_socket_name(a, SocketEnd::Own, b, c),
        SYS_getpeername => get_socket_name(a, SocketEnd::Peer, b, c),
        SYS_sendmsg => BrokeredCall::Socket(SocketCall::SendMessage { header: b }),
        _ => return decode_legacy_call(number, arguments),
    };
    Some(call)
}

/// Decodes the older forms of the same calls.
#[cfg(target_arch = "x86_64")]
#[expect(non_upper_case_globals, reason = "libc's names for system calls")]
fn decode_legacy_call(number: c_long, arguments: [u64; 6]) -> Option<BrokeredCall> {
    const CREAT_FLAGS: u64 = (O_CREAT | O_WRONLY | O_TRUNC) as u64;
    let [a, b, c, ..] = arguments;
    let call = match number {
        SYS_fork | SYS_vfork => BrokeredCall::NewProcess,
        SYS_open => open_file(path_at_cwd(a), b, c),
        SYS_creat => open_file(path_at_cwd(a), CREAT_FLAGS, b),
        SYS_stat => stat_file(path_at_cwd(a), b, FinalLink::Follow),
        SYS_lstat => stat_file(path_at_cwd(a), b, FinalLink::UseLinkItself),
        SYS_access => check_access(path_at_cwd(a), b),
        SYS_readlink => read_link(path_at_cwd(a), b, c),
        SYS_mkdir => make_folder(path_at_cwd(a), b),
        SYS_unlink => remove_name(path_at_cwd(a), NO_FLAGS),
        SYS_rmdir => remove_name(path_at_cwd(a), AT_REMOVEDIR as u64),
        SYS_symlink => make_symlink(a, path_at_cwd(b)),
        SYS_rename => rename_file(path_at_cwd(a), path_at_cwd(b), NO_FLAGS),
        SYS_link => make_hard_link(path_at_cwd(a), path_at_cwd(b)),
        SYS_chmod => change_mode(path_at_cwd(a), b),
        _ => return None,
    };
    Some(call)
}

/// Newer architectures never had the older forms.
#[cfg(not(target_arch = "x86_64"))]
fn decode_legacy_call(_number: c_long, _arguments: [u64; 6]) -> Option<BrokeredCall> {
    None
}

fn path_at(base: u64, address: u64) -> PathArgument {
    PathArgument {
        base: base as i32,
        address,
    }
}

fn path_at_cwd(address: u64) -> PathArgument {
    PathArgument {
        base: AT_FDCWD,
        address,
    }
}

fn new_task(clone_flags: u64) -> BrokeredCall {
    if clone_flags & CLONE_THREAD as u64 != 0 {
        BrokeredCall::NewThread
    } else {
        BrokeredCall::NewProcess
    }
}

fn signal(target: u64) -> BrokeredCall {
    let target = target as i32;
    BrokeredCall::Signal { target }
}

fn open_file(path: PathArgument, flags: u64, mode: u64) -> BrokeredCall {
    let flags = OFlags::from_bits_truncate(flags as u32);
    let mode = mode as u32;
    BrokeredCall::UsePath(path, PathOperation::Open { flags, mode })
}

fn stat_file(path: PathArgument, buffer: u64, link: FinalLink) -> BrokeredCall {
    BrokeredCall::UsePath(path, PathOperation::Stat { buffer, link })
}

fn statx_file(path: PathArgument, link: FinalLink, mask: u64, buffer: u64) -> BrokeredCall {
    let mask = mask as u32;
    BrokeredCall::UsePath(path, PathOperation::Statx { buffer, mask, link })
}

fn check_access(path: PathArgument, mode: u64) -> BrokeredCall {
    BrokeredCall::UsePath(path, PathOperation::Access { mode: mode as u32 })
}

fn read_link(path: PathArgument, buffer: u64, size: u64) -> BrokeredCall {
    BrokeredCall::UsePath(path, PathOperation::ReadLink { buffer, size })
}

fn make_folder(path: PathArgument, mode: u64) -> BrokeredCall {
    BrokeredCall::UsePath(path, PathOperation::MakeFolder { mode: mode as u32 })
}

fn remove_name(path: PathArgument, flags: u64) -> BrokeredCall {
    let flags = flags as u32;
    BrokeredCall::UsePath(path, PathOperation::Remove { flags })
}

fn make_symlink(target_address: u64, path: PathArgument) -> BrokeredCall {
    BrokeredCall::UsePath(path, PathOperation::Symlink { target_address })
}

fn rename_file(from: PathArgument, to: PathArgument, flags: u64) -> BrokeredCall {
    let flags = flags as u32;
    let method = NamingMethod::Rename { flags };
    BrokeredCall::NewName { from, to, method }
}

fn make_hard_link(from: PathArgument, to: PathArgument) -> BrokeredCall {
    let method = NamingMethod::HardLink;
    BrokeredCall::NewName { from, to, method }
}

fn change_mode(path: PathArgument, mode: u64) -> BrokeredCall {
    BrokeredCall::Change(path, FileChange::Mode(mode as u32))
}

fn change_times(path: PathArgument, address: u64, link: FinalLink) -> BrokeredCall {
    BrokeredCall::Change(path, FileChange::Times { address, link })
}

fn change_length(path: PathArgument, length: u64) -> BrokeredCall {
    BrokeredCall::Change(path, FileChange::Length(length))
}

fn socket_options(type_and_flags: u64) -> SocketOptions {
    let bits = type_and_flags as u32;
    let flags =
        SocketFlags::from_bits_retain(bits) & (SocketFlags::CLOEXEC | SocketFlags::NONBLOCK);
    let socket_type = SocketType::from_raw(bits & !flags.bits());
    SocketOptions { socket_type, flags }
}

fn socket_name(address: u64, length: u64) -> NameArgument {
    let length = length as u32;
    NameArgument { address, length }
}

fn create_datagram_pair(options: SocketOptions, result: u64) -> BrokeredCall {
    BrokeredCall::Socket(SocketCall::CreateDatagramPair { options, result })
}

fn bind_socket(fd: u64, name: NameArgument) -> BrokeredCall {
    let fd = fd as i32;
    BrokeredCall::Socket(SocketCall::Bind { fd, name })
}

fn listen_on_socket(fd: u64, backlog: u64) -> BrokeredCall {
    let (fd, backlog) = (fd as i32, backlog as u32);
    BrokeredCall::Socket(SocketCall::Listen { fd, backlog })
}

fn connect_socket(fd: u64, name: NameArgument) -> BrokeredCall {
    let fd = fd as i32;
    BrokeredCall::Socket(SocketCall::Connect { fd, name })
}

fn get_socket_name(fd: u64, end: SocketEnd, buffer: u64, length_address: u64) -> BrokeredCall {
    BrokeredCall::Socket(SocketCall::GetName {
        fd: fd as i32,
        end,
        buffer,
        length_address,
    })
}
