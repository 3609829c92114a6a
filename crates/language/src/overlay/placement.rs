//! Moves a student's files to where the teacher's code looks for them, and gives them the names that it uses.

use std::cmp::Reverse;

use judge_model::names::simplify_name;
use judge_model::repair::{LeftOutReason, Repair};
use judge_model::submission::{
    Entry, SourceFile, Submission, file_name, folder, shared_folder, stem,
};

use super::wanted_files::{WantedFiles, module_path};
use super::{Anchor, go_package, java_package, leave_out};
use crate::candidates::without_copy_number;
use crate::{FileUses, Language, LanguageFamily, Languages, Link, Standing, is_unit_test};

/// One way to put the work under the teacher's code.
pub struct Placement {
    pub work: Submission,
    pub anchor: Option<Anchor>,
    pub standing: Standing,
}

/// A file of the student's that may be the one which the teacher's code wants.
#[derive(Clone, Copy)]
struct Fit<'a> {
    file: &'a SourceFile,
    wanted: &'a str,
    name: NameFit,
}

/// From the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameFit {
    Unrelated,
    /// It is named after the problem.
    Likely,
    /// It differs in letter case, or has the number that a course site gives a second upload.
    Near,
    Exact,
}

/// At least one, with the likeliest first. There are several if several files could be the wanted one.
pub fn placements(
    languages: &Languages,
    language: &Language,
    work: &Submission,
    teachers: &[SourceFile],
) -> Vec<Placement> {
    let wanted = WantedFiles::of(language, teachers);
    let mut own: Vec<&SourceFile> = languages.sources_of(work);
    own.retain(|file| {
        language.accepts(&file.path) && !is_unit_test(file) && !is_copy_of_any(file, teachers)
    });
    match language.family {
        LanguageFamily::Go => return go_package::placements(work, &own, teachers),
        LanguageFamily::C | LanguageFamily::Java | LanguageFamily::CSharp => {
            return vec![keeping_folders(language, work, &wanted, teachers)];
        }
        _ => {}
    }
    let mut fits = named_fits(&own, &wanted.paths);
    if fits.is_empty() {
        fits = named_fits(&own, &wanted.unlikely_paths);
    }
    if fits.is_empty() {
        fits = unnamed_fits(languages, work, &own, &wanted);
    }
    let Some(&best) = fits.first() else {
        return vec![Placement::only(moved(
            work,
            highest_folder(language, work),
            "",
        ))];
    };
    fits.retain(|fit| fit.wanted == best.wanted);
    let has_tie = fits
        .get(1)
        .is_some_and(|second| second.rank() == best.rank());
    let place = |fit: &Fit<'_>| {
        let standing = match fit.rank() == best.rank() {
            true if has_tie => Standing::Equal,
            true => Standing::Likeliest,
            false => Standing::Rival,
        };
        fit.place(languages, work, &wanted, standing)
    };
    fits.iter().map(place).collect()
}

impl Placement {
    pub(super) fn only(work: Submission) -> Self {
        Self {
            work,
            anchor: None,
            standing: Standing::Likeliest,
        }
    }
}

fn is_copy_of_any(file: &SourceFile, teachers: &[SourceFile]) -> bool {
    teachers
        .iter()
        .any(|teachers| teachers.name() == file.name() && teachers.bytes == file.bytes)
}

/// The best first.
fn named_fits<'a>(own: &[&'a SourceFile], wanted_paths: &'a [String]) -> Vec<Fit<'a>> {
    let mut fits = Vec::new();
    for wanted in wanted_paths {
        for &file in own {
            fits.extend(name_fit(&file.path, wanted).map(|name| Fit { file, wanted, name }));
        }
    }
    fits.sort_by_key(|fit| Reverse(fit.rank()));
    fits
}

fn name_fit(path: &str, wanted: &str) -> Option<NameFit> {
    let wanted = file_name(wanted);
    if file_name(path) == wanted || file_name(&module_path(path)) == wanted {
        return Some(NameFit::Exact);
    }
    let spellings = [path.to_owned(), without_copy_number(path)];
    let is_near = spellings
        .iter()
        .any(|path| file_name(path).to_lowercase() == wanted.to_lowercase());
    is_near.then_some(NameFit::Near)
}

