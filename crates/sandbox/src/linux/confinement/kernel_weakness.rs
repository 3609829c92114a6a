//! The promises that an isolation level cannot keep on some kernels, and how they are worded.

use std::fmt;

pub enum KernelWeakness {
    TaskCapIsSampled,
    FileMetadataIsVisible,
    ScratchSpaceIsSampled,
    FilesCannotMove,
    SignalCanReachReusedId,
}

impl fmt::Display for KernelWeakness {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::TaskCapIsSampled => {
                "the cap on processes is sampled, so a burst can pass it briefly (needs Linux 5.14 and a non-root id)"
            }
            Self::FileMetadataIsVisible => {
                "a program can learn the size and times of a file whose path it guesses (needs namespaces)"
            }
            Self::ScratchSpaceIsSampled => {
                "scratch space is sampled, and a deleted file can escape the count (needs namespaces)"
            }
            Self::FilesCannotMove => {
                "programs cannot move their own files between folders (needs Linux 5.19)"
            }
            Self::SignalCanReachReusedId => {
                "a signal can reach a process that has just reused its target's id (needs Linux 6.12)"
            }
        })
    }
}
