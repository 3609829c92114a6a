//! Accepts two natural ways of writing an `add-test` command line that clap refuses: `--generate 7 100` without
//! quotes, and the problem after a list of files. A line that clap accepts never comes here.

use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::Path;

use clap::Parser;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::Cli;

/// The words of a command line, starting with the program's name.
type CommandLine = Vec<OsString>;

/// Tries the lines that the teacher may have meant. If none of them parses, clap's `error` stands.
pub fn parse_rewritten(words: &[OsString], mut error: clap::Error) -> Result<Cli, clap::Error> {
    let Some(command_index) = words.iter().position(|word| word == "add-test") else {
        return Err(error);
    };
    let rewritten_lines = match error.kind() {
        ErrorKind::UnknownArgument => with_generator_arguments_joined(words),
        ErrorKind::MissingRequiredArgument => {
            let file_lists = value_lists(words, &["--input", "--expected"]);
            if !file_lists.is_empty() {
                suggest_problem_first(&mut error);
            }
            with_problem_first(words, command_index, &file_lists)
        }
        _ => Vec::new(),
    };
    for line in rewritten_lines {
        if let Ok(cli) = Cli::try_parse_from(line) {
            return Ok(cli);
        }
    }
    Err(error)
}

/// For each use of one of these flags with two values or more, where in `words` the values are.
fn value_lists(words: &[OsString], flags: &[&str]) -> Vec<Range<usize>> {
    let mut lists = Vec::new();
    for (index, word) in words.iter().enumerate() {
        if !flags.iter().any(|flag| word == flag) {
            continue;
        }
        let mut values = index + 1..index + 1;
        while values.end < words.len() && is_value(&words[values.end]) {
            values.end += 1;
        }
        if values.len() > 1 {
            lists.push(values);
        }
    }
    lists
}

/// A lone `-` and a negative number are values, although they start as flags do.
fn is_value(word: &OsStr) -> bool {
    let word = word.to_string_lossy();
    !word.starts_with('-') || word == "-" || word.parse::<f64>().is_ok()
}

fn suggest_problem_first(error: &mut clap::Error) {
    let tip = "--input and --expected take every word after them, so put PROBLEM first";
    let tips = ContextValue::StyledStrs(vec![tip.into()]);
    error.insert(ContextKind::Suggested, tips);
}

/// Rewrites `add-test --input a sum` as `add-test sum --input a`, once for each list whose last word is not a file.
fn with_problem_first(
    words: &[OsString],
    command_index: usize,
    file_lists: &[Range<usize>],
) -> Vec<CommandLine> {
    let mut lines = Vec::new();
    for list in file_lists.iter().rev() {
        let last = list.end - 1;
        if last > command_index && !Path::new(&words[last]).is_file() {
            let mut line = words.to_vec();
            let problem = line.remove(last);
            line.insert(command_index + 1, problem);
            lines.push(line);
        }
    }
    lines
}

/// Rewrites `--generate 7 100` as `--generate='7 100'`. The first line returned joins all of the words, and the
/// second leaves the last word to be the problem.
fn with_generator_arguments_joined(words: &[OsString]) -> Vec<CommandLine> {
    let lists = value_lists(words, &["--generate"]);
    let Some(arguments) = lists.first() else {
        return Vec::new();
    };
    let flag_index = arguments.start - 1;
    let mut lines = Vec::new();
    for end in [arguments.end, arguments.end - 1] {
        if let Some(flag) = generate_flag(&words[arguments.start..end]) {
            let mut line = words[..flag_index].to_vec();
            line.push(flag.into());
            line.extend_from_slice(&words[end..]);
            lines.push(line);
        }
    }
    lines
}

/// The `--generate` flag with these arguments as its one value, or `None` if one of them is not UTF-8.
fn generate_flag(arguments: &[OsString]) -> Option<String> {
    let mut texts = Vec::new();
    for argument in arguments {
        texts.push(argument.to_str()?);
    }
    // The first is not quoted, since it may already hold several arguments, as in `--generate '7 100' 3`.
    let (first, further) = texts.split_first()?;
    let further = shlex::try_join(further.iter().copied()).ok()?;
    Some(format!("--generate={first} {further}"))
}
