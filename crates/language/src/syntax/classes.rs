//! Reads the classes of Java and C# from the source itself, whatever the file is called.

use std::collections::HashSet;

use super::words::{is_word, words_and_marks};
use crate::LanguageFamily;

/// Nobody nests the class that holds `main` in more braces. Looking no deeper keeps a hostile file from taking
/// quadratic time.
const DEEPEST: usize = 16;
const MOST_MAINS: usize = 32;

#[derive(Debug, Default)]
pub struct ClassOutline {
    public_type: Option<String>,
    /// Every type that it declares.
    pub types: Vec<String>,
    pub mains: Vec<MainClass>,
    /// It has a `main` method outside any class, which Java 25 allows.
    has_bare_main: bool,
}

/// A class that has a `main` method.
#[derive(Clone, Debug)]
pub struct MainClass {
    /// As the toolchain wants it: with its package or namespace, and with the classes around it.
    pub full_name: String,
    pub name: String,
    pub is_static: bool,
    pub is_in_public_type: bool,
    /// Another class in the file names it.
    pub is_used: bool,
}

#[derive(Clone)]
enum Scope<'a> {
    Namespace(String),
    Type(&'a str),
    Block,
}

struct OutlineReader<'a> {
    family: LanguageFamily,
    outline: ClassOutline,
    /// That of the whole file, with a dot at its end unless it is empty.
    package: String,
    /// One entry for each open brace.
    scopes: Vec<Scope<'a>>,
    /// What the next brace opens.
    declared: Scope<'a>,
    /// The modifiers of the declaration that is being read.
    is_public: bool,
    is_static: bool,
    /// The words that stand inside a type of another name.
    used_words: HashSet<&'a str>,
}

impl ClassOutline {
    /// `code` has no comments or literals.
    pub fn of(family: LanguageFamily, code: &str) -> Self {
        let tokens: Vec<&str> = [";"].into_iter().chain(words_and_marks(code)).collect();
        let mut reader = OutlineReader {
            family,
            outline: Self::default(),
            package: String::new(),
            scopes: Vec::new(),
            declared: Scope::Block,
            is_public: false,
            is_static: false,
            used_words: HashSet::new(),
        };
        for start in 1..tokens.len() {
            reader.read_token(tokens[start - 1], &tokens[start..]);
        }
        for main in &mut reader.outline.mains {
            main.is_used = reader.used_words.contains(main.name.as_str());
        }
        reader.outline
    }

    /// What a Java file must be called, without `.java`. Nothing if any name will do.
    pub fn required_file_stem(&self) -> Option<&str> {
        if self.public_type.is_none() && self.has_bare_main {
            return Some("Main");
        }
        self.public_type.as_deref()
    }
}

impl<'a> OutlineReader<'a> {
    /// Reads the first of `tokens`. The others are for looking ahead.
    fn read_token(&mut self, previous: &str, tokens: &[&'a str]) {
        let is_java = self.family == LanguageFamily::Java;
        match *tokens {
            ["package", ..] if is_java => self.read_package(&tokens[1..]),
            ["namespace", ..] if !is_java => self.read_package(&tokens[1..]),
            ["public", ..] => self.is_public = true,
            ["static", ..] => self.is_static = true,
            // As in `Main.class`, and in `where T : class`.
            ["class" | "struct", ..] if [".", ":"].contains(&previous) => {}
            ["struct", name, ..] if !is_java => self.declare_type(name),
            // `record` can be a variable's name too, so what follows decides.
            ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<" | "{", ..] => {
                self.declare_type(name);
            }
            ["main", "(", ..] if is_java && previous == "void" => self.declare_main(),
            ["Main", "(", ..] if !is_java && self.is_static && previous != "." => {
                self.declare_main();
            }
            ["{", ..] => {
                self.scopes.push(self.declared.clone());
                self.end_declaration();
            }
            ["}", ..] => {
                self.scopes.pop();
                self.end_declaration();
            }
            [";", ..] => self.end_declaration(),
            [word, ..] => self.note_word(word),
            [] => {}
        }
    }

    fn end_declaration(&mut self) {
        self.declared = Scope::Block;
        self.is_public = false;
        self.is_static = false;
    }

    fn read_package(&mut self, tokens: &[&str]) {
        let mut name = String::new();
        for &token in tokens.iter().take(DEEPEST * 2) {
            match token {
                "{" => self.declared = Scope::Namespace(name),
                ";" if self.scopes.is_empty() => self.package = name + ".",
                _ => {
                    name.push_str(token);
                    continue;
                }
            }
            return;
        }
    }

    fn declare_type(&mut self, name: &'a str) {
        if !is_word(name) {
            return;
        }
        self.declared = Scope::Type(name);
        self.outline.types.push(name.to_owned());
        if self.is_public && self.scopes.is_empty() && self.outline.public_type.is_none() {
            self.outline.public_type = Some(name.to_owned());
        }
    }

    fn enclosing_types(&self) -> impl Iterator<Item = &'a str> {
        self.scopes
            .iter()
            .take(DEEPEST)
            .filter_map(|scope| match scope {
                Scope::Type(name) => Some(*name),
                _ => None,
            })
    }

