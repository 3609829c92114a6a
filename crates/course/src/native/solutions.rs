//! Reads `solutions/`, where the name of each folder is a label that says what its programs must earn.

use std::path::Path;

use super::SETTINGS_FILE;
use super::helpers::may_be_program;
use crate::files::{FolderEntry, error_at_word, has_extension, list_folder};
use crate::listing::Listing;
use judge_model::error::Result;
use judge_model::names::suggest;
use judge_model::package::{Expectation, ExpectedScore, Solution, SolutionTiming};
use judge_model::problem::Program;
use judge_model::settings::ProblemSettings;

use judge_model::verdict::Verdict;

/// In the order in which solutions are listed.
const LABELS: [&str; 8] = [
    "accepted",
    "partial",
    "wrong-answer",
    "time-limit",
    "memory-limit",
    "output-limit",
    "runtime-error",
    "rejected",
];

const HEADER_EXTENSIONS: [&str; 4] = ["h", "hpp", "hh", "hxx"];

/// What a header is that lies in a label's folder.
#[derive(Clone, Copy, PartialEq)]
enum Headers {
    AreIgnored,
    /// Under the teacher's code, it goes with the sources beside it. If there are none, it is a solution by itself.
    MayBeSolutions,
}

pub(super) fn read(
    dir: &Path,
    settings: &ProblemSettings,
    warnings: &mut Vec<String>,
) -> Result<Vec<Solution>> {
    let top = dir.join("solutions");
    if !top.exists() {
        return Ok(Vec::new());
    }
    let has_teachers_code = settings.suite.framework.is_some() || dir.join("include").is_dir();
    let headers = if has_teachers_code {
        Headers::MayBeSolutions
    } else {
        Headers::AreIgnored
    };
    let mut solutions = Vec::new();
    for entry in list_folder(&top)? {
        let label = entry.name.to_lowercase().replace('_', "-");
        if let Some(expectation) = expectation_of(&label)
            && entry.path.is_dir()
        {
            solutions.extend(solutions_in(&entry, &expectation, headers)?);
        } else if may_be_program(&entry.name) {
            warnings.push(format!(
                "solutions/{} is not checked, since it is no label: {}",
                entry.name,
                suggest(&label, LABELS)
            ));
        }
    }
    solutions.sort_by_key(position_of_label);
    apply_stated_scores(dir, settings, &mut solutions)?;
    Ok(solutions)
}

/// The solution that gives answers: the one that the settings name, or else the first accepted one.
pub(super) fn reference(
    listing: &Listing,
    settings: &ProblemSettings,
    solutions: &[Solution],
) -> Option<Program> {
    if let Some(pattern) = &settings.reference {
        let path = pattern.replace("{id}", &listing.id);
        return Some(Program::at(listing.dir.join(path)));
    }
    let first_accepted = solutions
        .iter()
        .find(|solution| solution.expectation.is_accepted())?;
    Some(first_accepted.program.clone())
}

fn expectation_of(label: &str) -> Option<Expectation> {
    let failures: &[Verdict] = match label {
        "accepted" => return Some(Expectation::accepted()),
        "partial" => return Some(Expectation::partial(ExpectedScore::Part)),
        "wrong-answer" => &[Verdict::WrongAnswer, Verdict::Partial],
        "time-limit" => &[Verdict::TimeLimit],
        "memory-limit" => &[Verdict::MemoryLimit],
        "output-limit" => &[Verdict::OutputLimit],
        "runtime-error" => &[Verdict::RuntimeError],
        // Every verdict but the first, which is `Accepted`.
        "rejected" => &Expectation::ANY_RUN[1..],
        _ => return None,
    };
    Some(Expectation::failing_with(label, failures))
}

fn solutions_in(
    folder: &FolderEntry,
    expectation: &Expectation,
    headers: Headers,
) -> Result<Vec<Solution>> {
    let entries = list_folder(&folder.path)?;
    let is_header = |entry: &&FolderEntry| {
        headers == Headers::MayBeSolutions && has_extension(&entry.name, &HEADER_EXTENSIONS)
    };
    let (own_headers, mut programs): (Vec<_>, Vec<_>) = entries.iter().partition(is_header);
    programs.retain(|entry| may_be_program(&entry.name));
    if programs.is_empty() {
        programs.clone_from(&own_headers);
    }
    let mut solutions = Vec::new();
    for entry in programs {
        let mut program = Program::at(entry.path.clone());
        if !is_header(&entry) {
            program
                .beside
                .extend(own_headers.iter().map(|header| header.path.clone()));
        }
        solutions.push(Solution {
            timing: SolutionTiming::ByLabel,
            name: format!("{}/{}", folder.name, entry.name),
            program,
            expectation: expectation.clone(),
        });
    }
    Ok(solutions)
}

fn position_of_label(solution: &Solution) -> Option<usize> {
    let label = &solution.expectation.label;
    LABELS.iter().position(|known| known == label)
}

/// Applies the `[solutions]` table of `problem.toml`. Each name in it must be a solution's.
fn apply_stated_scores(
    dir: &Path,
    settings: &ProblemSettings,
    solutions: &mut [Solution],
) -> Result<()> {
    for (name, stated) in &settings.solutions {
        let Some(solution) = solutions.iter_mut().find(|one| one.name == *name) else {
            let message = format!("there is no solutions/{name}");
            let known_names = solutions.iter().map(|one| one.name.as_str());
            let error = error_at_word(&dir.join(SETTINGS_FILE), name, message);
            return Err(error.help(suggest(name, known_names)));
        };
        if let Some(score) = stated.score {
            solution.expectation.score = ExpectedScore::Between(score, score);
        }
    }
    Ok(())
}
