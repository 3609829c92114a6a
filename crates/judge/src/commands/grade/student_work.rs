//! What one student handed in, sorted by problem, and how it was judged.

use std::collections::BTreeMap;
use std::sync::Arc;

use judge_course::class::{Decided, GarbledFiles, HandedInFiles, ProblemMatcher, Spool, Student};
use judge_model::error::Result;
use judge_model::grades::UngradedReason;
use judge_model::job::HashedFile;
use judge_model::judgement::Judgement;
use judge_model::lateness::HandIn;
use judge_model::packaging::{PackagingRepair, UnmatchedFile};
use judge_model::submission::Submission;

use super::doubts::MissingWorkDoubts;

pub struct HandedInWork {
    pub latest: StudentWork,
    /// A git clone as it stood at the deadline and at the closing, or the submissions to the server. The latest comes
    /// first.
    pub other_versions: Vec<StudentWork>,
}

/// One version of a student's work.
pub struct StudentWork {
    pub hand_in: HandIn,
    /// Its files have moved to `problems` and `unmatched`.
    pub student: Student,
    /// By problem id.
    pub problems: BTreeMap<String, ProblemWork>,
    pub unmatched: Vec<UnmatchedFile>,
    pub doubts: MissingWorkDoubts,
    pub garbled: GarbledFiles,
}

/// One student's work on one problem.
pub struct ProblemWork {
    /// Its files' contents are in the class's spool.
    pub submission: Submission<HashedFile>,
    /// Nothing until it has been judged.
    pub judgement: Option<Arc<Judgement>>,
}

impl HandedInWork {
    /// The latest comes first.
    pub fn versions(&self) -> impl Iterator<Item = &StudentWork> {
        [&self.latest].into_iter().chain(&self.other_versions)
    }

    pub fn versions_mut(&mut self) -> impl Iterator<Item = &mut StudentWork> {
        [&mut self.latest]
            .into_iter()
            .chain(&mut self.other_versions)
    }
}

impl StudentWork {
    pub fn new(
        mut student: Student,
        hand_in: HandIn,
        decided: &[Decided],
        matcher: &ProblemMatcher<'_>,
        spool: &Spool,
    ) -> Result<Self> {
        let mut files = student.files.load(spool)?;
        let matched = matcher.sort(student.as_owner(), &files, decided);
        let garbled = matcher.garbled_files(&student, &files, &matched);
        files
            .earlier
            .retain(|file| !decided.iter().any(|own| own.covers(&file.path)));
        let doubts = MissingWorkDoubts::new(&student, files.earlier, &matched, matcher);
        student.files = HandedInFiles::default();
        if !matched.unused.is_empty() {
            let paths = matched.unused;
            student
                .repairs
                .push(PackagingRepair::LeftOutOfEveryProgram { paths });
        }
        let mut problems = BTreeMap::new();
        for (problem, submission) in matched.work {
            let work = ProblemWork {
                submission: submission.try_map(|file| spool.store(file))?,
                judgement: None,
            };
            problems.insert(problem, work);
        }
        Ok(Self {
            hand_in,
            student,
            problems,
            unmatched: matched.unmatched,
            doubts,
            garbled,
        })
    }
}

impl ProblemWork {
    /// Why the work has no score that we can stand behind, if it has none.
    pub fn ungraded_reason(&self) -> Option<UngradedReason> {
        let fault = self.judgement.as_ref()?.fault()?;
        Some(UngradedReason::JudgeError(Box::new(fault.clone())))
    }
}
