//! Which system calls a program may make.
//!
//! A call that is not named here fails with `ENOSYS`. That covers io_uring, keyrings, System V and
//! POSIX IPC, `memfd_create`, inotify, mounts and whatever the kernel adds next.

use libc::*;

use super::BrokerRole;
use super::FilterAction::{self, Allow, AskBroker, Fail, PretendSuccess};
use super::argument_rule::{ArgumentRule, CallArgument};
use super::call_numbers::{SYS_getrlimit, SYS_renameat, SYS_setrlimit};
use super::filter_builder::FilterBuilder;

/// These reach only the caller's own memory, descriptors and children, or else the mounts or
/// Landlock check them.
#[rustfmt::skip]
const HARMLESS_CALLS: &[c_long] = &[
    // Files and descriptors.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fstat,
    SYS_fstatfs, SYS_statfs, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_ftruncate,
    SYS_fsync, SYS_fdatasync, SYS_flock, SYS_umask, SYS_mknodat, SYS_splice, SYS_tee,
    SYS_copy_file_range, SYS_readahead, SYS_sendfile, SYS_fadvise64,
    // Memory.
    SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_brk,
    SYS_mlock, SYS_munlock, SYS_mlockall, SYS_munlockall, SYS_membarrier, SYS_get_mempolicy,
    // Processes and threads.
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_setsid,
    SYS_setpgid, SYS_getpgid, SYS_getsid, SYS_getpid, SYS_getppid, SYS_gettid, SYS_set_tid_address,
    SYS_set_robust_list, SYS_futex, SYS_futex_waitv, SYS_rseq, SYS_landlock_restrict_self,
    // Facts about the caller and the machine.
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups,
    SYS_capget, SYS_getrusage, SYS_getpriority, SYS_times, SYS_uname, SYS_sysinfo, SYS_getrandom,
    SYS_getcpu,
    // The caller's own limits.
    SYS_getrlimit, SYS_setrlimit,
    // Receiving signals.
    SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall,
    // Clocks and timers.
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_timerfd_gettime,
    // Waiting for events.
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2,
    // Scheduling.
    SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_sched_rr_get_interval,
    // Sockets that are already connected or listening.
    SYS_accept, SYS_accept4, SYS_recvfrom, SYS_recvmsg, SYS_shutdown, SYS_getsockopt,
    SYS_setsockopt,
];

/// Under `landlock`, the broker sees these first.
#[rustfmt::skip]
const BROKERED_CALLS: &[c_long] = &[
    // It redirects paths in `/tmp`.
    SYS_faccessat, SYS_faccessat2, SYS_mkdirat, SYS_unlinkat, SYS_renameat, SYS_renameat2,
    SYS_linkat, SYS_symlinkat, SYS_readlinkat,
    // It guards the length, permissions and times of files.
    SYS_truncate, SYS_fchmod, SYS_fchmodat, SYS_utimensat,
    // It checks the target of a signal.
    SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo,
];

pub fn build_filter(role: BrokerRole) -> Vec<sock_filter> {
    let brokered = match role {
        BrokerRole::Full => AskBroker,
        BrokerRole::SocketsAndLimits | BrokerRole::Absent => Allow,
    };
    let mut filter = FilterBuilder::new();
    filter.always(HARMLESS_CALLS, Allow);
    filter.always(BROKERED_CALLS, brokered);
    #[cfg(target_arch = "x86_64")]
    super::legacy_calls::add_legacy_calls(&mut filter, brokered);
    add_open_and_stat(&mut filter, brokered);
    add_clone(&mut filter, brokered);
    add_sigaction(&mut filter, brokered);
    keep_descriptors_countable(&mut filter);
    restrict_sockets(&mut filter, role);
    restrict_ioctl(&mut filter);
    restrict_fcntl(&mut filter);
    restrict_limits_and_scheduling(&mut filter, role);
    restrict_tracing(&mut filter, brokered);
    refuse_chown_and_foreign_memory(&mut filter);
    refuse_optional_file_features(&mut filter);
    filter.finish()
}

fn add_open_and_stat(filter: &mut FilterBuilder, brokered: FilterAction) {
    let open_flags = CallArgument(2);
    let refused_opens = opens_that_landlock_misses(open_flags);
    filter.by_argument(SYS_openat, &refused_opens, brokered);

    // With AT_EMPTY_PATH these calls are `fstat`, which has no path to redirect.
    let stat_flags = CallArgument(3);
    let stat_by_descriptor = ArgumentRule::if_all_set(stat_flags, AT_EMPTY_PATH, Allow);
    filter.by_argument(SYS_newfstatat, &[stat_by_descriptor], brokered);
    let statx_flags = CallArgument(2);
    let statx_by_descriptor = ArgumentRule::if_all_set(statx_flags, AT_EMPTY_PATH, Allow);
    filter.by_argument(SYS_statx, &[statx_by_descriptor], brokered);
}

