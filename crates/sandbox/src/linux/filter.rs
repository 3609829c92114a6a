//! Which system calls a program may make. It is a list of what is allowed: io_uring, keyrings, System V and POSIX
//! IPC, `memfd_create`, inotify, tracing, mounts and whatever the kernel adds next are all simply absent.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;

use super::bpf::Action::{self, Allow, AskBroker, Fail};
use super::bpf::{Program, When};
use super::{Step, check};

/// These reach only the caller's own memory, descriptors and children, or are checked by the mounts or Landlock.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev, SYS_preadv2,
    SYS_pwritev2, SYS_lseek, SYS_close, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fstat, SYS_fstatfs,
    SYS_statfs, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock,
    SYS_umask, SYS_mknodat, SYS_splice, SYS_tee, SYS_copy_file_range, SYS_readahead,
    SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_brk, SYS_mlock,
    SYS_munlock, SYS_mlockall, SYS_munlockall, SYS_membarrier, SYS_get_mempolicy,
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_setsid, SYS_setpgid, SYS_getpgid,
    SYS_getsid, SYS_getpid, SYS_getppid, SYS_gettid, SYS_set_tid_address, SYS_set_robust_list, SYS_futex,
    SYS_futex_waitv, SYS_landlock_restrict_self,
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget,
    SYS_getrusage, SYS_getpriority, SYS_times, SYS_uname, SYS_sysinfo, SYS_getrandom, SYS_getcpu,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend, SYS_rt_sigtimedwait,
    SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_getitimer,
    SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2, SYS_eventfd2,
    SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_sched_rr_get_interval,
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername,
    SYS_getsockopt, SYS_setsockopt, SYS_rseq,
];

/// Under `landlock` the broker sees these first: to redirect `/tmp`, to guard metadata, or to check a signal's target.
#[rustfmt::skip]
const BROKERED: &[c_long] = &[
    SYS_faccessat, SYS_faccessat2, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat,
    SYS_readlinkat, SYS_truncate, SYS_fchmod, SYS_fchmodat, SYS_utimensat, SYS_kill, SYS_tkill, SYS_tgkill,
    SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo,
];

/// Older forms of the same calls, which newer architectures never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
fn add_legacy_calls(program: &mut Program, brokered: Action) {
    program.always(&[
        SYS_dup2, SYS_pipe, SYS_getdents, SYS_poll, SYS_select, SYS_pause, SYS_alarm, SYS_time, SYS_getpgrp,
        SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_signalfd,
        SYS_mknod, SYS_sendfile, SYS_fadvise64,
    ], Allow);
    program.always(&[
        SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat,
        SYS_link, SYS_symlink, SYS_readlink, SYS_chmod, SYS_fork, SYS_vfork,
    ], brokered);
    program.always(&[SYS_chown, SYS_lchown], Fail(EPERM));
    program.by_argument(SYS_open, &opens_that_landlock_misses(1), brokered);
}

#[cfg(not(target_arch = "x86_64"))]
fn add_legacy_calls(_: &mut Program, _: Action) {}

/// Linux truncates a file opened for reading, where Landlock before Linux 6.2 sees only the read. Access mode 3 asks
/// for neither reading nor writing, so Landlock lets it open any file.
fn opens_that_landlock_misses(flags: u32) -> [(When, Action); 2] {
    const MODE: c_int = O_WRONLY | O_RDWR;
    [
        When::masked(flags, MODE | O_TRUNC, O_RDONLY | O_TRUNC),
        When::masked(flags, MODE, MODE),
    ]
    .map(|when| (when, Fail(EACCES)))
}

