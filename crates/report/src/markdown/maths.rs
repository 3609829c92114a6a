//! TeX's maths as plain text: `1 \le n \le 10^{5}` becomes `1 ≤ n ≤ 10⁵`. Groups are kept with brackets, and what we
//! do not know is left as it was written.

const SYMBOLS: &str = "\
    le ≤ leq ≤ leqslant ≤ ge ≥ geq ≥ geqslant ≥ ne ≠ neq ≠ lt < gt > approx ≈ equiv ≡ times × cdot · div ÷ pm ± \
    oplus ⊕ dots … ldots … cdots … to → rightarrow → leftarrow ← in ∈ notin ∉ subset ⊂ subseteq ⊆ cup ∪ cap ∩ \
    land ∧ wedge ∧ lor ∨ vee ∨ infty ∞ sum Σ prod Π lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ mid | vert | lvert | rvert | \
    alpha α beta β gamma γ delta δ Delta Δ epsilon ε varepsilon ε theta θ lambda λ mu μ pi π sigma σ phi φ ell ℓ \
    { { } } % % $ $ & & # # _ _ | ‖";
const FUNCTIONS: [&str; 11] = [
    "min", "max", "gcd", "log", "lg", "ln", "exp", "sin", "cos", "tan", "mod",
];
/// A fraction between these needs no brackets of its own.
const LOOSE_NEIGHBOURS: &str = "+-±=<>≤≥≠≈,;";
const DEEPEST: usize = 32;

/// Plain text, with the form that it takes where its neighbours would make it ambiguous.
enum Piece {
    Plain(String),
    /// `√n` or `_i`, which must not run into a letter or a digit.
    Prefixed(char, String),
    Fraction(String),
    /// A name such as `log`, which stands apart from others.
    Word(String),
}

pub fn plain(tex: &str) -> String {
    convert(tex, 0).map_or_else(
        || tex.to_owned(),
        |text| text.split_whitespace().collect::<Vec<_>>().join(" "),
    )
}

pub fn raised(power: &str) -> String {
    let raise = |letter| "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ".chars().nth("0123456789+-n".find(letter)?);
    power
        .chars()
        .map(raise)
        .collect::<Option<String>>()
        .unwrap_or_else(|| format!("^{}", grouped(power)))
}

/// In brackets, unless it is one symbol or one number.
pub fn grouped(text: &str) -> String {
    let is_one = text.chars().count() == 1 || text.bytes().all(|byte| byte.is_ascii_digit());
    if is_one {
        text.to_owned()
    } else {
        format!("({text})")
    }
}

/// Takes one character, one command, or one group with its braces.
fn token<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let first = rest.chars().next()?;
    let length = match first {
        '\\' => match rest[1..]
            .bytes()
            .take_while(u8::is_ascii_alphabetic)
            .count()
        {
            0 => 1 + rest[1..].chars().next()?.len_utf8(),
            letters => 1 + letters,
        },
        '{' => {
            let (mut depth, mut is_escaped) = (0, false);
            1 + rest.bytes().position(|byte| {
                depth += if is_escaped {
                    0
                } else {
                    i32::from(byte == b'{') - i32::from(byte == b'}')
                };
                is_escaped = !is_escaped && byte == b'\\';
                depth == 0
            })?
        }
        _ => first.len_utf8(),
    };
    let (token, after) = rest.split_at(length);
    *rest = after;
    Some(token)
}

fn argument<'a>(rest: &mut &'a str) -> Option<&'a str> {
    *rest = rest.trim_start();
    let token = token(rest)?;
    if let Some(inside) = token.strip_prefix('{') {
        return inside.strip_suffix('}');
    }
    // In `x^\foo{y}` we cannot tell where the argument ends.
    (!token.starts_with('\\') || !rest.starts_with('{')).then_some(token)
}