/// Rules that refuse two ways of opening a file.
pub fn opens_that_landlock_misses(flags: CallArgument) -> [ArgumentRule; 2] {
    const ACCESS_MODE: c_int = O_WRONLY | O_RDWR;
    let refuse = Fail(EACCES);
    [
        // Linux truncates even a file that is opened for reading. Before Linux 6.2, Landlock sees
        // only the read.
        ArgumentRule::if_masked_equal(flags, ACCESS_MODE | O_TRUNC, O_RDONLY | O_TRUNC, refuse),
        // Both bits together ask for neither reading nor writing, so Landlock lets them open any
        // file.
        ArgumentRule::if_all_set(flags, ACCESS_MODE, refuse),
    ]
}

/// Allows new processes and threads, but no new namespaces.
///
/// `clone3` gets no rule, because it keeps its flags in memory, where a filter cannot read them.
/// When it fails, libraries fall back on `clone`.
fn add_clone(filter: &mut FilterBuilder, brokered: FilterAction) {
    const NEW_NAMESPACES: c_int = CLONE_NEWNS
        | CLONE_NEWCGROUP
        | CLONE_NEWUTS
        | CLONE_NEWIPC
        | CLONE_NEWUSER
        | CLONE_NEWPID
        | CLONE_NEWNET;
    let flags = CallArgument(0);
    let rules = [
        // We count a process's descriptors through one of its threads, so all must share one table.
        ArgumentRule::if_masked_equal(flags, CLONE_THREAD | CLONE_FILES, CLONE_THREAD, Fail(EPERM)),
        ArgumentRule::if_none_set(flags, NEW_NAMESPACES, brokered),
    ];
    filter.by_argument(SYS_clone, &rules, Fail(EPERM));
}

/// The broker has a say only in how a shell hears of its children.
fn add_sigaction(filter: &mut FilterBuilder, brokered: FilterAction) {
    let (signal, new_action) = (CallArgument(0), CallArgument(1));
    let rules = [
        ArgumentRule::if_equal(new_action, 0, Allow),
        ArgumentRule::if_equal(signal, SIGCHLD, brokered),
    ];
    filter.by_argument(SYS_rt_sigaction, &rules, Allow);
}

/// A thread could hide descriptors from our count by taking a table of its own. A process could
/// hide them by becoming undumpable, which closes its folder in `/proc` to us.
fn keep_descriptors_countable(filter: &mut FilterBuilder) {
    let flags = CallArgument(2);
    let keeps_table = ArgumentRule::if_none_set(flags, CLOSE_RANGE_UNSHARE as c_int, Allow);
    filter.by_argument(SYS_close_range, &[keeps_table], Fail(EINVAL));

    let option = CallArgument(0);
    let sets_dumpable = ArgumentRule::if_equal(option, PR_SET_DUMPABLE, Fail(EPERM));
    filter.by_argument(SYS_prctl, &[sets_dumpable], Allow);
}

/// Allows connected pairs of sockets, which reach nobody else. Any other Unix socket must come from
/// the broker. That includes a pair of datagram sockets, which could still send to any named socket.
fn restrict_sockets(filter: &mut FilterBuilder, role: BrokerRole) {
    /// The other bits of the argument are flags, such as SOCK_CLOEXEC.
    const TYPE_MASK: c_int = 0xf;
    let refuse = Fail(EACCES);
    let only_by_broker = role.ask_broker_or(refuse);

    let (family, socket_type) = (CallArgument(0), CallArgument(1));
    let unix_family = ArgumentRule::if_equal(family, AF_UNIX, only_by_broker);
    filter.by_argument(SYS_socket, &[unix_family], refuse);
    let pairs = [
        ArgumentRule::if_masked_equal(socket_type, TYPE_MASK, SOCK_STREAM, Allow),
        ArgumentRule::if_masked_equal(socket_type, TYPE_MASK, SOCK_SEQPACKET, Allow),
        ArgumentRule::if_masked_equal(socket_type, TYPE_MASK, SOCK_DGRAM, only_by_broker),
    ];
    filter.by_argument(SYS_socketpair, &pairs, refuse);
    filter.always(&[SYS_bind, SYS_listen, SYS_connect], only_by_broker);

    // These are harmless, but their addresses mean nothing to the sockets that programs really hold.
    let calls_with_address = [SYS_getsockname, SYS_getpeername, SYS_sendmsg];
    filter.always(&calls_with_address, role.ask_broker_or(Allow));
    let (address, address_length) = (CallArgument(4), CallArgument(5));
    let without_address = [
        ArgumentRule::if_equal(address, 0, Allow),
        ArgumentRule::if_equal(address_length, 0, Allow),
    ];
    filter.by_argument(SYS_sendto, &without_address, refuse);
}

