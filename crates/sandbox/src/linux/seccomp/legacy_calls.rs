//! The older forms of calls, which x86-64 has and aarch64 never had.

use libc::*;

use super::FilterAction::{self, Allow, Fail};
use super::argument_rule::CallArgument;
use super::filter_builder::FilterBuilder;
use super::policy::opens_that_landlock_misses;

#[rustfmt::skip]
const HARMLESS_CALLS: &[c_long] = &[
    SYS_dup2, SYS_pipe, SYS_getdents, SYS_poll, SYS_select, SYS_pause, SYS_alarm, SYS_time,
    SYS_getpgrp, SYS_arch_prctl, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_signalfd,
    SYS_mknod,
];

#[rustfmt::skip]
const BROKERED_CALLS: &[c_long] = &[
    SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename,
    SYS_link, SYS_symlink, SYS_readlink, SYS_chmod, SYS_fork, SYS_vfork,
];

pub fn add_legacy_calls(filter: &mut FilterBuilder, brokered: FilterAction) {
    filter.always(HARMLESS_CALLS, Allow);
    filter.always(BROKERED_CALLS, brokered);
    filter.always(&[SYS_chown, SYS_lchown], Fail(EPERM));
    let open_flags = CallArgument(1);
    filter.by_argument(SYS_open, &opens_that_landlock_misses(open_flags), brokered);
}
