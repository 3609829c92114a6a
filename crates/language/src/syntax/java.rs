//! Reads the names that Java insists on from the source itself, whatever the file is called.

use super::code_only;

/// Nobody nests the class that holds `main` in more braces. Looking no deeper keeps a hostile file from taking
/// quadratic time.
const DEEPEST: usize = 16;
/// Each of these is a token of its own, with or without spaces around it.
const PUNCTUATION: [&str; 7] = ["{", "}", "(", ")", ";", "<", "@"];

#[derive(Debug, Default, PartialEq)]
pub struct JavaOutline {
    public_type: Option<String>,
    /// As `java` wants it: with its package, and `$` before a nested class.
    pub main_class: Option<String>,
    /// It has a `main` method outside any class, which Java 25 allows.
    has_bare_main: bool,
}

/// Of several `main` methods, the first with the highest rank counts. Ranks compare field by field, in this order.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct MainRank {
    is_static: bool,
    is_in_public_type: bool,
}

#[derive(Default)]
struct OutlineReader<'a> {
    outline: JavaOutline,
    /// With a dot at its end, unless it is empty.
    package: String,
    /// One entry for each open brace: the type that it opened, if it opened one.
    scopes: Vec<Option<&'a str>>,
    /// A type whose brace is still to come.
    declared_type: Option<&'a str>,
    /// The modifiers of the declaration that is being read.
    is_public: bool,
    is_static: bool,
    best_main: MainRank,
}

impl JavaOutline {
    pub fn of(source: &str) -> Self {
        let mut code = code_only(source);
        for mark in PUNCTUATION {
            code = code.replace(mark, &format!(" {mark} "));
        }
        let tokens: Vec<&str> = code.split_whitespace().collect();
        let mut reader = OutlineReader::default();
        for start in 0..tokens.len() {
            reader.read_token(&tokens[start..]);
        }
        reader.outline
    }

    /// What the file must be called, without `.java`. Nothing if any name will do.
    pub fn required_file_stem(&self) -> Option<&str> {
        if let Some(name) = &self.public_type
            && name.chars().all(is_identifier_part)
        {
            return Some(name);
        }
        if self.has_bare_main {
            return Some("Main");
        }
        None
    }
}

fn is_identifier_part(letter: char) -> bool {
    letter.is_alphanumeric() || "_$".contains(letter)
}

impl<'a> OutlineReader<'a> {
    /// Reads the first of `tokens`. The others are for looking ahead.
    fn read_token(&mut self, tokens: &[&'a str]) {
        match *tokens {
            ["package", ..] => self.read_package(&tokens[1..]),
            ["public", ..] => self.is_public = true,
            ["static", ..] => self.is_static = true,
            // `record` can be a variable's name too, so it declares a type only before `(` or `<`.
            ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..] => {
                self.declare_type(name);
            }
            ["void", "main", "(", ..] => self.declare_main(),
            ["{", ..] => {
                self.scopes.push(self.declared_type.take());
                self.forget_modifiers();
            }
            ["}", ..] => {
                self.scopes.pop();
                self.forget_modifiers();
            }
            [";", ..] => self.forget_modifiers(),
            _ => {}
        }
    }

    fn forget_modifiers(&mut self) {
        self.is_public = false;
        self.is_static = false;
    }

    fn read_package(&mut self, tokens: &[&str]) {
        if !self.scopes.is_empty() || !self.package.is_empty() {
            return;
        }
        for &token in tokens {
            if token == ";" {
                break;
            }
            self.package.push_str(token);
        }
        self.package.push('.');
    }

    fn declare_type(&mut self, name: &'a str) {
        self.declared_type = Some(name);
        if self.is_public && self.scopes.is_empty() && self.outline.public_type.is_none() {
            self.outline.public_type = Some(name.to_owned());
        }
    }

    fn declare_main(&mut self) {
        let enclosing: Vec<&str> = self
            .scopes
            .iter()
            .take(DEEPEST)
            .flatten()
            .copied()
            .collect();
        let Some(&outermost) = enclosing.first() else {
            self.outline.has_bare_main = true;
            return;
        };
        let rank = MainRank {
            is_static: self.is_static,
            is_in_public_type: self.outline.public_type.as_deref() == Some(outermost),
        };
        let is_first = self.outline.main_class.is_none();
        if is_first || rank > self.best_main {
            self.outline.main_class = Some(format!("{}{}", self.package, enclosing.join("$")));
            self.best_main = rank;
        }
    }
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
        let found = JavaOutline::of(source);
        assert_eq!(found.public_type.as_deref(), Some("Sum"));
        assert_eq!(found.main_class.as_deref(), Some("school.week1.Sum$Run"));
    }
}
