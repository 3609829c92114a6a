//! Which paths are kept out of every program's sight, and which a toolchain gets to see.

use std::env;
use std::path::{Path, PathBuf};

use judge_language::Toolchain;

use crate::{CacheSettings, Workspace};

/// Hiding one of these, because a submission happens to lie in it, would stop every program.
const ESSENTIAL_FOLDERS: [&str; 9] = [
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/include",
    "/bin",
    "/lib",
    "/dev",
];
/// These hold all sorts of things beside a toolchain.
const GENERAL_FOLDERS: [&str; 4] = ["/tmp", "/var/tmp", "/opt", "/home"];
const TOOLCHAIN_PARTS: [&str; 6] = ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"];

/// The caller's secrets, with the cache, every judge's workspace and the home folder, as canonical paths.
pub fn hidden_paths(mut secrets: Vec<PathBuf>, workspace: &Workspace) -> Vec<PathBuf> {
    secrets.extend(CacheSettings::dir());
    secrets.extend(workspace.path().parent().map(Path::to_owned));
    secrets.extend(env::home_dir());
    let mut hidden = Vec::new();
    for secret in secrets {
        if let Ok(path) = secret.canonicalize()
            && !holds_any_of(&path, &ESSENTIAL_FOLDERS)
        {
            hidden.push(path);
        }
    }
    hidden.sort();
    hidden.dedup();
    hidden
}

/// The paths that a toolchain may read: its roots. A root that holds other things too, such as a home folder or a
/// course, shows only a toolchain's usual parts.
pub fn exposed_paths(toolchain: &Toolchain, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    let home = home.canonicalize().unwrap_or_default();
    let mut exposed = Vec::new();
    for root in &toolchain.roots {
        let root = PathBuf::from(root);
        if holds_other_things(&root, &home) || hidden.contains(&root) {
            exposed.extend(toolchain_parts_in(&root, toolchain));
        } else {
            exposed.push(root);
        }
    }
    exposed.sort();
    exposed.dedup();
    exposed
}

fn holds_other_things(folder: &Path, home: &Path) -> bool {
    home.starts_with(folder)
        || folder == home.join(".local")
        || folder == home.join(".cargo")
        || holds_any_of(folder, &GENERAL_FOLDERS)
}

/// Whether `folder` is one of `paths`, or lies above one.
fn holds_any_of(folder: &Path, paths: &[&str]) -> bool {
    paths.iter().any(|path| Path::new(path).starts_with(folder))
}

fn toolchain_parts_in(root: &Path, toolchain: &Toolchain) -> Vec<PathBuf> {
    let mut parts = Vec::new();
    for part in TOOLCHAIN_PARTS {
        parts.extend(root.join(part).canonicalize());
    }
    for program in toolchain.programs.values() {
        if Path::new(program).parent() == Some(root) {
            parts.push(program.into());
        }
    }
    parts
}
