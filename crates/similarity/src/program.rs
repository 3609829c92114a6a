//! A submission's files as one list of statements, each reduced to what renaming and restyling leave as it was.

use foldhash::HashSet;
use judge_language::{LanguageFamily, Token, TokenKind, tokenise, without_unclosed_opening};

use crate::features::hash;
use crate::names::OwnNames;
use crate::statements;
use crate::vocabulary::{Vocabulary, WordRole};

const COMPOUND_ASSIGNMENTS: [&str; 8] = ["+=", "-=", "*=", "/=", "//=", "%=", "|=", "^="];
/// Dead variables may feed one another, so they are looked for this many times.
const DEAD_CODE_ROUNDS: usize = 3;

/// The text of one file.
pub struct Source {
    pub family: LanguageFamily,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Symbol {
    /// The hash of a keyword, an operator, a name from the library, or the kind of a value.
    Fixed(u64),
    /// One of the student's own names, by its number.
    Name(u32),
}

pub struct Statement<'a> {
    /// An index into the sources.
    pub file: usize,
    pub tokens: Vec<Token<'a>>,
    /// Empty if it adds nothing to the structure, as an import does not.
    pub symbols: Vec<Symbol>,
}

pub struct Program<'a> {
    pub sources: &'a [Source],
    pub statements: Vec<Statement<'a>>,
    /// Each with the index of its file.
    pub comments: Vec<(usize, Token<'a>)>,
    names: OwnNames<'a>,
}

/// The statements and comments that the teacher handed out, by their hashes.
#[derive(Default)]
pub struct GivenCode(HashSet<u64>);

impl Source {
    pub fn new(family: LanguageFamily, mut text: String) -> Self {
        if Vocabulary::of(family).is_some_and(|vocabulary| vocabulary.ignores_case) {
            text.make_ascii_lowercase();
        }
        let text = without_unclosed_opening(family, text);
        Self { family, text }
    }

    /// JavaScript and TypeScript count as one.
    pub fn compared_family(&self) -> LanguageFamily {
        Vocabulary::of(self.family).map_or(LanguageFamily::Other, |vocabulary| vocabulary.family)
    }
}

impl<'a> Program<'a> {
    pub fn read(sources: &'a [Source]) -> Self {
        let mut names = OwnNames::default();
        let mut statements = Vec::new();
        let mut comments = Vec::new();
        for (file, source) in sources.iter().enumerate() {
            let mut code = tokenise(source.family, &source.text);
            let own_comments = code.extract_if(.., |token| token.kind == TokenKind::Comment);
            comments.extend(own_comments.map(|comment| (file, comment)));
            names.add_from(&code);
            for tokens in statements::split(source.family, &code) {
                let symbols = Vec::new();
                statements.push(Statement {
                    file,
                    tokens,
                    symbols,
                });
            }
        }
        for statement in &mut statements {
            let family = sources[statement.file].family;
            statement.symbols = match Vocabulary::of(family) {
                Some(vocabulary) => symbols_of(&statement.tokens, vocabulary, &names),
                None => statement
                    .tokens
                    .iter()
                    .map(|token| fixed(token.text))
                    .collect(),
            };
        }
        for _ in 0..DEAD_CODE_ROUNDS {
            clear_dead_assignments(&mut statements);
        }
        Self {
            sources,
            statements,
            comments,
            names,
        }
    }

    pub fn without(mut self, given: &GivenCode) -> Self {
        self.statements
            .retain(|statement| !given.0.contains(&statement.text_hash()));
        self.comments
            .retain(|(_, comment)| !given.0.contains(&hash(comment.text.trim())));
        self
    }

    /// The statements that have a structure.
    pub fn structure(&self) -> impl Iterator<Item = &Statement<'a>> {
        self.statements
            .iter()
            .filter(|statement| !statement.symbols.is_empty())
    }

    /// Whether the student chose this word, in the file with this index.
    pub fn is_own_name(&self, file: usize, word: &str) -> bool {
        let vocabulary = Vocabulary::of(self.sources[file].family);
        vocabulary.is_none_or(|own| own.role_of(word) == WordRole::Name)
            && self.names.number_of(word).is_some()
    }

    pub fn symbol_count(&self) -> usize {
        self.statements
            .iter()
            .map(|statement| statement.symbols.len())
            .sum()
    }
}

impl GivenCode {
    pub fn of(program: &Program<'_>) -> Self {
        let statements = program.statements.iter().map(Statement::text_hash);
        let comments = program
            .comments
            .iter()
            .map(|(_, comment)| hash(comment.text.trim()));
        Self(statements.chain(comments).collect())
    }
}

impl Statement<'_> {
    fn text_hash(&self) -> u64 {
        self.tokens
            .iter()
            .fold(0, |so_far, token| hash((so_far, token.text)))
    }

    /// The variable that it does nothing but set.
    fn assigned_name(&self) -> Option<u32> {
        match &self.symbols[..] {
            [Symbol::Name(name), equals, value @ ..]
                if *equals == fixed("=") && !value.contains(&fixed("(")) =>
            {
                Some(*name)
            }
            _ => None,
        }
    }
}

/// Equal for two runs of symbols that differ only in which names they use, as `a = a + b` and `x = x + y` do.
pub fn shape_of(symbols: &[Symbol]) -> u64 {
    let mut shape = 0;
    for symbol in symbols {
        let part = match symbol {
            Symbol::Fixed(text) => *text,
            Symbol::Name(_) => symbols
                .iter()
                .position(|other| other == symbol)
                .unwrap_or(0) as u64,
        };
        shape = hash((shape, part));
    }
    shape
}

