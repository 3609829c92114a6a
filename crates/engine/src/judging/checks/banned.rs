//! `[checks.banned]`: looks for names in the student's code.

use judge_language::find_names;
use judge_model::checks::{BannedUse, CheckFinding, SourcePlace};

use super::student_files::language_of;
use super::{CheckOutcome, TestedWork};

const MOST_LISTED: usize = 10;

pub fn check(work: &TestedWork<'_>, names: &[String]) -> CheckOutcome {
    let mut uses = Vec::new();
    for file in &work.files.own {
        let Some(language) = language_of(file, work.judgement, &work.set.languages) else {
            continue;
        };
        for (name, line) in find_names(language, file, names) {
            let path = file.path.clone();
            uses.push(BannedUse {
                name: name.to_owned(),
                place: SourcePlace { path, line },
            });
        }
    }
    let count = uses.len();
    uses.truncate(MOST_LISTED);
    CheckOutcome {
        finding: (count > 0).then_some(CheckFinding::Banned { uses, count }),
        ..CheckOutcome::default()
    }
}
