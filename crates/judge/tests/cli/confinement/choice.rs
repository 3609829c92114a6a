//! Which level the judge picks when the kernel refuses one. Only the judge's own process is refused.

use std::path::PathBuf;

use super::account::CONFINING_LEVELS;
use super::{TeacherAccount, run_arguments};
use crate::support::Ran;

/// Starts the judge through `programs/without.c`, which makes the kernel seem to lack features.
struct LimitedKernel<'a> {
    account: &'a TeacherAccount,
    launcher: PathBuf,
}

impl<'a> LimitedKernel<'a> {
    fn new(account: &'a TeacherAccount) -> Self {
        let launcher = account.compile("without", include_str!("../programs/without.c"));
        account.set_tests(&["sleep 0"]);
        Self { account, launcher }
    }

    fn judge_without(&self, features: &str, level: &str) -> Ran {
        let mut command = self.account.command(&self.launcher);
        command.arg(features).arg(self.account.binary());
        Ran::of(command.args(run_arguments("attempt.c", level)))
    }

    #[track_caller]
    fn assert_auto_picks(&self, level: &str, missing_features: &str) {
        let judgement = self.judge_without(missing_features, "auto").exits(0).json();
        assert_eq!(judgement["isolation"], level);
    }
}

#[test]
fn the_strongest_level_that_works_is_used_and_none_only_by_name() {
    for account in TeacherAccount::each() {
        if account.levels() != CONFINING_LEVELS {
            continue;
        }
        let kernel = LimitedKernel::new(&account);

        kernel.assert_auto_picks("namespaces", "");
        kernel.assert_auto_picks("namespaces", "landlock");
        kernel.assert_auto_picks("landlock", "namespaces");

        // A level that was asked for by name is never swapped for another.
        kernel
            .judge_without("namespaces", "namespaces")
            .exits(3)
            .says("cannot create user namespaces");

        kernel
            .judge_without("namespaces,landlock", "auto")
            .exits(3)
            .says("cannot create user namespaces")
            .says("Landlock is not available")
            .says("--isolation none");
        let unconfined = kernel.judge_without("namespaces,landlock", "none").exits(0);
        assert_eq!(unconfined.json()["isolation"], "none");
    }
}
