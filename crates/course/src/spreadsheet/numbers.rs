//! Numbers as spreadsheets write them, with a decimal point or a decimal comma.

const MARKS: [char; 2] = ['.', ','];
const THOUSANDS_SEPARATORS: [char; 4] = ['.', ',', ' ', '\u{202f}'];
/// How many digits a separator of thousands has after it.
const GROUP_LENGTH: usize = 3;

/// The last `.` or `,` is the decimal mark.
pub fn parse_number(cell: &str) -> Option<f64> {
    let (whole, fraction) = cell.rsplit_once(MARKS).unwrap_or((cell, "0"));
    let whole = whole.replace(THOUSANDS_SEPARATORS, "");
    if !is_digits(&whole) || !is_digits(fraction) {
        return None;
    }
    format!("{whole}.{fraction}").parse().ok()
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The `.` or `,` before the decimals, if the cell is a number that has some.
pub fn decimal_mark(cell: &str) -> Option<&str> {
    parse_number(cell)?;
    cell.rmatches(MARKS).next()
}

/// Whether it is written like `1.000`, which may be one or a thousand.
pub fn is_ambiguous(number: &str) -> bool {
    let parts: Vec<&str> = number.split(MARKS).collect();
    let [whole, fraction] = parts[..] else {
        return false;
    };
    fraction.len() == GROUP_LENGTH && whole.len() < GROUP_LENGTH
}
