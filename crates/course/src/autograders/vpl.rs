//! Turns the cases of Moodle's Virtual Programming Lab into ours.

use std::collections::BTreeSet;
use std::path::Path;

use judge_model::comparison::CompareMode;
use judge_model::error::{Error, Result};
use judge_model::exit_codes::ExitCodes;
use judge_model::package::PackageFormat;
use judge_model::score::is_about;
use judge_model::settings::{CaseSettings, Text, Texts};
use judge_model::text::list;

use super::patterns::{Dialect, literal, translate};
use super::vpl_file::{self, VplCase, VplFile, split_arguments};
use super::{Assignment, files_named_in, folder_around};
use crate::files::{list_folder, read_text};

const GROUP: &str = "hidden";
/// The file holds neither of these. They are what VPL's evaluator takes when it is told nothing.
const MAX_GRADE: f64 = 10.0;
const SECONDS_FOR_ALL_CASES: usize = 20;
const LEAST_SECONDS: usize = 2;
const RELATIVE_TOLERANCE: f64 = 1e-4;
const MOST_LISTED: usize = 12;

/// One for each variation, or one alone if there are none.
pub fn assignments(file: &Path) -> Result<Vec<Assignment>> {
    let parsed = vpl_file::parse(&read_text(file)?);
    if parsed.cases.is_empty() {
        return Err(Error::in_file(file, "this holds no cases")
            .help("each starts with a line such as `case = first`"));
    }
    let mut variations =
        BTreeSet::from_iter(parsed.cases.iter().map(|case| case.variation.as_str()));
    if variations.len() > 1 {
        variations.remove("");
    }
    let has_several = variations.len() > 1;
    let mut assignments = Vec::new();
    for variation in variations {
        let mut cases = parsed.cases.clone();
        cases.retain(|case| case.variation.is_empty() || case.variation == variation);
        let mut assignment = convert(file, &cases)?;
        note_odd_lines(&mut assignment, &parsed);
        if has_several {
            assignment.variation = Some(variation.to_owned());
            assignment.note(format!(
                "this is the variation `{variation}`; grade each student on their own one"
            ));
        }
        assignments.push(assignment);
    }
    Ok(assignments)
}

fn convert(file: &Path, cases: &[VplCase]) -> Result<Assignment> {
    let folder = folder_around(file);
    let mut assignment = Assignment::new(&folder, PackageFormat::Vpl, GROUP);
    for case in cases {
        add_case(&mut assignment, case, MAX_GRADE / cases.len() as f64);
    }
    let seconds = (SECONDS_FOR_ALL_CASES / cases.len()).max(LEAST_SECONDS);
    assignment.set("time-limit", format!("{seconds}s"));
    assignment.set("memory-limit", "256MiB");
    assignment.set("exit-code", "any");
    assignment.set("points", MAX_GRADE);
    assignment.note(format!(
        "the file says nothing of the grade or the limits, so it is worth {MAX_GRADE}, with {seconds} s for each case"
    ));
    let at_stake: f64 = assignment.cases.iter().filter_map(|case| case.weight).sum();
    if !is_about(at_stake, MAX_GRADE) && !assignment.cases.is_empty() {
        assignment.set(
            "groups",
            toml::toml! { hidden = { points = MAX_GRADE, scoring = "deduct" } },
        );
        assignment.note("a failed case takes its weight off the grade, so for another grade scale the weights too");
    }
    let texts = cases
        .iter()
        .flat_map(|case| [&case.input, &case.arguments, &case.program]);
    assignment.give_files(&folder, files_named_in(texts, &folder));
    note_other_files(&mut assignment, file, &folder)?;
    Ok(assignment)
}

