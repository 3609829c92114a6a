//! A buffered reader that knows its line.

use std::io::{self, Read};

use super::{Position, Rereadable};

/// Most outputs are tiny, so the buffer starts small and grows while reads fill it.
const FIRST_BUFFER_BYTES: usize = 4 * 1024;
const LARGEST_BUFFER_BYTES: usize = 128 * 1024;

pub struct Cursor<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    pub position: Position,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a dyn Rereadable, position: Position) -> io::Result<Self> {
        let reader = source.read_from(position.offset)?;
        Ok(Self {
            reader,
            buffer: vec![0; FIRST_BUFFER_BYTES],
            start: 0,
            end: 0,
            position,
        })
    }

    /// Empty only at the end.
    pub fn fill(&mut self) -> io::Result<&[u8]> {
        if self.start == self.end {
            if self.end == self.buffer.len() && self.end < LARGEST_BUFFER_BYTES {
                self.buffer.resize(self.end * 2, 0);
            }
            (self.start, self.end) = (0, self.reader.read(&mut self.buffer)?);
        }
        Ok(&self.buffer[self.start..self.end])
    }

    pub fn advance(&mut self, count: usize) {
        let passed = &self.buffer[self.start..self.start + count];
        if let Some(last) = memchr::memrchr(b'\n', passed) {
            self.position.line += memchr::memchr_iter(b'\n', passed).count() as u64;
            self.position.line_start = self.position.offset + last as u64 + 1;
        }
        self.position.offset += count as u64;
        self.start += count;
    }

    /// Passes the bytes before the first for which `is_end` holds to `take`, in pieces.
    pub fn read_until(
        &mut self,
        is_end: impl Fn(u8) -> bool,
        mut take: impl FnMut(&[u8]),
    ) -> io::Result<()> {
        loop {
            let bytes = self.fill()?;
            let end = bytes.iter().position(|&byte| is_end(byte));
            let count = end.unwrap_or(bytes.len());
            take(&bytes[..count]);
            self.advance(count);
            if end.is_some() || count == 0 {
                return Ok(());
            }
        }
    }

    /// Passes one line, without its newline, to `take`. Returns whether there was one, and whether a newline ended it.
    pub fn read_line(&mut self, take: impl FnMut(&[u8])) -> io::Result<Option<bool>> {
        if self.fill()?.is_empty() {
            return Ok(None);
        }
        self.read_until(|byte| byte == b'\n', take)?;
        let ended = !self.fill()?.is_empty();
        self.advance(usize::from(ended));
        Ok(Some(ended))
    }
}

/// Moves both past what they have in common, up to the point that `keep` picks in each common stretch.
/// Returns whether they moved.
pub fn skip_common(
    left: &mut Cursor<'_>,
    right: &mut Cursor<'_>,
    keep: impl Fn(&[u8]) -> usize,
) -> io::Result<bool> {
    let (ours, theirs) = (left.fill()?, right.fill()?);
    let count = keep(&ours[..common_prefix(ours, theirs)]);
    left.advance(count);
    right.advance(count);
    Ok(count > 0)
}

fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    // Whole blocks compare at the speed of `memcmp`.
    const BLOCK: usize = 2048;
    let blocks = left
        .chunks_exact(BLOCK)
        .zip(right.chunks_exact(BLOCK))
        .take_while(|(one, other)| one == other)
        .count();
    let rest = left[blocks * BLOCK..].iter().zip(&right[blocks * BLOCK..]);
    blocks * BLOCK + rest.take_while(|(one, other)| one == other).count()
}
