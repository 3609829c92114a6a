//! Cuts a file's code into statements, without a grammar.
//!
//! The head of an `if` or a loop is a statement of its own, so that braces around its body make no difference.

use judge_language::LanguageFamily::{
    self, Bash, C, CSharp, Java, JavaScript, Kotlin, Pascal, Php, Python, R, Rust, Sql, TypeScript,
};
use judge_language::{Token, TokenKind};

/// In tokens. A table of data is cut into pieces of this length.
const LONGEST_STATEMENT: usize = 120;
const WORDS_WITH_HEADS: [&str; 7] = ["if", "elseif", "for", "foreach", "while", "switch", "catch"];
const SQL_CLAUSES: [&str; 7] = [
    "select", "from", "join", "where", "group", "having", "order",
];

#[derive(PartialEq)]
enum Bracket {
    Plain,
    /// The one around the condition of an `if` or a loop.
    Head,
    Block,
}

struct Splitter<'a> {
    family: LanguageFamily,
    open: Vec<Bracket>,
    /// Where the brackets start that nothing closes, in rising order.
    unclosed: Vec<usize>,
    current: Vec<Token<'a>>,
    statements: Vec<Vec<Token<'a>>>,
}

/// `code` holds no comments. The statements are without semicolons and braces, and none is empty.
pub fn split<'a>(family: LanguageFamily, code: &[Token<'a>]) -> Vec<Vec<Token<'a>>> {
    let mut splitter = Splitter {
        family,
        open: Vec::new(),
        unclosed: unclosed_brackets(code),
        current: Vec::new(),
        statements: Vec::new(),
    };
    for token in code {
        if splitter.starts_statement(token) {
            splitter.end_statement();
        }
        splitter.read(*token);
    }
    splitter.end_statement();
    splitter.statements
}

fn unclosed_brackets(code: &[Token<'_>]) -> Vec<usize> {
    let mut unclosed = Vec::new();
    for (opening, closing) in [("(", ")"), ("[", "]"), ("{", "}")] {
        let mut open = Vec::new();
        for token in code {
            if token.text == opening {
                open.push(token.start);
            } else if token.text == closing {
                open.pop();
            }
        }
        unclosed.append(&mut open);
    }
    unclosed.sort_unstable();
    unclosed
}

impl<'a> Splitter<'a> {
    fn starts_statement(&self, token: &Token<'_>) -> bool {
        let (Some(first), Some(last)) = (self.current.first(), self.current.last()) else {
            return false;
        };
        if self.current.len() >= LONGEST_STATEMENT {
            return true;
        }
        if self.family == Sql {
            return SQL_CLAUSES.contains(&token.text);
        }
        if self.stands_alone(token) || self.stands_alone(last) {
            return true;
        }
        if token.line == last.line || token.line == last.last_line() {
            return false;
        }
        if matches!(self.family, C | CSharp | Java | Pascal | Php | Rust) {
            return ["#", "@"].contains(&first.text) || token.text == "#";
        }
        let can_end = last.kind != TokenKind::Mark
            || [")", "]", "}", "++", "--", "*", "!", "?", "!!"].contains(&last.text)
            || (last.text == "|" && self.family != Bash);
        can_end && token.text != "." && self.is_outside_brackets()
    }

    fn read(&mut self, token: Token<'a>) {
        match token.text {
            ";" => self.end_at_semicolon(),
            ":" if self.family == Python && self.is_outside_brackets() => self.end_statement(),
            "{" if self.family != Python => {
                self.open.push(Bracket::Block);
                self.end_statement();
            }
            "}" if self.family != Python => {
                while self
                    .open
                    .pop()
                    .is_some_and(|bracket| bracket != Bracket::Block)
                {}
                self.end_statement();
            }
            "(" | "[" | "{" => {
                if self.unclosed.binary_search(&token.start).is_err() {
                    self.open.push(self.bracket_opened_by(&token));
                }
                self.current.push(token);
            }
            ")" | "]" | "}" => {
                self.current.push(token);
                if self.open.pop_if(|bracket| *bracket != Bracket::Block) == Some(Bracket::Head) {
                    self.end_statement();
                }
            }
            _ => self.current.push(token),
        }
    }

    /// In `for (start; condition; step)` the keyword goes with the condition, as it does in the same loop with `while`.
    fn end_at_semicolon(&mut self) {
        let has_start = self
            .current
            .first()
            .is_some_and(|first| first.text == "for")
            && self.current.get(1).is_some_and(|next| next.text == "(")
            && self.open.last() == Some(&Bracket::Head);
        if !has_start {
            return self.end_statement();
        }
        let keyword = self.current.remove(0);
        self.end_statement();
        self.current.push(Token {
            text: "while",
            ..keyword
        });
    }

    fn bracket_opened_by(&self, token: &Token<'_>) -> Bracket {
        let has_heads = matches!(
            self.family,
            C | CSharp | Java | JavaScript | Kotlin | Php | R | TypeScript
        );
        let follows_keyword = self
            .current
            .last()
            .is_some_and(|last| WORDS_WITH_HEADS.contains(&last.text));
        if has_heads && follows_keyword && token.text == "(" {
            return Bracket::Head;
        }
        Bracket::Plain
    }

    fn stands_alone(&self, token: &Token<'_>) -> bool {
        let words: &[&str] = match self.family {
            Bash | Pascal => &["else", "do", "then", "begin", "end"],
            _ => &["else", "do"],
        };
        words.contains(&token.text) && self.is_outside_brackets()
    }

    fn is_outside_brackets(&self) -> bool {
        self.open
            .last()
            .is_none_or(|bracket| *bracket == Bracket::Block)
    }

    fn end_statement(&mut self) {
        if !self.current.is_empty() {
            self.statements.push(std::mem::take(&mut self.current));
        }
    }
}
