//! One way to build and run one program.

use std::collections::BTreeMap;
use std::rc::Rc;

use judge_model::digest::Digest;
use judge_model::repair::Repair;
use judge_model::submission::{SourceFile, Submission};

use crate::fallbacks::{Change, FileSet};
use crate::overlay::TeachersCode;
use crate::sources::SourceChoices;
use crate::{BuildSources, Candidate, FileUses, Language, Standing, ToolchainRecipe};

const FLAGS_WORD: &str = "{flags}";
const HEADERS_LAST_WORD: &str = "-idirafter{headers}";
const HEADERS_FIRST_WORD: &str = "-I{headers}";
const IMPLICIT_USINGS_WORD: &str = "./.usings.cs";

#[derive(Clone)]
pub struct BuildPlan<'a> {
    pub language: &'a Language,
    pub sources: BuildSources,
    /// The flag that takes the place of the usual standard's.
    standard: Option<String>,
    changes: Vec<&'a Change>,
}

impl<'a> BuildPlan<'a> {
    /// For a program of our own, whose language is known.
    pub fn of_one_file(language: &'a Language, file: SourceFile) -> Self {
        let work = Submission {
            files: vec![file.clone()],
            ..Submission::default()
        };
        let candidate = Candidate {
            language,
            standing: Standing::Likeliest,
            work: Rc::new(work),
            main: file,
            class: None,
            teachers: TeachersCode::default(),
            encoding: None,
        };
        let uses = FileUses::default();
        Self::new(&candidate, &uses, FileSet::Usual, None, Vec::new())
    }

    /// Without a `standard`, it is the one that the project's own settings name, or else the usual one.
    pub(crate) fn new<'f>(
        candidate: &'f Candidate<'a>,
        uses: &FileUses<'f>,
        files: FileSet,
        standard: Option<&str>,
        changes: Vec<&'a Change>,
    ) -> Self {
        let choices = SourceChoices {
            files,
            changes: &changes,
        };
        let mut sources = BuildSources::new(candidate, uses, choices);
        let standard = match (standard, sources.own_standard.as_deref()) {
            (Some(flag), own) if Some(flag) != own => {
                let flag = flag.to_owned();
                sources
                    .repairs
                    .push(Repair::UsedOtherStandard { flag: flag.clone() });
                Some(flag)
            }
            (_, own) => own.map(String::from),
        };
        sources
            .repairs
            .extend(changes.iter().filter_map(|change| repair_of(change)));
        Self {
            language: candidate.language,
            sources,
            standard,
            changes,
        }
    }

    /// The commands that build it, in order, with their placeholders still to fill.
    pub fn compile_commands(&self, recipe: &ToolchainRecipe) -> Vec<Vec<String>> {
        let mut commands = Vec::new();
        if !self.sources.parts.is_empty() {
            commands.push(&recipe.compile_parts.0);
        }
        commands.push(&recipe.compile.0);
        commands.retain(|command| !command.is_empty());
        let changed = commands
            .into_iter()
            .map(|command| self.change_command(command));
        changed.collect()
    }

    fn change_command(&self, command: &[String]) -> Vec<String> {
        let usual_standard = self
            .language
            .standards
            .as_ref()
            .map(|all| all.usual.as_str());
        let mut changed = Vec::new();
        for word in command {
            match word.as_str() {
                // Ours go first, so that the teacher's have the last word.
                FLAGS_WORD => changed.extend(self.added_flags().chain([word]).cloned()),
                HEADERS_LAST_WORD if self.sources.own_headers_come_first => {
                    changed.push(HEADERS_FIRST_WORD.to_owned());
                }
                IMPLICIT_USINGS_WORD if self.changes.contains(&&Change::DropImplicitUsings) => {}
                usual if Some(usual) == usual_standard => {
                    changed.push(self.standard.as_ref().unwrap_or(word).clone());
                }
                _ => changed.push(word.clone()),
            }
        }
        changed
    }

    fn added_flags(&self) -> impl Iterator<Item = &String> {
        self.changes.iter().flat_map(|change| match change {
            Change::AddFlags(flags) => &flags.0[..],
            _ => &[],
        })
    }

    /// Variables that are set for the program on top of its toolchain's.
    pub fn run_variables(&self) -> Option<&'a BTreeMap<String, String>> {
        self.changes.iter().find_map(|change| match change {
            Change::UseCultures(variables) => Some(variables),
            _ => None,
        })
    }

    /// The same for two plans that would give the same results.
    pub(crate) fn identity(&self) -> Digest {
        let run = (self.run_variables(), self.sources.working_folder());
        Digest::of(&(self.build_identity(), run))
    }

    /// The same for two plans that would build alike.
    pub(crate) fn build_identity(&self) -> Digest {
        let toolchains = self.language.toolchains.iter();
        let commands: Vec<_> = toolchains
            .map(|recipe| self.compile_commands(recipe))
            .collect();
        Digest::of(&(self.sources.digest(), self.sources.size, commands))
    }
}

/// Changes to the sources are listed where they are made.
fn repair_of(change: &Change) -> Option<Repair> {
    match change {
        Change::AddFlags(flags) => Some(Repair::AddedFlags {
            flags: flags.0.clone(),
        }),
        Change::DropImplicitUsings => Some(Repair::DroppedImplicitUsings),
        Change::UseCultures(_) => Some(Repair::UsedCultures),
        _ => None,
    }
}
