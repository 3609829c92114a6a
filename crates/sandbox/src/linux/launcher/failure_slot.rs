//! How a child tells the launcher why it could not start its program.

use std::io;

use rustix::io::Errno;
use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous};

#[derive(Clone, Copy)]
pub struct ChildFailure {
    pub step: ChildStep,
    pub errno: Errno,
}

/// The steps between the fork and the program's start that can fail.
#[derive(Clone, Copy)]
pub enum ChildStep {
    StartSession,
    DieWithParent,
    RedirectStdin,
    RedirectStdout,
    RedirectStderr,
    EnterFolder,
    SetLimits,
    ApplyLandlock,
    Execute,
}

impl ChildStep {
    /// The words that follow "cannot" in an error message. This allocates, so the child must not
    /// call it.
    pub fn describe(self, executable: &str) -> String {
        match self {
            Self::StartSession => format!("start a session for {executable}"),
            Self::DieWithParent => format!("tie our life to {executable}"),
            Self::RedirectStdin => format!("redirect the input of {executable}"),
            Self::RedirectStdout => format!("redirect the output of {executable}"),
            Self::RedirectStderr => format!("redirect the errors of {executable}"),
            Self::EnterFolder => format!("enter the working folder of {executable}"),
            Self::SetLimits => format!("set the limits of {executable}"),
            Self::ApplyLandlock => format!("apply Landlock to {executable}"),
            Self::Execute => format!("execute {executable}"),
        }
    }
}

/// Room for one failure, in a page that stays shared with each child until it calls `execve`.
pub struct FailureSlot {
    shared: *mut Option<ChildFailure>,
}

impl FailureSlot {
    pub fn new() -> io::Result<Self> {
        let size = size_of::<Option<ChildFailure>>();
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: a new mapping at an address of the kernel's choice disturbs no other.
        let page = unsafe { mmap_anonymous(std::ptr::null_mut(), size, access, MapFlags::SHARED) }?;
        let slot = Self {
            shared: page.cast(),
        };
        slot.write(None);
        Ok(slot)
    }

    pub fn put(&self, failure: ChildFailure) {
        self.write(Some(failure));
    }

    /// Returns the last child's failure, if it had one, and leaves the slot empty.
    pub fn take(&self) -> Option<ChildFailure> {
        // SAFETY: the page is aligned, initialised and never unmapped, and the child is done with
        // it.
        let failure = unsafe { self.shared.read_volatile() };
        if failure.is_some() {
            self.write(None);
        }
        failure
    }

    fn write(&self, failure: Option<ChildFailure>) {
        // SAFETY: the page is aligned and never unmapped, and the launcher is suspended while a
        // child uses it.
        unsafe { self.shared.write_volatile(failure) }
    }
}
