//! Passes what one side of an interaction prints on to the other, so that we count it, record it and never deadlock.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;

use tokio::net::unix::pipe::{Receiver, Sender};

use super::transcript::{Speaker, Transcript};

/// A writer that is further ahead of its reader than this has to wait.
const MOST_PENDING_BYTES: usize = 16 << 20;
const BUFFER_BYTES: usize = 64 * 1024;

/// The ends of two pipes that one side's process gets.
pub struct ProcessPipes {
    pub stdin: OwnedFd,
    pub stdout: OwnedFd,
}

/// The pipes to and from one side.
pub struct Connection {
    pub process: ProcessPipes,
    pub to_process: Sender,
    pub from_process: Receiver,
}

/// One direction of the conversation.
pub struct Relay {
    pub speaker: Speaker,
    pub from: Receiver,
    pub to: Sender,
    /// The most bytes that the speaker may say.
    pub limit: u64,
}

#[derive(PartialEq)]
pub enum RelayEnd {
    Finished,
    PassedLimit,
}

impl Connection {
    pub fn new() -> io::Result<Self> {
        let (stdin, to_process) = io::pipe()?;
        let (from_process, stdout) = io::pipe()?;
        Ok(Self {
            process: ProcessPipes {
                stdin: stdin.into(),
                stdout: stdout.into(),
            },
            to_process: Sender::from_owned_fd(to_process.into())?,
            from_process: Receiver::from_owned_fd(from_process.into())?,
        })
    }
}

impl Relay {
    /// Passes on all that the speaker says, until it closes its pipe or passes the limit. This reads far ahead and
    /// to the end, so that no writer gets SIGPIPE, or blocks unless it floods.
    pub async fn run(self, transcript: &RefCell<Transcript>) -> RelayEnd {
        let mut pending = VecDeque::new();
        let mut buffer = vec![0; BUFFER_BYTES];
        let mut total_bytes = 0;
        let mut is_speaking = true;
        while is_speaking || !pending.is_empty() {
            let may_read = is_speaking && pending.len() < MOST_PENDING_BYTES;
            // `biased` puts writing before reading, so that bytes pile up only while the listener is not taking them.
            tokio::select! {
                biased;
                _ = self.to.writable(), if !pending.is_empty() => {
                    self.write_some(&mut pending);
                    continue;
                }
                _ = self.from.readable(), if may_read => {}
            }
            let Some(said) = self.read_some(&mut buffer) else {
                is_speaking = false;
                continue;
            };
            total_bytes += said.len() as u64;
            if total_bytes > self.limit {
                return RelayEnd::PassedLimit;
            }
            transcript.borrow_mut().record(self.speaker, said);
            pending.extend(said);
        }
        RelayEnd::Finished
    }

    /// The bytes that are ready, which may be none. Returns `None` once the speaker has closed its end.
    fn read_some<'a>(&self, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
        match self.from.try_read(buffer) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Some(&[]),
            Ok(0) | Err(_) => None,
            Ok(count) => Some(&buffer[..count]),
        }
    }

    fn write_some(&self, pending: &mut VecDeque<u8>) {
        let (oldest, _) = pending.as_slices();
        match self.to.try_write(oldest) {
            Ok(count) => {
                pending.drain(..count);
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            // The listener has gone.
            Err(_) => pending.clear(),
        }
    }
}
