//! Turns cases back into the text of a `cases.toml`.

use judge_model::case::{Case, DataFile, Expected};
use judge_model::comparison::{Comparison, LetterCase};
use judge_model::error::{Error, Result};
use judge_model::problem::Test;
use judge_model::settings::{CaseSettings, CasesFile, NamedFiles, Text, Texts};
use judge_model::submission::file_name;
use toml_edit::{DocumentMut, Item};

/// A file's text, which may also be added to the end of another's.
pub fn cases_text(cases: Vec<CaseSettings>) -> Result<String> {
    let text = toml::to_string(&CasesFile { cases }).map_err(Error::judge)?;
    let mut document: DocumentMut = text.parse().map_err(Error::judge)?;
    let cases = document
        .get_mut("case")
        .and_then(Item::as_array_of_tables_mut);
    for case in cases.into_iter().flat_map(|cases| cases.iter_mut()) {
        // As values they stay with their case, and a key that is added below them does too.
        for (mut key, item) in case.iter_mut() {
            item.make_value();
            key.fmt();
        }
    }
    Ok(document.to_string())
}

/// The keys that say this case, in a problem that compares as `inherited` says. `place_of` gives a file's new path.
pub fn settings_of_case(
    test: &Test,
    case: &Case,
    inherited: Comparison,
    mut place_of: impl FnMut(&DataFile) -> String,
) -> CaseSettings {
    let mut named = |files: &[DataFile]| {
        NamedFiles(
            files
                .iter()
                .map(|file| (file.name.clone(), place_of(file)))
                .collect(),
        )
    };
    let alternative = |expected| settings_of_expected(expected, case.expected.comparison);
    let mut settings = CaseSettings {
        name: Some(Text(file_name(&test.name).to_owned())),
        setup: case.setup.clone(),
        run: case.run.clone(),
        same_folder: case.same_folder,
        args: test.args.clone(),
        merge_stderr: case.merge_stderr,
        exit_code: test.exit_codes.clone(),
        waits: case.waits,
        weight: test.weight,
        hint: test.hint.clone(),
        files: named(&test.data_files),
        output_files: named(&case.output_files),
        any_of: case.any_of.iter().map(alternative).collect(),
        ..settings_of_expected(&case.expected, inherited)
    };
    if !case.stdin.is_empty() {
        settings.stdin = Some(Text(case.stdin.clone()));
    }
    settings
}

fn settings_of_expected(expected: &Expected, inherited: Comparison) -> CaseSettings {
    let mut settings = CaseSettings {
        stdout: expected.stdout.clone().map(Text),
        contains: Texts(expected.contains.clone()),
        absent: Texts(expected.absent.clone()),
        matches: Texts(expected.matches.clone()),
        stderr_contains: Texts(expected.stderr_contains.clone()),
        exit_code: expected.exit_codes.clone(),
        ..CaseSettings::default()
    };
    let own = expected.comparison;
    if own.layout != inherited.layout {
        settings.compare = Some(own.layout);
    }
    match own.case {
        same if same == inherited.case => {}
        LetterCase::Matters => settings.ignore_case = Some(false),
        LetterCase::Ignored => settings.ignore_case = Some(true),
        LetterCase::IgnoredInAscii => settings.ignore_ascii_case = Some(true),
    }
    if own.tolerance != inherited.tolerance
        && let Some(tolerance) = own.tolerance
    {
        settings.absolute_tolerance = Some(tolerance.absolute);
        settings.relative_tolerance = Some(tolerance.relative);
    }
    settings
}
