//! Among several programs for one problem, leaves out those that another replaces.
//!
//! `sum-1.py` could be another task than `sum.py`. Once both are known to be for one problem, it is a resubmission.

use judge_model::packaging::PackagingRepair;
use judge_model::submission::{SourceFile, extension, folder, stem};

use super::programs::StudentProgram;
use crate::class::copies::NumberedName;

/// A main file, with any number after a dash split from its path.
struct NumberedMain<'a> {
    file: &'a SourceFile,
    plain_path: String,
    /// Zero if it has none.
    number: u32,
}

impl<'a> NumberedMain<'a> {
    fn new(file: &'a SourceFile) -> Self {
        let path = &file.path;
        let NumberedName { name, number } =
            NumberedName::with_dash(stem(path)).unwrap_or(NumberedName::unmarked(stem(path)));
        Self {
            file,
            plain_path: format!("{}{name}.{}", folder(path), extension(path)),
            number,
        }
    }

    /// The main file that replaces this one: a later copy, such as `sum-2.py` for `sum.py`, or a file that this
    /// repeats.
    fn replacement_among<'m>(&self, mains: &'m [Self]) -> Option<&'m Self> {
        // Without `sum.py` itself, the numbers may be the student's own.
        let has_plain = mains.iter().any(|main| main.file.path == self.plain_path);
        for other in mains {
            let is_replacement = if other.plain_path == self.plain_path {
                has_plain && other.number > self.number
            } else {
                self.repeats(other)
            };
            if is_replacement {
                return Some(other);
            }
        }
        None
    }

    /// Whether `other` is an equal file in the same folder, with a name that sorts first. Neither may have a number.
    fn repeats(&self, other: &Self) -> bool {
        self.number == 0
            && other.number == 0
            && other.file.path < self.file.path
            && folder(&other.file.path) == folder(&self.file.path)
            && other.file.bytes == self.file.bytes
    }
}

/// Returns the programs that no other replaces, and adds a repair for each of the rest.
pub fn drop_duplicates<'a>(
    programs: &[StudentProgram<'a>],
    repairs: &mut Vec<PackagingRepair>,
) -> Vec<StudentProgram<'a>> {
    let mains: Vec<NumberedMain<'_>> = programs
        .iter()
        .map(|program| NumberedMain::new(program.main))
        .collect();
    let mut kept = Vec::new();
    for (program, main) in programs.iter().zip(&mains) {
        match main.replacement_among(&mains) {
            Some(replacement) => repairs.push(PackagingRepair::LeftOutForCopy {
                path: program.path(),
                copy: replacement.file.path.clone(),
            }),
            None => kept.push(*program),
        }
    }
    kept
}
