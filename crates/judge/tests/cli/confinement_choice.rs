//! Which level the judge picks when the kernel refuses one. Only the judge's own process is refused.

use crate::confinement_site::Site;
use crate::support::Ran;

#[test]
fn the_strongest_level_that_works_is_used_and_none_only_by_name() {
    for site in Site::each()
        .into_iter()
        .filter(|site| site.levels().len() == 2)
    {
        let launcher = site.compile("without", include_str!("programs/without.c"));
        site.plan(&["sleep 0"]);
        let without = |features, level| {
            Ran::of(
                site.command(&launcher)
                    .arg(features)
                    .arg(site.binary())
                    .args(Site::arguments("attempt.c", level)),
            )
        };
        for (features, chosen) in [
            ("", "namespaces"),
            ("landlock", "namespaces"),
            ("namespaces", "landlock"),
        ] {
            assert_eq!(
                without(features, "auto").exits(0).json()["isolation"],
                chosen
            );
        }
        without("namespaces", "namespaces")
            .exits(3)
            .says("cannot create user namespaces");
        let refusal = without("namespaces,landlock", "auto").exits(3);
        refusal
            .says("cannot create user namespaces")
            .says("Landlock is not available")
            .says("--isolation none");
        assert_eq!(
            without("namespaces,landlock", "none").exits(0).json()["isolation"],
            "none"
        );
    }
}
