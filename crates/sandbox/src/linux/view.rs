//! Which parts of the host a program may see.

use std::path::{Path, PathBuf};

use super::scratch::Scratch;
use crate::RunRequest;

/// What any dynamically linked program, shell script or compiler needs. Some are links on most systems.
pub const SYSTEM: [&str; 14] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/nix/store",
    "/gnu/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/ssl/openssl.cnf",
];
pub const DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];
const MACHINE_FACTS: [&str; 4] = [
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
];

/// The hidden paths strictly inside `folder`, leaving out those that another of them covers.
pub fn hidden_inside<'a>(folder: &Path, hidden: &'a [PathBuf]) -> Vec<&'a Path> {
    let mut inside: Vec<&Path> = hidden
        .iter()
        .map(PathBuf::as_path)
        .filter(|path| *path != folder && path.starts_with(folder))
        .collect();
    inside.sort();
    inside.dedup_by(|later, earlier| later.starts_with(earlier));
    inside
}

/// The view as a list of allowed paths, which is all that Landlock can express.
#[derive(Default)]
pub struct View {
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    /// Folders that were split up to leave something hidden out. Their own names may still be listed.
    pub split: Vec<PathBuf>,
}

impl View {
    pub fn new(request: &RunRequest, scratch: &Scratch, hidden: &[PathBuf]) -> Self {
        let mut view = Self::default();
        let mut system: Vec<PathBuf> = SYSTEM
            .iter()
            .filter_map(|path| Path::new(path).canonicalize().ok())
            .collect();
        system.sort();
        system.dedup_by(|later, earlier| later.starts_with(earlier));
        for path in system.iter().chain(&request.toolchain) {
            view.expose(path, &hidden_inside(path, hidden));
        }
        view.readable.extend(MACHINE_FACTS.map(PathBuf::from));
        for share in &request.shares {
            if share.writable {
                &mut view.writable
            } else {
                &mut view.readable
            }
            .push(share.host.clone());
        }
        view.writable
            .extend(scratch.folders().map(|folder| folder.path.clone()));
        view
    }

    fn expose(&mut self, path: &Path, hidden: &[&Path]) {
        if hidden.contains(&path) {
            return;
        }
        if !hidden.iter().any(|secret| secret.starts_with(path)) {
            return self.readable.push(path.to_owned());
        }
        self.split.push(path.to_owned());
        for entry in std::fs::read_dir(path).into_iter().flatten().flatten() {
            // A rule on a link would expose its target, wherever that is.
            if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
                self.expose(&entry.path(), hidden);
            }
        }
    }

    /// Whether a path lies in something exposed, or on the way to it.
    pub fn leads_to_exposed(&self, path: &Path) -> bool {
        self.readable
            .iter()
            .chain(&self.writable)
            .any(|exposed| path.starts_with(exposed) || exposed.starts_with(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_outermost_hidden_paths_inside_a_folder_matter() {
        let hidden = [
            "/usr/course/problems",
            "/usr",
            "/home/t",
            "/usr/course",
            "/usr/course-2",
        ]
        .map(PathBuf::from);
        assert_eq!(
            hidden_inside(Path::new("/usr"), &hidden),
            ["/usr/course", "/usr/course-2"].map(Path::new)
        );
    }
}
