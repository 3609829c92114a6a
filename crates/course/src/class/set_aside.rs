//! Holds the files that are not plainly sources until all the sources are read, and then picks those that a program
//! may need. A file's name alone never keeps it from a program that asks for it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::{self, Read, Seek, SeekFrom};

use judge_language::{FileUses, Languages, Link, Precedence, USUAL_MAIN_NAMES};
use judge_model::packaging::PackagingRepair;
use judge_model::settings::KeptFiles;
use judge_model::submission::{SourceFile, file_name, folder, parent_folder, stem};
use judge_model::units::Size;
use tempfile::SpooledTempFile;

use super::collector::meant_path;
use super::file_kinds::{
    JunkKind, is_plain_data, junk_in, junk_kind, may_be_data, may_serve_a_build,
};
use super::names_in_sources::NamesInSources;

/// In bytes. More waits in a temporary file.
const MOST_IN_MEMORY: usize = 4 << 20;
/// What tools fill counts against no cap of `[archives]`, so only this much of it is held.
pub const MOST_JUNK: Size = Size::mib(32);
pub const MOST_JUNK_FILES: usize = 5000;
/// Data that no source names is kept within these, the smallest first.
const MOST_UNNAMED: Size = Size::mib(16);
const MOST_UNNAMED_FILES: usize = 1000;
/// The files of secondary languages are read as possible sources only within these. A notebook holds its pictures.
const LARGEST_SECONDARY: Size = Size::mib(64);
const MOST_SECONDARY: Size = Size::mib(128);
const MOST_SECONDARY_FILES: usize = 1000;
/// A Python environment of any name has this in its `bin/`.
const ENVIRONMENT_SIGN: &str = "activate";

pub struct SetAside {
    store: SpooledTempFile,
    files: Vec<HeldFile>,
    /// Each with its last `/`, and none of junk.
    folders: BTreeSet<String>,
    junk_bytes: u64,
    junk_files: usize,
    /// The folders of junk that did not fit, and the names directly in each.
    incomplete: BTreeMap<String, HashSet<String>>,
}

struct HeldFile {
    path: String,
    start: u64,
    length: u64,
    junk: Option<Junk>,
}

struct Junk {
    kind: JunkKind,
    /// The path up to the end of the part that makes it junk.
    top: String,
}

/// What came of the files that were set aside.
#[derive(Default)]
pub struct Picked {
    /// They lie in a folder such as `bin/`, or are in a secondary language.
    pub sources: Vec<SourceFile>,
    pub beside: Vec<SourceFile>,
    /// Of all those, as they were handed in.
    pub paths: HashSet<String>,
    pub repairs: Vec<PackagingRepair>,
    /// The folders that a program may need, and that are too large to have been held whole.
    pub too_large: Vec<String>,
}

impl Picked {
    /// Accounts for the sources that were handed in as `sum.rb.txt`.
    fn note_renamed_sources(&mut self, held: &[HeldFile]) {
        for file in held {
            let new_path = meant_path(&file.path).to_owned();
            if self.paths.contains(&new_path) && self.paths.insert(file.path.clone()) {
                let path = file.path.clone();
                self.repairs
                    .push(PackagingRepair::Renamed { path, new_path });
            }
        }
    }
}

impl Junk {
    fn in_path(path: &str) -> Option<Self> {
        let part = junk_in(path)?;
        let parts_before = path.split_inclusive('/').take_while(|own| *own != part);
        Some(Self {
            kind: junk_kind(path, part),
            top: parts_before.chain([part]).collect(),
        })
    }

    /// Whether a program that uses a part of it gets all of it.
    fn is_needed_whole(&self) -> bool {
        matches!(self.kind, JunkKind::Packages | JunkKind::Hidden)
    }

    /// The name of what lies directly in the junk folder, on the way to this path.
    fn child<'a>(&self, path: &'a str) -> &'a str {
        path[self.top.len()..].split('/').next().unwrap_or_default()
    }
}

