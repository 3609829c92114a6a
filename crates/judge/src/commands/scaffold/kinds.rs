//! The problems that `judge new --kind` writes, from `assets/starter/kinds.toml`.

use std::collections::BTreeMap;

use judge_model::error::{Error, Result};
use judge_model::text::list;
use serde::Deserialize;

use crate::cli::args::ProblemKind;

const TEMPLATES: &str = include_str!("../../../assets/starter/kinds.toml");
/// Each group of a suite, with the values for its tests.
const SUITE_GROUPS: [(&str, [&str; 5]); 2] = [
    ("sample", ["basic", "Basic", "small", "2, 3", "5"]),
    ("hidden", ["edges", "Edges", "negative", "-7, 1", "-6"]),
];
const SUITE_PLACEHOLDERS: [&str; 5] = ["{group}", "{Group}", "{test}", "{arguments}", "{sum}"];

/// Each file's text, by its path.
pub type TemplateFiles = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Templates {
    kinds: BTreeMap<ProblemKind, TemplateFiles>,
    languages: BTreeMap<String, BTreeMap<ProblemKind, LanguageTemplate>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LanguageTemplate {
    /// The solution's name.
    file: String,
    solution: String,
    /// These replace the kind's.
    files: TemplateFiles,
    /// The keys under `[suite]`.
    suite: String,
    tests: TemplateFiles,
}

/// `language` is our name for it. The title needs no escaping, since it comes from an id.
pub fn files_of(kind: ProblemKind, language: &str, title: &str) -> Result<TemplateFiles> {
    let templates: Templates = toml::from_str(TEMPLATES).expect("a test writes every template");
    let Some(own) = templates
        .languages
        .get(language)
        .and_then(|kinds| kinds.get(&kind))
    else {
        return Err(no_template(kind, language, &templates));
    };
    let mut files = templates.kinds[&kind].clone();
    files.extend(own.files.clone());
    for text in files.values_mut() {
        *text = text
            .replace("{suite}", &own.suite)
            .replace("{language}", language)
            .replace("{title}", title);
    }
    files.insert(
        format!("solutions/accepted/{}", own.file),
        own.solution.clone(),
    );
    files.insert(
        format!("starter/{}", own.file),
        own.solution.replace("a + ", "a - "),
    );
    for (group, values) in SUITE_GROUPS {
        let fill = |text: &String| {
            let pairs = SUITE_PLACEHOLDERS.iter().zip(values);
            pairs.fold(text.clone(), |text, (placeholder, value)| {
                text.replace(placeholder, value)
            })
        };
        for (name, text) in &own.tests {
            files.insert(format!("suite/{group}/{}", fill(name)), fill(text));
        }
    }
    Ok(files)
}

fn no_template(kind: ProblemKind, language: &str, templates: &Templates) -> Error {
    let having = templates
        .languages
        .iter()
        .filter(|(_, kinds)| kinds.contains_key(&kind));
    let names = list(having.map(|(name, _)| name), templates.languages.len());
    let (name, advice) = match kind {
        ProblemKind::Io => (
            "io",
            "copy a problem in one of those, and replace its solution",
        ),
        ProblemKind::Cli => ("cli", "try --kind io"),
        ProblemKind::Suite => (
            "suite",
            "write a suite with framework = \"command\", or try --kind io",
        ),
    };
    Error::input(format!(
        "there is no template of the kind `{name}` for {language}"
    ))
    .help(format!(
        "there is one for {names}; for {language}, {advice}"
    ))
}
