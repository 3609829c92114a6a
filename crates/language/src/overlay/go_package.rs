//! Puts a student's Go package where the teacher's files are, since those must lie in its folder or import it.

use judge_model::repair::LeftOutReason;
use judge_model::submission::{SourceFile, Submission, file_name, folder};

use super::placement::moved;
use super::{Anchor, Placement, leave_out};
use crate::syntax::{ScannedSource, code_only, words};
use crate::{LanguageFamily, Standing};

pub const MODULE_FILE: &str = "go.mod";
const USUAL_MODULE_NAME: &str = "judged";

/// One for each folder that has the package, with the highest first.
pub fn placements(
    work: &Submission,
    own: &[&SourceFile],
    teachers: &[SourceFile],
) -> Vec<Placement> {
    let mut firsts: Vec<&SourceFile> = own.to_vec();
    firsts.retain(|file| file.name() != MODULE_FILE);
    let test = teachers.iter().find(|file| file.path.ends_with("_test.go"));
    let package = test.map_or("main".to_owned(), package_of_tests);
    if firsts.iter().any(|file| package_of(file) == package) {
        firsts.retain(|file| package_of(file) == package);
    }
    firsts.sort_by_key(|file| (depth(file), folder(&file.path)));
    firsts.dedup_by_key(|file| folder(&file.path));
    let Some(highest) = firsts.first() else {
        return vec![Placement::only(work.clone())];
    };
    let has_tie = firsts
        .get(1)
        .is_some_and(|second| depth(second) == depth(highest));
    let place = |file: &&SourceFile| {
        let standing = match depth(file) == depth(highest) {
            true if has_tie => Standing::Equal,
            true => Standing::Likeliest,
            false => Standing::Rival,
        };
        place(work, file, test, standing)
    };
    firsts.iter().map(place).collect()
}

fn depth(file: &SourceFile) -> usize {
    file.path.matches('/').count()
}

/// A module whose packages import each other keeps its folders, and the tests then move to the anchor's.
fn place(
    work: &Submission,
    file: &SourceFile,
    test: Option<&SourceFile>,
    standing: Standing,
) -> Placement {
    let (mut from, mut to) = (
        folder(&file.path),
        test.map_or("", |test| folder(&test.path)),
    );
    let mut work = work.clone();
    let module = own_module(&work, file).map(|module| folder(&module.path).len());
    match module {
        Some(length) if test.is_some() => (from, to) = (&file.path[..length], ""),
        // Its own `go.mod` may ask for an older Go than the tests need.
        None if test.is_some() => leave_out(&mut work, LeftOutReason::NotUsed, |other| {
            let is_other_package = other.path.ends_with(".go") && !other.path.starts_with(from);
            is_other_package || other.name() == MODULE_FILE
        }),
        _ => {}
    }
    let anchor = Anchor {
        handed_in_as: file.path.clone(),
        path: format!("{to}{}", &file.path[from.len()..]),
    };
    Placement {
        work: moved(&work, from, to),
        anchor: Some(anchor),
        standing,
    }
}

/// The `go.mod` above the file, if a source imports a package of that module.
fn own_module<'a>(work: &'a Submission, file: &SourceFile) -> Option<&'a SourceFile> {
    let is_above = |other: &&SourceFile| {
        other.name() == MODULE_FILE && file.path.starts_with(folder(&other.path))
    };
    let module = work
        .all_files()
        .filter(is_above)
        .max_by_key(|module| module.path.len())?;
    let text = module.text();
    let name = text.lines().find_map(|line| line.strip_prefix("module "))?;
    let import = format!("\"{}/", name.trim());
    let mut beside = work
        .all_files()
        .filter(|other| folder(&other.path) == folder(&file.path));
    beside
        .any(|other| other.text().contains(&import))
        .then_some(module)
}

fn package_of(file: &SourceFile) -> String {
    let code = code_only(LanguageFamily::Go, &file.text());
    let name = words(&code).skip_while(|word| *word != "package").nth(1);
    name.unwrap_or_default().to_owned()
}

/// The package that a test file is for. It may stand outside that, in one whose name ends in `_test`.
pub fn package_of_tests(test: &SourceFile) -> String {
    package_of(test).trim_end_matches("_test").to_owned()
}

/// The name that the module must have for this test file to import its package.
pub fn module_name(test: &SourceFile) -> String {
    let package = package_of_tests(test);
    if package == package_of(test) {
        return USUAL_MODULE_NAME.to_owned();
    }
    let text = test.text();
    let source = ScannedSource::new(LanguageFamily::Go, &text);
    let is_package =
        |path: &&str| file_name(path).replace(['-', '_'], "") == package.replace('_', "");
    let import = source
        .literals()
        .find(is_package)
        .unwrap_or(USUAL_MODULE_NAME);
    let own_folder = format!("/{}", folder(&test.path).trim_end_matches('/'));
    import
        .strip_suffix(&own_folder)
        .unwrap_or(import)
        .to_owned()
}