impl SetAside {
    pub fn new() -> Self {
        Self {
            store: tempfile::spooled_tempfile(MOST_IN_MEMORY),
            files: Vec::new(),
            folders: BTreeSet::new(),
            junk_bytes: 0,
            junk_files: 0,
            incomplete: BTreeMap::new(),
        }
    }

    /// Whether a file of this path and size is to be held. It is then counted.
    pub fn admits(&mut self, languages: &Languages, path: &str, size: u64) -> bool {
        let Some(junk) = Junk::in_path(path) else {
            return true;
        };
        let could_be_students = languages.is_source(path) || is_plain_data(path);
        if junk.kind == JunkKind::ToolsOwn
            || (junk.kind == JunkKind::Generated && !could_be_students)
        {
            return false;
        }
        if size > MOST_JUNK.0 - self.junk_bytes || self.junk_files >= MOST_JUNK_FILES {
            self.note_missing(path);
            return false;
        }
        self.junk_bytes += size;
        self.junk_files += 1;
        true
    }

    /// Notes a folder, which may be there even if nothing in it is kept. `path` ends in `/`.
    pub fn note_folder(&mut self, path: &str) {
        if !path.is_empty() && junk_in(path).is_none() {
            self.folders.insert(path.to_owned());
        }
    }

    /// Notes that a file or a folder which a program might need is not held.
    pub fn note_missing(&mut self, path: &str) {
        if let Some(junk) = Junk::in_path(path)
            && junk.is_needed_whole()
        {
            let child = junk.child(path).to_owned();
            self.incomplete.entry(junk.top).or_default().insert(child);
        }
    }

    /// No more than the declared `size` is read, since that is what was counted.
    pub fn hold(&mut self, path: &str, size: u64, reader: &mut dyn Read) -> io::Result<()> {
        let start = self.store.seek(SeekFrom::End(0))?;
        let length = io::copy(&mut reader.take(size), &mut self.store)?;
        self.files.push(HeldFile {
            path: path.to_owned(),
            start,
            length,
            junk: Junk::in_path(path),
        });
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.files.len()
    }

    /// Forgets all but the first `count` files.
    pub fn truncate(&mut self, count: usize) {
        self.files.truncate(count);
    }

    /// Files of secondary languages become sources if they lead, with `weakest_claim` or a better one.
    pub fn pick(
        mut self,
        languages: &Languages,
        sources: &[SourceFile],
        kept: KeptFiles,
        weakest_claim: Precedence,
    ) -> io::Result<Picked> {
        let mut picked = Picked::default();
        let mut held = std::mem::take(&mut self.files);
        self.folders
            .retain(|folder| !has_file_under(folder, sources));
        if held.is_empty() && self.incomplete.is_empty() && self.folders.is_empty() {
            return Ok(picked);
        }
        let buried = self.buried_sources(&held, |path| languages.is_source(path))?;
        let mut program_parts: Vec<&SourceFile> = sources.iter().collect();
        add_own_sources(languages, &mut program_parts, &buried);
        let secondary = self.secondary_files(&held, languages)?;
        let leading = languages.leading_among(program_parts.iter().copied().chain(&secondary));
        let buried_secondary = self.buried_sources(&held, |path| leading.makes_source_of(path))?;
        if leading.precedence.is_some_and(|own| own <= weakest_claim) {
            let promoted = secondary
                .iter()
                .filter(|file| leading.makes_source_of(&file.path));
            program_parts.extend(promoted);
            add_own_sources(languages, &mut program_parts, &buried_secondary);
        }
        if program_parts.is_empty() && kept == KeptFiles::Data {
            return Ok(picked);
        }
        let mut needed = HashSet::new();
        for &file in &program_parts[sources.len()..] {
            match Junk::in_path(&file.path) {
                Some(junk) if junk.is_needed_whole() => needed.extend([junk.top]),
                _ => picked.sources.push(file.clone()),
            }
        }
        picked
            .paths
            .extend(picked.sources.iter().map(|file| file.path.clone()));
        picked.note_renamed_sources(&held);
        held.retain(|file| !picked.paths.contains(&file.path));

        let names = NamesInSources::new(&program_parts);
        needed.extend(self.folders_named(&held, &names));
        picked.too_large = self
            .incomplete
            .keys()
            .filter(|top| needed.contains(*top))
            .cloned()
            .collect();
        let held_paths: HashSet<String> = held.iter().map(|file| file.path.clone()).collect();
        self.pick_data(held, &names, &needed, kept, &mut picked)?;
        // Each may yet be the work on another problem. They come last, so they take no room from real data.
        for file in secondary
            .iter()
            .filter(|file| held_paths.contains(&file.path))
        {
            if picked.paths.insert(file.path.clone()) {
                picked.beside.push(file.clone());
            }
        }
        for folder in self.folders {
            if names.quotes_folder(&folder) && !has_file_under(&folder, &picked.beside) {
                picked.beside.push(SourceFile::new(folder, []));
            }
        }
        Ok(picked)
    }