/// Where no name fits, any file that no other imports may be the wanted one.
fn unnamed_fits<'a>(
    languages: &Languages,
    work: &Submission,
    own: &[&'a SourceFile],
    wanted: &'a WantedFiles,
) -> Vec<Fit<'a>> {
    let uses = FileUses::among(languages, own.iter().copied());
    let imported: Vec<&SourceFile> = own
        .iter()
        .flat_map(|user| uses.used_directly_by(user, &[Link::Import]))
        .collect();
    let likely_names: Vec<String> = work
        .entry
        .likely_names()
        .iter()
        .map(|name| simplify_name(name))
        .collect();
    let mut fits = Vec::new();
    for &file in own {
        let Some(wanted) = wanted.only_one_for(file) else {
            continue;
        };
        if imported.contains(&file) || (own.len() > 1 && file.bytes.trim_ascii().is_empty()) {
            continue;
        }
        let is_likely = likely_names.contains(&simplify_name(stem(&file.path)));
        let name = if is_likely {
            NameFit::Likely
        } else {
            NameFit::Unrelated
        };
        fits.push(Fit { file, wanted, name });
    }
    fits.sort_by_key(|fit| Reverse(fit.rank()));
    fits
}

impl Fit<'_> {
    fn rank(&self) -> (bool, NameFit, Reverse<usize>) {
        let (from, to) = self.folders();
        (to.is_empty(), self.name, Reverse(from.matches('/').count()))
    }

    /// What is left of the file's folder and of the wanted one, without the end that they share.
    fn folders(&self) -> (&str, &str) {
        let mut from = folder(&self.file.path);
        if self.is_folder_module() {
            from = folder(from.trim_end_matches('/'));
        }
        let mut to = folder(self.wanted);
        loop {
            let (outer_from, outer_to) = (from.trim_end_matches('/'), to.trim_end_matches('/'));
            if to.is_empty() || file_name(outer_from) != file_name(outer_to) {
                return (from, to);
            }
            (from, to) = (folder(outer_from), folder(outer_to));
        }
    }

    /// Such as `calc/__init__.py` for `calc.py`.
    fn is_folder_module(&self) -> bool {
        self.name == NameFit::Exact && self.file.name() != file_name(self.wanted)
    }

    fn place(
        &self,
        languages: &Languages,
        work: &Submission,
        wanted: &WantedFiles,
        standing: Standing,
    ) -> Placement {
        let (from, to) = self.folders();
        let mut work = moved_with(work, from, |file| {
            if languages.is_source(&file.path) {
                to
            } else {
                ""
            }
        });
        let mut path = format!("{to}{}", &self.file.path[from.len()..]);
        if self.name != NameFit::Exact {
            rename(&mut work, &path, self.wanted);
            path = self.wanted.to_owned();
        }
        for wanted in &wanted.paths {
            rename_near_miss(&mut work, wanted, |file| {
                folder(&file.path) == folder(wanted)
            });
        }
        let used = work.beside.extract_if(.., |file| file.path == path);
        work.files.extend(used);
        let handed_in_as = self.file.path.clone();
        Placement {
            work,
            anchor: Some(Anchor { handed_in_as, path }),
            standing,
        }
    }
}

/// For the languages that find a header or a class in any folder.
fn keeping_folders(
    language: &Language,
    work: &Submission,
    wanted: &WantedFiles,
    teachers: &[SourceFile],
) -> Placement {
    let top = shared_folder(work.all_files().map(|file| file.path.as_str()));
    let mut work = moved(work, top, "");
    for wanted_path in &wanted.paths {
        let ending = format!("/{wanted_path}");
        if work
            .all_files()
            .any(|file| format!("/{}", file.path).ends_with(&ending))
        {
            continue;
        }
        rename_near_miss(&mut work, wanted_path, |_| true);
        rename_lone_file(&mut work, wanted, wanted_path, teachers);
    }
    keep_lone_source(language, &mut work, teachers);
    if language.family == LanguageFamily::Java {
        java_package::move_to_teachers_package(&mut work, teachers);
    }
    Placement::only(work)
}

