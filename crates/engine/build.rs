//! Names this build of the judge, so that results cached by any other build are not reused.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

/// All the code and data that can change a build or a test's result.
const TREES: [&str; 6] = [
    "src",
    "assets",
    "../language/src",
    "../language/assets",
    "../model/src",
    "../sandbox/src",
];

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries
        .iter()
        .try_for_each(|entry| hash_tree(entry, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for tree in TREES {
        println!("cargo::rerun-if-changed={tree}");
        hash_tree(Path::new(tree), &mut hasher)?;
    }
    println!("cargo::rustc-env=JUDGE_BUILD={:016x}", hasher.finish());
    Ok(())
}
