//! Reads `data/`: the tests, and the tree of groups that scores them.

use std::path::{Path, PathBuf};

use super::yaml::Settings;
use super::{Package, entries, flags};
use crate::package::{contain, unsupported};
use judge_model::error::{Error, Result};
use judge_model::problem::Test;
use judge_model::score::{Combine, Group, Member, Passes};
use judge_model::submission::{extension, stem};

const LEGACY_FILE: &str = "testdata.yaml";
const GROUP_FILE: &str = "test_group.yaml";
/// Real packages give each validator its own arguments under these keys, and so cannot be validated by us.
const VALIDATOR_KEYS: [&str; 2] = ["input_validator_args", "input_validator_flags"];

pub struct Data {
    pub tests: Vec<Test>,
    pub blank: Test,
    pub scoring: Group,
    /// Whether one list of arguments suits every input validator.
    pub validates: bool,
}

struct Reader<'a> {
    package: &'a Package<'a>,
    uses_default_validator: bool,
    /// Groups are scored by the rules of `testdata.yaml`.
    scores_legacy: bool,
    tests: Vec<Test>,
    validates: bool,
}

/// `points` is what a pass-fail problem is worth.
pub fn read(
    package: &Package<'_>,
    uses_default_validator: bool,
    points: f64,
    warnings: &mut Vec<String>,
) -> Result<Data> {
    let data = package.dir.join("data");
    let scores_legacy = package.is_legacy
        || ["", "secret"]
            .iter()
            .any(|folder| data.join(folder).join(LEGACY_FILE).exists());
    let mut reader = Reader {
        package,
        uses_default_validator,
        scores_legacy,
        tests: Vec::new(),
        validates: true,
    };
    let mut folders = Vec::new();
    for (name, path) in entries(&data)?
        .into_iter()
        .filter(|(_, path)| path.is_dir() || path.is_symlink())
    {
        if ["sample", "secret"].contains(&name.as_str()) {
            contain(package.dir, &path)?;
            folders.push((name, path));
        } else if ![
            "invalid_input",
            "invalid_inputs",
            "invalid_answer",
            "invalid_output",
            "valid_output",
            "bad",
        ]
        .contains(&name.as_str())
        {
            warnings.push(format!(
                "data/{name} is neither sample nor secret, and is not judged"
            ));
        }
    }
    let top = reader.settings(&data, None)?;
    let mut scoring = reader.group("", folders, &top)?;
    if !package.is("scoring") {
        (scoring.max, scoring.combine) = (points, Combine::All);
    }
    if !reader.validates {
        warnings.push(
            "the input validators are not run, since each has arguments of its own".to_owned(),
        );
    }
    Ok(Data {
        blank: reader.rules(&top)?,
        tests: reader.tests,
        scoring,
        validates: reader.validates,
    })
}