    /// Under the paths that were meant. There are none if they pass the caps, since part of a project is no use.
    fn secondary_files(
        &mut self,
        held: &[HeldFile],
        languages: &Languages,
    ) -> io::Result<Vec<SourceFile>> {
        let mut wanted: Vec<&HeldFile> = held.iter().collect();
        wanted.retain(|file| {
            let is_secondary = languages.is_secondary(meant_path(&file.path));
            is_secondary && file.junk.is_none() && file.length <= LARGEST_SECONDARY.0
        });
        let bytes: u64 = wanted.iter().map(|file| file.length).sum();
        if bytes > MOST_SECONDARY.0 || wanted.len() > MOST_SECONDARY_FILES {
            return Ok(Vec::new());
        }
        let mut files = Vec::new();
        for file in wanted {
            files.push(SourceFile::new(
                meant_path(&file.path),
                self.load(file)?.bytes,
            ));
        }
        Ok(files)
    }

    /// The sources that were held, but for those of Node's packages and of Python's environments.
    fn buried_sources(
        &mut self,
        held: &[HeldFile],
        is_source: impl Fn(&str) -> bool,
    ) -> io::Result<Vec<SourceFile>> {
        let signs = held
            .iter()
            .filter(|file| stem(&file.path) == ENVIRONMENT_SIGN);
        let environments: HashSet<&str> = signs.map(|file| folder(&file.path)).collect();
        let is_searched = |junk: &Junk| {
            !junk.top.ends_with("node_modules/") && !environments.contains(junk.top.as_str())
        };
        held.iter()
            .filter(|file| file.junk.as_ref().is_some_and(is_searched) && is_source(&file.path))
            .map(|file| self.load(file))
            .collect()
    }

    /// The folders of packages, and the hidden files and folders, that the sources ask for. Each is needed whole.
    fn folders_named(&self, held: &[HeldFile], names: &NamesInSources) -> HashSet<String> {
        let mut children: Vec<(&str, &str)> = Vec::new();
        for file in held {
            if let Some(junk) = &file.junk
                && junk.is_needed_whole()
            {
                children.push((&junk.top, junk.child(&file.path)));
            }
        }
        for (top, own) in &self.incomplete {
            children.extend(own.iter().map(|child| (top.as_str(), child.as_str())));
        }
        children.retain(|(top, child)| match file_name(top.trim_end_matches('/')) {
            "node_modules" => names.quotes(child),
            "vendor" => names.quotes("vendor") || names.quotes(child),
            hidden => names.quotes(hidden),
        });
        children
            .into_iter()
            .map(|(top, _)| top.to_owned())
            .collect()
    }

