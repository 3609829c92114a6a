//! Shortens AddressSanitizer's report, which runs to dozens of lines, to its cause and the places in the program.

use judge_model::submission::SourceFile;

const ERROR_MARK: &str = "ERROR: ";
const SANITIZERS: [&str; 2] = ["AddressSanitizer: ", "LeakSanitizer: "];
/// Starts each line that names a place.
const PLACE_MARK: &str = "    at ";
/// With the cause, they fit in what is kept of a test's standard error.
const MOST_PLACES: usize = 6;
/// How the paths of the system's own sources start.
const LIBRARY_MARKS: [&str; 2] = [" /usr/", " ../"];
/// What follows these in the first line is addresses.
const DETAIL_MARKS: [&str; 4] = [" on ", ": ", " (", " 0x"];

pub struct SanitizerReport {
    /// Such as `AddressSanitizer: heap-buffer-overflow`.
    pub cause: String,
    /// Paths and lines, the innermost call first.
    pub places: Vec<(String, usize)>,
}

/// Standard error with the report at its end, if it has one, cut down to the places in these `files`.
pub fn shorten_report(stderr: String, files: &[SourceFile]) -> String {
    let Some((start, cause)) = find_cause(&stderr) else {
        return stderr;
    };
    let mut places = Vec::new();
    for line in stderr[start..].lines() {
        if let Some(place) = place_in_frame(line, files)
            && !places.contains(&place)
        {
            places.push(place);
        }
    }
    // A ruler and the process's id come first.
    let before =
        stderr[..start].trim_end_matches(|letter: char| letter == '=' || letter.is_ascii_digit());
    let before = before.trim_end_matches(['=', '\n']);
    let mut lines: Vec<String> = before.lines().map(str::to_owned).collect();
    lines.push(format!("{ERROR_MARK}{cause}"));
    for (path, line) in places.iter().take(MOST_PLACES) {
        lines.push(format!("{PLACE_MARK}{path}:{line}"));
    }
    lines.join("\n") + "\n"
}

impl SanitizerReport {
    /// Reads what `shorten_report` wrote.
    pub fn in_lines(lines: &[String]) -> Option<Self> {
        let text = lines.join("\n");
        let (start, cause) = find_cause(&text)?;
        let mut places = Vec::new();
        for line in text[start..].lines() {
            if let Some((path, number)) = line.strip_prefix(PLACE_MARK).and_then(path_and_line) {
                places.push((path.to_owned(), number));
            }
        }
        Some(Self { cause, places })
    }
}

/// Where the last report starts, and its cause. The program's own words may come before it.
fn find_cause(stderr: &str) -> Option<(usize, String)> {
    for (start, _) in stderr.rmatch_indices(ERROR_MARK) {
        let line = stderr[start + ERROR_MARK.len()..]
            .lines()
            .next()
            .unwrap_or_default();
        for sanitizer in SANITIZERS {
            let Some(mut kind) = line.strip_prefix(sanitizer) else {
                continue;
            };
            for mark in DETAIL_MARKS {
                kind = kind.split(mark).next().unwrap_or_default();
            }
            return Some((start, format!("{sanitizer}{kind}")));
        }
    }
    None
}

/// For a line such as `#1 0x55d0 in main list.c:12`.
fn place_in_frame<'a>(line: &str, files: &'a [SourceFile]) -> Option<(&'a str, usize)> {
    if !line.trim_start().starts_with('#') {
        return None;
    }
    let (function_and_path, number) = path_and_line(line)?;
    if LIBRARY_MARKS
        .iter()
        .any(|mark| function_and_path.contains(mark))
    {
        return None;
    }
    // The path may start with the folder in which the program was built.
    let is_named = |path: &&str| {
        let before = function_and_path.strip_suffix(path);
        before.is_some_and(|before| before.ends_with([' ', '/']))
    };
    let named = files.iter().map(|file| file.path.as_str()).filter(is_named);
    Some((named.max_by_key(|path| path.len())?, number))
}

/// Clang puts a column after the line.
fn path_and_line(place: &str) -> Option<(&str, usize)> {
    let (before, last) = place.rsplit_once(':')?;
    let last = last.parse().ok()?;
    if let Some((path, line)) = before.rsplit_once(':')
        && let Ok(line) = line.parse()
    {
        return Some((path, line));
    }
    Some((before, last))
}
