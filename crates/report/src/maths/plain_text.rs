//! TeX's maths as plain text: `1 \le n \le 10^{5}` becomes `1 ≤ n ≤ 10⁵`.
//!
//! Groups are kept with brackets, and what we do not know is left as it was written. A function here that returns
//! nothing has met malformed TeX, and the whole formula is then left as it was written.

use super::pieces::{FormulaPiece, bracketed, in_raised_characters, join_pieces};
use super::symbols::{FUNCTIONS, symbol_named};
use super::tex_tokens::{TexTokens, inside_braces};

/// Keeps a formula with very many nested groups from overflowing the stack.
const DEEPEST_NESTING: usize = 32;

pub fn to_plain_text(tex: &str) -> String {
    let Some(text) = convert(tex, 0) else {
        return tex.to_owned();
    };
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ")
}

fn convert(tex: &str, depth: usize) -> Option<String> {
    if depth > DEEPEST_NESTING {
        return None;
    }
    let mut reader = FormulaReader {
        tokens: TexTokens::new(tex),
        depth,
    };
    let mut pieces = Vec::new();
    while !reader.tokens.rest().is_empty() {
        pieces.push(reader.read_piece()?);
    }
    Some(join_pieces(&pieces))
}

/// Reads one formula, or the inside of one group.
struct FormulaReader<'a> {
    tokens: TexTokens<'a>,
    /// How many groups are around it.
    depth: usize,
}

impl<'a> FormulaReader<'a> {
    fn read_piece(&mut self) -> Option<FormulaPiece> {
        let start = self.tokens.rest();
        let token = self.tokens.read_token()?;
        if let Some(name) = token.strip_prefix('\\') {
            return self.read_command(name, start);
        }
        let text = match token {
            "}" => return None,
            "~" => " ".to_owned(),
            // TeX would raise the first digit of `10^18` alone, which is not what its author meant.
            "^" | "_" if self.several_digits_follow() => token.to_owned(),
            "^" => return self.read_power(),
            "_" => return self.read_prefixed('_'),
            _ if token.starts_with('{') => self.convert_group(token)?,
            _ => token.to_owned(),
        };
        Some(FormulaPiece::Plain(text))
    }

    /// `start` is the TeX from the command's backslash on.
    fn read_command(&mut self, name: &str, start: &'a str) -> Option<FormulaPiece> {
        let text = match name {
            "sqrt" if !self.optional_argument_follows() => return self.read_prefixed('√'),
            "frac" | "dfrac" | "tfrac" => return self.read_fraction(),
            "operatorname" => return Some(FormulaPiece::Function(self.read_operand()?)),
            _ if FUNCTIONS.contains(&name) => return Some(FormulaPiece::Function(name.to_owned())),
            "binom" => format!("C({}, {})", self.read_operand()?, self.read_operand()?),
            "bmod" => " mod ".to_owned(),
            "pmod" => format!(" (mod {})", self.read_operand()?),
            "mathrm" | "mathit" | "mathtt" | "mathbf" => self.read_operand()?,
            "text" | "texttt" | "textrm" | "textit" | "textbf" => {
                self.tokens.read_argument()?.replace(r"\_", "_")
            }
            "left" | "right" => {
                // A dot stands for no bracket at all.
                self.tokens.skip_optional('.');
                String::new()
            }
            "!" | "limits" | "displaystyle" => String::new(),
            " " | "," | ";" | ":" | "quad" | "qquad" => " ".to_owned(),
            "begin" => {
                self.tokens.skip_environment()?;
                self.tokens.read_since(start).to_owned()
            }
            _ => self.read_symbol_or_unknown(name, start)?.to_owned(),
        };
        Some(FormulaPiece::Plain(text))
    }

    fn read_symbol_or_unknown(&mut self, name: &str, start: &'a str) -> Option<&'a str> {
        if let Some(symbol) = symbol_named(name) {
            return Some(symbol);
        }
        self.tokens.skip_arguments()?;
        Some(self.tokens.read_since(start))
    }

    /// The next argument, as plain text.
    fn read_operand(&mut self) -> Option<String> {
        convert(self.tokens.read_argument()?, self.depth + 1)
    }

    fn read_prefixed(&mut self, sign: char) -> Option<FormulaPiece> {
        let operand = self.read_operand()?;
        Some(FormulaPiece::Prefixed { sign, operand })
    }

    fn read_power(&mut self) -> Option<FormulaPiece> {
        let operand = self.read_operand()?;
        match in_raised_characters(&operand) {
            Some(raised) => Some(FormulaPiece::Plain(raised)),
            None => Some(FormulaPiece::Prefixed { sign: '^', operand }),
        }
    }

    fn read_fraction(&mut self) -> Option<FormulaPiece> {
        let numerator = bracketed(&self.read_operand()?);
        let denominator = bracketed(&self.read_operand()?);
        Some(FormulaPiece::Fraction(format!("{numerator}/{denominator}")))
    }

    fn convert_group(&self, group: &str) -> Option<String> {
        let text = convert(inside_braces(group)?, self.depth + 1)?;
        // A command that we do not know may act on its whole group, as in `{n \choose k}`.
        if text.contains('\\') {
            return Some(group.to_owned());
        }
        Some(bracketed(&text))
    }

    fn several_digits_follow(&self) -> bool {
        let digits = self.tokens.rest().bytes().take_while(u8::is_ascii_digit);
        digits.count() > 1
    }

    /// As in `\sqrt[3]{x}`.
    fn optional_argument_follows(&self) -> bool {
        self.tokens.rest().trim_start().starts_with('[')
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn maths_keeps_its_meaning() {
        let table = [
            (
                r"1 \le a_{i} \leq 2 \cdot 10^{-18}, x^k, 100\,000",
                "1 ≤ a_i ≤ 2 · 10⁻¹⁸, x^k, 100 000",
            ),
            (
                r"\frac{n(n+1)}{2} = \frac{1}{2}x + y/\frac ab",
                "(n(n+1))/2 = (1/2)x + y/(a/b)",
            ),
            (r"\frac{\frac{a}{b}}{c_{i+1}}", "(a/b)/(c_(i+1))"),
            (
                r"\sqrt{n}m + a_{i}b + x^{k}2 + {a+b}^2",
                "√(n)m + a_(i)b + x^(k)2 + (a+b)²",
            ),
            (r"2^{2^n}, 10^18, 10{,}000", "2^(2ⁿ), 10^18, 10,000"),
            (
                r"\left\lceil \frac{n}{k} \right\rceil \in \{1, 2\}",
                "⌈n/k⌉ ∈ {1, 2}",
            ),
            (
                r"O(n\log n), a\bmod b, \max(a, b) \text{ if odd}",
                "O(n log n), a mod b, max(a, b) if odd",
            ),
            (
                r"\sqrt[3]{a+b} \le \overline{a_1 a_2} {n \choose k}",
                r"\sqrt[3]{a+b} ≤ \overline{a_1 a_2} {n \choose k}",
            ),
        ];
        for (tex, plain) in table {
            assert_eq!(super::to_plain_text(tex), plain);
        }
        let deep = "{".repeat(5000) + &"}".repeat(5000);
        for unknown in [
            r"\begin{cases} 1 & x \le 0 \\ 0 \end{cases}",
            r"a \le {b",
            r"\frac{1}",
            "é^",
            "\\",
            &deep,
        ] {
            assert_eq!(super::to_plain_text(unknown), unknown);
        }
    }
}
