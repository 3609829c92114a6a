//! Writes a problem's checks, and the files that its style command needs.

use judge_model::checks::{Check, CheckRule};
use judge_model::error::Result;
use toml_edit::value;

use super::problem_toml::{ProblemTomlWriter, list, number};
use crate::package_writing::FileTree;

pub fn add_check(
    tree: &mut FileTree,
    settings: &mut ProblemTomlWriter,
    check: &Check,
) -> Result<()> {
    let table = settings.table("checks", check.rule.name());
    table["points"] = number(check.points);
    table["required"] = value(check.is_required);
    match &check.rule {
        CheckRule::Memory | CheckRule::Warnings => {}
        CheckRule::Banned { names } => table["names"] = list(names),
        CheckRule::Style(command) => {
            let names: Vec<String> = command.files.iter().map(|(name, _)| name.clone()).collect();
            table["run"] = value(&command.run);
            table["files"] = list(&names);
            for (name, path) in &command.files {
                tree.copy(name.trim_start_matches("./"), path, path)?;
            }
        }
    }
    Ok(())
}
