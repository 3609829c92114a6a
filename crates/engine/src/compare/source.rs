//! Streams that can be read again from any offset, and the clean reading of a teacher's test file.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;

use encoding_rs::{Decoder, UTF_8};

use judge_model::text::sniff_unicode;

pub trait Rereadable {
    fn read_from(&self, offset: u64) -> io::Result<Box<dyn Read + '_>>;

    fn head(&self, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.min(1 << 16));
        self.read_from(0)?
            .take(length as u64)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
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

/// A test's input or answer as UTF-8 with LF line endings and a last newline, however it was saved.
pub struct TestFile {
    file: File,
    raw: bool,
    /// So much is known to need no repair, which lets a second reading start inside it.
    clean_bytes: Cell<u64>,
}

impl TestFile {
    pub fn open(path: &Path, raw: bool) -> io::Result<Self> {
        Ok(Self::new(File::open(path)?, raw))
    }

    pub fn new(file: File, raw: bool) -> Self {
        Self {
            file,
            raw,
            clean_bytes: Cell::new(0),
        }
    }

    pub fn stored_bytes(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }
}

impl Rereadable for TestFile {
    fn read_from(&self, offset: u64) -> io::Result<Box<dyn Read + '_>> {
        if self.raw {
            return self.file.read_from(offset);
        }
        // Starting one byte early tells the reader whether a newline came last.
        let start = offset.min(self.clean_bytes.get()).saturating_sub(1);
        let mut reader = Cleaner {
            inner: FileReader {
                file: &self.file,
                offset: start,
            },
            clean_bytes: Some(&self.clean_bytes),
            decoder: None,
            decoded: io::Cursor::default(),
            after_return: false,
            last: b'\n',
        };
        if start == 0 {
            let mut first = [0; 64];
            let count = self.file.read_at(&mut first, 0)?;
            if let Some((encoding, bom)) = sniff_unicode(&first[..count]) {
                reader.inner.offset = bom as u64;
                reader.clean_bytes = None;
                reader.decoder =
                    (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling());
            }
        }
        io::copy(&mut reader.by_ref().take(offset - start), &mut io::sink())?;
        Ok(Box::new(reader))
    }
}

struct Cleaner<'a> {
    inner: FileReader<'a>,
    /// Nothing from the first repair on.
    clean_bytes: Option<&'a Cell<u64>>,
    decoder: Option<Decoder>,
    decoded: io::Cursor<String>,
    after_return: bool,
    last: u8,
}

impl Cleaner<'_> {
    fn read_utf8(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(decoder) = &mut self.decoder else {
            return self.inner.read(buffer);
        };
        loop {
            let count = self.decoded.read(buffer)?;
            let mut encoded = [0; 8192];
            let length = if count == 0 {
                self.inner.read(&mut encoded)?
            } else {
                0
            };
            if length == 0 {
                return Ok(count);
            }
            let mut text = String::with_capacity(2 * encoded.len());
            let _ = decoder.decode_to_string(&encoded[..length], &mut text, false);
            self.decoded = io::Cursor::new(text);
        }
    }

    /// Rewrites CRLF and lone CR as LF, in place, and returns the new length.
    fn unify_line_endings(&mut self, bytes: &mut [u8]) -> usize {
        let mut kept = 0;
        for index in 0..bytes.len() {
            let byte = bytes[index];
            if !(self.after_return && byte == b'\n') {
                bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += 1;
            }
            self.after_return = byte == b'\r';
        }
        kept
    }
}

impl Read for Cleaner<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !buffer.is_empty() {
            let mut count = self.read_utf8(buffer)?;
            if count == 0 {
                buffer[0] = b'\n';
                return Ok(usize::from(
                    std::mem::replace(&mut self.last, b'\n') != b'\n',
                ));
            }
            if self.after_return || memchr::memchr(b'\r', &buffer[..count]).is_some() {
                self.clean_bytes = None;
                count = self.unify_line_endings(&mut buffer[..count]);
            }
            if let Some(clean) = self.clean_bytes {
                clean.set(clean.get().max(self.inner.offset));
            }
            if count > 0 {
                self.last = buffer[count - 1];
                return Ok(count);
            }
        }
        Ok(0)
    }
}
