//! Says of each of a submission's files whether it is built, lies ready for the program, or is left out, and why.

use std::collections::HashSet;

use judge_model::packaging::PackagingRepair;
use judge_model::repair::{LeftOutReason, Repair};
use judge_model::submission::{SourceFile, folder, folders_above};

use super::SourceChoices;
use super::rust_library::RustLibrary;
use crate::fallbacks::{Change, FileSet};
use crate::outline::FileOutline;
use crate::uses::Versions;
use crate::{Candidate, FileUses, Language, LanguageFamily, Link};

/// Both lists keep the order of the submission.
pub struct Selection<'a> {
    pub sources: Vec<&'a SourceFile>,
    /// Laid out as it is.
    pub data: Vec<&'a SourceFile>,
}

#[derive(PartialEq)]
enum Fate {
    Source,
    Data,
    SecondProgram,
    /// Another program, which was passed over for the one that is named after the problem.
    Rival,
    /// The usual build has it, and has failed.
    BrokeTheBuild,
    LeftOut(LeftOutReason),
}

struct Selector<'p, 'a> {
    candidate: &'a Candidate<'a>,
    uses: &'p FileUses<'a>,
}

impl<'a> Selection<'a> {
    /// Adds a repair for whatever is left out.
    pub fn new(
        candidate: &'a Candidate<'a>,
        uses: &FileUses<'a>,
        choices: SourceChoices<'_>,
        repairs: &mut Vec<Repair>,
    ) -> Self {
        let selector = Selector { candidate, uses };
        let usual = selector.sources_in(FileSet::Usual);
        let takes_last = choices.has(&Change::UseLastVersions) && selector.has_versions();
        let chosen = match choices.files {
            _ if takes_last => selector.sources_in(FileSet::LastVersions),
            FileSet::Usual => usual.clone(),
            set => selector.sources_in(set),
        };
        let module = nearest_above(&candidate.main, "go.mod", chosen.iter().copied());
        let top = module.map_or("", |module| folder(&module.path));
        let (usual, chosen_paths) = (path_set(&usual), path_set(&chosen));

        let mut fates = Vec::new();
        for file in candidate.work.all_files() {
            let path = file.path.as_str();
            let fate = if !path.starts_with(top) && !candidate.teachers.has(file) {
                Fate::LeftOut(LeftOutReason::OutsideModule)
            } else if chosen_paths.contains(path) {
                Fate::Source
            } else if usual.contains(path) {
                Fate::BrokeTheBuild
            } else {
                selector.fate_of_unbuilt(file, &chosen)
            };
            fates.push((file, fate));
        }
        repairs.extend(repairs_for(&fates, &candidate.main));
        Self {
            sources: files_with(&fates, &Fate::Source),
            data: files_with(&fates, &Fate::Data),
        }
    }
}

