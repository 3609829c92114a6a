//! Writes a problem's suite: whole for teachers, and only its samples for students.

use judge_model::error::Result;
use judge_model::names::name_of;
use judge_model::package::ProblemPackage;
use judge_model::problem::Test;

use judge_model::suite::{DisabledTests, Suite};
use toml_edit::{ArrayOfTables, Item, Table, table, value};

use super::Recipients;
use super::problem_toml::{ProblemTomlWriter, list, number};
use crate::package_writing::{FileTree, sample_suite_files};

pub fn add_suite(
    tree: &mut FileTree,
    settings: &mut ProblemTomlWriter,
    package: &ProblemPackage,
    recipients: Recipients,
) -> Result<()> {
    let Some(suite) = &package.problem.suite else {
        return Ok(());
    };
    let mut keys = keys_for_running(suite);
    let mut libraries = Vec::new();
    for path in &suite.files.libraries {
        let name = format!("lib/{}", name_of(path));
        tree.copy(&name, path, path)?;
        libraries.push(name);
    }
    keys["libraries"] = list(&libraries);
    match recipients {
        Recipients::Teachers => {
            add_weights_and_hints(&mut keys, suite);
            if suite.files.folder.is_dir() {
                tree.copy("suite", &suite.files.folder, &package.dir)?;
            }
        }
        Recipients::Students => {
            keys["listed"] = listed_tests(&package.suite_tests);
            for file in sample_suite_files(suite)? {
                tree.add_source(format!("suite/sample/{}", file.path), &file);
            }
        }
    }
    settings.set("suite", keys);
    Ok(())
}

fn keys_for_running(suite: &Suite) -> Item {
    let mut keys = table();
    keys["framework"] = value(&suite.files.framework);
    keys["run-disabled"] = value(suite.files.disabled_tests == DisabledTests::Run);
    if let Some(command) = &suite.files.command {
        keys["run"] = value(&command.run);
        keys["report"] = value(&command.report);
    }
    keys
}

/// Students get neither, since a glob may spell out a hidden test's name.
fn add_weights_and_hints(keys: &mut Item, suite: &Suite) {
    for (glob, weight) in &suite.weights {
        keys["weights"].or_insert(table())[glob] = number(*weight);
    }
    for (glob, hint) in &suite.hints {
        keys["hints"].or_insert(table())[glob] = value(hint);
    }
}

fn listed_tests(tests: &[Test]) -> Item {
    let mut listed = ArrayOfTables::new();
    for test in tests {
        let Some(in_suite) = &test.suite_test else {
            continue;
        };
        let mut keys = Table::new();
        keys["name"] = value(&test.name);
        keys["id"] = value(&in_suite.id);
        keys["build"] = value(in_suite.build as i64);
        keys.extend(test.hint.as_ref().map(|hint| ("hint", value(hint))));
        listed.push(keys);
    }
    Item::ArrayOfTables(listed)
}
