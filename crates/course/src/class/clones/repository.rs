//! Reads commits and their files from a `.git` folder. Its settings, hooks and attributes are never opened.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs;
use std::io;
use std::path::Path;

use gix_hash::{Kind as HashKind, ObjectId};
use gix_object::tree::EntryKind as GitEntryKind;
use gix_object::{FindExt, FindHeader};
use gix_ref::file::ReferenceExt;
use jiff::Timestamp;
use judge_model::packaging::{CloneFault, NameOrigin};
use judge_model::settings::ArchiveLimits;
use walkdir::WalkDir;

use super::place::GitFolder;
use crate::class::entry::{EntryKind, EntryName, ListedEntry};

/// All that is read in `.git`.
pub const HISTORY_FILES: [&str; 6] = [
    "HEAD",
    "packed-refs",
    "refs",
    "objects",
    "shallow",
    "reftable",
];
const MOST_COMMITS: usize = 100_000;
/// With what tools made. A few small objects can describe a tree without end.
const MOST_TREE_ENTRIES: usize = 200_000;
const LONGEST_PATH: usize = 4096;

pub struct Repository {
    objects: gix_odb::Handle,
    head: ObjectId,
    folder: GitFolder,
}

#[derive(Clone, PartialEq)]
pub struct Commit {
    pub id: ObjectId,
    /// The committer's, which an amend or a rebase renews.
    pub time: Timestamp,
    tree: ObjectId,
    parents: Vec<ObjectId>,
}

pub struct CommittedFile {
    pub entry: ListedEntry,
    id: ObjectId,
}

pub fn damaged(error: impl Display) -> CloneFault {
    let error = error.to_string();
    CloneFault::Damaged { error }
}

impl Repository {
    pub fn open(folder: GitFolder, limits: ArchiveLimits) -> Result<Self, CloneFault> {
        let path = folder.path();
        check_is_self_contained(path)?;
        if path.join("reftable").exists() {
            return Err(CloneFault::Reftable);
        }
        // Only the settings say which kind of hash the clone uses.
        let head = match read_head(path, HashKind::Sha1) {
            Ok(head) => head,
            Err(fault) => read_head(path, HashKind::Sha256).map_err(|_| fault)?,
        };
        let options = gix_odb::store::init::Options {
            alloc_limit_bytes: usize::try_from(limits.max_size.0).ok(),
            ..Default::default()
        };
        let objects = gix_odb::at_opts(path.join("objects"), head.kind(), None, options);
        Ok(Self {
            objects: objects.map_err(damaged)?,
            head,
            folder,
        })
    }

    pub fn head(&self) -> Result<Commit, CloneFault> {
        self.commit(self.head)
    }

    /// The commit whose id starts so.
    pub fn find_commit(&self, start: &str) -> Option<Commit> {
        let prefix = gix_hash::Prefix::from_hex(start).ok()?;
        let id = self.objects.lookup_prefix(prefix, None).ok()??.ok()?;
        self.commit(id).ok()
    }

    fn commit(&self, id: ObjectId) -> Result<Commit, CloneFault> {
        let mut buffer = Vec::new();
        let commit = self
            .objects
            .find_commit(&id, &mut buffer)
            .map_err(damaged)?;
        let seconds = commit.time().map_err(damaged)?.seconds;
        Ok(Commit {
            id,
            time: Timestamp::from_second(seconds).map_err(damaged)?,
            tree: commit.tree(),
            parents: commit.parents().collect(),
        })
    }

    fn parent(&self, id: ObjectId) -> Result<Commit, CloneFault> {
        match self.commit(id) {
            Err(_) if self.folder.path().join("shallow").exists() => Err(CloneFault::Shallow),
            outcome => outcome,
        }
    }

    /// The last commit by this moment. After a merge there may be two: that of the branch itself, and a later one that
    /// was merged into it.
    pub fn last_commits_by(
        &self,
        head: &Commit,
        moment: Timestamp,
    ) -> Result<Vec<Commit>, CloneFault> {
        let of_any_branch = self.last_commit_by(head, moment, usize::MAX)?;
        let of_own_branch = self.last_commit_by(head, moment, 1)?;
        Ok(of_any_branch.into_iter().chain(of_own_branch).collect())
    }

