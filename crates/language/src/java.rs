//! Reads the names that Java insists on from the source itself, whatever the file is called.

use crate::syntax::code_only;

/// Nobody nests the class that holds `main` in more braces.
const DEEPEST: usize = 16;

#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    /// The file must be named after this.
    pub public_type: Option<String>,
    /// As `java` wants it: with its package, and `$` before a nested class.
    pub main_class: Option<String>,
    /// It has a `main` method outside any class, which Java 25 allows.
    pub bare_main: bool,
}

pub fn outline(source: &str) -> Outline {
    let spaced = ["{", "}", "(", ")", ";", "<", "@"]
        .iter()
        .fold(code_only(source), |code, mark| {
            code.replace(mark, &format!(" {mark} "))
        });
    let tokens: Vec<&str> = spaced.split_whitespace().collect();
    let (mut outline, mut package) = (Outline::default(), String::new());
    // One entry for each open brace: the type that it opened, if it opened one.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public, mut is_static) = (None, false, false);
    let mut best = (false, false);
    for (index, &token) in tokens.iter().enumerate() {
        let ahead = |distance: usize| tokens.get(index + distance).copied().unwrap_or_default();
        match token {
            "package" if scopes.is_empty() && package.is_empty() => {
                package = tokens[index + 1..]
                    .iter()
                    .take_while(|&&part| part != ";")
                    .copied()
                    .chain(["."])
                    .collect();
            }
            "public" => is_public = true,
            "static" => is_static = true,
            "class" | "interface" | "enum" | "record"
                if token != "record" || matches!(ahead(2), "(" | "<") =>
            {
                declared = Some(ahead(1));
                if is_public && scopes.is_empty() {
                    outline.public_type.get_or_insert(ahead(1).to_owned());
                }
            }
            "void" if ahead(1) == "main" && ahead(2) == "(" => {
                let names: Vec<&str> = scopes.iter().take(DEEPEST).flatten().copied().collect();
                let rank = (
                    is_static,
                    names.first().copied() == outline.public_type.as_deref(),
                );
                outline.bare_main |= names.is_empty();
                if !names.is_empty() && (outline.main_class.is_none() || rank > best) {
                    (outline.main_class, best) = (Some(package.clone() + &names.join("$")), rank);
                }
            }
            "{" => scopes.push(declared.take()),
            "}" => drop(scopes.pop()),
            _ => {}
        }
        if matches!(token, "{" | "}" | ";") {
            (is_public, is_static) = (false, false);
        }
    }
    outline
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_from_the_code_and_not_from_comments() {
        let source = r#"// public class Old
            package school . week1;
            class Helper { String s = "public class No {"; void main(int x) { Object o = Helper.class; } }
            public final class Sum<T> { static class Run { public static void main(String... a) {} } }"#;
        let found = outline(source);
        assert_eq!(found.public_type.as_deref(), Some("Sum"));
        assert_eq!(found.main_class.as_deref(), Some("school.week1.Sum$Run"));
    }
}
