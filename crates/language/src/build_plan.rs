//! The ways to build one submission: first as it was handed in, then each fallback of `languages.toml`.

use std::slice;

use judge_model::fault::Fault;
use judge_model::judgement::CompileError;
use judge_model::repair::Repair;
use judge_model::submission::{SourceFile, Submission, add_needed, stem};
use serde::Deserialize;

use crate::pattern::Pattern;
use crate::{
    BuildSources, EntryPoint, IncludedFiles, Language, Languages, ToolchainRecipe, find_main_file,
};

/// One way to build a submission.
#[derive(Clone)]
pub struct BuildPlan<'a> {
    pub language: &'a Language,
    pub sources: BuildSources,
    flag_fallback: Option<&'a FlagFallback>,
}

/// Another try with one word of the compile command changed.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FlagFallback {
    /// It is tried only if this matches what the compiler said of the failed build.
    pub when: Pattern,
    replace: String,
    with: String,
}

/// Another try with other files.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(tag = "change", rename_all = "kebab-case")]
pub(crate) enum FileFallback {
    LeaveOutUnusedFiles,
}

/// The list of a submission's plans. Each set of files is tried as it is, and then with each flag fallback.
///
/// A plan is worked out only when it is asked for, since most submissions build with the first.
pub struct BuildPlans<'a> {
    languages: &'a Languages,
    submission: &'a Submission,
    included: &'a IncludedFiles,
    /// The latest plan with the built-in flags, which the flag fallbacks start from.
    current: Option<BuildPlan<'a>>,
    flag_fallbacks_left: slice::Iter<'a, FlagFallback>,
    file_fallbacks_left: slice::Iter<'a, FileFallback>,
}

/// A submission after a file fallback, and what was done to it.
struct ChangedFiles {
    submission: Submission,
    repair: Repair,
}

impl<'a> BuildPlan<'a> {
    /// For a program of our own, whose language is known.
    pub fn of_one_file(language: &'a Language, file: SourceFile) -> Self {
        let submission = Submission {
            files: vec![file],
            ..Submission::default()
        };
        let main = EntryPoint {
            language,
            file: &submission.files[0],
        };
        Self {
            language,
            sources: BuildSources::new(main, &submission),
            flag_fallback: None,
        }
    }

    /// The first plan of a submission that has no included files.
    pub fn as_handed_in(languages: &'a Languages, submission: &Submission) -> Result<Self, Fault> {
        let main = find_main_file(languages, submission)?;
        Ok(Self {
            language: main.language,
            sources: BuildSources::new(main, submission),
            flag_fallback: None,
        })
    }

    /// The recipe's compile command, after this plan's flag fallback and with its placeholders still to fill. It is
    /// empty if there is nothing to compile.
    pub fn compile_command(&self, recipe: &ToolchainRecipe) -> Vec<String> {
        let mut command = recipe.compile.0.clone();
        let Some(fallback) = self.flag_fallback else {
            return command;
        };
        for word in &mut command {
            if *word == fallback.replace {
                word.clone_from(&fallback.with);
            }
        }
        command
    }
}

impl<'a> BuildPlans<'a> {
    pub fn new(
        languages: &'a Languages,
        submission: &'a Submission,
        included: &'a IncludedFiles,
    ) -> Self {
        Self {
            languages,
            submission,
            included,
            current: None,
            flag_fallbacks_left: [].iter(),
            file_fallbacks_left: languages.file_fallbacks.iter(),
        }
    }

    /// Turns off the file fallbacks. The author of a problem's own program would rather hear of a file that breaks
    /// the build.
    pub fn keeping_every_file(self) -> Self {
        Self {
            file_fallbacks_left: [].iter(),
            ..self
        }
    }

    /// The submission as it was handed in.
    pub fn first(&mut self) -> Result<BuildPlan<'a>, Fault> {
        self.start_with(self.submission, None)
    }

    /// What to try now that the last plan has failed in this way, if anything is left.
    pub fn next_after(&mut self, failure: &CompileError) -> Option<Result<BuildPlan<'a>, Fault>> {
        if let Some(plan) = self.next_flag_fallback(failure) {
            return Some(Ok(plan));
        }
        let changed = self.next_file_fallback()?;
        Some(self.start_with(&changed.submission, Some(changed.repair)))
    }

    fn start_with(
        &mut self,
        submission: &Submission,
        repair: Option<Repair>,
    ) -> Result<BuildPlan<'a>, Fault> {
        let merged = self.included.lay_over(self.languages, submission)?;
        let mut plan = BuildPlan::as_handed_in(self.languages, &merged)?;
        if let Some(repair) = repair {
            plan.sources.repairs.insert(0, repair);
        }
        self.flag_fallbacks_left = plan.language.flag_fallbacks.iter();
        self.current = Some(plan.clone());
        Ok(plan)
    }

    fn next_flag_fallback(&mut self, failure: &CompileError) -> Option<BuildPlan<'a>> {
        let fallback = self
            .flag_fallbacks_left
            .find(|fallback| fallback.when.is_match(&failure.messages))?;
        Some(BuildPlan {
            flag_fallback: Some(fallback),
            ..self.current.clone()?
        })
    }

    /// Applies the next file fallback that changes anything.
    fn next_file_fallback(&mut self) -> Option<ChangedFiles> {
        for fallback in &mut self.file_fallbacks_left {
            let changed = match fallback {
                FileFallback::LeaveOutUnusedFiles => {
                    leave_out_unused_files(self.languages, self.submission)
                }
            };
            if changed.is_some() {
                return changed;
            }
        }
        None
    }
}