/// Allows a few requests. Others can type into a terminal, or change a file's attributes through a
/// read-only descriptor.
fn restrict_ioctl(filter: &mut FilterBuilder) {
    let request = CallArgument(1);
    let allowed = [
        TCGETS, TCGETS2, TIOCGWINSZ, TIOCGPGRP, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX,
    ];
    let rules = allowed.map(|value| ArgumentRule::if_equal(request, value as i32, Allow));
    filter.by_argument(SYS_ioctl, &rules, Fail(ENOTTY));
}

fn restrict_fcntl(filter: &mut FilterBuilder) {
    const F_SETOWN_EX: c_int = 15;
    let command = CallArgument(1);
    let rules = [
        // A descriptor's owner receives signals, and could be any process.
        ArgumentRule::if_equal(command, F_SETOWN, Fail(EPERM)),
        ArgumentRule::if_equal(command, F_SETOWN_EX, Fail(EPERM)),
        // A lease stalls other readers of the file.
        ArgumentRule::if_equal(command, F_SETLEASE, Fail(EPERM)),
        // Notifications show what others do in a folder.
        ArgumentRule::if_equal(command, F_NOTIFY, Fail(EPERM)),
    ];
    filter.by_argument(SYS_fcntl, &rules, Allow);
}

/// The kernel would let these calls act on any other process of the same user.
fn restrict_limits_and_scheduling(filter: &mut FilterBuilder, role: BrokerRole) {
    const CALLER_ITSELF: c_int = 0;
    let pid = CallArgument(0);
    let on_itself = [ArgumentRule::if_equal(pid, CALLER_ITSELF, Allow)];
    // Only the broker can tell whether another id is the caller's own.
    filter.by_argument(SYS_prlimit64, &on_itself, role.ask_broker_or(Fail(EPERM)));
    filter.by_argument(SYS_sched_setaffinity, &on_itself, Fail(EPERM));
    filter.always(&[SYS_setpriority], Fail(EPERM));

    // If these failed, Mono would say so on standard output.
    let scheduler_calls = [SYS_sched_setscheduler, SYS_sched_setparam];
    filter.always(&scheduler_calls, PretendSuccess);
    // `make` sets its children's IDs to the ones that they have already.
    filter.always(&[SYS_setresuid, SYS_setresgid], PretendSuccess);
}

/// LeakSanitizer stops the program's threads from a helper process, and reads their registers. It
/// needs no request that changes a process or reads its memory, and none is allowed.
fn restrict_tracing(filter: &mut FilterBuilder, brokered: FilterAction) {
    /// Only some architectures have this older form of `PTRACE_GETREGSET`.
    const GET_REGISTERS: c_int = 12;
    let request = CallArgument(0);
    let rules = [
        // Under `landlock` the broker checks that the target belongs to the run. Under `namespaces`
        // the only other process is the supervisor, which the kernel guards, as it is not dumpable.
        ArgumentRule::if_equal(request, PTRACE_ATTACH as c_int, brokered),
        // The kernel refuses these unless the caller has attached to their target.
        ArgumentRule::if_equal(request, GET_REGISTERS, Allow),
        ArgumentRule::if_equal(request, PTRACE_GETREGSET as c_int, Allow),
        ArgumentRule::if_equal(request, PTRACE_CONT as c_int, Allow),
        ArgumentRule::if_equal(request, PTRACE_DETACH as c_int, Allow),
    ];
    filter.by_argument(SYS_ptrace, &rules, Fail(EPERM));
}

fn refuse_chown_and_foreign_memory(filter: &mut FilterBuilder) {
    let calls = [
        SYS_fchown,
        SYS_fchownat,
        SYS_process_vm_readv,
        SYS_process_vm_writev,
    ];
    filter.always(&calls, Fail(EPERM));
}

/// Libraries expect some file systems to lack these features, and cope with this error.
fn refuse_optional_file_features(filter: &mut FilterBuilder) {
    #[rustfmt::skip]
    let extended_attribute_calls = [
        SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr,
        SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr,
        SYS_listxattr, SYS_llistxattr, SYS_flistxattr,
    ];
    filter.always(&extended_attribute_calls, Fail(EOPNOTSUPP));
    // This could fill a disk between two samples.
    filter.always(&[SYS_fallocate], Fail(EOPNOTSUPP));
}
