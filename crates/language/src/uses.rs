//! Which of a student's sources use which, in any language.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use judge_model::submission::{SourceFile, folder, shared_folder, stem};

use crate::outline::FileOutline;
use crate::syntax::{defined_names, words};
use crate::{LanguageFamily, Languages};

/// No project has more files that define one name, and each is held against each that uses the name.
const MOST_DEFINERS: usize = 200;

/// A sign that one file uses another.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    /// An `import`, an `#include` or the like.
    Import,
    /// A string holds the other's name, as in `open("helper.py")`.
    Literal,
    /// A word is the other's name without its extension.
    Name,
    /// A word is a function, a variable or a class that the other defines.
    Definition,
    /// It is a header that the other includes and so may implement, or the other is its Rust package's library.
    Implied,
}

impl Link {
    pub const ANY: &[Self] = &[
        Self::Import,
        Self::Literal,
        Self::Name,
        Self::Definition,
        Self::Implied,
    ];
}

/// Which to take of several files that provide the same name and are equally likely, such as `v1.c` and `v2.c`.
#[derive(Clone, Copy)]
pub(crate) enum Versions {
    All,
    First,
    Last,
}

/// Something that a file uses, and the files that could provide it, by their indexes.
struct Need {
    link: Link,
    providers: Rc<[usize]>,
}

type Providers = HashMap<String, Rc<[usize]>>;

#[derive(Default)]
pub struct FileUses<'a> {
    outlines: Vec<FileOutline<'a>>,
    index_of_path: HashMap<&'a str, usize>,
    needs: Vec<OnceCell<Vec<Need>>>,
    by_stem: OnceCell<Providers>,
    by_definition: OnceCell<Providers>,
}

/// The files that have been reached so far, and those that may be.
struct Search {
    versions: Versions,
    reached: Vec<usize>,
    is_reached: Vec<bool>,
    is_available: Vec<bool>,
}

impl<'a> FileUses<'a> {
    pub fn among(
        languages: &'a Languages,
        files: impl IntoIterator<Item = &'a SourceFile>,
    ) -> Self {
        let mut uses = Self::default();
        for file in files {
            uses.index_of_path.insert(&file.path, uses.outlines.len());
            uses.outlines.push(FileOutline::new(languages, file));
            uses.needs.push(OnceCell::new());
        }
        uses
    }

    pub(crate) fn outlines(&self) -> &[FileOutline<'a>] {
        &self.outlines
    }

