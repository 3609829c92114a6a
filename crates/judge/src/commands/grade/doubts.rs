//! Why a problem with no work on it may not be missing after all, so that a zero there would be a guess.

use std::collections::BTreeMap;

use judge_course::class::{MatchedWork, ProblemMatcher, Student, is_numbered_task};
use judge_model::submission::stem;

pub struct Doubts {
    /// Holds for every problem, and comes first.
    unreadable: Option<String>,
    by_problem: BTreeMap<String, String>,
    /// Holds for every problem that has no doubt of its own.
    nameless: Option<String>,
}

fn may_be_meant(path: &str) -> String {
    format!("{path} may be meant for it")
}

impl Doubts {
    pub fn new(student: &Student, sorted: &MatchedWork, matcher: &ProblemMatcher<'_>) -> Self {
        let mut by_problem = BTreeMap::new();
        for (problem, work) in matcher.sort(&student.name, &student.earlier).work {
            let doubt = format!(
                "only an earlier attempt has {}; [[assign]] in overrides.toml takes or ignores it",
                work.name
            );
            by_problem.insert(problem, doubt);
        }
        for stray in &sorted.unmatched {
            by_problem.extend(
                stray
                    .suggestions
                    .iter()
                    .map(|problem| (problem.clone(), may_be_meant(&stray.file))),
            );
        }
        for path in &student.others {
            let doubt =
                || format!("{path} is named after it, but is not a source file that can be graded");
            by_problem.extend(
                matcher
                    .named_after(&student.name, path)
                    .into_iter()
                    .map(|problem| (problem, doubt())),
            );
        }
        // A suggestion for a problem that has its work already says nothing about which of the others is meant.
        let vague = sorted.unmatched.iter().filter(|stray| {
            stray
                .suggestions
                .iter()
                .all(|problem| sorted.work.contains_key(problem))
        });
        let unused = student
            .others
            .iter()
            .chain(student.earlier.iter().map(|file| &file.path));
        let unused = unused.chain(
            sorted
                .candidates
                .values()
                .flat_map(|candidates| &candidates.paths),
        );
        let mut nameless = vague
            .map(|stray| &stray.file)
            .chain(unused.filter(|path| is_numbered_task(stem(path))));
        Self {
            unreadable: student
                .unreadable
                .first()
                .map(|(path, reason)| format!("{path} {reason}")),
            by_problem,
            nameless: nameless.next().map(|path| may_be_meant(path)),
        }
    }

    pub fn about(&self, problem: &str) -> Option<String> {
        self.unreadable
            .as_ref()
            .or(self.by_problem.get(problem))
            .or(self.nameless.as_ref())
            .cloned()
    }
}
