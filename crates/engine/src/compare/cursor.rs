//! A buffered reader that knows its line.

use std::io::{self, Read};

use super::bytes::count_leading;
use super::stream::{Position, Stream};

/// Most outputs are tiny, so the buffer starts small and grows while reads fill it.
const FIRST_BUFFER_BYTES: usize = 4 * 1024;
const LARGEST_BUFFER_BYTES: usize = 128 * 1024;
/// Whole blocks of this size compare at the speed of `memcmp`.
const BLOCK_BYTES: usize = 2048;

pub struct Cursor<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// `buffer[start..end]` has been read from the stream, and not yet passed.
    start: usize,
    end: usize,
    position: Position,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LineEnd {
    Newline,
    EndOfStream,
}

impl<'a> Cursor<'a> {
    pub fn new(stream: Stream<'a>) -> io::Result<Self> {
        Ok(Self {
            reader: stream.open()?,
            buffer: vec![0; FIRST_BUFFER_BYTES],
            start: 0,
            end: 0,
            position: stream.position,
        })
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn is_at_end(&mut self) -> io::Result<bool> {
        Ok(self.next_bytes()?.is_empty())
    }

    /// Hands `take` the bytes before the first that passes `is_end`, a piece at a time.
    pub fn read_until(
        &mut self,
        is_end: impl Fn(u8) -> bool,
        mut take: impl FnMut(&[u8]),
    ) -> io::Result<()> {
        loop {
            let bytes = self.next_bytes()?;
            let end = bytes.iter().position(|&byte| is_end(byte));
            let count = end.unwrap_or(bytes.len());
            take(&bytes[..count]);
            self.advance(count);
            if end.is_some() || count == 0 {
                return Ok(());
            }
        }
    }

    /// Hands `take` the rest of the line without its newline, a piece at a time, and moves to the next line.
    pub fn read_line(&mut self, take: impl FnMut(&[u8])) -> io::Result<LineEnd> {
        self.read_until(|byte| byte == b'\n', take)?;
        if self.is_at_end()? {
            return Ok(LineEnd::EndOfStream);
        }
        self.advance(1);
        Ok(LineEnd::Newline)
    }

    /// Moves both cursors past bytes that they have in common, one buffer's worth at most. `how_many` is shown the
    /// common bytes and says how many of them to pass. Returns that number.
    pub fn skip_common(
        &mut self,
        other: &mut Cursor<'_>,
        how_many: impl Fn(&[u8]) -> usize,
    ) -> io::Result<usize> {
        let common = common_start(self.next_bytes()?, other.next_bytes()?);
        let count = how_many(common);
        self.advance(count);
        other.advance(count);
        Ok(count)
    }

    /// Moves both cursors on for as long as they have the same byte and it passes `test`.
    pub fn skip_common_while(
        &mut self,
        other: &mut Cursor<'_>,
        test: impl Fn(u8) -> bool + Copy,
    ) -> io::Result<()> {
        loop {
            let skipped = self.skip_common(other, |common| count_leading(common, test))?;
            if skipped == 0 {
                return Ok(());
            }
        }
    }

    /// Some of the bytes that come next. There are none only at the end of the stream.
    fn next_bytes(&mut self) -> io::Result<&[u8]> {
        if self.start == self.end {
            let was_full = self.end == self.buffer.len();
            if was_full && self.buffer.len() < LARGEST_BUFFER_BYTES {
                self.buffer.resize(self.buffer.len() * 2, 0);
            }
            self.end = self.reader.read(&mut self.buffer)?;
            self.start = 0;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    fn advance(&mut self, count: usize) {
        let passed = &self.buffer[self.start..self.start + count];
        if let Some(last_newline) = memchr::memrchr(b'\n', passed) {
            self.position.line += memchr::memchr_iter(b'\n', passed).count() as u64;
            self.position.line_start = self.position.offset + last_newline as u64 + 1;
        }
        self.position.offset += count as u64;
        self.start += count;
    }
}

/// The bytes that both start with.
fn common_start<'a>(left: &'a [u8], right: &[u8]) -> &'a [u8] {
    let left_blocks = left.chunks_exact(BLOCK_BYTES);
    let right_blocks = right.chunks_exact(BLOCK_BYTES);
    let in_blocks = count_equal(left_blocks, right_blocks) * BLOCK_BYTES;
    let after_blocks = count_equal(left[in_blocks..].iter(), right[in_blocks..].iter());
    &left[..in_blocks + after_blocks]
}

/// How many items are equal before the first that differ.
fn count_equal<T: PartialEq>(
    left: impl Iterator<Item = T>,
    right: impl Iterator<Item = T>,
) -> usize {
    left.zip(right)
        .take_while(|(one, other)| one == other)
        .count()
}
