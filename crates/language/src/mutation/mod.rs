//! The small changes that make mutants of a source: one operator, boundary, constant or statement at a time.

mod left_alone;
mod replacements;
mod statements;

use std::ops::Range;

use crate::LanguageFamily;
use crate::syntax::{Token, TokenKind, tokenise};

/// One change within one line.
#[derive(Clone, Debug, PartialEq)]
pub struct Mutation {
    /// Counted from 1.
    pub line: usize,
    /// The bytes that are replaced.
    pub range: Range<usize>,
    pub replacement: String,
}

impl Mutation {
    pub fn apply_to(&self, source: &str) -> String {
        let mut mutant = source.to_owned();
        mutant.replace_range(self.range.clone(), &self.replacement);
        mutant
    }
}

/// In the order of the source. Some of them may not build.
pub fn mutations(family: LanguageFamily, source: &str) -> Vec<Mutation> {
    let mut code: Vec<Token<'_>> = tokenise(family, source);
    code.retain(|token| token.kind != TokenKind::Comment);
    let is_left_alone = left_alone::find(family, &code);

    let mut mutations = Vec::new();
    for (index, token) in code.iter().enumerate() {
        if is_left_alone[index] {
            continue;
        }
        mutations.extend(statements::removal_at(family, &code, index));
        for replacement in replacements::for_token_at(family, &code, index) {
            mutations.push(Mutation {
                line: token.line,
                range: token.range(),
                replacement,
            });
        }
    }
    mutations
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::LanguageFamily::{Bash, C, Go, Haskell, Java, Pascal, Python, Rust};

    fn changes(family: LanguageFamily, source: &str) -> String {
        let mut changes = Vec::new();
        for mutation in mutations(family, source) {
            let from = &source[mutation.range];
            changes.push(format!("{from}→{}", mutation.replacement));
        }
        changes.join("  ")
    }

    #[test]
    fn operators_boundaries_constants_and_statements_change() {
        for (family, source, expected) in [
            (C, "if (a < b && !c) {", "<→<=  <→>=  &&→||  !→"),
            (C, "sum += 10L;", "sum += 10L;→;  +=→-=  10L→11L  10L→9L"),
            (Rust, "for i in 0..n.min(m) {", "0→1  ..→..=  min→max"),
            (
                Python,
                "if not a:\n  f(True)",
                "not→  f(True)→pass  True→False",
            ),
            (Python, "x = a // 0.5", "x = a // 0.5→pass  //→*  0.5→1.5"),
            (C, "if (a & b) from++;", "&→|  from++;→;  ++→--"),
            (C, "int a = ~b << 0xF;", "~→  <<→>>  0xF→0x10  0xF→0xe"),
            (Java, "return 'a';", "'a'→'b'"),
            (Python, "return f'{a + b:.2f}'", "+→-"),
            (Go, "for {\n  n++\n}", "n++→  ++→--"),
            (Haskell, "f x = x /= y", "/=→=="),
            (Pascal, "if A = B AND c then", "=→<>  AND→or"),
            (Bash, "if [ $a -lt $b ] < f | g; then", "-lt→-le  -lt→-ge"),
        ] {
            assert_eq!(changes(family, source), expected);
        }
    }

    #[test]
    fn what_only_looks_like_an_operator_stays() {
        for (family, source) in [
            (
                C,
                "#include <a.h>\nchar *s = &t; // a < b\nreturn \"1 + 1\";",
            ),
            (C, "vector<pair<int, int>> f(const string &a);"),
            (C, "return cout << a << b;"),
            (Java, "import java.util.*;\nList<int[]> a = new List<>();"),
            (Rust, "let a: Vec<_> = b.map(|c| *c.0).sum::<Vec<u8>>();"),
            (Rust, "#[cfg(test)]\nmod tests {\n  fn f() { a(1 + 1); }\n}"),
            (Python, "from a import *\nif __name__ == '__main__':"),
        ] {
            assert_eq!(changes(family, source), "", "{source}");
        }
    }
}
