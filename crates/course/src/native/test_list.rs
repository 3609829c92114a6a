//! Lists a native problem's tests: those in `tests/`, and those that `[generated]` names.

use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path};

use super::groups::group_of;
use super::helpers::Helpers;
use super::settings::{blank_test, check_like};
use super::{SETTINGS_FILE, TESTS_FOLDER, cases, unanswered};
use crate::files::error_at_word;
use crate::pairing::{is_sample, pair_files_except, sort_tests, stray_warning};
use crate::unfinished_test::is_left_over;
use judge_model::case::DataFile;
use judge_model::error::Result;
use judge_model::problem::{GeneratorCall, Test};
use judge_model::settings::{GroupSettings, ProblemSettings, Words};

/// Lists the pairs of files, the cases and the generated tests, in the order that they run.
pub(super) fn read(
    dir: &Path,
    settings: &ProblemSettings,
    helpers: &Helpers,
    data_files: &[DataFile],
    warnings: &mut Vec<String>,
) -> Result<Vec<Test>> {
    let blank_test = blank_test(settings);
    let case_files = cases::read_all(dir, blank_test.comparison)?;
    let mut data: HashSet<&Path> = data_files.iter().map(|file| file.path.as_path()).collect();
    data.extend(case_files.iter().flat_map(cases::ReadCases::paths));
    let mut tests = written_tests(&dir.join(TESTS_FOLDER), settings, &data, warnings)?;
    if helpers.interactor.is_none() {
        unanswered::check(dir, &tests)?;
    }
    for (name, args) in &settings.generated {
        tests.push(generated_test(dir, name, args, helpers)?);
    }
    for file in case_files {
        file.add_to(&mut tests, helpers)?;
    }
    for test in &mut tests {
        check_like(test, &blank_test);
        if let Some(group) = settings.groups.get(group_of(test)) {
            apply_group_settings(test, group);
        }
    }
    sort_tests(&mut tests);
    Ok(tests)
}

/// What a new test starts from, in each group that the settings name.
pub(super) fn blank_tests_of_groups(settings: &ProblemSettings) -> BTreeMap<String, Test> {
    let mut blank_tests = BTreeMap::new();
    for (name, group) in &settings.groups {
        let mut test = blank_test(settings);
        apply_group_settings(&mut test, group);
        blank_tests.insert(name.clone(), test);
    }
    blank_tests
}

/// The tests in `folder` that are not generated. A generated test's files may be missing or only half there.
fn written_tests(
    folder: &Path,
    settings: &ProblemSettings,
    data: &HashSet<&Path>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Test>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let paired = pair_files_except(folder, data)?;
    for answer in &paired.lone_answers {
        if settings.generated.contains_key(&answer.test_name) {
            continue;
        }
        if !is_left_over(&answer.path) {
            return Err(answer.error());
        }
        let path = answer.path.display();
        warnings.push(format!(
            "{path} is ignored, since adding its test was cut short; add the test again, or remove the file"
        ));
    }
    for stray in &paired.strays {
        warnings.push(stray_warning(stray));
    }
    let mut tests = paired.tests;
    tests.retain(|test| !settings.generated.contains_key(&test.name));
    sort_tests(&mut tests);
    Ok(tests)
}

fn generated_test(dir: &Path, name: &str, args: &Words, helpers: &Helpers) -> Result<Test> {
    let settings_file = dir.join(SETTINGS_FILE);
    let Some(generator) = &helpers.generator else {
        let message = format!("the test `{name}` is generated, but there is no generator");
        let error = error_at_word(&settings_file, name, message);
        return Err(error.help("add one, such as generator.py"));
    };
    if !is_test_name(name) {
        let error = error_at_word(
            &settings_file,
            name,
            format!("`{name}` is not a test's name"),
        );
        return Err(error.help("write a path under tests/, such as hidden/large"));
    }
    let folder = dir.join(TESTS_FOLDER);
    let answer = match helpers.interactor {
        Some(_) => None,
        None => Some(folder.join(format!("{name}.out"))),
    };
    Ok(Test {
        name: name.to_owned(),
        input: folder.join(format!("{name}.in")),
        answer,
        sample: is_sample(name),
        generator_call: Some(GeneratorCall {
            generator: generator.clone(),
            args: args.0.clone(),
        }),
        ..Test::default()
    })
}

/// Whether the name is a path that stays under `tests/`.
fn is_test_name(name: &str) -> bool {
    let mut parts = Path::new(name).components();
    !name.is_empty() && parts.all(|part| matches!(part, Component::Normal(_)))
}

fn apply_group_settings(test: &mut Test, group: &GroupSettings) {
    test.full_score = group.full_score;
    if let Some(Words(args)) = &group.checker_args {
        test.checker_args.clone_from(args);
    }
    if let Some(Words(args)) = &group.validator_args {
        test.validator_args.clone_from(args);
    }
}
