//! Reads judge's own format: `problem.toml`, `statement.md`, `tests/` and `solutions/`.

mod bare_limits;
mod cases;
mod data_files;
mod group_checks;
mod groups;
mod helpers;
mod misnamed_helpers;
mod misnamed_settings;
mod settings;
mod solutions;
mod suite;
mod test_list;
mod unanswered;
mod whole_problem;

use std::path::{Path, PathBuf};

pub(crate) use self::data_files::of_problem as data_files_of_problem;
pub(crate) use self::groups::DEFAULT_POINTS;

pub use self::cases::{CASES_FILE, cases_text, settings_of_case};
pub use self::data_files::working_name;
pub use self::groups::{group_of, group_of_folder};
use self::helpers::Helpers;
pub use self::whole_problem::whole_problem;
use crate::files::{FolderEntry, holds_any, list_folder};
use crate::listing::Listing;
use crate::pairing::is_note;
use crate::score_rules::set_score_rules;
use crate::{statement, toml_file};
use judge_model::error::{Error, Result};
use judge_model::package::{PackageFormat, PointRules, ProblemPackage};
use judge_model::problem::{Problem, Program, Test};
use judge_model::score::Group;
use judge_model::settings::ProblemSettings;

pub(crate) const SETTINGS_FILE: &str = "problem.toml";
const STATEMENT_FILE: &str = "statement.md";
const STARTER_FOLDER: &str = "starter";
const TESTS_FOLDER: &str = "tests";

pub(crate) fn is_problem(dir: &Path) -> bool {
    if holds_any(dir, &[SETTINGS_FILE, STATEMENT_FILE, TESTS_FOLDER]) {
        return true;
    }
    let entries = list_folder(dir).unwrap_or_default();
    entries
        .iter()
        .any(|entry| toml_file::is_meant_as(SETTINGS_FILE, &entry.name))
}

/// `origin` is the problem's folder or zip, and `defaults` are the course's settings for every problem.
pub(crate) fn read(
    listing: &Listing,
    origin: &Path,
    defaults: &ProblemSettings,
) -> Result<ProblemPackage> {
    let dir = &listing.dir;
    if !is_problem(dir) {
        return Err(Error::in_file(dir, "this is not a problem's folder")
            .help("a problem has a tests folder, with files such as 1.in and 1.out"));
    }
    let entries = list_folder(dir)?;
    let mut warnings = Vec::new();

    misnamed_settings::check(dir, &entries, &mut warnings)?;
    let own_settings = read_own_settings(dir)?;
    let settings = own_settings.clone().or(defaults);
    misnamed_helpers::warn(&entries, &mut warnings);
    let helpers = Helpers::find(&entries, &settings)?;
    let data_files = data_files::of_problem(dir, origin, &own_settings, defaults)?;
    let tests = test_list::read(dir, &settings, &helpers, &data_files, &mut warnings)?;

    let suite = suite::read(
        dir,
        &entries,
        &own_settings.suite,
        &settings.suite,
        &mut warnings,
    )?;
    let suite_tests = match &suite {
        Some(suite) => suite::stand_ins(suite)?,
        None => Vec::new(),
    };
    let all_tests = [tests.as_slice(), &suite_tests].concat();
    group_checks::check(&dir.join(SETTINGS_FILE), &all_tests, &own_settings.groups)?;
    let solutions = solutions::read(dir, &settings, &mut warnings)?;
    bare_limits::warn(&settings, &mut warnings);
    let point_rules = PointRules {
        own: own_settings.points,
        course_default: defaults.points,
        groups: settings.groups.clone(),
        checks: settings::points_of_checks(&settings),
    };
    let mut scoring = groups::share_points(&all_tests, &point_rules, &mut warnings);
    if suite.is_some() {
        // The cases alone, until `whole_problem` adds the suite's tests.
        scoring = Group {
            max: scoring.max,
            ..groups::share_points(&tests, &point_rules, &mut Vec::new())
        };
    }
    let statement = find_statement(&entries);

    let mut problem = Problem {
        title: title(listing, &settings, statement.as_deref())?,
        aliases: settings.aliases.clone(),
        scoring,
        tests,
        included: included_folders(dir, &mut warnings)?,
        data_files,
        suite,
        checkers: Vec::from_iter(helpers.checker),
        interactor: helpers.interactor,
        ..settings::problem_without_files(&listing.id, &settings)
    };
    set_score_rules(&mut problem);
    Ok(ProblemPackage {
        problem,
        point_rules,
        dir: dir.clone(),
        format: PackageFormat::Native,
        statement,
        blank_test: settings::blank_test(&settings),
        blank_tests_of_groups: test_list::blank_tests_of_groups(&settings),
        validators: Vec::from_iter(helpers::find_program("validator", &entries)?),
        generator: helpers.generator,
        reference: solutions::reference(listing, &settings, &solutions),
        solutions,
        starter: find_starter(&entries),
        rubric: settings.rubric_items(),
        export_include: settings.export_include,
        suite_tests,
        warnings,
        ..ProblemPackage::default()
    })
}

/// A problem that has tests and the course's settings, and nothing else.
pub(crate) fn from_tests(
    listing: &Listing,
    mut tests: Vec<Test>,
    settings: &ProblemSettings,
) -> ProblemPackage {
    let blank_test = settings::blank_test(settings);
    for test in &mut tests {
        settings::check_like(test, &blank_test);
    }
    let point_rules = PointRules {
        own: None,
        course_default: settings.points,
        groups: settings.groups.clone(),
        checks: settings::points_of_checks(settings),
    };
    let problem = Problem {
        scoring: groups::share_points(&tests, &point_rules, &mut Vec::new()),
        tests,
        ..settings::problem_without_files(&listing.id, settings)
    };
    let mut warnings = Vec::new();
    bare_limits::warn(settings, &mut warnings);
    ProblemPackage {
        problem,
        point_rules,
        dir: listing.dir.clone(),
        blank_test,
        rubric: settings.rubric_items(),
        warnings,
        ..ProblemPackage::default()
    }
}

fn read_own_settings(dir: &Path) -> Result<ProblemSettings> {
    let file = dir.join(SETTINGS_FILE);
    if !file.exists() {
        return Ok(ProblemSettings::default());
    }
    toml_file::read(&file)
}

fn find_statement(entries: &[FolderEntry]) -> Option<PathBuf> {
    for entry in entries {
        if entry.name.eq_ignore_ascii_case(STATEMENT_FILE) {
            return Some(entry.path.clone());
        }
    }
    None
}

fn find_starter(entries: &[FolderEntry]) -> Option<Program> {
    for entry in entries {
        if entry.name.eq_ignore_ascii_case(STARTER_FOLDER) && entry.path.is_dir() {
            return Some(Program::at(entry.path.clone()));
        }
    }
    None
}

fn title(
    listing: &Listing,
    settings: &ProblemSettings,
    statement: Option<&Path>,
) -> Result<String> {
    match &settings.title {
        Some(title) => Ok(title.clone()),
        None => statement::title_or_id(statement, &listing.id),
    }
}

/// The folders in `include/`, each with its name, which is a language's or `default`.
fn included_folders(dir: &Path, warnings: &mut Vec<String>) -> Result<Vec<(String, PathBuf)>> {
    let mut folders = Vec::new();
    for entry in list_folder(&dir.join("include"))? {
        if entry.path.is_dir() {
            folders.push((entry.name, entry.path));
        } else if !is_note(&entry.name) {
            warnings.push(format!(
                "include/{} is ignored; move it to include/<language>/ or include/default/",
                entry.name
            ));
        }
    }
    Ok(folders)
}
