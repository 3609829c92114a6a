//! Tells the student's own code from the teacher's, and from files that play no part in the program.

use judge_language::{Language, Languages, read_files};
use judge_model::error::Result;
use judge_model::judgement::Judgement;
use judge_model::names::simplify_name;
use judge_model::problem::Problem;
use judge_model::repair::{LeftOutReason, Repair};
use judge_model::submission::{SourceFile, Submission, extension, file_name, stem};

pub struct StudentFiles {
    /// The sources that count, as they were handed in.
    pub own: Vec<SourceFile>,
    /// All that lies in `include/` and `suite/`.
    pub teachers: Vec<SourceFile>,
}

impl StudentFiles {
    pub fn find(
        submission: &Submission,
        judgement: &Judgement,
        problem: &Problem,
        languages: &Languages,
    ) -> Result<Self> {
        let mut teachers = Vec::new();
        let suite = problem
            .suite
            .iter()
            .map(|suite| &suite.files.folder)
            .filter(|folder| folder.is_dir());
        for folder in problem
            .included
            .iter()
            .map(|(_, folder)| folder)
            .chain(suite)
        {
            teachers.extend(read_files(folder)?);
        }
        let program = judgement
            .language
            .as_ref()
            .and_then(|name| languages.named(name).ok());
        let mut own = Vec::new();
        for file in submission.all_files() {
            let is_entry = judgement.files.entry.as_ref() == Some(&file.path);
            let is_source = languages.is_source(&file.path)
                || program.is_some_and(|language| language.accepts(&file.path))
                || (is_entry && !file.is_native_executable());
            let is_teachers = teachers.iter().any(|theirs| theirs.bytes == file.bytes);
            // A shell line may build any file that it finds.
            let is_in_reach =
                problem.has_shell_lines() && judgement.files.available.contains(&file.path);
            let counts = is_in_reach || is_used(file, submission, judgement);
            if is_source && counts && !is_teachers && !is_settings(file) {
                own.push(file.clone());
            }
        }
        Ok(Self { own, teachers })
    }

    /// The student's file that a tool's message means by this path.
    pub fn at(&self, path: &str) -> Option<&SourceFile> {
        let mut same_name = self
            .own
            .iter()
            .filter(|file| file.name() == file_name(path));
        let same_path = same_name
            .clone()
            .find(|file| is_same_file(&file.path, path));
        same_path
            .or_else(|| same_name.next())
            .or_else(|| self.renamed_to(path))
    }

    /// Whether a file of a build is the teacher's.
    pub fn is_teachers(&self, path: &str) -> bool {
        let has_name = |file: &SourceFile| file.name() == file_name(path);
        self.teachers.iter().any(has_name) && !self.own.iter().any(has_name)
    }

    /// A file may be built under the name that the teacher's code expects, or without its odd letters.
    fn renamed_to(&self, path: &str) -> Option<&SourceFile> {
        if self.is_teachers(path) {
            return None;
        }
        let mut alike: Vec<&SourceFile> = self
            .own
            .iter()
            .filter(|file| extension(&file.path) == extension(path))
            .collect();
        if alike.len() > 1 {
            alike.retain(|file| {
                simplify_name(stem(&file.path)).starts_with(&simplify_name(stem(path)))
            });
        }
        match alike[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

/// The language of one of the student's files. A header, or a script without an extension, is in the program's.
pub fn language_of<'a>(
    file: &SourceFile,
    judgement: &Judgement,
    languages: &'a Languages,
) -> Option<&'a Language> {
    let program = judgement
        .language
        .as_ref()
        .and_then(|name| languages.named(name).ok());
    let own = languages.of_file(&file.path);
    let mut accepting = program.into_iter().chain(own).chain(languages.all());
    accepting
        .find(|language| language.accepts(&file.path))
        .or(program)
}

/// It goes along with Go's sources, but holds no code.
fn is_settings(file: &SourceFile) -> bool {
    file.name() == "go.mod"
}

/// A file that was built under another name is in none of the judgement's lists.
fn is_used(file: &SourceFile, submission: &Submission, judgement: &Judgement) -> bool {
    let is_among = |paths: &[String]| paths.iter().any(|path| is_same_file(&file.path, path));
    let was_replaced = judgement.repairs.iter().any(|repair| {
        matches!(repair, Repair::LeftOut { reason: LeftOutReason::Replaced, paths } if is_among(paths))
    });
    if was_replaced {
        return false;
    }
    if judgement.files.built.contains(&file.path) {
        return true;
    }
    let is_left_out = judgement
        .repairs
        .iter()
        .any(|repair| is_among(repair.left_out()));
    if is_left_out || is_among(&judgement.files.available) {
        return false;
    }
    is_among(&judgement.files.built) || submission.files.contains(file)
}

/// A build may drop the folders around the work.
fn is_same_file(handed_in: &str, as_built: &str) -> bool {
    let outer_folders = handed_in.strip_suffix(as_built);
    outer_folders.is_some_and(|folders| folders.is_empty() || folders.ends_with('/'))
}