/// Nothing if the TeX is malformed.
fn convert(tex: &str, depth: usize) -> Option<String> {
    if depth > DEEPEST {
        return None;
    }
    let (mut rest, mut pieces) = (tex, Vec::new());
    while !rest.is_empty() {
        pieces.push(piece(&mut rest, depth + 1)?);
    }
    let first_of = |piece: &Piece| match piece {
        Piece::Prefixed(mark, _) => Some(*mark),
        Piece::Plain(text) | Piece::Fraction(text) | Piece::Word(text) => text.chars().next(),
    };
    let mut text = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        let mut following = pieces[index + 1..].iter().filter_map(first_of);
        let runs_on = following.clone().next().is_some_and(char::is_alphanumeric);
        let is_loose = |neighbour: Option<char>, brackets: &str| {
            neighbour
                .is_none_or(|letter| LOOSE_NEIGHBOURS.contains(letter) || brackets.contains(letter))
        };
        text += &match piece {
            Piece::Plain(plain) => plain.clone(),
            Piece::Prefixed(mark, operand) if runs_on => format!("{mark}({operand})"),
            Piece::Prefixed(mark, operand) => format!("{mark}{}", grouped(operand)),
            Piece::Fraction(fraction) => {
                let stands_alone = is_loose(text.trim_end().chars().next_back(), "(⌊⌈")
                    && is_loose(following.find(|letter| !letter.is_whitespace()), ")⌋⌉");
                if stands_alone {
                    fraction.clone()
                } else {
                    format!("({fraction})")
                }
            }
            Piece::Word(word) => {
                let gap = |is_needed| if is_needed { " " } else { "" };
                format!(
                    "{}{word}{}",
                    gap(text.ends_with(char::is_alphanumeric)),
                    gap(runs_on)
                )
            }
        };
    }
    Some(
        text.trim()
            .replace("⌊ ", "⌊")
            .replace(" ⌋", "⌋")
            .replace("⌈ ", "⌈")
            .replace(" ⌉", "⌉"),
    )
}

fn piece(rest: &mut &str, depth: usize) -> Option<Piece> {
    let from_here = *rest;
    let token = token(rest)?;
    let operand = |rest: &mut &str| convert(argument(rest)?, depth);
    let text = match token {
        "}" => return None,
        // TeX would raise the first digit of `10^18` alone, which is not what its author meant.
        "^" | "_" if rest.bytes().take_while(u8::is_ascii_digit).count() > 1 => token.to_owned(),
        "_" => return Some(Piece::Prefixed('_', operand(rest)?)),
        "^" => match operand(rest)? {
            power if raised(&power).starts_with('^') => return Some(Piece::Prefixed('^', power)),
            power => raised(&power),
        },
        r"\sqrt" if !rest.trim_start().starts_with('[') => {
            return Some(Piece::Prefixed('√', operand(rest)?));
        }
        r"\frac" | r"\dfrac" | r"\tfrac" => {
            return Some(Piece::Fraction(format!(
                "{}/{}",
                grouped(&operand(rest)?),
                grouped(&operand(rest)?)
            )));
        }
        r"\binom" => format!("C({}, {})", operand(rest)?, operand(rest)?),
        r"\bmod" => " mod ".to_owned(),
        r"\pmod" => format!(" (mod {})", operand(rest)?),
        r"\operatorname" => return Some(Piece::Word(operand(rest)?)),
        r"\mathrm" | r"\mathit" | r"\mathtt" | r"\mathbf" => operand(rest)?,
        r"\text" | r"\texttt" | r"\textrm" | r"\textit" | r"\textbf" => {
            argument(rest)?.replace(r"\_", "_")
        }
        r"\left" | r"\right" => {
            *rest = rest.strip_prefix('.').unwrap_or(rest);
            String::new()
        }
        r"\!" | r"\limits" | r"\displaystyle" => String::new(),
        "~" | r"\ " | r"\," | r"\;" | r"\:" | r"\quad" | r"\qquad" => " ".to_owned(),
        r"\begin" => {
            let end = format!(r"\end{{{}}}", argument(rest)?);
            *rest = rest.split_once(&end)?.1;
            from_here[..from_here.len() - rest.len()].to_owned()
        }
        _ if token.starts_with('{') => match convert(&token[1..token.len() - 1], depth)? {
            inside if inside.contains('\\') => token.to_owned(),
            inside => grouped(&inside),
        },
        _ => match token.strip_prefix('\\').map(|name| (name, symbol(name))) {
            None => token.to_owned(),
            Some((_, Some(symbol))) => symbol.to_owned(),
            Some((name, None)) if FUNCTIONS.contains(&name) => {
                return Some(Piece::Word(name.to_owned()));
            }
            Some(_) => {
                skip_arguments(rest)?;
                from_here[..from_here.len() - rest.len()].to_owned()
            }
        },
    };
    Some(Piece::Plain(text))
}

fn symbol(name: &str) -> Option<&'static str> {
    let words = || SYMBOLS.split(' ');
    words()
        .zip(words().skip(1))
        .step_by(2)
        .find(|(known, _)| *known == name)
        .map(|(_, symbol)| symbol)
}

fn skip_arguments(rest: &mut &str) -> Option<()> {
    if let Some((_, after)) = rest.split_once(']').filter(|_| rest.starts_with('[')) {
        *rest = after;
    }
    while rest.trim_start().starts_with('{') {
        argument(rest)?;
    }
    Some(())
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
            assert_eq!(super::plain(tex), plain);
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
            assert_eq!(super::plain(unknown), unknown);
        }
    }
}