/// Keeps the main file, headers and data, and whatever those mention by name, directly or not.
fn leave_out_unused_files(languages: &Languages, submission: &Submission) -> Option<ChangedFiles> {
    let main = find_main_file(languages, submission).ok()?;
    let mut kept: Vec<&SourceFile> = submission
        .files
        .iter()
        .filter(|file| *file == main.file || languages.of_file(&file.path).is_none())
        .collect();
    add_needed(&mut kept, &submission.files, |user, file| {
        user.mentions(stem(&file.path))
    });
    let mut unused = Vec::new();
    for file in &submission.files {
        if !kept.contains(&file) && main.language.accepts(&file.path) {
            unused.push(file.path.clone());
        }
    }
    if unused.is_empty() {
        return None;
    }
    Some(ChangedFiles {
        submission: Submission {
            entry_names: vec![main.file.path.clone()],
            ..submission.with_files(kept.into_iter().cloned().collect())
        },
        repair: Repair::LeftOutUnusedFiles { paths: unused },
    })
}

#[cfg(test)]
mod tests {
    use judge_model::job::CourseLanguages;
    use judge_model::judgement::CompileFailure;
    use judge_model::settings::{LanguageSettings, Words};

    use super::*;

    const NEEDS_CPP17: &str = "no match for 'operator>>' (operand types are 'istream' and 'char*')";

    fn with_scratch_file() -> Submission {
        Submission {
            files: vec![
                SourceFile::new("main.cpp", &b"int main() {}"[..]),
                SourceFile::new("scratch.cpp", &b"not yet"[..]),
            ],
            ..Submission::default()
        }
    }

    /// Each plan's standard and number of files, if every build fails with these messages.
    fn outline(mut plans: BuildPlans<'_>, messages: &str) -> Vec<String> {
        let failure = CompileError {
            cause: CompileFailure::Rejected,
            messages: messages.to_owned(),
        };
        let mut outline = Vec::new();
        let mut next = Some(plans.first());
        while let Some(plan) = next {
            let plan = plan.unwrap();
            let command = plan.compile_command(&plan.language.toolchains[0]);
            let standard = command.iter().find(|word| word.starts_with("-std="));
            outline.push(format!(
                "{} {}",
                standard.unwrap(),
                plan.sources.files.len()
            ));
            next = plans.next_after(&failure);
        }
        outline
    }

    #[test]
    fn the_first_plan_is_the_work_as_handed_in_and_fallbacks_follow() {
        let (languages, submission) = (Languages::built_in(), with_scratch_file());
        let included = IncludedFiles::default();
        let plans = || BuildPlans::new(&languages, &submission, &included);
        assert_eq!(
            outline(plans(), NEEDS_CPP17),
            [
                "-std=gnu++2a 2",
                "-std=gnu++17 2",
                "-std=gnu++2a 1",
                "-std=gnu++17 1"
            ]
        );
        assert_eq!(
            outline(plans(), "expected `;`"),
            ["-std=gnu++2a 2", "-std=gnu++2a 1"]
        );
        assert_eq!(
            outline(plans().keeping_every_file(), NEEDS_CPP17),
            ["-std=gnu++2a 2", "-std=gnu++17 2"]
        );
    }

    #[test]
    fn the_teachers_own_compile_command_is_never_changed() {
        let command = ["g++", "-std=gnu++2a", "{sources}"].map(String::from);
        let cpp = LanguageSettings {
            compile: Some(Words(command.to_vec())),
            ..LanguageSettings::default()
        };
        let course = CourseLanguages {
            settings: [("cpp".to_owned(), cpp)].into(),
            ..CourseLanguages::default()
        };
        let (languages, submission) = (Languages::new(&course).unwrap(), with_scratch_file());
        let included = IncludedFiles::default();
        assert_eq!(
            outline(
                BuildPlans::new(&languages, &submission, &included),
                NEEDS_CPP17
            ),
            ["-std=gnu++2a 2", "-std=gnu++2a 1"]
        );
    }
}
