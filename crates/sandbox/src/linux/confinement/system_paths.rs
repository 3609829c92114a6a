//! The parts of the host that every program may see, and which hidden paths lie inside them.

use std::path::{Path, PathBuf};

/// What any dynamically linked program, shell script or compiler needs. On most systems, some of
/// these are links.
pub const SYSTEM_PATHS: [&str; 14] = [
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

/// The devices that a program may read and write.
pub const DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];

/// The hidden paths that lie strictly inside `folder`, without those that lie inside another of
/// them.
pub fn hidden_inside<'a>(folder: &Path, hidden: &'a [PathBuf]) -> Vec<&'a Path> {
    let mut inside = Vec::new();
    for path in hidden {
        if path != folder && path.starts_with(folder) {
            inside.push(path.as_path());
        }
    }
    keep_outermost(&mut inside);
    inside
}

/// Sorts `paths`, and removes each that lies inside another.
pub fn keep_outermost<P: AsRef<Path> + Ord>(paths: &mut Vec<P>) {
    paths.sort();
    paths.dedup_by(|later, earlier| later.as_ref().starts_with(earlier));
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
