//! Archives: telling their format, and reading their entries' names.

use std::io::{Read, Seek};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use judge_model::encoding::decode;
use judge_model::submission::file_name;

/// In bytes. File systems allow 255 and 4,096, and the compiled copy needs room to be renamed.
const LONGEST_NAME: usize = 200;
const LONGEST_PATH: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Zip,
    Tar,
    TarGz,
}

const ENDINGS: [(&str, Format); 4] = [
    (".zip", Format::Zip),
    (".tar", Format::Tar),
    (".tar.gz", Format::TarGz),
    (".tgz", Format::TarGz),
];

fn split_ending(name: &str) -> Option<(&str, Format)> {
    ENDINGS.into_iter().find_map(|(ending, format)| {
        let (stem, own) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        own.eq_ignore_ascii_case(ending).then_some((stem, format))
    })
}

impl Format {
    pub fn of_name(name: &str) -> Option<Self> {
        split_ending(name).map(|(_, format)| format)
    }

    pub fn of_file(path: &Path) -> Option<Self> {
        let mut magic = [0; 4];
        // Reading from a pipe would use up its first bytes.
        let is_read = path.is_file()
            && std::fs::File::open(path)
                .and_then(|mut file| file.read_exact(&mut magic))
                .is_ok();
        if is_read && &magic == b"PK\x03\x04" {
            Some(Self::Zip)
        } else {
            Self::of_name(&path.to_string_lossy())
        }
    }
}

/// Takes `.tar.gz` for one extension.
pub fn without_extension(path: &str) -> &str {
    let plain = || {
        file_name(path)
            .rsplit_once('.')
            .map_or(path, |(_, end)| &path[..path.len() - end.len() - 1])
    };
    split_ending(path).map_or_else(plain, |(stem, _)| stem)
}

/// A name with `/` between its parts and composed accents, that any file system takes and that stays in its folder.
pub fn safe_path(name: &str) -> String {
    let name: String = name
        .nfc()
        .map(|letter| if letter == '\0' { '_' } else { letter })
        .collect();
    let parts = name
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "." | ".."));
    let mut parts: Vec<String> = parts.map(shortened).collect();
    let mut length = 0;
    let fitting = parts.iter().rev().take_while(|part| {
        length += part.len() + 1;
        length <= LONGEST_PATH
    });
    parts.split_off(parts.len() - fitting.count()).join("/")
}

fn shortened(part: &str) -> String {
    match part.len() > LONGEST_NAME {
        true => {
            let (start, end) = (
                part.floor_char_boundary(LONGEST_NAME - 40),
                part.ceil_char_boundary(part.len() - 40),
            );
            [&part[..start], &part[end..]].concat()
        }
        false => part.to_owned(),
    }
}

/// Every entry's name, and whether any was in a legacy encoding.
pub fn zip_names(zip: &ZipArchive<impl Read + Seek>) -> (Vec<String>, bool) {
    let is_legacy = zip
        .file_names_raw()
        .any(|name| std::str::from_utf8(name).is_err());
    (
        decode_names(&zip.file_names_raw().collect::<Vec<_>>()),
        is_legacy,
    )
}

/// Names that are not UTF-8 are in their author's code page, which all of them together betray better than one.
pub fn decode_names(names: &[&[u8]]) -> Vec<String> {
    let legacy = names
        .iter()
        .filter(|name| std::str::from_utf8(name).is_err());
    let sample = legacy.take(200).copied().collect::<Vec<_>>().join(&b'\n');
    // In Western names the accented letters stand between plain ones; other scripts have whole words of their own.
    let runs = sample.split(u8::is_ascii);
    let in_words: usize = runs.map(<[u8]>::len).filter(|length| *length >= 3).sum();
    let high = || sample.iter().copied().filter(|byte| !byte.is_ascii());
    let is_western = in_words * 2 < high().count();
    let encoding = match is_western {
        true if high().all(|byte| byte >= 0xc0 && byte != 0xe1) => Some(encoding_rs::WINDOWS_1252),
        true => None,
        false if high().all(|byte| matches!(byte, 0x80..=0xaf | 0xe0..=0xf7 | 0xfc)) => {
            Some(encoding_rs::IBM866)
        }
        false => Some(decode(&sample).encoding),
    };
    let read = |name: &&[u8]| match (std::str::from_utf8(name), encoding) {
        (Ok(name), _) => name.to_owned(),
        (_, Some(encoding)) => encoding.decode_without_bom_handling(name).0.into_owned(),
        (_, None) => {
            oem_cp::decode_string_complete_table(name, &oem_cp::code_table::DECODING_TABLE_CP437)
        }
    };
    names.iter().map(read).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn legacy_names_are_read_in_their_code_page() {
        assert_eq!(
            decode_names(&[b"L\x94sung/gr\x94\xe1e.py", "Сума".as_bytes()]),
            ["Lösung/größe.py", "Сума"]
        );
        assert_eq!(
            decode_names(&[&encoding_rs::IBM866.encode("1. Сума.py").0]),
            ["1. Сума.py"]
        );
        assert_eq!(decode_names(&[b"soluci\xf3n.py"]), ["solución.py"]);
    }

    proptest! {
        #[test]
        fn no_name_leads_outside(name in "(\\.\\.|\\.|/|\\\\|\\x00|я{90}|\\PC){0,30}") {
            let path = safe_path(&name);
            prop_assert!(path.is_empty() || path.split('/').all(|part| !matches!(part, "" | "." | "..") && part.len() <= LONGEST_NAME));
            prop_assert!(path.len() <= LONGEST_PATH && !path.contains(['\0', '\\']));
        }
    }
}
