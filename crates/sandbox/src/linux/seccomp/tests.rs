//! Keeps the filters of x86-64 and aarch64 in step, on either machine.
//!
//! aarch64 uses the kernel's generic table of calls, whose header comes with every C compiler.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use super::call_numbers::generic;

/// The optional parts of the table that aarch64 asks for in its `asm/unistd.h`.
const WANTED_BY_AARCH64: [&str; 5] = [
    "RENAMEAT",
    "NEW_STAT",
    "SET_GET_RLIMIT",
    "SYS_CLONE3",
    "MEMFD_SECRET",
];

/// Each call's name, with its number or with the macro that stands for its number.
fn generic_table() -> BTreeMap<String, String> {
    let output = Command::new("cc")
        .args(WANTED_BY_AARCH64.map(|part| format!("-D__ARCH_WANT_{part}")))
        .args(["-E", "-dM", "-include", "asm-generic/unistd.h"])
        .args(["-x", "c", "/dev/null"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let mut table = BTreeMap::new();
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        if let Some(definition) = line.strip_prefix("#define __NR_")
            && let Some((name, number)) = definition.split_once(' ')
        {
            table.insert(name.to_owned(), number.to_owned());
        }
    }
    assert!(!table.is_empty());
    table
}

fn calls_named_in(source: &str) -> BTreeSet<&str> {
    let words = source.split(|letter: char| letter != '_' && !letter.is_alphanumeric());
    let calls: BTreeSet<&str> = words.filter_map(|word| word.strip_prefix("SYS_")).collect();
    assert!(!calls.is_empty());
    calls
}

/// The broker's decoder, split into the part for both architectures and the part for x86-64.
fn parts_of_decoder() -> (&'static str, &'static str) {
    let source = include_str!("../broker/decoding.rs");
    source.split_once("fn decode_legacy_call").unwrap()
}

#[test]
fn aarch64_has_every_call_that_is_listed_for_both() {
    let table = generic_table();
    let (shared_decoder, _) = parts_of_decoder();
    for source in [include_str!("policy.rs"), shared_decoder] {
        let mut unknown = calls_named_in(source);
        unknown.retain(|&call| !table.contains_key(call));
        assert_eq!(unknown, BTreeSet::new());
    }
}

#[test]
fn aarch64_has_no_call_that_is_listed_for_x86_64_alone() {
    let table = generic_table();
    let (_, legacy_decoder) = parts_of_decoder();
    for source in [include_str!("legacy_calls.rs"), legacy_decoder] {
        let mut left_out = calls_named_in(source);
        left_out.retain(|&call| table.contains_key(call));
        assert_eq!(left_out, BTreeSet::new());
    }
}

#[test]
fn our_own_numbers_are_those_of_the_generic_table() {
    let table = generic_table();
    assert_eq!(table["renameat"], generic::SYS_renameat.to_string());
    assert_eq!(table["getrlimit"], generic::SYS_getrlimit.to_string());
    assert_eq!(table["setrlimit"], generic::SYS_setrlimit.to_string());
}
