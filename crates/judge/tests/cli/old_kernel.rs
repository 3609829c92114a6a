//! Linux before 6.4 has no `PR_GET_AUXV`, and an ordinary user's supervisor cannot read `/proc/self/auxv` instead.

use crate::confinement_site::Site;
use crate::support::Ran;

#[test]
fn programs_that_run_long_enough_to_be_sampled_are_judged_before_linux_6_4() {
    let actions = ["burn 100", "sleep 100"];
    for site in Site::each() {
        let old_kernel = site.compile("old-kernel", include_str!("programs/old-kernel.c"));
        site.plan(&actions);
        for level in site.levels() {
            let mut command = site.command(&old_kernel);
            command
                .arg(site.binary())
                .args(Site::arguments("attempt.c", level));
            let result = Ran::of(&mut command).json();
            site.check(&result, "AC", &actions);
            assert!(
                result["tests"][0]["cpu_ms"].as_f64().unwrap() >= 90.0,
                "{result}"
            );
        }
    }
}
