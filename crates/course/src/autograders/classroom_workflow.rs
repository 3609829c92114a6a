//! Reads a GitHub workflow whose steps use Classroom's graders.

use std::path::Path;

use judge_model::error::Result;
use yaml_rust2::Yaml;

use super::classroom::{ClassroomTest, Matching, Step};
use crate::files::{error_at_word, has_extension, read_text};
use crate::yaml_file;

const IO_GRADER: &str = "autograding-io-grader";
const COMMAND_GRADER: &str = "autograding-command-grader";
const PYTHON_GRADER: &str = "autograding-python-grader";
/// What these do, the judge does anyway.
const NEEDLESS_ACTIONS: [&str; 2] = ["checkout", "autograding-grading-reporter"];
const DEFAULT_MINUTES: f64 = 10.0;

/// One step of a job.
struct WorkflowStep<'a> {
    file: &'a Path,
    yaml: &'a Yaml,
}

pub fn has_graders(file: &Path) -> bool {
    let text = read_text(file).unwrap_or_default();
    let graders = [IO_GRADER, COMMAND_GRADER, PYTHON_GRADER];
    has_extension(file, &["yml", "yaml"]) && graders.iter().any(|grader| text.contains(grader))
}

pub fn read(file: &Path) -> Result<Vec<Step>> {
    let workflow = yaml_file::parse(file, &read_text(file)?)?;
    let mut steps = Vec::new();
    for job in workflow["jobs"]
        .as_hash()
        .into_iter()
        .flat_map(|jobs| jobs.values())
    {
        steps.push(Step::FreshFolder);
        for yaml in job["steps"].as_vec().into_iter().flatten() {
            WorkflowStep { file, yaml }.add_to(&mut steps)?;
        }
    }
    Ok(steps)
}

impl WorkflowStep<'_> {
    fn add_to(&self, steps: &mut Vec<Step>) -> Result<()> {
        let uses = text_of(&self.yaml["uses"]);
        let action = uses
            .split('@')
            .next()
            .and_then(|path| path.rsplit('/').next());
        match action.unwrap_or_default() {
            IO_GRADER => {
                let matching = self.matching(steps)?;
                steps.push(self.test(matching)?);
            }
            COMMAND_GRADER => steps.push(self.test(Matching::ExitCodeAlone)?),
            PYTHON_GRADER => steps.push(Step::Pytest {
                setup: self.input("setup-command"),
                points: self.points()?,
            }),
            "" => steps.push(Step::Command(self.own_command())),
            needless if NEEDLESS_ACTIONS.contains(&needless) => {}
            _ => steps.push(Step::Note(format!("the step that uses {uses} is left out"))),
        }
        Ok(())
    }

    fn test(&self, matching: Matching) -> Result<Step> {
        let mut name = self.input("test-name");
        if name.is_empty() {
            name = text_of(&self.yaml["name"]);
        }
        Ok(Step::Test(ClassroomTest {
            name,
            setup: self.input("setup-command"),
            run: self.input("command"),
            input: self.input("input"),
            matching,
            minutes: self
                .number("timeout")?
                .filter(|minutes| *minutes > 0.0)
                .unwrap_or(DEFAULT_MINUTES),
            points: self.points()?,
        }))
    }

    fn matching(&self, steps: &mut Vec<Step>) -> Result<Matching> {
        let expected = self.input("expected-output");
        let method = self.input("comparison-method");
        if expected.is_empty() || method == "included" {
            steps.push(Step::Note(format!(
                "Classroom fails everybody on the test `{}`, for an empty `expected-output` or the method `included`; \
                 here it is judged as it was meant",
                self.input("test-name")
            )));
        }
        match method.as_str() {
            "exact" => Ok(Matching::Exact(expected)),
            "contains" | "included" => Ok(Matching::Included(expected)),
            "regex" => Ok(Matching::Pattern(expected)),
            _ => {
                let word = if method.is_empty() {
                    IO_GRADER
                } else {
                    &method
                };
                let message = format!("`{method}` is no `comparison-method`");
                Err(error_at_word(self.file, word, message).help("write exact, contains or regex"))
            }
        }
    }

    fn own_command(&self) -> String {
        let command = text_of(&self.yaml["run"]);
        let folder = text_of(&self.yaml["working-directory"]);
        match shlex::try_quote(&folder) {
            Ok(quoted) if !folder.is_empty() => format!("cd {quoted} && {command}"),
            _ => command,
        }
    }

    /// The graders drop a fraction.
    fn points(&self) -> Result<f64> {
        Ok(self.number("max-score")?.unwrap_or(0.0).trunc())
    }

    fn number(&self, key: &str) -> Result<Option<f64>> {
        let text = self.input(key);
        match text.parse::<f64>() {
            Ok(number) if (0.0..=1e9).contains(&number) => Ok(Some(number)),
            _ if text.is_empty() => Ok(None),
            _ => Err(
                error_at_word(self.file, &text, format!("`{key}` is `{text}`"))
                    .help("write a number, 0 or more"),
            ),
        }
    }

    /// An action gets its inputs trimmed.
    fn input(&self, key: &str) -> String {
        text_of(&self.yaml["with"][key])
    }
}

fn text_of(value: &Yaml) -> String {
    match value {
        Yaml::String(text) => text.trim().to_owned(),
        Yaml::Integer(number) => number.to_string(),
        Yaml::Real(_) => value.as_f64().unwrap_or_default().to_string(),
        Yaml::Boolean(truth) => truth.to_string(),
        _ => String::new(),
    }
}