    fn pick_data(
        &mut self,
        mut held: Vec<HeldFile>,
        names: &NamesInSources,
        needed: &HashSet<String>,
        kept: KeptFiles,
        picked: &mut Picked,
    ) -> io::Result<()> {
        let mut all_paths: HashSet<String> = held.iter().map(|file| file.path.clone()).collect();
        // The first copy to come takes the plain name, so the highest number leads.
        held.sort_by_cached_key(|file| {
            (
                Reverse(names.copy_number(&file.path, &all_paths)),
                file.length,
            )
        });
        let (mut unnamed_bytes, mut unnamed_files) = (0, 0);
        for file in held {
            let meant_path = names.path_meant_by(&file.path, &all_paths);
            let is_asked_for = match &file.junk {
                Some(junk) if junk.is_needed_whole() => needed.contains(&junk.top),
                _ => meant_path.is_some(),
            };
            let has_room =
                unnamed_bytes + file.length <= MOST_UNNAMED.0 && unnamed_files < MOST_UNNAMED_FILES;
            let is_for_shell =
                kept == KeptFiles::DataAndProjectFiles && may_serve_a_build(&file.path);
            let may_be_read = file.junk.is_none()
                && (is_for_shell || may_be_data(&file.path) || names.may_reach(&file.path));
            if !(is_asked_for || (may_be_read && has_room)) {
                continue;
            }
            let mut loaded = self.load(&file)?;
            if !is_asked_for {
                if loaded.is_native_executable() {
                    continue;
                }
                unnamed_bytes += file.length;
                unnamed_files += 1;
            }
            let new_path = match &file.junk {
                None => meant_path,
                // Visual Studio runs a program in `bin/Debug/`, and so its data lies there.
                Some(junk) if junk.kind == JunkKind::Generated => Some(format!(
                    "{}{}",
                    parent_folder(&junk.top),
                    file_name(&file.path)
                )),
                Some(_) => None,
            };
            if let Some(new_path) = new_path.filter(|new_path| all_paths.insert(new_path.clone())) {
                loaded.path.clone_from(&new_path);
                let path = file.path.clone();
                picked
                    .repairs
                    .push(PackagingRepair::Renamed { path, new_path });
            }
            picked.beside.push(loaded);
            picked.paths.insert(file.path);
        }
        picked
            .beside
            .sort_by(|left, right| left.path.cmp(&right.path));
        Ok(())
    }

    fn load(&mut self, file: &HeldFile) -> io::Result<SourceFile> {
        let mut bytes = vec![0; file.length as usize];
        self.store.seek(SeekFrom::Start(file.start))?;
        self.store.read_exact(&mut bytes)?;
        Ok(SourceFile::new(&file.path, bytes))
    }
}

/// Adds the `buried` sources that the student's programs may use. Those in a folder such as `bin/` may be programs
/// themselves: all of them, or beside a main file with a usual name, the ones that use the other sources.
fn add_own_sources<'a>(
    languages: &'a Languages,
    sources: &mut Vec<&'a SourceFile>,
    buried: &'a [SourceFile],
) {
    if buried.is_empty() {
        return;
    }
    let uses = FileUses::among(languages, sources.iter().copied().chain(buried));
    let has_usual_name =
        |file: &&SourceFile| USUAL_MAIN_NAMES.contains(&stem(&file.path).to_lowercase().as_str());
    let has_usual_main = sources.iter().any(has_usual_name);
    let mut programs: Vec<&SourceFile> = buried.iter().collect();
    programs.retain(|file| {
        let is_in_output =
            Junk::in_path(&file.path).is_some_and(|junk| junk.kind == JunkKind::OutputFolder);
        is_in_output && (!has_usual_main || sources.iter().any(|source| uses.may_use(file, source)))
    });
    sources.extend(programs);
    uses.add_needed(sources, buried, Link::ANY);
}

fn has_file_under(folder: &str, files: &[SourceFile]) -> bool {
    files.iter().any(|file| file.path.starts_with(folder))
}
