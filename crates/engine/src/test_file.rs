//! A test's input or answer as programs get it: UTF-8 with LF line endings and a last newline, however it was saved.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

use judge_model::encoding::{
    SAVE_AS_UTF8, TELLING_BYTES, UTF16_WITHOUT_MARK, decode_stream, is_utf16_without_mark,
    marked_unit_bytes,
};
use judge_model::error::{Error, FileContext, Result};
use judge_model::problem::{Problem, Test, TestFileMode};

use crate::Rereadable;
use crate::offload::offload_if_large;
use crate::run::streams::memory_file;

pub struct TestFile {
    file: File,
    reading: Reading,
}

enum Reading {
    Raw,
    /// It has a byte order mark, so every reading decodes it from the start, up to this many bytes.
    Decoded {
        length: u64,
    },
    /// This many bytes are known to need no change, which lets another reading start among them.
    Plain {
        unchanged_bytes: Cell<u64>,
    },
}

impl TestFile {
    pub fn open(path: &Path, mode: TestFileMode) -> Result<Self> {
        Self::new(File::open(path).reading(path)?, mode, path)
    }

    pub fn input_of(problem: &Problem, test: &Test) -> Result<Self> {
        match &test.case {
            Some(case) => Self::of_text(&case.stdin),
            None => Self::open(&test.input, problem.test_file_mode),
        }
    }

    /// Nothing if the test has no answer.
    pub fn answer_of(problem: &Problem, test: &Test) -> Result<Option<Self>> {
        match (&test.case, &test.answer) {
            (Some(case), _) => case
                .expected
                .stdout
                .as_deref()
                .map(Self::of_text)
                .transpose(),
            (None, Some(path)) => Self::open(path, problem.test_file_mode).map(Some),
            (None, None) => Ok(None),
        }
    }

    /// Exactly as written.
    pub fn of_text(text: &str) -> Result<Self> {
        let place = Path::new("a file in memory");
        let mut file = memory_file("text").writing(place)?;
        file.write_all(text.as_bytes()).writing(place)?;
        Ok(Self::raw(file))
    }

    /// `name` stands for the file in errors.
    pub fn new(file: File, mode: TestFileMode, name: &Path) -> Result<Self> {
        if mode == TestFileMode::Raw {
            return Ok(Self::raw(file));
        }
        let mut buffer = [0; TELLING_BYTES];
        let length = file.read_at(&mut buffer, 0).reading(name)?;
        let start = &buffer[..length];
        if is_utf16_without_mark(start) {
            let help = format!("{SAVE_AS_UTF8}, or set raw-tests = true if these bytes are meant");
            return Err(Error::in_file(name, format!("this {UTF16_WITHOUT_MARK}")).help(help));
        }
        let reading = match marked_unit_bytes(start) {
            // `echo >> 1.out` leaves half a unit at the end of a UTF-16 file, which is no character of the answer.
            Some(unit) => Reading::Decoded {
                length: file.metadata().reading(name)?.len() / unit * unit,
            },
            None => Reading::Plain {
                unchanged_bytes: Cell::new(0),
            },
        };
        Ok(Self { file, reading })
    }

    /// Read byte for byte.
    pub fn raw(file: File) -> Self {
        Self {
            file,
            reading: Reading::Raw,
        }
    }

    /// The size on disk, before any change.
    pub(crate) fn stored_bytes(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    /// Writes what programs would get to a new file.
    pub(crate) async fn save_copy(self, path: &Path) -> Result<()> {
        let size = self.stored_bytes().writing(path)?;
        let mut copy = File::create(path).writing(path)?;
        offload_if_large(size, move || self.copy_to(&mut copy))
            .await
            .writing(path)
    }
}

impl Rereadable for TestFile {
    fn read_from(&self, offset: u64) -> io::Result<Box<dyn Read + '_>> {
        let mut start = 0;
        let mut reader = match &self.reading {
            Reading::Raw => return self.file.read_from(offset),
            Reading::Decoded { length } => {
                let encoded = self.file.read_from(0)?.take(*length);
                UnixLines::new(Box::new(decode_stream(encoded)))
            }
            Reading::Plain { unchanged_bytes } => {
                // Starting one byte early tells the reader whether a newline came last.
                start = offset.min(unchanged_bytes.get()).saturating_sub(1);
                let mut reader = UnixLines::new(self.file.read_from(start)?);
                reader.unchanged = Some(UnchangedStretch {
                    end: start,
                    longest: unchanged_bytes,
                });
                reader
            }
        };
        io::copy(&mut reader.by_ref().take(offset - start), &mut io::sink())?;
        Ok(Box::new(reader))
    }
}

