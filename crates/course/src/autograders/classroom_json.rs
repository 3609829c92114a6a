//! Reads GitHub Classroom's `autograding.json`.

use std::path::Path;

use judge_model::error::{Error, Result};
use judge_model::settings::amount;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::classroom::{ClassroomTest, Matching, Step};
use crate::files::read_text;

const DEFAULT_MINUTES: f64 = 1.0;

#[derive(Deserialize)]
struct AutogradingFile {
    tests: Vec<JsonTest>,
}

/// Classroom's editor writes `null` or `""` for whatever is left blank, and passes over keys that it does not know.
#[derive(Deserialize)]
struct JsonTest {
    name: Option<String>,
    setup: Option<String>,
    run: String,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    #[serde(default, deserialize_with = "amount_or_blank")]
    timeout: Option<f64>,
    #[serde(default, deserialize_with = "amount_or_blank")]
    points: Option<f64>,
}

pub fn read(file: &Path) -> Result<Vec<Step>> {
    let parsed: AutogradingFile = serde_json::from_str(&read_text(file)?).map_err(|error| {
        let words = error.to_string();
        let cause = words.split(" at line ").next().unwrap_or(&words);
        Error::at_line(file, error.line(), cause)
            .help("an autograding.json has a list of `tests`, each with a `run` line")
    })?;
    Ok(parsed.tests.into_iter().map(JsonTest::into_step).collect())
}

impl JsonTest {
    fn into_step(self) -> Step {
        let input = self.input.unwrap_or_default();
        let output = self.output.unwrap_or_default();
        let matching = match self.comparison.as_deref() {
            _ if input.is_empty() && output.is_empty() => Matching::ExitCodeAlone,
            Some("exact") => Matching::Exact(output),
            Some("regex") => Matching::Pattern(output),
            _ => Matching::Included(output),
        };
        Step::Test(ClassroomTest {
            name: self.name.unwrap_or_default(),
            setup: self.setup.unwrap_or_default(),
            run: self.run,
            input,
            matching,
            minutes: self
                .timeout
                .filter(|minutes| *minutes > 0.0)
                .unwrap_or(DEFAULT_MINUTES),
            points: self.points.unwrap_or(0.0),
        })
    }
}

fn amount_or_blank<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    let value = Value::deserialize(deserializer)?;
    if value.is_null() || value == "" {
        return Ok(None);
    }
    amount(value).map_err(serde::de::Error::custom)
}