    /// It follows so many of each commit's parents. The first is on the commit's own branch.
    fn last_commit_by(
        &self,
        head: &Commit,
        moment: Timestamp,
        most_parents: usize,
    ) -> Result<Option<Commit>, CloneFault> {
        let mut in_time = Vec::new();
        let mut seen = HashSet::new();
        let mut waiting = vec![head.clone()];
        while let Some(commit) = waiting.pop() {
            if commit.time <= moment {
                in_time.push(commit);
                continue;
            }
            for &id in commit.parents.iter().take(most_parents) {
                if seen.insert(id) {
                    waiting.push(self.parent(id)?);
                }
            }
            if seen.len() > MOST_COMMITS {
                return Err(CloneFault::TooLarge);
            }
        }
        Ok(in_time.into_iter().max_by_key(|commit| commit.time))
    }

    /// Each path starts with `folder`.
    pub fn files_of(
        &self,
        commit: &Commit,
        folder: &str,
    ) -> Result<Vec<CommittedFile>, CloneFault> {
        let mut files = Vec::new();
        let mut buffer = Vec::new();
        let mut waiting = vec![(folder.as_bytes().to_vec(), commit.tree)];
        while let Some((folder, tree)) = waiting.pop() {
            for stored in self
                .objects
                .find_tree(&tree, &mut buffer)
                .map_err(damaged)?
                .entries
            {
                let path = [&folder[..], stored.filename].concat();
                if files.len() == MOST_TREE_ENTRIES || path.len() > LONGEST_PATH {
                    return Err(CloneFault::TooLarge);
                }
                let id = stored.oid.to_owned();
                files.push(self.listed(&path, stored.mode.kind(), id)?);
                if stored.mode.is_tree() {
                    waiting.push(([&path[..], b"/"].concat(), id));
                }
            }
        }
        // As a folder on disk is listed.
        files.sort_by(|one, other| Path::new(&one.entry.path).cmp(Path::new(&other.entry.path)));
        Ok(files)
    }

    fn listed(
        &self,
        path: &[u8],
        kind: GitEntryKind,
        id: ObjectId,
    ) -> Result<CommittedFile, CloneFault> {
        let (kind, size) = match kind {
            // A submodule is an empty folder, as after `git clone`.
            GitEntryKind::Tree | GitEntryKind::Commit => (EntryKind::Folder, 0),
            GitEntryKind::Link => (EntryKind::Link, 0),
            GitEntryKind::Blob | GitEntryKind::BlobExecutable => {
                let header = self.objects.try_header(&id).map_err(damaged)?;
                let header =
                    header.ok_or_else(|| damaged(format!("the object {id} is missing")))?;
                (EntryKind::File, header.size)
            }
        };
        let name = EntryName::decode(path, NameOrigin::Folder);
        let entry = ListedEntry::new(name, kind, size);
        Ok(CommittedFile { entry, id })
    }

    pub fn read(&self, file: &CommittedFile) -> io::Result<Vec<u8>> {
        let mut buffer = Vec::new();
        match self.objects.find_blob(&file.id, &mut buffer) {
            Ok(blob) => Ok(blob.data.to_vec()),
            Err(error) => Err(io::Error::other(error.to_string())),
        }
    }
}

fn read_head(git_folder: &Path, kind: HashKind) -> Result<ObjectId, CloneFault> {
    let references = gix_ref::file::Store::at(git_folder.to_owned(), kind);
    let mut head = references.find("HEAD").map_err(damaged)?;
    if let Some(branch) = head.target.try_name()
        && references.try_find(branch).map_err(damaged)?.is_none()
    {
        return Err(CloneFault::NoCommits);
    }
    let packed = references.open_packed_buffer().map_err(damaged)?;
    head.follow_to_object_packed(&references, packed.as_ref())
        .map_err(damaged)
}

/// A link, or a list of other clones to borrow objects from, could lead to a classmate's work. A pipe would never end.
fn check_is_self_contained(git_folder: &Path) -> Result<(), CloneFault> {
    if !git_folder.symlink_metadata().map_err(damaged)?.is_dir() {
        return Err(CloneFault::Borrowed);
    }
    for name in HISTORY_FILES {
        let walk = WalkDir::new(git_folder.join(name)).follow_root_links(false);
        for entry in walk.into_iter().flatten() {
            if entry.path_is_symlink()
                || !(entry.file_type().is_dir() || entry.file_type().is_file())
            {
                return Err(CloneFault::Borrowed);
            }
        }
    }
    let alternates = fs::metadata(git_folder.join("objects/info/alternates"));
    if alternates.is_ok_and(|list| list.len() > 0) {
        return Err(CloneFault::Borrowed);
    }
    Ok(())
}
