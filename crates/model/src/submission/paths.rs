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

/// `name` with the extension of `path`, if that has one.
pub fn with_extension_of(name: &str, path: &str) -> String {
    let extension = extension(path);
    if extension.is_empty() {
        return name.to_owned();
    }
    format!("{name}.{extension}")
}

/// The deepest folder that holds all these paths, with its last `/`. It is empty if they share none.
pub fn shared_folder<'a>(paths: impl IntoIterator<Item = &'a str>) -> &'a str {
    let mut paths = paths.into_iter();
    let mut shared = paths.next().map_or("", folder);
    for path in paths {
        while !path.starts_with(shared) {
            shared = parent_folder(shared);
        }
    }
    shared
}

/// `a/` for `a/b/`, and nothing for `a/`.
pub fn parent_folder(path: &str) -> &str {
    folder(path.trim_end_matches('/'))
}

/// `a/b/`, `a/` and the empty top folder, for `a/b/c.txt`.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |inner| {
        (!inner.is_empty()).then(|| parent_folder(inner))
    })
}