fn add_case(assignment: &mut Assignment, vpl: &VplCase, usual_reduction: f64) {
    let mut alternatives = Vec::new();
    let mut obstacle = None;
    for output in &vpl.outputs {
        match expectation(output) {
            Ok(expected) => alternatives.push(expected),
            Err(reason) => obstacle = Some(reason),
        }
    }
    let code = vpl.exit_code.as_deref().map(leading_number);
    let exit_code = code.map(|code| ExitCodes::Listed(vec![code.abs() as u8]));
    // In VPL's newer evaluator, a negative code asks for both the code and the output.
    let needs_both = code.is_some_and(|code| code < 0.0);
    if exit_code.is_some() && !needs_both {
        alternatives.push(CaseSettings {
            exit_code: exit_code.clone(),
            ..CaseSettings::default()
        });
    }
    if alternatives.is_empty() && !needs_both {
        obstacle.get_or_insert("it has no `output`, so VPL fails everybody on it".to_owned());
    }
    let mut case = match alternatives.len() {
        1 => alternatives.remove(0),
        _ => CaseSettings {
            any_of: alternatives,
            ..CaseSettings::default()
        },
    };
    if needs_both {
        case.exit_code = exit_code;
    }
    add_call(assignment, &mut case, vpl);
    case.weight = Some(
        vpl.grade_reduction
            .as_deref()
            .map_or(usual_reduction, reduction),
    );
    if vpl.program.contains("vpl_") || (case.run.is_some() && vpl.arguments.contains("vpl_")) {
        obstacle = Some("its `program to run` needs a file that VPL makes".to_owned());
    }
    match obstacle {
        Some(reason) => assignment.leave_out(case, reason),
        None => assignment.cases.push(case),
    }
}

/// Adds all but the expectations and the weight.
fn add_call(assignment: &mut Assignment, case: &mut CaseSettings, vpl: &VplCase) {
    case.name = Some(assignment.free_name(&vpl.name));
    case.args = split_arguments(&vpl.arguments);
    case.stdin = (!vpl.input.is_empty()).then(|| Text(vpl.input.clone()));
    case.hint = (!vpl.fail_message.is_empty()).then(|| vpl.fail_message.clone());
    case.merge_stderr = true;
    if !vpl.program.is_empty() {
        // VPL does not look on `PATH`.
        let start = if vpl.program.contains('/') { "" } else { "./" };
        case.run = shlex::try_quote(&format!("{start}{}", vpl.program))
            .ok()
            .map(String::from);
        assignment.note(
            "a `program to run` has become a `run` line; add a `setup` if it needs the work built",
        );
    }
}

/// The first of VPL's four kinds of output that the text fits. Fails with the reason if it cannot be said.
fn expectation(output: &str) -> Result<CaseSettings, String> {
    let text = output.trim_ascii();
    let mut case = CaseSettings::default();
    if let Some(quoted) = text
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
    {
        case.stdout = Some(Text(quoted.to_owned()));
        case.compare = Some(CompareMode::ExactLines);
        // That comparison passes any number of newlines at the end.
        let last_line = quoted
            .trim_end()
            .rfind('\n')
            .map_or(0, |newline| newline + 1);
        let start = if quoted.trim_end().is_empty() {
            "^"
        } else {
            ""
        };
        case.matches = Texts(vec![format!(
            "{start}{}",
            ending_with(&quoted[last_line..])
        )]);
    } else if let Some(quoted) = text
        .strip_prefix("*\"")
        .and_then(|rest| rest.strip_suffix('"'))
    {
        case.compare = Some(CompareMode::ExactLines);
        case.matches = Texts(vec![ending_with(quoted)]);
    } else if let Some((pattern, flags)) = text
        .strip_prefix('/')
        .and_then(|rest| rest.rsplit_once('/'))
    {
        return pattern_expectation(pattern, flags);
    } else if has_only_numbers(text) {
        let (mode, numbers) = match text.strip_prefix('*') {
            Some(numbers) => (CompareMode::LastNumbers, numbers.trim_start()),
            None => (CompareMode::Numbers, text),
        };
        case.stdout = Some(Text(numbers.to_owned()));
        case.compare = Some(mode);
        case.relative_tolerance = Some(RELATIVE_TOLERANCE);
    } else {
        case.stdout = Some(Text(text.to_owned()));
        case.compare = Some(CompareMode::LastWords);
        case.ignore_ascii_case = Some(true);
    }
    Ok(case)
}

