//! Turns any name from an archive into a path that is safe to write to.

use unicode_normalization::UnicodeNormalization;

/// In bytes. File systems allow 255 and 4,096, and the compiled copy needs room to be renamed.
const LONGEST_NAME: usize = 200;
const LONGEST_PATH: usize = 1000;
/// How many bytes a shortened name keeps of its end, where the extension is.
const KEPT_END: usize = 40;

/// The path stays in its folder, and any file system takes it. It has `/` between its parts, and composed accents.
/// A path that is too long loses folders from its middle, since its start says whose it is.
pub fn safe_path(name: &str) -> String {
    let name = name.nfc().collect::<String>().replace('\0', "_");
    let mut parts = Vec::new();
    for part in name.split(['/', '\\']) {
        if !matches!(part, "" | "." | "..") {
            parts.push(without_middle_if_long(part));
        }
    }
    if count_fitting(parts.iter(), LONGEST_PATH) < parts.len() {
        let outer = count_fitting(parts.iter(), LONGEST_PATH / 2);
        let inner = count_fitting(parts.iter().rev(), LONGEST_PATH / 2);
        parts.drain(outer..parts.len() - inner);
    }
    parts.join("/")
}

/// How many of the first parts fit in so many bytes, each with its `/`.
fn count_fitting<'a>(parts: impl Iterator<Item = &'a String>, bytes: usize) -> usize {
    let mut length = 0;
    let mut count = 0;
    for part in parts {
        length += part.len() + 1;
        if length > bytes {
            break;
        }
        count += 1;
    }
    count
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
