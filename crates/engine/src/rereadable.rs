//! Streams that can be read again from any offset, so that a large one need not be held in memory.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;

use judge_model::digest::Digest;
use judge_model::evidence::Excerpt;

/// `head` reserves no more than this before it knows how much there is.
const MOST_RESERVED_BYTES: usize = 64 * 1024;
/// An excerpt is taken from this much of a stream's start.
const EXCERPT_BYTES: usize = 16 * 1024;
const FIRST_BUFFER_BYTES: usize = 4096;
const LARGEST_BUFFER_BYTES: usize = 256 * 1024;

pub trait Rereadable {
    fn read_from(&self, offset: u64) -> io::Result<Box<dyn Read + '_>>;

    /// The first `length` bytes, or all if there are fewer.
    fn head(&self, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.min(MOST_RESERVED_BYTES));
        self.read_from(0)?
            .take(length as u64)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn first_lines(&self, count: usize) -> io::Result<Excerpt> {
        let start = self.head(EXCERPT_BYTES)?;
        let mut excerpt = Excerpt::head(&start, count);
        excerpt.cut |= start.len() == EXCERPT_BYTES;
        Ok(excerpt)
    }

    fn hash(&self) -> io::Result<Digest> {
        Digest::of_reader(self.read_from(0)?)
    }

    /// The buffer grows with the stream, where `io::copy` would move only 8 KiB at a time.
    fn copy_to(&self, destination: &mut dyn Write) -> io::Result<()> {
        let mut reader = self.read_from(0)?;
        let mut buffer = vec![0; FIRST_BUFFER_BYTES];
        loop {
            let count = reader.read(&mut buffer)?;
            if count == 0 {
                return Ok(());
            }
            destination.write_all(&buffer[..count])?;
            buffer.resize((count * 2).clamp(buffer.len(), LARGEST_BUFFER_BYTES), 0);
        }
    }
}

impl Rereadable for &[u8] {
    fn read_from(&self, offset: u64) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.get(offset as usize..).unwrap_or_default()))
    }
}

impl Rereadable for File {
    fn read_from(&self, offset: u64) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(FileReader { file: self, offset }))
    }
}

/// Keeps its own offset, so that several can read one file at once.
struct FileReader<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for FileReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}