impl<'a> Selector<'_, 'a> {
    fn sources_in(&self, set: FileSet) -> Vec<&'a SourceFile> {
        let Candidate {
            main,
            work,
            teachers,
            ..
        } = self.candidate;
        let mut sources = vec![main];
        // The teacher's files are never dropped for being unused.
        let own = work.files.iter().filter(|file| self.is_other_source(file));
        let (mut always, students): (Vec<_>, Vec<_>) = own.partition(|file| {
            teachers.has(file)
                || teachers
                    .anchor
                    .as_ref()
                    .is_some_and(|anchor| anchor.path == file.path)
        });
        always.retain(|file| self.is_plain_part(file));
        sources.extend(always);

        if self.candidate.language.family == LanguageFamily::Rust {
            sources.extend(
                RustLibrary::used_by(self.candidate, self.uses).map(|library| library.file),
            );
        }

        let all = self.uses.outlines().iter().map(|outline| outline.file);
        let available = all.filter(|file| self.is_other_source(file));
        let links: &[Link] = match set {
            FileSet::Imported => &[Link::Import, Link::Literal],
            FileSet::Named => &[Link::Import, Link::Literal, Link::Name],
            FileSet::Related => Link::ANY,
            _ => &[Link::Import, Link::Literal, Link::Name, Link::Definition],
        };
        let versions = match set {
            FileSet::FirstVersions => Versions::First,
            FileSet::LastVersions => Versions::Last,
            _ => Versions::All,
        };
        self.uses
            .add_needed_taking(versions, &mut sources, available, links);

        let used = path_set(&sources);
        for file in students {
            let is_wanted = match set {
                FileSet::Every => true,
                FileSet::Usual => self.is_plain_part(file),
                // A header does nothing until it is included.
                _ => self.uses.outline(file).is_some_and(is_companion),
            };
            if is_wanted && !used.contains(file.path.as_str()) {
                sources.push(file);
            }
        }
        sources
    }

    fn has_versions(&self) -> bool {
        self.sources_in(FileSet::FirstVersions) != self.sources_in(FileSet::LastVersions)
    }

    fn is_other_source(&self, file: &SourceFile) -> bool {
        let language = self.candidate.language;
        // One notebook cannot import another.
        let is_notebook = language.is_notebook() && language.owns(&file.path);
        file.path != self.candidate.main.path && language.accepts(&file.path) && !is_notebook
    }

    /// Whether it goes into the usual build even if nothing seems to use it.
    fn is_plain_part(&self, file: &SourceFile) -> bool {
        let Some(outline) = self.uses.outline(file) else {
            return true;
        };
        if is_companion(outline) {
            return true;
        }
        if self.candidate.language.framework.is_some() {
            return self.candidate.teachers.has(file) || !outline.is_unit_test;
        }
        !(outline.is_unit_test || clashes_with_main(outline))
    }

    fn fate_of_unbuilt(&self, file: &SourceFile, sources: &[&SourceFile]) -> Fate {
        let Candidate { language, work, .. } = self.candidate;
        let Some(outline) = self.uses.outline(file).filter(|own| own.is_source) else {
            return Fate::Data;
        };
        if self.candidate.teachers.has(file) {
            return Fate::Data;
        }
        if work.entry.is_rival(&file.path) && !outline.is_unit_test {
            return Fate::Rival;
        }
        if !language.accepts(&file.path) {
            let is_named = sources.iter().any(|source| self.uses.names(source, file));
            return if is_named || outline.language.is_some_and(Language::is_secondary) {
                Fate::Data
            } else {
                Fate::LeftOut(LeftOutReason::OtherLanguage)
            };
        }
        // A script can load a file in ways that we do not see, and is not harmed by one that it leaves alone.
        if language.runs_any_file() && !work.entry.is_rival(&file.path) {
            return Fate::Data;
        }
        if outline.is_unit_test {
            return Fate::LeftOut(LeftOutReason::UnitTest);
        }
        if outline.has_main() {
            return Fate::SecondProgram;
        }
        Fate::LeftOut(LeftOutReason::NotUsed)
    }
}

/// Whether it has a second `main`, in a language whose build takes every file at once.
fn clashes_with_main(outline: &FileOutline<'_>) -> bool {
    outline.has_main() && outline.family != LanguageFamily::Rust
}

fn is_companion(outline: &FileOutline<'_>) -> bool {
    outline.language.is_none()
}

fn path_set<'a>(files: &[&'a SourceFile]) -> HashSet<&'a str> {
    files.iter().map(|file| file.path.as_str()).collect()
}

fn files_with<'a>(fates: &[(&'a SourceFile, Fate)], wanted: &Fate) -> Vec<&'a SourceFile> {
    let matching = fates.iter().filter(|(_, fate)| fate == wanted);
    matching.map(|(file, _)| *file).collect()
}

fn repairs_for(fates: &[(&SourceFile, Fate)], main: &SourceFile) -> Vec<Repair> {
    let paths_with = |fate: Fate| super::paths_of(&files_with(fates, &fate));
    let mut repairs = vec![
        Repair::Packaging(PackagingRepair::LeftOutUnnamed {
            paths: paths_with(Fate::Rival),
        }),
        Repair::LeftOutUnusedFiles {
            paths: paths_with(Fate::BrokeTheBuild),
        },
    ];
    for path in paths_with(Fate::SecondProgram) {
        let main = main.name().to_owned();
        repairs.push(Repair::LeftOutSecondProgram { path, main });
    }
    for reason in [
        LeftOutReason::UnitTest,
        LeftOutReason::OtherLanguage,
        LeftOutReason::NotUsed,
        LeftOutReason::OutsideModule,
    ] {
        let paths = paths_with(Fate::LeftOut(reason));
        repairs.push(Repair::LeftOut { paths, reason });
    }
    repairs.retain(|repair| !repair.left_out().is_empty());
    repairs
}

/// Of these files, the nearest of this name in the folder of `main` or above it.
pub fn nearest_above<'a>(
    main: &SourceFile,
    name: &str,
    files: impl Iterator<Item = &'a SourceFile>,
) -> Option<&'a SourceFile> {
    let named: Vec<&SourceFile> = files.filter(|file| file.name() == name).collect();
    folders_above(&main.path)
        .find_map(|above| named.iter().find(|file| folder(&file.path) == above))
        .copied()
}
