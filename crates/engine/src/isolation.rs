//! The isolation levels, and what is kept out of every program's sight.

use std::path::{Path, PathBuf};

use judge_sandbox::Isolation;

/// Hiding one of these, because a submission happens to lie in it, would stop every program.
const ESSENTIAL: [&str; 9] = [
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
const TOOLCHAIN_PARTS: [&str; 6] = ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IsolationLevel {
    Namespaces,
    Landlock,
    None,
}

impl IsolationLevel {
    /// Strongest first.
    pub const CONFINING: [Self; 2] = [Self::Namespaces, Self::Landlock];

    pub fn name(self) -> &'static str {
        match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::None => "none",
        }
    }

    pub fn remedy(self) -> &'static str {
        match self {
            Self::Namespaces => "an administrator can allow unprivileged user namespaces",
            Self::Landlock => {
                "Landlock needs Linux 5.14 or later, with `landlock` among its security modules"
            }
            Self::None => "check that /proc is mounted and that the temporary folder is writable",
        }
    }

    pub(crate) fn isolation(self) -> Isolation {
        match self {
            Self::Namespaces => Isolation::Namespaces,
            Self::Landlock => Isolation::Landlock,
            Self::None => Isolation::None,
        }
    }
}

pub fn hidden_paths(secrets: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut hidden: Vec<PathBuf> = secrets
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    hidden.retain(|path| {
        !ESSENTIAL
            .iter()
            .any(|needed| Path::new(needed).starts_with(path))
    });
    hidden.sort();
    hidden.dedup();
    hidden
}

/// A toolchain installed straight into a home folder, a course or the like gets only its usual parts exposed.
pub fn narrow(roots: &[String], programs: &[&String], hidden: &[PathBuf]) -> Vec<PathBuf> {
    let home = std::env::home_dir()
        .and_then(|home| home.canonicalize().ok())
        .unwrap_or_default();
    let is_shared = |root: &Path| {
        home.starts_with(root)
            || root == home.join(".local")
            || root == home.join(".cargo")
            || hidden.iter().any(|secret| secret == root)
            || ["/tmp", "/var/tmp", "/opt", "/home"]
                .iter()
                .any(|public| Path::new(public).starts_with(root))
    };
    let mut exposed = Vec::new();
    for root in roots.iter().map(Path::new) {
        if is_shared(root) {
            exposed.extend(
                TOOLCHAIN_PARTS
                    .iter()
                    .filter_map(|part| root.join(part).canonicalize().ok()),
            );
            exposed.extend(
                programs
                    .iter()
                    .map(PathBuf::from)
                    .filter(|program| program.parent() == Some(root)),
            );
        } else {
            exposed.push(root.to_owned());
        }
    }
    exposed.sort();
    exposed.dedup();
    exposed
}
