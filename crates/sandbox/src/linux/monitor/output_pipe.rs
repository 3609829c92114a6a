//! The supervisor's end of a pipe that a program writes to.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;

use rustix::event::{PollFd, PollFlags};
use rustix::fs::OFlags;
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, fcntl_setpipe_size, pipe_with};

use crate::linux::errors::IoContext;

/// Only a program that writes much needs a large pipe, so a pipe grows after this many reads.
const READS_BEFORE_GROWING: u32 = 2;
const LARGE_PIPE_BYTES: usize = 1024 * 1024;

pub struct OutputPipe {
    /// `None` after the end of file.
    reader: Option<OwnedFd>,
    reads_so_far: u32,
}

impl OutputPipe {
    /// Also returns the end that the program writes to.
    pub fn new() -> io::Result<(Self, OwnedFd)> {
        let (reader, writer) = pipe_with(PipeFlags::CLOEXEC).context("make a pipe")?;
        rustix::fs::fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        let pipe = Self {
            reader: Some(reader),
            reads_so_far: 0,
        };
        Ok((pipe, writer))
    }

    /// Adds the pipe to a list for `poll`, unless it has reached its end of file.
    pub fn add_if_open_to<'a>(&'a self, watched: &mut Vec<PollFd<'a>>) {
        if let Some(reader) = &self.reader {
            watched.push(PollFd::new(reader, PollFlags::IN));
        }
    }

    /// Reads into `buffer` without waiting, and returns the bytes that were there, if any.
    pub fn read<'a>(&mut self, buffer: &'a mut [MaybeUninit<u8>]) -> io::Result<&'a [u8]> {
        let Some(reader) = &self.reader else {
            return Ok(&[]);
        };
        let bytes = match rustix::io::read(reader, buffer) {
            Ok((filled, _unfilled)) => filled,
            Err(Errno::AGAIN | Errno::INTR) => return Ok(&[]),
            Err(errno) => return Err(errno).context("read the program's output"),
        };
        if bytes.is_empty() {
            self.reader = None;
            return Ok(&[]);
        }
        self.reads_so_far += 1;
        if self.reads_so_far == READS_BEFORE_GROWING {
            // If this fails, the small pipe still works.
            let _ = fcntl_setpipe_size(reader, LARGE_PIPE_BYTES);
        }
        Ok(bytes)
    }
}
