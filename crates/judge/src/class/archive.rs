//! Zip files: telling one, and the names of its entries.

use std::io::Read;
use std::path::Path;

pub fn is_zip(path: &Path) -> bool {
    let mut magic = [0; 4];
    let starts_like_one =
        std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && &magic == b"PK\x03\x04";
    starts_like_one || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// An entry's name with `/` between its parts, and with nothing that could lead out of its folder.
pub fn safe_path(name: &str) -> String {
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
    parts.collect::<Vec<_>>().join("/").replace('\0', "_")
}
