//! What a package's solution must earn, going by its folder's name or by a comment in its source.

use super::icpc_package::IcpcVersion;
use judge_model::package::{Expectation, ExpectedScore};
use judge_model::verdict::Verdict::{
    self, Accepted, CompileError, MemoryLimit, OutputLimit, Partial, RuntimeError, TimeLimit,
    WrongAnswer,
};

// The format has no verdict for memory or for output. Judges report them as a crash or a wrong answer.
const CRASH: [Verdict; 3] = [RuntimeError, MemoryLimit, OutputLimit];
const WRONG: [Verdict; 2] = [WrongAnswer, OutputLimit];
const PASS: [Verdict; 2] = [Accepted, Partial];
const ANY_FAILURE: [Verdict; 5] = [
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
];

/// What a solution in this folder must earn, or `None` if the folder's name is no label that we know.
pub(super) fn by_folder(folder: &str, version: IcpcVersion) -> Option<Expectation> {
    // The legacy format lets a solution also fail in ways that it ranks as less severe.
    let is_legacy = version == IcpcVersion::Legacy;
    let expectation = match folder.replace('-', "_").as_str() {
        "accepted" => Expectation::accepted(),
        "partially_accepted" | "partial" => Expectation::partial(ExpectedScore::Part),
        "wrong_answer" | "no_output" => expecting(folder, &WRONG, &[]),
        "time_limit_exceeded" | "time_limit" | "timelimit" => {
            let tolerated: &[Verdict] = if is_legacy { &WRONG } else { &[] };
            expecting(folder, &[TimeLimit], tolerated)
        }
        "run_time_error" | "runtime_error" | "run_error" => {
            let tolerated: &[Verdict] = if is_legacy {
                &Expectation::ANY_RUN
            } else {
                &[]
            };
            expecting(folder, &CRASH, tolerated)
        }
        "memory_limit" | "memory_limit_exceeded" => expecting(folder, &CRASH, &[]),
        "output_limit" => expecting(folder, &[OutputLimit], &[]),
        "compiler_error" => expecting(folder, &[], &[CompileError]),
        "rejected" => expecting(folder, &ANY_FAILURE, &[]),
        "brute_force" => expecting(folder, &[TimeLimit, RuntimeError, MemoryLimit], &[]),
        _ => return None,
    };
    Some(expectation)
}

/// Reads DOMjudge's `@EXPECTED_RESULTS@: A, B` in a source. Any one of those verdicts will do.
pub(super) fn by_comment(source: &str, label: &str) -> Option<Expectation> {
    let (_, after_mark) = source.split_once("@EXPECTED_RESULTS@:")?;
    let names = after_mark.lines().next()?;
    let listed = verdicts_named(names.split([',', ' ']));
    if listed.contains(&Accepted) {
        return Some(expecting(label, &[], &listed));
    }
    Some(expecting(label, &listed, &[]))
}

/// Our verdicts for the format's or DOMjudge's names. A name that we do not know gives none.
pub(super) fn verdicts_named(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for name in names {
        let name = name.as_ref().trim().to_uppercase().replace('_', "-");
        match name.as_str() {
            "AC" | "CORRECT" | "ACCEPTED" => verdicts.push(Accepted),
            "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => verdicts.extend(WRONG),
            "TLE" | "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => verdicts.push(TimeLimit),
            "RTE" | "RUN-ERROR" | "RUN-TIME-ERROR" => verdicts.extend(CRASH),
            "OUTPUT-LIMIT" => verdicts.push(OutputLimit),
            "COMPILER-ERROR" => verdicts.push(CompileError),
            _ => {}
        }
    }
    verdicts
}

/// Some test must end in one of the `required` verdicts. The others may also pass, or end in a `tolerated` one.
fn expecting(label: &str, required: &[Verdict], tolerated: &[Verdict]) -> Expectation {
    Expectation {
        label: label.to_owned(),
        permitted: [&PASS, required, tolerated].concat(),
        required: required.to_vec(),
        also_required: Vec::new(),
        score: ExpectedScore::Any,
    }
}
