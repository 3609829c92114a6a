//! Feeds any bytes to the parsers that we wrote. `scripts/fuzz` builds this for libFuzzer and runs it.
//!
//! Each module is one target, and `JUDGE_FUZZ` names the one to run. A finding is a panic. Nothing here starts a program.

#![cfg_attr(feature = "libfuzzer", no_main)]

mod compare;
mod names;
mod packages;
mod repair;
mod units;

use std::sync::LazyLock;

use judge_language::Languages;

/// Divides an input into parts, for the targets that need several. It is ASCII's record separator.
const SEPARATOR: u8 = 0x1e;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("JUDGE_FUZZ").unwrap_or_default());
static LANGUAGES: LazyLock<Languages> = LazyLock::new(Languages::built_in);

#[cfg(feature = "libfuzzer")]
libfuzzer_sys::fuzz_target!(|data: &[u8]| try_input(data));

/// Without libFuzzer, tries the files that are named, such as a finding.
#[cfg(not(feature = "libfuzzer"))]
fn main() {
    for path in std::env::args_os().skip(1) {
        try_input(&std::fs::read(path).unwrap());
    }
}

/// The first byte chooses among a target's variants, such as the modes of comparison.
fn try_input(data: &[u8]) {
    let Some((&first_byte, rest)) = data.split_first() else {
        return;
    };
    let choice = usize::from(first_byte);
    let parts: Vec<&[u8]> = rest.split(|&byte| byte == SEPARATOR).collect();
    match TARGET.as_str() {
        "compare" => compare::try_outputs(choice, &parts),
        "units" => units::try_text(&String::from_utf8_lossy(data)),
        "names" => names::try_download(&parts),
        "repair" => repair::try_submission(choice, &parts),
        "packages" => packages::try_file(choice, rest),
        other => panic!("there is no target `{other}`"),
    }
}

/// Whether a path cannot lead out of the folder that it is joined to.
fn stays_inside(path: &str) -> bool {
    path.split('/').all(|part| !matches!(part, "" | "." | ".."))
}
