//! Says which of several starts is the likeliest, and how the others stand to it.

use std::cmp::Reverse;
use std::collections::HashSet;

use judge_model::names::simplify_name;
use judge_model::submission::{SourceFile, folder, stem};

use super::Standing;
use crate::entry_points::parts_of_program;
use crate::syntax::{ClassOutline, MainClass};
use crate::{EntryPoints, FileUses, LanguageFamily, Link};

/// In lower case, and without extensions.
pub const USUAL_MAIN_NAMES: [&str; 5] = ["main", "program", "startup", "solution", "index"];
/// A large project may have a demonstration in every helper, and each costs a run of all the tests.
const MOST_SPARES: usize = 6;

/// A place at which a program could start.
#[derive(Clone)]
pub struct Start<'a> {
    pub file: &'a SourceFile,
    /// Set if the file has several classes with a `main`.
    pub class: Option<String>,
    pub standing: Standing,
}

pub struct Ranking<'u, 'a> {
    uses: &'u FileUses<'a>,
    likely_names: Vec<String>,
}

/// Whether a main file or class is usually called so, or the problem is.
pub fn is_good_name(name: &str, likely_names: &[String]) -> bool {
    let name = simplify_name(name);
    USUAL_MAIN_NAMES.contains(&name.as_str())
        || likely_names.iter().any(|own| simplify_name(own) == name)
}

impl<'u, 'a> Ranking<'u, 'a> {
    /// `likely_names` are those of the problem.
    pub fn new(uses: &'u FileUses<'a>, likely_names: &[String]) -> Self {
        let likely_names = likely_names.to_vec();
        Self { uses, likely_names }
    }

    /// The likeliest start comes first. `rivals` are never that.
    pub fn rank(&self, found: &EntryPoints<'a>, rivals: &[&'a SourceFile]) -> Vec<Start<'a>> {
        let likeliest = self.likeliest(found);
        let mut others = [&found.leads, rivals].concat();
        let mut spares = found.spares.clone();
        spares.sort_by_key(|spare| !self.is_well_named(spare));
        others.extend(spares.into_iter().take(MOST_SPARES));

        let Some(likeliest) = likeliest else {
            let mut starts = Vec::new();
            for file in others {
                let standing = if found.is_lead(file) {
                    Standing::Equal
                } else {
                    Standing::Rival
                };
                starts.extend(self.starts_in(file, standing));
            }
            return starts;
        };
        let mut starts = self.starts_in(likeliest, Standing::Likeliest);
        for file in others {
            if file.path != likeliest.path {
                starts.extend(self.starts_in(file, self.standing_beside(file, likeliest)));
            }
        }
        starts
    }

    /// A well-named file stands out from its drafts, but two well-named ones are a choice that is not ours to make.
    fn likeliest(&self, found: &EntryPoints<'a>) -> Option<&'a SourceFile> {
        let mut named = found.leads.clone();
        // A class is started by its name, whether or not another class uses it.
        named.extend(
            found
                .spares
                .iter()
                .filter(|spare| self.is_plain_class(spare)),
        );
        named.retain(|file| self.is_well_named(file));
        // Of `main.py` and `old/main.py`, the one at the top is the work.
        let outermost = named.iter().copied().find(|top| {
            named
                .iter()
                .all(|file| file.path.starts_with(folder(&top.path)))
        });
        if let Some(top) = outermost {
            named.retain(|file| folder(&file.path) == folder(&top.path));
        }
        if let [only] = named[..] {
            return Some(only);
        }
        if let [only] = found.leads[..] {
            return Some(only);
        }
        let mut unused = found.leads.clone();
        let used = self.used_paths();
        unused.retain(|lead| !used.contains(lead.path.as_str()));
        if let [only] = unused[..] {
            return Some(only);
        }
        // Files that import each other are one program, so any of them will do to begin with.
        let first = *found.leads.first()?;
        let parts = parts_of_program(first, self.uses);
        let is_one_program = found.leads.iter().all(|lead| parts.contains(lead));
        is_one_program.then_some(first)
    }

    fn is_plain_class(&self, file: &SourceFile) -> bool {
        self.uses.outline(file).is_some_and(|outline| {
            matches!(
                outline.family,
                LanguageFamily::Java | LanguageFamily::CSharp
            ) && !outline.is_unit_test
        })
    }

    fn is_well_named(&self, file: &SourceFile) -> bool {
        is_good_name(stem(&file.path), &self.likely_names)
    }

    /// The paths of the files that one which is no test imports, or runs by name.
    fn used_paths(&self) -> HashSet<&'a str> {
        let users = self
            .uses
            .outlines()
            .iter()
            .filter(|user| !user.is_unit_test);
        let used = users.flat_map(|user| {
            self.uses
                .used_directly_by(user.file, &[Link::Import, Link::Literal])
        });
        used.map(|file| file.path.as_str()).collect()
    }

    fn standing_beside(&self, file: &'a SourceFile, likeliest: &'a SourceFile) -> Standing {
        let reaches = |user: &'a SourceFile, used: &'a SourceFile| {
            let links = [Link::Import, Link::Literal, Link::Definition];
            self.uses.reach(user, &links).contains(&used)
        };
        let uses_likeliest = reaches(file, likeliest);
        let is_its_main_part =
            self.is_well_named(file) && !self.is_well_named(likeliest) && reaches(likeliest, file);
        if uses_likeliest || is_its_main_part {
            return Standing::SameProgram;
        }
        Standing::Rival
    }

    /// One start for each of the file's classes that has a `main`. The likeliest of them have the file's `standing`.
    pub fn starts_in(&self, file: &'a SourceFile, standing: Standing) -> Vec<Start<'a>> {
        let mut classes = self.main_classes(file);
        if classes.len() < 2 {
            let class = None;
            return vec![Start {
                file,
                class,
                standing,
            }];
        }
        let rank = |class: &MainClass| {
            let is_named = class.is_in_public_type || class.name == stem(&file.path);
            let has_good_name = is_good_name(&class.name, &self.likely_names);
            (class.is_static, is_named, has_good_name, !class.is_used)
        };
        classes.sort_by_key(|class| Reverse(rank(class)));
        let best = &classes[0];
        let is_tied = rank(&classes[1]) == rank(best);
        let standing_of = |class: &MainClass| match standing {
            Standing::Likeliest if is_tied && rank(class) == rank(best) => Standing::Equal,
            _ if rank(class) == rank(best) => standing,
            Standing::Likeliest if best.is_used && !class.is_used => Standing::SameProgram,
            _ => Standing::Rival,
        };
        let starts = classes.iter().map(|class| Start {
            file,
            class: Some(class.full_name.clone()),
            standing: standing_of(class),
        });
        starts.collect()
    }

    pub fn main_classes(&self, file: &SourceFile) -> Vec<MainClass> {
        match self.uses.outline(file) {
            Some(outline)
                if matches!(
                    outline.family,
                    LanguageFamily::Java | LanguageFamily::CSharp
                ) =>
            {
                ClassOutline::of(outline.family, &outline.code).mains
            }
            _ => Vec::new(),
        }
    }
}