fn policy(brokered: Action) -> Vec<sock_filter> {
    let mut program = Program::default();
    program.always(HARMLESS, Allow);
    program.always(BROKERED, brokered);
    add_legacy_calls(&mut program, brokered);
    program.by_argument(SYS_openat, &opens_that_landlock_misses(2), brokered);
    // With this flag they are `fstat`, which needs no redirection.
    for (call, flags) in [(SYS_newfstatat, 3), (SYS_statx, 2)] {
        program.by_argument(
            call,
            &[(When::masked(flags, AT_EMPTY_PATH, AT_EMPTY_PATH), Allow)],
            brokered,
        );
    }

    // `clone3` keeps its flags where a filter cannot read them; without it, libraries fall back on `clone`.
    let namespaces = CLONE_NEWNS
        | CLONE_NEWCGROUP
        | CLONE_NEWUTS
        | CLONE_NEWIPC
        | CLONE_NEWUSER
        | CLONE_NEWPID
        | CLONE_NEWNET;
    // We count a process's descriptors through one of its threads, so they must share them and stay open to us.
    let private_descriptors = (
        When::masked(0, CLONE_THREAD | CLONE_FILES, CLONE_THREAD),
        Fail(EPERM),
    );
    program.by_argument(
        SYS_clone,
        &[
            private_descriptors,
            (When::masked(0, namespaces, 0), brokered),
        ],
        Fail(EPERM),
    );
    program.by_argument(
        SYS_close_range,
        &[(When::masked(2, CLOSE_RANGE_UNSHARE as c_int, 0), Allow)],
        Fail(EINVAL),
    );
    program.by_argument(
        SYS_prctl,
        &[(When::equals(0, PR_SET_DUMPABLE), Fail(EPERM))],
        Allow,
    );

    // A connected pair reaches nobody else. A datagram socket could still send to any named socket.
    let pairs = [SOCK_STREAM, SOCK_SEQPACKET].map(|kind| (When::masked(1, 0xf, kind), Allow));
    program.by_argument(SYS_socketpair, &pairs, Fail(EACCES));
    program.always(
        &[SYS_socket, SYS_connect, SYS_bind, SYS_listen],
        Fail(EACCES),
    );

    // Other requests type into terminals or change a file's attributes through a read-only descriptor.
    let requests = [
        TCGETS, TCGETS2, TIOCGWINSZ, TIOCGPGRP, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX,
    ];
    program.by_argument(
        SYS_ioctl,
        &requests.map(|request| (When::equals(1, request as i32), Allow)),
        Fail(ENOTTY),
    );

    // Owners receive signals, leases stall other readers, and notifications watch other folders.
    const F_SETOWN_EX: c_int = 15;
    let commands = [F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY]
        .map(|command| (When::equals(1, command), Fail(EPERM)));
    program.by_argument(SYS_fcntl, &commands, Allow);

    // The user's other processes would be fair game for these.
    for call in [SYS_prlimit64, SYS_sched_setaffinity] {
        program.by_argument(call, &[(When::equals(0, 0), Allow)], Fail(EPERM));
    }
    program.always(&[SYS_setpriority], Fail(EPERM));
    // These do nothing and succeed: Mono reports a refusal on standard output.
    program.always(&[SYS_sched_setscheduler, SYS_sched_setparam], Fail(0));
    program.always(
        &[
            SYS_fchown,
            SYS_fchownat,
            SYS_ptrace,
            SYS_process_vm_readv,
            SYS_process_vm_writev,
        ],
        Fail(EPERM),
    );

    // Libraries expect file systems to lack these. `fallocate` could fill a disk between two samples.
    let attributes = [
        [SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr],
        [SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr],
        [SYS_listxattr, SYS_llistxattr, SYS_flistxattr],
    ];
    program.always(attributes.as_flattened(), Fail(EOPNOTSUPP));
    program.always(&[SYS_fallocate], Fail(EOPNOTSUPP));
    program.assemble()
}

/// Filters the calling thread and all that it starts.
fn install(instructions: &mut [sock_filter], flags: c_ulong) -> io::Result<i64> {
    let program = sock_fprog {
        len: instructions.len() as u16,
        filter: instructions.as_mut_ptr(),
    };
    // Kernels before 5.16 would slow every filtered program with a Spectre mitigation.
    let flags = flags | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: `program` describes a live slice, which the kernel copies.
    check(unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) })
}

pub fn install_for_namespaces() -> io::Result<()> {
    install(&mut policy(Allow), 0)
        .map(drop)
        .step("install the seccomp filter")
}

/// Returns the descriptor on which the broker listens.
pub fn install_for_landlock() -> io::Result<OwnedFd> {
    let mut instructions = policy(AskBroker);
    // From Linux 5.19, a signal no longer interrupts a call that the broker has picked up.
    let listener = install(
        &mut instructions,
        SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV,
    )
    .or_else(|_| install(&mut instructions, SECCOMP_FILTER_FLAG_NEW_LISTENER))
    .step("install a seccomp filter with a listener")?;
    // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as c_int) })
}
