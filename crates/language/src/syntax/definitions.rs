//! The names that a file defines for others, in the languages where a file is used without being imported.

use super::words::{is_word, words_and_marks};
use super::{ClassOutline, kotlin};
use crate::LanguageFamily;

/// A C statement with one of these words defines nothing that another file can use.
const NOT_FOR_OTHERS: [&str; 4] = ["static", "typedef", "using", "template"];

/// `code` has no comments or literals.
pub fn defined_names(family: LanguageFamily, code: &str) -> Vec<String> {
    let mut names = match family {
        LanguageFamily::C => c_definitions(code),
        LanguageFamily::Go => go_definitions(code),
        LanguageFamily::Kotlin => kotlin::definitions(code),
        LanguageFamily::Java => ClassOutline::of(family, code).types,
        LanguageFamily::CSharp => [
            ClassOutline::of(family, code).types,
            extension_methods(code),
        ]
        .concat(),
        _ => Vec::new(),
    };
    names.retain(|name| name != "main" && is_word(name));
    names
}

fn c_definitions(code: &str) -> Vec<String> {
    let lines = code
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    let mut names = Vec::new();
    let mut statement = Vec::new();
    let mut depth = 0_usize;
    for token in lines.flat_map(words_and_marks) {
        match token {
            "{" if depth == 0 && opens_namespace(&statement) => {}
            "{" | ";" if depth == 0 => {
                names.extend(name_in_c_statement(&statement, token).map(String::from));
                depth += usize::from(token == "{");
            }
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ if depth == 0 => {
                statement.push(token);
                continue;
            }
            _ => {}
        }
        statement.clear();
    }
    names
}

/// `extern "C"` counts too. Its literal is gone.
fn opens_namespace(statement: &[&str]) -> bool {
    statement.contains(&"namespace") || statement == ["extern"]
}

/// The function, the class of the method, or the variable that a statement at the top level defines.
fn name_in_c_statement<'a>(statement: &[&'a str], end: &str) -> Option<&'a str> {
    if statement.iter().any(|word| NOT_FOR_OTHERS.contains(word)) {
        return None;
    }
    let mark = statement
        .iter()
        .position(|token| ["(", "=", "[", ","].contains(token));
    let (before, after) = statement.split_at(mark.unwrap_or(statement.len()));
    let is_function = after.first() == Some(&"(");
    let is_only_declared = end == ";" && (is_function || before.contains(&"extern"));
    let is_type = end == "{" && after.is_empty();
    if is_only_declared || is_type {
        return None;
    }
    match *before {
        [.., class, ":", ":", _] | [.., class, ":", ":", "~", _] => Some(class),
        [.., name] => Some(name),
        [] => None,
    }
}

fn go_definitions(code: &str) -> Vec<String> {
    let mut names = Vec::new();
    // gofmt indents everything that is not at the top level.
    for line in code.lines().filter(|line| !line.starts_with([' ', '\t'])) {
        let line: Vec<&str> = words_and_marks(line).collect();
        let name = match line[..] {
            ["func", "(", ..] => line.iter().skip_while(|token| **token != ")").nth(1),
            ["func" | "type" | "var" | "const", ..] => line.get(1),
            _ => None,
        };
        names.extend(name.map(|name| (*name).to_owned()));
    }
    names
}

/// These are called without the name of their class.
fn extension_methods(code: &str) -> Vec<String> {
    let tokens: Vec<&str> = words_and_marks(code).collect();
    let mut names = Vec::new();
    for window in tokens.windows(4) {
        if let [name, "(", "this", kind] = *window
            && is_word(kind)
        {
            names.push(name.to_owned());
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn c_defines_its_functions_and_variables_but_not_what_it_only_declares() {
        let code = "#define F(x) x
            extern int declared; int prototype(int); static int hidden(void) { }
            int total = 0; struct point { int x; };
            namespace maths { long add(long a, long b) { if (a) { } } }
            Stack::~Stack() { } int main() { }";
        assert_eq!(
            defined_names(LanguageFamily::C, code),
            ["total", "add", "Stack"]
        );
    }
}
