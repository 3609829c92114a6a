//! Reads the files that a problem names: its own programs and its included files.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use judge_language::{IncludedFiles, read_files};
use judge_model::digest::Digest;
use judge_model::error::{FileContext, Result};
use judge_model::names::name_of;
use judge_model::problem::{Problem, Program};
use judge_model::submission::{Entry, SourceFile, Submission, stem};

/// Any Python validator can import this module of ours.
const STRICT_INPUT_NAME: &str = "strict_input.py";
const STRICT_INPUT: &str = include_str!("../assets/strict_input.py");

/// One of a problem's own programs, with the headers and modules from elsewhere that it mentions.
pub fn read_program(program: &Program) -> Result<Submission> {
    let mut files = read_files(&program.path)?;
    let entry = stated_entry(program, &files);
    // One neighbour may need another, so go round until nothing is added.
    while let Some(path) = first_needed_neighbour(program, &files) {
        let bytes = fs::read(path).reading(path)?;
        files.push(SourceFile::new(name_of(path), bytes));
    }
    if is_needed(STRICT_INPUT_NAME, &files) {
        files.push(SourceFile::new(STRICT_INPUT_NAME, STRICT_INPUT.as_bytes()));
    }
    Ok(Submission {
        name: program.path.display().to_string(),
        files,
        entry,
        language: program.language.clone(),
        ..Submission::default()
    })
}

/// Where the package says that the program starts. A lone file is its own start.
fn stated_entry(program: &Program, files: &[SourceFile]) -> Entry {
    let is_lone_file = program.path.is_file();
    let entry = program.entry.as_deref();
    let is_stated = |file: &&SourceFile| {
        is_lone_file || entry == Some(&file.path) || entry == Some(stem(&file.path))
    };
    match files.iter().find(is_stated) {
        Some(file) => Entry::Stated(file.path.clone()),
        None => Entry::likely_called([]),
    }
}

fn first_needed_neighbour<'a>(program: &'a Program, files: &[SourceFile]) -> Option<&'a Path> {
    let path = program
        .beside
        .iter()
        .find(|path| is_needed(&name_of(path), files))?;
    Some(path)
}

/// Whether `files` mention a file of this name, and lack it.
fn is_needed(name: &str, files: &[SourceFile]) -> bool {
    let is_present = files.iter().any(|file| file.path == name);
    !is_present && files.iter().any(|file| file.text().contains(stem(name)))
}

pub(crate) fn read_included_files(problem: &Problem) -> IncludedFiles {
    let mut included = IncludedFiles::default();
    for (language, folder) in &problem.included {
        included.add(language, read_files(folder));
    }
    included
}

/// Each file by its path from the folder that holds its library.
pub(crate) fn read_libraries(paths: &[PathBuf]) -> Result<Vec<SourceFile>> {
    let mut all = Vec::new();
    for path in paths {
        let mut files = read_files(path)?;
        if path.is_dir() {
            let folder = format!("{}/", name_of(path));
            files
                .iter_mut()
                .for_each(|file| file.path.insert_str(0, &folder));
        }
        all.append(&mut files);
    }
    Ok(all)
}

pub fn hash_file(path: &Path) -> Result<Digest> {
    Digest::of_reader(File::open(path).reading(path)?).reading(path)
}
