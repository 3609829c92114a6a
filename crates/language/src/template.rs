//! Fills the `{placeholders}` in a command. Values are never scanned again, so a file's name cannot inject one.

use std::collections::HashMap;
use std::ops::Range;

use judge_model::units::Size;

pub const PLACEHOLDERS: [&str; 14] = [
    "main",
    "sources",
    "headers",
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

#[derive(Clone, Default)]
pub struct Values {
    lists: HashMap<String, Vec<String>>,
    heap: Size,
}

/// Each placeholder's extent, its name and the number after its `+`.
fn scan(word: &str) -> impl Iterator<Item = (Range<usize>, &str, u64)> {
    word.match_indices('{').filter_map(|(open, _)| {
        let inside = &word[open + 1..open + word[open..].find('}')?];
        let (name, extra) = inside.split_once('+').unwrap_or((inside, "0"));
        let is_name = !name.is_empty()
            && name
                .bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'-' | b'_'));
        let is_shell_variable = word[..open].ends_with('$');
        (is_name && !is_shell_variable).then_some((
            open..open + inside.len() + 2,
            name,
            extra.parse().ok()?,
        ))
    })
}

pub fn names_in(word: &str) -> impl Iterator<Item = &str> {
    scan(word).map(|(_, name, _)| name)
}

impl Values {
    pub fn set(&mut self, name: &str, value: impl ToString) -> &mut Self {
        self.set_list(name, vec![value.to_string()])
    }

    pub fn set_list(&mut self, name: &str, values: Vec<String>) -> &mut Self {
        self.lists.insert(name.to_owned(), values);
        self
    }

    /// `heap` is the part of `memory` that is meant for the program rather than for its runtime.
    pub fn set_memory(&mut self, memory: Size, heap: Size) -> &mut Self {
        self.heap = heap;
        // The JVM takes no stack above 1 GiB, and Node needs the system's stack to be larger than its own.
        let stack = heap
            .0
            .min(memory.0 / 16 * 15)
            .clamp(Size::mib(1).0, Size::mib(1024).0);
        self.set("memory-mib", memory.0 >> 20)
            .set("stack-kib", stack >> 10)
    }

    /// A word is repeated for each value of a list, and so is dropped if a value is missing.
    pub fn fill(&self, word: &str) -> Vec<String> {
        let (mut filled, mut done) = (vec![String::new()], 0);
        for (extent, name, extra) in scan(word) {
            let heap_mib = (self.heap.0 >> 20).max(1) + extra;
            let values = match name {
                "heap-mib" => vec![heap_mib.to_string()],
                "heap-hex" => vec![format!("{:#x}", heap_mib << 20)],
                _ => self.lists.get(name).cloned().unwrap_or_default(),
            };
            let between = &word[done..extent.start];
            filled = filled
                .iter()
                .flat_map(|start| {
                    values
                        .iter()
                        .map(move |value| format!("{start}{between}{value}"))
                })
                .collect();
            done = extent.end;
        }
        filled
            .into_iter()
            .map(|start| start + &word[done..])
            .collect()
    }

    pub fn fill_all(&self, words: &[String]) -> Vec<String> {
        words.iter().flat_map(|word| self.fill(word)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_repeat_their_word_and_values_are_not_rescanned() {
        let mut values = Values::default();
        values
            .set("main", "{exe} x.c")
            .set_list("sources", vec!["a".into(), "b".into()]);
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
