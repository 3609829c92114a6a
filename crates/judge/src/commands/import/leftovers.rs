//! Lists the files of a package that the imported problem makes no use of.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::commands::export::programs::{name_of, program_paths};
use crate::commands::export::statement::Statement;
use judge_model::names::is_junk;
use judge_model::package::ProblemPackage;
use judge_model::text::list;

const MOST_LISTED: usize = 20;
/// What these say is in the new `problem.toml`.
const SETTINGS_FILES: [&str; 7] = [
    "problem.toml",
    "problem.yaml",
    "problem.xml",
    "domjudge-problem.ini",
    "testdata.yaml",
    "test_group.yaml",
    "submissions.yaml",
];

pub fn note(package: &ProblemPackage, statement: &Statement) -> Option<String> {
    let tests = package
        .problem
        .tests
        .iter()
        .flat_map(|test| [&test.input].into_iter().chain(&test.answer));
    let included = package.problem.included.iter().map(|(_, folder)| folder);
    let beside_statement = package
        .statement
        .as_deref()
        .and_then(Path::parent)
        .unwrap_or(&package.dir);
    let used: HashSet<PathBuf> = (tests.chain(included).chain(&package.statement).cloned())
        .chain(
            statement
                .files
                .iter()
                .map(|(name, _)| beside_statement.join(name)),
        )
        .chain(program_paths(package))
        .collect();
    let partly_used: HashSet<&Path> = used
        .iter()
        .flat_map(|path| path.ancestors().skip(1))
        .collect();

    let mut left_out = Vec::new();
    let mut walk = WalkDir::new(&package.dir)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    while let Some(Ok(entry)) = walk.next() {
        let (path, name, is_folder) = (
            entry.path(),
            name_of(entry.path()),
            entry.file_type().is_dir(),
        );
        if partly_used.contains(path) {
            continue;
        } else if is_folder {
            walk.skip_current_dir();
        }
        if !used.contains(path) && !is_junk(&name) && !SETTINGS_FILES.contains(&name.as_str()) {
            let below = path.strip_prefix(&package.dir).unwrap_or(path);
            left_out.push(format!(
                "{}{}",
                below.display(),
                if is_folder { "/" } else { "" }
            ));
        }
    }
    (!left_out.is_empty())
        .then(|| format!("these were not copied: {}", list(left_out, MOST_LISTED)))
}
