//! The parts of a path that has `/` between its folders.

/// `Main.java` for `src/Main.java`.
pub fn file_name(path: &str) -> &str {
    match path.rsplit_once('/') {
        Some((_, name)) => name,
        None => path,
    }
}

/// `src/` for `src/Main.java`. Empty if the path has no folder.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// `Main` for `src/Main.java`.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    match name.rsplit_once('.') {
        Some((stem, _)) => stem,
        None => name,
    }
}

/// `java` for `src/Main.JAVA`. Empty if the name has no extension.
pub fn extension(path: &str) -> String {
    match file_name(path).rsplit_once('.') {
        Some((_, extension)) => extension.trim().to_lowercase(),
        None => String::new(),
    }
}
