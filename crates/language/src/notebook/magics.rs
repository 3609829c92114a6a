//! Takes what only IPython understands out of a notebook's cell.

/// What follows these is Python that runs once, as it would without them.
const TIMING_MAGICS: [&str; 2] = ["time", "prun"];
/// IPython takes these for magics even without a `%`.
const BARE_MAGICS: [&str; 2] = ["pip install ", "conda install "];
const START_CAPTURE: &str = "__import__('sys').stdout = __import__('io').StringIO()\n";
const END_CAPTURE: &str = "__import__('sys').stdout = __import__('sys').__stdout__\n";

/// The cell as plain Python, with each line where it was. It is empty or ends with a newline.
pub fn without_magics(cell: &str) -> String {
    let code = cell.trim_start();
    let Some(magic) = code.strip_prefix("%%") else {
        return without_line_magics(cell);
    };
    let blank_lines = "\n".repeat(cell[..cell.len() - code.len()].matches('\n').count());
    let (first_line, body) = magic.split_once('\n').unwrap_or((magic, ""));
    let body = without_line_magics(body);
    match first_line.split_whitespace().next() {
        Some(name) if TIMING_MAGICS.contains(&name) => format!("{blank_lines}\n{body}"),
        Some("capture") => format!("{blank_lines}{START_CAPTURE}{body}{END_CAPTURE}"),
        _ => String::new(),
    }
}

fn without_line_magics(cell: &str) -> String {
    // IPython ignores the first line's indentation, in every line.
    let first_line = cell.lines().find(|line| !line.trim().is_empty());
    let margin = indentation(first_line.unwrap_or(""));
    let mut statement = OpenStatement::default();
    let mut is_in_magic = false;
    let mut python = String::new();
    for line in cell.lines() {
        let line = line.strip_prefix(margin).unwrap_or(line);
        if is_in_magic {
            is_in_magic = line.ends_with('\\');
        } else if !statement.is_open()
            && let Some(stand_in) = stand_in_for(line.trim())
        {
            is_in_magic = line.ends_with('\\');
            python.push_str(indentation(line));
            python.push_str(&stand_in);
        } else {
            let line = if statement.is_open() {
                line.to_owned()
            } else {
                without_timing(line)
            };
            statement.read(&line);
            python.push_str(&line);
        }
        python.push('\n');
    }
    python
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// `x = f()` for `%time x = f()` and for `x = %time f()`.
fn without_timing(line: &str) -> String {
    match line.split_once("%time ") {
        Some((before, code)) if before.trim().is_empty() || is_assignment(before) => {
            format!("{before}{}", code.trim_start())
        }
        _ => line.to_owned(),
    }
}

/// Whether it is the `names =` that starts an assignment.
fn is_assignment(start: &str) -> bool {
    let names = start.trim_end().strip_suffix('=');
    names.is_some_and(|names| names.split(',').all(|name| is_dotted_name(name.trim())))
}

fn is_dotted_name(text: &str) -> bool {
    let is_part = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
    !text.is_empty() && text.chars().all(is_part)
}

/// The Python that takes the place of a magic, a shell command or a call for help. Nothing for any other line.
fn stand_in_for(line: &str) -> Option<String> {
    let (before, magic) = line.split_at(line.find(['%', '!']).unwrap_or(line.len()));
    if magic.starts_with("%time ") {
        return None;
    }
    if !magic.is_empty() && is_assignment(before) {
        return Some(format!("{before}None"));
    }
    let asks_for_help = line.ends_with('?') && is_dotted_name(line.trim_end_matches('?'));
    let is_bare = BARE_MAGICS.iter().any(|start| line.starts_with(start));
    (line.starts_with(['%', '!', '?']) || asks_for_help || is_bare).then(|| "pass".to_owned())
}

/// Whether the next line goes on with a statement. Such a line may well start with `%` or `!=`.
#[derive(Default)]
struct OpenStatement {
    brackets: usize,
    /// What will end the string that is open.
    quote: Option<&'static str>,
    ends_with_backslash: bool,
}

impl OpenStatement {
    fn is_open(&self) -> bool {
        self.brackets > 0 || self.quote.is_some() || self.ends_with_backslash
    }

    fn read(&mut self, line: &str) {
        self.ends_with_backslash = false;
        let mut rest = line.as_bytes();
        while !rest.is_empty() {
            let length = self.read_token(rest);
            rest = &rest[length.min(rest.len())..];
        }
        if !self.ends_with_backslash {
            self.quote.take_if(|quote| quote.len() == 1);
        }
    }

    /// Returns how many bytes it has read.
    fn read_token(&mut self, rest: &[u8]) -> usize {
        if rest[0] == b'\\' {
            self.ends_with_backslash = rest.len() == 1;
            return 2;
        }
        if self.quote.is_some() {
            let closed = self
                .quote
                .take_if(|quote| rest.starts_with(quote.as_bytes()));
            return closed.map_or(1, str::len);
        }
        match rest[0] {
            b'#' => return rest.len(),
            b'(' | b'[' | b'{' => self.brackets += 1,
            b')' | b']' | b'}' => self.brackets = self.brackets.saturating_sub(1),
            _ => {}
        }
        let mut quotes = ["\"\"\"", "'''", "\"", "'"].into_iter();
        self.quote = quotes.find(|quote| rest.starts_with(quote.as_bytes()));
        self.quote.map_or(1, str::len)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn magics_go_and_every_line_keeps_its_place() {
        for (cell, python) in [
            ("%matplotlib inline\nx = 1", "pass\nx = 1\n"),
            ("if x:\n    !echo it's (\ny", "if x:\n    pass\ny\n"),
            ("!pip install \\\n  numpy\ny", "pass\n\ny\n"),
            ("a, b = !ls\nlen?", "a, b = None\npass\n"),
            ("%time x = f()\ny = %time g()", "x = f()\ny = g()\n"),
            ("\n%%time\nx = 1", "\n\nx = 1\n"),
            ("%%bash\necho 1", ""),
            ("  x = 1\n  y = 2", "x = 1\ny = 2\n"),
        ] {
            assert_eq!(without_magics(cell), python);
        }
    }

    #[test]
    fn python_that_looks_like_a_magic_stays() {
        for cell in [
            "x = (a\n  % b\n  != c)\n",
            "x = a \\\n  % b\n",
            "text = '''\n%d\n!x\nwhy?\n'''\n",
            "x = a % b\nx %= 2\ny = a != b\n# why?\n",
            "print('%time x')\n",
        ] {
            assert_eq!(without_magics(cell), cell);
        }
    }
}
