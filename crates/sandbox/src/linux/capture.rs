//! Drains a program's standard output and error, so that it never blocks and we do the counting.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::fs::OFlags;
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, fcntl_setpipe_size, pipe_with};

use super::Step;
use crate::CapturedStream;
use crate::protocol::StdoutMode;

const CHUNK_BYTES: usize = 64 * 1024;
const ROOMY_PIPE_BYTES: usize = 1024 * 1024;
const KEPT_HEAD_BYTES: usize = 16 * 1024;
const KEPT_TAIL_BYTES: usize = 16 * 1024;

pub struct Capture {
    stdout: Option<(Pipe, File)>,
    stderr: Pipe,
    output_limit: u64,
    pub output_bytes: u64,
    errors: CapturedStream,
}

struct Pipe {
    /// Nothing after end of file.
    reader: Option<OwnedFd>,
    reads: u32,
}

impl Pipe {
    fn new() -> io::Result<(Self, OwnedFd)> {
        let (reader, writer) = pipe_with(PipeFlags::CLOEXEC).step("make a pipe")?;
        rustix::fs::fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        Ok((
            Self {
                reader: Some(reader),
                reads: 0,
            },
            writer,
        ))
    }

    fn read<'a>(&mut self, buffer: &'a mut [std::mem::MaybeUninit<u8>]) -> io::Result<&'a [u8]> {
        let Some(reader) = &self.reader else {
            return Ok(&[]);
        };
        match rustix::io::read(reader, buffer) {
            Ok(([], _)) => {
                self.reader = None;
                Ok(&[])
            }
            Ok((bytes, _)) => {
                self.reads += 1;
                if self.reads == 2 {
                    // Only a program that writes much needs room, and it works without.
                    let _ = fcntl_setpipe_size(reader, ROOMY_PIPE_BYTES);
                }
                Ok(bytes)
            }
            Err(Errno::AGAIN | Errno::INTR) => Ok(&[]),
            Err(errno) => Err(errno).step("read the program's output"),
        }
    }
}

impl Capture {
    /// Also returns the program's standard output and error.
    pub fn new(
        mode: StdoutMode,
        given: Option<OwnedFd>,
        output_limit: u64,
    ) -> io::Result<(Self, [OwnedFd; 2])> {
        let (stderr, stderr_writer) = Pipe::new()?;
        let (stdout, stdout_writer) = match (mode, given) {
            (StdoutMode::Merged, _) => (None, stderr_writer.try_clone()?),
            (StdoutMode::Direct, Some(pipe)) => (None, pipe),
            (StdoutMode::Counted, Some(file)) => {
                let (pipe, writer) = Pipe::new()?;
                (Some((pipe, File::from(file))), writer)
            }
            (_, None) => return Err(io::Error::other("standard output did not arrive")),
        };
        let capture = Self {
            stdout,
            stderr,
            output_limit,
            output_bytes: 0,
            errors: CapturedStream::default(),
        };
        Ok((capture, [stdout_writer, stderr_writer]))
    }

    pub fn open_pipes(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        let pipes = self
            .stdout
            .iter()
            .map(|(pipe, _)| pipe)
            .chain([&self.stderr]);
        pipes.filter_map(|pipe| Some(pipe.reader.as_ref()?.as_fd()))
    }

    pub fn over_limit(&self) -> bool {
        self.output_bytes > self.output_limit
    }

    /// Reads once from each pipe, and returns how much that gave.
    pub fn pump(&mut self) -> io::Result<usize> {
        let mut buffer = [std::mem::MaybeUninit::uninit(); CHUNK_BYTES];
        let mut moved = 0;
        if let Some((pipe, file)) = &mut self.stdout {
            let bytes = pipe.read(&mut buffer)?;
            let room = self
                .output_limit
                .saturating_sub(self.output_bytes)
                .min(bytes.len() as u64);
            file.write_all(&bytes[..room as usize])
                .step("store the program's output")?;
            self.output_bytes += bytes.len() as u64;
            moved += bytes.len();
        }
        let bytes = self.stderr.read(&mut buffer)?;
        keep_ends(&mut self.errors, bytes);
        Ok(moved + bytes.len())
    }

    /// Call this once every writer is dead.
    pub fn finish(&mut self) -> io::Result<CapturedStream> {
        while self.pump()? > 0 {}
        Ok(std::mem::take(&mut self.errors))
    }
}

fn keep_ends(kept: &mut CapturedStream, bytes: &[u8]) {
    let (head, rest) = bytes.split_at((KEPT_HEAD_BYTES - kept.head.len()).min(bytes.len()));
    kept.head.extend_from_slice(head);
    kept.tail.extend_from_slice(rest);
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
        stream
            .chunks(7_000)
            .for_each(|chunk| keep_ends(&mut kept, chunk));
        assert_eq!(kept.head, stream[..KEPT_HEAD_BYTES]);
        assert_eq!(kept.tail, stream[stream.len() - KEPT_TAIL_BYTES..]);
        assert_eq!(
            kept.omitted as usize,
            stream.len() - KEPT_HEAD_BYTES - KEPT_TAIL_BYTES
        );
    }
}
