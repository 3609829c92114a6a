//! What a Kotlin file defines, and the class that the JVM knows its `main` by.

use super::ScannedSource;
use super::words::{is_word, words_and_marks};
use crate::LanguageFamily;

const TYPE_WORDS: [&str; 4] = ["class", "object", "interface", "typealias"];
const MEMBER_WORDS: [&str; 3] = ["fun", "val", "var"];

/// The names at the top level. `code` has no comments or literals.
pub fn definitions(code: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut depth = 0_usize;
    let mut is_in_member = false;
    let mut previous = "";
    for token in words_and_marks(code) {
        // A member's name is the last word before these, as in `fun <T> List<T>.second(`.
        if is_in_member && ["(", ":", "=", "by"].contains(&token) {
            names.push(previous.to_owned());
            is_in_member = false;
        }
        match token {
            "{" | "(" => depth += 1,
            "}" | ")" => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            _ if TYPE_WORDS.contains(&previous) => names.push(token.to_owned()),
            _ => is_in_member |= MEMBER_WORDS.contains(&token),
        }
        previous = token;
    }
    names
}

/// With its package. `file_stem` is that of the file as the compiler gets it.
pub fn main_class(source: &str, file_stem: &str) -> String {
    let scanned = ScannedSource::new(LanguageFamily::Kotlin, source);
    let code = scanned.code();
    let class = class_around_main(&code)
        .or_else(|| stated_class(&scanned.without_comments()))
        .unwrap_or_else(|| class_of_file(file_stem));
    let mut lines = code.lines().map(str::trim);
    let package = lines.find_map(|line| line.strip_prefix("package ")?.split(';').next());
    match package {
        Some(package) => format!("{}.{class}", package.trim().replace('`', "")),
        None => class,
    }
}

/// Nothing if there is a `main` at the top level.
fn class_around_main(code: &str) -> Option<String> {
    let mut found = None;
    // For each open brace, the name of the type that it belongs to.
    let mut around: Vec<Option<&str>> = Vec::new();
    let mut next_type = None;
    let mut last_two = ["", ""];
    for token in words_and_marks(code) {
        match (last_two, token) {
            (_, "{") => around.push(next_type.take()),
            (_, "}") => drop(around.pop()),
            (["fun", "main"], "(") if around.is_empty() => return None,
            (["fun", "main"], "(") if found.is_none() => {
                let names: Vec<&str> = around.iter().flatten().copied().collect();
                found = Some(names.join("$"));
            }
            // A companion's static functions belong to the class around it.
            (_, "fun" | "companion") => next_type = None,
            ([before, "class" | "object"], name) if before != "companion" && is_word(name) => {
                next_type = Some(name);
            }
            _ => {}
        }
        last_two = [last_two[1], token];
    }
    found
}

/// As in `@file:JvmName("Main")`.
fn stated_class(text: &str) -> Option<String> {
    let (_, after) = text.split_once("@file:JvmName(")?;
    after.split('"').nth(1).map(String::from)
}

/// `Two_sumKt` for `two-sum`, and `_1Kt` for `1`.
fn class_of_file(file_stem: &str) -> String {
    let mut class = file_stem.replace(|letter: char| !letter.is_alphanumeric(), "_");
    if class.starts_with(char::is_numeric) {
        class.insert(0, '_');
    } else if let Some(first) = class.chars().next() {
        class.replace_range(..first.len_utf8(), &first.to_uppercase().to_string());
    }
    class + "Kt"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_is_named_as_the_compiler_names_it() {
        for (source, file_stem, class) in [
            ("fun main() {}", "two-sum", "Two_sumKt"),
            ("fun main() {}", "übung", "ÜbungKt"),
            ("package a.b;\nfun main() {}", "1", "a.b._1Kt"),
            ("@file:JvmName(\"Go\")\nfun main() {}", "a", "Go"),
            ("object A { fun main() {} }\nfun main() {}", "b", "BKt"),
            ("object App { @JvmStatic fun main(a: X) {} }", "a", "App"),
            ("class A { companion object { fun main() {} } }", "b", "A"),
        ] {
            assert_eq!(main_class(source, file_stem), class);
        }
    }
}