    fn note_word(&mut self, word: &'a str) {
        let is_declared_here = matches!(self.declared, Scope::Type(name) if name == word);
        if !is_declared_here && self.enclosing_types().all(|name| name != word) {
            self.used_words.insert(word);
        }
    }

    fn declare_main(&mut self) {
        let enclosing: Vec<&str> = self.enclosing_types().collect();
        let (Some(&outermost), Some(&name)) = (enclosing.first(), enclosing.last()) else {
            self.outline.has_bare_main = true;
            return;
        };
        let full_name = self.full_name(&enclosing);
        let mains = &mut self.outline.mains;
        if let Some(known) = mains.iter_mut().find(|main| main.full_name == full_name) {
            known.is_static |= self.is_static;
        } else if mains.len() < MOST_MAINS {
            mains.push(MainClass {
                full_name,
                name: name.to_owned(),
                is_static: self.is_static,
                is_in_public_type: self.outline.public_type.as_deref() == Some(outermost),
                is_used: false,
            });
        }
    }

    fn full_name(&self, enclosing_types: &[&str]) -> String {
        let mut name = self.package.clone();
        for scope in self.scopes.iter().take(DEEPEST) {
            if let Scope::Namespace(namespace) = scope {
                name = format!("{name}{namespace}.");
            }
        }
        let is_java = self.family == LanguageFamily::Java;
        name + &enclosing_types.join(if is_java { "$" } else { "." })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::code_only;

    fn outline(family: LanguageFamily, source: &str) -> ClassOutline {
        ClassOutline::of(family, &code_only(family, source))
    }

    #[test]
    fn names_come_from_the_code_and_not_from_comments() {
        let source = r#"// public class Old
            package school . week1;
            class Helper { String s = "public class No {"; void main(int x) { Object o = Helper.class; } }
            public final class Sum<T> { static class Run { public static void main(String... a) { new Helper(); } } }"#;
        let found = outline(LanguageFamily::Java, source);
        assert_eq!(found.required_file_stem(), Some("Sum"));
        let mains = found.mains.iter();
        let mains: Vec<_> = mains
            .map(|main| (main.full_name.as_str(), main.is_static, main.is_used))
            .collect();
        assert_eq!(
            mains,
            [
                ("school.week1.Helper", false, true),
                ("school.week1.Sum$Run", true, false)
            ]
        );
    }

    #[test]
    fn a_csharp_class_is_named_with_its_namespaces() {
        let source = "namespace A.B { namespace C { class Box<T> where T : class { }
            class App { static async Task<int> Main() { Other.Main(); } } } }";
        let found = outline(LanguageFamily::CSharp, source);
        assert_eq!(found.types, ["Box", "App"]);
        assert_eq!(found.mains.len(), 1);
        assert_eq!(found.mains[0].full_name, "A.B.C.App");
    }
}
