//! Recognises the sites that put the owner into each file's or folder's name.

use std::collections::{BTreeMap, BTreeSet};

use judge_model::submission::stem;

use super::level::FolderLevel;
use super::{
    ClassLayout, FolderRole, LayoutKind, StudentEntry, blackboard, brightspace, canvas, moodle,
    ownerless_warning,
};
use crate::class::Roster;
use crate::class::download::Download;

/// What was read from each name that is in a site's form.
pub type ParsedNames<'a> = BTreeMap<&'a str, StudentEntry>;

/// How one site names what students hand in.
pub struct SiteNaming {
    kind: LayoutKind,
    /// Takes a name apart, if it is in this site's form.
    pub parse: fn(&str) -> Option<StudentEntry>,
}

/// Canvas comes last, since its names are the least distinctive.
pub const SITES: [SiteNaming; 4] = [
    SiteNaming {
        kind: LayoutKind::Moodle,
        parse: moodle::parse,
    },
    SiteNaming {
        kind: LayoutKind::Blackboard,
        parse: blackboard::parse,
    },
    SiteNaming {
        kind: LayoutKind::Brightspace,
        parse: brightspace::parse,
    },
    SiteNaming {
        kind: LayoutKind::Canvas,
        parse: canvas::parse,
    },
];

pub fn names_an_owner(name: &str) -> bool {
    SITES.iter().any(|site| (site.parse)(name).is_some())
}

/// Reads the level as the download of the first site that its names point to. `work` has those of its names that could
/// each be a student's own folder or file.
pub fn read(
    level: &FolderLevel<'_>,
    work: &BTreeSet<&str>,
    role: FolderRole,
    roster: Option<&Roster>,
    download: &mut Download,
) -> Option<ClassLayout> {
    for site in &SITES {
        let mut parsed = ParsedNames::new();
        let mut ownerless = Vec::new();
        for head in level.heads() {
            if let Some(entry) = (site.parse)(head) {
                parsed.insert(head, entry);
            } else {
                ownerless.push(head);
            }
        }
        let mut warnings = Vec::from_iter(ownerless_warning(&ownerless));
        if site.kind == LayoutKind::Canvas {
            warnings.extend(canvas::settle_numbered_names(&mut parsed, roster));
        }
        if !parsed.is_empty() && NameCount::new(&parsed, work, roster).points_to_site(role) {
            return Some(ClassLayout {
                kind: site.kind,
                entries: read_entries(site, &parsed, level, download),
                warnings,
                ownerless: ownerless.into_iter().map(str::to_owned).collect(),
            });
        }
    }
    None
}

/// Students are counted rather than files, so that no one student's names decide how the class is read.
#[derive(Default)]
struct NameCount {
    /// The students that the site's form of name gives.
    owners: usize,
    /// The names that speak for a folder or a file for each student instead.
    rivals: usize,
    /// How many of each the roster lists.
    listed_owners: usize,
    listed_rivals: usize,
}

impl NameCount {
    fn new(parsed: &ParsedNames<'_>, work: &BTreeSet<&str>, roster: Option<&Roster>) -> Self {
        let is_listed = |name: &str| roster.is_some_and(|roster| roster.lists(name));
        let mut names_by_id: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for entry in parsed.values() {
            let names = names_by_id.entry(&entry.id).or_default();
            names.insert(&entry.name);
        }
        let mut count = Self::default();
        for (id, names) in names_by_id {
            count.owners += 1;
            // A site has one name for each id. In `ada_2026_3_sum` and `bo_2026_3_sum`, the number is no id.
            count.rivals += names.len() - 1;
            if names.len() == 1 && (is_listed(id) || names.into_iter().any(is_listed)) {
                count.listed_owners += 1;
            }
        }
        for &name in work {
            if !parsed.contains_key(name) {
                count.rivals += 1;
                count.listed_rivals += usize::from(is_listed(name) || is_listed(stem(name)));
            }
        }
        count
    }

    fn points_to_site(&self, role: FolderRole) -> bool {
        if role == FolderRole::MayBeStudent {
            return self.listed_owners > self.rivals || (self.owners > 1 && self.rivals == 0);
        }
        if self.listed_rivals > self.listed_owners {
            return false;
        }
        let is_confirmed = self.owners > 1 || self.listed_owners == 1;
        self.rivals == 0 || (is_confirmed && self.owners >= self.rivals)
    }
}

fn read_entries(
    site: &SiteNaming,
    parsed: &ParsedNames<'_>,
    level: &FolderLevel<'_>,
    download: &mut Download,
) -> Vec<StudentEntry> {
    let mut entries = Vec::new();
    for entry in &level.entries {
        if let Some(from_head) = parsed.get(entry.head) {
            entries.push(entry.complete(from_head.clone()));
        }
    }
    // On these sites, a name by itself does not say everything.
    match site.kind {
        LayoutKind::Moodle => moodle::check_online_texts(&mut entries, download),
        LayoutKind::Blackboard => blackboard::read_receipts(&mut entries, download),
        LayoutKind::Brightspace => brightspace::keep_user_numbers(&mut entries),
        _ => {}
    }
    entries
}
