//! Reads judge's own format: `problem.toml`, `statement.md`, `tests/` and `solutions/`.

mod bare_limits;
mod misnamed;
mod unanswered;

use std::path::{Component, Path};

use super::toml_file::{self, error_at};
use super::{Listing, entries, groups, pairing, programs, statement};
use judge_model::comparison::{Comparison, LetterCase, Tolerance};
use judge_model::error::{Error, Result};
use judge_model::limits::Limits;
use judge_model::package::{PackageFormat, ProblemPackage};
use judge_model::problem::{Checker, GeneratorCall, Problem, Program, Test, TestFileMode};
use judge_model::settings::ProblemSettings;
use judge_model::units::Time;

pub const SETTINGS_FILE: &str = "problem.toml";
const DEFAULT_HELPER_TIME: Time = Time::millis(10_000);

pub fn is_problem(dir: &Path) -> bool {
    [SETTINGS_FILE, "statement.md", "tests"]
        .iter()
        .any(|name| dir.join(name).exists())
        || entries(dir)
            .unwrap_or_default()
            .iter()
            .any(|(name, _)| misnamed::is_settings_name(name))
}

pub fn read(listing: &Listing, defaults: &ProblemSettings) -> Result<ProblemPackage> {
    let dir = &listing.dir;
    if !is_problem(dir) {
        return Err(Error::in_file(dir, "this is not a problem's folder")
            .help("a problem has a tests folder, with files such as 1.in and 1.out"));
    }
    let (file, files, mut warnings) = (dir.join(SETTINGS_FILE), entries(dir)?, Vec::new());
    misnamed::check_settings(dir, &files, &mut warnings)?;
    let own: ProblemSettings = if file.exists() {
        toml_file::read(&file)?
    } else {
        ProblemSettings::default()
    };
    let (own_points, own_groups) = (own.points, own.groups.clone());
    let settings = own.or(defaults);
    warnings.extend(misnamed::helper_warnings(&files, |role| {
        matches!(programs::named(role, &files), Ok(None))
    }));

    let referee = |role| -> Result<Option<Checker>> {
        let Some(program) = programs::named(role, &files)? else {
            return Ok(None);
        };
        let convention = settings
            .convention
            .map_or_else(|| programs::guess_convention(&program), Ok)?;
        Ok(Some(Checker {
            program,
            convention,
            part_scores: settings.part_scores.unwrap_or_default(),
        }))
    };
    let (checker, interactor) = (referee("checker")?, referee("interactor")?);
    let generator = programs::named("generator", &files)?;
    let tests = read_tests(
        dir,
        &settings,
        generator.as_ref(),
        interactor.is_some(),
        &mut warnings,
    )?;
    groups::check(&file, &tests, &own_groups)?;
    let solutions = programs::solutions(dir, &settings, &mut warnings)?;
    let first_accepted = solutions
        .iter()
        .find(|solution| solution.expectation.is_accepted());
    let named_reference = settings
        .reference
        .as_ref()
        .map(|path| Program::at(dir.join(path.replace("{id}", &listing.id))));
    let statement = files
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case("statement.md"))
        .map(|(_, path)| path.clone());
    let plain = from_tests(listing, Vec::new(), &settings);
    warnings.extend(plain.warnings);
    Ok(ProblemPackage {
        problem: Problem {
            title: settings
                .title
                .clone()
                .or_else(|| statement::title(statement.as_deref()?))
                .unwrap_or(plain.problem.title),
            aliases: settings.aliases.clone(),
            scoring: groups::build(
                &tests,
                &settings.groups,
                (own_points, defaults.points),
                &mut warnings,
            ),
            tests,
            included: entries(&dir.join("include"))?
                .into_iter()
                .filter(|(_, path)| path.is_dir())
                .collect(),
            checkers: checker.into_iter().collect(),
            interactor,
            ..plain.problem
        },
        statement,
        validators: programs::named("validator", &files)?.into_iter().collect(),
        generator,
        reference: named_reference.or_else(|| Some(first_accepted?.program.clone())),
        solutions,
        warnings,
        ..plain
    })
}

