//! Second readings of an `add-test` command line that clap refuses. A line that it accepts never comes here.

use std::ffi::OsString;
use std::ops::Range;
use std::path::Path;

use clap::Parser;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::Cli;

pub fn reread(words: &[OsString], mut error: clap::Error) -> Result<Cli, clap::Error> {
    let Some(command) = words.iter().position(|word| word == "add-test") else {
        return Err(error);
    };
    let readings = match error.kind() {
        ErrorKind::UnknownArgument => with_generator_call_joined(words),
        ErrorKind::MissingRequiredArgument => {
            let lists: Vec<_> = values_of(words, &["--input", "--expected"])
                .filter(|list| list.len() > 1)
                .collect();
            if !lists.is_empty() {
                let tip = "--input and --expected take every word after them, so put PROBLEM first";
                error.insert(
                    ContextKind::Suggested,
                    ContextValue::StyledStrs(vec![tip.into()]),
                );
            }
            let lasts = lists.iter().rev().map(|list| list.end - 1);
            let problems =
                lasts.filter(|&last| last > command && !Path::new(&words[last]).is_file());
            problems
                .map(|problem| moved(words, problem, command + 1))
                .collect()
        }
        _ => Vec::new(),
    };
    readings
        .into_iter()
        .find_map(|words| Cli::try_parse_from(words).ok())
        .ok_or(error)
}

/// For each use of one of these flags, the words from it to the next flag.
fn values_of(words: &[OsString], flags: &[&str]) -> impl Iterator<Item = Range<usize>> {
    let is_value = |word: &&OsString| {
        let word = word.to_string_lossy();
        !word.starts_with('-') || word == "-" || word.parse::<f64>().is_ok()
    };
    let starts =
        (1..words.len()).filter(move |&start| flags.iter().any(|flag| words[start - 1] == *flag));
    starts.map(move |start| start..start + words[start..].iter().take_while(is_value).count())
}

fn moved(words: &[OsString], from: usize, to: usize) -> Vec<OsString> {
    let mut words = words.to_vec();
    words[to..=from].rotate_right(1);
    words
}

/// `--generate 7 100` as `--generate '7 100'`: with all of its words, then with the last one left to be the problem.
fn with_generator_call_joined(words: &[OsString]) -> Vec<Vec<OsString>> {
    let Some(call) = values_of(words, &["--generate"]).find(|call| call.len() > 1) else {
        return Vec::new();
    };
    let joined_up_to = |end: usize| {
        let further: Option<Vec<&str>> = words[call.start + 1..end]
            .iter()
            .map(|word| word.to_str())
            .collect();
        let flag = format!(
            "--generate={} {}",
            words[call.start].to_str()?,
            shlex::try_join(further?).ok()?
        );
        Some([&words[..call.start - 1], &[flag.into()], &words[end..]].concat())
    };
    [call.end, call.end - 1]
        .into_iter()
        .filter_map(joined_up_to)
        .collect()
}