    pub(crate) fn outline(&self, file: &SourceFile) -> Option<&FileOutline<'a>> {
        Some(&self.outlines[self.index_of(file)?])
    }

    fn index_of(&self, file: &SourceFile) -> Option<usize> {
        self.index_of_path.get(file.path.as_str()).copied()
    }

    /// Whether there is any sign that `user` itself uses `file`.
    pub fn may_use(&self, user: &SourceFile, file: &SourceFile) -> bool {
        let (Some(user), Some(file)) = (self.index_of(user), self.index_of(file)) else {
            return false;
        };
        user != file
            && self
                .needs_of(user)
                .iter()
                .any(|need| need.providers.contains(&file))
    }

    pub(crate) fn used_directly_by(
        &self,
        user: &SourceFile,
        links: &[Link],
    ) -> impl Iterator<Item = &'a SourceFile> {
        let needs = self
            .index_of(user)
            .map_or(&[][..], |user| self.needs_of(user));
        needs
            .iter()
            .filter(|need| links.contains(&need.link))
            .flat_map(|need| need.providers.iter())
            .map(|&index| self.outlines[index].file)
    }

    pub fn imports(&self, user: &SourceFile, file: &SourceFile) -> bool {
        self.outline(user)
            .is_some_and(|outline| outline.imports.contains(&file.path))
    }

    /// Whether a string in `user` holds this file's name. The file may be of any kind.
    pub fn names(&self, user: &SourceFile, file: &SourceFile) -> bool {
        self.outline(user)
            .is_some_and(|outline| outline.named_files.contains(file.name()))
    }

    /// `file` and all that it uses by these links, directly or not.
    pub(crate) fn reach(&self, file: &'a SourceFile, links: &[Link]) -> Vec<&'a SourceFile> {
        let mut files = vec![file];
        let all = self.outlines.iter().map(|outline| outline.file);
        self.add_needed(&mut files, all, links);
        files
    }

    /// Adds those of the `available` files that `files` use by these links, directly or not.
    pub fn add_needed(
        &self,
        files: &mut Vec<&'a SourceFile>,
        available: impl IntoIterator<Item = &'a SourceFile>,
        links: &[Link],
    ) {
        self.add_needed_taking(Versions::All, files, available, links);
    }

    pub(crate) fn add_needed_taking(
        &self,
        versions: Versions,
        files: &mut Vec<&'a SourceFile>,
        available: impl IntoIterator<Item = &'a SourceFile>,
        links: &[Link],
    ) {
        let mut search = Search {
            versions,
            reached: Vec::new(),
            is_reached: vec![false; self.outlines.len()],
            is_available: vec![false; self.outlines.len()],
        };
        for index in available.into_iter().filter_map(|file| self.index_of(file)) {
            search.is_available[index] = true;
        }
        for index in files.iter().filter_map(|file| self.index_of(file)) {
            search.add(index);
        }
        let given = search.reached.len();
        self.follow(&mut search, links);
        files.extend(
            search.reached[given..]
                .iter()
                .map(|&index| self.outlines[index].file),
        );
    }

    /// A definition is looked for only when no other link is left, since those may bring it along.
    fn follow(&self, search: &mut Search, links: &[Link]) {
        let mut put_off = Vec::new();
        let mut done = 0;
        loop {
            while let Some(&user) = search.reached.get(done) {
                for need in self.needs_of(user) {
                    match need.link {
                        link if !links.contains(&link) => {}
                        Link::Definition if !search.has_met(need) => put_off.push((user, need)),
                        _ => self.meet(search, user, need),
                    }
                }
                done += 1;
            }
            let Some((user, need)) = put_off.pop() else {
                return;
            };
            self.meet(search, user, need);
        }
    }

    /// Adds the available providers that lie nearest to the user. A name that is already provided needs none.
    fn meet(&self, search: &mut Search, user: usize, need: &Need) {
        if search.has_met(need) {
            return;
        }
        let user = &self.outlines[user];
        let mut providers = need.providers.to_vec();
        providers.retain(|&index| {
            search.is_available[index] && self.outlines[index].family == user.family
        });
        let rank = |index: usize| {
            let provider = &self.outlines[index];
            let path = &provider.file.path;
            let shared = shared_folder([user.file.path.as_str(), path]).len();
            (shared, Reverse(folder(path).len()), !provider.has_main())
        };
        let best = providers.iter().map(|&index| rank(index)).max();
        providers.retain(|&index| Some(rank(index)) == best);
        let taken = match search.versions {
            Versions::All => &providers[..],
            Versions::First => &providers[..providers.len().min(1)],
            Versions::Last => &providers[providers.len().saturating_sub(1)..],
        };
        for &index in taken {
            search.add(index);
        }
    }

    fn needs_of(&self, user: usize) -> &[Need] {
        self.needs[user].get_or_init(|| {
            if self.outlines.len() == 1 {
                return Vec::new();
            }
            let mut needs = self.needs_by_path(user);
            needs.extend(self.needs_by_word(&self.outlines[user]));
            needs
        })
    }

    fn needs_by_path(&self, user_index: usize) -> Vec<Need> {
        let user = &self.outlines[user_index];
        let mut needs = Vec::new();
        for (index, other) in self.outlines.iter().enumerate() {
            let is_go_test = other.is_unit_test && other.family == LanguageFamily::Go;
            let link = if other.family != user.family || index == user_index || is_go_test {
                continue;
            } else if user.imports.contains(&other.file.path) {
                Link::Import
            } else if user.has_string_for(other.file) {
                Link::Literal
            } else if is_implied(user, other) {
                Link::Implied
            } else {
                continue;
            };
            let providers = [index].into();
            needs.push(Need { link, providers });
        }
        needs
    }

    fn needs_by_word(&self, user: &FileOutline<'_>) -> Vec<Need> {
        let own_names: HashSet<String> =
            defined_names(user.family, &user.code).into_iter().collect();
        let text = user.file.text();
        let mut seen = HashSet::new();
        let mut needs = Vec::new();
        for word in words(&text).filter(|word| seen.insert(*word)) {
            if let Some(providers) = self.by_stem().get(word) {
                let (link, providers) = (Link::Name, providers.clone());
                needs.push(Need { link, providers });
            }
        }
        seen.clear();
        for word in words(&user.code).filter(|word| seen.insert(*word)) {
            if let Some(providers) = self.by_definition().get(word)
                && !own_names.contains(word)
            {
                let (link, providers) = (Link::Definition, providers.clone());
                needs.push(Need { link, providers });
            }
        }
        needs
    }

    fn by_stem(&self) -> &Providers {
        self.by_stem.get_or_init(|| {
            self.index_by(|outline| {
                // A header is reached by `#include`. Here it would stand in for the source of the same name.
                if outline.language.is_none() || !is_plain_part(outline) {
                    return Vec::new();
                }
                vec![stem(&outline.file.path).to_owned()]
            })
        })
    }

    fn by_definition(&self) -> &Providers {
        self.by_definition
            .get_or_init(|| self.index_by(FileOutline::offered_names))
    }

    fn index_by(&self, names_of: impl Fn(&FileOutline<'a>) -> Vec<String>) -> Providers {
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, outline) in self.outlines.iter().enumerate() {
            for name in names_of(outline) {
                let providers = by_name.entry(name).or_default();
                if providers.last() != Some(&index) && providers.len() < MOST_DEFINERS {
                    providers.push(index);
                }
            }
        }
        let shared = by_name.into_iter().map(|(name, list)| (name, list.into()));
        shared.collect()
    }
}

fn is_implied(user: &FileOutline<'_>, other: &FileOutline<'_>) -> bool {
    let (user_path, path) = (&user.file.path, &other.file.path);
    match user.family {
        LanguageFamily::C => {
            user.language.is_none() && is_plain_part(other) && other.imports.contains(user_path)
        }
        LanguageFamily::Rust => {
            other.file.name() == "lib.rs" && user_path.starts_with(folder(path))
        }
        _ => false,
    }
}

/// Neither a program of its own nor a test, so a weak sign of use is enough to take it along.
fn is_plain_part(outline: &FileOutline<'_>) -> bool {
    !outline.has_main() && !outline.is_unit_test
}

impl Search {
    fn has_met(&self, need: &Need) -> bool {
        need.providers.iter().any(|&index| self.is_reached[index])
    }

    fn add(&mut self, index: usize) {
        if !self.is_reached[index] {
            self.is_reached[index] = true;
            self.reached.push(index);
        }
    }
}
