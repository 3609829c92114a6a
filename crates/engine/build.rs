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

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for tree in TREES {
        println!("cargo::rerun-if-changed={tree}");
        hash_tree(Path::new(tree), &mut hasher)?;
    }
    println!("cargo::rustc-env=JUDGE_BUILD={:016x}", hasher.finish());
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut paths = Vec::new();
    for entry in fs::read_dir(path)? {
        paths.push(entry?.path());
    }
    paths.sort();
    for path in paths {
        hash_tree(&path, hasher)?;
    }
    Ok(())
}