/// Gives the wanted path to a file whose name nearly fits, unless some file has that path.
fn rename_near_miss(work: &mut Submission, wanted: &str, may_be_it: impl Fn(&SourceFile) -> bool) {
    if work
        .all_files()
        .any(|file| module_path(&file.path) == wanted || file.path == wanted)
    {
        return;
    }
    let near = work
        .all_files()
        .find(|file| name_fit(&file.path, wanted).is_some() && may_be_it(file));
    if let Some(path) = near.map(|file| file.path.clone()) {
        rename(work, &path, wanted);
    }
}

/// The student's only file of its kind is the wanted one, unless another of theirs needs it under its own name.
fn rename_lone_file(
    work: &mut Submission,
    wanted: &WantedFiles,
    wanted_path: &str,
    teachers: &[SourceFile],
) {
    let mut fitting: Vec<&SourceFile> = work.files.iter().collect();
    fitting.retain(|file| {
        wanted.only_one_for(file) == Some(wanted_path) && !is_copy_of_any(file, teachers)
    });
    if let [only] = fitting[..]
        && only.path != wanted_path
        && !work
            .files
            .iter()
            .any(|other| other.path != only.path && other.mentions(only.name()))
    {
        let path = only.path.clone();
        rename(work, &path, wanted_path);
    }
}

/// A student's only source is their work, even if it is called `main.c` as the driver is.
fn keep_lone_source(language: &Language, work: &mut Submission, teachers: &[SourceFile]) {
    let is_replaced = |own: &SourceFile| teachers.iter().any(|file| file.name() == own.name());
    let is_teachers_header = |file: &SourceFile| is_replaced(file) && !language.owns(&file.path);
    let mut sources = work
        .files
        .iter()
        .filter(|file| language.accepts(&file.path) && !is_teachers_header(file));
    let (Some(only), None) = (sources.next(), sources.next()) else {
        return;
    };
    if is_replaced(only) && language.family == LanguageFamily::C && language.owns(&only.path) {
        let (path, new_path) = (only.path.clone(), format!("own-{}", only.name()));
        rename(work, &path, &new_path);
    }
}

fn rename(work: &mut Submission, path: &str, new_path: &str) {
    leave_out(work, LeftOutReason::NotUsed, |file| file.path == new_path);
    for file in work.files.iter_mut().chain(&mut work.beside) {
        if file.path == path {
            new_path.clone_into(&mut file.path);
        }
    }
    work.repairs.push(Repair::TakenFor {
        file: path.to_owned(),
        wanted: new_path.to_owned(),
    });
}

/// The folder of the highest of the student's sources.
pub(super) fn highest_folder<'a>(language: &Language, work: &'a Submission) -> &'a str {
    let sources = work
        .files
        .iter()
        .filter(|file| language.accepts(&file.path));
    let folders = sources.map(|file| folder(&file.path));
    folders.min_by_key(|folder| folder.len()).unwrap_or("")
}

/// The work with what lies in the folder `from` moved to the folder `to`.
pub(super) fn moved(work: &Submission, from: &str, to: &str) -> Submission {
    moved_with(work, from, |_| to)
}

/// The other files stay where they are, unless one that has moved takes their place. None is a rival any longer.
fn moved_with<'a>(
    work: &Submission,
    from: &str,
    new_folder: impl Fn(&SourceFile) -> &'a str,
) -> Submission {
    let new_path = |file: &SourceFile| {
        let inside = file.path.strip_prefix(from)?;
        Some(format!("{}{inside}", new_folder(file)))
    };
    let new_paths: Vec<String> = work.all_files().filter_map(new_path).collect();
    let mut work = work.clone();
    let is_displaced =
        |file: &SourceFile| !file.path.starts_with(from) && new_paths.contains(&file.path);
    leave_out(&mut work, LeftOutReason::NotUsed, is_displaced);
    for files in [&mut work.files, &mut work.beside] {
        for file in files.iter_mut() {
            file.path = new_path(file).unwrap_or(file.path.clone());
        }
        // An empty folder may have become the top one.
        files.retain(|file| !file.path.is_empty());
    }
    work.entry = Entry::likely_called(work.entry.likely_names().to_vec());
    work
}
