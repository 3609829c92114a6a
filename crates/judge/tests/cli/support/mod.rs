//! What the tests share: a course in a temporary folder, the judge run inside it, and readers of its results.

mod course;
mod ran;
mod requirements;
mod results;

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub use self::course::Course;
pub use self::ran::Ran;
pub use self::requirements::*;
pub use self::results::*;

pub const SUM_PY: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
pub const SUM_C: &str = r#"#include <stdio.h>
int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) != 2) return 1; printf("%ld\n", a + b); }
"#;
/// Python that is wrong where the sum is negative. It earns 50 in `Course::with_sum`.
pub const ABSOLUTE: &str = "a, b = map(int, input().split())\nprint(abs(a + b))\n";

pub fn repository() -> PathBuf {
    let this_crate = Path::new(env!("CARGO_MANIFEST_DIR"));
    this_crate.ancestors().nth(2).unwrap().to_owned()
}

pub fn judge_binary() -> &'static Path {
    assert_cmd::cargo::cargo_bin!("judge")
}

/// The judge with the cache that tests share, which saves building the same programs again.
pub fn judge_in(dir: &Path) -> Command {
    let shared_cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    let mut command = Command::new(judge_binary());
    command.current_dir(dir);
    command.env("JUDGE_CACHE_DIR", shared_cache);
    for preference in ["NO_COLOR", "CLICOLOR_FORCE", "VISUAL", "EDITOR"] {
        command.env_remove(preference);
    }
    command
}

/// The text as Windows saves it as "Unicode": little-endian UTF-16 with a byte order mark.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// The bytes of a zip. Each entry is a file's name and its content.
pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        writer
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Polls for something that must come soon. The deadline, of about two minutes, only ends a failing test.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    const POLLS: u32 = 6000;
    const PAUSE: Duration = Duration::from_millis(20);

    for _ in 0..POLLS {
        if holds() {
            return;
        }
        std::thread::sleep(PAUSE);
    }
    panic!("waited in vain for {what}");
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "unwanted {part:?} in\n{text}");
}