/// A problem that has tests and settings, and nothing else.
pub fn from_tests(
    listing: &Listing,
    tests: Vec<Test>,
    settings: &ProblemSettings,
) -> ProblemPackage {
    let (limits, blank_test) = (Limits::default(), blank_test(settings));
    let tests: Vec<Test> = tests
        .into_iter()
        .map(|test| checked_like(test, &blank_test))
        .collect();
    ProblemPackage {
        problem: Problem {
            id: listing.id.clone(),
            title: listing.id.clone(),
            limits: Limits {
                time: settings.time_limit.map_or(limits.time, |limit| limit.value),
                memory: settings
                    .memory_limit
                    .map_or(limits.memory, |limit| limit.value),
                output: settings
                    .output_limit
                    .map_or(limits.output, |limit| limit.value),
                source: settings
                    .source_limit
                    .map_or(limits.source, |limit| limit.value),
            },
            input_file: settings.input_file.clone(),
            output_file: settings.output_file.clone(),
            helper_time: settings.helper_time_limit.unwrap_or(DEFAULT_HELPER_TIME),
            limits_as_written: settings.allowances == Some(false),
            test_file_mode: if settings.raw_tests == Some(true) {
                TestFileMode::Raw
            } else {
                TestFileMode::Cleaned
            },
            scoring: groups::build(
                &tests,
                &settings.groups,
                (None, settings.points),
                &mut Vec::new(),
            ),
            tests,
            ..Problem::default()
        },
        dir: listing.dir.clone(),
        format: PackageFormat::Native,
        blank_test,
        warnings: bare_limits::warnings(settings),
        ..ProblemPackage::default()
    }
}

fn checked_like(
    Test {
        name,
        input,
        answer,
        sample,
        ..
    }: Test,
    blank: &Test,
) -> Test {
    Test {
        name,
        input,
        answer,
        sample,
        ..blank.clone()
    }
}

fn blank_test(settings: &ProblemSettings) -> Test {
    let absolute = settings.absolute_tolerance.or(settings.tolerance);
    let relative = settings.relative_tolerance.or(settings.tolerance);
    let comparison = Comparison {
        layout: settings.compare.unwrap_or_default(),
        case: match (settings.ignore_case, settings.ignore_ascii_case) {
            (Some(true), _) => LetterCase::Ignored,
            (_, Some(true)) => LetterCase::IgnoredInAscii,
            _ => LetterCase::Matters,
        },
        tolerance: absolute.or(relative).map(|_| Tolerance {
            absolute: absolute.unwrap_or(0.0),
            relative: relative.unwrap_or(0.0),
        }),
        skip_bom: settings.skip_bom == Some(true),
    };
    Test {
        comparison,
        checker_args: settings.checker_args.clone().unwrap_or_default().0,
        validator_args: settings.validator_args.clone().unwrap_or_default().0,
        ..Test::default()
    }
}

fn read_tests(
    dir: &Path,
    settings: &ProblemSettings,
    generator: Option<&Program>,
    interactive: bool,
    warnings: &mut Vec<String>,
) -> Result<Vec<Test>> {
    let folder = dir.join("tests");
    let is_generated = |name: &str| settings.generated.contains_key(name);
    let mut paired = pairing::Paired::default();
    if folder.exists() {
        paired = pairing::pair(&folder, |name| (is_generated(name), true))?;
    }
    warnings.extend(
        paired
            .strays
            .iter()
            .map(|path| format!("{} is neither an input nor an answer", path.display())),
    );
    let blank = blank_test(settings);
    let written = paired
        .tests
        .into_iter()
        .filter(|test| !is_generated(&test.name));
    let mut tests: Vec<Test> = written.map(|test| checked_like(test, &blank)).collect();
    if !interactive {
        unanswered::check(dir, &tests)?;
    }
    for (name, args) in &settings.generated {
        let wrong = |message: String| error_at(&dir.join(SETTINGS_FILE), name, message);
        let generator = generator.ok_or_else(|| {
            wrong(format!(
                "the test `{name}` is generated, but there is no generator"
            ))
            .help("add one, such as generator.py")
        })?;
        if name.is_empty()
            || !Path::new(name)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        {
            return Err(wrong(format!("`{name}` is not a test's name"))
                .help("write a path under tests/, such as hidden/large"));
        }
        tests.push(Test {
            name: name.clone(),
            input: folder.join(format!("{name}.in")),
            answer: (!interactive).then(|| folder.join(format!("{name}.out"))),
            sample: pairing::is_sample(name),
            generator_call: Some(GeneratorCall {
                generator: generator.clone(),
                args: args.0.clone(),
            }),
            ..blank.clone()
        });
    }
    for test in &mut tests {
        let Some(group) = settings.groups.get(groups::group_of(test)) else {
            continue;
        };
        test.full_score = group.full_score;
        group
            .checker_args
            .iter()
            .for_each(|args| test.checker_args.clone_from(&args.0));
        group
            .validator_args
            .iter()
            .for_each(|args| test.validator_args.clone_from(&args.0));
    }
    pairing::sort(&mut tests);
    Ok(tests)
}
