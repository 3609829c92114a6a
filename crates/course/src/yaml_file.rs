//! The one place where YAML is loaded. It refuses a file that would fill the memory or the stack.

use std::collections::HashMap;
use std::path::Path;

use judge_model::error::{Error, Result};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

const MAX_DEPTH: usize = 32;
/// The copies may take this many bytes, and `COPIES_OF_WHOLE_FILE` times what the file itself takes.
const COPIED_BYTES: usize = 4 << 20;
const COPIES_OF_WHOLE_FILE: usize = 4;
/// The parser's id for the anchor of a value that has none.
const NO_ANCHOR: usize = 0;

/// The first document in `text`, or null if there is none. `file` is for the errors.
pub(crate) fn parse(file: &Path, text: &str) -> Result<Yaml> {
    check_size(file, text)?;
    let documents = YamlLoader::load_from_str(text).map_err(|error| {
        Error::at_line(file, error.marker().line(), error.info()).help("correct the YAML")
    })?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// The loader copies a value for its anchor and for each alias, so a few lines of aliases can multiply without end.
fn check_size(file: &Path, text: &str) -> Result<()> {
    let mut parser = Parser::new_from_str(text);
    let mut meter = SizeMeter::default();
    // The loader reports a syntax error, but first loads all that comes before it.
    while let Ok((event, place)) = parser.next_token()
        && event != Event::StreamEnd
    {
        meter.add(&event);
        if meter.deepest > MAX_DEPTH {
            let message = format!("this nests too deeply: more than {MAX_DEPTH} levels");
            return Err(Error::at_line(file, place.line(), message).help("flatten the values"));
        }
    }
    if meter.copied_bytes > COPIED_BYTES + COPIES_OF_WHOLE_FILE * meter.written_bytes {
        let message = "this has too many aliases: they multiply into far more than the file holds";
        return Err(Error::in_file(file, message).help("write the values out"));
    }
    Ok(())
}

/// How large a value is once its aliases are written out.
#[derive(Clone, Copy, Default)]
struct ValueSize {
    bytes: usize,
    /// The levels of lists and maps in it.
    depth: usize,
}

/// A list or a map that has started and not ended.
struct OpenCollection {
    anchor: usize,
    size: ValueSize,
}

/// Works out what loading would take, without loading.
#[derive(Default)]
struct SizeMeter {
    open: Vec<OpenCollection>,
    by_anchor: HashMap<usize, ValueSize>,
    written_bytes: usize,
    copied_bytes: usize,
    deepest: usize,
}

impl SizeMeter {
    fn add(&mut self, event: &Event) {
        match *event {
            Event::Scalar(ref text, _, anchor, _) => {
                let bytes = size_of::<Yaml>() + text.len();
                self.written_bytes += bytes;
                self.end_value(ValueSize { bytes, depth: 0 }, anchor);
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                let bytes = size_of::<Yaml>();
                self.written_bytes += bytes;
                let size = ValueSize { bytes, depth: 1 };
                self.open.push(OpenCollection { anchor, size });
                self.deepest = self.deepest.max(self.open.len());
            }
            Event::SequenceEnd | Event::MappingEnd => {
                if let Some(collection) = self.open.pop() {
                    self.end_value(collection.size, collection.anchor);
                }
            }
            Event::Alias(anchor) => {
                let size = self.by_anchor.get(&anchor).copied().unwrap_or_default();
                self.copied_bytes = self.copied_bytes.saturating_add(size.bytes);
                self.deepest = self.deepest.max(self.open.len() + size.depth);
                self.end_value(size, NO_ANCHOR);
            }
            _ => {}
        }
    }

    fn end_value(&mut self, size: ValueSize, anchor: usize) {
        if anchor != NO_ANCHOR {
            self.by_anchor.insert(anchor, size);
            self.copied_bytes = self.copied_bytes.saturating_add(size.bytes);
        }
        if let Some(parent) = self.open.last_mut() {
            parent.size.bytes = parent.size.bytes.saturating_add(size.bytes);
            parent.size.depth = parent.size.depth.max(size.depth + 1);
        }
    }
}
