//! Why work may not be missing, or broken, after all, so that a zero for it would be a guess.

use std::collections::BTreeMap;

use judge_course::class::{HandedInFiles, MatchedWork, ProblemMatcher, Student, is_numbered_task};
use judge_model::grades::UngradedReason;
use judge_model::judgement::Judgement;
use judge_model::packaging::{UnreadableFile, UnreadableReason};
use judge_model::submission::{SourceFile, stem};
use judge_model::verdict::Verdict;

/// The doubts about one student's missing work.
pub struct MissingWorkDoubts {
    /// The first unreadable file, which may hold work on any problem.
    unreadable: Option<UnreadableFile>,
    by_problem: BTreeMap<String, UngradedReason>,
    /// The path of a file that may be meant for any problem.
    unplaced_file: Option<String>,
}

impl MissingWorkDoubts {
    /// `earlier` are the sources of earlier attempts that the last one lacks.
    pub fn new(
        student: &Student,
        earlier: Vec<SourceFile>,
        matched: &MatchedWork,
        matcher: &ProblemMatcher<'_>,
    ) -> Self {
        let earlier = HandedInFiles {
            sources: earlier,
            ..HandedInFiles::default()
        };
        Self {
            unreadable: student.unreadable.first().cloned(),
            by_problem: doubts_by_problem(student, &earlier, matched, matcher),
            unplaced_file: first_unplaced_file(student, &earlier, matched).cloned(),
        }
    }

    /// Why the work on this problem may not be missing. Returns nothing if it really is missing.
    pub fn about(&self, problem: &str) -> Option<UngradedReason> {
        if let Some(file) = &self.unreadable {
            return Some(UngradedReason::Unreadable(file.clone()));
        }
        if let Some(reason) = self.by_problem.get(problem) {
            return Some(reason.clone());
        }
        let path = self.unplaced_file.clone()?;
        Some(UngradedReason::MayBeMeant { path })
    }
}

/// A folder of the student's that was too large to be read, if its lack may be why this work does not build or crashes.
pub fn unread_folder<'a>(
    student: &'a Student,
    judgement: &Judgement,
) -> Option<&'a UnreadableFile> {
    if !matches!(
        judgement.verdict,
        Verdict::CompileError | Verdict::RuntimeError
    ) {
        return None;
    }
    let mut files = student.unreadable.iter();
    files.find(|file| matches!(file.reason, UnreadableReason::OverCap(_)))
}

/// The doubts that point to a particular problem, by its id. Of several about one problem, the last found is kept.
fn doubts_by_problem(
    student: &Student,
    earlier: &HandedInFiles,
    matched: &MatchedWork,
    matcher: &ProblemMatcher<'_>,
) -> BTreeMap<String, UngradedReason> {
    let mut doubts = BTreeMap::new();
    for (problem, work) in matcher.sort(student.as_owner(), earlier, &[]).work {
        let files = work.name;
        doubts.insert(problem, UngradedReason::OnlyInEarlierAttempt { files });
    }
    for unmatched in &matched.unmatched {
        for problem in &unmatched.suggestions {
            let path = unmatched.file.clone();
            doubts.insert(problem.clone(), UngradedReason::MayBeMeant { path });
        }
    }
    for path in &student.others {
        for problem in matcher.named_after(student.as_owner(), path) {
            doubts.insert(problem, UngradedReason::NotASource { path: path.clone() });
        }
    }
    doubts
}

/// A file that looks like work, and that nothing ties to a problem which still lacks some.
fn first_unplaced_file<'a>(
    student: &'a Student,
    earlier: &'a HandedInFiles,
    matched: &'a MatchedWork,
) -> Option<&'a String> {
    for unmatched in &matched.unmatched {
        // A suggestion for a problem that has its work already says nothing about which of the others is meant.
        let mut suggestions = unmatched.suggestions.iter();
        if suggestions.all(|problem| matched.work.contains_key(problem)) {
            return Some(&unmatched.file);
        }
    }
    let mut unused: Vec<&String> = student.others.iter().collect();
    unused.extend(earlier.sources.iter().map(|file| &file.path));
    unused.extend(&matched.rival_paths);
    unused.into_iter().find(|path| is_numbered_task(stem(path)))
}
