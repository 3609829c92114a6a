//! The last lines that a program and its interactor said to each other, in the order that they began.

use std::collections::VecDeque;

use judge_model::evidence::Excerpt;
use judge_model::text::escape_to_width;

const KEPT_LINES: usize = 12;
const KEPT_LINE_BYTES: usize = 256;
const SHOWN_COLUMNS: usize = 70;

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Program,
    Interactor,
}

#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<SpokenLine>,
    /// Earlier lines have been dropped.
    cut: bool,
}

struct SpokenLine {
    speaker: Speaker,
    /// Only its start, if it is long.
    bytes: Vec<u8>,
    has_ended: bool,
}

impl Transcript {
    pub fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let mut line = self.take_unfinished_line(speaker).unwrap_or(SpokenLine {
                speaker,
                bytes: Vec::new(),
                has_ended: false,
            });
            let room = KEPT_LINE_BYTES - line.bytes.len();
            line.bytes.extend(piece.iter().take(room));
            line.has_ended = piece.ends_with(b"\n");
            self.lines.push_back(line);
            if self.lines.len() > KEPT_LINES {
                self.lines.pop_front();
                self.cut = true;
            }
        }
    }

    /// Removes and returns the last line, if it is this speaker's and has no newline yet.
    fn take_unfinished_line(&mut self, speaker: Speaker) -> Option<SpokenLine> {
        self.lines
            .pop_back_if(|line| line.speaker == speaker && !line.has_ended)
    }

    pub fn excerpt(&self) -> Excerpt {
        let mut lines = Vec::new();
        for line in &self.lines {
            let mark = match line.speaker {
                Speaker::Interactor => '<',
                Speaker::Program => '>',
            };
            let text = escape_to_width(line.bytes.trim_ascii_end(), SHOWN_COLUMNS);
            lines.push(format!("{mark} {text}"));
        }
        Excerpt {
            lines,
            cut: self.cut,
        }
    }
}
