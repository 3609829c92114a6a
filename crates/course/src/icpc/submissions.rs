//! Reads `submissions/`: the author's solutions, and what each must earn.

use globset::GlobBuilder;

use super::yaml::Settings;
use super::{Package, entries};
use crate::package::optional_program;
use crate::read_text;
use judge_model::error::Result;
use judge_model::package::{Expectation, ExpectedScore, Solution};
use judge_model::verdict::Verdict::{self, *};

/// The format has no verdict for memory or output; judges report them as these.
const CRASH: [Verdict; 3] = [RuntimeError, MemoryLimit, OutputLimit];
const WRONG: [Verdict; 2] = [WrongAnswer, OutputLimit];
const PASS: [Verdict; 2] = [Accepted, Partial];
const STANDARD_FOLDERS: [&str; 4] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
];

pub fn our_language(theirs: &str) -> String {
    match theirs {
        "python3" | "python3numpy" => "python",
        "cppgmp" => "cpp",
        "cgmp" => "c",
        "javaalgs4" => "java",
        "nodejs" => "javascript",
        same => same,
    }
    .to_owned()
}

fn by_folder(folder: &str, is_legacy: bool) -> Option<Expectation> {
    let (required, also): (&[Verdict], &[Verdict]) = match folder.replace('-', "_").as_str() {
        "accepted" => return Some(Expectation::accepted()),
        "partially_accepted" | "partial" => return Some(Expectation::partial(ExpectedScore::Part)),
        "wrong_answer" | "no_output" => (&WRONG, &[]),
        "time_limit_exceeded" | "time_limit" | "timelimit" => {
            (&[TimeLimit], if is_legacy { &WRONG } else { &[] })
        }
        "run_time_error" | "runtime_error" | "run_error" => (
            &CRASH,
            if is_legacy {
                &Expectation::ANY_RUN
            } else {
                &[]
            },
        ),
        "memory_limit" | "memory_limit_exceeded" => (&CRASH, &[]),
        "output_limit" => (&[OutputLimit], &[]),
        "compiler_error" => (&[], &[CompileError]),
        "rejected" => (&Expectation::ANY_RUN[2..], &[]),
        "brute_force" => (&[TimeLimit, RuntimeError, MemoryLimit], &[]),
        _ => return None,
    };
    let permitted = [&PASS, required, also].concat();
    Some(Expectation {
        label: folder.to_owned(),
        permitted,
        required: required.to_vec(),
        score: ExpectedScore::Any,
    })
}

fn verdicts<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Verdict> {
    let one = |name: &str| -> &[Verdict] {
        match name.trim().to_uppercase().replace('_', "-").as_str() {
            "AC" | "CORRECT" | "ACCEPTED" => &[Accepted],
            "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => &WRONG,
            "TLE" | "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[TimeLimit],
            "RTE" | "RUN-ERROR" | "RUN-TIME-ERROR" => &CRASH,
            "OUTPUT-LIMIT" => &[OutputLimit],
            "COMPILER-ERROR" => &[CompileError],
            _ => &[],
        }
    };
    names.flat_map(one).copied().collect()
}

/// DOMjudge's `@EXPECTED_RESULTS@: A, B` in a source: any one of them will do.
fn by_comment(source: &str, label: &str) -> Option<Expectation> {
    let listed = source.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?;
    let listed = verdicts(listed.split([',', ' ']));
    let required = if listed.contains(&Accepted) {
        Vec::new()
    } else {
        listed.clone()
    };
    Some(Expectation {
        label: label.to_owned(),
        permitted: [&PASS[..], &listed].concat(),
        required,
        score: ExpectedScore::Any,
    })
}

pub fn read(package: &Package<'_>, warnings: &mut Vec<String>) -> Result<Vec<Solution>> {
    let top = package.dir.join("submissions");
    let rules: Vec<(String, Settings)> = Settings::read(package.dir, top.join("submissions.yaml"))?
        .entries()
        .collect();
    let mut solutions = Vec::new();
    for (folder, folder_path) in entries(&top)?.into_iter().filter(|(_, path)| path.is_dir()) {
        for (file, path) in entries(&folder_path)? {
            let name = format!("{folder}/{file}");
            let Some(program) = optional_program(package.dir, &path, warnings) else {
                continue;
            };
            let commented = read_text(&path)
                .ok()
                .filter(|_| !STANDARD_FOLDERS.contains(&folder.as_str()));
            let expectation = commented
                .and_then(|source| by_comment(&source, &folder))
                .or(by_folder(&folder, package.is_legacy));
            let fits = |pattern: &str| {
                let glob = GlobBuilder::new(pattern.trim_end_matches('/'))
                    .literal_separator(true)
                    .build()
                    .map(|glob| glob.compile_matcher());
                glob.is_ok_and(|glob| glob.is_match(&name) || glob.is_match(&folder))
            };
            let mut applying = rules.iter().filter(|(pattern, _)| fits(pattern)).peekable();
            if expectation.is_none() && applying.peek().is_none() {
                warnings.push(format!(
                    "submissions/{name} is not checked, since its folder is no label"
                ));
                continue;
            }
            let anything = Expectation {
                label: folder.clone(),
                ..Expectation::partial(ExpectedScore::Any)
            };
            let mut solution = Solution {
                name: name.clone(),
                program,
                expectation: expectation.unwrap_or(anything),
            };
            for (pattern, rule) in applying {
                apply(rule, *pattern == folder, &mut solution, warnings)?;
            }
            solutions.push(solution);
        }
    }
    solutions.sort_by_key(|solution| !solution.expectation.is_accepted());
    Ok(solutions)
}

/// A rule for a bare folder replaces its defaults; any other adds to them.
fn apply(
    rule: &Settings,
    replaces: bool,
    solution: &mut Solution,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let listed = |key| {
        rule.words(key)
            .map(|names| verdicts(names.iter().map(String::as_str)))
    };
    let Solution {
        expectation,
        program,
        name,
    } = solution;
    match listed("permitted") {
        Some(permitted) if replaces => expectation.permitted = permitted,
        Some(permitted) => expectation
            .permitted
            .retain(|verdict| permitted.contains(verdict)),
        None => {}
    }
    expectation.required = listed("required").unwrap_or(std::mem::take(&mut expectation.required));
    if let Some(words) = rule.words("score") {
        let bounds: Option<Vec<f64>> = words.iter().map(|word| word.parse().ok()).collect();
        expectation.score = match bounds.as_deref() {
            Some(&[exact]) => ExpectedScore::Between(exact, exact),
            Some(&[low, high]) => ExpectedScore::Between(low, high),
            _ => return Err(rule.wrong("score", "a number or two")),
        };
    }
    program.language = rule
        .text("language")
        .map(|language| our_language(&language))
        .or(program.language.take());
    program.entry = rule.text("entrypoint").or(program.entry.take());
    if rule
        .entries()
        .any(|(key, _)| key == "message" || key.starts_with("sample") || key.starts_with("secret"))
    {
        warnings.push(format!(
            "what submissions.yaml says of messages and single groups is not checked for {name}"
        ));
    }
    Ok(())
}
