//! Reads `[suite]`, and looks at the folder `suite/`. Which tests it has is found only by running it.

use std::path::{Path, PathBuf};

use globset::Glob;
use judge_language::{Frameworks, suite_groups};
use judge_model::error::{Error, Result};
use judge_model::problem::{Test, TestKind};
use judge_model::settings::SuiteSettings;
use judge_model::suite::{COMMAND, DisabledTests, SAMPLE_GROUP, Suite, SuiteCommand, SuiteFiles};

use super::SETTINGS_FILE;
use crate::files::{FolderEntry, error_at_word};

const SUITE_FOLDER: &str = "suite";
const FRAMEWORK_HELP: &str =
    "write one such as framework = \"pytest\" under [suite] in problem.toml";
const WITHOUT_LIBRARIES: [&str; 3] = ["rust", "go", COMMAND];

/// `own` is what the problem itself says, and `settings` has the course's defaults filled in.
pub(super) fn read(
    dir: &Path,
    entries: &[FolderEntry],
    own: &SuiteSettings,
    settings: &SuiteSettings,
    warnings: &mut Vec<String>,
) -> Result<Option<Suite>> {
    let file = dir.join(SETTINGS_FILE);
    let is_folder =
        |entry: &&FolderEntry| entry.name.eq_ignore_ascii_case(SUITE_FOLDER) && entry.path.is_dir();
    let folder = entries
        .iter()
        .find(is_folder)
        .map(|entry| entry.path.clone());
    let Some(name) = &settings.framework else {
        if !own.is_empty() {
            return Err(
                error_at_word(&file, "suite", "[suite] does not say which framework")
                    .help(FRAMEWORK_HELP),
            );
        }
        if folder.is_some() {
            warnings.push(format!("suite/ is not used; {FRAMEWORK_HELP}"));
        }
        return Ok(None);
    };
    if folder.is_none() && own.is_empty() {
        return Ok(None);
    }
    let command = command(&file, name, settings)?;
    if folder.is_none() && command.is_none() {
        let error = error_at_word(&file, "suite", "there is no folder suite/");
        return Err(error
            .help("put the test files in suite/sample/, which students see, and suite/hidden/"));
    }
    let framework = match command {
        Some(_) => COMMAND.to_owned(),
        None => Frameworks::built_in()
            .named(name)
            .map_err(|error| at_word(&file, "framework", error))?
            .name
            .clone(),
    };
    for glob in settings.weights.keys().chain(settings.hints.keys()) {
        if let Err(error) = Glob::new(glob) {
            let error = error_at_word(
                &file,
                glob,
                format!("`{glob}` is no glob: {}", error.kind()),
            );
            return Err(error.help("write a test's name, or a pattern such as \"*test_edge*\""));
        }
    }
    let weights = settings.weights.iter();
    Ok(Some(Suite {
        weights: weights
            .map(|(glob, weight)| (glob.clone(), weight.0.unwrap_or(1.0)))
            .collect(),
        listed: settings.listed.clone(),
        hints: settings.hints.clone().into_iter().collect(),
        files: SuiteFiles {
            libraries: libraries(dir, &framework, settings)?,
            framework,
            folder: folder.unwrap_or(dir.join(SUITE_FOLDER)),
            disabled_tests: match settings.run_disabled {
                Some(true) => DisabledTests::Run,
                Some(false) | None => DisabledTests::Skipped,
            },
            command,
        },
        ..Suite::default()
    }))
}

fn at_word(file: &Path, word: &str, error: Error) -> Error {
    Error {
        message: error_at_word(file, word, &error.message).message,
        ..error
    }
}

fn command(file: &Path, framework: &str, settings: &SuiteSettings) -> Result<Option<SuiteCommand>> {
    let is_command = framework.eq_ignore_ascii_case(COMMAND);
    match (settings.run.clone(), settings.report.clone()) {
        (None, None) if !is_command => Ok(None),
        (Some(run), Some(report)) if is_command => {
            let is_inside = !report.starts_with('/') && report.split('/').all(|part| part != "..");
            if !is_inside || Glob::new(&report).is_err() {
                let error = error_at_word(
                    file,
                    "report",
                    format!("`{report}` is no path inside the working folder"),
                );
                return Err(error.help("write one such as \"report.xml\" or \"reports/*.xml\""));
            }
            Ok(Some(SuiteCommand { run, report }))
        }
        _ if is_command => Err(error_at_word(
            file,
            "framework",
            "the framework `command` needs `run` and `report`",
        )
        .help("give the shell line that runs the tests, and the JUnit XML file that it writes")),
        _ => Err(error_at_word(
            file,
            "framework",
            "`run` and `report` go only with the framework `command`",
        )
        .help("remove them, or set framework = \"command\"")),
    }
}

fn libraries(dir: &Path, framework: &str, settings: &SuiteSettings) -> Result<Vec<PathBuf>> {
    let file = dir.join(SETTINGS_FILE);
    let mut paths = Vec::new();
    for written in settings.libraries.iter().flat_map(|words| &words.0) {
        if WITHOUT_LIBRARIES.contains(&framework) {
            let error = error_at_word(
                &file,
                "libraries",
                format!("the framework `{framework}` takes no libraries"),
            );
            return Err(error.help("put the code that the tests need beside them, or in include/"));
        }
        let path = dir.join(written.replace('\\', "/"));
        if !path.exists() {
            let error = error_at_word(
                &file,
                written,
                format!("there is no library {}", path.display()),
            );
            return Err(
                error.help("give its path from the problem's folder; nothing is downloaded")
            );
        }
        paths.push(path);
    }
    Ok(paths)
}

/// One test for each of the suite's groups, which holds its place until the real ones are listed.
pub(super) fn stand_ins(suite: &Suite) -> Result<Vec<Test>> {
    let stand_in = |group: String| Test {
        name: format!("{group}/*"),
        kind: TestKind::Suite,
        sample: group == SAMPLE_GROUP,
        ..Test::default()
    };
    Ok(suite_groups(&suite.files)?
        .into_iter()
        .map(stand_in)
        .collect())
}