/// One newline more is forgiven, unless the text ends with one.
fn ending_with(text: &str) -> String {
    let newline = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        "\\n?"
    };
    format!("{}{newline}$", literal(text))
}

fn pattern_expectation(pattern: &str, flags: &str) -> Result<CaseSettings, String> {
    if !flags.chars().all(|flag| matches!(flag, 'i' | 'm' | ' ')) {
        return Err(format!(
            "VPL refuses the flags after its pattern /{pattern}/"
        ));
    }
    let dialect = if flags.contains('m') {
        Dialect::PosixByLine
    } else {
        Dialect::Posix
    };
    let translated =
        translate(pattern, dialect).map_err(|reason| format!("{reason}, in /{pattern}/"))?;
    Ok(CaseSettings {
        compare: Some(CompareMode::ExactLines),
        ignore_ascii_case: flags.contains('i').then_some(true),
        matches: Texts(vec![if pattern.is_empty() {
            "^".to_owned()
        } else {
            translated
        }]),
        ..CaseSettings::default()
    })
}

fn has_only_numbers(text: &str) -> bool {
    let mut words = text.split(|letter: char| letter.is_ascii_whitespace() || letter == '*');
    words.all(|word| word.is_empty() || word.parse().is_ok_and(f64::is_finite))
}

/// In points, from points or from a percentage.
fn reduction(text: &str) -> f64 {
    let number = leading_number(text).clamp(0.0, 1e9);
    if text.ends_with('%') {
        return MAX_GRADE * number / 100.0;
    }
    number
}

/// As C's `atof` reads it: the longest start that is a number, or else 0.
fn leading_number(text: &str) -> f64 {
    const LONGEST_NUMBER: usize = 32;
    let mut starts = (1..=text.len().min(LONGEST_NUMBER))
        .rev()
        .filter_map(|end| text.get(..end));
    starts
        .find_map(|start| start.parse().ok().filter(|number: &f64| number.is_finite()))
        .unwrap_or(0.0)
}

fn note_odd_lines(assignment: &mut Assignment, parsed: &VplFile) {
    for (lines, what) in [
        (
            &parsed.unknown_lines,
            "are left out, since VPL's standard evaluator does not know them",
        ),
        (
            &parsed.swallowed_lines,
            "count as a part of the input or the output above them, as they do in VPL",
        ),
    ] {
        if !lines.is_empty() {
            let numbers = list(lines.iter().map(usize::to_string), MOST_LISTED);
            assignment.note(format!("the statements on these lines {what}: {numbers}"));
        }
    }
}

fn note_other_files(assignment: &mut Assignment, file: &Path, folder: &Path) -> Result<()> {
    let mut others = Vec::new();
    for entry in list_folder(folder)? {
        let is_copied = assignment
            .copies
            .iter()
            .any(|(name, _)| *name == entry.name);
        if is_copied || !entry.path.is_file() || entry.path.file_name() == file.file_name() {
            continue;
        }
        if entry.name.starts_with("vpl_")
            && entry.name.ends_with(".sh")
            && entry.path.metadata().is_ok_and(|own| own.len() > 0)
        {
            assignment.note(format!(
                "{} is left out; say what it does with `setup` and `run`",
                entry.name
            ));
        } else {
            others.push(entry.name);
        }
    }
    if !others.is_empty() {
        assignment.note(format!(
            "these were not copied: {}; code that students' work needs goes in include/, and data in `files`",
            list(others, MOST_LISTED)
        ));
    }
    Ok(())
}