fn fixed(text: &str) -> Symbol {
    Symbol::Fixed(hash(text))
}

fn symbols_of(tokens: &[Token<'_>], vocabulary: &Vocabulary, names: &OwnNames<'_>) -> Vec<Symbol> {
    if is_import(tokens, vocabulary.family) {
        return Vec::new();
    }
    let mut symbols = Vec::new();
    let mut follows_name = false;
    for token in tokens {
        let role = (token.kind == TokenKind::Word).then(|| vocabulary.role_of(token.text));
        match (token.kind, role, token.text) {
            (_, Some(WordRole::Ignored), _) => {}
            (_, Some(WordRole::Name), word) => {
                symbols.push(names.number_of(word).map_or(fixed(word), Symbol::Name));
            }
            (TokenKind::Number, ..) => symbols.push(fixed("0")),
            (TokenKind::Literal, ..) => symbols.push(fixed("\"")),
            // Of the round brackets, only the one that opens a call is kept. Others can be added at will.
            (.., "(") if follows_name => symbols.push(fixed("(")),
            (.., "(" | ")" | "]" | "." | "::" | ":" | "\\") => {}
            (.., ":=" | "<-") => symbols.push(fixed("=")),
            (.., ">") => symbols.push(fixed("<")),
            (.., ">=") => symbols.push(fixed("<=")),
            (.., mark) if COMPOUND_ASSIGNMENTS.contains(&mark) => {
                spell_out_assignment(&mut symbols, mark.trim_end_matches('='));
            }
            (.., text) => symbols.push(fixed(text)),
        }
        follows_name = role == Some(WordRole::Name) || token.text == "!";
    }
    spell_out_step(&mut symbols);
    let is_declaration =
        |symbol: &Symbol| matches!(symbol, Symbol::Name(_)) || *symbol == fixed(",");
    if symbols.iter().all(is_declaration) && vocabulary.family != LanguageFamily::Haskell {
        symbols.clear();
    }
    symbols
}

/// One language's word for an import is a plain name in another, as `library` and `package` are.
fn is_import(tokens: &[Token<'_>], family: LanguageFamily) -> bool {
    use LanguageFamily::{
        C, CSharp, Go, Haskell, Java, JavaScript, Kotlin, Pascal, Php, Python, R, Ruby, Rust, Sql,
    };

    let [word, next, ..] = tokens else {
        return false;
    };
    match (family, word.text) {
        (_, "#") => next.text != "define",
        (JavaScript, "from") => next.kind == TokenKind::Literal,
        (JavaScript, "require") | (R, "library" | "require") => next.text == "(",
        (C | CSharp, "using")
        | (Go | Java | Kotlin, "import" | "package")
        | (Haskell, "import" | "module")
        | (JavaScript, "import")
        | (Pascal, "uses")
        | (Php | Ruby, "require")
        | (Php | Rust | Sql, "use")
        | (Python, "import" | "from") => next.text != "=",
        _ => false,
    }
}

/// `a += ` becomes `a = a + `.
fn spell_out_assignment(symbols: &mut Vec<Symbol>, operator: &str) {
    let target = symbols.len();
    // A statement full of assignments must not double at each.
    if symbols.contains(&fixed("=")) {
        return symbols.push(fixed(operator));
    }
    symbols.push(fixed("="));
    symbols.extend_from_within(..target);
    symbols.push(fixed(operator));
}

/// `a++` and `++a` become `a = a + 1`.
fn spell_out_step(symbols: &mut Vec<Symbol>) {
    for (step, operator) in [("++", "+"), ("--", "-")] {
        if symbols.first() == Some(&fixed(step)) {
            symbols.rotate_left(1);
        }
        if symbols.pop_if(|last| *last == fixed(step)).is_some() {
            spell_out_assignment(symbols, operator);
            symbols.push(fixed("0"));
        }
    }
}

/// Setting a variable that nothing reads is the cheapest way to pad a program.
fn clear_dead_assignments(statements: &mut [Statement<'_>]) {
    let mut read_names = HashSet::default();
    for statement in statements.iter() {
        let assigned = statement.assigned_name();
        for symbol in &statement.symbols {
            if let Symbol::Name(name) = *symbol
                && assigned != Some(name)
            {
                read_names.insert(name);
            }
        }
    }
    for statement in statements {
        if statement
            .assigned_name()
            .is_some_and(|name| !read_names.contains(&name))
        {
            statement.symbols.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use judge_language::LanguageFamily::{C, Java, Python, R, TypeScript};

    use super::*;

    fn symbol_count(family: LanguageFamily, text: &str) -> usize {
        let sources = [Source::new(family, text.to_owned())];
        Program::read(&sources).symbol_count()
    }

    #[test]
    fn a_variable_is_not_taken_for_an_import() {
        for (family, name) in [
            (Java, "library"),
            (Python, "package"),
            (C, "module"),
            (TypeScript, "from"),
        ] {
            assert_eq!(
                symbol_count(family, &format!("{name}.add(book);")),
                symbol_count(family, "shelf.add(book);"),
                "{name}"
            );
        }
    }

    #[test]
    fn an_import_has_no_structure() {
        for (family, import) in [
            (Java, "import java.util.*;"),
            (Python, "from . import books"),
            (R, "library(stats)"),
            (TypeScript, "import { read } from 'fs';"),
        ] {
            assert_eq!(symbol_count(family, import), 0, "{import}");
        }
    }
}
