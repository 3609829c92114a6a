//! Reads `submissions/`: the author's solutions, and the rules that `submissions.yaml` gives for them.

use std::mem;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use super::expectations::{self, verdicts_named};
use super::icpc_package::IcpcPackage;
use super::yaml_settings::YamlSettings;
use super::{list_folder, our_language};
use crate::files::{FolderEntry, read_text};
use crate::package::optional_program;
use judge_model::error::Result;
use judge_model::package::{Expectation, ExpectedScore, Solution, SolutionTiming};

/// In these folders, a comment in a solution does not change what it must earn.
const STANDARD_FOLDERS: [&str; 4] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
];

/// A section of `submissions.yaml`.
struct SubmissionRule {
    /// As it was written, such as `accepted` or `wrong_answer/*.py`.
    pattern: String,
    matcher: GlobMatcher,
    settings: YamlSettings,
}

/// Reads the solutions. The accepted ones come first.
pub(super) fn read(package: &IcpcPackage<'_>, warnings: &mut Vec<String>) -> Result<Vec<Solution>> {
    let top = package.dir.join("submissions");
    let rules = read_rules(package.dir, &top)?;
    let mut solutions = Vec::new();
    for folder in list_folder(&top)? {
        for entry in list_folder(&folder.path)? {
            if let Some(solution) = read_solution(package, &folder.name, &entry, &rules, warnings)?
            {
                solutions.push(solution);
            }
        }
    }
    solutions.sort_by_key(|solution| !solution.expectation.is_accepted());
    Ok(solutions)
}

/// Reads the sections of `submissions.yaml`. One whose pattern is not valid applies to nothing, and is left out.
fn read_rules(root: &Path, submissions: &Path) -> Result<Vec<SubmissionRule>> {
    let file = YamlSettings::read(root, submissions.join("submissions.yaml"))?;
    let mut rules = Vec::new();
    for (pattern, settings) in file.sections() {
        let glob = GlobBuilder::new(pattern.trim_end_matches('/'))
            .literal_separator(true)
            .build();
        if let Ok(glob) = glob {
            rules.push(SubmissionRule {
                pattern,
                matcher: glob.compile_matcher(),
                settings,
            });
        }
    }
    Ok(rules)
}

/// Reads a solution, and applies the rules that match it. Returns `None` with a warning if the solution cannot be
/// used, or if no folder name, comment or rule says what it must earn.
fn read_solution(
    package: &IcpcPackage<'_>,
    folder: &str,
    entry: &FolderEntry,
    all_rules: &[SubmissionRule],
    warnings: &mut Vec<String>,
) -> Result<Option<Solution>> {
    let Some(program) = optional_program(package.dir, &entry.path, warnings) else {
        return Ok(None);
    };
    let name = format!("{folder}/{}", entry.name);
    let mut rules: Vec<&SubmissionRule> = all_rules
        .iter()
        .filter(|rule| rule.matcher.is_match(&name) || rule.matcher.is_match(folder))
        .collect();
    // The folder's own rule sets the defaults, to which the others add.
    rules.sort_by_key(|rule| rule.pattern != folder);
    let expectation = match own_expectation(package, folder, &entry.path) {
        Some(expectation) => expectation,
        None if rules.is_empty() => {
            warnings.push(format!(
                "submissions/{name} is not checked, since its folder is no label"
            ));
            return Ok(None);
        }
        None => any_result(folder),
    };
    let mut solution = Solution {
        name,
        program,
        expectation,
        timing: SolutionTiming::ByLabel,
    };
    for rule in rules {
        rule.apply(&mut solution, folder, warnings)?;
    }
    Ok(Some(solution))
}

/// What a solution must earn before any rule applies.
fn own_expectation(package: &IcpcPackage<'_>, folder: &str, path: &Path) -> Option<Expectation> {
    if !STANDARD_FOLDERS.contains(&folder)
        && let Ok(source) = read_text(path)
        && let Some(expectation) = expectations::by_comment(&source, folder)
    {
        return Some(expectation);
    }
    expectations::by_folder(folder, package.version)
}

fn any_result(label: &str) -> Expectation {
    Expectation {
        label: label.to_owned(),
        permitted: Expectation::ANY_RUN.to_vec(),
        required: Vec::new(),
        also_required: Vec::new(),
        score: ExpectedScore::Any,
    }
}

impl SubmissionRule {
    /// Gives the solution the verdicts, score, language and entry point that this rule states. It lies in `folder`.
    fn apply(
        &self,
        solution: &mut Solution,
        folder: &str,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        self.apply_verdicts(&mut solution.expectation, folder);
        if let Some(words) = self.settings.words("score") {
            let Some(score) = parse_score(&words) else {
                return Err(self.settings.bad_value("score", "a number or two"));
            };
            solution.expectation.score = score;
        }
        if let Some(language) = self.settings.text("language") {
            solution.program.language = Some(our_language(&language));
        }
        if let Some(entry) = self.settings.text("entrypoint") {
            solution.program.entry = Some(entry);
        }
        match self.settings.text("use_for_time_limit").as_deref() {
            Some("false") => solution.timing = SolutionTiming::Ignored,
            Some("lower") => solution.timing = SolutionTiming::Counts,
            _ => {}
        }
        if self.has_unchecked_keys() {
            warnings.push(format!(
                "what submissions.yaml says of messages and single groups is not checked for {}",
                solution.name
            ));
        }
        Ok(())
    }

    fn apply_verdicts(&self, expectation: &mut Expectation, folder: &str) {
        if let Some(names) = self.settings.words("permitted") {
            let permitted = verdicts_named(names);
            // A rule for a bare folder replaces that folder's defaults. Any other rule narrows them.
            if self.pattern == folder {
                expectation.permitted = permitted;
            } else {
                expectation.permitted.retain(|one| permitted.contains(one));
            }
        }
        if let Some(names) = self.settings.words("required") {
            let earlier = mem::replace(&mut expectation.required, verdicts_named(names));
            if self.pattern != folder {
                expectation.also_required.push(earlier);
            }
        }
    }

    fn has_unchecked_keys(&self) -> bool {
        for (key, _) in self.settings.sections() {
            if key == "message" || key.starts_with("sample") || key.starts_with("secret") {
                return true;
            }
        }
        false
    }
}

/// An exact score, or the lowest and the highest.
fn parse_score(words: &[String]) -> Option<ExpectedScore> {
    let (low, high) = match words {
        [exact] => (exact, exact),
        [low, high] => (low, high),
        _ => return None,
    };
    Some(ExpectedScore::Between(
        low.parse().ok()?,
        high.parse().ok()?,
    ))
}
