//! The promises that an isolation level cannot keep on some machines, and how they are worded.

use std::fmt;

pub enum KernelWeakness {
    TaskCapIsSampled,
    FileMetadataIsVisible,
    ScratchSpaceIsSampled,
    FilesCannotMove,
    SignalCanReachReusedId,
    NoBrokerForSockets,
    YamaStopsSockets { scope: u32 },
    TmpPathIsTooLong,
    StackIsCapped { bytes: u64 },
}

impl fmt::Display for KernelWeakness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TaskCapIsSampled => f.write_str(
                "the cap on processes is sampled, so a burst can pass it briefly (needs Linux 5.14 and a non-root id)",
            ),
            Self::FileMetadataIsVisible => f.write_str(
                "a program can learn the size and times of a file whose path it guesses (needs namespaces)",
            ),
            Self::ScratchSpaceIsSampled => f.write_str(
                "scratch space is sampled, and a deleted file can escape the count (needs namespaces)",
            ),
            Self::FilesCannotMove => f.write_str(
                "programs cannot move their own files between folders (needs Linux 5.19)",
            ),
            Self::SignalCanReachReusedId => f.write_str(
                "a signal can reach a process that has just reused its target's id (needs Linux 6.12)",
            ),
            Self::NoBrokerForSockets => f.write_str(
                "programs cannot name Unix sockets, as Python's multiprocessing.Manager does (needs Linux 5.9, and no other seccomp listener)",
            ),
            Self::YamaStopsSockets { scope } => write!(
                f,
                "programs cannot name Unix sockets, as Python's multiprocessing.Manager does, because Yama's kernel.yama.ptrace_scope is {scope} (needs a ptrace_scope of 2 or less)"
            ),
            Self::TmpPathIsTooLong => f.write_str(
                "the path of the programs' temporary folder is too long for Python's multiprocessing.Manager (needs namespaces, or a shorter TMPDIR)",
            ),
            Self::StackIsCapped { bytes } => write!(
                f,
                "no program's stack can grow past {} KiB, the hard limit that the judge was started with (needs `ulimit -Hs` to show unlimited)",
                bytes / 1024
            ),
        }
    }
}
