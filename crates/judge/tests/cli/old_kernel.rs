//! Linux before 6.4 has no `PR_GET_AUXV`, and an ordinary user's supervisor cannot read `/proc/self/auxv` instead.

use crate::confinement::{TeacherAccount, run_arguments};
use crate::support::{Ran, number_of};

#[test]
fn programs_that_run_long_enough_to_be_sampled_are_judged_before_linux_6_4() {
    let actions = ["burn 100", "sleep 100"];
    for account in TeacherAccount::each() {
        let old_kernel = account.compile("old-kernel", include_str!("programs/old-kernel.c"));
        account.set_tests(&actions);
        for level in account.levels() {
            let mut command = account.command(&old_kernel);
            command.arg(account.binary());
            command.args(run_arguments("attempt.c", level));

            let judgement = Ran::of(&mut command).json();

            account.assert_tests_got(&judgement, "AC", &actions);
            let burnt_ms = number_of(&judgement["tests"][0]["cpu_ms"]);
            assert!(burnt_ms >= 90.0, "{judgement}");
        }
    }
}
