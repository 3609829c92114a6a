//! Turns any name from an archive into a path that is safe to write to.

use unicode_normalization::UnicodeNormalization;

/// In bytes. File systems allow 255 and 4,096, and the compiled copy needs room to be renamed.
const LONGEST_NAME: usize = 200;
const LONGEST_PATH: usize = 1000;
/// How many bytes a shortened name keeps of its end, where the extension is.
const KEPT_END: usize = 40;

/// The path stays in its folder, and any file system takes it. It has `/` between its parts, and composed accents.
/// A path that is too long loses its outermost folders.
pub fn safe_path(name: &str) -> String {
    let name = name.nfc().collect::<String>().replace('\0', "_");
    let mut parts = Vec::new();
    let mut length = 0;
    for part in name.rsplit(['/', '\\']) {
        if matches!(part, "" | "." | "..") {
            continue;
        }
        let part = without_middle_if_long(part);
        length += part.len() + 1;
        if length > LONGEST_PATH {
            break;
        }
        parts.push(part);
    }
    parts.reverse();
    parts.join("/")
}

fn without_middle_if_long(name: &str) -> String {
    if name.len() <= LONGEST_NAME {
        return name.to_owned();
    }
    let start = &name[..name.floor_char_boundary(LONGEST_NAME - KEPT_END)];
    let end = &name[name.ceil_char_boundary(name.len() - KEPT_END)..];
    format!("{start}{end}")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn no_name_leads_outside(name in "(\\.\\.|\\.|/|\\\\|\\x00|я{90}|\\PC){0,30}") {
            let path = safe_path(&name);
            if !path.is_empty() {
                for part in path.split('/') {
                    prop_assert!(!matches!(part, "" | "." | ".."));
                    prop_assert!(part.len() <= LONGEST_NAME);
                }
            }
            prop_assert!(path.len() <= LONGEST_PATH);
            prop_assert!(!path.contains(['\0', '\\']));
        }
    }
}
