//! The `data` folder of an ICPC package: its tests, and each group's `testdata.yaml`.

use serde_json::json;

use super::FORMAT;
use crate::commands::export::flatten::{Flattened, SAMPLE};
use crate::commands::export::tree::Tree;
use crate::commands::export::{inexpressible, naming, shared};
use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;
use judge_model::problem::Test;

pub struct DataGroup<'a> {
    /// Under `data`.
    pub folder: String,
    pub points: f64,
    pub all_or_nothing: bool,
    /// Never empty. All are checked alike.
    pub tests: Vec<&'a Test>,
}

impl DataGroup<'_> {
    pub fn is_sample(&self) -> bool {
        self.folder == SAMPLE
    }

    pub fn test_points(&self) -> f64 {
        if self.all_or_nothing {
            self.points
        } else {
            self.points / self.tests.len() as f64
        }
    }
}

pub fn plan<'a>(
    package: &'a ProblemPackage,
    flat: &Flattened,
    is_scoring: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<DataGroup<'a>>> {
    let hidden = flat.hidden_names();
    if hidden.is_empty() {
        return Err(Error::in_file(
            &package.dir,
            "an ICPC package needs a test that is no sample",
        )
        .help("add one with `judge add-test`"));
    }
    let mut names = naming::icpc_groups(&hidden).into_iter();
    let mut groups = Vec::new();
    for (place, group) in flat.filled() {
        let folder = match place {
            0 => SAMPLE.to_owned(),
            _ if hidden.len() == 1 && !is_scoring => "secret".to_owned(),
            _ => format!("secret/{}", names.next().unwrap_or_default()),
        };
        // The format has no requirements, but a group that is all or nothing can repeat the tests that it requires.
        let mut places = vec![place];
        if is_scoring && group.all_or_nothing && place > 0 {
            while let Some(&more) = places
                .iter()
                .flat_map(|&one| &flat.groups[one].requires)
                .find(|one| !places.contains(one))
            {
                places.push(more);
            }
            places.sort_unstable();
        } else if is_scoring && !group.requires.is_empty() {
            notes.push(format!(
                "scores may differ: the group `{}` no longer requires others",
                group.name
            ));
        }
        let tests: Vec<&Test> = places
            .iter()
            .flat_map(|&one| &flat.groups[one].tests)
            .map(|&index| &package.problem.tests[index])
            .collect();
        if shared(tests.iter().map(|test| {
            (
                test.comparison,
                &test.checker_args,
                test.full_score
                    .filter(|_| package.problem.checkers_give_points()),
            )
        }))
        .is_none()
        {
            return Err(inexpressible(
                package,
                FORMAT,
                "tests of one group that are checked in different ways",
            ));
        }
        groups.push(DataGroup {
            folder,
            points: group.points,
            all_or_nothing: group.all_or_nothing,
            tests,
        });
    }
    Ok(groups)
}

/// With `names_groups`, the output validator is told each test's group.
pub fn add(
    tree: &mut Tree,
    package: &ProblemPackage,
    groups: &[DataGroup<'_>],
    is_scoring: bool,
    names_groups: bool,
) {
    const ANY_SCORES: &str =
        "on_reject: continue\ngrader_flags: first_error accept_if_any_accepted";
    for group in groups {
        let names = naming::icpc_tests(
            &group
                .tests
                .iter()
                .map(|test| test.name.as_str())
                .collect::<Vec<_>>(),
        );
        for (test, name) in group.tests.iter().zip(names) {
            let path = format!("data/{}/{name}", group.folder);
            tree.add_test_file(
                format!("{path}.in"),
                &test.input,
                package.problem.test_file_mode,
            );
            match &test.answer {
                Some(answer) => tree.add_test_file(
                    format!("{path}.ans"),
                    answer,
                    package.problem.test_file_mode,
                ),
                None => tree.add(format!("{path}.ans"), ""),
            }
        }
        let mut yaml = String::new();
        if is_scoring {
            let rule = if group.all_or_nothing {
                "on_reject: break\ngrader_flags: min first_error"
            } else {
                ANY_SCORES
            };
            yaml += &format!(
                "{rule}\naccept_score: {}\nrange: 0 {}\n",
                group.test_points(),
                group.points
            );
        }
        if names_groups {
            yaml += &format!("output_validator_flags: {}\n", group.folder);
        }
        if let Some(args) = shared(group.tests.iter().map(|test| &test.validator_args))
            .filter(|args| !args.is_empty())
        {
            yaml += &format!("input_validator_flags: {}\n", json!(args.join(" ")));
        }
        if !yaml.is_empty() {
            tree.add(format!("data/{}/testdata.yaml", group.folder), yaml);
        }
    }
    if is_scoring {
        let for_samples: f64 = groups
            .iter()
            .filter(|group| group.is_sample())
            .map(|group| group.points)
            .sum();
        let (max, ignored) = (
            package.problem.max_score(),
            if for_samples > 0.0 {
                ""
            } else {
                " ignore_sample"
            },
        );
        tree.add(
            "data/testdata.yaml",
            format!("{ANY_SCORES}{ignored}\nrange: 0 {max}\n"),
        );
        tree.add(
            "data/secret/testdata.yaml",
            format!("{ANY_SCORES}\nrange: 0 {}\n", max - for_samples),
        );
    }
}
