//! What the address of a link or an image points to.

use crate::submission::extension;

const WEB_SCHEMES: [&str; 3] = ["http", "https", "mailto"];
const PICTURE_EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "gif", "svg", "webp"];

pub fn is_on_the_web(address: &str) -> bool {
    let Some((scheme, _)) = address.split_once(':') else {
        return false;
    };
    WEB_SCHEMES.contains(&scheme.to_lowercase().as_str())
}

/// Whether it is a picture that a browser shows.
pub fn is_picture(path: &str) -> bool {
    PICTURE_EXTENSIONS.contains(&extension(path).as_str())
}

/// The path that an address stands for, if it names a file: `./my%20notes.pdf#page=2` is `my notes.pdf`.
pub fn local_path(address: &str) -> Option<String> {
    let path_end = address.find(['#', '?']).unwrap_or(address.len());
    let path = &address[..path_end];
    if path.is_empty() || path.contains(':') {
        return None;
    }
    Some(decode_percent_escapes(path.trim_start_matches("./")))
}

/// A `%` that no hexadecimal number follows stays as it is.
fn decode_percent_escapes(path: &str) -> String {
    let mut bytes = Vec::new();
    let mut rest = path;
    while let Some((before, after)) = rest.split_once('%') {
        bytes.extend(before.bytes());
        if let Some((digits, after_digits)) = after.split_at_checked(2)
            && let Ok(byte) = u8::from_str_radix(digits, 16)
        {
            bytes.push(byte);
            rest = after_digits;
        } else {
            bytes.push(b'%');
            rest = after;
        }
    }
    bytes.extend(rest.bytes());
    // The escapes in an address always stand for UTF-8, so no other encoding is guessed.
    String::from_utf8_lossy(&bytes).into_owned()
}
