//! The answer or the output, from some position onwards.

use std::io::{self, Read};

use crate::Rereadable;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub offset: u64,
    /// Counted from 1.
    pub line: u64,
    /// The offset at which this line starts.
    pub line_start: u64,
}

/// It holds no open reader, so it is cheap to copy and can be read any number of times.
#[derive(Clone, Copy)]
pub struct Stream<'a> {
    pub source: &'a dyn Rereadable,
    pub position: Position,
}

impl Position {
    pub fn start_of_line(self) -> Self {
        Self {
            offset: self.line_start,
            ..self
        }
    }

    /// How many bytes come before it on its line.
    pub fn offset_in_line(self) -> u64 {
        self.offset - self.line_start
    }
}

impl<'a> Stream<'a> {
    pub fn new(source: &'a dyn Rereadable) -> Self {
        Self::starting_at(source, 0)
    }

    /// The first line is taken to start at `offset`.
    pub fn starting_at(source: &'a dyn Rereadable, offset: u64) -> Self {
        let position = Position {
            offset,
            line: 1,
            line_start: offset,
        };
        Self { source, position }
    }

    /// The same source, from another position.
    pub fn at(self, position: Position) -> Self {
        Self { position, ..self }
    }

    pub fn at_start_of_line(self) -> Self {
        self.at(self.position.start_of_line())
    }

    pub fn open(self) -> io::Result<Box<dyn Read + 'a>> {
        self.source.read_from(self.position.offset)
    }

    /// The next `length` bytes, or all if there are fewer.
    pub fn peek(self, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
