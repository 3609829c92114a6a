//! Reads the many spellings of each brokered system call into one form.

use libc::*;

/// A path in the caller's memory, and the descriptor that it is relative to. Address 0 means the descriptor itself.
#[derive(Clone, Copy)]
pub struct PathArgument {
    pub base: i32,
    pub address: u64,
}

pub enum Call {
    Fork { is_thread: bool },
    Signal { target: i32 },
    File(PathArgument, Operation),
}

#[derive(Clone, Copy)]
pub enum Operation {
    Open {
        flags: i32,
        mode: u32,
    },
    Stat {
        buffer: u64,
        follow: bool,
    },
    Statx {
        buffer: u64,
        mask: u32,
        follow: bool,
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
        target: u64,
    },
    Rename {
        to: PathArgument,
        flags: u32,
    },
    Link {
        to: PathArgument,
    },
    Change(Change),
}

/// What Landlock does not restrict on every kernel.
#[derive(Clone, Copy)]
pub enum Change {
    Mode(u32),
    Times { address: u64, follow: bool },
    Length(u64),
}

fn at(base: u64, address: u64) -> PathArgument {
    PathArgument {
        base: base as i32,
        address,
    }
}

fn plain(address: u64) -> PathArgument {
    PathArgument {
        base: AT_FDCWD,
        address,
    }
}

impl Call {
    #[expect(non_upper_case_globals, reason = "libc's names for system calls")]
    pub fn decode(number: c_long, arguments: [u64; 6]) -> Option<Self> {
        let [a, b, c, d, e, _] = arguments;
        let follows = |flags: u64| flags as i32 & AT_SYMLINK_NOFOLLOW == 0;
        let (path, operation) = match number {
            SYS_clone => {
                return Some(Self::Fork {
                    is_thread: a & CLONE_THREAD as u64 != 0,
                });
            }
            SYS_kill | SYS_tkill | SYS_tgkill | SYS_rt_sigqueueinfo | SYS_rt_tgsigqueueinfo => {
                return Some(Self::Signal { target: a as i32 });
            }
            SYS_openat => (
                at(a, b),
                Operation::Open {
                    flags: c as i32,
                    mode: d as u32,
                },
            ),
            SYS_newfstatat => (
                at(a, b),
                Operation::Stat {
                    buffer: c,
                    follow: follows(d),
                },
            ),
            SYS_statx => (
                at(a, b),
                Operation::Statx {
                    buffer: e,
                    mask: d as u32,
                    follow: follows(c),
                },
            ),
            SYS_faccessat | SYS_faccessat2 => (at(a, b), Operation::Access { mode: c as u32 }),
            SYS_readlinkat => (at(a, b), Operation::ReadLink { buffer: c, size: d }),
            SYS_mkdirat => (at(a, b), Operation::MakeFolder { mode: c as u32 }),
            SYS_unlinkat => (at(a, b), Operation::Remove { flags: c as u32 }),
            SYS_symlinkat => (at(b, c), Operation::Symlink { target: a }),
            SYS_renameat2 => (
                at(a, b),
                Operation::Rename {
                    to: at(c, d),
                    flags: e as u32,
                },
            ),
            SYS_linkat => (at(a, b), Operation::Link { to: at(c, d) }),
            SYS_fchmod => (at(a, 0), Operation::Change(Change::Mode(b as u32))),
            SYS_fchmodat => (at(a, b), Operation::Change(Change::Mode(c as u32))),
            SYS_utimensat => (
                at(a, b),
                Operation::Change(Change::Times {
                    address: c,
                    follow: follows(d),
                }),
            ),
            SYS_truncate => (plain(a), Operation::Change(Change::Length(b))),
            _ => return Self::decode_legacy(number, arguments),
        };
        Some(Self::File(path, operation))
    }

    #[cfg(target_arch = "x86_64")]
    #[expect(non_upper_case_globals, reason = "libc's names for system calls")]
    fn decode_legacy(number: c_long, [a, b, c, d, ..]: [u64; 6]) -> Option<Self> {
        let (path, operation) = match number {
            SYS_fork | SYS_vfork => return Some(Self::Fork { is_thread: false }),
            SYS_open => (
                plain(a),
                Operation::Open {
                    flags: b as i32,
                    mode: c as u32,
                },
            ),
            SYS_creat => (
                plain(a),
                Operation::Open {
                    flags: O_CREAT | O_WRONLY | O_TRUNC,
                    mode: b as u32,
                },
            ),
            SYS_stat | SYS_lstat => (
                plain(a),
                Operation::Stat {
                    buffer: b,
                    follow: number == SYS_stat,
                },
            ),
            SYS_access => (plain(a), Operation::Access { mode: b as u32 }),
            SYS_readlink => (plain(a), Operation::ReadLink { buffer: b, size: c }),
            SYS_mkdir => (plain(a), Operation::MakeFolder { mode: b as u32 }),
            SYS_unlink => (plain(a), Operation::Remove { flags: 0 }),
            SYS_rmdir => (
                plain(a),
                Operation::Remove {
                    flags: AT_REMOVEDIR as u32,
                },
            ),
            SYS_symlink => (plain(b), Operation::Symlink { target: a }),
            SYS_rename => (
                plain(a),
                Operation::Rename {
                    to: plain(b),
                    flags: 0,
                },
            ),
            SYS_renameat => (
                at(a, b),
                Operation::Rename {
                    to: at(c, d),
                    flags: 0,
                },
            ),
            SYS_link => (plain(a), Operation::Link { to: plain(b) }),
            SYS_chmod => (plain(a), Operation::Change(Change::Mode(b as u32))),
            _ => return None,
        };
        Some(Self::File(path, operation))
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn decode_legacy(_: c_long, _: [u64; 6]) -> Option<Self> {
        None
    }
}
