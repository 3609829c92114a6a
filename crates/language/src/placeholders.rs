//! Fills the `{placeholders}` in a command. Values are never scanned again, so a file's name cannot inject one.

use std::collections::HashMap;
use std::ops::Range;

use judge_model::units::Size;

/// `docs/languages.md` explains those that are for teachers. `parts`, `library`, `heap-hex`, `site`, `prepared` and
/// `seeded` serve the built-in commands.
pub(crate) const KNOWN_PLACEHOLDERS: [&str; 18] = [
    "main",
    "sources",
    "headers",
    "parts",
    "library",
    "entry",
    "classpath",
    "class",
    "exe",
    "dir",
    "flags",
    "heap-mib",
    "heap-hex",
    "stack-kib",
    "memory-mib",
    "site",
    "prepared",
    "seeded",
];
const KIB: u64 = 1024;
const MIB: u64 = 1024 * KIB;
const SMALLEST_STACK: u64 = MIB;
/// The JVM takes no larger one.
const LARGEST_STACK: u64 = 1024 * MIB;

/// The values for one command. Each placeholder stands for a list of words.
#[derive(Clone, Default)]
pub struct Placeholders {
    values: HashMap<String, Vec<String>>,
    heap: Size,
}

/// One placeholder in a word, such as `{heap-mib+24}`.
struct Occurrence<'a> {
    /// With its braces.
    range: Range<usize>,
    name: &'a str,
    /// The number after its `+`.
    extra: u64,
}

impl Placeholders {
    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.set_list(name, vec![value.to_string()]);
    }

    pub fn set_list(&mut self, name: &str, values: Vec<String>) {
        self.values.insert(name.to_owned(), values);
    }

    /// `heap` is the part of `memory` that is meant for the program rather than for its runtime.
    pub fn set_memory(&mut self, memory: Size, heap: Size) {
        self.heap = heap;
        // Node needs the system's stack, which may grow to the whole memory, to be larger than its own.
        let most_of_memory = memory.0 / 16 * 15;
        let stack = heap.0.min(most_of_memory);
        self.set("memory-mib", memory.0 / MIB);
        self.set(
            "stack-kib",
            stack.clamp(SMALLEST_STACK, LARGEST_STACK) / KIB,
        );
    }

    /// Fills the placeholders in one word. The word is repeated for each value of a list, so `-I{headers}` may give
    /// `-Ia` and `-Ib`, and is dropped if a placeholder has no value.
    pub fn fill(&self, word: &str) -> Vec<String> {
        let mut filled = vec![String::new()];
        let mut done = 0;
        for occurrence in occurrences(word) {
            let text_before = &word[done..occurrence.range.start];
            let values = self.values_of(&occurrence);
            let mut longer = Vec::new();
            for start in &filled {
                for value in &values {
                    longer.push(format!("{start}{text_before}{value}"));
                }
            }
            filled = longer;
            done = occurrence.range.end;
        }
        for start in &mut filled {
            start.push_str(&word[done..]);
        }
        filled
    }

    pub fn fill_all(&self, words: &[String]) -> Vec<String> {
        words.iter().flat_map(|word| self.fill(word)).collect()
    }

    fn values_of(&self, occurrence: &Occurrence<'_>) -> Vec<String> {
        let heap_mib = (self.heap.0 / MIB).max(1) + occurrence.extra;
        match occurrence.name {
            "heap-mib" => vec![heap_mib.to_string()],
            "heap-hex" => vec![format!("{:#x}", heap_mib * MIB)],
            name => self.values.get(name).cloned().unwrap_or_default(),
        }
    }
}

pub(crate) fn placeholder_names(word: &str) -> impl Iterator<Item = &str> {
    occurrences(word).map(|occurrence| occurrence.name)
}

fn occurrences(word: &str) -> impl Iterator<Item = Occurrence<'_>> {
    word.match_indices('{')
        .filter_map(|(open, _)| occurrence_at(word, open))
}

/// The placeholder whose brace is at `open`, or `None` for something else, such as a shell's `${name}` or `{ block }`.
fn occurrence_at(word: &str, open: usize) -> Option<Occurrence<'_>> {
    if word[..open].ends_with('$') {
        return None;
    }
    let close = open + word[open..].find('}')?;
    let inside = &word[open + 1..close];
    let (name, extra) = inside.split_once('+').unwrap_or((inside, "0"));
    if !is_placeholder_name(name) {
        return None;
    }
    Some(Occurrence {
        range: open..close + 1,
        name,
        extra: extra.parse().ok()?,
    })
}

fn is_placeholder_name(name: &str) -> bool {
    !name.is_empty()
        && name
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'-' | b'_'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_repeat_their_word_and_values_are_not_rescanned() {
        let mut values = Placeholders::default();
        values.set("main", "{exe} x.c");
        values.set_list("sources", vec!["a".into(), "b".into()]);
        values.set_memory(Size::mib(96), Size::mib(16));
        let words = [
            "-r:{sources}",
            "{main}",
            "-I{prepared}",
            "-Xmx{heap-mib+24}m",
            "{ }${home}",
        ]
        .map(String::from);
        assert_eq!(
            values.fill_all(&words),
            ["-r:a", "-r:b", "{exe} x.c", "-Xmx40m", "{ }${home}"]
        );
    }
}
