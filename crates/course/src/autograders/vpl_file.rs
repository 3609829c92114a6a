//! Splits a `vpl_evaluate.cases` into its cases, just as VPL's own evaluator does.

/// What the file says of one case, still as text.
#[derive(Clone, Default)]
pub struct VplCase {
    pub name: String,
    pub input: String,
    /// Any one of them is right.
    pub outputs: Vec<String>,
    pub grade_reduction: Option<String>,
    pub exit_code: Option<String>,
    pub program: String,
    pub arguments: String,
    pub fail_message: String,
    /// In lower case. Empty if the case is for every variation.
    pub variation: String,
}

#[derive(Default)]
pub struct VplFile {
    pub cases: Vec<VplCase>,
    /// The numbers of the lines that hold a statement which the evaluator does not know.
    pub unknown_lines: Vec<usize>,
    /// Those of the statements that it takes for a part of the input or the output before them.
    pub swallowed_lines: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum LongValue {
    Input,
    Output,
}

#[derive(Default)]
struct Parser {
    file: VplFile,
    case: VplCase,
    has_begun_case: bool,
    /// The value that goes on over further lines, and its text so far.
    open: Option<(LongValue, String)>,
    input_end: String,
    output_end: String,
}

const SHORT_STATEMENTS: [&str; 5] = [
    "expectedexitcode",
    "programtorun",
    "programarguments",
    "failmessage",
    "variation",
];

pub fn parse(text: &str) -> VplFile {
    let mut parser = Parser::default();
    for (index, line) in text.lines().enumerate() {
        parser.read_line(line, index + 1);
    }
    parser.close_at_statement();
    parser.end_case();
    parser.file
}

/// The statement's name, of which only the letters count, and its value.
fn statement_in(line: &str) -> Option<(String, &str)> {
    let (name, value) = line.split_once('=')?;
    let letters = name.chars().filter(char::is_ascii_alphabetic);
    Some((letters.collect::<String>().to_ascii_lowercase(), value))
}

impl Parser {
    fn read_line(&mut self, line: &str, number: usize) {
        let statement = statement_in(line);
        if let Some((kind, _)) = self.open {
            let name = statement.as_ref().map_or("", |(name, _)| name);
            let has_marker = !self.end_marker(kind).is_empty();
            let ends_value = matches!(
                (name, kind),
                ("output" | "gradereduction" | "case", _) | ("input", LongValue::Output)
            );
            if has_marker || !ends_value {
                if !has_marker && SHORT_STATEMENTS.contains(&name) {
                    self.file.swallowed_lines.push(number);
                }
                return self.add_to_value(kind, line);
            }
            self.close_at_statement();
        }
        if let Some((name, value)) = statement {
            self.read_statement(&name, value, number);
        }
    }

    fn read_statement(&mut self, name: &str, value: &str, number: usize) {
        let trimmed = value.trim().to_owned();
        match name {
            "case" => {
                self.end_case();
                self.case.name = trimmed;
            }
            "input" => self.add_to_value(LongValue::Input, value),
            "output" => self.add_to_value(LongValue::Output, value),
            "gradereduction" => self.case.grade_reduction = Some(trimmed),
            "expectedexitcode" => self.case.exit_code = Some(trimmed),
            "programtorun" => self.case.program = trimmed,
            "programarguments" => self.case.arguments = trimmed,
            "failmessage" => self.case.fail_message = trimmed,
            "variation" => self.case.variation = trimmed.to_lowercase(),
            "inputend" => self.input_end = trimmed,
            "outputend" => self.output_end = trimmed,
            _ => self.file.unknown_lines.push(number),
        }
        self.has_begun_case |= matches!(name, "case" | "input" | "output" | "gradereduction");
    }

    fn end_marker(&self, kind: LongValue) -> &str {
        match kind {
            LongValue::Input => &self.input_end,
            LongValue::Output => &self.output_end,
        }
    }

    /// Opens the value if need be, and closes it if the line has its end marker.
    fn add_to_value(&mut self, kind: LongValue, line: &str) {
        let text = self.open.take().map(|(_, text)| text).unwrap_or_default();
        let marker = self.end_marker(kind);
        match line.split_once(marker) {
            Some((before, _)) if !marker.is_empty() => self.store(kind, text + before),
            _ => self.open = Some((kind, text + line + "\n")),
        }
    }

    /// An output that no marker ends loses its last newline.
    fn close_at_statement(&mut self) {
        if let Some((kind, mut text)) = self.open.take() {
            if kind == LongValue::Output {
                text.pop();
            }
            self.store(kind, text);
        }
    }

    fn store(&mut self, kind: LongValue, text: String) {
        match kind {
            LongValue::Input => self.case.input += &text,
            LongValue::Output => self.case.outputs.push(text),
        }
    }

    fn end_case(&mut self) {
        if self.has_begun_case {
            self.file.cases.push(std::mem::take(&mut self.case));
        }
    }
}

/// Splits at spaces. A word that starts with a quote goes on to the next such quote, and nothing escapes.
pub fn split_arguments(line: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut rest = line.trim_start_matches(' ');
    while let Some(first) = rest.chars().next() {
        let (text, end) = match first {
            '\'' | '"' => (&rest[1..], first),
            _ => (rest, ' '),
        };
        let (word, after) = text.split_once(end).unwrap_or((text, ""));
        words.push(word.to_owned());
        rest = after.trim_start_matches(' ');
    }
    words
}