/// Turns CRLF and a lone CR into LF, and adds a missing last newline.
struct UnixLines<'a> {
    inner: Box<dyn Read + 'a>,
    /// How far this reading has got without changing a byte. It is `None` from the first change on.
    unchanged: Option<UnchangedStretch<'a>>,
    /// The last byte that came in was a CR, so an LF that follows is dropped.
    after_carriage_return: bool,
    /// The last byte that went out was no newline.
    line_is_open: bool,
}

/// How far one reading has got without a change, and the furthest that any has.
struct UnchangedStretch<'a> {
    end: u64,
    longest: &'a Cell<u64>,
}

impl<'a> UnixLines<'a> {
    fn new(inner: Box<dyn Read + 'a>) -> Self {
        Self {
            inner,
            unchanged: None,
            after_carriage_return: false,
            line_is_open: false,
        }
    }

    /// Turns CRLF and a lone CR into LF in place, and returns the new length.
    fn convert(&mut self, bytes: &mut [u8]) -> usize {
        if !self.after_carriage_return && memchr::memchr(b'\r', bytes).is_none() {
            if let Some(stretch) = &mut self.unchanged {
                stretch.end += bytes.len() as u64;
                stretch.longest.set(stretch.longest.get().max(stretch.end));
            }
            return bytes.len();
        }
        self.unchanged = None;
        let mut length = 0;
        for index in 0..bytes.len() {
            let byte = bytes[index];
            let ends_crlf = self.after_carriage_return && byte == b'\n';
            self.after_carriage_return = byte == b'\r';
            if !ends_crlf {
                bytes[length] = if byte == b'\r' { b'\n' } else { byte };
                length += 1;
            }
        }
        length
    }

    /// Puts the last newline into `buffer` if it is missing, and returns how many bytes that took.
    fn end_last_line(&mut self, buffer: &mut [u8]) -> usize {
        if !self.line_is_open {
            return 0;
        }
        self.line_is_open = false;
        buffer[0] = b'\n';
        1
    }
}

impl Read for UnixLines<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        // A piece that holds only the LF of a CRLF gives nothing, which must not look like the end.
        loop {
            let count = self.inner.read(buffer)?;
            if count == 0 {
                return Ok(self.end_last_line(buffer));
            }
            let length = self.convert(&mut buffer[..count]);
            if length > 0 {
                self.line_is_open = buffer[length - 1] != b'\n';
                return Ok(length);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn test_file(bytes: &[u8], mode: TestFileMode) -> Result<TestFile> {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(bytes).unwrap();
        TestFile::new(file, mode, Path::new("1.in"))
    }

    fn little_endian(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }

    fn big_endian(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    }

    /// `text` has no last newline.
    fn ways_to_save(text: &str) -> [Vec<u8>; 6] {
        let windows = text.replace('\n', "\r\n");
        [
            text.into(),
            format!("{windows}\r\n").into(),
            format!("\u{feff}{windows}").into(),
            little_endian(&format!("\u{feff}{windows}")),
            big_endian(&format!("\u{feff}{text}\n")),
            [little_endian(&format!("\u{feff}{text}\n")), b"\n".to_vec()].concat(),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(300))]

        #[test]
        fn a_test_file_reads_clean_from_any_offset(
            text in "([a-cя ]{0,4}\n){0,4}[a-c]{1,3}",
            offset in 0..30u64,
        ) {
            let clean = format!("{text}\n").into_bytes();
            for saved in ways_to_save(&text) {
                let file = test_file(&saved, TestFileMode::Cleaned).unwrap();
                prop_assert_eq!(&file.head(1000).unwrap(), &clean);
                let mut rest = Vec::new();
                file.read_from(offset).unwrap().read_to_end(&mut rest).unwrap();
                prop_assert_eq!(&rest[..], clean.get(offset as usize..).unwrap_or_default());
            }
        }
    }

    #[test]
    fn utf16_without_a_mark_is_refused_unless_the_bytes_are_meant() {
        let saved = little_endian("2 3\n");
        let error = test_file(&saved, TestFileMode::Cleaned).err().unwrap();
        assert_eq!(
            error.message,
            "1.in: this seems to be UTF-16 without a byte order mark, which is not read"
        );
        let raw = test_file(&saved, TestFileMode::Raw).unwrap();
        assert_eq!(raw.head(100).unwrap(), saved);
    }
}