impl Reader<'_> {
    fn settings(&self, folder: &Path, parent: Option<&Settings>) -> Result<Settings> {
        let name = if folder.join(GROUP_FILE).exists() {
            GROUP_FILE
        } else {
            LEGACY_FILE
        };
        let own = Settings::read(self.package.dir, folder.join(name))?;
        Ok(match parent {
            Some(parent) => own.inheriting(parent),
            None => own,
        })
    }

    /// How a test with these settings is run and checked.
    fn rules(&mut self, settings: &Settings) -> Result<Test> {
        let own = settings
            .words("output_validator_args")
            .or(settings.words("output_validator_flags"));
        let general = self.package.settings.words("validator_flags");
        let file = if own.is_some() {
            &settings.file
        } else {
            &self.package.settings.file
        };
        let flags = [general.unwrap_or_default(), own.unwrap_or_default()].concat();
        self.validates &= VALIDATOR_KEYS.iter().all(|key| {
            settings
                .get(key)
                .is_none_or(|value| value.as_hash().is_none())
        });
        let mut test = Test {
            validator_args: VALIDATOR_KEYS
                .iter()
                .find_map(|key| settings.words(key))
                .unwrap_or_default(),
            args: settings.words("args").unwrap_or_default(),
            ..Test::default()
        };
        match self.uses_default_validator {
            true => test.comparison = flags::comparison(&flags, self.package.is_legacy, file)?,
            false => test.checker_args = flags,
        }
        Ok(test)
    }

    fn test(&mut self, name: String, input: PathBuf, group: &Settings) -> Result<Member> {
        let (answer, files) = (input.with_extension("ans"), input.with_extension("files"));
        if !answer.exists() && !self.package.is("interactive") {
            return Err(Error::in_file(&input, "this input has no answer")
                .help("add its .ans file, or remove the input"));
        }
        let rules = self.rules(
            &Settings::read(self.package.dir, input.with_extension("yaml"))?.inheriting(group),
        )?;
        let (answer, files) = (
            answer.exists().then_some(answer),
            files.is_dir().then_some(files),
        );
        self.tests.push(Test {
            sample: name.starts_with("sample/"),
            name,
            input,
            answer,
            files,
            ..rules
        });
        Ok(Member::Test {
            index: self.tests.len() - 1,
            points: 0.0,
        })
    }

    fn group(
        &mut self,
        name: &str,
        mut found: Vec<(String, PathBuf)>,
        settings: &Settings,
    ) -> Result<Group> {
        let mut group = Group {
            name: name.to_owned(),
            ..Group::default()
        };
        let below = |own: &str| {
            if name.is_empty() {
                own.to_owned()
            } else {
                format!("{name}/{own}")
            }
        };
        found.sort_by_cached_key(|(own, path)| {
            if path.is_dir() {
                own.clone()
            } else {
                stem(own).to_owned()
            }
        });
        for (own, path) in found {
            match extension(&own).as_str() {
                "files" => {}
                _ if path.is_dir() => {
                    let inner = self.settings(&path, Some(settings))?;
                    let mut child = self.group(&below(&own), entries(&path)?, &inner)?;
                    // Under the newer rules, a folder without a file of its own only keeps tests tidy.
                    if !self.scores_legacy && !name.is_empty() && !inner.exists {
                        group.members.append(&mut child.members);
                    } else if !child.members.is_empty() {
                        group.members.push(Member::Group(child));
                    }
                }
                "in" => group
                    .members
                    .push(self.test(below(stem(&own)), path, settings)?),
                "ans"
                    if !path.with_extension("in").exists()
                        && !path.with_extension("interaction").exists() =>
                {
                    return Err(Error::in_file(&path, "this answer has no input")
                        .help("add its .in file, or remove the answer"));
                }
                _ => {}
            }
        }
        if self.scores_legacy {
            self.score_by_legacy_rules(&mut group, settings)?;
        } else if self.package.is("scoring") && (settings.exists || name.matches('/').count() == 0)
        {
            self.score_by_newer_rules(&mut group)?;
        }
        Ok(group)
    }

    fn score_by_legacy_rules(&self, group: &mut Group, settings: &Settings) -> Result<()> {
        if settings
            .text("grading")
            .is_some_and(|grading| grading != "default")
        {
            return Err(unsupported(
                &settings.file,
                "a custom grader (grading: custom)",
            ));
        } else if settings
            .number("reject_score")
            .map_or(true, |score| score.is_some_and(|score| score != 0.0))
        {
            return Err(unsupported(&settings.file, "a reject_score other than 0"));
        }
        group.stop_at_failure = settings
            .text("on_reject")
            .is_none_or(|rule| rule != "continue");
        let flags = settings.words("grader_flags").unwrap_or_default();
        for flag in &flags {
            match flag.as_str() {
                "sum" => group.combine = Combine::Sum,
                "avg" => group.combine = Combine::Mean,
                "min" => group.combine = Combine::Min,
                "max" => group.combine = Combine::Max,
                "always_accept" => group.passes = Passes::Always,
                "worst_error" | "no_errors" | "first_error" => group.passes = Passes::IfAllDo,
                "accept_if_any_accepted" | "ignore_sample" => {}
                other => {
                    return Err(unsupported(
                        &settings.file,
                        format!("the grader flag `{other}`"),
                    ));
                }
            }
        }
        if group.passes == Passes::IfAllDo
            && flags.iter().any(|flag| flag == "accept_if_any_accepted")
        {
            group.passes = Passes::IfAnyDoes;
        }
        let is_scored = self.package.is("scoring");
        let accept_score = if is_scored {
            settings.number("accept_score")?.unwrap_or(1.0)
        } else {
            0.0
        };
        let mut maxima = Vec::new();
        for member in &mut group.members {
            match member {
                Member::Group(sample)
                    if sample.name == "sample"
                        && flags.iter().any(|flag| flag == "ignore_sample") =>
                {
                    sample.is_ignored = true
                }
                Member::Group(inner) => maxima.push(inner.max),
                Member::Test { points, .. } => {
                    *points = accept_score;
                    maxima.push(accept_score);
                }
            }
        }
        // Where a validator gives the scores, only the range says how high they go.
        let ceiling = settings
            .words("range")
            .and_then(|range| range.get(1)?.parse::<f64>().ok())
            .filter(|high| high.is_finite());
        group.max = ceiling
            .filter(|_| is_scored && self.package.is("score"))
            .unwrap_or(group.combine.of(&maxima));
        Ok(())
    }

    /// These keys are not inherited, so the group's own file is read.
    fn score_by_newer_rules(&self, group: &mut Group) -> Result<()> {
        let own = Settings::read(
            self.package.dir,
            self.package
                .dir
                .join("data")
                .join(&group.name)
                .join(GROUP_FILE),
        )?;
        let inner_max = |member: &Member| {
            if let Member::Group(inner) = member {
                inner.max
            } else {
                0.0
            }
        };
        if group.name.is_empty() || group.name.starts_with("sample") {
            group.max = group.members.iter().map(inner_max).sum();
            return Ok(());
        }
        let is_secret = group.name == "secret";
        let unbounded = || unsupported(&own.file, "a group without a max_score (unbounded)");
        group.max = own
            .number("max_score")
            .map_err(|_| unbounded())?
            .or(is_secret.then_some(100.0))
            .ok_or_else(unbounded)?;
        group.requires = own.words("require_pass").unwrap_or_default();
        group.combine = match own
            .text("score_aggregation")
            .as_deref()
            .unwrap_or(if is_secret { "sum" } else { "pass-fail" })
        {
            "sum" => Combine::Sum,
            "min" => Combine::Min,
            "pass-fail" => Combine::All,
            other => {
                return Err(unsupported(
                    &own.file,
                    format!("the score_aggregation `{other}`"),
                ));
            }
        };
        let count = group
            .members
            .iter()
            .filter(|member| matches!(member, Member::Test { .. }))
            .count();
        let left = (group.max - group.members.iter().map(inner_max).sum::<f64>()).max(0.0);
        let each = if group.combine == Combine::Sum {
            left / count.max(1) as f64
        } else {
            group.max
        };
        for member in &mut group.members {
            if let Member::Test { points, .. } = member {
                *points = each;
            }
        }
        Ok(())
    }
}
