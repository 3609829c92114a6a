//! Recognises the sites that put the owner into each file's or folder's name.

use super::level::FolderLevel;
use super::{
    ClassLayout, LayoutKind, StudentEntry, blackboard, brightspace, canvas, moodle,
    ownerless_warning,
};
use crate::class::download::Download;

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

/// Reads the level as the download of the first site whose form fits at least half of the names.
pub fn read(level: &FolderLevel<'_>, download: &mut Download) -> Option<ClassLayout> {
    let heads = level.heads();
    if heads.is_empty() {
        return None;
    }
    for site in &SITES {
        let mut ownerless = Vec::new();
        for &head in &heads {
            if (site.parse)(head).is_none() {
                ownerless.push(head);
            }
        }
        if ownerless.len() * 2 <= heads.len() {
            return Some(ClassLayout {
                kind: site.kind,
                entries: read_entries(site, level, download),
                warnings: Vec::from_iter(ownerless_warning(&ownerless)),
                ownerless: ownerless.into_iter().map(str::to_owned).collect(),
            });
        }
    }
    None
}

fn read_entries(
    site: &SiteNaming,
    level: &FolderLevel<'_>,
    download: &mut Download,
) -> Vec<StudentEntry> {
    let mut entries = Vec::new();
    for entry in &level.entries {
        if let Some(from_head) = (site.parse)(entry.head) {
            entries.push(entry.complete(from_head));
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
