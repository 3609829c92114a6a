//! Reads a program's standard output and error, so that it never blocks and we can count the bytes.

use std::fs::File;
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;

use rustix::event::PollFd;

use super::output_pipe::OutputPipe;
use crate::linux::errors::IoContext;
use crate::linux::launcher::OutputWriters;
use crate::linux::messages::StdoutMode;
use crate::{CapturedStream, LapRule};

const READ_BUFFER_BYTES: usize = 64 * 1024;
const KEPT_HEAD_BYTES: usize = 16 * 1024;
const KEPT_TAIL_BYTES: usize = 16 * 1024;

pub struct OutputCapture {
    /// `None` unless standard output is counted.
    stdout: Option<CountedStdout>,
    stdout_bytes: u64,
    stdout_limit_bytes: u64,
    stderr_pipe: OutputPipe,
    stderr: CapturedStream,
    lap_rule: Option<LapRule>,
    /// The last mark in standard output, until it is taken.
    mark: Option<u8>,
    /// On the stack, each of its pages would be touched on every call. After a fork, that is a page fault for each.
    buffer: Box<[MaybeUninit<u8>]>,
}

/// Standard output that we copy from a pipe into the judge's file.
struct CountedStdout {
    pipe: OutputPipe,
    file: File,
}

impl OutputCapture {
    /// `destination` is the file or pipe that the judge has sent for standard output. Also returns
    /// the descriptors that the program writes to.
    pub fn new(
        mode: StdoutMode,
        destination: Option<OwnedFd>,
        stdout_limit_bytes: u64,
    ) -> io::Result<(Self, OutputWriters)> {
        let (stderr_pipe, mut stderr_writer) = OutputPipe::new()?;
        let mut capture = Self {
            stdout: None,
            stdout_bytes: 0,
            stdout_limit_bytes,
            stderr_pipe,
            stderr: CapturedStream::default(),
            lap_rule: None,
            mark: None,
            buffer: Box::new_uninit_slice(READ_BUFFER_BYTES),
        };
        let stdout_writer = match (mode, destination) {
            (StdoutMode::Merged, _) => stderr_writer.try_clone()?,
            (StdoutMode::Direct, Some(pipe)) => pipe,
            (StdoutMode::Counted, Some(file)) => capture.count_stdout_into(File::from(file))?,
            (StdoutMode::CountedWithStderr, Some(file)) => {
                stderr_writer = capture.count_stdout_into(File::from(file))?;
                stderr_writer.try_clone()?
            }
            (_, None) => return Err(io::Error::other("standard output did not arrive")),
        };
        let writers = OutputWriters {
            stdout: stdout_writer,
            stderr: stderr_writer,
        };
        Ok((capture, writers))
    }

    /// Returns the descriptor that the program writes to.
    fn count_stdout_into(&mut self, file: File) -> io::Result<OwnedFd> {
        let (pipe, writer) = OutputPipe::new()?;
        self.stdout = Some(CountedStdout { pipe, file });
        Ok(writer)
    }

    /// Adds the pipes that may still bring output to a list for `poll`.
    pub fn add_open_pipes_to<'a>(&'a self, watched: &mut Vec<PollFd<'a>>) {
        if let Some(stdout) = &self.stdout {
            stdout.pipe.add_if_open_to(watched);
        }
        self.stderr_pipe.add_if_open_to(watched);
    }

    pub fn watch_for_marks(&mut self, rule: Option<LapRule>) {
        self.lap_rule = rule;
    }

    pub fn take_mark(&mut self) -> Option<u8> {
        self.mark.take()
    }

    /// How much standard output we have read, including what was past the limit.
    pub fn stdout_bytes(&self) -> u64 {
        self.stdout_bytes
    }

    pub fn is_over_limit(&self) -> bool {
        self.stdout_bytes > self.stdout_limit_bytes
    }

    /// Reads once from each pipe without waiting, and returns how many bytes that gave.
    pub fn read_once(&mut self) -> io::Result<usize> {
        let stdout_count = self.copy_stdout_once()?;
        let stderr_chunk = self.stderr_pipe.read(&mut self.buffer)?;
        append_keeping_both_ends(&mut self.stderr, stderr_chunk);
        Ok(stdout_count + stderr_chunk.len())
    }

    /// Returns how many bytes were read. Those past the limit are counted, but not stored.
    fn copy_stdout_once(&mut self) -> io::Result<usize> {
        let Some(CountedStdout { pipe, file }) = &mut self.stdout else {
            return Ok(0);
        };
        let bytes = pipe.read(&mut self.buffer)?;
        let room = self.stdout_limit_bytes.saturating_sub(self.stdout_bytes);
        let stored_count = room.min(bytes.len() as u64) as usize;
        file.write_all(&bytes[..stored_count])
            .context("store the program's output")?;
        self.stdout_bytes += bytes.len() as u64;
        if let Some(rule) = &self.lap_rule {
            self.mark = rule.last_mark_in(bytes).or(self.mark);
        }
        Ok(bytes.len())
    }

    /// Reads what is left in the pipes, and returns standard error. Call this once every writer is
    /// dead.
    pub fn finish(&mut self) -> io::Result<CapturedStream> {
        while self.read_once()? > 0 {}
        Ok(std::mem::take(&mut self.stderr))
    }
}

/// Fills the head first. The rest goes to the tail, which drops its oldest bytes when it is full.
fn append_keeping_both_ends(kept: &mut CapturedStream, bytes: &[u8]) {
    let room_in_head = KEPT_HEAD_BYTES - kept.head.len();
    let (for_head, for_tail) = bytes.split_at(room_in_head.min(bytes.len()));
    kept.head.extend_from_slice(for_head);
    kept.tail.extend_from_slice(for_tail);

    let excess = kept.tail.len().saturating_sub(KEPT_TAIL_BYTES);
    kept.tail.drain(..excess);
    kept.omitted += excess as u64;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_stream_keeps_both_ends_and_counts_the_rest() {
        let stream: Vec<u8> = (0..100_000u32).map(|index| (index % 251) as u8).collect();
        let mut kept = CapturedStream::default();
        for chunk in stream.chunks(7_000) {
            append_keeping_both_ends(&mut kept, chunk);
        }
        assert_eq!(kept.head, stream[..KEPT_HEAD_BYTES]);
        assert_eq!(kept.tail, stream[stream.len() - KEPT_TAIL_BYTES..]);
        assert_eq!(
            kept.omitted as usize,
            stream.len() - KEPT_HEAD_BYTES - KEPT_TAIL_BYTES
        );
    }
}
