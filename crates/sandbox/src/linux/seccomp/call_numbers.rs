//! The numbers of three calls that aarch64 has, but that the libc crate leaves out there.

#[cfg(target_arch = "x86_64")]
pub use libc::{SYS_getrlimit, SYS_renameat, SYS_setrlimit};

#[cfg(target_arch = "aarch64")]
pub use self::generic::*;

/// From the kernel's generic table, `asm-generic/unistd.h`.
#[cfg(any(target_arch = "aarch64", test))]
#[expect(non_upper_case_globals, reason = "libc's names for system calls")]
pub mod generic {
    pub const SYS_renameat: libc::c_long = 38;
    pub const SYS_getrlimit: libc::c_long = 163;
    pub const SYS_setrlimit: libc::c_long = 164;
}
