//! `[checks.warnings]`: builds the work again with the compiler's warnings on. No suite takes part in that build, so
//! no warning can quote a hidden test.

use judge_language::{BuildPlans, Candidate, CandidateSearch, Language, LanguageFamily, Purpose};
use judge_model::checks::CheckFinding;
use judge_model::evidence::Excerpt;
use judge_model::fault::{BuildError, CheckObstacle, Fault};
use judge_model::job::LanguageAddition;
use judge_model::submission::{SourceFile, Submission, file_name};

use super::student_files::language_of;
use super::{CheckOutcome, TestedWork, not_made};
use crate::build::build_key;
use crate::judging::several_programs::MOST_JUDGED;
use crate::problem_files::read_included_files;
use crate::{BuiltProgram, LanguageSet};

const MOST_SHOWN: usize = 30;

/// What the builds of the work have said.
#[derive(Default)]
struct Warnings {
    lines: Vec<String>,
    /// The compiler's words, if a program built in no way.
    failure: Option<String>,
    is_fresh: bool,
}

pub async fn check(work: &TestedWork<'_>) -> Result<CheckOutcome, Fault> {
    let languages = &work.set.languages;
    let mut of_files = work.files.own.iter();
    let Some(language) = of_files.find_map(|file| language_of(file, work.judgement, languages))
    else {
        return Ok(CheckOutcome::default());
    };
    let mut flags = language.warning_flags.0.clone();
    let mut warnings = build_with(work, language, &flags).await?;
    if warnings.failure.is_some() && !language.library_flags.0.is_empty() {
        flags.extend_from_slice(&language.library_flags.0);
        warnings = build_with(work, language, &flags).await?;
    }
    let count = warnings.lines.len();
    // A compiler that stopped early may have had more to say.
    if count == 0
        && !language.warning_flags.0.is_empty()
        && let Some(messages) = warnings.failure
    {
        return Err(not_made("warnings", CheckObstacle::NotBuilt(messages)));
    }
    warnings.lines.truncate(MOST_SHOWN);
    Ok(CheckOutcome {
        finding: (count > 0).then_some(CheckFinding::Warnings { count }),
        output: Excerpt {
            lines: warnings.lines,
            cut: count > MOST_SHOWN,
        },
        is_fresh: warnings.is_fresh,
    })
}

async fn build_with(
    work: &TestedWork<'_>,
    language: &Language,
    flags: &[String],
) -> Result<Warnings, Fault> {
    let job = work.job_with([LanguageAddition {
        language: language.name.clone(),
        flags: flags.to_vec(),
        ..LanguageAddition::default()
    }]);
    let set = work.engine.builder.language_set(&job.languages)?;
    let mut rules = job.hand_in.clone();
    let mut submission = work.submission.clone();
    if language.family == LanguageFamily::C
        && work
            .files
            .own
            .iter()
            .all(|file| set.languages.of_file(&file.path).is_none())
    {
        add_source_for_headers(&mut submission, &work.files.own, language);
        rules.submit.clear();
    }
    let search = CandidateSearch {
        languages: &set.languages,
        rules: &rules,
        included: &read_included_files(&job.problem),
    };
    let mut candidates = match search.all_in(&submission) {
        Ok(candidates) => candidates,
        Err(BuildError::Judge(fault)) => return Err(fault),
        Err(BuildError::Source(error)) => {
            return Err(not_made(
                "warnings",
                CheckObstacle::NotBuilt(error.messages),
            ));
        }
    };
    let is_judged =
        |candidate: &Candidate<'_>| Some(candidate.unscored().path) == work.judgement.files.entry;
    if candidates.iter().any(is_judged) {
        candidates.retain(is_judged);
    }
    let mut warnings = Warnings::default();
    for candidate in candidates.iter().take(MOST_JUDGED) {
        warnings.add_program(work, &set, candidate).await?;
    }
    Ok(warnings)
}

/// A compiler reads a header only where a source includes it.
fn add_source_for_headers(
    submission: &mut Submission,
    headers: &[SourceFile],
    language: &Language,
) {
    let includes = headers
        .iter()
        .map(|header| format!("#include \"{}\"\n", header.path));
    let extension = language.extensions.first().map_or("c", String::as_str);
    let text: String = includes.collect();
    submission.files.push(SourceFile::new(
        format!("all_headers.{extension}"),
        text.into_bytes(),
    ));
}

impl Warnings {
    /// Takes the warnings of the first plan that builds, or else those of the work as it was handed in.
    async fn add_program(
        &mut self,
        work: &TestedWork<'_>,
        set: &LanguageSet,
        candidate: &Candidate<'_>,
    ) -> Result<(), Fault> {
        let builder = &work.engine.builder;
        let mut plans = BuildPlans::new(&set.languages, candidate, Purpose::Running)?;
        let mut next = Some(plans.first());
        let mut first_failure = None;
        while let Some(plan) = next {
            let toolchain = builder.toolchain_for(set, &plan).await?;
            self.is_fresh |= builder
                .builds
                .cached_warnings(build_key(&toolchain, &plan))
                .is_none();
            let program = builder.builds.build(&toolchain, plan).await?;
            let Some(error) = program.compile_error() else {
                self.add_lines(work, &program);
                builder.builds.discard(program);
                return Ok(());
            };
            next = plans.next_after(&error);
            first_failure.get_or_insert(program);
        }
        if let Some(program) = first_failure {
            self.add_lines(work, &program);
            self.failure = Some(program.compiler_messages());
        }
        Ok(())
    }

    fn add_lines(&mut self, work: &TestedWork<'_>, program: &BuiltProgram) {
        for line in &program.folder.report.warnings {
            let Some(path) = path_of_warning(line) else {
                continue;
            };
            let name = file_name(path);
            let is_built = !path.starts_with('/')
                && program.sources.files.iter().any(|file| file.name() == name);
            let is_students = is_built && !work.files.is_teachers(path);
            let line = program.sources.restore_file_name(line);
            if is_students && !self.lines.contains(&line) {
                self.lines.push(line);
            }
        }
    }
}

/// For a line such as `a.c:3:5: warning: ...`, `A.cs(3,5): warning ...` or `a.py:3: SyntaxWarning: ...`.
fn path_of_warning(line: &str) -> Option<&str> {
    let is_in_position = |letter: char| letter.is_ascii_digit() || ":,()-".contains(letter);
    for (end, _) in line.match_indices([':', '(']) {
        let (position, message) = line[end..].split_once(' ')?;
        let kind = message.split([':', ' ']).next()?.to_lowercase();
        if position.chars().all(is_in_position)
            && position.contains(char::is_numeric)
            && kind.ends_with("warning")
        {
            return Some(&line[..end]);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_is_told_from_the_lines_around_it() {
        for (line, path) in [
            (
                "src/a (1).c:3:5: warning: unused variable",
                Some("src/a (1).c"),
            ),
            ("A.cs(3,5): warning CS0168: never used", Some("A.cs")),
            ("a.py:3: SyntaxWarning: \"is\" with a literal", Some("a.py")),
            ("a.pas(3,5) Warning: not initialized", Some("a.pas")),
            ("a.c:3:5: note: this warning is new", None),
            ("warning: 2 warnings emitted", None),
            ("    3 | int warning;", None),
        ] {
            assert_eq!(path_of_warning(line), path, "{line}");
        }
    }
}
